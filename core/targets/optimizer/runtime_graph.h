// A copy of a working graph for a runtime's passes to rewrite. It remembers what has become of each node, so that
// verdicts find their way back. Weights keep their types and shapes, but no pass computes new ones.
#pragma once

#include "ir/model.h"

#include <span>

namespace opscope::optimizer {

// By name alone, since com.microsoft has them too.
bool isQuantize(const Node& node);
bool isDequantize(const Node& node);

/// Nodes and values keep their ids, and new ones follow them. Adding one invalidates references to the others.
/// Every query takes noId, and finds nothing.
class RuntimeGraph {
public:
    enum class Fate : uint8_t {
        Stays,
        Folded, ///< Computed beforehand, or needless.
        Fused,  ///< A neighbour does its work, and is judged for itself alone.
        Merged, ///< Its heir stands for it.
    };

    struct Lineage {
        Fate fate = Fate::Stays;
        bool isMalformed = false; ///< Or it has no schema to be checked by. No pass touches it.
        bool isAltered = false;   ///< It has other attributes or inputs than in the file.
        bool awaitsShapes = false;
        NodeId heir = noId;
        NodeId madeFor = noId; ///< For a new node, the working node that has to answer for it, if any.
    };

    /// `isConstant` is by value. `release` is the N of ONNX Runtime 1.N, whose passes are meant.
    RuntimeGraph(Graph working, std::vector<bool> isConstant, int release);

    int release() const { return m_release; }
    /// A pass names the versions of the operators that it knows, and up to release 1.24 many of those lists lagged.
    /// Whether the node is of an opset up to `newestThen`, or the release is a later one.
    bool isKnown(NodeId id, int32_t newestThen) const { return m_release > 24 || node(id).opset <= newestThen; }

    /// Its `outputs` are those of the working graph; isOutput() tells which values are outputs now.
    const Graph& graph() const { return m_graph; }
    const Node& node(NodeId id) const { return m_graph.nodes[id]; }
    Lineage& lineage(NodeId id) { return m_lineages[id]; }
    const Lineage& lineage(NodeId id) const { return m_lineages[id]; }
    bool stays(NodeId id) const { return id != noId && m_lineages[id].fate == Fate::Stays; }
    /// Whether it stays, is well formed, and is one of ONNX's operators of these names.
    bool is(NodeId id, std::string_view op) const;
    bool is(NodeId id, std::initializer_list<std::string_view> ops) const;
    bool quantizes(NodeId id) const { return isSound(id) && isQuantize(node(id)); }
    bool dequantizes(NodeId id) const { return isSound(id) && isDequantize(node(id)); }
    bool isSound(NodeId id) const { return stays(id) && !m_lineages[id].isMalformed; }
    /// The nodes that stay, producers first, in ONNX Runtime's own order: depth first, from the last node backwards.
    /// That decides which of two equal nodes stays.
    std::vector<NodeId> order();
    /// Rises with each change.
    int64_t revision() const { return m_revision; }

    ValueId input(NodeId id, size_t place) const { return id == noId ? noId : node(id).input(place); }
    ValueId output(NodeId id, size_t place = 0) const { return id == noId ? noId : node(id).output(place); }
    const ValueType& type(ValueId value) const;
    /// -1 if it is unknown.
    int64_t rank(ValueId value) const { return type(value).shape ? std::ssize(*type(value).shape) : -1; }
    bool isConstant(ValueId value) const { return value != noId && m_isConstant[value]; }
    const std::vector<bool>& constants() const { return m_isConstant; }
    const std::vector<bool>& outputs() const { return m_isOutput; }
    /// The elements of a small constant, if they can be read.
    std::optional<Tensor> elements(ValueId value) const;
    /// Likewise, for a constant of one element.
    std::optional<double> number(ValueId value) const;
    /// A node's attribute of that name, or else its constant input at that place. Empty if it has neither.
    std::optional<Dims> integers(NodeId id, std::string_view name, size_t place) const;

    NodeId producer(ValueId value) const { return value == noId ? noId : m_graph.values[value].producer; }
    bool isOutput(ValueId value) const { return value != noId && m_isOutput[value]; }
    /// A node that reads it twice counts twice.
    int32_t readCount(ValueId value) const { return value == noId ? 0 : m_readCounts[value]; }
    std::vector<NodeId> readers(ValueId value);
    /// noId unless it is read once and is no output of the graph.
    NodeId soleReader(ValueId value);

    ValueId addValue(ValueType type);
    /// Without `elements`, a constant whose value is not worked out.
    ValueId addConstant(ValueType type, std::optional<Tensor> elements = {});
    ValueId addConstant(const Tensor& elements);
    ValueId addIntegers(const Dims& numbers);
    /// A node without an opset gets that of `cause`, which also answers for it.
    NodeId addNode(Node node, NodeId cause);

    void setType(ValueId value, ValueType type) { m_graph.values[value].type = std::move(type); }
    /// A value that the runtime computes may still have elements that are known from the file.
    void keepKnownElements(ValueId copy, ValueId of) { m_graph.values[copy].constant = m_graph.values[of].constant; }
    void setAttribute(NodeId id, std::string name, AttributeValue value);
    /// Drops its attributes.
    void setOperator(NodeId id, std::string op);
    // Like all changes below, these also remove the nodes that nothing reads any longer.
    void setInput(NodeId id, size_t place, ValueId value);
    void setInputs(NodeId id, std::vector<ValueId> inputs);
    /// The node gives a new value in that place. The old one keeps its readers, and awaits another producer.
    ValueId detachOutput(NodeId id, size_t place, ValueType type);
    /// All that read `value`, the graph's outputs too, read `other` instead.
    void replaceUses(ValueId value, ValueId other);
    /// `survivor` gives what `last` gave. Nothing but `last` and the nodes that only it needs may read `survivor`.
    void fuse(NodeId survivor, NodeId last, Fate fate);
    /// Says that `heir` stands for a node, which is about to go.
    void bequeath(NodeId id, NodeId heir);
    /// Its outputs become constants.
    void fold(NodeId id);

    /// Makes room for a node that is no part of the graph, to put questions to rules about.
    NodeId addScratchNode();
    void setScratchNode(NodeId id, Node node) { m_graph.nodes[id] = std::move(node); }

private:
    struct Read {
        NodeId node;
        int32_t place; ///< Among the inputs; or, if negative, among the captures from -1 down.

        auto operator<=>(const Read&) const = default;
    };

    ValueId* portOf(Read read);
    void addRead(ValueId value, Read read);
    void addReads(NodeId id);
    const std::vector<Read>& reads(ValueId value);
    void dropReads(std::vector<ValueId> values);
    bool isNeedless(NodeId id) const;
    std::vector<ValueId> unlink(NodeId id, Fate fate);

    Graph m_graph;
    int m_release;
    std::vector<Lineage> m_lineages;
    NodeId m_workingNodes;
    std::vector<bool> m_isConstant;
    std::vector<bool> m_isOutput;
    std::vector<int32_t> m_readCounts;
    /// May hold reads that are out of date, since taking one out at once would cost the length of the list.
    std::vector<std::vector<Read>> m_reads;
    int64_t m_revision = 0;
    std::vector<NodeId> m_order;
    int64_t m_orderedRevision = -1;
};

} // namespace opscope::optimizer
