// Whether the open first axis of an input counts samples, so that 1 is a fair size for it, or is a length such as time.
#pragma once

#include "ops/ports.h"

namespace opscope {

bool hasOpenFirstAxis(const InputPort& port);

/// For each input, why its open first axis may be no batch, as a sentence. Empty if nothing speaks against one.
QStringList doubtsAboutBatch(const Graph& graph, const Ports& ports);

} // namespace opscope
