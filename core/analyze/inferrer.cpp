#include "analyze/inferrer.h"

#include "analyze/evaluate/evaluator.h"
#include "analyze/limits.h"
#include "analyze/node_checks.h"
#include "analyze/onnx_library.h"
#include "analyze/partial_values.h"
#include "analyze/shape_rules.h"
#include "graph/data_file.h"

#include <algorithm>

namespace opscope {
namespace {

/// Even a shape or an axis may lie in an external file. Without that file the model is still browsed and judged.
void loadSmallInputs(Graph& graph, const Node& node) {
    for (const ValueId input : node.inputs) {
        if (input == noId)
            continue;
        std::optional<Tensor>& constant = graph.values[input].constant;
        const FileRange* range = constant ? constant->fileRange() : nullptr;
        if (range && constant->isSmall() && range->offset <= range->file->size() - constant->byteSize())
            constant = constant->loaded();
    }
}

/// Rejects what inference makes of absurd attributes and constants, so that no later node meets it.
void checkRanks(const Types& types) {
    for (const ValueType& type : types) {
        if (type.shape && std::ssize(*type.shape) > highestInferredRank)
            throw Error(Text::tr("The result has %1 dimensions; the limit is %2."), type.shape->size(),
                        highestInferredRank);
    }
}

Types inferTypes(const Operation& operation) {
    checkNode(operation);
    std::optional<Types> types = inferByOwnRule(operation);
    if (!types)
        types = inferWithOnnx(operation);
    types->resize(operation.node.outputs.size());
    checkRanks(*types);
    return std::move(*types);
}

void setConstant(Value& value, Tensor tensor) {
    value.type = ValueType::tensor(tensor.type(), tensor.dims());
    value.constant = std::move(tensor);
}

bool readsOnlyAtHand(const Operation& operation) {
    for (size_t input = 0; input < operation.node.inputs.size(); ++input) {
        if (operation.has(input) && !operation.known(input) && readsElements(operation.node, input))
            return false;
    }
    return true;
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
    const Operation operation{graph, node, m_partials, analyzeSubgraph};
    try {
        loadSmallInputs(graph, node);
        Types types = inferTypes(operation);
        const QString warning = fold(graph, operation, types);
        foldPartly(graph, operation, types);
        for (size_t i = 0; i < types.size(); ++i) {
            if (node.outputs[i] != noId && !graph.values[node.outputs[i]].constant)
                graph.values[node.outputs[i]].type = std::move(types[i]);
        }
        return {.warning = warning};
    } catch (const Error& error) {
        return {.fault = error.message()};
    }
}

void Inferrer::capture(ValueId value, const Inferrer& outer, ValueId outerValue) {
    if (const auto partial = outer.m_partials.find(outerValue); partial != outer.m_partials.end())
        m_partials.emplace(value, partial->second);
    if (const auto effort = outer.m_efforts.find(outerValue); effort != outer.m_efforts.end())
        m_efforts.emplace(value, effort->second);
}

Inferrer::Effort Inferrer::effortOf(const Node& node, const std::vector<Tensor>& results) const {
    Effort total;
    for (const ValueId input : node.inputs) {
        if (const auto effort = m_efforts.find(input); effort != m_efforts.end()) {
            total.depth = std::max(total.depth, effort->second.depth);
            total.elements += effort->second.elements;
        }
    }
    ++total.depth;
    for (const Tensor& result : results)
        total.elements += std::min(result.count(), mostRecipeWork);
    return total;
}

QString Inferrer::fold(Graph& graph, const Operation& operation, const Types& types) {
    const Node& node = operation.node;
    std::vector<Tensor> results = evaluate(operation, types);
    if (results.empty())
        return {};

    if (isReused(graph, node, results[0])) {
        if (const auto effort = m_efforts.find(node.input(0)); effort != m_efforts.end())
            m_efforts.emplace(node.output(0), Effort(effort->second));
    } else if (std::ranges::any_of(results, [](const Tensor& each) { return each.byteSize() > mostFoldedBytes; })) {
        return fill(Text::tr("A constant %1 was not folded, because it would take more than %2."), node.op,
                    bytesText(mostFoldedBytes));
    } else if (readsOnlyAtHand(operation) && std::ranges::all_of(results, &Tensor::isSmall)) {
        for (Tensor& result : results)
            result = result.loaded();
    } else if (!std::ranges::all_of(results, &Tensor::isInMemory)) {
        const Effort effort = effortOf(node, results);
        if (effort.depth > deepestRecipe || effort.elements > mostRecipeWork)
            return fill(Text::tr("A constant %1 was not folded, because it would take too much work."), node.op);
        for (const ValueId output : node.outputs)
            m_efforts.emplace(output, effort);
        m_efforts.erase(noId);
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
    std::vector<Terms> results = evaluatePartly(operation, types);
    for (size_t i = 0; i < results.size(); ++i) {
        const ValueId output = operation.node.output(i);
        if (output == noId)
            continue;
        if (std::optional<Tensor> whole = tensorOf(results[i], types[i]))
            setConstant(graph.values[output], std::move(*whole));
        else
            m_partials.emplace(output, std::move(results[i]));
    }
}

} // namespace opscope
