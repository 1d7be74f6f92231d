// Attributes and open shapes as people type them. The readers throw Error.
#pragma once

#include "ir/model.h"

#include <QString>

namespace opscope {

struct TypedAttribute {
    std::string name;
    AttributeValue kind; ///< Any value of the kind that it has.
    QString text;        ///< The node's own value, in full. Empty if it gives none.
    QString otherwise;   ///< The default, if there is one.
    QString description;
    bool isRequired = false;
};

/// Those of the node, and then the others of its operator, if they are numbers, a text or lists of these.
std::vector<TypedAttribute> typedAttributesOf(const Node& node);
/// std::monostate for an empty text.
AttributeValue parseAttribute(const QString& text, const TypedAttribute& attribute);

/// A number above 0, a symbol, or ? for an open size without one.
Dim parseOpenSize(const QString& text);
/// Such sizes with commas or spaces between them, in brackets or not.
std::vector<Dim> parseOpenShape(const QString& text);

} // namespace opscope
