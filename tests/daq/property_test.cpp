// On random graphs: no red node exactly when it converts, and what converts matches ONNX Runtime.
// OPSCOPE_SEEDS sets how many graphs are tried.
#include "base/text.h"
#include "common/environment.h"
#include "common/source_path.h"
#include "daq/random_graph.h"
#include "daq/small_models.h"
#include "formats/daq/daq_target.h"
#include "formats/daq/daq_writer.h"
#include "formats/daq/runnable_program.h"
#include "formats/known_targets.h"
#include "onnx/onnx_writer.h"
#include "run/runnable_document.h"
#include "run/verifier.h"

#include <QTemporaryDir>
#include <QTest>

#include <cmath>

using namespace opscope;
using namespace opscope::testing;

namespace {

unsigned seedCount() {
    return qEnvironmentVariableIsSet("OPSCOPE_SEEDS") ? qEnvironmentVariableIntValue("OPSCOPE_SEEDS") : 150;
}

Document randomDocument(unsigned seed, bool branches = false) {
    return analyze(std::make_shared<const Model>(branches ? randomBranches(seed) : randomModel(seed)));
}

/// With symbolic sizes, and at larger ones than it was made for if it converts at those.
Document openDocument(unsigned seed) {
    Model model = randomModel(seed);
    const ModelOptions own = openSizes(model);
    const auto source = std::make_shared<const Model>(std::move(model));
    ModelOptions larger = own;
    Dims& dims = larger.inputShapes.front().dims;
    dims[seed % dims.size()] += 1 + seed % 3;
    Document document = analyze(source, larger);
    return lowerToDaq(document, daq::newestApi).succeeded() ? document : analyze(source, own);
}

/// Whether a verdict warns that a Floor or Ceil may be off by 1.
bool warnsOfRounding(const Lowering& lowering) {
    return std::ranges::any_of(lowering.verdicts, [](const Verdict& each) { return each.reason.contains("off by 1"); });
}

bool isFinite(const Tensor& tensor) {
    return std::ranges::all_of(tensor.floats(), [](float number) { return std::isfinite(number); });
}

/// Inputs of one magnitude after another, with what the model makes of them while that is finite.
std::vector<Trial> extremeTrials(Runner& runner, const Document& document, unsigned seed) {
    const Graph& graph = document.working.main();
    const RunnableDocument source(document);
    runner.load(source);
    Random random(seed);
    std::vector<Trial> trials;
    for (const float magnitude : {1.0F, 1e-30F, 120.0F, 1e6F, 1e12F}) {
        Trial trial;
        for (const ValueId input : graph.inputs)
            trial.inputs.push_back(randomFloats(random, *graph.values[input].type.dims(), -magnitude, magnitude));
        trial.outputs = runner.run(trial.inputs);
        if (std::ranges::all_of(trial.outputs, isFinite))
            trials.push_back(std::move(trial));
    }
    return trials;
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
        unsigned warned = 0;
        QStringList faults;
        for (unsigned seed = 0; seed < seedCount(); ++seed) {
            const Document document = randomDocument(seed, branches);
            // Each graph at the lowest level that takes it, or at the highest, in turn.
            int api = seed % 2 == 0 ? daq::oldestApi : daq::newestApi;
            while (api < daq::newestApi && !lowerToDaq(document, api).succeeded())
                ++api;
            const Lowering lowering = lowerToDaq(document, api);
            const Assessment assessment = assess(document, findTarget(fill("daq-api%1", api)));
            const Verification verification =
                lowering.succeeded() && !warnsOfRounding(lowering) ? compareValues(document, lowering) : Verification();
            checked += verification.outcome == Verification::Outcome::Checked ? 1 : 0;
            warned += warnsOfRounding(lowering) ? 1 : 0;
            // These graphs have float ports of a modest size, so a problem could only be a broken rule of the runtime.
            if (assessment.passes() == lowering.program.layers.empty() || !lowering.problems.empty() ||
                verification.outcome == Verification::Outcome::Mismatch)
                faults.push_back(fill("seed %1, API %2: %3 %4%5", seed, api, verification.message,
                                      reasonsOf(document, lowering), describe(*document.source)));
        }
        for (const QString& fault : faults)
            qWarning().noquote() << fault;
        QCOMPARE(faults.size(), 0);
        QVERIFY2(warned <= seedCount() / 8, qPrintable(fill("%1 had a warning", warned)));
        QVERIFY2(checked >= (seedCount() - warned) * 9 / 10, qPrintable(fill("only %1 were checked", checked)));
    }

    /// About one seed in 200 past the default ones fails for ONNX Runtime's own cancellation in a normalization.
    void theDefaultTargetMatchesAtOpenSizesAndExtremeValues() {
        Runner runner;
        unsigned checked = 0;
        QStringList faults;
        for (unsigned seed = seedCount() / 2; seed < seedCount(); ++seed) {
            const Document document = openDocument(seed);
            const Lowering lowering = lowerForOldestApi(document);
            if (!lowering.succeeded() || warnsOfRounding(lowering))
                continue;
            VerifyOptions options;
            try {
                options.recorded = extremeTrials(runner, document, seed);
            } catch (const RunFailure&) {
                continue; // ONNX Runtime lacks some settings; `checked` keeps that rare.
            }
            const Verification verification = verifyProgram(document, lowering.program, options);
            checked += verification.outcome == Verification::Outcome::Checked ? 1 : 0;
            if (verification.outcome == Verification::Outcome::Mismatch)
                faults.push_back(fill("seed %1, at %2: %3%4", seed, lowering.inputs[0].sourceShape,
                                      verification.message, describe(*document.source)));
        }
        for (const QString& fault : faults)
            qWarning().noquote() << fault;
        QCOMPARE(faults.size(), 0);
        QVERIFY2(checked >= seedCount() / 2 * 3 / 4, qPrintable(fill("only %1 were checked", checked)));
    }

    void theIndependentCheckerAgrees() {
        SKIP_WITHOUT_PYTHON();
        const QTemporaryDir folder;
        unsigned passed = 0;
        for (unsigned seed = 0; seed < seedCount() / 10; ++seed) {
            const Document document = randomDocument(seed);
            const Lowering lowering = lowerToDaq(document, daq::newestApi);
            // The checker takes every port of rank 4 as NCHW.
            const auto keepsNhwc = [](const ExportedPort& port) {
                return port.sourceShape.size() == 4 && port.layout == PortLayout::Flat;
            };
            if (!lowering.succeeded() || warnsOfRounding(lowering) || std::ranges::any_of(lowering.inputs, keepsNhwc) ||
                std::ranges::any_of(lowering.outputs, keepsNhwc))
                continue;
            QFile file(folder.filePath("model.daq"));
            QVERIFY(file.open(QIODevice::WriteOnly));
            daq::writeProgram(lowering.program, file);
            file.close();
            writeOnnx(*document.source, folder.filePath("model.onnx"));
            const ProgramRun run = runProgram(pythonPath(), {sourcePath("tools/daq_check.py"), file.fileName(),
                                                             "--onnx", folder.filePath("model.onnx")});
            QVERIFY2(run.exitCode == 0 || run.out.contains("INCONCLUSIVE"),
                     qPrintable(fill("seed %1: %2%3", seed, run.out.toStdString(), describe(*document.source))));
            passed += run.exitCode == 0 ? 1 : 0;
        }
        QVERIFY2(passed >= seedCount() / 10 * 3 / 4, qPrintable(fill("only %1 passed", passed)));
    }
};

QTEST_GUILESS_MAIN(PropertyTest)
#include "property_test.moc"
