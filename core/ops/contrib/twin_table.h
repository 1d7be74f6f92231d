// How each contrib operator maps to its standard twin.
#pragma once

#include "ops/contrib/standard_twin.h"

namespace opscope::contrib {

struct TwinRecipe {
    const char* op = nullptr;
    int32_t opset = 0;
    std::vector<size_t> inputs; ///< The contrib node's, in the twin's order.
    /// Amends the twin, which has those inputs and the contrib node's attributes.
    void (*amend)(const NodeView& view, StandardTwin& twin) = nullptr;
    /// Of the first result, where the schema does not decide it.
    ElementType (*element)(const NodeView& view) = nullptr;
};

/// Nothing if the operator has no twin.
std::optional<TwinRecipe> twinRecipeOf(const NodeView& view);

} // namespace opscope::contrib
