// TensorFlow graphs in text form, put together node by node.
#pragma once

#include "ir/value_type.h"

#include <QStringList>

namespace opscope::testing {

/// `value` is the content of an AttrValue, such as "i: 2".
inline QString attr(const QString& key, const QString& value) {
    return "  attr { key: '" + key + "' value { " + value + " } }\n";
}

/// `numbers` and `inputs` are separated by commas.
inline QString intsAttr(const QString& key, const QString& numbers) {
    return attr(key, "list { i: [" + numbers + "] }");
}

inline QString nodeFields(const QString& name, const QString& op, const QString& inputs, const QString& attributes) {
    QString text = "{\n  name: '" + name + "'\n  op: '" + op + "'\n";
    for (const QString& input : inputs.split(',', Qt::SkipEmptyParts))
        text += "  input: '" + input + "'\n";
    return text + attributes + "}\n";
}

inline QString node(const QString& name, const QString& op, const QString& inputs = {},
                    const QString& attributes = {}) {
    return "node " + nodeFields(name, op, inputs, attributes);
}

inline QString shapeFields(const Dims& dims) {
    QString text;
    for (const int64_t size : dims)
        text += "dim { size: " + QString::number(size) + " } ";
    return text;
}

inline QString typeAndShape(const Dims& dims, const QString& type = "FLOAT") {
    return attr("dtype", "type: DT_" + type) + attr("shape", "shape { " + shapeFields(dims) + "}");
}

inline QString placeholder(const QString& name, const Dims& dims, const QString& type = "FLOAT") {
    return node(name, "Placeholder", {}, typeAndShape(dims, type));
}

/// `elements` are fields of a TensorProto, such as "float_val: [1, 2]".
inline QString constant(const QString& name, const QString& type, const Dims& dims, const QString& elements) {
    return node(
        name, "Const", {},
        attr("value", "tensor { dtype: DT_" + type + " tensor_shape { " + shapeFields(dims) + "} " + elements + " }"));
}

inline QString floats(const QString& name, const Dims& dims, const QString& numbers) {
    return constant(name, "FLOAT", dims, "float_val: [" + numbers + "]");
}

inline QString ints(const QString& name, const Dims& dims, const QString& numbers) {
    return constant(name, "INT32", dims, "int_val: [" + numbers + "]");
}

/// A library with one function from `a` to `r`. `body` is of `node`s.
inline QString library(const QString& name, QString body, const QString& result) {
    return "library { function { signature { name: '" + name +
           "' input_arg { name: 'a' } output_arg { name: 'r' } }\n" + body.replace("node {", "node_def {") +
           "ret { key: 'r' value: '" + result + "' } } }\n";
}

} // namespace opscope::testing
