// The options that say how a model is read and converted. The readers throw Error.
#pragma once

#include "command.h"
#include "jobs/ports.h"

namespace opscope::cli {

/// --input-shape, --value and --output.
Options modelOptions();
ModelOptions readModelOptions(const Arguments& arguments);

/// --channels-last and --float; also --table, which readModelOptions reads.
Options conversionOptions();
ExportOptions readExportOptions(const Arguments& arguments);

} // namespace opscope::cli
