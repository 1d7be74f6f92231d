#include "daq/random_graph.h"

#include "daq/small_models.h"
#include "ops/inferrer.h"
#include "ops/schema/catalogue.h"

#include <algorithm>
#include <numeric>

namespace opscope::testing {
namespace {

constexpr int newestOpset = 21;
constexpr int64_t maxElements = 6000;

using Attributes = std::vector<Attribute>;

/// Thrown when a step does not fit the value that it was tried on.
struct Misfit : std::exception {};

class Generator {
public:
    explicit Generator(unsigned seed)
        : m_random(seed), m_opset(oneOf({8, 9, 10, 11, 13, 17, 19, newestOpset, newestOpset})) {}

    Model run() {
        Dims dims = {oneOf({1, 1, 2}), oneOf({1, 2, 3, 4, 6, 8}), between(1, 9), between(1, 9)};
        dims.erase(dims.begin(), dims.begin() + oneOf({0, 0, 0, 0, 1, 1, 2, 3}));
        m_values = {input(dims)};
        for (int64_t steps = between(1, 6); steps > 0;)
            steps -= tryStep() ? 1 : 0;
        m_graph.outputs = {m_values.back()};
        if (const ValueId other = m_values[between(0, std::ssize(m_values) - 1)];
            chance(4) && other != m_values.front() && other != m_values.back())
            m_graph.outputs.push_back(other);
        return finished();
    }

    Model runBranches() {
        Dims dims = {oneOf({1, 2}), oneOf({2, 3, 4}), oneOf({2, 3, 6}), oneOf({4, 6, 10})};
        dims.erase(dims.begin(), dims.begin() + between(0, 3));
        m_values = {input(dims)};
        if (chance(3))
            m_values.push_back(add("Tanh", {m_values.back()}));
        std::vector<ValueId> ends(between(2, 3), m_values.back());
        for (ValueId& end : ends) {
            end = reshape(end);
            end = rankOf(end) > 1 && !chance(3) ? transpose(end) : end;
            m_values.push_back(end);
        }
        for (int64_t steps = between(1, 4); steps > 0;) {
            if (ValueId& end = ends[between(0, std::ssize(ends) - 1)]; tryStep(end)) {
                end = m_values.back();
                --steps;
            }
        }
        m_graph.outputs = ends;
        return finished();
    }

private:
    Model finished() {
        Model model{.formatVersion = 10, .opsets = {{"", m_opset}}};
        model.main() = std::move(m_graph);
        model.main().name = "random";
        return model;
    }

    int64_t between(int64_t low, int64_t high) { return low + static_cast<int64_t>(m_random() % (high - low + 1)); }
    bool chance(int64_t oneIn) { return between(1, oneIn) == 1; }
    template <typename Item>
    Item oneOf(std::initializer_list<Item> items) {
        return items.begin()[between(0, std::ssize(items) - 1)];
    }
    Dims several(int64_t count, int64_t low, int64_t high) {
        Dims values(count);
        std::ranges::generate(values, [&] { return between(low, high); });
        return values;
    }
    int64_t divisorOf(int64_t number) {
        int64_t divisor = between(1, number);
        while (number % divisor != 0)
            --divisor;
        return divisor;
    }
    static void require(bool fits) {
        if (!fits)
            throw Misfit();
    }

    Dims dimsOf(ValueId x) const { return *m_graph.values[x].type.dims(); }
    int64_t rankOf(ValueId x) const { return std::ssize(dimsOf(x)); }
    int64_t someAxis(ValueId x) {
        require(rankOf(x) > 0);
        return between(0, rankOf(x) - 1);
    }
    int64_t maybeNegative(int64_t axis, ValueId x) { return m_opset < 11 || chance(2) ? axis : axis - rankOf(x); }

    ValueId value(ValueType type, std::optional<Tensor> data = {}) {
        return m_graph.addValue({.name = "v" + std::to_string(m_graph.values.size()),
                                 .type = std::move(type),
                                 .constant = std::move(data)});
    }
    ValueId input(const Dims& dims) {
        return m_graph.inputs.emplace_back(value(ValueType::tensor(ElementType::Float32, dims)));
    }
    ValueId constant(const Tensor& data) { return value(ValueType::tensor(data.type(), data.dims()), data); }
    ValueId weights(Dims dims, float low = -1) { return constant(randomFloats(m_random, std::move(dims), low)); }
    ValueId integers(const Dims& numbers) { return constant(Tensor::fromInts({std::ssize(numbers)}, numbers)); }
    /// A constant, a new input, or an earlier value if one has this shape.
    ValueId operand(const Dims& dims) {
        const auto earlier = std::ranges::find_if(m_values, [&](ValueId id) { return dimsOf(id) == dims; });
        if (earlier != m_values.end() && !chance(4))
            return *earlier;
        return chance(3) ? input(dims) : weights(dims);
    }

    /// Steps are written for the newest opset. An older one has attributes for some inputs, and lacks some settings.
    void spellForOpset(const char* op, std::vector<ValueId>& inputs, Attributes& attributes) const {
        const OperatorSchema* schema = findSchema("", op, m_opset);
        require(schema != nullptr);
        for (; std::ssize(inputs) > schema->maxInputs; inputs.pop_back()) {
            if (inputs.back() == noId)
                continue;
            const Tensor& data = *m_graph.values[inputs.back()].constant;
            const std::string& name = findSchema("", op, newestOpset)->inputs[inputs.size() - 1].name;
            if (data.type() == ElementType::Float32)
                attributes.push_back({name == "constant_value" ? "value" : name, data.floats()[0]});
            else
                attributes.push_back({name, data.ints()});
        }
        std::erase_if(attributes, [&](const Attribute& each) { return schema->attribute(each.name) == nullptr; });
    }

    ValueId add(const char* op, std::vector<ValueId> inputs, Attributes attributes = {}) {
        spellForOpset(op, inputs, attributes);
        const ValueId result = value({});
        const NodeId node = m_graph.addNode({.op = op,
                                             .opset = m_opset,
                                             .inputs = std::move(inputs),
                                             .outputs = {result},
                                             .attributes = std::move(attributes)});
        require(Inferrer().infer(m_graph, node).fault.isEmpty());
        const std::optional<Dims> dims = m_graph.values[result].type.dims();
        require(dims && elementCount(*dims) > 0 && elementCount(*dims) <= maxElements);
        return result;
    }

    bool tryStep(ValueId given = noId) {
        constexpr std::array steps = {&Generator::convolution, &Generator::pool,      &Generator::activation,
                                      &Generator::arithmetic,  &Generator::reshape,   &Generator::transpose,
                                      &Generator::pick,        &Generator::join,      &Generator::pad,
                                      &Generator::resize,      &Generator::reduction, &Generator::normalization,
                                      &Generator::product,     &Generator::rounding};
        const Graph before = m_graph;
        try {
            const ValueId x = chance(6) ? m_values[between(0, std::ssize(m_values) - 1)] : m_values.back();
            m_values.push_back((this->*steps[between(0, steps.size() - 1)])(given == noId ? x : given));
            return true;
        } catch (const Misfit&) {
            m_graph = before;
            return false;
        }
    }

    /// Strides, dilations and pads with which the kernel fits.
    Attributes sweep(ValueId x, const Dims& kernel, bool padsStayBelowKernel) {
        const int64_t axes = std::ssize(kernel);
        const Dims dilations = several(axes, 1, chance(3) ? 3 : 1);
        Dims pads = several(2 * axes, 0, chance(2) ? 3 : 0);
        for (int64_t axis = 0; axis < axes; ++axis) {
            for (const int64_t side : {axis, axis + axes})
                pads[side] = padsStayBelowKernel ? pads[side] % kernel[axis] : pads[side];
            require((kernel[axis] - 1) * dilations[axis] < dimsOf(x)[axis + 2] + pads[axis] + pads[axis + axes]);
        }
        return {{"kernel_shape", kernel},
                {"strides", several(axes, 1, chance(2) ? 3 : 1)},
                {"dilations", dilations},
                {"pads", pads}};
    }

    ValueId convolution(ValueId x) {
        require(rankOf(x) == 3 || rankOf(x) == 4);
        const int64_t channels = dimsOf(x)[1];
        const int64_t groups = chance(2) ? 1 : divisorOf(channels);
        const int64_t each = between(1, 3);
        const bool isTransposed = chance(4);
        const Dims kernel = several(rankOf(x) - 2, 1, 4);
        Dims dims = isTransposed ? Dims{channels, each} : Dims{groups * each, channels / groups};
        dims.insert(dims.end(), kernel.begin(), kernel.end());
        Attributes attributes = sweep(x, kernel, isTransposed);
        attributes.push_back({"group", groups});
        return add(isTransposed ? "ConvTranspose" : "Conv",
                   {x, chance(8) ? input(dims) : weights(dims), chance(2) ? weights({groups * each}) : noId},
                   attributes);
    }

    ValueId pool(ValueId x) {
        require(rankOf(x) == 3 || rankOf(x) == 4);
        Attributes attributes = sweep(x, several(rankOf(x) - 2, 1, 4), true);
        attributes.push_back({"ceil_mode", between(0, 1)});
        if (chance(2))
            return add("MaxPool", {x}, attributes);
        attributes.push_back({"count_include_pad", between(0, 1)});
        return add("AveragePool", {x}, attributes);
    }

    ValueId activation(ValueId x) {
        if (chance(4))
            return add(oneOf({"Softmax", "LogSoftmax"}), {x}, {{"axis", maybeNegative(someAxis(x), x)}});
        if (chance(6))
            return add("Clip", {x, chance(2) ? weights({}) : noId, weights({}, 0.2F)});
        return add(oneOf({"Relu", "Relu", "Relu", "Sigmoid", "Tanh", "LeakyRelu", "Elu", "Selu", "HardSigmoid",
                          "HardSwish", "Softplus", "Mish", "Gelu", "Erf", "Abs", "Neg"}),
                   {x});
    }

    ValueId arithmetic(ValueId x) {
        Dims dims = dimsOf(x);
        if (!chance(3)) {
            for (int64_t& size : dims)
                size = size == 1 && chance(4) ? between(2, 3) : (chance(2) ? 1 : size);
            dims.erase(dims.begin(), dims.begin() + between(0, std::ssize(dims)));
        }
        const ValueId other = operand(dims);
        if (chance(6))
            return add("Div",
                       {x, add(oneOf({"Sqrt", "Identity"}), {add("Add", {add("Abs", {other}), weights({}, 0.5F)})})});
        const char* op = oneOf({"Add", "Add", "Sub", "Mul", "Mul", "Min", "Max"});
        return chance(2) ? add(op, {x, other}) : add(op, {other, x});
    }

    /// Whole inputs often make the quotient whole, where its last digit decides.
    ValueId rounding(ValueId x) {
        const auto number = [&](float value) { return constant(Tensor::splat(value, {}).loaded()); };
        const ValueId divisor =
            chance(3) ? add("Add", {add("Abs", {x}), number(1)}) : number(oneOf({3.0F, 7.0F, -41.0F, 0.1F, 0.0007F}));
        const ValueId dividend = chance(2) ? x : add("Mul", {x, divisor});
        return add(oneOf({"Floor", "Ceil"}), {add("Div", {dividend, divisor})});
    }

    ValueId reshape(ValueId x) {
        if (chance(4))
            return add("Flatten", {x}, {{"axis", someAxis(x)}});
        if (const int64_t block = between(2, 3); rankOf(x) == 4 && chance(2)) {
            if (dimsOf(x)[1] % (block * block) == 0)
                return add("DepthToSpace", {x}, {{"blocksize", block}, {"mode", std::string(oneOf({"DCR", "CRD"}))}});
            if (dimsOf(x)[2] % block == 0 && dimsOf(x)[3] % block == 0)
                return add("SpaceToDepth", {x}, {{"blocksize", block}});
        }
        Dims dims = {elementCount(dimsOf(x))};
        for (int64_t splits = between(0, 5); splits > 0; --splits) {
            const int64_t place = between(0, std::ssize(dims) - 1);
            const int64_t factor = divisorOf(dims[place]);
            dims[place] /= factor;
            dims.insert(dims.begin() + place + between(0, 1), factor);
        }
        if (chance(2))
            dims[between(0, std::ssize(dims) - 1)] = -1;
        return add("Reshape", {x, integers(dims)});
    }

    ValueId transpose(ValueId x) {
        Dims order(rankOf(x));
        require(order.size() > 1);
        std::iota(order.begin(), order.end(), 0);
        std::ranges::shuffle(order, m_random);
        return add("Transpose", {x}, {{"perm", order}});
    }

    ValueId pick(ValueId x) {
        const int64_t axis = someAxis(x);
        const int64_t size = dimsOf(x)[axis];
        if (chance(2)) {
            const Dims bounds = several(2, -size - 1, size + 1);
            return add("Slice", {x, integers({bounds[0]}), integers({bounds[1]}), integers({maybeNegative(axis, x)}),
                                 integers({oneOf({1, 1, 2, 3, -1, -2})})});
        }
        const Dims dims = several(between(0, 2), 1, 4);
        return add(
            "Gather",
            {x, constant(Tensor::fromInts(dims, several(elementCount(dims), m_opset < 11 ? 0 : -size, size - 1)))},
            {{"axis", axis}});
    }

    ValueId join(ValueId x) {
        const int64_t axis = someAxis(x);
        Dims dims = dimsOf(x);
        if (chance(4))
            return add("Tile", {x, integers(several(rankOf(x), 1, 2))});
        if (chance(4)) {
            std::ranges::replace(dims, 1, between(1, 3));
            return add("Expand", {x, integers(dims)});
        }
        dims[axis] = chance(2) ? dims[axis] : between(1, 3);
        std::vector<ValueId> parts = {x, operand(dims), x};
        parts.erase(parts.begin() + oneOf({0, 2}));
        return add("Concat", parts, {{"axis", maybeNegative(axis, x)}});
    }

    ValueId pad(ValueId x) {
        const std::string mode = oneOf({"constant", "constant", "reflect", "edge"});
        const Dims dims = dimsOf(x);
        require(!dims.empty());
        Dims pads = several(2 * rankOf(x), mode == "constant" && chance(3) ? -1 : 0, 2);
        for (size_t side = 0; side < pads.size(); ++side)
            pads[side] = chance(2) ? 0 : pads[side] % (mode == "edge" ? 3 : dims[side % dims.size()]);
        return add("Pad", {x, integers(pads), chance(3) ? weights({}) : noId}, {{"mode", mode}});
    }

    ValueId resize(ValueId x) {
        require(rankOf(x) == 4);
        const Attributes attributes = {
            {"mode", std::string(oneOf({"nearest", "linear"}))},
            {"coordinate_transformation_mode",
             std::string(oneOf({"half_pixel", "asymmetric", "align_corners", "pytorch_half_pixel",
                                m_opset < 19 ? "half_pixel" : "half_pixel_symmetric"}))},
            {"nearest_mode", std::string(oneOf({"floor", "ceil", "round_prefer_floor", "round_prefer_ceil"}))}};
        if (m_opset >= 13 && chance(2))
            return add("Resize",
                       {x, noId, noId, integers({dimsOf(x)[0], dimsOf(x)[1], between(1, 16), between(1, 16)})},
                       attributes);
        const std::array scales = {1.0F, 1.0F, oneOf({1.0F, 2.0F, 3.0F, 0.5F, 1.7F}), oneOf({1.0F, 2.0F, 4.0F, 0.7F})};
        const ValueId factors = constant(Tensor::fromFloats({4}, scales));
        require(m_opset >= 10 || (m_opset == 9 && std::ranges::min(scales) >= 1));
        if (m_opset < 11)
            return add(m_opset == 9 ? "Upsample" : "Resize", {x, factors}, attributes);
        return add("Resize", {x, m_opset < 13 ? constant(Tensor::fromFloats({0}, {})) : noId, factors}, attributes);
    }

    ValueId reduction(ValueId x) {
        Dims axes = {someAxis(x)};
        for (int64_t axis = 0; axis < rankOf(x); ++axis) {
            if (axis != axes[0] && chance(3))
                axes.push_back(maybeNegative(axis, x));
        }
        return add(
            oneOf({"ReduceMean", "ReduceSum", "ReduceMax", "ReduceMin", "ReduceL1", "ReduceL2", "ReduceLogSumExp"}),
            {x, integers(axes)}, {{"keepdims", between(0, 1)}});
    }

    ValueId normalization(ValueId x) {
        const Dims dims = dimsOf(x);
        const int64_t axis = someAxis(x);
        // A large epsilon keeps a small variance from magnifying rounding errors.
        const Attribute epsilon = {"epsilon", 0.1F};
        if (chance(3))
            return add("LayerNormalization", {x, weights({dims.begin() + axis, dims.end()})},
                       {{"axis", axis}, epsilon});
        require(dims.size() >= 3);
        const Dims channels = {dims[1]};
        if (chance(2))
            return add("BatchNormalization",
                       {x, weights(channels), weights(channels), weights(channels), weights(channels, 0.5F)});
        if (chance(2))
            return add("InstanceNormalization", {x, weights(channels), weights(channels)}, {epsilon});
        require(dims.size() == 4);
        return add("LRN", {x}, {{"size", 2 * between(0, 2) + 1}, {"alpha", 0.5F}});
    }

    ValueId product(ValueId x) {
        Dims dims = dimsOf(x);
        require(!dims.empty());
        if (dims.size() == 2 && chance(2)) {
            const int64_t units = between(1, 5);
            const int64_t transposes = between(0, 1);
            return add("Gemm", {x, operand({units, dims[1 - transposes]}), operand({units})},
                       {{"transA", transposes}, {"transB", int64_t{1}}, {"alpha", 0.5F}, {"beta", 2.0F}});
        }
        const int64_t depth = dims.back();
        dims.resize(std::max<int64_t>(std::ssize(dims) - 2, 0));
        dims.erase(dims.begin(), dims.begin() + between(0, std::ssize(dims)));
        dims.insert(dims.end(), {depth, between(1, 5)});
        return add("MatMul", {x, operand(dims)});
    }

    Random m_random;
    int m_opset;
    Graph m_graph;
    std::vector<ValueId> m_values; ///< The first input, and the result of each step.
};

} // namespace

Model randomModel(unsigned seed) {
    return Generator(seed).run();
}

Model randomBranches(unsigned seed) {
    return Generator(seed).runBranches();
}

ModelOptions openSizes(Model& model) {
    Graph& graph = model.main();
    ModelOptions options;
    for (const ValueId id : graph.inputs) {
        Value& input = graph.values[id];
        options.inputShapes.push_back({input.name, *input.type.dims()});
        for (size_t axis = 0; axis < input.type.shape->size(); ++axis)
            (*input.type.shape)[axis] = {.symbol = input.name + '_' + std::to_string(axis)};
    }
    for (Value& value : graph.values) {
        if (value.producer != noId && value.type.shape)
            std::ranges::fill(*value.type.shape, Dim());
    }
    return options;
}

QString describe(const Model& model) {
    const Graph& graph = model.main();
    QString text = fill("\nopset %1", model.opsets.at(""));
    for (const Node& node : graph.nodes) {
        text += fill("\n%1 = %2", graph.values[node.outputs[0]].name, node.op);
        for (const Attribute& attribute : node.attributes)
            text += fill(" %1=%2", attribute.name, attributeText(attribute.value));
        for (const ValueId id : node.inputs) {
            const Value* input = id == noId ? nullptr : &graph.values[id];
            text += input ? fill(" (%1 %2)", input->name,
                                 input->constant ? tensorText(*input->constant, 8) : input->type.text())
                          : " ()";
        }
    }
    return text;
}

} // namespace opscope::testing
