// Types and constants, node by node.
#pragma once

#include "ir/diagnostic.h"
#include "ops/assumed_sizes.h"
#include "ops/evaluate/sequences.h"

namespace opscope {

struct Findings {
    QString fault;   ///< Why the node is malformed or does not fit its inputs; empty if it is neither.
    QString warning; ///< Why a constant result was left for run time.
    Cause cause;     ///< Of the fault.
};

/// Serves one graph, whose nodes it must be given producers first.
class Inferrer {
public:
    Inferrer() = default;
    explicit Inferrer(Rigor rigor) : m_rigor(rigor) {}

    /// Sets the type of each output of the node, and its constant if the node folds. Reads no large tensor.
    Findings infer(Graph& graph, NodeId node, const SubgraphAnalyzer& analyzeSubgraph = {});

    /// Takes over what `outer` knows of a value that this graph captures.
    void capture(ValueId value, const Inferrer& outer, ValueId outerValue);
    /// Takes over the elements of a value that was inferred elsewhere.
    void assume(ValueId value, Terms terms) { m_partials[value] = std::move(terms); }
    /// The elements of the values that are known in part.
    PartialValues takePartials() { return std::move(m_partials); }
    /// Whether the value is a sequence of constants.
    bool knowsSequence(ValueId value) const { return m_sequences.contains(value); }
    /// Whether its rigor has cost it a size.
    bool hasForgotten() const { return m_hasForgotten; }

private:
    /// What it takes to read a folded constant that is still a recipe.
    struct Effort {
        int depth = 0;
        int64_t runs = 0;
        int64_t elements = 0;
        bool readsStored = false; ///< Whether it comes from a stored tensor that is not at hand.
    };

    QString fold(Graph& graph, const Operation& operation, const Types& types);
    Effort effortOf(const Operation& operation, const std::vector<Tensor>& results) const;
    void foldPartly(Graph& graph, const Operation& operation, const Types& types);

    Rigor m_rigor = Rigor::ForReading;
    bool m_hasForgotten = false;
    PartialValues m_partials;
    Sequences m_sequences;
    std::unordered_map<ValueId, Effort> m_efforts;
};

} // namespace opscope
