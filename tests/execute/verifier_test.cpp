// When two models count as the same, as different, and as not checked.
#include "execute/comparison.h"
#include "execute/verifier.h"
#include "formats/onnx/onnx_text.h"

#include <QTest>

using namespace opscope;
using Outcome = Verification::Outcome;

Q_DECLARE_METATYPE(Outcome)

namespace {

Document documentOf(const QString& body, const ModelOptions& options = {}) {
    const QString text = fill(R"(<ir_version: 8, opset_import: ["" : 17, "vendor" : 1]>
        g (float[N, 3, 4, 5] x) => (float[N, 3, 4, 5] y)
        <float tiny = {0.000001}, float near = {1.00001}, float far = {1.001}, float hundred = {100}> { %1 })",
                              body);
    return analyze(std::make_shared<const Model>(parseOnnxText(text.toStdString())), options);
}

/// One layer on the NHWC form of the documents' input.
daq::Program programOf(daq::LayerType type, const Dims& shape = {1, 4, 5, 3}) {
    return {{{"x", shape}, {"y", shape}}, {{type, {0}, 1}}, {0}, {1}};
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
        QTest::newRow("no response") << deaf << deaf << Outcome::NotChecked << "barely responds";
        QTest::newRow("cannot be run") << "y = vendor.Op(x)" << "y = Relu(x)" << Outcome::NotChecked << "vendor";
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
        QCOMPARE(verifyRewrite(voice, voice).outcome, Outcome::Checked);
    }

    void imagesAreNhwcUnlessTheyWereAlready() {
        const Document channels = documentOf("y = Softmax<axis = 1>(x)");
        const Document last = documentOf("y = Softmax<axis = 3>(x)");
        const daq::Program program = programOf(daq::LayerType::Softmax);
        QCOMPARE(verifyProgram(channels, program).outcome, Outcome::Checked);
        QCOMPARE(verifyProgram(last, program).outcome, Outcome::Mismatch);

        const daq::Program unmoved = programOf(daq::LayerType::Softmax, {1, 3, 4, 5});
        QCOMPARE(verifyProgram(last, unmoved).outcome, Outcome::Mismatch);
        QCOMPARE(verifyProgram(last, unmoved, {.channelsLast = {"x", "y"}}).outcome, Outcome::Checked);
    }

    void runsOnlyThePartBetweenTheCuts() {
        const Document cut = documentOf("a = vendor.Op(x) b = Tanh(a) y = vendor.Op(b)",
                                        {.inputShapes = {{"a", {1, 3, 4, 5}}}, .outputs = {"b"}});
        QCOMPARE(verifyProgram(cut, programOf(daq::LayerType::Tanh)).outcome, Outcome::Checked);
        QCOMPARE(verifyProgram(cut, programOf(daq::LayerType::Relu)).outcome, Outcome::Mismatch);
    }

    void findsASmallChannelThatIsWrongBesideALargeOne() {
        std::vector<float> expected;
        std::vector<float> actual;
        for (int box = 0; box < 8; ++box) {
            expected.insert(expected.end(), {1024, 0.25});
            actual.insert(actual.end(), {1024, 0.3125});
        }
        const Verification result = compareOutputs({{.name = "y",
                                                     .expected = {Tensor::fromFloats({1, 8, 2}, expected)},
                                                     .actual = {Tensor::fromFloats({1, 8, 2}, actual)},
                                                     .mustRespond = false}});
        QCOMPARE(result.outputs.at(0).error, 0.0625 / 1024);
        QCOMPARE(result.outputs[0].worstChannel, 1);
        QCOMPARE(result.outputs[0].channelError, 0.25);
    }

    void countsAQuantizedErrorInSteps() {
        const auto offBy = [](float steps) {
            return compareOutputs({{.name = "y",
                                    .expected = {Tensor::splat(10, {4})},
                                    .actual = {Tensor::splat(10 + steps / 2, {4})},
                                    .mustRespond = false,
                                    .step = 0.5,
                                    .steps = 2}});
        };
        QCOMPARE(offBy(2).outcome, Outcome::Checked);
        QCOMPARE(offBy(3).outcome, Outcome::Mismatch);
        QVERIFY(offBy(3).message.contains("3 quantization steps"));
    }
};

QTEST_GUILESS_MAIN(VerifierTest)
#include "verifier_test.moc"
