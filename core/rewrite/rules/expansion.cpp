// The last resorts, for any operator: its result if that is constant, or the body by which ONNX defines it.
#include "graph/traversal.h"
#include "rewrite/rules/forms.h"

#include <algorithm>

namespace opscope::rewrite {
namespace {

/// For what `fold-constants` leaves since the file would grow.
bool storeResult(Site& site, const Node& node) {
    const ValueId result = node.output(0);
    return node.outputs.size() == 1 && !node.is("Identity") && site.isConstant(result) && !site.isOutput(result) &&
           site.finish(node, site.store(site.constant(result)));
}

bool castsToItsOwnType(const Graph& body, const Node& node) {
    return (node.is("Cast") || node.is("CastLike")) &&
           body.values[node.input(0)].type.element != ElementType::Undefined &&
           body.values[node.input(0)].type.element == body.values[node.output(0)].type.element;
}

} // namespace

bool expandFunction(Site& site, const Node& node) {
    const std::optional<Graph> body = site.functionBody(node);
    if (!body)
        return false;
    std::vector<ValueId> ids(body->values.size(), noId);
    for (size_t i = 0; i < body->inputs.size(); ++i) {
        if (body->inputs[i] != noId)
            ids[body->inputs[i]] = node.input(i);
    }
    const auto own = [&](ValueId id) {
        if (id != noId && ids[id] == noId) {
            const Value& value = body->values[id];
            const std::string name = value.name.substr(value.name.rfind('/') + 1);
            ids[id] = value.constant ? site.store(*value.constant, name) : site.newValue(name);
        }
        return id == noId ? noId : ids[id];
    };
    for (const Node& inner : body->nodes) {
        if (isFolded(*body, inner))
            continue;
        if (inner.is("Identity") || castsToItsOwnType(*body, inner)) {
            ids[inner.output(0)] = own(inner.input(0));
            continue;
        }
        Node copy{.op = inner.op, .domain = inner.domain, .opset = inner.opset, .attributes = inner.attributes};
        std::ranges::transform(inner.inputs, std::back_inserter(copy.inputs), own);
        std::ranges::transform(inner.outputs, std::back_inserter(copy.outputs), own);
        site.put(std::move(copy));
    }
    for (size_t i = 0; i < node.outputs.size(); ++i)
        site.bind(node.outputs[i], own(body->outputs[i]));
    return true;
}

Rules expansionRules() {
    return {{.id = "store-constant",
             .summary = QT_TRANSLATE_NOOP("opscope::Text", "A constant result as a weight, even if the file grows"),
             .forms = {storeResult}},
            {.id = "function-body",
             .summary = QT_TRANSLATE_NOOP("opscope::Text", "An operator as the body by which ONNX defines it"),
             .forms = {expandFunction}}};
}

} // namespace opscope::rewrite
