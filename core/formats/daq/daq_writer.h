// Writing a program as a .daq file, without ever holding all of its weights.
#pragma once

#include "base/progress.h"
#include "formats/daq/program.h"

class QFileDevice;

namespace opscope::daq {

/// Writes into an empty, open file and returns its size. Two threads evaluate one initializer each at a time.
/// Checks none of the runtime's rules. Throws Error if a weight cannot be read or the file cannot be written.
int64_t writeProgram(const Program& program, QFileDevice& file, const Progress& progress = {});

} // namespace opscope::daq
