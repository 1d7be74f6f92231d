// The profiles of TensorRT, CUDA, OpenVINO and onnx-tensorflow: each row has a node that is taken beside one that is
// not.
#include "formats/known_targets.h"
#include "models.h"

#include <QTest>

using namespace opscope;
using namespace opscope::testing;

namespace {

void addColumns() {
    QTest::addColumn<int>("opset");
    QTest::addColumn<QString>("graph");
    QTest::addColumn<QString>("letters");
    QTest::addColumn<QString>("words");
}

void addRow(const char* name, int opset, const QString& graph, const char* letters, const char* words) {
    QTest::newRow(name) << opset << graph << letters << words;
}

void checkRow(const char* target) {
    QFETCH(int, opset);
    QFETCH(QString, graph);
    QFETCH(QString, letters);
    QFETCH(QString, words);
    const Assessment assessment = assess(documentOf(graph, opset), findTarget(target));
    const QString said = findingsOf(assessment);
    QVERIFY2(lettersOf(assessment) == letters && said.contains(words), qPrintable(lettersOf(assessment) + ' ' + said));
}

/// Two Ifs, of which the second has branches of different ranks.
QString twoIfs() {
    const QString branches = "If(c) <then_branch = t () => (a) {a = %1}, else_branch = e () => (b) {b = Abs(x)}>";
    return QString("(bool c, float[2,1] x) => (y, z) <int64[1] k = {1}> {y = %1 z = %2}")
        .arg(branches.arg("Relu(x)"), branches.arg("Squeeze(x, k)"));
}

/// Axes that are stored, computed from constants, and given by the caller.
QString threeAxes(const char* op) {
    return QString("(float[2,3] x, int64[1] given) => (a, b, c) <int64[1] k = {0}> {"
                   "a = %1(x, k) l = Add(k, k) b = %1(x, l) c = %1(x, given)}")
        .arg(op);
}

QString localFunction() {
    return R"((float[2] x) => (z) {y = Relu(x) z = my.F(y)} <domain: "my", opset_import: ["": 13]> F (a) => (b) {b = Abs(a)})";
}

} // namespace

class ConvertersTest : public QObject {
    Q_OBJECT

private slots:
    void tensorRt_data() {
        addColumns();
        addRow("the parser folds nothing", 13, threeAxes("ReduceSum"), "SSUU", "not stored");
        addRow("the builder does", 13, threeAxes("Unsqueeze"), "SSSU", "computed");
        addRow("ranks of branches", 13, twoIfs(), "SU", "ranks 1 and 2");
        addRow("a local function", 13, localFunction(), "SS", "");
        addRow("uint8 at the edges", 13,
               "(uint8[2] x) => (y, z) {a = Cast<to=1>(x) y = Cast<to=2>(a) b = Cast<to=2>(a) z = Cast<to=1>(b)}",
               "SSUS", "inside the model");
        addRow(
            "interpolated axes", 13,
            "(float[1,2,4,4] x) => (a, b, c) <float[4] s = {1,1,2,2}, float[4] t = {1,2,2,2}> {"
            R"(a = Resize<mode="cubic">(x, , s) b = Resize<mode="linear">(x, , t) c = Resize<mode="cubic">(x, , t)})",
            "SSU", "last two");
        addRow("zero points", 13,
               "(float[2] x) => (a, b) <float s = {1}, int8 z = {0}, int8 p = {3}> {"
               "a = QuantizeLinear(x, s, z) b = QuantizeLinear(x, s, p)}",
               "SU", "symmetrically");
        addRow("powers of integers", 15, "(int32[2] x, float[2] e) => (a, b) {a = Pow(x, e) b = Pow(x, x)}", "SU",
               "both `int32`");
        addRow("letters of an equation", 13,
               R"((float[2,2] x) => (a, b) {a = Einsum<equation="ij->ji">(x) b = Einsum<equation="iJ->Ji">(x)})", "SU",
               "capital");
        addRow("a default that differs from ONNX's", 14,
               "(float[2,2] x) => (a, b) {a = Trilu<upper=1>(x) b = Trilu(x)}", "SP", "lower triangle");
        const QString loop = "Loop(%1, c) <body = b (int64 i, bool k) => (bool l, float[2] o) {l = Not(k) o = Abs(x)}>";
        addRow("scan outputs", 13,
               QString("(float[2] x, int64 n, bool c) => (y, z) {y = %1 z = %2}").arg(loop.arg("n"), loop.arg("\"\"")),
               "SU", "trip count");
    }
    void tensorRt() { checkRow("tensorrt"); }

    void cuda_data() {
        addColumns();
        addRow("types by version", 13, "(int32[2] x, int8[2] s) => (a, b) {a = Max(x, x) b = Max(s, s)}", "SU",
               "`int8`");
        addRow("a fallback in GetCapability", 13,
               "(float[2,2] x) => (a, b) {a = ArgMax(x) b = ArgMax<select_last_index=1>(x)}", "SU",
               "select_last_index");
        addRow("uneven padding", 13,
               "(float[1,1,4,4] x, float[1,1,3,3] w) => (a, b) {"
               "a = ConvTranspose<pads=[1,0,1,0]>(x, w) b = ConvTranspose<pads=[1,0,0,0]>(x, w)}",
               "SU", "Slice");
        addRow("cuDNN's GRU", 14,
               "(float[2,1,4] x, float[1,6,4] w, float[1,6,2] r) => (a, b) {"
               "a = GRU<hidden_size=2, linear_before_reset=1>(x, w, r) b = GRU<hidden_size=2>(x, w, r)}",
               "SU", "linear_before_reset");
        addRow("a condition in a kernel", 18,
               "(float[4] x, int32[4] n, int64[1,1] i, float[1] u, int32[1] v) => (a, b) {"
               R"(a = ScatterND<reduction="add">(x, i, u) b = ScatterND<reduction="add">(n, i, v)})",
               "SU", "`int32`");
    }
    void cuda() { checkRow("ort-cuda"); }

    void openVino_data() {
        addColumns();
        addRow("a rank that is not static", 13, threeAxes("Unsqueeze"), "SSSU", "rank of the result");
        addRow("one that is", 13, threeAxes("ReduceSum"), "SSSS", "");
        addRow("ranks of branches", 13, twoIfs(), "SU", "ranks 1 and 2");
        addRow("a local function", 13, localFunction(), "SU", "function");
        addRow("sequences", 13,
               "(float[2] x) => (y, t) <int64 i = {0}> {s = SequenceConstruct(x, x) y = SequenceAt(s, i) "
               "t = SequenceConstruct(x)}",
               "SSU", "resolves sequences");
        const QString scan = "Scan(x) <num_scan_inputs=1, body = b (float[2] e) => (float[2] o) {o = Mul(e, %1)}>";
        addRow("outer values in a Scan", 16,
               QString("(float[3,2] x, float[2] w) => (y, z) <float[2] k = {1,2}> {y = %1 z = %2}")
                   .arg(scan.arg("k"), scan.arg("w")),
               "SU", "state variable");
        addRow("contrib operators", 17,
               "(float[2] x, float16[2] h) => (a, b) {a = com.microsoft.QuickGelu(x) b = com.microsoft.QuickGelu(h)}",
               "SU", "`float16`");
    }
    void openVino() { checkRow("openvino"); }

    void onnxTf_data() {
        addColumns();
        addRow("a version that was not released", 13,
               "(float[1,2] x) => (z) <int64[1] k = {0}> {y = Relu(x) z = Squeeze(y, k)}", "SU", "at opset 12");
        addRow("an opset that it has not heard of", 20, "(float[2] x) => (z) {z = Relu(x)}", "S", "");
        addRow("names of inputs", 13, R"((float[2] x_1, float[2] "x.1") => (a, b) {a = Relu(x_1) b = Relu("x.1")})",
               "SU", "Rename the input");
        addRow("no broadcasting in a Sum", 13, "(float[2,2] x, float[2] r) => (a, b) {a = Sum(x, x) b = Sum(x, r)}",
               "SU", "Use Add");
        addRow("pads in an initializer", 13,
               "(float[3] x) => (a, b) <int64[2] p = {2,2}> {c = Constant<value=int64[2] {2,2}>() a = Pad(x, c) "
               "b = Pad(x, p)}",
               "SSU", "Constant node");
        addRow("a local function", 13, localFunction(), "SU", "function");
    }
    void onnxTf() { checkRow("onnx-tf"); }

    void theUnreleasedOnnxTfHasMoreVersions() {
        const Document document = documentOf("(float[1,2] x) => (z) <int64[1] k = {0}> {z = Squeeze(x, k)}", 13);
        QVERIFY(assess(document, findTarget("onnx-tf@main")).passes());
    }
};

QTEST_GUILESS_MAIN(ConvertersTest)
#include "converters_test.moc"
