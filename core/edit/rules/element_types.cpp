// Has nodes work in another element type, where each number that they can meet is the same in it.
#include "edit/rule.h"
#include "edit/shaping.h"
#include "edit/whole_numbers.h"

#include <algorithm>
#include <ranges>

namespace opscope::rewrite {
namespace {

/// A longer row of moves stays as it is.
constexpr size_t maxMovesAroundCast = 8;

/// A copy that shares neither the name nor the results.
Node copyWithInput(const Node& node, size_t index, ValueId input) {
    Node copy{.op = node.op, .opset = node.opset, .inputs = node.inputs, .attributes = node.attributes};
    copy.inputs[index] = input;
    return copy;
}

/// At a Cast after nodes that only move elements, and that nothing else reads.
bool castBeforeMoves(RewriteContext& context, const Node& node) {
    std::vector<Node> moves;
    ValueId x = node.input(0);
    while (moves.size() < maxMovesAroundCast && context.readCount(x) == 1) {
        std::optional<Node> move = context.takeProducer(x, movingOperators);
        if (!move)
            break;
        x = moves.emplace_back(std::move(*move)).input(0);
    }
    // A table would be stored again in the other type, and a text that is not picked need not be a number.
    if (moves.empty() || context.isConstant(x) || context.element(x) == ElementType::String)
        return false;
    x = context.addChanged(copyWithInput(node, 0, x));
    for (const Node& move : moves | std::views::reverse)
        x = context.addChanged(copyWithInput(move, 0, x));
    return context.finish(node, x);
}

bool castAfterMoves(RewriteContext& context, const Node& node) {
    const Node conversion = copyWithInput(node, 0, node.input(0)); // `node` is another once the patch moves.
    ValueId x = node.input(0);
    for (size_t count = 0; count < maxMovesAroundCast; ++count) {
        const ValueId result = context.node().output(0);
        const std::optional<Node> move = context.soleReader(result, movingOperators);
        if (!move || move->input(0) != result)
            break;
        x = context.addChanged(copyWithInput(*move, 0, x));
        context.moveTo(*move);
    }
    return x != conversion.input(0) &&
           context.finish(context.node(), context.addChanged(copyWithInput(conversion, 0, x)));
}

/// Builds arithmetic on whole numbers anew in another type, back to where its numbers are not proved to fit.
class Retyping {
public:
    Retyping(RewriteContext& context, ElementType type) : m_context(context), m_ranges(context), m_type(type) {}

    /// Whether the node gives the same with its operands in the other type.
    bool takes(const Node& node) {
        const std::span operands = wholeOperandsOf(node);
        // In floats, a quotient is not cut off, and a product may be -0.
        if (operands.empty() || (isFloating(m_type) && isOneOf(node, {"Div", "Mul", "Neg"})) ||
            !std::ranges::all_of(operands, [this](ValueId operand) { return operand == noId || fits(operand); }))
            return false;
        const ElementType result = m_context.element(node.output(0));
        if (node.is("Cast")) // What a narrower integer makes of a number beyond it depends on where that comes from.
            return result != ElementType::String &&
                   (!isInteger(result) || WholeRange::of(result).contains(m_ranges.of(operands.front())));
        return !givesOperandType(node) || (fits(node.output(0)) && m_ranges.isFreeOfOverflow(node));
    }

    /// The node must be one that it takes.
    ValueId rebuild(const Node& node) {
        Node copy = copyWithInput(node, 0, node.input(0));
        for (const ValueId& operand : wholeOperandsOf(node))
            copy.inputs[&operand - node.inputs.data()] = operand == noId ? noId : converted(operand);
        if (node.is("Cast") && m_context.element(node.output(0)) == m_type)
            return copy.input(0);
        return m_context.addChanged(std::move(copy));
    }

    /// The value's numbers must fit.
    ValueId converted(ValueId value) {
        if (const auto known = m_converted.find(value); known != m_converted.end())
            return known->second;
        ValueId result = noId;
        const bool isStart =
            m_context.isConstant(value) || m_context.element(value) == m_type || ++m_count > maxFollowedValues;
        const std::optional<Node> node = isStart ? std::nullopt : m_context.producer(value, wholeNumberOperators());
        if (node && (node->is("Cast") || givesOperandType(*node)) && takes(*node) &&
            (!node->is("Cast") || m_context.element(value) != ElementType::Bool)) {
            m_context.cover(*node);
            result = node->is("Cast") ? converted(node->input(0)) : rebuild(*node);
        } else {
            result = cast(m_context, value, m_type);
        }
        return m_converted[value] = result;
    }

private:
    /// Accelerators compute float32 in half precision, which counts only so far. A table keeps its type.
    bool fits(ValueId value) {
        const WholeRange room = WholeRange::of(isFloating(m_type) ? ElementType::Float16 : m_type);
        return room.contains(m_ranges.of(value)) &&
               (!m_context.isConstant(value) || m_context.constant(value).isSmall());
    }

    RewriteContext& m_context;
    WholeRanges m_ranges;
    ElementType m_type;
    std::unordered_map<ValueId, ValueId> m_converted;
    size_t m_count = 0;
};

/// An index beyond its axis is an error, so along an axis of a known size all that are right fit.
bool withNarrowIndices(RewriteContext& context, const Node& node) {
    if (!isOneOf(node, {"Gather", "GatherElements", "ScatterElements"}) ||
        context.element(node.input(1)) != ElementType::Int64)
        return false;
    const NodeView view = context.view(node);
    if (view.sizeOf(0, checkedAxis(node.intOr("axis", 0), view.rankOf(0))) < 0)
        return false;
    Node changed = node;
    const bool isProved = WholeRange::of(ElementType::Int32).contains(WholeRanges(context).of(node.input(1)));
    changed.inputs[1] = isProved ? Retyping(context, ElementType::Int32).converted(node.input(1))
                                 : cast(context, node.input(1), ElementType::Int32);
    context.put(std::move(changed));
    return true;
}

template <ElementType type>
bool inOtherType(RewriteContext& context, const Node& node) {
    const std::span operands = wholeOperandsOf(node);
    if (operands.empty() || isFloating(context.element(operands.front())) || context.element(operands.front()) == type)
        return false;
    Retyping retyping(context, type);
    return retyping.takes(node) &&
           context.finish(node, cast(context, retyping.rebuild(node), context.element(node.output(0))));
}

} // namespace

Rules elementTypeRules() {
    std::vector<std::string_view> indexing = wholeNumberOperators();
    indexing.emplace_back("ScatterElements");
    return {
        {.id = "move-cast",
         .summary = QT_TRANSLATE_NOOP("opscope::Text", "A Cast on the other side of the nodes that only move elements"),
         .operators = {"Cast"},
         .forms = {castBeforeMoves, castAfterMoves},
         .parts = {movingOperators.begin(), movingOperators.end()}},
        {.id = "integer-types",
         .summary =
             QT_TRANSLATE_NOOP("opscope::Text", "Whole numbers as int32 or float32, where they are proved to fit"),
         .operators = std::move(indexing),
         .forms = {withNarrowIndices, inOtherType<ElementType::Int32>, inOtherType<ElementType::Float32>}}};
}

} // namespace opscope::rewrite
