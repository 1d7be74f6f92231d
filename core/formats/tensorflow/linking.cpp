#include "formats/tensorflow/linking.h"

#include "base/error.h"
#include "formats/tensorflow/attributes.h"
#include "ir/traversal.h"
#include "onnx/read_limits.h"

#include <algorithm>
#include <charconv>
#include <set>
#include <unordered_map>

namespace opscope::tf {
namespace {

/// Before this producer, a placeholder's empty shape may mean an unknown one.
constexpr int64_t firstProducerWithScalarShapes = 22;

using OutputNames = std::vector<std::string>;

/// The named outputs of the operators that have several and that are translated, or common in functions.
OutputNames outputNamesOf(const std::string& op) {
    if (op.starts_with("FusedBatchNorm") && op.find("Grad") == std::string::npos)
        return {"y", "batch_mean", "batch_variance", "reserve_space_1", "reserve_space_2", "reserve_space_3"};
    if (op == "Switch" || op == "RefSwitch")
        return {"output_false", "output_true"};
    if (op == "Merge" || op == "RefMerge")
        return {"output", "value_index"};
    if (op == "TopKV2")
        return {"values", "indices"};
    return {};
}

/// The types of a node's outputs, if it lists them.
std::optional<std::vector<ValueType>> listedTypes(const Node& node) {
    const char* name = node.op == "IdentityN" || node.op.ends_with("While") ? "T"
                       : node.op == "RestoreV2"                             ? "dtypes"
                                                                            : "Tout";
    const Attribute* listed = node.attribute(name);
    if (!listed || !hasKind(*listed, Kind::TypeList))
        return std::nullopt;
    return Attributes(node).types(name);
}

class Linker {
public:
    Linker(std::vector<UnlinkedGraph>& graphs, GraphId id, int64_t& valueCount)
        : m_graphs(graphs), m_unlinked(graphs[id]), m_graph(m_unlinked.graph), m_isFunction(id != mainGraph),
          m_valueCount(valueCount), m_isComplete(m_graph.nodes.size()) {}

    void run(const Progress& progress) {
        for (const ValueId argument : m_graph.inputs)
            m_arguments.try_emplace(m_graph.values[argument].name, argument);
        for (NodeId id = 0; id < std::ssize(m_graph.nodes); ++id) {
            if (!m_nodes.try_emplace(m_graph.nodes[id].name, id).second)
                throw Error(Text::tr("Two nodes are named `%1`."), m_graph.nodes[id].name);
            addOutputs(id);
        }
        for (NodeId id = 0; id < std::ssize(m_graph.nodes); ++id) {
            progress.throwIfCancelled();
            for (const std::string& name : m_unlinked.inputNames[id])
                addInput(m_graph.nodes[id], name);
        }
        for (const auto& [result, giver] : m_unlinked.results) {
            m_graph.outputs.push_back(valueNamed(giver));
            if (m_graph.outputs.back() == noId)
                throw Error(Text::tr("The function `%1` returns `%2` as `%3`, but nothing in it has that name."),
                            m_graph.name, giver, result);
        }
    }

private:
    /// A file does not list a node's outputs. Where the operator does not settle them either, readers add to them.
    void addOutputs(NodeId id) {
        static const std::set<std::string_view> withNone = {
            "NoOp",   "Assert", "AssignVariableOp",  "AssignAddVariableOp", "AssignSubVariableOp",
            "SaveV2", "Save",   "MergeV2Checkpoints"};
        static const std::set<std::string_view> withOne = {"Const", "Placeholder", "Identity"};
        Node& node = m_graph.nodes[id];
        const std::optional<std::vector<ValueType>> types = listedTypes(node);
        std::optional<int64_t> count;
        if (node.function != noId)
            count = std::ssize(m_graphs[node.function].results);
        else if (types)
            count = std::ssize(*types);
        else if (withNone.contains(node.op) || withOne.contains(node.op))
            count = withOne.contains(node.op);
        else if (node.op == "Split" || node.op == "SplitV")
            count = Attributes(node).integer("num_split");
        else if (node.op == "Unpack" || node.op == "ShapeN")
            count = Attributes(node).integer(node.op == "Unpack" ? "num" : "N");
        else if (node.op == "Switch" || node.op == "RefSwitch")
            count = 2;
        m_isComplete[id] = count.has_value();
        growOutputs(id, count.value_or(1));
        if (types && node.function == noId) {
            for (size_t i = 0; i < types->size(); ++i)
                m_graph.values[node.outputs[i]].type = (*types)[i];
        }
        if (node.op.ends_with("PartitionedCall")) {
            if (const auto* body = node.find<Subgraph>("f"))
                node.function = body->graph;
        }
        if (!m_isComplete[id] && node.attribute("output_tensor_desc"))
            growOutputs(id, std::ssize(Attributes(node).descriptors("output_tensor_desc")));
    }

    void growOutputs(NodeId id, int64_t count) {
        Node& node = m_graph.nodes[id];
        if (count < 0 || count > maxOutputs)
            throw Error(Text::tr("The node `%1` would have %2 outputs; the limit is %3."), node.name, count,
                        maxOutputs);
        while (std::ssize(node.outputs) < count) {
            if (++m_valueCount > maxValues)
                throw Error(Text::tr("It has more than %1 values, which is the limit."), maxValues);
            node.outputs.push_back(
                m_graph.addValue({.name = node.name + ':' + std::to_string(node.outputs.size()), .producer = id}));
        }
    }

    void addInput(Node& node, const std::string& name) {
        if (!name.starts_with('^')) {
            node.inputs.push_back(valueNamed(name));
            if (node.inputs.back() == noId)
                throw Error(Text::tr("The node `%1` reads `%2`, which nothing in the graph gives."), node.name, name);
        } else if (const auto found = m_nodes.find(std::string_view(name).substr(1)); found != m_nodes.end()) {
            node.controlInputs.push_back(found->second);
        } else if (!m_arguments.contains(name.substr(1))) {
            throw Error(Text::tr("The node `%1` waits for `%2`, which is not in the graph."), node.name,
                        name.substr(1));
        }
    }

    /// Takes "node", "node:1" and, in a function, "argument" and "node:output_name:1". noId if there is none.
    ValueId valueNamed(std::string_view name) {
        if (const auto argument = m_arguments.find(name); argument != m_arguments.end())
            return argument->second;
        int32_t index = 0;
        if (const size_t colon = name.rfind(':'); colon != std::string_view::npos) {
            const char* end = name.data() + name.size();
            const auto [stop, error] = std::from_chars(name.data() + colon + 1, end, index);
            if (stop == end && error == std::errc())
                name = name.substr(0, colon);
        }
        const size_t colon = m_isFunction ? name.rfind(':') : std::string_view::npos;
        const auto found = m_nodes.find(name.substr(0, colon));
        if (found == m_nodes.end() || index < 0 || index >= maxOutputs)
            return noId;
        const NodeId id = found->second;
        if (colon != std::string_view::npos)
            index += firstOutputNamed(id, name.substr(colon + 1));
        if (!m_isComplete[id])
            growOutputs(id, index + 1);
        return m_graph.nodes[id].output(index);
    }

    /// The names of an operator that is not known here are numbered as they come. It has no translation, so only the
    /// labels of its edges depend on that.
    int32_t firstOutputNamed(NodeId id, std::string_view name) {
        const Node& node = m_graph.nodes[id];
        const auto [entry, isNew] = m_outputNames.try_emplace(id, outputNamesOf(node.op));
        OutputNames& names = entry->second;
        if (isNew && node.function != noId && m_graphs[node.function].graph.name == node.op) {
            for (const auto& [result, giver] : m_graphs[node.function].results)
                names.push_back(result);
        }
        const auto position = static_cast<int32_t>(std::ranges::find(names, name) - names.begin());
        if (position == std::ssize(names))
            names.emplace_back(name);
        return position;
    }

    const std::vector<UnlinkedGraph>& m_graphs;
    UnlinkedGraph& m_unlinked;
    Graph& m_graph;
    bool m_isFunction;
    int64_t& m_valueCount;
    std::vector<bool> m_isComplete; ///< Whether the node is known to have no further outputs.
    std::unordered_map<std::string_view, NodeId> m_nodes;
    std::map<std::string, ValueId, std::less<>> m_arguments;
    std::map<NodeId, OutputNames> m_outputNames;
};

/// What a source of data says of its own output.
void declareSource(const Node& node, Value& value, int64_t producer) {
    const Attributes attributes(node);
    if (node.op == "Const") {
        const Tensor tensor = attributes.tensor("value");
        if (tensor.type() != ElementType::Undefined) {
            value.type = ValueType::tensor(tensor.type(), tensor.dims());
            value.constant = tensor;
        }
    } else if (isPlaceholder(node) || isVariable(node) || node.op == "PlaceholderWithDefault") {
        // A handle stands for its variable here: the inspector then shows the weights where they are read.
        value.type = attributes.dataType("dtype");
        if (!value.type.other && node.attribute("shape"))
            value.type.shape = attributes.shape("shape");
        if (node.op == "Placeholder" && producer < firstProducerWithScalarShapes && value.type.dims() == Dims())
            value.type.shape.reset();
    }
}

/// Fills in what is not known yet. The sizes noted here are those of one run and may be stale, so they do not narrow
/// the `shape` of a placeholder; and for a variable they may be those of its handle.
void describe(Graph& graph, const std::vector<ValueId>& values, const std::vector<ValueType>& types) {
    for (size_t i = 0; i < std::min(values.size(), types.size()); ++i) {
        ValueType& type = graph.values[values[i]].type;
        const NodeId producer = graph.values[values[i]].producer;
        const std::string_view op = producer == noId ? std::string_view() : graph.nodes[producer].op;
        if (type.other || op == "VarHandleOp" || (type.shape && op.starts_with("Placeholder")))
            continue;
        if (type.element == ElementType::Undefined) {
            type.element = types[i].element;
            type.other = types[i].other;
        }
        if (!type.other && (!type.shape || (!type.dims() && types[i].dims())))
            type.shape = types[i].shape;
    }
}

void declareTypes(Graph& graph, int64_t producer) {
    for (const Node& node : graph.nodes) {
        if (!node.outputs.empty() && node.function == noId)
            declareSource(node, graph.values[node.outputs[0]], producer);
        if (node.attribute("output_tensor_desc"))
            describe(graph, node.outputs, Attributes(node).descriptors("output_tensor_desc"));
        if (const auto* shapes = node.find<std::vector<ValueType>>("_output_shapes"))
            describe(graph, node.outputs, *shapes);
    }
    for (const Node& node : graph.nodes) {
        if (node.attribute("input_tensor_desc"))
            describe(graph, node.inputs, Attributes(node).descriptors("input_tensor_desc"));
    }
}

} // namespace

Model linkGraphs(std::vector<UnlinkedGraph> graphs, int64_t producer, const Progress& progress) {
    int64_t valueCount = 0;
    for (GraphId id = 0; id < std::ssize(graphs); ++id) {
        Linker(graphs, id, valueCount).run(progress);
        declareTypes(graphs[id].graph, producer);
    }
    Model model{.format = formatFacts, .formatVersion = producer, .graphs = {}};
    for (GraphId id = 0; id < std::ssize(graphs); ++id) {
        if (id != mainGraph)
            model.functions.push_back({graphs[id].graph.name, std::string(domain), id});
        model.graphs.push_back(std::move(graphs[id].graph));
    }
    return model;
}

bool isIdentity(const Node& node) {
    return (node.op == "Identity" || node.op == "ReadVariableOp") && node.inputs.size() == 1 &&
           node.outputs.size() == 1;
}

bool isPlaceholder(const Node& node) {
    return (node.op == "Placeholder" || node.op == "PlaceholderV2") && !node.outputs.empty();
}

bool isVariable(const Node& node) {
    return (node.op == "VarHandleOp" || node.op == "VariableV2" || node.op == "Variable") && !node.outputs.empty();
}

void spreadConstants(Graph& graph) {
    const std::vector<std::vector<NodeId>> readers = readersOf(graph);
    std::vector<ValueId> pending;
    for (ValueId id = 0; id < std::ssize(graph.values); ++id) {
        if (graph.values[id].constant)
            pending.push_back(id);
    }
    while (!pending.empty()) {
        const ValueId id = pending.back();
        pending.pop_back();
        for (const NodeId reader : readers[id]) {
            const Node& node = graph.nodes[reader];
            if (!isIdentity(node))
                continue;
            graph.values[node.outputs[0]].constant = graph.values[id].constant;
            graph.values[node.outputs[0]].type = graph.values[id].type;
            pending.push_back(node.outputs[0]);
        }
    }
}

} // namespace opscope::tf
