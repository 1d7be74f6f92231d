// The one graph type that every format is read into. A source model is the file as written, and may have control
// edges and cycles. A working model is sorted, acyclic and made of ONNX operators, and points back at its source.
#pragma once

#include "ir/attribute.h"

#include <QtGlobal>

#include <any>
#include <map>
#include <string_view>

namespace opscope {

/// Keys and values in the file's order.
using Metadata = std::vector<std::pair<std::string, std::string>>;

/// The source nodes that a working node stands for, the call sites around it included.
using Origin = std::vector<NodeRef>;

/// For a format that states it on values, and not with nodes: a stored q stands for scale * (q - zero point).
struct Quantization {
    std::vector<float> scales;       ///< One, or one for each position along `axis`. None if they are block-wise.
    std::vector<int64_t> zeroPoints; ///< As many.
    int64_t axis = 0;
    /// If it is not 0, so many neighbours along the last axis share an element of these constants of the same graph.
    int64_t blockSize = 0;
    ValueId blockScales = noId;
    ValueId blockZeroPoints = noId; ///< noId if all are 0.

    bool operator==(const Quantization&) const = default;
};

struct Value {
    std::string name;
    ValueType type; ///< As declared in a source model, as inferred in a working one.
    NodeId producer = noId;
    /// An initializer's data. In a working model, also the result of a folded node.
    std::optional<Tensor> constant;
    /// The value of the directly enclosing graph that this one stands for, if it is captured from there.
    ValueId outer = noId;
    /// In a working model, the value of the source model that this one stands for, if there is one.
    ValueRef source;
    /// Serialized fields that the graph does not model; their form is the reader's and the writer's affair.
    std::string opaque;
    std::shared_ptr<const Quantization> quantization; ///< Never in a working model.
    bool isVariable = false;                          ///< Its readers change it, and it lasts from run to run.
    bool isSparse = false;                            ///< The file leaves out its zeros; `constant` has them.
};

struct Node {
    std::string name;
    std::string op;
    std::string domain;            ///< Empty for ONNX's own operators, however the file spells it.
    int32_t opset = 0;             ///< The version of `domain` in force at this node, or 0 if none is imported.
    std::vector<ValueId> inputs;   ///< noId where an optional one is omitted.
    std::vector<ValueId> outputs;  ///< Likewise.
    std::vector<ValueId> captures; ///< Values of this graph that the node's subgraphs read, at any depth.
    std::vector<NodeId> controlInputs;
    std::vector<Attribute> attributes;
    GraphId function = noId; ///< The body of the local function that this node calls.
    std::string doc;
    Metadata metadata;
    Origin origin; ///< Empty in a source model.
    std::string opaque;

    /// Whether this is the ONNX operator of that name.
    bool is(std::string_view onnxOp) const { return domain.empty() && function == noId && op == onnxOp; }
    /// noId past the end too.
    ValueId input(size_t index) const { return index < inputs.size() ? inputs[index] : noId; }
    ValueId output(size_t index) const { return index < outputs.size() ? outputs[index] : noId; }

    const Attribute* attribute(std::string_view attributeName) const;
    void setAttribute(std::string attributeName, AttributeValue value);

    /// Null if the attribute is absent or of another kind.
    template <typename Kind>
    const Kind* find(std::string_view attributeName) const {
        const Attribute* found = attribute(attributeName);
        return found ? std::get_if<Kind>(&found->value) : nullptr;
    }

    // These return `otherwise` for an absent attribute and throw Error for one of another kind.
    int64_t intOr(std::string_view attributeName, int64_t otherwise) const;
    float floatOr(std::string_view attributeName, float otherwise) const;
    std::string stringOr(std::string_view attributeName, std::string otherwise) const;
    std::vector<int64_t> intsOr(std::string_view attributeName, std::vector<int64_t> otherwise = {}) const;
    std::vector<float> floatsOr(std::string_view attributeName, std::vector<float> otherwise = {}) const;

    /// The graphs that its attributes hold.
    std::vector<GraphId> subgraphs() const;
};

struct Graph {
    std::string name;
    std::vector<Node> nodes; ///< In the file's order in a source model; producers first in a working one.
    std::vector<Value> values;
    /// In a source model this has the initializers that the file lists as inputs; in a working main graph it has not.
    std::vector<ValueId> inputs;
    std::vector<ValueId> outputs;
    NodeRef parent; ///< The node that holds this graph in an attribute; invalid for the main graph and functions.
    std::string doc;
    Metadata metadata;
    std::string opaque;

    ValueId addValue(Value value);
    /// Appends the node and makes it the producer of its outputs.
    NodeId addNode(Node node);
    /// Searches linearly; noId if there is none.
    ValueId findValue(std::string_view valueName) const;
};

/// Operator set versions by domain; ONNX's own domain is the empty string.
using Opsets = std::map<std::string, int64_t, std::less<>>;

struct Function {
    std::string name;
    std::string domain;
    GraphId body = noId;
    /// The attributes that it takes, with their defaults; std::monostate where there is none.
    std::vector<Attribute> attributes;
    Opsets opsets;
    std::string opaque;
};

/// A way into a model, with names of its own for the ports of a graph.
struct EntryPoint {
    using Ports = std::vector<std::pair<std::string, ValueId>>;

    std::string name;
    GraphId graph = mainGraph;
    Ports inputs;
    Ports outputs;
};

/// What the views make of a source node that computes nothing.
enum class NodeRole {
    Computes,
    Alias,    ///< Its first input under another name.
    Literal,  ///< It holds its value.
    Variable, ///< Its value is a weight, if the file came with one.
    Input,
};

NodeRole onnxRoleOf(const Node& node);

/// What a frontend states about the models that it reads. The defaults are ONNX's.
struct FormatFacts {
    std::string_view name = "onnx"; ///< As in JSON.
    /// For people, with %1 for the version. To be translated with Text::tr.
    const char* title = QT_TRANSLATE_NOOP("opscope::Text", "ONNX, IR version %1");
    /// Its nodes are not ONNX operators, so the working graph is a translation and the file cannot be patched.
    bool needsTranslation = false;
    /// Any value may be fed, also one that is not listed as an input or that has a default.
    bool feedsAnyValue = false;
    NodeRole (*roleOf)(const Node&) = onnxRoleOf;
};

struct Model {
    FormatFacts format;
    int64_t formatVersion = 0; ///< As the format counts: for ONNX, the IR version.
    Opsets opsets;
    /// The main graph, then subgraphs and function bodies. In ONNX a subgraph comes after the graph that holds it.
    std::vector<Graph> graphs = std::vector<Graph>(1);
    std::vector<Function> functions;
    std::string producer;
    std::string producerVersion;
    std::string doc;
    Metadata metadata;
    /// The model's own file, then each file that it names, present or not.
    std::vector<std::shared_ptr<const DataFile>> files;
    std::string opaque;
    std::vector<EntryPoint> signatures;
    std::any formatData; ///< What only the code of its format knows of.

    Graph& main() { return graphs[mainGraph]; }
    const Graph& main() const { return graphs[mainGraph]; }
    const Node& node(NodeRef ref) const { return graphs[ref.graph].nodes[ref.node]; }
    const Value& value(ValueRef ref) const { return graphs[ref.graph].values[ref.value]; }
};

/// One item for each node of each graph of a model.
template <typename Item>
class NodeTable {
public:
    NodeTable() = default;
    explicit NodeTable(const Model& model, const Item& initial = {}) {
        m_items.reserve(model.graphs.size());
        for (const Graph& graph : model.graphs)
            m_items.emplace_back(graph.nodes.size(), initial);
    }

    Item& operator[](NodeRef ref) { return m_items[ref.graph][ref.node]; }
    const Item& operator[](NodeRef ref) const { return m_items[ref.graph][ref.node]; }
    const std::vector<Item>& ofGraph(GraphId graph) const { return m_items[graph]; }

private:
    std::vector<std::vector<Item>> m_items;
};

} // namespace opscope
