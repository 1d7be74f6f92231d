#include "formats/tflite/delegates/asking.h"

#include "base/data_file.h"
#include "formats/tflite/delegates/placement.h"
#include "formats/tflite/tflite_writer.h"
#include "run/inquiry.h"
#include "targets/ask/refused_model.h"

#include <QDir>
#include <QRegularExpression>
#include <QTemporaryFile>

#include <algorithm>

namespace opscope::tflite {
namespace {

/// LiteRT names at most the first node that it fails on.
Delegation refusedBy(const Model& model, const QString& words) {
    static const QRegularExpression named(R"(Node number (\d+) \((\S+)\))");
    Delegation delegation{NodeTable<Verdict>(model, unansweredVerdict())};
    delegation.problems.emplace_back("runtime-does-not-load",
                                     fill(Text::tr("The runtime does not load the model: %1"), words));
    const QRegularExpressionMatch match = named.match(words);
    const std::vector<Node>& nodes = model.main().nodes;
    if (const NodeId id = match.captured(1).toInt();
        match.hasMatch() && id < std::ssize(nodes) && toText(nodes[id].op) == match.captured(2))
        delegation.verdicts[{mainGraph, id}] = refusedVerdict(words);
    return delegation;
}

/// The plans come in the order of the graphs, but for those of composites, which may be passed over.
Delegation placedBy(const Model& model, const LiteRtPlans& answer) {
    const Verdict left =
        refusal("left-on-cpu", Text::tr("XNNPACK leaves it to the builtin kernels, and gives no reason."));
    Delegation delegation{NodeTable<Verdict>(model)};
    std::vector<bool> isDecomposition(model.graphs.size());
    for (const Graph& graph : model.graphs) {
        for (const Node& node : graph.nodes) {
            for (const GraphId called :
                 isBuiltin(node, "STABLEHLO_COMPOSITE") ? node.subgraphs() : std::vector<GraphId>())
                isDecomposition[called] = true;
        }
    }
    auto plan = answer.plans.begin();
    for (GraphId id = 0; id < std::ssize(model.graphs) && plan != answer.plans.end(); ++id) {
        if (isDecomposition[id] && answer.plans.size() < model.graphs.size())
            continue;
        const std::vector<Node>& nodes = model.graphs[id].nodes;
        const auto isOwn = [&](int64_t node) { return node < std::ssize(nodes); };
        // A node that the file lacks comes from a composite that LiteRT has spelt out.
        const bool leavesInlined = !std::ranges::all_of(plan->left, isOwn);
        for (NodeId node = 0; node < std::ssize(nodes); ++node) {
            if (std::ranges::binary_search(plan->left, node) ||
                (leavesInlined && isBuiltin(nodes[node], "STABLEHLO_COMPOSITE")))
                delegation.verdicts[{id, node}] = left;
        }
        for (const Dims& partition : id == mainGraph ? plan->partitions : std::vector<Dims>())
            std::ranges::copy_if(partition, std::back_inserter(delegation.partitions.emplace_back()), isOwn);
        ++plan;
    }
    return delegation;
}

} // namespace

Delegation askLiteRt(const Model& model, Delegate delegate, const Progress& progress, WorkerLimits limits) {
    LiteRtLoad load;
    QTemporaryFile copy(QDir::temp().filePath("opscope-XXXXXX.tflite"));
    if (const FileFacts* file = fileFactsOf(model)) {
        load = {.path = model.files.front()->path(), .hiddenBytes = file->hiddenBytes};
        if (model.files.front()->hasChanged())
            throw Error(Text::tr("%1 has changed since it was opened. Reload the model."), load.path);
    } else {
        if (!copy.open())
            throw Error(Text::tr("Cannot write %1: %2"), copy.fileTemplate(), copy.errorString());
        writeModel(model, copy, progress);
        copy.flush();
        load.path = copy.fileName();
    }
    // What XNNPACK takes can be told even of a file for which a kernel is missing.
    if (delegate == Delegate::None)
        load.resultTypes.assign(model.signatures.empty() ? model.main().outputs.size()
                                                         : model.signatures[0].outputs.size(),
                                ElementType::Float32);
    Inquirer inquirer({}, progress, limits);
    inquirer.setStage(fill(Text::tr("Asking %1"), "LiteRT"), 0);
    LiteRtPlans answer = inquirer.askLiteRt(load, true);
    if (delegate == Delegate::None && answer.refusal.isEmpty())
        answer = inquirer.askLiteRt(load, false);
    if (!answer.refusal.isEmpty())
        return refusedBy(model, answer.refusal);
    if (delegate == Delegate::Xnnpack)
        return placedBy(model, answer);
    Delegation whole{NodeTable<Verdict>(model)};
    whole.partitions = partitionsOf(model.main(), whole.verdicts.ofGraph(mainGraph));
    return whole;
}

} // namespace opscope::tflite
