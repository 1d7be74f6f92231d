#include "ui/graph/selector.h"

#include "base/text.h"
#include "ir/traversal.h"
#include "targets/assessment.h"
#include "ui/graph/graph_canvas.h"
#include "ui/graph/navigator.h"

#include <algorithm>

namespace opscope {
namespace {

Item itemOf(const Hit& hit) {
    return hit.constant == noId ? hit.item : Item{Item::Kind::Value, hit.constant};
}

std::vector<NodeRef> sorted(std::vector<NodeRef> nodes) {
    std::ranges::sort(nodes);
    return nodes;
}

/// Without `part` if all of that is there, and otherwise with it.
std::vector<NodeRef> toggled(const std::vector<NodeRef>& nodes, const std::vector<NodeRef>& part) {
    std::vector<NodeRef> result;
    if (std::ranges::includes(nodes, part))
        std::ranges::set_difference(nodes, part, std::back_inserter(result));
    else
        std::ranges::set_union(nodes, part, std::back_inserter(result));
    return result;
}

/// With every node on a path from one of them to another: a group that the flow left and entered again would be a
/// cycle.
std::vector<NodeId> withNodesBetween(const Outline& outline, const std::vector<NodeId>& nodes) {
    const Graph& graph = outline.graph();
    std::vector<bool> isGiven(graph.nodes.size());
    std::vector<ValueId> read;
    std::vector<ValueId> made;
    for (const NodeId node : nodes) {
        isGiven[node] = true;
        forEachRead(graph.nodes[node], [&](ValueId id) { read.push_back(id); });
        std::ranges::remove_copy(graph.nodes[node].outputs, std::back_inserter(made), noId);
    }
    const std::vector<bool> isBefore = nodesFeeding(graph, read);
    const std::vector<bool> isAfter = nodesFedBy(graph, made);
    std::vector<NodeId> all;
    for (NodeId node = 0; node < std::ssize(graph.nodes); ++node) {
        if (isGiven[node] || (isBefore[node] && isAfter[node]))
            all.push_back(node);
    }
    return all;
}

} // namespace

Selector::Selector(GraphCanvas& canvas, Navigator& navigator) : m_canvas(canvas), m_navigator(navigator) {
    connect(&canvas, &GraphCanvas::clicked, this, &Selector::click);
    connect(&canvas, &GraphCanvas::doubleClicked, this, &Selector::doubleClick);
    connect(&canvas, &GraphCanvas::swept, this, &Selector::sweep);
    connect(&canvas, &GraphCanvas::walked, this, &Selector::walk);
}

GraphSelection Selector::selectionOf(Item item) const {
    const Outline& outline = *m_navigator.scene()->outline;
    GraphSelection selection;
    if (item.kind == Item::Kind::Node) {
        selection.nodes = {{outline.graphId, item.id}};
    } else if (item.kind == Item::Kind::Group) {
        for (const NodeId node : outline.nodesIn(item.id))
            selection.nodes.push_back({outline.graphId, node});
    } else if (item.isValid()) {
        selection.value = {outline.graphId, item.id};
    }
    return selection;
}

void Selector::choose(Item item) {
    choose(selectionOf(item), item);
}

void Selector::choose(GraphSelection selection, Item cursor) {
    const bool isNew = selection != m_navigator.state().selection;
    m_navigator.select(std::move(selection), cursor);
    if (isNew)
        emit selectionChanged();
}

void Selector::selectAll() {
    if (const Scene* scene = m_navigator.scene()) {
        GraphSelection all;
        for (NodeId node = 0; node < std::ssize(scene->boxOfNode); ++node)
            all.nodes.push_back({scene->outline->graphId, node});
        choose(std::move(all), {});
    }
}

void Selector::clear() {
    m_navigator.setTrace(Trace::None);
    choose({}, {});
}

void Selector::pointAt(const Hit& hit) {
    if (!m_navigator.scene() || !hit.item.isValid())
        return;
    const GraphSelection pointed = selectionOf(hit.item);
    const GraphSelection& selection = m_navigator.state().selection;
    if (!pointed.nodes.empty() && std::ranges::includes(sorted(selection.nodes), pointed.nodes))
        choose(selection, hit.item);
    else
        choose(pointed, hit.item);
}

void Selector::click(const Hit& hit, Qt::KeyboardModifiers modifiers) {
    if (!m_navigator.scene())
        return;
    if (modifiers.testAnyFlags(Qt::ControlModifier | Qt::ShiftModifier)) {
        if (const std::vector<NodeRef> part = selectionOf(hit.item).nodes; !part.empty())
            choose({.nodes = toggled(sorted(m_navigator.state().selection.nodes), part)}, {});
    } else if (hit.isToggle) {
        toggle(hit.item.id);
    } else {
        choose(itemOf(hit));
        if (hit.body != noId)
            m_navigator.enter(hit.item.id, hit.body);
    }
}

void Selector::doubleClick(const Hit& hit) {
    if (!m_navigator.scene() || !hit.item.isValid())
        return;
    if (hit.item.kind == Item::Kind::Group) {
        toggle(hit.item.id);
    } else {
        choose(hit.item);
        open();
    }
}

void Selector::toggle(GroupId group) {
    const bool isOpening = m_navigator.scene()->frameOfGroup[group] == noId;
    // An open group whose every node is selected would hide its verdicts under blue.
    if (isOpening && m_navigator.cursor() == Item{Item::Kind::Group, group})
        choose(
            {.nodes = {{m_navigator.scene()->outline->graphId, m_navigator.scene()->outline->nodesIn(group).front()}}},
            {});
    m_navigator.setExpanded(group, isOpening);
}

void Selector::sweep(const QRectF& area) {
    const Scene* scene = m_navigator.scene();
    if (!scene)
        return;
    std::vector<bool> isSwept(scene->boxes.size());
    for (const BoxId box : scene->boxIndex.query(area))
        isSwept[box] = true;
    GraphSelection selection;
    for (NodeId node = 0; node < std::ssize(scene->boxOfNode); ++node) {
        if (scene->boxOfNode[node] != noId && isSwept[scene->boxOfNode[node]])
            selection.nodes.push_back({scene->outline->graphId, node});
    }
    choose(std::move(selection), {});
}

void Selector::walk(Qt::ArrowType direction) {
    const Scene* scene = m_navigator.scene();
    if (!scene)
        return;
    const Item cursor = m_navigator.cursor();
    BoxId box = scene->boxOf(cursor);
    if (box != noId) {
        box = boxBeside(*scene, box, direction);
    } else {
        // From nothing, or from an open group, the walk starts where the flow enters that or the view.
        const QRectF frame = scene->rectOf(cursor);
        const QRectF area = frame.isNull() ? m_canvas.camera().area() : frame;
        box = boxNearest(*scene, scene->options.isHorizontal ? QPointF(area.left(), area.center().y())
                                                             : QPointF(area.center().x(), area.top()));
    }
    if (box == noId)
        return;
    const Item item = scene->boxes[box].item;
    m_canvas.bringIntoView(item, false);
    choose(item);
}

void Selector::goTo(const Match& match) {
    GraphSelection selection{.value = match.input};
    if (match.node.isValid())
        selection.nodes = {match.node};
    m_navigator.select(std::move(selection));
    m_navigator.revealSelection();
    emit selectionChanged();
}

void Selector::goToProblem(int step) {
    const auto assessment = m_navigator.assessment();
    if (!assessment)
        return;
    const auto model = m_navigator.state().model;
    const std::vector<Match> problems = problemsOf(*model, *assessment);
    if (problems.empty()) {
        emit notice(tr("Every node is supported."));
        return;
    }
    const std::vector<NodeRef>& selected = m_navigator.state().selection.nodes;
    const int64_t count = std::ssize(problems);
    int64_t index = step > 0 ? 0 : count - 1;
    if (!selected.empty()) {
        const auto next = std::ranges::lower_bound(problems, selected.front(), {}, &Match::node);
        const bool isAtIt = next != problems.end() && next->node == selected.front() && selected.size() == 1;
        index = (next - problems.begin() + (step < 0 || isAtIt ? step : 0) + count) % count;
    }
    const NodeRef node = problems[index].node;
    goTo(problems[index]);
    emit notice(fill(tr("Problem %1 of %2, %3: %4"), index + 1, count, model->node(node).op,
                     assessment->verdicts[node].reason));
}

bool Selector::canOpen() const {
    const Scene* scene = m_navigator.scene();
    const BoxId box = scene ? scene->boxOf(m_navigator.cursor()) : noId;
    if (box == noId)
        return false;
    const Item item = scene->boxes[box].item;
    return item.kind == Item::Kind::Group ||
           (item.kind == Item::Kind::Node && !bodiesOf(scene->outline->graph().nodes[item.id]).empty());
}

void Selector::open() {
    if (!canOpen())
        return;
    const Scene& scene = *m_navigator.scene();
    const Item item = scene.boxes[scene.boxOf(m_navigator.cursor())].item;
    if (item.kind == Item::Kind::Group)
        toggle(item.id);
    else
        m_navigator.enter(item.id, bodiesOf(scene.outline->graph().nodes[item.id]).front().graph);
}

GroupId Selector::groupToClose() const {
    const Scene* scene = m_navigator.scene();
    if (!scene)
        return noId;
    const Item cursor = m_navigator.cursor();
    GroupId group = cursor.kind == Item::Kind::Group ? cursor.id : scene->outline->groupAround(cursor);
    while (group != noId && scene->frameOfGroup[group] == noId)
        group = scene->outline->groups.groups[group].parent;
    return group;
}

bool Selector::canBackOut() const {
    return groupToClose() != noId || m_navigator.state().trail.size() > 1;
}

void Selector::backOut() {
    if (const GroupId group = groupToClose(); group != noId) {
        m_navigator.setExpanded(group, false);
        choose({Item::Kind::Group, group});
    } else if (canBackOut()) {
        leaveTo(std::ssize(m_navigator.state().trail) - 2);
    }
}

std::vector<NodeId> Selector::selectedNodes() const {
    std::vector<NodeId> nodes;
    const Scene* scene = m_navigator.scene();
    for (const NodeRef& ref : m_navigator.state().selection.nodes) {
        if (scene && ref.graph == scene->outline->graphId && scene->outline->hasBox[ref.node])
            nodes.push_back(ref.node);
    }
    return nodes;
}

bool Selector::canGroup() const {
    return selectedNodes().size() > 1 && !m_navigator.state().options.isFlat;
}

void Selector::group() {
    if (!canGroup())
        return;
    const Outline& outline = *m_navigator.scene()->outline;
    std::vector<NodeId> nodes = withNodesBetween(outline, selectedNodes());
    if (std::ssize(nodes) >= std::ranges::count(outline.hasBox, true)) {
        emit notice(tr("A group cannot hold the whole graph."));
        return;
    }
    std::vector<ChosenGroup> chosen = m_navigator.state().trail.back().chosen;
    std::string name;
    for (int number = 1; name.empty() || std::ranges::count(chosen, name, &ChosenGroup::name) > 0; ++number)
        name = fill(tr("group %1"), number).toStdString();
    GraphSelection selection;
    for (const NodeId node : nodes)
        selection.nodes.push_back({outline.graphId, node});
    emit notice(fill(tr("Grouped %1 nodes as “%2”."), nodes.size(), name));
    chosen.push_back({std::move(name), std::move(nodes)});
    choose(std::move(selection), {});
    m_navigator.setChosenGroups(std::move(chosen));
}

int32_t Selector::chosenAroundSelection() const {
    const std::vector<ChosenGroup>& chosen = m_navigator.state().trail.back().chosen;
    const std::vector<NodeId> nodes = chosen.empty() ? std::vector<NodeId>() : selectedNodes();
    for (auto index = static_cast<int32_t>(chosen.size()) - 1; index >= 0 && !nodes.empty(); --index) {
        if (std::ranges::count(chosen[index].nodes, nodes.front()) > 0)
            return index;
    }
    return noId;
}

bool Selector::canUngroup() const {
    return chosenAroundSelection() != noId;
}

void Selector::ungroup() {
    if (!canUngroup())
        return;
    std::vector<ChosenGroup> chosen = m_navigator.state().trail.back().chosen;
    chosen.erase(chosen.begin() + chosenAroundSelection());
    m_navigator.setChosenGroups(std::move(chosen));
}

void Selector::leaveTo(int depth) {
    const std::vector<Level>& trail = m_navigator.state().trail;
    if (depth + 1 >= std::ssize(trail))
        return;
    const NodeRef caller{trail[depth].graph, trail[depth + 1].caller};
    m_navigator.leaveTo(depth);
    choose({.nodes = std::vector<NodeRef>(caller.isValid() ? 1 : 0, caller)}, {});
}

} // namespace opscope
