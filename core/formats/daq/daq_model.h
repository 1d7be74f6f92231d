// A .daq file as a source model, like a file of any other format.
#pragma once

#include "formats/formats.h"

namespace opscope {

constexpr std::string_view daqFormat = "daq";

/// Node i of a model that it reads is layer i of daq::readProgram's program, and value i its operand i. Broken rules
/// are no error.
Frontend daqFrontend();

} // namespace opscope
