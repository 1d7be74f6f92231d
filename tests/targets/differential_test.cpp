// Random graphs with open sizes, fixed in every way, against ONNX Runtime in Python: Opscope's own check has no say.
// OPSCOPE_SEEDS sets how many graphs there are.
#include "common/environment.h"
#include "common/source_path.h"
#include "daq/small_models.h"
#include "edit/random_patterns.h"
#include "edit/rule.h"
#include "formats/known_targets.h"
#include "jobs/fix.h"
#include "onnx/onnx_writer.h"

#include <QTemporaryDir>
#include <QTest>

#include <algorithm>

using namespace opscope;
using namespace opscope::rewrite;
using namespace opscope::testing;

namespace {

/// Some sizes of the first input become symbols, each of which ends in the size that it was.
Model withOpenSizes(Model model, unsigned seed) {
    Graph& graph = model.main();
    std::vector<Dim>& shape = *graph.values[graph.inputs.front()].type.shape;
    for (size_t axis = 0; axis < shape.size(); ++axis) {
        if (axis != 1 && (seed >> axis) % 2 != 0)
            shape[axis] = {-1, fill("axis%1_%2", axis, shape[axis].size).toStdString()};
    }
    for (Value& value : graph.values) {
        if (value.producer != noId && value.type.shape)
            value.type.shape.emplace(value.type.shape->size());
    }
    return model;
}

} // namespace

class DifferentialTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;

    void write(const Model& model, unsigned seed, const QString& what) const {
        const Bytes bytes = serializeOnnx(model);
        QFile file(m_folder.filePath(QString::number(seed) + (what.isEmpty() ? "" : "~") + what + ".onnx"));
        QVERIFY(file.open(QIODevice::WriteOnly) && file.write(bytes.data(), std::ssize(bytes)) == std::ssize(bytes));
    }

    void writeFixes(const Model& source, unsigned seed) const {
        constexpr std::array opsets = {7, 9, 10, 11, 12, 13, 16, 18, 19, 21, 22, 23, 24};
        constexpr std::array targets = {"ort-nnapi", "onnx-tf", "ort-webgpu", "ort-coreml", "ort-qnn", "tensorrt"};
        const auto document = std::make_shared<const Document>(analyze(std::make_shared<const Model>(source)));
        const auto fix = [&](const FixRequest& request, const QString& what) {
            if (const FixPlan plan = planFix(document, request);
                !std::ranges::all_of(plan.changes, &Change::needsPerson))
                write(*plan.fixed->source, seed, what);
        };
        fix({}, "plain");
        Random random(seed);
        const char* target = targets[random() % targets.size()];
        fix({.target = findTarget(target)}, fill("target-%1", target));
        for (size_t place = random() % 4; place < opsets.size(); place += 4)
            fix({.opset = opsets[place]}, fill("opset-%1", opsets[place]));
    }

    /// The targets call for only some of the forms.
    void writeForms(const Model& source, unsigned seed) const {
        const Draft draft(source);
        for (const RewriteRule& rule : allRules()) {
            RewriteRule one = rule;
            for (size_t form = 0; form < rule.forms.size(); ++form) {
                one.forms = {rule.forms[form]};
                if (const std::optional<Rewrite> result = applyRule(draft, one))
                    write(result->model, seed, fill("form-%1-%2", rule.id, form));
            }
        }
    }

private slots:
    void everyFixKeepsTheResults() {
        SKIP_WITHOUT_PYTHON();
        const int count =
            qEnvironmentVariableIsSet("OPSCOPE_SEEDS") ? qEnvironmentVariableIntValue("OPSCOPE_SEEDS") : 300;
        for (int seed = 0; seed < count; ++seed) {
            const Model source =
                seed % 3 == 0 ? withOpenSizes(randomSource(seed / 3), seed / 12) : randomEdgePattern(seed - seed / 3);
            write(source, seed, {});
            writeFixes(source, seed);
            writeForms(source, seed);
        }
        const ProgramRun run =
            runProgram(pythonPath(), {sourcePath("tests/targets/compare_results.py"), m_folder.path()});
        m_folder.setAutoRemove(run.exitCode == 0);
        QVERIFY2(run.exitCode == 0, m_folder.path().toUtf8() + '\n' + run.err + run.out);
        for (const auto& [what, perHundred] : {std::pair("plain", 8), {"target-", 20}, {"opset-", 150}, {"form-", 50}})
            QVERIFY2(run.out.count(what) * 100 >= perHundred * count,
                     qPrintable(fill("only %1 of the kind %2 were compared", run.out.count(what), what)));
    }
};

QTEST_GUILESS_MAIN(DifferentialTest)
#include "differential_test.moc"
