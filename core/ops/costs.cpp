#include "ops/costs.h"

#include "base/text.h"
#include "ir/traversal.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace opscope {
namespace {

int64_t saturatedSum(int64_t first, int64_t second) {
    return first > INT64_MAX - second ? INT64_MAX : first + second;
}

void add(Cost& total, const Cost& cost) {
    total = {saturatedSum(total.macs, cost.macs), saturatedSum(total.parameters, cost.parameters),
             saturatedSum(total.activationBytes, cost.activationBytes)};
}

/// A node's shapes, in which whatever is unknown or absent counts as 0.
struct Sizes {
    const Graph& graph;
    const Node& node;

    Dims of(ValueId value) const { return value == noId ? Dims{0} : graph.values[value].type.dims().value_or(Dims{0}); }
    Dims input(size_t index) const { return of(node.input(index)); }
    int64_t results() const { return elementCount(of(node.output(0))); }

    int64_t size(size_t index, int64_t axis) const {
        const Dims dims = input(index);
        axis += axis < 0 ? std::ssize(dims) : 0;
        return axis >= 0 && axis < std::ssize(dims) ? dims[axis] : 0;
    }

    /// The elements of an input for each position along its first axis.
    int64_t perRow(size_t index) const { return size(index, 0) == 0 ? 0 : elementCount(input(index)) / size(index, 0); }
};

template <size_t Weights>
int64_t convolution(const Sizes& sizes) {
    return elementCount({sizes.results(), sizes.perRow(Weights)});
}

int64_t transposedConvolution(const Sizes& sizes) {
    return elementCount({elementCount(sizes.input(0)), sizes.perRow(1)});
}

int64_t matrixProduct(const Sizes& sizes) {
    return elementCount({sizes.results(), sizes.size(0, -1)});
}

int64_t gemm(const Sizes& sizes) {
    const auto* transposes = sizes.node.find<int64_t>("transA");
    return elementCount({sizes.results(), sizes.size(0, transposes && *transposes != 0 ? 0 : 1)});
}

int64_t recurrence(const Sizes& sizes) {
    return elementCount(
        {sizes.size(0, 0), sizes.size(0, 1), saturatedSum(elementCount(sizes.input(1)), elementCount(sizes.input(2)))});
}

/// Each query meets each key, and each result sums over the values.
int64_t attention(const Sizes& sizes) {
    const int64_t keys = saturatedSum(sizes.size(1, -2), sizes.size(4, -2));
    return elementCount({saturatedSum(elementCount(sizes.input(0)), sizes.results()), keys});
}

/// Each result sums over the letters that the result lacks.
int64_t einsum(const Sizes& sizes) {
    const auto* given = sizes.node.find<std::string>("equation");
    if (!given || sizes.node.inputs.size() < 2)
        return 0;
    const QStringList sides = toText(*given).remove(u' ').split(QStringLiteral("->"));
    const QStringList terms = sides[0].split(u',');
    std::map<QChar, int64_t> summed;
    for (int input = 0; input < terms.size(); ++input) {
        const QString& term = terms[input];
        for (int i = 0; i < term.size(); ++i) {
            const bool isSummed = sides.size() > 1 ? !sides[1].contains(term[i]) : sides[0].count(term[i]) > 1;
            const bool followsEllipsis = term.first(i).contains(u'.');
            if (term[i].isLetter() && isSummed)
                summed[term[i]] = std::max(summed[term[i]], sizes.size(input, followsEllipsis ? i - term.size() : i));
        }
    }
    Dims factors = {sizes.results()};
    for (const auto& [letter, size] : summed)
        factors.push_back(size);
    return elementCount(factors);
}

/// Counts each stored tensor once. Shapes, indices and masks are not weights.
class ParameterCounter {
public:
    explicit ParameterCounter(const Model& working) : m_working(working) {}

    int64_t newIn(const Graph& graph, const Node& node) {
        int64_t count = 0;
        for (const ValueId input : node.inputs) {
            const Value* value = input == noId ? nullptr : &graph.values[input];
            if (value && value->constant && isWeight(*value->constant) && isStored(graph, *value) &&
                m_seen.insert(value->constant->identity()).second)
                count = saturatedSum(count, value->constant->count());
        }
        return count;
    }

private:
    static bool isWeight(const Tensor& tensor) {
        return tensor.type() != ElementType::Int64 && tensor.type() != ElementType::Bool &&
               tensor.type() != ElementType::String;
    }

    bool isStored(const Graph& graph, const Value& value) const {
        if (value.outer == noId)
            return value.producer == noId || graph.nodes[value.producer].is("Constant");
        const Graph& outer = m_working.graphs[graph.parent.graph];
        return isStored(outer, outer.values[value.outer]);
    }

    const Model& m_working;
    std::unordered_set<const void*> m_seen;
};

int64_t activationBytesOf(const Graph& graph, const Node& node) {
    int64_t bytes = 0;
    for (const ValueId output : node.outputs) {
        if (output != noId && !graph.values[output].constant)
            bytes = saturatedSum(
                bytes, byteCount(graph.values[output].type.element, elementCount(Sizes{graph, node}.of(output))));
    }
    return bytes;
}

using MacRule = int64_t (*)(const Sizes&);

/// Null for a node that multiplies nothing when the model runs.
MacRule macRuleOf(const Graph& graph, const Node& node) {
    static const std::unordered_map<std::string_view, MacRule> macRules = {
        {"Attention", attention},
        {"Conv", convolution<1>},
        {"ConvInteger", convolution<1>},
        {"ConvTranspose", transposedConvolution},
        {"DeformConv", convolution<1>},
        {"Einsum", einsum},
        {"GRU", recurrence},
        {"Gemm", gemm},
        {"LSTM", recurrence},
        {"MatMul", matrixProduct},
        {"MatMulInteger", matrixProduct},
        {"QLinearConv", convolution<3>},
        {"QLinearMatMul", matrixProduct},
        {"RNN", recurrence},
    };
    const auto rule = macRules.find(node.op);
    return rule == macRules.end() || !node.domain.empty() || isFolded(graph, node) ? nullptr : rule->second;
}

} // namespace

int64_t macsOf(const Graph& graph, const Node& node) {
    const MacRule rule = macRuleOf(graph, node);
    return rule ? rule({graph, node}) : 0;
}

bool hasUncountedMacs(const Document& document) {
    return std::ranges::any_of(document.working.graphs, [](const Graph& graph) {
        const auto isOpen = [&](ValueId value) { return value != noId && !graph.values[value].type.dims(); };
        return std::ranges::any_of(graph.nodes, [&](const Node& node) {
            return macRuleOf(graph, node) ? std::ranges::any_of(node.inputs, isOpen) : !node.domain.empty();
        });
    });
}

void countCosts(Document& document) {
    const Model& working = document.working;
    document.costs = NodeTable<Cost>(*document.source);
    ParameterCounter parameters(working);
    for (const Graph& graph : working.graphs) {
        Origin holders;
        for (NodeRef holder = graph.parent; holder.isValid(); holder = working.graphs[holder.graph].parent)
            holders.insert(holders.end(), working.node(holder).origin.begin(), working.node(holder).origin.end());
        for (const Node& node : graph.nodes) {
            const Cost cost{macsOf(graph, node), parameters.newIn(graph, node), activationBytesOf(graph, node)};
            add(document.totalCost, cost);
            Origin bearers = holders;
            bearers.insert(bearers.end(), node.origin.begin(), node.origin.end());
            std::ranges::sort(bearers);
            bearers.erase(std::ranges::unique(bearers).begin(), bearers.end());
            for (const NodeRef bearer : bearers)
                add(document.costs[bearer], cost);
        }
    }
}

} // namespace opscope
