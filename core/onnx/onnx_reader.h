// Reading an ONNX file. Its weights are left on disk, unless they are written out as text.
#pragma once

#include "base/progress.h"
#include "ir/source_model.h"

namespace opscope {

/// Throws Error, naming the file and the cause. A model that is only invalid opens, with warnings.
SourceModel readOnnx(const QString& path, const Progress& progress = {});

/// Adds a warning for each imported opset that is newer than those that Opscope knows.
void warnOfNewerOpsets(SourceModel& source);

/// False also for a format that holds ONNX's nodes in a file of its own kind.
inline bool isOnnxFormat(const Model& model) {
    return model.format.name == FormatFacts().name;
}

/// Whether a file that begins with `head` is in ONNX Runtime's own format.
inline bool looksLikeOrtFormat(std::string_view head) {
    return head.size() >= 8 && head.substr(4, 4) == "ORTM";
}

} // namespace opscope
