#include "ui/graph/graph_link.h"

#include "ui/graph/graph_canvas.h"
#include "ui/graph/minimap.h"
#include "ui/graph/navigator.h"

#include <QEvent>
#include <QLineF>
#include <QScopedValueRollback>

#include <algorithm>

namespace opscope {
namespace {

/// In pixels of the scene: how far from the middle of the view a node has a say in where the follower goes.
constexpr double anchorReach = 400;

/// From the outermost group inwards.
std::vector<GroupId> groupsAround(const Outline& outline, NodeId node) {
    std::vector<GroupId> groups;
    for (GroupId group = outline.groups.groupOf[node]; group != noId; group = outline.groups.groups[group].parent)
        groups.push_back(group);
    std::ranges::reverse(groups);
    return groups;
}

/// 1 for a point in the area, falling to 0 for one that is as far outside as the area is large.
double nearnessOf(QPointF point, const QRectF& area) {
    const QPointF away = point - area.center();
    const double distance = std::max(std::abs(away.x()) / area.width(), std::abs(away.y()) / area.height());
    return std::clamp(1.5 - distance, 0.0, 1.0);
}

} // namespace

GraphLink::GraphLink(GraphView& first, GraphView& second) : m_views{&first, &second} {
    for (const int side : {0, 1}) {
        GraphCanvas& canvas = m_views[side]->canvas();
        const Navigator& navigator = m_views[side]->navigator();
        canvas.installEventFilter(this);
        canvas.findChild<Minimap*>()->installEventFilter(this);
        connect(&canvas, &GraphCanvas::cameraChanged, this, &GraphLink::align);
        connect(&canvas, &GraphCanvas::pictureChanged, this, &GraphLink::align);
        connect(&canvas, &GraphCanvas::fitted, this, [this, side] {
            if (!isLinked() || m_isFollowing)
                return;
            const QScopedValueRollback following(m_isFollowing, true);
            m_views[1 - side]->canvas().fit();
            m_fittedAreas = areas();
        });
        connect(&navigator, &Navigator::changed, this, [this, side] { copyOptions(side); });
        connect(&navigator, &Navigator::groupToggled, this,
                [this, side](GroupId group, bool isExpanded) { copyToggle(side, group, isExpanded); });
    }
}

void GraphLink::setPartners(Partners partners) {
    m_partners = std::move(partners);
    m_anchorsFor = {};
    align();
}

void GraphLink::setEnabled(bool isEnabled) {
    m_isEnabled = isEnabled;
    align();
}

void GraphLink::setLeader(int side) {
    m_leader = side;
}

bool GraphLink::eventFilter(QObject* watched, QEvent* event) {
    const QEvent::Type type = event->type();
    if (type == QEvent::MouseButtonPress || type == QEvent::Wheel || type == QEvent::NativeGesture ||
        type == QEvent::ShortcutOverride || type == QEvent::KeyPress)
        setLeader(m_views[0]->isAncestorOf(static_cast<QWidget*>(watched)) ? 0 : 1);
    return false;
}

bool GraphLink::isLinked() const {
    const auto showsPartners = [this](int side) {
        const Scene* scene = m_views[side]->navigator().scene();
        return scene && scene->outline->graphId == mainGraph && scene->boxOfNode.size() == m_partners[side].size();
    };
    return m_isEnabled && showsPartners(0) && showsPartners(1);
}

void GraphLink::findAnchors() {
    const std::shared_ptr<const Scene>& leading = m_views[m_leader]->canvas().scene();
    const std::shared_ptr<const Scene>& following = m_views[1 - m_leader]->canvas().scene();
    if (m_anchorsFor[0].lock() == leading && m_anchorsFor[1].lock() == following)
        return;
    m_anchorsFor = {leading, following};
    m_anchors.assign(leading->boxes.size(), {});
    for (NodeId node = 0; node < std::ssize(leading->boxOfNode); ++node) {
        const NodeId partner = m_partners[m_leader][node];
        if (partner == noId || leading->boxOfNode[node] == noId || following->boxOfNode[partner] == noId)
            continue;
        Anchor& anchor = m_anchors[leading->boxOfNode[node]];
        anchor.sum += following->layout.boxes[following->boxOfNode[partner]].center();
        ++anchor.count;
    }
}

/// The way from the leader's scene to the follower's. The weights are those of Shepard's interpolation, which fall to
/// nothing at the reach, so the follower glides where a jump from one nearest node to the next would jerk it.
std::optional<QPointF> GraphLink::shiftNear(QPointF point) const {
    const Scene& scene = *m_views[m_leader]->canvas().scene();
    const double farthest = point.manhattanLength() + scene.layout.size.width() + scene.layout.size.height();
    for (int64_t times = 1; times * anchorReach < 4 * std::max(farthest, anchorReach); times *= 4) {
        const double reach = times * anchorReach;
        QPointF sum;
        double weights = 0;
        for (const BoxId box : scene.boxIndex.query({point - QPointF(reach, reach), point + QPointF(reach, reach)})) {
            const QPointF centre = scene.layout.boxes[box].center();
            const double distance = QLineF(point, centre).length();
            if (m_anchors[box].count == 0 || distance >= reach)
                continue;
            const double weight = std::pow((reach - distance) / (distance + anchorReach / 4), 2);
            sum += weight * (m_anchors[box].sum / m_anchors[box].count - centre);
            weights += weight;
        }
        if (weights > 0)
            return sum / weights;
    }
    return std::nullopt;
}

std::array<QRectF, 2> GraphLink::areas() const {
    return {m_views[0]->canvas().camera().area(), m_views[1]->canvas().camera().area()};
}

void GraphLink::align() {
    if (m_isFollowing || !isLinked() || areas() == m_fittedAreas)
        return;
    const QScopedValueRollback following(m_isFollowing, true);
    findAnchors();
    const GraphCanvas& leader = m_views[m_leader]->canvas();
    GraphCanvas& follower = m_views[1 - m_leader]->canvas();
    const QRectF area = leader.camera().area();
    std::optional<QPointF> shift = shiftNear(area.center());
    if (!shift)
        return;
    // What is selected stands level on both sides for as long as it is in view.
    const QRectF chosen = leader.scene()->rectOf(m_views[m_leader]->navigator().cursor());
    const QRectF partner = follower.scene()->rectOf(m_views[1 - m_leader]->navigator().cursor());
    if (!chosen.isNull() && !partner.isNull())
        *shift += nearnessOf(chosen.center(), area) * (partner.center() - chosen.center() - *shift);
    Camera camera = follower.camera();
    camera.pin(area.center() + *shift, camera.viewCentre(), leader.camera().zoom());
    if (camera.area() != follower.camera().area())
        follower.setCamera(camera);
}

void GraphLink::copyOptions(int side) {
    const SceneOptions options = m_views[side]->navigator().state().options;
    if (std::exchange(m_options[side], options) == options || !m_isEnabled || m_options[1 - side] == options)
        return;
    m_options[1 - side] = options;
    m_views[1 - side]->navigator().setOptions(options);
}

void GraphLink::copyToggle(int side, GroupId group, bool isExpanded) {
    if (m_isFollowing || !isLinked())
        return;
    const QScopedValueRollback following(m_isFollowing, true);
    Navigator& other = m_views[1 - side]->navigator();
    if (group == noId) {
        other.setAllExpanded(isExpanded);
        return;
    }
    // By depth, since the names may all differ.
    const Outline& outline = *m_views[side]->navigator().scene()->outline;
    for (const NodeId node : outline.nodesIn(group)) {
        const NodeId partner = m_partners[side][node];
        if (partner == noId)
            continue;
        const std::vector<GroupId> ours = groupsAround(outline, node);
        const std::vector<GroupId> theirs = groupsAround(*other.scene()->outline, partner);
        const auto depth = std::ranges::find(ours, group) - ours.begin();
        if (depth < std::ssize(theirs) && !other.scene()->rectOf({Item::Kind::Group, theirs[depth]}).isNull()) {
            other.setExpanded(theirs[depth], isExpanded);
            return;
        }
    }
}

} // namespace opscope
