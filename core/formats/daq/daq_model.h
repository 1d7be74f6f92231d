// A .daq file as a source model, like a file of any other format.
#pragma once

#include "base/progress.h"
#include "ir/source_model.h"

namespace opscope {

/// The format has no identifier, so this goes by how a FlatBuffer without one begins.
bool looksLikeDaq(std::string_view head);

/// Node i is layer i of daq::readProgram's program, and value i its operand i. Broken rules are no error.
SourceModel readDaq(const QString& path, const Progress& progress = {});

} // namespace opscope
