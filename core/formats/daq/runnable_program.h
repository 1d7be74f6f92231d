// Running a daq program on the inputs of the model that it was made from.
#pragma once

#include "formats/daq/program.h"
#include "run/port.h"
#include "run/runnable.h"

namespace opscope {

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

/// The program's layers as ONNX operators. It has as many inputs and outputs as the source, and both outlive this.
class RunnableProgram final : public Runnable {
public:
    RunnableProgram(const Document& source, const daq::Program& program, const std::vector<std::string>& channelsLast);

    const std::vector<ProgramPort>& inputs() const { return m_inputs; }
    const std::vector<ProgramPort>& outputs() const { return m_outputs; }

    Model model() const override { return m_raised; }
    const Graph& ports() const override { return m_raised.main(); }
    Tensors fed(const Tensors& inputs) const override;
    Tensor aligned(size_t output, const Tensor& result, const Tensor& expected) const override;

private:
    Model m_raised;
    std::vector<ProgramPort> m_inputs;
    std::vector<ProgramPort> m_outputs;
};

} // namespace opscope
