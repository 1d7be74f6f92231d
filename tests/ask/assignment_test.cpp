// Reading a provider's answer. The logs have the form of onnxruntime-qnn 2.7.0's, in ONNX Runtime 1.32.0.
#include "formats/known_targets.h"
#include "onnx/onnx_text.h"
#include "targets/ask/assignment.h"
#include "targets/ask/refused_model.h"

#include <QTest>

using namespace opscope;

using Partitions = std::vector<std::vector<NodeId>>;

class AssignmentTest : public QObject {
    Q_OBJECT

    Document m_document;
    TaggedModel m_tagged;

    void open(const std::string& graph) {
        m_document =
            analyze(std::make_shared<Model>(parseOnnxText("<ir_version: 9, opset_import: [\"\": 18]> g " + graph)),
                    {.keepSymbolicBatch = true});
        m_tagged = tagModel(m_document);
    }

    /// The node of the file at this index.
    AssignedNode own(NodeId id) const { return {tagName(id), toText(m_document.source->main().nodes[id].op)}; }

    static QString refusal(const AssignedNode& node, const QString& reason) {
        return fill(
            "Validation FAILED for 1 nodes in OrtNodeUnit (%1) :\n\tOperator type: %1 Node name: %2 Node index: 7\n"
            "\tREASON : %3\n",
            node.op, node.name, reason);
    }

    Assessment read(const QList<AssignedGroup>& groups, const QStringList& log = {}) const {
        const RuntimeAnswer answer{.loads = true, .hasAssignment = true, .groups = groups, .log = log};
        const Target target = findTarget("ort-qnn");
        Assessment asked =
            assess(m_document, target, judgeByAssignment(m_document, m_tagged, answer, assess(m_document, target)));
        asked.partitions = assignedPartitions(m_document, m_tagged, answer, asked.verdicts);
        return asked;
    }

    static QStringList codesOf(const NodeTable<Verdict>& verdicts) {
        QStringList codes;
        for (const Verdict& verdict : verdicts.ofGraph(mainGraph))
            codes << verdict.cause().code;
        return codes;
    }

private slots:
    void takesTheProvidersOwnPartitions() {
        // The dependencies would allow one partition.
        open("(float[2] x) => (float[2] y, float[2] z) { a = Abs(x) i = Identity(a) y = Neg(i) z = Relu(x) }");
        const Assessment asked =
            read({{true, {own(0), own(2)}}, {true, {{"Transpose_token_3", "Transpose"}}}, {true, {own(3)}}});
        QVERIFY(asked.passes());
        QCOMPARE(asked.partitions, Partitions({{0, 1, 2}, {}, {3}}));
    }

    void putsAnExpandedNodeInAGroupWithoutTags() {
        open("(float[2] x) => (float[2] y) { e = Erf(x) y = HardSwish(e) }");
        const Assessment asked = read({{true, {{"", "HardSigmoid"}, {"", "Mul"}}}, {false, {own(0)}}});
        QCOMPARE(codesOf(asked.verdicts), QStringList({"left-on-cpu", ""}));
        QCOMPARE(asked.partitions, Partitions({std::vector<NodeId>{1}}));
    }

    void givesTheBackEndsReason() {
        open("(int32[2] x) => (int32[2] y) { a = Relu(x) b = Relu(a) y = Sign(b) }");
        QStringList log;
        for (const NodeId id : {0, 1})
            log << " <E> Unsupported datatypes in the node '" + tagName(id) + "'." << " <E> Failed to validate op"
                << refusal(own(id), "Failed to add node.");
        log << refusal(own(2), "Cannot get shape");
        const Assessment asked = read({{false, {own(0)}}, {false, {own(1)}}, {false, {own(2)}}}, log);
        QCOMPARE(asked.findings.size(), 2);
        QCOMPARE(asked.findings[0].verdict.reason,
                 "The runtime leaves it on the CPU: Unsupported datatypes in the node '…'.");
        QCOMPARE(asked.findings[1].verdict.reason, "The runtime leaves it on the CPU: Cannot get shape");
    }

    void theQuantizingOfPortsIsNoFault() {
        open("(float[2] x) => (float[2] y) <float s = {1}> { q = QuantizeLinear(x, s) d = DequantizeLinear(q, s) y = "
             "Abs(d) }");
        const AssignedNode added{"DequantizeLinear_token_4", "DequantizeLinear"};
        const QList<AssignedGroup> groups{{true, {own(1), own(2)}}, {false, {own(0)}}, {false, {added}}};
        const QStringList log{
            refusal(own(0), "QNN EP is configured to not take Q nodes that consume a graph input."),
            refusal(added, "QNN EP is configured to not take DQ nodes that generate a graph output.")};
        QVERIFY(read(groups, log).passes());
        const Assessment forOtherReasons = read(groups);
        QCOMPARE(forOtherReasons.count(Status::Unsupported), 1);
        QCOMPARE(forOtherReasons.problems.at(0).cause(), Cause("added-nodes-on-cpu", "DequantizeLinear"));
    }

    void findsHalfPrecisionNodesThatTheAssignmentLacks() {
        open("(float16[2] x) => (float16[2] y) { a = Relu(x) y = Atanh(a) }");
        const QStringList log{"Node placements",
                              " Node(s) placed on [CPUExecutionProvider]. Number of nodes: 2",
                              "  Atanh (" + tagName(1) + ')',
                              "  Cast (InsertedPrecisionFreeCast_a)",
                              " Node(s) placed on [QNNExecutionProvider]. Number of nodes: 1",
                              "  QNN_1 (QNN_1)"};
        const Assessment asked = read({{true, {own(0)}}}, log);
        QCOMPARE(codesOf(asked.verdicts), QStringList({"", "left-on-cpu"}));
        QVERIFY(asked.problems.empty());
        QCOMPARE(read({}).count(Status::Unsupported), 2);
    }

    void doesNotGuessBetweenNamelessNodes() {
        open("(float[2] x, float[n] z) => (float[2] y, float[n] u) { y = HardSwish(x) u = HardSwish(z) }");
        const QList<AssignedNode> body{{"", "HardSigmoid"}, {"", "Mul"}};
        QCOMPARE(read({{true, body}, {false, body}}).count(Status::Unknown), 2);
        QCOMPARE(read({{false, body}, {false, body}}).count(Status::Unsupported), 2);
        QVERIFY(read({{true, body + body}}).passes());
    }

    void aFailedCompilationBlamesOnlyWhatItNames() {
        open("(float[2] x) => (float[2] y) { e = Erf(x) [magnitude] a = Abs(e) y = Neg(a) }");
        const RuntimeAnswer answer{.refusal =
                                       "[ONNXRuntimeError] : 1 : FAIL : qnn_model.cc:338 Cannot finalize " + tagName(1),
                                   .log = {refusal(own(0), "Not supported")}};
        const Judgement judgement = judgeRefusedModel(m_document, m_tagged, answer, {});
        QCOMPARE(codesOf(judgement.verdicts), QStringList({"runtime-refuses", "runtime-refuses", "not-answered"}));
        QCOMPARE(judgement.problems.at(0).reason, "The runtime does not load the model: Cannot finalize magnitude");
    }

    void loadingAloneSaysNothingIfABlamedNodeDoesSo() {
        open("(float[2] x) => (float[2] y) { a = Abs(x) n = Neg(a) y = Relu(n) }");
        const RuntimeAnswer answer{
            .refusal = fill("Log:\n-- %1 is odd\n-- While validating ONNX node '<Node(Neg): n>'", tagName(0))};
        const Judgement judgement = judgeRefusedModel(
            m_document, m_tagged, answer, [](const Model&, double) { return RuntimeAnswer{.loads = true}; });
        QCOMPARE(codesOf(judgement.verdicts), QStringList({"runtime-refuses", "runtime-refuses", "not-answered"}));
        QCOMPARE(judgement.verdicts.ofGraph(mainGraph)[0].reason, "The runtime refuses it: … is odd");
    }

    void aFaultOfTheFileIsNotLaidOnItsNodes() {
        open("(float[2] x) => (float[2] y) { a = Abs(x) y = Neg(a) }");
        const RuntimeAnswer answer{
            .refusal =
                "/src/model.cc:180 onnxruntime::Model::Model(Proto&&, Check<bool(int)>) Unsupported IR version (15)"};
        const Judgement judgement = judgeRefusedModel(m_document, m_tagged, answer,
                                                      [&](const Model&, double) { return RuntimeAnswer(answer); });
        QCOMPARE(codesOf(judgement.verdicts), QStringList({"not-answered", "not-answered"}));
        QCOMPARE(judgement.problems.at(0).reason, "The runtime does not load the model: Unsupported IR version (15)");
    }
};

QTEST_GUILESS_MAIN(AssignmentTest)
#include "assignment_test.moc"
