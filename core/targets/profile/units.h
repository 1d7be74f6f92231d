// Quantized units: an operator with the DequantizeLinear nodes before it and the QuantizeLinear nodes after it.
#pragma once

#include "targets/profile/preparation.h"

namespace opscope {

/// Sets GraphFacts::isQuantized.
void formUnits(Preparation& preparation, const Optimizations& optimizations);

/// The other nodes of the unit of a node for which GraphFacts::isQuantized holds.
std::vector<NodeId> unitMembersOf(const Preparation& preparation, NodeId id);

/// Gives the members of each unit one verdict.
void joinUnits(const Preparation& preparation, const Optimizations& optimizations, std::vector<Verdict>& verdicts);

/// Gives a node a verdict that blocks, and the rest of its unit too.
void refuseWithUnit(const Preparation& preparation, NodeId id, const Verdict& verdict, std::vector<Verdict>& verdicts);

} // namespace opscope
