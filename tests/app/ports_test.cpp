// Open batches, typed shapes and given values, through opscope-cli.
#include "expect.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

using namespace opscope::testing;

class PortsTest : public QObject {
    Q_OBJECT

    Workspace m_here;

    void writeGraph(const QString& name, const QByteArray& graph) const {
        m_here.writeModel(name, "<ir_version: 8, opset_import: [\"\" : 17]> g " + graph);
    }

    QJsonValue json(const QString& arguments) const {
        const QByteArray text = m_here.run("opscope-cli " + arguments + " --format json").out;
        return QJsonValue::fromVariant(QJsonDocument::fromJson(text).toVariant());
    }

    static QString notesOf(const QJsonValue& report) { return report["notes"].toVariant().toStringList().join(' '); }

private slots:
    void initTestCase() {
        writeGraph("conv.onnx", R"((float[N, 1, 8, 8] x) => (float[N, 2, 8, 8] y) <float[2, 1, 1, 1] w = {1, -2}> {
            c = Conv (x, w)  y = Relu (c) })");
        writeGraph("rates.onnx", R"((float[N, T] x, int64 sr) => (float[N, 1] y)
            <int64 k = {16000}, float[4, 1] wide = {1, 2, 3, 4}, float[2, 1] narrow = {5, 6}> {
            c = Equal (sr, k)
            y = If (c) <then_branch = a () => (float[N, 1] a) { a = MatMul (x, wide) },
                        else_branch = b () => (float[N, 1] b) { b = MatMul (x, narrow) }> })");
        writeGraph("gain.onnx",
                   "(float[2] x, float[2] gain) => (float[2] y) <float[2] gain = {1, 2}> { y = Mul (x, gain) }");
    }

    void anOpenBatchIsOneProblemForAStaticTarget() {
        for (const QString target : {"ort-nnapi", "ort-qnn"}) {
            EXPECT("opscope-cli check conv.onnx --target " + target, 1, "Pin the batch");
            const QJsonValue report = json("check conv.onnx --target " + target);
            QCOMPARE(report["problems"].toArray().size(), 1);
            QVERIFY(report["problems"][0].toString().contains("float32[N, 1, 8, 8]"));
            QCOMPARE(report["counts"]["supported"], 0);
            QCOMPARE(report["partitions"], QJsonArray());
            QCOMPARE(report["macs"], 128);
            QCOMPARE(report["macs_on_target"], 0);
        }
        QCOMPARE(m_here.run("opscope-cli check conv.onnx --target ort-nnapi").out.count("Remedy"), 1);
    }

    void eachTargetGetsItsOwnBatchInOneRun() {
        const QJsonValue reports = json("check conv.onnx --target daq --target ort-nnapi --target ort-cpu");
        QCOMPARE(reports[0]["passes"], true);
        QCOMPARE(reports[1]["passes"], false);
        QCOMPARE(reports[2]["passes"], true);
        QCOMPARE(reports[2]["macs_on_target"], 128);
        QVERIFY(notesOf(reports[0]).contains("taken as 1"));
        QVERIFY(!notesOf(reports[2]).contains("taken as 1"));
    }

    void aGivenShapeJudgesTheFileThatFixWrites() {
        EXPECT("opscope-cli check conv.onnx --target ort-nnapi --input-shape x:1,1,8,8", 0, "`fix` would write");
        EXPECT("opscope-cli fix conv.onnx --target ort-nnapi -o pinned.onnx --no-verify", 0, "taken as 1");
        const ProgramRun pinned =
            m_here.run("opscope-cli check pinned.onnx --target ort-nnapi --input-shape x:1,1,8,8");
        QCOMPARE(pinned.exitCode, 0);
        QVERIFY(!pinned.out.contains("would write"));
    }

    void fixSaysWhereAnOpenBatchCostsNodes() {
        writeGraph("view.onnx", R"((float[N, 4, 8] x) => (float[N, 2, 16] y) <int64[3] s = {-1, 2, 16}> {
            y = Reshape (x, s) })");
        EXPECT("opscope-cli check view.onnx --target ort-coreml", 1, "float32[N, 4, 8]");
        EXPECT("opscope-cli fix view.onnx --target ort-coreml --dry-run", 1, "x:1,4,8");
        EXPECT("opscope-cli fix view.onnx --target ort-coreml --input-shape x:1,4,8 -o out.onnx --no-verify", 0, "");
        EXPECT("opscope-cli check out.onnx --target ort-coreml", 0, "Yes");
    }

    void fixReplacesNodesWhileSizesAreOpen() {
        writeGraph("swish.onnx", "(float[1, 2, H, W] x) => (float[1, 2, H, W] y) { y = Softsign (x) }");
        EXPECT("opscope-cli fix swish.onnx --target ort-nnapi -o out.onnx --no-verify", 1, "static shapes");
        QVERIFY(json("info out.onnx")["operators"].toObject().contains("Abs"));
    }

    void aLengthIsAskedFor() {
        writeGraph("audio.onnx", "(float[N] x) => (float[N] y) { y = Relu (x) }");
        EXPECT("opscope-cli convert audio.onnx -o out.daq", 1, "--input-shape");
        EXPECT("opscope-cli fix audio.onnx --target ort-nnapi -o out.onnx --no-verify", 1, "--input-shape");
        QCOMPARE(json("info out.onnx")["inputs"][0]["declared_shape"], QJsonArray({"N"}));
    }

    void sizesOfZeroAndOfDigitsAreUnderstood() {
        writeGraph("zero.onnx", "(float[0, 3, 8, 8] x) => (float[0, 3, 8, 8] y) { y = Relu (x) }");
        EXPECT("opscope-cli convert zero.onnx -o out.daq", 1, "--input-shape x:1,3,8,8");
        EXPECT("opscope-cli convert zero.onnx -o out.daq --input-shape x:1,3,8,8 --no-verify", 0, "");
        writeGraph("digits.onnx", R"((float["1", "3"] x) => (float["1", "3"] y) { y = Relu (x) })");
        EXPECT("opscope-cli convert digits.onnx -o out.daq --no-verify", 0, "taken as float32[1, 3]");
        EXPECT("opscope-cli check digits.onnx --target ort-nnapi", 1, R"(float32["1", "3"])");
    }

    void fixSavesAValueAsAConstant() {
        EXPECT("opscope-cli fix rates.onnx --input-shape x:1,4 --value sr=16000 -o out.onnx", 0, ": checked");
        const QJsonValue info = json("info out.onnx");
        QCOMPARE(info["inputs"].toArray().size(), 1);
        QCOMPARE(info["operators"], QJsonObject({{"MatMul", 1}}));
        QCOMPARE(info["parameters"], 4);
        EXPECT("opscope-cli check rates.onnx --target ort-cpu --value sr=8000", 0, "`fix` would write");
    }

    void anArrayIsAValueAndIsNeverReplaced() {
        const QByteArray header = "{'descr': '|u1', 'fortran_order': False, 'shape': (2,), }\n";
        const QByteArray array =
            QByteArray("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) + '\0' + header + "\3\4";
        m_here.write("gain.npy", array);
        EXPECT("opscope-cli convert gain.onnx --value gain=gain.npy -o out.daq", 0, ", checked");
        EXPECT("opscope-cli info gain.onnx --value gain=gain.npy --format json -o gain.npy", 2, "gain.npy");
        QCOMPARE(fileContent(m_here.path("gain.npy")), array);
        EXPECT("opscope-cli info rates.onnx --value sr=gain.npy", 2, "has the shape [2]");
    }

    void aBadValueIsNamed() {
        EXPECT("opscope-cli info rates.onnx --value sr", 2, "NAME=VALUE");
        EXPECT("opscope-cli info rates.onnx --value sr=16,000", 2, "`16,000`");
        EXPECT("opscope-cli info rates.onnx --value sr=0.5", 2, "int64");
        EXPECT("opscope-cli info rates.onnx --value sr=missing.npy", 2, "missing.npy");
        EXPECT("opscope-cli info gain.onnx --value 'gain=[0.5, 2]'", 0, "[0.5, 2]");
    }

    void inputsWithDefaultsAreListed() {
        EXPECT("opscope-cli info gain.onnx", 0, "input with a default");
        QCOMPARE(json("info gain.onnx")["defaulted_inputs"][0]["name"], "gain");
        EXPECT("opscope-cli convert gain.onnx -o out.daq --no-verify", 0, "bakes them in: `gain`");
    }

    void shapesAndTargetsAreReadAsTyped() {
        for (const QString shape : {"x:2x1x8x8", "x:[2,1,8,8]", "x=2,1,8,8", "x[2,1,8,8]", "x:0:2,1,8,8", "2x1x8x8",
                                    "[2,1,8,8]", "(2, 1, 8, 8)", "x = 2 X 1 X 8 X 8"})
            QVERIFY2(json("info conv.onnx --input-shape '" + shape + "'")["outputs"][0]["shape"] ==
                         QJsonArray({2, 2, 8, 8}),
                     qPrintable(shape));
        for (const QString shape : {"x", "x:2;1;8;8", "x:N,1,8,8", ":2,1,8,8"})
            EXPECT("opscope-cli info conv.onnx --input-shape '" + shape + "'", 2, "`x:1,3,224,224`");
        QCOMPARE(json("check conv.onnx --target ORT-Cpu")["target"], "ort-cpu");
    }

    void anOptionAppliesToTheModelsThatHaveItsName() {
        const QString both = "check conv.onnx model.onnx --target ort-nnapi --input-shape ";
        const QJsonValue reports = json(both + "input:1,3,32,32 --output c");
        QCOMPARE(reports[0]["problems"].toArray().size(), 1);
        QCOMPARE(reports[1]["problems"], QJsonArray());
        EXPECT("opscope-cli check conv.onnx model.onnx --channels-last x", 0, "2 of 2");
        const ProgramRun none = m_here.run("opscope-cli " + both + "imput:1,3,32,32 --format json");
        QCOMPARE(none.exitCode, 2);
        QVERIFY(none.out.isEmpty() && none.err.contains("`imput`"));
    }
};

QTEST_GUILESS_MAIN(PortsTest)
#include "ports_test.moc"
