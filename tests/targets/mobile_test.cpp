// The profiles of NNAPI, Core ML and WebNN against the table in mobile_verdicts.txt.
#include "base/text.h"
#include "common/source_path.h"
#include "formats/known_targets.h"
#include "models.h"
#include "targets/rules/check.h"

#include <QFile>
#include <QTest>

#include <algorithm>

using namespace opscope;
using namespace opscope::testing;

namespace {

QString graphOf(const QString& inputs, const QString& initializers, QString nodes) {
    nodes.replace("DQ", "DequantizeLinear").replace(" Q(", " QuantizeLinear(").replace("ms.", "com.microsoft.");
    return fill("(%1) => (y) <%2> {%3}", inputs.isEmpty() ? "float[1,2,4,4] x" : inputs, initializers, nodes);
}

/// The node that gives `n`, or else `y`.
NodeId subjectOf(const Graph& graph) {
    const auto named = std::ranges::find(graph.values, "n", &Value::name);
    return (named == graph.values.end() ? graph.values[graph.outputs.front()] : *named).producer;
}

} // namespace

class MobileTest : public QObject {
    Q_OBJECT

private slots:
    void verdicts_data() {
        QTest::addColumn<QString>("letters");
        QTest::addColumn<int>("opset");
        QTest::addColumn<QString>("graph");
        QFile table(sourcePath("tests/targets/mobile_verdicts.txt"));
        QVERIFY(table.open(QIODevice::ReadOnly));
        QString shared;
        for (int number = 1; !table.atEnd(); ++number) {
            const QString line = table.readLine().trimmed();
            if (line.startsWith('@'))
                shared = line.mid(1);
            if (line.isEmpty() || !line.front().isLetter())
                continue;
            const QStringList cells = line.split('|');
            QCOMPARE(cells.size(), 4);
            const QString initializers = cells[2].trimmed().isEmpty() ? shared : shared + ',' + cells[2];
            QTest::addRow("line %d", number)
                << cells[0].left(4) << cells[0].mid(4).toInt() << graphOf(cells[1].trimmed(), initializers, cells[3]);
        }
    }

    void verdicts() {
        QFETCH(QString, letters);
        QFETCH(int, opset);
        QFETCH(QString, graph);
        const Document document = analyze(documentOf(graph, opset).source, {.keepSymbolicBatch = true});
        QVERIFY(document.faults.empty());
        const NodeId subject = subjectOf(document.working.main());
        QString found;
        QString reasons;
        for (const char* target : {"ort-nnapi", "ort-coreml", "ort-coreml-neuralnetwork", "ort-webnn@1.24"}) {
            const Assessment assessment = assess(document, findTarget(target));
            const Verdict& verdict = assessment.verdicts[{mainGraph, subject}];
            found += rules::failsLoad(verdict) ? QChar('F') : lettersOf(assessment).at(subject);
            reasons += '\n' + verdict.text();
        }
        QVERIFY2(found == letters, qPrintable(found + reasons));
    }

    void onlyWebnnTakesNodesOfASubgraph() {
        const Document document = documentOf("(bool c, float[2] x) => (y) {y = If(c) <then_branch = t () => (a) "
                                             "{a = Relu(x)}, else_branch = e () => (b) {b = Tanh(x)}>}");
        const auto isTaken = [&](const char* target) {
            return !assess(document, findTarget(target)).verdicts[{mainGraph + 1, 0}].blocks();
        };
        QVERIFY(isTaken("ort-webnn"));
        for (const char* target : {"ort-nnapi", "ort-coreml", "ort-coreml-neuralnetwork"})
            QVERIFY2(!isTaken(target), target);
    }

    void aLaterWebnnHasMoreOperatorsAndTheSameLimits() {
        const Document document =
            documentOf("(float[1,4,2,2] x, float k) => (y) {a = DepthToSpace<blocksize=2>(x) y = Clip(a, k)}");
        QCOMPARE(lettersOf(assess(document, findTarget("ort-webnn@1.24"))), "UU");
        QCOMPARE(lettersOf(assess(document, findTarget("ort-webnn"))), "SU");
    }
};

QTEST_GUILESS_MAIN(MobileTest)
#include "mobile_test.moc"
