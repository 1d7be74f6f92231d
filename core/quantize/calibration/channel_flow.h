// Follows the output channels of the layers through the nodes between them.
#pragma once

#include "quantize/plan.h"

namespace opscope::quantize {

/// A value whose channels are not known has one, of all its elements.
struct Channels {
    int64_t axis = -1;
    int64_t count = 1;

    bool areKnown() const { return axis >= 0; }
    bool operator==(const Channels&) const = default;
};

/// Each channel of a node's input makes one channel of its result.
struct ChannelLink {
    size_t place = 0;
    int64_t offset = 0; ///< Of the result's channel from the input's.
    /// A positive factor on the channel, in all inputs that have such a link, comes out as that factor on the result.
    bool keepsFactors = false;
};

struct ChannelFlow {
    ChannelFlow(const Graph& graph, const Plan& plan);

    /// Whether the channels of the layer's input are known, and are those that its weights are indexed by.
    bool feeds(const Graph& graph, const Layer& layer) const;

    std::vector<Channels> values;
    std::vector<std::vector<ChannelLink>> links; ///< By node. A layer has none.
};

} // namespace opscope::quantize
