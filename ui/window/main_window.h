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
    void restoreSettings();

    Workspace* m_workspace;
};

} // namespace opscope
