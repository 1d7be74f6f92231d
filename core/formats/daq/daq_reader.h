// Reading a .daq file, through the FlatBuffers verifier and without reading its weights.
#pragma once

#include "formats/daq/rules.h"

#include <QStringList>

namespace opscope::daq {

struct ProgramFile {
    /// Large initializers are ranges of the file. A name that is never defined is an operand of no shape, as is the
    /// result of a layer whose operands do not fit. A layer that cannot be decoded is left out.
    Program program;
    int64_t version = 0;
    /// The broken rules of the encoding, which the program no longer shows.
    std::vector<Violation> encodingViolations;
    /// What is odd, but loads.
    QStringList warnings;

    /// Those of the encoding, then those of the program at this API level.
    std::vector<Violation> violations(int api) const;
    /// The first API level at which there are none, if there is one.
    std::optional<int> minimumApi() const;
};

/// Throws Error if the file cannot be read or is not well formed.
ProgramFile readProgram(const std::shared_ptr<const DataFile>& file);

} // namespace opscope::daq
