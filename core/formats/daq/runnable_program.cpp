#include "formats/daq/runnable_program.h"

#include "formats/daq/to_onnx.h"
#include "formats/formats.h"
#include "ir/tensor_moves.h"

#include <cmath>

namespace opscope {
namespace {

/// Carries one input or output between the model's form and the program's. Throws Misfit where the shapes do not fit.
class ProgramPort {
public:
    ProgramPort(const Value& value, const daq::Operand& operand, PortLayout layout)
        : m_value(value), m_operand(operand), m_layout(layout) {}

    bool isTransposed(size_t rank) const;
    /// The model's sizes, and the program's where the model leaves them open.
    Dims sourceDims() const;
    const daq::Operand& operand() const { return m_operand; }
    /// Between two quantized values, in the model's units; 0 if the port is not quantized.
    double step() const;

    Tensor toProgram(const Tensor& tensor) const;
    /// In the layout and the units of `expected`.
    Tensor fromProgram(const Tensor& tensor, const Tensor& expected) const;

private:
    void requireFit(const Dims& dims) const;

    const Value& m_value;
    const daq::Operand& m_operand;
    PortLayout m_layout;
};

/// The program's layers as ONNX operators. The program and the source outlive this.
class RunnableProgram final : public RunnableExport {
public:
    RunnableProgram(const Document& source, const daq::Program& program, const std::vector<std::string>& channelsLast);

    void fitInput(size_t input, InputSpec& spec) const override {
        spec.type = ValueType::tensor(spec.type.element, m_inputs[input].sourceDims());
        spec.quantParams = m_inputs[input].operand().quantization;
    }
    void fitOutput(size_t output, OutputRule& rule) const override {
        const ProgramPort& port = m_outputs[output];
        rule.channelsFirst = port.isTransposed(port.operand().shape.size());
        rule.step = port.step();
        if (rule.step > 0)
            rule.steps = rule.isGiven ? 0 : m_allowedSteps;
    }

    Model model() const override { return m_raised; }
    const Graph& ports() const override { return m_raised.main(); }
    Tensors fed(const Tensors& inputs) const override;
    Tensor aligned(size_t output, const Tensor& result, const Tensor& expected) const override;

private:
    Model m_raised;
    /// A value that rounds the other way is off by a step, and every later layer can pass that on.
    int m_allowedSteps;
    std::vector<ProgramPort> m_inputs;
    std::vector<ProgramPort> m_outputs;
};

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
    : m_raised(daqToOnnx(program)),
      m_allowedSteps(static_cast<int>(std::min<size_t>(2 + program.layers.size() / 4, 12))) {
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

} // namespace

std::unique_ptr<RunnableExport> runnableProgram(const Document& model, const daq::Program& program,
                                                const std::vector<std::string>& channelsLast) {
    requireSamePortCounts(model.working.main(), program.inputs.size(), program.outputs.size());
    return std::make_unique<RunnableProgram>(model, program, channelsLast);
}

Verification verifyProgram(const Document& model, const daq::Program& program, const VerifyOptions& options,
                           const std::vector<std::string>& channelsLast, const Progress& progress) {
    return verifyExport(model, [&] { return runnableProgram(model, program, channelsLast); }, options, progress);
}

} // namespace opscope
