// A key under which nodes that must get the same verdict are alike.
#pragma once

#include "targets/rules/node_facts.h"

namespace opscope::rules {

/// Equal for two nodes only if no rule can tell them apart without NodeFacts::hasLookedAround(). Empty for a node that
/// cannot be summed up briefly.
std::string signatureOf(const NodeFacts& facts);

} // namespace opscope::rules
