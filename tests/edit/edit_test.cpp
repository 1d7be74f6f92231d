// Edits on documents in memory, and what their maps say of values and nodes.
#include "base/error.h"
#include "edit/checks.h"
#include "edit/cut.h"
#include "edit/edit.h"
#include "ir/traversal.h"
#include "onnx/onnx_text.h"

#include <QTest>

using namespace opscope;
using namespace opscope::rewrite;
using namespace opscope::testing;

namespace {

constexpr const char* header = R"(<ir_version: 8, opset_import: ["": 17, "local": 1]> )";

constexpr const char* chain = R"(g (float[N, 1, 4, 4] x) => (float[N, 1, 6, 6] y)
    <int64[8] pads = {0, 0, 1, 1, 0, 0, 1, 1}, float[1, 1, 1, 1] w = {2}, float[1] one = {1}, float[1] half = {0.5}> {
    spare = Neg(x)
    same = Identity(x)
    padded = Pad(same, pads)
    conv = Conv(padded, w)
    sum = Add(one, half)
    norm = BatchNormalization(conv, sum, half, half, one)
    relu = Relu(norm)
    y = Identity(relu)
})";

Document documentOf(const std::string& text, const ModelOptions& options = {.keepSymbolicBatch = true}) {
    return analyze(std::make_shared<const Model>(parseOnnxText(header + text)), options);
}

/// "Conv<conv,norm Relu<relu": each operator of the result, and the first outputs of its origin.
QString originsOf(const Document& before, const Edited& edited, GraphId id = mainGraph) {
    QStringList texts;
    const Graph& graph = edited.document->source->graphs[id];
    for (NodeId node = 0; node < std::ssize(graph.nodes); ++node) {
        QStringList names;
        for (const NodeRef origin : edited.map.originOf({id, node}))
            names << toText(displayName(before.source->graphs[origin.graph], before.source->node(origin)));
        texts << toText(graph.nodes[node].op) + '<' + names.join(',');
    }
    return texts.join(' ');
}

QString nameAfter(const Document& before, const Edited& edited, const char* name) {
    const ValueRef after = edited.map.valueAfter({mainGraph, before.source->main().findValue(name)});
    return after.isValid() ? toText(edited.document->source->value(after).name) : "gone";
}

QStringList simplifications() {
    return {"drop-unused", "fold-constants", "drop-no-ops", "fold-batch-norm", "fold-pad"};
}

} // namespace

class EditTest : public QObject {
    Q_OBJECT

private slots:
    void portsKeepTheSource() {
        const Document whole = documentOf(chain);
        const Edited cut =
            applyEdit(whole, ChoosePorts{{.inputShapes = {{"padded", {2, 1, 3, 3}}}, .outputs = {"conv"}}});
        QCOMPARE(cut.document->source, whole.source);
        QCOMPARE(operatorsOf(cut.document->working), "Conv");
        const ValueRef conv{mainGraph, whole.source->main().findValue("conv")};
        QCOMPARE(cut.document->typeOf(cut.map.valueAfter(conv)).dims(), Dims({2, 1, 3, 3}));
        QCOMPARE(cut.map.originOf({mainGraph, 3}), Origin({{mainGraph, 3}}));
        QCOMPARE(operatorsOf(applyEdit(*cut.document, ChoosePorts{}).document->working), operatorsOf(whole.working));

        const Edited baked = applyEdit(*cut.document, ApplyRule{"drop-no-ops"});
        QCOMPARE(originsOf(whole, baked), "Conv<conv");
        QCOMPARE(nameAfter(whole, baked, "padded"), "padded");
        QCOMPARE(nameAfter(whole, baked, "x"), "gone");
    }

    void aRunKeepsOrigins_data() {
        QTest::addColumn<bool>("isOneRun");
        QTest::newRow("in one editor") << true;
        QTest::newRow("document by document") << false;
    }

    void aRunKeepsOrigins() {
        QFETCH(bool, isOneRun);
        const Document original = documentOf(chain);
        Editor editor(original);
        Edited edited{std::make_shared<const Document>(original)};
        for (const QString& id : simplifications()) {
            editor.apply(ApplyRule{id});
            const Edited next = applyEdit(*edited.document, ApplyRule{id});
            edited = {next.document, edited.map.then(next.map)};
        }
        if (isOneRun)
            edited = std::move(editor).finish();
        QCOMPARE(originsOf(original, edited), "Conv<padded,conv,norm Relu<relu");
        QCOMPARE(nameAfter(original, edited, "same"), "x");
        QCOMPARE(nameAfter(original, edited, "relu"), "y");
        QCOMPARE(nameAfter(original, edited, "norm"), "norm");
        QCOMPARE(nameAfter(original, edited, "conv"), "gone");
        QCOMPARE(nameAfter(original, edited, "spare"), "gone");
        QCOMPARE(faultOf(original, *edited.document->source), "");
        QCOMPARE(original.source->main().nodes.size(), 8);
    }

    void aRunOfSimplificationsIsAnalyzedAtItsEnds() {
        int analyses = 0;
        const Progress progress([&](const QString& stage, double) { analyses += stage == "Inferring shapes"; });
        Editor editor(documentOf(chain), progress);
        for (const QString& id : simplifications()) {
            const size_t before = editor.changes().size();
            editor.apply(ApplyRule{id});
            QVERIFY2(editor.changes().size() > before, qPrintable(id));
        }
        QCOMPARE(analyses, 1);
        QCOMPARE(operatorsOf(std::move(editor).finish().document->working), "Conv Relu");
        QCOMPARE(analyses, 2);
    }

    void inlinedNodesComeFromTheCall() {
        const Document original = documentOf(R"(g (float[2] x, bool c) => (float[2] y) { r = Relu(x) y = local.F(r, c) }
            <domain: "local", opset_import: ["": 17]> F (a, c) => (b) {
                n = Neg(a)
                b = If(c) <then_branch = t () => (float[2] u) { u = Abs(n) },
                           else_branch = e () => (float[2] v) { v = Exp(n) }> })");
        const Edited edited = applyEdit(original, ApplyRule{"inline-functions"});
        QCOMPARE(originsOf(original, edited), "Relu<r Neg<y If<y");
        QCOMPARE(originsOf(original, edited, edited.document->source->main().nodes[2].subgraphs()[0]), "Abs<y");
    }

    void callsWithinCallsTakeNoAnalysisOfTheirOwn() {
        const Document original = documentOf(R"(g (float[2] x) => (float[2] y) { r = Relu(x) y = local.Outer(r) }
            <domain: "local", opset_import: ["": 17, "local": 1]> Outer (a) => (b) { n = Neg(a) b = local.Inner(n) }
            <domain: "local", opset_import: ["": 17]> Inner (a) => (b) { b = Abs(a) })");
        int analyses = 0;
        const Progress progress([&](const QString& stage, double) { analyses += stage == "Inferring shapes"; });
        const Edited edited = applyEdit(original, ApplyRule{"inline-functions"}, progress);
        QCOMPARE(analyses, 2);
        QCOMPARE(originsOf(original, edited), "Relu<r Neg<y Abs<y");
        QVERIFY(edited.document->source->functions.empty());
    }

    void anotherOpsetKeepsOrigins() {
        const Document original = documentOf("g (float[2, 3] x) => (float[2, 3] y) { r = Relu(x) y = HardSwish(r) }");
        const Edited edited = applyEdit(original, MoveToOpset{13});
        QCOMPARE(edited.document->source->opsets.at(""), 13);
        QCOMPARE(originsOf(original, edited), "Relu<r HardSigmoid<y Mul<y");
    }

    void anEditThatCannotBeMadeThrows() {
        const Document original = documentOf("g (float[2, 3] x) => (float[2, 3] y) { y = Trilu(x) }");
        QVERIFY_THROWS_EXCEPTION(Error, applyEdit(original, ApplyRule{"no-such-rule"}));
        QVERIFY_THROWS_EXCEPTION(Error, applyEdit(original, ChoosePorts{{.outputs = {"z"}}}));
        const Document newer = documentOf("g (float[1, 4, 1] x) => (float[1, 4, 2] y) { y = DFT(x) }");
        QVERIFY_THROWS_EXCEPTION(Error, applyEdit(newer, MoveToOpset{13}));
    }

    void aCutKeepsAProducerForItsOtherOutput() {
        Model model = parseOnnxText(std::string(header) + R"(g (float[4] x) => (float[2] z) <float[2] w = {1, 2}> {
            z = Mul(y, w) y = Add(a, b) a, b = Split(x) })");
        const Graph& graph = model.main();
        cutAt(model,
              {{graph.findValue("x"), ValueType::tensor(ElementType::Float32, {4})},
               {graph.findValue("a"), ValueType::tensor(ElementType::Float32, {2})}},
              {graph.findValue("y")});
        QCOMPARE(operatorsOf(model), "Split Add");
        QCOMPARE(graph.nodes[1].inputs, std::vector({graph.inputs[1], graph.nodes[0].outputs[1]}));
        QVERIFY(graph.values[graph.nodes[0].outputs[0]].name != "a");
        QVERIFY(!graph.values[graph.findValue("w")].constant);
    }
};

QTEST_GUILESS_MAIN(EditTest)
#include "edit_test.moc"
