#include "formats/tensorflow/translation/images.h"

#include <algorithm>
#include <numeric>

namespace opscope::tf {
namespace {

/// Far above any real window or padding, and low enough for products of two.
constexpr int64_t largestWindow = 1 << 24;

/// The permutation that makes an image planar or, turned the other way, undoes that.
Dims channelsMoved(int64_t rank, bool toFront) {
    Dims order(rank);
    std::iota(order.begin(), order.end(), 0);
    std::rotate(order.begin() + 1, toFront ? order.end() - 1 : order.begin() + 2, order.end());
    return order;
}

/// The operand as it broadcasts against planar images.
ValueId nchwOperand(TranslationContext& call, ValueId value, int64_t rank) {
    if (wasNchw(call, value, rank) || call.rank(value) == rank)
        return toNchw(call, value, rank);
    Dims dims = *call.graph().values[value].type.dims();
    if (elementCount(dims) == 1)
        return value;
    const bool isPerChannel = dims.size() == 1;
    dims.insert(dims.begin(), rank - std::ssize(dims), 1);
    if (!isPerChannel)
        return toNchw(call, call.reshape(value, dims), rank);
    std::swap(dims[1], dims.back());
    return call.reshape(value, dims);
}

} // namespace

ValueId toNchw(TranslationContext& call, ValueId image, int64_t rank) {
    if (wasNchw(call, image, rank))
        return call.translated.producer(image, "Transpose")->inputs[0];
    // Old placeholders have no shape, and ONNX wants at least the rank of an input.
    if (!call.rankIfKnown(image))
        call.translated.graph.values[image].type.shape.emplace(rank);
    if (call.rank(image) != rank)
        throw Refusal("image-rank-not-translated",
                      fill(Text::tr("It is translated for images of %3 dimensions, but `%1` has %2."),
                           call.graph().values[image].name, call.rank(image), rank));
    if (!call.translated.nchwForms.contains(image))
        call.translated.nchwForms.emplace(image, call.transpose(image, channelsMoved(rank, true)));
    return call.translated.nchwForms[image];
}

ValueId fromNchw(TranslationContext& call, ValueId nchw, int64_t rank) {
    return call.transpose(nchw, channelsMoved(rank, false));
}

bool wasNchw(const TranslationContext& call, ValueId value, int64_t rank) {
    const Node* transpose = call.translated.producer(value, "Transpose");
    return transpose && transpose->intsOr("perm") == channelsMoved(rank, false);
}

ValueId elementwise(TranslationContext& call, std::string op, Values inputs, Settings settings) {
    for (const int64_t rank : {4, 5}) {
        const auto isNchw = [&](ValueId value) { return wasNchw(call, value, rank); };
        const auto canFollow = [&](ValueId value) {
            return isNchw(value) || call.rankIfKnown(value) == rank ||
                   (call.isConstant(value) && call.rank(value) < rank);
        };
        if (std::ranges::none_of(inputs, isNchw) || !std::ranges::all_of(inputs, canFollow))
            continue;
        for (ValueId& input : inputs)
            input = nchwOperand(call, input, rank);
        return fromNchw(call, call.add(std::move(op), std::move(inputs), std::move(settings)), rank);
    }
    return call.add(std::move(op), std::move(inputs), std::move(settings));
}

DataFormat::DataFormat(TranslationContext& call) : m_call(call) {
    const std::string name = call.text("data_format");
    m_isNchw = name == "NCHW" || name == "NCDHW";
    m_rank = std::ssize(name);
    if (!m_isNchw && name != "NHWC" && name != "NDHWC")
        throw Refusal(
            {"data-format-not-translated", name},
            fill(Text::tr("Its `data_format` is `%1`; only NHWC, NCHW, NDHWC and NCDHW are translated."), name));
}

Dims DataFormat::reordered(const Dims& items, std::string_view name, int64_t perAxis) const {
    if (std::ssize(items) != m_rank * perAxis)
        throw Refusal({"setting-length-differs", name},
                      fill(Text::tr("Its `%1` is `%2`, but must have %3 numbers."), name, items, m_rank * perAxis));
    Dims nchw = items;
    if (!m_isNchw)
        std::rotate(nchw.begin() + perAxis, nchw.end() - perAxis, nchw.end());
    return nchw;
}

Dims DataFormat::spatial(const Dims& items, std::string_view name) const {
    const Dims nchw = reordered(items, name);
    if (nchw[0] != 1 || nchw[1] != 1 || std::ranges::min(nchw) < 1 || std::ranges::max(nchw) > largestWindow)
        throw Refusal(
            {"setting-out-of-range", name},
            fill(Text::tr("Its `%1` is `%2`, but must be 1 for batch and channels, and from 1 to %3 otherwise."), name,
                 items, largestWindow));
    return {nchw.begin() + 2, nchw.end()};
}

WindowGeometry windowOf(const Dims& kernel, const Dims& strides, const Dims& dilations) {
    WindowGeometry window;
    for (size_t i = 0; i < kernel.size(); ++i)
        window.axes.push_back({.kernel = kernel[i], .stride = strides[i], .dilation = dilations[i]});
    return window;
}

Dims paddingFor(TranslationContext& call, const WindowGeometry& window, const Dims& sizes) {
    const std::string padding = call.text("padding");
    const size_t count = window.axes.size();
    Dims pads(2 * count);
    if (padding == "SAME") {
        for (size_t axis = 0; axis < count; ++axis) {
            SweptAxis same = window.axes[axis];
            same.size = sizes[axis];
            same.padToSame(AutoPad::SameUpper);
            pads[axis] = same.padBefore;
            pads[axis + count] = same.padAfter;
        }
    } else if (padding == "EXPLICIT") {
        const Dims listed = call.ints("explicit_paddings");
        const Dims given = DataFormat(call).reordered(listed, "explicit_paddings", 2);
        if (std::count(given.begin(), given.begin() + 4, 0) != 4 || std::ranges::min(given) < 0 ||
            std::ranges::max(given) > largestWindow)
            throw Refusal(
                "pads-out-of-range",
                fill(Text::tr("Its `explicit_paddings` is `%1`, but must be 0 for batch and channels, and from 0 "
                              "to %2 otherwise."),
                     listed, largestWindow));
        for (size_t axis = 0; axis < count; ++axis) {
            pads[axis] = given[4 + 2 * axis];
            pads[axis + count] = given[5 + 2 * axis];
        }
    } else if (padding != "VALID") {
        throw Refusal({"pad-mode-unknown", padding},
                      fill(Text::tr("Its `padding` is `%1`, which is none of SAME, VALID and EXPLICIT."), padding));
    }
    return pads;
}

Settings windowSettings(TranslationContext& call, const WindowGeometry& window, ValueId nchw) {
    const Dims kernel = window.each(&SweptAxis::kernel);
    const Dims strides = window.each(&SweptAxis::stride);
    const Dims dilations = window.each(&SweptAxis::dilation);
    Settings settings = {{"kernel_shape", kernel}, {"strides", strides}};
    const bool isDilated = std::ranges::max(dilations) > 1;
    if (isDilated)
        settings.push_back({"dilations", dilations});

    Dims sizes(window.axes.size(), 1);
    for (size_t axis = 0; axis < sizes.size(); ++axis) {
        if (call.text("padding") != "SAME" || strides[axis] == 1 || window.axes[axis].extent() == 1)
            continue; // Any size gives the same padding.
        // ONNX Runtime has no `auto_pad` for dilations, and lets it go negative for a window below its stride.
        const bool padsByItself = !isDilated && std::ranges::equal(kernel, strides, std::greater_equal());
        if (padsByItself && !call.sizeIfKnown(nchw, 2 + axis)) {
            settings.push_back({"auto_pad", "SAME_UPPER"});
            return settings;
        }
        sizes[axis] = call.size(nchw, 2 + axis);
    }
    settings.push_back({"pads", paddingFor(call, window, sizes)});
    return settings;
}

} // namespace opscope::tf
