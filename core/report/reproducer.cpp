#include "report/reproducer.h"

#include "base/error.h"
#include "base/version.h"
#include "edit/cut.h"
#include "ir/traversal.h"

#include <algorithm>
#include <set>

namespace opscope::report {
namespace {

/// Older files have no opsets or attribute types, and today's tools refuse them.
constexpr int64_t oldestCheckedIr = 3;

/// In the order in which they run. A node inside one that is picked comes along with that.
std::vector<NodeRef> pickWorkingNodes(const Model& working, const std::vector<NodeRef>& sourceNodes) {
    const std::set<NodeRef> chosen(sourceNodes.begin(), sourceNodes.end());
    std::vector<NodeRef> picked;
    std::vector<GraphId> graphs = {mainGraph};
    for (size_t next = 0; next < graphs.size(); ++next) {
        for (NodeRef ref{graphs[next], 0}; ref.node < std::ssize(working.graphs[ref.graph].nodes); ++ref.node) {
            const Node& node = working.node(ref);
            if (std::ranges::any_of(node.origin, [&](NodeRef origin) { return chosen.contains(origin); }))
                picked.push_back(ref);
            else
                std::ranges::copy(node.subgraphs(), std::back_inserter(graphs));
        }
    }
    return picked;
}

/// Exporters leave stack traces and paths in these.
void dropNotes(Graph& graph) {
    graph.doc = graph.opaque = {};
    graph.metadata.clear();
    for (Value& value : graph.values)
        value.opaque.clear();
    for (Node& node : graph.nodes) {
        node.doc = node.opaque = {};
        node.metadata.clear();
    }
}

/// The values that a graph gives out or that a node reads which is not picked.
std::set<ValueRef> neededElsewhere(const Model& working, const std::set<NodeRef>& picked) {
    std::set<ValueRef> needed;
    for (GraphId id = 0; id < std::ssize(working.graphs); ++id) {
        const Graph& graph = working.graphs[id];
        for (const ValueId output : graph.outputs)
            needed.insert({id, output});
        for (NodeId node = 0; node < std::ssize(graph.nodes); ++node) {
            if (!picked.contains({id, node}))
                forEachRead(graph.nodes[node], [&](ValueId value) { needed.insert({id, value}); });
        }
    }
    return needed;
}

} // namespace

Model extractNodes(const Document& document, const std::vector<NodeRef>& sourceNodes) {
    const std::vector<NodeRef> picked = pickWorkingNodes(document.working, sourceNodes);
    if (picked.empty())
        throw Error(Text::tr("There is nothing to export: select nodes that the model's outputs need."));
    Model result{.format = document.source->format,
                 .formatVersion = std::max(document.source->formatVersion, oldestCheckedIr),
                 .producer = "Opscope",
                 .producerVersion = opscopeVersion()};
    result.main().name = "reproducer";
    rewrite::Extraction extraction(document.working, result, [&](ValueRef ref) {
        const Value& value = document.working.value(ref);
        return Value{.name = value.name, .type = value.type, .constant = value.constant};
    });
    for (const NodeRef ref : picked)
        extraction.addNode(ref);
    const std::set<ValueRef> needed = neededElsewhere(document.working, {picked.begin(), picked.end()});
    extraction.addPorts([&](ValueRef value, int reads) { return reads == 0 || needed.contains(value); });
    for (const ValueId input : result.main().inputs) {
        if (const Value& value = result.main().values[input];
            !value.type.other && value.type.element == ElementType::Undefined)
            throw Error(Text::tr("The type of `%1` is not known, so it cannot be an input. Select the node that "
                                 "makes it too."),
                        value.name);
    }
    if (const auto own = document.working.opsets.find(""); own != document.working.opsets.end())
        result.opsets.insert(*own);
    std::ranges::for_each(result.graphs, dropNotes);
    return result;
}

} // namespace opscope::report
