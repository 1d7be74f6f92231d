// Choosing and applying the rewrites that make a model simpler, and that make a target take more of it.
#pragma once

#include "rewrite/draft.h"
#include "support/target.h"

namespace opscope {

/// Applies the rules until none has anything to do, so that fixing the result changes nothing.
/// `target` may be null, `opset` 0 for the model's own or else the target's, and `skipped` holds ids of rules.
/// What kept the model from the opset is among the changes. Throws Error or Cancelled.
rewrite::Rewrite fixModel(const Document& document, const Target* target, int32_t opset, const QStringList& skipped,
                          const Progress& progress = {});

} // namespace opscope
