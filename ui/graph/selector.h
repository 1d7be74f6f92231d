// What clicks and keys do to the selection, and to the groups and subgraphs that it lies in.
#pragma once

#include "render/hit.h"
#include "render/search.h"
#include "ui/graph/graph_view.h"

namespace opscope {

class GraphCanvas;
class Navigator;

class Selector : public QObject {
    Q_OBJECT

public:
    Selector(GraphCanvas& canvas, Navigator& navigator);

    void selectAll();
    void clear();
    /// Selects what was hit, unless it is part of the selection already.
    void pointAt(const Hit& hit);
    void goTo(const Match& match);
    /// `step` is 1 or -1. It goes on from the selection, and round the end.
    void goToProblem(int step);

    bool canOpen() const;
    /// Expands the group at the cursor, or enters the node's first body.
    void open();
    bool canBackOut() const;
    /// Collapses the group around the cursor or, if there is none, leaves the subgraph.
    void backOut();
    void leaveTo(int depth);

    bool canGroup() const;
    /// Makes a collapsed group of the selected nodes and of all that lie between them.
    void group();
    bool canUngroup() const;
    /// Takes apart the last group that the user made around the first selected node.
    void ungroup();

signals:
    void selectionChanged();
    void notice(const QString& text);

private:
    void click(const Hit& hit, Qt::KeyboardModifiers modifiers);
    void doubleClick(const Hit& hit);
    void sweep(const QRectF& area);
    void walk(Qt::ArrowType direction);
    void toggle(GroupId group);
    GroupId groupToClose() const;
    /// Those with a box in the graph that is shown.
    std::vector<NodeId> selectedNodes() const;
    /// In the level's chosen groups, or noId.
    int32_t chosenAroundSelection() const;
    GraphSelection selectionOf(Item item) const;
    void choose(Item item);
    void choose(GraphSelection selection, Item cursor);

    GraphCanvas& m_canvas;
    Navigator& m_navigator;
};

} // namespace opscope
