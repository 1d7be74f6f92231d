// Types and constants, node by node.
#pragma once

#include "analyze/operation.h"

namespace opscope {

struct Findings {
    QString fault;   ///< Why the node is malformed or does not fit its inputs; empty if it is neither.
    QString warning; ///< Why a constant result was left for run time.
};

/// Serves one graph, whose nodes it must be given producers first.
class Inferrer {
public:
    /// Sets the type of each output of the node, and its constant if the node folds. Reads no large tensor.
    Findings infer(Graph& graph, NodeId node, const SubgraphAnalyzer& analyzeSubgraph = {});

    /// Takes over what `outer` knows of a value that this graph captures.
    void capture(ValueId value, const Inferrer& outer, ValueId outerValue);

private:
    /// What it takes to read a folded constant that is still a recipe.
    struct Effort {
        int depth = 0;
        int64_t elements = 0;
    };

    QString fold(Graph& graph, const Operation& operation, const Types& types);
    Effort effortOf(const Node& node, const std::vector<Tensor>& results) const;
    void foldPartly(Graph& graph, const Operation& operation, const Types& types);

    PartialValues m_partials;
    std::unordered_map<ValueId, Effort> m_efforts;
};

} // namespace opscope
