#include "formats/daq/program.h"

#include <array>

namespace opscope::daq {
namespace {

struct LayerTraits {
    std::string_view name;
    int minimumApi;
    bool hasFuseCode;
};

constexpr auto allTraits = std::to_array<LayerTraits>({
    {"CONV_2D", 27, true},
    {"AVERAGE_POOL_2D", 27, true},
    {"MAX_POOL_2D", 27, true},
    {"RELU", 27, false},
    {"SOFTMAX", 27, false},
    {"FULLY_CONNECTED", 27, true},
    {"ADD", 27, true},
    {"CONCATENATION", 27, false},
    {"DEPTHWISE_CONV_2D", 27, true},
    {"BATCH_TO_SPACE_ND", 28, false},
    {"SPACE_TO_BATCH_ND", 28, false},
    {"STRIDED_SLICE", 28, false},
    {"MUL", 27, true},
    {"DEQUANTIZE", 27, false},
    {"LOCAL_RESPONSE_NORMALIZATION", 27, false},
    {"TANH", 27, false},
    {"FLOOR", 27, false},
    {"LOGISTIC", 27, false},
    {"PRELU", 27, false},
    {"POW", 29, false},
    {"NEG", 29, false},
    {"MINIMUM", 29, false},
    {"MAXIMUM", 29, false},
    {"LOG", 29, false},
    {"ABS", 29, false},
    {"EXP", 29, false},
    {"SUB", 27, true},
});

const LayerTraits& traits(LayerType type) {
    return allTraits.at(static_cast<uint8_t>(type));
}

} // namespace

std::string_view layerName(LayerType type) {
    return traits(type).name;
}

int minimumApi(LayerType type) {
    return traits(type).minimumApi;
}

bool hasFuseCode(LayerType type) {
    return traits(type).hasFuseCode;
}

int64_t countMacs(const Program& program) {
    int64_t macs = 0;
    for (const Layer& layer : program.layers) {
        if (layer.type != LayerType::Conv2d && layer.type != LayerType::DepthwiseConv2d &&
            layer.type != LayerType::FullyConnected)
            continue;
        const Dims& result = program.operands[layer.output].shape;
        const int64_t weightsPerChannel = elementCount(program.operands[layer.inputs[1]].shape) / result.back();
        macs += elementCount(result) * weightsPerChannel;
    }
    return macs;
}

} // namespace opscope::daq
