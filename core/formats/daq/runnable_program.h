// Running a daq program on the inputs of the model that it was made from.
#pragma once

#include "formats/daq/program.h"
#include "run/verifier.h"

namespace opscope {

/// `channelsLast` names the images of the model that are NHWC already. The model and the program must outlive the
/// result. Throws Misfit unless they have as many inputs and outputs.
std::unique_ptr<RunnableExport> runnableProgram(const Document& model, const daq::Program& program,
                                                const std::vector<std::string>& channelsLast = {});

/// The program must keep the runtime's rules.
Verification verifyProgram(const Document& model, const daq::Program& program, const VerifyOptions& options = {},
                           const std::vector<std::string>& channelsLast = {}, const Progress& progress = {});

} // namespace opscope
