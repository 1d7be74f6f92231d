// The edits that a person makes one at a time.
#include "edit/checks.h"
#include "edit/manual/carried_analysis.h"
#include "edit/manual/manual_edits.h"
#include "onnx/onnx_text.h"

#include <QTest>

using namespace opscope;
using namespace opscope::rewrite;
using namespace opscope::testing;

namespace {

constexpr const char* pooling = R"((float[N, 1, 8, 8] x, float[1] k) => (float[N, 1, 4, 4] y, float[N, 1, 4, 4] z)
    <float[N, 1, 4, 4] pooled> {
    ["pool"] pooled = MaxPool<kernel_shape = [2, 2], strides = [2, 2]>(x)
    ["relu"] positive = Relu(pooled)
    ["neg"] y = Neg(positive)
    ["scale"] z = Mul(pooled, k)
})";

Document documentOf(const std::string& graph, const ModelOptions& options = {}) {
    const std::string header = R"(<ir_version: 8, opset_import: ["": 17]> g )";
    return analyze(std::make_shared<const Model>(parseOnnxText(header + graph)), options);
}

/// "x, k -> y float32[N, 4]": the inputs' names, and the outputs as they are declared.
QString portsText(const Edited& edited) {
    const Graph& graph = edited.document->source->main();
    QStringList inputs;
    QStringList outputs;
    for (const ValueId input : graph.inputs)
        inputs << toText(graph.values[input].name);
    for (const ValueId output : graph.outputs)
        outputs << toText(graph.values[output].name + ' ' + graph.values[output].type.shapeText());
    return inputs.join(", ") + " -> " + outputs.join(", ");
}

/// All that the working graph says of each node.
QString analysisText(const Document& document) {
    QString text = document.notes.join(' ');
    const Graph& graph = document.working.main();
    for (const Node& node : graph.nodes) {
        const NodeRef source = node.origin.front();
        text += fill("\n%1 %2 of %3, %4 bytes:", nodeText(node), node.name, source.node,
                     document.costs[source].activationBytes.assumed);
        for (const auto* values : {&node.inputs, &node.outputs}) {
            for (const ValueId id : *values)
                text += fill(" %1 %2 by %3", graph.values[id].name, graph.values[id].type.text(),
                             graph.values[id].producer);
        }
    }
    return text + '\n' + toText(document.totalCost.activationBytes.assumed);
}

Edited renamed(const Document& document, const std::vector<std::pair<std::string, std::string>>& names) {
    return applyEdit(document, renameByNames(*document.source, names));
}

} // namespace

class ByHandTest : public QObject {
    Q_OBJECT

private slots:
    void namesMayBeSwappedButNotShared() {
        const Document model = documentOf(pooling);
        const Edited edited = renamed(model, {{"y", "z"}, {"z", "y"}, {"x", "image"}, {"pool", "shrink"}});
        QCOMPARE(portsText(edited), "image, k -> z N×1×4×4, y N×1×4×4");
        QCOMPARE(edited.document->source->main().nodes[0].name, "shrink");
        QCOMPARE(faultOf(model, *edited.document->source), "");
        QVERIFY_THROWS_EXCEPTION(Error, renamed(model, {{"y", "pooled"}}));
        QVERIFY_THROWS_EXCEPTION(Error, renamed(model, {{"y", "a"}, {"z", "a"}}));
        QVERIFY_THROWS_EXCEPTION(Error, renamed(model, {{"y", "a"}, {"y", "b"}}));
        QVERIFY_THROWS_EXCEPTION(Error, renamed(model, {{"pool", "relu"}}));
        QVERIFY_THROWS_EXCEPTION(Error, renamed(model, {{"absent", "a"}}));
    }

    void shapesAndCutsFollowANewName() {
        const Document model = documentOf(pooling, {.inputShapes = {{"x", {2, 1, 8, 8}}}, .outputs = {"positive"}});
        const Edited edited = renamed(model, {{"x", "image"}, {"positive", "features"}});
        const Graph& working = edited.document->working.main();
        QCOMPARE(working.values[working.outputs.at(0)].name, "features");
        QCOMPARE(working.values[working.outputs.at(0)].type.text(), "float32[2, 1, 4, 4]");
        QCOMPARE(operatorsOf(*edited.document->source), "MaxPool Relu Neg Mul");
    }

    void aNameThatIsCutOffIsFree() {
        const Document model = documentOf(pooling, {.outputs = {"positive"}});
        QCOMPARE(portsText(renamed(model, {{"positive", "y"}})), "x -> y N×1×4×4");
        QVERIFY_THROWS_EXCEPTION(Error, renamed(model, {{"positive", "pooled"}}));
    }

    void aBranchReadsTheNewName() {
        const Document model = documentOf(R"((float[2] x, bool c) => (float[2] y) {
            y = If(c) <then_branch = one () => (float[2] a) { a = Neg(x) },
                       else_branch = other () => (float[2] b) { b = Abs(x) }> })");
        QCOMPARE(faultOf(model, *renamed(model, {{"x", "data"}}).document->source), "");
        QVERIFY_THROWS_EXCEPTION(Error, renamed(model, {{"x", "a"}}));
    }

    void declarationsFollowAnAttribute() {
        const Edited edited = applyEdit(documentOf(pooling), SetAttribute{{mainGraph, 0}, "strides", Dims{4, 4}});
        QCOMPARE(portsText(edited), "x, k -> y N×1×2×2, z N×1×2×2");
        QVERIFY(edited.document->warnings.isEmpty());
        QCOMPARE(portsText(applyEdit(*edited.document, SetAttribute{{mainGraph, 0}, "strides", {}})),
                 "x, k -> y N×1×7×7, z N×1×7×7");
    }

    void anAnalysisIsCarriedOverOnlyWhereItHolds() {
        const Document model = documentOf(pooling, {.keepSymbolicBatch = true});
        const auto isCarried = [&](const Edit& edit, const LocalChange& change) {
            const std::shared_ptr<const Document> edited = applyEdit(model, edit).document;
            QTest::qCompare(analysisText(*edited), analysisText(analyze(edited->source, model.options)), "edited",
                            "anew", __FILE__, __LINE__);
            return CarriedAnalysis(model).to(edited->source, change).has_value();
        };
        QVERIFY(isCarried(renameByNames(*model.source, {{"x", "image"}, {"y", "result"}, {"relu", "clamp"}}), {}));
        QVERIFY(isCarried(SetAttribute{{mainGraph, 0}, "kernel_shape", Dims{1, 1}}, {.retuned = 0}));
        QVERIFY(!isCarried(SetAttribute{{mainGraph, 0}, "strides", Dims{4, 4}}, {.retuned = 0}));
        QVERIFY(isCarried(BypassNode{{mainGraph, 1}}, {.bypassed = 1}));
        for (const NodeId node : {0, 2, 3})
            QVERIFY(!isCarried(BypassNode{{mainGraph, node}}, {.bypassed = node}));
    }

    void aBypassKeepsThePorts_data() {
        QTest::addColumn<int>("node");
        QTest::addColumn<QString>("operators");
        QTest::addColumn<QString>("ports");
        QTest::newRow("one that changes the shape") << 0 << "Relu Neg Mul" << "x, k -> y N×1×8×8, z N×1×8×8";
        QTest::newRow("within") << 1 << "MaxPool Neg Mul" << "x, k -> y N×1×4×4, z N×1×4×4";
        QTest::newRow("the last") << 2 << "MaxPool Relu Mul" << "x, k -> y N×1×4×4, z N×1×4×4";
    }

    void aBypassKeepsThePorts() {
        QFETCH(int, node);
        const Edited edited = applyEdit(documentOf(pooling), BypassNode{{mainGraph, node}});
        QTEST(operatorsOf(*edited.document->source), "operators");
        QTEST(portsText(edited), "ports");
    }

    void aBypassBetweenTwoPortsLeavesAnIdentity() {
        const Edited edited =
            applyEdit(documentOf("(float[2] x) => (float[2] y) { y = Neg(x) }"), BypassNode{{mainGraph, 0}});
        QCOMPARE(operatorsOf(*edited.document->source), "Identity");
        QCOMPARE(portsText(edited), "x -> y 2");
    }

    void deletingTakesWhatFollows() {
        const Document model = documentOf(pooling);
        const Edited tail = applyEdit(model, DeleteNodes{{{mainGraph, 2}}});
        QCOMPARE(portsText(tail), "x, k -> z N×1×4×4, positive N×1×4×4");
        const Edited branches = applyEdit(model, DeleteNodes{{{mainGraph, 1}, {mainGraph, 3}}});
        QCOMPARE(operatorsOf(*branches.document->source), "MaxPool");
        QCOMPARE(portsText(renamed(*branches.document, {{"pooled", "y"}})), "x -> y N×1×4×4");
        QVERIFY_THROWS_EXCEPTION(Error, applyEdit(model, DeleteNodes{{{mainGraph, 0}}}));
    }

    void portsAreReordered() {
        const Document model = documentOf(pooling);
        QCOMPARE(portsText(applyEdit(model, ReorderPorts{{1, 0}, {1, 0}})), "k, x -> z N×1×4×4, y N×1×4×4");
        QVERIFY_THROWS_EXCEPTION(Error, applyEdit(model, ReorderPorts{{0, 0}, {0, 1}}));
    }

    void anOpenedSizeIsOpenToTheEnd() {
        const std::vector<Dim> shape = {{.symbol = "N"}, {1}, {.symbol = "H"}, {8}};
        QCOMPARE(portsText(applyEdit(documentOf(pooling), DeclareShape{0, shape})), "x, k -> y N×1×?×4, z N×1×?×4");
        const Edited held =
            applyEdit(documentOf("(float[1, 4] x) => (float[2, 2] y) <int64[2] to = {2, 2}> { y = Reshape(x, to) }"),
                      DeclareShape{0, {{1}, {.symbol = "W"}}});
        QVERIFY(held.changes.back().attention.contains("Reshape `y` holds the old sizes"));
    }
};

QTEST_GUILESS_MAIN(ByHandTest)
#include "by_hand_test.moc"
