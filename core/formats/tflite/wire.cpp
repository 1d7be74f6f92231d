#include "formats/tflite/wire.h"

#include "base/error.h"

#include <array>

namespace opscope::tflite {
namespace {

/// By wire::TensorType.
constexpr auto wireElements = [] {
    using enum ElementType;
    return std::to_array({Float32,   Float16, Int32,    UInt8,      Int64,  String,       Bool,      Int16,
                          Complex64, Int8,    Float64,  Complex128, UInt64, Undefined,    Undefined, UInt32,
                          UInt16,    Int4,    BFloat16, Int2,       UInt4,  Float8E4M3FN, Float8E5M2});
}();
static_assert(wireElements.size() == static_cast<size_t>(wire::TensorType::MAX) + 1);

} // namespace

ValueType typeFromWire(wire::TensorType type) {
    const auto number = static_cast<uint8_t>(type);
    if (number < wireElements.size() && wireElements[number] != ElementType::Undefined)
        return {wireElements[number]};
    const std::string text = type == wire::TensorType::RESOURCE  ? "resource"
                             : type == wire::TensorType::VARIANT ? "variant"
                                                                 : "type " + std::to_string(number);
    return {.other = std::make_shared<const OtherType>(OtherType{text})};
}

std::optional<wire::TensorType> typeToWire(const ValueType& type) {
    if (type.other && (type.other->text == "resource" || type.other->text == "variant"))
        return type.other->text == "resource" ? wire::TensorType::RESOURCE : wire::TensorType::VARIANT;
    const auto found = std::ranges::find(wireElements, type.element);
    if (type.element == ElementType::Undefined || found == wireElements.end())
        return std::nullopt;
    return static_cast<wire::TensorType>(found - wireElements.begin());
}

CopyBudget::CopyBudget(int64_t fileBytes) : m_left((16 << 20) + 32 * std::min<int64_t>(fileBytes, 64 << 20)) {}

void CopyBudget::spend(int64_t bytes) {
    m_left -= bytes;
    if (m_left < 0)
        throw Error(Text::tr("It names the same parts over and over, and would fill the memory."));
}

std::string CopyBudget::text(const flatbuffers::String* text) {
    spend(lengthOf(text));
    return text ? text->str() : std::string();
}

} // namespace opscope::tflite
