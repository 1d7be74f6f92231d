#include "base/data_file.h"
#include "base/text.h"
#include "documents.h"
#include "ops/function_body.h"
#include "ops/limits.h"

#include <QTemporaryFile>
#include <QTest>

using namespace opscope;
using namespace opscope::testing;

class FoldingTest : public QObject {
    Q_OBJECT

    /// The nodes end in `y`, and may also read `x`, which is not constant, and the matrix `m`.
    static void addRow(const char* name, int opset, const char* constants, const char* nodes, const char* expected) {
        const QString text = fill("g (float[1,S,4] x, bool b) => (y) <int64[2,3] m = {1,2,3,4,5,6}%1 %2> { %3 }",
                                  *constants ? "," : "", constants, nodes);
        QTest::newRow(name) << opset << text << expected;
    }

    static QString constantText(const Value& value) {
        return toText(value.constant ? value.type.text() + ' ' + tensorText(value.constant->loaded(), 64) : "computed");
    }

    static void setConstant(Model& model, const std::string& name, Tensor tensor) {
        model.main().values[model.main().findValue(name)].constant = std::move(tensor);
    }

private slots:
    void folds_data() {
        QTest::addColumn<int>("opset");
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("expected");
        addRow("constant", 18, "", "y = Constant <value_floats=[1.5,2.0]> ()", "float32[2] 1.5, 2");
        addRow("known part of a shape", 18, "", "y = Shape <start=-1> (x)", "int64[1] 4");
        addRow("known size among unknown ones", 18, "int64 i = {2}", "s = Shape (x) d = Mul (s, s) y = Gather (d, i)",
               "int64[] 16");
        addRow("unknown size", 18, "int64 i = {1}", "s = Shape (x) y = Gather (s, i)", "computed");
        addRow("size", 18, "", "y = Size (m)", "int64[] 6");
        addRow("filled", 18, "int64[1] s = {2}", "y = ConstantOfShape <value = int32[1] {7}> (s)", "int32[2] 7, 7");
        addRow("range", 18, "int64 a = {5}, int64 e = {0}, int64 d = {-2}", "y = Range (a, e, d)", "int64[3] 5, 3, 1");
        addRow("the end of a long range", 18, "int64 a = {0}, int64 e = {5000}, int64 d = {1}, int64[1] i = {2}",
               "r = Range (a, e, d) s = Gather (r, i) y = Expand (d, s)", "int64[2] 1, 1");
        addRow("int64 is exact", 18, "int64 a = {9007199254740993}, int64 c = {2}", "y = Add (a, c)",
               "int64[] 9007199254740995");
        addRow("int8 wraps", 18, "int8 a = {100}", "y = Add (a, a)", "int8[] -56");
        addRow("float32 rounds", 18, "float a = {16777216}, float c = {1}", "s = Add (a, c) y = Sub (s, a)",
               "float32[] 0");
        addRow("division truncates", 18, "int64[2] a = {-7, 7}, int64 c = {2}", "y = Div (a, c)", "int64[2] -3, 3");
        addRow("mod follows the divisor", 18, "int64[2] a = {-7, 7}, int64[2] c = {3, -3}", "y = Mod (a, c)",
               "int64[2] 2, -2");
        addRow("fmod", 18, "int64[2] a = {-7, 7}, int64[2] c = {3, -3}", "y = Mod <fmod=1> (a, c)", "int64[2] -1, 1");
        addRow("fmod of what a double rounds", 18, "int64 a = {9007199254740993}, int64 c = {2}",
               "y = Mod <fmod=1> (a, c)", "computed");
        addRow("a square is exact", 18, "int64 a = {3000000001}, int64 c = {2}", "y = Pow (a, c)",
               "int64[] 9000000006000000001");
        addRow("a power out of range", 18, "int32 a = {10}, int32 c = {12}", "y = Pow (a, c)", "computed");
        addRow("a float out of range", 18, "float a = {1e10}", "y = Cast <to=6> (a)", "computed");
        addRow("an omitted bound is finite", 18, "float a = {1}, float z = {0}",
               "i = Div (a, z) c = Clip (i, z) y = Sub (c, c)", "float32[] 0");
        addRow("the largest of NaN", 18, "float[2] a = {1, 0}", "n = Div (a, a) y = ReduceMax (n)", "computed");
        addRow("a short sum rounds each time", 18, "float[3] a = {16777216, 1, -16777216}", "y = ReduceSum (a)",
               "float32[1] 0");
        addRow("so does a running sum", 18, "float[3] a = {16777216, 1, -16777216}, int64 i = {0}, int64 l = {2}",
               "s = CumSum (a, i) y = Gather (s, l)", "float32[] 0");
        addRow("half precision sums in float32", 18, "float a = {60000}",
               "h = Cast <to=10> (a) n = Neg (h) s = Sum (h, h, n) y = Cast <to=7> (s)", "int64[] 60000");
        addRow("old broadcast", 6, "int64[2] r = {10, 20}", "y = Add <broadcast=1, axis=0> (m, r)",
               "int64[2, 3] 11, 12, 13, 24, 25, 26");
        addRow("where", 18, "int64 t = {3}", "g = Greater (m, t) n = Neg (m) y = Where (g, n, t)",
               "int64[2, 3] 3, 3, 3, -4, -5, -6");
        addRow("clip", 18, "int64 l = {2}, int64 h = {4}", "y = Clip (m, l, h)", "int64[2, 3] 2, 2, 3, 4, 4, 4");
        addRow("round to even", 18, "float[3] a = {0.5, 1.5, -2.5}", "y = Round (a)", "float32[3] 0, 2, -2");
        addRow("cast truncates", 18, "float[2] a = {-1.9, 1.9}", "y = Cast <to=6> (a)", "int32[2] -1, 1");
        addRow("cast to float16", 18, "float[4] a = {2049, 2051, 70000, 0.00000003}", "y = Cast <to=10> (a)",
               "float16[4] 2048, 2052, inf, 5.9604645e-08");
        addRow("cast like a computed value", 18, "int64 a = {3}", "y = CastLike (a, x)", "float32[] 3");
        addRow("transpose", 18, "", "y = Transpose (m)", "int64[3, 2] 1, 4, 2, 5, 3, 6");
        addRow("slice backwards", 18, "int64[1] s = {-1}, int64[1] e = {-9}, int64[1] a = {1}, int64[1] d = {-2}",
               "y = Slice (m, s, e, a, d)", "int64[2, 2] 3, 1, 6, 4");
        addRow("slice by attributes", 9, "", "y = Slice <starts=[1], ends=[9]> (m)", "int64[1, 3] 4, 5, 6");
        addRow("uneven split", 18, "", "a, y = Split <axis=1, num_outputs=2> (m)", "int64[2, 1] 3, 6");
        addRow("concat", 18, "int64[2,1] c = {8, 9}", "y = Concat <axis=-1> (c, m)",
               "int64[2, 4] 8, 1, 2, 3, 9, 4, 5, 6");
        addRow("tile", 18, "int64[2] v = {1, 2}, int64[1] r = {2}", "y = Tile (v, r)", "int64[4] 1, 2, 1, 2");
        addRow("pad and crop", 18, "int64[4] p = {-1, 1, 0, 0}, int64 v = {9}", "y = Pad (m, p, v)",
               "int64[1, 4] 9, 4, 5, 6");
        addRow("reflect", 18, "int64[4] p = {0, 2, -1, 1}", "y = Pad <mode=\"reflect\"> (m, p)",
               "int64[1, 6] 3, 2, 1, 2, 3, 2");
        addRow("gather", 18, "int64[2] i = {-1, 0}", "y = Gather <axis=1> (m, i)", "int64[2, 2] 3, 1, 6, 4");
        addRow("gather elements", 18, "int64[1,2] i = {1, 0}", "y = GatherElements (m, i)", "int64[1, 2] 4, 2");
        addRow("gather in batches", 18, "int64[2,1] i = {2, 0}", "y = GatherND <batch_dims=1> (m, i)", "int64[2] 3, 4");
        addRow("scatter", 18, "int64[1,2] i = {1, 1}, int64[1] u = {0}", "y = ScatterND (m, i, u)",
               "int64[2, 3] 1, 2, 3, 4, 0, 6");
        addRow("triangle", 18, "", "y = Trilu <upper=0> (m)", "int64[2, 3] 1, 0, 0, 4, 5, 0");
        addRow("non-zero", 18, "int64[3] v = {3, 0, 1}", "y = NonZero (v)", "int64[1, 2] 0, 2");
        addRow("product", 18, "int64[1] a = {0}", "y = ReduceProd <keepdims=0> (m, a)", "int64[3] 4, 10, 18");
        addRow("maximum by attribute", 11, "", "y = ReduceMax <axes=[-1]> (m)", "int64[2, 1] 3, 6");
        addRow("running sum", 18, "int64 a = {1}", "y = CumSum <exclusive=1, reverse=1> (m, a)",
               "int64[2, 3] 5, 3, 0, 11, 6, 0");
        addRow("matrix product", 18, "float[1,2] a = {1, 2}, float[2,2] c = {3, 4, 5, 6}", "y = MatMul (a, c)",
               "float32[1, 2] 13, 16");
        addRow("quantize", 18, "float[4] a = {-9, 1, 3, 999}, float s = {2}, uint8 z = {1}",
               "y = QuantizeLinear (a, s, z)", "uint8[4] 0, 1, 3, 255");
        addRow("dequantize by axis", 18, "int8[2,2] q = {1, 2, 3, 4}, float[2] s = {0.5, 2}, int8[2] z = {1, -1}",
               "y = DequantizeLinear <axis=0> (q, s, z)", "float32[2, 2] 0, 0.5, 8, 10");
        addRow("dropout", 18, "float[1] a = {2}", "y = Dropout (a)", "float32[1] 2");
        addRow("dropout in training", 18, "float[1] a = {2}, bool t = {1}", "y = Dropout (a, , t)", "computed");
        addRow("random", 18, "float[1] a = {2}", "y = RandomUniformLike (a)", "computed");
        addRow("a loop over constants", 18, "int64 n = {3}, int64[1] one = {1}",
               "e = SequenceEmpty <dtype=7> () "
               "s = Loop (n, , e) <body = l (i, c, v) => (d, w) {"
               "    d = Identity (c) k = Add (i, one) w = SequenceInsert (v, k) }> "
               "y = ConcatFromSequence <axis=0> (s)",
               "int64[3] 1, 2, 3");
        addRow("a loop that may break", 18, "int64 n = {3}",
               "y = Loop (n, , m) <body = l (i, c, v) => (d, w) { d = Not (c) w = Add (v, v) }>", "computed");
    }

    void folds() {
        QFETCH(int, opset);
        QFETCH(QString, text);
        const Document document = documentOf(text, {}, opset);
        QCOMPARE(faultsIn(document), "");
        QTEST(constantText(valueIn(document, "y")), "expected");
    }

    void readsALargeWeightOnlyOnDemand() {
        Model model = modelOf(R"(g (float[64,32] w) => (y) <float two = {2}> {
            t = Transpose (w)  d = Mul (t, two)  y = ReduceSum <keepdims=0> (d) })");
        int reads = 0;
        setConstant(model, "w", Tensor::deferredFloats({64, 32}, [&](std::span<float> into) {
                        ++reads;
                        std::ranges::fill(into, 1.0F);
                    }));
        const Document document = documentOf(std::move(model));
        QCOMPARE(reads, 0);
        QCOMPARE(constantText(valueIn(document, "y")), "float32[] 4096");
    }

    void readsASmallExternalShapeIfItsFileIsThere() {
        QTemporaryFile file;
        QVERIFY(file.open());
        const int64_t sizes[] = {3, 2};
        file.write(reinterpret_cast<const char*>(sizes), sizeof(sizes));
        file.close();
        const auto reshapedBy = [](const QString& path) {
            Model model = modelOf("g (float[6] x, int64[2] s) => (y) { y = Reshape (x, s) }");
            setConstant(model, "s", Tensor::inFile(ElementType::Int64, {2}, {std::make_shared<DataFile>(path)}));
            const Document document = documentOf(std::move(model));
            return faultsIn(document) + typeIn(document, "y");
        };
        QCOMPARE(reshapedBy(file.fileName()), "float32[3, 2]");
        QCOMPARE(reshapedBy(file.fileName() + ".missing"), "float32[n1, n2]");
    }

    void keepsArithmeticOnASplatASplat() {
        const Document document =
            documentOf("g () => (y) <int64[2] s = {9000, 9000}> { z = ConstantOfShape (s) y = Exp (z) }");
        QCOMPARE(valueIn(document, "y").constant->splatValue().value().floats(), std::vector{1.0F});
    }

    void leavesAHugeConstantForRunTime() {
        const Document document = documentOf("g () => (y) <int64[2] s = {99999, 99999}> { y = ConstantOfShape (s) }");
        QCOMPARE(constantText(valueIn(document, "y")), "computed");
        QCOMPARE(typeIn(document, "y"), "float32[99999, 99999]");
        QVERIFY(document.warnings.value(0).contains("was not folded"));
    }

    void boundsTheWorkOfARecipe_data() {
        QTest::addColumn<QString>("step");
        QTest::addColumn<int>("steps");
        QTest::newRow("deep") << "v%2 = Neg (v%1) " << deepestRecipe + 1;
        QTest::newRow("doubling") << "v%2 = Add (v%1, v%1) " << 40;
    }

    void boundsTheWorkOfARecipe() {
        QFETCH(QString, step);
        QFETCH(int, steps);
        QString nodes = "v0 = Range (a, e, d) ";
        for (int i = 0; i < steps; ++i)
            nodes += fill(step, i, i + 1);
        const Document document =
            documentOf(fill("g () => (v%1) <float a = {0}, float e = {2000}, float d = {1}> { %2 }", steps, nodes));
        QVERIFY(valueIn(document, "v9").constant);
        QVERIFY(!valueIn(document, "v" + std::to_string(steps)).constant);
        QVERIFY(document.warnings.value(0).contains("too much work"));
    }

    void expandsABodyWithDefaultAttributes() {
        const Document document = documentOf("g () => (y) <float[2] a = {-1, 1}> { y = HardSigmoid <beta=0.25> (a) }");
        const Graph& graph = document.working.main();
        const Graph body = expandFunctionBody(graph, graph.nodes[0]).value();
        QCOMPARE(body.values[body.outputs[0]].constant.value().floats(), (std::vector{0.25F - 0.2F, 0.25F + 0.2F}));
        QCOMPARE(body.nodes.back().origin, graph.nodes[0].origin);
    }

    void expandsABodyThatDependsOnItsContext() {
        const Document document = documentOf(R"(g (float[2,3] x, float[3] s) => (y, d, z) {
            y, , d = LayerNormalization (x, s, "")  z = Neg (x) })");
        const Graph& graph = document.working.main();
        const Graph body = expandFunctionBody(graph, graph.nodes[0]).value();
        QCOMPARE(body.inputs.at(2), noId);
        QCOMPARE(body.outputs.at(1), noId);
        QCOMPARE(body.values[body.outputs.at(2)].type.text(), "float32[2, 1]");
        QVERIFY(!expandFunctionBody(graph, graph.nodes[1]));
    }
};

QTEST_GUILESS_MAIN(FoldingTest)
#include "folding_test.moc"
