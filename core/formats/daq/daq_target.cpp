#include "formats/daq/daq_target.h"

#include "formats/daq/daq_reader.h"

#include <algorithm>

namespace opscope {
namespace {

bool costsNothing(const Lowering& older, const Lowering& newest) {
    const auto isAsExact = [](const Verdict& own, const Verdict& best) {
        return own.reason.isEmpty() || best.reason.contains(own.reason);
    };
    return older.succeeded() && std::ranges::equal(older.verdicts, newest.verdicts, isAsExact) &&
           daq::countMacs(older.program) <= daq::countMacs(newest.program);
}

/// By layer, whether an output needs it.
std::vector<bool> neededLayers(const Document& document) {
    std::vector<bool> isNeeded(document.source->main().nodes.size());
    for (const Node& node : document.working.main().nodes) {
        for (const NodeRef layer : node.origin)
            isNeeded[layer.node] = true;
    }
    return isNeeded;
}

} // namespace

Lowering lowerForOldestApi(const Document& document, const ConvertOptions& options, const Progress& progress) {
    Lowering newest = lowerToDaq(document, daq::newestApi, options, progress);
    if (!newest.succeeded())
        return newest;
    // Most programs use nothing new, and then need no second lowering.
    const int needed = daq::minimumApi(newest.program).value_or(daq::newestApi);
    for (int api = daq::oldestApi; api < needed; ++api) {
        if (Lowering older = lowerToDaq(document, api, options, progress); costsNothing(older, newest))
            return older;
    }
    return newest;
}

Judgement daqJudgement(const Document& document, int api, const Lowering& lowering) {
    Judgement judgement{NodeTable<Verdict>(document.working), lowering.problems};
    for (GraphId graph = mainGraph; graph < std::ssize(document.working.graphs); ++graph) {
        const std::vector<Verdict> verdicts =
            graph == mainGraph ? lowering.verdicts : lowerSubgraph(document, graph, api);
        for (NodeId node = 0; node < std::ssize(verdicts); ++node)
            judgement.verdicts[{graph, node}] = verdicts[node];
    }
    return judgement;
}

Judgement judgeDaqFile(const Document& document, int api) {
    const daq::ProgramFile file = daq::readProgram(document.source->files.front());
    const std::vector<bool> isNeeded = neededLayers(document);
    std::vector<Verdict> verdicts(isNeeded.size());
    const std::optional<int> oldest = file.minimumApi();
    const QString remedy =
        oldest ? fill(Text::tr("The file runs from API level %1. For an older one, convert its model again."), *oldest)
               : Text::tr("Convert the file's model again.");
    Judgement judgement{NodeTable<Verdict>(document.working)};
    for (size_t layer = 0; layer < file.program.layers.size(); ++layer) {
        const Diagnostic limit = daq::driverOnlyLimit(file.program, file.program.layers[layer]);
        if (!limit.reason.isEmpty())
            verdicts[layer] = {limit, Status::Partial};
    }
    for (const daq::Violation& violation : file.violations(api)) {
        // A layer that no output needs has no working node, but the runtime loads it all the same.
        if (violation.layer < 0 || !isNeeded[violation.layer]) {
            judgement.problems.push_back({violation.cause(), daq::violationText(file.program, violation), remedy});
            continue;
        }
        const QString reason = fill(Text::tr("Rule %1: %2"), violation.rule, violation.reason);
        Verdict& verdict = verdicts[violation.layer];
        if (!verdict.blocks())
            verdict = {.status = Status::Unsupported};
        verdict.add({violation.cause(), reason, remedy});
    }
    for (NodeId layer = 0; layer < std::ssize(verdicts); ++layer) {
        if (isNeeded[layer])
            judgement.ofSource.push_back({{{mainGraph, layer}}, std::move(verdicts[layer])});
    }
    return judgement;
}

} // namespace opscope
