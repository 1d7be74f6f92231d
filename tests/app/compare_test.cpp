// `compare`, and the node that `verify` names, through opscope-cli.
#include "expect.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

using namespace opscope::testing;

class CompareTest : public QObject {
    Q_OBJECT

    Workspace m_here;

    void writeChanged(const QString& name, const char* from, const char* to) const {
        QByteArray text = fileContent(sourcePath("tests/app/examples/model.onnxtxt"));
        m_here.writeModel(name, text.replace(from, to));
    }

    QJsonObject jsonOf(const QString& models) const {
        return QJsonDocument::fromJson(m_here.run("opscope-cli compare --format json " + models).out).object();
    }

private slots:
    void initTestCase() {
        writeChanged("faulty.onnx", "0.8, -0.7}", "0.8, -0.71}");
        writeChanged("early.onnx", "{0.5, -0.25", "{0.6, -0.25");
    }

    void givesTheDocumentedJson() {
        const QJsonObject json = jsonOf("model.onnx faulty.onnx");
        const QJsonObject dense{{"index", 4}, {"name", "dense"}, {"op", "Gemm"}};
        QCOMPARE(json["same"], false);
        QCOMPARE(json["first"].toObject(), QJsonObject({{"a", dense}, {"b", dense}}));
        QCOMPARE(json["outputs"][0]["name"], "output");
        QCOMPARE(json["values"].toArray().size(), 6);
        for (const QJsonValue& measured : {json["outputs"][0], json["values"][5]}) {
            QVERIFY(measured["error"].toDouble() > 1e-3);
            QVERIFY(measured["sqnr"].toDouble() > 20 && measured["sqnr"].toDouble() < 60);
            QVERIFY(measured["cosine"].toDouble() > 0.99);
        }
        QCOMPARE(json["values"][4]["a"], "flat");
        QCOMPARE(json["values"][4]["sqnr"], 300);
        QCOMPARE(json["changes"].toArray().size(), 1);
        QCOMPARE(json["changes"][0]["kind"], "weight");
        QCOMPARE(json["changes"][0]["subject"], "weights");

        const QJsonObject same = jsonOf("model.onnx model.onnx");
        QCOMPARE(same["same"], true);
        QVERIFY(same["first"].isNull());
    }

    void comparesAcrossFormats_data() {
        QTest::addColumn<QString>("ending");
        QTest::newRow("daq") << "daq";
        QTest::newRow("LiteRT") << "tflite";
    }

    void comparesAcrossFormats() {
        QFETCH(QString, ending);
        EXPECT("opscope-cli convert model.onnx -o model." + ending, 0, "checked");
        EXPECT("opscope-cli convert early.onnx -o early." + ending, 0, "checked");
        EXPECT("opscope-cli compare model.onnx model." + ending, 0, "are the same");
        EXPECT("opscope-cli compare model." + ending + " model.onnx", 0, "are the same");
        const QJsonObject json = jsonOf("model.onnx early." + ending);
        QCOMPARE(json["first"]["a"]["name"], "conv");
        QCOMPARE(json["first"]["b"]["op"], "CONV_2D");
        EXPECT("opscope-cli verify model.onnx early." + ending, 1, "the difference arises at Conv `conv`");
    }

    void aConvertersOwnFormsAreNoFault_data() {
        QTest::addColumn<QByteArray>("graph");
        QTest::newRow("a Pad before a layer that feeds another") << QByteArray(R"(
            g (float[1, 1, 8, 8] x) => (float[1, 1, 4, 4] y)
            <float[1, 1, 1, 1] u = {0.7}, float[1, 1, 3, 3] w = {1, -2, 3, 0.5, 1, -1, 2, 0.1, 0.3}> {
                a = Conv(x, u)  b = Conv <pads = [1, 1, 1, 1], strides = [2, 2]> (a, w)  y = Conv(b, u) })");
        QTest::newRow("a factor in a layer's weights") << QByteArray(R"(
            g (float[1, 4, 5, 5] x) => (float[1, 4, 5, 5] y)
            <float[4, 4] w = {1, -2, 3, 0.5, 1, -1, 2, 0.1, 0.3, 0.9, -0.4, 0.2, 0.6, -0.8, 1.5, 0.7},
             float[4] bias = {0.1, -0.2, 0.3, 0.4}, float[4, 1, 1] gain = {0.1, 0.2, 0.3, 0.15}> {
                t = Transpose <perm = [0, 2, 3, 1]> (x)  s = Sin(t)  m = MatMul(s, w)  a = Add(bias, m)
                u = Transpose <perm = [0, 3, 1, 2]> (a)  v = Mul(gain, u)  y = Add(v, x) })");
    }

    void aConvertersOwnFormsAreNoFault() {
        QFETCH(QByteArray, graph);
        m_here.writeModel("form.onnx", R"(<ir_version: 8, opset_import: ["" : 17]>)" + graph);
        EXPECT("opscope-cli convert form.onnx -o form.tflite", 0, "checked");
        EXPECT("opscope-cli compare form.onnx form.tflite", 0, "are the same");
    }

    void verifiesAnyModel() {
        EXPECT("opscope-cli verify model.onnx model.onnx", 0, "checked");
        EXPECT("opscope-cli verify model.onnx faulty.onnx", 1, "the difference arises at Gemm `dense`");
    }

    void aMismatchOfConvertOrFixNamesItsNode() {
        // The weights are large, since a small part of the inputs' magnitude is allowed under any tolerance.
        m_here.writeModel("norm.onnx", R"(<ir_version: 8, opset_import: ["" : 17]>
            g (float[1, 2, 6, 6] x) => (float[1, 2, 6, 6] y)
            <float[2, 2, 1, 1] w = {300.3, 700.7, -1100.1, 900.9},
             float[2] s = {1.3, 0.7}, float[2] b = {0.1, 0.3}> {
                t = Tanh(x)  [conv] c = Conv(t, w)  y = BatchNormalization(c, s, b, b, s) })");
        EXPECT("opscope-cli convert norm.onnx --tolerance 1e-12 -o norm.daq", 1, "the difference arises at ");
        EXPECT("opscope-cli fix norm.onnx --tolerance 1e-12 -o fixed.onnx", 1, "the difference arises at Conv `conv`");
    }

    void theReproducerShowsTheFault() {
        EXPECT("opscope-cli compare model.onnx faulty.onnx --reproducer part.onnx", 1, "part.reference.npz");
        const QJsonObject whole = jsonOf("model.onnx faulty.onnx");
        const QJsonObject part = jsonOf("part.reference.onnx part.onnx --data part.reference.npz");
        QCOMPARE(part["first"]["b"].toObject(), QJsonObject({{"index", 0}, {"name", "dense"}, {"op", "Gemm"}}));
        QCOMPARE(part["outputs"][0]["error"], whole["outputs"][0]["error"]);
        EXPECT("opscope-cli run part.onnx --data part.npz -o result.npz", 0, "");
        EXPECT("opscope-cli compare model.onnx model.onnx --reproducer none.onnx", 0, "there is no reproducer");
        QVERIFY(!QFile::exists(m_here.path("none.onnx")));
        EXPECT("opscope-cli compare model.onnx faulty.onnx --reproducer faulty.onnx", 2, "faulty.onnx");
    }

    void writesAReportInEveryFormat() {
        for (const char* ending : {"txt", "md", "html", "json", "pdf"}) {
            const QString name = QString("report.") + ending;
            EXPECT("opscope-cli compare model.onnx faulty.onnx -o " + name, 1, "first at Gemm `dense`");
            QFile report(m_here.path(name));
            QVERIFY(report.open(QIODevice::ReadOnly));
            QVERIFY(report.readAll().contains(name.endsWith("pdf") ? "%PDF" : "dense"));
        }
    }

    void saysWhenItCannotTell() {
        const auto write = [&](const QString& name, const QByteArray& mode) {
            m_here.writeModel(name, R"(<ir_version: 8, opset_import: ["" : 17, "acme" : 1]>
                g (float[4] x) => (float[4] y) { y = acme.Magic <mode = )" +
                                        mode + "> (x) }");
        };
        write("one.onnx", "1");
        write("two.onnx", "2");
        EXPECT("opscope-cli compare one.onnx two.onnx", 3, "A could not be run");
        const QJsonObject json = jsonOf("one.onnx two.onnx");
        QCOMPARE(json["same"], false);
        QCOMPARE(json["decided"], false);
        QCOMPARE(json["changes"][0]["subject"], "mode");
        EXPECT("opscope-cli compare model.onnx one.onnx", 1, "inputs do not fit");
        EXPECT("opscope-cli compare model.onnx absent.onnx", 2, "no such file");
    }

    void theOptionsCutBothModels() {
        EXPECT("opscope-cli compare model.onnx faulty.onnx --output pooled", 0, "are the same");
        EXPECT("opscope-cli compare model.onnx early.onnx --input-shape features:1,4,32,32", 0, "are the same");
    }
};

QTEST_GUILESS_MAIN(CompareTest)
#include "compare_test.moc"
