// Files keep within the limits of NNAPI's CPU kernels, and the default target writes for the oldest level that it can.
#include "base/text.h"
#include "daq/small_models.h"
#include "formats/daq/daq_target.h"
#include "formats/daq/rules.h"

#include <QTest>

using namespace opscope;
using namespace opscope::testing;
using enum daq::LayerType;

namespace {

/// `body` makes `r` of `d`, between two roundings; the second one is to steps of `scale`.
Document quantizedModel(const QString& inputs, const QString& body, const char* scale = "0.05") {
    return smallModel(inputs, fill("float s = {0.05}, float t = {%1}, uint8 z = {128}", scale),
                      fill("q = QuantizeLinear(x, s, z) d = DequantizeLinear(q, s, z) %1 o = QuantizeLinear(r, t, z) "
                           "y = DequantizeLinear(o, t, z)",
                           body));
}

} // namespace

class AndroidTest : public QObject {
    Q_OBJECT

    Runner m_runner;

    static void verify(const Document& document, const Lowering& lowering) {
        QVERIFY2(lowering.succeeded(), qPrintable(reasonsOf(document, lowering)));
        const Verification verification = compareValues(document, lowering);
        QVERIFY2(verification.outcome == Verification::Outcome::Checked, qPrintable(verification.message));
    }

private slots:
    void splitsAWideDepthwiseConvolution_data() {
        QTest::addColumn<int>("api");
        QTest::addColumn<int>("channels");
        QTest::addColumn<int>("parts");
        QTest::newRow("at the limit") << 27 << 1024 << 1;
        QTest::newRow("8.1") << 27 << 1152 << 2;
        QTest::newRow("9, within its limit") << 28 << 1152 << 1;
        QTest::newRow("9") << 28 << 4099 << 3;
        QTest::newRow("10") << 29 << 4833 << 2;
    }

    void splitsAWideDepthwiseConvolution() {
        QFETCH(int, api);
        QFETCH(int, channels);
        QFETCH(int, parts);
        const Document document =
            smallModel(fill("float[1,%1,3,3] x, float[%1,1,3,3] w, float[%1] wb", channels), "",
                       fill("c = Conv<group=%1, pads=[1,1,1,1]>(x, w, wb) y = Relu(c)", channels));
        const Lowering lowering = lowerToDaq(document, api);
        verify(document, lowering);
        QCOMPARE(countLayers(lowering, DepthwiseConv2d), parts);
        QCOMPARE(countLayers(lowering, Relu), 0);
    }

    void splitsAnInvertedResidualWithoutMoreArithmetic() {
        const Document document = smallModel(
            "float[1,8,4,4] x, float[1153,8,1,1] w, float[1153] wb, float[1153,1,3,3] w2",
            "int64[8] s = {0,0,0,0,0,0,1,1}",
            "a = Conv(x, w, wb) g = Sigmoid(a) m = Mul(a, g) e = Pad(m, s) y = Conv<group=1153, strides=[2,2]>(e, w2)");
        const Lowering lowering = lowerToDaq(document, 27);
        verify(document, lowering);
        QCOMPARE(countLayers(lowering, DepthwiseConv2d), 2);
        QCOMPARE(daq::countMacs(lowering.program), document.totalCost.macs.fixed);
    }

    void averagesManyQuantizedCells_data() {
        QTest::addColumn<Dims>("shape");
        QTest::addColumn<QString>("body");
        QTest::addColumn<int>("pools");
        const QString global = "r = GlobalAveragePool(d)";
        QTest::newRow("few enough") << Dims{1, 2, 16, 16} << global << 1;
        QTest::newRow("in steps") << Dims{1, 2, 28, 28} << global << 2;
        QTest::newRow("in steps, padded")
            << Dims{1, 2, 20, 20} << "r = AveragePool<kernel_shape=[17,17], pads=[3,2,1,4]>(d)" << 2;
        QTest::newRow("a long side") << Dims{1, 2, 2, 300} << global << 0;
        QTest::newRow("a sum near 32 bits") << Dims{1, 1, 512, 512} << global << 0;
    }

    void averagesManyQuantizedCells() {
        QFETCH(Dims, shape);
        QFETCH(QString, body);
        QFETCH(int, pools);
        const Document document = quantizedModel(fill("float%1 x", shape), body);
        const Lowering lowering = lowerToDaq(document, 27);
        QVERIFY2(lowering.succeeded(), qPrintable(reasonsOf(document, lowering)));
        QCOMPARE(countLayers(lowering, AveragePool2d), pools);
        for (const daq::Layer& layer : lowering.program.layers) {
            if (layer.type == DepthwiseConv2d) {
                const Tensor& weights = *lowering.program.operands[layer.inputs[1]].data;
                QVERIFY(weights.ints()[0] * weights.count() * 255 <= std::numeric_limits<int32_t>::max());
            }
        }
        Random random(1); // NOLINT(bugprone-random-generator-seed): the same values on every run.
        const Results results = runBoth(m_runner, document, lowering, {randomFloats(random, shape, 0, 6)});
        const std::vector<float> source = results.source[0].floats();
        const auto isWithinAStep = [](float a, float b) { return std::abs(a - b) < 0.051F; };
        QVERIFY(source[0] > 2 && std::ranges::equal(source, results.lowered[0].floats(), isWithinAStep));
    }

    void aWideQuantizedAverageAvoidsTheDepthwiseKernel() {
        const Document document = quantizedModel("float[1,1280,2,2] x", "r = GlobalAveragePool(d)", "0.04");
        const Lowering oldest = lowerToDaq(document, 27);
        verify(document, oldest);
        QCOMPARE(countLayers(oldest, DepthwiseConv2d), 0);
        QCOMPARE(oldest.verdicts[2].status, Status::Partial);
        QCOMPARE(daq::minimumApi(lowerForOldestApi(document).program), 28);
    }

    void refusesWhatAQuantizedFileCannotSplit() {
        const Document pool = quantizedModel("float[1,2560,4,4] x", "r = MaxPool<kernel_shape=[2,2]>(d)");
        QCOMPARE(lowerToDaq(pool, 28).verdicts[2].remedy(), "Choose the target `daq-api29`.");
        verify(pool, lowerToDaq(pool, 29));

        const Document depthwise =
            quantizedModel("float[1,2304,2,2] x, float[2304,1,1,1] w",
                           "u = QuantizeLinear(w, s, z) k = DequantizeLinear(u, s, z) r = Conv<group=2304>(d, k)");
        const Lowering refused = lowerToDaq(depthwise, 29);
        QVERIFY(!refused.succeeded());
        QVERIFY(reasonsOf(depthwise, refused).contains("with float32 weights"));
        QVERIFY(lowerToDaq(depthwise, 29, {.dequantize = true}).succeeded());
    }

    void twoGibibytesOfWindowsArePartial() {
        const auto verdictAt = [](int side) {
            return lowerToDaq(smallModel(fill("float[1,64,%1,%1] x, float[3,64,3,3] w", side), "",
                                         "y = Conv<pads=[1,1,1,1]>(x, w)"),
                              daq::newestApi)
                .verdicts[0];
        };
        QCOMPARE(verdictAt(965).status, Status::Supported);
        QCOMPARE(verdictAt(966).status, Status::Partial);
        QVERIFY(verdictAt(966).reason.contains("im2col"));
    }

    void keepsTheRulesByAnotherForm_data() {
        QTest::addColumn<int>("api");
        QTest::addColumn<QString>("inputs");
        QTest::addColumn<QString>("constants");
        QTest::addColumn<QString>("body");
        QTest::newRow("a square matrix") << 27 << "float[4,4] x, float[4,3] w" << "" << "y = MatMul(x, w)";
        QTest::newRow("as many images as elements in each")
            << 27 << "float[12,3,2,2] x, float[12,5] w" << "" << "f = Flatten(x) y = MatMul(f, w)";
        QTest::newRow("a computed matrix") << 27 << "float[3,3] x, float[3,5] k" << "" << "y = MatMul(x, k)";
        const auto slice = [](const char* name, int start, int end, int step) {
            QTest::newRow(name) << 28 << "float[2,70000] x"
                                << fill("int64[1] s = {%1}, int64[1] e = {%2}, int64[1] a = {1}, int64[1] t = {%3}",
                                        start, end, step)
                                << "y = Slice(x, s, e, a, t)";
        };
        slice("a slice to the end", 5, 70000, 1);
        slice("a far slice", 40000, 69000, 1);
        slice("a long slice with steps", 1, 70000, 3);
        slice("far steps", 2, 70000, 33000);
        slice("backwards", 69990, 7, -2);
    }

    /// A lowering succeeds only if the rules hold, which the daq tests try on such layers.
    void keepsTheRulesByAnotherForm() {
        QFETCH(int, api);
        QFETCH(QString, inputs);
        QFETCH(QString, constants);
        QFETCH(QString, body);
        const Document document = smallModel(inputs, constants, body);
        verify(document, lowerToDaq(document, api));
    }

    void theDefaultIsTheOldestLevelThatCostsNothing_data() {
        QTest::addColumn<QString>("body");
        QTest::addColumn<int>("api");
        QTest::newRow("nothing new") << "y = Conv(x, w)" << 27;
        QTest::newRow("an exact older form") << "y = Elu(x)" << 27;
        QTest::newRow("as approximate as at the newest") << "a = Abs(x) y = Erf(a)" << 27;
        QTest::newRow("more arithmetic at 27") << "a = Abs(x) y = Conv<dilations=[2,2]>(a, w)" << 28;
        QTest::newRow("less exact below 29") << "y = Sqrt(x)" << 29;
        QTest::newRow("refused below 29") << "y = Log(x)" << 29;
    }

    void theDefaultIsTheOldestLevelThatCostsNothing() {
        QFETCH(QString, body);
        const Document document = smallModel("float[1,3,6,6] x, float[2,3,2,2] w", "", body);
        QTEST(daq::minimumApi(lowerForOldestApi(document).program).value_or(0), "api");
    }
};

QTEST_GUILESS_MAIN(AndroidTest)
#include "android_test.moc"
