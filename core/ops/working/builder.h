// The forward pass behind makeWorkingModel, shared by the files of this folder.
#pragma once

#include "ops/inferrer.h"
#include "ops/size_marks.h"
#include "ops/working/inlining.h"
#include "ops/working_model.h"

#include <deque>

namespace opscope::working {

/// A working graph under construction.
struct Target {
    Graph graph;
    Inferrer inferrer;
    std::unordered_map<ValueId, ValueId> captured;          ///< By the value of the enclosing graph.
    std::unordered_map<ValueId, const ValueType*> declared; ///< For the values whose shapes inference left open.
};

/// One visit to a graph of the given model: the main graph, a subgraph, or a function's body at one call.
struct Frame {
    GraphId source = mainGraph;
    GraphId target = mainGraph;
    int depth = 0;
    Frame* outer = nullptr;  ///< Where captured values come from.
    Frame* caller = nullptr; ///< Inside a function: the frame of `call`.
    const Node* call = nullptr;
    Origin callSites;
    std::string scope; ///< Put before names; empty unless inlined.
    /// By source value. Nothing until it is met, and noId for an input that the call omits.
    std::vector<std::optional<ValueId>> values;
};

/// An attribute with its references resolved, and the frame whose values its subgraphs see.
struct BoundAttribute {
    const AttributeValue* value = nullptr;
    Frame* frame = nullptr;
};

/// Recurses into calls and subgraphs, to a limited depth.
class Builder {
public:
    Builder(const Model& model, Provenance provenance, const Ports& ports, const Progress& progress);

    WorkingModel build();

private:
    // builder.cpp
    WorkingModel finish();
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
    /// The value is null for a reference to an attribute that is neither given nor has a default.
    BoundAttribute bind(Frame& frame, const Attribute& attribute) const;
    Origin originOf(const Frame& frame, NodeId id) const;
    /// A frame for a graph that `frame` enters, which sees the values and the attributes of `seen`.
    Frame enter(const Frame& frame, GraphId source, Frame& seen);
    void copyNode(Frame& frame, NodeId id);
    void addNode(Frame& frame, const Node& source, const std::vector<ValueId>& outputs, Node node);

    // declared_sizes.cpp
    /// Takes the element type from the declaration, and keeps its sizes for later.
    void declare(Target& target, ValueId id, const ValueType& declared, bool trustsRank);
    void addDeclaredSizes();
    void addDeclaredSizes(GraphId id, const Inferrer& outer);

    // calls.cpp
    /// False if the call does not fit the function, which is then a fault of the next working node.
    bool inlineCall(Frame& frame, NodeId id);
    /// False unless the condition is constant.
    bool inlineBranch(Frame& frame, NodeId id);
    /// False unless the loop reads only constants and makes a few trips.
    bool unrollLoop(Frame& frame, NodeId id);
    bool readsOnlyConstants(Frame& frame, const Node& node);
    /// The one element of a constant.
    std::optional<int64_t> numberIn(Frame& frame, ValueId source);
    /// As `enter`, for a graph that takes the place of the node `site`.
    Frame enterInPlace(const Frame& frame, NodeId site, GraphId source, Frame& seen);
    void inlineGraph(Frame& frame, NodeId id, Frame& inner);
    /// Makes `results` the outputs of a node: by renaming those made from `firstNode` on, and else by an Identity.
    void adoptResults(Frame& frame, NodeId id, const std::vector<ValueId>& results, NodeId firstNode);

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
    std::unordered_map<GraphId, const Function*> m_functions;
    FreshNames m_names;
    SizeMarker m_marker;
    int32_t m_identityOpset = 1;
    std::deque<Target> m_targets; ///< By working graph. A deque, so that references outlive additions.
    std::unordered_map<GraphId, int64_t> m_standInsBefore;
    WorkingModel m_result;
    int64_t m_enteredNodes = 0;
    int64_t m_warningCount = 0;
    bool m_hasInlined = false;
    bool m_infersAgain = false;
};

} // namespace opscope::working
