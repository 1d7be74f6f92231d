// The window: it puts the workspace, the docks, the menus and the status line together, and remembers their places.
#pragma once

#include <QMainWindow>

namespace opscope {

class Workspace;

class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    MainWindow();

    Workspace& workspace() const { return *m_workspace; }

protected:
    void closeEvent(QCloseEvent* event) override;

private:
    QDockWidget* addDock(const char* name, const QString& title, QWidget* panel, Qt::DockWidgetArea area);
    /// Models side by side need the room of some docks, which come back with the next other tab.
    void makeRoom(bool isNeeded);
    void restoreSettings();

    Workspace* m_workspace;
    QList<QDockWidget*> m_yieldingDocks;
    QList<QDockWidget*> m_hiddenDocks;
    bool m_hasMadeRoom = false;
};

} // namespace opscope
