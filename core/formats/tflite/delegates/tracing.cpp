#include "formats/tflite/delegates/tracing.h"

#include "formats/tflite/delegates/seen_graph.h"

#include <algorithm>

namespace opscope::tflite {
namespace {

/// `model` is the file, or a part of it.
void addOwnNodes(const Model& model, Delegation& delegation, Judgement& judgement) {
    const auto inFile = [&](NodeRef ref) { return model.node(ref).origin.empty() ? ref : model.node(ref).origin[0]; };
    for (GraphId graph = 0; graph < std::ssize(model.graphs); ++graph) {
        for (NodeRef ref{graph, 0}; ref.node < std::ssize(model.graphs[graph].nodes); ++ref.node)
            judgement.ofSource.push_back({{inFile(ref)}, std::move(delegation.verdicts[ref])});
    }
    for (std::vector<NodeId>& partition : delegation.partitions) {
        for (NodeId& id : partition)
            id = inFile({mainGraph, id}).node;
    }
    judgement.partitions = std::move(delegation.partitions);
}

void addOrigins(const Model& lowered, const Delegation& delegation, Judgement& judgement) {
    for (GraphId graph = 0; graph < std::ssize(lowered.graphs); ++graph) {
        for (NodeRef ref{graph, 0}; ref.node < std::ssize(lowered.graphs[graph].nodes); ++ref.node) {
            const Node& node = lowered.node(ref);
            const Verdict& verdict = delegation.verdicts[ref];
            if (verdict.status == Status::Supported || isUnconverted(node))
                continue;
            const bool isOwnFault = verdict.cause().code != outsidePartitionCode;
            const Diagnostic said =
                isOwnFault ? verdict.within(Text::tr("As LiteRT's `%1`: %2"), toText(node.op)) : Diagnostic(verdict);
            for (const NodeRef origin : node.origin)
                judgement.ofSource.push_back({{origin}, {said, verdict.status}});
            if (node.origin.empty() && verdict.blocks() && isOwnFault &&
                std::ranges::count(judgement.problems, said.cause(), &Problem::cause) == 0)
                judgement.problems.push_back(said);
        }
    }
}

/// A source node is in the last partition that does some of its work, if none of its work is left out.
std::vector<std::vector<NodeId>> sourcePartitions(const Document& document, const Model& lowered,
                                                  const Delegation& delegation) {
    constexpr int32_t nowhere = -1;
    std::vector<int32_t> homes(document.source->main().nodes.size(), nowhere);
    const auto move = [&](NodeId id, int32_t home) {
        for (const NodeRef origin : lowered.main().nodes[id].origin) {
            if (origin.graph == mainGraph)
                homes[origin.node] = home;
        }
    };
    for (int32_t partition = 0; partition < std::ssize(delegation.partitions); ++partition) {
        for (const NodeId id : delegation.partitions[partition])
            move(id, partition);
    }
    for (NodeId id = 0; id < std::ssize(lowered.main().nodes); ++id) {
        if (delegation.verdicts[{mainGraph, id}].blocks())
            move(id, nowhere);
    }
    std::vector<std::vector<NodeId>> partitions(delegation.partitions.size());
    for (NodeId id = 0; id < std::ssize(homes); ++id) {
        if (homes[id] != nowhere)
            partitions[homes[id]].push_back(id);
    }
    return partitions;
}

} // namespace

const Model* judgedModel(const Document& document, const Judgement& judgement) {
    return judgement.isOfFile ? document.source.get() : judgement.lowered.get();
}

void addDelegation(const Document& document, const Model& model, Delegation delegation, Judgement& judgement) {
    if (judgement.isOfFile) {
        addOwnNodes(model, delegation, judgement);
    } else {
        addOrigins(model, delegation, judgement);
        judgement.partitions = sourcePartitions(document, model, delegation);
    }
    // The causes come before what merely follows from them, on one node as in the report.
    std::ranges::stable_partition(
        judgement.ofSource, [](const SettledNode& each) { return each.verdict.cause().code != outsidePartitionCode; });
    std::ranges::move(delegation.problems, std::back_inserter(judgement.problems));
    judgement.notes << delegation.notes;
    if (delegation.arenaBytes) {
        judgement.facts["arena_bytes"] = *delegation.arenaBytes;
        judgement.notes << fill(
            Text::tr("It needs a tensor arena of about %1 (%2 bytes) with Micro's reference kernels. "
                     "Optimised kernels add scratch buffers."),
            bytesText(*delegation.arenaBytes), *delegation.arenaBytes);
    }
}

} // namespace opscope::tflite
