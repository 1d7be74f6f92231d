// The forward pass behind makeWorkingModel, shared by the files of this folder.
#pragma once

#include "ir/name_pool.h"
#include "ops/inferrer.h"
#include "ops/inliner.h"
#include "ops/size_marks.h"
#include "ops/working_model.h"

#include <deque>

namespace opscope::working {

class ShownSizes;

/// A working graph under construction.
struct Target {
    Graph graph;
    Inferrer inferrer;
    std::unordered_map<ValueId, ValueId> captured;          ///< By the value of the enclosing graph.
    std::unordered_map<ValueId, const ValueType*> declared; ///< For the values whose shapes inference left open.
};

using Frame = InlineFrame;

/// The shape in which a Loop's body gets its trip number or its condition: a scalar, unless it asks for a vector.
inline Dims loopControlDims(const Value& input) {
    return input.type.shape && input.type.shape->size() == 1 ? Dims{1} : Dims();
}

/// Recurses into calls and subgraphs, to a limited depth.
class ForwardPass {
public:
    ForwardPass(const Model& model, Provenance provenance, const Ports& ports, const Progress& progress, Rigor rigor);

    WorkingModel build();

private:
    // forward_pass.cpp
    WorkingModel finish();
    Graph& addTarget();
    void warn(const QString& warning);
    const Graph& sourceOf(const Frame& frame) const { return m_model.graphs[frame.source]; }
    Graph& graphOf(const Frame& frame) { return m_targets[frame.target].graph; }
    /// Makes a working value stand for a value of the frame, under that one's name.
    void standFor(Frame& frame, ValueId source, ValueId id);
    void link(Frame& frame, ValueId source, ValueId id);
    ValueId addValue(Frame& frame, ValueId source);
    void addConstant(Frame& frame, ValueId source, const Tensor& constant);
    /// The value of the working graph `into` that stands for one of that graph or of an enclosing one.
    ValueId capture(ValueRef value, GraphId into);
    /// Initializers and captured values are brought in when they are first read.
    ValueId read(Frame& frame, ValueId source);
    std::vector<ValueId> copyGraph(Frame& frame, const std::vector<ValueId>& outputs,
                                   const std::vector<ValueId>& cuts = {});
    Origin originOf(const Frame& frame, NodeId id) const;
    std::string freshName(const std::string& wanted);
    void copyNode(Frame& frame, NodeId id);
    void addNode(Frame& frame, const Node& source, const std::vector<ValueId>& outputs, Node node);

    // declared_sizes.cpp
    /// Takes the element type from the declaration, and keeps its sizes for later.
    void declare(Target& target, ValueId id, const ValueType& declared, bool trustsRank);
    void addDeclaredSizes();
    void addDeclaredSizes(GraphId id, const Inferrer& outer, ShownSizes& shown);

    // calls.cpp
    /// False unless the node is a call, or an If on a constant. A call that does not fit its function is a fault of the
    /// next working node.
    bool inlineNode(Frame& frame, NodeId id);
    /// False unless the loop reads only constants and makes a few trips.
    bool unrollLoop(Frame& frame, NodeId id);
    bool readsOnlyConstants(Frame& frame, const Node& node);
    /// The one element of a constant.
    std::optional<int64_t> numberIn(Frame& frame, ValueId source);
    Frame enterInPlace(const Frame& frame, NodeId site, InlineBody body);
    /// Makes `results` the outputs of a node: by renaming those made from `firstNode` on, and else by an Identity.
    void adoptResults(Frame& frame, NodeId id, const std::vector<ValueId>& results, NodeId firstNode);
    /// Drops the nodes that inlining has left without a reader, with their faults, and empties their subgraphs. Values
    /// stay, so that what was inferred can still be shown.
    static void dropUnreadNodes(Model& working, std::vector<NodeFault>& faults);

    // subgraphs.cpp
    /// A subgraph's inputs take their declared types only where `types` says nothing.
    GraphId copySubgraph(Frame& frame, NodeRef parent, GraphId source, Frame& seen, const Types& types);
    /// Forgets the working graphs from `first` on.
    void discardGraphs(GraphId first);
    Findings inferWithSubgraphs(Frame& frame, const Node& source, NodeRef ref);
    BoundAttribute boundNamed(Frame& frame, const Node& source, const std::string& name) const;
    void noteCaptures(Node& node) const;

    const Model& m_model;
    Provenance m_provenance;
    const Ports& m_ports;
    const Progress& m_progress;
    Rigor m_rigor;
    Inliner m_inliner;
    std::optional<NamePool> m_names; ///< Filled when first needed, as most models inline nothing.
    SizeMarker m_marker;
    int32_t m_identityOpset = 1;
    std::deque<Target> m_targets; ///< By working graph. A deque, so that references outlive additions.
    std::unordered_map<GraphId, int64_t> m_standInsBefore;
    WorkingModel m_result;
    int64_t m_warningCount = 0;
    bool m_hasInlined = false;
    bool m_infersAgain = false;
};

} // namespace opscope::working
