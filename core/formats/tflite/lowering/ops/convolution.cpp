// Conv and ConvTranspose.
#include "formats/tflite/lowering/arithmetic.h"
#include "formats/tflite/lowering/frame.h"
#include "formats/tflite/lowering/movement.h"
#include "formats/tflite/lowering/operators.h"
#include "formats/tflite/lowering/windows.h"

#include <algorithm>

namespace opscope::tflite::lowering {
namespace {

/// More groups of a ConvTranspose are better computed as one grouped convolution, by a rewrite rule.
constexpr int64_t maxSeparateGroups = 4;

/// Without one, CONV_2D does not load and DEPTHWISE_CONV_2D crashes.
View biasOf(const Context& call, int64_t channels) {
    return call.has(2) && call.input(2).isConstant() ? reshaped(call.input(2), {channels})
                                                     : constantView(call.builder, Tensor::splat(0.0F, {channels}));
}

/// As an operand of the layer, it would crash the GPU.
View withComputedBias(const Context& call, const View& result) {
    View y = reshaped(result, call.resultDims());
    if (!call.has(2) || call.input(2).isConstant())
        return y;
    Dims dims(y.rank() - 1, 1);
    dims[0] = y.dims[1];
    return y + reshaped(call.input(2), dims);
}

/// Takes a PAD of zeros before the image into the windows, where SAME may then stand for it.
View withoutPad(const View& x, Sweep& sweep) {
    const Builder& builder = *x.builder;
    const Node* pad = builder.producerOf(x.tensor, "PAD");
    const Dims order = channelsLast(x.rank());
    if (!pad || !builder.constantOf(pad->inputs[1]) || builder.dims(x.tensor) != permuted(x.dims, order) ||
        !transposed(x, order).layout.isPlain())
        return x;
    const Dims amounts = builder.constantOf(pad->inputs[1])->ints();
    if (amounts[0] + amounts[1] + amounts[amounts.size() - 2] + amounts.back() != 0)
        return x;
    for (size_t index = 0; index < sweep.size(); ++index) {
        sweep[index].padBefore += amounts[2 * index + 2];
        sweep[index].size -= amounts[2 * index + 2] + amounts[2 * index + 3];
    }
    Origin& owners = builder.program().owners;
    owners.insert(owners.end(), pad->origin.begin(), pad->origin.end());
    return viewOf(*x.builder, pad->inputs[0], order);
}

void lowerConv(Context& call) {
    Sweep sweep = asImage(windowOf(call).axes);
    View weights = asImage(call.input(1));
    View x = asImage(requireFloat(call.input(0)));
    const int64_t groups = call.node.intOr("group", 1);
    if (sweep.size() > 3 || (sweep.size() == 3 && groups > 1))
        throw Refusal("window-not-supported",
                      Text::tr("LiteRT convolves along at most three axes, and in groups along at most two."),
                      cutRemedy());
    // A rewrite rule then takes the groups apart.
    if (call.builder.isFor(Delegate::Gpu) && groups > 1 && groups != x.dims[1] &&
        (weights.dims[1] % 4 != 0 || weights.dims[0] / groups % 4 != 0))
        refuseSetting("group", toText(groups), Text::tr("the GPU needs a multiple of 4 channels in each."));
    if (groups == 1) {
        const Layout shuffle = shuffleOf(x, 1);
        x = shuffled(x, 1, shuffle);
        weights = shuffled(weights, 1, shuffle);
    }
    x = withoutPad(x, sweep);
    const std::optional<std::string> padding = paddingOf(sweep);
    Attributes options = sweepOptions(sweep, padding.value_or("VALID"));
    const auto names = {"dilation_d_factor", "dilation_h_factor", "dilation_w_factor"};
    for (size_t index = 0; index < sweep.size(); ++index)
        options.push_back(
            {*(names.end() - sweep.size() + index), sweep[index].isDilated() ? sweep[index].dilation : 1});

    const bool isDepthwise = groups > 1 && groups == x.dims[1];
    if (isDepthwise)
        options.push_back({"depth_multiplier", weights.dims[0] / groups});
    const Dims order = channelsLast(x.rank());
    const Dims weightOrder = sweep.size() == 3 ? Dims{2, 3, 4, 1, 0} : isDepthwise ? Dims{1, 2, 3, 0} : order;
    // Padding comes after the channels have moved, where XNNPACK takes it into the convolution.
    x = viewOf(call.builder, storedAs(x, order), order);
    const ValueId result = call.builder.add(sweep.size() == 3 ? "CONV_3D"
                                            : isDepthwise     ? "DEPTHWISE_CONV_2D"
                                                              : "CONV_2D",
                                            {storedAs(padding ? x : framed(x, sweep, 0), order),
                                             storedAs(weights, weightOrder), plain(biasOf(call, weights.dims[0]))},
                                            sweptType(x, sweep, weights.dims[0]), std::move(options));
    call.set(withComputedBias(call, viewOf(call.builder, result, order)));
}

/// TRANSPOSE_CONV has no dilation, and gives no output beyond its kernel's reach. Zeros in the kernel do for both.
View withFilledKernel(View weights, int64_t place, SweptAxis& axis) {
    const View zero = scalarLike(weights, 0);
    if (axis.isDilated()) {
        Dims dims = weights.dims;
        dims.insert(dims.begin() + place + 1, 1);
        Dims gaps(dims.size());
        gaps[place + 1] = axis.dilation - 1;
        const View spread = padded(reshaped(weights, dims), Dims(dims.size()), gaps, zero);
        dims = weights.dims;
        dims[place] *= axis.dilation;
        weights = sliced(reshaped(spread, dims), place, 0, axis.extent());
    }
    Dims before(weights.dims.size());
    Dims after(weights.dims.size());
    before[place] = std::max<int64_t>(-axis.padBefore, 0);
    after[place] = std::max<int64_t>(axis.padBefore + axis.count - (axis.size - 1) * axis.stride - axis.extent(), 0);
    axis.kernel = before[place] + axis.extent() + after[place];
    axis.padBefore += before[place];
    axis.dilation = 1;
    return padded(weights, before, after, zero);
}

/// `weights` are [in, out, height, width].
View transposedConvolution(const View& x, const View& weights, const View& bias, const Sweep& sweep) {
    Builder& builder = *x.builder;
    const bool isSame = std::ranges::all_of(sweep, [](const SweptAxis& axis) {
        return axis.count == axis.size * axis.stride && axis.kernel >= axis.stride &&
               axis.padBefore == (axis.kernel - axis.stride) / 2;
    });
    Sweep full = sweep;
    for (SweptAxis& axis : full)
        axis.count = isSame ? axis.count : (axis.size - 1) * axis.stride + axis.kernel;
    const TensorType type = sweptType(x, full, weights.dims[1]);
    const Dims order = channelsLast(4);
    View result = viewOf(
        builder,
        builder.add("TRANSPOSE_CONV",
                    {builder.integers(type.dims), storedAs(weights, {1, 2, 3, 0}), storedAs(x, order), plain(bias)},
                    type, sweepOptions(sweep, isSame ? "SAME" : "VALID")),
        order);
    for (int64_t index = 0; index < 2 && !isSame; ++index)
        result = sliced(result, index + 2, sweep[index].padBefore, sweep[index].count);
    return result;
}

void lowerConvTranspose(Context& call) {
    Sweep sweep = asImage(windowOf(call).axes);
    const int64_t groups = call.node.intOr("group", 1);
    if (sweep.size() > 2 || groups > maxSeparateGroups)
        throw Refusal("window-not-supported", Text::tr("LiteRT's transposed convolution has two axes and no groups."),
                      cutRemedy());
    const View x = asImage(requireFloat(call.input(0)));
    View weights = asImage(call.input(1));
    for (int64_t index = 0; index < 2; ++index)
        weights = withFilledKernel(weights, index + 2, sweep[index]);
    const int64_t inputs = x.dims[1] / groups;
    const int64_t outputs = weights.dims[1];
    const View bias = biasOf(call, outputs * groups);
    Views parts;
    for (int64_t group = 0; group < groups; ++group)
        parts.push_back(transposedConvolution(sliced(x, 1, group * inputs, inputs),
                                              sliced(weights, 0, group * inputs, inputs),
                                              sliced(bias, 0, group * outputs, outputs), sweep));
    call.set(withComputedBias(call, concatenated(std::move(parts), 1)));
}

} // namespace

Operators convolutionOperators() {
    return {{"Conv", lowerConv}, {"ConvTranspose", lowerConvTranspose}};
}

} // namespace opscope::tflite::lowering
