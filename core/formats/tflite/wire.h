// What the reader and the writer share about the file's tables. Private to this folder.
#pragma once

#include "ir/model.h"

#include <tflite_generated.h>

#include <cstring>

namespace opscope::tflite {

/// The code of every custom operator.
inline constexpr int32_t customCode = 32;
/// What the name of an operator begins with if its code is newer than the schema.
inline constexpr std::string_view unknownBuiltin = "BUILTIN_";

/// Without a shape. A resource, a variant and a type that is newer than the schema have `other`.
ValueType typeFromWire(wire::TensorType type);
/// Nothing for one that the format lacks.
std::optional<wire::TensorType> typeToWire(const ValueType& type);

/// An absent list is an empty one. Converters do not align 64-bit elements, so they are copied as bytes.
template <typename Number, typename Stored>
std::vector<Number> numbersOf(const flatbuffers::Vector<Stored>* list) {
    std::vector<Number> numbers(list ? list->size() : 0);
    for (size_t i = 0; i < numbers.size(); ++i) {
        Stored stored;
        std::memcpy(&stored, list->Data() + i * sizeof stored, sizeof stored);
        numbers[i] = static_cast<Number>(stored); // NOLINT(bugprone-signed-char-misuse): an int8 is a number here.
    }
    return numbers;
}

template <typename Item, typename Visit>
void forEachTable(const flatbuffers::Vector<flatbuffers::Offset<Item>>* list, const Visit& visit) {
    for (flatbuffers::uoffset_t index = 0; list && index < list->size(); ++index)
        visit(*list->Get(index));
}

template <typename List>
int64_t lengthOf(const List* list) {
    return list ? list->size() : 0;
}

/// Any number of tables may name the same text or list, so a small file could otherwise fill the memory.
class CopyBudget {
public:
    explicit CopyBudget(int64_t fileBytes);

    /// Throws Error once all is spent.
    void spend(int64_t bytes);
    std::string text(const flatbuffers::String* text);

    template <typename Number, typename Stored>
    std::vector<Number> numbers(const flatbuffers::Vector<Stored>* list) {
        spend(lengthOf(list) * int64_t{sizeof(Number)});
        return numbersOf<Number>(list);
    }

private:
    int64_t m_left;
};

} // namespace opscope::tflite
