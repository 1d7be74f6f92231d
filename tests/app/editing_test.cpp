// `fix` with new names and another batch.
#include "base/text.h"
#include "expect.h"
#include "formats/formats.h"

using namespace opscope;
using namespace opscope::testing;

class EditingTest : public QObject {
    Q_OBJECT

    Workspace m_here;

    /// "x float32[1, 2], y float32[2]"
    QString portsOf(const QString& name) const {
        const Model model = readModel(m_here.path(name)).model;
        QStringList ports;
        for (const auto* ids : {&model.main().inputs, &model.main().outputs}) {
            for (const ValueId id : *ids)
                ports << toText(model.main().values[id].name + ' ' + model.main().values[id].type.text());
        }
        return ports.join(", ");
    }

private slots:
    void initTestCase() {
        const QByteArray header = R"(<ir_version: 8, opset_import: ["": 17]> g )";
        m_here.writeModel("flat.onnx", header + R"((float[1, 2, 3] x) => (float[1, 6] y) <int64[2] to = {1, -1}> {
            r = Relu(x)  y = Reshape(r, to) })");
        m_here.writeModel("zero.onnx", header + "(float[0, 3] x) => (float[0, 3] y) { y = Relu(x) }");
        m_here.writeModel("mean.onnx", header + R"((float[2, 3] x) => (float[2, 3] y) {
            r = Relu(x)  m = ReduceMean(r)  y = Sub(x, m) })");
    }

    void savesThesePorts_data() {
        QTest::addColumn<QString>("arguments");
        QTest::addColumn<QString>("ports");
        QTest::addColumn<QByteArray>("words");
        const auto row = [](const char* arguments, const char* ports, const char* words = "checked, error") {
            QTest::newRow(arguments) << arguments << ports << QByteArray(words);
        };
        row("flat.onnx --rename x=y --rename 'y = x'", "y float32[1, 2, 3], x float32[1, 6]");
        row("flat.onnx --output r --rename r=features", "x float32[1, 2, 3], features float32[1, 2, 3]");
        row("flat.onnx --dynamic-batch --rename x=image", "image float32[batch, 2, 3], y float32[batch, 6]",
            "a batch of 3 against runs of 1");
        row("flat.onnx --input-shape x:N,2,3", "x float32[N, 2, 3], y float32[N, 6]", "a batch of 3");
        row("flat.onnx --input-shape x:4,2,3", "x float32[4, 2, 3], y float32[4, 6]", "a batch of 4");
        row("zero.onnx --dynamic-batch", "x float32[batch, 3], y float32[batch, 3]", "a batch of 3");
        row("mean.onnx --input-shape x:5,3", "x float32[5, 3], y float32[5, 3]", "No node was changed");
        row("mean.onnx --dynamic-batch --output r", "x float32[batch, 3], r float32[batch, 3]", "against runs of 2");
    }

    void savesThesePorts() {
        QFETCH(QString, arguments);
        QFETCH(QByteArray, words);
        EXPECT("opscope-cli fix -o out.onnx " + arguments, 0, words);
        QTEST(portsOf("out.onnx"), "ports");
    }

    void aTranslationStillSaysHowItIsKnown() {
        EXPECT("opscope-cli fix frozen.pbtxt -o out.onnx --input-shape batch:N,32,32,3", 0,
               "that translation is not checked");
    }

    void whatCannotBeRightIsRefused() {
        const QString fix = "opscope-cli fix -o refused.onnx ";
        EXPECT(fix + "mean.onnx --dynamic-batch --no-verify", 1, "ReduceMean `m`");
        EXPECT(fix + "flat.onnx --dynamic-batch --target ort-qnn", 2, "needs static shapes");
        EXPECT(fix + "flat.onnx --rename x", 2, "OLD=NEW");
        EXPECT(fix + "flat.onnx --rename x=r", 2, "named `r` already");
        EXPECT(fix + "flat.onnx --rename input=image", 2, "Its ports are: x, y");
        QVERIFY(!QFile::exists(m_here.path("refused.onnx")));
    }
};

QTEST_GUILESS_MAIN(EditingTest)
#include "editing_test.moc"
