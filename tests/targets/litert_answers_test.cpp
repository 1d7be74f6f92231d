// LiteRT's targets against what the runtimes answered on the shared files, and on files that each ask one question.
#include "base/error.h"
#include "common/environment.h"
#include "common/source_path.h"
#include "formats/known_targets.h"
#include "jobs/open.h"
#include "targets/assessment.h"

#include <QRegularExpression>
#include <QTemporaryDir>
#include <QTest>

using namespace opscope;
using namespace opscope::testing;

namespace {

using AnswerRows = QList<QStringList>;

AnswerRows rowsOf(const QByteArray& table) {
    AnswerRows rows;
    for (const QString& line : QString::fromUtf8(table).split('\n', Qt::SkipEmptyParts))
        rows << line.split('\t');
    return rows;
}

/// By file. A row has the file, the operator's index and name, the answer, and a note.
QMap<QString, AnswerRows> answersOf(const QString& runtime) {
    QMap<QString, AnswerRows> byFile;
    for (const QStringList& row : rowsOf(fileContent(sharedPath("data/tflite/truth/" + runtime + ".tsv"))))
        byFile[row[0]] << row;
    return byFile;
}

bool hasProblem(const Assessment& assessment, const char* code) {
    return std::ranges::any_of(assessment.problems, [code](const Problem& each) { return each.cause().code == code; });
}

} // namespace

class LiteRtAnswersTest : public QObject {
    Q_OBJECT

    Assessment assessed(const QString& path, const QString& target) {
        std::shared_ptr<const Document>& document = m_documents[path];
        if (!document)
            document = openDocument(path);
        return assess(*document, findTarget(target));
    }

    std::map<QString, std::shared_ptr<const Document>> m_documents;
    QTemporaryDir m_folder;
    QMap<QString, QString> m_traps;

private slots:
    void eachOperatorIsPlacedAsItWas_data() {
        QTest::addColumn<QString>("runtime");
        QTest::addColumn<QString>("target");
        QTest::newRow("XNNPACK") << "xnnpack" << "litert-xnnpack";
        QTest::newRow("GPU") << "gpu" << "litert-gpu";
        QTest::newRow("Vela") << "ethos" << "ethos-u55";
    }

    void eachOperatorIsPlacedAsItWas() {
        SKIP_WITHOUT_SHARED();
        QFETCH(QString, runtime);
        QFETCH(QString, target);
        const QMap<QString, AnswerRows> answers = answersOf(runtime);
        QVERIFY(!answers.isEmpty());
        for (const auto& [file, rows] : answers.asKeyValueRange()) {
            const Assessment assessment = assessed(sharedPath("data/tflite/" + file), target);
            if (rows[0][3] == "error") {
                QVERIFY2(!assessment.problems.empty(), qPrintable(file));
                continue;
            }
            QVERIFY2(!hasProblem(assessment, "fails-load"), qPrintable(file));
            for (const QStringList& row : rows) {
                // Vela passes its own operator through, which is then on the NPU all the same.
                const bool isTaken = row[3] == "yes" || (runtime == "ethos" && row[2] == "CUSTOM:ethos-u");
                const Verdict& verdict = assessment.verdicts[{mainGraph, row[1].toInt()}];
                QVERIFY2(verdict.blocks() != isTaken, qPrintable(row.join(' ') + ": " + verdict.reason));
            }
        }
    }

    void theCpuRunsTheFilesThatItRan() {
        SKIP_WITHOUT_SHARED();
        const QMap<QString, AnswerRows> answers = answersOf("cpu");
        QVERIFY(!answers.isEmpty());
        for (const auto& [file, rows] : answers.asKeyValueRange()) {
            const bool ran = std::ranges::all_of(rows, [](const QStringList& row) { return row[3] == "yes"; });
            QVERIFY2(assessed(sharedPath("data/tflite/" + file), "litert").passes() == ran, qPrintable(file));
        }
    }

    void microRunsTheFilesThatItRanInAboutThatArena() {
        SKIP_WITHOUT_SHARED();
        const QRegularExpression ran(R"(model runs, arena (\d+))");
        const QMap<QString, AnswerRows> answers = answersOf("micro");
        QVERIFY(!answers.isEmpty());
        for (const auto& [file, rows] : answers.asKeyValueRange()) {
            const Assessment assessment = assessed(sharedPath("data/tflite/" + file), "litert-micro");
            const int64_t arena = ran.match(rows[0][4]).captured(1).toLongLong();
            const bool wasWrong = std::ranges::any_of(rows, [](const QStringList& row) { return row[3] == "wrong"; });
            QVERIFY2(assessment.passes() == (arena > 0 && !wasWrong), qPrintable(file));
            if (arena == 0)
                continue;
            QCOMPARE(hasProblem(assessment, "wrong-results"), wasWrong);
            const int64_t error = std::abs(assessment.facts.at("arena_bytes") - arena);
            QVERIFY2(error <= 2048 + arena / 100, qPrintable(file + ' ' + QString::number(error)));
        }
    }

    void aTrap_data() {
        SKIP_WITHOUT_SHARED();
        SKIP_WITHOUT_PYTHON();
        const ProgramRun run =
            runProgram(pythonPath(), {"-B", sourcePath("tests/targets/litert_traps.py"), m_folder.path()});
        QVERIFY2(run.exitCode == 0, run.err);
        for (const QStringList& row : rowsOf(run.out))
            m_traps[row[0]] = row[1];
        QTest::addColumn<QStringList>("row");
        const AnswerRows rows = rowsOf(fileContent(sharedPath("data/tflite/traps.tsv"))).mid(1);
        QCOMPARE(rows.size(), m_traps.size());
        for (const QStringList& row : rows)
            QTest::newRow(qPrintable(row[0])) << row;
    }

    /// A row has the title, and what the builtin kernels, XNNPACK, the GPU and Micro did.
    void aTrap() {
        QFETCH(QStringList, row);
        const QString path = m_traps.value(row[0]);
        QVERIFY(!path.isEmpty());
        if (row[0] == "file: no TFL3 identifier" || row[0] == "file: version 2") {
            QVERIFY_THROWS_EXCEPTION(Error, openDocument(path));
            return;
        }
        // Here the kernels themselves give garbage, which the table cannot show: it compares the others with them.
        const bool isBaseWrong = QStringList{"file: operators out of order", "options: SOFTMAX with beta left out",
                                             "int8: MAX_POOL_2D changes scale"}
                                     .contains(row[0]);
        QCOMPARE(assessed(path, "litert").passes(), !row[1].startsWith("FAILS") && !isBaseWrong);
        for (const auto& [column, target] : {std::pair(2, "litert-xnnpack"), std::pair(3, "litert-gpu")}) {
            const QString& said = row[column];
            const Assessment assessment = assessed(path, target);
            if (said.contains("FAILS") || said.contains("DIFFERS"))
                QVERIFY2(!assessment.problems.empty() && !assessment.passes(), target);
            else if (!said.contains("gives")) // Otherwise there was nothing to compare it with.
                QVERIFY2(assessment.passes() == said.startsWith("takes"), target);
            if (said.contains("DIFFERS"))
                QVERIFY2(hasProblem(assessment, "wrong-results") && assessment.count(Status::Unsupported) == 0, target);
        }
        const Assessment micro = assessed(path, "litert-micro");
        if (!row[4].startsWith("gives"))
            QCOMPARE(micro.passes(), row[4] == "same" && !isBaseWrong);
        if (row[4].startsWith("DIFFERS"))
            QVERIFY(hasProblem(micro, "wrong-results"));
    }
};

QTEST_GUILESS_MAIN(LiteRtAnswersTest)
#include "litert_answers_test.moc"
