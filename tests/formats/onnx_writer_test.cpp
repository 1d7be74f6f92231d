#include "base/data_file.h"
#include "common/environment.h"
#include "onnx_files.h"

#include <QDir>
#include <QTest>

using namespace opscope;
using namespace opscope::testing;

class OnnxWriterTest : public QObject {
    Q_OBJECT

    Folder m_folder;

    /// What ONNX's Python package prints on comparing the two files' messages.
    static QByteArray comparison(const QString& first, const QString& second);

    static Model withWeight(Tensor weight) {
        Model model = textModel("g (float[N] x) => (float[N] y) <float w = {0}> { y = Add(x, w) }");
        model.main().values[model.main().findValue("w")].constant = std::move(weight);
        return model;
    }

private slots:
    void losesNothingOfWildModels_data() {
        QTest::addColumn<QString>("name");
        for (const char* name :
             {"mnist_cntk", "ultraface_rfb_320", "super_resolution_ir1", "magika_v3_3", "logreg_mnist_sklearn"})
            QTest::newRow(name) << name;
    }

    void losesNothingOfWildModels() {
        SKIP_WITHOUT_SHARED();
        SKIP_WITHOUT_PYTHON();
        QFETCH(QString, name);
        const QString original = sharedPath("data/onnx-wild/" + name + ".onnx");
        writeOnnx(readModel(original).model, m_folder.filePath("copy.onnx"));
        QCOMPARE(comparison(original, m_folder.filePath("copy.onnx")), "same");
    }

    void losesNothingThatTheGraphDoesNotModel() {
        SKIP_WITHOUT_PYTHON();
        const Bytes unknown = field(999, "from the future");
        const Bytes note = field(1, "key") + field(2, "value");
        const Bytes one = tensorHead("one", ElementType::Float32, {1}) + field(9, ramp(1).bytes()) + field(12, "doc");
        const Bytes dims = field(1, numberField(1, -1)) + field(1, field(2, "N") + field(3, "DATA_BATCH"));
        const Bytes type = field(2, field(1, numberField(1, 1) + field(2, dims)) + field(6, "IMAGE"));
        const Bytes sparse =
            field(1, one) + numberField(3, 4) + field(2, tensorHead("", ElementType::Int64, {1}) + field(7, varint(2)));
        const Bytes node = field(1, "in") + field(2, "z") + field(4, "F") + field(7, "local") + field(8, "overload") +
                           field(6, "doc") + field(9, note) + unknown +
                           field(5, field(1, "t") + field(5, one) + field(13, "doc") + numberField(20, 4) + unknown) +
                           field(5, field(1, "s") + field(22, sparse) + numberField(20, 11));
        const Bytes graph = field(1, node) + field(5, one + field(16, note)) + field(10, "doc") + field(16, note) +
                            field(11, field(1, "in") + type + field(3, "doc") + field(4, note)) +
                            field(13, field(1, "z") + type + unknown) + field(13, field(1, "stray") + type) +
                            field(14, field(1, "z")) + unknown;
        const Bytes function = field(1, "F") + field(10, "local") + field(13, "overload") + field(4, "a") +
                               field(5, "a") + field(6, "t") + field(8, "doc") + field(12, field(1, "a") + type);
        const QString original =
            m_folder.put("original.onnx", reluFile() + inGraph(graph) + field(25, function) + field(4, "org.example") +
                                              numberField(5, 7) + field(6, "doc") + field(14, note) + unknown);
        const QString copy = m_folder.filePath("copy.onnx");
        Model model = readModel(original).model;
        QCOMPARE(model.main().nodes[1].function, model.functions[0].body);
        writeOnnx(model, copy);
        QCOMPARE(comparison(original, copy), "same");
        model.main().nodes[1].opaque.clear();
        writeOnnx(model, copy);
        QCOMPARE(comparison(original, copy), "different");
    }

    void makesNamesUnique() {
        Model model = textModel(R"(g (bool c, float x) => (float y) {
            a = Relu(x)
            b = Neg(a)
            y = If(c) <then_branch = t () => (float p) { p = Sub(a, b) },
                       else_branch = e () => (float q) { q = Abs(b) }>
        })");
        for (Graph& graph : model.graphs) {
            for (Value& value : graph.values)
                value.name = value.name == "x" ? "y_1" : value.name == "c" || value.name == "b" ? "" : "y";
            for (Node& node : graph.nodes)
                node.name = "same";
        }
        const SourceModel copy = m_folder.read(serializeOnnx(model));
        QCOMPARE(copy.warnings, QStringList());
        const Graph& graph = copy.model.main();
        QCOMPARE(graph.values[graph.inputs[1]].name, "y_1");
        QCOMPARE(valueNamed(graph, "y").producer, 2);
        QVERIFY(graph.nodes[0].name == "same" && graph.nodes[1].name != "same");
        const Graph& branch = copy.model.graphs[graph.nodes[2].subgraphs()[0]];
        QCOMPARE(branch.values[branch.nodes[0].inputs[0]].outer, graph.nodes[0].outputs[0]);
        QCOMPARE(branch.values[branch.nodes[0].inputs[1]].outer, graph.nodes[1].outputs[0]);
    }

    void writesAFoldedValueAsItsProducersOutput() {
        Model model = withWeight(ramp(1));
        model.main().values[model.main().outputs[0]].constant = ramp(1);
        const SourceModel copy = m_folder.read(serializeOnnx(model));
        QCOMPARE(copy.warnings, QStringList());
        QVERIFY(!valueNamed(copy.model.main(), "y").constant);
    }

    void listsInitializersAsInputsInOldFiles() {
        Model model = withWeight(ramp(1));
        QCOMPARE(m_folder.read(serializeOnnx(model)).model.main().inputs.size(), 1);
        model.formatVersion = 3;
        const SourceModel copy = m_folder.read(serializeOnnx(model));
        QCOMPARE(copy.warnings, QStringList());
        QCOMPARE(copy.model.main().inputs.size(), 2);
    }

    void givesOtherFormatsAnIrVersionAndImports() {
        Model model = withWeight(ramp(1));
        model.format.needsTranslation = true;
        model.formatVersion = 1395;
        model.opsets.clear();
        const Model copy = m_folder.read(serializeOnnx(model)).model;
        QCOMPARE(copy.formatVersion, 8);
        QCOMPARE(copy.opsets, Opsets({{"", 18}}));
    }

    void rewritesExternalDataInPlace() {
        const QString path = m_folder.filePath("external.onnx");
        Model model = withWeight(ramp(300'001));
        model.main().addValue({.name = "second", .constant = Tensor::splat(2, {2000})});
        writeOnnx(model, path, {.externalData = true});
        writeOnnx(readModel(path).model, path, {.externalData = true});
        const SourceModel copy = readModel(path);
        QCOMPARE(copy.warnings, QStringList());
        QCOMPARE(valueNamed(copy.model.main(), "w").constant->floats(), ramp(300'001).floats());
        const Tensor& second = valueNamed(copy.model.main(), "second").constant.value();
        QCOMPARE(second.fileRange()->file->path(), path + ".data");
        QCOMPARE(second.fileRange()->offset % 4096, 0);
        QCOMPARE(second.floats(), std::vector<float>(2000, 2));
    }

    void turnsToADataFilePastTwoGibibytes() {
        const Model model = withWeight(Tensor::splat(1, {1 << 29}));
        VERIFY_MENTIONS(errorOf([&] { serializeOnnx(model); }), "less than 2 GiB");
        QVERIFY(onnxContent(model).writeData);
        QVERIFY(!onnxContent(withWeight(Tensor::splat(1, {1 << 28}))).writeData);
    }

    void leavesOlderFilesAfterAFailure() {
        const Folder folder;
        const QString path = folder.put("old.onnx", "old model");
        folder.put("old.onnx.data", "old data");
        const auto missing = std::make_shared<const DataFile>(folder.filePath("gone.bin"));
        const Model model = withWeight(Tensor::inFile(ElementType::Float32, {5000}, {missing}));
        for (const bool external : {false, true})
            VERIFY_MENTIONS(errorOf([&] { writeOnnx(model, path, {.externalData = external}); }), "gone.bin");
        QCOMPARE(fileContent(path), "old model");
        QCOMPARE(fileContent(path + ".data"), "old data");
        QCOMPARE(QDir(folder.path()).entryList(QDir::Files | QDir::Hidden).size(), 2);
    }
};

QByteArray OnnxWriterTest::comparison(const QString& first, const QString& second) {
    // Evens out what carries no meaning: how elements are stored, the order of lists by name, and empty texts.
    const QString script = R"(
import sys, onnx
def plain(message):
    if isinstance(message, onnx.TensorProto) and message.data_type != message.STRING:
        message.raw_data = onnx.numpy_helper.from_array(onnx.numpy_helper.to_array(message)).raw_data
        for name in ("float_data", "int32_data", "int64_data", "double_data", "uint64_data", "data_location"):
            message.ClearField(name)
    for field, value in message.ListFields():
        if field.message_type:
            for inner in value if field.is_repeated else [value]:
                plain(inner)
            if field.name in ("initializer", "value_info", "opset_import"):
                value.sort(key=lambda item: item.domain if field.name == "opset_import" else item.name)
        elif value == "" or (field.name == "domain" and value == "ai.onnx"):
            message.ClearField(field.name)
    return message
first, second = (plain(onnx.load(path)).SerializeToString() for path in sys.argv[1:])
print("same" if first == second else "different", end="")
)";
    const ProgramRun run = runProgram(pythonPath(), {"-c", script, first, second});
    return run.out + run.err;
}

QTEST_GUILESS_MAIN(OnnxWriterTest)
#include "onnx_writer_test.moc"
