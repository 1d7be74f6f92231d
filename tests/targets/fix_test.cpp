// Fixing whole files: for targets, keeping what no rule touches, and never losing a file.
#include "base/text.h"
#include "common/environment.h"
#include "common/replace_file.h"
#include "formats/known_targets.h"
#include "jobs/fix.h"
#include "jobs/open.h"
#include "onnx/onnx_text.h"
#include "onnx/onnx_writer.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QTemporaryDir>
#include <QTest>

using namespace opscope;
using namespace opscope::testing;

namespace {

const char* const mobileModel = R"(<ir_version: 10, opset_import: ["" : 18]>
    g (float[N, 4, 6, 6] x) => (float[N, 4, 1, 1] y) <int64[2] axes = {2, 3}> {
        [gate] h = HardSwish(x)
        [even] p = MaxPool<kernel_shape = [3, 3], strides = [2, 2], ceil_mode = 1>(h)
        [copy] i = Identity(p)
        [mean] y = ReduceMean(i, axes)
    })";

QString operatorsOf(const Document& document) {
    QStringList operators;
    for (const Node& node : document.source->main().nodes)
        operators << toText(node.op);
    return operators.join(' ');
}

QString portsOf(const Document& document) {
    QStringList ports;
    const Graph& graph = document.source->main();
    for (const auto* list : {&graph.inputs, &graph.outputs}) {
        for (const ValueId port : *list)
            ports << toText(graph.values[port].name) + ' ' + toText(graph.values[port].type.text());
    }
    return ports.join("; ");
}

} // namespace

class FixTest : public QObject {
    Q_OBJECT

    std::optional<QTemporaryDir> m_folder;

    QString path(const QString& name) const { return m_folder->filePath(name); }
    QString write(const Model& model, const OnnxWriteOptions& options = {}) const {
        writeOnnx(model, path("模型.onnx"), options);
        return path("模型.onnx");
    }
    QString write(const char* text) const { return write(parseOnnxText(text)); }
    static ProgramRun runFix(const QStringList& arguments) {
        return runProgram(programPath("opscope-cli"), QStringList{"fix"} + arguments);
    }

    /// Saves a checked fix, to which a second one has nothing to add, and opens it.
    std::shared_ptr<const Document> fixed(const QString& model, const FixRequest& request,
                                          const ModelOptions& options = {}) const {
        const SavedFix saved = saveFix(planFix(openDocument(model, options), request), path("out.onnx"));
        if (saved.verification.outcome != Verification::Outcome::Checked)
            throw std::runtime_error((saved.failure + saved.verification.message).toStdString());
        auto result = openDocument(saved.path);
        for (const Change& change : planFix(result, request).changes) {
            if (!change.needsPerson())
                throw std::runtime_error("a second run applied " + change.rule.toStdString());
        }
        return result;
    }

private slots:
    void init() { m_folder.emplace(); }

    void aRuleIsAppliedOnlyWhereItHelps_data() {
        QTest::addColumn<QString>("target");
        QTest::addColumn<QString>("operators");
        QTest::addColumn<int>("opset");
        QTest::addColumn<QString>("batch");
        QTest::newRow("none") << "" << "HardSwish MaxPool ReduceMean" << 18 << "N";
        QTest::newRow("ort-cpu") << "ort-cpu" << "HardSwish MaxPool ReduceMean" << 18 << "N";
        QTest::newRow("onnx-tf") << "onnx-tf" << "HardSwish MaxPool ReduceMean" << 17 << "N";
        QTest::newRow("ort-nnapi") << "ort-nnapi" << "Add Clip Mul Mul MaxPool ReduceMean" << 18 << "1";
    }

    void aRuleIsAppliedOnlyWhereItHelps() {
        QFETCH(QString, target);
        QFETCH(QString, batch);
        const FixRequest request{target.isEmpty() ? std::nullopt : std::optional(findTarget(target))};
        const auto result = fixed(write(mobileModel), request);
        QTEST(operatorsOf(*result), "operators");
        QTEST(int(result->source->opsets.at("")), "opset");
        QCOMPARE(portsOf(*result), fill("x float32[%1, 4, 6, 6]; y float32[%1, 4, 1, 1]", batch));
        QVERIFY(!request.target || assess(*result, *request.target).passes());
    }

    void anInputIsRenamedOnlyForATargetThatCannotFindIt() {
        Model model = parseOnnxText(R"(<ir_version: 8, opset_import: ["" : 13]>
            g (float[2] x, bool c) => (float[2] y) { input_1 = Neg(x) y = If(c) <
                then_branch = t () => (float[2] p) { p = Add(x, input_1) },
                else_branch = e () => (float[2] q) { q = Abs(x) }> })");
        for (Graph& graph : model.graphs)
            graph.values[graph.findValue("x")].name = "input.1";
        const QString file = write(model);
        QCOMPARE(portsOf(*fixed(file, {findTarget("onnx-tf")})), "input_1_1 float32[2]; c bool[]; y float32[2]");
        QVERIFY(portsOf(*fixed(file, {findTarget("ort-nnapi")})).startsWith("input.1 "));
        QVERIFY(portsOf(*fixed(file, {findTarget("onnx-tf"), 0, {"input-names"}})).startsWith("input.1 "));
    }

    void aFunctionBodyEndsNoNodeWithAnEmptyName() {
        const QString model = write(R"(<ir_version: 8, opset_import: ["" : 18]>
            g (float[2, 3] x) => (float[1, 1] y) { y = ReduceL1(x) })");
        const auto result = fixed(model, {findTarget("ort-qnn"), 0, {"norm-by-sum"}});
        QCOMPARE(operatorsOf(*result), "Abs ReduceSum");
        QCOMPARE(result->source->main().nodes[1].inputs.size(), 1);
    }

    void whatCannotBeMendedIsLeftForAPerson() {
        const QString model = write(R"(<ir_version: 9, opset_import: ["" : 20]>
            g (float[2, 3] x) => (float[2, 3] y) { [exact] e = Gelu(x) [near] y = Gelu<approximate = "tanh">(e) })");
        const ProgramRun run =
            runFix({model, "-o", path("out.onnx"), "--target", "ort-nnapi", "--report", path("r.json")});
        QCOMPARE(run.exitCode, 1);
        QVERIFY(operatorsOf(*openDocument(path("out.onnx"))).startsWith("Gelu Mul"));
        const QJsonDocument report = QJsonDocument::fromJson(fileContent(path("r.json")));
        QCOMPARE(report["before"]["unsupported"], 2);
        QCOMPARE(report["after"]["unsupported"], 1);
        QCOMPARE(report["changes"].toArray().size(), 2);
        QCOMPARE(report["changes"][0]["where"], "near");
        QCOMPARE(report["changes"][1]["where"], "exact");
        QCOMPARE(report["changes"][1]["needs_person"], true);
    }

    /// Dropping the Identity calls for a second round, which finds the model as the failed try left it.
    void aFormThatDoesNotHelpIsTriedOnce() {
        const QString model = write(R"(<ir_version: 9, opset_import: ["" : 20]>
            g (float[2, 3] x) => (float[2, 3] y) { i = Identity(x) y = Gelu(i) })");
        const auto judgements = [&](const QStringList& skipped) {
            int count = 0;
            const Progress progress([&](const QString& stage, double) { count += stage == "Trying replacements"; });
            planFix(openDocument(model), {findTarget("ort-nnapi"), 0, skipped}, progress);
            return count;
        };
        QCOMPARE(judgements({}) - judgements({"gelu"}), 1);
    }

    void aSkippedRuleIsNotApplied() {
        const FixPlan plan =
            planFix(openDocument(write(mobileModel)), {findTarget("ort-nnapi"), 0, {"ceil-mode", "drop-no-ops"}});
        QCOMPARE(operatorsOf(*plan.fixed), "Add Clip Mul Mul MaxPool Identity ReduceMean");
        QCOMPARE(plan.changes.back().where, "even");
        QVERIFY(plan.leavesWork());
    }

    void shapesArePinnedAndTheModelIsCut() {
        const auto result = fixed(write(mobileModel), {}, {.inputShapes = {{"h", {2, 4, 9, 9}}}, .outputs = {"i"}});
        QCOMPARE(operatorsOf(*result), "MaxPool");
        QCOMPARE(portsOf(*result), "h float32[2, 4, 9, 9]; i float32[2, 4, 4, 4]");
    }

    void anOldModelMovesUp() {
        const auto result = fixed(write(R"(<ir_version: 3, opset_import: ["" : 8]>
            g (float[2, 3] x, float[3] w = {1, 2, 3}) => (float[1, 2, 3] y) { m = Mul(x, w) y = Unsqueeze<axes = [0]>(m) })"),
                                  {.opset = 21});
        QCOMPARE(result->source->formatVersion, 10);
        QCOMPARE(portsOf(*result), "x float32[2, 3]; y float32[1, 2, 3]");
    }

    void whatNoRuleTouchesSurvives() {
        Model model = parseOnnxText(R"(<ir_version: 10, opset_import: ["" : 18, "acme" : 3], producer_name: "me",
                                        domain: "org.example", model_version: 7, doc_string: "About the model",
                                        metadata_props: ["labels" : "cat,dog"]>
            g (float[N, 2000] x, float[2000] w) => (float[N, 2000] y) {
                [scale] a = Mul(x, w) [copy] b = Identity(a) [own] y = acme.Thing<level = 3>(b) })");
        Graph& graph = model.main();
        graph.values[graph.inputs.back()].constant = Tensor::splat(0.5F, {2000});
        graph.inputs.pop_back();
        graph.nodes[0].doc = "About the node";
        graph.nodes[0].metadata = {{"namespace", "block1"}};
        const auto original = openDocument(write(model, {.externalData = true}));

        const SavedFix saved = saveFix(planFix(original, {.opset = 13}), path("out.onnx"));
        QCOMPARE(saved.failure, "");
        QCOMPARE(saved.verification.outcome, Verification::Outcome::Checked);
        QCOMPARE(fileContent(path("out.onnx.data")), fileContent(original->path + ".data"));
        const std::shared_ptr<const Model> result = openDocument(saved.path)->source;
        QCOMPARE(result->opsets, (Opsets{{"", 13}, {"acme", 3}}));
        QCOMPARE(std::tie(result->producer, result->doc, result->metadata, result->opaque),
                 std::tie(model.producer, model.doc, model.metadata, model.opaque));
        const std::vector<Node>& nodes = result->main().nodes;
        QCOMPARE(nodes.size(), 2U);
        QCOMPARE(std::tie(nodes[0].name, nodes[0].doc, nodes[0].metadata),
                 std::tie(graph.nodes[0].name, graph.nodes[0].doc, graph.nodes[0].metadata));
        QCOMPARE(nodes[1].intOr("level", 0), 3);
    }

    void aMismatchKeepsTheOlderFile() {
        FixPlan plan = planFix(openDocument(write(mobileModel)), {});
        Model wrong = *plan.fixed->source;
        wrong.main().nodes[0].op = "Relu";
        plan.fixed = std::make_shared<const Document>(analyze(std::make_shared<const Model>(wrong)));
        replaceFile(path("out.onnx"), "older");
        QVERIFY(saveFix(plan, path("out.onnx")).failure.contains("does not compute"));

        wrong.main().nodes[0].setAttribute("nonsense", int64_t{1});
        plan.fixed = std::make_shared<const Document>(analyze(std::make_shared<const Model>(wrong)));
        QVERIFY(saveFix(plan, path("out.onnx"), {.verify = false}).failure.contains("checker"));
        QCOMPARE(fileContent(path("out.onnx")), "older");
        QCOMPARE(QDir(m_folder->path()).entryList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot).size(), 2);
    }

    void theInputIsReplacedOnlyWhenAsked() {
        const QString model = write(mobileModel);
        const QByteArray before = fileContent(model);
        QVERIFY(QFile::link(model, path("link.onnx")));
        QCOMPARE(runFix({model, "-o", model}).exitCode, 2);
        QCOMPARE(runFix({path("link.onnx"), "-o", model}).exitCode, 2);
        const ProgramRun preview = runFix({model, "-o", model, "--overwrite", "--dry-run"});
        QCOMPARE(preview.exitCode, 0);
        QVERIFY2(preview.out.contains("drop-no-ops"), preview.out);
        QCOMPARE(fileContent(model), before);
        QCOMPARE(runFix({model, "-o", model, "--overwrite"}).exitCode, 0);
        QCOMPARE(operatorsOf(*openDocument(model)), "HardSwish MaxPool ReduceMean");
    }

    void badUsageIsNamed() {
        const QString model = write(mobileModel);
        for (const QStringList& wrong :
             {QStringList{"--opset", "3"}, {"--opset", "new"}, {"--skip", "nothing"}, {"--report", "r.doc"}}) {
            const ProgramRun run = runFix(QStringList{model, "-o", path("out.onnx")} + wrong);
            QCOMPARE(run.exitCode, 2);
            QVERIFY2(run.err.contains(wrong[1].toUtf8()), run.err);
        }
        QVERIFY(!QFile::exists(path("out.onnx")));
    }

    void aTensorFlowModelIsSavedAsItsTranslation() {
        SKIP_WITHOUT_SHARED();
        const ProgramRun run = runFix({sharedPath("data/tensorflow/keras_cnn.pb"), "-o", path("out.onnx")});
        QVERIFY2(run.exitCode == 0 && run.out.contains("that translation is not checked"), run.out + run.err);
        QCOMPARE(openDocument(path("out.onnx"))->source->format.name, "onnx");

        const ProgramRun loop = runFix({sharedPath("data/tensorflow/while_loop_v1.pb"), "-o", path("loop.onnx")});
        QVERIFY2(loop.exitCode == 1 && loop.err.contains("no translation"), loop.out + loop.err);
        QVERIFY(!QFile::exists(path("loop.onnx")));
    }
};

QTEST_GUILESS_MAIN(FixTest)
#include "fix_test.moc"
