#include "formats/daq/kernel_limits.h"

#include <algorithm>
#include <cstdlib>
#include <limits>

namespace opscope::daq {
namespace {

using enum LayerType;

constexpr int64_t unlimited = std::numeric_limits<int64_t>::max();
constexpr int64_t maxJoinedInputs = 65535;

int64_t maxQuantizedPoolChannels(int api) {
    return api < 29 ? 2048 : unlimited;
}

/// The largest magnitude among the settings that the layer's kernel takes in 16 bits.
int64_t largestShortSetting(const Layer& layer) {
    if (layer.type == Conv2d || layer.type == DepthwiseConv2d)
        return std::max({layer.y.padBefore, layer.x.padBefore, layer.y.stride, layer.x.stride, layer.depthMultiplier});
    if (layer.type == AveragePool2d || layer.type == MaxPool2d)
        return std::max(layer.y.padBefore, layer.x.padBefore);
    int64_t largest = 0;
    const auto take = [&](const Dims& numbers, int32_t openMask) {
        for (size_t axis = 0; axis < numbers.size(); ++axis) {
            if ((static_cast<uint32_t>(openMask) >> axis & 1U) == 0)
                largest = std::max(largest, std::abs(numbers[axis]));
        }
    };
    take(layer.starts, layer.beginMask);
    take(layer.ends, layer.endMask);
    take(layer.strides, 0);
    return largest;
}

void checkQuantizedPool(const Layer& layer, const Dims& image, int api, ViolationLog& log) {
    if (const int64_t most = maxQuantizedPoolChannels(api); image[3] > most)
        log.add("K2", Text::tr("It pools %1 quantized channels; at API level %2 Android's CPU kernel has room for %3."),
                image[3], api, most);
    const int64_t cells = cellsInWindow(layer.y, image[1]) * cellsInWindow(layer.x, image[2]);
    if (layer.type == AveragePool2d && cells > maxAveragedCells && api < 30)
        log.add("K3", Text::tr("It averages %1 quantized cells; Android's CPU kernel sums in 16 bits, which hold %2."),
                cells, maxAveragedCells);
}

} // namespace

int64_t maxDepthwiseChannels(bool quantized, int api) {
    if (api > 29)
        return unlimited;
    if (api < 28)
        return 1024;
    return api == 29 && !quantized ? 4832 : 2048;
}

int64_t cellsInWindow(const WindowAxis& window, int64_t size) {
    return std::min(window.kernel, size);
}

bool dropsRows(int64_t rows, int64_t columns, int api) {
    return api < 28 && rows > 1 && rows == columns;
}

void checkKernelLimits(const Program& program, const Layer& layer, int api, ViolationLog& log) {
    const Operand& input = program.operands[layer.inputs[0]];
    const bool quantized = input.type == ElementType::UInt8;
    const int64_t channels = program.operands[layer.output].shape.back();
    if (const int64_t most = maxDepthwiseChannels(quantized, api); layer.type == DepthwiseConv2d && channels > most)
        log.add("K1",
                Text::tr("It is a depthwise convolution of %1 channels; at API level %2 Android's CPU kernel never "
                         "returns above %3."),
                channels, api, most);
    if (quantized && (layer.type == AveragePool2d || layer.type == MaxPool2d))
        checkQuantizedPool(layer, input.shape, api, log);
    if (!quantized && layer.type == FullyConnected &&
        dropsRows(input.shape[0], elementCount(input.shape) / input.shape[0], api))
        log.add("K4",
                Text::tr("Its input has %1 rows of as many columns; at API level %2 Android's CPU kernel then "
                         "computes only the first row."),
                input.shape[0], api);
    if (const int64_t largest = largestShortSetting(layer); largest > largestKernelSetting)
        log.add("K5", Text::tr("A position, stride or pad is %1; Android's CPU kernel keeps 16 bits of it, up to %2."),
                largest, largestKernelSetting);
    if (std::ssize(layer.inputs) > maxJoinedInputs)
        log.add("K5", Text::tr("It joins %1 inputs; Android's CPU kernel counts up to %2."), layer.inputs.size(),
                maxJoinedInputs);
}

Diagnostic driverOnlyLimit(const Program& program, const Layer& layer) {
    const Operand& result = program.operands[layer.output];
    if (layer.type != Conv2d || result.shape.size() != 4)
        return {};
    const Dims& weight = program.operands[layer.inputs[1]].shape;
    if (weight.size() != 4)
        return {};
    const int64_t bytes =
        byteCount(result.type,
                  elementCount({result.shape[0], result.shape[1], result.shape[2], weight[1], weight[2], weight[3]}));
    if (bytes < std::numeric_limits<int32_t>::max())
        return {};
    return {"needs-driver",
            fill(Text::tr("Android's CPU kernel would unfold its windows into %1 (im2col) and fails from 2 GiB on, so "
                          "it runs only where a driver takes it."),
                 bytesText(bytes))};
}

} // namespace opscope::daq
