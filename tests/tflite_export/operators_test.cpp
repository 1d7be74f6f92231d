// Operators that LiteRT lacks or means otherwise give what ONNX Runtime gives, in the real LiteRT.
#include "onnx/onnx_text.h"
#include "tflite_export/converted.h"

#include <QTest>

using namespace opscope;
using namespace opscope::testing;

namespace {

/// Each case has the image `x` of 1×4×3×5, the matrix `m` of 3×5, and the int64 matrix `i` that holds -3 to 2.
Converted converted(const QString& constants, const QString& body, const QString& result = "float") {
    const QString text =
        fill(R"(<ir_version: 10, opset_import: ["" : 21]> g (float[1,4,3,5] x, float[3,5] m) => (%1[] y)
        <int64 six = {6}, int64 three = {3}, float thousand = {1000}%2> {
            sine = Sin(m)  spread = Mul(sine, thousand)  whole = Cast<to = 7>(spread)  rest = Mod(whole, six)
            i = Sub(rest, three)  %3 })",
             result, constants.isEmpty() ? QString() : ", " + constants, body);
    return {analyze(std::make_shared<const Model>(parseOnnxText(text.toStdString())))};
}

/// The declaration of a weight with uneven values below 0.5.
QString weight(const char* name, const Dims& dims) {
    QStringList sizes;
    QStringList numbers;
    for (const int64_t size : dims)
        sizes << toText(size);
    for (int64_t index = 0; index < elementCount(dims); ++index)
        numbers << QString::number(std::sin(static_cast<double>(index * index + *name)) / 2, 'f', 3);
    return fill("float[%1] %2 = {%3}", sizes.join(','), name, numbers.join(','));
}

void addCase(const QString& name, const QString& constants, const QString& body, const QString& result = "float") {
    QTest::newRow(qPrintable(name)) << constants << body << result;
}

void addFunctionCases() {
    for (const char* op : {"Asinh", "Atan", "Erf", "Sign", "Round", "Neg", "Abs", "Cos"})
        addCase(op, "", fill("y = %1(x)", op));
    for (const char* op : {"Acos", "Asin", "Atanh", "Tan"})
        addCase(op, "float s = {0.9}", fill("t = Sin(x) u = Mul(t, s) y = %1(u)", op));
    for (const char* op : {"Sinh", "Cosh"})
        addCase(op, "float s = {8}", fill("t = Sin(x) u = Mul(t, s) y = %1(u)", op));
    for (const char* op : {"Sinh", "Asinh", "Atanh", "Erf"})
        addCase(fill("%1 near 0", op), "float s = {0.000001}", fill("t = Sin(x) u = Mul(t, s) y = %1(u)", op));
    addCase("Acosh", "float s = {1.5}", "t = Abs(x) u = Add(t, s) y = Acosh(u)");
    addCase("C's remainder", "int64[5] d = {2, -2, 3, -3, 5}", "y = Mod<fmod = 1>(i, d)", "int64");
    addCase("a cast that overflows", "int64 s = {100}", "t = Mul(i, s) u = Cast<to = 3>(t) y = Cast<to = 1>(u)");
    addCase("bits", "int64[5] d = {6, -2, 3, 9, 5}",
            "a = BitwiseAnd(i, d) o = BitwiseOr(i, d) n = BitwiseNot(o) y = BitwiseXor(a, n)", "int64");
    addCase("logic", "", "a = Less(x, m) b = Cast<to = 9>(i) c = Xor(a, b) d = Not(c) e = Or(d, b) y = Where(e, x, m)");
}

void addReductionCases() {
    for (const char* op : {"ReduceSum", "ReduceMax", "ReduceMin", "ReduceL2", "ReduceLogSumExp"})
        addCase(op, "int64[2] a = {1, -1}", fill("y = %1<keepdims = 0>(x, a)", op));
    addCase("the last of equal extremes", "", "f = Cast<to = 1>(i) y = ArgMax<axis = 1, select_last_index = 1>(f)",
            "int64");
    addCase("the channel of the least", "", "y = ArgMin<axis = 1, keepdims = 0>(x)", "int64");
    addCase("Hardmax", "", "y = Hardmax<axis = 1>(x)");
    addCase("the smallest channels", "int64[1] k = {2}", "y, p = TopK<axis = 1, largest = 0>(x, k)");
    addCase("ranks among ties", "int64[1] k = {3}", "v, y = TopK(i, k)", "int64");
    addCase("CumSum", "int64 a = {2}", "y = CumSum<exclusive = 1, reverse = 1>(x, a)");
    addCase("LpPool", "", "y = LpPool<kernel_shape = [2, 3], strides = [1, 2], pads = [1, 0, 0, 1], p = 3>(x)");
    addCase("LRN", "", "y = LRN<size = 3, alpha = 0.5>(x)");
}

void addMovementCases() {
    addCase("Tile", "int64[4] r = {2, 1, 3, 2}", "y = Tile(x, r)");
    addCase("Trilu", "int64 k = {1}", "y = Trilu<upper = 0>(x, k)");
    addCase("Trilu at a computed diagonal", "", "k = ReduceMin<keepdims = 0>(rest) y = Trilu(x, k)");
    addCase("OneHot", "float[2] v = {-1, 3}, int64 d = {4}", "y = OneHot<axis = 1>(i, d, v)");
    for (const char* mode : {"DCR", "CRD"})
        addCase(mode, "",
                fill(R"(c = Concat<axis = 1>(x, x, x) y = DepthToSpace<blocksize = 2, mode = "%1">(c))", mode));
    addCase("GatherElements", "", "y = GatherElements<axis = 0>(m, i)");
    addCase("GatherND by batch", "int64[3] s = {3, 5, 1}", "t = Reshape(i, s) y = GatherND<batch_dims = 1>(m, t)");
    for (const char* reduction : {"none", "add", "max"})
        addCase(fill("ScatterElements %1", reduction), "",
                fill(R"(y = ScatterElements<axis = 1, reduction = "%1">(m, i, sine))", reduction));
    addCase("ScatterND", "int64[3,3] t = {0, 1, 2, 0, -1, 0, 0, 2, 1}", "y = ScatterND(x, t, m)");
    addCase("ReverseSequence", "int64[5] n = {3, 1, 2, 3, 2}", "y = ReverseSequence(m, n)");
    for (const char* mode : {"linear", "cubic"}) {
        for (const char* padding : {"zeros", "border", "reflection"})
            addCase(fill("GridSample %1 %2", mode, padding), "int64[4] s = {1, 6, 5, 2}, float r = {1.7}",
                    fill(R"(t = Sin(x) u = Mul(t, r) g = Reshape(u, s)
                            y = GridSample<mode = "%1", padding_mode = "%2">(t, g))",
                         mode, padding));
    }
    addCase("STFT", "int64[3] s = {1, 60, 1}, int64 step = {3}, " + weight("w", {8}),
            "t = Reshape(x, s) y = STFT(t, step, w)");
    addCase("DFT and back", "int64[4] s = {2, 5, 3, 2}, int64 a = {1}, int64 n = {7}",
            "t = Reshape(x, s) f = DFT(t, n, a) y = DFT<inverse = 1>(f)");
}

void addLoopCases() {
    addCase("If", "", R"(a = ReduceSum<keepdims = 0>(rest) b = ReduceMax<keepdims = 0>(whole) c = Less(a, b)
        y = If(c) <then_branch = t () => (float[] p) { p = Add(x, m) },
                   else_branch = e () => (float[] q) { q = Identity(x) }>)");
    addCase("a loop that breaks", "int64 n = {9223372036854775807}, bool go = {1}, float half = {0.5}",
            R"(y = Loop(n, go, x) <body = b (int64 k, bool c, float[] v) => (bool d, float[] w) {
                   h = Mul(v, half) w = Add(h, sine) d = Less(k, six) }>)");
    // The first count is written out, and the second is a WHILE.
    for (const int count : {4, 60}) {
        addCase(fill("a loop of %1 that collects", count), fill("int64 n = {%1}, bool go = {1}", count),
                R"(l, y = Loop(n, go, sine) <body = b (int64 k, bool c, float[] v) => (bool d, float[] w, float[] o) {
                       d = Identity(c) f = Cast<to = 1>(k) w = Add(v, sine) o = Mul(w, f) }>)");
        addCase(fill("a scan of %1", count), fill("int64[2] s = {-1, %1}, float[1] z = {0}", count),
                R"(t = Reshape(x, s) f = Sin(t) a = ReduceMax<keepdims = 0>(sine)
                   l, y = Scan(a, f) <num_scan_inputs = 1, scan_input_axes = [1], scan_input_directions = [1],
                       scan_output_axes = [1], body = b (float v, float[] e) => (float w, float[] o) {
                           o = Add(v, e) w = ReduceMin<keepdims = 0>(o) }>)");
        const QString steps = fill("int64[3] s = {%1, 3, -1}, int32[3] n = {%1, 2, 1}, ", count);
        const QString start = "c = Concat<axis = 0>(x, x, x) f = Sin(c) t = Reshape(f, s) ";
        const auto layer = [&](int64_t gates) {
            return QStringList{weight("w", {2, 2 * gates, 60 / count}), weight("r", {2, 2 * gates, 2}),
                               weight("b", {2, 4 * gates}), weight("h", {2, 3, 2}), weight("p", {2, 6})}
                .join(", ");
        };
        const QString settings = R"(hidden_size = 2, direction = "bidirectional")";
        addCase(fill("an LSTM of %1", count), steps + layer(4),
                start + fill("y = LSTM<%1>(t, w, r, b, n, h, h, p)", settings));
        addCase(fill("an LSTM's cell after %1", count), steps + layer(4),
                start + fill("o, l, y = LSTM<%1, clip = 0.4>(t, w, r, b, n)", settings));
        for (const int isLinear : {0, 1})
            addCase(fill("a GRU of %1, form %2", count, isLinear), steps + layer(3),
                    start + fill("y = GRU<%1, linear_before_reset = %2>(t, w, r, b, , h)", settings, isLinear));
        addCase(fill("an RNN of %1", count), steps + layer(1), start + fill("o, y = RNN<%1>(t, w, r)", settings));
    }
}

} // namespace

class OperatorsTest : public QObject {
    Q_OBJECT

private slots:
    void matchesOnnxRuntime_data() {
        QTest::addColumn<QString>("constants");
        QTest::addColumn<QString>("body");
        QTest::addColumn<QString>("result");
        addFunctionCases();
        addReductionCases();
        addMovementCases();
        addLoopCases();
    }

    void matchesOnnxRuntime() {
        QFETCH(QString, constants);
        QFETCH(QString, body);
        QFETCH(QString, result);
        const Converted model = converted(constants, body, result);
        QCOMPARE(model.reasons(), "");
        const double error = model.errorOnce(m_source, m_file);
        QVERIFY2(error < 1e-5, qPrintable(toText(error)));
    }

    void aCarriedValueThatGrowsIsRefused() {
        const Converted model = converted("", R"(y = Loop(three, , m) <body = b (int64 k, bool c, float[] v)
            => (bool d, float[] w) { d = Identity(c) w = Concat<axis = 0>(v, v) }>)");
        QVERIFY(!model.lowered.write);
        QVERIFY2(model.reasons().contains("sizes-vary"), qPrintable(model.reasons()));
    }

private:
    Runner m_source;
    Runner m_file;
};

QTEST_GUILESS_MAIN(OperatorsTest)
#include "operators_test.moc"
