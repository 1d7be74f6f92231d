// The menus and the toolbar, kept in step with the tab that is in front.
#pragma once

#include <QList>

class QDockWidget;
class QMainWindow;

namespace opscope {

class Workspace;

void addMenusAndToolBar(QMainWindow& window, Workspace& workspace, const QList<QDockWidget*>& docks);

} // namespace opscope
