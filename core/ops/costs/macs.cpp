#include "ops/costs/macs.h"

#include "ir/traversal.h"
#include "ops/contrib/attention_sizes.h"
#include "ops/contrib/contrib_rules.h"
#include "ops/contrib/standard_twin.h"
#include "ops/readers/einsum.h"
#include "ops/schema/catalogue.h"

#include <unordered_map>

namespace opscope {
namespace {

/// A node's shapes, in which an omitted input is empty.
struct Extents : NodeView {
    static SizeExpr countOf(const ValueType& of) { return of.shape ? elementCountOf(*of.shape) : SizeExpr(); }

    SizeExpr elements(size_t input) const { return has(input) ? countOf(type(input)) : 0; }
    SizeExpr results() const {
        return node.output(0) == noId ? SizeExpr() : countOf(graph.values[node.output(0)].type);
    }

    /// The product of the sizes from `first` to before `end`; a negative axis counts from the end.
    SizeExpr span(size_t input, int64_t first, std::optional<int64_t> end = {}) const {
        if (!has(input))
            return 0;
        if (!shape(input))
            return {};
        const Shape& sizes = *shape(input);
        const auto place = [&](int64_t axis) { return axis < 0 ? axis + std::ssize(sizes) : axis; };
        const int64_t from = place(first);
        const int64_t to = place(end.value_or(std::ssize(sizes)));
        if (from < 0 || from > to || to > std::ssize(sizes))
            return {};
        return elementCountOf(Shape(sizes.begin() + from, sizes.begin() + to));
    }

    SizeExpr size(size_t input, int64_t axis) const {
        return axis == -1 ? span(input, -1) : span(input, axis, axis + 1);
    }
    /// How many vectors lie along the last axis.
    SizeExpr rows(size_t input) const { return span(input, 0, -1); }
};

template <size_t Weights>
SizeExpr convolutionMacs(const Extents& of) {
    return of.results() * of.span(Weights, 1);
}

SizeExpr transposedConvolutionMacs(const Extents& of) {
    return of.elements(0) * of.span(1, 1);
}

SizeExpr matMulMacs(const Extents& of) {
    // A weight has the shared size as a number, where the other factor may have a symbol.
    const bool isVector = of.shape(1) && of.shape(1)->size() == 1;
    const SizeExpr shared = of.size(1, isVector ? 0 : -2);
    return of.results() * (shared.number() ? shared : of.size(0, -1));
}

SizeExpr quantizedMatMulMacs(const Extents& of) {
    return of.results() * of.size(0, -1);
}

SizeExpr gemmMacs(const Extents& of) {
    const SizeExpr shared = of.size(1, of.node.intOr("transB", 0) != 0 ? 1 : 0);
    return of.results() * (shared.number() ? shared : of.size(0, of.node.intOr("transA", 0) != 0 ? 0 : 1));
}

SizeExpr recurrenceMacs(const Extents& of) {
    return of.rows(0) * (of.elements(1) + of.elements(2));
}

/// Each query meets each key, and each result sums over the values.
SizeExpr attentionMacs(const Extents& of) {
    return (of.elements(0) + of.results()) * (of.size(1, -2) + of.size(4, -2));
}

/// Each token writes to the state, and each head of the query reads it. A delta rule reads it before it writes.
SizeExpr linearAttentionMacs(const Extents& of) {
    const SizeExpr keySize = floorDiv(of.size(0, -1), of.intAttribute("q_num_heads"));
    const int64_t passes = of.stringAttribute("update_rule").ends_with("delta") ? 2 : 1;
    return (of.elements(2) * passes + of.results()) * keySize;
}

/// Each result sums over the letters that the result lacks.
SizeExpr einsumMacs(const Extents& of) {
    if (of.node.inputs.size() < 2)
        return 0;
    const Equation equation = readEinsum(of);
    std::map<char, SizeExpr> summed;
    for (size_t input = 0; input < equation.inputs.size(); ++input) {
        const std::string& term = equation.inputs[input];
        for (int64_t i = 0; i < std::ssize(term); ++i) {
            if (term[i] == Equation::ellipsis || equation.result.find(term[i]) != std::string::npos)
                continue;
            const bool followsEllipsis = term.rfind(Equation::ellipsis, i) != std::string::npos;
            const SizeExpr size = of.size(input, followsEllipsis ? i - std::ssize(term) : i);
            if (SizeExpr& known = summed[term[i]]; known.isUnknown() || known.number() == 1 || size.number() > 1)
                known = size;
        }
    }
    SizeExpr macs = of.results();
    for (const auto& [letter, size] : summed)
        macs = macs * size;
    return macs;
}

/// Each row of features meets all the coefficients, and all the support vectors.
SizeExpr linearModelMacs(const Extents& of) {
    int64_t weights = 0;
    for (const char* name : {"coefficients", "support_vectors"}) {
        if (const auto* numbers = of.node.find<std::vector<float>>(name))
            weights += std::ssize(*numbers);
    }
    return of.rows(0) * weights;
}

/// Each token goes through `k` of the experts.
SizeExpr expertMacs(const Extents& of) {
    SizeExpr ofOneExpert = 0;
    for (const char* name : {"fc1_experts_weights", "fc2_experts_weights", "fc3_experts_weights"})
        ofOneExpert = ofOneExpert + of.span(of.inputIndex(name), 1);
    if (of.node.op == "QMoE")
        ofOneExpert = floorDiv(ofOneExpert * 8, of.intAttribute("expert_weight_bits"));
    return of.rows(0) * of.intAttribute("k") * ofOneExpert;
}

/// The memory is projected once. Each step projects its query, scores the memory, sums it and projects the result.
SizeExpr attendingLstmMacs(const Extents& of) {
    const auto input = [&](const char* name) { return of.inputIndex(name); };
    const SizeExpr perPlace = of.elements(input("V")) + of.size(1, 0) * of.size(input("M"), 2);
    const SizeExpr perStep = of.elements(input("QW")) + of.elements(input("AW")) + of.size(input("M"), 1) * perPlace;
    return recurrenceMacs(of) + of.rows(0) * perStep + of.rows(input("M")) * of.elements(input("MW"));
}

/// Without the tokens that attend to all others.
template <size_t Weights>
SizeExpr windowedAttentionMacs(const Extents& of) {
    const SizeExpr keys = minOf(SizeExpr(2) * of.intAttribute("window") + 1, of.size(0, 1));
    return of.rows(0) * of.elements(Weights) + of.elements(0) * 2 * keys;
}

/// Inputs decide whether the keys are projected or come from the cache.
SizeExpr projectedQueryMacs(const Extents& of) {
    return of.rows(0) * of.elements(2);
}

SizeExpr gatedBiasMacs(const Extents& of) {
    return of.elements(0) * of.size(of.inputIndex("weight"), 1);
}

SizeExpr wordConvolutionMacs(const Extents& of) {
    return of.size(0, 0) * maxOf(of.size(0, 1) - of.size(1, 2) + 1, 1) * of.elements(1);
}

SizeExpr compiledGraphMacs(const Extents& /*of*/) {
    return {};
}

SizeExpr contribAttentionMacs(const Extents& of, const contrib::AttentionSizes& sizes) {
    SizeExpr keys = sizes.keepsCache ? SizeExpr(sizes.pastKeys) : sizes.pastKeys + sizes.newKeys;
    // The tokens of all sequences lie in one row, and each attends only within its own.
    if (const size_t offsets = of.inputIndex("token_offset"); of.has(offsets))
        keys = of.size(offsets, 1);
    const SizeExpr perHead =
        keys * (sizes.headSize + sizes.valueHeadSize) + sizes.inputWidth * (sizes.headSize * 2 + sizes.valueHeadSize);
    return sizes.batch * sizes.queries * sizes.heads * perHead;
}

struct MacRule {
    SizeExpr (*count)(const Extents&);
    bool isLowerBound = false;
};

using MacRules = std::unordered_map<std::string_view, MacRule>;

/// Of all of ONNX's domains.
const MacRules& standardMacRules() {
    static const MacRules rules = {
        {"Attention", {attentionMacs}},
        {"CausalConvWithState", {convolutionMacs<1>}},
        {"Conv", {convolutionMacs<1>}},
        {"ConvInteger", {convolutionMacs<1>}},
        {"ConvTranspose", {transposedConvolutionMacs}},
        {"DeformConv", {convolutionMacs<1>}},
        {"Einsum", {einsumMacs}},
        {"FlexAttention", {attentionMacs}},
        {"GRU", {recurrenceMacs}},
        {"Gemm", {gemmMacs}},
        {"LSTM", {recurrenceMacs}},
        {"LinearAttention", {linearAttentionMacs}},
        {"LinearClassifier", {linearModelMacs}},
        {"LinearRegressor", {linearModelMacs}},
        {"MatMul", {matMulMacs}},
        {"MatMulInteger", {matMulMacs}},
        {"QLinearConv", {convolutionMacs<3>}},
        {"QLinearMatMul", {quantizedMatMulMacs}},
        {"RNN", {recurrenceMacs}},
        {"SVMClassifier", {linearModelMacs}},
        {"SVMRegressor", {linearModelMacs}},
    };
    return rules;
}

/// Those that are neither an attention over a list of keys nor a standard operator in another form.
const MacRules& contribMacRules() {
    static const MacRules rules = {
        {"AttnLSTM", {attendingLstmMacs}},
        {"CausalConvWithState", {convolutionMacs<1>}},
        {"DecoderAttention", {projectedQueryMacs, true}},
        {"EPContext", {compiledGraphMacs}},
        {"GatedRelativePositionBias", {gatedBiasMacs}},
        {"LinearAttention", {linearAttentionMacs}},
        {"LongformerAttention", {windowedAttentionMacs<1>, true}},
        {"MoE", {expertMacs}},
        {"QMoE", {expertMacs}},
        {"QOrderedLongformerAttention", {windowedAttentionMacs<2>, true}},
        {"Snpe", {compiledGraphMacs}},
        {"WordConvEmbedding", {wordConvolutionMacs}},
    };
    return rules;
}

std::optional<NodeMacs> macsByRule(const MacRules& rules, std::string_view key, const NodeView& view) {
    const auto rule = rules.find(key);
    if (rule == rules.end())
        return std::nullopt;
    return NodeMacs{rule->second.count({view}), rule->second.isLowerBound};
}

NodeMacs contribMacs(const NodeView& view) {
    if (std::optional<NodeMacs> own = macsByRule(contribMacRules(), contrib::keyOf(view.node), view))
        return std::move(*own);
    if (const std::optional<contrib::AttentionSizes> sizes = contrib::readAttention(view))
        return {contribAttentionMacs({view}, *sizes)};
    const std::optional<contrib::StandardTwin> twin = contrib::readTwin(view);
    return twin ? macsByRule(standardMacRules(), twin->node().op, twin->view()).value_or(NodeMacs()) : NodeMacs();
}

} // namespace

NodeMacs macsOf(const NodeView& view, bool hasFault) {
    const Node& node = view.node;
    if (isFolded(view.graph, node))
        return {};
    const OperatorSchema* schema = findSchema(node);
    if (!schema || (hasFault && schema->isContrib()))
        return {SizeExpr()};
    try {
        return schema->isContrib() ? contribMacs(view)
                                   : macsByRule(standardMacRules(), node.op, view).value_or(NodeMacs());
    } catch (const Error&) {
        return {SizeExpr()}; // A malformed node has a verdict of its own.
    }
}

std::optional<int64_t> unpackedCount(const NodeView& view, size_t input) {
    const std::string& op = view.node.op;
    if (view.node.domain != "com.microsoft")
        return std::nullopt;
    if (op == "QMoE" && parameterAt(findSchema(view.node)->inputs, input)->name.ends_with("_experts_weights"))
        return floorDiv(Extents{view}.elements(input) * 8, view.intAttribute("expert_weight_bits")).number();
    const bool isMatrix = input == 1 && (op == "MatMulNBits" || op == "MatMulBnb4" || op == "MatMulFpQ4");
    if (!isMatrix && (input != 0 || op != "GatherBlockQuantized"))
        return std::nullopt;
    const std::optional<contrib::StandardTwin> twin = contrib::readTwin(view);
    return twin ? Extents{twin->view()}.elements(input).number() : std::nullopt;
}

} // namespace opscope
