// When two models count as the same, as different, and as not checked.
#include "formats/daq/runnable_program.h"
#include "onnx/onnx_text.h"
#include "run/comparison.h"
#include "run/verifier.h"

#include <QTest>

using namespace opscope;
using Outcome = Verification::Outcome;

Q_DECLARE_METATYPE(Outcome)

namespace {

Document documentOf(const QString& body, const ModelOptions& options = {}) {
    const QString text = fill(R"(<ir_version: 8, opset_import: ["" : 17, "vendor" : 1]>
        g (float[N, 3, 4, 5] x) => (float[N, 3, 4, 5] y)
        <float tiny = {0.000001}, float near = {1.00001}, float far = {1.001}, float hundred = {100},
         float zero = {0}, float one = {1}, float seven = {7},
         float[3, 4, 1] w = {1.1, 1.2, 1.3, 1.4, 1.5, 1.6, 1.7, 1.8, 1.9, 0.9, 0.8, 0.7}> { %1 })",
                              body);
    return analyze(std::make_shared<const Model>(parseOnnxText(text.toStdString())), options);
}

/// One layer on the NHWC form of the documents' input.
daq::Program programOf(daq::LayerType type, const Dims& shape = {1, 4, 5, 3}) {
    return {{{"x", shape}, {"y", shape}}, {{type, {0}, 1}}, {0}, {1}};
}

/// As recorded values are compared.
Verification compared(OutputRule rule, const Tensor& expected, const Tensor& actual) {
    rule.mustRespond = false;
    Comparison comparison({std::move(rule)});
    comparison.add({}, {expected}, {actual});
    return comparison.result();
}

} // namespace

class VerifierTest : public QObject {
    Q_OBJECT

private slots:
    void judgesARewrite_data() {
        QTest::addColumn<QString>("model");
        QTest::addColumn<QString>("rewritten");
        QTest::addColumn<Outcome>("outcome");
        QTest::addColumn<QString>("words");
        QTest::newRow("within the tolerance") << "y = Identity(x)" << "y = Mul(x, near)" << Outcome::Checked << "1e-5";
        QTest::newRow("past it") << "y = Identity(x)" << "y = Mul(x, far)" << Outcome::Mismatch << "off by 0.001";
        QTest::newRow("NaN on one side") << "y = Abs(x)" << "s = Sqrt(x) y = Mul(s, s)" << Outcome::Mismatch << "nan";
        QTest::newRow("needs positive inputs") << "y = Log(x)" << "y = Log(x)" << Outcome::Checked << "error 0";
        QTest::newRow("another shape") << "y = Relu(x)" << "y = Transpose(x)" << Outcome::Mismatch << "shape";
        // Log needs the second range of inputs, so the model has drawn more numbers than the rewrite by then.
        const char* const noisy = "n = RandomNormalLike(x) l = Log(x) y = Add(l, n)";
        QTest::newRow("random") << noisy << "l = Log(x) n = RandomNormalLike(x) y = Add(n, l)" << Outcome::Checked
                                << "error 0";
        QTest::newRow("random and wrong")
            << noisy << "l = Log(x) n = RandomNormalLike(x) y = Sub(l, n)" << Outcome::Mismatch << "off by";
        const char* const deaf = "t = Mul(x, tiny) y = Add(t, hundred)";
        QTest::newRow("no response") << deaf << "n = Neg(x) u = Mul(n, tiny) y = Sub(hundred, u)" << Outcome::NotChecked
                                     << "barely responds";
        QTest::newRow("a bound that only large values reach")
            << "y = Relu(x)" << "y = Clip(x, zero, hundred)" << Outcome::Mismatch << "large values";
        QTest::newRow("an overflow") << "y = Softplus(x)" << "e = Exp(x) s = Add(e, one) y = Log(s)"
                                     << Outcome::Mismatch << "inf";
        QTest::newRow("a rounding that only whole numbers show")
            << "k = Mul(x, seven) d = Div(k, seven) y = Ceil(d)"
            << "k = Mul(x, seven) r = Reciprocal(seven) d = Mul(k, r) y = Ceil(d)" << Outcome::Mismatch
            << "whole numbers";
        QTest::newRow("an epsilon that only small values show")
            << "s = Mul(x, x) m = ReduceMean<axes = [1, 2, 3]>(s) e = Add(m, tiny) r = Sqrt(e) y = Div(x, r)"
            << "s = Mul(x, x) m = ReduceMean<axes = [1, 2, 3]>(s) r = Sqrt(m) y = Div(x, r)" << Outcome::Mismatch
            << "small values";
        QTest::newRow("tiny and wrong") << "t = Mul(x, tiny) y = Mul(t, tiny)"
                                        << "t = Mul(x, tiny) n = Neg(t) y = Mul(n, tiny)" << Outcome::Mismatch
                                        << "off by 2";
        // Sin turns the last bits of a large number into a visible error, whichever way that number was rounded.
        const char* const touchy = "k = Mul(hundred, hundred) a = Mul(x, k) b = Mul(a, w) y = Sin(b)";
        QTest::newRow("the model's own rounding")
            << touchy << "k = Mul(hundred, hundred) a = Mul(x, w) b = Mul(a, k) y = Sin(b)" << Outcome::Checked
            << "own rounding";
        QTest::newRow("more than its rounding")
            << touchy << "k = Mul(hundred, hundred) b = Mul(x, k) y = Sin(b)" << Outcome::Mismatch << "off by";
        QTest::newRow("cannot be run") << "y = vendor.Op(x)" << "y = Relu(x)" << Outcome::NotChecked << "vendor";
        QTest::newRow("nothing was done") << "i = Identity(x) y = vendor.Op<level = 1>(i)"
                                          << "y = vendor.Op<level = 1>(x)" << Outcome::Checked << "as it was";
        QTest::newRow("an attribute changed")
            << "y = vendor.Op<level = 1>(x)" << "y = vendor.Op<level = 2>(x)" << Outcome::NotChecked << "vendor";
        QTest::newRow("a weight changed")
            << "y = vendor.Op(x, near)" << "y = vendor.Op(x, far)" << Outcome::Mismatch << "off by";
        const char* const beforeVendor = "s = Sigmoid(x) a = Mul(s, s) y = vendor.Op(a)";
        QTest::newRow("a region that is right")
            << beforeVendor << "s = Sigmoid(x) two = Add(one, one) a = Pow(s, two) y = vendor.Op(a)" << Outcome::Checked
            << "changed nodes alone";
        QTest::newRow("a region that is wrong")
            << beforeVendor << "s = Sigmoid(x) a = Add(s, s) y = vendor.Op(a)" << Outcome::Mismatch << "`a";
        const char* const hidden = "a = Relu(x) t = Mul(a, tiny) y = Add(t, hundred)";
        QTest::newRow("right where no output shows it")
            << hidden << "a = Max(x, zero) t = Mul(a, tiny) y = Add(t, hundred)" << Outcome::Checked
            << "changed nodes alone";
        QTest::newRow("wrong where no output shows it")
            << hidden << "a = Abs(x) t = Mul(a, tiny) y = Add(t, hundred)" << Outcome::Mismatch << "`a";
        QTest::newRow("no longer runs") << "y = Relu(x)" << "y = vendor.Op(x)" << Outcome::Mismatch << "vendor";
    }

    void judgesARewrite() {
        QFETCH(QString, model);
        QFETCH(QString, rewritten);
        QFETCH(Outcome, outcome);
        QFETCH(QString, words);
        const Verification result = verifyRewrite(documentOf(model), documentOf(rewritten));
        QVERIFY2(result.outcome == outcome && result.message.contains(words), qPrintable(result.message));
    }

    void aSettingThatMaySetALengthStaysNearOne() {
        // The Gather fails unless the speed is from 0.5 to under 1.5.
        const Document voice = analyze(std::make_shared<const Model>(parseOnnxText(R"(
            <ir_version: 8, opset_import: ["" : 17]> g (float[1, L] x, float[1] speed) => (float[1, M] y)
            <float[1] one = {1}, float far = {1000}> {
                r = Round(speed) d = Sub(r, one) f = Mul(d, far) i = Cast<to = 7>(f) g = Gather(one, i) y = Mul(x, g)
            })")));
        QCOMPARE(verifyRewrite(voice, voice).message, "checked, error 0");
    }

    void givenShapesMustRun() {
        // No inference sees the size that the Reshape asks for.
        const char* const body =
            "r = ReduceMax<keepdims = 0>(x) n = Mul(r, zero) c = Constant<value_floats = [60.0]>()"
            "f = Add(n, c) s = Cast<to = 7>(f) flat = Reshape(x, s) m = ReduceMax(flat) y = Add(x, m)";
        const Document fits = documentOf(body, {.inputShapes = {{"x", {1, 3, 4, 5}}}});
        QCOMPARE(verifyRewrite(fits, fits).message, "checked, error 0");
        const Document broken = documentOf(body, {.inputShapes = {{"x", {2, 3, 4, 5}}}});
        const Verification result = verifyRewrite(broken, broken);
        QVERIFY2(result.outcome == Outcome::Mismatch && result.message.contains("shapes and values that were given"),
                 qPrintable(result.message));
    }

    void imagesAreNhwcUnlessTheyWereAlready() {
        const Document channels = documentOf("y = Softmax<axis = 1>(x)");
        const Document last = documentOf("y = Softmax<axis = 3>(x)");
        const daq::Program program = programOf(daq::LayerType::Softmax);
        QCOMPARE(verifyProgram(channels, program).outcome, Outcome::Checked);
        QCOMPARE(verifyProgram(last, program).outcome, Outcome::Mismatch);

        const daq::Program unmoved = programOf(daq::LayerType::Softmax, {1, 3, 4, 5});
        QCOMPARE(verifyProgram(last, unmoved).outcome, Outcome::Mismatch);
        QCOMPARE(verifyProgram(last, unmoved, {}, {"x", "y"}).outcome, Outcome::Checked);
    }

    void runsOnlyThePartBetweenTheCuts() {
        const Document cut = documentOf("a = vendor.Op(x) b = Tanh(a) y = vendor.Op(b)",
                                        {.inputShapes = {{"a", {1, 3, 4, 5}}}, .outputs = {"b"}});
        QCOMPARE(verifyProgram(cut, programOf(daq::LayerType::Tanh)).outcome, Outcome::Checked);
        QCOMPARE(verifyProgram(cut, programOf(daq::LayerType::Relu)).outcome, Outcome::Mismatch);
    }

    void findsASmallChannelThatIsWrongBesideALargeOne_data() {
        QTest::addColumn<Dims>("dims");
        QTest::newRow("fields last") << Dims{1, 8, 2};
        QTest::newRow("one box") << Dims{1, 2};
        QTest::newRow("fields first") << Dims{1, 2, 8};
        QTest::newRow("an image") << Dims{1, 2, 4, 4};
    }

    void findsASmallChannelThatIsWrongBesideALargeOne() {
        QFETCH(Dims, dims);
        const int64_t stride = stridesOf(dims)[std::ranges::find(dims, 2) - dims.begin()];
        std::vector<float> expected;
        std::vector<float> actual;
        for (int64_t i = 0; i < elementCount(dims); ++i) {
            expected.push_back(i / stride % 2 == 0 ? 1024 : 0.25);
            actual.push_back(i / stride % 2 == 0 ? 1024 : 0.3125);
        }
        const Verification result = compared({}, Tensor::fromFloats(dims, expected), Tensor::fromFloats(dims, actual));
        QCOMPARE(result.outcome, Outcome::Mismatch);
        QVERIFY2(result.message.contains("0.25 of the largest value at position 1"), qPrintable(result.message));
        QCOMPARE(result.outputs.at(0).error, 0.0625 / 1024);
        QCOMPARE(result.outputs[0].worstChannel, 1);
        QCOMPARE(result.outputs[0].channelError, 0.25);
    }

    void countsAQuantizedErrorInSteps() {
        const auto offBy = [](float steps) {
            return compared({.step = 0.5, .steps = 2}, Tensor::splat(10, {4}), Tensor::splat(10 + steps / 2, {4}));
        };
        QCOMPARE(offBy(2).outcome, Outcome::Checked);
        QCOMPARE(offBy(3).outcome, Outcome::Mismatch);
        QVERIFY(offBy(3).message.contains("3 quantization steps"));
    }

    void tinyRecordedValuesCount() {
        QCOMPARE(compared({}, Tensor::splat(2e-7F, {4}), Tensor::splat(2e-7F, {4})).outcome, Outcome::Checked);
        QCOMPARE(compared({}, Tensor::splat(2e-7F, {4}), Tensor::splat(-2e-7F, {4})).outcome, Outcome::Mismatch);
        QCOMPARE(compared({}, Tensor::splat(2e-7F, {4}), Tensor::splat(0, {4})).outcome, Outcome::NotChecked);
    }

    void integersAreExact() {
        const auto tensorOf = [](int64_t value) { return Tensor::fromInts({}, {&value, 1}); };
        QCOMPARE(compared({}, tensorOf(50'000), tensorOf(50'001)).outcome, Outcome::Mismatch);
    }
};

QTEST_GUILESS_MAIN(VerifierTest)
#include "verifier_test.moc"
