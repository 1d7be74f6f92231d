// The equation of an Einsum, term by term.
#pragma once

#include "ops/node_view.h"

namespace opscope {

/// Each term has a letter for each axis, or `ellipsis` for several.
struct Equation {
    static constexpr char ellipsis = '*';

    std::vector<std::string> inputs;
    std::string result; ///< Spelt out also where the equation leaves it implicit.
};

Equation readEinsum(const NodeView& view);

} // namespace opscope
