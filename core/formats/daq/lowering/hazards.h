// Where a form that is equal in real numbers would give another result in float32: before a Floor, which shows the last
// digit; at infinite elements, which a zero weight turns into NaN; and at numbers near the ends of the range.
#pragma once

#include "ir/model.h"

namespace opscope::convert {

/// Where an infinite element may come from.
enum class InfinitySource : uint8_t {
    None,
    Input, ///< Only if the app feeds one.
    Model, ///< Also from finite inputs, as the logarithm of 0 does.
};

/// What the lowering of one node has to mind.
struct Hazards {
    bool showsRounding = false; ///< A Floor or Ceil reads its result, directly or through exact operators.
    InfinitySource infinity = InfinitySource::None; ///< Among the elements that it reads or gives.
    bool hasTinyDivisor = false;                    ///< It divides by a computed value whose reciprocal may overflow.
    bool hasExtremeFactor = false; ///< It scales by a constant that could take weights out of float32's range.
};

/// Passes what is known of a node on to its outputs.
template <typename Item>
void setForOutputs(const Node& node, std::vector<Item>& byValue, const std::type_identity_t<Item>& item) {
    for (const ValueId output : node.outputs) {
        if (output != noId)
            byValue[output] = item;
    }
}

bool roundsToWhole(const Node& node);
/// Whether its layers give the very bits that ONNX defines, unless the lowering notes otherwise.
bool isExactOperator(const Node& node);

/// By node of a sorted graph.
std::vector<Hazards> findHazards(const Graph& graph);

} // namespace opscope::convert
