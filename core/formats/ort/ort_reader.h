// Reading a model in ONNX Runtime's own format, which holds ONNX's nodes in FlatBuffers tables.
#pragma once

#include "base/progress.h"
#include "ir/source_model.h"

namespace opscope::ort {

/// The model's `formatVersion` is its IR version, as for ONNX.
inline constexpr FormatFacts formatFacts = {
    .name = "ort", .title = QT_TRANSLATE_NOOP("opscope::Text", "ONNX Runtime's format, IR version %1")};

/// Large tensors stay on disk. Throws Error, naming the file and the cause.
SourceModel readOrt(const QString& path, const Progress& progress = {});

} // namespace opscope::ort
