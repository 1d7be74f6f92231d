// What a runtime does to a graph before it looks for kernels: folding, dropping, fusing and grouping.
#pragma once

#include "ir/verdict.h"
#include "targets/profile/profile.h"
#include "targets/rules/node_facts.h"

namespace opscope {

struct Preparation {
    rules::GraphFacts facts;
    /// By node. Folded says that all it gives is constant, or that it is dropped.
    std::vector<Disposition> dispositions;
    /// By node: whether it is gone before kernels are looked for, so that it needs none.
    std::vector<bool> isRemoved;
};

/// `outer` is that of the enclosing graph, if there is one.
Preparation prepare(const Graph& graph, const Optimizations& optimizations, std::vector<char> awaitsShapes,
                    const Preparation* outer = nullptr);

/// The DequantizeLinear and QuantizeLinear nodes around a node for which GraphFacts::isQuantized holds.
std::vector<NodeId> quantizersOf(const Graph& graph, const rules::GraphFacts& facts, NodeId id);

} // namespace opscope
