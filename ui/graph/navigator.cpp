#include "ui/graph/navigator.h"

#include "base/text.h"
#include "ops/document.h"
#include "ui/graph/graph_canvas.h"

#include <algorithm>

namespace opscope {
namespace {

constexpr std::chrono::milliseconds patience(200);

/// Runs off the GUI thread.
std::shared_ptr<const Scene> sceneOf(const Document& document, Level level, const SceneOptions& options, Item toReveal,
                                     const Progress& progress) {
    if (!level.outline || level.outline->model != document.source || level.outline->chosen != level.chosen) {
        const auto earlier =
            std::exchange(level.outline, makeOutline(document.source, level.graph, progress, level.chosen));
        level.isExpanded =
            earlier ? carriedOver(level.isExpanded, *earlier, *level.outline) : expandedAtFirst(level.outline->groups);
    }
    for (GroupId group = level.outline->groupAround(toReveal); group != noId;
         group = level.outline->groups.groups[group].parent)
        level.isExpanded[group] = true;
    return makeScene(document, level.outline, level.isExpanded, options, progress);
}

bool isInCollapsedGroup(const Scene& scene, Item item) {
    const BoxId box = scene.boxOf(item);
    return box != noId && scene.boxes[box].item.kind == Item::Kind::Group;
}

} // namespace

Navigator::Navigator(GraphCanvas& canvas) : m_canvas(canvas) {
    m_patience.setSingleShot(true);
    m_patience.setInterval(patience);
    connect(&m_patience, &QTimer::timeout, this, [this] { m_canvas.setMessage(tr("Laying out the graph…")); });
    connect(&m_layout, &Job::failed, this, [this](const QString& reason) {
        const QString message = fill(tr("The graph could not be laid out. %1"), reason);
        m_patience.stop();
        m_canvas.setMessage(message);
        emit failed(message);
    });
    connect(&m_lighting, &Job::failed, this, &Navigator::failed);
    for (const Job* job : {&m_layout, &m_lighting})
        connect(job, &Job::runningChanged, this, &Navigator::changed);
}

const Scene* Navigator::scene() const {
    const Scene* shown = m_canvas.scene().get();
    const bool isOurs =
        shown && shown->outline == m_state.trail.back().outline && shown->outline->model == m_state.model;
    return isOurs ? shown : nullptr;
}

void Navigator::setDocument(std::shared_ptr<const Document> document) {
    const GraphViewState state = savedState();
    m_document = std::move(document);
    m_assessment = nullptr;
    m_matches = nullptr;
    restoreState(state);
    recolour();
}

void Navigator::setAssessment(std::shared_ptr<const Assessment> assessment) {
    m_assessment = std::move(assessment);
    recolour();
}

GraphViewState Navigator::savedState() {
    noteSpot();
    return carriedOver(m_state, m_state.model);
}

void Navigator::restoreState(const GraphViewState& state) {
    m_state = carriedOver(state, m_document ? m_document->source : nullptr);
    m_cursor = firstSelected();
    m_toReveal = m_toKeepSeen = {};
    m_lighting.cancel();
    layOut();
}

void Navigator::setOptions(const SceneOptions& options) {
    noteSpot();
    // After a turn, the old distances from the sides mean nothing.
    if (options.isHorizontal != m_state.options.isHorizontal)
        level().spot.onScreen = {0, m_canvas.height() / 2.0};
    m_state.options = options;
    layOut();
}

void Navigator::setAddedOverlays(const std::vector<OverlaySource>& added) {
    m_overlays = standardOverlays();
    m_overlays.insert(m_overlays.end(), added.begin(), added.end());
    emit overlaysChanged();
    colourBy(m_state.overlay.id);
}

void Navigator::colourBy(const QString& overlayId) {
    const auto found = std::ranges::find(m_overlays, overlayId, &OverlaySource::id);
    m_state.overlay = found == m_overlays.end() ? m_overlays.front() : *found;
    recolour();
}

void Navigator::setTrace(Trace trace) {
    m_trace = trace;
    relight();
}

void Navigator::setMatches(std::shared_ptr<const std::vector<Match>> matches) {
    if (std::exchange(m_matches, std::move(matches)) != m_matches)
        relight();
}

Item Navigator::firstSelected() const {
    const GraphId graph = m_state.trail.back().graph;
    const auto& [nodes, value] = m_state.selection;
    if (const auto node = std::ranges::find(nodes, graph, &NodeRef::graph); node != nodes.end())
        return {Item::Kind::Node, node->node};
    return value.isValid() && value.graph == graph ? Item{Item::Kind::Value, value.value} : Item{};
}

void Navigator::select(GraphSelection selection, Item cursor) {
    if (selection == m_state.selection && !cursor.isValid())
        return;
    m_state.selection = std::move(selection);
    m_cursor = cursor.isValid() ? cursor : firstSelected();
    relight();
}

void Navigator::revealSelection() {
    const auto& [nodes, value] = m_state.selection;
    if (!m_document || (nodes.empty() && !value.isValid()))
        return;
    noteSpot();
    const GraphId graph = nodes.empty() ? value.graph : nodes.front().graph;
    std::vector<Level>& trail = m_state.trail;
    if (const auto known = std::ranges::find(trail, graph, &Level::graph); known != trail.end()) {
        trail.erase(known + 1, trail.end());
    } else {
        std::vector<Level> way = trailTo(*m_state.model, graph);
        for (size_t depth = 0; depth < std::min(way.size(), trail.size()) && way[depth].graph == trail[depth].graph;
             ++depth) {
            trail[depth].caller = way[depth].caller;
            way[depth] = std::move(trail[depth]);
        }
        trail = std::move(way);
    }
    m_cursor = firstSelected();
    m_toKeepSeen = {};
    if (scene() && !m_layout.isRunning() && !isInCollapsedGroup(*scene(), m_cursor)) {
        m_canvas.bringIntoView(m_cursor, true);
        return;
    }
    m_toReveal = m_cursor;
    layOut();
}

void Navigator::setExpanded(GroupId group, bool isExpanded) {
    const Item item{Item::Kind::Group, group};
    level().spot = m_canvas.spotOf(item);
    level().isExpanded[group] = isExpanded;
    (isExpanded ? m_opened : m_toKeepSeen) = item;
    (isExpanded ? m_toKeepSeen : m_opened) = {};
    m_toReveal = {};
    emit groupToggled(group, isExpanded);
    layOut();
}

void Navigator::setAllExpanded(bool isExpanded) {
    noteSpot();
    level().isExpanded.assign(level().isExpanded.size(), isExpanded);
    m_toKeepSeen = isExpanded ? Item{} : level().spot.item;
    m_toReveal = {};
    emit groupToggled(noId, isExpanded);
    layOut();
}

void Navigator::setChosenGroups(std::vector<ChosenGroup> chosen) {
    noteSpot();
    level().chosen = std::move(chosen);
    level().scene = nullptr;
    m_cursor = m_toKeepSeen = firstSelected();
    m_toReveal = {};
    layOut();
}

void Navigator::enter(NodeId caller, GraphId body) {
    noteSpot();
    m_state.trail.push_back({.graph = body, .caller = caller});
    m_cursor = m_toReveal = m_toKeepSeen = {};
    layOut();
}

void Navigator::leaveTo(int depth) {
    if (depth + 1 >= std::ssize(m_state.trail))
        return;
    const NodeId caller = m_state.trail[depth + 1].caller;
    m_state.trail.resize(depth + 1);
    m_cursor = caller == noId ? Item{} : Item{Item::Kind::Node, caller};
    m_toKeepSeen = m_cursor;
    m_toReveal = {};
    layOut();
}

void Navigator::noteSpot() {
    // While a layout is under way, the spot that it is to open at stands.
    if (scene() && !m_layout.isRunning())
        level().spot = m_canvas.presentSpot(m_cursor);
}

void Navigator::layOut() {
    const auto known = level().scene;
    if (!m_document || (known && known->options == m_state.options && known->isExpanded == level().isExpanded &&
                        !isInCollapsedGroup(*known, m_toReveal))) {
        m_layout.cancel();
        show(known);
        return;
    }
    m_patience.start();
    m_layout.start([document = m_document, level = level(), options = m_state.options, item = m_toReveal](
                       const Progress& progress) { return sceneOf(*document, level, options, item, progress); },
                   [this](std::shared_ptr<const Scene> scene) { show(freedInBackground(std::move(scene))); });
    emit changed();
}

void Navigator::show(const std::shared_ptr<const Scene>& scene) {
    m_patience.stop();
    m_canvas.setMessage({});
    const Item opened = std::exchange(m_opened, {});
    const bool hasSameGroups = scene && m_canvas.scene() && m_canvas.scene()->outline == scene->outline;
    // While groups are made anew, the old ones can still be clicked.
    for (Item* item : {&m_cursor, &m_toKeepSeen, &level().spot.item}) {
        if (scene && scene->outline != level().outline && item->kind == Item::Kind::Group)
            *item = {};
    }
    m_canvas.setScene(scene, scene ? colouringOf(*scene) : nullptr, level().spot);
    if (hasSameGroups)
        m_canvas.fitAcross(opened);
    if (scene) {
        level().scene = scene;
        level().outline = scene->outline;
        level().isExpanded = scene->isExpanded;
        m_canvas.bringIntoView(std::exchange(m_toKeepSeen, {}), false);
        m_canvas.bringIntoView(std::exchange(m_toReveal, {}), true);
    }
    relight();
}

std::shared_ptr<const Colouring> Navigator::colouringOf(const Scene& scene) const {
    const NodeOverlay overlay = m_state.overlay.make(*m_document, m_assessment.get(), scene.outline->graphId);
    return makeColouring(*scene.outline, overlay, m_assessment.get());
}

void Navigator::recolour() {
    if (scene())
        m_canvas.setColouring(colouringOf(*scene()));
    emit changed();
}

Highlights Navigator::highlights() const {
    const GraphId graph = m_state.trail.back().graph;
    Highlights lights{.trace = m_trace};
    for (const NodeRef& ref : m_state.selection.nodes) {
        if (ref.graph == graph)
            lights.selected.push_back({Item::Kind::Node, ref.node});
    }
    if (const ValueRef value = m_state.selection.value; value.isValid() && value.graph == graph) {
        const bool isInput = scene()->boxOfInput[value.value] != noId;
        lights.selected.push_back({isInput ? Item::Kind::Input : Item::Kind::Value, value.value});
    }
    if (m_cursor.kind == Item::Kind::Group || m_cursor.kind == Item::Kind::Output)
        lights.selected.push_back(m_cursor);
    for (size_t index = 0; m_matches && index < m_matches->size(); ++index) {
        const auto& [node, input] = (*m_matches)[index];
        if (node.isValid() ? node.graph == graph : input.graph == graph)
            lights.found.push_back(node.isValid() ? Item{Item::Kind::Node, node.node}
                                                  : Item{Item::Kind::Input, input.value});
    }
    return lights;
}

void Navigator::relight() {
    Highlights lights = scene() ? highlights() : Highlights{};
    if (lights.selected.empty() && lights.found.empty()) {
        m_lighting.cancel();
        if (m_canvas.emphasis())
            m_canvas.setEmphasis(nullptr);
    } else {
        m_lighting.start([scene = m_canvas.scene(),
                          lights = std::move(lights)](const Progress&) { return makeEmphasis(*scene, lights); },
                         [this](std::shared_ptr<const Emphasis> emphasis) {
                             if (emphasis->isTracing) {
                                 emit notice(fill(m_trace == Trace::Upstream ? tr("Nodes that feed the selection: %1")
                                                                             : tr("Nodes that the selection feeds: %1"),
                                                  emphasis->tracedNodes));
                             }
                             m_canvas.setEmphasis(std::move(emphasis));
                         });
    }
    emit changed();
}

} // namespace opscope
