// The remedies that edit a model for a target, each as one step from a revision to the next.
#pragma once

#include "jobs/editing/revision.h"

namespace opscope {

/// The choices with each batch that is taken as 1 given as 1. Nothing if there is none, or another size is open.
std::optional<ModelChoices> withBatchPinned(const Revision& revision);
/// The choices with these values of the source as the only outputs.
ModelChoices withOutputs(const Revision& revision, const std::vector<ValueId>& outputs);
/// Whether the rules mend it by moving the model to another opset.
bool isOfOpset(const Cause& cause);

// Both throw Error if the target would be no better for it, or Cancelled.

/// Applies the rules for these nodes of the source, or for a problem of the whole model. Others are applied only if
/// those do not mend them alone.
Revision mendedFor(const Revision& base, const Target& target, const Cause& cause, const std::vector<NodeRef>& nodes,
                   const Progress& progress = {});
/// Applies every rule, and pins an open batch to 1 if the target then takes more.
Revision madeToRun(const Revision& base, const Target& target, const Progress& progress = {});

} // namespace opscope
