// What the inputs of a translation are: which take a batch of 1, take their default, change type or lack a rank.
#pragma once

#include "formats/tensorflow/translation/translator.h"

namespace opscope::tf {

struct FedTranslation {
    Ports ports; ///< Of the source.
    Translation translation;
};

/// The options name tensors in full, as `NODE:0`. Throws Error as `choosePorts` and `translate` do.
FedTranslation translateFed(const Model& source, const ModelOptions& options, const Progress& progress);

} // namespace opscope::tf
