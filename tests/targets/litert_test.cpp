// LiteRT's targets on small models: partitions, variables, the arena, the matrix, and ONNX models through lowering.
#include "formats/known_targets.h"
#include "formats/tflite/delegates/delegation.h"
#include "formats/tflite/dialect.h"
#include "formats/tflite/translation/tflite_document.h"
#include "models.h"
#include "targets/ask/ask.h"
#include "targets/ask/contrast.h"
#include "targets/matrix.h"
#include "targets/partitions.h"

#include <QTest>

using namespace opscope;
using namespace opscope::testing;
using namespace opscope::tflite;

namespace {

struct LiteSketch {
    Model model{.format = formatFacts};
    Graph& graph = model.main();

    ValueId value(const Dims& dims, ElementType type = ElementType::Float32) {
        return graph.addValue({.name = 't' + std::to_string(graph.values.size()),
                               .type = ValueType::tensor(type, dims),
                               .quantization = type == ElementType::Int8 ? perTensor({0.5F, 0}) : nullptr});
    }

    ValueId add(const char* op, std::vector<ValueId> inputs, ValueId output) {
        graph.addNode({.op = op,
                       .domain = builtinDomain,
                       .opset = 1,
                       .inputs = std::move(inputs),
                       .outputs = output == noId ? std::vector<ValueId>() : std::vector{output}});
        return output;
    }
};

/// Each operator reads the one before.
Model chainOf(const QString& ops, ElementType type = ElementType::Float32, const Dims& dims = {1, 4, 4, 4}) {
    LiteSketch sketch;
    ValueId last = sketch.value(dims, type);
    sketch.graph.inputs = {last};
    for (const QString& op : ops.split(' '))
        last = sketch.add(qPrintable(op), {last}, sketch.value(dims, type));
    sketch.graph.outputs = {last};
    return sketch.model;
}

Assessment assessed(const Model& model, const char* target) {
    return assess(analyzeModel(std::make_shared<const Model>(model)), findTarget(target));
}

QStringList problemCodes(const Assessment& assessment) {
    QStringList codes;
    for (const Problem& problem : assessment.problems)
        codes << problem.cause().code;
    return codes;
}

const MatrixRow& rowOf(const Matrix& matrix, std::string_view op) {
    return *std::ranges::find(matrix.rows, op, &MatrixRow::op);
}

} // namespace

class LiteRtTest : public QObject {
    Q_OBJECT

private slots:
    void aChain_data() {
        QTest::addColumn<QString>("target");
        QTest::addColumn<QString>("letters");
        QTest::addColumn<int>("partitions");
        QTest::addColumn<QStringList>("problems");
        QTest::newRow("the CPU runs all") << "litert" << "SSSSSS" << 1 << QStringList();
        QTest::newRow("XNNPACK takes both sides") << "litert-xnnpack" << "SSUSSS" << 2 << QStringList();
        QTest::newRow("the GPU takes the larger side") << "litert-gpu" << "UUUSSS" << 1 << QStringList();
        QTest::newRow("Micro has no fallback") << "litert-micro" << "SSUSSS" << 2 << QStringList{"no-fallback"};
        QTest::newRow("what Vela leaves must run on Micro") << "ethos-u85" << "UUUUUU" << 0 << QStringList{"no-kernel"};
    }

    void aChain() {
        QFETCH(QString, target);
        const Assessment assessment = assessed(chainOf("ABS FLOOR RELU_0_TO_1 EXP NEG ABS"), qPrintable(target));
        QTEST(lettersOf(assessment), "letters");
        QTEST(static_cast<int>(assessment.partitions.size()), "partitions");
        QTEST(problemCodes(assessment), "problems");
        QCOMPARE(assessment.target.evidence, Evidence::Measured);
    }

    void theCauseOfASplitComesFirstAndAloneCountsAsAGain() {
        const Document document = analyzeModel(std::make_shared<const Model>(chainOf("ABS RELU_0_TO_1 EXP NEG")));
        const Assessment assessment = assess(document, findTarget("litert-gpu"));
        QCOMPARE(assessment.findings.at(0).op, "RELU_0_TO_1");
        QVERIFY(assessment.findings[0].verdict.remedy().contains("`RELU6`"));
        QCOMPARE(assessment.findings.at(1).verdict.cause().code, outsidePartitionCode);
        const std::vector<Gain> gains = rankGains(document, assessment);
        QCOMPARE(gains.size(), 1);
        QCOMPARE(gains[0].op, "RELU_0_TO_1");
    }

    void anOperatorWithoutATranslationIsJudgedAllTheSame() {
        Model model = chainOf("SignalWindow");
        model.main().nodes[0].domain = customDomain;
        QVERIFY(assessed(model, "litert-micro").passes());
        QCOMPARE(assessed(model, "litert").findings.at(0).verdict.cause().code, "custom-operator");
        QCOMPARE(problemCodes(assessed(model, "litert-xnnpack")), {"no-kernel"});
    }

    void aVariable_data() {
        QTest::addColumn<QString>("target");
        QTest::addColumn<bool>("isQuantized");
        QTest::addColumn<QString>("letters");
        QTest::newRow("XNNPACK") << "litert-xnnpack" << true << "SSSS";
        QTest::newRow("U55") << "ethos-u55" << true << "UUSU";
        QTest::newRow("U85") << "ethos-u85" << true << "SSSS";
        QTest::newRow("U85, in float") << "ethos-u85" << false << "UUUU";
    }

    void aVariable() {
        QFETCH(QString, target);
        QFETCH(bool, isQuantized);
        const ElementType type = isQuantized ? ElementType::Int8 : ElementType::Float32;
        LiteSketch sketch;
        const ValueId handle = sketch.graph.addValue(
            {.name = "handle", .type = {.other = std::make_shared<const OtherType>(OtherType{"resource"})}});
        sketch.graph.inputs = {sketch.value({1, 4}, type)};
        sketch.add("VAR_HANDLE", {}, handle);
        const ValueId state = sketch.add("READ_VARIABLE", {handle}, sketch.value({1, 4}, type));
        sketch.graph.outputs = {sketch.add("ADD", {state, sketch.graph.inputs[0]}, sketch.value({1, 4}, type))};
        sketch.add("ASSIGN_VARIABLE", {handle, sketch.graph.outputs[0]}, noId);
        const Assessment assessment = assessed(sketch.model, qPrintable(target));
        QTEST(lettersOf(assessment), "letters");
        QVERIFY(assessment.problems.empty());
        QVERIFY(analyzeModel(std::make_shared<const Model>(sketch.model)).totalCost.macs.isZero());
    }

    void velaRefusesAWholeFileForAFloatHardSwish() {
        QCOMPARE(problemCodes(assessed(chainOf("HARD_SWISH"), "ethos-u65")), {"fails-load"});
        QVERIFY(assessed(chainOf("HARD_SWISH", ElementType::Int8), "ethos-u65").passes());
    }

    void aCutLeavesOutTheFilesOtherOperators() {
        const auto model = std::make_shared<const Model>(chainOf("GELU ABS NEG GELU"));
        const Document document = analyzeModel(model, {.inputShapes = {{"t1", {1, 4, 4, 4}}}, .outputs = {"t3"}});
        const Assessment assessment = assess(document, findTarget("litert-micro"));
        QVERIFY(assessment.passes() && assessment.facts.contains("arena_bytes"));
        QCOMPARE(assessment.partitions, (std::vector<std::vector<NodeId>>{{1, 2}}));
        QCOMPARE((assessment.verdicts[{mainGraph, 3}].disposition), Disposition::Unused);
        QVERIFY(!assessed(*model, "litert-micro").passes());
    }

    void operandsThatDoNotFitFailEverywhere() {
        LiteSketch sketch;
        sketch.graph.inputs = {sketch.value({1, 3}), sketch.value({1, 4})};
        sketch.graph.outputs = {sketch.add("ADD", sketch.graph.inputs, sketch.value({1, 4}))};
        for (const char* target : {"litert", "litert-xnnpack", "litert-gpu", "litert-micro"}) {
            const Assessment assessment = assessed(sketch.model, target);
            QCOMPARE(lettersOf(assessment), "U");
            QCOMPARE(problemCodes(assessment), {"fails-load"});
        }
    }

    void aComputedBiasCrashesTheGpu() {
        LiteSketch sketch;
        sketch.graph.inputs = {sketch.value({1, 4}), sketch.value({2})};
        const ValueId weights = sketch.value({2, 4});
        sketch.graph.values[weights].constant = Tensor::splat(1.0F, {2, 4});
        sketch.graph.outputs = {sketch.add("FULLY_CONNECTED", {0, weights, 1}, sketch.value({1, 2}))};
        QCOMPARE(problemCodes(assessed(sketch.model, "litert-gpu")), {"fails-load"});
        QVERIFY(assessed(sketch.model, "litert").passes());
    }

    void theArenaHoldsOnlyWhatIsLiveAtOnce() {
        constexpr int64_t valueBytes = 1 << 20;
        const Model model = chainOf("ABS NEG ABS NEG ABS", ElementType::Float32, {valueBytes / 4});
        const int64_t arena = assessed(model, "litert-micro").facts.at("arena_bytes");
        QVERIFY2(arena > 2 * valueBytes && arena < 2 * valueBytes + 4096, qPrintable(QString::number(arena)));
        QVERIFY(!delegate(chainOf("GELU"), Delegate::Micro).arenaBytes);
    }

    void anOnnxModelGetsVerdictsOnItsOwnNodes() {
        const Document document = documentOf("(float[1, 8] x) => (z) { a = Abs(x) b = Sign(a) c = Exp(b) z = Neg(c) }");
        QCOMPARE(lettersOf(assess(document, findTarget("litert"))), "SSSS");
        const Assessment assessment = assess(document, findTarget("litert-xnnpack"));
        QCOMPARE(lettersOf(assessment), "SUSS");
        QVERIFY2(findingsOf(assessment).startsWith("As LiteRT's `SIGN`"), qPrintable(findingsOf(assessment)));
        QCOMPARE(assessment.partitions, (std::vector<std::vector<NodeId>>{{0}, {2, 3}}));
        QCOMPARE(lettersOf(assess(document, findTarget("ethos-u55"))), "UUUU");
    }

    void targetsThatShareALoweringMakeItOnce() {
        const Document document = documentOf("(float[1, 8] x) => (z) { a = Sign(x) z = Neg(a) }");
        std::vector targets{findTarget("litert"), findTarget("litert-xnnpack")};
        std::atomic<int> lowerings = 0;
        for (Target& target : targets) {
            target.judge = [&lowerings, judge = target.judge](const auto&... given) {
                ++lowerings;
                return judge(given...);
            };
        }
        const std::vector<Assessment> all = assessAll(document, targets);
        QCOMPARE(lowerings.load(), 1);
        QCOMPARE(lettersOf(all[0]) + lettersOf(all[1]), "SSUS");
    }

    void theMatrixHasOperatorsByVersion() {
        using enum MatrixCell::State;
        Matrix matrix = makeMatrix(findTarget("litert-gpu"));
        QCOMPARE(matrix.domains(), std::vector<std::string>{builtinDomain});
        QCOMPARE(rowOf(matrix, "TANH").at(2).state, Partial);
        QCOMPARE(rowOf(matrix, "TANH").at(3).state, Unsupported);
        QCOMPARE(rowOf(matrix, "BROADCAST_TO").at(1).state, NotDefined);
        QVERIFY(rowOf(matrix, "SOFTMAX").footnote.contains("`beta`"));
        const MatrixTotal total = matrix.total(builtinDomain);
        QVERIFY(total.supported > 80 && total.supported < total.defined);

        markModel(matrix, analyzeModel(std::make_shared<const Model>(chainOf("TANH ABS TANH"))));
        QCOMPARE(rowOf(matrix, "TANH").nodes.size(), 2);
        QVERIFY(rowOf(matrix, "TANH").at(1).isNew && !rowOf(matrix, "TANH").at(2).isNew);
        markModel(matrix, documentOf("(float[1, 8] x) => (z) { z = Sigmoid(x) }"));
        QCOMPARE(rowOf(matrix, "LOGISTIC").nodes.size(), 1);
        QVERIFY(rowOf(matrix, "TANH").nodes.empty());
    }

    void theBundledLibraryIsAsked() {
        const Document document = documentOf("(float[1, 8] x) => (z) { a = Abs(x) b = Sign(a) z = Exp(b) }");
        for (const auto& [id, letters] : {std::pair("litert", "SSS"), std::pair("litert-xnnpack", "SUS")}) {
            const Target target = findTarget(id);
            const Assessment asked = askRuntime(document, assess(document, target), installationFor(target));
            QCOMPARE(asked.target.evidence, Evidence::Asked);
            QCOMPARE(lettersOf(asked), letters);
            QVERIFY2(asked.contrast->agrees, qPrintable(asked.contrast->summary.join(' ')));
        }
        QVERIFY_THROWS_EXCEPTION(Error, installationFor(findTarget("litert-gpu")));
    }

    void aRefusalIsAnAnswer() {
        const Document document = analyzeModel(std::make_shared<const Model>(chainOf("ABS CEIL", ElementType::Int8)));
        const Target target = findTarget("litert");
        const Assessment asked = askRuntime(document, assess(document, target), installationFor(target));
        QCOMPARE(problemCodes(asked), {"runtime-does-not-load"});
        QCOMPARE(lettersOf(asked), "?U");
    }

    void aFileHasItsOwnDefault() {
        QCOMPARE(defaultTargetOf(chainOf("ABS")).id, "litert");
        QCOMPARE(defaultTargetOf(Model()).id, defaultTargetId);
    }
};

QTEST_GUILESS_MAIN(LiteRtTest)
#include "litert_test.moc"
