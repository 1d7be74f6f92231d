// What the QNN profiles say of nodes that depend on their neighbours, as onnxruntime-qnn answers for them. The rig's
// recorded answers cover single nodes.
#include "formats/known_targets.h"
#include "models.h"

#include <QTest>

using namespace opscope;
using namespace opscope::testing;

class QnnTest : public QObject {
    Q_OBJECT

private slots:
    void neighbours_data() {
        QTest::addColumn<QString>("target");
        QTest::addColumn<QString>("graph");
        QTest::addColumn<QString>("letters");
        const auto row = [](const char* name, const char* target, const QString& graph, const char* letters) {
            QTest::newRow(name) << target << graph << letters;
        };
        const QString gelu = R"((float[1,4,8] x) => (float[1,4,8] y) <float k = {%1}, float one = {1}, float h = {0.5}>
            {d = %2(x, k)  e = Erf(d)  a = Add(e, one)  m = Mul(x, a)  y = Mul(m, h)})";
        row("GELU", "ort-qnn", gelu.arg("1.4142135", "Div"), "SSSSS");
        row("GELU that multiplies", "ort-qnn", gelu.arg("0.70710678", "Mul"), "SSSSS");
        row("which the older release does not know", "ort-qnn-cpu", gelu.arg("0.70710678", "Mul"), "SUSSS");

        const QString windows = R"((float[%1,8,8,4] x) => (y) <int64[6] s = {%1,2,4,2,4,4}, int64[3] t = {-1,16,4}>
            {a = Reshape(x, s)  b = Transpose<perm=[0,1,3,2,4,5]>(a)  y = Reshape(b, t)})";
        row("six axes of which one stays 1", "ort-qnn", windows.arg(1), "SSS");
        row("six axes in earnest", "ort-qnn", windows.arg(2), "UUU");

        const QString flat = R"((float[1,2,4,4] x) => (y) <%1, int32[%2] i = {0,1}>
            {p = MaxPool<kernel_shape=[4,4]>(x)  r = Reshape(p, s)  g = Gather(r, i)  y = Transpose(g)})";
        row("one axis between changes of layout", "ort-qnn", flat.arg("int64[1] s = {2}", "1,2,1,1"), "SUSS");
        row("two axes there", "ort-qnn", flat.arg("int64[2] s = {2,1}", "1,2,1"), "SSSS");

        row("dynamic quantization", "ort-qnn", R"((float[1,2] x) => (y) <int8[2,2] w = {1,2,3,4}, float k = {0.5}>
            {q, s, z = DynamicQuantizeLinear(x)  i = MatMulInteger(q, w, z)  c = Cast<to=1>(i)
             m = Mul(s, k)  y = Mul(c, m)})",
            "SSSSS");
        row("a table of plain integers", "ort-qnn",
            R"((int64[3] i) => (y) <uint8[2,2] t = {1,2,3,4}, float s = {0.5}, uint8 z = {0}>
            {g = Gather(t, i)  d = DequantizeLinear(g, s, z)  y = Tanh(d)})",
            "UUS");

        const QString unit = R"((%1[1,1,4,4] x) => (%1[1,1,4,4] y) <float s = {0.5}, %1 z = {0}>
            {d = DequantizeLinear(x, s, z)  o = %2(d)  y = QuantizeLinear(o, s, z)})";
        row("an unsigned unit", "ort-qnn", unit.arg("uint8", "LeakyRelu"), "SSS");
        row("a signed one", "ort-qnn", unit.arg("int8", "LeakyRelu"), "UUU");
        row("a unit whose layout changes", "ort-qnn", unit.arg("uint8", "AveragePool<kernel_shape=[1,1]>"), "SSS");
    }

    void neighbours() {
        QFETCH(QString, target);
        QFETCH(QString, graph);
        QFETCH(QString, letters);
        QCOMPARE(lettersOf(assess(documentOf(graph, 17), findTarget(target))), letters);
    }

    void aNodeThatDoesNotCompileIsAProblemOfTheModel() {
        const QString graph = "(float[%1] x) => (y) {y = Sign(x)}";
        QVERIFY(assess(documentOf(graph.arg("2,2,2,2")), findTarget("ort-qnn")).passes());
        QCOMPARE(assess(documentOf(graph.arg("2,2,2,2,2")), findTarget("ort-qnn")).problems.size(), 1);
    }
};

QTEST_GUILESS_MAIN(QnnTest)
#include "qnn_test.moc"
