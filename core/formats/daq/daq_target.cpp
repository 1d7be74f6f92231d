#include "formats/daq/daq_target.h"

#include "formats/daq/rules.h"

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

} // namespace opscope
