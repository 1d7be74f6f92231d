#include "ops/input_values.h"

#include "base/error.h"
#include "ops/evaluate/elements.h"

#include <QLocale>

#include <algorithm>
#include <cmath>

namespace opscope {
namespace {

QString givenElementText(ElementType type, const Elements& elements, int64_t index) {
    if (type == ElementType::Bool)
        return elements.integer(index) != 0 ? "true" : "false";
    return isInteger(type) ? toText(elements.integer(index))
                           : QString::number(elements.number(index), 'g', QLocale::FloatingPointShortest);
}

/// Stores one element, and says whether it is still the same but for a float's rounding.
bool carryOver(ElementType from, const Elements& elements, ElementType to, char* data, int64_t index) {
    const double number = elements.number(index);
    if (isInteger(from) && from != ElementType::UInt64)
        store(to, data, index, elements.integer(index));
    else
        store(to, data, index, number);
    const double kept = numberAt(to, data, index);
    if (isFloating(to))
        return from != ElementType::Bool && std::isfinite(kept) == std::isfinite(number);
    return kept == number && (from != ElementType::Bool || to == ElementType::Bool);
}

Tensor withElementType(const InputValue& given, ElementType type) {
    const ElementType from = given.value.type();
    if (from == type)
        return given.value;
    if (!canStore(type) || !canStore(from))
        throw Error(Text::tr("`%1` is %2, so it cannot take a value of the type %3."), given.name, elementName(type),
                    elementName(from));
    const Elements elements(given.value);
    Bytes bytes(byteCount(type, given.value.count()), '\0');
    for (int64_t index = 0; index < given.value.count(); ++index) {
        if (!carryOver(from, elements, type, bytes.data(), index))
            throw Error(Text::tr("`%1` is %2, which cannot hold the value `%3`."), given.name, elementName(type),
                        givenElementText(from, elements, index));
    }
    return Tensor::fromBytes(type, given.value.dims(), std::move(bytes));
}

} // namespace

Tensor fittedValue(const InputValue& given, const ValueType& type) {
    if (type.other || type.element == ElementType::Undefined)
        throw Error(Text::tr("`%1` is not a tensor of a known type, so it cannot be given a value."), given.name);
    Tensor value = withElementType(given, type.element);
    const auto holds = [](const Dim& dim, int64_t size) { return !dim.isKnown() || dim.size == size; };
    if (!type.shape || std::ranges::equal(*type.shape, value.dims(), holds))
        return value;
    if (!value.dims().empty())
        throw Error(Text::tr("`%1` is %2, but its value has the shape %3."), given.name, type.text(), value.dims());
    const std::optional<Dims> dims = type.dims();
    if (!dims)
        throw Error(Text::tr("`%1` is %2. To fill it with one number, give its shape too."), given.name, type.text());
    const Tensor filled = Tensor::splat(value, *dims);
    return filled.isSmall() ? filled.loaded() : filled;
}

QString valueText(const InputValue& given) {
    if (!given.path.isEmpty())
        return given.path;
    const Elements elements(given.value);
    QStringList texts;
    for (int64_t index = 0; index < given.value.count(); ++index)
        texts << givenElementText(given.value.type(), elements, index);
    return given.value.dims().empty() ? texts.front() : '[' + texts.join(", ") + ']';
}

} // namespace opscope
