// Putting a graph in the place of the node that runs it: which graph that is, what its attributes are there, where its
// nodes come from, and how far that may go. What becomes of each node is up to the pass that walks the graph.
#pragma once

#include "ir/model.h"

#include <unordered_map>

namespace opscope {

/// One visit to a graph of a model: the main graph, a subgraph, or a function's body at one call.
struct InlineFrame {
    GraphId source = mainGraph;
    GraphId target = mainGraph; ///< The graph that the copies go to.
    int depth = 0;
    InlineFrame* outer = nullptr;  ///< Where captured values come from.
    InlineFrame* caller = nullptr; ///< Inside a function: the frame of `call`.
    const Node* call = nullptr;
    Origin callSites;
    std::string scope; ///< Put before names; empty unless inlined.
    /// By source value: its copy. Nothing until it is met, and noId for an input that the call omits.
    std::vector<std::optional<ValueId>> values;
};

/// An attribute with its references resolved, and the frame whose values its subgraphs see.
struct BoundAttribute {
    const AttributeValue* value = nullptr;
    InlineFrame* frame = nullptr;
};

/// A graph that a node runs, and the frame whose values it sees.
struct InlineBody {
    GraphId graph = noId;
    InlineFrame* seen = nullptr;
};

/// Serves one pass over a model. It throws Error where calls lie too deep or add too many nodes.
class Inliner {
public:
    explicit Inliner(const Model& model);

    /// Checks the limits beforehand, and that no function that the main graph needs calls itself.
    void checkExpansion() const;
    static void checkNesting(int depth);
    /// Counts towards the limit of nodes.
    void count(int64_t nodes);

    /// The function that a node calls or, given its condition, the branch that an If takes. Else the graph is noId.
    InlineBody bodyOf(InlineFrame& frame, const Node& site, std::optional<bool> condition) const;
    /// Whether an ONNX node and its body agree in their numbers of inputs and outputs.
    bool fits(const Node& site, GraphId body) const;
    /// A frame for a subgraph that stays one.
    InlineFrame enter(const InlineFrame& frame, InlineBody body);
    /// A frame for a graph that takes the place of `site`. `origin` is that node's.
    InlineFrame enterInPlace(const InlineFrame& frame, const Node& site, Origin origin, InlineBody body);

    /// Producers first. Throws Error for a cycle.
    std::vector<NodeId> orderOf(const InlineFrame& frame) const;
    /// The value is null for a reference to an attribute that is neither given nor has a default.
    BoundAttribute bind(InlineFrame& frame, const Attribute& attribute) const;

private:
    const Model& m_model;
    std::unordered_map<GraphId, const Function*> m_functions;
    int64_t m_nodeCount = 0;
};

} // namespace opscope
