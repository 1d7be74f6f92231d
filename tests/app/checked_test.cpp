// What `convert`, `verify` and `fix` call checked, through opscope-cli.
#include "expect.h"

#include <QJsonDocument>
#include <QJsonObject>

using namespace opscope::testing;

namespace {

/// A list of `count` numbers between -1 and 1, in ONNX's text syntax.
QByteArray numbers(int count) {
    QByteArrayList all;
    for (int i = 0; i < count; ++i)
        all << QByteArray::number((i * 37 % 101 - 50) / 51.0);
    return '{' + all.join(',') + '}';
}

} // namespace

class CheckedTest : public QObject {
    Q_OBJECT

    Workspace m_here;

    void writeGraph(const QString& name, const QByteArray& graph) const {
        m_here.writeModel(name, R"(<ir_version: 8, opset_import: ["" : 17, "acme" : 1]> g )" + graph);
    }

    void writeRow(const QString& name, const QByteArray& body) const {
        writeGraph(name, "(float[1, 8] x) => (float[1, 8] y) " + body);
    }

    void writeNpy(const QString& name, const std::vector<float>& row) const {
        const QByteArray header =
            QByteArray("{'descr': '<f4', 'fortran_order': False, 'shape': (1, 8), }").leftJustified(117) + '\n';
        m_here.write(name, QByteArray("\x93NUMPY\x01\x00\x76\x00", 10) + header +
                               QByteArray(reinterpret_cast<const char*>(row.data()), std::ssize(row) * 4));
    }

private slots:
    void scoresCountBesideBoxes() {
        const QByteArray detector = "(float[1, 32, 8] x) => (float[1, 32, 4] y) <float[8, 2] wb = " + numbers(16) +
                                    ", float[8, 2] ws = " + numbers(16) +
                                    R"(, float side = {640}, float odds = {0.01}> {
            b = MatMul (x, wb)  c = Sigmoid (b)  boxes = Mul (c, side)
            s = MatMul (x, ws)  t = Sigmoid (s)  scores = Mul (t, odds)  y = Concat <axis = 2> (boxes, scores) })";
        writeGraph("detector.onnx", detector);
        writeGraph("reversed.onnx", QByteArray(detector).replace("t = Sigmoid (s)", "n = Neg (s)  t = Sigmoid (n)"));
        EXPECT("opscope-cli convert reversed.onnx -o reversed.daq", 0, "checked, error");
        EXPECT("opscope-cli verify detector.onnx reversed.daq", 1, "of axis 2");
    }

    void relu6IsNotRelu() {
        writeRow("relu.onnx", "{ y = Relu (x) }");
        writeRow("relu6.onnx", "<float low = {0}, float high = {6}> { y = Clip (x, low, high) }");
        EXPECT("opscope-cli convert relu6.onnx -o relu6.daq", 0, "checked, error");
        EXPECT("opscope-cli verify relu.onnx relu6.daq", 1, "large values");
    }

    void verifyFailsWhereItCannotVerify() {
        writeRow("tanh.onnx", "{ y = Tanh (x) }");
        writeRow("custom.onnx", "{ y = acme.Foo (x) }");
        EXPECT("opscope-cli convert tanh.onnx -o tanh.daq", 0, "checked, error");
        EXPECT("opscope-cli verify custom.onnx tanh.daq", 3, "not checked");
    }

    void tinyRecordedValuesHaveSigns() {
        writeRow("tiny.onnx", "<float k = {0.0000001}> { y = Mul (x, k) }");
        writeRow("negated.onnx", "<float k = {-0.0000001}> { y = Mul (x, k) }");
        std::vector<float> row = {1, -2, 0.5, 2, -1, 0.25, -0.5, 1.5};
        writeNpy("x.npy", row);
        std::ranges::transform(row, row.begin(), [](float value) { return value * 1e-7F; });
        writeNpy("y.npy", row);
        EXPECT("opscope-cli convert tiny.onnx -o tiny.daq", 0, "checked, error");
        EXPECT("opscope-cli convert negated.onnx -o negated.daq", 0, "checked, error");
        EXPECT("opscope-cli verify tiny.onnx tiny.daq --input x.npy --expect y.npy", 0, "checked, error");
        EXPECT("opscope-cli verify tiny.onnx negated.daq --input x.npy --expect y.npy", 1, "off by 2");
    }

    void aFlatOutputProvesNothing() {
        writeRow("flat.onnx", "<float e = {0.000000001}, float one = {1}> { a = Mul (x, e)  y = Add (a, one) }");
        EXPECT("opscope-cli convert flat.onnx -o flat.daq", 3, "barely responds");
        EXPECT("opscope-cli convert flat.onnx -o flat.daq --no-verify", 0, "not checked");
    }

    void soundGetsEnoughSamples() {
        writeGraph("window.onnx", "(float[N, 1, T] x) => (float[N, 2, ?] y) <float[2, 1, 400] w = " + numbers(800) +
                                      "> { c = Conv <strides = [160]> (x, w)  i = Identity (c)  y = Abs (i) }");
        writeGraph("reflect.onnx", R"((float[N, T] x) => (float[N, ?] y) <int64[4] p = {0, 200, 0, 200}> {
            y = Pad <mode = "reflect"> (x, p) })");
        for (const QString name : {"window", "reflect"}) {
            EXPECT("opscope-cli fix " + name + ".onnx -o fixed.onnx --report fixed.json", 0, "");
            const QJsonObject report = QJsonDocument::fromJson(m_here.run("cat fixed.json").out).object();
            QCOMPARE(report["verification"]["message"], "checked, error 0");
            QCOMPARE(report["verification"]["against_translation"], false);
        }
    }

    void aTranslationIsNamedInTheJson() {
        m_here.write("relu.pbtxt", R"(
            node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } }
                   attr { key: "shape" value { shape { dim { size: 1 } dim { size: 8 } } } } }
            node { name: "y" op: "Relu" input: "x" attr { key: "T" value { type: DT_FLOAT } } })");
        for (const QString command : {"convert relu.pbtxt -o tf.daq", "fix relu.pbtxt -o tf.onnx"}) {
            EXPECT("opscope-cli " + command + " --report tf.json", 0, "against the translation");
            EXPECT("cat tf.json", 0, R"("against_translation": true)");
        }
    }
};

QTEST_GUILESS_MAIN(CheckedTest)
#include "checked_test.moc"
