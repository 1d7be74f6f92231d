// Decides what the canvas shows: which graph, with which groups open and what selected. Layouts are made off the GUI
// thread, and the old picture stays until the new one is ready.
#pragma once

#include "render/emphasis.h"
#include "render/hit.h"
#include "render/search.h"
#include "ui/common/job.h"
#include "ui/graph/view_state.h"

#include <QTimer>

namespace opscope {

class GraphCanvas;

class Navigator : public QObject {
    Q_OBJECT

public:
    explicit Navigator(GraphCanvas& canvas);

    const std::shared_ptr<const Document>& document() const { return m_document; }
    const std::shared_ptr<const Assessment>& assessment() const { return m_assessment; }
    const GraphViewState& state() const { return m_state; }
    /// What the keys act on: the last item that was selected in the graph that is shown.
    Item cursor() const { return m_cursor; }
    Trace trace() const { return m_trace; }
    /// The canvas's scene, unless that is of a graph that has been left: then null, as its ids mean nothing here.
    const Scene* scene() const;
    bool isBusy() const { return m_layout.isRunning() || m_lighting.isRunning(); }

    void setDocument(std::shared_ptr<const Document> document);
    void setAssessment(std::shared_ptr<const Assessment> assessment);
    GraphViewState savedState();
    void restoreState(const GraphViewState& state);

    void setOptions(const SceneOptions& options);
    /// The standard ones, and then those that were added.
    const std::vector<OverlaySource>& overlays() const { return m_overlays; }
    /// Replaces those that were added before. If the one that is shown is gone, the verdicts are shown.
    void setAddedOverlays(const std::vector<OverlaySource>& added);
    void colourBy(const QString& overlayId);
    void setTrace(Trace trace);
    void setMatches(std::shared_ptr<const std::vector<Match>> matches);

    /// `cursor` defaults to the first of the selection.
    void select(GraphSelection selection, Item cursor = {});
    /// Enters, opens and scrolls as needed to show the first of the selection.
    void revealSelection();

    // These need a scene.
    void setExpanded(GroupId group, bool isExpanded);
    void setAllExpanded(bool isExpanded);
    /// Replaces the groups that the user has made in the graph that is shown.
    void setChosenGroups(std::vector<ChosenGroup> chosen);
    void enter(NodeId caller, GraphId body);

    /// Goes back along the trail.
    void leaveTo(int depth);

signals:
    /// Anything that the commands or the breadcrumb depend on.
    void changed();
    void overlaysChanged();
    /// The user opened or closed a group; noId for all of them.
    void groupToggled(opscope::GroupId group, bool isExpanded);
    void notice(const QString& text);
    void failed(const QString& message);

private:
    Level& level() { return m_state.trail.back(); }
    Item firstSelected() const;
    Highlights highlights() const;
    void noteSpot();
    void layOut();
    void show(const std::shared_ptr<const Scene>& scene);
    std::shared_ptr<const Colouring> colouringOf(const Scene& scene) const;
    void recolour();
    void relight();

    GraphCanvas& m_canvas;
    std::shared_ptr<const Document> m_document;
    std::shared_ptr<const Assessment> m_assessment;
    std::shared_ptr<const std::vector<Match>> m_matches;
    std::vector<OverlaySource> m_overlays = standardOverlays();
    GraphViewState m_state;
    Item m_cursor;
    Trace m_trace = Trace::None;

    Item m_toReveal;   ///< The next scene has its groups open, and shows it at a size that can be read.
    Item m_toKeepSeen; ///< The next scene has it in view.
    Item m_opened;     ///< The next scene has this group in view from side to side.
    Job m_layout;
    Job m_lighting;
    QTimer m_patience; ///< A quick layout shows no message.
};

} // namespace opscope
