// Convolutions, pools and resizing, with the sizes that ONNX Runtime gives.

#include "ops/shape_rules.h"

#include <algorithm>
#include <cmath>

namespace opscope {
namespace {

/// Larger sizes count as unknown, so that no sum or product below overflows.
constexpr int64_t largestExtent = INT32_MAX;

bool isUsable(const Dim& dim) {
    return dim.isKnown() && dim.size <= largestExtent;
}

/// An attribute with `count` numbers, which are `otherwise` if it is absent or empty.
Dims numbersOf(const Node& node, std::string_view name, size_t count, int64_t otherwise) {
    Dims numbers = node.intsOr(name);
    if (numbers.empty())
        numbers.assign(count, otherwise);
    if (numbers.size() != count)
        throw Error(Text::tr("The attribute `%1` is %2, but this input calls for %3 numbers."), name, numbers, count);
    return numbers;
}

struct Window {
    Dims kernel; ///< Negative where unknown.
    Dims strides;
    Dims dilations;
    Dims pads;
    bool padsToSame = false;

    Window(const Node& node, size_t axes)
        : kernel(numbersOf(node, "kernel_shape", axes, -1)), strides(numbersOf(node, "strides", axes, 1)),
          dilations(numbersOf(node, "dilations", axes, 1)), pads(numbersOf(node, "pads", 2 * axes, 0)) {
        const std::string autoPad = node.stringOr("auto_pad", "NOTSET");
        padsToSame = autoPad == "SAME_UPPER" || autoPad == "SAME_LOWER";
        if (autoPad == "VALID")
            std::ranges::fill(pads, 0);
        else if (!padsToSame && autoPad != "NOTSET" && !autoPad.empty())
            throw Error(Text::tr("The attribute `auto_pad` is `%1`, which ONNX does not define."), autoPad);
        // checkNode has seen only the attributes that this version of the operator has.
        if (std::ranges::any_of(dilations, [](int64_t step) { return step < 1 || step > largestExtent; }))
            throw Error(Text::tr("The dilations %1 are out of range."), dilations);
    }

    int64_t span(size_t axis) const { return (kernel[axis] - 1) * dilations[axis] + 1; }
    int64_t padding(size_t axis) const { return pads[axis] + pads[axis + kernel.size()]; }
};

enum class Rounding { Convolution, Down, Up };

Dim positions(const Dim& input, const Window& window, size_t axis, Rounding rounding) {
    const int64_t stride = window.strides[axis];
    if (!isUsable(input)) {
        const bool keepsSize =
            window.padsToSame || (window.kernel[axis] > 0 && window.padding(axis) == window.span(axis) - 1);
        return stride == 1 && keepsSize ? input : Dim();
    }
    if (window.padsToSame)
        return {(input.size + stride - 1) / stride};
    if (window.kernel[axis] < 0)
        return {};
    const int64_t slack = input.size + window.padding(axis) - window.span(axis);
    // Division truncates, so a pool may overhang its input by less than a stride, as in ONNX Runtime.
    int64_t count = slack / stride + 1;
    if (rounding == Rounding::Up) {
        count += slack % stride > 0;
        count -= (count - 1) * stride >= input.size + window.pads[axis]; // No window starts in the padding.
    }
    if (count < 1 || (slack < 0 && rounding == Rounding::Convolution))
        throw Error(Text::tr("A window of %1 does not fit into axis %2, which has the size %3 with its padding."),
                    window.span(axis), axis + 2, input.size + window.padding(axis));
    return {count};
}

std::optional<Types> pool(const Operation& operation) {
    std::optional<Shape> shape = operation.shape(0);
    if (shape) {
        const Window window(operation.node, shape->size() - 2);
        const Rounding rounding = operation.node.intOr("ceil_mode", 0) != 0 ? Rounding::Up : Rounding::Down;
        for (size_t axis = 0; axis < window.kernel.size(); ++axis)
            (*shape)[axis + 2] = positions((*shape)[axis + 2], window, axis, rounding);
    }
    return Types{{operation.type(0).element, shape}, {ElementType::Int64, shape}};
}

/// Checks the weights against the input's channels and `kernel_shape`, and completes the window from them.
Window windowOfWeights(const Operation& operation, size_t weightsInput, const Shape& input, const Dim& channelsRead) {
    const Shape& weights = *operation.shape(weightsInput);
    Window window(operation.node, weights.size() - 2);
    bool fits = input.size() == weights.size() &&
                (!input[1].isKnown() || !channelsRead.isKnown() || input[1].size == channelsRead.size);
    for (size_t axis = 0; axis < window.kernel.size(); ++axis) {
        if (!isUsable(weights[axis + 2]))
            continue;
        const int64_t size = weights[axis + 2].size;
        fits = fits && size > 0 && (window.kernel[axis] < 0 || window.kernel[axis] == size);
        window.kernel[axis] = size;
    }
    const int64_t groups = operation.node.intOr("group", 1);
    if (!fits || (weights[0].isKnown() && weights[0].size % groups != 0))
        throw Error(Text::tr("The weights %1 do not fit the input %2, `kernel_shape` or `group`, which is %3."),
                    operation.type(weightsInput).text(), operation.type(0).text(), groups);
    return window;
}

Dim timesGroups(const Dim& dim, const Node& node) {
    return isUsable(dim) ? Dim{dim.size * node.intOr("group", 1)} : Dim();
}

void checkBias(const Operation& operation, const Dim& channels) {
    const std::optional<Dims> bias = operation.type(2).dims();
    if (bias && channels.isKnown() && *bias != Dims{channels.size})
        throw Error(Text::tr("The bias is %1, but there are %2 output channels."), operation.type(2).text(),
                    channels.size);
}

ValueType convolved(const Operation& operation, size_t weightsInput, ElementType element) {
    const std::optional<Shape>& weights = operation.shape(weightsInput);
    if (!weights)
        return {element};
    Shape shape = operation.shape(0).value_or(Shape(weights->size()));
    const Window window = windowOfWeights(operation, weightsInput, shape, timesGroups((*weights)[1], operation.node));
    shape[1] = (*weights)[0];
    for (size_t axis = 0; axis < window.kernel.size(); ++axis)
        shape[axis + 2] = positions(shape[axis + 2], window, axis, Rounding::Convolution);
    return {element, std::move(shape)};
}

std::optional<Types> conv(const Operation& operation) {
    if (operation.shape(1))
        checkBias(operation, operation.shape(1)->front());
    return Types{convolved(operation, 1, operation.type(1).element)};
}

std::optional<Types> convTranspose(const Operation& operation) {
    const Node& node = operation.node;
    const std::optional<Shape>& weights = operation.shape(1);
    if (!weights)
        return Types{{operation.type(0).element}};
    Shape shape = operation.shape(0).value_or(Shape(weights->size()));
    const Window window = windowOfWeights(operation, 1, shape, (*weights)[0]);
    const size_t axes = window.kernel.size();
    const Dims extra = numbersOf(node, "output_padding", axes, 0);
    // Some exporters give the batch and the channels too.
    const Dims given = numbersOf(node, "output_shape", node.intsOr("output_shape").size() > axes ? axes + 2 : axes, -1);
    shape[1] = timesGroups((*weights)[1], node);
    checkBias(operation, shape[1]);
    for (size_t axis = 0; axis < axes; ++axis) {
        Dim& dim = shape[axis + 2];
        if (const int64_t size = given[given.size() - axes + axis]; size >= 0) {
            dim = {size};
        } else if (!isUsable(dim) || window.kernel[axis] < 0) {
            dim = {};
        } else {
            const int64_t full = (dim.size - 1) * window.strides[axis] + window.span(axis) + extra[axis];
            dim = {window.padsToSame ? std::min(full, dim.size * window.strides[axis]) : full - window.padding(axis)};
            if (dim.size < 1)
                throw Error(Text::tr("The pads %1 leave nothing of axis %2."), window.pads, axis + 2);
        }
    }
    return Types{{operation.type(1).element, std::move(shape)}};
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

/// Empty if they are not known, or if the node is given sizes instead.
std::vector<float> scalesOf(const Operation& operation) {
    const Node& node = operation.node;
    if (node.attribute("height_scale"))
        return {1, 1, node.floatOr("height_scale", 1), node.floatOr("width_scale", 1)};
    const Tensor* scales = operation.known(node.is("Resize") && node.opset >= 11 ? 2 : 1);
    return scales ? scales->floats() : node.floatsOr("scales");
}

/// ONNX Runtime multiplies in float32, which can give one more than exact arithmetic does.
std::optional<Types> resize(const Operation& operation) {
    const std::vector<float> scales = scalesOf(operation);
    if (scales.empty())
        return std::nullopt;
    Dims axes = operation.node.intsOr("axes");
    if (!operation.shape(0) && !axes.empty())
        return Types{{operation.type(0).element}};
    Shape shape = operation.shape(0).value_or(Shape(scales.size()));
    if (scales.size() != (axes.empty() ? shape.size() : axes.size()))
        throw Error(Text::tr("There are %1 scales for the input %2."), scales.size(), operation.type(0).text());
    for (size_t i = 0; i < scales.size(); ++i) {
        if (!(scales[i] > 0 && scales[i] < static_cast<float>(largestExtent)))
            throw Error(Text::tr("The scale %1 is out of range."), static_cast<double>(scales[i]));
        Dim& dim = shape[axes.empty() ? i : checkedAxis(axes[i], std::ssize(shape))];
        if (scales[i] != 1)
            dim = isUsable(dim) ? Dim{static_cast<int64_t>(scales[i] * static_cast<float>(dim.size))} : Dim();
    }
    return Types{{operation.type(0).element, std::move(shape)}};
}

} // namespace

ShapeRules windowRules() {
    using Result = std::optional<Types>;
    return {
        {"AveragePool", pool},
        {"Conv", conv},
        {"ConvInteger", [](const Operation& each) -> Result { return Types{convolved(each, 1, ElementType::Int32)}; }},
        {"ConvTranspose", convTranspose},
        {"LpPool", pool},
        {"MaxPool", pool},
        {"MaxUnpool", unpool},
        {"Resize", resize},
        {"Upsample", resize},
    };
}

} // namespace opscope
