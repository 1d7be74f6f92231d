// Nodes that change nothing.
#include "targets/optimizer/passes.h"

#include <algorithm>

namespace opscope::optimizer {
namespace {

bool allEqual(const std::optional<Dims>& numbers, int64_t wanted) {
    return numbers && std::ranges::all_of(*numbers, [wanted](int64_t each) { return each == wanted; });
}

/// Only the largest number counts as the end of an axis, not the axis's size.
bool slicesNothing(const RuntimeGraph& graph, NodeId id) {
    return allEqual(graph.integers(id, "starts", 1), 0) && allEqual(graph.integers(id, "ends", 2), INT64_MAX) &&
           graph.integers(id, "axes", 3) && allEqual(graph.integers(id, "steps", 4), 1);
}

bool expandsNothing(const RuntimeGraph& graph, NodeId id) {
    const std::optional<Dims> sizes = graph.integers(id, "shape", 1);
    const ValueId data = graph.input(id, 0);
    if (!sizes || sizes->empty() || graph.rank(data) < std::ssize(*sizes))
        return false;
    return std::equal(sizes->rbegin(), sizes->rend(), graph.type(data).shape->rbegin(),
                      [](int64_t size, const Dim& dim) { return size <= 1 || size == dim.size; });
}

bool onlyFeedsShapes(RuntimeGraph& graph, NodeId id) {
    const std::vector<NodeId> readers = graph.readers(graph.output(id));
    return graph.node(id).opset >= 13 && graph.isKnown(id, 20) &&
           std::ranges::all_of(readers, [&](NodeId reader) { return graph.is(reader, "Shape"); });
}

/// The place of the operand that adding 0 or multiplying by 1 leaves as it is; noId if there is none.
int32_t unchangedOperand(const RuntimeGraph& graph, NodeId id) {
    const int32_t place = graph.isConstant(graph.input(id, 0)) && graph.is(id, {"Add", "Mul"}) ? 1 : 0;
    const ValueId data = graph.input(id, place);
    const ValueId neutral = graph.input(id, 1 - place);
    const ElementType type = graph.type(neutral).element;
    const bool isRead = type == ElementType::Float32 || type == ElementType::Float16 || type == ElementType::Float64 ||
                        type == ElementType::Int32 || type == ElementType::Int64;
    return isRead && graph.number(neutral) == (graph.is(id, {"Add", "Sub"}) ? 0 : 1) &&
                   graph.rank(neutral) <= graph.rank(data)
               ? place
               : noId;
}

/// The place of the input that the node only passes on; noId if it does more.
int32_t passedInput(RuntimeGraph& graph, NodeId id) {
    const Node& node = graph.node(id);
    if (graph.is(id, {"Add", "Sub", "Mul", "Div"}))
        return unchangedOperand(graph, id);
    bool isIdle = node.is("Identity");
    if (node.is("Dropout")) {
        isIdle = graph.isKnown(id, 21) && graph.readCount(node.output(1)) == 0 && !graph.isOutput(node.output(1));
    } else if (node.is("Cast")) {
        const ElementType from = graph.type(node.input(0)).element;
        isIdle = (from != ElementType::Undefined && from == graph.type(node.output(0)).element) ||
                 onlyFeedsShapes(graph, id);
    } else if (node.is("Slice")) {
        isIdle = slicesNothing(graph, id);
    } else if (node.is("Expand")) {
        isIdle = expandsNothing(graph, id);
    }
    return isIdle ? 0 : noId;
}

} // namespace

void eliminateNoOp(RuntimeGraph& graph, NodeId id) {
    const int32_t place = passedInput(graph, id);
    const ValueId result = graph.output(id);
    if (place == noId || result == noId || graph.input(id, place) == noId)
        return;
    const ValueId source = graph.input(id, place);
    const auto isComputed = [&](ValueId input) { return graph.producer(input) != noId; };
    if (graph.isOutput(result)) {
        // The node before an Identity can give the output in its place.
        if (!graph.is(id, "Identity") || graph.readCount(result) > 0 || !isComputed(source) ||
            graph.soleReader(source) != id)
            return;
    } else if (const std::vector<ValueId>& inputs = graph.node(id).inputs;
               inputs.size() > 1 && (!isComputed(source) || std::ranges::count_if(inputs, isComputed) > 1)) {
        return; // ONNX Runtime takes out a node of several inputs only by joining its one edge to its readers.
    }
    graph.replaceUses(result, source);
}

} // namespace opscope::optimizer
