// A daq program in ONNX operators, computing what the runtime computes.
#include "edit/graph_builder.h"
#include "formats/daq/daq_model.h"
#include "formats/daq/rules.h"
#include "formats/mapped.h"

#include <algorithm>
#include <map>

namespace opscope::daq {
namespace {

constexpr int32_t translatedOpset = 17;
constexpr int64_t translatedIrVersion = 8;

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
        std::vector<ValueId> inputs = mapped(m_layer->inputs, [this](OperandId input) {
            return throughScale("DequantizeLinear", input, m_program.operands[input]);
        });
        bind(m_layer->output, throughScale("QuantizeLinear", clamp(compute(std::move(inputs))), result()));
    }

private:
    const Dims& inputShape(size_t input) const { return m_program.operands[m_layer->inputs[input]].shape; }
    const char* op() const { return traitsOf(m_layer->type).onnxOp; }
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
            return window(std::move(inputs), {{"dilations", Dims{m_layer->y.dilation, m_layer->x.dilation}}});
        case DepthwiseConv2d:
            inputs[1] = transpose(inputs[1], {3, 0, 1, 2});
            return window(std::move(inputs), {{"group", inputShape(0)[3]}});
        case AveragePool2d:
            return window(std::move(inputs), {{"count_include_pad", int64_t{0}}});
        case MaxPool2d:
            return window(std::move(inputs), {});
        case FullyConnected:
            inputs[0] = add("Flatten", {inputs[0]});
            return add(op(), std::move(inputs), {{"transB", int64_t{1}}});
        case Softmax:
            return add(op(), {m_layer->beta == 1 ? inputs[0] : add("Mul", {inputs[0], float32(m_layer->beta)})});
        case Concatenation:
            return add(op(), std::move(inputs), {{"axis", m_layer->axis}});
        case LocalResponseNormalization:
            return normalize(inputs[0]);
        case BatchToSpace:
            return batchToSpace(inputs[0]);
        case StridedSlice:
            return slice(inputs[0]);
        default:
            return add(op(), std::move(inputs));
        }
    }

    ValueId window(std::vector<ValueId> inputs, std::vector<Attribute> attributes) {
        // A convolution's weights give its `kernel_shape`.
        const std::vector<Attribute> sweep = windowAttributes(*m_layer);
        attributes.insert(attributes.end(), sweep.begin() + (isPool(m_layer->type) ? 0 : 1), sweep.end());
        inputs[0] = transpose(inputs[0], {0, 3, 1, 2});
        return transpose(add(op(), std::move(inputs), std::move(attributes)), {0, 2, 3, 1});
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
        for (size_t axis = 0; axis < from.size(); ++axis) {
            const SliceRange range = sliceRange(*m_layer, axis, from[axis]);
            const int64_t end = range.start + range.count * range.step;
            starts.push_back(range.start);
            // ONNX adds the size to a negative end.
            ends.push_back(end < 0 ? end - from[axis] : end);
        }
        const ValueId part = add(op(), {input, shared(starts), shared(ends), shared(axesFrom(0, std::ssize(from))),
                                        shared(m_layer->strides)});
        return result().shape.size() == from.size() ? part : reshape(part, result().shape);
    }

    /// A transformer has tens of thousands of slices, and ONNX Runtime loads in time with the square of the constants.
    ValueId shared(const Dims& numbers) {
        const auto [known, isNew] = m_lists.try_emplace(numbers);
        if (isNew)
            known->second = integers(numbers);
        return known->second;
    }

    std::map<Dims, ValueId> m_lists;
    const Program& m_program;
    const Layer* m_layer = nullptr;
};

} // namespace

std::vector<Attribute> windowAttributes(const Layer& layer) {
    return {{"kernel_shape", Dims{layer.y.kernel, layer.x.kernel}},
            {"strides", Dims{layer.y.stride, layer.x.stride}},
            {"pads", Dims{layer.y.padBefore, layer.x.padBefore, layer.y.padAfter, layer.x.padAfter}}};
}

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

} // namespace opscope::daq
