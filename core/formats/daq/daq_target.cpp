#include "formats/daq/daq_target.h"

#include "base/text.h"
#include "formats/daq/daq_file_target.h"
#include "formats/daq/rules.h"

#include <algorithm>

namespace opscope {
namespace {

Target daqTarget(QString id, QString name, int api) {
    const auto judge = [api](const Document& document, const ConvertOptions& options, const Progress& progress) {
        if (document.source->format == Format::Daq)
            return judgeDaqFile(document, api);
        return daqJudgement(document, api, lowerToDaq(document, api, options, progress));
    };
    return {.id = std::move(id),
            .name = std::move(name),
            .source = "DNNLibrary",
            .version = "0.9.0",
            .daqApi = api,
            .judge = judge,
            .needsStaticShapes = true};
}

bool costsNothing(const Lowering& older, const Lowering& newest) {
    const auto isAsExact = [](const Verdict& own, const Verdict& best) {
        return own.reason.isEmpty() || best.reason.contains(own.reason);
    };
    return older.succeeded() && std::ranges::equal(older.verdicts, newest.verdicts, isAsExact) &&
           daq::countMacs(older.program) <= daq::countMacs(newest.program);
}

} // namespace

std::vector<Target> daqTargets() {
    const auto atLevel = [](int api, const char* android) {
        return daqTarget(fill("daq-api%1", api), fill("daq (Android %1, API %2)", android, api), api);
    };
    return {daqTarget(defaultTargetId, "daq (Android NNAPI)", daq::newestApi), atLevel(27, "8.1"), atLevel(28, "9"),
            atLevel(29, "10")};
}

Lowering lowerForTarget(const Document& document, const Target& target, const ConvertOptions& options,
                        const Progress& progress) {
    Lowering newest = lowerToDaq(document, target.daqApi, options, progress);
    if (target.id != defaultTargetId || !newest.succeeded())
        return newest;
    // Most programs use nothing new, and then need no second lowering.
    const int needed = daq::minimumApi(newest.program).value_or(target.daqApi);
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
