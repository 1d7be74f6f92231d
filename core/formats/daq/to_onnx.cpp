#include "formats/daq/to_onnx.h"

#include "formats/daq/rules.h"

#include <algorithm>
#include <unordered_map>

namespace opscope {
namespace {

using namespace daq;

constexpr int32_t raisedOpset = 17;
constexpr int64_t raisedIrVersion = 8;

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

class Raiser {
public:
    explicit Raiser(const Program& program) : m_program(program) {}

    Model run() && {
        m_model.formatVersion = raisedIrVersion;
        m_model.opsets = {{"", raisedOpset}};
        graph().name = "daq";
        declareOperands();
        for (const Layer& layer : m_program.layers) {
            m_layer = &layer;
            ++m_layerIndex;
            layerToOnnx();
        }
        graph().inputs = m_program.inputs;
        graph().outputs = m_program.outputs;
        for (ValueId id = 0; id < std::ssize(m_program.operands); ++id) {
            if (m_program.operands[id].shape.empty() && graph().values[id].producer == noId)
                graph().inputs.push_back(id);
        }
        return std::move(m_model);
    }

private:
    Graph& graph() { return m_model.main(); }
    const Dims& inputShape(size_t input) const { return m_program.operands[m_layer->inputs[input]].shape; }
    const Operand& result() const { return m_program.operands[m_layer->output]; }

    /// A daq file may define a name twice, and ONNX may not.
    ValueId addValue(const std::string& wanted) {
        std::string name = wanted;
        while (name.empty() || !m_nameUses.emplace(name, 0).second)
            name = wanted + '/' + std::to_string(++m_nameUses[wanted]);
        return graph().addValue({name});
    }

    void declareOperands() {
        for (const Operand& operand : m_program.operands) {
            const ValueId id = addValue(operand.name);
            Value& value = graph().values[id];
            value.type = operandType(operand);
            if (operand.data)
                value.constant =
                    (operand.data->isSmall() ? operand.data->loaded() : *operand.data).reshaped(operand.shape);
            value.source = {mainGraph, id};
        }
    }

    ValueId constant(const Tensor& data) {
        const ValueId id = addValue(result().name);
        graph().values[id].type = ValueType::tensor(data.type(), data.dims());
        graph().values[id].constant = data;
        return id;
    }
    ValueId scalar(float value) { return constant(Tensor::fromFloats({}, {&value, 1})); }
    ValueId list(const Dims& values) { return constant(Tensor::fromInts({std::ssize(values)}, values)); }

    ValueId apply(std::string op, std::vector<ValueId> inputs, std::vector<Attribute> attributes = {}) {
        const ValueId output = addValue(result().name);
        graph().addNode({.op = std::move(op),
                         .opset = raisedOpset,
                         .inputs = std::move(inputs),
                         .outputs = {output},
                         .attributes = std::move(attributes),
                         .origin = {{mainGraph, m_layerIndex}}});
        return output;
    }
    ValueId transpose(ValueId value, Dims order) { return apply("Transpose", {value}, {{"perm", std::move(order)}}); }
    ValueId reshape(ValueId value, const Dims& shape) { return apply("Reshape", {value, list(shape)}); }

    /// Quantizes or dequantizes, if the operand is quantized.
    ValueId throughScale(const char* op, ValueId value, const Operand& operand) {
        if (!operand.quantization)
            return value;
        std::vector<ValueId> inputs = {value, scalar(operand.quantization->scale)};
        if (operand.type == ElementType::UInt8) {
            const Bytes zeroPoint(1, static_cast<char>(operand.quantization->zeroPoint));
            inputs.push_back(constant(Tensor::fromBytes(ElementType::UInt8, {}, zeroPoint)));
        }
        return apply(op, std::move(inputs));
    }

    void layerToOnnx() {
        if (result().shape.empty()) {
            apply(std::string(layerName(m_layer->type)), m_layer->inputs);
            Node& node = graph().nodes.back();
            node.domain = "daq";
            node.opset = 1;
            m_model.opsets.emplace(node.domain, node.opset);
        } else {
            std::vector<ValueId> inputs;
            inputs.reserve(m_layer->inputs.size());
            for (const OperandId input : m_layer->inputs)
                inputs.push_back(throughScale("DequantizeLinear", input, m_program.operands[input]));
            throughScale("QuantizeLinear", clamp(compute(std::move(inputs))), result());
        }
        // The last node gives the layer's result, in place of the last value that was made.
        graph().values.pop_back();
        graph().nodes.back().outputs = {m_layer->output};
        graph().values[m_layer->output].producer = static_cast<NodeId>(graph().nodes.size() - 1);
    }

    ValueId clamp(ValueId value) {
        switch (m_layer->fuse) {
        case FuseCode::Relu:
            return apply("Relu", {value});
        case FuseCode::Relu1:
            return apply("Clip", {value, scalar(-1), scalar(1)});
        case FuseCode::Relu6:
            return apply("Clip", {value, scalar(0), scalar(6)});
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
            inputs[0] = apply("Flatten", {inputs[0]});
            return apply("Gemm", std::move(inputs), {{"transB", int64_t{1}}});
        case Softmax:
            return apply("Softmax",
                         {m_layer->beta == 1 ? inputs[0] : apply("Mul", {inputs[0], scalar(m_layer->beta)})});
        case Concatenation:
            return apply("Concat", std::move(inputs), {{"axis", m_layer->axis}});
        case LocalResponseNormalization:
            return normalize(inputs[0]);
        case BatchToSpace:
            return batchToSpace(inputs[0]);
        case StridedSlice:
            return slice(inputs[0]);
        default:
            return apply(plainOperator(m_layer->type), std::move(inputs));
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
        return transpose(apply(op, std::move(inputs), std::move(attributes)), {0, 2, 3, 1});
    }

    /// Not ONNX's LRN: ONNX Runtime slides its sum by subtracting, which loses a small channel beside a large one.
    ValueId normalize(ValueId input) {
        const Dims& shape = result().shape;
        const int64_t channels = shape.back();
        const int64_t radius = std::clamp<int64_t>(m_layer->radius, 0, channels - 1);
        ValueId sums = apply("Mul", {input, input});
        if (radius > 0) {
            const ValueId rows = reshape(sums, {1, 1, elementCount(shape) / channels, channels});
            const ValueId ones = constant(Tensor::splat(1, {1, 1, 1, 2 * radius + 1}));
            sums = reshape(apply("Conv", {rows, ones}, {{"pads", Dims{0, radius, 0, radius}}}), shape);
        }
        const ValueId base = apply("Add", {apply("Mul", {sums, scalar(m_layer->alpha)}), scalar(m_layer->bias)});
        return apply("Div", {input, apply("Pow", {base, scalar(m_layer->beta)})});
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
            const SliceRange range = sliceRange(*m_layer, axis, from[axis]);
            const int64_t end = range.start + range.count * range.step;
            starts.push_back(range.start);
            // ONNX adds the size to a negative end.
            ends.push_back(end < 0 ? end - from[axis] : end);
            axes.push_back(std::ssize(axes));
        }
        const ValueId part = apply("Slice", {input, list(starts), list(ends), list(axes), list(m_layer->strides)});
        return result().shape.size() == from.size() ? part : reshape(part, result().shape);
    }

    const Program& m_program;
    Model m_model;
    const Layer* m_layer = nullptr;
    NodeId m_layerIndex = -1;
    std::unordered_map<std::string, int> m_nameUses;
};

} // namespace

Model daqToOnnx(const Program& program) {
    return Raiser(program).run();
}

} // namespace opscope
