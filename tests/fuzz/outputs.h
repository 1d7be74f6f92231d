// What is made of a model besides a daq: reports, a reproducer, the statistics of its weights, and a fixed model.
#pragma once

#include "ops/document.h"

namespace opscope::fuzz {

/// Throws std::logic_error if a report is refused, or a model that Opscope wrote cannot be read back.
void makeOutputs(const std::shared_ptr<const Document>& document);

} // namespace opscope::fuzz
