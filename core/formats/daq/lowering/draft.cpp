#include "formats/daq/lowering/draft.h"

namespace opscope::convert {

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

bool UnfinishedProgram::isZero(OperandId id) const {
    const std::optional<Tensor> value = operands[id].data ? operands[id].data->splatValue() : std::nullopt;
    return value && value->floats()[0] == 0;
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
    std::erase_if(layers, isDead);
}

} // namespace opscope::convert
