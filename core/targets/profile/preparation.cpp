#include "targets/profile/preparation.h"

#include "ir/traversal.h"
#include "ops/readers/pad.h"
#include "targets/optimizer/passes.h"
#include "targets/profile/units.h"
#include "targets/rules/check.h"

#include <algorithm>

namespace opscope {
namespace {

bool isRandom(const Node& node) {
    return node.op.starts_with("Random") || node.op == "Multinomial" || node.op == "Bernoulli" || node.op == "Dropout";
}

/// The words `constants`, `no-ops` and `fusions`, which only mark nodes.
class Marker {
public:
    Marker(const Optimizations& optimizations, Preparation& result)
        : m_graph(*result.graph), m_optimizations(optimizations), m_result(result), m_facts(result.facts) {}

    void run() {
        for (NodeId id = 0; id < m_result.workingNodes; ++id) {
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
        if (optimizer::isDequantize(node) && (m_optimizations.groupsQuantized || m_optimizations.keepsDequantize))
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

    const Graph& m_graph;
    const Optimizations& m_optimizations;
    Preparation& m_result;
    rules::GraphFacts& m_facts;
};

/// ONNX Runtime puts function bodies in place before its passes if the model has functions of its own.
bool hasCpuKernelOrBody(const Graph& graph, const Node& node) {
    const OperatorSchema* schema = findSchema(node);
    return hasCpuKernel(graph, node) || (schema && (schema->hasFunction || schema->hasContextDependentFunction));
}

Preparation startPreparing(const Graph& graph, const Optimizations& optimizations, std::vector<bool> isConstant,
                           std::vector<char> awaitsShapes) {
    Preparation result{.graph = &graph, .workingNodes = static_cast<NodeId>(graph.nodes.size())};
    if (optimizations.runsBasicPasses || optimizations.leavesShapesToHost || optimizations.leavesEdgesToHost ||
        !optimizations.units.empty() || !optimizations.groups.empty() || !optimizations.follows.empty() ||
        !optimizations.drops.empty() || !optimizations.stops.empty()) {
        result.own = std::make_unique<optimizer::RuntimeGraph>(graph, isConstant, optimizations.release);
        result.graph = &result.own->graph();
        for (NodeId id = 0; id < result.workingNodes; ++id)
            result.own->lineage(id) = {.isMalformed = !findSchema(graph.nodes[id]),
                                       .awaitsShapes = awaitsShapes[id] != 0};
    }
    result.facts.isConstant = std::move(isConstant);
    result.facts.awaitsShapes = std::move(awaitsShapes);
    return result;
}

void finishPreparing(Preparation& result, const Optimizations& optimizations) {
    using Fate = optimizer::RuntimeGraph::Fate;
    if (!optimizations.groups.empty())
        result.scratch = result.own->addScratchNode();
    result.takeStock();
    result.dispositions.assign(result.graph->nodes.size(), Disposition::Runs);
    result.isRemoved.assign(result.graph->nodes.size(), false);
    for (NodeId id = 0; result.own && id < std::ssize(result.isRemoved); ++id) {
        if (const Fate fate = result.own->lineage(id).fate; fate != Fate::Stays) {
            result.dispositions[id] = fate == Fate::Folded ? Disposition::Folded : Disposition::Fused;
            result.isRemoved[id] = true;
        }
    }
    if (!optimizations.runsBasicPasses)
        Marker(optimizations, result).run();
    if (optimizations.groupsQuantized)
        formUnits(result, optimizations);
}

std::vector<bool> storedValues(const Graph& graph) {
    std::vector<bool> isStored(graph.values.size());
    for (size_t id = 0; id < isStored.size(); ++id)
        isStored[id] = graph.values[id].producer == noId && graph.values[id].constant;
    return isStored;
}

} // namespace

bool hasCpuKernel(const Graph& graph, const Node& node) {
    static const std::shared_ptr<const Profile> cpu = builtInProfile("ort-cpu");
    static const rules::GraphFacts none; // Finding a node's parts needs none.
    const Kernel* kernel =
        cpu->kernelAt(node.domain, node.op, std::min<int64_t>(node.opset, cpu->readsUpTo(node.domain)));
    if (!kernel)
        return false;
    const rules::NodeFacts facts(graph, none, static_cast<NodeId>(&node - graph.nodes.data()), findSchema(node));
    return std::ranges::all_of(kernel->types, [&](const TypeLimit& limit) {
        return std::ranges::all_of(facts.parts(limit.operand), [&](const rules::Part& part) {
            const ElementType type = part.attribute ? ElementType::Undefined : graph.values[part.value].type.element;
            return type == ElementType::Undefined || limit.allowed.test(static_cast<size_t>(type));
        });
    });
}

NodeId Preparation::heirOf(NodeId id) const {
    while (own && own->lineage(id).fate == optimizer::RuntimeGraph::Fate::Merged)
        id = own->lineage(id).heir;
    return id;
}

void Preparation::takeStock() {
    facts.readers = IdLists(graph->values.size(), [this](auto add) {
        for (NodeId id = 0; id < std::ssize(graph->nodes); ++id)
            forEachRead(graph->nodes[id], [&](ValueId value) { add(value, id); });
    });
    facts.isOutput.assign(graph->values.size(), false);
    for (const ValueId output : graph->outputs) {
        if (output != noId)
            facts.isOutput[output] = true;
    }
    facts.isQuantized.resize(graph->nodes.size());
    if (!own)
        return;
    facts.isConstant = own->constants();
    facts.isOutput = own->outputs();
    for (auto id = static_cast<NodeId>(facts.awaitsShapes.size()); id < std::ssize(graph->nodes); ++id)
        facts.awaitsShapes.push_back(own->lineage(id).awaitsShapes ? 1 : 0);
}

Preparation prepare(const Document& document, GraphId id, const Optimizations& optimizations,
                    const std::vector<char>& awaitsShapes, const Preparation* outer) {
    const Graph& graph = document.working.graphs[id];
    std::vector<bool> isConstant = storedValues(graph);
    std::vector<optimizer::Doubt> doubts = optimizations.runsBasicPasses && !outer
                                               ? optimizer::overridableValues(document)
                                               : std::vector<optimizer::Doubt>(graph.values.size());
    for (size_t value = 0; value < isConstant.size(); ++value) {
        const ValueId captured = outer ? graph.values[value].outer : noId;
        isConstant[value] = captured == noId ? isConstant[value] && doubts[value] == optimizer::Doubt::None
                                             : outer->facts.isConstant[captured];
    }
    Preparation result = startPreparing(graph, optimizations, std::move(isConstant), awaitsShapes);
    result.facts.model = &document.working;
    for (const NodeFault& fault : document.faults) {
        if (result.own && fault.node.graph == id)
            result.own->lineage(fault.node.node).isMalformed = true;
    }
    if (optimizations.runsBasicPasses) {
        optimizer::restoreLoops(*result.own, document);
        optimizer::forgetUnknownSizes(*result.own, document, doubts);
        optimizer::runBasicPasses(*result.own, document.source->functions.empty() ? hasCpuKernel : hasCpuKernelOrBody);
    }
    result.doubts = std::move(doubts);
    finishPreparing(result, optimizations);
    return result;
}

Preparation prepareBody(const Graph& body, const rules::NodeFacts& call, const Optimizations& optimizations,
                        bool isLate) {
    std::vector<bool> isConstant = storedValues(body);
    for (size_t place = 0; optimizations.runsBasicPasses && place < body.inputs.size(); ++place) {
        if (const ValueId input = body.inputs[place]; input != noId)
            isConstant[input] = call.isConstant({.place = place, .value = call.node.input(place)});
    }
    Preparation result = startPreparing(body, optimizations, std::move(isConstant),
                                        std::vector<char>(body.nodes.size(), call.awaitsShapes() ? 1 : 0));
    result.facts.call = &call;
    if (optimizations.runsBasicPasses && !isLate)
        optimizer::runBasicPasses(*result.own, hasCpuKernelOrBody);
    for (NodeId id = 0; optimizations.runsBasicPasses && id < result.workingNodes; ++id) {
        if (result.own->is(id, "Constant"))
            result.own->fold(id);
    }
    finishPreparing(result, optimizations);
    return result;
}

bool meetsAll(const std::vector<rules::Constraint>& conditions, const rules::NodeFacts& node) {
    return std::ranges::all_of(conditions, [&](const rules::Constraint& rule) {
        return rules::checkRule(rule, node, {}).status == Status::Supported;
    });
}

} // namespace opscope
