// What a rewrite has changed, as two models that can be run where the whole cannot.
#pragma once

#include "ops/document.h"

namespace opscope {

/// The regions lie side by side: each starts at values that both models have, which are inputs here.
struct ChangedRegions {
    Document original;
    Document rewritten;
    /// Whether both read the same inputs. If not, one of those may follow from another in the whole model, and a
    /// difference on independent values proves nothing.
    bool readSameInputs = false;
};

/// Nothing if every node that the outputs need is as it was, with the same weights. The documents have as many inputs
/// and outputs as each other. Throws RunFailure if a region starts at a value of unknown type.
std::optional<ChangedRegions> changedRegions(const Document& original, const Document& rewritten,
                                             const Progress& progress);

} // namespace opscope
