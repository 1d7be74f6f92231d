// Converters to half precision declare every value anew, but can miss the nodes that name a type themselves. No runtime
// loads the result, and the declarations say what was meant.
#include "edit/rule.h"

#include <algorithm>
#include <set>

namespace opscope::rewrite {
namespace {

std::set<NodeRef> faultyNodes(const Draft& draft) {
    std::set<NodeRef> nodes;
    for (const NodeFault& fault : draft.document().faults) {
        if (const Origin& origin = draft.document().working.node(fault.node).origin; origin.size() == 1)
            nodes.insert(origin.front());
    }
    return nodes;
}

/// Whether the type of the node's result is set by an attribute, and not by its inputs.
bool namesItsType(const Node& node) {
    return node.is("Cast") || node.is("Constant") || node.is("ConstantOfShape") || node.find<int64_t>("dtype");
}

/// The nodes that give a float of another width than is declared, which reaches a node that cannot take it.
std::vector<NodeRef> suspects(const Draft& draft, const std::set<NodeRef>& faulty) {
    const Model& model = draft.model();
    std::vector<ValueRef> pending;
    const auto follow = [&](NodeRef at, auto isWanted) {
        for (const ValueId input : model.node(at).inputs) {
            if (input != noId && isWanted(draft.typeOf({at.graph, input}).element))
                pending.push_back(draft.definitionOf({at.graph, input}));
        }
    };
    for (const NodeRef at : faulty)
        follow(at, isFloating);
    std::vector<NodeRef> found;
    std::set<NodeRef> seen;
    while (!pending.empty()) {
        const ValueRef value = pending.back();
        pending.pop_back();
        const NodeRef at{value.graph, model.value(value).producer};
        const ElementType declared = model.value(value).type.element;
        const ElementType computed = draft.typeOf(value).element;
        if (at.node == noId || declared == computed || !seen.insert(at).second)
            continue;
        if (!namesItsType(model.node(at)))
            follow(at, [computed](ElementType element) { return element == computed; });
        else if (isFloating(declared) && model.node(at).outputs.size() == 1)
            found.push_back(at);
    }
    std::ranges::sort(found);
    return found;
}

/// Throws Error for a constant that cannot be converted.
void giveType(const Draft& draft, NodeRef at, Node& node, ElementType type) {
    const auto converted = [&](Tensor tensor) {
        RewriteContext context(draft, at, GraphBuilder::commonSpelling);
        return context.constant(
            context.add("Cast", {context.store(std::move(tensor))}, {{"to", static_cast<int64_t>(type)}}));
    };
    if (node.is("ConstantOfShape")) {
        const auto* value = node.find<Tensor>("value");
        node.setAttribute("value", converted(value ? *value : Tensor::splat(0.0F, {1})));
    } else if (!node.is("Constant")) {
        node.setAttribute(node.is("Cast") ? "to" : "dtype", static_cast<int64_t>(type));
    } else if (const Tensor* value = draft.constantOf({at.graph, node.output(0)})) {
        node.attributes = {{"value", converted(*value)}};
    }
}

std::optional<Rewrite> correctCasts(const Draft& draft) {
    const std::set<NodeRef> faulty = faultyNodes(draft);
    const std::vector<NodeRef> nodes = suspects(draft, faulty);
    if (nodes.empty())
        return std::nullopt;
    Rewrite result{draft.model()};
    try {
        for (const NodeRef at : nodes) {
            Node& node = result.model.graphs[at.graph].nodes[at.node];
            giveType(draft, at, node, draft.model().value({at.graph, node.output(0)}).type.element);
            result.changes.push_back(changeAt(draft.model(), at, {.after = nodeText(node)}));
        }
    } catch (const Error&) {
        return std::nullopt;
    }
    // Another reader may need the type that the node gave.
    const std::set<NodeRef> left = faultyNodes(Draft(result.model, draft.progress()));
    return left.size() < faulty.size() && std::ranges::includes(faulty, left) ? std::optional(std::move(result))
                                                                              : std::nullopt;
}

} // namespace

Rules castRules() {
    return {{.id = "correct-casts",
             .summary = QT_TRANSLATE_NOOP("opscope::Text", "Cast to the declared type where the readers need that one"),
             .editModel = correctCasts}};
}

} // namespace opscope::rewrite
