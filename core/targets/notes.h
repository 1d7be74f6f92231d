// Which file a target's verdict is about, and what was assumed for it.
#pragma once

#include "targets/assessment.h"

namespace opscope {

/// A file that Opscope writes has a batch of 1. Any other runtime gets the model with its batch left open.
const Document& judgedBy(const Document& document, const Target& target);

/// The notes of that document, one if the verdict is not about the file as it is, and the assessment's own.
QStringList verdictNotes(const Document& document, const Assessment& assessment);

} // namespace opscope
