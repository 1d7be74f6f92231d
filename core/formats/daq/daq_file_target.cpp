#include "formats/daq/daq_file_target.h"

#include "formats/daq/daq_reader.h"
#include "formats/daq/kernel_limits.h"

namespace opscope {
namespace {

QString remedyFor(const daq::ProgramFile& file) {
    const std::optional<int> api = file.minimumApi();
    return api ? fill(Text::tr("The file runs from API level %1. For an older one, convert its model again."), *api)
               : Text::tr("Convert the file's model again.");
}

/// The working nodes that each layer was raised to.
std::vector<std::vector<NodeId>> nodesOfLayers(const Document& document) {
    const Graph& graph = document.working.main();
    std::vector<std::vector<NodeId>> nodes(document.source->main().nodes.size());
    for (NodeId id = 0; id < std::ssize(graph.nodes); ++id) {
        for (const NodeRef layer : graph.nodes[id].origin)
            nodes[layer.node].push_back(id);
    }
    return nodes;
}

} // namespace

Judgement judgeDaqFile(const Document& document, int api) {
    const daq::ProgramFile file = daq::readProgram(document.source->files.front());
    const std::vector<std::vector<NodeId>> nodes = nodesOfLayers(document);
    const QString remedy = remedyFor(file);
    Judgement judgement{NodeTable<Verdict>(document.working)};
    for (size_t layer = 0; layer < file.program.layers.size(); ++layer) {
        const Diagnostic limit = daq::driverOnlyLimit(file.program, file.program.layers[layer]);
        for (const NodeId id : nodes[layer]) {
            if (!limit.reason.isEmpty())
                judgement.verdicts[{mainGraph, id}] = {limit, Status::Partial};
        }
    }
    for (const daq::Violation& violation : file.violations(api)) {
        // A layer that no output needs has no working node, but the runtime loads it all the same.
        if (violation.layer < 0 || nodes[violation.layer].empty()) {
            judgement.problems.push_back({violation.cause(), daq::violationText(file.program, violation), remedy});
            continue;
        }
        const QString reason = fill(Text::tr("Rule %1: %2"), violation.rule, violation.reason);
        for (const NodeId id : nodes[violation.layer]) {
            Verdict& verdict = judgement.verdicts[{mainGraph, id}];
            if (!verdict.blocks())
                verdict = {.status = Status::Unsupported};
            verdict.add({violation.cause(), reason, remedy});
        }
    }
    return judgement;
}

} // namespace opscope
