#include "formats/tensorflow/data_types.h"

#include "base/error.h"
#include "onnx/read_limits.h"

#include <algorithm>
#include <array>

namespace opscope::tf {
namespace {

using enum ElementType;

struct DataType {
    std::string_view name;
    ElementType element;
};

/// From number 1 on.
constexpr auto dataTypes = std::to_array<DataType>({
    {"float32", Float32},
    {"float64", Float64},
    {"int32", Int32},
    {"uint8", UInt8},
    {"int16", Int16},
    {"int8", Int8},
    {"string", String},
    {"complex64", Complex64},
    {"int64", Int64},
    {"bool", Bool},
    {"qint8", Int8},
    {"quint8", UInt8},
    {"qint32", Int32},
    {"bfloat16", BFloat16},
    {"qint16", Int16},
    {"quint16", UInt16},
    {"uint16", UInt16},
    {"complex128", Complex128},
    {"float16", Float16},
    {"resource", Undefined},
    {"variant", Undefined},
    {"uint32", UInt32},
    {"uint64", UInt64},
    {"float8_e5m2", Float8E5M2},
    {"float8_e4m3fn", Float8E4M3FN},
    {"float8_e4m3fnuz", Float8E4M3FNUZ},
    {"float8_e4m3b11fnuz", Undefined},
    {"float8_e5m2fnuz", Float8E5M2FNUZ},
    // TensorFlow gives each of these a whole byte.
    {"int4", Int8},
    {"uint4", UInt8},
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
    const auto found = std::ranges::find(dataTypes, name, &DataType::name);
    if (found == dataTypes.end())
        return std::nullopt;
    if (found->element == Undefined)
        return ValueType{.other = std::make_shared<const OtherType>(OtherType{std::string(name)})};
    return ValueType{found->element};
}

std::optional<ValueType> parseDataType(int64_t number) {
    return parseDataType(dataTypeName(number));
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
