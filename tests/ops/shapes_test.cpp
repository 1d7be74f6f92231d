#include "base/text.h"
#include "documents.h"

#include <QTest>

using namespace opscope;
using namespace opscope::testing;

class ShapesTest : public QObject {
    Q_OBJECT

    /// The nodes end in `y`, whose type is not declared.
    static void addRow(const char* name, int opset, const char* inputs, const char* constants, const char* nodes,
                       const char* expected) {
        QTest::newRow(name) << opset << fill("g (%1) => (y) <%2> { %3 }", inputs, constants, nodes) << expected;
    }

    static void addColumns() {
        QTest::addColumn<int>("opset");
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("expected");
    }

private slots:
    void infersTypes_data() {
        addColumns();
        addRow("conv", 18, "float[N,4,9,8] x, float[6,2,3,3] w", "",
               "y = Conv <group=2, strides=[2,1], dilations=[1,2], pads=[1,0,0,1]> (x, w)", "float32[N, 6, 4, 5]");
        addRow("conv keeps a symbol", 18, "float[1,3,H,W] x, float[8,3,3,3] w", "", "y = Conv <pads=[1,0,1,0]> (x, w)",
               "float32[1, 8, H, W - 2]");
        addRow("transposed conv", 18, "float[1,4,5,5] x, float[4,3,3,3] w", "",
               "y = ConvTranspose <group=2, strides=[2,2], pads=[1,1,1,1], output_padding=[1,0]> (x, w)",
               "float32[1, 6, 10, 9]");
        addRow("ceil_mode starts no window in the padding", 12, "float[1,1,5,6] x", "",
               "y = MaxPool <kernel_shape=[2,3], strides=[2,2], pads=[1,0,1,0], ceil_mode=1> (x)",
               "float32[1, 1, 3, 3]");
        addRow("resize multiplies in float32", 13, "float[1,1,10,3] x", "float[4] s = {1, 1, 0.7, 2}",
               "y = Resize (x, , s)", "float32[1, 1, 7, 6]");
        addRow("upsample", 7, "float[1,1,4,4] x", "", "y = Upsample <scales=[1.0,1.0,2.0,1.5]> (x)",
               "float32[1, 1, 8, 6]");
        addRow("opset 1 arithmetic", 1, "float[2,3] x, float[3] b", "", "s = Add <broadcast=1> (x, b) y = Relu (s)",
               "float32[2, 3]");
        addRow("opset 1 reshape, concat and pad", 1, "float[2,6] x", "",
               "r = Reshape <shape=[-1,4]> (x) c = Concat (r, r) y = Pad <paddings=[0,1,0,1]> (c)", "float32[3, 10]");
        addRow("opset 1 cast", 1, "float[2] x", "", "y = Cast <to=\"INT32\"> (x)", "int32[2]");
        addRow("comparisons before opset 16", 15, "float[N,1] x, float[3] b", "",
               "g = GreaterOrEqual (x, b) l = LessOrEqual (x, b) y = And (g, l)", "bool[N, 3]");
        addRow("opset 9 compress", 9, "float[2,3] x, bool[3] c", "", "y = Compress <axis=1> (x, c)", "float32[2, n1]");
        addRow("dropped operator", 7, "float[1,3,4,4] x", "", "y = ImageScaler (x)", "float32[1, 3, 4, 4]");
        addRow("one-sided by default", 17, "float[1,128,1] x", "int64 step = {8}, int64 length = {16}",
               "y = STFT (x, step, , length)", "float32[1, 15, 9, 2]");
        addRow("symbols pass through shape arithmetic", 18, "float[B,S,12] x",
               "int64[2] front = {0, 1}, int64[2] heads = {-1, 4}",
               "s = Shape (x) f = Gather (s, front) t = Concat <axis=0> (f, heads) y = Reshape (x, t)",
               "float32[B, S, 3, 4]");
        addRow("a size is never -1", 18, "float[B,S] x, float[1,1] m", "int64 open = {-1}, int64 one = {1}",
               "s = Shape (x) e = Equal (s, open) t = Where (e, one, s) y = Expand (m, t)", "float32[B, S]");
        addRow("range up to a symbol", 18, "float[B,S] x", "int64 zero = {0}, int64 one = {1}",
               "s = Shape (x) n = Gather (s, one) y = Range (zero, n, one)", "int64[S]");
        addRow("slice keeps the other axes", 18, "float[4,5] x, int64[1] end", "int64[1] zero = {0}",
               "y = Slice (x, zero, end, zero)", "float32[n1, 5]");
        addRow("a question mark is no symbol", 18, "float[\"?\",\"?\"] x, float[\"?\"] z", "int64[1] open = {-1}",
               "s = Shape (z) t = Concat <axis=0> (s, open) y = Reshape <allowzero=1> (x, t)",
               "float32[z_0, (x_0*x_1) // z_0]");
        addRow("branches", 18, "bool c, float[2,3] a, float[2,4] b", "",
               "y = If (c) <then_branch = t () => (p) { p = Relu (a) }, else_branch = e () => (q) { q = Neg (b) }>",
               "float32[2, n1]");
        addRow("a loop keeps a steady shape", 18, "float[2,3] x", "int64 n = {5}, bool yes = {1}",
               "z, y = Loop (n, , x) <body = b (i, c, v) => (d, w, s) { d = Identity (c) w = Relu (v) s = Neg (v) }>",
               "float32[5, 2, 3]");
        addRow("a loop forgets a growing size", 18, "float[2,3] x", "int64 n = {5}, bool yes = {1}",
               "y = Loop (n, , x) <body = b (i, c, v) => (d, w) { d = Identity (c) w = Concat <axis=0> (v, x) }>",
               "float32[n2, 3]");
        addRow("a loop may break", 18, "float[2] x, bool go", "int64 n = {5}, bool yes = {1}",
               "y = Loop (n, yes) <body = b (i, c) => (d, s) { d = Identity (go) s = Neg (x) }>", "float32[n1, 2]");
        addRow("a loop counts in the declared rank", 18, "float[2] x", "int64 n = {5}, bool yes = {1}",
               "y = Loop (n, yes) <body = b (int64[1] i, c) => (d, s) { d = Identity (c) s = Neg (i) }>",
               "int64[5, 1]");
        addRow("scan", 18, "float[3] a, float[7,3] x", "",
               "z, y = Scan (a, x) <num_scan_inputs=1, body = b (s, r) => (t, u) { t = Add (s, r) u = Neg (t) }>",
               "float32[7, 3]");
        addRow("a foreign operator has its declared type", 18, "float[2] x", "float[4,5] f",
               "f = local.Unknown (x) y = Transpose (f)", "float32[5, 4]");
        addRow("an unknown input is no fault", 18, "float[2] x", "", "f = local.Unknown (x) y = Softmax (f)",
               "undefined");
    }

    void infersTypes() {
        QFETCH(int, opset);
        QFETCH(QString, text);
        const Document document = documentOf(text, {.keepSymbolicBatch = true}, opset);
        QCOMPARE(faultsIn(document), "");
        QTEST(typeIn(document, "y"), "expected");
    }

    void faultsAMalformedNode_data() {
        addColumns();
        addRow("zero stride", 18, "float[1,1,4,4] x", "", "y = MaxPool <kernel_shape=[2,2], strides=[0,1]> (x)",
               "`strides` is `0, 1`");
        addRow("huge block", 18, "float[1,4,2,2] x", "", "y = DepthToSpace <blocksize=4294967296> (x)", "`blocksize`");
        addRow("huge axis", 18, "float[2,3] x, float[3] s", "", "y, m, d = LayerNormalization <axis=2147483648> (x, s)",
               "`axis`");
        addRow("a flag that runtimes read differently", 18, "float[2] x", "",
               "y = ReduceSum <noop_with_empty_axes=2> (x)", "between 0 and 1");
        addRow("no depth", 18, "int64[2] x", "int64[0] d = {}, float[2] v = {0, 1}", "y = OneHot (x, d, v)",
               "one number");
        addRow("endless parts", 18, "float[4] x", "", "y, z = Split <num_outputs=2147483647> (x)", "`num_outputs`");
        addRow("endless scans", 18, "float[4] x", "",
               "y = Scan <num_scan_inputs=2147483647, body = b (float a) => (float r) { r = Neg (a) }> (x)",
               "between 1 and 1");
        addRow("ellipses of two lengths", 18, "float[5] x, float[1,1,5] w", "",
               R"(y = Einsum <equation="a...,...b"> (x, w))", "equation");
        addRow("a label from nowhere", 18, "float x", "", R"(y = Einsum <equation="->a"> (x))", "equation");
        addRow("neither scales nor sizes", 18, "float[4] x", "", "y = Resize (x)", "`scales`");
        addRow("empty parts", 18, "float[3,6] x", "int64 n = {0}", "y = SplitToSequence (x, n)", "length 0");
        addRow("endless shape", 18, "int64[4611686018427387904] s", "", "y = ConstantOfShape (s)", "the limit is 64");
        addRow("endless sizes", 18, "float[4] x, int64[4294967296] s", "", "y = Resize (x, , , s)", "the limit is 64");
        addRow("rank", 18, "float[4] x, float[1,1,1] w", "", "y = Conv (x, w)", "`X` is float32[4]");
        addRow("channels", 18, "float[1,3,4,4] x, float[8,4,1,1] w", "", "y = Conv (x, w)", "do not fit the input");
        addRow("window", 18, "float[1,1,2,2] x, float[1,1,3,3] w", "", "y = Conv <strides=[2,2]> (x, w)",
               "A window of 3");
        addRow("count", 18, "float[2,3] x", "int64[2] s = {1, 4}", "y = Reshape (x, s)", "reshaped to [1, 4]");
        addRow("types", 18, "float[2] x, int64[2] n", "", "y = Add (x, n)", "float32 and int64");
        addRow("inputs", 18, "float[2] x", "", "y = Add (x)", "number of inputs is 1");
        addRow("missing attribute", 18, "float[2] x", "", "y = Cast (x)", "needs the attribute `to`");
        addRow("kind of attribute", 18, "float[2] x", "", "y = Softmax <axis=1.5> (x)", "`axis` is `1.5`");
        addRow("broadcast", 18, "float[2] x, float[3] z", "", "y = Mul (x, z)", "Incompatible dimensions");
        addRow("index", 18, "", "int64[2] v = {1, 2}, int64 i = {2}", "y = Gather (v, i)", "index 2");
        addRow("division", 18, "", "int64 v = {1}, int64 z = {0}", "y = Div (v, z)", "divided by zero");
        addRow("only the first node", 18, "float[2] x", "", "a = Add (x) b = Relu (a) y = MatMul (b, x)", "Add");
    }

    void faultsAMalformedNode() {
        QFETCH(int, opset);
        QFETCH(QString, text);
        QFETCH(QString, expected);
        const Document document = documentOf(text, {}, opset);
        QCOMPARE(document.faults.size(), 1);
        QVERIFY2(faultsIn(document).contains(expected), qPrintable(faultsIn(document)));
    }

    void prefersTheInferredShapeAndWarns() {
        const Document document = documentOf("g (float[2,3] x) => (float[2,4] y) { y = Relu (x) }");
        QCOMPARE(typeIn(document, "y"), "float32[2, 3]");
        QCOMPARE(document.warnings,
                 {"`y` is declared as float32[2, 4] but computed as float32[2, 3]; the latter is used."});
    }

    void showsADeclaredSizeButDoesNotFoldIt() {
        const Document document = documentOf(R"(g (float[2] x) => (y) <float[4,5] f> {
            f = local.Unknown (x)  s = Shape (f)  y = ConstantOfShape (s) })");
        QCOMPARE(typeIn(document, "y"), "float32[4, 5]");
        QVERIFY(!valueIn(document, "s").constant && !valueIn(document, "y").constant);
    }

    void ignoresADeclaredSizeThatVaries() {
        const Document document = documentOf(R"(g (float[?,3] x) => (y) <float[1,3] r, int64[2,3] n> {
            r = Relu (x)  n = NonZero (r)  y = Transpose (n) })",
                                             {.keepSymbolicBatch = true});
        QCOMPARE(typeIn(document, "r"), "float32[x_0, 3]");
        QCOMPARE(typeIn(document, "y"), "int64[n1, 2]");
    }

    void showsASymbolThatInputsShare() {
        const Document document =
            documentOf("g (float[B,S] x, float[B,S] m) => (y) { y = Add (x, m) }", {.keepSymbolicBatch = true});
        QCOMPARE(typeIn(document, "y"), "float32[B, S]");
    }

    void givesADeclaredSymbolItsSize() {
        const Document document = documentOf("g (float[N,3] x) => (float[N,7] y) { y = local.Unknown (x) }");
        QCOMPARE(typeIn(document, "y"), "float32[1, 7]");
    }

    void distrustsDeclaredSizesOnceAnInputIsOverridden() {
        const Document document =
            documentOf("g (float[1,3] x) => (float[1,3] y, float[1,3] z) { y = Relu (x) z = local.Unknown (x) }",
                       {.inputShapes = {{"x", {1, 5}}}});
        QCOMPARE(typeIn(document, "y"), "float32[1, 5]");
        QCOMPARE(typeIn(document, "z"), "float32[?, ?]");
        QCOMPARE(document.warnings, QStringList());
    }
};

QTEST_GUILESS_MAIN(ShapesTest)
#include "shapes_test.moc"
