// Running a daq program on the inputs of the model that it was made from.
#pragma once

#include "formats/daq/program.h"
#include "run/verifier.h"

namespace opscope {

/// The program must keep the runtime's rules. `channelsLast` names the images of the model that are NHWC already.
Verification verifyProgram(const Document& model, const daq::Program& program, const VerifyOptions& options = {},
                           const std::vector<std::string>& channelsLast = {}, const Progress& progress = {});

} // namespace opscope
