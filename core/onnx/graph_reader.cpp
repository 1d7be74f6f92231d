// Turns ONNX's messages into the source graph: names become ids, and what is not modelled becomes opaque bytes.

#include "base/error.h"
#include "onnx/proto_parts.h"
#include "onnx/read_limits.h"

#include <algorithm>
#include <memory_resource>
#include <unordered_map>

namespace opscope {
namespace {

Metadata metadataOf(const RepeatedPtrField<onnx::StringStringEntryProto>& entries) {
    Metadata metadata;
    metadata.reserve(entries.size());
    for (const auto& entry : entries)
        metadata.emplace_back(entry.key(), entry.value());
    return metadata;
}

Opsets opsetsOf(const RepeatedPtrField<onnx::OperatorSetIdProto>& imports) {
    Opsets opsets;
    for (const auto& import : imports)
        opsets[std::string(plainDomain(import.domain()))] = import.version();
    return opsets;
}

/// A graph that is being read, and the names in it.
struct ReadScope {
    GraphId id = noId;
    ReadScope* outer = nullptr;
    const Opsets* opsets = nullptr;
    Graph graph;
    NodeId current = noId; ///< The node whose attributes are being read.
    std::pmr::monotonic_buffer_resource memory;
    std::pmr::unordered_map<std::string_view, ValueId> names{&memory};

    /// The value of that name in this graph, which is added if there is none.
    ValueId named(const std::string& name) {
        const auto [entry, isNew] = names.try_emplace(name, static_cast<ValueId>(graph.values.size()));
        if (isNew)
            graph.values.emplace_back().name = name;
        return entry->second;
    }

    bool sees(const std::string& name) const { return names.contains(name) || (outer && outer->sees(name)); }

    /// The value that the name means here, captured through each graph in between. One that nothing defines is left
    /// without a producer.
    ValueId resolve(const std::string& name) {
        const size_t known = graph.values.size();
        const ValueId value = named(name);
        if (graph.values.size() > known && outer && outer->sees(name)) {
            const ValueId captured = outer->resolve(name);
            graph.values[value].outer = captured;
            graph.values[value].type = outer->graph.values[captured].type;
            outer->graph.nodes[outer->current].captures.push_back(captured);
        }
        return value;
    }
};

/// Gives the value its declared type unless it has a shape already, and keeps the rest of the declaration.
/// A value's opaque bytes are a GraphProto that holds this rest in each list where the value is declared.
/// `addToList` is the list that `info` is from. An empty rest is kept only if `keepsEmpty`.
void declare(Value& value, const ValueInfoProto& info, ValueInfoProto* (GraphProto::*addToList)(),
             bool keepsEmpty = false) {
    if (const int rank = info.type().tensor_type().shape().dim_size(); rank > highestRank)
        throw Error(Text::tr("`%1` has %2 dimensions; the limit is %3."), info.name(), rank, highestRank);
    if (!value.type.shape && info.has_type())
        value.type = typeFromProto(info.type());
    ValueInfoProto rest;
    if (!info.doc_string().empty())
        rest.set_doc_string(info.doc_string());
    if (!isFullyModelled(info.type()))
        *rest.mutable_type() = info.type();
    *rest.mutable_metadata_props() = info.metadata_props();
    if (!info.unknown_fields().empty())
        rest.mutable_unknown_fields()->MergeFrom(info.unknown_fields());
    if (keepsEmpty || rest.ByteSizeLong() > 0) {
        GraphProto holder;
        *(holder.*addToList)() = std::move(rest);
        value.opaque += holder.SerializeAsString();
    }
}

/// Declarations of names that the graph does not have go to `strays`.
void declareInner(ReadScope& scope, const RepeatedPtrField<ValueInfoProto>& infos,
                  RepeatedPtrField<ValueInfoProto>& strays) {
    std::vector<bool> isOutput(scope.graph.values.size());
    for (const ValueId output : scope.graph.outputs)
        isOutput[output] = true;
    for (const ValueInfoProto& info : infos) {
        const auto found = scope.names.find(info.name());
        if (found == scope.names.end()) {
            *strays.Add() = info;
            continue;
        }
        Value& value = scope.graph.values[found->second];
        // The writer declares the results of inner nodes by itself, and other values only if the file did.
        const bool isInner = value.producer != noId && !isOutput[found->second];
        declare(value, info, &GraphProto::add_value_info, !isInner);
    }
}

/// Recurses into subgraphs, whose depth the parser has limited.
class GraphReader {
public:
    GraphReader(Model& model, TensorReader readTensor, Progress progress)
        : m_model(model), m_readTensor(std::move(readTensor)), m_progress(std::move(progress)) {}

    /// Makes the function callable and gives it an empty body.
    void announce(const onnx::FunctionProto& proto) {
        const GraphId body = addGraph();
        m_bodies.try_emplace({plainDomain(proto.domain()), proto.name(), proto.overload()}, body);
        m_model.functions.push_back({.name = proto.name(),
                                     .domain = std::string(plainDomain(proto.domain())),
                                     .body = body,
                                     .opsets = opsetsOf(proto.opset_import())});
    }

    void readFunction(const onnx::FunctionProto& proto, Function& function) {
        Opsets opsets = function.opsets;
        opsets.insert(m_model.opsets.begin(), m_model.opsets.end());
        ReadScope scope{.id = function.body, .opsets = &opsets};
        scope.graph = {.name = proto.name(), .doc = proto.doc_string(), .metadata = metadataOf(proto.metadata_props())};
        for (const std::string& input : proto.input())
            scope.graph.inputs.push_back(scope.named(input));
        readNodes(scope, proto.node());
        for (const std::string& output : proto.output())
            scope.graph.outputs.push_back(scope.resolve(output));

        onnx::FunctionProto rest;
        declareInner(scope, proto.value_info(), *rest.mutable_value_info());
        if (!proto.overload().empty())
            rest.set_overload(proto.overload());
        function.opaque = opaqueBytes(rest, proto);
        for (const std::string& name : proto.attribute())
            function.attributes.push_back({.name = name});
        const auto readDefault = [&](const GraphProto& graph) { return readGraph(graph, addGraph(), opsets); };
        for (const onnx::AttributeProto& attribute : proto.attribute_proto())
            function.attributes.push_back(attributeFromProto(attribute, m_readTensor, readDefault));
        m_model.graphs[function.body] = std::move(scope.graph);
    }

    GraphId readGraph(const GraphProto& proto, GraphId id, const Opsets& opsets, ReadScope* outer = nullptr) {
        ReadScope scope{.id = id, .outer = outer, .opsets = &opsets};
        Graph& graph = scope.graph;
        graph = {.name = proto.name(), .doc = proto.doc_string(), .metadata = metadataOf(proto.metadata_props())};
        if (outer)
            graph.parent = {outer->id, outer->current};
        size_t valueCount = proto.input_size() + proto.initializer_size();
        for (const onnx::NodeProto& node : proto.node())
            valueCount += node.output_size();
        graph.values.reserve(valueCount);
        scope.names.reserve(valueCount);

        for (const ValueInfoProto& input : proto.input()) {
            graph.inputs.push_back(scope.named(input.name()));
            declare(graph.values[graph.inputs.back()], input, &GraphProto::add_input);
        }
        for (const onnx::TensorProto& tensor : proto.initializer())
            initialize(scope, m_readTensor(tensor), tensor);
        for (const onnx::SparseTensorProto& sparse : proto.sparse_initializer())
            initialize(scope, tensorFromSparse(sparse, m_readTensor), sparse.values());
        readNodes(scope, proto.node());
        for (const ValueInfoProto& output : proto.output()) {
            graph.outputs.push_back(scope.resolve(output.name()));
            declare(graph.values[graph.outputs.back()], output, &GraphProto::add_output);
        }

        GraphProto rest;
        declareInner(scope, proto.value_info(), *rest.mutable_value_info());
        *rest.mutable_quantization_annotation() = proto.quantization_annotation();
        graph.opaque = opaqueBytes(rest, proto);
        m_model.graphs[id] = std::move(graph);
        return id;
    }

    /// The first name that was defined twice in one graph, if any was.
    const std::optional<std::string>& redefinedName() const { return m_redefinedName; }

private:
    GraphId addGraph() {
        m_model.graphs.emplace_back();
        return static_cast<GraphId>(m_model.graphs.size() - 1);
    }

    void initialize(ReadScope& scope, Tensor tensor, const onnx::TensorProto& proto) {
        Value& value = scope.graph.values[scope.named(proto.name())];
        if (value.constant && !m_redefinedName)
            m_redefinedName = proto.name();
        if (!value.type.shape)
            value.type = ValueType::tensor(tensor.type(), tensor.dims());
        value.constant = std::move(tensor);
        if (const std::string notes = tensorNotes(proto); !notes.empty()) {
            GraphProto holder;
            std::ignore = holder.add_initializer()->ParseFromString(notes);
            value.opaque += holder.SerializeAsString();
        }
    }

    void readNodes(ReadScope& scope, const RepeatedPtrField<onnx::NodeProto>& protos) {
        // All outputs come first, because nodes may be in any order.
        Graph& graph = scope.graph;
        std::vector<bool> redefines(protos.size());
        graph.nodes.resize(protos.size());
        for (NodeId id = 0; id < protos.size(); ++id) {
            std::vector<ValueId>& outputs = graph.nodes[id].outputs;
            outputs.reserve(protos[id].output_size());
            for (const std::string& name : protos[id].output()) {
                if (name.empty()) {
                    outputs.push_back(noId);
                    continue;
                }
                outputs.push_back(graph.addValue({.name = name, .producer = id}));
                if (!scope.names.try_emplace(name, outputs.back()).second)
                    redefines[id] = true;
            }
        }
        for (scope.current = 0; scope.current < protos.size(); ++scope.current) {
            m_progress.throwIfCancelled();
            readNode(scope, protos[scope.current]);
            if (redefines[scope.current])
                redefine(scope, protos[scope.current]);
        }
    }

    /// Exporters that come from frameworks with in-place operators reuse names; later nodes mean the later value.
    void redefine(ReadScope& scope, const onnx::NodeProto& proto) {
        for (int i = 0; i < proto.output_size(); ++i) {
            const ValueId output = scope.graph.nodes[scope.current].outputs[i];
            if (output != noId && std::exchange(scope.names[proto.output(i)], output) != output && !m_redefinedName)
                m_redefinedName = proto.output(i);
        }
    }

    void readNode(ReadScope& scope, const onnx::NodeProto& proto) {
        Node& node = scope.graph.nodes[scope.current];
        node.name = proto.name();
        node.op = proto.op_type();
        node.domain = plainDomain(proto.domain());
        node.doc = proto.doc_string();
        node.metadata = metadataOf(proto.metadata_props());
        if (const auto opset = scope.opsets->find(node.domain); opset != scope.opsets->end())
            node.opset = static_cast<int32_t>(std::clamp<int64_t>(opset->second, 0, INT32_MAX));
        if (const auto body = m_bodies.find({node.domain, node.op, proto.overload()}); body != m_bodies.end())
            node.function = body->second;

        node.inputs.reserve(proto.input_size());
        for (const std::string& name : proto.input())
            node.inputs.push_back(name.empty() ? noId : scope.resolve(name));

        const SubgraphReader readSubgraph = [&](const GraphProto& graph) {
            return readGraph(graph, addGraph(), *scope.opsets, &scope);
        };
        node.attributes.reserve(proto.attribute_size());
        for (const onnx::AttributeProto& attribute : proto.attribute())
            node.attributes.push_back(attributeFromProto(attribute, m_readTensor, readSubgraph));
        std::ranges::sort(node.captures);
        node.captures.erase(std::ranges::unique(node.captures).begin(), node.captures.end());

        onnx::NodeProto rest;
        if (!proto.overload().empty())
            rest.set_overload(proto.overload());
        *rest.mutable_device_configurations() = proto.device_configurations();
        node.opaque = opaqueBytes(rest, proto);
    }

    Model& m_model;
    TensorReader m_readTensor;
    Progress m_progress;
    /// By domain, name and overload.
    std::map<std::array<std::string_view, 3>, GraphId> m_bodies;
    std::optional<std::string> m_redefinedName;
};

} // namespace

Model modelFromProto(const onnx::ModelProto& proto, const TensorReader& readTensor, QStringList& warnings,
                     const Progress& progress) {
    Model model{.formatVersion = proto.ir_version(),
                .opsets = opsetsOf(proto.opset_import()),
                .producer = proto.producer_name(),
                .producerVersion = proto.producer_version(),
                .doc = proto.doc_string(),
                .metadata = metadataOf(proto.metadata_props())};
    if (proto.ir_version() < firstIrWithOpsets)
        model.opsets.try_emplace("", 1);

    GraphReader reader(model, readTensor, progress);
    for (const onnx::FunctionProto& function : proto.functions())
        reader.announce(function);
    reader.readGraph(proto.graph(), mainGraph, model.opsets);
    for (int i = 0; i < proto.functions_size(); ++i)
        reader.readFunction(proto.functions(i), model.functions[i]);
    if (reader.redefinedName())
        warnings << fill(Text::tr("`%1` is defined more than once. Each node reads the last definition before it."),
                         *reader.redefinedName());

    onnx::ModelProto rest;
    if (!proto.domain().empty())
        rest.set_domain(proto.domain());
    if (proto.has_model_version())
        rest.set_model_version(proto.model_version());
    *rest.mutable_training_info() = proto.training_info();
    *rest.mutable_configuration() = proto.configuration();
    model.opaque = opaqueBytes(rest, proto);
    return model;
}

std::optional<Graph> graphFromFunction(const onnx::FunctionProto& proto, const Opsets& callerOpsets) {
    Model model{.opsets = callerOpsets};
    Function function{.body = mainGraph, .opsets = opsetsOf(proto.opset_import())};
    GraphReader(model, tensorFromProto, {}).readFunction(proto, function);
    return model.graphs.size() == 1 ? std::optional(std::move(model.main())) : std::nullopt;
}

} // namespace opscope
