// Verdicts of the built-in profiles, partitions, and gains.
#include "formats/known_targets.h"
#include "models.h"
#include "targets/cost_text.h"
#include "targets/partitions.h"

#include <QTest>

using namespace opscope;
using namespace opscope::testing;

using Groups = std::vector<std::vector<NodeId>>;

namespace {

QString quantized(const QString& type, const QString& op) {
    return QString("(%1[1,1,4,4] x) => (z) <float s = {0.5}, %1 p = {0}> {"
                   "a = DequantizeLinear(x, s, p) b = %2(a) z = QuantizeLinear(b, s, p)}")
        .arg(type, op);
}

} // namespace

class AssessmentTest : public QObject {
    Q_OBJECT

private slots:
    void verdicts_data() {
        QTest::addColumn<QString>("target");
        QTest::addColumn<int>("opset");
        QTest::addColumn<QString>("graph");
        QTest::addColumn<QString>("letters");
        QTest::addColumn<QString>("words");
        const auto row = [](const char* name, const char* target, int opset, const QString& graph, const char* letters,
                            const char* words = "") {
            QTest::newRow(name) << target << opset << graph << letters << words;
        };

        const QString pool = "(float[1,1,4,4] x) => (z) {y = MaxPool<kernel_shape=[2,2], ceil_mode=1>(x) z = Relu(y)}";
        row("a limit of an op builder", "ort-nnapi", 18, pool, "US", "`ceil_mode` is 1");
        row("ML Program", "ort-coreml", 18, pool, "SS");
        row("NeuralNetwork", "ort-coreml-neuralnetwork", 18, pool, "US", "`ceil_mode` is 1");
        row("a later revision", "ort-webgpu", 22, pool, "US",
            "version 22 of it at opset 22. Export or convert the model at opset 21.");
        row("since-versions", "onnx-tf", 17, pool, "SS");
        row("upward from an opset", "openvino", 24, pool, "SS");
        row("an old opset", "tensorrt", 6, "(float[2] x) => (z) {z = Add(x, x)}", "U", "at opset 7");
        row("a target-wide rank", "ort-coreml", 18, "(float[1,1,1,1,1,2] x) => (z) {z = Relu(x)}", "U", "at most 5");

        row("a type", "ort-cpu", 18, "(bfloat16[2] x) => (z) {z = Sqrt(x)}", "U", "`X` is `bfloat16`");
        row("a widened type", "ort-cpu", 18, "(float16[2] x) => (z) {z = Sqrt(x)}", "S");
        row("a narrowed type", "tensorrt", 18, "(double[2] x) => (z) {z = Sqrt(x)}", "P", "as `float32`");
        row("nodes that differ in a constant", "tensorrt", 18,
            "(float[5000] x) => (a, b) <int64[1] k = {5}, int64[1] l = {4000}> {a, i = TopK(x, k) b, j = TopK(x, l)}",
            "SU", "`K` is 4000");
        row("nodes that differ in a neighbour", "ort-coreml-neuralnetwork", 18,
            "(float[2,2] x, int64[1,2] n) => (a, b) {m = ArgMax(x) a = Cast<to=6>(m) b = Cast<to=6>(n)}", "SSU",
            "`ArgMax`");

        row("a foreign domain", "tensorrt", 18, "(float[2] x) => (z) {z = my.Magic(x)}", "?", "`my`");
        row("a domain that is spoken of", "ort-cpu", 18, "(float[2] x) => (z) {z = com.microsoft.Magic(x)}", "U");
        row("a contributed operator", "ort-cpu", 18, "(float[2] x) => (z) {z = com.microsoft.Gelu(x)}", "S");
        row("a contributed operator elsewhere", "tensorrt", 18, "(float[2] x) => (z) {z = com.microsoft.FastGelu(x)}",
            "U", "does not list");
        const QString scaler = "(float[1,1,2,2] x) => (z) {z = ImageScaler<bias=[1.0]>(x)}";
        row("an experiment", "ort-cpu", 9, scaler, "S");
        row("a withdrawn experiment", "ort-cpu", 10, scaler, "U");
        const QString norm = "(float[1,2,2] x, float[2] s) => (z) {z = %1SimplifiedLayerNormalization%2(x, s)}";
        row("a default of a contributed operator", "ort-qnn", 18, norm.arg("", ""), "S");
        row("an attribute of one", "ort-qnn", 18, norm.arg("", "<axis=1>"), "U", "from axis 1");
        row("one in the wrong domain", "ort-qnn", 18, norm.arg("com.microsoft.", ""), "U");
        const QString pair = "(uint16[1,4] x) => (uint16[1,4] z) <float s = {0.5}, uint16 p = {0}, float[1,4] a, "
                             "float[1,4] b> {a = com.microsoft.DequantizeLinear(x, s, p) b = %1(a) "
                             "z = com.microsoft.QuantizeLinear(b, s, p)}";
        row("a unit in the contributed pair", "ort-qnn", 18, pair.arg("Tanh"), "SSS");
        row("a provider that forms no units", "ort-webgpu", 18, pair.arg("Tanh"), "USU");
        row("which still keeps a weight's DequantizeLinear", "ort-coreml", 18,
            "(float[1] x) => (z) <int8[1] w = {3}, float s = {0.5}> {d = DequantizeLinear(w, s) z = Add(x, d)}", "US");
        row("a refused unit in it", "ort-qnn", 18, pair.arg("ReduceLogSumExp").replace("[1,4]", "[1,1]"), "UUU");
        row("a rank that is unknown", "ort-coreml", 18, "(float[2] x) => (z) {y = my.Magic(x) z = Relu(y)}", "??");
        row("a malformed node", "openvino", 18, "(float[2] x, float[3] y) => (z) {z = Add(x, y)}", "U");

        const QString swish = "(float[1,4] x) => (z) {z = HardSwish(x)}";
        row("an expanded body", "ort-cpu", 18, swish, "S");
        row("a body in a body", "ort-cpu", 18, "(double[2] x) => (z) {z = HardSwish(x)}", "S");
        row("a kernel that fails spares the body", "ort-cpu@1.15", 18,
            "(float[1,2,3,4] x) => (z) {z = MeanVarianceNormalization<axes=[1]>(x)}", "U", "fails to load");
        row("a fresh body", "ort-cpu", 24, "(float[2] x) => (z) {z = Swish(x)}", "S");
        row("a stale body", "ort-cpu", 25, "(float[2] x) => (z) {z = Swish(x)}", "U", "no function body at opset 25");
        row("a body without kernels", "ort-nnapi", 18, swish, "U", "Its function body has a `HardSigmoid`");
        row("a body that the CPU provider takes first", "ort-nnapi", 20, "(float[2] x) => (z) {z = Softsign(x)}", "U",
            "does not list");

        const QString folded = "(float[2,3] x) => (z) {s = Shape(x) c = ConstantOfShape(s) e = Erf(c) z = Add(x, e)}";
        row("folded by the runtime", "ort-nnapi", 18, folded, "SSSS");
        row("not folded by a converter", "tensorrt", 18,
            "(float[2] x) => (z) <float[1,1] c = {2}> {d = Det(c) z = Add(x, d)}", "US");
        row("no-ops", "ort-coreml", 18, "(float[2] x) => (z) {a = Dropout(x) b = Identity(a) z = Relu(b)}", "SSS");
        const QString weights =
            "(float[1,1,4,4] x) => (z) <float[1,1,1,1] w = {2}, float[1] k = {1}, int64[8] p = {0,0,1,1,0,0,1,1}>";
        row("fused", "ort-coreml", 18, weights + "{a = Pad(x, p) b = Conv(a, w) z = BatchNormalization(b, k, k, k, k)}",
            "SSS");
        row("not fused", "ort-coreml", 18, weights + "{a = Pad(x, p) b = Relu(a) z = Conv(b, w)}", "USS");
        row("a size that depends on data", "ort-qnn", 18, "(float[4] x) => (z) {y = NonZero(x) z = Abs(y)}", "UU",
            "static");

        row("a quantized unit", "ort-nnapi", 18, quantized("uint8", "Transpose"), "SSS");
        row("a unit of another type", "ort-nnapi", 18, quantized("int8", "Transpose"), "UUU", "`int8`");
        row("a unit of another operator", "ort-nnapi", 18, quantized("uint8", "Tanh"), "UUU", "one unit with a `Tanh`");
        row("no units", "ascend-atc", 13, quantized("uint8", "Tanh"), "USU");

        row("a subgraph", "tensorrt", 18,
            "(bool c, float[2,2] x) => (z) {z = If(c) <then_branch = t () => (a) {a = Det(x)}, "
            "else_branch = e () => (b) {b = ReduceSum<keepdims=0>(x)}>}",
            "U", "Its subgraph has a `Det`");
        row("a function", "tensorrt", 18,
            "(float[2,2] x) => (z) {y = Relu(x) z = my.F(y)} <domain: \"my\", opset_import: [\"\": 18]> F (a) => (b) "
            "{b = Det(a)}",
            "SU", "Its body has a `Det`");
    }

    void verdicts() {
        QFETCH(QString, target);
        QFETCH(int, opset);
        QFETCH(QString, graph);
        QFETCH(QString, letters);
        QFETCH(QString, words);
        const Assessment assessment = assess(documentOf(graph, opset), findTarget(target));
        const QString said = findingsOf(assessment);
        QVERIFY2(lettersOf(assessment) == letters && said.contains(words),
                 qPrintable(lettersOf(assessment) + ' ' + said));
        QCOMPARE(assessment.passes(), !letters.contains('U') && !letters.contains('?'));
    }

    void aSymbolicDimensionIsOneProblem() {
        const Document document = documentOf("(float[1,N] x) => (z) {s = Shape(x) y = Relu(x) z = Reshape(y, s)}");
        const Assessment assessment = assess(document, findTarget("ort-nnapi"));
        QCOMPARE(lettersOf(assessment), "UUU");
        QCOMPARE(assessment.problems.size(), 1);
        QVERIFY(assessment.problems[0].reason.contains("`x` is `float32[1, N]`"));
        QVERIFY(assessment.findings.empty() && assessment.partitions.empty());
        QVERIFY(!assessment.passes());
    }

    void anOpenSizeHidesNeitherOtherCausesNorStaticNodes() {
        const Document document =
            documentOf("(float[1,2,H,W] x) => (z, m) {m = Hardmax(x) y = GlobalAveragePool(x) z = Relu(y)}");
        const Assessment assessment = assess(document, findTarget("ort-nnapi"));
        QCOMPARE(lettersOf(assessment), "UUS");
        QCOMPARE(assessment.findings.size(), 1);
        QCOMPARE(assessment.findings[0].op, "Hardmax");
    }

    void aNewerModelIsAProblemOfTheModel() {
        const Assessment assessment =
            assess(documentOf("(float[2] x) => (z) {z = Relu(x)}", 27, 13), findTarget("ascend-atc"));
        QCOMPARE(lettersOf(assessment), "S");
        QCOMPARE(assessment.problems.size(), 1);
        QVERIFY(assessment.problems[0].reason.contains("opset 27"));

        const Target old =
            targetOf("{\"profile\": 1, \"name\": \"Old\", \"extends\": \"ort-cpu\", \"reads\": {\"ir\": 8}}");
        QVERIFY(assess(documentOf("(float[2] x) => (z) {z = Relu(x)}"), old)
                    .problems.at(0)
                    .reason.contains("IR version 9"));
    }

    void partitionsFollowDependencies() {
        const Document document = documentOf(
            "(float[2,3] x) => (z) {a = Relu(x) b = Erf(x) c = Add(a, b) d = Erf(c) e = Abs(a) z = Sub(d, e)}");
        const Assessment assessment = assess(document, findTarget("ort-nnapi"));
        QCOMPARE(assessment.partitions, (Groups{{0, 2, 4}, {5}}));
        QCOMPARE(summaryText(document, assessment), "4 of 6 nodes supported, 2 partitions");
        QCOMPARE(findPartitions(document, findTarget("daq"), assessment.verdicts), (Groups{{0}, {2}, {4, 5}}));

        const std::vector<PartitionCost> costs = partitionCosts(document, assessment);
        QCOMPARE(costs[0].nodes, 3);
        QCOMPARE(costs[0].in.bytes, 48);  // x and b
        QCOMPARE(costs[0].out.bytes, 48); // c and e
        QCOMPARE(costs[1].in.values, 2);
        QCOMPARE(costs[1].out.bytes, 24);
        QVERIFY(costs[1].out.bytes.isNumber());
    }

    void foldedNodesMakeNoPartition() {
        const Document document = documentOf("(float[2] x) => (z) {a = Erf(x) b = Identity(a) z = Erf(b)}");
        QCOMPARE(assess(document, findTarget("ort-nnapi")).partitions, Groups());
    }

    void gainsAreRanked() {
        const Document document = documentOf("(float[2,2] x) => (z) {a = Relu(x) b = Erf(a) c = Relu(b) d = Erf(c) "
                                             "e = Relu(d) f = Cos(e) g = Cos(f) z = Cos(g)}");
        const std::vector<Gain> gains = rankGains(document, assess(document, findTarget("ort-nnapi")));
        QCOMPARE(gains.size(), 2);
        QCOMPARE(gains[0].op, "Erf");
        QCOMPARE(gains[0].partitionsAfter, 1);
        QCOMPARE(gains[1].nodes, 3);
        QCOMPARE(gains[1].partitionsAfter, 3);
    }

    void sharesNeverRoundToAllOrNothing() {
        QCOMPARE(shareText(9999, 10000), "99%");
        QCOMPARE(shareText(1, 10000), "<1%");
        QCOMPARE(shareText(0, 10000), "0%");
    }

    void allTargetsAtOnceAgreeWithEachAlone() {
        const Document document = documentOf("(float[1,1,4,4] x) => (z) {a = Erf(x) b = Relu(a) z = Det(b)}");
        const std::vector<Assessment> all = assessAll(document, knownTargets());
        for (size_t place = 0; place < knownTargets().size(); ++place) {
            QCOMPARE(all.at(place).target.id, knownTargets()[place].id);
            QCOMPARE(lettersOf(all[place]), lettersOf(assess(document, knownTargets()[place])));
        }
    }
};

QTEST_GUILESS_MAIN(AssessmentTest)
#include "assessment_test.moc"
