// What a fixed model must keep for every input, and not only for those of the check: values, names and its size.
#include "base/text.h"
#include "common/run_model.h"
#include "formats/formats.h"
#include "formats/known_targets.h"
#include "jobs/fix.h"
#include "jobs/open.h"
#include "onnx/onnx_text.h"
#include "onnx/onnx_writer.h"

#include <QFileInfo>
#include <QTemporaryDir>
#include <QTest>

#include <numeric>

using namespace opscope;

namespace {

using Floats = std::vector<float>;

Tensor counting(const Dims& dims) {
    Floats numbers(elementCount(dims));
    std::iota(numbers.begin(), numbers.end(), 1.0F);
    return Tensor::fromFloats(dims, numbers);
}

/// An input whose name starts with `w` becomes a weight that counts from 1.
Model modelOf(const QString& graph, int irVersion = 8, int opset = 17) {
    Model model = parseOnnxText(
        fill(R"(<ir_version: %1, opset_import: ["": %2, "acme": 1]> %3)", irVersion, opset, graph).toStdString());
    std::erase_if(model.main().inputs, [&](ValueId input) {
        Value& value = model.main().values[input];
        if (value.name.starts_with('w'))
            value.constant = counting(*value.type.dims());
        return value.name.starts_with('w');
    });
    return model;
}

QString operatorsOf(const Model& model) {
    QStringList operators;
    for (const Node& node : model.main().nodes)
        operators << toText(node.op);
    return operators.join(' ');
}

QString declared(const Model& model, const std::string& name) {
    for (const Graph& graph : model.graphs) {
        if (const ValueId value = graph.findValue(name); value != noId)
            return toText(graph.values[value].type.text());
    }
    return "absent";
}

QString namesOf(const Graph& graph, const std::vector<ValueId>& values) {
    QStringList names;
    for (const ValueId value : values)
        names << toText(graph.values[value].name);
    return names.join(' ');
}

QString repeated(const QString& pattern, int count) {
    QString text;
    for (int i = 0; i < count; ++i)
        text += fill(pattern, i + 1, i);
    return text;
}

} // namespace

class ExactTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;
    const QString m_source = m_folder.filePath("source.onnx");
    const QString m_result = m_folder.filePath("result.onnx");
    Runner m_runner;
    FixPlan m_plan;

    /// The saved file, to which a second fix has nothing to add.
    Model fixed(const Model& model, const FixRequest& request = {}, const ModelOptions& options = {}) {
        writeOnnx(model, m_source);
        m_plan = planFix(openDocument(m_source, options), request);
        writeOnnx(*m_plan.fixed->source, m_result);
        for (const Change& change : planFix(openDocument(m_result), request).changes) {
            if (!change.needsPerson())
                throw std::runtime_error("a second run applied " + change.rule.toStdString());
        }
        SourceModel saved = readModel(m_result);
        if (!saved.warnings.isEmpty())
            throw std::runtime_error(saved.warnings.join(' ').toStdString());
        return std::move(saved.model);
    }

    Tensor run(const QString& path, const std::vector<Tensor>& inputs) {
        return testing::runFile(m_runner, path, readModel(path).model, inputs).at(0);
    }

    static FixRequest forTarget(const QString& id) { return {.target = findTarget(id)}; }

private slots:
    void aStaleBatchIsNotBakedIntoAForm() {
        const Model result =
            fixed(modelOf("g (float[N,2,3] x) => (float[N,6] y) <float[1,2,3] r> { r = Relu(x) y = Flatten(r) }"),
                  {.target = findTarget("ort-coreml"), .skippedRules = {"correct-types"}});
        QCOMPARE(declared(result, "x"), "float32[N, 2, 3]");
        QCOMPARE(run(m_result, {counting({4, 2, 3})}).dims(), (Dims{4, 6}));
    }

    void aStaleBatchIsNotFolded() {
        const Model result =
            fixed(modelOf(R"(g (float[N,2,3] x) => (float[N,6] y) <int64[1] rest = {-1}, float[1,2,3] r> {
            r = Relu(x) n = Shape<end = 1>(r) s = Concat<axis = 0>(n, rest) y = Reshape(r, s) })"));
        QCOMPARE(declared(result, "r"), "float32[N, 2, 3]");
        QCOMPARE(run(m_result, {counting({4, 2, 3})}).dims(), (Dims{4, 6}));
    }

    void aSizeThatDependsOnTheDataIsNotFolded() {
        const Model result = fixed(modelOf(R"(g (float[4] x) => (float[1] y) <float least = {2}, float[4] kept> {
            keep = Greater(x, least) kept = Compress(x, keep) n = Size(kept) count = Cast<to = 1>(n)
            sum = ReduceSum(kept) y = Div(sum, count) })"));
        QCOMPARE(declared(result, "kept"), "float32[?]");
        QCOMPARE(run(m_result, {counting({4})}).floats(), Floats{3.5F});
    }

    void aSharedSymbolProvesNothing_data() {
        QTest::addColumn<QString>("inputs");
        QTest::addColumn<QString>("nodes");
        QTest::newRow("in one input") << "float[S,S] x, float[1] z" << "a = Shape<end = 1>(x) b = Shape<start = 1>(x)";
        QTest::newRow("in two inputs") << "float[S,3] x, float[S] z" << "a = Shape<end = 1>(x) b = Shape(z)";
        QTest::newRow("in a declaration")
            << "float[S,3] x, float[1] z"
            << "a = Shape<end = 1>(x) twice = Concat<axis = 0>(x, x) b = Shape<end = 1>(twice)";
    }

    void aSharedSymbolProvesNothing() {
        QFETCH(QString, inputs);
        QFETCH(QString, nodes);
        fixed(modelOf(fill(R"(g (%1) => (float[?,?] y) <float[S,3] twice> { %2 same = Equal(a, b)
            y = If<then_branch = t () => (float[?,?] p) { p = Relu(x) },
                   else_branch = e () => (float[?,?] q) { q = Neg(x) }>(same) })",
                           inputs, nodes)));
        QCOMPARE(run(m_result, {counting({2, 3}), counting({1})}).floats().front(), -1.0F);
    }

    void aSizeEqualsItself() {
        const Model result = fixed(modelOf(R"(g (float[S] x) => (float[S] y) {
            r = Relu(x) a = Shape(x) b = Shape(r) same = Equal(a, b)
            y = If<then_branch = t () => (float[S] p) { p = Abs(x) }, else_branch = e () => (float[S] q) { q = Neg(x) }>(same) })"));
        QCOMPARE(operatorsOf(result), "Abs");
    }

    void onlyStaleDeclarationsChange_data() {
        QTest::addColumn<QString>("graph");
        QTest::addColumn<QString>("expected");
        QTest::newRow("an output") << "g (float[N,3] x) => (float[1,3] v) { v = Relu(x) }" << "float32[N, 3]";
        QTest::newRow("a multiple of the batch")
            << "g (float[N,6] x) => (float[2,3] v) <int64[2] s = {-1, 3}> { v = Reshape(x, s) }" << "float32[?, 3]";
        QTest::newRow("a side") << "g (float[1,1,H,W] x, float[1,1,3,3] w) => (float[1,1,6,6] v) { v = Conv(x, w) }"
                                << "float32[1, 1, ?, ?]";
        QTest::newRow("after a selection")
            << "g (float[4] x, bool[4] c) => (float[?,1] y) <int64[2] s = {-1, 1}, float[4,1] v> "
               "{ k = Compress(x, c) v = Reshape(k, s) y = Neg(v) }"
            << "float32[?, 1]";
        QTest::newRow("given by an input")
            << "g (float[6] x, int64[2] s) => (float[?,?] y) <float[2,3] v> { v = Reshape(x, s) y = Neg(v) }"
            << "float32[?, ?]";
        QTest::newRow("in a branch")
            << "g (float[N] x, bool c) => (float[N] y) { y = If<then_branch = t () => (float[1] "
               "v) { v = Abs(x) }, else_branch = e () => (float[N] q) { q = Neg(x) }>(c) }"
            << "float32[N]";
        QTest::newRow("carried by a loop")
            << "g (float[2] x, int64 n, bool go) => (float[?] y) { y = Loop<body = b (int64 i, bool c, float[2] v) => "
               "(bool d, float[?] u) { d = Identity(c) u = Concat<axis = 0>(v, x) }>(n, go, x) }"
            << "float32[?]";
        QTest::newRow("not one that holds")
            << "g (float[N,3] x) => (float[1,3] v) <int64[1] a = {0}, int64[1] b = {1}> { v = Slice(x, a, b, a) }"
            << "float32[1, 3]";
        QTest::newRow("not after an unknown operator")
            << "g (float[N,3] x) => (float[N,7] y) <float[N,7] v> { v = acme.Thing(x) y = Neg(v) }" << "float32[N, 7]";
        QTest::newRow("not what callers are told")
            << "g (float[6] x, int64[2] s) => (float[2,3] v) { v = Reshape(x, s) }" << "float32[2, 3]";
    }

    void onlyStaleDeclarationsChange() {
        QFETCH(QString, graph);
        QTEST(declared(fixed(modelOf(graph)), "v"), "expected");
    }

    void pinningRenewsTheDeclarationsOfSubgraphs() {
        const Model result = fixed(modelOf(R"(g (float[N] x, bool c) => (float[N] y) {
            y = If<then_branch = t () => (float[1] v) { v = Abs(x) }, else_branch = e () => (float[N] q) { q = Neg(x) }>(c) })"),
                                   {}, {.inputShapes = {{"x", {4}}}});
        QCOMPARE(declared(result, "v"), "float32[4]");
    }

    void anInputThatStaysIsNoConstant() {
        const Model model = modelOf(R"(g (float[2] x, float gain = {1}) => (float[2] y) {
            a = Mul(x, gain) root = Sqrt(gain) y = Add(a, root) })");
        const Model kept = fixed(model, {.skippedRules = {"free-initializers"}});
        QCOMPARE(namesOf(kept.main(), kept.main().inputs), "x gain");
        QCOMPARE(run(m_result, {counting({2}), Tensor::splat(4.0F, {})}).floats(), (Floats{6, 10}));
        const Model freed = fixed(model);
        QCOMPARE(namesOf(freed.main(), freed.main().inputs), "x");
        QCOMPARE(operatorsOf(freed), "Add");
    }

    void aConstantOfAnOldFileDoesNotBecomeAnInput() {
        const Model result =
            fixed(modelOf("g (float[2] x, float gain = {1}) => (float[2] y) { a = Mul(x, gain) y = Relu(a) }", 3, 8),
                  {.opset = 13, .skippedRules = {"free-initializers"}});
        QCOMPARE(namesOf(result.main(), result.main().inputs), "x");
    }

    void aGivenValueIsSaved() {
        const Model result = fixed(modelOf("g (float[2] x, float gain) => (float[2] y) { y = Mul(x, gain) }"), {},
                                   {.inputValues = {{"gain", Tensor::splat(3.0F, {})}}});
        QCOMPARE(namesOf(result.main(), result.main().inputs), "x");
        QCOMPARE(run(m_result, {counting({2})}).floats(), (Floats{3, 6}));
    }

    void theNamesOfASubgraphSurvive() {
        const Model result = fixed(modelOf(R"(g (float[2] ids) => (float[2] logits) { copy = Identity(ids)
            logits = acme.Search<decoder = d (float[2] ids) => (float[2] logits) { late = Neg(ids) logits = Add(late, copy) }>(ids)
            late = Abs(ids) })"),
                                   {.skippedRules = {"drop-unused"}});
        const Graph& decoder = result.graphs.at(1);
        QCOMPARE(namesOf(decoder, decoder.inputs), "ids");
        QCOMPARE(namesOf(decoder, decoder.outputs), "logits");
        QCOMPARE(namesOf(decoder, decoder.nodes.at(1).inputs), "late copy");
    }

    void aShadowedValueIsStillReached() {
        fixed(modelOf(R"(g (float[2] x) => (float[2] y) <int64 n = {2}, bool go = {1}> { first = Identity(x)
            y = Loop<body = b (int64 i, bool c, float[2] x) => (bool d, float[2] u) { d = Identity(c) u = Add(x, first) }>(n, go, x) })"));
        QCOMPARE(run(m_result, {counting({2})}).floats(), (Floats{3, 6}));
    }

    void aWeightIsNotStoredTwice_data() {
        QTest::addColumn<QString>("inputs");
        QTest::addColumn<QString>("nodes");
        QTest::addColumn<QString>("operators");
        QTest::addColumn<QString>("target");
        const char* const square = "float[40,40] x, float[40,40] w";
        QTest::newRow("a tied embedding")
            << square << "e = MatMul(x, w) t = Transpose(w) y = MatMul(e, t)" << "MatMul Transpose MatMul" << "";
        QTest::newRow("a small one") << "float[20,20] x, float[20,20] w"
                                     << "e = MatMul(x, w) t = Transpose(w) y = MatMul(e, t)"
                                     << "MatMul Transpose MatMul" << "";
        QTest::newRow("behind an Identity")
            << square << "e = MatMul(x, w) t = Identity(w) y = MatMul(e, t)" << "MatMul MatMul" << "";
        QTest::newRow("in both branches")
            << square
            << "s = ReduceSum<keepdims = 0>(x) c = Cast<to = 9>(s) y = If<then_branch = t () => (float[40,40] p) { a = "
               "Transpose(w) p = MatMul(x, a) }, else_branch = e () => (float[40,40] q) { b = Transpose(w) q = Add(x, "
               "b) }>(c)"
            << "ReduceSum Cast If" << "";
        QTest::newRow("under two batch norms")
            << "float[1,16,3,3] x, float[16,16,3,3] w, float[16] wp"
            << "a = Conv<pads = [1,1,1,1]>(x, w) b = BatchNormalization(a, wp, wp, wp, wp) c = Conv(b, w) "
               "d = BatchNormalization(c, wp, wp, wp, wp) y = Flatten(d)"
            << "Conv BatchNormalization Conv BatchNormalization Flatten" << "";
        QTest::newRow("in a form") << square << "e = Gemm<alpha = 2.0>(x, w) y = Gemm<alpha = 3.0>(e, w)" << ""
                                   << "ort-nnapi";
        QTest::newRow("one reader folds") << square << "t = Transpose(w) y = MatMul(x, t)" << "MatMul" << "";
        QTest::newRow("its parts fold")
            << "float[40,40] x, float[80,40] w, int64[1] a = {0}, int64[1] b = {40}, int64[1] c = {80}"
            << "p = Slice(w, a, b) q = Slice(w, b, c) e = MatMul(x, p) y = MatMul(e, q)" << "MatMul MatMul" << "";
    }

    void aWeightIsNotStoredTwice() {
        QFETCH(QString, inputs);
        QFETCH(QString, nodes);
        QFETCH(QString, target);
        const Model result = fixed(modelOf(fill("g (%1) => (float[?,?] y) { %2 }", inputs, nodes)),
                                   target.isEmpty() ? FixRequest() : forTarget(target));
        if (target.isEmpty())
            QTEST(operatorsOf(result), "operators");
        else
            QVERIFY(!m_plan.before->passes() && m_plan.after->passes());
        QCOMPARE_LT(QFileInfo(m_result).size(), QFileInfo(m_source).size() * 6 / 5);
        const Tensor x = counting(*result.main().values[result.main().inputs[0]].type.dims());
        const Tensor after = run(m_result, {x});
        QCOMPARE(after.floats().front(), testing::runFile(m_runner, m_source, result, {x}).at(0).floats().front());
    }

    void theIrVersionFitsTheOpsetThatWasAskedFor() {
        const Model model = modelOf("g (float[2] x) => (float[2] y) { y = Relu(x) }", 10, 17);
        QCOMPARE(fixed(model, {.opset = 17}).formatVersion, 8);
        QCOMPARE(fixed(model).formatVersion, 10);
        const Model withFloat8 = modelOf("g (float[2] x, float8e5m2[2] idle) => (float[2] y) { y = Relu(x) }", 10, 17);
        QCOMPARE(fixed(withFloat8, {.opset = 17}).formatVersion, 9);
    }

    void aCastThatWasLeftGetsItsDeclaredType_data() {
        QTest::addColumn<QString>("nodes");
        QTest::addColumn<float>("expected");
        QTest::newRow("Cast") << "f = Cast<to = 1>(m) p = Mul(h, f)" << 4.0F;
        QTest::newRow("further on") << "f = Cast<to = 1>(m) n = Neg(f) p = Mul(h, n)" << -4.0F;
        QTest::newRow("ConstantOfShape") << "s = Shape(m) f = ConstantOfShape<value = float[1] {3}>(s) p = Mul(h, f)"
                                         << 6.0F;
        QTest::newRow("Constant") << "f = Constant<value = float[2] {5, 5}>() p = Mul(h, f)" << 10.0F;
    }

    void aCastThatWasLeftGetsItsDeclaredType() {
        QFETCH(QString, nodes);
        fixed(modelOf(fill(R"(g (float[2] x) => (float[2] y) <float16[2] f> {
            h = Cast<to = 10>(x) m = Cast<to = 7>(x) %1 y = Cast<to = 1>(p) })",
                           nodes)),
              forTarget("ort-cpu"));
        QVERIFY(!m_plan.leavesWork());
        QTEST(run(m_result, {counting({2})}).floats().back(), "expected");
    }

    void aCastThatFitsItsReadersStays() {
        const Model result = fixed(modelOf(R"(g (float16[2] x) => (float16[2] y) <float16[2] f> {
            f = Cast<to = 1>(x) r = Relu(f) y = Cast<to = 10>(r) })"));
        QCOMPARE(declared(result, "f"), "float32[2]");
    }

    void aRowIsFoldedInOneStep() {
        const QString pads = repeated(" p%1 = Pad(p%2, sides)", 3);
        const QString norms = repeated(" v%1 = BatchNormalization<epsilon = 0.0>(v%2, factor, shift, mean, one)", 400);
        const Model result = fixed(modelOf(fill(R"(g (float[1,1,1,1] p0, float[1,1,1,1] w) => (float[1,1,4,1] v400)
            <int64[8] sides = {0,0,1,0, 0,0,0,0}, float[1] factor = {1}, float[1] shift = {3}, float[1] mean = {1},
             float[1] one = {1}> { %1 v0 = Conv(p3, w) %2 })",
                                                pads, norms)));
        QCOMPARE(operatorsOf(result), "Conv");
        QCOMPARE(std::ranges::count(m_plan.changes, QString("drop-unused"), &Change::rule), 1); // The import of `acme`.
        QCOMPARE(m_plan.changes.size(), 3U);
        QCOMPARE(run(m_result, {counting({1, 1, 1, 1})}).floats(), (Floats{800, 800, 800, 801}));
    }

    void aLargeModelGetsTheFormsOfASmallOne_data() {
        QTest::addColumn<QString>("target");
        for (const char* target : {"ort-nnapi", "ort-coreml", "onnx-tf"})
            QTest::newRow(target) << target;
    }

    void aLargeModelGetsTheFormsOfASmallOne() {
        QFETCH(QString, target);
        const auto operatorsFor = [&](int layers) {
            const QString nodes =
                repeated(" a%1 = LayerNormalization(v%2, wb) b%1 = MatMul(a%1, w) c%1 = HardSwish(b%1)"
                         " d%1 = Erf(c%1) v%1 = Sum(d%1, v%2, wb)",
                         layers);
            return operatorsOf(
                fixed(modelOf(fill("g (float[1,3,4] v0, float[4,4] w, float[4] wb) => (float[1,3,4] v%1) { %2 }",
                                   layers, nodes)),
                      forTarget(target)));
        };
        const QString layer = operatorsFor(1);
        QVERIFY(layer != "LayerNormalization MatMul HardSwish Erf Sum");
        QVERIFY(operatorsFor(420) == QStringList(420, layer).join(' '));
    }
};

QTEST_GUILESS_MAIN(ExactTest)
#include "exact_test.moc"
