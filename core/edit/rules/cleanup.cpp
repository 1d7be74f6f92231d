// Takes out what need not run: constant arithmetic, nodes that change nothing, and what nothing reads.
#include "edit/bypass.h"
#include "edit/rule.h"
#include "edit/weight_growth.h"
#include "ir/traversal.h"

#include <algorithm>
#include <set>

namespace opscope::rewrite {
namespace {

/// `folds` must be settled for the nodes before this one.
bool mayFold(const Draft& draft, NodeRef at, const NodeTable<char>& folds) {
    const Node& node = draft.model().node(at);
    // Quantized weights stay quantized.
    if (node.is("Constant") || node.op == "DequantizeLinear" || node.outputs.empty())
        return false;
    int64_t growth = 0;
    bool isSmall = true;
    for (const ValueId output : node.outputs) {
        const Tensor* result = output == noId ? nullptr : draft.constantOf({at.graph, output});
        if (!result || (node.outputs.size() > 1 && draft.isOutput({at.graph, output})))
            return false;
        growth += result->byteSize();
        isSmall = isSmall && result->isSmall();
    }
    bool readsComputed = false; // A constant that is left to be computed.
    forEachRead(node, [&](ValueId input) {
        if (const Tensor* constant = draft.constantOf({at.graph, input})) {
            const ValueRef definition = draft.definitionOf({at.graph, input});
            const NodeRef producer{definition.graph, draft.model().value(definition).producer};
            readsComputed = readsComputed || !(draft.isStored(definition) || (producer.isValid() && folds[producer]));
            growth -= constant->byteSize();
        }
    });
    return isOneOf(node, {"Shape", "Size"}) || (!readsComputed && (isSmall || growth <= 0));
}

NodeTable<char> nodesToFold(const Draft& draft) {
    NodeTable<char> folds(draft.model());
    for (const NodeRef at : draft.nodes())
        folds[at] = mayFold(draft, at, folds);
    const std::set<NodeRef> staying = foldsThatCopyWeights(draft, folds);
    for (const NodeRef at : staying.empty() ? std::span<const NodeRef>() : draft.nodes())
        folds[at] = folds[at] && !staying.contains(at) && mayFold(draft, at, folds);
    return folds;
}

std::optional<Rewrite> foldConstants(const Draft& draft) {
    NodeTable<char> isDropped = nodesToFold(draft);
    if (std::ranges::none_of(draft.nodes(), [&](NodeRef at) { return isDropped[at]; }))
        return std::nullopt;
    Rewrite result{draft.model()};
    for (const NodeRef at : draft.nodes()) {
        if (!isDropped[at])
            continue;
        Graph& graph = result.model.graphs[at.graph];
        Node& node = graph.nodes[at.node];
        const Tensor& first = *draft.constantOf({at.graph, node.outputs[0]});
        result.changes.push_back(changeAt(draft.model(), at, {.after = constantText(first)}));
        if (draft.isOutput({at.graph, node.outputs[0]})) { // Many runtimes want a node for each output.
            node = {.name = node.name,
                    .op = "Constant",
                    .opset = draft.opset(),
                    .outputs = node.outputs,
                    .attributes = {{"value", first}}};
            isDropped[at] = false;
            continue;
        }
        for (const ValueId output : node.outputs)
            graph.values[output].constant = *draft.constantOf({at.graph, output});
    }
    dropMarked(draft, isDropped, result);
    return result;
}

/// A sparse one stays, since its weight would be dense.
std::optional<Rewrite> liftConstants(const Draft& draft) {
    std::optional<Rewrite> result;
    NodeTable<char> isDropped(draft.model());
    for (const NodeRef at : draft.nodes()) {
        const Node& node = draft.model().node(at);
        const ValueRef value{at.graph, node.output(0)};
        if (!node.is("Constant") || !draft.isSound(at) || node.attribute("sparse_value") || draft.isOutput(value) ||
            !draft.constantOf(value))
            continue;
        if (!result)
            result = {draft.model()};
        const Tensor& constant = *draft.constantOf(value);
        result->model.graphs[at.graph].values[value.value].constant = constant;
        result->changes.push_back(
            {.where = toText(draft.model().value(value).name), .before = "Constant", .after = constantText(constant)});
        isDropped[at] = true;
    }
    if (result)
        dropMarked(draft, isDropped, *result);
    return result;
}

bool givesItsFirstInput(const Draft& draft, NodeRef at) {
    const Node& node = draft.model().node(at);
    if (node.input(0) == noId || node.output(0) == noId)
        return false;
    const ValueType& input = draft.typeOf({at.graph, node.input(0)});
    const ValueType& output = draft.typeOf({at.graph, node.output(0)});
    const auto isAll = [&](size_t index, double number) {
        const Tensor* constant = node.input(index) == noId ? nullptr : draft.constantOf({at.graph, node.input(index)});
        return constant && constant->isSmall() && constant->type() != ElementType::Complex64 &&
               std::ranges::all_of(constant->doubles(), [number](double each) { return each == number; });
    };
    const auto keepsShape = [&](int64_t maxUnknown) {
        if (input.shape && input.shape == output.shape && std::ranges::none_of(*input.shape, &Dim::isUnknown))
            return true;
        return input.shape && output.shape &&
               std::ranges::equal(*input.shape, *output.shape, {}, &Dim::size, &Dim::size) &&
               std::ranges::count(*input.shape, false, &Dim::isKnown) <= maxUnknown;
    };
    if (isOneOf(node, {"Identity", "Concat", "Sum", "Mean", "Max", "Min"}))
        return node.inputs.size() == 1;
    if (isOneOf(node, {"Cast", "CastLike"}))
        return input.element != ElementType::Undefined && input.element == output.element;
    if (node.is("Dropout"))
        return (node.output(1) == noId || draft.readCount({at.graph, node.output(1)}) == 0) &&
               (node.input(2) == noId || isAll(2, 0)) && node.intOr("is_test", node.opset >= 7) != 0;
    if (node.is("Transpose"))
        return node.attribute("perm") && std::ranges::is_sorted(node.intsOr("perm"));
    if (node.is("Pad"))
        return isAll(1, 0) || (node.attribute("pads") && std::ranges::all_of(node.intsOr("pads"), std::logical_not()));
    if (isOneOf(node, {"Reshape", "Flatten"}))
        return keepsShape(1); // The count of elements settles one size.
    if (isOneOf(node, {"Expand", "Tile", "Slice"}))
        return keepsShape(0) && (node.input(4) == noId || isAll(4, 1));
    // Arithmetic must not broadcast its input either.
    return isOneOf(node, {"Add", "Sub", "Mul", "Div"}) && isAll(1, isOneOf(node, {"Add", "Sub"}) ? 0 : 1) &&
           (draft.constantOf({at.graph, node.input(1)})->dims().empty() || keepsShape(0));
}

std::optional<Rewrite> dropNoOps(const Draft& draft) {
    Bypass bypass(draft);
    for (const NodeRef at : draft.nodes()) {
        if (draft.isSound(at) && givesItsFirstInput(draft, at))
            bypass.drop(at, {draft.model().node(at).input(0)});
    }
    return std::move(bypass).finish();
}

/// Whatever is needless leads to a node or a weight that nothing reads.
bool hasUnread(const Draft& draft) {
    for (const GraphId id : graphsInUse(draft.model())) {
        const Graph& graph = draft.model().graphs[id];
        const auto isUnread = [&](ValueId value) { return value == noId || draft.readCount({id, value}) == 0; };
        for (ValueId value = 0; value < std::ssize(graph.values); ++value) {
            if (graph.values[value].constant && isUnread(value))
                return true;
        }
        if (std::ranges::any_of(graph.nodes,
                                [&](const Node& node) { return std::ranges::all_of(node.outputs, isUnread); }))
            return true;
    }
    return false;
}

/// What the graph does not model, such as a training step, may have nodes too.
std::optional<Rewrite> dropUnusedImports(const Model& model) {
    if (model.opsets.size() == model.opsets.count(""))
        return std::nullopt;
    std::set<std::string_view> used = {""};
    for (const NodeRef at : nodesInUse(model))
        used.insert(model.node(at).domain);
    for (const Function& function : model.functions) {
        used.insert(function.domain);
        for (const auto& [domain, version] : function.opsets)
            used.insert(domain);
    }
    std::optional<Rewrite> result;
    for (const auto& [domain, version] : model.opsets) {
        if (used.contains(domain) || model.opaque.find(domain) != std::string::npos)
            continue;
        if (!result)
            result = {.model = model, .keeps = Rewrite::Keeps::Facts};
        result->model.opsets.erase(domain);
        result->changes.push_back({.where = Text::tr("model"), .before = fill(Text::tr("import of `%1`"), domain)});
    }
    return result;
}

std::optional<Rewrite> dropUnused(const Draft& draft) {
    if (!hasUnread(draft))
        return dropUnusedImports(draft.model());
    Rewrite result{.model = draft.model(), .keeps = Rewrite::Keeps::Facts};
    finishEdit(result.model, {});
    for (const GraphId id : graphsInUse(result.model)) {
        const Graph& before = draft.model().graphs[id];
        const Graph& after = result.model.graphs[id];
        std::set<NodeId> dropped;
        for (size_t value = 0; value < before.values.size(); ++value) {
            const Value& old = before.values[value];
            if (old.constant && !after.values[value].constant)
                result.changes.push_back(
                    {.where = toText(old.name), .before = fill(Text::tr("weight %1"), tensorText(*old.constant, -1))});
            if (old.producer != noId && after.values[value].producer == noId && dropped.insert(old.producer).second)
                result.changes.push_back(changeAt(draft.model(), {id, old.producer}));
        }
    }
    return result.changes.empty() ? dropUnusedImports(draft.model()) : std::optional(std::move(result));
}

} // namespace

Rules cleanupRules() {
    return {{.id = "drop-unused",
             .summary = QT_TRANSLATE_NOOP("opscope::Text", "Drop the nodes and weights that no output needs"),
             .editModel = dropUnused},
            {.id = "fold-constants",
             .summary = QT_TRANSLATE_NOOP("opscope::Text", "Compute constants and shape arithmetic beforehand"),
             .editModel = foldConstants},
            {.id = "drop-no-ops",
             .summary = QT_TRANSLATE_NOOP("opscope::Text", "Drop the nodes that give their input unchanged"),
             .editModel = dropNoOps},
            {.id = "lift-constants",
             .summary =
                 QT_TRANSLATE_NOOP("opscope::Text", "Without a target, store the values of Constant nodes as weights"),
             .editModel = liftConstants,
             .excludesTarget = true}};
}

} // namespace opscope::rewrite
