// Converting and verifying from the outside: opscope-cli, and the two drop-ins for DNNLibrary's tools.
#include "base/text.h"
#include "expect.h"
#include "onnx/onnx_text.h"
#include "onnx/onnx_writer.h"
#include "run/npy_file.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTest>

using namespace opscope;
using namespace opscope::testing;

namespace {

QByteArray modelText(const QByteArray& graph) {
    return R"(<ir_version: 8, opset_import: ["" : 17]> g )" + graph;
}

/// One Gemm whose weight is large enough to stay on disk.
Model denseModel() {
    Model model = parseOnnxText(
        modelText("(float[1, 64] x) => (float[1, 64] y) <float[1] w = {0}> { y = MatMul(x, w) }").toStdString());
    Value& weight = model.main().values[model.main().findValue("w")];
    weight.constant = Tensor::splat(0.5, {64, 64});
    weight.type = ValueType::tensor(ElementType::Float32, {64, 64});
    return model;
}

} // namespace

class ConvertTest : public QObject {
    Q_OBJECT

    Workspace m_here;

    QByteArray content(const QString& name) const { return fileContent(m_here.path(name)); }
    QJsonValue jsonIn(const QString& name) const { return QJsonDocument::fromJson(content(name)).object(); }

    static QString secondOpinion(const QString& arguments) {
        return pythonPath() + " -B " + sourcePath("tools/daq_check.py ") + arguments;
    }

private slots:
    void init() { m_here.write("out.daq", "old"); }

    void convertsChecksAndReports() {
        EXPECT("opscope-cli convert model.onnx -o out.daq --report report.json", 0, "checked, error");
        const QJsonValue report = jsonIn("report.json");
        QCOMPARE(report["before"]["layers"], 5);
        QCOMPARE(report["after"]["layers"], 3);
        QCOMPARE(report["after"]["macs"], 32 * 32 * 4 * 3 + 8);
        QCOMPARE(report["after"]["bytes"].toInteger(), content("out.daq").size());
        QCOMPARE(report["inputs"][0]["shape"], (QJsonArray{1, 32, 32, 3}));
        QCOMPARE(report["inputs"][0]["layout"], "nhwc");
        QCOMPARE(report["fused"][0]["name"], "relu");
        QCOMPARE(report["verification"]["outcome"], "checked");
        EXPECT("opscope-cli convert model.onnx -o out.daq --no-verify --report r.md && cat r.md", 0, "NHWC");

        SKIP_WITHOUT_PYTHON();
        EXPECT(secondOpinion("out.daq --onnx model.onnx"), 0, "PASS");
    }

    void writesForTheOldestLevelThatCostsNothing() {
        m_here.writeModel("abs.onnx", modelText("(float[1, 9] x) => (float[1, 9] y) { y = Abs(x) }"));
        m_here.writeModel("exp.onnx", modelText("(float[1, 9] x) => (float[1, 9] y) { y = Exp(x) }"));
        EXPECT("opscope-cli convert abs.onnx -o out.daq", 0, "runs from API level 27");
        EXPECT("onnx2daq abs.onnx same.daq && cmp out.daq same.daq", 0, "");
        EXPECT("opscope-cli convert abs.onnx -o out.daq --target daq-api29", 0, "runs from API level 29");
        EXPECT("opscope-cli convert exp.onnx -o out.daq", 0, "runs from API level 29");
    }

    void aFirstAxisOfTimeIsNotTakenAsOne() {
        m_here.writeModel("time.onnx", modelText("(float[n, 4] x) => (float[n, 4] y) { y = Softmax<axis=0>(x) }"));
        EXPECT("opscope-cli convert time.onnx -o out.daq", 1, "--input-shape");
        EXPECT("opscope-cli convert time.onnx -o out.daq --input-shape x:5,4", 0, "checked, error");
    }

    void theFaultCasesGiveTheRightAnswer_data() {
        SKIP_WITHOUT_SHARED();
        QTest::addColumn<QString>("options");
        QTest::addColumn<int>("status");
        QTest::addColumn<QByteArray>("words");
        const auto row = [](const char* name, const char* options, int status, const QByteArray& words) {
            QTest::newRow(name) << options << status << words;
        };
        row("ceil_div", "", 0, "checked, error 0");
        row("floor_div", "", 0, "checked, error 0");
        row("nhwc_input", "--report r.md && cat r.md", 0, "1, 16, 16, 3");
        row("daq_depthwise_1152", "--target daq-api27", 0, "runs from API level 27, checked");
        row("daq_uint8_average_28x28", "--target daq-api27", 0, "2 layers");
        row("daq_uint8_maxpool_2560", "--target daq-api27", 1, "Choose the target `daq-api29`");
        row("daq_conv_im2col_2gib", "--no-verify", 0, "im2col");
    }

    void theFaultCasesGiveTheRightAnswer() {
        QFETCH(QString, options);
        QFETCH(int, status);
        QFETCH(QByteArray, words);
        const QString model = sharedPath(fill("data/faults/%1.onnx", QTest::currentDataTag()));
        EXPECT(fill("opscope-cli convert %1 -o out.daq %2", model, options), status, words);
    }

    void warnsOfTheJavaBindingAndOfApproximations() {
        m_here.writeModel("two.onnx",
                          modelText("(float[1, 9] x) => (float[1, 9] y, float[1, 9] z) { y = Erf(x) z = Tanh(x) }"));
        EXPECT("opscope-cli convert two.onnx -o out.daq --report report.json", 0, "Java binding");
        QCOMPARE(jsonIn("report.json")["approximated"][0]["op"], "Erf");
    }

    void aCorruptedFileFailsVerification() {
        EXPECT("opscope-cli convert model.onnx -o out.daq --no-verify", 0, "not checked");
        EXPECT("opscope-cli verify model.onnx out.daq", 0, "checked, error");
        const auto bytesOf = [](float value) { return QByteArray::fromStdString(Tensor::splat(value, {}).bytes()); };
        QVERIFY(content("out.daq").contains(bytesOf(0.8F)));
        m_here.write("bad.daq", content("out.daq").replace(bytesOf(0.8F), bytesOf(0.81F)));
        EXPECT("opscope-cli verify model.onnx bad.daq", 1, "is off by");
        EXPECT("opscope-cli verify model.onnx bad.daq --tolerance 0.1", 0, "checked");
        m_here.write("short.daq", content("out.daq").chopped(9));
        EXPECT("opscope-cli verify model.onnx short.daq", 2, "short.daq");

        SKIP_WITHOUT_PYTHON();
        EXPECT(secondOpinion("bad.daq --onnx model.onnx"), 1, "WRONG");
    }

    void aFailureLeavesTheOldFile_data() {
        QTest::addColumn<QString>("command");
        QTest::addColumn<int>("status");
        QTest::addColumn<QByteArray>("words");
        const auto row = [](const char* name, const QString& arguments, int status, const QByteArray& words,
                            const QString& before = {}) {
            QTest::newRow(name) << before + "opscope-cli convert " + arguments << status << words;
        };
        m_here.writeModel("erf.onnx", modelText("(float[1, 999] x) => (float[1, 999] y) { y = Erf(x) }"));
        writeOnnx(denseModel(), m_here.path("dense.onnx"));
        writeOnnx(denseModel(), m_here.path("apart.onnx"), {.externalData = true});
        QVERIFY(QFile::remove(m_here.path("apart.onnx.data")));
        row("refused", "detector.onnx --input-shape image:1,3,8,8 -o out.daq", 1, "Hardmax `peaks`");
        row("mismatch", "erf.onnx --tolerance 1e-8 -o out.daq", 1, "is off by");
        row("missing data", "apart.onnx -o out.daq", 2, "apart.onnx.data");
        row("no room", "dense.onnx -o out.daq", 2, "Cannot write", "trap '' XFSZ; ulimit -f 8; ");
        row("no folder", "model.onnx -o nowhere/out.daq", 2, "nowhere/out.daq");
        row("the model itself", "model.onnx -o model.onnx", 2, "model itself");
        row("no folder for the report", "model.onnx -o out.daq --report nowhere/r.md", 2, "nowhere/r.md");
        row("tolerance", "model.onnx -o out.daq --tolerance some", 2, "`some`");
        row("another model's table", "model.onnx -o out.daq --table uint8.table", 2, "names no tensor");
    }

    void aFailureLeavesTheOldFile() {
        QFETCH(QString, command);
        QFETCH(int, status);
        QFETCH(QByteArray, words);
        const QStringList before = QDir(m_here.path("")).entryList(QDir::Files | QDir::Hidden);
        EXPECT(command, status, words);
        QCOMPARE(content("out.daq"), "old");
        QCOMPARE(QDir(m_here.path("")).entryList(QDir::Files | QDir::Hidden), before);
    }

    void anOutputThatBarelyRespondsIsWrittenButNotChecked() {
        m_here.writeModel("deaf.onnx", modelText("(float[1, 9] x) => (float[1, 9] y) <float k = {1000000}>"
                                                 "{ t = Tanh(x) y = Add(t, k) }"));
        EXPECT("opscope-cli convert deaf.onnx -o out.daq", 3, "not checked: output `y` barely responds");
        EXPECT("opscope-cli verify deaf.onnx out.daq", 3, "not checked");
        EXPECT("onnx2daq deaf.onnx out.daq", 0, "not checked");
        QVERIFY(content("out.daq") != "old");
    }

    void verifiesAgainstRecordedValues() {
        m_here.writeModel("relu.onnx", modelText("(float[1, 2, 1, 2] x) => (float[1, 2, 1, 2] y) { y = Relu(x) }"));
        writeNpy(Tensor::fromFloats({1, 2, 1, 2}, std::array{1.F, -2.F, 3.F, 4.F}), m_here.path("x.npy"));
        writeNpy(Tensor::fromFloats({1, 2, 1, 2}, std::array{1.F, 0.F, 3.F, 4.F}), m_here.path("y.npy"));
        writeNpy(Tensor::splat(1, {4}), m_here.path("flat.npy"));
        EXPECT("opscope-cli convert relu.onnx -o out.daq", 0, "checked");
        const QString verify = "opscope-cli verify relu.onnx out.daq --input x.npy ";
        EXPECT(verify + "--expect y.npy", 0, "checked, error 0");
        EXPECT(verify + "--expect x.npy", 1, "is off by 0.5");
        EXPECT(verify + "--expect flat.npy", 2, "flat.npy has the shape [4]");
        EXPECT(verify, 2, "one recorded file for each");
    }

    void aTableQuantizesAndFloatUndoesIt() {
        EXPECT("opscope-cli check uint8.onnx --table uint8.table --target daq-api27", 0, "supported");
        const QString convert = "opscope-cli convert uint8.onnx --table uint8.table -o out.daq --report report.json";
        EXPECT(convert, 0, "quantization steps");
        QCOMPARE(jsonIn("report.json")["after"]["layers"], 1);
        QCOMPARE(jsonIn("report.json")["outputs"][0]["scale"], 0.0078125);
        EXPECT(convert + " --float", 0, "checked, error");
        QCOMPARE(jsonIn("report.json")["outputs"][0]["type"], "float32");
    }

    void checksADaqAgainstEachApiLevel() {
        m_here.writeModel("log.onnx", modelText("(float[1, 9] x) => (float[1, 9] y) { s = Sigmoid(x) y = Log(s) }"));
        EXPECT("opscope-cli convert log.onnx -o out.daq", 0, "2 layers");
        EXPECT("opscope-cli info out.daq", 0, "daq");
        EXPECT("opscope-cli check out.daq", 0, "from API level 29");
        EXPECT("opscope-cli check out.daq --target daq-api28 -o check.json", 1, "");
        const QJsonValue nodes = jsonIn("check.json")["nodes"];
        QCOMPARE(nodes[0]["status"], "supported");
        QCOMPARE(nodes[1]["status"], "unsupported");
        QVERIFY(nodes[1]["reason"].toString().startsWith("Rule L1"));
    }

    void onnx2daqIsSilentOnSuccess() {
        const ProgramRun run = m_here.run("onnx2daq model.onnx out.daq");
        QCOMPARE(run.exitCode, 0);
        QCOMPARE(run.out + run.err, "");
        EXPECT("opscope-cli check out.daq --target daq-api27", 0, "from API level 27");
        EXPECT("onnx2daq model.onnx", 255, "onnx_model output_filename [table_file]\n");
        EXPECT("onnx2daq detector.onnx out.daq", 1, "cannot be converted");
        EXPECT("onnx2daq nothing.onnx out.daq", 2, "nothing.onnx");
    }

    void getsupportednodesLogsTheRuns() {
        m_here.writeModel("runs.onnx", modelText("(float[1, 4] x) => (float[1, 4] y) { a = Relu(x) b = Tanh(a) "
                                                 "c = Hardmax(b) d = Identity(c) e = Hardmax(d) y = Relu(e) }"));
        const ProgramRun run = m_here.run("getsupportednodes runs.onnx");
        QCOMPARE(run.exitCode, 0);
        QCOMPARE(run.out, "");
        QVERIFY2(run.err.endsWith("] supported_ops = [[0, 1], [3, 5]], \n"), run.err);
        EXPECT("getsupportednodes nothing.onnx", 1, "] error = ");
    }

    void agreesWithTheStockConverter_data() {
        SKIP_WITHOUT_SHARED();
        QTest::addColumn<QString>("stem");
        for (const QFileInfo& file : QDir(sharedPath("data/daq-golden")).entryInfoList({"*.daq"}))
            QTest::newRow(qPrintable(file.baseName())) << file.filePath().chopped(4);
    }

    void agreesWithTheStockConverter() {
        QFETCH(QString, stem);
        const bool hasTable = QFile::exists(stem + ".table");
        EXPECT("opscope-cli check " + stem + ".daq", 0,
               stem.endsWith("abs_exp") ? "from API level 29" : "from API level 27");
        EXPECT(
            fill(hasTable ? "opscope-cli verify %1.onnx %1.daq --table %1.table" : "opscope-cli verify %1.onnx %1.daq",
                 stem),
            0, "checked, error");
        EXPECT(fill(hasTable ? "onnx2daq %1.onnx out.daq %1.table" : "onnx2daq %1.onnx out.daq", stem), 0, "");

        SKIP_WITHOUT_PYTHON();
        EXPECT(secondOpinion("out.daq --onnx " + stem + (hasTable ? ".float.onnx --tolerance 0.02" : ".onnx")), 0,
               "PASS");
    }
};

QTEST_GUILESS_MAIN(ConvertTest)
#include "convert_test.moc"
