#include "run/integer_inputs.h"

#include "ir/traversal.h"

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

std::optional<int64_t> numberIn(const Graph& graph, ValueId id) {
    if (id == noId)
        return std::nullopt;
    const std::optional<Tensor>& constant = graph.values[id].constant;
    if (!constant || constant->count() != 1 || elementBits(constant->type()) == 0)
        return std::nullopt;
    return constant->ints().front();
}

std::optional<int64_t> itemsPicked(const Graph& graph, const Node& node, ValueId value) {
    if (node.is("OneHot") && node.input(0) == value)
        return numberIn(graph, node.input(1));
    const bool picks =
        isAnyOf(node, {"Gather", "GatherElements", "ScatterElements"}) || node.op == "GatherBlockQuantized";
    if (!picks || node.input(1) != value || node.input(0) == noId)
        return std::nullopt;
    const std::optional<std::vector<Dim>>& shape = graph.values[node.input(0)].type.shape;
    const auto* given = node.find<int64_t>("axis");
    const int64_t rank = shape ? std::ssize(*shape) : 0;
    const int64_t axis = !given ? 0 : *given < 0 ? *given + rank : *given;
    if (axis < 0 || axis >= rank || !(*shape)[axis].isKnown())
        return std::nullopt;
    return (*shape)[axis].size;
}

void addChoices(IntegerUse& use, const Graph& graph, const Node& node, ValueId value) {
    if (!isAnyOf(node, {"Equal", "Greater", "GreaterOrEqual", "Less", "LessOrEqual"}))
        return;
    const std::optional<int64_t> bound = numberIn(graph, node.input(node.input(0) == value ? 1 : 0));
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

IntegerUse useOf(const Graph& graph, const std::vector<std::vector<NodeId>>& readers, ValueId input) {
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
            if (const std::optional<int64_t> items = itemsPicked(graph, node, value); items && *items > 0)
                use.itemCount = std::min(use.itemCount.value_or(*items), *items);
            if (isSingle)
                addChoices(use, graph, node, value);
            if (passesOn(node, value))
                std::ranges::copy_if(node.outputs, std::back_inserter(pending),
                                     [&](ValueId output) { return seen.insert(output).second; });
        }
    }
    return use;
}

} // namespace

std::vector<IntegerUse> integerUses(const Graph& graph) {
    const std::vector<std::vector<NodeId>> readers = readersOf(graph);
    std::vector<IntegerUse> uses(graph.inputs.size());
    std::ranges::transform(graph.inputs, uses.begin(), [&](ValueId input) { return useOf(graph, readers, input); });
    return uses;
}

} // namespace opscope
