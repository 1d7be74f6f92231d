#include "targets/ask/contrast.h"

namespace opscope {

QString differenceText(const Verdict& predicted) {
    if (!predicted.blocks())
        return Text::tr("The runtime does not take it, though the profile says that it does.");
    return fill(Text::tr("The runtime takes it, though the profile says: %1"), predicted.reason);
}

bool differsFromProfile(const Verdict& asked, const Verdict& predicted) {
    return asked.status != Status::Unknown && asked.blocks() != predicted.blocks();
}

Contrast contrastOf(const Document& document, const Assessment& asked, Assessment predicted) {
    const Model& source = *document.source;
    std::vector<DifferingNodes> differences;
    std::map<std::pair<std::string_view, QString>, size_t> places;
    int64_t count = 0;
    for (GraphId graph = 0; graph < std::ssize(source.graphs); ++graph) {
        for (NodeRef ref{graph, 0}; ref.node < std::ssize(source.graphs[graph].nodes); ++ref.node) {
            const Verdict& verdict = predicted.verdicts[ref];
            if (!differsFromProfile(asked.verdicts[ref], verdict))
                continue;
            const std::string& op = source.node(ref).op;
            const auto [place, isNew] =
                places.try_emplace({op, verdict.blocks() ? verdict.reason : QString()}, differences.size());
            if (isNew)
                differences.push_back({op, verdict, {}});
            differences[place->second].nodes.push_back(ref);
            ++count;
        }
    }
    QStringList summary;
    if (asked.passes() != predicted.passes())
        summary << (predicted.passes() ? Text::tr("By the profile, the model would pass.")
                                       : Text::tr("By the profile, the model would not pass."));
    if (count > 0)
        summary << fill(Text::tr("Nodes on which the profile differs: %1."), count);
    if (asked.partitions.size() != predicted.partitions.size())
        summary << fill(Text::tr("Partitions by the profile: %1."), predicted.partitions.size());
    const bool agrees = summary.isEmpty();
    if (agrees)
        summary << Text::tr("The profile agrees with the runtime's answer.");
    return {std::move(predicted), std::move(differences), summary, agrees};
}

} // namespace opscope
