#include "targets/profile/preparation.h"

#include "ir/traversal.h"
#include "ops/readers/pad.h"

#include <algorithm>

namespace opscope {
namespace {

// By name alone, since com.microsoft has them too.
bool isQuantize(const Node& node) {
    return std::string_view(node.op) == "QuantizeLinear";
}

bool isDequantize(const Node& node) {
    return std::string_view(node.op) == "DequantizeLinear";
}

bool isRandom(const Node& node) {
    return node.op.starts_with("Random") || node.op == "Multinomial" || node.op == "Bernoulli" || node.op == "Dropout";
}

class Preparer {
public:
    Preparer(const Graph& graph, const Optimizations& optimizations, Preparation& result)
        : m_graph(graph), m_optimizations(optimizations), m_result(result), m_facts(result.facts) {}

    void run() {
        for (NodeId id = 0; id < std::ssize(m_graph.nodes); ++id) {
            const Node& node = m_graph.nodes[id];
            if (folds(id)) {
                for (const ValueId output : node.outputs) {
                    if (output != noId)
                        m_facts.isConstant[output] = true;
                }
                mark(id, Disposition::Folded, m_optimizations.foldsConstants);
            } else if (m_optimizations.dropsNoOps && isNoOp(node)) {
                mark(id, Disposition::Folded, true);
            } else if (m_optimizations.fuses && (isFusedBatchNorm(node) || isFusedPad(node))) {
                mark(id, Disposition::Fused, true);
            } else if (m_optimizations.groupsQuantized) {
                m_facts.isQuantized[id] = isQuantizedUnit(node);
            }
        }
    }

private:
    void mark(NodeId id, Disposition disposition, bool isRemoved) {
        m_result.dispositions[id] = disposition;
        m_result.isRemoved[id] = isRemoved;
    }

    bool isConstant(ValueId value) const { return value == noId || m_facts.isConstant[value]; }

    bool isConstantFrom(const Node& node, size_t first) const {
        return node.inputs.size() <= first || std::all_of(node.inputs.begin() + first, node.inputs.end(),
                                                          [this](ValueId input) { return isConstant(input); });
    }

    /// Whether an input is omitted, or a small constant whose elements all equal `number`.
    bool isOmittedOr(ValueId input, double number) const {
        if (input == noId)
            return true;
        const std::optional<Tensor>& stored = m_graph.values[input].constant;
        const std::optional<Tensor> constant = stored ? rules::readIfSmall(*stored) : std::nullopt;
        return constant && constant->type() != ElementType::String &&
               std::ranges::all_of(constant->doubles(), [number](double each) { return each == number; });
    }

    const Node* producerOf(ValueId value) const {
        return value == noId || m_graph.values[value].producer == noId ? nullptr
                                                                       : &m_graph.nodes[m_graph.values[value].producer];
    }

    const Node* onlyReaderOf(ValueId value) const {
        const bool hasOne = value != noId && !m_facts.isOutput[value] && m_facts.readers[value].size() == 1;
        return hasOne ? &m_graph.nodes[m_facts.readers[value].front()] : nullptr;
    }

    bool isUnread(ValueId value) const {
        return value == noId || (m_facts.readers[value].empty() && !m_facts.isOutput[value]);
    }

    bool folds(NodeId id) const {
        const Node& node = m_graph.nodes[id];
        if (node.is("Constant"))
            return true;
        if ((node.is("Shape") || node.is("Size")) && node.input(0) != noId)
            return m_facts.awaitsShapes[id] || m_graph.values[node.input(0)].type.dims();
        if (node.is("CastLike"))
            return isConstant(node.input(0));
        if (!isConstantFrom(node, 0) || !node.domain.empty() || isRandom(node))
            return false;
        // ONNX Runtime keeps the DequantizeLinear of a weight, for the unit that it may belong to.
        if (isDequantize(node) && (m_optimizations.groupsQuantized || m_optimizations.keepsDequantize))
            return false;
        return node.subgraphs().empty() && (isFolded(m_graph, node) || findOnnxSchema(node));
    }

    bool isNoOp(const Node& node) const {
        if (node.input(0) == noId || node.output(0) == noId)
            return false;
        const Value& input = m_graph.values[node.input(0)];
        const ValueType& result = m_graph.values[node.output(0)].type;
        if (m_facts.isOutput[node.output(0)] && input.producer == noId)
            return false; // No other node could give that output.
        if (node.is("Dropout"))
            return isUnread(node.output(1)) && isOmittedOr(node.input(2), 0);
        if (node.is("Cast") || node.is("CastLike"))
            return result.element != ElementType::Undefined && result.element == input.type.element;
        if (node.is("Expand") || (node.is("Slice") && isOmittedOr(node.input(4), 1)))
            return isConstantFrom(node, 1) && result.dims() && result.dims() == input.type.dims();
        return node.is("Identity");
    }

    bool isFusedBatchNorm(const Node& node) const {
        if (!node.is("BatchNormalization") || node.output(1) != noId)
            return false;
        const Node* before = producerOf(node.input(0));
        return before && before->is("Conv") && onlyReaderOf(node.input(0)) && isConstantFrom(*before, 1) &&
               isConstantFrom(node, 1);
    }

    /// Zeros around the spatial axes become the next node's own `pads`.
    bool isFusedPad(const Node& node) const {
        const NodeView pad{m_graph, node};
        if (!node.is("Pad") || node.opset < 2 || pad.has(3) || !pad.isKnownOrOmitted(1))
            return false;
        const Node* after = onlyReaderOf(node.output(0));
        try {
            // Here ONNX Runtime does not take an empty `auto_pad` for NOTSET.
            return after && (after->is("Conv") || after->is("MaxPool")) &&
                   after->stringOr("auto_pad", "NOTSET") == "NOTSET" && readPad(pad).onlyAddsZerosAroundImage();
        } catch (const Error&) {
            return false; // A malformed node, or a missing file, has a verdict of its own.
        }
    }

    /// Its first input is dequantized, so is every other that is computed and floating, and all its results are
    /// quantized again.
    bool isQuantizedUnit(const Node& node) const {
        const auto isDequantized = [this](ValueId input) {
            return producerOf(input) && isDequantize(*producerOf(input));
        };
        const auto fitsAsInput = [&](ValueId input) {
            return isConstant(input) || isDequantized(input) || !isFloating(m_graph.values[input].type.element);
        };
        const auto fitsAsOutput = [this](ValueId output) {
            return output == noId ||
                   (!m_facts.isOutput[output] && std::ranges::all_of(m_facts.readers[output], [&](NodeId id) {
                       return isQuantize(m_graph.nodes[id]) && m_graph.nodes[id].input(0) == output;
                   }));
        };
        return !isQuantize(node) && !isDequantize(node) && isDequantized(node.input(0)) && !isUnread(node.output(0)) &&
               std::ranges::all_of(node.inputs, fitsAsInput) && std::ranges::all_of(node.outputs, fitsAsOutput);
    }

    const Graph& m_graph;
    const Optimizations& m_optimizations;
    Preparation& m_result;
    rules::GraphFacts& m_facts;
};

} // namespace

Preparation prepare(const Graph& graph, const Optimizations& optimizations, std::vector<char> awaitsShapes,
                    const Preparation* outer) {
    const size_t nodes = graph.nodes.size();
    const auto forEachReader = [&graph](auto add) {
        for (NodeId id = 0; id < std::ssize(graph.nodes); ++id)
            forEachRead(graph.nodes[id], [&](ValueId value) { add(value, id); });
    };
    Preparation result{.facts = {.readers = IdLists(graph.values.size(), forEachReader),
                                 .isConstant = std::vector<bool>(graph.values.size()),
                                 .isQuantized = std::vector<bool>(nodes),
                                 .awaitsShapes = std::move(awaitsShapes),
                                 .isOutput = std::vector<bool>(graph.values.size())},
                       .dispositions = std::vector<Disposition>(nodes, Disposition::Runs),
                       .isRemoved = std::vector<bool>(nodes)};
    for (size_t id = 0; id < graph.values.size(); ++id) {
        const Value& value = graph.values[id];
        result.facts.isConstant[id] = outer && value.outer != noId ? outer->facts.isConstant[value.outer]
                                                                   : value.producer == noId && value.constant;
    }
    for (const ValueId output : graph.outputs) {
        if (output != noId)
            result.facts.isOutput[output] = true;
    }
    Preparer(graph, optimizations, result).run();
    return result;
}

std::vector<NodeId> quantizersOf(const Graph& graph, const rules::GraphFacts& facts, NodeId id) {
    std::vector<NodeId> members;
    for (const ValueId input : graph.nodes[id].inputs) {
        const NodeId producer = input == noId ? noId : graph.values[input].producer;
        if (producer != noId && isDequantize(graph.nodes[producer]))
            members.push_back(producer);
    }
    for (const ValueId output : graph.nodes[id].outputs) {
        if (output != noId)
            members.insert(members.end(), facts.readers[output].begin(), facts.readers[output].end());
    }
    return members;
}

} // namespace opscope
