// The batch that the shapes given for a model ask for, where it is not the one that the model was made for.
#pragma once

#include "edit/manual/edits.h"
#include "ops/document.h"

namespace opscope {

struct GivenBatch {
    ModelOptions atOldBatch; ///< The document's options, with the model's own batch in them.
    rewrite::SetBatch edit;
};

/// Nothing unless the first axis of an input is given a size that differs from the declared one or, if it is open,
/// that breaks a node.
std::optional<GivenBatch> givenBatchOf(const Document& document);

} // namespace opscope
