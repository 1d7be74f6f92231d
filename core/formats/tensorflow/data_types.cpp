#include "formats/tensorflow/data_types.h"

#include "base/error.h"
#include "onnx/read_limits.h"

#include <algorithm>
#include <array>

namespace opscope::tf {
namespace {

struct NamedType {
    std::string_view name;
    ElementType element;
};

/// From number 1 on.
constexpr auto dataTypes = std::to_array<NamedType>({
    {"float32", ElementType::Float32},
    {"float64", ElementType::Float64},
    {"int32", ElementType::Int32},
    {"uint8", ElementType::UInt8},
    {"int16", ElementType::Int16},
    {"int8", ElementType::Int8},
    {"string", ElementType::String},
    {"complex64", ElementType::Complex64},
    {"int64", ElementType::Int64},
    {"bool", ElementType::Bool},
    {"qint8", ElementType::Int8},
    {"quint8", ElementType::UInt8},
    {"qint32", ElementType::Int32},
    {"bfloat16", ElementType::BFloat16},
    {"qint16", ElementType::Int16},
    {"quint16", ElementType::UInt16},
    {"uint16", ElementType::UInt16},
    {"complex128", ElementType::Complex128},
    {"float16", ElementType::Float16},
    {"resource", ElementType::Undefined},
    {"variant", ElementType::Undefined},
    {"uint32", ElementType::UInt32},
    {"uint64", ElementType::UInt64},
    {"float8_e5m2", ElementType::Float8E5M2},
    {"float8_e4m3fn", ElementType::Float8E4M3FN},
    {"float8_e4m3fnuz", ElementType::Float8E4M3FNUZ},
    {"float8_e4m3b11fnuz", ElementType::Undefined},
    {"float8_e5m2fnuz", ElementType::Float8E5M2FNUZ},
    // TensorFlow gives each of these a whole byte.
    {"int4", ElementType::Int8},
    {"uint4", ElementType::UInt8},
});

constexpr int64_t referenceOffset = 100;
constexpr std::string_view referenceEnding = "_ref";

} // namespace

std::string dataTypeName(int64_t number) {
    const bool isReference = number > referenceOffset;
    const int64_t plain = isReference ? number - referenceOffset : number;
    if (plain < 1 || plain > std::ssize(dataTypes))
        return "invalid(" + std::to_string(number) + ')';
    return std::string(dataTypes[plain - 1].name).append(isReference ? referenceEnding : "");
}

std::optional<ValueType> parseDataType(std::string_view name) {
    if (name.ends_with(referenceEnding))
        name.remove_suffix(referenceEnding.size());
    const auto found = std::ranges::find(dataTypes, name, &NamedType::name);
    if (found == dataTypes.end())
        return std::nullopt;
    if (found->element == ElementType::Undefined)
        return ValueType{.other = std::make_shared<const OtherType>(OtherType{std::string(name)})};
    return ValueType{found->element};
}

ValueType checkedDataType(int64_t number) {
    if (const std::optional<ValueType> type = parseDataType(dataTypeName(number)))
        return *type;
    throw Error(Text::tr("A tensor is of the type `%1`, which is not a data type."), dataTypeName(number));
}

std::vector<Dim> checkedShape(const std::vector<int64_t>& sizes) {
    if (std::ssize(sizes) > highestRank)
        throw Error(Text::tr("A shape has %1 dimensions; the limit is %2."), sizes.size(), highestRank);
    std::vector<Dim> shape;
    Dims positive;
    for (const int64_t size : sizes) {
        if (size < -1)
            throw Error(Text::tr("The shape %1 has a negative size."), sizes);
        shape.push_back({size});
        positive.push_back(std::max<int64_t>(size, 1));
    }
    if (elementCount(positive) > maxElements)
        throw Error(Text::tr("The shape %1 has more than %2 elements, which is the limit."), sizes, maxElements);
    return shape;
}

} // namespace opscope::tf
