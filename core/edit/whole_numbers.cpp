#include "edit/whole_numbers.h"

#include "edit/shaping.h"

#include <algorithm>
#include <cmath>

namespace opscope::rewrite {
namespace {

WholeRange rangeAround(std::initializer_list<double> numbers) {
    return {std::min(numbers), std::max(numbers)};
}

WholeRange combinedRange(const Node& node, const WholeRange& a, const WholeRange& b) {
    if (node.is("Add"))
        return {a.low + b.low, a.high + b.high};
    if (node.is("Sub"))
        return {a.low - b.high, a.high - b.low};
    if (node.is("Mul"))
        return rangeAround({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
    if (node.is("Div"))
        return rangeAround({a.low, a.high, -a.low, -a.high});
    if (node.is("Max"))
        return {std::max(a.low, b.low), std::max(a.high, b.high)};
    if (node.is("Min"))
        return {std::min(a.low, b.low), std::min(a.high, b.high)};
    return rangeAround({a.low, a.high, b.low, b.high});
}

bool comparesOperands(const Node& node) {
    return isOneOf(node, {"Equal", "Greater", "GreaterOrEqual", "Less", "LessOrEqual"});
}

} // namespace

WholeRange WholeRange::of(ElementType type) {
    using enum ElementType;
    const double count = std::ldexp(1, elementBits(type));
    switch (type) {
    case Bool:
        return {0, 1};
    case UInt8:
    case UInt16:
    case UInt32:
    case UInt64:
        return {0, count - 1};
    case Int8:
    case Int16:
    case Int32:
    case Int64:
        return {-count / 2, count / 2 - 1};
    case Float16:
    case Float32:
    case Float64: {
        const double last = std::ldexp(1, type == Float16 ? 11 : type == Float32 ? 24 : 53);
        return {-last, last};
    }
    default:
        return {1, 0};
    }
}

bool holdsEvery(ElementType wide, ElementType narrow) {
    if (isFloating(narrow))
        return (wide == ElementType::Float32 && isHalf(narrow)) ||
               (wide == ElementType::Float64 && (isHalf(narrow) || narrow == ElementType::Float32));
    const WholeRange range = WholeRange::of(narrow);
    return range.low <= range.high && WholeRange::of(wide).contains(range);
}

const std::vector<std::string_view>& wholeNumberOperators() {
    static const auto all = [] {
        std::vector<std::string_view> list = {
            "Abs",    "Add", "ArgMax", "ArgMin",  "Cast",           "Clip", "Concat",
            "CumSum", "Div", "Equal",  "Greater", "GreaterOrEqual", "Less", "LessOrEqual",
            "Max",    "Min", "Mul",    "Neg",     "ReduceSum",      "Sub",  "Where"};
        list.insert(list.end(), movingOperators.begin(), movingOperators.end());
        return list;
    }();
    return all;
}

std::span<const ValueId> wholeOperandsOf(const Node& node) {
    const std::span inputs(node.inputs);
    if (!isOneOf(node, wholeNumberOperators()))
        return {};
    if (isOneOf(node, movingOperators) || isOneOf(node, {"CumSum", "ReduceSum"}))
        return inputs.first(1);
    return node.is("Where") ? inputs.subspan(1) : inputs;
}

bool givesOperandType(const Node& node) {
    return !comparesOperands(node) && !isOneOf(node, {"ArgMax", "ArgMin", "Cast"});
}

WholeRange WholeRanges::of(ValueId value) {
    const ElementType type = m_context.element(value);
    const WholeRange own = WholeRange::of(type);
    if (isFloating(type) || own.low > own.high)
        return {};
    const auto [known, isNew] = m_known.try_emplace(value, own);
    if (!isNew || type == ElementType::Bool || m_known.size() > maxFollowedValues)
        return known->second;
    WholeRange found = own;
    if (m_context.isConstant(value)) {
        if (const Tensor constant = m_context.constant(value); constant.isSmall() && constant.count() > 0) {
            const auto [low, high] = std::ranges::minmax(constant.doubles());
            found = {low, high};
        }
    } else if (const std::optional<Node> node = m_context.producer(value, wholeNumberOperators())) {
        found = resultOf(*node);
        // Whether a sum near the end of 64 bits passes it, a double does not tell.
        if (!isOneOf(*node, {"Clip", "Max", "Min"}) && !WholeRange::of(ElementType::Float64).contains(found))
            found = own;
    }
    return m_known[value] = own.contains(found) ? found : own;
}

bool WholeRanges::isFreeOfOverflow(const Node& node) {
    return WholeRange::of(m_context.element(node.output(0))).contains(resultOf(node));
}

WholeRange WholeRanges::resultOf(const Node& node) {
    if (isOneOf(node, {"ArgMax", "ArgMin", "CumSum", "ReduceSum"}))
        return resultAlongAxes(node);
    const std::span operands = wholeOperandsOf(node);
    WholeRange range = of(operands.front());
    if (node.is("Neg"))
        return {-range.high, -range.low};
    if (node.is("Abs"))
        return {0, std::max(-range.low, range.high)};
    for (size_t i = 1; i < operands.size(); ++i) {
        if (operands[i] != noId)
            range = combinedRange(node.is("Clip") ? Node{.op = i == 1 ? "Max" : "Min"} : node, range, of(operands[i]));
    }
    return range;
}

/// No sum has more summands than the operand has elements.
WholeRange WholeRanges::resultAlongAxes(const Node& node) {
    if (!m_context.type(node.input(0)).shape)
        return {};
    const Dims sizes = m_context.sizes(node.input(0));
    const bool findsPlace = isOneOf(node, {"ArgMax", "ArgMin"});
    const auto count =
        double(findsPlace ? sizes.at(checkedAxis(node.intOr("axis", 0), std::ssize(sizes))) : sizeOf(sizes, 0));
    if (count < 0)
        return {};
    if (findsPlace)
        return {0, count};
    const WholeRange each = of(node.input(0));
    return rangeAround({0, each.low * count, each.high * count});
}

} // namespace opscope::rewrite
