#include "ir/tensor.h"

#include "base/data_file.h"
#include "base/error.h"

#include <algorithm>
#include <cstring>
#include <variant>

namespace opscope {
namespace {

using Strings = std::vector<std::string>;

template <typename Number>
Bytes bytesOf(std::span<const Number> values) {
    return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

template <typename Number, typename Decode>
std::vector<Number> decoded(const Tensor& tensor, ElementType native, Decode decode) {
    std::vector<Number> values(tensor.count());
    if (tensor.type() == native) {
        tensor.read(0, {reinterpret_cast<char*>(values.data()), values.size() * sizeof(Number)});
        return values;
    }
    const Bytes bytes = tensor.bytes();
    for (int64_t i = 0; i < std::ssize(values); ++i)
        values[i] = static_cast<Number>(decode(tensor.type(), bytes.data(), i));
    return values;
}

} // namespace

struct Tensor::Place {
    /// The bytes of one element; for a type under 8 bits, one byte filled with it.
    struct Splat {
        Bytes pattern;
    };

    std::variant<Bytes, Strings, Splat, FileRange, Recipe> where;
};

Tensor::Tensor() : Tensor(ElementType::Undefined, {0}, {Bytes()}) {}

Tensor::Tensor(ElementType type, Dims dims, Place place)
    : m_type(type), m_dims(std::move(dims)), m_place(std::make_shared<const Place>(std::move(place))) {
    if (std::ranges::any_of(m_dims, [](int64_t size) { return size < 0; }))
        throw Error(Text::tr("A tensor has the shape %1, with a negative size."), m_dims);
}

Tensor Tensor::fromBytes(ElementType type, Dims dims, Bytes bytes) {
    const int64_t given = std::ssize(bytes);
    Tensor tensor(type, std::move(dims), {std::move(bytes)});
    if (given != tensor.byteSize())
        throw Error(Text::tr("A %1 tensor of shape %2 needs %3 bytes but has %4."), elementName(type), tensor.dims(),
                    tensor.byteSize(), given);
    return tensor;
}

Tensor Tensor::fromFloats(Dims dims, std::span<const float> values) {
    return fromBytes(ElementType::Float32, std::move(dims), bytesOf(values));
}

Tensor Tensor::fromInts(Dims dims, std::span<const int64_t> values) {
    return fromBytes(ElementType::Int64, std::move(dims), bytesOf(values));
}

Tensor Tensor::fromStrings(Dims dims, std::vector<std::string> values) {
    if (elementCount(dims) != std::ssize(values))
        throw Error(Text::tr("A string tensor of shape %1 has %2 strings."), dims, values.size());
    return {ElementType::String, std::move(dims), {std::move(values)}};
}

Tensor Tensor::inFile(ElementType type, Dims dims, FileRange range) {
    return {type, std::move(dims), {std::move(range)}};
}

Tensor Tensor::splat(const Tensor& value, Dims dims) {
    const int bits = elementBits(value.type());
    if (value.count() != 1 || bits == 0)
        throw Error(Text::tr("A tensor can be filled only with one number, not with %1."),
                    ValueType::tensor(value.type(), value.dims()).text());
    Bytes pattern = value.bytes();
    if (bits < 8) {
        const unsigned mask = (1U << bits) - 1;
        pattern[0] = static_cast<char>((static_cast<uint8_t>(pattern[0]) & mask) * (0xFF / mask));
    }
    return {value.type(), std::move(dims), {Place::Splat{std::move(pattern)}}};
}

Tensor Tensor::splat(float value, Dims dims) {
    return splat(fromFloats({}, {&value, 1}), std::move(dims));
}

Tensor Tensor::deferred(ElementType type, Dims dims, Recipe recipe) {
    return {type, std::move(dims), {std::move(recipe)}};
}

Tensor Tensor::deferredFloats(Dims dims, std::function<void(std::span<float>)> recipe) {
    return deferred(ElementType::Float32, std::move(dims), [recipe = std::move(recipe)](std::span<char> into) {
        recipe({reinterpret_cast<float*>(into.data()), into.size() / sizeof(float)});
    });
}

bool Tensor::isInMemory() const {
    return !fileRange() && !std::holds_alternative<Recipe>(m_place->where);
}

const FileRange* Tensor::fileRange() const {
    return std::get_if<FileRange>(&m_place->where);
}

std::optional<Tensor> Tensor::splatValue() const {
    const auto* splat = std::get_if<Place::Splat>(&m_place->where);
    return splat ? std::optional(fromBytes(m_type, {}, splat->pattern)) : std::nullopt;
}

void Tensor::read(int64_t offset, std::span<char> into) const {
    if (offset < 0 || std::ssize(into) > byteSize() - offset)
        throw std::out_of_range("read past the end of a tensor");
    if (into.empty())
        return;
    if (const auto* held = std::get_if<Bytes>(&m_place->where)) {
        std::memcpy(into.data(), held->data() + offset, into.size());
    } else if (const auto* splat = std::get_if<Place::Splat>(&m_place->where)) {
        const size_t wrap = splat->pattern.size() - 1; // Element sizes are powers of two.
        for (size_t i = 0; i < into.size(); ++i)
            into[i] = splat->pattern[(offset + i) & wrap];
    } else if (const FileRange* range = fileRange()) {
        range->file->requireRange(range->offset, byteSize());
        range->file->read(range->offset + offset, into);
    } else if (std::ssize(into) == byteSize()) {
        std::get<Recipe>(m_place->where)(into);
    } else {
        loaded().read(offset, into);
    }
}

Bytes Tensor::bytes() const {
    // Before allocating: a damaged file may claim any shape.
    if (const FileRange* range = fileRange())
        range->file->requireRange(range->offset, byteSize());
    Bytes all(byteSize(), '\0');
    read(0, all);
    return all;
}

std::vector<float> Tensor::floats() const {
    return decoded<float>(*this, ElementType::Float32, numberAt);
}

std::vector<double> Tensor::doubles() const {
    return decoded<double>(*this, ElementType::Float64, numberAt);
}

std::vector<int64_t> Tensor::ints() const {
    return decoded<int64_t>(*this, ElementType::Int64, integerAt);
}

const std::vector<std::string>& Tensor::strings() const {
    static const Strings none;
    if (const auto* held = std::get_if<Strings>(&m_place->where))
        return *held;
    if (m_type != ElementType::String || count() == 0)
        return none;
    // Only a damaged tensor of strings has a recipe, which throws the cause.
    if (const auto* recipe = std::get_if<Recipe>(&m_place->where))
        (*recipe)({});
    throw Error(Text::tr("A string tensor of shape %1 has %2 strings."), m_dims, 0);
}

Tensor Tensor::reshaped(Dims dims) const {
    if (elementCount(dims) != count())
        throw Error(Text::tr("A tensor of shape %1 cannot take the shape %2."), m_dims, dims);
    Tensor result = *this;
    result.m_dims = std::move(dims);
    return result;
}

Tensor Tensor::loaded() const {
    if (isInMemory())
        return *this;
    return m_type == ElementType::String ? fromStrings(m_dims, strings()) : fromBytes(m_type, m_dims, bytes());
}

} // namespace opscope
