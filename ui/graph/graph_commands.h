// The graph view's actions, with their keys, kept in step with what it shows.
#pragma once

#include "render/emphasis.h"
#include "ui/graph/graph_view.h"

#include <functional>

class QActionGroup;
class QMenu;

namespace opscope {

class GraphCanvas;
class Navigator;
class Selector;

class GraphCommands : public QObject {
    Q_OBJECT

public:
    GraphCommands(GraphCanvas& canvas, Navigator& navigator, Selector& selector);

    const GraphActions& actions() const { return m_actions; }
    /// Those for the menu of a right click.
    const QList<QAction*>& contextActions() const { return m_contextActions; }
    void setInFront(bool isInFront);

signals:
    void overlayChosen(const QString& overlayId);

private:
    using Condition = std::function<bool()>;
    /// A key that text fields and tables also use works only while the graph has the focus.
    enum class Reach { Window, Focus };

    QAction* add(const char* name, const QString& text, const QList<QKeySequence>& keys, Reach reach,
                 const std::function<void()>& run, const Condition& isEnabled = {});
    QAction* checkedWhen(QAction* action, const Condition& isChecked);
    QAction* addOption(const char* name, const QString& text, const QKeySequence& key, bool SceneOptions::* option);
    QAction* addTrace(const char* name, const QString& text, const QKeySequence& key, Trace trace);
    QAction* addOverlays();
    void listOverlays();
    QAction* separator();
    void addEditActions();
    void addViewActions();
    void addNavigateActions();

    GraphCanvas& m_canvas;
    Navigator& m_navigator;
    Selector& m_selector;
    GraphActions m_actions;
    QList<QAction*> m_contextActions;
    QList<QAction*> m_windowActions; ///< Those whose keys reach the window.
    QMenu* m_overlayMenu = nullptr;
    QActionGroup* m_overlayActions = nullptr;
};

} // namespace opscope
