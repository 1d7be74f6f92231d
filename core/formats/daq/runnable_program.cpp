#include "formats/daq/runnable_program.h"

#include "formats/daq/daq_model.h"
#include "ir/tensor_moves.h"

#include <cmath>

namespace opscope {
namespace {

/// Carries one input or output between the model's form and the program's. Throws Misfit where the shapes do not fit.
struct ProgramPort {
    const Value& source;
    const daq::Operand& operand;
    PortLayout layout;

    bool isTransposed(size_t rank) const { return layout == PortLayout::Nhwc && rank == 4; }

    /// The model's sizes, and the program's where the model leaves them open.
    Dims sourceDims() const {
        Dims own = operand.shape;
        if (isTransposed(own.size()))
            own = {own[0], own[3], own[1], own[2]};
        Dims dims = own;
        if (const std::optional<std::vector<Dim>>& shape = source.type.shape) {
            dims.clear();
            for (const Dim& dim : *shape)
                dims.push_back(dim.isKnown() ? dim.size : own.size() == shape->size() ? own[dims.size()] : 1);
        }
        requireFit(dims);
        return dims;
    }

    /// Between two quantized values, in the model's units; 0 if the port is not quantized.
    double step() const {
        if (!operand.quantization)
            return 0;
        return source.type.element == ElementType::UInt8 ? 1 : operand.quantization->scale;
    }

    Tensor toProgram(const Tensor& tensor) const {
        requireFit(tensor.dims());
        const Tensor moved =
            (isTransposed(tensor.dims().size()) ? transposed(tensor, {0, 2, 3, 1}) : tensor).reshaped(operand.shape);
        if (!operand.quantization)
            return asFloat32(moved).loaded();
        if (moved.type() == ElementType::UInt8)
            return moved.loaded();
        const auto [scale, zeroPoint] = *operand.quantization;
        Bytes steps;
        for (const double value : moved.doubles()) {
            const double step = std::fmin(std::fmax(std::nearbyint(value / scale) + zeroPoint, 0), 255);
            steps.push_back(static_cast<char>(static_cast<uint8_t>(step)));
        }
        return Tensor::fromBytes(ElementType::UInt8, operand.shape, std::move(steps));
    }

    /// In the layout and the units of `expected`.
    Tensor fromProgram(const Tensor& tensor, const Tensor& expected) const {
        requireFit(expected.dims());
        const Tensor moved =
            isTransposed(expected.dims().size()) ? transposed(tensor, {0, 3, 1, 2}) : tensor.reshaped(expected.dims());
        if (!operand.quantization || expected.type() == ElementType::UInt8)
            return moved.loaded();
        const auto [scale, zeroPoint] = *operand.quantization;
        std::vector<float> values = moved.floats();
        for (float& value : values)
            value = scale * (value - static_cast<float>(zeroPoint));
        return Tensor::fromFloats(expected.dims(), values);
    }

    void requireFit(const Dims& dims) const {
        const bool fits = isTransposed(dims.size()) ? operand.shape == Dims{dims[0], dims[2], dims[3], dims[1]}
                                                    : elementCount(operand.shape) == elementCount(dims);
        if (!fits)
            throw Misfit(Text::tr("`%1` has the shape %2 in the daq, which does not fit the model's %3"), source.name,
                         operand.shape, dims);
    }
};

/// The program's layers as ONNX operators. The program and the source outlive this.
class RunnableProgram final : public RunnableExport {
public:
    RunnableProgram(const Document& source, const daq::Program& program, const std::vector<std::string>& channelsLast)
        : m_raised(daqToOnnx(program)),
          m_allowedSteps(static_cast<int>(std::min<size_t>(2 + program.layers.size() / 4, 12))) {
        const Graph& graph = source.working.main();
        const std::vector<PortLayout> layouts = portLayouts(source, channelsLast);
        for (const ValueId id : graph.inputs)
            m_inputs.push_back({graph.values[id], program.operands[program.inputs.at(m_inputs.size())], layouts[id]});
        for (const ValueId id : graph.outputs)
            m_outputs.push_back(
                {graph.values[id], program.operands[program.outputs.at(m_outputs.size())], layouts[id]});
    }

    void fitInput(size_t input, InputSpec& spec) const override {
        spec.type = ValueType::tensor(spec.type.element, m_inputs[input].sourceDims());
        spec.quantParams = m_inputs[input].operand.quantization;
    }
    void fitOutput(size_t output, OutputRule& rule) const override {
        const ProgramPort& port = m_outputs[output];
        rule.channelsFirst = port.isTransposed(port.operand.shape.size());
        rule.step = port.step();
        if (rule.step > 0)
            rule.steps = rule.isGiven ? 0 : m_allowedSteps;
    }

    Model model() const override { return m_raised; }
    const Graph& ports() const override { return m_raised.main(); }
    Tensors fed(const Tensors& inputs) const override {
        Tensors moved(inputs.size());
        for (size_t i = 0; i < moved.size(); ++i)
            moved[i] = m_inputs[i].toProgram(inputs[i]);
        return moved;
    }

    Tensor aligned(size_t output, const Tensor& result, const Tensor& expected) const override {
        return m_outputs[output].fromProgram(result, expected);
    }

private:
    Model m_raised;
    /// A value that rounds the other way is off by a step, and every later layer can pass that on.
    int m_allowedSteps;
    std::vector<ProgramPort> m_inputs;
    std::vector<ProgramPort> m_outputs;
};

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
