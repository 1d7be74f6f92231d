#include "render/emphasis.h"

#include "ir/traversal.h"

namespace opscope {
namespace {

/// The nodes and values that the selection reaches. It follows the graph, not the boxes: a path into a collapsed
/// group does not come out at each of the group's edges.
struct Reach {
    std::vector<bool> nodes;
    std::vector<bool> values;
    std::vector<bool> starts; ///< The selected nodes.
};

Reach reachOf(const Outline& outline, const Highlights& highlights) {
    const Graph& graph = outline.graph();
    const bool isUpstream = highlights.trace == Trace::Upstream;
    Reach reach{.values = std::vector<bool>(graph.values.size()), .starts = std::vector<bool>(graph.nodes.size())};
    std::vector<ValueId> values;
    const auto passOn = [&](const Node& node, auto visit) {
        if (isUpstream)
            forEachRead(node, visit);
        for (const ValueId output : node.outputs) {
            if (!isUpstream && output != noId)
                visit(output);
        }
    };
    for (const Item& item : highlights.selected) {
        if (item.kind == Item::Kind::Node) {
            reach.starts[item.id] = true;
            passOn(graph.nodes[item.id], [&](ValueId id) { values.push_back(id); });
        } else if (item.kind != Item::Kind::Group) {
            values.push_back(item.id);
        }
    }
    reach.nodes = isUpstream ? nodesFeeding(graph, values) : nodesFedBy(graph, values);
    for (const ValueId id : values)
        reach.values[id] = true;
    for (size_t node = 0; node < graph.nodes.size(); ++node) {
        if (reach.nodes[node])
            passOn(graph.nodes[node], [&](ValueId id) { reach.values[id] = true; });
    }
    return reach;
}

void trace(const Scene& scene, const Highlights& highlights, Emphasis& emphasis) {
    const Reach reach = reachOf(*scene.outline, highlights);
    emphasis.isTracing = true;
    for (Emphasis::Marks& marks : emphasis.boxes)
        marks.isDimmed = !marks.isSelected;
    for (size_t node = 0; node < reach.nodes.size(); ++node) {
        if (reach.nodes[node] && scene.boxOfNode[node] != noId) {
            emphasis.boxes[scene.boxOfNode[node]].isDimmed = false;
            emphasis.tracedNodes += reach.starts[node] ? 0 : 1;
        }
    }
    for (const auto& [value, box] : highlights.trace == Trace::Upstream ? scene.boxOfInput : scene.boxOfOutput) {
        if (reach.values[value])
            emphasis.boxes[box].isDimmed = false;
    }
    for (size_t id = 0; id < scene.edges.size(); ++id) {
        const SceneEdge& edge = scene.edges[id];
        emphasis.isLit[id] = !edge.isControl() && (reach.values[edge.value] || edge.tensorCount > 1) &&
                             !emphasis.boxes[edge.from].isDimmed && !emphasis.boxes[edge.to].isDimmed;
    }
}

void lightSelection(const Scene& scene, Emphasis& emphasis) {
    for (size_t id = 0; id < scene.edges.size(); ++id) {
        const SceneEdge& edge = scene.edges[id];
        emphasis.isLit[id] = emphasis.boxes[edge.from].isSelected || emphasis.boxes[edge.to].isSelected ||
                             (!edge.isControl() && edge.value == emphasis.selectedValue);
    }
}

} // namespace

std::shared_ptr<const Emphasis> makeEmphasis(const Scene& scene, const Highlights& highlights) {
    auto emphasis = std::make_shared<Emphasis>();
    emphasis->boxes.resize(scene.boxes.size());
    emphasis->isLit.resize(scene.edges.size());
    for (const Item& item : highlights.found) {
        if (const BoxId box = scene.boxOf(item); box != noId)
            emphasis->boxes[box].isFound = true;
    }
    for (const Item& item : highlights.selected) {
        if (item.kind == Item::Kind::Group)
            emphasis->selectedFrame = scene.frameOfGroup[item.id];
        if (item.kind == Item::Kind::Value)
            emphasis->selectedValue = item.id;
        else if (const BoxId box = scene.boxOf(item); box != noId)
            emphasis->boxes[box].isSelected = true;
    }
    if (highlights.trace != Trace::None && !highlights.selected.empty())
        trace(scene, highlights, *emphasis);
    else
        lightSelection(scene, *emphasis);

    std::vector<Route> routes;
    for (EdgeId id = 0; id < std::ssize(scene.edges); ++id) {
        if (emphasis->isLit[id])
            routes.push_back(scene.routeOf(id));
    }
    emphasis->litWires = makeWires(std::move(routes));
    return emphasis;
}

} // namespace opscope
