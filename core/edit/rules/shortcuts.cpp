// Lets a node read past the one before it: a move after a move, a Cast back, and an Expand that broadcasting does
// anyway.
#include "edit/rule.h"
#include "edit/shaping.h"
#include "edit/whole_numbers.h"

#include <algorithm>

namespace opscope::rewrite {
namespace {

/// A longer row takes several turns.
constexpr int maxShortcut = 16;

bool withFirstInput(RewriteContext& context, Node node, ValueId input) {
    node.inputs[0] = input;
    context.put(std::move(node));
    return true;
}

/// Whether the shape that it asks for means the same for any input of as many elements.
bool copiesNoSize(const RewriteContext& context, const Node& reshape) {
    if (reshape.input(1) == noId)
        return false;
    if (context.isConstant(reshape.input(1)))
        return std::ranges::count(context.view(reshape).integers("shape", 1), 0) == 0;
    const Terms* terms = context.termsOf(reshape.input(1));
    return terms && std::ranges::all_of(
                        *terms, [](const Term& term) { return term.number() == -1 || isAtLeast(term.value, 1); });
}

bool reshapeOnce(RewriteContext& context, const Node& node) {
    ValueId x = node.input(0);
    for (int count = 0; count < maxShortcut; ++count) {
        const std::optional<Node> before = context.takeProducer(x, reshapingOperators);
        if (!before)
            break;
        x = before->input(0);
    }
    return x != node.input(0) && copiesNoSize(context, node) && withFirstInput(context, node, x);
}

bool transposeOnce(RewriteContext& context, const Node& node) {
    if (!context.producer(node.input(0), {"Transpose"}))
        return false;
    Node merged = node;
    Dims order = permutationOf(context, node);
    for (int count = 0; count < maxShortcut; ++count) {
        const std::optional<Node> before = context.takeProducer(merged.input(0), {"Transpose"});
        if (!before)
            break;
        const Dims earlier = permutationOf(context, *before);
        for (int64_t& axis : order)
            axis = earlier.at(axis);
        merged.inputs[0] = before->input(0);
    }
    if (std::ranges::is_sorted(order))
        return context.finish(node, merged.input(0));
    merged.setAttribute("perm", order);
    context.put(std::move(merged));
    return true;
}

/// For a Squeeze after an Unsqueeze, or the reverse.
bool undoSqueeze(RewriteContext& context, const Node& node) {
    const std::optional<Node> before =
        context.takeProducer(node.input(0), {node.is("Squeeze") ? "Unsqueeze" : "Squeeze"});
    if (!before)
        return false;
    const int64_t rank = context.rank(node.is("Squeeze") ? node.input(0) : before->input(0));
    const Dims first = checkedAxes(context.view(*before).integers("axes", 1), rank);
    const Dims second = checkedAxes(context.view(node).integers("axes", 1), rank);
    return !first.empty() && std::ranges::is_permutation(first, second) && context.finish(node, before->input(0));
}

bool undoCast(RewriteContext& context, const Node& node) {
    const std::optional<Node> before = context.takeProducer(node.input(0), {"Cast"});
    if (!before)
        return false;
    const ElementType own = context.element(before->input(0));
    return own == context.element(node.output(0)) && holdsEvery(context.element(node.input(0)), own) &&
           context.finish(node, before->input(0));
}

bool mergeMoves(RewriteContext& context, const Node& node) {
    const auto form = node.is("Reshape")     ? reshapeOnce
                      : node.is("Transpose") ? transposeOnce
                      : node.is("Cast")      ? undoCast
                                             : undoSqueeze;
    return form(context, node);
}

/// Whether each size that `expanded` has and `plain` has not is one of `other`.
bool broadcastsAsFar(const Shape& plain, const Shape& expanded, const Shape& other) {
    for (size_t place = 1; place <= expanded.size(); ++place) {
        const Dim& size = expanded[expanded.size() - place];
        const auto has = [&](const Shape& shape) {
            return place <= shape.size() && shape[shape.size() - place] == size;
        };
        const bool addsOnlyAnAxis = size.size == 1 && place <= other.size();
        if (size.isUnknown() || !(has(plain) || has(other) || addsOnlyAnAxis))
            return false;
    }
    return true;
}

bool withoutExpand(RewriteContext& context, const Node& node) {
    for (size_t side = 0; side < node.inputs.size(); ++side) {
        const std::optional<Node> expand = context.producer(node.inputs[side], {"Expand"});
        if (!expand)
            continue;
        const std::optional<Shape> plain = context.type(expand->input(0)).shape;
        const std::optional<Shape> expanded = context.type(node.inputs[side]).shape;
        for (size_t place = 0; place < node.inputs.size() && plain && expanded; ++place) {
            const std::optional<Shape> other = context.type(node.inputs[place]).shape;
            if (place == side || !other || !broadcastsAsFar(*plain, *expanded, *other))
                continue;
            Node changed = node;
            changed.inputs[side] = expand->input(0);
            context.cover(*expand);
            context.put(std::move(changed));
            return true;
        }
    }
    return false;
}

} // namespace

Rules shortcutRules() {
    return {
        {.id = mergedMovesRuleId,
         .summary = QT_TRANSLATE_NOOP("opscope::Text", "Merge reshapes, transposes and casts that follow each other"),
         .operators = {"Cast", "Reshape", "Squeeze", "Transpose", "Unsqueeze"},
         .forms = {mergeMoves},
         .needsTarget = false,
         .follows = {"Cast", "Flatten", "Reshape", "Squeeze", "Transpose", "Unsqueeze"}},
        {.id = "drop-expand",
         .summary = QT_TRANSLATE_NOOP("opscope::Text", "Drop an Expand whose reader broadcasts anyway"),
         .operators = {"Add", "Div", "Mul", "Sub"},
         .forms = {withoutExpand},
         .needsTarget = false,
         .follows = {"Expand"}}};
}

} // namespace opscope::rewrite
