#include "formats/tensorflow/tensor_messages.h"

#include "base/error.h"
#include "formats/mapped.h"
#include "formats/tensorflow/data_types.h"
#include "onnx/read_limits.h"

#include <tensorflow.pb.h>

#include <cstring>

namespace opscope::tf {
namespace {

/// The low `width` bytes of each number.
template <typename Number>
Bytes packed(const google::protobuf::RepeatedField<Number>& numbers, size_t width = sizeof(Number)) {
    Bytes bytes(numbers.size() * width, '\0');
    for (int i = 0; i < numbers.size(); ++i)
        std::memcpy(bytes.data() + i * width, numbers.data() + i, width);
    return bytes;
}

/// The elements in the `*_val` list of the type.
Bytes listedElements(const proto::Tensor& message, ElementType type) {
    switch (type) {
        using enum ElementType;
    case Float32:
        return packed(message.float_val());
    case Float64:
        return packed(message.double_val());
    case Complex64:
        return packed(message.scomplex_val());
    case Complex128:
        return packed(message.dcomplex_val());
    case Int64:
        return packed(message.int64_val());
    case UInt32:
        return packed(message.uint32_val());
    case UInt64:
        return packed(message.uint64_val());
    case Bool:
        return packed(message.bool_val());
    case Float16:
    case BFloat16:
        return packed(message.half_val(), 2); // Bit patterns, not values.
    default:
        return isInteger(type) ? packed(message.int_val(), byteCount(type, 1)) : Bytes(message.float8_val());
    }
}

/// A short list is filled up with its last value, and an empty one with zeros.
Tensor numbersOf(const proto::Tensor& message, ElementType type, const Dims& dims) {
    if (!message.tensor_content().empty())
        return Tensor::fromBytes(type, dims, Bytes(message.tensor_content()));
    const size_t width = byteCount(type, 1);
    const size_t wanted = byteCount(type, elementCount(dims));
    Bytes listed = listedElements(message, type);
    listed.resize(std::max(listed.size() / width, size_t{1}) * width);
    if (listed.size() >= wanted)
        return Tensor::fromBytes(type, dims, listed.substr(0, wanted));
    if (listed.size() == width)
        return Tensor::splat(Tensor::fromBytes(type, {}, listed), dims);
    const Tensor filled = Tensor::deferred(type, dims, [listed = std::move(listed), width](std::span<char> into) {
        std::ranges::copy(listed, into.begin());
        for (size_t i = listed.size(); i < into.size(); ++i)
            into[i] = into[i - width];
    });
    return filled.isSmall() ? filled.loaded() : filled;
}

Tensor stringsOf(const proto::Tensor& message, const Dims& dims) {
    std::vector<std::string> strings(message.string_val().begin(), message.string_val().end());
    const std::string last = strings.empty() ? std::string() : strings.back();
    // Strings are always in memory, so the file may not ask for much more than it holds.
    const int64_t repeats = elementCount(dims) - std::ssize(strings);
    if (repeats > maxRepeatedStringBytes / std::max<int64_t>(std::ssize(last), 1))
        throw Error(Text::tr("A string tensor of shape %1 lists only %2 strings."), dims, strings.size());
    strings.resize(elementCount(dims), last);
    return Tensor::fromStrings(dims, std::move(strings));
}

Tensor leftInFile(ElementType type, const Dims& dims, const std::shared_ptr<const DataFile>& file,
                  const TakenTensor& place) {
    Tensor plain = Tensor::inFile(type, dims, {file, place.data.offset});
    const bool isContent = place.dataField == proto::Tensor::kTensorContentFieldNumber;
    if (isContent && place.data.length != plain.byteSize())
        throw Error(Text::tr("A %1 tensor of shape %2 needs %3 bytes but has %4."), elementName(type), dims,
                    plain.byteSize(), place.data.length);
    const bool isFloatList = place.dataField == proto::Tensor::kFloatValFieldNumber && type == ElementType::Float32;
    if (isContent || (isFloatList && place.data.length == plain.byteSize()))
        return plain;
    return Tensor::deferred(type, dims, [=](std::span<char> into) {
        Bytes bytes(place.message.length, '\0');
        file->read(place.message.offset, bytes);
        proto::Tensor whole;
        if (!whole.ParseFromString(bytes))
            throw Error(Text::tr("%1 is damaged near byte %2."), file->path(), place.message.offset);
        numbersOf(whole, type, dims).read(0, into);
    });
}

} // namespace

std::optional<std::vector<Dim>> shapeFromProto(const proto::TensorShape& shape) {
    if (shape.unknown_rank())
        return std::nullopt;
    return checkedShape(mapped(shape.dim(), [](const proto::TensorShape::Dim& dim) { return dim.size(); }));
}

Dims fixedDims(const proto::TensorShape& shape) {
    const ValueType type{.shape = shapeFromProto(shape)};
    if (const std::optional<Dims> dims = type.dims())
        return *dims;
    throw Error(Text::tr("A constant has an unknown size."));
}

Tensor tensorFromProto(const proto::Tensor& message, const std::shared_ptr<const DataFile>& file,
                       const std::vector<TakenTensor>& skipped) {
    const ElementType type = checkedDataType(message.dtype()).element;
    const Dims dims = fixedDims(message.tensor_shape());
    if (type == ElementType::Undefined)
        return {};
    if (type == ElementType::String)
        return stringsOf(message, dims);
    if (message.skipped() == 0 || message.skipped() > skipped.size())
        return numbersOf(message, type, dims);
    const Tensor tensor = leftInFile(type, dims, file, skipped[message.skipped() - 1]);
    return tensor.isSmall() ? tensor.loaded() : tensor;
}

} // namespace opscope::tf
