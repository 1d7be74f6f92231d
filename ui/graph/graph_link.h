// Makes two graph views move together. Their layouts differ, so one follows the other by the nodes that they share.
#pragma once

#include "render/scene.h"

#include <QObject>

#include <array>

namespace opscope {

class GraphView;

/// The view that the user touched last leads. Only the main graphs are linked.
class GraphLink : public QObject {
    Q_OBJECT

public:
    /// For each view, and by node of its main graph: the other's node that stands for it, or noId.
    using Partners = std::array<std::vector<NodeId>, 2>;

    /// The views must outlive the link.
    GraphLink(GraphView& first, GraphView& second);

    void setPartners(Partners partners);
    void setEnabled(bool isEnabled);
    /// 0 for the first view.
    void setLeader(int side);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    /// Where the partners of a box's nodes lie in the follower's scene.
    struct Anchor {
        QPointF sum;
        int count = 0;
    };

    bool isLinked() const;
    void findAnchors();
    std::optional<QPointF> shiftNear(QPointF point) const;
    std::array<QRectF, 2> areas() const;
    void align();
    void copyOptions(int side);
    void copyToggle(int side, GroupId group, bool isExpanded);

    std::array<GraphView*, 2> m_views;
    Partners m_partners;
    int m_leader = 0;
    bool m_isEnabled = true;
    bool m_isFollowing = false;
    std::array<SceneOptions, 2> m_options;
    std::array<QRectF, 2> m_fittedAreas; ///< Each view shows all of its graph, at a zoom of its own, until one moves.
    std::vector<Anchor> m_anchors;       ///< By box of the leader's scene.
    std::array<std::weak_ptr<const Scene>, 2> m_anchorsFor; ///< The leader's scene, and the follower's.
};

} // namespace opscope
