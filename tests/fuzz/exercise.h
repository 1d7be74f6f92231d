// All that Opscope does with a model that it has opened, but for running it.
#pragma once

#include "analyze/document.h"

namespace opscope::fuzz {

/// Writes a file into the process's scratch folder and returns its path.
QString put(const QString& name, const QByteArray& content);

/// Judges the model, lays it out, and converts it at two API levels. Throws std::logic_error if the converter makes
/// a program that breaks a rule of the runtime, or a file that does not read back.
void exercise(const Document& document);

} // namespace opscope::fuzz
