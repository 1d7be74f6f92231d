// Undo, Redo and the list of steps, for the model that is in front.
#pragma once

class QMenu;

namespace opscope {

class Workspace;

void addHistoryActions(QMenu& menu, Workspace& workspace);

} // namespace opscope
