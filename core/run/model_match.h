// Pairing the nodes that a rewrite has left alone, and listing what remains to be shown of the others.
#pragma once

#include "base/progress.h"
#include "ir/model.h"

#include <array>

namespace opscope {

/// Of the main graphs of an original and its rewrite, in that order. The two compute the same if every claim holds.
struct ModelMatch {
    /// Two values that are to be equal whenever the paired values before them are.
    struct Claim {
        std::array<ValueId, 2> values;
        /// It is about what their producers give. Otherwise a paired value among them is taken as given.
        bool isComputed = false;
    };

    /// Values that are equal: inputs, the results of paired nodes, and the subjects of claims.
    std::vector<std::array<ValueId, 2>> pairs;
    std::vector<Claim> claims;
};

/// Both graphs are sorted, and have as many inputs and as many outputs as each other.
ModelMatch matchModels(const Model& original, const Model& rewritten, const Progress& progress);

} // namespace opscope
