// What converts computes what the model computes, above all where converters are known to go wrong.
#include "daq/small_models.h"

#include <QTest>

#include <set>

using namespace opscope;
using namespace opscope::testing;

namespace {

struct Case {
    const char* name;
    int api; ///< The lowest level that takes it.
    const char* inputs;
    const char* constants;
    const char* body;
    int opset = 17;
};

#define IMAGE "float[2,3,7,6] x"

const auto cases = std::to_array<Case>({
    {"Relu after a result with a second reader", 27, IMAGE ", float[3,3,1,1] w", "",
     "c = Conv(x, w) r = Relu(c) y = Add(r, c)"},
    {"Relu after a result that is an output", 27, IMAGE ", float[3,3,1,1] w", "", "y2 = Conv(x, w) y = Relu(y2)"},
    {"Relu after a reshaped result that is an output", 27, "float[1,6] x, float[6,4] w", "int64[1] s = {4}",
     "m = MatMul(x, w) y2 = Reshape(m, s) y = Relu(m)"},
    {"asymmetric pads", 27, IMAGE ", float[4,3,3,3] w", "", "y = Conv<pads=[0,1,2,0]>(x, w)"},
    {"pads beyond the kernel", 27, IMAGE ", float[4,3,1,2] w", "", "y = Conv<pads=[1,3,2,0]>(x, w)"},
    {"unequal strides", 27, IMAGE ", float[4,3,3,2] w, float[4] wb", "", "y = Conv<strides=[2,3]>(x, w, wb)"},
    {"SAME_UPPER", 27, IMAGE ", float[4,3,2,3] w", "", R"(y = Conv<auto_pad="SAME_UPPER", strides=[1,2]>(x, w))"},
    {"SAME_LOWER", 27, IMAGE ", float[4,3,2,3] w", "", R"(y = Conv<auto_pad="SAME_LOWER", strides=[1,2]>(x, w))"},
    {"dilation with stride", 27, IMAGE ", float[4,3,3,2] w", "",
     "y = Conv<dilations=[2,3], strides=[2,1], pads=[2,1,1,2]>(x, w)"},
    {"depthwise without a bias", 27, IMAGE ", float[6,1,3,3] w", "", "y = Conv<group=3>(x, w)"},
    {"groups", 27, "float[1,6,5,4] x, float[4,3,3,3] w, float[4] wb", "",
     "c = Conv<group=2, pads=[1,1,1,1]>(x, w, wb) y = Relu(c)"},
    {"one spatial axis", 28, "float[2,3,9] x, float[4,3,3] w", "", "y = Conv<strides=[2], pads=[1,0]>(x, w)"},
    {"computed weights", 27, IMAGE ", float[4,3,2,2] k", "", "y = Conv(x, k)"},
    {"ConvTranspose", 28, IMAGE ", float[3,2,3,4] w, float[2] wb", "",
     "y = ConvTranspose<strides=[2,3], pads=[1,0,0,2], output_padding=[1,0]>(x, w, wb)"},
    {"ConvTranspose with phases that have no tap", 28, IMAGE ", float[3,1,2,1] w", "",
     "y = ConvTranspose<strides=[4,2], dilations=[2,1], group=3>(x, w)"},
    {"Flatten of a map before Gemm", 27, "float[2,3,4,5] x, float[7,60] w, float[7] wb", "",
     "f = Flatten(x) y = Gemm<transB=1>(f, w, wb)"},
    {"Reshape of a map before MatMul", 27, "float[1,3,4,5] x, float[60,7] w", "int64[2] s = {1, -1}",
     "f = Reshape(x, s) y = MatMul(f, w)"},
    {"an input that is transposed, and also split elsewhere", 28, "float[6,4] x", "int64[2] s = {4, 6}",
     "t = Transpose(x) r = Reshape(x, s) y2 = Softmax(r) y = Softmax(t)"},
    {"Flatten as the output", 27, "float[1,3,4,5] x", "", "y = Flatten(x)"},
    {"Gemm with alpha and beta", 27, "float[2,5] x, float[5,3] w, float[2,1] wb", "",
     "y = Gemm<alpha=0.5, beta=-2.0>(x, w, wb)"},
    {"Gemm with transA", 28, "float[5,2] x, float[5,3] w", "", "y = Gemm<transA=1>(x, w)"},
    {"MatMul of computed batches", 28, "float[2,3,4,5] x, float[3,5,2] k", "", "y = MatMul(x, k)"},
    {"MatMul with the constant first", 28, "float[2,5,3] x, float[4,5] w", "", "y = MatMul(w, x)"},
    {"per-channel constants", 27, IMAGE ", float[3,1,1] w, float[1,3,1,1] w2", "", "a = Add(x, w) y = Mul(a, w2)"},
    {"a constant along the width", 27, "float[1,3,3,3] x, float[3] w", "", "y = Add(x, w)"},
    {"a constant along the width after Conv", 27, "float[1,3,3,3] x, float[3,3,1,1] w, float[3] w2", "",
     "c = Conv(x, w) y = Mul(c, w2)"},
    {"a constant PRelu slope", 27, IMAGE ", float[3,1,1] w", "", "y = PRelu(x, w)"},
    {"the small operand first", 27, IMAGE ", float[2,3,1,1] s", "", "m = Mul(s, x) y = Sub(s, m)"},
    {"a constant minus an image", 27, IMAGE ", float[3,1,1] w", "", "y = Sub(w, x)"},
    {"both operands stretch", 27, "float[1,3,4,1] x, float[2,1,1,5] z", "", "y = Sub(x, z)"},
    {"Softmax over the channels", 27, IMAGE, "", "y = Softmax<axis=1>(x)"},
    {"Softmax over the width", 28, IMAGE, "", "y = Softmax<axis=-1>(x)"},
    {"Softmax over all later axes", 28, IMAGE, "", "y = Softmax<axis=2>(x)", 11},
    {"Concat along the height", 27, IMAGE ", float[2,3,2,6] z", "", "y = Concat<axis=2>(x, z, x)"},
    {"Concat along a negative axis", 27, IMAGE ", float[2,3,7,1] w", "", "y = Concat<axis=-1>(w, x)"},
    {"Concat with an empty part", 28, IMAGE, "int64[3] s = {1, 0, 2}",
     "a, b, c = Split<axis=1>(x, s) y = Concat<axis=1>(c, b, a)"},
    {"MaxPool with ceil_mode", 27, IMAGE, "", "y = MaxPool<kernel_shape=[2,3], strides=[2,2], ceil_mode=1>(x)"},
    {"MaxPool with dilation", 28, IMAGE, "", "y = MaxPool<kernel_shape=[2,3], dilations=[3,2], pads=[1,2,1,1]>(x)"},
    {"zero Pad before MaxPool", 27, IMAGE, "int64[8] s = {0,0,1,1,0,0,1,1}",
     "z = Pad(x, s) y = MaxPool<kernel_shape=[2,2]>(z)"},
    {"count_include_pad", 27, IMAGE, "", "y = AveragePool<kernel_shape=[3,3], pads=[1,1,1,1], count_include_pad=1>(x)"},
    {"count_include_pad with ceil_mode", 27, IMAGE, "",
     "y = AveragePool<kernel_shape=[3,3], strides=[2,2], pads=[1,1,1,1], count_include_pad=1, ceil_mode=1>(x)", 19},
    {"the same before opset 19", 27, IMAGE, "",
     "y = AveragePool<kernel_shape=[3,3], strides=[2,2], pads=[1,1,1,1], count_include_pad=1, ceil_mode=1>(x)"},
    {"an average that leaves padding out", 27, IMAGE, "", "y = AveragePool<kernel_shape=[3,2], pads=[1,1,2,0]>(x)"},
    {"global pools", 27, IMAGE, "", "y = GlobalAveragePool(x) y2 = GlobalMaxPool(x)"},
    {"spatial ReduceMean", 27, IMAGE ", float[3,4] w", "",
     "m = ReduceMean<axes=[2,3], keepdims=0>(x) y = MatMul(m, w)"},
    {"LRN's alpha", 27, "float[1,8,3,3] x", "", "y = LRN<size=5, alpha=2.0, beta=0.6, bias=1.5>(x)"},
    {"BatchNormalization alone", 27, IMAGE ", float[3] w, float[3] wb, float[3] wm, float[3] p", "",
     "y = BatchNormalization(x, w, wb, wm, p)"},
    {"standardized weights", 27, IMAGE ", float[1,4,12] w, float[4] ws, float[4] wb, float[4] wm, float[4] p",
     "int64[4] s = {4,3,2,2}",
     "a, m, v = BatchNormalization<training_mode=1>(w, ws, wb, wm, p) k = Reshape(a, s) y = Conv(x, k)"},
    {"Clip to any range", 29, IMAGE, "float a = {-0.3}, float b = {0.4}", "y = Clip(x, a, b)"},
    {"an input as the output", 27, IMAGE, "", "y = Identity(x) y2 = Dropout(x)"},
    {"reflect padding", 28, IMAGE, "int64[8] s = {0,1,3,-1,0,0,2,4}", R"(y = Pad<mode="reflect">(x, s))"},
    {"Resize, nearest", 28, IMAGE, "float[4] s = {1, 1, 1.7, 0.6}", "y = Resize(x, , s)"},
    {"Resize, linear", 28, IMAGE, "int64[4] s = {2, 3, 11, 24}",
     R"(y = Resize<mode="linear", coordinate_transformation_mode="align_corners">(x, , , s))"},
    {"channel shuffle", 28, "float[1,6,3,2] x", "int64[5] s = {1,2,3,3,2}, int64[4] t = {1,6,3,2}",
     "a = Reshape(x, s) b = Transpose<perm=[0,2,1,3,4]>(a) y = Reshape(b, t)"},
    {"MeanVarianceNormalization", 28, IMAGE, "", "y = MeanVarianceNormalization(x)"},
    {"LayerNormalization over the channels", 27, IMAGE ", float[3] w, float[3] wb", "",
     "a = Transpose<perm=[0,2,3,1]>(x) b = LayerNormalization(a, w, wb) y = Transpose<perm=[0,3,1,2]>(b)"},
    {"GroupNormalization", 28, "float[2,6,3,2] x, float[6] w, float[6] wb", "",
     "y = GroupNormalization<num_groups=2>(x, w, wb)", 21},
    {"an operator that ONNX defines by a body", 27, IMAGE ", float[3,1,1] w", "", "y = RMSNormalization<axis=1>(x, w)",
     23},
    {"names that the runtime makes up", 27, IMAGE ", float[2,3,7,6] y_neg1", "",
     "y_imm1 = Tanh(x) y = Sub(y_imm1, y_neg1)"},
});

} // namespace

class ValuesTest : public QObject {
    Q_OBJECT

private slots:
    void matchesOnnxRuntime_data() {
        QTest::addColumn<size_t>("index");
        for (size_t index = 0; index < cases.size(); ++index)
            QTest::newRow(cases[index].name) << index;
    }

    void matchesOnnxRuntime() {
        QFETCH(size_t, index);
        const Case& row = cases[index];
        const Document document = smallModel(row.inputs, row.constants, row.body, row.opset);
        for (const int api : std::set{row.api, daq::newestApi}) {
            const Lowering lowering = lowerToDaq(document, api);
            QVERIFY2(lowering.succeeded(), qPrintable(reasonsOf(document, lowering)));
            const Verification verification = compareValues(document, lowering);
            QVERIFY2(verification.outcome == Verification::Outcome::Checked, qPrintable(verification.message));
        }
    }

    void foldsIntoTheConvolution() {
        const Document document =
            smallModel("float[1,4,5,5] x, float[4,4,3,3] w, float[4] ws, float[4] wb, float[4] wm, float[4] p",
                       "int64[8] s = {0,0,0,1,0,0,2,1}, float low = {0}, float high = {6}",
                       "a = Pad(x, s) b = Conv(a, w) c = BatchNormalization(b, ws, wb, wm, p) d = Clip(c, low, high) y "
                       "= Identity(d)");
        const Lowering lowering = lowerToDaq(document, daq::oldestApi);
        QCOMPARE(lowering.program.layers.size(), 1);
        QCOMPARE(lowering.program.layers[0].fuse, daq::FuseCode::Relu6);
        std::vector<Disposition> dispositions;
        dispositions.reserve(lowering.verdicts.size());
        for (const Verdict& verdict : lowering.verdicts)
            dispositions.push_back(verdict.disposition);
        QCOMPARE(dispositions, (std::vector{Disposition::Fused, Disposition::Runs, Disposition::Fused,
                                            Disposition::Fused, Disposition::Folded}));
        QCOMPARE(compareValues(document, lowering).outcome, Verification::Outcome::Checked);
    }

    void portsAreNhwc_data() {
        QTest::addColumn<QString>("inputs");
        QTest::addColumn<QString>("body");
        QTest::addColumn<Dims>("input");
        QTest::addColumn<Dims>("output");
        const QString first = "float[1,3,5,4] x, float[2,3,1,1] w";
        const QString last = "float[1,5,4,3] x, float[2,3,1,1] w, float[3] w2";
        const Dims input = {1, 5, 4, 3};
        const Dims output = {1, 5, 4, 2};
        QTest::newRow("neither is yet") << first << "y = Conv(x, w)" << input << output;
        QTest::newRow("the input is") << last << "a = Transpose<perm=[0,3,1,2]>(x) y = Conv(a, w)" << input << output;
        QTest::newRow("the output is") << first << "b = Conv(x, w) y = Transpose<perm=[0,2,3,1]>(b)" << input << output;
        QTest::newRow("both are, behind arithmetic")
            << last
            << "m = Sub(x, w2) a = Transpose<perm=[0,3,1,2]>(m) b = Conv(a, w) t = Transpose<perm=[0,2,3,1]>(b) "
               "y = Softmax(t)"
            << input << output;
        QTest::newRow("one channel, for which tf2onnx writes a Reshape")
            << "float[1,5,4,1] x, float[1,1,3,3] w"
            << "a = Reshape(x, s) b = Conv<pads=[1,1,1,1]>(a, w) y = Reshape(b, t)" << Dims{1, 5, 4, 1}
            << Dims{1, 5, 4, 1};
        QTest::newRow("channels are last only inside")
            << first
            << "a = Transpose<perm=[0,2,3,1]>(x) b = Softmax(a) c = Transpose<perm=[0,3,1,2]>(b) y = Conv(c, w)"
            << input << output;
    }

    void portsAreNhwc() {
        QFETCH(QString, inputs);
        QFETCH(QString, body);
        const Document document = smallModel(inputs, "int64[4] s = {1,1,5,4}, int64[4] t = {1,5,4,1}", body);
        const Lowering lowering = lowerToDaq(document, daq::oldestApi);
        QVERIFY2(lowering.succeeded(), qPrintable(reasonsOf(document, lowering)));
        QTEST(lowering.inputs[0].shape, "input");
        QTEST(lowering.outputs[0].shape, "output");
        QCOMPARE(compareValues(document, lowering).outcome, Verification::Outcome::Checked);
    }

    void channelsLastPortsNeedNoMoves() {
        const Document document = smallModel("float[1,5,4,3] x, float[3,2] w", "", "y = MatMul(x, w)");
        const Lowering lowering = lowerToDaq(document, daq::oldestApi, {.channelsLast = {"x", "y"}});
        QCOMPARE(lowering.program.layers.size(), 1);
        QCOMPARE(lowering.outputs[0].shape, (Dims{1, 5, 4, 2}));
        QCOMPARE(lowering.outputs[0].name, "y");
    }

    void quantizedModelIsUint8Throughout() {
        const Document document = smallModel(
            "float[1,3,6,6] x, float[4,3,3,3] w, float[4,5] w2",
            "float s = {0.02}, float t = {0.03}, float u = {0.008}, uint8 z = {128}, uint8 o = {0}",
            "xq = QuantizeLinear(x, s, z) xd = DequantizeLinear(xq, s, z) wq = QuantizeLinear(w, u, z) wd = "
            "DequantizeLinear(wq, u, z) "
            "c = Conv(xd, wd) r = Relu(c) cq = QuantizeLinear(r, t, o) cd = DequantizeLinear(cq, t, o) "
            "g = GlobalAveragePool(cd) gq = QuantizeLinear(g, s, o) gd = DequantizeLinear(gq, s, o) f = Flatten(gd) "
            "vq = QuantizeLinear(w2, u, z) vd = DequantizeLinear(vq, u, z) m = MatMul(f, vd) mq = QuantizeLinear(m, s, "
            "z) y = DequantizeLinear(mq, s, z)");
        const Lowering lowering = lowerToDaq(document, daq::oldestApi);
        QVERIFY2(lowering.succeeded(), qPrintable(reasonsOf(document, lowering)));
        QCOMPARE(lowering.program.layers.size(), 3);
        for (const daq::Layer& layer : lowering.program.layers)
            QCOMPARE(lowering.program.operands[layer.output].type, ElementType::UInt8);
        const Verification verification = compareValues(document, lowering);
        QVERIFY2(verification.outcome == Verification::Outcome::Checked, qPrintable(verification.message));
    }

    void floatTakesWhatQuantizedCannot() {
        const Document document =
            smallModel(IMAGE, "float[3] s = {0.02, 0.001, 0.01}, int8[3] z = {3, -100, 0}",
                       "q = QuantizeLinear(x, s, z) d = DequantizeLinear(q, s, z) y = Sigmoid(d)");
        const Lowering refused = lowerToDaq(document, daq::newestApi);
        QVERIFY(!refused.succeeded());
        QCOMPARE(refused.verdicts[0].remedies().front().means, std::vector{Means::Float});
        const Lowering lowering = lowerToDaq(document, daq::newestApi, {.dequantize = true});
        QVERIFY2(lowering.succeeded(), qPrintable(reasonsOf(document, lowering)));
        const Verification verification = compareValues(document, lowering);
        QCOMPARE(verification.outcome, Verification::Outcome::Checked);
        QVERIFY(verification.outputs[0].error < 0.01);
    }
};

QTEST_GUILESS_MAIN(ValuesTest)
#include "values_test.moc"
