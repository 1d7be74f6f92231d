// Which channels get factors, that the float model stays the same, and that the quantized one gains.
#include "calibration/experiment.h"
#include "quantize/calibration/channel_factors.h"
#include "quantize/calibration/model_runner.h"

#include <QTest>

using namespace opscope;
using namespace opscope::quantize;
using namespace opscope::testing;

namespace {

constexpr double floatRounding = 110;

/// A convolution gives `a`, the nodes make `z` of it, and another convolution reads that.
QString between(const QString& nodes, const QString& lastWeights) {
    return fill(R"((float[1,3,8,8] x, float[4,3,3,3] w1, float[4] b1, float[4,4,1,1] w2, float[4] b2, float[%2] w3)
                   => (float[?,?,?,?] y) { a = Conv<pads=[1,1,1,1]>(x, w1, b1)  %1  y = Conv(z, w3) })",
                nodes, lastWeights);
}

/// The channels of `a` differ a thousandfold, and the next layer makes up for that.
Experiment lopsided(const char* activation, Scheme scheme) {
    Experiment experiment(between(fill("z = %1(a)", activation), "4,4,1,1"), std::move(scheme));
    experiment.changeConstant("w1", [](float weight, int64_t at) { return weight * std::pow(10.0F, at / 27); });
    experiment.changeConstant("b1", [](float bias, int64_t at) { return bias * std::pow(10.0F, at); });
    experiment.changeConstant("w3", [](float weight, int64_t at) { return weight / std::pow(10.0F, at % 4); });
    return experiment;
}

} // namespace

class EqualizationTest : public QObject {
    Q_OBJECT

private slots:
    void anyFactorsKeepTheOutputs_data() {
        QTest::addColumn<QString>("graph");
        QTest::addColumn<QString>("scaled");
        const auto row = [](const char* name, const char* nodes, const char* scaled, const char* last = "4,4,1,1") {
            QTest::newRow(name) << between(nodes, last) << scaled;
        };
        row("relu", "z = Relu(a)", "a z");
        row("pools", "p = MaxPool<kernel_shape=[2,2]>(a)  q = LeakyRelu(p)  z = GlobalAveragePool(q)", "a p q z");
        row("residual", "c = Conv(a, w2, b2)  z = Add(a, c)", "a c z");
        row("concat", "c = Conv(a, w2, b2)  z = Concat<axis=1>(c, a)", "a c z", "4,8,1,1");
        row("concat with the input", "z = Concat<axis=1>(x, a)", "", "4,7,1,1");
        row("concat of rows", "c = Conv(a, w2, b2)  z = Concat<axis=2>(c, a)", "a c z");
        row("squeeze and excite", "m = GlobalAveragePool(a)  c = Conv(m, w2, b2)  g = Sigmoid(c)  z = Mul(g, a)",
            "a m z");
        row("swish", "g = Sigmoid(a)  z = Mul(a, g)", "");
        row("square", "z = Mul(a, a)", "");
        row("hard swish", "z = HardSwish(a)", "");
        row("relu6", "l = Constant<value_float=0.0>()  h = Constant<value_float=6.0>()  z = Clip(a, l, h)", "");
        row("shift", "k = Constant<value_float=1.0>()  z = Add(a, k)", "");
        row("zeros around", "p = Constant<value_ints=[0,0,1,1,0,0,1,1]>()  z = Pad(a, p)", "a z");
        row("ones around",
            "p = Constant<value_ints=[0,0,1,1,0,0,1,1]>()  k = Constant<value_float=1.0>()  z = Pad(a, p, k)", "");
        row("moved channels", "p = Constant<value_ints=[0,1,0,0,0,-1,0,0]>()  z = Pad(a, p)", "");
        row("other axis", "z = Transpose<perm=[0,2,1,3]>(a)", "", "4,8,1,1");
        row("regrouped", "s = Constant<value_ints=[1,8,4,8]>()  z = Reshape(a, s)", "", "4,8,1,1");
        row("resize", "s = Constant<value_floats=[1.0,1.0,2.0,2.0]>()  z = Resize<mode=\"linear\">(a, , s)", "a z");
        row("shared weights", "c = Conv(a, w2)  z = Conv(c, w2)", "");
        row("shared bias", "z = Conv(a, w2, b1)", "");
        QTest::newRow("every kind of layer") << R"(
            (float[2,4,6] x, float[6,2,3] w1, float[6,2,2] w2, float[4] b2, float[4,5] w3, float[5] b3, float[5,3] w4)
            => (float[2,3] y) {
                a = Conv<group=2>(x, w1)  c = ConvTranspose<group=2, strides=[2]>(a, w2, b2)
                t = Transpose<perm=[0,2,1]>(c)  m = MatMul(t, w3)  s = Add(b3, m)
                k = Constant<value_ints=[1]>()  r = ReduceMean(s, k)  f = Flatten(r)  y = Gemm(f, w4) })"
                                             << "a c f m r s t";
        QTest::newRow("an output") << R"((float[1,4] x, float[4,4] w1, float[4,4] w2) => (float[1,4] a, float[1,4] y)
                                         { a = MatMul(x, w1)  y = MatMul(a, w2) })"
                                   << "";
    }

    void anyFactorsKeepTheOutputs() {
        QFETCH(QString, graph);
        const Scheme scheme = perTensorScheme();
        const Experiment experiment(graph, scheme);
        Model model = experiment.model();
        const Plan plan = makePlan(model, Choices(model.main().nodes.size(), &scheme));
        const ChannelFlow flow(model.main(), plan);
        ChannelFactors factors;
        for (const std::vector<int32_t>& classes : FactorClasses(model.main(), plan, flow).values) {
            factors.emplace_back();
            for (const int32_t each : classes)
                factors.back().push_back(1 + 0.3F * static_cast<float>(each));
        }
        QStringList names;
        for (const ScaledValue& scaled : applyFactors(model, plan, flow, factors))
            names << toText(scaled.formerName);
        names.sort();
        QTEST(names.join(' '), "scaled");
        QCOMPARE_GT(experiment.sqnrOf(model), floatRounding);
    }

    void savesSmallChannels() {
        for (const Scheme& scheme : {perTensorScheme(), perChannelScheme()}) {
            Experiment experiment = lopsided("Relu", scheme);
            const Calibration calibration = experiment.calibrate();
            QVERIFY(calibration.methods.equalizes);
            QCOMPARE_GT(experiment.sqnrOf(calibration.model), floatRounding);
            QCOMPARE_GT(experiment.sqnrOf(calibration), 30);
            QCOMPARE_LT(experiment.sqnrWith({.equalizes = false}), 15);
        }
    }

    void tellsHowToUndoTheFactors() {
        Experiment experiment = lopsided("LeakyRelu", perTensorScheme());
        const Calibration calibration = experiment.calibrate();
        QCOMPARE(calibration.scaled.size(), 2);
        ModelRunner runner({});
        for (const ScaledValue& scaled : calibration.scaled) {
            QCOMPARE(calibration.model.main().values[scaled.value].name, scaled.formerName + "/equalized");
            QCOMPARE(scaled.axis, 1);
            runner.load(experiment.model(), {scaled.value});
            const std::vector<float> before = runner.run(experiment.sample(0))[0].floats();
            runner.load(calibration.model, {scaled.value});
            const std::vector<float> after = runner.run(experiment.sample(0))[0].floats();
            for (size_t at = 0; at < before.size(); ++at)
                QCOMPARE_LT(std::abs(after[at] / scaled.factors[at / 64] - before[at]), 1e-5 * std::pow(10, at / 64));
        }
    }
};

QTEST_GUILESS_MAIN(EqualizationTest)
#include "equalization_test.moc"
