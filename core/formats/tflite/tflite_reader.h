// Reads a .tflite file as a model of the LiteRT dialect.
#pragma once

#include "base/progress.h"
#include "formats/tflite/dialect.h"
#include "ir/source_model.h"

namespace opscope::tflite {

/// Large tensors stay on disk. Throws Error, naming the file and the cause.
SourceModel readFile(const std::shared_ptr<const DataFile>& file, const Progress& progress = {});

} // namespace opscope::tflite
