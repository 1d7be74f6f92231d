// The rule language beyond single comparisons: logic, arithmetic, lists, quantized units, neighbours and own words.
#include "base/error.h"
#include "models.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTest>

using namespace opscope;
using namespace opscope::testing;

namespace {

const char* const allOps = "Cast Concat Conv DequantizeLinear Einsum Identity If Pad QuantizeLinear ReduceMean Relu "
                           "Resize Squeeze Transpose";

Target targetWithRow(const QJsonObject& row) {
    return targetOf(QJsonDocument(QJsonObject{{"profile", 1},
                                              {"name", "Chip"},
                                              {"optimizes", "qdq"},
                                              {"typeSets", QJsonObject{{"bytes", "int8 uint8"}}},
                                              {"operators", QJsonArray{QJsonObject{{"ops", allOps}}}},
                                              {"limits", QJsonArray{row}}})
                        .toJson());
}

Target targetWithRule(const QString& op, const QJsonValue& rule) {
    return targetWithRow({{"ops", op}, {"rules", QJsonArray{rule}}});
}

QString modelFor(const QString& op) {
    static const std::map<QString, QString> models{
        {"Transpose", "(float[4,N,6] x) => (z) {y = Transpose<perm=[0,2,1]>(x) z = Cast<to=6>(y)}"},
        {"ReduceMean", "(float[2,3,4,5] x) => (y) <int64[2] axes = {-1, 2}> {y = ReduceMean(x, axes)}"},
        {"Resize", "(float[1,1,6,6] x) => (y) <float[4] s = {1, 1, 0.33333334, 1.5}> {y = Resize(x, , s)}"},
        {"Pad", "(float[2] x) => (y) <int64[2] p = {1, -1}, int64[1] a = {0}> {y = Pad(x, p, , a)}"},
        {"Concat", "(float[2,3] a, float[0,3] b) => (y) {r = Relu(a) y = Concat<axis=0>(r, b)}"},
        {"Einsum", "(float[2,3] a, float[3,4] b) => (y) {y = Einsum<equation=\"ij, jk\">(a, b)}"},
        {"If", "(bool c, float[1,3] x) => (y) {y = If(c) <then_branch = t () => (p) {p = Relu(x)},"
               "else_branch = e () => (q) {q = Squeeze(x)}>}"},
        {"Conv", "(uint8[1,1,2,2] q) => (r) <float s = {0.3}, uint8 z = {7}, int8[2,1,1,1] wq = {1, 2},"
                 "float[2] ws = {0.1, 0.7}, int32[2] bq = {1, 2}, float[2] bs = {0.03, 0.21}, float t = {0.00390625}> {"
                 "x = DequantizeLinear(q, s, z) w = DequantizeLinear<axis=-4>(wq, ws)"
                 "b = DequantizeLinear<axis=0>(bq, bs) y = Conv(x, w, b) r = QuantizeLinear(y, t)}"}};
    return models.at(op);
}

Verdict verdictOf(const QString& op, const QJsonValue& rule) {
    const Document document = documentOf(modelFor(op));
    const std::vector<Node>& nodes = document.working.main().nodes;
    const NodeId id = std::ranges::find(nodes, op.toStdString(), &Node::op) - nodes.begin();
    return assess(document, targetWithRule(op, rule)).verdicts[{mainGraph, id}];
}

} // namespace

class RuleTest : public QObject {
    Q_OBJECT

private slots:
    void rules_data() {
        QTest::addColumn<QString>("op");
        QTest::addColumn<QString>("status");
        QTest::addColumn<QString>("text");
        const char* op = nullptr;
        const auto holds = [&](const char* rule) { QTest::newRow(rule) << op << "supported" << ""; };
        const auto fails = [&](const char* rule, const char* text) {
            QTest::newRow(rule) << op << "unsupported" << text;
        };
        const auto open = [&](const char* rule, const char* text) { QTest::newRow(rule) << op << "partial" << text; };

        op = "Transpose";
        holds("perm == [0, 2, 1]");
        fails("perm == [0]", "`perm` is [0, 2, 1]; Chip needs it to be [0].");
        holds("perm != [0, 1, 2] and perm != range(rank(data))");
        holds("perm in {[1, 0], [0, 2, 1]}");
        fails("perm not in {[1, 0], [0, 2, 1]}", "other than [1, 0] or [0, 2, 1]");
        holds("any perm == 2");
        fails("any perm > 2", "`perm` to be above 2 in at least one place");
        fails("not any perm == 2", "Chip needs it not to be 2.");
        holds("not perm == 2");
        holds("perm[1] == rank(data)-1 and 3 <= rank(data)");
        fails("perm[-1] == rank(data) - 1", "is 1 and the rank of `data` minus 1 is 2");
        holds("(1 + 2) * 3 - 7 % 4 == rank(data) * 2");
        holds("perm[0] == 1 and perm[1] == 1 or perm[2] == 1");
        fails("perm[0] == 1 and (perm[1] == 1 or perm[2] == 1)", "Element 0 of `perm` is 0; Chip needs it to be 1.");
        holds("perm[0] == 9 when perm[1] == 9 or not rank(data) == 3");
        fails("perm[0] == 9 when perm[1] == 9 or rank(data) == 3", "when element 1 of `perm` is 9, or");
        holds("not perm[7] == 0");
        holds("rank(data) == 9 when not perm[7] == 0");
        fails("rank(data) == 9 when (perm[7] else 1) == 1", "The rank of `data` is 3");
        holds("shape(transposed)[2] == shape(data)[1] and fixed(data) <= 6");
        open("product(shape(data)[:2]) < 9", "is ?, so this cannot be decided");
        holds("sum(perm) == 3 and max(perm, 7) == 7 and min(fixed(data)) == 4 and count(perm[1:]) == 2");
        holds("perm is distinct and perm is not ascending and sorted(perm) is consecutive");
        holds("shape(data)[0] is power-of-two and shape(data)[2] is not power-of-two");
        holds("[1, 6] broadcasts to shape(data)");
        fails("[2, 1, 1] broadcasts to shape(data)[1:]", "broadcastable");
        holds("data is model-input and transposed is not model-output and readers(transposed) == 1");
        fails("transposed is model-output", "Move this node after the others");
        fails("reader(transposed) == 'none'", "Chip needs `transposed` not to be read by a node.");
        fails("producer(data) != 'none'", "No node computes `data`; Chip needs `data` to be computed by a node.");
        holds("reader(transposed) has (to == 6 and output is model-output)");
        fails("not reader(transposed) has (to == 6)", "In the `Cast` that reads `transposed`, `to` is 6;");
        holds("since_version == 13");

        op = "ReduceMean";
        holds("sorted(normalized(axes)) == range(2, rank(data)) and 0 not in normalized(axes)");
        holds("shape(data)[axes] == [5, 4] and shape(data)[axes[1] - 1:] == [3, 4, 5]");
        holds("axes is stored and data is not stored and abs(axes) == [1, 2]");

        op = "Resize";
        holds("1 / scales[2] is whole and floor(scales[3]) == 1 and ceil(scales[3]) == 2");
        fails("scales[3] * 3 is whole", "times 3 is 4.5; Chip needs it to be a whole number");

        op = "Pad";
        fails("constant_value is not skipped", "`constant_value` is listed with an empty name");
        holds("inputs[:2] is not skipped and slots(inputs) == 4 and count(inputs) == 3");

        op = "Concat";
        fails("inputs is not empty", "Input 1 is empty; Chip needs it not to be empty.");
        holds("any inputs is not empty and sum(size(inputs)) == 6");
        holds("for each inputs: name(it) matches '[ab]' when it is model-input");
        fails("for each inputs: name(it) matches 'a' when it is model-input", "The name of input 1 is `b`");

        op = "Einsum";
        holds("canonical(equation) == 'ab,bc->ac'");
        fails("equation matches 'ij'", "of the form `ij`");

        op = "If";
        fails("rank(then_branch.outputs) == rank(else_branch.outputs)", "each output of `else_branch` is 1");
        holds("type(then_branch.outputs[0]) == 'float32' and count(else_branch.inputs) == 0");

        fails("captures is stored", "A value that its subgraph reads from outside is not stored");
        holds("rank(captures) == 2 and node_name == ''");

        op = "Conv";
        holds("scale(B) == scale(X) * scale(W) and scale(Y) == 1 / 256");
        fails("scale(Y) == scale(X)", "The scale of `Y` is 0.00390625 and the scale of `X` is 0.3;");
        holds("zero_point(W) == 0 and zero_point(Y) is absent and scale(inputs) is constant");
        fails("zero_point(inputs) == 0", "Quantize the model so that the zero point of each input is 0.");
        holds("X is per-tensor and W is per-channel and quantized_axis(W) == 0 and quantized_axis(X) == 9");
        fails("inputs is per-tensor", "`W` is quantized per channel; Chip needs it to be quantized per tensor.");
        holds("[storage(X), storage(W), type(Y)] in {[uint16, int8, float32], [bytes, bytes, float32]}");
        fails("[quantized(X), quantized(W)] in {[uint8, uint8], [int8, int8]}", "is [`uint8`, `int8`]");
        fails("quantized(inputs) in {bytes}", "The quantized type of `B` is `int32`");
    }

    void rules() {
        QFETCH(QString, op);
        QFETCH(QString, status);
        QFETCH(QString, text);
        const Verdict verdict = verdictOf(op, QTest::currentDataTag());
        QVERIFY2(toText(statusKey(verdict.status)) == status && verdict.text().contains(text),
                 qPrintable(verdict.text()));
    }

    void speaksInTheProfilesWords() {
        const Verdict verdict = verdictOf("Transpose", QJsonObject{{"rule", "perm[-1] == rank(data) - 1"},
                                                                   {"reason", "{target} keeps axis {rank(data) - 1}."},
                                                                   {"remedy", "Avoid {perm} for `{name(data)}`."}});
        QCOMPARE(verdict.text(), "Chip keeps axis 2. Avoid [0, 2, 1] for `x`.");
        QCOMPARE(verdict.cause(), Cause("value-not-supported", "perm", -1));
        QCOMPARE(verdictOf("Transpose", QJsonObject{{"rule", "perm == 0"}, {"remedy", "Use {0, 1}."}}).remedy(),
                 "Use {0, 1}.");
    }

    void saysWhatTheRuntimeDoes() {
        const auto statusWith = [](const char* rule, const char* key, const char* value) {
            return verdictOf("Transpose", QJsonObject{{"rule", rule}, {key, value}}).status;
        };
        QCOMPARE(statusWith("shape(data) < 9", "undecided", "holds"), Status::Supported);
        QCOMPARE(statusWith("shape(data) < 9", "undecided", "breaks"), Status::Unsupported);
        QCOMPARE(statusWith("shape(data) < 5", "undecided", "holds"), Status::Unsupported);
        QCOMPARE(statusWith("perm == 0", "effect", "approximate"), Status::Partial);

        const Document document = documentOf(modelFor("Transpose"));
        const Assessment failing =
            assess(document, targetWithRule("Transpose", QJsonObject{{"rule", "perm == 0"}, {"effect", "fails-load"}}));
        QCOMPARE(lettersOf(failing), "US");
        QCOMPARE(failing.problems.size(), 1);
        QCOMPARE(failing.problems[0].cause(), Cause("fails-load", "Transpose"));
        QVERIFY(assess(document, targetWithRule("Transpose", "perm == 0")).problems.empty());
        const QJsonArray both{QJsonObject{{"rule", "perm == 0"}, {"effect", "fails-load"}}, "rank(data) == 4"};
        QVERIFY(assess(document, targetWithRow({{"ops", "Transpose"}, {"rules", both}})).problems.empty());
    }

    void aRowHasConditionsAndExceptions() {
        const Document document =
            documentOf("(float[2] x, int32[2] i) => (a, b, c) {a = Relu(x) b = Relu(i) c = Squeeze(x)}");
        const QJsonObject row{
            {"except", "Squeeze"}, {"when", "type(inputs) == 'float32'"}, {"rules", QJsonArray{"rank(inputs) == 2"}}};
        QCOMPARE(lettersOf(assess(document, targetWithRow(row))), "USS");
    }

    void nodesThatLookAlikeAreToldApart_data() {
        QTest::addColumn<QString>("model");
        QTest::addColumn<QString>("letters");
        const char* const chain = "(float[2] x) => (z) {y = Relu(x) z = Relu(y)}";
        QTest::newRow("inputs is model-input") << chain << "SU";
        QTest::newRow("for each outputs: it is model-output") << chain << "US";
        QTest::newRow("name(inputs) == 'x'") << chain << "SU";
        QTest::newRow("shape(inputs)[1] == shape(inputs)[2]")
            << "(float[1,N,N] a, float[1,N,M] b) => (y, z) {y = Relu(a) z = Relu(b)}" << "SP";
        QTest::newRow("scale(inputs) == 2")
            << "(uint8[2] q) => (c, f) <float s = {2}, float t = {3}> {a = DequantizeLinear(q, s) b = Relu(a)"
               "c = QuantizeLinear(b, s) d = DequantizeLinear(q, t) e = Relu(d) f = QuantizeLinear(e, s)}"
            << "SSSUUU";
    }

    void nodesThatLookAlikeAreToldApart() {
        QFETCH(QString, model);
        QTEST(lettersOf(assess(documentOf(model), targetWithRule("Relu", QTest::currentDataTag()))), "letters");
    }

    void mistakes_data() {
        QTest::addColumn<QJsonValue>("rule");
        const auto row = [](const QJsonValue& rule, const char* message) { QTest::newRow(message) << rule; };
        row("(perm == 1 or perm == 2", "expected `)`");
        row("perm + 'a' == 1", "where a number belongs");
        row("perm[axis + 1] == 1", "an attribute, input or output `axis`");
        row("name(data) matches '('", "the regular expression is faulty");
        row("name(data) matches perm", "in single quotes");
        row("[type(data), rank(data)] in {[half, 1]}", "`half` is no element type");
        row("slots(perm) == 1", "`slots` takes");
        row("name(body.inputs) == 'a'", "of a subgraph's values");
        row(QString(500, '(') + "perm == 1" + QString(500, ')'), "less deeply nested");
        row("perm == 1" + QString("+1").repeated(500), "expected a rule that is less deeply");
        row(QJsonObject{{"rule", "perm == 1"}, {"reason", "It is {prem}."}}, "rules[0].reason: No version");
        row(QJsonObject{{"rule", "perm == 1"}, {"effect", "crash"}}, "rules[0].effect: `crash` is none of");
    }

    void mistakes() {
        QFETCH(QJsonValue, rule);
        QString message;
        try {
            targetWithRule("Transpose", rule);
        } catch (const Error& error) {
            message = error.message();
        }
        QVERIFY2(message.contains(QTest::currentDataTag()), qPrintable(message));
    }
};

QTEST_GUILESS_MAIN(RuleTest)
#include "rule_test.moc"
