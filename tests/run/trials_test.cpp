// The sizes and the integers on which a rewrite is tried. Each wrong rewrite differs only where its row's name says.
#include "onnx/onnx_text.h"
#include "run/verifier.h"

#include <QTest>

using namespace opscope;
using Outcome = Verification::Outcome;

namespace {

/// An input whose name starts with `w` is a weight, with a different value in each element.
Document documentOf(const QString& inputs, const QString& body) {
    Model model = parseOnnxText(fill(R"(<ir_version: 8, opset_import: ["" : 17]> g (%1) => (float[] y%2)
        <int64 rate = {16000}, int64 many = {20}, int64[1] first = {0}, int64[1] second = {1}, int64[1] third = {2},
         int64[4] edges = {0, 200, 0, 200}> { %3 })",
                                     inputs, body.contains("length =") ? ", int64[] length" : "", body)
                                    .toStdString());
    Graph& graph = model.main();
    std::erase_if(graph.inputs, [&](ValueId id) {
        Value& input = graph.values[id];
        if (!input.name.starts_with('w'))
            return false;
        std::vector<float> values(elementCount(*input.type.dims()));
        std::ranges::generate(values, UnitRandom(id));
        input.constant = Tensor::fromFloats(*input.type.dims(), values);
        return true;
    });
    return analyze(std::make_shared<const Model>(std::move(model)), {.keepSymbolicBatch = true});
}

} // namespace

class TrialsTest : public QObject {
    Q_OBJECT

private slots:
    void runsTheWholeModelAndFindsAWrongRewrite_data() {
        QTest::addColumn<QString>("inputs");
        QTest::addColumn<QString>("body");
        QTest::addColumn<QString>("wrongBody");
        QTest::addColumn<QString>("words");
        const auto row = [](const char* name, const char* inputs, const QString& common, const char* right,
                            const char* wrong, const char* words) {
            QTest::newRow(name) << inputs << common + ' ' + right << common + ' ' + wrong << words;
        };
        row("a batch of two", "float[N, 4] x", "", "y = Relu(x)",
            "m = ReduceMax<axes = [0]>(x) s = Max(x, m) y = Relu(s)", "shape [2, 4]");
        row("unequal sides under one symbol", "float[1, S, S] x",
            "h = Shape<start = 1, end = 2>(x) v = Shape<start = 2>(x)", "d = Cast<to = 1>(h) y = Mul(x, d)",
            "d = Cast<to = 1>(v) y = Mul(x, d)", "off by");
        row("a size for each symbol", "float[1, A] x, float[1, B] z", "c = Concat<axis = 1>(x, z)",
            "s = Shape<start = 1>(x) d = Cast<to = 1>(s) y = Mul(c, d)",
            "s = Shape<start = 1>(z) d = Cast<to = 1>(s) y = Mul(c, d)", "off by");
        row("an odd size", "float[1, 1, T] x", "", "y = MaxPool<kernel_shape = [2], strides = [2], ceil_mode = 1>(x)",
            "y = MaxPool<kernel_shape = [2], strides = [2]>(x)", "shape");
        row("a long window", "float[N, 1, T] x, float[2, 1, 400] w", "c = Conv<strides = [160]>(x, w)", "y = Abs(c)",
            "y = Relu(c)", "off by");
        row("a long reflection", "float[N, T] x", "c = Pad<mode = \"reflect\">(x, edges)", "y = Abs(c)", "y = Relu(c)",
            "off by");
        row("sizes that only the weights know", "float[N, F, T] x, float[4, 13, 3] w, float[4, 150] wp",
            "c = Conv<strides = [2], pads = [1, 1]>(x, w) a = Add(c, wp)", "y = Abs(a)", "y = Relu(a)", "[1, 13, 300]");
        row("a mask as long as the cache and the input", "float[B, S] x, float[B, P] past, float[B, T] mask",
            "c = Concat<axis = 1>(past, x) m = Mul(c, mask)", "y = Abs(m)", "y = Relu(m)", "off by");
        row("a state with the batch second", "float[?, 8] x, float[2, ?, 8] state",
            "u = Unsqueeze(x, first) c = Concat<axis = 0>(u, state)", "y = Abs(c)", "y = Relu(c)", "off by");
        row("an output that is a length", "float[N, T] x", "y = Relu(x)", "length = Shape<start = 1>(x)",
            "s = Shape<start = 1>(x) length = Add(s, second)", "whole numbers");
        row("the end of a vocabulary", "int64[N, T] ids, float[40, 2] w", "", "y = Gather(w, ids)",
            "c = Min(ids, many) y = Gather(w, c)", "off by");
        const QString branches =
            R"(c = Equal(sr, rate) y = If(c) <then_branch = a () => (float[] p) { p = MatMul(x, w16) },
            else_branch = b () => (float[] q) { m = MatMul(x, w8) q = %1(m) }>)";
        QTest::newRow("the branch of the other sample rate")
            << "float[N, T] x, int64 sr, float[48, 2] w16, float[24, 2] w8" << fill(branches, "Abs")
            << fill(branches, "Relu") << "`sr` = 8000";
    }

    void runsTheWholeModelAndFindsAWrongRewrite() {
        QFETCH(QString, inputs);
        QFETCH(QString, body);
        QFETCH(QString, wrongBody);
        QFETCH(QString, words);
        const Document model = documentOf(inputs, body);
        QCOMPARE(verifyRewrite(model, model).message, "checked, error 0");
        const Verification result = verifyRewrite(model, documentOf(inputs, wrongBody));
        QVERIFY2(result.outcome == Outcome::Mismatch && result.message.contains(words), qPrintable(result.message));
    }

    void aLongRunKeepsReporting() {
        const Document endless = documentOf("float[2] x", R"(n = Constant<value_int = 1000000000000>()
            y = Loop<body = b (int64 i, bool go, float[2] v) => (bool on, float[2] u) { on = Identity(go) u = Neg(v) }>(n, , x))");
        int reports = 0;
        const Progress progress([&](const QString&, double) {
            if (++reports == 8)
                throw Cancelled();
        });
        QVERIFY_THROWS_EXCEPTION(Cancelled,
                                 verifyRewrite(endless, endless, {.limits = {.milliseconds = 60'000}}, progress));
    }
};

QTEST_GUILESS_MAIN(TrialsTest)
#include "trials_test.moc"
