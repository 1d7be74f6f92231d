// Which of LiteRT's operators a model becomes. Each file is also checked against its source, in the real LiteRT.
#include "formats/export_options.h"
#include "formats/tflite/dialect.h"
#include "formats/tflite/export_check.h"
#include "formats/tflite/steps_check.h"
#include "onnx/onnx_text.h"
#include "tflite_export/converted.h"

#include <QTest>

using namespace opscope;
using namespace opscope::testing;
using tflite::Delegate;

#define VERIFY_CHECKED(converted)                                                                                      \
    const Verification verification = (converted).check();                                                             \
    QVERIFY2(verification.outcome == Verification::Outcome::Checked, qPrintable(verification.message))

namespace {

Document textModel(const QString& graph, const ModelOptions& options = {}) {
    const QString text = R"(<ir_version: 10, opset_import: ["" : 21]> g )" + graph;
    return analyze(std::make_shared<const Model>(parseOnnxText(text.toStdString())), options);
}

/// A convolution between grids. `steps` is the type of the activations, and `weights` those of its weights.
Document quantizedConv(const QString& steps, const QString& weights, const QString& after = "y = Identity(d)") {
    return textModel(fill(R"((float[1,2,6,6] x) => (%4[] y)
        <float s = {0.02}, %1 z = {100}, float t = {0.03}, %1 o = {3}, %2, float[3] b = {0.5, -0.25, 0}> {
            q = QuantizeLinear(x, s, z)  a = DequantizeLinear(q, s, z)  k = DequantizeLinear<axis = 0>(w, ws, wz)
            c = Conv(a, k, b)  r = Relu(c)  p = QuantizeLinear(r, t, o)  d = DequantizeLinear(p, t, o)  %3 })",
                          steps, weights, after, after == "y = Identity(p)" ? steps : "float"));
}

constexpr const char* symmetricWeights =
    "int8[3,2,1,1] w = {127, -40, 3, -127, 90, 90}, float[3] ws = {0.01, 0.005, 0.002}, "
    "int8[3] wz = {0, 0, 0}";

constexpr const char* lopsidedWeights =
    "uint8[3,2,1,1] w = {255, 0, 3, 17, 90, 90}, float ws = {0.004}, uint8 wz = {60}";

/// Layers that spread each difference, on scales at which many results are ties. `bias` is that of the second.
Document tiedLayers(const QString& bias) {
    QStringList weights;
    for (int index = 0; index < 4 * 4 * 3 * 3; ++index)
        weights << toText(index * index * 7 % 23 - 11);
    QString body = "q0 = QuantizeLinear(x, s, z) d0 = DequantizeLinear(q0, s, z) k = DequantizeLinear(w, s, o)";
    for (int layer = 1; layer <= 8; ++layer)
        body += fill(" c%1 = Conv<pads = [1,1,1,1]>(d%2, k, %3) q%1 = QuantizeLinear(c%1, s, z) "
                     "d%1 = DequantizeLinear(q%1, s, z)",
                     layer, layer - 1, layer == 2 ? "b" : "none");
    return textModel(fill("(float[1,4,8,8] x) => (float[] d8) <float s = {0.05}, uint8 z = {128}, int8 o = {0}, "
                          "int8[4,4,3,3] w = {%1}, float[4] none = {0,0,0,0}, float[4] b = {0,%2,0,0}> { %3 }",
                          weights.join(','), bias, body));
}

} // namespace

class FormsTest : public QObject {
    Q_OBJECT

private slots:
    void forms_data() {
        QTest::addColumn<QString>("inputs");
        QTest::addColumn<QString>("constants");
        QTest::addColumn<QString>("body");
        QTest::addColumn<QString>("operators");
        const auto row = [](const char* name, const QString& inputs, const QString& constants, const QString& body,
                            const QString& operators) {
            QTest::newRow(name) << inputs << constants << body << operators;
        };
        const QString image = "float[1,4,8,8] x, ";
        row("a batch norm and a ReLU6 go into the convolution", image + "float[6,4,3,3] w, float[6] w1, float[6] p",
            "float lo = {0}, float hi = {6}",
            "c = Conv<pads = [1,1,1,1]>(x, w) n = BatchNormalization(c, w1, w1, w1, p) y = Clip(n, lo, hi)",
            "CONV_2D+RELU6");
        row("PyTorch's padding at stride 2 is not SAME", image + "float[4,1,3,3] w", "",
            "y = Conv<pads = [1,1,1,1], strides = [2,2], group = 4>(x, w)", "PAD DEPTHWISE_CONV_2D");
        row("TensorFlow's is", image + "float[6,2,3,3] w", "int64[8] e = {0,0,0,0,0,0,1,1}",
            "a = Pad(x, e) y = Conv<strides = [2,2], group = 2>(a, w)", "CONV_2D");
        row("a computed bias is added afterwards", image + "float[4,4,1,1] w", "",
            "g = GlobalMaxPool(x) b = Squeeze(g) c = Conv(x, w, b) y = ConvTranspose(c, w, b)",
            "REDUCE_MAX CONV_2D ADD TRANSPOSE_CONV ADD");
        row("a signal", "float[1,4,9] x, float[5,4,3] w", "", "y = Conv<dilations = [2]>(x, w)",
            "RESHAPE TRANSPOSE CONV_2D RESHAPE TRANSPOSE");
        row("a volume", "float[1,2,4,5,6] x, float[3,2,2,3,3] w", "", "y = Conv<pads = [0,1,1,1,1,1]>(x, w)",
            "RESHAPE TRANSPOSE RESHAPE CONV_3D RESHAPE TRANSPOSE RESHAPE");
        row("a transposed convolution", image + "float[4,3,4,4] w, float[3] w1", "",
            "c = ConvTranspose<strides = [2,2], pads = [1,1,1,1]>(x, w, w1) y = Relu(c)", "TRANSPOSE_CONV RELU");
        row("one that is dilated and reaches beyond its kernel", image + "float[4,3,2,2] w, float[3] w1", "",
            "y = ConvTranspose<strides = [3,2], dilations = [2,1], output_padding = [2,1], pads = [1,0,0,0]>(x, w, w1)",
            "TRANSPOSE_CONV SLICE");
        row("a flattened image meets permuted weights", image + "float[5,256] w, float[5] w1", "",
            "f = Flatten(x) y = Gemm<transB = 1>(f, w, w1)", "RESHAPE FULLY_CONNECTED");
        row("so does a channel shuffle", image + "float[3,4,1,1] w", "int64[5] a = {1,2,2,8,8}, int64[4] b = {1,4,8,8}",
            "r = Reshape(x, a) t = Transpose<perm = [0,2,1,3,4]>(r) s = Reshape(t, b) y = Conv(s, w)", "CONV_2D");
        row("squeeze and excite", image + "float[4,4,1,1] w", "",
            "g = GlobalAveragePool(x) c = Conv(g, w) s = Sigmoid(c) y = Mul(x, s)", "MEAN CONV_2D LOGISTIC MUL");
        row("ConvNeXt's permutes vanish, and its gains go into the layer",
            image + "float[4] w1, float[4] w2, float[4,4] w", "",
            "t = Transpose<perm = [0,2,3,1]>(x) n = LayerNormalization(t, w1, w2) m = MatMul(n, w) g = Mul(m, w1) "
            "u = Transpose<perm = [0,3,1,2]>(g) y = Add(u, x)",
            "MEAN SUB MUL MEAN ADD RSQRT MUL FULLY_CONNECTED ADD");
        row("a GELU that is spelt out", "float[2,5] x", "float r = {1.4142135}, float one = {1}, float h = {0.5}",
            "a = Div(x, r) e = Erf(a) b = Add(e, one) c = Mul(x, b) y = Mul(c, h)", "GELU");
        row("a hard swish that is", "float[2,5] x", "", "h = HardSigmoid<alpha = 0.16666667>(x) y = Mul(x, h)",
            "HARD_SWISH");
        row("attention from five axes", "float[1,6,8] x, float[8,24] w",
            "int64[5] a = {1,6,3,2,4}, int64 i = {0}, int64 j = {1}, int64 l = {-1}, float s = {0.3}",
            "m = MatMul(x, w) r = Reshape(m, a) t = Transpose<perm = [2,0,3,1,4]>(r) q = Gather(t, i) k = Gather(t, j) "
            "v = Gather(t, l) f = Transpose<perm = [0,1,3,2]>(k) g = MatMul(q, f) h = Mul(g, s) n = Softmax(h) "
            "o = MatMul(n, v) y = Flatten(o)",
            "FULLY_CONNECTED RESHAPE FULLY_CONNECTED RESHAPE FULLY_CONNECTED RESHAPE TRANSPOSE TRANSPOSE BATCH_MATMUL "
            "SOFTMAX TRANSPOSE BATCH_MATMUL RESHAPE");
        const QString alone = "float[1,4,8,8] x";
        row("a batch norm on its own is one pass", image + "float[4] w1, float[4] p", "",
            "n = BatchNormalization(x, w1, w1, w1, p) y = Relu(n)", "DEPTHWISE_CONV_2D+RELU");
        row("a dense block goes on from what it has joined", alone, "",
            "a = Tanh(x) b = Sigmoid(x) y2 = Concat<axis = 1>(x, a, x, a, x) y = Concat<axis = 1>(x, a, x, a, x, b)",
            "TANH LOGISTIC CONCATENATION CONCATENATION");
        row("an average that does not count its padding", alone, "",
            "y = AveragePool<kernel_shape = [3,3], pads = [1,1,1,1]>(x)", "AVERAGE_POOL_2D");
        row("one that does", alone, "",
            "y = AveragePool<kernel_shape = [3,3], pads = [1,1,1,1], count_include_pad = 1>(x)", "PAD AVERAGE_POOL_2D");
        row("one that does not, and is not SAME", alone, "",
            "y = AveragePool<kernel_shape = [3,3], pads = [1,1,1,1], strides = [2,2]>(x)", "PAD AVERAGE_POOL_2D MUL");
        row("zeros pad a maximum only after a ReLU", alone, "",
            "r = Relu(x) y = MaxPool<kernel_shape = [3,3], pads = [1,1,1,1], strides = [2,2]>(r) "
            "y2 = MaxPool<kernel_shape = [3,3], pads = [1,1,1,1], strides = [2,2]>(x)",
            "RELU PAD MAX_POOL_2D PADV2 MAX_POOL_2D");
        row("a resize that LiteRT has", alone, "float[4] s = {1,1,2,3}", R"(y = Resize<mode = "linear">(x, "", s))",
            "RESIZE_BILINEAR");
        row("one that it lacks", "float[1,1,2,8] x", "float[4] s = {1,1,1,2}",
            R"(y = Resize<mode = "cubic">(x, "", s))", "GATHER MUL GATHER MUL ADD GATHER MUL ADD GATHER MUL ADD");
        row("a step, for XNNPACK", "float[3,8] x", "int64[1] a = {1}, int64[1] b = {8}, int64[1] c = {2}",
            "y = Slice(x, a, b, a, c)", "RESHAPE SLICE RESHAPE");
        row("an input that is an output, twice", "float[2,3] x", "", "y = Identity(x) y2 = Identity(x)",
            "RESHAPE RESHAPE");
        row("a sequence of a constant length", "float[2,4] x", "int64 n = {2}, int64 i = {0}, int64 j = {-1}",
            "s = SplitToSequence<axis = 1>(x, n) a = SequenceAt(s, i) b = SequenceAt(s, j) y = Mul(a, b)",
            "SLICE SLICE MUL");
        row("a mirrored signal gets the axes that the GPU needs", "float[1,9] x", "int64[4] e = {0,2,0,3}",
            R"(y = Pad<mode = "reflect">(x, e))", "RESHAPE MIRROR_PAD RESHAPE");
        row("a rule stands in for a lowering", "float[2,3] x, float[3,4] w", "",
            R"(y = Einsum<equation = "ij,jk->ik">(x, w))", "FULLY_CONNECTED");
    }

    void forms() {
        QFETCH(QString, inputs);
        QFETCH(QString, constants);
        QFETCH(QString, body);
        const Converted converted(smallModel(inputs, constants, body));
        VERIFY_CHECKED(converted);
        QTEST(converted.operators(), "operators");
    }

    void negativeIndicesCountFromTheEnd() {
        const Converted converted(
            textModel(R"((int64[2,2] i) => (float[] y) <float[3,2] t = {1,2,3,4,5,6}, int64 n = {3}> {
            j = Sub(i, n)  y = Gather(t, j) })"));
        QCOMPARE(converted.lowered.summary.inputs[0].type, ElementType::Int32);
        QVERIFY(converted.lowered.summary.warnings.join(' ').contains("`i`"));
        VERIFY_CHECKED(converted);
    }

    void refusals_data() {
        QTest::addColumn<QString>("graph");
        QTest::addColumn<QString>("code");
        QTest::newRow("a large int64") << "(int64[2] x) => (int64[2] y) <int64 c = {4294967296}> { y = Add(x, c) }"
                                       << "beyond-int32";
        QTest::newRow("an open size") << "(float[1,n] x) => (float[] y) { y = Relu(x) }" << "port-not-static";
        QTest::newRow("a computed shape, whatever is declared")
            << "(float[6] x, int64[2] s) => (float[2,3] y) { y = Reshape(x, s) }" << "not-constant";
        QTest::newRow("a float64 input") << "(double[2] x) => (double[2] y) { y = Add(x, x) }" << "float64-input";
        QTest::newRow("a large float64")
            << "(float[2] x) => (double[2] y) <double c = {1e300}> { d = Cast<to = 11>(x) y = Add(d, c) }"
            << "beyond-float32";
        QTest::newRow("uint32") << "(uint32[2] x) => (uint32[2] y) { y = Add(x, x) }" << "type-not-supported";
    }

    void refusals() {
        QFETCH(QString, graph);
        QFETCH(QString, code);
        const Converted converted(textModel(graph));
        QVERIFY(!converted.lowered.write);
        QVERIFY2(converted.reasons().contains(code), qPrintable(converted.reasons()));
    }

    void smallIntegersOverflowAsInOnnx() {
        VERIFY_CHECKED(Converted(textModel("(uint8[64] x) => (uint8[64] y) <uint8 c = {255}> { y = Add(x, c) }")));
    }

    void portsAndVersions() {
        const Converted converted(
            smallModel("float[1,4,5,6] x, float[2,2,1,1] w", "", "y = Conv<group = 2>(x, w) y2 = Flatten(y)"));
        QCOMPARE(converted.lowered.summary.inputs[0].shape, (Dims{1, 5, 6, 4}));
        QCOMPARE(converted.lowered.summary.outputs[1].shape, (Dims{1, 60}));
        const EntryPoint& signature = converted.model().signatures.at(0);
        QCOMPARE(signature.name + signature.inputs[0].first + signature.outputs[1].first, "serving_defaultxy2");
        QCOMPARE(converted.model().main().nodes[0].opset, 6);
        QCOMPARE(converted.model().metadata, (Metadata{{"min_runtime_version", "2.9.0"}}));
    }

    void anAttentionMapIsNoImage() {
        const Converted converted(
            smallModel("float[2,5,3] x", "int64[4] s = {1,2,5,5}",
                       "t = Transpose<perm = [0,2,1]>(x) m = MatMul(x, t) n = Softmax(m) y = Reshape(n, s)"));
        QCOMPARE(converted.lowered.summary.outputs.at(0).shape, (Dims{1, 2, 5, 5}));
        VERIFY_CHECKED(converted);
    }

    void anOpenBatchStaysOpenWhereAsked() {
        const QString graph = R"((float[n,2,3,3] x) => (float[] y)
            <float[1,2,2,2] w = {1,2,3,4,5,6,7,8}, int64[1] zero = {0}, int64[1] rest = {-1}, int64[1] two = {2},
             int64[1] one = {1}> {
                c = Conv(x, w)  s = Shape<end = 1>(c)  t = Concat<axis = 0>(s, rest)  r = Reshape(c, t)
                y = Slice(r, zero, two, one) })";
        const Converted converted(textModel(graph, {.keepSymbolicBatch = true}), Delegate::None,
                                  {{dynamicBatchOption, {}}});
        QCOMPARE(converted.lowered.summary.outputs.at(0).shape, (Dims{-1, 2}));
        VERIFY_CHECKED(converted);

        const Converted cut(textModel("(float[n,2] x) => (float[] y) <int64 i = {-1}> { y = Gather(x, i) }",
                                      {.keepSymbolicBatch = true}),
                            Delegate::None, {{dynamicBatchOption, {}}});
        QVERIFY(cut.reasons().contains("needs-fixed-batch"));
    }

    void float16Weights() {
        const Converted converted(smallModel("float[1,4,8,8] x, float[6,4,3,3] w", "", "y = Conv(x, w)"),
                                  Delegate::None, {{tflite::float16Option, {}}});
        QCOMPARE(converted.operators(), "DEQUANTIZE CONV_2D");
        VERIFY_CHECKED(converted);
    }

    void quantized_data() {
        QTest::addColumn<QString>("steps");
        QTest::addColumn<QString>("after");
        QTest::addColumn<QString>("operators");
        QTest::newRow("int8") << "int8" << "y = Identity(d)" << "QUANTIZE CONV_2D+RELU DEQUANTIZE";
        QTest::newRow("uint8") << "uint8" << "y = Identity(d)" << "QUANTIZE CONV_2D+RELU DEQUANTIZE";
        QTest::newRow("a uint8 port") << "uint8" << "y = Identity(p)" << "QUANTIZE CONV_2D+RELU QUANTIZE";
        QTest::newRow("two grids meet")
            << "int8"
            << "j = Concat<axis = 1>(d, a) u = QuantizeLinear(j, t, o) y = DequantizeLinear(u, t, o)"
            << "QUANTIZE CONV_2D+RELU QUANTIZE CONCATENATION DEQUANTIZE";
        QTest::newRow("a hard sigmoid")
            << "int8"
            << "j = HardSigmoid(d) u = QuantizeLinear(j, s, o) y = DequantizeLinear(u, s, o)"
            << "QUANTIZE CONV_2D+RELU MUL ADD+RELU6 MUL DEQUANTIZE";
    }

    void quantized() {
        QFETCH(QString, steps);
        QFETCH(QString, after);
        const Converted converted(quantizedConv(steps, symmetricWeights, after));
        QCOMPARE(converted.reasons(), "");
        VERIFY_CHECKED(converted);
        QTEST(converted.operators(), "operators");
    }

    void int8WeightsKeepTheirSteps() {
        const Converted converted(quantizedConv("int8", symmetricWeights));
        const Graph& graph = converted.model().main();
        const Node& layer = graph.nodes.at(1);
        QCOMPARE(layer.opset, 3);
        QCOMPARE(graph.values[layer.inputs[1]].constant->ints(), (Dims{127, -40, 3, -127, 90, 90}));
        QCOMPARE(graph.values[layer.inputs[2]].quantization->scales,
                 (std::vector{0.01F * 0.02F, 0.005F * 0.02F, 0.002F * 0.02F}));
    }

    void lopsidedWeightsKeepTheirValuesAsUint8() {
        const Converted converted(quantizedConv("uint8", lopsidedWeights));
        QCOMPARE(converted.reasons(), "");
        QCOMPARE(converted.operators(), "QUANTIZE CONV_2D+RELU DEQUANTIZE");
        const Graph& graph = converted.model().main();
        QCOMPARE(graph.values[graph.nodes.at(1).inputs[1]].constant->ints(), (Dims{255, 0, 3, 17, 90, 90}));
        VERIFY_CHECKED(converted);
    }

    void soDoesTheLowestStep() {
        const Converted converted(
            quantizedConv("int8", "int8[3,2,1,1] w = {-128, 0, 3, 17, 90, 90}, float ws = {0.004}, int8 wz = {0}"));
        const Graph& graph = converted.model().main();
        QCOMPARE(graph.values[graph.nodes.at(1).inputs[1]].constant->ints(), (Dims{0, 128, 131, 145, 218, 218}));
        VERIFY_CHECKED(converted);
    }

    void uint8MeetsInt8() {
        const Converted converted(quantizedConv(
            "int8", lopsidedWeights, "j = HardSwish(d) u = QuantizeLinear(j, t, o) y = DequantizeLinear(u, t, o)"));
        QCOMPARE(converted.operators(), "QUANTIZE CONV_2D+RELU QUANTIZE HARD_SWISH DEQUANTIZE");
        VERIFY_CHECKED(converted);
    }

    void forMicroTheyAreRoundedAgainAndSaySo() {
        const Converted converted(quantizedConv("uint8", lopsidedWeights), Delegate::Micro);
        QVERIFY(converted.reasons().startsWith("weights-requantized"));
        VERIFY_CHECKED(converted);
    }

    void stepsAreCheckedLayerByLayer() {
        const Converted converted(tiedLayers("0"));
        VERIFY_CHECKED(converted);
        const auto byLayer = [&](const Document& source) {
            const auto file = tflite::runnableExport(source, converted.lowered.judgement.lowered, {});
            return tflite::verifySteps(source, *file, {}, {}).value_or(Verification()).outcome;
        };
        QCOMPARE(byLayer(converted.document), Verification::Outcome::Checked);
        // Five steps in one channel of one layer.
        QVERIFY(byLayer(tiedLayers("0.25")) != Verification::Outcome::Checked);
    }

    void aQuantizedModelAsFloat() {
        const Converted converted(quantizedConv("int8", symmetricWeights), Delegate::None, {{floatOption, {}}});
        QVERIFY(!converted.operators().contains("QUANTIZE"));
        VERIFY_CHECKED(converted);
    }

    void theCheckSeesAnotherModel() {
        Converted converted(smallModel("float[1,2,4,4] x", "", "y = Relu(x)"));
        converted.document = smallModel("float[1,2,4,4] x", "", "y = Tanh(x)");
        QCOMPARE(converted.check().outcome, Verification::Outcome::Mismatch);
        converted.document = smallModel("float[1,2,4,5] x", "", "y = Relu(x)");
        QCOMPARE(converted.check().outcome, Verification::Outcome::Mismatch);
    }
};

QTEST_GUILESS_MAIN(FormsTest)
#include "forms_test.moc"
