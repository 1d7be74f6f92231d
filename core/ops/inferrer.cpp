#include "ops/inferrer.h"

#include "ir/refusal.h"
#include "ops/evaluate/evaluator.h"
#include "ops/limits.h"
#include "ops/node_checks.h"
#include "ops/onnx_library.h"
#include "ops/partial_values.h"
#include "ops/schema/constrained_types.h"
#include "ops/shape_rules.h"

#include <algorithm>

namespace opscope {
namespace {

/// Rejects what inference makes of absurd attributes and constants, so that no later node meets it.
void checkRanks(const Types& types) {
    for (const ValueType& type : types) {
        if (type.shape && std::ssize(*type.shape) > highestInferredRank)
            throw Refusal("rank-too-high", fill(Text::tr("The result has %1 dimensions; the limit is %2."),
                                                type.shape->size(), highestInferredRank));
    }
}

void forgetLongSizes(ValueType& type) {
    for (Dim& dim : type.shape ? std::span(*type.shape) : std::span<Dim>()) {
        if (dim.expression.complexity() > longestSizeExpression)
            dim = {};
    }
}

Types inferTypes(const Operation& operation) {
    checkNode(operation);
    std::optional<Types> types = inferByOwnRule(operation);
    if (!types)
        types = inferWithOnnx(operation);
    types->resize(operation.node.outputs.size());
    addConstrainedTypes(operation, *types);
    checkRanks(*types);
    for (ValueType& type : *types) {
        forgetLongSizes(type);
        type.isDeclared = false;
    }
    return std::move(*types);
}

void setConstant(Value& value, Tensor tensor) {
    value.type = ValueType::tensor(tensor.type(), tensor.dims());
    value.constant = std::move(tensor);
}

/// Whether the result is a tensor that was there before, at most under another shape.
bool isReused(const Graph& graph, const Node& node, const Tensor& result) {
    const ValueId input = node.input(0);
    return node.is("Constant") || (input != noId && graph.values[input].constant &&
                                   graph.values[input].constant->identity() == result.identity());
}

} // namespace

Findings Inferrer::infer(Graph& graph, NodeId id, const SubgraphAnalyzer& analyzeSubgraph) {
    const Node& node = graph.nodes[id];
    const Operation operation{{graph, node}, m_partials, analyzeSubgraph};
    try {
        for (const ValueId input : node.inputs) {
            if (input != noId)
                loadIfSmall(graph.values[input].constant);
        }
        Types types = inferTypes(operation);
        if (m_rigor == Rigor::ForRewriting && forgetAssumedSizes(operation, types))
            m_hasForgotten = true;
        const QString warning = fold(graph, operation, types);
        foldPartly(graph, operation, types);
        for (size_t i = 0; i < types.size(); ++i) {
            if (node.outputs[i] != noId && !graph.values[node.outputs[i]].constant)
                graph.values[node.outputs[i]].type = std::move(types[i]);
        }
        return {.warning = warning};
    } catch (const Error& error) {
        return {.fault = error.message(), .cause = verdictOf(error).cause()};
    }
}

void Inferrer::capture(ValueId value, const Inferrer& outer, ValueId outerValue) {
    if (const auto partial = outer.m_partials.find(outerValue); partial != outer.m_partials.end())
        m_partials.emplace(value, partial->second);
    if (const auto effort = outer.m_efforts.find(outerValue); effort != outer.m_efforts.end())
        m_efforts.emplace(value, effort->second);
    if (const auto sequence = outer.m_sequences.find(outerValue); sequence != outer.m_sequences.end())
        m_sequences.emplace(value, sequence->second);
}

Inferrer::Effort Inferrer::effortOf(const Operation& operation, const std::vector<Tensor>& results) const {
    Effort total;
    for (size_t input = 0; input < operation.node.inputs.size(); ++input) {
        const ValueId id = operation.node.inputs[input];
        if (id == noId || operation.known(input) || !readsElements(operation.node, input))
            continue;
        const auto known = m_efforts.find(id);
        const Effort effort = known == m_efforts.end() ? Effort{.readsStored = true} : known->second;
        total = {std::max(total.depth, effort.depth), total.runs + effort.runs, total.elements + effort.elements,
                 total.readsStored || effort.readsStored};
    }
    if (!results.empty()) {
        ++total.depth;
        ++total.runs;
    }
    for (const Tensor& result : results)
        total.elements += std::min(result.count(), maxRecipeWork);
    return total;
}

QString Inferrer::fold(Graph& graph, const Operation& operation, const Types& types) {
    const Node& node = operation.node;
    if (auto sequence = sequenceMade(operation, m_sequences); sequence && node.output(0) != noId)
        m_sequences.emplace(node.output(0), std::move(*sequence));
    std::vector<Tensor> results =
        knowsSequence(node.input(0)) ? readSequence(operation, m_sequences) : evaluate(operation, types);
    if (results.empty())
        return {};

    const bool reuses = isReused(graph, node, results[0]);
    if (!reuses && std::ranges::any_of(results, [](const Tensor& each) { return each.byteSize() > maxFoldedBytes; }))
        return fill(Text::tr("A constant %1 was not folded, because it would take more than %2."), node.op,
                    bytesText(maxFoldedBytes));
    if (!node.is("Constant") && !std::ranges::all_of(results, &Tensor::isInMemory)) {
        const Effort effort = effortOf(operation, reuses ? Results() : results);
        if (effort.depth > deepestRecipe || effort.runs > maxRecipeRuns || effort.elements > maxRecipeWork)
            return fill(Text::tr("A constant %1 was not folded, because it would take too much work."), node.op);
        const bool isCheap = !effort.readsStored && effort.elements <= maxLoadedElements;
        for (size_t i = 0; i < results.size(); ++i) {
            if (isCheap && results[i].isSmall())
                results[i] = results[i].loaded();
            else if (node.output(i) != noId)
                m_efforts.emplace(node.outputs[i], effort);
        }
    }

    for (size_t i = 0; i < std::min(results.size(), node.outputs.size()); ++i) {
        if (node.outputs[i] != noId)
            setConstant(graph.values[node.outputs[i]], std::move(results[i]));
    }
    return {};
}

void Inferrer::foldPartly(Graph& graph, const Operation& operation, const Types& types) {
    const ValueId first = operation.node.output(0);
    if (first == noId || graph.values[first].constant)
        return;
    // Otherwise one small Concat of data would have every small tensor after it followed, element by element.
    const auto saysSomething = [](const Term& term) { return term.isSize || !term.value.isUnknown(); };
    std::vector<Terms> results = evaluatePartly(operation, types);
    for (size_t i = 0; i < results.size(); ++i) {
        const ValueId output = operation.node.output(i);
        if (output == noId)
            continue;
        for (Term& term : results[i]) {
            if (term.value.complexity() > longestSizeExpression)
                term = {.isSize = term.isSize};
        }
        if (m_rigor == Rigor::ForRewriting && forgetAssumedTerms(types[i].element, results[i]))
            m_hasForgotten = true;
        if (std::optional<Tensor> whole = tensorOf(results[i], types[i]))
            setConstant(graph.values[output], std::move(*whole));
        else if (std::ranges::any_of(results[i], saysSomething))
            m_partials.insert_or_assign(output, std::move(results[i]));
    }
}

} // namespace opscope
