// Turns float operators between a DEQUANTIZE and a QUANTIZE into int8 ones. The graph is built again in order; each
// value is then at hand as steps, as real numbers, or both, and is converted where a reader needs the other.
#include "formats/tflite/lowering/passes.h"
#include "formats/tflite/lowering/steps.h"
#include "formats/tflite/lowering/types.h"
#include "ir/traversal.h"

#include <QScopedValueRollback>

#include <algorithm>
#include <array>
#include <ranges>

namespace opscope::tflite::lowering {
namespace {

/// What an int8 kernel does with grids.
enum class Kernel {
    None,
    Moves,    ///< It keeps the grid of its one operand, and rounding before it is rounding after it.
    Merges,   ///< Likewise, with several operands on one grid.
    Averages, ///< It keeps the grid, and rounds.
    Fixes,    ///< Its result has a grid of its own.
    Rescales, ///< It rounds to any grid.
};

Kernel kernelOf(const Node& node) {
    using enum Kernel;
    // clang-format off
    static const std::map<std::string_view, Kernel> kernels = {
        {"DEPTH_TO_SPACE", Moves}, {"GATHER", Moves}, {"MAX_POOL_2D", Moves}, {"MIRROR_PAD", Moves}, {"PAD", Moves},
        {"REDUCE_MAX", Moves}, {"REDUCE_MIN", Moves}, {"RESHAPE", Moves}, {"RESIZE_NEAREST_NEIGHBOR", Moves},
        {"REVERSE_V2", Moves}, {"SLICE", Moves}, {"SPACE_TO_DEPTH", Moves}, {"STRIDED_SLICE", Moves},
        {"TRANSPOSE", Moves},
        {"CONCATENATION", Merges}, {"MAXIMUM", Merges}, {"MINIMUM", Merges}, {"PADV2", Merges},
        {"AVERAGE_POOL_2D", Averages}, {"RESIZE_BILINEAR", Averages},
        {"LOGISTIC", Fixes}, {"SOFTMAX", Fixes}, {"TANH", Fixes},
        {"ADD", Rescales}, {"BATCH_MATMUL", Rescales}, {"CONV_2D", Rescales}, {"DEPTHWISE_CONV_2D", Rescales},
        {"FULLY_CONNECTED", Rescales}, {"GELU", Rescales}, {"HARD_SWISH", Rescales}, {"LEAKY_RELU", Rescales},
        {"MEAN", Rescales}, {"MUL", Rescales}, {"PRELU", Rescales}, {"RELU", Rescales}, {"RELU6", Rescales},
        {"RELU_N1_TO_1", Rescales}, {"SUB", Rescales}, {"SUM", Rescales}, {"TRANSPOSE_CONV", Rescales}};
    // clang-format on
    const auto found = kernels.find(node.op);
    return found == kernels.end() ? None : found->second;
}

/// Those that commonly stand between two layers, and have had one from the first release.
bool hasUnsignedKernel(const Node& node) {
    constexpr std::array ops = {"ADD", "AVERAGE_POOL_2D", "CONCATENATION", "MAX_POOL_2D", "MEAN", "PAD", "RESHAPE"};
    return std::ranges::count(ops, node.op) > 0;
}

using MaybeGrid = std::optional<QuantParams>;

class Quantizer {
public:
    Quantizer(Program& program, GraphId graph)
        : m_builder(program, graph), m_graph(m_builder.graph()), m_wanted(m_graph.values.size()),
          m_steps(m_graph.values.size(), noId), m_isReal(m_graph.values.size(), true),
          m_origins(m_graph.values.size()) {}

    void run() {
        findWantedGrids();
        for (Node& node : takeNodes(m_graph)) {
            m_builder.program().owners = node.origin;
            const bool isDone = node.op == "QUANTIZE"     ? passQuantize(node)
                                : node.op == "DEQUANTIZE" ? passDequantize(node)
                                                          : addOnSteps(node);
            if (isDone)
                continue;
            forEachRead(node, [this](ValueId input) { provide(input); });
            m_graph.addNode(std::move(node));
        }
        for (const ValueId output : m_graph.outputs)
            provide(output);
        dropUnneeded(m_graph);
    }

private:
    bool isFloat(ValueId tensor) const { return tensor != noId && m_builder.element(tensor) == ElementType::Float32; }
    QuantParams gridAt(ValueId steps) const {
        return asSigned(quantParamsOf(m_graph.values[steps]).value(), m_builder.element(steps));
    }

    /// The positive constant that the node multiplies its first input by, or 0. That only relabels the steps.
    float factorOf(const Node& node) const {
        const Tensor* factor = node.op == "MUL" ? m_builder.constantOf(node.inputs[1]) : nullptr;
        if (!factor || factor->count() != 1 || !isFloat(node.inputs[1]) ||
            node.stringOr("fused_activation_function", "NONE") != "NONE")
            return 0;
        const float number = factor->floats()[0];
        return number > 1e-9F && number < 1e9F ? number : 0;
    }

    /// The grid to which all readers of a value round it, at once or after moving it.
    void findWantedGrids() {
        std::vector<bool> isAsked(m_graph.values.size());
        const auto ask = [&](ValueId tensor, const MaybeGrid& grid) {
            m_wanted[tensor] = !isAsked[tensor] || m_wanted[tensor] == grid ? grid : std::nullopt;
            isAsked[tensor] = true;
        };
        for (const ValueId output : m_graph.outputs)
            ask(output, std::nullopt);
        for (const Node& node : std::views::reverse(m_graph.nodes)) {
            const Kernel kernel = kernelOf(node);
            MaybeGrid grid = node.op == "QUANTIZE" ? gridAt(node.outputs[0]) : m_wanted[node.outputs[0]];
            if (const float factor = factorOf(node); grid && factor > 0)
                grid->scale /= factor;
            else if (kernel != Kernel::Moves && kernel != Kernel::Merges && node.op != "QUANTIZE" &&
                     !node.op.starts_with("RELU"))
                grid.reset();
            forEachRead(node, [&](ValueId input) { ask(input, grid); });
        }
    }

    ValueId addStepTensor(ValueId like, QuantParams grid, ElementType type) {
        const ValueId steps = m_builder.addTensor({type, m_builder.dims(like)});
        m_graph.values[steps].quantization = perTensor(gridAs(type, grid));
        return steps;
    }

    void convert(const char* op, ValueId from, ValueId to) {
        m_graph.addNode({.op = op,
                         .domain = builtinDomain,
                         .inputs = {from},
                         .outputs = {to},
                         .origin = m_builder.program().owners});
    }

    /// Has the tensor itself computed, where so far only its steps are.
    void provide(ValueId tensor) {
        if (m_isReal[tensor])
            return;
        m_isReal[tensor] = true;
        const QScopedValueRollback owners(m_builder.program().owners, m_origins[tensor]);
        convert(isFloat(tensor) ? "DEQUANTIZE" : "QUANTIZE", m_steps[tensor], tensor);
    }

    /// The value as int8 or uint8 steps on that grid.
    ValueId onGrid(ValueId tensor, QuantParams grid, ElementType type) {
        if (m_builder.constantOf(tensor))
            return constantOnGrid(m_builder, tensor, grid, type);
        ValueId from = m_steps[tensor] == noId ? tensor : m_steps[tensor];
        if (m_builder.element(from) == type && gridAt(from) == grid)
            return from;
        if (const Node* rounding = m_builder.producerOf(from, "QUANTIZE");
            rounding && isFloat(rounding->inputs[0]) && gridAt(from) == grid)
            from = rounding->inputs[0];
        const auto [entry, isNew] = m_converted.try_emplace({from, grid.scale, grid.zeroPoint, type}, noId);
        if (isNew) {
            entry->second = addStepTensor(tensor, grid, type);
            convert("QUANTIZE", from, entry->second);
        }
        return entry->second;
    }

    /// What a layer has given as uint8 stays so, for the next such layer. A port's steps become int8.
    ElementType presentType(ValueId tensor) const {
        const ValueId steps = m_builder.constantOf(tensor) ? noId : m_steps[tensor];
        return steps != noId && m_graph.values[steps].producer != noId ? m_builder.element(steps) : ElementType::Int8;
    }

    /// The grid that the value is known to lie on.
    MaybeGrid presentGrid(ValueId tensor) const {
        if (m_builder.constantOf(tensor))
            return ownGridOf(m_builder, tensor);
        return m_steps[tensor] == noId ? MaybeGrid() : gridAt(m_steps[tensor]);
    }

    void standFor(ValueId tensor, ValueId steps) {
        m_steps[tensor] = steps;
        m_isReal[tensor] = false;
        m_origins[tensor] = m_builder.program().owners;
    }

    bool passQuantize(const Node& node) {
        const ValueId result = node.outputs[0];
        const ValueId steps = onGrid(node.inputs[0], gridAt(result), presentType(node.inputs[0]));
        standFor(result, steps);
        // An output of their type is those very steps.
        const auto port = std::ranges::find(m_graph.outputs, result);
        if (port != m_graph.outputs.end() && m_builder.element(result) == m_builder.element(steps) &&
            m_graph.values[steps].producer != noId && std::ranges::count(m_graph.outputs, steps) == 0) {
            m_graph.values[steps].name = m_graph.values[result].name;
            *port = steps;
            m_isReal.resize(m_graph.values.size(), true);
        }
        return true;
    }

    bool passDequantize(const Node& node) {
        const ValueId steps = m_steps[node.inputs[0]] == noId ? node.inputs[0] : m_steps[node.inputs[0]];
        standFor(node.outputs[0], steps);
        return true;
    }

    /// Whether rounding to `first` and then to `second` is about as good as rounding to `second`. An integer-only
    /// device has no other way.
    bool mayRoundTwice(QuantParams first, QuantParams second) const {
        return first.scale <= second.scale * 1.01F || m_builder.isFor(Delegate::Micro);
    }

    /// The grid of the result of the node's int8 kernel, if that can stand for it.
    MaybeGrid resultGrid(const Node& node, Kernel kernel, const std::vector<ValueId>& operands) const {
        const MaybeGrid& wanted = m_wanted[node.outputs[0]];
        const MaybeGrid first = presentGrid(operands[0]);
        if (kernel == Kernel::Merges)
            return mergedGrid(node, operands);
        if (!std::ranges::all_of(operands, [this](ValueId operand) { return presentGrid(operand).has_value(); }))
            return std::nullopt;
        if (kernel == Kernel::Moves || (!wanted && node.op == "RELU"))
            return first;
        if (const float factor = factorOf(node); !wanted && factor > 0)
            return QuantParams{first->scale * factor, first->zeroPoint};
        if (!wanted || kernel == Kernel::Rescales)
            return wanted;
        const QuantParams own = kernel == Kernel::Averages ? *first
                                : node.op == "TANH"        ? QuantParams{1.0F / 128, 0}
                                                           : QuantParams{1.0F / 256, -128};
        return mayRoundTwice(own, *wanted) ? MaybeGrid(own) : std::nullopt;
    }

    MaybeGrid mergedGrid(const Node& node, const std::vector<ValueId>& operands) const {
        if (std::ranges::none_of(operands, [this](ValueId operand) { return m_steps[operand] != noId; }))
            return std::nullopt;
        if (m_wanted[node.outputs[0]])
            return m_wanted[node.outputs[0]];
        const MaybeGrid first = presentGrid(operands[0]);
        return std::ranges::all_of(operands, [&](ValueId operand) { return presentGrid(operand) == first; })
                   ? first
                   : std::nullopt;
    }

    bool addLayerOnSteps(Node node, const LayerInputs& places) {
        const ValueId weights = node.inputs[places.weights];
        const ValueId bias = node.inputs[places.bias];
        const MaybeGrid input = presentGrid(node.inputs[places.data]);
        const MaybeGrid wanted = m_wanted[node.outputs[0]];
        if (!input || !wanted || !m_builder.routine().steps.contains(weights) ||
            (bias != noId && !m_builder.constantOf(bias)))
            return false;
        const auto [entry, isNew] = m_layers.try_emplace({weights, bias, input->scale});
        if (isNew)
            entry->second = layerOnGrid(m_builder, weights, places.channelAxis, bias, input->scale);
        if (!entry->second.isExact)
            m_builder.approximate(
                {"weights-requantized",
                 Text::tr("LiteRT's int8 weights are symmetric, with a scale for each output channel, "
                          "so its weights are rounded again."),
                 Text::tr("Quantize the float model with symmetric weights.")});
        const ElementType type = m_builder.element(entry->second.weights);
        node.inputs[places.data] = onGrid(node.inputs[places.data], *input, type);
        node.inputs[places.weights] = entry->second.weights;
        node.inputs[places.bias] = entry->second.bias;
        addWithResultOn(std::move(node), *wanted, type);
        return true;
    }

    bool addOnSteps(const Node& node) {
        const Kernel kernel = kernelOf(node);
        if (kernel == Kernel::None || !isFloat(node.outputs[0]))
            return false;
        if (const std::optional<LayerInputs> places = layerInputsOf(node))
            return addLayerOnSteps(node, *places);
        std::vector<ValueId> operands;
        std::ranges::copy_if(node.inputs, std::back_inserter(operands), [this](ValueId id) { return isFloat(id); });
        const MaybeGrid grid = resultGrid(node, kernel, operands);
        if (!grid)
            return false;
        const ElementType type = hasUnsignedKernel(node) ? presentType(operands[0]) : ElementType::Int8;
        Node onSteps = node;
        for (ValueId& input : onSteps.inputs) {
            if (isFloat(input))
                input = onGrid(input, kernel == Kernel::Merges ? *grid : *presentGrid(input), type);
        }
        addWithResultOn(std::move(onSteps), *grid, type);
        return true;
    }

    void addWithResultOn(Node node, QuantParams grid, ElementType type) {
        const ValueId result = std::exchange(node.outputs[0], addStepTensor(node.outputs[0], grid, type));
        m_graph.values[node.outputs[0]].name = m_graph.values[result].name;
        m_graph.values[node.outputs[0]].source = m_graph.values[result].source;
        standFor(result, node.outputs[0]);
        m_graph.addNode(std::move(node));
    }

    Builder m_builder;
    Graph& m_graph;
    // By tensor of the float graph.
    std::vector<MaybeGrid> m_wanted;
    std::vector<ValueId> m_steps;
    std::vector<bool> m_isReal;
    std::vector<Origin> m_origins;
    std::map<std::tuple<ValueId, float, int32_t, ElementType>, ValueId> m_converted;
    std::map<std::tuple<ValueId, ValueId, float>, LayerSteps> m_layers;
};

} // namespace

void computeOnSteps(Program& program, GraphId graph) {
    const auto isConversion = [](const Node& node) { return node.op == "QUANTIZE" || node.op == "DEQUANTIZE"; };
    if (std::ranges::any_of(program.routines[graph].graph.nodes, isConversion))
        Quantizer(program, graph).run();
}

} // namespace opscope::tflite::lowering
