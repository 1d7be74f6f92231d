#include "formats/daq/program.h"

#include <array>

namespace opscope::daq {

const LayerTraits& traitsOf(LayerType type) {
    static constexpr auto all = std::to_array<LayerTraits>({
        {"CONV_2D", 27, 3, true, "Conv"},
        {"AVERAGE_POOL_2D", 27, 1, true, "AveragePool"},
        {"MAX_POOL_2D", 27, 1, true, "MaxPool"},
        {"RELU", 27, 1, false, "Relu"},
        {"SOFTMAX", 27, 1, false, "Softmax"},
        {"FULLY_CONNECTED", 27, 3, true, "Gemm"},
        {"ADD", 27, 2, true, "Add"},
        {"CONCATENATION", 27, 0, false, "Concat"},
        {"DEPTHWISE_CONV_2D", 27, 3, true, "Conv"},
        {"BATCH_TO_SPACE_ND", 28, 1, false, nullptr},
        {"SPACE_TO_BATCH_ND", 28, 1, false, nullptr},
        {"STRIDED_SLICE", 28, 1, false, "Slice"},
        {"MUL", 27, 2, true, "Mul"},
        {"DEQUANTIZE", 27, 1, false, "Identity"},
        {"LOCAL_RESPONSE_NORMALIZATION", 27, 1, false, nullptr},
        {"TANH", 27, 1, false, "Tanh"},
        {"FLOOR", 27, 1, false, "Floor"},
        {"LOGISTIC", 27, 1, false, "Sigmoid"},
        {"PRELU", 27, 2, false, "PRelu"},
        {"POW", 29, 2, false, "Pow"},
        {"NEG", 29, 1, false, "Neg"},
        {"MINIMUM", 29, 2, false, "Min"},
        {"MAXIMUM", 29, 2, false, "Max"},
        {"LOG", 29, 1, false, "Log"},
        {"ABS", 29, 1, false, "Abs"},
        {"EXP", 29, 1, false, "Exp"},
        {"SUB", 27, 2, true, "Sub"},
    });
    return all.at(static_cast<uint8_t>(type));
}

OperandId Program::addOperand(Operand operand) {
    operands.push_back(std::move(operand));
    return static_cast<OperandId>(operands.size() - 1);
}

std::vector<int> Program::producers() const {
    std::vector<int> indices(operands.size(), noId);
    for (int index = 0; index < std::ssize(layers); ++index)
        indices[layers[index].output] = index;
    return indices;
}

std::vector<int> Program::readerCounts() const {
    std::vector<int> counts(operands.size());
    for (const Layer& layer : layers) {
        for (const OperandId input : layer.inputs)
            ++counts[input];
    }
    for (const OperandId output : outputs)
        ++counts[output];
    return counts;
}

int64_t countMacs(const Program& program) {
    int64_t macs = 0;
    for (const Layer& layer : program.layers) {
        if (!hasWeights(layer.type))
            continue;
        const Dims& result = program.operands[layer.output].shape;
        const int64_t weightsPerChannel = elementCount(program.operands[layer.inputs[1]].shape) / result.back();
        macs += elementCount(result) * weightsPerChannel;
    }
    return macs;
}

} // namespace opscope::daq
