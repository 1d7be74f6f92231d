// ONNX files put together field by field, for what the text syntax cannot say. Protobuf merges messages that follow
// each other, so fields can be appended to a model that was written as text.
#pragma once

#include "base/error.h"
#include "common/replace_file.h"
#include "formats/formats.h"
#include "onnx/onnx_text.h"
#include "onnx/onnx_writer.h"

#include <QTemporaryDir>

#include <numeric>

namespace opscope::testing {

inline Bytes varint(uint64_t number) {
    const auto low = static_cast<char>(number & 0x7F);
    return number < 0x80 ? Bytes(1, low) : static_cast<char>(low | 0x80) + varint(number >> 7);
}

inline Bytes numberField(int number, int64_t value) {
    return varint(number << 3) + varint(value);
}

inline Bytes field(int number, const Bytes& content) {
    return varint(number << 3 | 2) + varint(content.size()) + content;
}

/// The fields of a TensorProto but for its elements.
inline Bytes tensorHead(const std::string& name, ElementType type, const Dims& dims) {
    Bytes head;
    for (const int64_t size : dims)
        head += numberField(1, size);
    return head + numberField(2, static_cast<int>(type)) + field(8, name);
}

/// Fields of a ModelProto that add to its graph.
inline Bytes inGraph(const Bytes& fields) {
    return field(7, fields);
}

inline Bytes initializer(const Bytes& tensor) {
    return inGraph(field(5, tensor));
}

/// An initializer of `count` floats whose `external_data` is `entries`.
inline Bytes externalInitializer(const std::string& name, int64_t count, const Metadata& entries) {
    Bytes tensor = tensorHead(name, ElementType::Float32, {count}) + numberField(14, 1);
    for (const auto& [key, value] : entries)
        tensor += field(13, field(1, key) + field(2, value));
    return initializer(tensor);
}

/// `body` is the graph and any functions.
inline Model textModel(const std::string& body) {
    return parseOnnxText(R"(<ir_version: 10, opset_import: ["" : 18, "local" : 1]> )" + body);
}

inline Bytes reluFile() {
    return serializeOnnx(textModel("g (float[2] x) => (float[2] y) { y = Relu(x) }"));
}

/// 0, 1, 2 and so on.
inline Tensor ramp(int64_t count) {
    std::vector<float> values(count);
    std::iota(values.begin(), values.end(), 0.0F);
    return Tensor::fromFloats({count}, values);
}

inline const Value& valueNamed(const Graph& graph, std::string_view name) {
    return graph.values.at(graph.findValue(name));
}

class Folder : public QTemporaryDir {
public:
    /// Returns the path.
    QString put(const QString& name, const Bytes& content) const {
        replaceFile(filePath(name), QByteArray::fromStdString(content));
        return filePath(name);
    }

    SourceModel read(const Bytes& content) const { return readModel(put("model.onnx", content)); }
};

/// The message of the Error that `work` throws, or "no error".
template <typename Work>
QString errorOf(Work work) {
    try {
        work();
        return "no error";
    } catch (const Error& error) {
        return error.message();
    }
}

} // namespace opscope::testing

#define VERIFY_MENTIONS(text, part)                                                                                    \
    do {                                                                                                               \
        const QString& said = text;                                                                                    \
        QVERIFY2(said.contains(part), qPrintable(said));                                                               \
    } while (false)
