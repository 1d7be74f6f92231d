#include "onnx/onnx_writer.h"

#include "base/error.h"
#include "ir/name_pool.h"
#include "onnx/data_files.h"
#include "onnx/ir_versions.h"
#include "onnx/lazy_message.h"
#include "onnx/proto_parts.h"
#include "onnx/read_limits.h"

#include <algorithm>

namespace opscope {
namespace {

/// ONNX asks for offsets at which external data can be mapped.
constexpr int64_t pageBytes = 4096;

template <typename Message>
Message fromOpaque(const std::string& opaque) {
    Message message;
    if (!opaque.empty() && !message.ParseFromString(opaque))
        message.Clear();
    return message;
}

void addEntries(RepeatedPtrField<onnx::StringStringEntryProto>& entries, const Metadata& pairs) {
    for (const auto& [key, value] : pairs) {
        auto& entry = *entries.Add();
        entry.set_key(key);
        entry.set_value(value);
    }
}

template <typename Message, typename Described>
void setDocAndMetadata(Message& message, const Described& described) {
    if (!described.doc.empty())
        message.set_doc_string(described.doc);
    addEntries(*message.mutable_metadata_props(), described.metadata);
}

template <typename Message>
void setOpsets(Message& message, const Opsets& opsets) {
    for (const auto& [domain, version] : opsets) {
        auto& import = *message.add_opset_import();
        import.set_domain(domain);
        import.set_version(version);
    }
}

/// The model's imports, and those that nodes have brought along from inlined functions.
Opsets opsetsInUse(const Model& model) {
    Opsets opsets = model.opsets;
    std::vector<GraphId> pending = {mainGraph};
    while (!pending.empty()) {
        const Graph& graph = model.graphs[pending.back()];
        pending.pop_back();
        for (const Node& node : graph.nodes) {
            if (node.opset > 0)
                opsets.try_emplace(node.domain, node.opset);
            std::ranges::copy(node.subgraphs(), std::back_inserter(pending));
        }
    }
    return opsets;
}

/// The file's own if it can state these opsets. Else the oldest that goes with them, which the most runtimes load.
int64_t irVersion(const Model& model, const Opsets& opsets) {
    if (!model.format.needsTranslation && model.formatVersion > 0)
        return opsets == Opsets{{"", 1}} ? model.formatVersion : std::max(model.formatVersion, firstIrWithOpsets);
    return oldestIrVersion(opsets.contains("") ? opsets.at("") : 1);
}

/// A graph that is being written, and the names that its values get. ONNX lets a subgraph's inputs and initializers
/// shadow names of the graphs around it, and its nodes reuse those that are defined only later. Some operators find a
/// subgraph's ports by name.
struct WrittenScope {
    const Graph& graph;
    const WrittenScope* outer;
    NamePool pool;                  ///< A name's owner is its producer.
    std::vector<std::string> names; ///< Empty for a value that nothing uses.
    std::vector<NodeId> producers;
    NodeId reached = 0; ///< The node whose subgraphs are written next.

    WrittenScope(const Graph& written, const WrittenScope* around)
        : graph(written), outer(around), names(graph.values.size()), producers(graph.values.size(), noId) {
        pool.reserve(graph.values.size());
        std::vector<ValueId> used = graph.inputs;
        used.insert(used.end(), graph.outputs.begin(), graph.outputs.end());
        for (const Node& node : graph.nodes) {
            for (const auto* list : {&node.inputs, &node.captures, &node.outputs})
                std::ranges::remove_copy(*list, std::back_inserter(used), noId);
            for (const ValueId output : node.outputs) {
                if (output != noId)
                    producers[output] = static_cast<NodeId>(&node - graph.nodes.data());
            }
        }
        for (ValueId id = 0; id < std::ssize(graph.values); ++id) {
            if (outer && graph.values[id].outer != noId) {
                names[id] = outer->names[graph.values[id].outer];
                pool.take(names[id]);
            }
            if (isInitializer(id))
                used.push_back(id);
        }
        // In two rounds, so that a numbered name never displaces one that the graph has.
        for (const ValueId id : used) {
            const std::string& name = graph.values[id].name;
            if (names[id].empty() && !(outer && producers[id] != noId && outer->isDefinedYet(name)) &&
                pool.take(name, producers[id]))
                names[id] = name;
        }
        for (const ValueId id : used) {
            if (names[id].empty())
                names[id] = pool.make(graph.values[id].name, [this](const std::string& name) { return !has(name); });
        }
    }

    bool has(const std::string& name) const { return pool.has(name) || (outer && outer->has(name)); }
    bool isDefinedYet(const std::string& name) const {
        return pool.ownerOf(name).value_or(reached) < reached || (outer && outer->isDefinedYet(name));
    }

    std::string_view nameOf(ValueId id) const { return id == noId ? std::string_view() : names[id]; }

    bool isInitializer(ValueId id) const {
        const Value& value = graph.values[id];
        return value.constant && producers[id] == noId && value.outer == noId;
    }

    /// `kept` is the list of the value's opaque bytes that matches the one being filled.
    void declare(ValueId id, const RepeatedPtrField<ValueInfoProto>& kept, ValueInfoProto& info) const {
        const ValueType& type = graph.values[id].type;
        if (!kept.empty())
            info = kept[0];
        info.set_name(names[id]);
        // A type with denotations or negative sizes was kept whole, and holds until the graph says otherwise.
        if (info.has_type() && typeFromProto(info.type()).text() == type.text())
            return;
        info.clear_type();
        if (type.other || type.shape || type.element != ElementType::Undefined)
            typeToProto(type, *info.mutable_type());
    }

    GraphProto keptOf(ValueId id) const { return fromOpaque<GraphProto>(graph.values[id].opaque); }

    /// `infos` comes with the file's declarations of names that it did not have.
    void declareInner(RepeatedPtrField<ValueInfoProto>& infos) const {
        const auto isTaken = [&](const ValueInfoProto& info) { return has(info.name()); };
        infos.erase(std::remove_if(infos.begin(), infos.end(), isTaken), infos.end());
        std::vector<bool> isOutput(graph.values.size());
        for (const ValueId output : graph.outputs)
            isOutput[output] = true;
        for (ValueId id = 0; id < std::ssize(graph.values); ++id) {
            const ValueType& type = graph.values[id].type;
            const GraphProto kept = keptOf(id);
            const bool isTyped = type.element != ElementType::Undefined || (type.other && !type.other->proto.empty());
            if (!names[id].empty() &&
                ((producers[id] != noId && !isOutput[id] && isTyped) || !kept.value_info().empty()))
                declare(id, kept.value_info(), *infos.Add());
        }
    }
};

/// Recurses into subgraphs, whose depth the readers have limited.
class ModelWriter {
public:
    /// Large tensors go to the file `dataName`, or into the model if that is empty.
    ModelWriter(const Model& model, std::string dataName, Progress progress)
        : m_model(model), m_dataName(std::move(dataName)), m_progress(std::move(progress)) {
        const Opsets opsets = opsetsInUse(model);
        m_irVersion = irVersion(model, opsets);
        // In the order of the fields' numbers as far as the graph, by which readers tell the format.
        auto head = fromOpaque<onnx::ModelProto>(model.opaque);
        onnx::ModelProto tail;
        tail.mutable_training_info()->Swap(head.mutable_training_info());
        tail.mutable_configuration()->Swap(head.mutable_configuration());
        tail.mutable_unknown_fields()->Swap(head.mutable_unknown_fields());
        head.set_ir_version(m_irVersion);
        head.set_producer_name(model.producer);
        head.set_producer_version(model.producerVersion);
        setDocAndMetadata(tail, model);
        if (m_irVersion >= firstIrWithOpsets)
            setOpsets(tail, opsets);

        m_message.addBytes(head.SerializeAsString());
        m_message.addField(onnx::ModelProto::kGraphFieldNumber, graphMessage(mainGraph, nullptr));
        m_message.addBytes(tail.SerializeAsString());
        for (const Function& function : model.functions)
            m_message.addField(onnx::ModelProto::kFunctionsFieldNumber, functionMessage(function));
    }

    const LazyMessage& message() const { return m_message; }
    /// The content of the data file.
    const LazyMessage& data() const { return m_data; }

private:
    /// `proto` has the tensor's name and notes.
    LazyMessage tensorMessage(const Tensor& tensor, TensorProto proto) {
        if (tensor.type() == ElementType::Undefined)
            throw Error(Text::tr("The tensor `%1` has no known element type, so it cannot be written."), proto.name());
        proto.clear_dims();
        proto.clear_string_data();
        if (tensor.isSmall() || tensor.type() == ElementType::String) {
            tensorToProto(tensor, proto);
            return LazyMessage(proto.SerializeAsString());
        }
        describeTensor(tensor, proto);
        if (m_dataName.empty()) {
            LazyMessage elements;
            elements.addElements(tensor);
            LazyMessage message(proto.SerializeAsString());
            message.addField(TensorProto::kRawDataFieldNumber, elements);
            return message;
        }
        m_data.addBytes(Bytes((pageBytes - m_data.size() % pageBytes) % pageBytes, '\0'));
        proto.set_data_location(TensorProto::EXTERNAL);
        addEntries(*proto.mutable_external_data(), {{"location", m_dataName},
                                                    {"offset", std::to_string(m_data.size())},
                                                    {"length", std::to_string(tensor.byteSize())}});
        m_data.addElements(tensor);
        return LazyMessage(proto.SerializeAsString());
    }

    /// The bridge leaves a hollow message for each subgraph and large tensor; these are filled in.
    LazyMessage attributeMessage(const Attribute& attribute, const WrittenScope* scope) {
        AttributeProto proto;
        attributeToProto(attribute, proto);
        LazyMessage message;
        if (proto.has_t())
            message.addField(AttributeProto::kTFieldNumber,
                             tensorMessage(std::get<Tensor>(attribute.value), proto.t()));
        for (int i = 0; i < proto.tensors_size(); ++i)
            message.addField(AttributeProto::kTensorsFieldNumber,
                             tensorMessage(std::get<std::vector<Tensor>>(attribute.value)[i], {}));
        if (proto.has_g())
            message.addField(AttributeProto::kGFieldNumber,
                             graphMessage(std::get<Subgraph>(attribute.value).graph, scope));
        for (int i = 0; i < proto.graphs_size(); ++i)
            message.addField(AttributeProto::kGraphsFieldNumber,
                             graphMessage(std::get<std::vector<Subgraph>>(attribute.value)[i].graph, scope));
        proto.clear_t();
        proto.clear_tensors();
        proto.clear_g();
        proto.clear_graphs();
        if (m_irVersion == 1)
            proto.clear_type();
        message.addBytes(proto.SerializeAsString());
        return message;
    }

    LazyMessage nodeMessage(const Node& node, const std::string& name, const WrittenScope& scope) {
        m_progress.throwIfCancelled();
        auto proto = fromOpaque<onnx::NodeProto>(node.opaque);
        for (const ValueId input : node.inputs)
            proto.add_input(scope.nameOf(input));
        for (const ValueId output : node.outputs)
            proto.add_output(scope.nameOf(output));
        if (!name.empty())
            proto.set_name(name);
        proto.set_op_type(node.op);
        if (!node.domain.empty())
            proto.set_domain(node.domain);
        setDocAndMetadata(proto, node);
        LazyMessage message(proto.SerializeAsString());
        for (const Attribute& attribute : node.attributes)
            message.addField(onnx::NodeProto::kAttributeFieldNumber, attributeMessage(attribute, &scope));
        return message;
    }

    void addNodes(LazyMessage& message, int field, WrittenScope& scope) {
        // A node needs no name, but ONNX Runtime refuses two with the same.
        NamePool pool;
        pool.reserve(scope.graph.nodes.size());
        std::vector<bool> keepsName;
        keepsName.reserve(scope.graph.nodes.size());
        for (const Node& node : scope.graph.nodes)
            keepsName.push_back(node.name.empty() || pool.take(node.name));
        for (size_t i = 0; i < keepsName.size(); ++i) {
            const Node& node = scope.graph.nodes[i];
            scope.reached = static_cast<NodeId>(i);
            message.addField(field, nodeMessage(node, keepsName[i] ? node.name : pool.make(node.name), scope));
        }
    }

    LazyMessage graphMessage(GraphId id, const WrittenScope* outer) {
        const Graph& graph = m_model.graphs[id];
        WrittenScope scope(graph, outer);
        LazyMessage message;
        addNodes(message, GraphProto::kNodeFieldNumber, scope);

        auto proto = fromOpaque<GraphProto>(graph.opaque);
        proto.set_name(graph.name.empty() ? "graph" : graph.name);
        setDocAndMetadata(proto, graph);
        std::vector<bool> isInput(graph.values.size());
        for (const ValueId input : graph.inputs) {
            isInput[input] = true;
            scope.declare(input, scope.keptOf(input).input(), *proto.add_input());
        }
        for (const ValueId output : graph.outputs)
            scope.declare(output, scope.keptOf(output).output(), *proto.add_output());
        scope.declareInner(*proto.mutable_value_info());

        for (ValueId value = 0; value < std::ssize(graph.values); ++value) {
            if (!scope.isInitializer(value))
                continue;
            const Tensor& tensor = *graph.values[value].constant;
            const GraphProto kept = scope.keptOf(value);
            TensorProto notes = kept.initializer().empty() ? TensorProto() : kept.initializer(0);
            notes.set_name(scope.names[value]);
            message.addField(GraphProto::kInitializerFieldNumber, tensorMessage(tensor, std::move(notes)));
            if (m_irVersion < firstIrWithFreeInitializers && !isInput[value]) {
                ValueInfoProto& input = *proto.add_input();
                input.set_name(scope.names[value]);
                typeToProto(ValueType::tensor(tensor.type(), tensor.dims()), *input.mutable_type());
            }
        }
        message.addBytes(proto.SerializeAsString());
        return message;
    }

    LazyMessage functionMessage(const Function& function) {
        const Graph& body = m_model.graphs[function.body];
        WrittenScope scope(body, nullptr);
        LazyMessage message;
        addNodes(message, FunctionProto::kNodeFieldNumber, scope);

        auto proto = fromOpaque<FunctionProto>(function.opaque);
        proto.set_name(function.name);
        proto.set_domain(function.domain);
        setDocAndMetadata(proto, body);
        setOpsets(proto, function.opsets);
        for (const ValueId input : body.inputs)
            proto.add_input(scope.names[input]);
        for (const ValueId output : body.outputs)
            proto.add_output(scope.names[output]);
        scope.declareInner(*proto.mutable_value_info());
        for (const Attribute& attribute : function.attributes) {
            if (std::holds_alternative<std::monostate>(attribute.value))
                proto.add_attribute(attribute.name);
            else
                message.addField(FunctionProto::kAttributeProtoFieldNumber, attributeMessage(attribute, nullptr));
        }
        message.addBytes(proto.SerializeAsString());
        return message;
    }

    const Model& m_model;
    std::string m_dataName;
    Progress m_progress;
    int64_t m_irVersion = 0;
    LazyMessage m_message;
    LazyMessage m_data;
};

void requireFit(const LazyMessage& message) {
    if (message.size() > maxMessageBytes)
        throw Error(Text::tr("The model takes %1, but one ONNX message holds less than 2 GiB."),
                    bytesText(message.size()));
}

void writeInto(QFileDevice& file, const LazyMessage& message, const Progress& progress) {
    message.write(
        [&](std::span<const char> bytes) {
            if (file.write(bytes.data(), static_cast<qint64>(bytes.size())) < 0)
                throw Error(Text::tr("Cannot write %1: %2"), file.fileName(), file.errorString());
        },
        progress);
}

} // namespace

ModelContent onnxContent(const Model& model, const OnnxWriteOptions& options, const Progress& progress) {
    // The data is the same under any name.
    auto writer = std::make_shared<const ModelWriter>(model, options.externalData ? "data" : "", progress);
    if (!options.externalData && writer->message().size() > maxMessageBytes)
        writer = std::make_shared<const ModelWriter>(model, "data", progress);
    requireFit(writer->message());
    if (writer->data().size() == 0)
        return {[=](QFileDevice& file, const QString&) { writeInto(file, writer->message(), progress); }};
    return {[&model, progress](QFileDevice& file, const QString& dataName) {
                writeInto(file, ModelWriter(model, dataName.toStdString(), progress).message(), progress);
            },
            [=](QFileDevice& file) { writeInto(file, writer->data(), progress); }};
}

QString writeOnnx(const Model& model, const QString& path, const OnnxWriteOptions& options, const Progress& progress,
                  OutputTransaction output) {
    output.spareDataFiles(dataFilesOf);
    QString dataPath = *output.writeModel({path, "onnx"}, onnxContent(model, options, progress), progress);
    output.commit();
    return dataPath;
}

Bytes serializeOnnx(const Model& model, const Progress& progress) {
    const ModelWriter writer(model, "", progress);
    requireFit(writer.message());
    Bytes all;
    all.reserve(writer.message().size());
    writer.message().write([&](std::span<const char> bytes) { all.append(bytes.data(), bytes.size()); }, progress);
    return all;
}

} // namespace opscope
