// Names of inputs, for a target that makes identifiers of them.
#include "edit/rule.h"
#include "ir/name_pool.h"

#include <QRegularExpression>

#include <algorithm>

namespace opscope::rewrite {
namespace {

/// A letter, then letters, digits and `_`.
std::string identifierFor(const std::string& name) {
    static const QRegularExpression others(R"([^\p{L}\p{N}_])");
    static const QRegularExpression usable(R"(^(?!self$)\p{L})");
    const QString plain = toText(name).replace(others, "_");
    return (plain.contains(usable) ? plain : "input_" + plain).toStdString();
}

std::optional<Rewrite> nameInputsPlainly(const Draft& draft) {
    const Graph& graph = draft.model().main();
    std::optional<Rewrite> result;
    NamePool names;
    for (const ValueId input : graph.inputs) {
        const std::string& name = graph.values[input].name;
        const std::string wanted = identifierFor(name);
        if (wanted == name || std::ranges::count(graph.outputs, input) > 0)
            continue;
        if (!result) {
            result.emplace(draft.model());
            names.takeValueNames(draft.model());
        }
        const std::string& given = result->model.main().values[input].name = names.make(wanted);
        result->changes.push_back({.where = toText(name), .before = toText(name), .after = toText(given)});
    }
    // A subgraph comes after the graph that holds it, and finds what it captures by name.
    for (GraphId id = mainGraph + 1; result && id < std::ssize(result->model.graphs); ++id) {
        Graph& inner = result->model.graphs[id];
        for (Value& value : inner.values) {
            if (value.outer != noId)
                value.name = result->model.value({inner.parent.graph, value.outer}).name;
        }
    }
    return result;
}

} // namespace

Rules inputNameRules() {
    return {{.id = "input-names",
             .summary = QT_TRANSLATE_NOOP("opscope::Text", "Rename the inputs whose names are no identifiers"),
             .editModel = nameInputsPlainly,
             .needsTarget = true}};
}

} // namespace opscope::rewrite
