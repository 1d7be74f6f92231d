// The translation to ONNX against LiteRT itself, on a float and a quantized file of each operator.
#include "common/environment.h"
#include "common/source_path.h"
#include "formats/known_targets.h"
#include "formats/tflite/translation_check.h"
#include "jobs/open.h"
#include "targets/assessment.h"

#include <QTemporaryDir>
#include <QTest>

using namespace opscope;
using namespace opscope::testing;

class LiteRtTranslationTest : public QObject {
    Q_OBJECT

private slots:
    void computesWhatLiteRtDoes() {
        SKIP_WITHOUT_PYTHON();
        const QTemporaryDir folder;
        const ProgramRun run =
            runProgram(pythonPath(), {"-B", sourcePath("tests/tflite/drawn_files.py"), folder.path(), "2"});
        QVERIFY2(run.exitCode == 0, run.err);
        const Target litert = findTarget("litert");
        QStringList wrong;
        QStringList unchecked;
        int runnable = 0;
        for (const QString& path : QString::fromUtf8(run.out).split('\n', Qt::SkipEmptyParts)) {
            const auto document = openDocument(path);
            if (!assess(*document, litert).passes())
                continue;
            ++runnable;
            const auto refused = std::ranges::find_if(document->settled, &Verdict::blocks, &SettledNode::verdict);
            const Verification check = refused == document->settled.end()
                                           ? tflite::verifyTranslation(*document, {}, {})
                                           : Verification{.message = refused->verdict.reason};
            const QString said = path.section('/', -1) + ": " + check.message;
            if (check.outcome != Verification::Outcome::Checked)
                (check.outcome == Verification::Outcome::Mismatch ? wrong : unchecked) << said;
        }
        QVERIFY2(wrong.isEmpty(), qPrintable(wrong.join('\n')));
        QVERIFY2(unchecked.size() < runnable / 8, qPrintable(unchecked.join('\n')));
    }
};

QTEST_GUILESS_MAIN(LiteRtTranslationTest)
#include "translation_test.moc"
