// Reading a model file of any format into the source graph.
#pragma once

#include "graph/model.h"
#include "graph/progress.h"

#include <QStringList>

namespace opscope {

struct SourceModel {
    Model model;
    /// What is odd about a file that still opens, such as the words of ONNX's checker.
    QStringList warnings;
};

/// The content decides the format. Large tensors stay on disk. Throws Error, naming the file and the cause.
SourceModel readModel(const QString& path, const Progress& progress = {});

} // namespace opscope
