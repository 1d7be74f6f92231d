#include "formats/daq/runnable_program.h"

#include "formats/daq/to_onnx.h"
#include "ir/tensor_moves.h"
#include "run/side_by_side.h"

#include <cmath>

namespace opscope {

bool ProgramPort::isTransposed(size_t rank) const {
    return m_layout == PortLayout::Nhwc && rank == 4;
}

Dims ProgramPort::sourceDims() const {
    Dims own = m_operand.shape;
    if (isTransposed(own.size()))
        own = {own[0], own[3], own[1], own[2]};
    Dims dims = own;
    if (const std::optional<std::vector<Dim>>& shape = m_value.type.shape) {
        dims.clear();
        for (const Dim& dim : *shape)
            dims.push_back(dim.isKnown() ? dim.size : own.size() == shape->size() ? own[dims.size()] : 1);
    }
    requireFit(dims);
    return dims;
}

Tensor ProgramPort::toProgram(const Tensor& tensor) const {
    requireFit(tensor.dims());
    const Tensor moved =
        (isTransposed(tensor.dims().size()) ? transposed(tensor, {0, 2, 3, 1}) : tensor).reshaped(m_operand.shape);
    if (!m_operand.quantization)
        return asFloat32(moved).loaded();
    if (moved.type() == ElementType::UInt8)
        return moved.loaded();
    const auto [scale, zeroPoint] = *m_operand.quantization;
    Bytes steps;
    for (const double value : moved.doubles()) {
        const double step = std::fmin(std::fmax(std::nearbyint(value / scale) + zeroPoint, 0), 255);
        steps.push_back(static_cast<char>(static_cast<uint8_t>(step)));
    }
    return Tensor::fromBytes(ElementType::UInt8, m_operand.shape, std::move(steps));
}

Tensor ProgramPort::fromProgram(const Tensor& tensor, const Tensor& expected) const {
    requireFit(expected.dims());
    const Tensor moved =
        isTransposed(expected.dims().size()) ? transposed(tensor, {0, 3, 1, 2}) : tensor.reshaped(expected.dims());
    if (!m_operand.quantization || expected.type() == ElementType::UInt8)
        return moved.loaded();
    const auto [scale, zeroPoint] = *m_operand.quantization;
    std::vector<float> values = moved.floats();
    for (float& value : values)
        value = scale * (value - static_cast<float>(zeroPoint));
    return Tensor::fromFloats(expected.dims(), values);
}

void ProgramPort::requireFit(const Dims& dims) const {
    const bool fits = isTransposed(dims.size()) ? m_operand.shape == Dims{dims[0], dims[2], dims[3], dims[1]}
                                                : elementCount(m_operand.shape) == elementCount(dims);
    if (!fits)
        throw Misfit(Text::tr("`%1` has the shape %2 in the daq, which does not fit the model's %3"), m_value.name,
                     m_operand.shape, dims);
}

double ProgramPort::step() const {
    if (!m_operand.quantization)
        return 0;
    return m_value.type.element == ElementType::UInt8 ? 1 : m_operand.quantization->scale;
}

RunnableProgram::RunnableProgram(const Document& source, const daq::Program& program,
                                 const std::vector<std::string>& channelsLast)
    : m_raised(daqToOnnx(program)) {
    const Graph& graph = source.working.main();
    const std::vector<PortLayout> layouts = portLayouts(source, channelsLast);
    const auto portsOf = [&](const std::vector<ValueId>& values, const std::vector<daq::OperandId>& operands) {
        std::vector<ProgramPort> ports;
        ports.reserve(values.size());
        for (const ValueId id : values)
            ports.emplace_back(graph.values[id], program.operands[operands.at(ports.size())], layouts[id]);
        return ports;
    };
    m_inputs = portsOf(graph.inputs, program.inputs);
    m_outputs = portsOf(graph.outputs, program.outputs);
}

Tensors RunnableProgram::fed(const Tensors& inputs) const {
    Tensors moved(inputs.size());
    for (size_t i = 0; i < moved.size(); ++i)
        moved[i] = m_inputs[i].toProgram(inputs[i]);
    return moved;
}

Tensor RunnableProgram::aligned(size_t output, const Tensor& result, const Tensor& expected) const {
    return m_outputs[output].fromProgram(result, expected);
}

} // namespace opscope
