// Rules K1 to K5, of NNAPI's CPU kernels.
#include "formats/daq/rules.h"

#include <algorithm>
#include <cstdlib>
#include <limits>

namespace opscope::daq {
namespace {

constexpr int64_t unlimited = std::numeric_limits<int64_t>::max();
constexpr int64_t maxJoinedInputs = 65535;

/// The largest magnitude among the settings that the layer's kernel takes in 16 bits.
int64_t largestShortSetting(const Layer& layer) {
    if (isConvolution(layer.type))
        return std::max({layer.y.padBefore, layer.x.padBefore, layer.y.stride, layer.x.stride, layer.depthMultiplier});
    if (isPool(layer.type))
        return std::max(layer.y.padBefore, layer.x.padBefore);
    int64_t largest = 0;
    const auto take = [&](const Dims& numbers, int64_t openMask) {
        for (size_t axis = 0; axis < numbers.size(); ++axis) {
            if (!hasBit(openMask, axis))
                largest = std::max(largest, std::abs(numbers[axis]));
        }
    };
    take(layer.starts, layer.beginMask);
    take(layer.ends, layer.endMask);
    take(layer.strides, 0);
    return largest;
}

void checkQuantizedPool(const Layer& layer, const Dims& image, int api, ViolationLog& log) {
    if (const int64_t most = api < 29 ? 2048 : unlimited; image[3] > most)
        log.add("K2", Text::tr("It pools %1 quantized channels; at API level %2 Android's CPU kernel has room for %3."),
                image[3], api, most);
    const int64_t cells = elementCount(cellsInWindow(layer, image));
    if (layer.type == LayerType::AveragePool2d && cells > maxAveragedCells && api < 30)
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

Dims cellsInWindow(const Layer& pool, const Dims& image) {
    return {std::min(pool.y.kernel, image[1]), std::min(pool.x.kernel, image[2])};
}

bool dropsRows(int64_t rows, int64_t columns, int api) {
    return api < 28 && rows > 1 && rows == columns;
}

void checkKernelLimits(const Program& program, const Layer& layer, int api, ViolationLog& log) {
    const Operand& input = program.operands[layer.inputs[0]];
    const bool quantized = input.type == ElementType::UInt8;
    const int64_t channels = program.operands[layer.output].shape.back();
    if (const int64_t most = maxDepthwiseChannels(quantized, api);
        layer.type == LayerType::DepthwiseConv2d && channels > most)
        log.add("K1",
                Text::tr("It is a depthwise convolution of %1 channels; at API level %2 Android's CPU kernel never "
                         "returns above %3."),
                channels, api, most);
    if (quantized && isPool(layer.type))
        checkQuantizedPool(layer, input.shape, api, log);
    if (!quantized && layer.type == LayerType::FullyConnected &&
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
    if (layer.type != LayerType::Conv2d || result.shape.size() != 4)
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
