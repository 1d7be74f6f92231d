// Normalizations, alone and fused with the sum or the embeddings before them.

#include "ops/contrib/contrib_rules.h"
#include "ops/contrib/operands.h"

#include <algorithm>

namespace opscope::contrib {
namespace {

/// The shape of a mean over the axes from `axis` on.
std::optional<Shape> statisticsShape(const NodeView& view, int64_t axis) {
    std::optional<Shape> shape = view.shape(0);
    if (shape)
        std::fill(shape->begin() + checkedAxis(axis, std::ssize(*shape)), shape->end(), Dim{1});
    return shape;
}

/// The result, and then the mean if it takes one, and the inverse deviation.
std::optional<Types> layerNormalization(const Operation& operation) {
    const ValueType statistics{elementAttribute(operation, "stash_type"),
                               statisticsShape(operation, operation.intAttribute("axis"))};
    return Types{shaped(operation.shape(0)), statistics, statistics};
}

std::optional<Types> skipLayerNormalization(const Operation& operation) {
    agreedSize(operation, 2, lastSize(operation, 2), lastSize(operation, 0));
    const ValueType statistics{ElementType::Float32, statisticsShape(operation, -1)};
    return Types{shaped(operation.shape(0)), statistics, statistics, shaped(operation.shape(0))};
}

std::optional<Types> embedLayerNormalization(const Operation& operation) {
    Shape shape = shapeOfRank(operation, 0, 2);
    shape.push_back(shapeOfRank(operation, 2, 2)[1]);
    return Types{shaped(shape), shaped(Shape{shape[0]}), shaped(shape)};
}

/// SkipGroupNorm also gives the sum.
std::optional<Types> groupNorm(const Operation& operation) {
    const Shape shape = shapeOfRank(operation, 0, 4);
    const Dim& channels = shape[operation.intAttribute("channels_last") != 0 ? 3 : 1];
    evenShare(operation, 0, channels, countAttribute(operation, "groups"));
    return Types(2, shaped(shape));
}

} // namespace

ShapeRules normalizationRules() {
    return {
        {"EmbedLayerNormalization", embedLayerNormalization},
        {"GroupNorm", groupNorm},
        {"QEmbedLayerNormalization", embedLayerNormalization},
        {"SkipGroupNorm", groupNorm},
        {"SkipLayerNormalization", skipLayerNormalization},
        {"SkipSimplifiedLayerNormalization", skipLayerNormalization},
        {"onnx.LayerNormalization", layerNormalization},
        {"onnx.SimplifiedLayerNormalization", layerNormalization},
    };
}

} // namespace opscope::contrib
