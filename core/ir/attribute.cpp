#include "ir/attribute.h"

#include "base/text.h"

#include <charconv>

namespace opscope {
namespace {

/// Writes each kind of attribute value.
struct Writer {
    int64_t maxItems;

    std::string operator()(std::monostate) const { return {}; }
    std::string operator()(int64_t number) const { return std::to_string(number); }
    std::string operator()(const std::string& text) const { return text; }
    std::string operator()(const Tensor& tensor) const { return tensorText(tensor, maxItems); }
    std::string operator()(const Subgraph&) const { return Text::tr("graph").toStdString(); }
    std::string operator()(const AttributeReference& reference) const { return '@' + reference.name; }

    /// TensorFlow has attributes that are shapes alone.
    std::string operator()(const ValueType& type) const {
        if (type.other || type.element != ElementType::Undefined)
            return type.text();
        return type.shape ? type.shapeText() : "?";
    }

    template <std::floating_point Number>
    std::string operator()(Number number) const {
        char digits[32];
        return {digits, std::to_chars(digits, std::end(digits), number).ptr};
    }

    template <typename Item>
    std::string operator()(const std::vector<Item>& items) const {
        std::string text;
        for (int64_t i = 0; i < std::ssize(items); ++i) {
            if (i > 0)
                text += ", ";
            if (i == maxItems)
                return text + "…";
            text += (*this)(items[i]);
        }
        return items.empty() ? "[]" : text;
    }
};

} // namespace

std::string attributeText(const AttributeValue& value, int64_t maxItems) {
    return std::visit(Writer{maxItems}, value);
}

std::string tensorText(const Tensor& tensor, int64_t maxItems) {
    const Writer write{maxItems};
    const ElementType type = tensor.type();
    if (tensor.count() <= maxItems && tensor.isInMemory()) {
        if (type == ElementType::String)
            return write(tensor.strings());
        if (isFloating(type))
            return type == ElementType::Float64 ? write(tensor.doubles()) : write(tensor.floats());
        if (isInteger(type) || type == ElementType::Bool)
            return write(tensor.ints());
    }
    return ValueType::tensor(type, tensor.dims()).text();
}

} // namespace opscope
