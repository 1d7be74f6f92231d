// The options that say what a model is run on. The readers throw Error.
#pragma once

#include "command.h"
#include "run/data_set.h"

namespace opscope::cli {

/// --data, and for pictures --resize, --crop, --range, --mean, --std, --channels and --layout.
Options dataOptions(bool isRequired = false);
DataOptions readDataOptions(const Arguments& arguments);

/// Its description and its notes, on standard error.
void printDataNotes(const DataSet& data);

} // namespace opscope::cli
