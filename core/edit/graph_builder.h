// The one way to add ONNX nodes to a graph, for rewrite rules and for the translations of other formats.
#pragma once

#include "ir/name_pool.h"
#include "ops/inferrer.h"

namespace opscope {

/// Each new node is inferred at once, is computed away if its inputs are constant, and is respelt for the graph's
/// opset. Whatever cannot be known or spelt throws Error, and a node that does not fit its inputs is not added.
class GraphBuilder {
public:
    /// The opset in which `add` takes operators and their settings, unless the options name another.
    static constexpr int32_t commonSpelling = 13;

    struct Options {
        int32_t opset = commonSpelling;
        int32_t spelling = commonSpelling;
        /// The graph's own. Without one, nodes are neither inferred nor computed away, and analysis finds their faults.
        Inferrer* inferrer = nullptr;
        /// Without one, names may repeat until the graph is spliced into a model or written.
        NamePool* names = nullptr;
    };

    GraphBuilder(Graph& graph, const Options& options) : m_graph(graph), m_options(options) {}
    virtual ~GraphBuilder() = default;
    Q_DISABLE_COPY_MOVE(GraphBuilder)

    const Graph& graph() const { return m_graph; }
    int32_t opset() const { return m_options.opset; }
    /// What is made from now on is named after `name`, and has this origin unless it brings its own.
    void workFor(std::string name, Origin origin = {});

    NodeView view(const Node& node) const { return {m_graph, node}; }
    ValueType type(ValueId value) const;
    ElementType element(ValueId value) const { return type(value).element; }
    virtual int64_t rank(ValueId value) const { return std::ssize(sizes(value)); }
    /// With -1 for a size that is not known.
    Dims sizes(ValueId value) const;
    /// All the sizes must be known.
    Dims dims(ValueId value) const;
    bool isConstant(ValueId value) const { return value != noId && m_graph.values[value].constant; }
    /// The value must be constant.
    Tensor constant(ValueId value) const;

    /// A value for a node to give. `role` is the last part of its name.
    ValueId newValue(const std::string& role) { return addValue(valueName(role)); }
    ValueId store(Tensor tensor, const std::string& role = "constant");
    ValueId integers(const Dims& numbers) { return store(Tensor::fromInts({std::ssize(numbers)}, numbers)); }
    ValueId float32(float number) { return store(Tensor::fromFloats({}, {&number, 1})); }
    /// A scalar of the element type of `like`. It takes an inferrer.
    ValueId number(double number, ValueId like);

    /// Returns the node's one result.
    ValueId add(std::string op, std::vector<ValueId> inputs, std::vector<Attribute> attributes = {});
    std::vector<ValueId> addMany(std::string op, std::vector<ValueId> inputs, std::vector<Attribute> attributes,
                                 size_t resultCount);
    /// A node with its own name and opset, such as a changed copy. Returns its one result.
    ValueId addChanged(Node node);
    /// A node whose outputs have been chosen.
    void put(Node node);
    ValueId reshape(ValueId value, const Dims& dims) { return add("Reshape", {value, integers(dims)}); }
    ValueId transpose(ValueId value, const Dims& order) { return add("Transpose", {value}, {{"perm", order}}); }

    /// Has the node that was added for `value` give `output` in its place; where there is none, an Identity does.
    void bind(ValueId output, ValueId value);
    /// Makes `value` the first result of `replaced`. Returns true, for a rule to return.
    bool finish(const Node& replaced, ValueId value);

    // What respelling asks about the model around the graph. By default there is none.
    virtual int readCount(ValueId value) const { return value == noId ? 0 : 1; }
    /// What a subgraph of the node gives.
    virtual Types outputTypes(GraphId /*subgraph*/) const { return {}; }
    /// For a form that rounds otherwise than the node. Throws Error if the model would show that.
    virtual void roundOtherwise() const {}

protected:
    const Origin& origin() const { return m_origin; }
    /// Whether the value belongs to the model around the graph, so that its type is given and its producer stays.
    virtual bool isOfModel(ValueId /*value*/) const { return false; }
    /// Is asked of each node that has been inferred.
    virtual bool keeps(const Node& node);
    virtual std::string valueName(const std::string& role) const { return m_name + '/' + role; }
    virtual std::string resultName(const Node& node) const { return node.name + '/' + node.op; }

private:
    ValueId addValue(std::string name);
    Node takeLastNode();

    Graph& m_graph;
    Options m_options;
    std::string m_name;
    Origin m_origin;
};

void removeAttribute(Node& node, std::string_view name);
/// Leaves no omitted input at the end.
void setInput(Node& node, size_t index, ValueId value);

} // namespace opscope
