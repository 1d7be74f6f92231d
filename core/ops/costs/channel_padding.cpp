#include "ops/costs/channel_padding.h"

#include "ops/node_view.h"

#include <array>

namespace opscope {
namespace {

constexpr int64_t largestChannelBlock = 16;

/// 0 if it is not known.
int64_t storedChannels(const Graph& graph, ValueId value) {
    if (value == noId)
        return 0;
    const std::optional<Shape>& shape = graph.values[value].type.shape;
    return shape && shape->size() > 2 && (*shape)[1].size <= INT32_MAX ? std::max<int64_t>((*shape)[1].size, 0) : 0;
}

/// A bias that is 0 for a whole block tells nothing.
int64_t zerosAtEndOfBias(const NodeView& conv) {
    const Tensor* bias = conv.has(2) && conv.inputValue(2).constant ? &*conv.inputValue(2).constant : nullptr;
    if (!bias || bias->type() != ElementType::Float32 || !(bias->isInMemory() || bias->fileRange()))
        return 0;
    std::array<char, largestChannelBlock * sizeof(float)> tail{};
    const int64_t length = std::min(bias->count(), largestChannelBlock);
    const int64_t bytes = byteCount(ElementType::Float32, length);
    try {
        bias->read(bias->byteSize() - bytes, std::span(tail).first(bytes));
    } catch (const Error&) {
        return 0; // Opening the model has warned of a missing file.
    }
    int64_t zeros = 0;
    while (zeros < length && numberAt(ElementType::Float32, tail.data(), length - 1 - zeros) == 0)
        ++zeros;
    return zeros == length ? 0 : zeros;
}

void findPaddingIn(const Graph& graph, GraphId id, std::map<NodeRef, UsedPart>& parts) {
    std::vector<int64_t> padding(graph.values.size()); // By value, in channels.
    for (NodeId place = 0; place < std::ssize(graph.nodes); ++place) {
        const Node& node = graph.nodes[place];
        const int64_t from = storedChannels(graph, node.input(0));
        const int64_t to = storedChannels(graph, node.output(0));
        if (from == 0 || to == 0)
            continue;
        const bool isBlocked = node.domain == "com.microsoft.nchwc";
        int64_t& own = padding[node.output(0)];
        if (isBlocked && node.op == "Conv") {
            own = std::min(zerosAtEndOfBias({graph, node}), to - 1);
            const auto* groups = node.find<int64_t>("group");
            const int64_t unusedInputs = !groups || *groups == 1 ? padding[node.input(0)] : 0;
            if (own > 0 || unusedInputs > 0)
                parts[{id, place}] = {(to - own) * (from - unusedInputs), to * from};
        } else if (isBlocked && node.op == "ReorderInput") {
            const auto* isLast = node.find<int64_t>("channels_last");
            own = isLast && *isLast != 0 ? 0 : std::max<int64_t>(to - from, 0);
        } else if (from == to) {
            own = padding[node.input(0)];
        }
    }
}

} // namespace

std::map<NodeRef, UsedPart> findChannelPadding(const Model& working) {
    std::map<NodeRef, UsedPart> parts;
    for (GraphId id = 0; id < std::ssize(working.graphs) && working.opsets.contains("com.microsoft.nchwc"); ++id)
        findPaddingIn(working.graphs[id], id, parts);
    return parts;
}

} // namespace opscope
