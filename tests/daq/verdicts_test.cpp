// What does not convert is red at the right node, with a reason; and the docs list what does.
#include "base/text.h"
#include "common/environment.h"
#include "common/replace_file.h"
#include "common/source_path.h"
#include "daq/small_models.h"
#include "formats/daq/lowering/operators.h"
#include "formats/known_targets.h"

#include <QFile>
#include <QTest>

using namespace opscope;
using namespace opscope::testing;

namespace {

/// A letter for each node: supported, partial, unsupported (x) or unknown (?).
QString statusLetters(const Assessment& assessment) {
    QString letters;
    for (const Verdict& verdict : assessment.verdicts.ofGraph(mainGraph))
        letters += QString("sp?x")[static_cast<int>(verdict.status)];
    return letters;
}

QString operatorTable() {
    QString table = "| Operator | From API level | Limits |\n| --- | --- | --- |\n";
    for (const convert::Operator& entry : convert::allOperators())
        table += fill("| %1 | %2 | %3 |\n", entry.op, entry.minimumApi, fill(entry.limits, "`--float`"));
    return table;
}

} // namespace

class VerdictsTest : public QObject {
    Q_OBJECT

private slots:
    void blamesTheRightNode_data() {
        QTest::addColumn<QString>("target");
        QTest::addColumn<QString>("constants");
        QTest::addColumn<QString>("body");
        QTest::addColumn<QString>("letters");
        QTest::addColumn<QString>("words");
        const auto row = [](const char* name, const char* target, const char* constants, const char* body,
                            const char* letters, const char* words) {
            QTest::newRow(name) << target << constants << body << letters << words;
        };
        row("successors stay green", "daq", "", "a = Relu(x) b = Sin(a) y = Relu(b)", "sxs", "No combination");
        row("even LRN", "daq", "", "y = LRN<size=4>(x)", "x", "`size` is `4`");
        row("cubic", "daq", "float[4] s = {1,1,2,2}", "y = Resize<mode=\"cubic\">(x, , s)", "x", "`cubic`");
        row("align_corners to a size that is not whole", "daq", "float[4] s = {1,1,0.6,0.6}",
            "y = Resize<mode=\"linear\", coordinate_transformation_mode=\"align_corners\">(x, , s)", "x",
            "not a whole size");
        row("a custom domain", "daq", "", "y = acme.Frob(x)", "?", "`acme`");
        row("shapes that depend on data", "daq", "", "a = acme.Frob(x) y = Relu(a)", "??", "`acme`");
        row("arithmetic on sizes from the data", "daq", "",
            "a = NonZero(x) s = Shape(a) t = Mul(s, s) y = Reshape(x, t)", "xxxx", "No combination");
        row("Erf", "daq", "", "y = Erf(x)", "p", "3e-6");
        row("a slice below API 28", "daq-api27", "int64[1] s = {0}, int64[1] e = {2}, int64[1] a = {1}",
            "y = Slice(x, s, e, a)", "x", "API level 28 would do");
        row("the highest level that a node needs", "daq-api27", "", "y = LogSoftmax(x)", "x", "API level 29 would do");
        row("a view that a reader needs stored", "daq-api27", "",
            "a = Transpose<perm=[0,1,3,2]>(x) b = Relu(a) y = MaxPool<kernel_shape=[1,2]>(b)", "xss", "reordered");
        row("a view that an output needs stored", "daq-api27", "", "a = Transpose<perm=[0,2,1,3]>(x) y = Relu(a)", "xs",
            "reordered");
        row("the indices of MaxPool", "daq", "", "a, i = MaxPool<kernel_shape=[2,2]>(x) y = Cast<to=1>(i)", "xx",
            "output 2");
        row("a first window in the padding", "daq", "", "y = MaxPool<kernel_shape=[1,2], pads=[0,2,0,0]>(x)", "x",
            "wholly in the padding");
        row("a last window in the padding", "daq", "", "y = MaxPool<kernel_shape=[1,2], pads=[0,0,0,2]>(x)", "x",
            "wholly in the padding");
        row("a window that steps over the input", "daq", "",
            "y = MaxPool<kernel_shape=[1,2], dilations=[1,20], pads=[0,20,0,20]>(x)", "x", "wholly in the padding");
        row("what only Shape reads", "daq", "", "a = Sin(x) s = Shape(a) b = Reshape(x, s) y = Log(b) y2 = Erf(x)",
            "ssssp", "3e-6");
        row("a quantized Sigmoid", "daq", "float s = {0.1}, uint8 z = {9}",
            "q = QuantizeLinear(x, s, z) d = DequantizeLinear(q, s, z) a = Sigmoid(d) r = QuantizeLinear(a, s, z) y = "
            "DequantizeLinear(r, s, z)",
            "ssxss", "LOGISTIC");
        row("float work beside dynamic quantization", "daq", "",
            "q, s, z = DynamicQuantizeLinear(x) y2 = DequantizeLinear(q, s, z) y = Sigmoid(x)", "xxs", "Round");
        row("a product finer than its factors", "daq", "float s = {0.1}, float t = {0.001}, uint8 z = {9}",
            "q = QuantizeLinear(x, s, z) d = DequantizeLinear(q, s, z) a = Mul(d, d) r = QuantizeLinear(a, t, z) y = "
            "DequantizeLinear(r, t, z)",
            "ssxss", "must exceed");
    }

    void blamesTheRightNode() {
        QFETCH(QString, target);
        QFETCH(QString, constants);
        QFETCH(QString, body);
        const Assessment assessment = assess(smallModel("float[1,3,4,6] x", constants, body), findTarget(target));
        QTEST(statusLetters(assessment), "letters");
        QFETCH(QString, words);
        const Verdict& first = assessment.findings.at(0).verdict;
        QVERIFY2(first.reason.contains(words), qPrintable(first.reason));
        QCOMPARE(first.remedy().isEmpty(), !first.blocks());
    }

    void partitionsAreRunsOfSupportedNodes() {
        const Document document =
            smallModel("float[4] x", "", "a = Relu(x) b = Tanh(a) c = Sin(b) d = Relu(c) y = Cos(d)");
        const Assessment assessment = assess(document, findTarget("daq"));
        QCOMPARE(assessment.partitions, (std::vector<std::vector<NodeId>>{{0, 1}, {3}}));
        QVERIFY(!assessment.passes());
    }

    void problemsBelongToTheModel_data() {
        QTest::addColumn<QString>("inputs");
        QTest::addColumn<QString>("constants");
        QTest::addColumn<QString>("body");
        QTest::addColumn<QString>("words");
        QTest::newRow("an integer input") << "float[4] x, int32[4] n" << "" << "y = Relu(x)" << "Input `n`";
        QTest::newRow("a symbolic size") << "float[1,length] x" << "" << "y = Relu(x)" << "fixed shapes";
        QTest::newRow("2 GiB") << "float[1,20000] x" << "int64[2] s = {20000, 20000}"
                               << "k = ConstantOfShape<value=float[1] {2}>(s) l = ConstantOfShape<value=float[1] "
                                  "{3}>(s) a = MatMul(x, k) y = MatMul(a, l)"
                               << "2 GiB";
    }

    void problemsBelongToTheModel() {
        QFETCH(QString, inputs);
        QFETCH(QString, constants);
        QFETCH(QString, body);
        QFETCH(QString, words);
        const Lowering lowering = lowerToDaq(smallModel(inputs, constants, body), daq::newestApi);
        QCOMPARE(lowering.problems.size(), 1);
        QVERIFY2(lowering.problems[0].reason.contains(words), qPrintable(lowering.problems[0].reason));
        QVERIFY(lowering.program.layers.empty());
    }

    /// With OPSCOPE_UPDATE_DOCS set, this writes the table instead.
    void docsHaveTheOperatorTable() {
        const QString path = sourcePath("docs/daq-operators.md");
        const QString page = QString::fromUtf8(fileContent(path));
        const QString wanted = page.left(page.indexOf("| Operator |")) + operatorTable();
        if (qEnvironmentVariableIsSet("OPSCOPE_UPDATE_DOCS"))
            replaceFile(path, wanted.toUtf8());
        QCOMPARE(QString::fromUtf8(fileContent(path)), wanted);
    }
};

QTEST_GUILESS_MAIN(VerdictsTest)
#include "verdicts_test.moc"
