// Checking that a model with another batch gives each sample what the model gave it.
#pragma once

#include "edit/manual/edits.h"
#include "run/verifier.h"

namespace opscope {

/// Runs `model` on its own batch several times, and `rebatched` on all those samples at once. An open batch is tried
/// above 1. Ports are matched by position. Throws Cancelled, or Error for weights that cannot be read.
Verification verifyBatch(const Document& model, const Document& rebatched, const rewrite::BatchChange& change,
                         const VerifyOptions& options = {}, const Progress& progress = {});

} // namespace opscope
