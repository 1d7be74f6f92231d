#include "targets/optimizer/passes.h"

#include "base/error.h"

#include <algorithm>

namespace opscope::optimizer {
namespace {

template <typename Pass>
void atEachNode(RuntimeGraph& graph, Pass pass) {
    for (const NodeId id : graph.order()) {
        try {
            if (graph.isSound(id))
                pass(graph, id);
        } catch (const Error&) {
            continue; // A pass reads all its settings before it changes anything, and this node has a damaged one.
        }
    }
}

} // namespace

void runBasicPasses(RuntimeGraph& graph, const HasKernel& hasKernel) {
    constexpr int maxRounds = 10; // As in ONNX Runtime.
    const bool isQuantized = std::ranges::any_of(
        graph.graph().nodes, [](const Node& node) { return isQuantize(node) || isDequantize(node); });
    if (isQuantized)
        atEachNode(graph, copySharedDequantize);
    int64_t before = -1;
    for (int round = 0; round < maxRounds && std::exchange(before, graph.revision()) != graph.revision(); ++round) {
        atEachNode(graph, [&](RuntimeGraph&, NodeId id) { foldConstant(graph, id, hasKernel); });
        atEachNode(graph, eliminateNoOp);
        atEachNode(graph, fuseNeighbours);
        if (isQuantized)
            atEachNode(graph, removeDoublePair);
        mergeDuplicates(graph);
        atEachNode(graph, fuseMatMulAdd);
        fuseReshapes(graph);
        for (const auto pass : {fuseSpaceToDepth, fuseGelu, fuseLayerNorm})
            atEachNode(graph, pass);
        if (isQuantized) {
            for (const auto pass : {propagateQuantize, propagateDequantize, quantizeOperands, copySharedDequantize})
                atEachNode(graph, pass);
        }
        pushTransposes(graph);
        if (isQuantized)
            atEachNode(graph, mendTransposeUnit);
    }
}

} // namespace opscope::optimizer
