// The patches of each kind of layer, compensated rounding, and biases.
#include "calibration/experiment.h"
#include "quantize/calibration/input_moments.h"
#include "quantize/calibration/model_runner.h"

#include <QTest>

using namespace opscope;
using namespace opscope::quantize;
using namespace opscope::testing;

namespace {

constexpr Methods onlyRounding = {false, false, true, false};
constexpr Methods onlyBiases = {false, false, false, true};
constexpr const char* dense = "(float[16,24] x, float[8,24] w, float[8] b) => (float[16,8] y) "
                              "{ y = Gemm<transB=1>(x, w, b) }";

/// So that the weights' error is all that counts.
Scheme withFineActivations(Scheme scheme) {
    scheme.activations.type = ElementType::UInt16;
    return scheme;
}

void addLayers() {
    QTest::addColumn<QString>("graph");
    const auto row = [](const char* name, const char* input, const char* weights, const char* node) {
        QTest::newRow(name) << fill("(float[%1] x, float[%2] w) => (float[] y) { y = %3(x, w) }", input, weights, node);
    };
    row("conv", "1,3,7,9", "6,3,3,3", "Conv<pads=[1,0,1,2], strides=[2,2]>");
    row("same", "2,3,6,5", "6,3,2,4", R"(Conv<auto_pad="SAME_LOWER", strides=[2,2]>)");
    row("one axis", "1,4,30", "6,4,5", "Conv<dilations=[2]>");
    row("three axes", "1,2,3,4,5", "6,2,2,3,3", "Conv");
    row("grouped", "1,6,5,5", "8,3,3,3", "Conv<group=2>");
    row("depthwise", "1,8,5,7", "8,1,3,3", "Conv<group=8>");
    row("transposed", "1,12,2,3", "12,4,3,3", "ConvTranspose<strides=[2,2], pads=[1,1,1,1], output_padding=[1,0]>");
    row("grouped and transposed", "1,12,9", "12,3,4", "ConvTranspose<group=2, strides=[2]>");
    row("gemm", "8,20", "20,6", "Gemm");
    row("transposed gemm", "8,20", "6,20", "Gemm<transB=1>");
    row("several blocks", "2,16,600", "600,5", "MatMul");
}

} // namespace

class RoundingTest : public QObject {
    Q_OBJECT

private slots:
    void patchesGiveTheResult_data() { addLayers(); }

    /// Each of these layers has so few positions that all are held out.
    void patchesGiveTheResult() {
        QFETCH(QString, graph);
        const Scheme scheme = perTensorScheme();
        const Experiment experiment(graph, scheme);
        const Graph& main = experiment.model().main();
        const Layer layer = makePlan(experiment.model(), {&scheme}).layers.at(0);
        const Tensor input = experiment.sample(0)[0];
        InputMoments moments(main, layer, 1, 1);
        moments.holdOut(input.floats(), input.dims());
        ModelRunner runner({});
        runner.load(experiment.model(), main.outputs);
        const Tensor result = runner.run({input})[0];

        const LayerShape& shape = moments.shape();
        const ConstMatrix patches = moments.heldOut();
        QCOMPARE(patches.columns * shape.rows(), result.count());
        const std::vector<float> weights = shape.toRows(main.values[layer.weights].constant->floats());
        const std::vector<float> expected = result.floats();
        const int64_t run = shape.isConvolution ? stridesOf(result.dims())[1] : 1;
        for (int64_t at = 0; at < result.count(); ++at) {
            const int64_t row = at / run % shape.rows();
            const float* patch = patches.data + shape.firstInput(row) * shape.taps * patches.stride +
                                 at / run / shape.rows() * run + at % run;
            float sum = 0;
            for (int64_t column = 0; column < shape.columns(); ++column)
                sum += weights[row * shape.columns() + column] * patch[column * patches.stride];
            QCOMPARE_LT(std::abs(sum - expected[at]), 1e-4);
        }
    }

    void compensationGains_data() { addLayers(); }

    void compensationGains() {
        QFETCH(QString, graph);
        Scheme asymmetric = perTensorScheme();
        asymmetric.weights.isPerChannel = true;
        for (const Scheme& scheme : {perTensorScheme(), perChannelScheme(), asymmetric}) {
            Experiment experiment(graph, withFineActivations(scheme));
            experiment.changeInput(0, [](float element, int64_t) { return element + 3; });
            QCOMPARE_GT(experiment.sqnrWith(onlyRounding), experiment.sqnrWith(noMethods) + 2);
        }
    }

    void biasTakesTheMeanError() {
        for (const char* graph : {dense, "(float[1,4,9] x, float[8,4,3] w) => (float[] y) { y = Conv(x, w) }"}) {
            Experiment experiment(graph, withFineActivations(perTensorScheme()));
            experiment.changeInput(0, [](float element, int64_t) { return element + 20; });
            QCOMPARE_GT(experiment.sqnrWith(onlyBiases), experiment.sqnrWith(noMethods) + 12);
        }
    }

    void hugeWeightOnAConstantInputIsClipped() {
        Experiment experiment(dense, withFineActivations(perTensorScheme()));
        experiment.changeInput(0, [](float element, int64_t at) { return at % 24 == 0 ? 0.01F : element; });
        experiment.changeConstant("w", [](float weight, int64_t at) { return at == 0 ? 10 : weight; });
        QCOMPARE_GT(experiment.sqnrWith({}), experiment.sqnrWith({.clipsRanges = false}) + 10);
    }

    void weightsAllowForANoisyInput() {
        Experiment experiment("(float[1,2,64] x, float[2,1,2] w) => (float[] y) { y = Conv<group=2>(x, w) }",
                              perChannelScheme());
        // Neighbours in the second channel differ by far less than a step, and the layer magnifies their difference.
        experiment.changeInput(0, [](float element, int64_t at) { return at < 64 ? element : 0.02F * element; });
        experiment.changeConstant("w", [](float weight, int64_t at) { return at < 2 ? weight : at == 2 ? 50 : -50; });
        const Calibration calibration = experiment.calibrate();
        QVERIFY(calibration.table.layers[0].allowsForInputNoise);
        QCOMPARE_GT(experiment.sqnrOf(calibration), experiment.sqnrWith(noMethods) + 3);
    }

    void biasFitsBesideTinyWeights() {
        Experiment experiment(dense, perChannelScheme());
        experiment.changeConstant("w", [](float weight, int64_t at) {
            return at < 24 ? 0 : at < 48 ? weight * 1e-12F : weight;
        });
        experiment.changeConstant("b", [](float, int64_t) { return 2; });
        const Calibration calibration = experiment.calibrate();
        const float inputScale = calibration.table.activations[experiment.plan().layers[0].input].grid.scale;
        for (const QuantParams& grid : calibration.table.layers[0].weights.grids)
            QCOMPARE_LT(2 / (grid.scale * inputScale), 0x1p31F);
        QCOMPARE_GT(experiment.sqnrOf(calibration), 38);
    }

    void sharedWeightsStayOne() {
        Experiment experiment("(float[8,8] x, float[8,8] w) => (float[] y) { a = MatMul(x, w)  y = MatMul(a, w) }",
                              perChannelScheme());
        const Table table = experiment.calibrate().table;
        QCOMPARE(table.layers[0].weights.steps.identity(), table.layers[1].weights.steps.identity());
    }

    void weightsThatAreNotFiniteAreRefused() {
        Experiment experiment("(float[8,8] x, float[8,8] w) => (float[] y) { y = MatMul(x, w) }", perTensorScheme());
        experiment.changeConstant("w", [](float weight, int64_t at) { return at == 3 ? HUGE_VALF : weight; });
        QVERIFY_THROWS_EXCEPTION(Error, experiment.calibrate());
    }
};

QTEST_GUILESS_MAIN(RoundingTest)
#include "rounding_test.moc"
