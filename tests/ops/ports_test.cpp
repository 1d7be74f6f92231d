// What becomes of a model's inputs: given values, defaults, and first axes that are a batch or are not.
#include "documents.h"
#include "ops/ports.h"

#include <QTest>

using namespace opscope;
using namespace opscope::testing;

namespace {

Tensor whole(int64_t number) {
    return Tensor::fromInts({}, std::array{number});
}

Tensor real(float number) {
    return Tensor::fromFloats({}, std::array{number});
}

QString inputsOf(const Document& document) {
    QStringList inputs;
    for (const ValueId input : document.working.main().inputs) {
        const Value& value = document.working.main().values[input];
        inputs << QString::fromStdString(value.name + ' ' + value.type.text());
    }
    return inputs.join("; ");
}

const char* const twoRates = R"(g (float[1, 4] x, int64 sr) => (y) <int64 k = {16000}> {
    c = Equal (sr, k)
    y = If (c) <then_branch = a () => (a) { a = Relu (x) }, else_branch = b () => (b) { b = Tanh (x) }> })";

const char* const withDefault =
    "g (float[2] x, float gain) => (y) <float gain = {2}> { n = Neg (gain) y = Mul (x, n) }";

} // namespace

class PortsTest : public QObject {
    Q_OBJECT

private slots:
    void aValueDecidesABranch() {
        const Document fast = documentOf(twoRates, {.inputValues = {{"sr", whole(16000)}}});
        QCOMPARE(inputsOf(fast), "x float32[1, 4]");
        QCOMPARE(operatorsIn(fast), "Relu");
        QCOMPARE(operatorsIn(documentOf(twoRates, {.inputValues = {{"sr", real(8000)}}})), "Tanh");
    }

    void aNumberTakesTheInputsTypeAndFillsItsShape() {
        const Document document = documentOf("g (float16[N] k, float16[N] x) => (y) { y = Mul (x, k) }",
                                             {.inputShapes = {{"k", {3}}}, .inputValues = {{"k", whole(2)}}});
        QCOMPARE(inputsOf(document), "x float16[3]");
        QCOMPARE(typeIn(document, "k"), "float16[3]");
        QCOMPARE(valueIn(document, "k").constant.value_or(Tensor()).floats(), std::vector<float>(3, 2));
    }

    void aValueThatDoesNotFitIsRefused() {
        const auto errorFor = [](const QString& type, const Tensor& value) {
            return errorOf("g (" + type + " k) => (y) { y = Identity (k) }", {.inputValues = {{"k", value}}});
        };
        QCOMPARE(errorFor("int64", real(0.5F)), "`k` is int64, which cannot hold the value `0.5`.");
        QVERIFY(errorFor("uint8", whole(256)).contains("`256`"));
        QVERIFY(errorFor("uint64", whole(-1)).contains("`-1`"));
        QVERIFY(errorFor("float16", whole(100'000)).contains("`100000`"));
        QVERIFY(errorFor("bool", whole(2)).contains("`2`"));
        QCOMPARE(errorFor("bool", whole(1)), "");
        QVERIFY(errorFor("float", Tensor::fromBytes(ElementType::Bool, {}, "\1")).contains("`true`"));
        QVERIFY(errorFor("string", whole(1)).contains("cannot take"));
        QVERIFY(errorFor("float[1, T]", real(1)).contains("give its shape too"));
        QCOMPARE(errorFor("float[3]", Tensor::splat(1.0F, {2})), "`k` is float32[3], but its value has the shape [2].");
        QVERIFY(errorOf(twoRates, {.inputValues = {{"c", whole(1)}}}).contains("not an input"));
        QVERIFY(errorOf(twoRates, {.inputValues = {{"sr", whole(1)}, {"sr", whole(2)}}}).contains("two values"));
    }

    void anInputWithADefaultIsBakedInKeptOrGivenAnotherValue() {
        QVERIFY(documentOf(withDefault).notes.value(0).endsWith("`convert` bakes them in: `gain`."));

        const Document kept = documentOf(withDefault, {.keepDefaultedInputs = true});
        QCOMPARE(inputsOf(kept), "x float32[2]; gain float32[]");
        QVERIFY(!valueIn(kept, "n").constant);

        const Document given = documentOf(withDefault, {.inputValues = {{"gain", whole(3)}}});
        QCOMPARE(valueIn(given, "n").constant.value_or(Tensor()).floats(), std::vector{-3.0F});
        QCOMPARE(given.notes, QStringList("`gain` is a constant, with the value `3`."));

        Model old = modelOf(withDefault);
        old.formatVersion = 3;
        QVERIFY(defaultedInputs(old).empty());
        QCOMPARE(inputsOf(documentOf(old, {.keepDefaultedInputs = true})), "x float32[2]");
    }

    void onlyABatchIsTakenAsOne_data() {
        QTest::addColumn<QString>("graph");
        QTest::addColumn<QString>("doubt");
        const auto row = [](const char* name, const QString& graph, const char* doubt) {
            QTest::newRow(name) << "g " + graph << doubt;
        };
        const QString lstm = "y = LSTM <hidden_size = 1> (t, w, w) }";
        const QString weights = ", float[1, 4, 1] w) => (y) <int64[1] zero = {0}, int64[1] one = {1}> { ";
        row("image", "(float[N, 3, 8, 8] x) => (y) { y = Relu (x) }", "");
        row("nameless", "(float[?, 4] x) => (y) { y = Softmax (x) }", "");
        row("audio", "(float[N] x) => (y) { y = Relu (x) }", "only one");
        row("lengths of a batch", "(float[N] x, float[N, 4] z) => (y) { y = Relu (x) }", "");
        row("named as a length", "(float[seq_len, 4] x) => (y) { y = Relu (x) }", "name of a length");
        row("height", "(float[H, 8, 3] x) => (y) { y = Relu (x) }", "name of a length");
        row("later elsewhere", "(float[K, 4] x, float[1, K] m) => (y) { y = MatMul (m, x) }", "dimension of `m`");
        row("batch of a state", "(float[batch, 4] x, float[2, batch, 4] h) => (y) { y = Add (h, x) }", "");
        row("time first", "(float[batch, 1, 1] x" + weights + "t = Tanh (x) " + lstm, "LSTM");
        row("batch first", "(float[N, 5, 1] x" + weights + "t = Transpose <perm = [1, 0, 2]> (x) " + lstm, "");
        row("unsqueezed time", "(float[N, 1] x" + weights + "t = Unsqueeze (x, one) " + lstm, "LSTM");
        row("unsqueezed batch", "(float[N, 1] x" + weights + "t = Unsqueeze (x, zero) " + lstm, "");
        row("convolved",
            "(float[N, 4] x" + weights +
                "u = Unsqueeze (x, zero) t = Transpose <perm = [0, 2, 1]> (u) y = Conv (t, w) }",
            "Conv");
        row("a factor's rows", "(float[K, 5] x, float[2, 4] z) => (y) { y = MatMul (z, x) }", "the MatMul `y` fails");
        row("a batch beside a factor's rows", "(float[N, 4] x, float[K, 5] v) => (y) { y = MatMul (x, v) }", "");
        row("only in pairs", "(float[N, 3] x) => (y) <int64[2] s = {-1, 6}> { y = Reshape (x, s) }", "Reshape");
        row("a fault of its own", "(float[N, 3] x) => (y) { y = Add (x) }", "");
        row("normalised", "(float[N, 4] x, float[8, 4] s) => (y) { y = LayerNormalization <axis = 0> (x, s) }",
            "LayerNormalization");
        row("summed", "(float[N, 4] x" + weights + "y = ReduceMean (x, zero) }", "ReduceMean");
    }

    void onlyABatchIsTakenAsOne() {
        QFETCH(QString, graph);
        QFETCH(QString, doubt);
        const Document document = documentOf(graph);
        QCOMPARE(typeIn(document, "x").startsWith("float32[1"), doubt.isEmpty());
        QVERIFY2(document.notes.value(0).contains(doubt.isEmpty() ? "taken as 1" : doubt),
                 qPrintable(document.notes.join(' ')));
    }

    void digitsAreSizesOnlyWhereSizesAreAssumed() {
        const char* const graph = R"(g (float["1", "3", W] x) => (y) { y = Relu (x) })";
        QCOMPARE(typeIn(documentOf(graph), "y"), "float32[1, 3, W]");
        QCOMPARE(typeIn(documentOf(graph, {.keepSymbolicBatch = true}), "y"), R"(float32["1", "3", W])");
    }

    void sharedOptionsApplyWhereTheirNamesAre() {
        const Document document = documentOf(twoRates, {.inputShapes = {{"image", {1}}, {"", {2, 4}}},
                                                        .outputs = {"boxes"},
                                                        .inputValues = {{"sr", whole(1)}, {"keep", whole(1)}},
                                                        .dropsAbsentNames = true});
        QCOMPARE(typeIn(document, "y"), "float32[2, 4]");
        QCOMPARE(document.options.inputShapes.at(0).name, "x");
        QCOMPARE(document.options.inputValues.size(), 1);
        QVERIFY(errorOf(twoRates, {.inputShapes = {{"", {2, 4}}}}).contains("as in `x:2,4`"));
    }
};

QTEST_MAIN(PortsTest)
#include "ports_test.moc"
