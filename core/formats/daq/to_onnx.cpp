#include "formats/daq/to_onnx.h"

#include "edit/graph_builder.h"
#include "formats/daq/rules.h"

#include <algorithm>

namespace opscope {
namespace {

using namespace daq;

constexpr int32_t translatedOpset = 17;
constexpr int64_t translatedIrVersion = 8;

/// The ONNX operator of a layer type that has the same operands and no settings.
const char* plainOperator(LayerType type) {
    using enum LayerType;
    static const std::map<LayerType, const char*> operators = {
        {Relu, "Relu"}, {Add, "Add"},     {Mul, "Mul"},          {Sub, "Sub"},
        {Tanh, "Tanh"}, {Floor, "Floor"}, {Logistic, "Sigmoid"}, {Prelu, "PRelu"},
        {Pow, "Pow"},   {Neg, "Neg"},     {Minimum, "Min"},      {Maximum, "Max"},
        {Log, "Log"},   {Abs, "Abs"},     {Exp, "Exp"},          {Dequantize, "Identity"},
    };
    return operators.at(type);
}

/// Infers nothing: a layer keeps its nodes even if they fold or do not fit, so that it can be judged.
class LayerTranslator final : public GraphBuilder {
public:
    LayerTranslator(const Program& program, Graph& graph, NamePool& names)
        : GraphBuilder(graph, {.opset = translatedOpset, .spelling = translatedOpset, .names = &names}),
          m_program(program) {}

    void translate(NodeId index) {
        m_layer = &m_program.layers[index];
        workFor({}, {{mainGraph, index}});
        if (result().shape.empty()) {
            put({.op = std::string(layerName(m_layer->type)),
                 .domain = "daq",
                 .opset = 1,
                 .inputs = m_layer->inputs,
                 .outputs = {m_layer->output}});
            return;
        }
        std::vector<ValueId> inputs;
        inputs.reserve(m_layer->inputs.size());
        for (const OperandId input : m_layer->inputs)
            inputs.push_back(throughScale("DequantizeLinear", input, m_program.operands[input]));
        bind(m_layer->output, throughScale("QuantizeLinear", clamp(compute(std::move(inputs))), result()));
    }

private:
    const Dims& inputShape(size_t input) const { return m_program.operands[m_layer->inputs[input]].shape; }
    const Operand& result() const { return m_program.operands[m_layer->output]; }
    std::string valueName(const std::string& /*role*/) const override { return result().name; }
    std::string resultName(const Node& /*node*/) const override { return result().name; }

    /// Quantizes or dequantizes, if the operand is quantized.
    ValueId throughScale(const char* op, ValueId value, const Operand& operand) {
        if (!operand.quantization)
            return value;
        std::vector<ValueId> inputs = {value, float32(operand.quantization->scale)};
        if (operand.type == ElementType::UInt8) {
            const Bytes zeroPoint(1, static_cast<char>(operand.quantization->zeroPoint));
            inputs.push_back(store(Tensor::fromBytes(ElementType::UInt8, {}, zeroPoint)));
        }
        return add(op, std::move(inputs));
    }

    ValueId clamp(ValueId value) {
        switch (m_layer->fuse) {
        case FuseCode::Relu:
            return add("Relu", {value});
        case FuseCode::Relu1:
            return add("Clip", {value, float32(-1), float32(1)});
        case FuseCode::Relu6:
            return add("Clip", {value, float32(0), float32(6)});
        default:
            return value;
        }
    }

    ValueId compute(std::vector<ValueId> inputs) {
        using enum LayerType;
        switch (m_layer->type) {
        case Conv2d:
            inputs[1] = transpose(inputs[1], {0, 3, 1, 2});
            return window("Conv", std::move(inputs), {{"dilations", Dims{m_layer->y.dilation, m_layer->x.dilation}}});
        case DepthwiseConv2d:
            inputs[1] = transpose(inputs[1], {3, 0, 1, 2});
            return window("Conv", std::move(inputs), {{"group", inputShape(0)[3]}});
        case AveragePool2d:
            return window("AveragePool", std::move(inputs), {{"count_include_pad", int64_t{0}}});
        case MaxPool2d:
            return window("MaxPool", std::move(inputs), {});
        case FullyConnected:
            inputs[0] = add("Flatten", {inputs[0]});
            return add("Gemm", std::move(inputs), {{"transB", int64_t{1}}});
        case Softmax:
            return add("Softmax", {m_layer->beta == 1 ? inputs[0] : add("Mul", {inputs[0], float32(m_layer->beta)})});
        case Concatenation:
            return add("Concat", std::move(inputs), {{"axis", m_layer->axis}});
        case LocalResponseNormalization:
            return normalize(inputs[0]);
        case BatchToSpace:
            return batchToSpace(inputs[0]);
        case StridedSlice:
            return slice(inputs[0]);
        default:
            return add(plainOperator(m_layer->type), std::move(inputs));
        }
    }

    ValueId window(const char* op, std::vector<ValueId> inputs, std::vector<Attribute> attributes) {
        const WindowAxis& y = m_layer->y;
        const WindowAxis& x = m_layer->x;
        if (inputs.size() == 1)
            attributes.push_back({"kernel_shape", Dims{y.kernel, x.kernel}});
        attributes.push_back({"strides", Dims{y.stride, x.stride}});
        attributes.push_back({"pads", Dims{y.padBefore, x.padBefore, y.padAfter, x.padAfter}});
        inputs[0] = transpose(inputs[0], {0, 3, 1, 2});
        return transpose(add(op, std::move(inputs), std::move(attributes)), {0, 2, 3, 1});
    }

    /// Not ONNX's LRN: ONNX Runtime slides its sum by subtracting, which loses a small channel beside a large one.
    ValueId normalize(ValueId input) {
        const Dims& shape = result().shape;
        const int64_t channels = shape.back();
        const int64_t radius = std::clamp<int64_t>(m_layer->radius, 0, channels - 1);
        ValueId sums = add("Mul", {input, input});
        if (radius > 0) {
            const ValueId rows = reshape(sums, {1, 1, elementCount(shape) / channels, channels});
            const ValueId ones = store(Tensor::splat(1, {1, 1, 1, 2 * radius + 1}));
            sums = reshape(add("Conv", {rows, ones}, {{"pads", Dims{0, radius, 0, radius}}}), shape);
        }
        const ValueId base = add("Add", {add("Mul", {sums, float32(m_layer->alpha)}), float32(m_layer->bias)});
        return add("Div", {input, add("Pow", {base, float32(m_layer->beta)})});
    }

    ValueId batchToSpace(ValueId input) {
        const Dims& from = inputShape(0);
        const Dims& block = m_layer->blockSizes;
        const ValueId split = reshape(input, {block[0], block[1], result().shape[0], from[1], from[2], from[3]});
        return reshape(transpose(split, {2, 3, 0, 4, 1, 5}), result().shape);
    }

    ValueId slice(ValueId input) {
        const Dims& from = inputShape(0);
        Dims starts;
        Dims ends;
        Dims axes;
        for (size_t axis = 0; axis < from.size(); ++axis) {
            const daq::SliceRange range = sliceRange(*m_layer, axis, from[axis]);
            const int64_t end = range.start + range.count * range.step;
            starts.push_back(range.start);
            // ONNX adds the size to a negative end.
            ends.push_back(end < 0 ? end - from[axis] : end);
            axes.push_back(std::ssize(axes));
        }
        const ValueId part =
            add("Slice", {input, integers(starts), integers(ends), integers(axes), integers(m_layer->strides)});
        return result().shape.size() == from.size() ? part : reshape(part, result().shape);
    }

    const Program& m_program;
    const Layer* m_layer = nullptr;
};

} // namespace

Model daqToOnnx(const Program& program) {
    Model model{.formatVersion = translatedIrVersion, .opsets = {{"", translatedOpset}}};
    Graph& graph = model.main();
    graph = {.name = "daq", .inputs = program.inputs, .outputs = program.outputs};
    // A daq file may define a name twice, and ONNX may not.
    NamePool names('/', NamePool::Count::ByName);
    for (const Operand& operand : program.operands) {
        const ValueId id = graph.addValue({names.make(operand.name), operandType(operand)});
        graph.values[id].source = {mainGraph, id};
        if (operand.data)
            graph.values[id].constant =
                (operand.data->isSmall() ? operand.data->loaded() : *operand.data).reshaped(operand.shape);
    }
    LayerTranslator translator(program, graph, names);
    for (NodeId layer = 0; layer < std::ssize(program.layers); ++layer) {
        translator.translate(layer);
        model.opsets.emplace(graph.nodes.back().domain, graph.nodes.back().opset);
    }
    for (ValueId id = 0; id < std::ssize(program.operands); ++id) {
        if (program.operands[id].shape.empty() && graph.values[id].producer == noId)
            graph.inputs.push_back(id);
    }
    return model;
}

} // namespace opscope
