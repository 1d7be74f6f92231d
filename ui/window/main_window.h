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
    /// Hides these docks, and brings back those that it hid before.
    void makeRoom(const QList<QDockWidget*>& docks);
    void restoreSettings();

    Workspace* m_workspace;
    QList<QDockWidget*> m_yieldingDocks; ///< Those that the tab in front has no room or no use for.
    QList<QDockWidget*> m_hiddenDocks;
};

} // namespace opscope
