#include "run/integer_inputs.h"

#include <algorithm>
#include <unordered_set>

namespace opscope {
namespace {

constexpr size_t maxChoices = 4;

bool isAnyOf(const Node& node, std::initializer_list<const char*> ops) {
    return std::ranges::any_of(ops, [&](const char* op) { return node.is(op); });
}

/// Whether the elements of `value` come out of the node as they went in.
bool passesOn(const Node& node, ValueId value) {
    return node.is("Concat") ||
           (node.input(0) == value && isAnyOf(node, {"Cast", "Expand", "Flatten", "Gather", "Identity", "Reshape",
                                                     "Slice", "Split", "Squeeze", "Tile", "Transpose", "Unsqueeze"}));
}

std::optional<int64_t> numberIn(const NodeView& view, size_t input) {
    const Tensor* constant = view.known(input);
    if (!constant || constant->count() != 1 || elementBits(constant->type()) == 0)
        return std::nullopt;
    return constant->ints().front();
}

void addChoices(IntegerUse& use, const Graph& graph, const Node& node, ValueId value) {
    if (!isAnyOf(node, {"Equal", "Greater", "GreaterOrEqual", "Less", "LessOrEqual"}))
        return;
    const std::optional<int64_t> bound = numberIn({graph, node}, node.input(0) == value ? 1 : 0);
    if (!bound || *bound > std::numeric_limits<int32_t>::max() || *bound < std::numeric_limits<int32_t>::min())
        return;
    // Half is the other sample rate, and a fair guess at any other setting.
    const int64_t below = *bound > 1 ? *bound / 2 : *bound - 1;
    const std::vector<int64_t> wanted = node.is("Equal") ? std::vector{*bound, *bound > 0 ? below : *bound + 1}
                                                         : std::vector{*bound + 1, *bound, below};
    for (const int64_t choice : wanted) {
        if (std::ranges::count(use.choices, choice) == 0 && use.choices.size() < maxChoices)
            use.choices.push_back(choice);
    }
}

} // namespace

int64_t itemsPicked(const NodeView& view, ValueId value) {
    const Node& node = view.node;
    if (node.is("OneHot") && node.input(0) == value)
        return numberIn(view, 1).value_or(0);
    const bool picks =
        isAnyOf(node, {"Gather", "GatherElements", "Scatter", "ScatterElements"}) || node.op == "GatherBlockQuantized";
    if (!picks || node.input(1) != value || !view.shape(0))
        return 0;
    const auto* axis = node.find<int64_t>("axis");
    return view.sizeOf(0, !axis ? 0 : *axis < 0 ? *axis + view.rankOf(0) : *axis);
}

IntegerUse integerUseOf(const Graph& graph, const std::vector<std::vector<NodeId>>& readers, ValueId input) {
    const ValueType& type = graph.values[input].type;
    const bool isSingle = elementCount(type.dims().value_or(Dims{0})) == 1;
    IntegerUse use;
    if (type.element == ElementType::Bool && isSingle)
        use.choices = {0, 1};
    if (!isInteger(type.element))
        return use;
    std::vector<ValueId> pending = {input};
    std::unordered_set<ValueId> seen = {input, noId};
    while (!pending.empty()) {
        const ValueId value = pending.back();
        pending.pop_back();
        for (const NodeId reader : readers[value]) {
            const Node& node = graph.nodes[reader];
            if (const int64_t items = itemsPicked({graph, node}, value); items > 0)
                use.itemCount = std::min(use.itemCount.value_or(items), items);
            if (isSingle)
                addChoices(use, graph, node, value);
            if (passesOn(node, value))
                std::ranges::copy_if(node.outputs, std::back_inserter(pending),
                                     [&](ValueId output) { return seen.insert(output).second; });
        }
    }
    return use;
}

} // namespace opscope
