// Gaps in ONNX's inference: the first versions of some operators, those that it defines only by a body, and a wrong
// default.

#include "ir/refusal.h"
#include "ops/broadcast.h"
#include "ops/onnx_library.h"
#include "ops/shape_rules.h"

#include <algorithm>

namespace opscope {
namespace {

std::optional<Types> likeInput(const Operation& operation) {
    return Types{operation.type(0)};
}

/// Cast 1 names its type. The later ones are too common to ask ONNX.
std::optional<Types> cast(const Operation& operation) {
    const auto* name = operation.node.find<std::string>("to");
    if (!name) {
        const ElementType element = elementTypeFromOnnx(operation.node.intOr("to", 0));
        const bool isPlain = element != ElementType::Undefined && operation.shape(0);
        return isPlain ? std::optional(Types{{element, operation.shape(0)}}) : std::nullopt;
    }
    constexpr std::string_view names[] = {"",      "FLOAT",  "UINT8", "INT8",    "UINT16", "INT16",  "INT32",
                                          "INT64", "STRING", "BOOL",  "FLOAT16", "DOUBLE", "UINT32", "UINT64"};
    const auto* found = std::ranges::find(names, *name);
    if (found == std::end(names))
        throw Refusal("type-unknown", fill(Text::tr("`%1` is not a type that Cast knows."), *name));
    return Types{{elementTypeFromOnnx(found - names), operation.shape(0)}};
}

/// ONNX's inference for the node with one more attribute.
Types inferWith(const Operation& operation, const char* attribute, AttributeValue value) {
    Node node = operation.node;
    node.setAttribute(attribute, std::move(value));
    return inferWithOnnx({{operation.graph, node}, operation.partials, operation.analyzeSubgraph});
}

/// The versions before `Opset` have no inference, and the same results.
template <int Opset>
std::optional<Types> likeVersion(const Operation& operation) {
    if (operation.node.opset >= Opset)
        return std::nullopt;
    Node node = operation.node;
    node.opset = Opset;
    return inferWithOnnx({{operation.graph, node}, operation.partials, operation.analyzeSubgraph});
}

/// Concat 1 joins channels by default. ONNX is only asked if something is unknown or amiss.
std::optional<Types> concat(const Operation& operation) {
    const ElementType element = operation.type(0).element;
    if (std::optional<Shape> shape = element != ElementType::Undefined ? joinedShape(operation) : std::nullopt)
        return Types{{element, std::move(shape)}};
    return operation.node.attribute("axis") ? std::nullopt : std::optional(inferWith(operation, "axis", int64_t(1)));
}

/// Pad 1 calls its pads `paddings`.
std::optional<Types> pad(const Operation& operation) {
    if (operation.node.opset > 1)
        return std::nullopt;
    return inferWith(operation, "pads", operation.node.intsOr("paddings"));
}

/// ONNX's inference takes `onesided` to be 0 by default, while its schema and its tests take 1.
std::optional<Types> shortTimeFourier(const Operation& operation) {
    return inferWith(operation, "onesided", operation.node.intOr("onesided", 1));
}

/// Before opset 10 the mask has the type of the data.
std::optional<Types> dropout(const Operation& operation) {
    return operation.node.opset < 10 ? std::optional(Types(2, operation.type(0))) : std::nullopt;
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

ShapeRules gapRules() {
    return {
        {"Cast", cast},
        {"Compress", likeVersion<11>},
        {"Concat", concat},
        {"Dropout", dropout},
        {"GreaterOrEqual", likeVersion<16>},
        {"GroupNormalization", likeInput},
        {"LessOrEqual", likeVersion<16>},
        {"MeanVarianceNormalization", likeInput},
        {"Pad", pad},
        {"STFT", shortTimeFourier},
        {"Tile", tile},
    };
}

} // namespace opscope
