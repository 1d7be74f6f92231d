#include "render/emphasis.h"

#include "ir/traversal.h"

#include <algorithm>

namespace opscope {
namespace {

/// It follows the graph, not the boxes: a path into a collapsed group does not come out at each of the group's edges.
void trace(const Scene& scene, const Highlights& highlights, Emphasis& emphasis) {
    const Graph& graph = scene.outline->graph();
    const bool isUpstream = highlights.trace == Trace::Upstream;
    std::vector<ValueId> values;
    const auto passOn = [&](const Node& node) {
        if (isUpstream)
            forEachRead(node, [&](ValueId id) { values.push_back(id); });
        else
            std::ranges::remove_copy(node.outputs, std::back_inserter(values), noId);
    };
    std::vector<bool> isStart(graph.nodes.size());
    for (const Item& item : highlights.selected) {
        if (item.kind == Item::Kind::Node) {
            isStart[item.id] = true;
            passOn(graph.nodes[item.id]);
        } else if (item.kind != Item::Kind::Group) {
            values.push_back(item.id);
        }
    }
    const std::vector<bool> isTraced = isUpstream ? nodesFeeding(graph, values) : nodesFedBy(graph, values);

    emphasis.isTracing = true;
    for (Emphasis::Marks& marks : emphasis.boxes)
        marks.isDimmed = !marks.isSelected;
    for (size_t node = 0; node < graph.nodes.size(); ++node) {
        if (!isTraced[node])
            continue;
        passOn(graph.nodes[node]);
        if (scene.boxOfNode[node] != noId) {
            emphasis.boxes[scene.boxOfNode[node]].isDimmed = false;
            emphasis.tracedNodes += isStart[node] ? 0 : 1;
        }
    }
    std::vector<bool> isReached(graph.values.size());
    for (const ValueId id : values) {
        isReached[id] = true;
        if (const BoxId port = (isUpstream ? scene.boxOfInput : scene.boxOfOutput)[id]; port != noId)
            emphasis.boxes[port].isDimmed = false;
    }
    for (size_t id = 0; id < scene.edges.size(); ++id) {
        const SceneEdge& edge = scene.edges[id];
        emphasis.isLit[id] = !edge.isControl() && (isReached[edge.value] || edge.tensorCount > 1) &&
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
        if (item.kind == Item::Kind::Value || item.kind == Item::Kind::Input)
            emphasis->selectedValue = item.id;
        if (const BoxId box = scene.boxOf(item); box != noId && item.kind != Item::Kind::Value)
            emphasis->boxes[box].isSelected = true;
    }
    if (highlights.trace != Trace::None && !highlights.selected.empty())
        trace(scene, highlights, *emphasis);
    else
        lightSelection(scene, *emphasis);
    emphasis->litWires = scene.wiresOf(emphasis->isLit);
    return emphasis;
}

} // namespace opscope
