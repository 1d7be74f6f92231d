// Small pieces that several families of rules build with. Sizes are as GraphBuilder::sizes gives them, with -1 for
// unknown.
#pragma once

#include "edit/graph_builder.h"
#include "ir/float16.h"

#include <array>

namespace opscope::rewrite {

/// They give the elements of their first input in the same order.
inline constexpr auto reshapingOperators =
    std::to_array<std::string_view>({"Flatten", "Reshape", "Squeeze", "Unsqueeze"});
/// They give one result, which holds only elements of their first input.
inline constexpr auto movingOperators =
    std::to_array<std::string_view>({"DepthToSpace", "Expand", "Flatten", "Gather", "GatherElements", "Reshape",
                                     "Slice", "SpaceToDepth", "Squeeze", "Tile", "Transpose", "Unsqueeze"});

/// The product of the sizes from `first` up to `end` or the last; -1 if one of them is unknown.
int64_t sizeOf(const Dims& sizes, int64_t first, int64_t end = INT64_MAX);

/// Whether Reshape takes the sizes as they are: at most one is unknown, and none is 0.
bool isPlainShape(const Dims& sizes);
/// The shape must be plain. Adds no node if the value has it.
ValueId reshape(GraphBuilder& context, ValueId x, const Dims& sizes);
/// To the shape that `like` has on each run.
ValueId reshapeLike(GraphBuilder& context, ValueId x, ValueId like);
ValueId transpose(GraphBuilder& context, ValueId x, const Dims& order);
/// The `perm` of a Transpose, spelt out and checked.
Dims permutationOf(const GraphBuilder& context, const Node& transpose);
ValueId slice(GraphBuilder& context, ValueId x, int64_t axis, int64_t start, int64_t end, int64_t step = 1);
/// Adds no node for a factor of 1.
ValueId scale(GraphBuilder& context, ValueId x, double factor);
/// Adds no node if the value has that type.
ValueId cast(GraphBuilder& context, ValueId x, ElementType type);

} // namespace opscope::rewrite
