// Verdicts, advice and shares where a size is open or a cost is not known.
#include "formats/known_targets.h"
#include "models.h"
#include "targets/cost_text.h"
#include "targets/notes.h"

#include <QTest>

using namespace opscope;
using namespace opscope::testing;

namespace {

/// The length after the Range is the sum of the data.
const char* const stretching = R"((float[1,S] x) => (z) <int64 zero = {0}, int64 one = {1}> {
    a = Relu(x)  sum = ReduceSum<keepdims=0>(a)  n = Cast<to=7>(sum)  r = Range(zero, n, one)
    f = Cast<to=1>(r)  s = Shape(f)  t = Cast<to=1>(s)  z = Mul(f, t)})";

std::vector<Means> meansOf(const Diagnostic& finding) {
    std::vector<Means> all;
    for (const Remedy& remedy : finding.remedies())
        all.insert(all.end(), remedy.means.begin(), remedy.means.end());
    return all;
}

Amount withUnknowns(Amount amount, int64_t unknowns) {
    amount.unknowns = unknowns;
    return amount;
}

} // namespace

class OpenSizesTest : public QObject {
    Q_OBJECT

private slots:
    void nothingGreenTurnsRedWhenTheSizesAreGiven_data() {
        QTest::addColumn<QString>("graph");
        QTest::newRow("a size from the data") << stretching;
        QTest::newRow("a result that only a waiting node reads") << R"((uint8[1,2,1,1] w, uint8[1,2,S,S] x) => (z)
            <float s = {0.5}, uint8 p = {0}> {
            a = DequantizeLinear(w, s, p)  h = HardSigmoid(a)  q = QuantizeLinear(h, s, p)  b = DequantizeLinear(q, s, p)
            c = DequantizeLinear(x, s, p)  d = Mul(b, c)  z = QuantizeLinear(d, s, p)})";
        QTest::newRow("a reordering that a waiting node reads")
            << "(float[1,2,3] w, float[1,3,S] x) => (z) {t = Transpose<perm=[0,2,1]>(w) z = Concat<axis=2>(t, x)}";
        QTest::newRow("the weights of a unit") << R"((uint8[1,S] x) => (z)
            <float s = {0.5}, uint8 p = {0}, uint8[1] w = {3}, int64 zero = {0}, int64 one = {1}> {
            a = DequantizeLinear(x, s, p)  sum = ReduceSum<keepdims=0>(a)  n = Cast<to=7>(sum)  r = Range(zero, n, one)
            u = Cast<to=2>(r)  b = DequantizeLinear(u, s, p)  c = DequantizeLinear(w, s, p)  d = Add(b, c)
            z = QuantizeLinear(d, s, p)})";
    }

    void nothingGreenTurnsRedWhenTheSizesAreGiven() {
        QFETCH(QString, graph);
        const Document open = documentOf(graph);
        const Document given = analyze(open.source, {.symbolSizes = {{"S", 8}}});
        for (const Target& target : knownTargets()) {
            const QString before = lettersOf(assess(open, target));
            const QString after = lettersOf(assess(given, target));
            for (qsizetype node = 0; node < before.size(); ++node)
                QVERIFY2(before[node] != 'S' || after[node] == 'S', qPrintable(target.id + ' ' + before + ' ' + after));
        }
    }

    void aSizeFromTheDataIsAFindingBeforeTheSizesAreGiven() {
        const Assessment assessment = assess(documentOf(stretching), findTarget("ort-qnn"));
        QCOMPARE((assessment.verdicts[{mainGraph, 0}].cause().code), "awaits-input-sizes");
        for (const NodeId node : {4, 5, 7}) {
            const Verdict& verdict = assessment.verdicts[{mainGraph, node}];
            QCOMPARE(verdict.cause().code, "not-static");
            QVERIFY2(verdict.remedy().startsWith("From the Range `r` on"), qPrintable(verdict.remedy()));
            QCOMPARE(meansOf(verdict), (std::vector{Means::End, Means::Start}));
        }
    }

    void daqRefusesASizeFromTheData() {
        const Assessment assessment = assess(documentOf(stretching), findTarget("daq"));
        QCOMPARE((assessment.verdicts[{mainGraph, 0}].status), Status::Unknown);
        QCOMPARE((assessment.verdicts[{mainGraph, 7}].status), Status::Unsupported);
    }

    void anInputsSizeIsToldFromTheOthersOfAShape() {
        const Document document = documentOf(R"((float[1,S] x, bool[4] c, float[4,1] w) => (z) <int64[1] last = {-1}> {
            a = Compress<axis=0>(w, c)  b = Mul(a, x)  s = Shape(b)  n = Gather(s, last)  z = Reshape(x, n)})");
        const std::vector<Verdict> verdicts = assess(document, findTarget("ort-qnn")).verdicts.ofGraph(mainGraph);
        QVERIFY(verdicts[1].remedy().contains("Compress"));
        QVERIFY(!verdicts[4].remedy().contains("Compress"));
    }

    void aShapeIsBlamedOnTheSizesThatAreUsed() {
        const QString graph = R"((float[1,S] x, bool[4] c, float[4,1] w) => (z) <int64[1] axis = {%1}> {
            a = Compress<axis=0>(w, c)  b = Mul(a, x)  s = Shape(b)  n = Gather(s, axis)  z = Reshape(x, n)})";
        for (const int axis : {0, 1}) {
            const Assessment assessment = assess(documentOf(graph.arg(axis)), findTarget("daq"));
            for (const NodeId node : {2, 3}) {
                const Verdict& verdict = assessment.verdicts[{mainGraph, node}];
                QVERIFY2(verdict.remedy().contains(axis == 0 ? "Compress" : "Give the inputs"),
                         qPrintable(verdict.text()));
            }
        }
    }

    void anUndefinedOperatorIsBlamedAndNotTheInputs() {
        const Document document =
            documentOf("(float[1,3,8,8] x) => (z) {a = my.Thing(x) b = Relu(a) z = GlobalAveragePool(b)}");
        for (const char* id : {"ort-nnapi", "ort-qnn", "ort-coreml", "daq"}) {
            const Assessment assessment = assess(document, findTarget(id));
            const Verdict& last = assessment.verdicts[{mainGraph, 2}];
            QVERIFY2(last.remedy().contains("`Thing`"), qPrintable(id + last.text()));
            for (const Verdict& verdict : assessment.verdicts.ofGraph(mainGraph))
                QVERIFY2(std::ranges::count(meansOf(verdict), Means::Shape) == 0, id);
            for (const Problem& problem : assessment.problems)
                QVERIFY2(std::ranges::count(meansOf(problem), Means::Shape) == 0, id);
        }
    }

    void severalOpenInputsAreGivenBySymbol() {
        const auto remedyFor = [](const char* graph) {
            return assess(documentOf(graph), findTarget("ort-qnn")).problems.at(0).remedies().front();
        };
        const Remedy several = remedyFor("(float[1,S] x, float[1,P] y) => (z) {z = Concat<axis=1>(x, y)}");
        QCOMPARE(several.means, std::vector{Means::Size});
        QCOMPARE(several.argument, "S=N\nP=N");
        QCOMPARE(remedyFor("(float[1,S] x) => (z) {z = Relu(x)}").means, std::vector{Means::Shape});
    }

    void aRefusedNodeOfUnknownCostLeavesNoFullShare() {
        const Document document = documentOf("(float[2,2] x) => (float[2,2] z) {a = MatMul(x, x) z = my.Thing(a)}");
        QCOMPARE(summaryText(document, assess(document, findTarget("ort-cpu"))),
                 "1 of 2 nodes supported, an unknown share of MACs, 1 partition");
        QCOMPARE(totalMacsText(document), "at least 8; not counted in full: `Thing`");
    }

    void aShareOfOpenSizesSaysWhatItAssumed() {
        const Document document = documentOf("(float[1,S,2] x, float[2,2] w, float[2,6] v) => (z) {a = MatMul(x, w) "
                                             R"(z = Einsum<equation="bsk,kn->bsn">(a, v)})");
        const Target target = targetOf(R"({"profile": 1, "name": "Mine", "operators": [{"ops": "MatMul"}]})");
        QVERIFY(summaryText(document, assess(document, target)).contains("about 25% of MACs"));
        QCOMPARE(verdictNotes(document, assess(document, target)),
                 QStringList("Shares of a cost take each open size as 256."));
    }

    void aShareIsABoundWhereACostIsNotKnown() {
        QCOMPARE(costShareText(1, 3), "33%");
        QCOMPARE(costShareText(withUnknowns(1, 1), withUnknowns(3, 1)), "at least 33%");
        QCOMPARE(costShareText(1, withUnknowns(3, 1)), "at most 34%");
        QCOMPARE(costShareText(withUnknowns(1, 1), withUnknowns(3, 2)), "not known");
        QCOMPARE(costShareText(3, withUnknowns(3, 1)), "not known");
        QCOMPARE(costShareText(999, withUnknowns(1000, 1)), "not known");
        QCOMPARE(costShareText(withUnknowns(0, 1), withUnknowns(3, 1)), "not known");
        QCOMPARE(costShareText(withUnknowns(3, 1), withUnknowns(3, 1)), "100%");
        QCOMPARE(costShareText(0, withUnknowns(3, 1)), "0%");
        QCOMPARE(costShareText(0, 0), "–");
    }
};

QTEST_GUILESS_MAIN(OpenSizesTest)
#include "open_sizes_test.moc"
