// MaxPool, AveragePool and the global pools.
#include "formats/tflite/lowering/arithmetic.h"
#include "formats/tflite/lowering/movement.h"
#include "formats/tflite/lowering/operators.h"
#include "formats/tflite/lowering/windows.h"

#include <algorithm>
#include <cmath>

namespace opscope::tflite::lowering {
namespace {

/// Along one axis, for a window that is taken slice by slice.
constexpr int64_t maxPoolTaps = 128;

/// Then zeros pad a maximum as well as the lowest number would, and XNNPACK takes those.
bool isNeverNegative(const Builder& builder, ValueId tensor, int depth = 4) {
    if (builder.producerOf(tensor, "RELU") || builder.producerOf(tensor, "RELU6") ||
        builder.producerOf(tensor, "LOGISTIC"))
        return true;
    if (const Node* widening = builder.producerOf(tensor, "DEQUANTIZE")) {
        const Value& steps = builder.graph().values[widening->inputs[0]];
        return quantParamsOf(steps).value().zeroPoint == (steps.type.element == ElementType::Int8 ? -128 : 0);
    }
    for (const char* op : {"CONCATENATION", "MAX_POOL_2D", "PAD", "RESHAPE", "TRANSPOSE"}) {
        if (const Node* node = builder.producerOf(tensor, op); node && depth > 0)
            return std::ranges::all_of(node->inputs, [&](ValueId input) {
                return builder.element(input) != ElementType::Float32 || isNeverNegative(builder, input, depth - 1);
            });
    }
    return false;
}

View poolImage(const char* op, const View& x, const Sweep& sweep, const std::string& padding) {
    Attributes options = sweepOptions(sweep, padding);
    options.insert(options.end(), {{"filter_height", sweep[0].kernel}, {"filter_width", sweep[1].kernel}});
    const Dims order = channelsLast(4);
    return viewOf(*x.builder,
                  x.builder->add(op, {storedAs(x, order)}, sweptType(x, sweep, x.dims[1]), std::move(options)), order);
}

/// Whether LiteRT's own pools have these windows. XNNPACK takes none of one cell.
bool isImagePool(const Sweep& sweep) {
    return sweep.size() == 2 && std::ranges::none_of(sweep, &SweptAxis::isDilated) &&
           sweep[0].kernel * sweep[1].kernel > 1;
}

/// One axis after another, with a slice for each tap. `x` is framed.
View poolByTaps(const char* op, View x, const Sweep& sweep) {
    for (int64_t index = 0; index < std::ssize(sweep); ++index) {
        const SweptAxis& axis = sweep[index];
        if (axis.kernel > maxPoolTaps)
            refuseSetting("kernel_shape", toText(axis.kernel),
                          Text::tr("that is too large for a dilated or 3-D pool."));
        View result = sliced(x, index + 2, 0, axis.count, axis.stride);
        for (int64_t tap = 1; tap < axis.kernel; ++tap)
            result = elementwise(op, {result, sliced(x, index + 2, tap * axis.dilation, axis.count, axis.stride)});
        x = result;
    }
    return x;
}

/// How many taps of a window lie from `first` up to `end`.
int64_t tapsWithin(const SweptAxis& axis, int64_t output, int64_t first, int64_t end) {
    const int64_t start = axis.position(output, 0);
    const auto tapsBefore = [&](int64_t position) {
        return std::clamp<int64_t>((position - start + axis.dilation - 1) / axis.dilation, 0, axis.kernel);
    };
    return tapsBefore(end) - tapsBefore(first);
}

void requireCellsInWindows(const Sweep& sweep) {
    for (const SweptAxis& axis : sweep) {
        for (int64_t output = 0; output < axis.count; ++output) {
            if (tapsWithin(axis, output, 0, axis.size) == 0)
                throw Refusal("window-in-padding", Text::tr("One of its windows lies wholly in the padding."),
                              cutRemedy());
        }
    }
}

void lowerMaxPool(Context& call) {
    if (call.inputElement(0) != ElementType::Int8 && call.inputElement(0) != ElementType::UInt8)
        requireFloat(call.input(0));
    const View x = asImage(cast(call.input(0), ElementType::Float32));
    const Sweep sweep = asImage(windowOf(call).axes);
    requireCellsInWindows(sweep);
    const std::optional<std::string> padding = isImagePool(sweep) ? paddingOf(sweep) : std::nullopt;
    const View source = padding ? x : framed(x, sweep, isNeverNegative(call.builder, x.tensor) ? 0 : -HUGE_VAL);
    const View result = isImagePool(sweep) ? poolImage("MAX_POOL_2D", source, sweep, padding.value_or("VALID"))
                                           : poolByTaps("MAXIMUM", source, sweep);
    call.set(reshaped(cast(result, call.input(0).element()), call.resultDims()));
}

/// By output along the axis: how many cells its sum is divided by.
std::vector<float> divisorsOf(const SweptAxis& axis, const WindowGeometry& window) {
    std::vector<float> divisors(axis.count);
    for (int64_t output = 0; output < axis.count; ++output)
        divisors[output] = static_cast<float>(window.countsOverhang ? axis.kernel
                                              : window.countsPadding
                                                  ? tapsWithin(axis, output, -axis.padBefore, axis.size + axis.padAfter)
                                                  : tapsWithin(axis, output, 0, axis.size));
    return divisors;
}

void lowerAveragePool(Context& call) {
    const View x = asImage(requireFloat(call.input(0)));
    const WindowGeometry window = windowOf(call);
    const Sweep sweep = asImage(window.axes);
    if (!window.countsPadding)
        requireCellsInWindows(sweep);
    const auto isWhole = [](const SweptAxis& axis) {
        return axis.count == 1 && axis.kernel == axis.size && axis.padBefore == 0 && !axis.isDilated();
    };
    if (std::ranges::all_of(sweep, isWhole)) {
        call.set(reshaped(reduced("MEAN", x, axesFrom(2, x.rank())), call.resultDims()));
        return;
    }
    // AVERAGE_POOL_2D does not count its own padding.
    const std::optional<std::string> padding = paddingOf(sweep);
    if (isImagePool(sweep) && padding && (*padding == "VALID" || !window.countsPadding)) {
        call.set(reshaped(poolImage("AVERAGE_POOL_2D", x, sweep, *padding), call.resultDims()));
        return;
    }
    const View source = framed(x, sweep, 0);
    View factors = scalarLike(x, 1);
    for (size_t index = 0; index < sweep.size(); ++index) {
        std::vector<float> shares = divisorsOf(sweep[index], window);
        for (float& share : shares)
            share = (isImagePool(sweep) ? static_cast<float>(sweep[index].kernel) : 1) / share;
        if (std::ranges::count(shares, shares[0]) == std::ssize(shares))
            shares.resize(1);
        Dims dims(sweep.size() - index, 1);
        dims[0] = std::ssize(shares);
        factors = factors * constantView(call.builder, Tensor::fromFloats(dims, shares));
    }
    const View sums =
        isImagePool(sweep) ? poolImage("AVERAGE_POOL_2D", source, sweep, "VALID") : poolByTaps("ADD", source, sweep);
    call.set(reshaped(sums * factors, call.resultDims()));
}

void lowerGlobalPool(Context& call, const char* op) {
    const View x = requireFloat(call.input(0));
    call.set(reduced(op, x, axesFrom(2, x.rank())));
}

} // namespace

Operators poolingOperators() {
    return {{"AveragePool", lowerAveragePool},
            {"GlobalAveragePool", [](Context& call) { lowerGlobalPool(call, "MEAN"); }},
            {"GlobalMaxPool", [](Context& call) { lowerGlobalPool(call, "REDUCE_MAX"); }},
            {"MaxPool", lowerMaxPool, QT_TRANSLATE_NOOP("opscope::Text", "No `Indices`.")}};
}

} // namespace opscope::tflite::lowering
