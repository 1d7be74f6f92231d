// The last test of a batch: the model must still hold together when it is 1.
#pragma once

#include "ops/working_model.h"

namespace opscope {

/// The inputs whose first axis, taken as 1 in `pinned`, makes a node fail that is sound in `open`.
BatchDoubts doubtsFromFaults(const Model& model, Provenance provenance, const Ports& open, const Ports& pinned,
                             const WorkingModel& atOne, const Progress& progress);

} // namespace opscope
