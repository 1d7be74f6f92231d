// The grids of computed values, the guards, and data that is hard to calibrate on.
#include "calibration/experiment.h"
#include "quantize/calibration/range_search.h"

#include <QTest>

#include <random>

using namespace opscope;
using namespace opscope::quantize;
using namespace opscope::testing;

namespace {

/// A layer gives `a`, the nodes make `z` of it, and another layer reads that.
Experiment between(const char* nodes, Scheme scheme = perChannelScheme()) {
    return {fill("(float[64,16] x, float[16,16] w1, float[16,16] w2) => (float[?,?] y) "
                 "{ a = MatMul(x, w1)  %1  y = MatMul(z, w2) }",
                 nodes),
            std::move(scheme)};
}

QString failureOf(Experiment& experiment) {
    try {
        experiment.calibrate();
        return {};
    } catch (const Error& error) {
        return error.message();
    }
}

} // namespace

class RangesTest : public QObject {
    Q_OBJECT

private slots:
    void searchFindsTheLeastError() {
        std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): a failure must come again.
        std::vector<float> elements(200'000);
        Range extremes;
        for (float& element : elements) {
            element = std::exponential_distribution<float>()(random) * (random() % 2 == 0 ? 1.0F : -0.3F);
            extremes = hull(extremes, {element, element});
        }
        RangeSearch search(extremes);
        for (const float element : elements)
            search.addClippable(element, 1);
        search.addRounded(static_cast<double>(elements.size()));
        for (const GridForm form : {GridForm{ElementType::UInt8}, GridForm{ElementType::Int8, true}}) {
            const auto errorOf = [&](Range range) {
                const QuantParams grid = gridFor(range, form);
                const Range ends = rangeOf(grid, form);
                double sum = 0;
                for (const float element : elements)
                    sum += std::pow(
                        std::clamp(std::round(element / grid.scale) * grid.scale, ends.lowest, ends.highest) - element,
                        2);
                return sum;
            };
            const double best = errorOf(search.best(form));
            QCOMPARE_LT(best, 0.95 * errorOf(extremes));
            for (const float share : {0.5F, 0.6F, 0.7F, 0.8F, 0.9F})
                QCOMPARE_LT(best, 1.03 * errorOf({extremes.lowest * share, extremes.highest * share}));
        }
        QCOMPARE(search.best({ElementType::UInt16}).highest, extremes.highest);
    }

    void channelThatNothingNeedsIsClipped() {
        Experiment experiment = between("z = HardSwish(a)");
        experiment.changeConstant("w1", [](float weight, int64_t at) { return at % 16 == 0 ? 1 : weight; });
        experiment.changeConstant("w2", [](float weight, int64_t at) { return at < 16 ? 1e-5F * weight : weight; });
        QCOMPARE_GT(experiment.sqnrWith({}), experiment.sqnrWith({.clipsRanges = false}) + 6);
    }

    void flatPartsNeedNoSteps() {
        const auto rangeBefore = [](const char* nodes) {
            Experiment experiment = between(nodes);
            experiment.changeConstant("w1", [](float weight, int64_t) { return 30 * weight; });
            return experiment.rangeOf(experiment.calibrate(noMethods), "a");
        };
        const Range swish = rangeBefore("z = HardSwish(a)");
        QVERIFY(swish.lowest > -4 && swish.lowest < -2 && swish.highest > 50);
        const Range gate = rangeBefore("t = Transpose(a)  g = HardSigmoid(t)  z = Transpose(g)");
        QVERIFY(std::abs(gate.lowest + 2.5) < 0.02 && std::abs(gate.highest - 2.5) < 0.02);
        QCOMPARE_LT(rangeBefore("g = HardSwish(a)  z = Add(g, a)").lowest, -50);
    }

    void answersAreNotClipped() {
        Experiment experiment("(float[512,4] x, float[4,4] w) => (float[?,?] y, float[?,?] p) "
                              "{ a = MatMul(x, w)  y = Mul(a, a)  s = Neg(y)  p = Sigmoid(s) }",
                              perChannelScheme());
        const Calibration calibration = experiment.calibrate();
        for (size_t index = 0; index < experiment.plan().activations.size(); ++index) {
            const auto& [grid, seen] = calibration.table.activations[index];
            const Range range = rangeOf(grid, experiment.plan().activations[index].form);
            QVERIFY(range.lowest <= seen.lowest + grid.scale && range.highest >= seen.highest - grid.scale);
        }
        QCOMPARE(experiment.rangeOf(calibration, "p").highest, 1.0F);
    }

    void masksLeaveTheScoresTheirSteps_data() {
        QTest::addColumn<float>("masked");
        QTest::newRow("large") << -10000.0F;
        QTest::newRow("lowest") << std::numeric_limits<float>::lowest();
        QTest::newRow("infinite") << -HUGE_VALF;
    }

    void masksLeaveTheScoresTheirSteps() {
        QFETCH(float, masked);
        Experiment experiment("(float[8,16] x, float[16] mask, float[16,16] w1, float[16,4] w2) => (float[?,?] y) "
                              "{ a = MatMul(x, w1)  s = Add(a, mask)  p = Softmax(s)  y = MatMul(p, w2) }",
                              perChannelScheme());
        experiment.changeInput(1, [=](float, int64_t at) { return at < 10 ? 0 : masked; });
        const Calibration calibration = experiment.calibrate();
        QCOMPARE_GT(experiment.rangeOf(calibration, "s").lowest, -20);
        QCOMPARE_GT(experiment.rangeOf(calibration, "mask").lowest, -40);
        QCOMPARE_GT(experiment.sqnrOf(calibration), 28);
    }

    void levelsOfAnInputStayExact() {
        Experiment experiment = between("z = Relu(a)");
        experiment.changeInput(
            0, [](float element, int64_t) { return std::clamp(std::round(128 + 90 * element), 0.0F, 255.0F); });
        const Range range = experiment.rangeOf(experiment.calibrate(), "x");
        QVERIFY(range.lowest == 0 && range.highest == 255);
    }

    void sixteenBitsAreFiner() {
        Scheme scheme = perChannelScheme();
        scheme.activations = {ElementType::Int16, true};
        QCOMPARE_GT(between("z = Tanh(a)", scheme).sqnrWith({}), between("z = Tanh(a)").sqnrWith({}) + 6);
    }

    void constantValuesGetGrids() {
        for (const float level : {0.0F, 3.5F, 1e25F}) {
            Experiment experiment = between("z = Relu(a)");
            experiment.changeInput(0, [=](float, int64_t) { return level; });
            const Calibration calibration = experiment.calibrate();
            for (const ActivationGrid& each : calibration.table.activations)
                QVERIFY(std::isnormal(each.grid.scale));
            QVERIFY(level == 0 || experiment.sqnrOf(calibration) > 30);
        }
    }

    void fewSamplesAreEnough() {
        for (const size_t samples : {1, 2, 3}) {
            Experiment experiment = between("z = Relu(a)");
            experiment.changeInput(0, [](float element, int64_t) { return std::sin(3 * element); });
            QCOMPARE_GT(experiment.sqnrOf(experiment.calibrate({}, samples)), 30);
        }
    }

    /// The sensitivities do not see that the Div magnifies `c`, so they have the channel clipped that it is made from.
    void methodThatHarmsIsDropped() {
        Experiment experiment(R"((float[64,16] x, float[16,16] w1, float[16,4] w2, float[16,4] w3)
                                 => (float[?,?] y, float[?,?] q) {
                                     a = MatMul(x, w1)  z = HardSwish(a)  y = MatMul(z, w2)
                                     c = MatMul(z, w3)  m = Abs(c)  k = ReduceMax(m)  q = Div(c, k) })",
                              perChannelScheme());
        experiment.changeConstant("w1", [](float weight, int64_t at) { return at % 16 == 0 ? 1 : weight; });
        experiment.changeConstant("w2", [](float weight, int64_t at) { return at < 4 ? 0 : weight; });
        experiment.changeConstant("w3", [](float weight, int64_t at) { return at < 4 ? 1e-5F * weight : 0; });
        const Calibration calibration = experiment.calibrate({.equalizes = false});
        QVERIFY(!calibration.methods.clipsRanges);
        QCOMPARE_GT(experiment.sqnrOf(calibration), experiment.sqnrWith(noMethods) - 1);
    }

    void resultIsRepeatable() {
        Experiment experiment = between("z = Relu(a)", perTensorScheme());
        const Table first = experiment.calibrate().table;
        const Table second = experiment.calibrate().table;
        for (size_t index = 0; index < first.layers.size(); ++index)
            QCOMPARE(first.layers[index].weights.steps.bytes(), second.layers[index].weights.steps.bytes());
        QVERIFY(std::ranges::equal(first.activations, second.activations, {}, &ActivationGrid::grid,
                                   &ActivationGrid::grid));
    }

    void notANumberIsNamed() {
        Experiment inData = between("z = Relu(a)");
        inData.changeInput(0, [](float element, int64_t at) { return at == 5 ? NAN : element; });
        QCOMPARE(failureOf(inData), "The sample `0` has NaN in the input `x`, so it cannot be used to calibrate.");
        Experiment inModel = between("z = Sqrt(a)");
        QVERIFY(failureOf(inModel).startsWith("On the sample `0` the float model gives NaN in `y`"));
    }
};

QTEST_GUILESS_MAIN(RangesTest)
#include "ranges_test.moc"
