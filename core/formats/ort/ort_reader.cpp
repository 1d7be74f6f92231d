// The tables become ONNX's messages, so that names are resolved by the same code as in an ONNX file.
#include "formats/ort/ort_reader.h"

#include "formats/ort/ort_tables.h"
#include "onnx/onnx_reader.h"
#include "onnx/proto_parts.h"
#include "onnx/read_limits.h"
#include "onnx/wire_skim.h"

#include <unordered_map>

namespace opscope::ort {
namespace {

using google::protobuf::RepeatedField;

/// ONNX Runtime 1.13 began it.
constexpr int firstVersionWithoutKernelHashes = 5;
constexpr int newestFormatVersion = 6;

/// An absent list is an empty one.
template <typename Item, typename Visit>
void forEachIn(const flatbuffers::Vector<flatbuffers::Offset<Item>>* list, const Visit& visit) {
    for (flatbuffers::uoffset_t index = 0; list && index < list->size(); ++index)
        visit(*list->Get(index));
}

/// Recurses into subgraphs and types, whose depth the verifier has limited.
class MessageMaker {
public:
    MessageMaker(std::shared_ptr<const DataFile> file, const FlatImage& image, const Progress& progress)
        : m_file(std::move(file)), m_image(image), m_progress(progress) {}

    void makeModel(const wire::Model& model, onnx::ModelProto& proto) {
        if (!model.graph() || !isPlausibleIrVersion(model.ir_version()))
            m_image.throwMalformed();
        proto.set_ir_version(model.ir_version());
        // An ONNX file is recognised by its producer, among other things, and this model may be saved as one.
        if (const std::string_view producer = text(model.producer()); isPlausibleProducer(producer))
            proto.set_producer_name(producer);
        proto.set_producer_version(text(model.producer_version()));
        proto.set_domain(text(model.domain()));
        proto.set_doc_string(text(model.doc()));
        // The largest number stands for none.
        if (model.version() != 0 && model.version() != INT64_MAX)
            proto.set_model_version(model.version());
        forEachIn(model.opsets(), [&](const wire::Opset& opset) {
            auto& added = *proto.add_opset_import();
            added.set_domain(text(opset.domain()));
            added.set_version(opset.version());
        });
        forEachIn(model.metadata(), [&](const wire::Property& property) {
            auto& added = *proto.add_metadata_props();
            added.set_key(text(property.key()));
            added.set_value(text(property.value()));
        });
        makeGraph(*model.graph(), "main", *proto.mutable_graph());
        proto.mutable_graph()->set_doc_string(text(model.graph_doc()));
    }

    /// The messages hold no elements.
    Tensor tensorOf(const onnx::TensorProto& proto) const { return m_tensors.at(&proto); }

private:
    void countCopied(int64_t bytes) {
        m_copiedBytes += bytes;
        if (m_copiedBytes > std::min(maxSharing * m_file->size(), maxMessageBytes))
            m_image.throwMalformed();
    }

    std::string_view text(const flatbuffers::String* string) {
        if (!string)
            return {};
        countCopied(string->size());
        return {string->c_str(), string->size()};
    }

    template <typename Number>
    void copy(const flatbuffers::Vector<Number>* numbers, RepeatedField<Number>& into) {
        if (!numbers || numbers->size() == 0)
            return;
        countCopied(numbers->size() * sizeof(Number));
        // The verifier aligns a list by its length alone, which has four bytes.
        into.resize(static_cast<int>(numbers->size()), 0);
        std::memcpy(into.mutable_data(), numbers->Data(), numbers->size() * sizeof(Number));
    }

    void copy(const flatbuffers::Vector<flatbuffers::Offset<flatbuffers::String>>* strings,
              RepeatedPtrField<std::string>& into) {
        forEachIn(strings, [&](const flatbuffers::String& string) { *into.Add() = text(&string); });
    }

    void makeShape(const wire::Shape& shape, onnx::TensorShapeProto& proto) {
        forEachIn(shape.axes(), [&](const wire::Axis& axis) {
            auto& dim = *proto.add_dim();
            if (const std::string_view denotation = text(axis.denotation()); !denotation.empty())
                dim.set_denotation(denotation);
            const wire::SizeKind kind = axis.size() ? axis.size()->kind() : wire::SizeKind::Unknown;
            if (kind == wire::SizeKind::Number)
                dim.set_dim_value(axis.size()->number());
            else if (kind == wire::SizeKind::Symbol)
                dim.set_dim_param(text(axis.size()->symbol()));
        });
    }

    void makeType(const wire::Type* type, onnx::TypeProto& proto) {
        if (!type)
            return;
        if (const std::string_view denotation = text(type->denotation()); !denotation.empty())
            proto.set_denotation(denotation);
        if (const wire::TensorType* tensor = type->form_as_TensorType()) {
            proto.mutable_tensor_type()->set_elem_type(tensor->element());
            if (tensor->shape())
                makeShape(*tensor->shape(), *proto.mutable_tensor_type()->mutable_shape());
        } else if (const wire::SequenceType* sequence = type->form_as_SequenceType()) {
            makeType(sequence->item(), *proto.mutable_sequence_type()->mutable_elem_type());
        } else if (const wire::MapType* map = type->form_as_MapType()) {
            proto.mutable_map_type()->set_key_type(map->key());
            makeType(map->item(), *proto.mutable_map_type()->mutable_value_type());
        }
    }

    Tensor elementsOf(const wire::Tensor& tensor, const onnx::TensorProto& proto) {
        const ElementType type = elementTypeOf(proto);
        Dims dims(proto.dims().begin(), proto.dims().end());
        if (type == ElementType::String) {
            std::vector<std::string> strings;
            forEachIn(tensor.strings(), [&](const flatbuffers::String& each) { strings.emplace_back(text(&each)); });
            return Tensor::fromStrings(std::move(dims), std::move(strings));
        }
        const int64_t length = tensor.bytes() ? tensor.bytes()->size() : 0;
        const uint8_t* start = tensor.bytes() ? tensor.bytes()->Data() : nullptr;
        Tensor onDisk = Tensor::inFile(type, dims, {m_file, start ? m_image.positionOf(start) : 0});
        if (length != onDisk.byteSize())
            throw Error(Text::tr("A %1 tensor of shape %2 needs %3 bytes but has %4."), elementName(type), dims,
                        onDisk.byteSize(), length);
        static_assert(smallTensorElements * 16 <= maxBytesInImage, "a small tensor of the widest type is in the image");
        if (!onDisk.isSmall())
            return onDisk;
        countCopied(length);
        return Tensor::fromBytes(type, std::move(dims), Bytes(start, start + length));
    }

    void makeTensor(const wire::Tensor* tensor, onnx::TensorProto& proto) {
        if (!tensor)
            m_image.throwMalformed();
        proto.set_name(text(tensor->name()));
        proto.set_doc_string(text(tensor->doc()));
        proto.set_data_type(tensor->element());
        copy(tensor->dims(), *proto.mutable_dims());
        if (proto.dims_size() > highestRank)
            throw Error(Text::tr("`%1` has %2 dimensions; the limit is %3."), proto.name(), proto.dims_size(),
                        highestRank);
        // The runtime puts a model's external data into the file. The offset is for its training checkpoints.
        if (!tensor->bytes() && tensor->external_offset() >= 0)
            throw Error(Text::tr("The data of `%1` is said to be in another file, which an .ort model cannot name."),
                        proto.name());
        try {
            m_tensors.emplace(&proto, elementsOf(*tensor, proto));
        } catch (const Error& error) {
            throw Error(Text::tr("The tensor `%1` is damaged. %2"), proto.name(), error.message());
        }
    }

    void makeAttribute(const wire::Attribute& attribute, onnx::AttributeProto& proto) {
        using onnx::AttributeProto;
        proto.set_name(text(attribute.name()));
        proto.set_doc_string(text(attribute.doc()));
        switch (attribute.kind()) {
        case AttributeProto::FLOAT:
            proto.set_f(attribute.real());
            break;
        case AttributeProto::INT:
            proto.set_i(attribute.integer());
            break;
        case AttributeProto::STRING:
            proto.set_s(text(attribute.text()));
            break;
        case AttributeProto::TENSOR:
            makeTensor(attribute.tensor(), *proto.mutable_t());
            break;
        case AttributeProto::GRAPH:
            if (!attribute.graph())
                m_image.throwMalformed();
            makeGraph(*attribute.graph(), text(attribute.name()), *proto.mutable_g());
            break;
        case AttributeProto::FLOATS:
            copy(attribute.reals(), *proto.mutable_floats());
            break;
        case AttributeProto::INTS:
            copy(attribute.integers(), *proto.mutable_ints());
            break;
        case AttributeProto::STRINGS:
            copy(attribute.texts(), *proto.mutable_strings());
            break;
        case AttributeProto::TENSORS:
            forEachIn(attribute.tensors(), [&](const wire::Tensor& each) { makeTensor(&each, *proto.add_tensors()); });
            break;
        case AttributeProto::GRAPHS:
            forEachIn(attribute.graphs(),
                      [&](const wire::Graph& each) { makeGraph(each, text(attribute.name()), *proto.add_graphs()); });
            break;
        default: // The format has no field for any other kind.
            m_image.throwMalformed();
        }
        proto.set_type(static_cast<AttributeProto::AttributeType>(attribute.kind()));
    }

    void makeNode(const wire::Node& node, onnx::NodeProto& proto) {
        m_progress.throwIfCancelled();
        proto.set_name(text(node.name()));
        proto.set_doc_string(text(node.doc()));
        proto.set_domain(text(node.domain()));
        proto.set_op_type(text(node.op()));
        copy(node.inputs(), *proto.mutable_input());
        copy(node.outputs(), *proto.mutable_output());
        forEachIn(node.attributes(), [&](const wire::Attribute& each) { makeAttribute(each, *proto.add_attribute()); });
    }

    /// The file keeps no graph's name, and ONNX asks for one.
    void makeGraph(const wire::Graph& graph, std::string_view name, onnx::GraphProto& proto) {
        proto.set_name(name);
        forEachIn(graph.initializers(), [&](const wire::Tensor& each) { makeTensor(&each, *proto.add_initializer()); });
        forEachIn(graph.sparse_initializers(), [&](const wire::SparseTensor& sparse) {
            onnx::SparseTensorProto& added = *proto.add_sparse_initializer();
            makeTensor(sparse.values(), *added.mutable_values());
            makeTensor(sparse.indices(), *added.mutable_indices());
            copy(sparse.dims(), *added.mutable_dims());
        });
        forEachIn(graph.nodes(), [&](const wire::Node& node) { makeNode(node, *proto.add_node()); });
        declareValues(graph, proto);
    }

    /// One list declares all values, in no order, and some that the optimiser has removed.
    void declareValues(const wire::Graph& graph, onnx::GraphProto& proto) {
        std::unordered_map<std::string_view, const wire::Declaration*> declarations;
        forEachIn(graph.declarations(),
                  [&](const wire::Declaration& each) { declarations[text(each.name())] = &each; });
        const auto declare = [&](std::string_view name, onnx::ValueInfoProto& info) {
            info.set_name(name);
            if (const auto found = declarations.find(name); found != declarations.end()) {
                info.set_doc_string(text(found->second->doc()));
                makeType(found->second->type(), *info.mutable_type());
            }
        };
        forEachIn(graph.inputs(), [&](const flatbuffers::String& name) { declare(text(&name), *proto.add_input()); });
        forEachIn(graph.outputs(), [&](const flatbuffers::String& name) { declare(text(&name), *proto.add_output()); });
        for (const onnx::ValueInfoProto& output : proto.output())
            declarations.erase(output.name());
        for (const onnx::NodeProto& node : proto.node()) {
            for (const std::string& name : node.output()) {
                if (!name.empty() && declarations.contains(name)) {
                    declare(name, *proto.add_value_info());
                    declarations.erase(name);
                }
            }
        }
    }

    std::shared_ptr<const DataFile> m_file;
    const FlatImage& m_image;
    const Progress& m_progress;
    std::unordered_map<const onnx::TensorProto*, Tensor> m_tensors;
    int64_t m_copiedBytes = 0;
};

SourceModel readSessionFile(const std::shared_ptr<const DataFile>& file, const Progress& progress) {
    if (file->size() >= int64_t{FLATBUFFERS_MAX_BUFFER_SIZE})
        throw Error(Text::tr("It has %1, but an .ort file holds less than 2 GiB."), bytesText(file->size()));
    FlatImage image(*file, Text::tr("It begins like an .ort file, but it is damaged or cut short."));
    const wire::Session& session = readSession(image, file->size(), progress);
    // This text is the last thing in the file, so it also shows a download that ends in zeros.
    const int version = session.format_version() ? toText(session.format_version()->str()).toInt() : 0;
    if (version < 1 || !session.model())
        image.throwMalformed();
    if (version > newestFormatVersion)
        throw Error(Text::tr("It has version %1 of ONNX Runtime's format, and Opscope reads up to %2. Open the ONNX "
                             "model that it was made from."),
                    version, newestFormatVersion);

    google::protobuf::Arena arena;
    auto& proto = *google::protobuf::Arena::Create<onnx::ModelProto>(&arena);
    MessageMaker maker(file, image, progress);
    maker.makeModel(*session.model(), proto);
    SourceModel source;
    source.model = modelFromProto(
        proto, [&](const onnx::TensorProto& tensor) { return maker.tensorOf(tensor); }, source.warnings, progress);
    source.model.format = formatFacts;
    source.model.files = {file};
    warnOfNewerOpsets(source);
    if (version < firstVersionWithoutKernelHashes)
        source.warnings << fill(Text::tr("The file has version %1 of ONNX Runtime's format, which minimal builds of "
                                         "ONNX Runtime 1.13 and later do not load."),
                                version);
    return source;
}

} // namespace

SourceModel readOrt(const QString& path, const Progress& progress) {
    try {
        return readSessionFile(std::make_shared<const DataFile>(path), progress);
    } catch (const Error& error) {
        throw Error(Text::tr("Cannot open %1. %2"), path, error.message());
    }
}

} // namespace opscope::ort
