// Whole models with ONNX Runtime's operators, through `fix`, `check` and `convert`.
#include "common/run_model.h"
#include "edit/edit.h"
#include "jobs/convert.h"
#include "jobs/fix.h"
#include "jobs/open.h"
#include "onnx/onnx_text.h"
#include "onnx/onnx_writer.h"
#include "run/test_values.h"
#include "run/verifier.h"
#include "targets/fix/offers.h"

#include <QTemporaryDir>
#include <QTest>

using namespace opscope;
using Outcome = Verification::Outcome;

namespace {

/// An input whose name starts with `w` becomes a random weight.
Model modelOf(QString graph, int opset) {
    Model model = parseOnnxText(fill(R"(<ir_version: 10, opset_import: ["": %1, "com.microsoft": 1]> g %2)", opset,
                                     graph.replace("ms.", "com.microsoft."))
                                    .toStdString());
    std::erase_if(model.main().inputs, [&](ValueId input) {
        Value& value = model.main().values[input];
        if (value.name.starts_with('w'))
            value.constant =
                testValues({{value.name, value.type}}, {.sizes = {*value.type.dims()}, .seed = uint64_t(input)})[0];
        return value.name.starts_with('w');
    });
    return model;
}

QString operatorsIn(const Model& model) {
    QStringList operators;
    for (const Node& node : model.main().nodes)
        operators << toText(node.op);
    return operators.join(' ');
}

int64_t storedBytes(const Model& model) {
    int64_t bytes = 0;
    for (const Value& value : model.main().values)
        bytes += value.constant ? value.constant->byteSize() : 0;
    return bytes;
}

constexpr const char* quantizedNetwork = R"(
    (float[1, 3, 8, 8] x, uint8[4, 3, 3, 3] w, uint8[5, 4] wg) => (float[1, 5] y)
    <float s = {0.02}, float k = {0.002}, float t = {0.03}, uint8 z = {128}, int32[4] b = {90, -700, 0, 300}> {
        q = QuantizeLinear(x, s, z)
        c = QLinearConv<pads = [1, 1, 1, 1]>(q, s, z, w, k, z, t, z, b)
        p = MaxPool<kernel_shape = [2, 2], strides = [2, 2]>(c)
        a = ms.QLinearAdd(p, t, z, p, t, z, t, z)
        m = ms.QLinearGlobalAveragePool(a, t, z, t, z)
        f = Flatten(m)
        g = ms.QGemm<transB = 1>(f, t, z, wg, k, z, , s, z)
        y = DequantizeLinear(g, s, z) })";

/// As onnxruntime-genai's builder writes one, with the embedding for its last product too.
constexpr const char* decoder = R"(
    (int64[B, S] ids, int64[B, T] mask, float[B, 1, P, 16] pk, float[B, 1, P, 16] pv, uint8[512, 16] we,
     float[512, 1] ws, float[32] wn, uint8[64, 1, 16] wq, float[64] wqs, float[256, 8] wcos, float[256, 8] wsin)
    => (float[B, S, 512] y, float[B, 1, T, 16] k, float[B, 1, T, 16] v)
    <int64[1] one = {1}, int64 second = {1}, int64[3] blocks = {512, 1, 16}> {
        count = ReduceSum<keepdims = 0>(mask, one) before = Sub(count, one) last = Cast<to = 6>(before)
        sizes = Shape(mask) length = Gather(sizes, second) total = Cast<to = 6>(length)
        e = ms.GatherBlockQuantized<block_size = 32>(we, ids, ws)
        n = SimplifiedLayerNormalization<epsilon = 10000.0>(e, wn)
        qkv = ms.MatMulNBits<K = 32, N = 64, block_size = 32>(n, wq, wqs)
        a, k, v = ms.GroupQueryAttention<num_heads = 2, kv_num_heads = 1, do_rotary = 1, scale = 0.02>(
            qkv, , , pk, pv, last, total, wcos, wsin)
        r = ms.SkipSimplifiedLayerNormalization(a, e, wn)
        head = Reshape(we, blocks)
        y = ms.MatMulNBits<K = 32, N = 512, block_size = 32>(r, head, ws) })";

} // namespace

class FixTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;
    const QString m_result = m_folder.filePath("result.onnx");
    std::shared_ptr<const Document> m_document;

    void open(const QString& graph, int opset = 17) {
        writeOnnx(modelOf(graph, opset), m_folder.filePath("source.onnx"));
        m_document = openDocument(m_folder.filePath("source.onnx"));
    }

    /// Empty if the whole model was checked and saved, and nothing is left for a person or a second run.
    QString faultOfFixing(const FixRequest& request) {
        const FixPlan plan = planFix(m_document, request);
        for (const Change& change : plan.changes) {
            if (change.needsPerson())
                return change.where + ": " + change.attention;
        }
        const SavedFix saved = saveFix(plan, m_result);
        if (saved.verification.outcome != Outcome::Checked || !saved.failure.isEmpty() ||
            saved.verification.message.contains("alone"))
            return saved.failure + saved.verification.message;
        const std::vector<Change> again = planFix(openDocument(m_result), request).changes;
        return again.empty() ? saved.warnings.join(' ') : "a second run applied " + again.front().rule;
    }

    Model result() const { return *openDocument(m_result)->source; }

    QString remediesFor(const char* target) const {
        Assessment assessment = assess(*m_document, findTarget(target));
        offerFixes(*m_document, assessment, {});
        return assessment.findings.empty() ? QString() : assessment.findings.front().verdict.text();
    }

private slots:
    void aQuantizedNetworkLosesItsImport() {
        open(quantizedNetwork);
        QVERIFY(remediesFor("onnx-tf").contains("mends it"));
        QCOMPARE(faultOfFixing({findTarget("onnx-tf")}), "");
        QCOMPARE(result().opsets.size(), 1U);
        QVERIFY(storedBytes(result()) < 2 * storedBytes(*m_document->source));
    }

    void aTargetKeepsTheOperatorsThatItRuns() {
        open(quantizedNetwork);
        QVERIFY(planFix(m_document, {findTarget("ort-cpu")}).changes.empty());
    }

    void aWrongScaleIsStillFound() {
        open(quantizedNetwork);
        Model wrong = *planFix(m_document, {findTarget("onnx-tf")}).fixed->source;
        wrong.main().values[wrong.main().findValue("k")].constant = Tensor::splat(0.0025F, {});
        QCOMPARE(verifyRewrite(*m_document, analyze(std::make_shared<const Model>(wrong))).outcome, Outcome::Mismatch);
    }

    void aSmallChannelIsCheckedBesideOneWithTies_data() {
        QTest::addColumn<QString>("tail");
        QTest::newRow("one scale") << "y = DequantizeLinear(a, t, z)";
        QTest::newRow("two units") << "d = DequantizeLinear(a, t, z) y = Mul(d, units)";
    }
    void aSmallChannelIsCheckedBesideOneWithTies() {
        QFETCH(QString, tail);
        // Half of the first channel's steps are ties. The second is its bias alone.
        open(fill(R"((float[64, 2] x) => (float[64, 2] y)
            <float s = {0.02}, float t = {0.04}, float one = {1}, uint8 z = {128}, uint8[2] k = {129, 128},
             uint8[2] b = {128, 133}, float[2] units = {100, 1}> {
                q = QuantizeLinear(x, s, z) m = ms.QLinearMul(q, s, z, k, one, z, t, z)
                a = ms.QLinearAdd(m, t, z, b, t, z, t, z) %1 })",
                  tail));
        QCOMPARE(faultOfFixing({findTarget("onnx-tf")}), "");
        Model wrong = result();
        wrong.main().values[wrong.main().findValue("b")].constant =
            Tensor::fromBytes(ElementType::UInt8, {2}, {'\x80', '\x88'});
        const Verification found = verifyRewrite(*m_document, analyze(std::make_shared<const Model>(wrong)));
        QCOMPARE(found.outcome, Outcome::Mismatch);
        // As a whole, the output is within its own rounding.
        QVERIFY2(found.message.contains("at position"), qPrintable(found.message));
    }

    void otherRulesGoOnWithAStandardForm() {
        open(R"((float[1, 2, 5, 5] x, float[3, 2, 3, 3] w) => (float[1, 3, 3, 3] y) {
            y = ms.FusedConv<activation = "HardSigmoid", activation_params = [0.2, 0.5]>(x, w) })");
        QCOMPARE(faultOfFixing({findTarget("ort-nnapi")}), "");
        QVERIFY(!operatorsIn(result()).contains("HardSigmoid"));
        // Nothing is gained by a form that leaves a node red.
        const FixPlan plan = planFix(m_document, {findTarget("ort-nnapi"), 0, {"hard-sigmoid", "function-body"}});
        QCOMPARE(operatorsIn(*plan.fixed->source), "FusedConv");
    }

    void aDecoderIsCheckedWithACacheThatFitsItsMask() {
        open(decoder, 21);
        QCOMPARE(faultOfFixing({}), "");
        QCOMPARE(faultOfFixing({findTarget("onnx-tf")}), "");
        QCOMPARE(result().opsets.size(), 1U);
        // As floats, the shared embedding alone would take 64 KiB for each reader.
        QVERIFY(storedBytes(result()) < storedBytes(*m_document->source) + 16 * 1024);

        // The new tokens take the place of the last one of the past.
        Model wrong = *m_document->source;
        Graph& graph = wrong.main();
        graph.nodes[graph.values[graph.findValue("before")].producer].inputs[1] =
            graph.addValue({.name = "two", .constant = Tensor::fromInts({1}, Dims{2})});
        const auto open = withOpenBatch(m_document);
        QCOMPARE(verifyRewrite(*open, analyze(std::make_shared<const Model>(wrong), open->options)).outcome,
                 Outcome::Mismatch);
    }

    void packedWeightsStayPackedWhereTheOpsetHasBlocks() {
        QStringList scales; // TensorRT takes only positive ones.
        for (int block = 1; block <= 96; ++block)
            scales << QString::number(block / 100.0);
        open(fill(R"((float[2, 64] x, uint8[48, 2, 16] w) => (float[2, 48] y) <float[96] s = {%1}> {
            y = ms.MatMulNBits<K = 64, N = 48, block_size = 32>(x, w, s) })",
                  scales.join(',')),
             21);
        QCOMPARE(faultOfFixing({findTarget("tensorrt")}), "");
        QCOMPARE(operatorsIn(result()), "DequantizeLinear MatMul");
        QCOMPARE(storedBytes(result()), storedBytes(*m_document->source));
    }

    void aScaleOfHalfPrecisionDoesNotOverflow() {
        open(R"((uint8[4, 64] x, uint8[64, 5] w) => (uint8[4, 5] y)
            <float16 two = {16384}, float16 large = {30720}, uint8 z = {0}> {
                y = QLinearMatMul(x, two, z, w, two, z, large, z) })",
             21);
        const rewrite::Edited edited = rewrite::applyEdit(*m_document, rewrite::ApplyRule{"qlinear"});
        QVERIFY(!operatorsIn(*edited.document->source).contains("QLinearMatMul"));
        QCOMPARE(verifyRewrite(*m_document, *edited.document).outcome, Outcome::Checked);
    }

    void aDeclineIsTold() {
        open(R"((float[1, 4, 8] x, float[8, 96] w, float[96] wb) => (float[1, 4, 32] y) {
            y = ms.Attention<num_heads = 1, do_rotary = 1>(x, w, wb) })",
             13);
        QVERIFY(remediesFor("onnx-tf").contains("`do_rotary`"));
        QVERIFY(remediesFor("daq").contains("`do_rotary`"));
        QVERIFY(faultOfFixing({findTarget("onnx-tf")}).contains("`do_rotary`"));
    }

    void anExperimentalOperatorMovesToAnotherOpset_data() {
        QTest::addColumn<QString>("node");
        QTest::addColumn<QString>("expected");
        QTest::newRow("gone") << "ImageScaler<scale = 0.5, bias = [1.0, 2.0]>(x)" << "Mul Add";
        QTest::newRow("adopted") << "LayerNormalization(x, w)" << "LayerNormalization";
        QTest::newRow("changed") << "MeanVarianceNormalization<across_channels = 1>(x)"
                                 << "ReduceMean Sub Mul ReduceMean Add Sqrt Div";
    }
    void anExperimentalOperatorMovesToAnotherOpset() {
        QFETCH(QString, node);
        QFETCH(QString, expected);
        open(fill("(float[1, 2, 3, 4] x, float[4] w) => (float[1, 2, 3, 4] y) { y = %1 }", node), 8);
        QCOMPARE(faultOfFixing({.opset = 17}), "");
        QCOMPARE(operatorsIn(result()), expected);
    }

    void aFormWithoutAKernelEqualsItsDefinition_data() {
        QTest::addColumn<QString>("node");
        QTest::addColumn<QString>("definition");
        QTest::newRow("BiasAdd") << "ms.BiasAdd(x, wb, x)" << "y = Sum(x, wb, x)";
        QTest::newRow("BiasSplitGelu") << "ms.BiasSplitGelu(x, wb)"
                                       << "s = Add(x, wb) l, r = Split<axis = 2>(s) g = ms.Gelu(r) y = Mul(l, g)";
        QTest::newRow("BiasSoftmax, inner") << "ms.BiasSoftmax<axis = 2, is_inner_broadcast = 1>(x, wi)"
                                            << "s = Add(x, wi) y = Softmax(s)";
        QTest::newRow("BiasSoftmax, outer") << "ms.BiasSoftmax<axis = -1, is_inner_broadcast = 0>(x, wo)"
                                            << "s = Add(x, wo) y = Softmax(s)";
        QTest::newRow("BiasSoftmax of two axes")
            << "ms.BiasSoftmax<is_inner_broadcast = 0>(x, wo)"
            << "s = Add(x, wo) f = Flatten(s) p = Softmax(f) n = Shape(x) y = Reshape(p, n)";
        QTest::newRow("GemmFastGelu") << "ms.GemmFastGelu(x, w, wb)" << "p = MatMul(x, w) y = ms.FastGelu(p, wb)";
    }
    void aFormWithoutAKernelEqualsItsDefinition() {
        QFETCH(QString, node);
        QFETCH(QString, definition);
        const auto documentOf = [](const QString& body) {
            const QString graph = "(float[2, 3, 8] x, float[8, 8] w, float[8] wb, float[2, 1, 8] wi, float[3, 8] wo)"
                                  " => (float[2, 3, N] y) { %1 }";
            return analyze(std::make_shared<const Model>(modelOf(fill(graph, body), 17)));
        };
        const rewrite::Edited edited = rewrite::applyEdit(documentOf("y = " + node), rewrite::ApplyRule{"unfuse"});
        QVERIFY(std::ranges::all_of(edited.document->source->main().nodes, &std::string::empty, &Node::domain));
        QCOMPARE(verifyRewrite(documentOf(definition), *edited.document).outcome, Outcome::Checked);
    }

    void convertTakesAQuantizedNetwork() {
        open(quantizedNetwork);
        const Conversion conversion = convertDocument(*m_document, {m_folder.filePath("model.daq")});
        QCOMPARE(failureLines(*m_document, conversion).mid(1).join(' '), "");
        QCOMPARE(conversion.verification.outcome, Outcome::Checked);
        QCOMPARE(conversion.summary.inputs.at(0).type, ElementType::UInt8);
        QVERIFY(assess(*m_document, findTarget("daq")).passes());
    }

    void checkAndConvertBlameTheSameNodeOfTheFile() {
        open(R"((float[1, 8] x, float[8] wb) => (float[1, 8] y) <float s = {0.02}, uint8 z = {128}> {
            q = QuantizeLinear(x, s, z) a = ms.QLinearAdd(q, s, z, q, s, z, s, z)
            g = ms.QLinearSigmoid(a, s, z, s, z) y = DequantizeLinear(g, s, z) })");
        const Conversion conversion = convertDocument(*m_document, {m_folder.filePath("refused.daq")});
        QCOMPARE(conversion.outcome, Conversion::Outcome::Refused);
        for (const Assessment& each : {conversion.assessment, assess(*m_document, findTarget("daq"))}) {
            QCOMPARE(each.findings.size(), 1U);
            QCOMPARE(each.findings[0].nodes, std::vector<NodeRef>({{mainGraph, 2}}));
            QVERIFY(each.findings[0].verdict.reason.startsWith("As the ONNX operator `Sigmoid`"));
            QCOMPARE((each.verdicts[{mainGraph, 1}].disposition), Disposition::Runs);
        }
    }
};

QTEST_GUILESS_MAIN(FixTest)
#include "fix_test.moc"
