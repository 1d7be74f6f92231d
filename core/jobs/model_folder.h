// The models that lie in a folder.
#pragma once

#include "base/progress.h"

#include <QStringList>

namespace opscope {

inline constexpr int deepestModelFolder = 16;

/// In order of their paths, down to `depth` levels of subfolders. A SavedModel is one model, also if it is `folder`
/// itself. Hidden files, linked folders and files of the formats that Opscope converts to are left out.
QStringList modelsInFolder(const QString& folder, int depth, const Progress& progress = {});

} // namespace opscope
