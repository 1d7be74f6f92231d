// ONNX's three text forms: each gives the model that the binary file gives, or the line at which it is wrong.
#include "onnx/read_limits.h"
#include "onnx_files.h"

#include <QStringEncoder>
#include <QTest>

using namespace opscope;
using namespace opscope::testing;

namespace {

constexpr const char* syntax = R"(<
   ir_version: 8,
   opset_import: ["" : 17]
>
g (float[N] x) => (float[N] y) <float[1] w = {0.5}> {
   ["乘"] y = Mul (x, w)
}
)";

constexpr const char* textproto = R"(ir_version: 8
graph {
  node { input: "x" input: "w" output: "y" name: "\344\271\230" op_type: "Mul" domain: "" }
  name: "g"
  initializer { dims: 1 data_type: 1 name: "w" raw_data: "\000\000\000?" }
  input { name: "x" type { tensor_type { elem_type: 1 shape { dim { dim_param: "N" } } } } }
  output { name: "y" type { tensor_type { elem_type: 1 shape { dim { dim_param: "N" } } } } }
}
opset_import { domain: "" version: 17 }
)";

constexpr const char* json = R"({
  "ir_version": "8",
  "graph": {
    "node": [{"input": ["x", "w"], "output": ["y"], "name": "乘", "op_type": "Mul", "domain": ""}],
    "name": "g",
    "initializer": [{"dims": ["1"], "data_type": 1, "name": "w", "raw_data": "AAAAPw=="}],
    "input": [{"name": "x", "type": {"tensor_type": {"elem_type": 1, "shape": {"dim": [{"dim_param": "N"}]}}}}],
    "output": [{"name": "y", "type": {"tensor_type": {"elem_type": 1, "shape": {"dim": [{"dim_param": "N"}]}}}}]
  },
  "opset_import": [{"domain": "", "version": "17"}]
}
)";

QByteArray with(QByteArray text, const QByteArray& before, const QByteArray& after) {
    return text.replace(before, after);
}

QByteArray withExternalWeight(const QByteArray& location) {
    return with(textproto, R"(raw_data: "\000\000\000?")",
                "data_location: EXTERNAL external_data { key: 'location' value: '" + location + "' }");
}

QByteArray nested(int depth) {
    return with(syntax, "y = Mul (x, w)",
                QByteArray("y = If(x) <then_branch = t () => (float y) {").repeated(depth) +
                    QByteArray("}>").repeated(depth));
}

} // namespace

class OnnxTextTest : public QObject {
    Q_OBJECT

    Folder m_folder;

    SourceModel read(const QByteArray& text) const { return m_folder.read(text.toStdString()); }

private slots:
    void givesTheSameModel_data() {
        QTest::addColumn<QByteArray>("text");
        for (const auto& [form, text] :
             {std::pair<const char*, QByteArray>{"syntax", syntax}, {"textproto", textproto}, {"JSON", json}}) {
            QStringEncoder utf16(QStringEncoder::Utf16LE, QStringEncoder::Flag::WriteBom);
            QTest::addRow("%s", form) << text;
            QTest::addRow("%s from Notepad", form) << QByteArray("\xEF\xBB\xBF" + with(text, "\n", "\r\n"));
            QTest::addRow("%s from PowerShell", form) << QByteArray(utf16.encode(QString::fromUtf8(text)));
            QTest::addRow("%s after blank lines", form) << QByteArray("\n \t\n" + text.trimmed());
        }
        QTest::newRow("syntax with comments") << QByteArray("# A model.\n" + with(syntax, "<\n", "< # Versions.\n"));
        QTest::newRow("textproto with comments") << QByteArray("# proto-message: ModelProto\n").append(textproto);
        QTest::newRow("JSON in camel case") << with(with(json, "ir_version", "irVersion"), "op_type", "opType");
    }

    void givesTheSameModel() {
        QFETCH(QByteArray, text);
        const SourceModel source = read(text);
        QCOMPARE(source.warnings, QStringList());
        QCOMPARE(source.model.main().nodes.at(0).name, "乘");
        QCOMPARE(valueNamed(source.model.main(), "w").constant->floats(), std::vector{0.5F});
        QCOMPARE(serializeOnnx(source.model), serializeOnnx(parseOnnxText(syntax)));
    }

    void keepsLargeWeights() {
        constexpr int count = 3000;
        QByteArrayList numbers;
        for (int number = 0; number < count; ++number)
            numbers << QByteArray::number(number);
        const SourceModel source = read(with(syntax, "[1] w = {0.5}", "[3000] w = {" + numbers.join(',') + '}'));
        QCOMPARE(valueNamed(source.model.main(), "w").constant->floats(), ramp(count).floats());
    }

    void findsExternalData() {
        m_folder.put("w.bin", Bytes("\0\0\0@", 4));
        const SourceModel source = read(withExternalWeight("w.bin"));
        QCOMPARE(valueNamed(source.model.main(), "w").constant->floats(), std::vector{2.0F});
        QCOMPARE(source.model.files.size(), 2U);
    }

    void opensAtTheLimitOfNesting() {
        QCOMPARE(read(nested(deepestFileNesting)).model.graphs.size(), deepestFileNesting + 1);
    }

    void namesTheCause_data() {
        QTest::addColumn<QByteArray>("text");
        const auto row = [](const char* words, const QByteArray& text) { QTest::newRow(words) << text; };
        row("line 6, column", with(syntax, "(x, w)", "(x; w)"));
        row("cut short at line 5", QByteArray(syntax, std::strstr(syntax, "0.5") - syntax));
        row("out of range", with(syntax, "0.5", "1e99"));
        row("zero byte", syntax + QByteArray(headBytes, ' ') + '\0');
        row("line 4, column", with(textproto, "name: \"g\"", "nmae: \"g\""));
        row("line 5, column", with(json, "\"g\",", "g,"));
        row("no graph", "ir_version: 8\n");
        row("subgraphs are nested more than 64 deep", nested(deepestFileNesting + 1));
        row("Brackets are nested", nested(100'000));
        row("`../w.bin`, which is not", withExternalWeight("../w.bin"));
        row("JSON, but not an ONNX model", R"({"name": "a"})");
        row("a target profile", R"({"profile": 1})");
        row("`--baseline`", R"([{"model": "a.onnx", "opscope_version": "0.1.0"}])");
        row("a notebook", R"({"cells": [{"cell_type": "code"}]})");
        row("Caffe", "name: \"LeNet\"\nlayer {\n bottom: \"data\"\n}");
    }

    void namesTheCause() {
        QFETCH(QByteArray, text);
        const QString message = errorOf([&] { read(text); });
        VERIFY_MENTIONS(message, QTest::currentDataTag());
        QCOMPARE(message.count("model.onnx"), 1);
    }

    void neverReadsAPartAsTheWhole() {
        for (const QByteArray text : {syntax, json}) {
            for (qsizetype length = 0; length < text.trimmed().size(); ++length)
                VERIFY_MENTIONS(errorOf([&] { read(text.left(length)); }), "Cannot open");
        }
    }
};

QTEST_GUILESS_MAIN(OnnxTextTest)
#include "onnx_text_test.moc"
