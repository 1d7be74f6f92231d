#include "targets/profile/units.h"

#include "targets/optimizer/passes.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace opscope {
namespace {

using optimizer::isDequantize;
using optimizer::isQuantize;

bool isActivation(const Node& node) {
    return node.is("Relu") || node.is("Clip");
}

Verdict unitVerdict(const Node& cause, const Verdict& verdict) {
    return {verdict.within(Text::tr("It is one unit with a `%1`: %2"), toText(cause.op)), verdict.status};
}

class UnitFinder {
public:
    explicit UnitFinder(Preparation& preparation)
        : m_preparation(preparation), m_graph(*preparation.graph), m_facts(preparation.facts) {}

    /// Its first input is dequantized, so is every other that is computed and floating, and all its results are
    /// quantized again.
    bool isPlainUnit(const Node& node) const {
        const auto fitsAsInput = [&](ValueId input) {
            return input == noId || m_facts.isConstant[input] || isDequantized(input) ||
                   !isFloating(m_graph.values[input].type.element);
        };
        const auto fitsAsOutput = [this](ValueId output) {
            return output == noId ||
                   (!m_facts.isOutput[output] && std::ranges::all_of(m_facts.readers[output], [&](NodeId id) {
                       return isQuantize(m_graph.nodes[id]) && m_graph.nodes[id].input(0) == output;
                   }));
        };
        return isDequantized(node.input(0)) && node.output(0) != noId && !m_facts.readers[node.output(0)].empty() &&
               std::ranges::all_of(node.inputs, fitsAsInput) && std::ranges::all_of(node.outputs, fitsAsOutput);
    }

    bool fits(NodeId id, const UnitRow& row) {
        const Node& node = m_graph.nodes[id];
        if (!row.ops.contains(node.op) || !hasQuantizersAfter(node, row))
            return false;
        m_facts.isQuantized[id] = true; // The conditions speak of the unit's integers.
        const rules::NodeFacts facts(m_graph, m_facts, id, findSchema(node));
        const std::vector<rules::Part> parts = facts.parts(row.dequantized);
        return !parts.empty() &&
               std::ranges::all_of(parts, [this](const rules::Part& part) { return isDequantized(part.value); }) &&
               meetsAll(row.conditions, facts);
    }

    bool isDequantized(ValueId value) const {
        const NodeId producer = value == noId ? noId : m_graph.values[value].producer;
        return producer != noId && isDequantize(m_graph.nodes[producer]);
    }

private:
    const Node* soleReaderOf(ValueId value) const {
        if (value == noId || m_facts.isOutput[value] || m_facts.readers[value].size() != 1)
            return nullptr;
        const Node& reader = m_graph.nodes[m_facts.readers[value].front()];
        return reader.input(0) == value ? &reader : nullptr;
    }

    bool hasQuantizersAfter(const Node& node, const UnitRow& row) const {
        if (const Node* next = node.outputs.size() == 1 ? soleReaderOf(node.output(0)) : nullptr;
            next && isActivation(*next)) {
            if (const Node* last = soleReaderOf(next->output(0)); last && isQuantize(*last))
                return row.absorbs == UnitRow::Absorbs::Any ||
                       (row.absorbs == UnitRow::Absorbs::Redundant && isRedundant(*next, *last));
        }
        size_t quantized = 0;
        size_t others = 0;
        for (const ValueId output : node.outputs) {
            if (output == noId)
                continue;
            const auto quantizes = [this](NodeId id) { return isQuantize(m_graph.nodes[id]); };
            if (std::ranges::none_of(m_facts.readers[output], quantizes))
                others += isFloating(m_graph.values[output].type.element) ? 1 : 0;
            else if (soleReaderOf(output))
                ++quantized;
            else
                return false;
        }
        return quantized == 0 ? !row.needsQuantize : others == 0;
    }

    /// Whether the QuantizeLinear saturates at least as tightly.
    bool isRedundant(const Node& activation, const Node& quantize) const {
        const optimizer::RuntimeGraph& graph = *m_preparation.own;
        const auto params = optimizer::paramsOf(graph, graph.producer(quantize.output(0)));
        const auto range = optimizer::quantizedRange(graph.type(quantize.output(0)).element);
        if (!params || !range)
            return false;
        if (activation.is("Relu"))
            return params->zeroPoint == range->first;
        const auto stepOf = [&](const char* name, size_t place, double otherwise) {
            const float* own = activation.find<float>(name);
            const double bound = activation.input(place) == noId ? (own ? *own : otherwise)
                                                                 : graph.number(activation.input(place)).value_or(NAN);
            return std::rint(bound / params->scale) + params->zeroPoint;
        };
        return stepOf("min", 1, -HUGE_VAL) <= range->first && stepOf("max", 2, HUGE_VAL) >= range->second;
    }

    const Preparation& m_preparation;
    const Graph& m_graph;
    rules::GraphFacts& m_facts;
};

} // namespace

void formUnits(Preparation& preparation, const Optimizations& optimizations) {
    UnitFinder finder(preparation);
    const auto isDequantized = [&](ValueId input) { return finder.isDequantized(input); };
    for (NodeId id = 0; id < std::ssize(preparation.graph->nodes); ++id) {
        const Node& node = preparation.graph->nodes[id];
        if (preparation.dispositions[id] != Disposition::Runs || std::ranges::none_of(node.inputs, isDequantized) ||
            isQuantize(node) || isDequantize(node))
            continue;
        const auto fits = [&](const UnitRow& row) { return finder.fits(id, row); };
        preparation.facts.isQuantized[id] =
            optimizations.units.empty() ? finder.isPlainUnit(node) : std::ranges::any_of(optimizations.units, fits);
    }
}

std::vector<NodeId> unitMembersOf(const Preparation& preparation, NodeId id) {
    const Graph& graph = *preparation.graph;
    std::vector<NodeId> members;
    for (const ValueId input : graph.nodes[id].inputs) {
        const NodeId producer = input == noId ? noId : graph.values[input].producer;
        if (producer != noId && isDequantize(graph.nodes[producer]))
            members.push_back(producer);
    }
    for (const ValueId output : graph.nodes[id].outputs) {
        const NodeId quantize = rules::quantizerAfter(graph, preparation.facts, output);
        if (quantize == noId)
            continue;
        const std::span<const NodeId> readers = preparation.facts.readers[output];
        members.insert(members.end(), readers.begin(), readers.end());
        if (readers.front() != quantize)
            members.push_back(quantize);
    }
    return members;
}

/// A DequantizeLinear that several units share takes the best of their verdicts.
void joinUnits(const Preparation& preparation, const Optimizations& optimizations, std::vector<Verdict>& verdicts) {
    const bool judgesMembers = optimizations.units.empty() || optimizations.judgesQuantizers;
    std::unordered_map<NodeId, Verdict> joined;
    for (NodeId id = 0; id < std::ssize(verdicts); ++id) {
        if (!preparation.facts.isQuantized[id])
            continue;
        const std::vector<NodeId> members = unitMembersOf(preparation, id);
        NodeId cause = id;
        for (const NodeId member : members)
            cause = judgesMembers && verdicts[member].status > verdicts[cause].status ? member : cause;
        const Verdict shared =
            verdicts[cause].blocks() ? unitVerdict(preparation.graph->nodes[cause], verdicts[cause]) : Verdict();
        if (cause != id && shared.blocks())
            verdicts[id] = shared;
        for (const NodeId member : members) {
            Verdict verdict = !judgesMembers || shared.status > verdicts[member].status ? shared : verdicts[member];
            verdict.disposition = verdict.blocks() ? Disposition::Runs : Disposition::Fused;
            if (!joined.contains(member) || verdict.status < joined[member].status)
                joined[member] = std::move(verdict);
        }
    }
    for (auto& [member, verdict] : joined)
        verdicts[member] = std::move(verdict);
}

void refuseWithUnit(const Preparation& preparation, NodeId id, const Verdict& verdict, std::vector<Verdict>& verdicts) {
    verdicts[id] = verdict;
    if (!preparation.facts.isQuantized[id])
        return;
    for (const NodeId member : unitMembersOf(preparation, id))
        verdicts[member] = unitVerdict(preparation.graph->nodes[id], verdict);
}

} // namespace opscope
