#include "base/error.h"
#include "onnx/proto_parts.h"
#include "onnx/read_limits.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace opscope {
namespace {

static_assert(std::endian::native == std::endian::little, "numbers are copied to and from files as they are");

template <typename TensorType>
ValueType tensorType(const TensorType& proto) {
    ValueType type{.element = elementTypeFromOnnx(proto.elem_type())};
    if (proto.has_shape()) {
        std::vector<Dim>& shape = type.shape.emplace();
        shape.reserve(proto.shape().dim_size());
        for (const auto& dim : proto.shape().dim())
            shape.push_back({dim.has_dim_value() ? std::max<int64_t>(dim.dim_value(), -1) : -1, dim.dim_param()});
    }
    return type;
}

std::string typeText(const TypeProto& proto) {
    switch (proto.value_case()) {
    case TypeProto::kSequenceType:
        return "sequence<" + typeText(proto.sequence_type().elem_type()) + ">";
    case TypeProto::kOptionalType:
        return "optional<" + typeText(proto.optional_type().elem_type()) + ">";
    case TypeProto::kMapType:
        return "map<" + std::string(elementName(elementTypeFromOnnx(proto.map_type().key_type()))) + ", " +
               typeText(proto.map_type().value_type()) + ">";
    case TypeProto::kSparseTensorType:
        return "sparse<" + tensorType(proto.sparse_tensor_type()).text() + ">";
    case TypeProto::kOpaqueType:
        return "opaque<" + proto.opaque_type().name() + ">";
    default:
        return tensorType(proto.tensor_type()).text();
    }
}

/// The lowest `width` bytes of each number.
template <typename Number>
Bytes narrowed(const google::protobuf::RepeatedField<Number>& numbers, size_t width = sizeof(Number)) {
    Bytes bytes(numbers.size() * width, '\0');
    for (int i = 0; i < numbers.size(); ++i)
        std::memcpy(bytes.data() + i * width, &numbers[i], width);
    return bytes;
}

/// The elements that are not stored raw, from the field that ONNX assigns to the type.
Bytes typedBytes(const TensorProto& proto, ElementType type) {
    const size_t width = std::max(elementBits(type) / 8, 1); // Types under 8 bits come packed, a byte to a number.
    switch (type) {
    case ElementType::Float32:
    case ElementType::Complex64:
        return narrowed(proto.float_data());
    case ElementType::Float64:
    case ElementType::Complex128:
        return narrowed(proto.double_data());
    case ElementType::Int64:
        return narrowed(proto.int64_data());
    case ElementType::UInt32:
    case ElementType::UInt64:
        return narrowed(proto.uint64_data(), width);
    default:
        return narrowed(proto.int32_data(), width);
    }
}

/// The place in flat order of each of a sparse tensor's `count` values. ONNX gives either that or coordinates.
std::vector<int64_t> sparsePlaces(const Tensor& indices, int64_t count, const Dims& dims) {
    const Dims limits = indices.dims().size() == 1 ? Dims{elementCount(dims)} : dims;
    if (indices.count() != count * std::ssize(limits))
        throw Error(Text::tr("A sparse tensor has %1 values, but indices of shape %2."), count, indices.dims());
    std::vector<int64_t> places(count);
    const std::vector<int64_t> numbers = indices.ints();
    for (size_t i = 0; i < numbers.size(); ++i) {
        const int64_t limit = limits[i % limits.size()];
        if (numbers[i] < 0 || numbers[i] >= limit)
            throw Error(Text::tr("A sparse tensor of shape %1 has the index %2."), dims, numbers[i]);
        int64_t& place = places[i / limits.size()];
        place = place * limit + numbers[i];
    }
    return places;
}

/// Files of IR version 1 do not state it.
AttributeProto::AttributeType kindOf(const AttributeProto& proto) {
    if (proto.type() != AttributeProto::UNDEFINED)
        return proto.type();
    const std::initializer_list<std::pair<bool, AttributeProto::AttributeType>> kinds = {
        {proto.has_f(), AttributeProto::FLOAT},
        {proto.has_i(), AttributeProto::INT},
        {proto.has_s(), AttributeProto::STRING},
        {proto.has_t(), AttributeProto::TENSOR},
        {proto.has_g(), AttributeProto::GRAPH},
        {!proto.floats().empty(), AttributeProto::FLOATS},
        {!proto.ints().empty(), AttributeProto::INTS},
        {!proto.strings().empty(), AttributeProto::STRINGS},
        {!proto.tensors().empty(), AttributeProto::TENSORS},
        {!proto.graphs().empty(), AttributeProto::GRAPHS}};
    for (const auto& [isSet, kind] : kinds) {
        if (isSet)
            return kind;
    }
    return AttributeProto::UNDEFINED;
}

template <typename Items, typename Convert>
auto eachOf(const Items& items, const Convert& convert) {
    std::vector<decltype(convert(items[0]))> converted;
    converted.reserve(items.size());
    for (const auto& item : items)
        converted.push_back(convert(item));
    return converted;
}

AttributeValue valueOf(const AttributeProto& proto, const TensorReader& readTensor,
                       const SubgraphReader& readSubgraph) {
    if (!proto.ref_attr_name().empty())
        return AttributeReference{proto.ref_attr_name()};
    const auto subgraph = [&](const onnx::GraphProto& graph) { return Subgraph{readSubgraph(graph)}; };
    const auto dense = [&](const onnx::SparseTensorProto& sparse) { return tensorFromSparse(sparse, readTensor); };
    switch (kindOf(proto)) {
    case AttributeProto::FLOAT:
        return proto.f();
    case AttributeProto::INT:
        return proto.i();
    case AttributeProto::STRING:
        return proto.s();
    case AttributeProto::TENSOR:
        return readTensor(proto.t());
    case AttributeProto::SPARSE_TENSOR:
        return dense(proto.sparse_tensor());
    case AttributeProto::GRAPH:
        return subgraph(proto.g());
    case AttributeProto::TYPE_PROTO:
        return typeFromProto(proto.tp());
    case AttributeProto::FLOATS:
        return std::vector<float>(proto.floats().begin(), proto.floats().end());
    case AttributeProto::INTS:
        return std::vector<int64_t>(proto.ints().begin(), proto.ints().end());
    case AttributeProto::STRINGS:
        return std::vector<std::string>(proto.strings().begin(), proto.strings().end());
    case AttributeProto::TENSORS:
        return eachOf(proto.tensors(), readTensor);
    case AttributeProto::SPARSE_TENSORS:
        return eachOf(proto.sparse_tensors(), dense);
    case AttributeProto::GRAPHS:
        return eachOf(proto.graphs(), subgraph);
    case AttributeProto::TYPE_PROTOS:
        return eachOf(proto.type_protos(), typeFromProto);
    default:
        return {};
    }
}

/// A sparse value is kept whole, because the graph has only its dense form.
std::string attributeNotes(const AttributeProto& proto) {
    AttributeProto rest;
    if (!proto.doc_string().empty())
        rest.set_doc_string(proto.doc_string());
    if (!proto.ref_attr_name().empty())
        rest.set_type(proto.type());
    if (proto.has_sparse_tensor())
        *rest.mutable_sparse_tensor() = proto.sparse_tensor();
    *rest.mutable_sparse_tensors() = proto.sparse_tensors();
    if (proto.has_t()) {
        if (const std::string notes = tensorNotes(proto.t()); !notes.empty())
            std::ignore = rest.mutable_t()->ParseFromString(notes);
        if (!proto.t().name().empty())
            rest.mutable_t()->set_name(proto.t().name());
    }
    return opaqueBytes(rest, proto);
}

/// By the place of the value's kind in AttributeValue. A reference has its type among its opaque fields.
constexpr std::array attributeTypes = {AttributeProto::UNDEFINED,   AttributeProto::INT,      AttributeProto::FLOAT,
                                       AttributeProto::STRING,      AttributeProto::TENSOR,   AttributeProto::GRAPH,
                                       AttributeProto::TYPE_PROTO,  AttributeProto::INTS,     AttributeProto::FLOATS,
                                       AttributeProto::STRINGS,     AttributeProto::TENSORS,  AttributeProto::GRAPHS,
                                       AttributeProto::TYPE_PROTOS, AttributeProto::UNDEFINED};
static_assert(attributeTypes.size() == std::variant_size_v<AttributeValue>);

/// Sets the value of an attribute whose message already holds its opaque fields.
struct ValueWriter {
    AttributeProto& proto;

    static void addTensor(const Tensor& tensor, TensorProto& into) {
        if (tensor.isInMemory() && (tensor.isSmall() || tensor.type() == ElementType::String))
            tensorToProto(tensor, into);
        else
            describeTensor(tensor, into);
    }

    void operator()(std::monostate) const {}
    void operator()(const AttributeReference& reference) const { proto.set_ref_attr_name(reference.name); }
    void operator()(int64_t number) const { proto.set_i(number); }
    void operator()(float number) const { proto.set_f(number); }
    void operator()(const std::string& text) const { proto.set_s(text); }
    void operator()(const Tensor& tensor) const {
        if (proto.has_sparse_tensor())
            proto.set_type(AttributeProto::SPARSE_TENSOR);
        else
            addTensor(tensor, *proto.mutable_t());
    }
    void operator()(Subgraph) const { proto.mutable_g(); }
    void operator()(const ValueType& type) const { typeToProto(type, *proto.mutable_tp()); }
    void operator()(const std::vector<int64_t>& numbers) const {
        proto.mutable_ints()->Add(numbers.begin(), numbers.end());
    }
    void operator()(const std::vector<float>& numbers) const {
        proto.mutable_floats()->Add(numbers.begin(), numbers.end());
    }
    void operator()(const std::vector<std::string>& texts) const {
        proto.mutable_strings()->Add(texts.begin(), texts.end());
    }
    void operator()(const std::vector<Tensor>& tensors) const {
        if (!proto.sparse_tensors().empty())
            return proto.set_type(AttributeProto::SPARSE_TENSORS);
        for (const Tensor& tensor : tensors)
            addTensor(tensor, *proto.add_tensors());
    }
    void operator()(const std::vector<Subgraph>& graphs) const {
        for (size_t i = 0; i < graphs.size(); ++i)
            proto.add_graphs();
    }
    void operator()(const std::vector<ValueType>& types) const {
        for (const ValueType& type : types)
            typeToProto(type, *proto.add_type_protos());
    }
};

} // namespace

ValueType typeFromProto(const TypeProto& proto) {
    if (proto.has_tensor_type() || proto.value_case() == TypeProto::VALUE_NOT_SET)
        return tensorType(proto.tensor_type());
    return {.other = std::make_shared<const OtherType>(OtherType{typeText(proto), proto.SerializeAsString()})};
}

void typeToProto(const ValueType& type, TypeProto& proto) {
    if (type.other) {
        std::ignore = proto.ParseFromString(type.other->proto);
        return;
    }
    if (type.element != ElementType::Undefined)
        proto.mutable_tensor_type()->set_elem_type(static_cast<int32_t>(type.element));
    if (!type.shape)
        return;
    onnx::TensorShapeProto& shape = *proto.mutable_tensor_type()->mutable_shape();
    for (const Dim& dim : *type.shape) {
        auto& added = *shape.add_dim();
        if (dim.isKnown())
            added.set_dim_value(dim.size);
        else if (!dim.symbol.empty())
            added.set_dim_param(dim.symbol);
    }
}

bool isFullyModelled(const TypeProto& proto) {
    const TypeProto::Tensor& tensor = proto.tensor_type();
    return !proto.has_denotation() &&
           static_cast<int32_t>(elementTypeFromOnnx(tensor.elem_type())) == tensor.elem_type() &&
           std::ranges::none_of(tensor.shape().dim(),
                                [](const auto& dim) { return dim.has_denotation() || dim.dim_value() < 0; });
}

ElementType elementTypeOf(const TensorProto& proto) {
    const ElementType type = elementTypeFromOnnx(proto.data_type());
    if (type == ElementType::Undefined)
        throw Error(Text::tr("A tensor has the element type %1, which ONNX does not define."), proto.data_type());
    return type;
}

Tensor tensorFromProto(const TensorProto& proto) {
    const ElementType type = elementTypeOf(proto);
    Dims dims(proto.dims().begin(), proto.dims().end());
    if (type == ElementType::String)
        return Tensor::fromStrings(std::move(dims), {proto.string_data().begin(), proto.string_data().end()});
    return Tensor::fromBytes(type, std::move(dims),
                             proto.raw_data().empty() ? typedBytes(proto, type) : proto.raw_data());
}

Tensor tensorFromSparse(const onnx::SparseTensorProto& proto, const TensorReader& readTensor) {
    const Tensor values = readTensor(proto.values());
    const Dims dims(proto.dims().begin(), proto.dims().end());
    const Tensor indices = proto.has_indices() ? readTensor(proto.indices()) : Tensor();
    const size_t width = elementBits(values.type()) / 8;
    Tensor dense = Tensor::deferred(values.type(), dims, [=](std::span<char> into) {
        const Bytes bytes = values.bytes();
        const std::vector<int64_t> places = sparsePlaces(indices, values.count(), dims);
        std::ranges::fill(into, '\0');
        for (size_t i = 0; i < places.size(); ++i)
            std::memcpy(into.data() + places[i] * width, bytes.data() + i * width, width);
    });
    if (width == 0 || dense.byteSize() > maxMessageBytes || std::ssize(dims) > highestRank)
        throw Error(Text::tr("A sparse tensor is %1. Only one of whole-byte numbers and under 2 GiB can be read."),
                    ValueType::tensor(dense.type(), dims).text());
    try {
        return dense.isSmall() ? dense.loaded() : dense;
    } catch (const Error&) {
        return dense; // The checker warns of it, and whoever needs the elements gets the error.
    }
}

void describeTensor(const Tensor& tensor, TensorProto& proto) {
    proto.set_data_type(static_cast<int32_t>(tensor.type()));
    proto.mutable_dims()->Add(tensor.dims().begin(), tensor.dims().end());
}

void tensorToProto(const Tensor& tensor, TensorProto& proto) {
    describeTensor(tensor, proto);
    if (tensor.type() == ElementType::String)
        proto.mutable_string_data()->Add(tensor.strings().begin(), tensor.strings().end());
    else
        proto.set_raw_data(tensor.bytes());
}

std::string tensorNotes(const TensorProto& proto) {
    TensorProto rest;
    if (!proto.doc_string().empty())
        rest.set_doc_string(proto.doc_string());
    *rest.mutable_metadata_props() = proto.metadata_props();
    return opaqueBytes(rest, proto);
}

Attribute attributeFromProto(const AttributeProto& proto, const TensorReader& readTensor,
                             const SubgraphReader& readSubgraph) {
    return {proto.name(), valueOf(proto, readTensor, readSubgraph), attributeNotes(proto)};
}

void attributeToProto(const Attribute& attribute, AttributeProto& proto) {
    if (!attribute.opaque.empty()) {
        std::ignore = proto.ParseFromString(attribute.opaque);
        if (!std::holds_alternative<Tensor>(attribute.value))
            proto.clear_t();
    }
    proto.set_name(attribute.name);
    if (const auto type = attributeTypes[attribute.value.index()]; type != AttributeProto::UNDEFINED)
        proto.set_type(type);
    std::visit(ValueWriter{proto}, attribute.value);
}

void nodeToProto(const Graph& graph, const Node& node, onnx::NodeProto& proto) {
    proto.set_name(node.name);
    proto.set_op_type(node.op);
    proto.set_domain(node.domain);
    for (const ValueId input : node.inputs)
        proto.add_input(input == noId ? std::string_view() : graph.values[input].name);
    for (const ValueId output : node.outputs)
        proto.add_output(output == noId ? std::string_view() : graph.values[output].name);
    for (const Attribute& attribute : node.attributes)
        attributeToProto(attribute, *proto.add_attribute());
}

} // namespace opscope
