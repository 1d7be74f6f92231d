// Giving a model another batch: each sample must give what it gave, or the edit must be refused.
#include "edit/checks.h"
#include "edit/edit.h"
#include "onnx/onnx_text.h"
#include "run/batch/batch_check.h"

#include <QTest>

using namespace opscope;
using namespace opscope::rewrite;
using namespace opscope::testing;

namespace {

Document documentOf(const QString& graph, int opset = 17) {
    const QString text = QString(R"(<ir_version: 8, opset_import: ["": %1]> g )").arg(opset) + graph;
    return analyze(std::make_shared<const Model>(parseOnnxText(text.toStdString())), {.keepSymbolicBatch = true});
}

QString declaredOutput(const Edited& edited) {
    const Graph& graph = edited.document->source->main();
    return toText(graph.values[graph.outputs.front()].type.text());
}

} // namespace

class BatchTest : public QObject {
    Q_OBJECT

private slots:
    void everySampleGivesWhatItGave_data() {
        QTest::addColumn<QString>("graph");
        QTest::addColumn<QString>("output");
        QTest::addColumn<int>("opset");
        const auto row = [](const char* name, const char* graph, const char* output, int opset = 17) {
            QTest::newRow(name) << graph << output << opset;
        };
        row("a flattening Reshape",
            "(float[1, 2, 3] x) => (float[1, 6] y) <int64[2] to = {1, 6}> { y = Reshape(x, to) }", "batch, 6");
        row("the rest on another axis, which would take the batch in silence",
            "(float[1, 2, 3] x) => (float[1, 6] y) <int64[2] to = {1, -1}> { y = Reshape(x, to) }", "batch, 6");
        row("a batch that is open in name only",
            "(float[N, 2, 3] x) => (float[N, 6] y) <int64[2] to = {1, 6}> { y = Reshape(x, to) }", "N, 6");
        row("one that was traced at 4",
            "(float[N, 2, 3] x) => (float[N, 6] y) <int64[2] to = {4, 6}> { y = Reshape(x, to) }", "N, 6");
        row("a batch of 0", "(float[0, 2] x) => (float[0, 2] y) { y = Relu(x) }", "batch, 2");
        row("digits that were saved as symbols", R"((float["1", "3"] x) => (float[1, 3] y) { y = Relu(x) })",
            "batch, 3");
        row("a channel shuffle", R"((float[1, 4, 2] x) => (float[1, 4, 2] y)
            <int64[4] apart = {1, 2, 2, 2}, int64[3] back = {1, -1, 2}> {
            a = Reshape(x, apart)  t = Transpose<perm = [0, 2, 1, 3]>(a)  y = Reshape(t, back) })",
            "batch, 4, 2");
        row("heads merged with a batch that is not first", R"((float[1, 3, 4] x) => (float[1, 3, 2] y)
            <int64[3] heads = {3, 2, 2}, int64[2] rows = {3, 4}, int64[3] back = {3, 1, 2},
             float[4, 2] w = {1, 2, 3, 4, -1, 0, 2, 1}> {
            s = Transpose<perm = [1, 0, 2]>(x)  h = Reshape(s, heads)
            q = Transpose<perm = [1, 0, 2]>(h)  k = Transpose<perm = [1, 2, 0]>(h)
            qk = MatMul(q, k)  p = Softmax(qk)  v = MatMul(p, q)
            t = Transpose<perm = [1, 0, 2]>(v)  r = Reshape(t, rows)  g = Gemm(r, w)
            b = Reshape(g, back)  y = Transpose<perm = [1, 0, 2]>(b) })",
            "batch, 3, 2");
        row("a class token", R"((float[1, 2, 2] x) => (float[1, 3, 2] y) <float[1, 1, 2] token = {5, 7}> {
            y = Concat<axis = 1>(token, x) })",
            "batch, 3, 2");
        row("a token that was expanded to a batch of 2", R"((float[2, 2, 2] x) => (float[2, 3, 2] y)
            <float[1, 1, 2] token = {5, 7}, int64[3] to = {2, 1, 2}> {
            e = Expand(token, to)  y = Concat<axis = 1>(e, x) })",
            "batch, 3, 2");
        row("a mask for each window", R"((float[1, 4, 2] x) => (float[1, 8] y)
            <int64[2] windows = {2, 4}, int64[2] back = {1, 8}, float[2, 4] mask = {1, 2, 3, 4, 5, 6, 7, 9}> {
            w = Reshape(x, windows)  m = Mul(w, mask)  s = Softmax(m)  y = Reshape(s, back) })",
            "batch, 8");
        row("an Expand", R"((float[2, 1] x) => (float[2, 3] y) <int64[2] to = {2, 3}> { y = Expand(x, to) })",
            "batch, 3");
        row("a Resize to sizes", R"((float[1, 1, 2, 2] x) => (float[1, 1, 3, 5] y) <int64[4] to = {1, 1, 3, 5}> {
            y = Resize<mode = "linear">(x, , , to) })",
            "batch, 1, 3, 5");
        row("a Slice that names the batch", R"((float[1, 4] x) => (float[1, 2] y)
            <int64[2] starts = {0, 1}, int64[2] ends = {1, 3}> { y = Slice(x, starts, ends) })",
            "batch, 2");
        row("the same in attributes",
            "(float[1, 4] x) => (float[1, 2] y) { y = Slice<starts = [0, 1], ends = [1, 3]>(x) }", "batch, 2", 9);
        row("indices that name the only sample",
            R"((float[1, 3] x) => (float[1, 2] y) <int64[1, 2, 2] at = {0, 2, 0, 1}> {
            y = GatherND(x, at) })",
            "batch, 2");
        row("a Squeeze of all", "(float[1, 3, 1] x) => (float[3] y) { y = Squeeze(x) }", "3*batch");
        row("a Flatten from the front", "(float[1, 3, 2] x) => (float[1, 6] y) { y = Flatten<axis = 0>(x) }",
            "batch, 6");
        row("the batch as a number in the arithmetic", R"((float[1, 3] x) => (float[1, 3] y) {
            n = Size(x)  f = Cast<to = 1>(n)  y = Div(x, f) })",
            "batch, 3");
        row("sizes computed beside an open length", R"((float[1, T, 4] x) => (float[1, T, 2, 2] y)
            <int64[1] zero = {0}, int64[1] two = {2}> {
            s = Shape(x)  lead = Slice(s, zero, two)  to = Concat<axis = 0>(lead, two, two)  y = Reshape(x, to) })",
            "batch, T, 2, 2");
        row("a recurrent state", R"((float[1, 3, 1] x) => (float[1, 1, 1] y)
            <float[1, 1, 1] w = {0.5}, float[1, 1, 1] r = {0.25}, float[1, 1, 1] start = {0.1}> {
            t = Transpose<perm = [1, 0, 2]>(x)  all, y = RNN<hidden_size = 1>(t, w, r, , , start) })",
            "1, batch, 1");
        row("an input that all samples share", "(float[1, 3] x, float[1] gain) => (float[1, 3] y) { y = Mul(x, gain) }",
            "batch, 3");
    }

    void everySampleGivesWhatItGave() {
        QFETCH(QString, graph);
        QFETCH(QString, output);
        QFETCH(int, opset);
        const Document model = documentOf(graph, opset);
        for (const Dim& size : {Dim(), Dim{5}}) {
            const Edited edited = applyEdit(model, SetBatch{size});
            if (!size.isKnown())
                QCOMPARE(declaredOutput(edited), "float32[" + output + ']');
            const Verification result = verifyBatch(model, *edited.document, *edited.batch);
            QVERIFY2(result.outcome == Verification::Outcome::Checked, qPrintable(result.message));
        }
    }

    void whatMixesSamplesIsRefused_data() {
        QTest::addColumn<QString>("graph");
        QTest::addColumn<QString>("words");
        QTest::newRow("a mean of all") << "(float[1, 3] x) => (float[1, 3] y) { m = ReduceMean(x)  y = Sub(x, m) }"
                                       << "ReduceMean `m`";
        QTest::newRow("a Softmax along it") << "(float[2, 3] x) => (float[2, 3] y) { y = Softmax<axis = 0>(x) }"
                                            << "Softmax `y`";
        QTest::newRow("one sample") << "(float[1, 3] x) => (float[3] y) <int64 i = {0}> { y = Gather(x, i) }"
                                    << "Gather `y`";
        QTest::newRow("a constant for each sample")
            << "(float[2, 1] x) => (float[2, 1] y) <float[2, 1] c = {1, 2}> { y = Add(x, c) }" << "Add `y`";
        QTest::newRow("samples times samples")
            << "(float[1, 3] x) => (float[1, 1] y) { t = Transpose(x)  y = MatMul(x, t) }" << "MatMul `y`";
        QTest::newRow("a selection") << "(float[1, 3] x) => (int64[2, ?] y) { y = NonZero(x) }" << "NonZero `y`";
    }

    void whatMixesSamplesIsRefused() {
        QFETCH(QString, graph);
        QFETCH(QString, words);
        try {
            applyEdit(documentOf(graph), SetBatch{});
            QFAIL("It was not refused.");
        } catch (const Error& error) {
            QVERIFY2(error.message().contains(words), error.what());
        }
    }

    void aBatchThatIsOpenIsLeftAlone() {
        const Document model = documentOf(R"((float[N, 2, 3] x) => (float[N, 6] y) <int64[1] rest = {-1}> {
            n = Shape<end = 1>(x)  to = Concat<axis = 0>(n, rest)  y = Reshape(x, to) })");
        const Edited edited = applyEdit(model, SetBatch{});
        QVERIFY(edited.changes.empty());
        QCOMPARE(operatorsOf(*edited.document->source), "Shape Concat Reshape");
    }

    void theCheckSeesWhatOnlyALargerBatchShows() {
        const Document model = documentOf("(float[1, 3] x) => (float[1, 3] y) { m = ReduceMax(x)  y = Sub(x, m) }");
        const BatchChange change{1, {.symbol = "N"}, {0}, {0}};
        for (const char* wrong : {"{ m = ReduceMax(x)  y = Sub(x, m) }",
                                  "<int64[2] to = {1, 3}> { r = Reshape(x, to)  m = ReduceMax(r)  y = Sub(r, m) }"}) {
            const Document opened = documentOf(QString("(float[N, 3] x) => (float[N, 3] y) ") + wrong);
            QCOMPARE(verifyBatch(model, opened, change).outcome, Verification::Outcome::Mismatch);
        }
    }
};

QTEST_GUILESS_MAIN(BatchTest)
#include "batch_test.moc"
