// Operators without an inference function: the first versions of some, those that ONNX defines only by a body, and
// experimental ones that it has dropped but old models still hold.

#include "analyze/onnx_library.h"
#include "analyze/shape_rules.h"

#include <algorithm>

namespace opscope {
namespace {

std::optional<Types> likeInput(const Operation& operation) {
    return Types{operation.type(0)};
}

/// Cast 1 names its type.
std::optional<Types> cast(const Operation& operation) {
    const auto* name = operation.node.find<std::string>("to");
    if (!name)
        return std::nullopt;
    constexpr std::string_view names[] = {"",      "FLOAT",  "UINT8", "INT8",    "UINT16", "INT16",  "INT32",
                                          "INT64", "STRING", "BOOL",  "FLOAT16", "DOUBLE", "UINT32", "UINT64"};
    const auto* found = std::ranges::find(names, *name);
    if (found == std::end(names))
        throw Error(Text::tr("`%1` is not a type that Cast knows."), *name);
    return Types{{elementTypeFromOnnx(found - names), operation.shape(0)}};
}

/// Concat 1 joins channels by default.
std::optional<Types> concat(const Operation& operation) {
    if (operation.node.attribute("axis"))
        return std::nullopt;
    Node explicitNode = operation.node;
    explicitNode.setAttribute("axis", int64_t(1));
    return inferWithOnnx({operation.graph, explicitNode, operation.partials, operation.analyzeSubgraph});
}

/// Pad 1 calls its pads `paddings`.
std::optional<Types> pad(const Operation& operation) {
    if (operation.node.opset > 1)
        return std::nullopt;
    Node renamed = operation.node;
    renamed.setAttribute("pads", renamed.intsOr("paddings"));
    return inferWithOnnx({operation.graph, renamed, operation.partials, operation.analyzeSubgraph});
}

/// Tile 1 repeats one axis.
std::optional<Types> tile(const Operation& operation) {
    if (operation.node.inputs.size() != 3)
        return std::nullopt;
    const Tensor* repeats = operation.known(1);
    const Tensor* axis = operation.known(2);
    if (!operation.shape(0) || !repeats || !axis || repeats->count() != 1 || axis->count() != 1)
        return Types{{operation.type(0).element}};
    Shape shape = *operation.shape(0);
    Dim& dim = shape[checkedAxis(axis->ints()[0], std::ssize(shape))];
    dim = dim.isKnown() && repeats->ints()[0] >= 0 ? Dim{elementCount({dim.size, repeats->ints()[0]})} : Dim();
    return Types{{operation.type(0).element, std::move(shape)}};
}

} // namespace

ShapeRules legacyRules() {
    return {
        {"Affine", likeInput},
        {"Cast", cast},
        {"Concat", concat},
        {"GroupNormalization", likeInput},
        {"ImageScaler", likeInput},
        {"MeanVarianceNormalization", likeInput},
        {"Pad", pad},
        {"ParametricSoftplus", likeInput},
        {"Scale", likeInput},
        {"ScaledTanh", likeInput},
        {"ThresholdedRelu", likeInput},
        {"Tile", tile},
    };
}

} // namespace opscope
