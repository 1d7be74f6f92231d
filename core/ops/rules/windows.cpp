// Convolutions, pools and resizing, with the sizes that ONNX Runtime gives.

#include "ir/refusal.h"
#include "ops/readers/resize.h"
#include "ops/shape_rules.h"
#include "ops/swept_size.h"
#include "ops/term_arithmetic.h"

#include <algorithm>

namespace opscope {
namespace {

/// Gives the spatial axes the sizes of the result.
void sweep(const Operation& operation, Shape& shape) {
    const WindowGeometry window = readWindow(operation);
    for (size_t i = 0; i < window.axes.size(); ++i)
        shape[i + 2] = sweptSize(operation.node, window, i, shape[i + 2]);
}

std::optional<Types> pool(const Operation& operation) {
    std::optional<Shape> shape = operation.shape(0);
    if (shape)
        sweep(operation, *shape);
    return Types{{operation.type(0).element, shape}, {ElementType::Int64, shape}};
}

/// Checks the weights against the input's channels and `kernel_shape`.
void checkWeights(const Operation& operation, const Shape& input, const Dim& channelsRead) {
    const Shape& weights = *operation.shape(1);
    const Dims kernel = operation.node.intsOr("kernel_shape");
    bool fits = input.size() == weights.size() &&
                (!input[1].isKnown() || !channelsRead.isKnown() || input[1].size == channelsRead.size);
    for (size_t axis = 0; axis + 2 < weights.size(); ++axis) {
        const int64_t size = operation.sizeOf(1, axis + 2);
        fits = fits && size != 0 && (size < 0 || axis >= kernel.size() || kernel[axis] == size);
    }
    const int64_t groups = operation.node.intOr("group", 1);
    if (!fits || (weights[0].isKnown() && weights[0].size % groups != 0))
        throw Refusal("weights-do-not-fit",
                      fill(Text::tr("The weights %1 do not fit the input %2, `kernel_shape` or `group`, which is %3."),
                           operation.type(1).text(), operation.type(0).text(), groups));
}

/// The second size of the weights, for all groups.
Dim groupedChannels(const Operation& operation) {
    const int64_t size = operation.sizeOf(1, 1);
    return size < 0 ? Dim() : Dim{size * operation.node.intOr("group", 1)};
}

void checkBias(const Operation& operation, const Dim& channels) {
    const std::optional<Dims> bias = operation.type(2).dims();
    if (bias && channels.isKnown() && *bias != Dims{channels.size})
        throw Refusal("bias-does-not-fit", fill(Text::tr("The bias is %1, but there are %2 output channels."),
                                                operation.type(2).text(), channels.size));
}

std::optional<Types> conv(const Operation& operation) {
    const Node& node = operation.node;
    const bool isTransposed = node.is("ConvTranspose");
    const bool isQuantized = node.is("ConvInteger");
    const std::optional<Shape>& weights = operation.shape(1);
    const ElementType element =
        isQuantized ? ElementType::Int32 : operation.type(isTransposed && !weights ? 0 : 1).element;
    if (!weights)
        return Types{{element}};
    Shape shape = operation.shape(0).value_or(Shape(weights->size()));
    checkWeights(operation, shape, isTransposed ? weights->front() : groupedChannels(operation));
    shape[1] = isTransposed ? groupedChannels(operation) : weights->front();
    if (!isQuantized)
        checkBias(operation, shape[1]);
    sweep(operation, shape);
    return Types{{element, std::move(shape)}};
}

/// ONNX does not read `output_shape`.
std::optional<Types> unpool(const Operation& operation) {
    const std::optional<Terms> terms = operation.terms(2);
    if (!terms)
        return std::nullopt;
    Shape shape(terms->size());
    std::ranges::transform(*terms, shape.begin(), dimOf);
    return Types{{operation.type(0).element, std::move(shape)}};
}

/// Some of the scales may be constants all the same.
std::optional<Types> resizeByComputedScales(const Operation& operation) {
    const std::optional<Terms> scales = numericTerms(operation, scalesInput(operation.node));
    std::optional<Shape> shape = operation.shape(0);
    if (!scales || !shape || scales->size() != shape->size() || operation.node.attribute("axes"))
        return std::nullopt;
    for (size_t axis = 0; axis < shape->size(); ++axis)
        (*shape)[axis] = Dim::of(scaledSize((*shape)[axis], (*scales)[axis]));
    return Types{{operation.type(0).element, std::move(shape)}};
}

/// ONNX's rule is left the nodes that are given sizes.
std::optional<Types> resize(const Operation& operation) {
    if (!operation.isKnownOrOmitted(scalesInput(operation.node)))
        return resizeByComputedScales(operation);
    if (readScales(operation).empty())
        return std::nullopt;
    if (!operation.shape(0) && !operation.node.intsOr("axes").empty())
        return Types{{operation.type(0).element}};
    const std::vector<ResizedAxis> axes = readResize(operation).axes;
    Shape shape = operation.shape(0).value_or(Shape(axes.size()));
    for (const ResizedAxis& axis : axes) {
        Dim& dim = shape[axis.axis];
        if (axis.scale != 1)
            dim = dim.isKnown() ? Dim{axis.newSize} : Dim::of(scaledSize(dim, termOfFloat(axis.scale)));
    }
    return Types{{operation.type(0).element, std::move(shape)}};
}

} // namespace

ShapeRules windowRules() {
    return {
        {"AveragePool", pool}, {"Conv", conv},        {"ConvInteger", conv}, {"ConvTranspose", conv}, {"LpPool", pool},
        {"MaxPool", pool},     {"MaxUnpool", unpool}, {"Resize", resize},    {"Upsample", resize},
    };
}

} // namespace opscope
