#include "sketch.h"

#include "base/output_transaction.h"
#include "formats/daq/daq_writer.h"
#include "formats/daq/rules.h"

#include <QFileDevice>
#include <QRandomGenerator>

namespace opscope::testing {

using namespace daq;

OperandId Sketch::define(Operand operand) {
    operand.name = "t" + std::to_string(program.operands.size());
    program.operands.push_back(std::move(operand));
    return static_cast<OperandId>(program.operands.size() - 1);
}

OperandId Sketch::input(const Dims& shape, std::optional<QuantParams> quantParams) {
    return program.inputs.emplace_back(
        define({{}, shape, quantParams ? ElementType::UInt8 : ElementType::Float32, quantParams}));
}

OperandId Sketch::weight(const Dims& shape) {
    return define({.shape = shape, .data = variedFloats(shape, static_cast<int>(program.operands.size()))});
}

OperandId Sketch::bytes(const Dims& shape, QuantParams quantParams) {
    return define(
        {{}, shape, ElementType::UInt8, quantParams, variedBytes(shape, static_cast<int>(program.operands.size()))});
}

OperandId Sketch::bias(int64_t count, float scale) {
    const Tensor hundred = Tensor::fromBytes(ElementType::Int32, {}, Bytes("\x64\0\0\0", 4));
    return define({{}, {count}, ElementType::Int32, QuantParams{scale}, Tensor::splat(hundred, {count})});
}

OperandId Sketch::add(Layer layer, std::optional<QuantParams> quantParams) {
    ViolationLog ignored;
    layer.output = define({{},
                           resultShape(program, layer, ignored),
                           quantParams ? ElementType::UInt8 : ElementType::Float32,
                           quantParams});
    program.outputs = {layer.output};
    return program.layers.emplace_back(std::move(layer)).output;
}

void Sketch::save(const QString& path) const {
    OutputTransaction output;
    output.write({path}, [&](QFileDevice& file) { writeProgram(program, file); });
    output.commit();
}

Tensor variedFloats(const Dims& shape, int seed) {
    QRandomGenerator random(seed);
    std::vector<float> values(elementCount(shape));
    std::ranges::generate(values, [&] { return static_cast<float>(random.bounded(2.0) - 1); });
    return Tensor::fromFloats(shape, values);
}

Tensor variedBytes(const Dims& shape, int seed) {
    QRandomGenerator random(seed);
    Bytes values(elementCount(shape), '\0');
    std::ranges::generate(values, [&] { return static_cast<char>(random.generate()); });
    return Tensor::fromBytes(ElementType::UInt8, shape, values);
}

} // namespace opscope::testing
