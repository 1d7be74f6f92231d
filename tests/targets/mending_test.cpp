// What the fixer chooses for small targets of its own: patterns, opsets, and forms that lean on others.
#include "base/text.h"
#include "jobs/fix.h"
#include "models.h"
#include "onnx/onnx_text.h"
#include "run/verifier.h"

#include <QTest>

using namespace opscope;
using namespace opscope::testing;

namespace {

constexpr const char* geluNumbers = "float root = {1.4142135}, float one = {1}, float half = {0.5}";
constexpr const char* geluNodes =
    "d# = Div(v@, root) e# = Erf(d#) a# = Add(e#, one) m# = Mul(v@, a#) v# = Mul(m#, half)";

struct Mending {
    const char* profile; ///< The rows of `operators`, and any further keys after them.
    const char* constants;
    const char* nodes; ///< From `v@` to `v#`, both float[1, 4, 6]. Each other name has a # too.
    int opset;
    const char* expected;
    int opsetAfter;
    bool passes = true;
};

std::shared_ptr<const Document> repeatedModel(const Mending& given, int count) {
    QString nodes;
    for (int i = 0; i < count; ++i)
        nodes += QString(given.nodes).replace('#', QString::number(i + 1)).replace('@', QString::number(i)) + ' ';
    const QString text =
        fill(R"(<ir_version: 8, opset_import: ["": %1]> g (float[1, 4, 6] v0) => (float[1, 4, 6] v%2) <%3> { %4 })",
             given.opset, count, given.constants, nodes);
    return std::make_shared<const Document>(analyze(std::make_shared<Model>(parseOnnxText(text.toStdString()))));
}

FixRequest requestFor(const Mending& given) {
    return {targetOf(fill(R"({"profile": 1, "name": "Mine", "operators": %1})", given.profile).toUtf8())};
}

QString spelling(const FixPlan& plan) {
    QStringList operators;
    for (const Node& node : plan.fixed->source->main().nodes)
        operators << toText(node.op);
    return operators.join(' ');
}

} // namespace

Q_DECLARE_METATYPE(Mending)

class MendingTest : public QObject {
    Q_OBJECT

    static void row(const char* what, const Mending& given) { QTest::newRow(what) << given; }

    static void largeRows() {
        QTest::addColumn<Mending>("given");
        row("a pattern, at the opset that it needs",
            {R"([{"ops": "Add Div Gelu Mul"}])", geluNumbers, geluNodes, 13, "Gelu", 20});
        row("five axes, and a Split that another rule mends",
            {R"j([{"ops": "Reshape Slice Sigmoid Concat"}], "limits": [{"rules": ["rank(inputs[0]) <= 4"]}])j",
             "int64[5] five = {1, 2, 2, 2, 3}, int64[3] three = {1, 4, 6}, int64[2] parts = {1, 2}",
             "r# = Reshape(v@, five) a#, b# = Split<axis = 4>(r#, parts) s# = Sigmoid(a#) c# = Concat<axis = 4>(b#, "
             "s#) v# = Reshape(c#, three)",
             13, "Reshape Slice Slice Sigmoid Concat Reshape", 13});
    }

private slots:
    void aModelIsMended_data() {
        largeRows();
        row("no pattern where its parts are taken",
            {R"([{"ops": "Add Div Erf Gelu Mul"}])", geluNumbers, geluNodes, 20, "Div Erf Add Mul Mul", 20});
        row("no opset that the target does not read",
            {R"([{"ops": "Add Div Gelu Mul"}], "reads": {"opsets": {"ai.onnx": 19}})", geluNumbers, geluNodes, 13,
             "Div Erf Add Mul Mul", 13, false});
        row("no opset that loses more than it gains",
            {R"([{"ops": "Add Div Gelu Mul"}, {"ops": "LpPool", "versions": "11"}])", geluNumbers,
             "p# = LpPool<kernel_shape = [1]>(v@) q# = LpPool<kernel_shape = [1]>(p#) d# = Div(q#, root) e# = Erf(d#) "
             "a# = Add(e#, one) m# = Mul(q#, a#) v# = Mul(m#, half)",
             13, "LpPool LpPool Div Erf Add Mul Mul", 13, false});
        row("an older opset, for the operators of a form",
            {R"([{"ops": "Add Div Mul Sqrt Sub"}, {"ops": "ReduceMean", "versions": "1-13"}])",
             "float[6] w = {1, 2, 3, 4, 5, 6}", "v# = LayerNormalization(v@, w)", 19,
             "ReduceMean Sub Mul ReduceMean Add Sqrt Div Mul", 17});
        row("an L2 norm by a mean",
            {R"([{"ops": "Div Mul ReduceMean Sqrt"}])", "",
             "n# = ReduceL2<axes = [2]>(v@) s# = Shape(v@) e# = Expand(n#, s#) v# = Div(v@, e#)", 17,
             "Mul ReduceMean Mul Sqrt Div", 17});
        row("no form that leans on a rule in vain",
            {R"([{"ops": "Div Mul ReduceMean"}])", "", "n# = ReduceL2<axes = [2]>(v@) v# = Div(v@, n#)", 17,
             "ReduceL2 Div", 17, false});
        row("a sequence as one Split",
            {R"([{"ops": "Concat Split"}])", "int64 two = {2}, int64 first = {0}, int64 last = {1}",
             "s# = SplitToSequence<axis = 1>(v@, two) a# = SequenceAt(s#, first) b# = SequenceAt(s#, last) v# = "
             "Concat<axis = 1>(b#, a#)",
             17, "Split Concat", 17});
        row("all int8 steps at once",
            {R"([{"ops": "Tanh"}, {"ops": "DequantizeLinear", "types": {"inputs[0]": "uint8"}}, {"ops": "QuantizeLinear", "types": {"outputs[0]": "uint8"}}], "optimizes": "qdq")",
             "float s = {0.01}, int8 z = {3}",
             "a# = QuantizeLinear(v@, s, z) b# = DequantizeLinear(a#, s, z) t# = Tanh(b#) c# = QuantizeLinear(t#, s, "
             "z) v# = DequantizeLinear(c#, s, z)",
             17, "QuantizeLinear DequantizeLinear Tanh QuantizeLinear DequantizeLinear", 17});
        row("a count without int64",
            {R"([{"ops": "Greater CumSum"}, {"ops": "Cast", "types": {"inputs[0]": "bool int32", "outputs[0]": "int32 float32"}}])",
             "float zero = {0}, int64 axis = {2}",
             "g# = Greater(v@, zero) i# = Cast<to = 7>(g#) c# = CumSum(i#, axis) v# = Cast<to = 1>(c#)", 17,
             "Greater Cast CumSum Cast", 17});
        row("no joined MatMuls for a target", {R"([{"ops": "MatMul Split Sum"}])",
                                               "float[1, 1] a = {1}, float[1, 1] b = {2}, float[1, 1] c = {3}, "
                                               "int64[2] column = {24, 1}, int64[3] back = {1, 4, 6}",
                                               "r# = Reshape(v@, column) p# = MatMul(r#, a) q# = MatMul(r#, b) u# = "
                                               "MatMul(r#, c) s# = Sum(p#, q#, u#) v# = Reshape(s#, back)",
                                               17, "Reshape MatMul MatMul MatMul Sum Reshape", 17, false});
    }

    void aModelIsMended() {
        QFETCH(Mending, given);
        const FixRequest request = requestFor(given);
        const auto source = repeatedModel(given, 1);
        const FixPlan plan = planFix(source, request);
        QCOMPARE(spelling(plan), given.expected);
        QCOMPARE(plan.fixed->source->opsets.at(""), given.opsetAfter);
        QCOMPARE(plan.after->passes(), given.passes);
        QCOMPARE(verifyRewrite(*source, *plan.fixed).outcome, Verification::Outcome::Checked);
        QVERIFY(std::ranges::all_of(planFix(plan.fixed, request).changes, &Change::needsPerson));
    }

    void soIsALargeOneByExcerpts_data() { largeRows(); }

    void soIsALargeOneByExcerpts() {
        QFETCH(Mending, given);
        const FixPlan plan = planFix(repeatedModel(given, 510), requestFor(given));
        QCOMPARE(plan.fixed->source->opsets.at(""), given.opsetAfter);
        QVERIFY(plan.after->passes());
    }
};

QTEST_GUILESS_MAIN(MendingTest)
#include "mending_test.moc"
