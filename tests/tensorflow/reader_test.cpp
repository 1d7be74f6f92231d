#include "checkpoint_files.h"
#include "common/environment.h"
#include "formats/onnx_files.h"
#include "formats/tensorflow/attributes.h"
#include "tensorflow_text.h"

#include <QDir>
#include <QRandomGenerator>
#include <QTest>

using namespace opscope;
using namespace opscope::testing;
using namespace std::string_literals;
using tf::Kind;

namespace {

Bytes binaryConstant(const std::string& name, const Dims& dims, const Bytes& elements) {
    const Bytes tensor = numberField(1, 1) + field(2, binaryShape(dims)) + elements;
    return field(1, field(1, name) + field(2, "Const") + field(5, field(1, "value") + field(2, field(8, tensor))));
}

QString descriptor(int type, const QString& sizes) {
    return "func { name: '0' " + attr("serialize_datatype", "i: " + QString::number(type)) +
           intsAttr("serialize_shape", sizes) + attr("serialize_format", "i: 1") + "} ";
}

std::vector<std::string> namesOf(const Graph& graph, const std::vector<ValueId>& values) {
    std::vector<std::string> names;
    names.reserve(values.size());
    for (const ValueId value : values)
        names.push_back(graph.values[value].name);
    return names;
}

} // namespace

class TensorFlowReaderTest : public QObject {
    Q_OBJECT

    using Floats = std::vector<float>;
    using Names = std::vector<std::string>;

    static constexpr int64_t many = 5000;

    Folder m_folder;

    Model read(const QString& text) const { return m_folder.read(text.toStdString()).model; }

private slots:
    void checksAllSixteenKinds() {
        const std::vector<std::tuple<Kind, QString, std::string>> singles = {
            {Kind::String, "s: 'text'", "text"},
            {Kind::Int, "i: -7", "-7"},
            {Kind::Float, "f: 0.5", "0.5"},
            {Kind::Bool, "b: true", "true"},
            {Kind::Type, "type: DT_HALF_REF", "float16_ref"},
            {Kind::Shape, "shape { dim { size: 2 } }", "2"},
            {Kind::Tensor, "tensor { dtype: DT_INT8 int_val: -3 }", "-3"},
            {Kind::Func, "func { name: 'elsewhere' }", "elsewhere"}};
        std::map<Kind, std::string> shown;
        QString attributes = attr("empty", "list {}") + attr("reference", "placeholder: 'T'");
        for (const auto& [kind, value, text] : singles) {
            const auto list = static_cast<Kind>(int(kind) + int(Kind::StringList) - int(Kind::String));
            attributes += attr(toText(kindName(kind)), value) +
                          attr(toText(kindName(list)), "list { " + value + ' ' + value + " }");
            shown[kind] = text;
            shown[list] = std::string(text).append(", ").append(text);
        }
        QCOMPARE(shown.size(), 16);
        const Model model = read(node("all", "Custom", {}, attributes));
        const Node& all = model.main().nodes[0];
        for (const auto& [kind, text] : shown) {
            const std::string_view name = kindName(kind);
            QCOMPARE(attributeText(tf::Attributes(all).checked(name, kind).value), text);
            QCOMPARE(hasKind(*all.attribute("empty"), kind), name.starts_with("list("));
            QVERIFY(!hasKind(*all.attribute("reference"), kind));
            for (const auto& other : shown) {
                const Kind wanted = other.first;
                QCOMPARE(errorOf([&] { tf::Attributes(all).checked(name, wanted); }),
                         wanted == kind
                             ? "no error"
                             : fill("The attribute `%1` of the node `all` should be of kind `%2`, but is of kind `%1`.",
                                    name, kindName(wanted)));
            }
        }
        QCOMPARE(tf::Attributes(all).dataType("type").element, ElementType::Float16);
    }

    void readsBothDescriptors() {
        const Model model =
            read(node("a", "Source") +
                 node("b", "Custom", "a",
                      attr("input_tensor_desc", "list { " + descriptor(19, "1,3") + "}") +
                          attr("output_tensor_desc", "list { " + descriptor(1, "2") + descriptor(9, "") + "}")));
        QCOMPARE(valueNamed(model.main(), "a:0").type.text(), "float16[1, 3]");
        QCOMPARE(valueNamed(model.main(), "b:0").type.text(), "float32[2]");
        QCOMPARE(valueNamed(model.main(), "b:1").type.text(), "int64[]");
    }

    void addsOnlyMissingDefaults() {
        const Model model = read(node("p", "MaxPool", {}, attr("data_format", "s: 'NCHW'")));
        const tf::Attributes attributes(model.main().nodes[0]);
        QCOMPARE(attributes.text("data_format"), "NCHW");
        QCOMPARE(attributes.dataType("T").element, ElementType::Float32);
    }

    void fillsShortLists() {
        const Model model =
            read(floats("short", {4}, "1, 2") + floats("none", {2}, "") + floats("splat", {100'000, 100'000}, "7") +
                 constant("brain", "BFLOAT16", {2}, "half_val: 16320") +
                 constant("both", "UINT8", {2}, "int_val: 9 tensor_content: 'ab'"));
        const auto tensor = [&](const char* name) { return valueNamed(model.main(), name).constant.value(); };
        QCOMPARE(tensor("short:0").floats(), Floats({1, 2, 2, 2}));
        QCOMPARE(tensor("none:0").floats(), Floats({0, 0}));
        QCOMPARE(tensor("splat:0").splatValue().value().floats(), Floats{7});
        QCOMPARE(tensor("brain:0").floats(), Floats({1.5, 1.5}));
        QCOMPARE(tensor("both:0").bytes(), "ab");
    }

    void leavesLargeConstantsOnDisk() {
        const Bytes elements = ramp(many).bytes();
        const Bytes graph = binaryConstant("content", {many}, field(4, elements)) +
                            binaryConstant("list", {many}, field(5, elements)) +
                            binaryConstant("short", {many + 1}, field(5, elements));
        const Bytes meta = field(1, field(4, "serve")) + field(2, graph);
        for (const Bytes& file : {graph, meta, numberField(1, 1) + field(2, meta)}) {
            const Model model = m_folder.read(file).model;
            QCOMPARE(model.format.name, "tensorflow");
            for (const Value& value : model.main().values) {
                QVERIFY(!value.constant.value().isInMemory());
                QCOMPARE(value.constant->fileRange() == nullptr, value.name == "short:0");
                QCOMPARE(value.constant->floats().back(), many - 1);
            }
        }
    }

    void takesAnEmptyShapeByTheProducer() {
        QVERIFY(!read(placeholder("x", {})).main().values[0].type.shape);
        QCOMPARE(read(placeholder("x", {}) + "versions { producer: 22 }").main().values[0].type.dims(), Dims());
    }

    void linksEdgesAndFunctions() {
        const Model model = read(node("y", "f", "s:1,^n") + node("n", "NoOp") + node("s", "Switch") +
                                 library("f", node("bn", "FusedBatchNorm", "a"), "bn:batch_variance:0"));
        const Node& call = model.main().nodes[0];
        QCOMPARE(namesOf(model.main(), call.inputs), Names{"s:1"});
        QCOMPARE(call.controlInputs, std::vector<NodeId>{1});
        const Graph& body = model.graphs.at(call.function);
        QCOMPARE(body.nodes[0].inputs, body.inputs);
        QCOMPARE(namesOf(body, body.outputs), Names{"bn:2"});
    }

    void guessesInputsAndOutputs() {
        const Graph graph =
            read(placeholder("x", {1}) + node("y", "Relu", "x") + floats("spare", {}, "1") +
                 node("gradients/y", "Shape", "y") + node("log", "ScalarSummary", "y") + placeholder("save/name", {}))
                .main();
        QCOMPARE(namesOf(graph, graph.inputs), Names{"x:0"});
        QCOMPARE(namesOf(graph, graph.outputs), Names{"y:0"});
    }

    void readsTextAsPeopleSaveIt() {
        const QString text = "# 模型\n\n" + placeholder("x", {1}) + node("y", "Relu", "x").trimmed();
        QCOMPARE(
            read(QChar::ByteOrderMark + QString(text).replace("\n", "\r\n").replace("  ", "\t")).main().nodes.size(),
            2);
        const QString commented = text + "\n# more\n" + node("z", "Relu", "y");
        QCOMPARE(read(QString(commented).replace('\n', '\r')).main().nodes.size(), 3);
    }

    void restoresACheckpoint() {
        const QString graph = node("w", "VariableV2", {}, typeAndShape({many})) + node("read", "Identity", "w") +
                              constant("save/names", "STRING", {1}, "string_val: 'key'") +
                              node("save/restore", "RestoreV2", "save/names,save/names") +
                              node("save/assign", "Assign", "w,save/restore");
        const QString meta = m_folder.put("net.ckpt.meta", ("graph_def { " + graph + "}").toStdString());
        VERIFY_MENTIONS(readModel(meta).warnings.join('\n'), "net.ckpt.index is missing");
        const QString index = m_folder.put("net.ckpt.index", checkpointIndex(ramp(many)));
        VERIFY_MENTIONS(readModel(meta).warnings.join('\n'), "net.ckpt.data-00000-of-00001");
        const QString data = m_folder.put("net.ckpt.data-00000-of-00001", ramp(many).bytes());
        for (const QString& path : {meta, index, data, m_folder.filePath("net.ckpt"), m_folder.path()})
            QCOMPARE(valueNamed(readModel(path).model.main(), "read:0").constant.value().floats(), ramp(many).floats());

        m_folder.put("net.ckpt.index", checkpointIndex(ramp(2)));
        VERIFY_MENTIONS(readModel(meta).warnings.join('\n'), "the checkpoint holds float32[2]");
        QVERIFY(QFile::remove(meta));
        QCOMPARE(readModel(index).model.main().nodes.at(0).name, "key");
    }

    /// The standard's check value for CRC-32C is 0xe3069283.
    void masksTheChecksumAsLevelDbDoes() { QCOMPARE(tf::checksumOf("123456789"), 0xc78ab0e5); }

    void takesNoDamagedIndex() {
        constexpr size_t footerBytes = 48;
        const Folder folder;
        folder.put("net.data-00000-of-00001", ramp(2).bytes());
        for (const bool isCompressed : {false, true}) {
            const Bytes index = checkpointIndex(ramp(2), isCompressed);
            const Model sound = readModel(folder.put("net.index", index)).model;
            QCOMPARE(tf::Attributes(sound.main().nodes.at(0)).tensor("value").floats(), ramp(2).floats());
            for (size_t at = 0; at < index.size() - footerBytes; ++at) {
                Bytes damaged = index;
                damaged[at] ^= 1;
                QVERIFY2(errorOf([&] { readModel(folder.put("net.index", damaged)); }) != "no error",
                         qPrintable(toText(at)));
            }
        }
    }

    void readsAnIndexThatSnappyCompressed() {
        SKIP_WITHOUT_SHARED();
        const Model model = readModel(sharedPath("data/reports/tf_snappy_index")).model;
        QCOMPARE(valueNamed(model.main(), "w:0").constant.value().floats(), Floats({0.5, 2}));
    }

    void takesNoNotedSizeForAPlaceholder() {
        const QString noted = attr("_output_shapes", "list { shape { " + shapeFields({1, 3}) + "} }");
        QVERIFY(!read(node("x", "Placeholder", {}, typeAndShape({-1, 3}) + noted)).main().values[0].type.dims());
    }

    void readsASavedModel() {
        SKIP_WITHOUT_SHARED();
        for (const char* below : {"", "/saved_model.pb"}) {
            const Model model = readModel(sharedPath("data/tensorflow/keras_cnn.savedmodel") + below).model;
            const Graph& graph = model.main();
            QCOMPARE(graph.inputs.size(), 1);
            QCOMPARE(graph.outputs.size(), 1);
            const Node& call = graph.nodes[graph.values[graph.outputs[0]].producer];
            QVERIFY(call.function != noId && call.inputs.size() > 1);
            for (const ValueId input : call.inputs)
                QCOMPARE(graph.values[input].constant.has_value(), input != graph.inputs[0]);
        }
    }

    void namesTheCause_data() {
        QTest::addColumn<Bytes>("content");
        const auto row = [](const char* words, const QString& text) { QTest::newRow(words) << text.toStdString(); };
        row("`y` reads `x`, which nothing", node("y", "Relu", "x"));
        row("reads `x:1`", placeholder("x", {1}) + node("y", "Relu", "x:1"));
        row("waits for `x`", node("y", "NoOp", "^x"));
        row("Two nodes are named `x`", node("x", "NoOp") + node("x", "NoOp"));
        row("returns `b:z:0`", node("x", "NoOp") + library("f", {}, "b:z:0"));
        row("negative size", placeholder("x", {-5}));
        row("elements, which is the limit", floats("w", {1 << 30, 1 << 30}, "1"));
        row("65 dimensions", placeholder("x", Dims(65, 1)));
        row("unknown size", floats("w", {-1}, "1"));
        row("needs 8 bytes but has 2", constant("w", "FLOAT", {2}, "tensor_content: 'ab'"));
        row("lists only 1 strings", constant("w", "STRING", {1 << 30}, "string_val: 'a'"));
        row("2000000000 outputs", node("s", "Split", {}, attr("num_split", "i: 2000000000")));
        row("`invalid(0)`, which is not a data type", placeholder("x", {1}, "INVALID"));
        row("should be of kind `tensor`, but is of kind `int`", node("w", "Const", {}, attr("value", "i: 1")));
        row("`invalid(77)`", node("a", "Custom", {}, attr("input_tensor_desc", "list { " + descriptor(77, "1") + "}")));
        row("at line 2", "node {\n  inputs: 'x' }");
        row("list of checkpoints", "model_checkpoint_path: 'net.ckpt'");
        QTest::newRow("cut short") << binaryConstant("w", {many}, field(4, ramp(many).bytes())).substr(0, many);
        QTest::newRow("index is damaged") << checkpointIndex(ramp(1)).substr(0, 60);
        QTest::newRow("UTF-16") << "\xFF\xFEn\0o\0d\0e\0"s;
    }

    void namesTheCause() {
        QFETCH(Bytes, content);
        VERIFY_MENTIONS(errorOf([&] { m_folder.read(content); }), QTest::currentDataTag());
    }

    void answersEveryDamageWithAModelOrAnError() {
        QRandomGenerator random(1);
        int refused = 0;
        constexpr int rounds = 200;
        for (int round = 0; round < rounds; ++round) {
            Bytes damaged = round % 2 ? checkpointIndex(ramp(2)) : binaryConstant("w", {2}, field(4, ramp(2).bytes()));
            damaged[random.bounded(int(damaged.size()))] = static_cast<char>(random.generate());
            refused += errorOf([&] { m_folder.read(damaged); }) != "no error";
        }
        QVERIFY2(refused > 0 && refused < rounds, qPrintable(toText(refused)));
    }
};

QTEST_GUILESS_MAIN(TensorFlowReaderTest)
#include "reader_test.moc"
