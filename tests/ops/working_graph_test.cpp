#include "base/text.h"
#include "documents.h"
#include "ops/limits.h"

#include <QTest>

using namespace opscope;
using namespace opscope::testing;

namespace {

constexpr const char* chain = R"(g (float[N,4] x, float[N,4] z, float[2] idle) => (y) {
    a = Relu (x)  b = Cast <to=11> (a)  c = Cast <to=1> (b)  y = Add (c, z) })";

QString function(const QString& text) {
    return R"( <domain: "local", opset_import: ["": 18, "local": 1]> )" + text;
}

/// A model whose functions call the next one `calls` times, `depth` deep.
QString nestedCalls(int depth, int calls) {
    QString text = "g (float[1] x) => (y) { y = local.F0 (x) }";
    for (int level = 0; level < depth; ++level) {
        QString nodes;
        for (int call = 0; call < calls; ++call)
            nodes += fill("v%1 = local.F%2 (v%3) ", call + 1, level + 1, call);
        text += function(fill("F%1 (v0) => (v%2) { %3 }", level, calls, nodes));
    }
    return text + function(fill("F%1 (x) => (y) { y = Neg (x) }", depth));
}

QString inputsOf(const Document& document) {
    QStringList inputs;
    for (const ValueId input : document.working.main().inputs) {
        const Value& value = document.working.main().values[input];
        inputs << toText(value.name + ' ' + value.type.text());
    }
    return inputs.join("; ");
}

} // namespace

class WorkingGraphTest : public QObject {
    Q_OBJECT

private slots:
    void sortsAndDropsWhatIsNotNeeded() {
        const Document document = documentOf("g (float[1] x) => (y) { y = Neg (a)  u = Abs (x)  a = Relu (x) }");
        QCOMPARE(operatorsIn(document), "Relu Neg");
        QCOMPARE(document.working.main().nodes[0].origin, (Origin{{mainGraph, 2}}));
        const Graph& source = document.source->main();
        QCOMPARE(document.typeOf({mainGraph, source.findValue("a")}).text(), "float32[1]");
        QVERIFY(!document.workingValues[mainGraph][source.findValue("u")].isValid());
    }

    void takesAnInitializerListedAsAnInputForAConstant() {
        const Document document = documentOf("g (float[1] x, float[1] w = {2}) => (y) { n = Neg (w)  y = Mul (x, n) }");
        QCOMPARE(inputsOf(document), "x float32[1]");
        QCOMPARE(document.constantOf({mainGraph, document.source->main().findValue("n")})->floats(),
                 std::vector{-2.0F});
    }

    void takesASymbolicBatchAsOneAndSaysSo() {
        const Document document = documentOf(chain);
        QCOMPARE(inputsOf(document), "x float32[1, 4]; z float32[1, 4]; idle float32[2]");
        QCOMPARE(document.assumedBatch, (std::vector<std::string>{"x", "z"}));
        QCOMPARE(document.notes.value(0), "The first dimension of `x` is symbolic and was taken as 1.");
        QCOMPARE(typeIn(documentOf(chain, {.keepSymbolicBatch = true}), "y"), "float32[N, 4]");
    }

    void givesASymbolTheSameSizeInEveryInput() {
        const Document document = documentOf(chain, {.inputShapes = {{"x", {3, 4}}}});
        QCOMPARE(typeIn(document, "z"), "float32[3, 4]");
        QVERIFY(document.assumedBatch.empty());
    }

    void doesNotSpreadASymbolThatStandsForSeveralAxes() {
        QCOMPARE(inputsOf(documentOf("g (float[D,D,3] x) => (y) { y = Relu (x) }")), "x float32[1, D, 3]");
    }

    void cutsAtInnerValues() {
        const Document tail = documentOf(chain, {.inputShapes = {{"b", {1, 4}}}});
        QCOMPARE(inputsOf(tail), "z float32[1, 4]; b float64[1, 4]");
        QCOMPARE(operatorsIn(tail), "Cast Add");
        const Document head = documentOf(chain, {.outputs = {"a"}});
        QCOMPARE(inputsOf(head), "x float32[1, 4]");
        QCOMPARE(operatorsIn(head), "Relu");
    }

    void cutsOneOutputOfANodeThatStays() {
        const Document document =
            documentOf("g (float[4] x) => (y) { a, b = Split <num_outputs=2> (x)  y = Concat <axis=0> (a, b) }",
                       {.inputShapes = {{"a", {5}}}});
        QCOMPARE(valueIn(document, "a").producer, noId);
        QCOMPARE(typeIn(document, "y"), "float32[7]");
    }

    void refusesOptionsThatDoNotFit() {
        QCOMPARE(errorOf(chain, {.outputs = {"q"}}),
                 "The model has no value named `q`. Its inputs are `x`, `z`, `idle`, and its outputs are `y`.");
        QCOMPARE(errorOf(chain, {.inputShapes = {{"x", {4}}}}),
                 "`x` is float32[N, 4], so its shape takes 2 numbers, not 1.");
        QVERIFY(errorOf(chain, {.inputShapes = {{"b", {4}}}}).contains("takes 2 numbers"));
        QVERIFY(errorOf(chain, {.inputShapes = {{"x", {-1, 4}}}}).contains("negative"));
    }

    void refusesABrokenModel_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("expected");
        QTest::newRow("cycle") << "g (float[1] x) => (y) { a = Add (x, y)  y = Neg (a) }" << "cycle through";
        QTest::newRow("undefined") << "g (float[1] x) => (y) { y = Add (x, q) }" << "`q` is read";
        QTest::newRow("undefined in a branch")
            << "g (bool c) => (y) { y = If (c) <then_branch = t () => (p) { p = Neg (q) }, "
               "else_branch = e () => (r) { r = Not (c) }> }"
            << "`q` is read";
        QTest::newRow("recursion") << "g (float[1] x) => (y) { y = local.F (x) }" +
                                          function("F (x) => (y) { y = local.F (x) }")
                                   << "`F` calls itself";
        QTest::newRow("depth") << nestedCalls(deepestNesting + 1, 1) << "nested more than 64 deep";
        QTest::newRow("expansion") << nestedCalls(40, 2) << "more than 1000000 nodes";
    }

    void refusesABrokenModel() {
        QFETCH(QString, text);
        QFETCH(QString, expected);
        QVERIFY2(errorOf(text).contains(expected), qPrintable(errorOf(text)));
    }

    void inlinesNestedCallsWithTheirAttributes() {
        const Document document = documentOf(
            "g (float[2] x) => (y) { a = local.Outer <slope=0.5> (x)  y = local.Outer (a) }" +
            function("Outer <slope> (x) => (y) { y = local.Inner <alpha: float = @slope> (x) }") +
            function("Inner <alpha: float = 0.25> (x) => (y) { n = Neg (x)  y = Elu <alpha: float = @alpha> (n) }"));
        QCOMPARE(operatorsIn(document), "Neg Elu Neg Elu");
        const Graph& graph = document.working.main();
        QCOMPARE(graph.nodes[1].floatOr("alpha", 0), 0.5F);
        QCOMPARE(graph.nodes[3].floatOr("alpha", 0), 0.25F);
        const std::vector<Function>& functions = document.source->functions;
        QCOMPARE(graph.nodes[3].origin, (Origin{{functions[1].body, 1}, {functions[0].body, 0}, {mainGraph, 1}}));
        QCOMPARE(valueIn(document, "y").producer, 3);
        QVERIFY(graph.values[graph.nodes[0].outputs[0]].name != graph.values[graph.nodes[2].outputs[0]].name);
        QCOMPARE((document.costs[{mainGraph, 1}].activationBytes), 16);
    }

    void inlinesOmittedInputsAndPassedThroughOutputs() {
        const Document document = documentOf("g (float[2] x) => (y, z) { y, z = local.F (x) }" +
                                             function("F (x, low) => (x, c, u) { c = Clip (x, low)  u = Abs (x) }"));
        QCOMPARE(operatorsIn(document), "Clip Identity");
        QCOMPARE(document.working.main().nodes[0].input(1), noId);
        QCOMPARE(typeIn(document, "y"), "float32[2]");
    }

    void faultsACallThatDoesNotFit() {
        const Document document =
            documentOf("g (float[2] x) => (y) { y = local.F (x, x) }" + function("F (x) => (y) { y = Neg (x) }"));
        QCOMPARE(faultsIn(document), "The call has more inputs or outputs than the function `F`.");
    }

    void resolvesAConstantCondition() {
        const Document document = documentOf(R"(g (float[2] x) => (y) <int64 two = {2}> {
            n = Size (x)  c = Equal (n, two)  other = Add (x)
            y = If (c) <then_branch = t () => (p) { p = Relu (x) }, else_branch = e () => (q) { q = Neg (other) }> })");
        QCOMPARE(operatorsIn(document), "Relu");
        QCOMPARE(faultsIn(document), "");
        QCOMPARE(document.working.main().nodes[0].origin, (Origin{{1, 0}, {mainGraph, 3}}));
        QCOMPARE(valueIn(document, "y").producer, 0);
    }

    void capturesThroughNestedSubgraphs() {
        const Document document = documentOf(R"(g (float[2,2] x, int64 n) => (y) {
            a = Relu (x)
            y = Loop (n, , x) <body = b (i, c, v) => (c, w) {
                u = If (c) <then_branch = t () => (p) { p = MatMul (a, a) }, else_branch = e () => (q) { q = Add (v) }>
                w = Concat <axis=0> (v, x, u) }> })");
        const Model& working = document.working;
        // The loop's body was analysed more than once, and only the last result stays.
        QCOMPARE(working.graphs.size(), 4);
        QCOMPARE(document.faults.size(), 1);
        QCOMPARE(working.node(document.faults[0].node).op, "Add");
        QCOMPARE(working.graphs[2].parent, (NodeRef{1, 0}));
        QCOMPARE(operatorsIn(document, 2), "MatMul");
        const ValueId inBody = working.graphs[2].values[working.graphs[2].nodes[0].inputs[0]].outer;
        QCOMPARE(working.value({1, inBody}).outer, working.main().findValue("a"));
        QCOMPARE(std::ranges::count(working.main().nodes[1].captures, working.main().findValue("a")), 1);
        QCOMPARE((document.costs[{mainGraph, 1}].macs.fixed), 8);
    }

    void pointsATranslationAtItsSource() {
        const auto source = std::make_shared<const Model>(modelOf("g (float[2] x) => (y) { y = local.Foreign (x) }"));
        Model translated = modelOf("g (float[2] x) => (r) { n = Neg (x)  r = Relu (n) }");
        for (Node& node : translated.main().nodes)
            node.origin = {{mainGraph, 0}};
        const ValueRef y{mainGraph, source->main().findValue("y")};
        translated.main().values[translated.main().findValue("r")].source = y;
        const Document document = analyze(source, translated, {.inputShapes = {{"x:0", {3}}}});
        QCOMPARE(document.typeOf(y).text(), "float32[3]");
        QCOMPARE((document.costs[{mainGraph, 0}].activationBytes), 24);
    }

    void stopsWhenCancelled() {
        const Progress progress;
        progress.cancel();
        QVERIFY_THROWS_EXCEPTION(Cancelled, analyze(std::make_shared<const Model>(modelOf(chain)), {}, progress));
    }
};

QTEST_GUILESS_MAIN(WorkingGraphTest)
#include "working_graph_test.moc"
