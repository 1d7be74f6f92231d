#include "formats/tflite/lowering/steps.h"

#include "formats/tflite/lowering/types.h"
#include "quantize/grid.h"

#include <algorithm>
#include <cmath>

namespace opscope::tflite::lowering {
namespace {

constexpr float largestStep = 127;
/// Leaves room in an int32 for the products that are added to a bias.
constexpr double largestBias = 0x1p30;

bool isScale(float scale) {
    return std::isnormal(scale) && scale > 0;
}

/// The source's scale for each channel whose steps fit, and a wider one for the others. False if any is new.
bool fitScales(const Tensor& weights, size_t stride, std::vector<float>& scales) {
    const std::vector<float> all = weights.floats();
    std::vector<float> peaks(scales.size());
    for (size_t index = 0; index < all.size(); ++index) {
        float& peak = peaks[index / stride % peaks.size()];
        peak = std::fmax(peak, std::abs(all[index]));
    }
    bool isExact = true;
    for (size_t channel = 0; channel < scales.size(); ++channel) {
        if (scales[channel] > 0 && peaks[channel] / scales[channel] < largestStep + 0.5F)
            continue;
        scales[channel] = isScale(peaks[channel] / largestStep) ? peaks[channel] / largestStep : 1;
        isExact = false;
    }
    return isExact;
}

bool fitsInt32(const Tensor& bias, float scale) {
    return std::ranges::all_of(bias.floats(), [&](float offset) { return std::abs(offset) / scale < largestBias; });
}

ValueId addSteps(Builder& builder, ValueId source, const std::vector<QuantParams>& grids, quantize::GridForm form,
                 int64_t axis = 0) {
    const ValueId id = builder.constant(quantize::roundOnto(*builder.constantOf(source), grids, form, axis).steps);
    Quantization quantization{.axis = grids.size() > 1 ? axis : 0};
    for (const QuantParams& grid : grids) {
        quantization.scales.push_back(grid.scale);
        quantization.zeroPoints.push_back(grid.zeroPoint);
    }
    builder.graph().values[id].name = builder.graph().values[source].name;
    builder.graph().values[id].quantization = std::make_shared<const Quantization>(std::move(quantization));
    return id;
}

std::vector<QuantParams> symmetricGrids(const std::vector<float>& scales) {
    std::vector<QuantParams> grids(scales.size());
    std::ranges::transform(scales, grids.begin(), [](float scale) { return QuantParams{scale, 0}; });
    return grids;
}

} // namespace

std::optional<QuantParams> gridOf(const NodeView& view) {
    const ValueId steps = view.node.is("QuantizeLinear") ? view.node.output(0) : view.node.input(0);
    const ElementType type = view.graph.values[steps].type.element;
    const auto isOneNumber = [&](size_t input) {
        return view.inputValue(input).constant && view.inputValue(input).constant->count() == 1;
    };
    if ((type != ElementType::Int8 && type != ElementType::UInt8) || !isOneNumber(1) ||
        (view.has(2) && !isOneNumber(2)))
        return std::nullopt;
    const QuantParams grid{view.constant(1, "scale").floats()[0],
                           view.has(2) ? static_cast<int32_t>(view.constant(2, "zero_point").ints()[0]) : 0};
    return isScale(grid.scale) ? std::optional(grid) : std::nullopt;
}

std::optional<SourceSteps> sourceStepsOf(const NodeView& view) {
    const ElementType type = view.type(0).element;
    if (!isInteger(type) || elementBits(type) > 8 || view.node.intOr("block_size", 0) != 0)
        return std::nullopt;
    SourceSteps steps{view.constant(1, "scale").floats()};
    const Dims zeros = view.has(2) ? view.constant(2, "zero_point").ints() : Dims{0};
    if (zeros.empty() || std::ranges::count(zeros, zeros[0]) != std::ssize(zeros) ||
        !std::ranges::all_of(steps.scales, isScale))
        return SourceSteps();
    steps.zeroPoint = asSigned({1, static_cast<int32_t>(zeros[0])}, type).zeroPoint;
    if (steps.scales.size() > 1) {
        const Dims dims = view.constant(0, "x").dims();
        steps.stride = stridesOf(dims)[checkedAxis(view.node.intOr("axis", 1), std::ssize(dims))];
    }
    return steps;
}

QuantParams gridAs(ElementType type, QuantParams grid) {
    grid.zeroPoint += type == ElementType::UInt8 ? 128 : 0;
    return grid;
}

ValueId constantOnGrid(Builder& builder, ValueId constant, QuantParams grid, ElementType type) {
    return addSteps(builder, constant, {gridAs(type, grid)}, {type});
}

std::optional<QuantParams> ownGridOf(const Builder& builder, ValueId constant) {
    const auto& known = builder.routine().steps;
    if (const auto steps = known.find(constant); steps != known.end() && steps->second.scales.size() == 1)
        return QuantParams{steps->second.scales[0], steps->second.zeroPoint};
    const Tensor& numbers = *builder.constantOf(constant);
    const float scale = numbers.count() == 1 ? std::abs(numbers.floats()[0]) / largestStep : 0;
    return isScale(scale) ? std::optional(QuantParams{scale, 0}) : std::nullopt;
}

LayerSteps layerOnGrid(Builder& builder, ValueId weights, int64_t axis, ValueId bias, float inputScale) {
    const Tensor numbers = *builder.constantOf(weights);
    const SourceSteps source = builder.routine().steps.at(weights);
    const size_t channels = numbers.dims()[axis];
    const int64_t stride = stridesOf(numbers.dims())[axis];
    const bool isByChannel = source.scales.size() == channels && (source.stride == stride || channels == 1);
    std::vector<float> scales =
        isByChannel ? source.scales : std::vector<float>(channels, source.scales.size() == 1 ? source.scales[0] : 0);
    LayerSteps layer;
    // One scale for all may leave a weight of -128 many steps of the result away from -127.
    if (source.zeroPoint != 0 || scales[0] == 0 || source.scales.size() == 1)
        layer.isExact = fitScales(numbers, stride, scales);
    // Micro has no uint8, and the GPU no FULLY_CONNECTED of it.
    const bool hasUnsigned =
        !builder.isFor(Delegate::Micro) && !(builder.isFor(Delegate::Gpu) && numbers.dims().size() == 2);
    const bool staysLopsided = !layer.isExact && source.scales.size() == 1 && hasUnsigned &&
                               (bias == noId || fitsInt32(*builder.constantOf(bias), source.scales[0] * inputScale));
    if (staysLopsided) {
        scales = source.scales;
        layer.isExact = true;
    } else if (bias != noId) {
        // A channel of next to no weights has a scale at which its bias would overflow.
        const std::vector<float> offsets = builder.constantOf(bias)->floats();
        for (size_t channel = 0; channel < channels; ++channel)
            scales[channel] =
                std::fmax(scales[channel], static_cast<float>(std::abs(offsets[channel]) / inputScale / largestBias));
    }
    if (std::ranges::count(scales, scales[0]) == std::ssize(scales))
        scales.resize(1);
    layer.weights = staysLopsided ? constantOnGrid(builder, weights, {scales[0], source.zeroPoint}, ElementType::UInt8)
                                  : addSteps(builder, weights, symmetricGrids(scales), {ElementType::Int8, true}, axis);
    if (bias != noId) {
        for (float& scale : scales)
            scale *= inputScale;
        layer.bias = addSteps(builder, bias, symmetricGrids(scales), {ElementType::Int32, true});
    }
    return layer;
}

} // namespace opscope::tflite::lowering
