// The graph of one model, with its breadcrumb, legend and minimap. It lays out off the GUI thread.
#pragma once

#include "ir/ids.h"

#include <QWidget>

#include <memory>
#include <vector>

namespace opscope {

class GraphCanvas;
class Navigator;
struct Assessment;
struct Document;
struct OverlaySource;

/// Nodes or one value of the source model, or nothing. A selected group stands for all its nodes.
struct GraphSelection {
    std::vector<NodeRef> nodes;
    ValueRef value; ///< An input, an output, an edge or a constant's row.

    bool operator==(const GraphSelection&) const = default;
};

/// What is shown and where, by names, so that it still fits a model that was exported again.
struct GraphViewState;

/// The view's commands, by the menu that they belong in. Each list holds its own separators and submenus.
struct GraphActions {
    QAction* exportPicture = nullptr;
    QList<QAction*> edit;     ///< Copy names, select all.
    QList<QAction*> view;     ///< Zoom, the toggles, direction, colourings.
    QList<QAction*> navigate; ///< Problems, groups, subgraphs, tracing.
};

class GraphView : public QWidget {
    Q_OBJECT

public:
    explicit GraphView(QWidget* parent = nullptr);
    ~GraphView() override;

    /// Drops the assessment. The place, the open groups and the selection stay as far as the new document has them,
    /// so a reload or new input shapes need nothing more than this call.
    void setDocument(std::shared_ptr<const Document> document);
    /// Colours the picture without laying it out again. It must be of the present document; null takes the colours off.
    void setAssessment(std::shared_ptr<const Assessment> assessment);

    /// Offers these under Colour By, after the standard ones. They must fit the present document.
    void setOverlays(const std::vector<OverlaySource>& overlays);
    void colourBy(const QString& overlayId);
    const QString& overlayId() const;

    /// For carrying the view over to another widget. Null before the first picture.
    std::shared_ptr<const GraphViewState> saveState() const;
    /// Call it after setDocument.
    void restoreState(const std::shared_ptr<const GraphViewState>& state);

    const GraphSelection& selection() const;
    /// Does not move the view, and does not emit selectionChanged.
    void select(const GraphSelection& selection);
    /// Selects, then enters the subgraph, opens the groups and scrolls as needed to show the first node or the value.
    void reveal(const GraphSelection& selection);

    /// Lights every match of a query (see render/search.h); an empty one ends the search. Cheap to call on each key.
    void find(const QString& query);
    void findNext();
    void findPrevious();

    /// Their shortcuts work while the view is visible; plain keys such as Space only while it has the focus.
    const GraphActions& commands() const;
    /// Of the views that are visible at once, only one may be in front. The keys of the others need the focus.
    void setInFront(bool isInFront);
    /// Appends to the menu of a right click, which first selects what is under the pointer.
    void addContextAction(QAction* action);

    /// Writes what is laid out, off the GUI thread, as the ending says: SVG, PNG or PDF. Then `notice` or `failed`
    /// follows.
    void exportPicture(const QString& path);

    /// Whether all that was asked for is laid out, coloured and painted.
    bool isSettled() const;

signals:
    /// The user changed the selection in this view: by pointer, keys, find or next problem.
    void selectionChanged(const opscope::GraphSelection& selection);
    /// The view has settled with an assessment: the graph is laid out, judged and painted.
    void painted();
    /// "12 matches", "3 of 12", "No matches", or what is wrong with the query; empty when there is no search.
    void findStatusChanged(const QString& status);
    /// The user chose it under Colour By.
    void overlayChosen(const QString& overlayId);
    /// Plain text for the status line.
    void notice(const QString& text);
    /// Plain text: the layout or an export failed.
    void failed(const QString& message);

private:
    friend class GraphLink;

    GraphCanvas& canvas() const;
    Navigator& navigator() const;
    void askWhereToExport();
    void showMenu(const QPoint& globalPosition);
    void follow();

    struct Parts;
    std::unique_ptr<Parts> m_parts;
};

} // namespace opscope
