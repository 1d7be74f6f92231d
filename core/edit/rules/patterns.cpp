// Puts operators back together that an exporter has spelt out. Each form starts at the node that marks its pattern.
#include "edit/rule.h"
#include "edit/shaping.h"
#include "ops/readers/reduce.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace opscope::rewrite {
namespace {

constexpr std::array<std::string_view, 4> polynomialOperators = {"Add", "Div", "Mul", "Pow"};

/// The kernels compute these two in float32, which for any wider type would lose digits.
bool isPatternType(ElementType type) {
    return type == ElementType::Float32 || type == ElementType::Float16;
}

/// The one element of a constant that gives `beside` no further axis.
std::optional<double> loneNumber(const RewriteContext& context, ValueId value, ValueId beside) {
    if (!context.isConstant(value) || context.constant(value).count() != 1 ||
        (context.rank(value) > 0 && context.rank(value) > context.rank(beside)))
        return std::nullopt;
    return context.constant(value).doubles()[0];
}

/// Whether the two are the same number, once rounded a few times in this type.
bool roundsAlike(double first, double second, ElementType type) {
    return std::abs(first - second) <= std::abs(second) * (type == ElementType::Float16 ? 1e-3 : 3e-7);
}

/// Coefficients by the powers of two values: an activation's input, and what its curve gives.
using GatePolynomial = std::map<std::pair<int, int>, double>;

GatePolynomial productOf(const GatePolynomial& first, const GatePolynomial& second) {
    GatePolynomial product;
    for (const auto& [a, one] : first) {
        for (const auto& [b, other] : second)
            product[{a.first + b.first, a.second + b.second}] += one * other;
    }
    return product;
}

/// Reads arithmetic as a polynomial, so that one form knows all the orders and groupings in which exporters spell it.
class PolynomialReader {
public:
    PolynomialReader(RewriteContext& context, ValueId x, ValueId curve) : m_context(context), m_x(x), m_curve(curve) {}

    /// Nothing if the value depends on anything else, or takes too many nodes.
    std::optional<GatePolynomial> read(ValueId value) {
        constexpr size_t maxNodes = 10;
        if (value == m_x || value == m_curve)
            return GatePolynomial{{{int(value == m_x), int(value == m_curve)}, 1}};
        if (const std::optional<double> number = loneNumber(m_context, value, m_x))
            return GatePolynomial{{{0, 0}, *number}};
        const std::optional<Node> node = m_context.producer(value, polynomialOperators);
        if (!node || m_nodes.size() == maxNodes)
            return std::nullopt;
        m_nodes.push_back(*node);
        const std::optional<GatePolynomial> first = read(node->input(0));
        std::optional<GatePolynomial> second = first ? read(node->input(1)) : std::nullopt;
        if (!second)
            return std::nullopt;
        if (node->is("Mul"))
            return productOf(*first, *second);
        if (node->is("Add")) {
            for (const auto& [powers, coefficient] : *first)
                (*second)[powers] += coefficient;
            return second;
        }
        const double number = loneNumber(m_context, node->input(1), m_x).value_or(0);
        if (node->is("Div") && number != 0)
            return productOf(*first, {{{0, 0}, 1 / number}});
        if (node->is("Pow") && (number == 2 || number == 3))
            return productOf(*first, number == 2 ? *first : productOf(*first, *first));
        return std::nullopt;
    }

    bool reads(ValueId value, const GatePolynomial& wanted) {
        const std::optional<GatePolynomial> found = read(value);
        return found && std::ranges::equal(*found, wanted, [this](const auto& a, const auto& b) {
                   return a.first == b.first && roundsAlike(a.second, b.second, m_context.element(m_x));
               });
    }

    void coverNodes() const {
        for (const Node& node : m_nodes)
            m_context.cover(node);
    }

private:
    RewriteContext& m_context;
    ValueId m_x;
    ValueId m_curve;
    std::vector<Node> m_nodes;
};

/// The value, and those that it is computed from by a few steps of arithmetic, the nearest first.
std::vector<ValueId> arithmeticSources(RewriteContext& context, ValueId value) {
    constexpr size_t maxSources = 6;
    std::vector<ValueId> sources = {value};
    for (size_t next = 0; next < sources.size() && sources.size() < maxSources; ++next) {
        for (const ValueId input : context.producer(sources[next], polynomialOperators).value_or(Node()).inputs) {
            if (!context.isConstant(input) && std::ranges::count(sources, input) == 0)
                sources.push_back(input);
        }
    }
    return sources;
}

/// Follows the curve's result to the node that gives `whole` of it and of `x`, and moves the patch there.
bool moveToEndOfGate(RewriteContext& context, ValueId x, const GatePolynomial& whole) {
    constexpr int maxSteps = 3;
    const ValueId curve = context.node().output(0);
    ValueId last = curve;
    for (int step = 0; step < maxSteps; ++step) {
        const std::optional<Node> next = context.soleReader(last, polynomialOperators);
        if (!next)
            return false;
        last = next->output(0);
        if (PolynomialReader reader(context, x, curve); reader.reads(last, whole)) {
            reader.coverNodes();
            context.moveTo(*next);
            context.roundOtherwise();
            return true;
        }
    }
    return false;
}

/// For the activation that is `whole` of its input, where the patch's node is a curve over `argument` of that input.
bool joinGate(RewriteContext& context, const GatePolynomial& argument, const GatePolynomial& whole, Node joined) {
    const ValueId start = context.node().input(0);
    if (context.opset() < joined.opset || !isPatternType(context.element(start)))
        return false;
    for (const ValueId x : arithmeticSources(context, start)) {
        if (PolynomialReader reader(context, x, noId);
            reader.reads(start, argument) && moveToEndOfGate(context, x, whole)) {
            reader.coverNodes();
            joined.inputs = {x};
            return context.finish(context.node(), context.addChanged(std::move(joined)));
        }
    }
    return false;
}

bool joinGelu(RewriteContext& context, const Node& node) {
    const GatePolynomial whole = {{{1, 0}, 0.5}, {{1, 1}, 0.5}};
    if (node.is("Erf"))
        return joinGate(context, {{{1, 0}, 1 / std::numbers::sqrt2}}, whole, {.op = "Gelu", .opset = 20});
    const double slope = std::sqrt(2 / std::numbers::pi);
    return joinGate(context, {{{1, 0}, slope}, {{3, 0}, slope * 0.044715}}, whole,
                    {.op = "Gelu", .opset = 20, .attributes = {{"approximate", std::string("tanh")}}});
}

bool joinHardSwish(RewriteContext& context, const Node& node) {
    const Node joined{.op = "HardSwish", .opset = 14};
    if (node.is("HardSigmoid")) {
        return roundsAlike(node.floatOr("alpha", 0.2F), 1.0 / 6, ElementType::Float32) &&
               node.floatOr("beta", 0.5F) == 0.5F && joinGate(context, {{{1, 0}, 1}}, {{{1, 1}, 1}}, joined);
    }
    const NodeView clip = context.view(node);
    const double top = clip.number("max", 2, 0);
    return clip.number("min", 1, -1) == 0 && (top == 6 || top == 1) &&
           joinGate(context, {{{0, 0}, top / 2}, {{1, 0}, top / 6}}, {{{1, 1}, 1 / top}}, joined);
}

bool joinSwish(RewriteContext& context, const Node& node) {
    const GatePolynomial whole = {{{1, 1}, 1}};
    const std::optional<Node> scaling = context.producer(node.input(0), {"Mul"});
    if (joinGate(context, {{{1, 0}, 1}}, whole, {.op = "Swish", .opset = 24}))
        return true;
    for (const ValueId input : scaling.value_or(Node()).inputs) {
        if (const std::optional<double> alpha = loneNumber(context, input, scaling->output(0)))
            return joinGate(context, {{{1, 0}, *alpha}}, whole,
                            {.op = "Swish", .opset = 24, .attributes = {{"alpha", static_cast<float>(*alpha)}}});
    }
    return false;
}

/// For a node of two inputs, one of which is `known`.
ValueId otherInput(const Node& node, ValueId known) {
    return node.input(0) == known ? node.input(1) : node.input(0);
}

/// A value over the root of the mean of its squares along its last axes.
struct RootMeanSquare {
    ValueId x = noId;
    int64_t axis = 0; ///< The first of those, counted from the end.
    float epsilon = 0;
};

/// The first of the last axes that the mean is taken along, counted from the end; 0 if they are others.
int64_t trailingAxis(const RewriteContext& context, const Node& mean) {
    const ReducedAxes reduced = readReduce(context.view(mean));
    const int64_t rank = context.rank(mean.input(0));
    const int64_t count = std::ssize(reduced.axes);
    return reduced.keepsDims && std::ranges::is_permutation(reduced.axes, axesFrom(rank - count, rank)) ? -count : 0;
}

/// From the Sqrt back to the value, and on to the quotient, where the patch then is.
std::optional<RootMeanSquare> followRootMeanSquare(RewriteContext& context) {
    const ValueId root = context.node().output(0);
    const std::optional<Node> sum = context.takeProducer(context.node().input(0), {"Add"});
    if (!sum || !isPatternType(context.element(root)))
        return std::nullopt;
    const ValueId variance = sum->input(context.isConstant(sum->input(0)) ? 1 : 0);
    const std::optional<double> epsilon = loneNumber(context, otherInput(*sum, variance), variance);
    const std::optional<Node> mean = context.takeProducer(variance, {"ReduceMean"});
    const std::optional<Node> square = mean ? context.takeProducer(mean->input(0), {"Mul", "Pow"}) : std::nullopt;
    if (!epsilon || !square || trailingAxis(context, *mean) == 0)
        return std::nullopt;
    const ValueId x = square->input(0);
    if (square->is("Mul") ? square->input(1) != x : loneNumber(context, square->input(1), x) != 2)
        return std::nullopt;
    std::optional<Node> last = context.soleReader(root, {"Div", "Reciprocal"});
    if (!last || last->inputs.back() != root)
        return std::nullopt;
    if (last->is("Reciprocal") || loneNumber(context, last->input(0), x) == 1) {
        const ValueId inverse = last->output(0);
        context.cover(*last);
        if (last = context.soleReader(inverse, {"Mul"}); !last || otherInput(*last, inverse) != x)
            return std::nullopt;
    } else if (last->input(0) != x) {
        return std::nullopt;
    }
    context.moveTo(*last);
    return RootMeanSquare{x, trailingAxis(context, *mean), static_cast<float>(*epsilon)};
}

/// If the patch's result goes only into this operator, with a weight of these sizes: moves on, and gives the weight.
ValueId followAffineStep(RewriteContext& context, std::string_view op, const Dims& sizes) {
    const ValueId result = context.node().output(0);
    const std::optional<Node> step = context.soleReader(result, {op});
    const ValueId weight = step ? otherInput(*step, result) : noId;
    if (!context.isStored(weight) || context.rank(weight) > context.rank(result))
        return noId;
    const Dims own = context.dims(weight);
    if (own.size() < sizes.size() || elementCount(own) != elementCount(sizes) ||
        !std::equal(sizes.rbegin(), sizes.rend(), own.rbegin()))
        return noId;
    context.moveTo(*step);
    return reshape(context, weight, sizes);
}

bool finishNorm(RewriteContext& context, const RootMeanSquare& norm, Node joined) {
    const Dims all = context.sizes(norm.x);
    const Dims sizes(all.end() + norm.axis, all.end());
    if (sizeOf(sizes, 0) < 1)
        declineOpenSize();
    ValueId gain = followAffineStep(context, "Mul", sizes);
    if (gain == noId)
        gain = context.store(Tensor::splat(context.constant(context.number(1, norm.x)), sizes), "scale");
    joined.inputs = {norm.x, gain};
    if (joined.is("LayerNormalization"))
        setInput(joined, 2, followAffineStep(context, "Add", sizes));
    joined.attributes = {{"axis", norm.axis}, {"epsilon", norm.epsilon}};
    context.roundOtherwise();
    return context.finish(context.node(), context.addChanged(std::move(joined)));
}

bool joinLayerNorm(RewriteContext& context, const Node& /*node*/) {
    const Node joined{.op = "LayerNormalization", .opset = 17};
    std::optional<RootMeanSquare> norm = context.opset() < joined.opset ? std::nullopt : followRootMeanSquare(context);
    const std::optional<Node> centring = norm ? context.takeProducer(norm->x, {"Sub"}) : std::nullopt;
    const std::optional<Node> mean = centring ? context.takeProducer(centring->input(1), {"ReduceMean"}) : std::nullopt;
    if (!mean || mean->input(0) != centring->input(0) || trailingAxis(context, *mean) != norm->axis)
        return false;
    norm->x = mean->input(0);
    return finishNorm(context, *norm, joined);
}

bool joinRmsNorm(RewriteContext& context, const Node& /*node*/) {
    const Node joined{.op = "RMSNormalization", .opset = 23};
    const auto norm = context.opset() < joined.opset ? std::nullopt : followRootMeanSquare(context);
    return norm && finishNorm(context, *norm, joined);
}

} // namespace

Rules patternRules() {
    return {{.id = "join-gelu",
             .summary = QT_TRANSLATE_NOOP("opscope::Text", "Arithmetic around Erf or Tanh as Gelu"),
             .operators = {"Erf", "Tanh"},
             .forms = {joinGelu},
             .parts = {"Add", "Div", "Erf", "Mul", "Pow", "Tanh"}},
            {.id = "join-hard-swish",
             .summary = QT_TRANSLATE_NOOP("opscope::Text", "A value times its hard sigmoid as HardSwish"),
             .operators = {"Clip", "HardSigmoid"},
             .forms = {joinHardSwish},
             .parts = {"Add", "Clip", "Div", "HardSigmoid", "Mul"}},
            {.id = "join-swish",
             .summary = QT_TRANSLATE_NOOP("opscope::Text", "A value times its Sigmoid as Swish"),
             .operators = {"Sigmoid"},
             .forms = {joinSwish},
             .parts = {"Mul", "Sigmoid"}},
            {.id = "join-norm",
             .summary =
                 QT_TRANSLATE_NOOP("opscope::Text", "Means and arithmetic as LayerNormalization or RMSNormalization"),
             .operators = {"Sqrt"},
             .forms = {joinLayerNorm, joinRmsNorm},
             .parts = {"Add", "Div", "Mul", "Pow", "Reciprocal", "ReduceMean", "Sqrt", "Sub"}}};
}

} // namespace opscope::rewrite
