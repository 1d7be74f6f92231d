// Lowerings hold for every input, element by element: at the ends of float32's range, and where a Floor shows the last
// digit.
#include "base/text.h"
#include "daq/small_models.h"
#include "formats/daq/daq_target.h"

#include <QTest>

#include <cmath>
#include <limits>

using namespace opscope;
using namespace opscope::testing;

namespace {

using Limits = std::numeric_limits<float>;
using Numbers = std::vector<float>;

Numbers extremeNumbers() {
    Numbers numbers = {0};
    for (const float magnitude : {1e-44F, 1e-39F, 1e-30F, 1e-18F, 1e-6F, 0.3F, 1.0F, 3.0F, 7.0F, 17.0F, 45.0F, 88.0F,
                                  89.0F, 200.0F, 1e4F, 1e10F, 1e20F, 1e30F, Limits::max()})
        numbers.insert(numbers.end(), {magnitude, -magnitude});
    return numbers;
}

Tensor rowOf(const Numbers& numbers) {
    return Tensor::fromFloats({1, std::ssize(numbers)}, numbers);
}

/// Inputs `x` and, if the body reads it, `z`.
Document rowModel(size_t length, const QString& constants, const QString& body) {
    return smallModel(fill(body.contains("z)") ? "float[1,%1] x, float[1,%1] z" : "float[1,%1] x", length), constants,
                      body, 21);
}

/// The first element that is further from the source's than `relative` of it plus `absolute`. Where the source gives
/// NaN, the input is not one of its own.
QString firstDifference(const Results& results, double relative = 0, double absolute = 0) {
    const Numbers source = results.source[0].floats();
    const Numbers lowered = results.lowered[0].floats();
    // Next to the largest float, rounding decides whether a result overflows.
    const auto bounded = [&](float number) -> double {
        return relative == 0 ? number : std::clamp(number, -Limits::max(), Limits::max());
    };
    for (size_t i = 0; i < source.size(); ++i) {
        const double gap = std::abs(bounded(source[i]) - bounded(lowered[i]));
        if (!std::isnan(source[i]) && source[i] != lowered[i] &&
            !(gap <= relative * std::abs(bounded(source[i])) + absolute))
            return fill("element %1 is %2, not %3", i, lowered[i], source[i]);
    }
    return {};
}

bool isSupported(const Lowering& lowering) {
    return lowering.succeeded() && std::ranges::count(lowering.verdicts, Status::Partial, &Verdict::status) == 0;
}

} // namespace

class ExactnessTest : public QObject {
    Q_OBJECT

    Runner m_runner;

private slots:
    void holdsOverTheWholeRange_data() {
        QTest::addColumn<double>("absolute");
        for (const char* body : {"y = Abs(x)",         "y = Ceil(x)",
                                 "y = Floor(x)",       "y = Exp(x)",
                                 "y = Log(x)",         "y = Sqrt(x)",
                                 "y = Reciprocal(x)",  "y = LeakyRelu(x)",
                                 "y = Softsign(x)",    "y = Clip(x, zero, third)",
                                 "y = Clip(x, third)", "y = Pow(x, three)",
                                 "y = Div(x, three)",  "y = Div(x, tiny)",
                                 "y = Div(x, huge)",   "y = Div(three, x)",
                                 "y = Div(x, z)",      "y = Sub(x, z)",
                                 "y = Mean(x, z)",     "y = PRelu(x, z)",
                                 "y = Max(x, z)"})
            QTest::newRow(body) << 1e-37;
        // ONNX Runtime itself adds or subtracts numbers near 1 in these.
        for (const char* body :
             {"y = Softplus(x)", "y = Mish(x)", "y = Elu(x)", "y = Selu(x)", "y = Celu<alpha=2.0>(x)",
              "y = HardSigmoid(x)", "y = HardSwish(x)", "y = Gelu<approximate=\"tanh\">(x)"})
            QTest::newRow(body) << 1e-6;
        for (const char* body : {"y = Erf(x)", "y = Gelu(x)"})
            QTest::newRow(body) << 1e-5;
    }

    /// At the newest API level, and at each older one that calls it supported.
    void holdsOverTheWholeRange() {
        QFETCH(double, absolute);
        Numbers first;
        Numbers second;
        for (const float number : extremeNumbers()) {
            std::ranges::copy(extremeNumbers(), std::back_inserter(first));
            second.resize(first.size(), number);
        }
        const Document document =
            rowModel(first.size(),
                     "float zero = {0}, float third = {0.3}, float three = {3}, float huge = {3e38}, float a = {1e-20}",
                     QString("tiny = Mul(a, a) ") + QTest::currentDataTag());
        std::vector<Tensor> inputs = {rowOf(first), rowOf(second)};
        inputs.resize(document.working.main().inputs.size());
        for (int api = daq::oldestApi; api <= daq::newestApi; ++api) {
            const Lowering lowering = lowerToDaq(document, api);
            if (api < daq::newestApi && !isSupported(lowering))
                continue;
            QVERIFY2(lowering.succeeded(), qPrintable(reasonsOf(document, lowering)));
            QCOMPARE(firstDifference(runBoth(m_runner, document, lowering, inputs), 1e-5, absolute), "");
        }
    }

    void theOlderExponentialHoldsOverTheWholeRange() {
        const Numbers numbers = extremeNumbers();
        const Document document = rowModel(numbers.size(), "", "y = Exp(x)");
        const Lowering lowering = lowerToDaq(document, daq::oldestApi);
        QCOMPARE(firstDifference(runBoth(m_runner, document, lowering, {rowOf(numbers)}), 1e-4, 1e-37), "");
    }

    void aRoundedQuotientIsExact_data() {
        QTest::addColumn<float>("divisor");
        for (const float divisor : {3.0F, 7.0F, 41.0F, -49.0F, 255.0F, 0.1F, 6.2831855F, 1e-25F, 3e30F})
            QTest::newRow(qPrintable(toText(divisor))) << divisor;
    }

    /// On the multiples of the divisor and their neighbours.
    void aRoundedQuotientIsExact() {
        QFETCH(float, divisor);
        Numbers dividends;
        for (int whole = -300; whole <= 300; ++whole) {
            const auto times = whole * whole * whole / 64;
            const float multiple = static_cast<float>(times) * divisor;
            dividends.insert(dividends.end(), {multiple, static_cast<float>(whole) * divisor});
            if (multiple != 0)
                dividends.insert(dividends.end(),
                                 {std::nextafter(multiple, 0.0F), std::nextafter(multiple, 2 * multiple)});
        }
        const QString constant = fill("float d = {%1}", QString::number(divisor, 'e', 9));
        for (int whole = 1; whole <= 100 && std::abs(divisor) < 1e20F; ++whole)
            dividends.push_back(static_cast<float>(whole) * 1.37e12F * divisor);
        for (const char* op : {"Floor", "Ceil"}) {
            for (const bool isComputed : {false, true}) {
                const Document document =
                    rowModel(dividends.size(), constant, fill("q = Div(x, %1) y = %2(q)", isComputed ? "z" : "d", op));
                const Lowering lowering = lowerForOldestApi(document);
                QVERIFY2(isSupported(lowering), qPrintable(reasonsOf(document, lowering)));
                std::vector<Tensor> inputs = {rowOf(dividends), rowOf(Numbers(dividends.size(), divisor))};
                inputs.resize(isComputed ? 2 : 1);
                QCOMPARE(firstDifference(runBoth(m_runner, document, lowering, inputs)), "");
            }
        }
    }

    void sumsOfWholeNumbersAreExact_data() {
        QTest::addColumn<QString>("body");
        QTest::newRow("a mean of channels") << "m = ReduceMean<axes=[1]>(x)";
        QTest::newRow("a mean of channels and rows") << "m = ReduceMean<axes=[1,2]>(x)";
        QTest::newRow("a sum of rows") << "m = ReduceSum(x, rows)";
        QTest::newRow("an average that counts padding")
            << "m = AveragePool<kernel_shape=[7,1], pads=[1,0,1,0], count_include_pad=1>(x)";
    }

    void sumsOfWholeNumbersAreExact() {
        QFETCH(QString, body);
        const Dims dims = {1, 7, 7, 400};
        Random random(1); // NOLINT(bugprone-random-generator-seed): the same values on every run.
        Numbers pixels(elementCount(dims));
        std::ranges::generate(pixels, [&] { return static_cast<float>(random() % 256); });
        const Document document =
            smallModel(fill("float%1 x", dims), "int64[1] rows = {2}", body + " y = Floor(m) y2 = Ceil(m)");
        const Results results =
            runBoth(m_runner, document, lowerToDaq(document, daq::oldestApi), {Tensor::fromFloats(dims, pixels)});
        QCOMPARE(results.lowered[0].floats(), results.source[0].floats());
        QCOMPARE(results.lowered[1].floats(), results.source[1].floats());
    }

    void otherRoundingBeforeAFloorIsPartial_data() {
        QTest::addColumn<int>("api");
        QTest::addColumn<QString>("body");
        QTest::addColumn<QString>("cause");
        QTest::newRow("a mean") << 29 << "m = ReduceMean(x) a = Add(m, x) y = Floor(a)" << "`ReduceMean`";
        QTest::newRow("a root") << 29 << "r = Sqrt(x) y = Ceil(r)" << "`Sqrt`";
        QTest::newRow("a clamp by scaling") << 28 << "c = Clip(x, zero, top) y = Floor(c)" << "`Clip`";
        QTest::newRow("a quotient by normalization") << 28 << "q = Div(x, z) y = Floor(q)" << "`Div`";
    }

    void otherRoundingBeforeAFloorIsPartial() {
        QFETCH(int, api);
        QFETCH(QString, body);
        QFETCH(QString, cause);
        const Verdict last = lowerToDaq(rowModel(4, "float zero = {0}, float top = {7}", body), api).verdicts.back();
        QCOMPARE(last.status, Status::Partial);
        QVERIFY2(last.reason.contains(cause), qPrintable(last.reason));
    }

    void aDivisorThatIsKeptFromZeroIsNotScaled() {
        const Document document =
            rowModel(4, "float e = {1e-5}", "s = Mul(x, x) m = ReduceMean(s) v = Add(m, e) r = Sqrt(v) y = Div(x, r)");
        QCOMPARE(countLayers(lowerToDaq(document, daq::newestApi), daq::LayerType::Maximum), 0);
    }

    void nothingOverflowsOnTheWay_data() {
        QTest::addColumn<QString>("inputs");
        QTest::addColumn<QString>("constants");
        QTest::addColumn<QString>("body");
        QTest::addColumn<Numbers>("numbers");
        const float infinity = Limits::infinity();
        QTest::newRow("a factor in the weights")
            << "float[1,2] x" << "float[2,2] k = {1e20, 0, 0, 2e20}, float c = {1e30}"
            << "m = MatMul(x, k) y = Mul(m, c)" << Numbers{1e-25F, 2e-25F};
        QTest::newRow("the order of a product") << "float[4,2] x" << "" << "y = ReduceProd<axes=[0]>(x)"
                                                << Numbers{1e30F, 1, 1e-30F, 2, 1e30F, 3, 1e-30F, 4};
        QTest::newRow("a short vector's norm")
            << "float[1,2] x" << "" << "y = LpNormalization(x)" << Numbers{3e-19F, 4e-19F};
        QTest::newRow("a masked row") << "float[1,2] x" << "" << "y = ReduceLogSumExp(x)" << Numbers{-infinity, 95};
        QTest::newRow("the largest float as a bound")
            << "float[1,2] x" << "float low = {-3.4028234e38}, float c = {1e-30}"
            << "l = Log(x) b = Clip(l, low) y = Mul(b, c)" << Numbers{0, 2};
        const QString shuffle = "a = Reshape(l, s) b = Transpose<perm=[0,2,1,3,4]>(a) y = Reshape(b, t)";
        const QString shapes = "int64[5] s = {1,2,6,1,1}, int64[4] t = {1,12,1,1}";
        QTest::newRow("moving the logarithm of 0")
            << "float[1,12,1,1] x" << shapes << "l = Log(x) " + shuffle << Numbers{1, 0, 2, 3, 4, 5, 6, 7, 8, 9, 0, 2};
        QTest::newRow("moving an infinite input") << "float[1,12,1,1] x" << shapes << "l = Neg(x) " + shuffle
                                                  << Numbers{1, infinity, 2, 3, 4, 5, 6, 7, 8, 9, 0, 2};
    }

    void nothingOverflowsOnTheWay() {
        QFETCH(QString, inputs);
        QFETCH(QString, constants);
        QFETCH(QString, body);
        QFETCH(Numbers, numbers);
        const Document document = smallModel(inputs, constants, body);
        const Lowering lowering = lowerForOldestApi(document);
        QVERIFY2(isSupported(lowering), qPrintable(reasonsOf(document, lowering)));
        const Results results =
            runBoth(m_runner, document, lowering, {Tensor::fromFloats(lowering.inputs[0].sourceShape, numbers)});
        QVERIFY(std::ranges::none_of(results.source[0].floats(), [](float number) { return std::isnan(number); }));
        QCOMPARE(firstDifference(results, 1e-5), "");
    }

    void zeroWeightsAtAnInfinityArePartial() {
        const Document document = smallModel("float[1,3,4,5] x", "", "e = Reciprocal(x) y = Flatten(e)");
        const Verdict flatten = lowerToDaq(document, daq::oldestApi).verdicts.back();
        QVERIFY2(flatten.status == Status::Partial && flatten.reason.contains("NaN"), qPrintable(flatten.reason));
    }
};

QTEST_GUILESS_MAIN(ExactnessTest)
#include "exactness_test.moc"
