// The ways into a comparison for the rest of the window.
#pragma once

#include "jobs/ports.h"

namespace opscope {

class Workspace;
struct FileRequest;
struct FixPlan;

/// Opens a tab that compares the file `pathB` with the model at `pathA`, as `choicesA` cut and size it.
void compareFiles(Workspace& workspace, const QString& pathA, const ModelChoices& choicesA, const QString& pathB);
/// For a conversion that was thrown away: it is made again, unchecked, in a folder that goes with the tab.
void compareWithDiscarded(Workspace& workspace, const FileRequest& request);
/// The plan must have a fixed model.
void compareWithFix(Workspace& workspace, const std::shared_ptr<const FixPlan>& plan);

} // namespace opscope
