// The toolbar's lists of targets and of their releases. Both follow the workspace's target.
#pragma once

class QComboBox;
class QToolBar;

namespace opscope {

class Workspace;

QComboBox* makeTargetChooser(Workspace& workspace);
/// It is shown only for a target that has several releases.
void addReleaseChooser(QToolBar& bar, Workspace& workspace);

} // namespace opscope
