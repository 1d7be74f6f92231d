// `check --ask` and `runtimes`, with Opscope's own ONNX Runtime and the stand-ins of fakes/.
#include "base/platform.h"
#include "expect.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

using namespace opscope;
using namespace opscope::testing;

class AskCommandTest : public QObject {
    Q_OBJECT

    Workspace m_here;

    /// With settings of this test's own.
    static QString cli(const QString& arguments) { return "XDG_CONFIG_HOME=$PWD/config opscope-cli " + arguments; }

    void put(const QString& name, const QByteArray& content) const {
        QDir().mkpath(QFileInfo(m_here.path(name)).path());
        m_here.write(name, content);
    }

    static QByteArray fake(const QString& name) {
        return fileContent(programFolder() + "/fakes/libfake_" + name + ".so");
    }

    void setRefusedOps(const QByteArray& ops) const {
        put("gpu/lib/python3.12/site-packages/onnxruntime_ep_webgpu/libonnxruntime_providers_webgpu.so", ops);
    }

    void writeGraph(const QByteArray& graph, int opset = 17) const {
        m_here.writeModel("m.onnx", "<ir_version: 9, opset_import: [\"my\": 1, \"\": " + QByteArray::number(opset) +
                                        "]> g " + graph);
    }

    QJsonObject ask(const QString& arguments) const {
        const ProgramRun run = m_here.run(cli("check m.onnx --ask --format json --target " + arguments));
        if (run.exitCode == 2)
            qWarning() << run.err;
        return QJsonDocument::fromJson(run.out).object();
    }

    /// Supported, Unsupported, or ? for unknown.
    static QString lettersOf(const QJsonValue& nodes) {
        QString letters;
        for (const auto& node : nodes.toArray()) {
            const QString status = node.toObject()["status"].toString();
            letters += status == "unknown" ? '?' : status.at(0).toUpper().toLatin1();
        }
        return letters;
    }

    static QByteArray profileOf(const QString& release, QJsonObject profile = {}) {
        profile["profile"] = 1;
        profile["name"] = "Mine";
        profile["version"] = release;
        profile["operators"] = QJsonArray{QJsonObject{{"ops", "Relu"}}};
        return QJsonDocument(profile).toJson();
    }

    QString ownTarget() const {
        const QJsonArray all = QJsonDocument::fromJson(m_here.run(cli("runtimes --format json")).out).array();
        return "ort-cpu@" + all[all.size() - 3]["version"].toString().section('.', 0, 1); // LiteRT's two come last.
    }

private slots:
    void initTestCase() {
        const QString site = "gpu/lib/python3.12/site-packages/";
        put(site + "onnxruntime/capi/libonnxruntime.so.1.99.0", fake("onnxruntime"));
        put(site + "onnxruntime_ep_webgpu-7.7.0.dist-info/METADATA", "");
        setRefusedOps("");
        put("ov/libopenvino_c.so.3120", fake("openvino"));
        put("damaged/libopenvino_c.so", "no library");
        // A profile that is known to lack Neg, and to have Abs.
        put("ort-webgpu.json", R"({"profile": 1, "name": "Mine", "operators": [{"ops": "Abs Relu"}]})");
    }

    void init() { QCOMPARE(m_here.run(cli("runtimes --add gpu --add ov")).exitCode, 0); }

    void listsAddsAndForgetsInstallations() {
        const QJsonArray all = QJsonDocument::fromJson(m_here.run(cli("runtimes --format json")).out).array();
        QStringList rows;
        for (const auto& each : all) {
            const QJsonObject row = each.toObject();
            rows << row["target"].toString() + ' ' + row["version"].toString("none") + ' ' + row["found_by"].toString();
        }
        QCOMPARE(rows.first(3), QStringList({"openvino none added", "ort-cpu 1.99.0 added", "ort-webgpu 7.7.0 added"}));
        QCOMPARE(rows.size(), 6);
        QCOMPARE(rows.last(3).filter(" own").size(), 3);
        QCOMPARE(all.first()["folder"].toString(), QFileInfo(m_here.path("ov")).canonicalFilePath());

        EXPECT(cli("runtimes --add project"), 2, "holds no runtime");
        EXPECT(cli("runtimes --add nowhere"), 2, "is not a folder");
        EXPECT(cli("runtimes --remove project"), 2, "not among the added folders");
        EXPECT(cli("runtimes --remove ov"), 0, "pip install --no-deps openvino\n");
        EXPECT(cli("check model.onnx --target openvino --ask"), 2, "pip install --no-deps openvino");
        EXPECT("VIRTUAL_ENV=ov " + cli("check model.onnx --target openvino --ask"), 0, "(2031.2.0) was asked");
    }

    void neverFallsBackToTheProfile() {
        EXPECT(cli("check model.onnx --target ort-qnn --ask"), 2, "pip install onnxruntime-qnn");
        EXPECT(cli("check model.onnx --target ort-nnapi --ask"), 2, "cannot ask the runtime of `ort-nnapi`");
        EXPECT(cli("check model.onnx --ask"), 2, "outcome of the conversion itself");
        EXPECT(cli("check model.onnx --target openvino --target tensorrt --ask"), 2, "`tensorrt`");
        EXPECT(cli("check model.onnx --target openvino --ask-timeout 5"), 2, "needs --ask");
        EXPECT(cli("check model.onnx --target openvino --ask --ask-timeout soon"), 2, "`soon`");
        EXPECT("VIRTUAL_ENV=damaged " + cli("check model.onnx --target openvino --ask"), 2, "Cannot load library");
        setRefusedOps("*");
        EXPECT(cli("check model.onnx --target ort-webgpu --ask"), 2, "lone Relu, and says: The back end did not start");
    }

    void aCrashOrAHangIsAMessage() {
        writeGraph("(float[2] x) => (float[2] y) { y = Sinh(x) }");
        EXPECT(cli("check m.onnx --target openvino --ask"), 2, "gave no answer: the worker process crashed");
        EXPECT(cli("check m.onnx model.onnx --target openvino --ask"), 2, "Passed: 1 of 1 checks");
        writeGraph("(float[2] x) => (float[2] y) { y = Cosh(x) }");
        EXPECT(cli("check m.onnx --target openvino --ask --ask-timeout 1"), 2, "took more than 1 seconds");
    }

    void tracesTheAssignmentToTheFilesNodes_data() {
        QTest::addColumn<QByteArray>("graph");
        QTest::addColumn<QByteArray>("refused");
        QTest::addColumn<QString>("letters");
        QTest::addColumn<int>("partitions");
        const auto row = [](const char* name, const QByteArray& body, const QByteArray& refused, const QString& letters,
                            int partitions) {
            QTest::newRow(name)
                << "(float[2, 2] x, bool c) => (float[2, 2] y) <float[2, 2] w = {1, 2, 3, 4}, float[2] b = {1, 2},"
                   " float one = {1}, float half = {0.5}, float root = {1.4142135}, bool yes = {1}> " +
                       body
                << refused << letters << partitions;
        };
        row("unnamed", "{ a = Abs(x) n = Neg(a) y = Abs(n) }", "Neg", "SUS", 2);
        row("folded", "{ n = Neg(w) y = Mul(x, n) }", "Neg", "SS", 1);
        row("dropped", "{ i = Identity(x) y = Abs(i) }", "Identity", "SS", 1);
        row("fused and taken", "{ m = MatMul(x, w) y = Add(m, b) }", "MatMul Add", "SS", 1);
        row("fused and left", "{ m = MatMul(x, w) a = Add(m, b) y = Abs(a) }", "Gemm", "UUS", 1);
        row("renamed", "{ d = Div(x, root) e = Erf(d) a = Add(e, one) m = Mul(x, a) g = Mul(m, half) y = Abs(g) }",
            "Gelu", "UUUUUS", 1);
        row("expanded and left", "{ h = HardSwish(x) y = Abs(h) }", "HardSigmoid", "US", 1);
        row("expanded and taken", "{ h = HardSwish(x) y = Neg(h) }", "Neg", "SU", 1);
        row("subgraph",
            "{ a = Abs(x) y = If(c) <then_branch = t () => (float[2, 2] p) { p = Neg(a) },"
            " else_branch = e () => (float[2, 2] q) { q = Abs(a) }> }",
            "Neg", "SU", 1);
        row("decided If",
            "{ a = Abs(x) y = If(yes) <then_branch = t () => (float[2, 2] p) { p = Neg(a) },"
            " else_branch = e () => (float[2, 2] q) { q = Abs(a) }> }",
            "Neg", "SU", 1);
        row("function",
            "{ a = Abs(x) y = my.F(a) } <domain: \"my\", opset_import: [\"\": 20]> F (p) => (q) { q = Neg(p) }", "Neg",
            "SU", 1);
    }

    void tracesTheAssignmentToTheFilesNodes() {
        QFETCH(QByteArray, graph);
        QFETCH(QByteArray, refused);
        writeGraph(graph, 20);
        setRefusedOps(refused);
        const QJsonObject answer = ask("ort-webgpu");
        QTEST(lettersOf(answer["nodes"]), "letters");
        QTEST(int(answer["partitions"].toArray().size()), "partitions");
        QCOMPARE(answer["problems"].toArray(), QJsonArray());
    }

    void showsItsReasonsAndWhereTheProfileDiffers() {
        writeGraph("(float[2] x) => (float[2] y) { [first] a = Abs(x) [second] n = Neg(a) y = Relu(n) }");
        setRefusedOps("Abs");
        QVERIFY(!QJsonDocument::fromJson(m_here.run(cli("check m.onnx --target ort-webgpu.json --format json")).out)
                     .object()
                     .contains("differences"));
        const QJsonObject answer = ask("ort-webgpu.json");
        QCOMPARE(answer["evidence"], "asked");
        QCOMPARE(answer["target_version"], "7.7.0");
        QCOMPARE(answer["runtime"], "onnxruntime-ep-webgpu 7.7.0, onnxruntime 1.99.0");
        QCOMPARE(answer["nodes"][0]["code"], "runtime-refuses");
        QVERIFY(
            answer["nodes"][0]["reason"].toString().endsWith("fake kernel not found in registries for Op type: Abs"));
        QCOMPARE(lettersOf(answer["differences"]), "US");
        QCOMPARE(answer["differences"][1]["name"], "second");
        QCOMPARE(answer["differences"][1]["profile_status"], "unsupported");
        QCOMPARE(answer["profile"]["partitions"], 2);
        QCOMPARE(answer["partitions"].toArray().size(), 1);
        const QString check = cli("check m.onnx --target ort-webgpu.json --ask");
        for (const char* format : {"text", "md", "html"})
            EXPECT(check + " --format " + format, 1, "The runtime takes it, though the profile says");
        EXPECT(check + " model.onnx", 1, "Neg: 1 node, unlike the profile");
        EXPECT(check + " --format csv", 1, ",asked,unsupported\r\n");
    }

    void asksAboutTheFileThatTheOptionsMake() {
        // The Shape is folded only once the size is given.
        writeGraph("(float[n] x) => (float[n] y) { s = Shape(x) r = Reshape(x, s) a = Abs(r) y = Neg(a) }");
        setRefusedOps("Shape Neg");
        QCOMPARE(lettersOf(ask("ort-webgpu")["nodes"]), "USSU");
        QCOMPARE(lettersOf(ask("ort-webgpu --size n=4")["nodes"]), "SSSU");
        QCOMPARE(ask("ort-webgpu --input-shape x:4 --output a")["passes"], true);
        QCOMPARE(lettersOf(ask("ort-webgpu --input-shape a:4")["nodes"]), "SSSU");
        setRefusedOps("");
        EXPECT(cli("check frozen.pbtxt --target ort-webgpu --ask"), 2, "no ONNX form");
        EXPECT(cli("check frozen.pbtxt --target ort-webgpu --ask --input-shape batch:1,32,32,3"), 0, "was asked");
    }

    void findsEveryNodeOfARefusedModel() {
        writeGraph(
            "(float[2, 2] x) => (float d, float[2, 2] y) { a = Relu(x) d = Det(a) s = Softsign(a) y = Relu(s) }");
        const QJsonObject answer = ask("openvino");
        QCOMPARE(lettersOf(answer["nodes"]), "SUUS");
        QCOMPARE(answer["problems"][0],
                 "The runtime does not load the model: No conversion rule found for operations: Det-17");
        // Its words stay text.
        EXPECT(cli("check m.onnx --target openvino --ask --format html"), 1, "&lt;b&gt;no&lt;/b&gt;");
        EXPECT(cli("check m.onnx --target openvino --ask"), 1, "\\x1b[31m");
    }

    void ownRuntimeAnswersForItsReleaseOnly() {
        EXPECT(cli("runtimes --remove gpu"), 0, "Opscope's own");
        const QString own = ownTarget() + ".json";
        put(own, profileOf(own.section('@', 1)));
        put("ort-cpu@1.20.json", profileOf("1.20.1"));
        put("ort-cpu@1.14.json", profileOf("1.14.1"));
        EXPECT(cli("check model.onnx --ask --target ort-cpu@1.20.json"), 2, "pip install 'onnxruntime==1.20.*'");
        EXPECT(cli("check model.onnx --ask --target ort-cpu@1.14.json"), 2, "onnxruntime-linux-x64-1.14.*.tgz");
        EXPECT(cli("check model.onnx --ask --target " + own), 0, "By the profile, the model would not pass");

        writeGraph("(uint8[2] x, float[2] f) => (uint8[2] a, float[2] b, float[2] y) { a = Relu(x) b = Abs(f) m = "
                   "my.Op(b) y = Abs(m) }");
        QCOMPARE(lettersOf(ask(own)["nodes"]), "USU?");
        // ONNX Runtime refuses two nodes of one name, and must not be shown a file without that fault.
        writeGraph("(float[2] x) => (float[2] y) { [twin] a = Abs(x) [twix] y = Neg(a) }");
        m_here.write("m.onnx", fileContent(m_here.path("m.onnx")).replace("twix", "twin"));
        EXPECT(cli("check m.onnx --ask --target " + own), 1, "(twin)");
    }

    void everyReportSaysHowItsVerdictIsKnown() {
        EXPECT(cli("check model.onnx --format json"), 0, R"("evidence":"converter")");
        EXPECT(cli("check model.onnx --target ort-webgpu.json --format csv"), 1, ",documents,\r\n");
        put("measured.json", profileOf("3.1", {{"evidence", "measured"}, {"agreement", 0.99996}}));
        EXPECT(cli("check model.onnx --target measured.json --format json"), 1, R"("agreement":0.99996)");
        for (const char* format : {"text", "md", "html"})
            EXPECT(cli("check model.onnx --target measured.json --format ") + format, 1, "measured, 99.9% agree");
        EXPECT(cli("check model.onnx --target measured.json --target daq"), 1, "measured, 99.9% agree");
        EXPECT(cli("matrix --target measured.json --format html"), 0, "measured, 99.9% agree");
        EXPECT(cli("targets"), 0, "from documents");
        EXPECT(cli("targets --format json"), 0, R"("evidence": "converter")");
    }
};

QTEST_GUILESS_MAIN(AskCommandTest)
#include "command_test.moc"
