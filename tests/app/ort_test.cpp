// .ort files, as ONNX Runtime writes them, against the same optimised models saved as ONNX.
#include "base/error.h"
#include "expect.h"
#include "formats/formats.h"
#include "run/runnable_document.h"
#include "run/runner.h"

#include <QFile>

#include <random>

using namespace opscope;
using namespace opscope::testing;

namespace {

/// Most of them are zero.
QByteArray weightsText(int count) {
    QByteArrayList numbers;
    for (int i = 0; i < count; ++i)
        numbers << (i % 7 == 3 ? QByteArray::number(i % 23 / 16.0 - 0.7) : "0");
    return '{' + numbers.join(", ") + '}';
}

// The models give every attribute, since the runtime writes defaults into an .ort file but not always into its twin.

/// The optimiser fuses the first two nodes, which puts them last in the file. `w` has 36 KiB.
QByteArray convolutions() {
    return R"(<ir_version: 8, opset_import: ["" : 17], producer_name: "acme", producer_version: "2", doc_string: "Hi",
               domain: "org.acme", model_version: 3, metadata_props: ["labels": "cat, dog"]>
        g (float[N, 32, 6, 6] x) => (float[N, 32, 2, 2] y) <float[32, 32, 3, 3] w = )" +
           weightsText(32 * 32 * 9) + R"(> {
            [first] c = Conv<auto_pad = "NOTSET", group = 1>(x, w)
            [second] r = Relu(c)
            [third] y = MaxPool<kernel_shape = [2, 2], strides = [2, 2],
                                auto_pad = "NOTSET", ceil_mode = 0, storage_order = 0>(r)
        })";
}

constexpr const char* controlFlow = R"(<ir_version: 8, opset_import: ["" : 17]>
    g (float[2] x, bool flag) => (float[2] y) <int64 count = {3}, bool go = {1}, float[2] k = {2, 3}> {
        n = Neg(x)
        y = Loop(count, go, x) <body = b (int64 i, bool on, float[2] s) => (bool more, float[2] next) {
            more = Identity(on)
            next = If(flag) <then_branch = t () => (float[2] p) { p = Add(s, n) },
                             else_branch = e () => (float[2] q) { q = Mul(s, k) }>
        }>
    })";

constexpr const char* otherTypes = R"(<ir_version: 8, opset_import: ["" : 17, "ai.onnx.ml" : 2]>
    g (float[1, 2] x, int64[?] i, seq(float[2]) list) => (seq(map(string, float)) m, string[?] s, int64 n)
    <string[3] names = {"a", "", "c"}> {
        scaled = ai.onnx.ml.Scaler<offset = [1.0, 2.0], scale = [0.5, 4.0]>(x)
        m = ai.onnx.ml.ZipMap<classlabels_strings = ["cat", "dog"]>(scaled)
        s = Gather<axis = 0>(names, i)
        n = SequenceLength(list)
    })";

constexpr const char* omissions = R"(<ir_version: 8, opset_import: ["" : 17]>
    g (float[1, 1, H, W] x, float[4] bias) => (float[1, 1, 4, 4] y, int32[?, ?, ?, ?] z)
    <int64[4] sizes = {1, 1, 4, 4}, float[0] none = {}, float[4] bias = {1, 2, 3, 4}> {
        r = Resize<mode = "linear", coordinate_transformation_mode = "asymmetric", cubic_coeff_a = -0.5,
                   exclude_outside = 0, extrapolation_value = 0.0, nearest_mode = "floor">(x, , none, sizes)
        y = Add(r, bias)
        s = Shape<start = 0>(x)
        z = ConstantOfShape<value = int32[1] {7}>(s)
    })";

constexpr const char* oldIr = R"(<ir_version: 3, opset_import: ["" : 8]>
    g (float[1, 2] x, float[2] a, float[2] b) => (float[1, 2] y) <float[2] a = {1, 2}, float[2] b = {3, 5}> {
        c = Add(a, b)
        y = Mul(x, c)
    })";

constexpr const char* withFunction = R"(<ir_version: 8, opset_import: ["" : 17, "acme" : 1]>
    g (float[2] x) => (float[2] y) { y = acme.Twice(x) }
    <domain: "acme", opset_import: ["" : 17]>
    Twice (a) => (b) { b = Add(a, a) })";

constexpr const char* openRank = R"(<ir_version: 8, opset_import: ["" : 17]>
    g (float[N, 1, 3] x) => (float[] y) { y = Squeeze(x) })";

QString contentText(const Tensor& tensor) {
    QString text = toText(ValueType::tensor(tensor.type(), tensor.dims()).text());
    for (const std::string& each :
         tensor.type() == ElementType::String ? tensor.strings() : std::vector{tensor.bytes()})
        text += ' ' + QByteArray::fromStdString(each).toHex();
    return text;
}

/// All that a graph says, in an order that does not depend on the file's. The twin declares only its ports.
QStringList linesOf(const Model& model, GraphId id) {
    const Graph& graph = model.graphs[id];
    const auto listed = [&](const std::vector<ValueId>& ids, bool withTypes = false) {
        QStringList values;
        for (const ValueId each : ids) {
            const Value value = each == noId ? Value{.name = "-"} : graph.values[each];
            values << toText(withTypes ? value.name + ' ' + value.type.text() : value.name);
        }
        return values.join(", ");
    };
    QStringList lines = {"in " + listed(graph.inputs, true), "out " + listed(graph.outputs, true)};
    for (const Value& value : graph.values) {
        if (value.constant)
            lines << toText(value.name) + " = " + contentText(*value.constant);
    }
    for (const Node& node : graph.nodes) {
        const QString results = listed(node.outputs);
        lines << fill("%1: %2 = %3.%4-%5(%6)", node.name, results, node.domain, node.op, node.opset,
                      listed(node.inputs));
        for (const Attribute& attribute : node.attributes) {
            const auto* subgraph = std::get_if<Subgraph>(&attribute.value);
            lines << fill("%1: %2 = %3", results, attribute.name,
                          subgraph ? linesOf(model, subgraph->graph).join("; ")
                                   : toText(attributeText(attribute.value)));
        }
    }
    lines.sort();
    return lines;
}

} // namespace

class OrtTest : public QObject {
    Q_OBJECT

    void save(const QString& name, const QByteArray& text, const QString& way = {}) {
        m_here.writeModel(name + ".onnx", text);
        const ProgramRun run =
            runProgram(pythonPath(), {sourcePath("tests/app/save_as_ort.py"), m_here.path(name + ".onnx"), way});
        QVERIFY2(run.exitCode == 0, run.err);
    }

    /// Empty if it opens.
    QString refusalOf(const QByteArray& content) {
        m_here.write("changed.ort", content);
        try {
            readModel(m_here.path("changed.ort"));
            return {};
        } catch (const Error& error) {
            return error.message();
        }
    }

private slots:
    void initTestCase() {
        SKIP_WITHOUT_PYTHON();
        save("net", convolutions());
        save("flow", controlFlow);
    }

    void holdsWhatItsTwinHolds_data() {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("way");
        const auto row = [](const char* name, const QByteArray& text, const char* way = "") {
            QTest::newRow(name) << text << way;
        };
        row("fused", convolutions());
        row("sparse", convolutions(), "sparse");
        row("external", convolutions(), "external");
        row("runtime", convolutions(), "runtime");
        row("subgraphs", controlFlow);
        row("types", otherTypes);
        row("omissions", omissions);
        row("old", oldIr);
        row("function", withFunction);
        row("rank", openRank);
    }

    void holdsWhatItsTwinHolds() {
        QFETCH(QByteArray, text);
        QFETCH(QString, way);
        const QString name = QTest::currentDataTag();
        save(name, text, way);
        const SourceModel ours = readModel(m_here.path(name + ".ort"));
        const Model twin = readModel(m_here.path(name + ".twin.onnx")).model;
        QCOMPARE(ours.warnings, QStringList());
        QCOMPARE(linesOf(ours.model, mainGraph), linesOf(twin, mainGraph));
        QCOMPARE(ours.model.opsets, twin.opsets);
        QCOMPARE(ours.model.formatVersion, twin.formatVersion);
        QCOMPARE(ours.model.files.size(), 1);
        QCOMPARE(fileContent(m_here.path(name + ".ort")).contains("ConvActivationFusion"), way == "runtime");

        EXPECT(fill("opscope-cli fix %1.ort -o %1.fixed.onnx", name), 0, "checked, error 0");
        QCOMPARE(readModel(m_here.path(name + ".fixed.onnx")).model.format.name, "onnx");
    }

    void keepsWhatTheModelSaysOfItself() {
        const Model model = readModel(m_here.path("net.ort")).model;
        QCOMPARE(model.producer + ' ' + model.producerVersion + ' ' + model.doc, "acme 2 Hi");
        QCOMPARE(model.metadata, (Metadata{{"labels", "cat, dog"}}));
        QCOMPARE(model.opaque, readModel(m_here.path("net.onnx")).model.opaque);
        QCOMPARE(model.main().values[model.main().findValue("r")].type.text(), "float32[N, 32, 4, 4]");
        QVERIFY(model.main().values[model.main().findValue("w")].constant->fileRange());
    }

    void commandsTakeIt() {
        EXPECT("opscope-cli info net.ort", 0, "ONNX Runtime's format, IR version 8");
        EXPECT("opscope-cli info net.ort --format json", 0, R"("format": "ort")");
        EXPECT("opscope-cli info net.ort --format json", 0, R"("parameters": 9216)");
        EXPECT("opscope-cli check net.ort --target ort-cpu -o report.html", 0, "");
        EXPECT("opscope-cli fix net.ort --output r -o cut.onnx", 0, "cut");
        EXPECT("opscope-cli fix net.ort -o other.ort", 2, "other.ort");
        save("plain", convolutions(), "runtime");
        EXPECT("opscope-cli convert plain.ort -o plain.daq", 0, "plain.daq");
        EXPECT("opscope-cli verify plain.onnx plain.daq", 0, "");
    }

    /// The source graph is spoilt here, so the result tells whether the file or a copy was run.
    void runsTheFileItselfUnderAnyName() {
        QVERIFY(QFile::copy(m_here.path("flow.ort"), m_here.path("flow.bin")));
        Model model = readModel(m_here.path("flow.bin")).model;
        std::ranges::find(model.main().nodes, "Neg", &Node::op)->op = "Abs";
        Document document = analyze(std::make_shared<const Model>(std::move(model)));
        document.path = m_here.path("flow.bin");
        const RunnableDocument runnable(document);
        const Tensors feeds = {Tensor::fromFloats({2}, std::vector{1.0F, 2.0F}),
                               Tensor::fromBytes(ElementType::Bool, {}, "\1")};
        Runner runner;
        runner.load(runnable);
        QCOMPARE(runner.run(feeds)[0].floats(), (std::vector{-2.0F, -4.0F}));
        QCOMPARE(runner.run(feeds, {"n"})[1].floats(), (std::vector{1.0F, 2.0F}));
        QVERIFY(!runnable.wasFileRefused());
    }

    void tellsVersionsApart() {
        QByteArray file = fileContent(m_here.path("net.ort"));
        const qsizetype digit = file.lastIndexOf(QByteArray("\1\0\0\0"
                                                            "6\0",
                                                            6)) +
                                4;
        file[digit] = '5';
        QCOMPARE(refusalOf(file), "");
        file[digit] = '4';
        QCOMPARE(refusalOf(file), "");
        EXPECT("opscope-cli info changed.ort", 0, "1.13 and later do not load");
        file[digit] = '7';
        QVERIFY(refusalOf(file).contains("version 7 of ONNX Runtime's format"));
    }

    void refusesAnUnfinishedDownload() {
        const QByteArray file = fileContent(m_here.path("net.ort"));
        for (qsizetype length = file.size() - 4; length >= 8; length -= 211) {
            QVERIFY(refusalOf(file.left(length)).contains("damaged or cut short"));
            QVERIFY(refusalOf(file.left(length).leftJustified(file.size(), '\0')).contains("damaged or cut short"));
        }
    }

    void namesADamagedTensor() {
        QByteArray file = fileContent(m_here.path("net.ort"));
        const std::array<int64_t, 4> dims = {32, 32, 3, 3};
        file[file.indexOf(QByteArray(reinterpret_cast<const char*>(dims.data()), sizeof(dims)))] = 33;
        QVERIFY(refusalOf(file).contains("`w` is damaged. A float32 tensor"));
    }

    void opensOrRefusesAnyDamage() {
        const QByteArray file = fileContent(m_here.path("flow.ort"));
        std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): every run must try the same files.
        constexpr int rounds = 500;
        int refused = 0;
        for (int round = 0; round < rounds; ++round) {
            QByteArray damaged = file;
            damaged[8 + random() % (file.size() - 8)] = static_cast<char>(random());
            refused += refusalOf(damaged).startsWith("Cannot open");
        }
        QVERIFY2(refused > 0 && refused < rounds, qPrintable(toText(refused)));
    }

private:
    Workspace m_here;
};

QTEST_GUILESS_MAIN(OrtTest)
#include "ort_test.moc"
