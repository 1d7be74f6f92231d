#include "formats/tflite/translation/operator_call.h"

#include "formats/mapped.h"
#include "formats/tensorflow/translation/operators.h"
#include "ir/tensor_moves.h"

#include <algorithm>

namespace opscope::tflite::translation {
namespace {

/// It brought 16-bit, 4-bit and block-wise grids.
constexpr int32_t opsetOfAllGrids = 21;

/// For a type of whole bytes.
Tensor integersAs(ElementType type, const Dims& dims, const Dims& numbers) {
    const size_t width = elementBits(type) / 8;
    Bytes bytes;
    for (const int64_t& number : numbers)
        bytes.append(reinterpret_cast<const char*>(&number), width);
    return Tensor::fromBytes(type, dims, std::move(bytes));
}

/// A tensor of a type under 8 bits, with a byte for each element.
Tensor unpacked(const Tensor& tensor) {
    if (elementBits(tensor.type()) >= 8)
        return tensor;
    const ElementType type = tensor.type() == ElementType::UInt4 ? ElementType::UInt8 : ElementType::Int8;
    return Tensor::deferred(type, tensor.dims(), [tensor](std::span<char> into) {
        const Bytes packed = tensor.bytes();
        for (int64_t i = 0; i < std::ssize(into); ++i)
            into[i] = static_cast<char>(integerAt(tensor.type(), packed.data(), i));
    });
}

[[noreturn]] void refuseGrid(const Value& value) {
    throw Refusal("grid-not-translated",
                  fill(Text::tr("The scales of `%1` do not fit its shape, or have no form in ONNX."), value.name));
}

} // namespace

bool hasGrid(const Value& value) {
    if (!value.quantization || !isInteger(value.type.element) || elementBits(value.type.element) > 16)
        return false;
    // Old converters give a scale of 0 to what is not quantized.
    const std::vector<float>& scales = value.quantization->scales;
    return scales.size() != 1 || scales[0] != 0;
}

bool keepsOrder(const Dims& dims, Dims order) {
    std::erase_if(order, [&](int64_t axis) { return dims[axis] == 1; });
    return std::ranges::is_sorted(order);
}

int32_t opsetFor(const Model& model) {
    const auto isNew = [](const Value& value) {
        return hasGrid(value) && (elementBits(value.type.element) != 8 || value.quantization->blockSize > 0);
    };
    const auto hasNew = [&](const Graph& graph) { return std::ranges::any_of(graph.values, isNew); };
    return std::ranges::any_of(model.graphs, hasNew) ? opsetOfAllGrids : tf::translationOpset;
}

OperatorCall::OperatorCall(tf::TranslatedGraph& into, const Graph& source, const Node& node, Values inputs,
                           const Origin& origin)
    : m_asTensorFlow{.name = node.name,
                     .op = node.op,
                     .attributes = {tf::makeAttribute("padding", tf::Kind::String, node.stringOr("padding", "SAME"))}},
      node(node), onnx(into, m_asTensorFlow, std::move(inputs), origin), m_source(source), m_origin(origin) {}

const Value& OperatorCall::declared(size_t input) const {
    if (!has(input))
        throw Refusal("input-omitted", Text::tr("An input or output that it needs is omitted."));
    return m_source.values[node.input(input)];
}

const Value& OperatorCall::declaredOutput(size_t output) const {
    if (node.output(output) == noId)
        throw Refusal("input-omitted", Text::tr("An input or output that it needs is omitted."));
    return m_source.values[node.output(output)];
}

ValueId OperatorCall::stored(size_t input) const {
    const Value& value = declared(input);
    if (onnx.input(input) == noId)
        throw Refusal("value-undefined",
                      fill(Text::tr("`%1` is read, but no node, input or initializer defines it."), value.name));
    return onnx.input(input);
}

ValueId OperatorCall::real(size_t input, ValueId moved) {
    return hasGrid(declared(input)) ? dequantized(moved, declared(input)) : moved;
}

Values OperatorCall::realInputs() {
    Values inputs = mapped(axesFrom(0, std::ssize(node.inputs)), [this](int64_t input) { return real(input); });
    if (std::ranges::none_of(inputs, [this](ValueId input) { return tf::wasNchw(onnx, input); }))
        return inputs;
    for (ValueId& input : inputs) {
        if (makerOfWeights(input) && onnx.rank(input) <= 4)
            input = tf::fromNchw(onnx, arranged(input, {0, 3, 1, 2}));
    }
    return inputs;
}

ValueId OperatorCall::image(size_t input) {
    return real(input, tf::toNchw(onnx, stored(input)));
}

ValueId OperatorCall::moved(size_t input) {
    const std::optional<QuantParams> grid = quantParamsOf(declared(input));
    const auto keepsGrid = [&](ValueId output) {
        return output != noId && quantParamsOf(m_source.values[output]) == grid;
    };
    const bool isOnGrid = grid && !onnx.isConstant(stored(input)) && std::ranges::all_of(node.outputs, keepsGrid);
    return isOnGrid ? real(input) : stored(input);
}

ValueId OperatorCall::weights(size_t input, size_t data) {
    const Value& given = declared(input);
    const bool isHybrid = hasGrid(given) && isFloating(declared(data).type.element);
    if (!isHybrid || given.type.element != ElementType::UInt8 || !given.constant || !quantParamsOf(given))
        return real(input);
    // The first converters called the weights of a float operator uint8, but wrote them signed.
    const Tensor bytes = *given.constant;
    const Tensor signedBytes =
        Tensor::deferred(ElementType::Int8, bytes.dims(), [bytes](std::span<char> into) { bytes.read(0, into); });
    return dequantized(
        onnx.store(signedBytes),
        {.name = given.name, .type = {ElementType::Int8}, .quantization = perTensor({quantParamsOf(given)->scale, 0})});
}

ValueId OperatorCall::bias(size_t input, size_t data, size_t weights) {
    if (!has(input) || !isInteger(declared(input).type.element))
        return has(input) ? stored(input) : noId;
    // The kernels do not read the bias's own scales.
    const std::optional<QuantParams> step = quantParamsOf(declared(data));
    if (!step || !hasGrid(declared(weights)) || declared(weights).quantization->scales.empty())
        refuseGrid(declared(input));
    const auto scales = mapped(declared(weights).quantization->scales, [&](float each) { return each * step->scale; });
    const ValueId whole = stored(input);
    if (onnx.element(whole) != ElementType::Int32)
        return onnx.add("Mul", {onnx.cast(whole, ElementType::Float32),
                                onnx.store(Tensor::fromFloats({std::ssize(scales)}, scales))});
    return dequantized(
        whole, {.name = declared(input).name,
                .type = {ElementType::Int32},
                .quantization = std::make_shared<const Quantization>(Quantization{scales, Dims(scales.size())})});
}

Node OperatorCall::withGrid(const char* op, ValueId value, const Quantization& grid, ElementType type) {
    const Dims dims = grid.scales.size() == 1 ? Dims() : Dims{std::ssize(grid.scales)};
    Node maker{.name = node.name,
               .op = op,
               .opset = onnx.opset(),
               .inputs = {value, onnx.store(Tensor::fromFloats(dims, grid.scales), "scale")}};
    Dims zeroPoints = grid.zeroPoints;
    zeroPoints.resize(grid.scales.size());
    if (elementBits(type) == 8 || elementBits(type) == 16)
        maker.inputs.push_back(onnx.store(integersAs(type, dims, zeroPoints), "zero_point"));
    if (!dims.empty())
        maker.attributes = {{"axis", onnx.rank(value) == 1 ? 0 : grid.axis}};
    return maker;
}

ValueId OperatorCall::dequantized(ValueId value, const Value& grid) {
    const Quantization& given = *grid.quantization;
    if (given.blockSize > 0) {
        const std::optional<Tensor>& scales = m_source.values[given.blockScales].constant;
        Dims blocks = onnx.dims(value);
        if (!scales || blocks.empty() || given.blockZeroPoints != noId || !onnx.isConstant(value))
            refuseGrid(grid);
        blocks.back() /= given.blockSize;
        if (onnx.element(value) == ElementType::Int2)
            value = onnx.store(unpacked(onnx.constant(value)));
        return addUnfolded({.op = "DequantizeLinear",
                            .inputs = {value, onnx.store(asFloat32(scales->reshaped(blocks)), "scale")},
                            .attributes = {{"axis", std::ssize(blocks) - 1}, {"block_size", given.blockSize}}});
    }
    const int64_t count = std::ssize(given.scales);
    if (count == 0 || (count > 1 && onnx.size(value, onnx.rank(value) == 1 ? 0 : given.axis) != count))
        refuseGrid(grid);
    const bool isSymmetric = std::ranges::count(given.zeroPoints, 0) == std::ssize(given.zeroPoints);
    if (elementBits(onnx.element(value)) < 8 && (!isSymmetric || onnx.element(value) == ElementType::Int2))
        value = onnx.store(unpacked(onnx.constant(value)));
    const auto makerFor = [&](ValueId x) { return withGrid("DequantizeLinear", x, given, onnx.element(x)); };
    if (onnx.isConstant(value))
        return addUnfolded(makerFor(value));
    if (count > 1)
        return onnx.addChanged(makerFor(value));
    return inEitherLayout(value, [&](ValueId x) { return onnx.addChanged(makerFor(x)); });
}

ValueId OperatorCall::addUnfolded(Node maker) {
    const ValueId result = onnx.newValue(maker.op);
    Graph& graph = onnx.translated.graph;
    graph.values[result].type = ValueType::tensor(ElementType::Float32, onnx.dims(maker.input(0)));
    maker.name = node.name;
    maker.opset = onnx.opset();
    maker.outputs = {result};
    if (maker.origin.empty())
        maker.origin = m_origin;
    graph.addNode(std::move(maker));
    return result;
}

ValueId OperatorCall::widened(ValueId constant) {
    return addUnfolded(
        {.op = "Cast", .inputs = {constant}, .attributes = {{"to", static_cast<int64_t>(ElementType::Float32)}}});
}

const Node* OperatorCall::makerOfWeights(ValueId value) const {
    const Node* cast = onnx.producer(value, "Cast");
    const Node* maker = cast && cast->intOr("to", 0) == static_cast<int64_t>(ElementType::Float32)
                            ? cast
                            : onnx.producer(value, "DequantizeLinear");
    return maker && onnx.isConstant(maker->input(0)) && !maker->attribute("block_size") ? maker : nullptr;
}

ValueId OperatorCall::arranged(ValueId value, const Dims& order) {
    const int64_t added = std::ssize(order) - onnx.rank(value);
    std::optional<Node> maker;
    if (const Node* found = makerOfWeights(value))
        maker = *found;
    if (added < 0 || (!maker && !onnx.isConstant(value)))
        return onnx.transpose(value, order);
    const ValueId held = maker ? maker->input(0) : value;
    Dims dims = onnx.dims(held);
    dims.insert(dims.begin(), added, 1);
    const Tensor whole = onnx.constant(held).reshaped(dims);
    const ValueId result =
        onnx.store(keepsOrder(dims, order) ? whole.reshaped(mapped(order, [&](int64_t axis) { return dims[axis]; }))
                                           : transposed(unpacked(whole), order),
                   "weights");
    if (!maker)
        return result;
    maker->inputs[0] = result;
    if (const auto* axis = maker->find<int64_t>("axis"))
        maker->setAttribute("axis", std::ranges::find(order, onnx.axisOf(held, *axis) + added) - order.begin());
    return addUnfolded(std::move(*maker));
}

ValueId OperatorCall::inFlatOrder(ValueId value) {
    if (!tf::wasNchw(onnx, value))
        return value;
    const Dims sizes = onnx.sizes(value);
    return keepsOrder(sizes, {0, 3, 1, 2}) ? tf::toNchw(onnx, value) : value;
}

ValueId OperatorCall::inEitherLayout(ValueId value, const std::function<ValueId(ValueId)>& change) {
    return tf::wasNchw(onnx, value) ? tf::fromNchw(onnx, change(tf::toNchw(onnx, value))) : change(value);
}

ValueId OperatorCall::elementwise(std::string op, Values inputs, Settings settings) {
    return tf::elementwise(onnx, std::move(op), std::move(inputs), std::move(settings));
}

Values OperatorCall::tensorFlow(const char* op, Values inputs, Settings settings) {
    Node like{.name = node.name, .op = op, .outputs = node.outputs, .attributes = std::move(settings)};
    tf::addDefaults(like);
    tf::TranslationContext call(onnx.translated, like, std::move(inputs), m_origin);
    return (*tf::findOperator(op))(call);
}

Attribute OperatorCall::intSetting(const char* name, const char* renamed) const {
    return tf::makeAttribute(renamed ? renamed : name, tf::Kind::Int, option(name));
}

Attribute OperatorCall::floatSetting(const char* name) const {
    return tf::makeAttribute(name, tf::Kind::Float, node.floatOr(name, 0));
}

Attribute OperatorCall::flagSetting(const char* name) const {
    return tf::makeAttribute(name, tf::Kind::Bool, option(name) != 0 ? "true" : "false");
}

ValueId OperatorCall::activated(ValueId value) {
    const std::string name = node.stringOr("fused_activation_function", "NONE");
    if (name == "NONE")
        return value;
    if (name == "RELU")
        return elementwise("Relu", {value});
    if (name != "RELU6" && name != "RELU_N1_TO_1")
        throw Refusal({"activation-not-translated", name},
                      fill(Text::tr("Its fused activation is `%1`, on which LiteRT's kernels disagree."), name));
    const bool isSix = name == "RELU6";
    return elementwise("Clip", {value, onnx.scalar(isSix ? 0 : -1, value), onnx.scalar(isSix ? 6 : 1, value)});
}

Values OperatorCall::finish(Values results) {
    if (results.size() != node.outputs.size())
        throw Refusal("output-count-differs",
                      fill(Text::tr("It has %1 outputs, but gives %2."), node.outputs.size(), results.size()));
    for (size_t i = 0; i < results.size(); ++i) {
        const Value& output = declaredOutput(i);
        const ElementType type = output.type.element;
        ValueId result = activated(results[i]);
        if (hasGrid(output) && isFloating(onnx.element(result))) {
            if (!quantParamsOf(output) || elementBits(type) < 8)
                refuseGrid(output);
            result = inEitherLayout(result, [&](ValueId x) {
                return onnx.addChanged(withGrid("QuantizeLinear", x, *output.quantization, type));
            });
        }
        // ONNX gives positions and sizes as int64.
        if (isInteger(type) && elementBits(type) > 8 && elementBits(onnx.element(result)) >= 32 &&
            isInteger(onnx.element(result)))
            result = onnx.cast(result, type);
        if (onnx.element(result) != type)
            throw Refusal("result-type-differs",
                          fill(Text::tr("Its output `%1` is %2, but the operator gives %3."), output.name,
                               elementName(type), elementName(onnx.element(result))));
        results[i] = result;
    }
    return results;
}

} // namespace opscope::tflite::translation
