// On random graphs: no red node exactly when it converts, and what converts matches ONNX Runtime.
// OPSCOPE_SEEDS sets how many graphs are tried.
#include "common/environment.h"
#include "convert/random_graph.h"
#include "convert/small_models.h"
#include "formats/daq/daq_writer.h"
#include "formats/onnx/onnx_writer.h"
#include "graph/text.h"

#include <QTemporaryDir>
#include <QTest>

using namespace opscope;
using namespace opscope::testing;

namespace {

unsigned seedCount() {
    return qEnvironmentVariableIsSet("OPSCOPE_SEEDS") ? qEnvironmentVariableIntValue("OPSCOPE_SEEDS") : 150;
}

Document randomDocument(unsigned seed, bool branches = false) {
    return analyze(std::make_shared<const Model>(branches ? randomBranches(seed) : randomModel(seed)));
}

} // namespace

class PropertyTest : public QObject {
    Q_OBJECT

private slots:
    void whatConvertsMatches_data() {
        QTest::addColumn<bool>("branches");
        QTest::newRow("chains") << false;
        QTest::newRow("branches") << true;
    }

    void whatConvertsMatches() {
        QFETCH(bool, branches);
        unsigned checked = 0;
        QStringList faults;
        for (unsigned seed = 0; seed < seedCount(); ++seed) {
            const Document document = randomDocument(seed, branches);
            // Each graph at the lowest level that takes it, or at the highest, in turn.
            int api = seed % 2 == 0 ? daq::oldestApi : daq::newestApi;
            while (api < daq::newestApi && !lowerToDaq(document, api).succeeded())
                ++api;
            const Lowering lowering = lowerToDaq(document, api);
            const Assessment assessment = assess(document, findTarget(fill("daq-api%1", api)));
            const Verification verification = lowering.succeeded() ? compareValues(document, lowering) : Verification();
            checked += verification.outcome == Verification::Outcome::Checked ? 1 : 0;
            // These graphs have float ports of a modest size, so a problem could only be a broken rule of the runtime.
            if (assessment.passes() == lowering.program.layers.empty() || !lowering.problems.empty() ||
                verification.outcome == Verification::Outcome::Mismatch)
                faults.push_back(fill("seed %1, API %2: %3 %4%5", seed, api, verification.message,
                                      reasonsOf(document, lowering), describe(*document.source)));
        }
        for (const QString& fault : faults)
            qWarning().noquote() << fault;
        QCOMPARE(faults.size(), 0);
        QVERIFY2(checked >= seedCount() * 9 / 10, qPrintable(fill("only %1 were checked", checked)));
    }

    void theIndependentCheckerAgrees() {
        SKIP_WITHOUT_SHARED();
        SKIP_WITHOUT_PYTHON();
        const QTemporaryDir folder;
        unsigned passed = 0;
        for (unsigned seed = 0; seed < seedCount() / 10; ++seed) {
            const Document document = randomDocument(seed);
            const Lowering lowering = lowerToDaq(document, daq::newestApi);
            if (!lowering.succeeded())
                continue;
            QFile file(folder.filePath("model.daq"));
            QVERIFY(file.open(QIODevice::WriteOnly));
            daq::writeProgram(lowering.program, file);
            file.close();
            writeOnnx(*document.source, folder.filePath("model.onnx"));
            const ProgramRun run = runProgram(pythonPath(), {sharedPath("tools/daq_check.py"), file.fileName(),
                                                             "--onnx", folder.filePath("model.onnx")});
            QVERIFY2(!run.out.contains("FAIL"),
                     qPrintable(fill("seed %1: %2%3", seed, run.out.toStdString(), describe(*document.source))));
            passed += run.exitCode == 0 ? 1 : 0;
        }
        QVERIFY2(passed >= seedCount() / 10 * 3 / 4, qPrintable(fill("only %1 passed", passed)));
    }
};

QTEST_GUILESS_MAIN(PropertyTest)
#include "property_test.moc"
