#include "formats/tensorflow/messages.h"

#include "base/error.h"
#include "formats/mapped.h"
#include "formats/tensorflow/attributes.h"
#include "formats/tensorflow/data_types.h"
#include "formats/tensorflow/tensor_messages.h"
#include "onnx/read_limits.h"

#include <google/protobuf/io/tokenizer.h>
#include <google/protobuf/text_format.h>
#include <tensorflow.pb.h>

#include <algorithm>

namespace opscope::tf {
namespace {

using google::protobuf::RepeatedPtrField;

std::string boolText(bool flag) {
    return flag ? "true" : "false";
}

ValueType shapeOnly(const proto::TensorShape& shape) {
    return {.shape = shapeFromProto(shape)};
}

/// Turns messages into nodes without edges.
class NodeReader {
public:
    NodeReader(const proto::GraphDef& graph, std::shared_ptr<const DataFile> file, std::vector<TakenTensor> skipped,
               Progress progress)
        : m_file(std::move(file)), m_skipped(std::move(skipped)), m_progress(std::move(progress)) {
        GraphId body = mainGraph;
        for (const proto::FunctionDef& function : graph.library().function())
            m_bodies.try_emplace(function.signature().name(), ++body);
    }

    UnlinkedGraph graphOf(const RepeatedPtrField<proto::NodeDef>& nodes) {
        m_nodeCount += nodes.size();
        if (m_nodeCount > maxNodes)
            throw Error(Text::tr("It has more than %1 nodes, which is the limit."), maxNodes);
        UnlinkedGraph unlinked;
        unlinked.graph.nodes = mapped(nodes, [&](const proto::NodeDef& node) { return nodeOf(node); });
        for (const proto::NodeDef& node : nodes)
            unlinked.inputNames.emplace_back(node.input().begin(), node.input().end());
        return unlinked;
    }

    UnlinkedGraph bodyOf(const proto::FunctionDef& function) {
        UnlinkedGraph body = graphOf(function.node_def());
        body.graph.name = function.signature().name();
        for (const proto::OpDef::Arg& argument : function.signature().input_arg())
            body.graph.inputs.push_back(body.graph.addValue(
                {argument.name(), parseDataType(dataTypeName(argument.type())).value_or(ValueType())}));
        std::map<std::string_view, std::string_view> givers;
        for (const proto::FunctionDef::Result& result : function.ret())
            givers[result.key()] = result.value();
        for (const proto::OpDef::Arg& result : function.signature().output_arg())
            body.results.emplace_back(result.name(), givers[result.name()]);
        return body;
    }

private:
    Node nodeOf(const proto::NodeDef& message) const {
        m_progress.throwIfCancelled();
        Node node{.name = message.name(), .op = message.op(), .domain = std::string(domain)};
        if (!message.device().empty())
            node.metadata.emplace_back("device", message.device());
        if (const auto called = m_bodies.find(node.op); called != m_bodies.end())
            node.function = called->second;
        // A map has no order in a file, and of two entries with one key the last counts.
        std::map<std::string_view, const proto::AttrValue*> values;
        for (const proto::AttrEntry& entry : message.attr())
            values[entry.key()] = &entry.value();
        for (const auto& [name, value] : values) {
            try {
                node.attributes.push_back(attributeOf(std::string(name), *value));
            } catch (const Error& error) {
                throw Error(Text::tr("The attribute `%2` of the node `%1` cannot be read. %3"), node.name, name,
                            error.message());
            }
        }
        addDefaults(node);
        return node;
    }

    Attribute attributeOf(const std::string& name, const proto::AttrValue& value) const {
        switch (value.value_case()) {
        case proto::AttrValue::kList:
            return listOf(name, value.list());
        case proto::AttrValue::kS:
            return makeAttribute(name, Kind::String, value.s());
        case proto::AttrValue::kI:
            return makeAttribute(name, Kind::Int, value.i());
        case proto::AttrValue::kF:
            return makeAttribute(name, Kind::Float, value.f());
        case proto::AttrValue::kB:
            return makeAttribute(name, Kind::Bool, boolText(value.b()));
        case proto::AttrValue::kType:
            return makeAttribute(name, Kind::Type, dataTypeName(value.type()));
        case proto::AttrValue::kShape:
            return makeAttribute(name, Kind::Shape, shapeOnly(value.shape()));
        case proto::AttrValue::kTensor:
            return makeAttribute(name, Kind::Tensor, tensorOf(value.tensor()));
        case proto::AttrValue::kPlaceholder:
            return makeAttribute(name, Kind::Placeholder, AttributeReference{value.placeholder()});
        case proto::AttrValue::kFunc:
            return makeAttribute(name, Kind::Func,
                                 isInLibrary(value.func()) ? AttributeValue(bodyNamedBy(value.func()))
                                                           : AttributeValue(value.func().name()));
        default:
            return makeAttribute(name, Kind::Missing, {});
        }
    }

    Attribute listOf(const std::string& name, const proto::AttrValue::List& list) const {
        if (!list.s().empty())
            return makeAttribute(name, Kind::StringList, std::vector<std::string>(list.s().begin(), list.s().end()));
        if (!list.i().empty())
            return makeAttribute(name, Kind::IntList, std::vector<int64_t>(list.i().begin(), list.i().end()));
        if (!list.f().empty())
            return makeAttribute(name, Kind::FloatList, std::vector<float>(list.f().begin(), list.f().end()));
        if (!list.b().empty())
            return makeAttribute(name, Kind::BoolList, mapped(list.b(), boolText));
        if (!list.type().empty())
            return makeAttribute(name, Kind::TypeList, mapped(list.type(), dataTypeName));
        if (!list.shape().empty())
            return makeAttribute(name, Kind::ShapeList, mapped(list.shape(), shapeOnly));
        if (!list.tensor().empty())
            return makeAttribute(name, Kind::TensorList,
                                 mapped(list.tensor(), [&](const proto::Tensor& item) { return tensorOf(item); }));
        if (!list.func().empty())
            return makeAttribute(name, Kind::FuncList, functionsOf(name, list.func()));
        return makeAttribute(name, Kind::EmptyList, std::vector<int64_t>());
    }

    AttributeValue functionsOf(std::string_view name, const RepeatedPtrField<proto::NameAttrList>& items) const {
        if (name == "input_tensor_desc" || name == "output_tensor_desc")
            return mapped(items, [&](const auto& item) { return descriptorOf(item); });
        if (std::ranges::all_of(items, [&](const auto& item) { return isInLibrary(item); }))
            return mapped(items, [&](const auto& item) { return bodyNamedBy(item); });
        return mapped(items, [](const auto& item) { return item.name(); });
    }

    /// Huawei's Ascend adapter writes these. Its parser ignores `serialize_format`, and so does this.
    ValueType descriptorOf(const proto::NameAttrList& item) const {
        Node fields{.name = item.name()};
        for (const proto::AttrEntry& entry : item.attr()) {
            if (entry.key() == "serialize_datatype" || entry.key() == "serialize_shape")
                fields.attributes.push_back(attributeOf(entry.key(), entry.value()));
        }
        const auto checked = [&](const char* key, Kind kind) {
            const Attribute* field = fields.attribute(key);
            if (field && !hasKind(*field, kind))
                throw Error(Text::tr("Its `%1` should be of kind `%2`, but is of kind `%3`."), key, kindName(kind),
                            kindName(kindOf(*field)));
            return field != nullptr;
        };
        if (!checked("serialize_datatype", Kind::Int))
            throw Error(Text::tr("A descriptor lacks its `serialize_datatype`."));
        ValueType type = checkedDataType(Attributes(fields).integer("serialize_datatype"));
        if (checked("serialize_shape", Kind::IntList) && !type.other) {
            const std::vector<int64_t> sizes = Attributes(fields).ints("serialize_shape");
            constexpr int64_t unknownRank = -2;
            if (sizes != std::vector{unknownRank})
                type.shape = checkedShape(sizes);
        }
        return type;
    }

    Tensor tensorOf(const proto::Tensor& message) const { return tensorFromProto(message, m_file, m_skipped); }
    bool isInLibrary(const proto::NameAttrList& function) const { return m_bodies.contains(function.name()); }
    Subgraph bodyNamedBy(const proto::NameAttrList& function) const { return {m_bodies.at(function.name())}; }

    std::shared_ptr<const DataFile> m_file;
    std::vector<TakenTensor> m_skipped;
    Progress m_progress;
    std::map<std::string, GraphId> m_bodies;
    int64_t m_nodeCount = 0;
};

struct FirstComplaint : google::protobuf::io::ErrorCollector {
    QString words;

    void RecordError(int line, int column, absl::string_view message) override {
        constexpr size_t maxCharacters = 300; // It may quote a whole tensor.
        if (words.isEmpty())
            words = fill(Text::tr("Its text is wrong or cut short at line %1, column %2: %3"), line + 1, column + 1,
                         toText(std::string(message.substr(0, maxCharacters))).remove("opscope.tf.proto."));
    }
};

void parseText(const DataFile& file, google::protobuf::Message& message) {
    if (file.size() > maxTextBytes)
        throw Error(Text::tr("It has %1, but the limit for a graph in text form is %2. Save it in binary form."),
                    bytesText(file.size()), bytesText(maxTextBytes));
    std::string text(file.size(), '\0');
    file.read(0, text);
    // To protobuf a bare CR ends no line, so a comment would hide the nodes after it.
    for (size_t at = text.find('\r'); at != std::string::npos; at = text.find('\r', at + 1))
        text[at] = text[at + 1] == '\n' ? ' ' : '\n';
    FirstComplaint complaint;
    google::protobuf::TextFormat::Parser parser;
    parser.RecordErrorsTo(&complaint);
    parser.SetRecursionLimit(deepestFileNesting);
    if (!parser.ParseFromString(withoutByteOrderMark(text), &message))
        throw Error("%1", complaint.words);
}

std::vector<TakenTensor> parseBinary(const DataFile& file, Container container, google::protobuf::Message& message,
                                     const Progress& progress) {
    if (file.size() > maxMessageBytes)
        throw Error(Text::tr("It has %1, but a TensorFlow graph holds less than 2 GiB."), bytesText(file.size()));
    SkimmedModel skimmed = skimFile(file, container, progress);
    if (!message.ParseFromString(skimmed.message))
        throw Error(Text::tr("It begins like a TensorFlow model, but it is damaged."));
    return std::move(skimmed.taken);
}

/// The message of `saved` that a file of this kind is.
google::protobuf::Message& partFor(Container container, proto::SavedModel& saved) {
    if (container == Container::SavedModel)
        return saved;
    if (container == Container::MetaGraphDef)
        return *saved.add_meta_graphs();
    return *saved.add_meta_graphs()->mutable_graph_def();
}

const proto::MetaGraphDef& servedGraph(const proto::SavedModel& saved) {
    const auto served = std::ranges::find_if(saved.meta_graphs(), [](const proto::MetaGraphDef& graph) {
        return std::ranges::count(graph.meta_info_def().tags(), "serve") > 0;
    });
    if (served != saved.meta_graphs().end())
        return *served;
    return saved.meta_graphs().empty() ? proto::MetaGraphDef::default_instance() : saved.meta_graphs(0);
}

Metadata portsOf(const RepeatedPtrField<proto::SignatureDef::Port>& ports) {
    Metadata named = mapped(ports, [](const auto& port) { return std::pair(port.key(), port.value().name()); });
    std::ranges::sort(named);
    return named;
}

} // namespace

GraphFile readGraphFile(const std::shared_ptr<const DataFile>& file, FileForm form, const Progress& progress) {
    google::protobuf::Arena arena;
    auto& saved = *google::protobuf::Arena::Create<proto::SavedModel>(&arena);
    std::vector<TakenTensor> skipped;
    if (form.isText)
        parseText(*file, partFor(form.container, saved));
    else
        skipped = parseBinary(*file, form.container, partFor(form.container, saved), progress);

    const proto::MetaGraphDef& meta = servedGraph(saved);
    const proto::GraphDef& graph = meta.graph_def();
    if (graph.node().empty())
        throw Error(Text::tr("It begins like a TensorFlow model, but it has no nodes. It may be cut short."));
    GraphFile read{.producer = graph.versions().producer(),
                   .tensorflowVersion = meta.meta_info_def().tensorflow_version(),
                   .tags = {meta.meta_info_def().tags().begin(), meta.meta_info_def().tags().end()}};
    NodeReader reader(graph, file, std::move(skipped), progress);
    read.graphs.push_back(reader.graphOf(graph.node()));
    for (const proto::FunctionDef& function : graph.library().function())
        read.graphs.push_back(reader.bodyOf(function));
    for (const proto::MetaGraphDef::Signature& entry : meta.signature_def())
        read.signatures.push_back({entry.key(), portsOf(entry.value().inputs()), portsOf(entry.value().outputs())});
    std::ranges::sort(read.signatures, {}, &Signature::name);
    return read;
}

} // namespace opscope::tf
