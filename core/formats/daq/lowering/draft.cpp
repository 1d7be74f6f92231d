#include "formats/daq/lowering/draft.h"

namespace opscope::convert {

OperandId UnfinishedProgram::addOperand(daq::Operand operand) {
    operands.push_back(std::move(operand));
    return static_cast<OperandId>(operands.size() - 1);
}

OperandId UnfinishedProgram::addConstant(Tensor data, std::optional<QuantParams> quantization) {
    return addOperand(
        {.shape = data.dims(), .type = data.type(), .quantization = quantization, .data = std::move(data)});
}

OperandId UnfinishedProgram::addZero(std::optional<QuantParams> quantParams) {
    if (!quantParams)
        return addConstant(Tensor::splat(0.0F, {1}));
    return addConstant(Tensor::fromBytes(ElementType::UInt8, {1}, Bytes(1, static_cast<char>(quantParams->zeroPoint))),
                       quantParams);
}

void UnfinishedProgram::addLayer(daq::Layer layer, NodeId owner) {
    layers.push_back(std::move(layer));
    owners.push_back(owner);
}

bool UnfinishedProgram::isZero(OperandId id) const {
    const std::optional<Tensor> value = operands[id].data ? operands[id].data->splatValue() : std::nullopt;
    return value && value->floats()[0] == 0;
}

std::vector<int> UnfinishedProgram::readerCounts() const {
    std::vector<int> counts(operands.size());
    for (const daq::Layer& layer : layers) {
        for (const OperandId input : layer.inputs)
            ++counts[input];
    }
    for (const OperandId output : outputs)
        ++counts[output];
    return counts;
}

void UnfinishedProgram::dropDeadLayers() {
    std::vector<int> readers = readerCounts();
    const auto isDead = [&](const daq::Layer& layer) { return layer.output == noId || readers[layer.output] == 0; };
    for (size_t index = layers.size(); index-- > 0;) {
        if (isDead(layers[index])) {
            for (const OperandId input : layers[index].inputs)
                --readers[input];
        }
    }
    size_t kept = 0;
    for (size_t index = 0; index < layers.size(); ++index) {
        if (isDead(layers[index]))
            continue;
        if (kept != index)
            layers[kept] = std::move(layers[index]);
        owners[kept++] = owners[index];
    }
    layers.resize(kept);
    owners.resize(kept);
}

bool hasWeights(LayerType type) {
    return type == LayerType::Conv2d || type == LayerType::DepthwiseConv2d || type == LayerType::FullyConnected;
}

} // namespace opscope::convert
