// The graph in which a runtime looks for kernels, after its folding, dropping, fusing and grouping.
#pragma once

#include "ops/document.h"
#include "targets/optimizer/loading.h"
#include "targets/profile/profile.h"
#include "targets/rules/node_facts.h"

namespace opscope {

struct Preparation {
    /// The working graph, or else that of `own`, in which the working nodes keep their ids.
    const Graph* graph = nullptr;
    /// Null for a profile that neither rewrites the graph nor walks it.
    std::unique_ptr<optimizer::RuntimeGraph> own;
    NodeId workingNodes = 0;
    NodeId scratch = noId; ///< A node of `own` that stands for a group while that is judged.
    rules::GraphFacts facts;
    /// By node. Folded says that all it gives is constant, or that it is dropped.
    std::vector<Disposition> dispositions;
    /// By node: whether it is gone before kernels are looked for, so that it needs none.
    std::vector<bool> isRemoved;
    std::vector<optimizer::Doubt> doubts; ///< By working value.

    /// The node that stands for this one: itself, unless it was merged into another.
    NodeId heirOf(NodeId id) const;
    /// The working node that answers for this one, if any.
    NodeId workingNodeOf(NodeId id) const { return id < workingNodes ? id : own->lineage(id).madeFor; }
    /// Brings `facts` up to date with the graph.
    void takeStock();
};

/// `outer` is that of the enclosing graph, if there is one.
Preparation prepare(const Document& document, GraphId id, const Optimizations& optimizations,
                    const std::vector<char>& awaitsShapes, const Preparation* outer);

/// For the function body of `call`. `isLate`: it is put in the node's place only after the passes have run.
Preparation prepareBody(const Graph& body, const rules::NodeFacts& call, const Optimizations& optimizations,
                        bool isLate);

/// Whether ONNX Runtime's CPU provider has a kernel for a node of `graph` and its very types. Only then does ONNX
/// Runtime fold it, and only otherwise does it turn to its function body.
bool hasCpuKernel(const Graph& graph, const Node& node);

/// Whether a node surely keeps all these rules.
bool meetsAll(const std::vector<rules::Constraint>& conditions, const rules::NodeFacts& node);

} // namespace opscope
