// One cause is one box of a report, however many nodes, operators and ports it touches.
#include "formats/known_targets.h"
#include "render/decoder_model.h"
#include "report/formats.h"
#include "report/support_report.h"
#include "targets/causes.h"

#include <QTest>

using namespace opscope;
using namespace opscope::testing;

namespace {

Model modelAt17(const QString& graph) {
    return parseOnnxText(R"(<ir_version: 8, opset_import: ["" : 17]>)" + graph.toStdString());
}

/// Convolutions of 2, 3 and 4 channels, with a scale for each, between values of the type `steps`.
Model perChannelModel(const QString& steps) {
    QString weights = QString("float s = {0.1}, %1 z = {0}").arg(steps);
    QString nodes = "q1 = QuantizeLinear(x, s, z) v1 = DequantizeLinear(q1, s, z)";
    const auto ones = [](int count) { return "{1" + QString(", 1").repeated(count - 1) + '}'; };
    for (int channels = 2; channels <= 4; ++channels) {
        weights += QString(", uint8[%1, %2, 1, 1] w%1 = %3, float[%1] s%1 = %4, uint8[%1] z%1 = %4")
                       .arg(channels)
                       .arg(channels - 1)
                       .arg(ones(channels * (channels - 1)), ones(channels));
        nodes += QString(" f%1 = DequantizeLinear<axis = 0>(w%1, s%1, z%1) c%1 = Conv(v%2, f%1)"
                         " q%1 = QuantizeLinear(c%1, s, z) v%1 = DequantizeLinear(q%1, s, z)")
                     .arg(channels)
                     .arg(channels - 1);
    }
    return modelAt17(QString("g (float[1, 1, 4, 4] x) => (float[1, 4, 4, 4] v4) <%1> { %2 }").arg(weights, nodes));
}

struct Checked {
    Checked(Model model, const char* target, const ModelOptions& options = {})
        : document(analyze(std::make_shared<const Model>(std::move(model)), options)),
          assessment(assess(document, findTarget(target))) {}

    QStringList headings() const {
        QStringList texts;
        for (const CauseGroup& cause : causesOf(document, assessment))
            texts << cause.heading();
        return texts;
    }

    QString text() const {
        report::Report report;
        report::addFindings(report, document, assessment);
        return report::writerOf("text").write(report);
    }

    /// Whether every problem and every node of a finding is in one cause, and in no other.
    bool losesNothing() const {
        std::vector<NodeRef> grouped;
        size_t problems = 0;
        for (const CauseGroup& cause : causesOf(document, assessment)) {
            grouped.insert(grouped.end(), cause.nodes.begin(), cause.nodes.end());
            problems += cause.problems.size();
        }
        std::vector<NodeRef> found;
        for (const Finding& finding : assessment.findings)
            found.insert(found.end(), finding.nodes.begin(), finding.nodes.end());
        return problems == assessment.problems.size() && std::ranges::is_permutation(grouped, found);
    }

    Document document;
    Assessment assessment;
};

} // namespace

class CausesTest : public QObject {
    Q_OBJECT

private slots:
    void theOpenSizesOfADecoderAreOneCause() {
        const Checked checked(decoderModel(30), "daq");
        QVERIFY(checked.assessment.problems.size() >= 60);
        QVERIFY(checked.losesNothing());
        QCOMPARE(checked.headings().filter("Open sizes").size(), 1);
        QCOMPARE(checked.text().count("daq needs fixed shapes"), 1);
    }

    void aSymbolThatManyInputsShareIsOneNote() {
        const Checked checked(decoderModel(30), "daq", {.inputShapes = {{"past_key_values.0.key", {1, 2, 5, 16}}}});
        const QStringList notes = checked.document.notes.filter("`past_sequence_length`");
        QCOMPARE(notes.size(), 1);
        QVERIFY2(notes.front().endsWith("The same holds for 58 more inputs."), qPrintable(notes.front()));
    }

    void aPerChannelModelSaysSo_data() {
        QTest::addColumn<QString>("target");
        QTest::newRow("a converter") << "daq";
        QTest::newRow("a profile") << "ort-nnapi";
    }

    void aPerChannelModelSaysSo() {
        QFETCH(QString, target);
        const Checked checked(perChannelModel("uint8"), qPrintable(target));
        QVERIFY(checked.assessment.findings.size() >= 3);
        QCOMPARE(checked.headings(), QStringList("Per-channel quantization (3)"));
        QVERIFY(checked.text().contains("quantized per-channel"));
        QVERIFY(checked.losesNothing());
    }

    void aPerChannelModelThatIsRefusedForAnotherReasonDoesNot() {
        const Checked checked(perChannelModel("int8"), "tensorrt");
        QVERIFY(!checked.assessment.passes());
        QVERIFY2(!checked.text().contains("per-channel", Qt::CaseInsensitive), qPrintable(checked.text()));
    }

    void aTypeThatManyOperatorsRefuseIsOneCause() {
        const Checked checked(
            modelAt17("g (double[2] x) => (double[2] y) { a = Sigmoid(x) b = Tanh(a) c = Tanh(b) y = Add(c, a) }"),
            "ort-nnapi");
        QCOMPARE(checked.headings(), QStringList("The type float64 (4)"));
        QVERIFY(checked.text().contains("Operators: Tanh (2), Add, Sigmoid"));
    }

    void weightsThatAreListedAsInputsAreOneCause() {
        const Checked checked(
            modelAt17(R"(g (float[1, 1, 2, 2] x, float[1, 1, 1, 1] w, float[1] k) => (float[1, 1, 2, 2] y)
            <float[1, 1, 1, 1] w = {2}, float[1] k = {1}> { c = Conv(x, w) y = BatchNormalization(c, k, k, k, k) })"),
            "ort-nnapi");
        QCOMPARE(checked.headings(), QStringList("Inputs that are not constant (2)"));
    }

    void whatIsOnlyHeldBackIsOneCauseAndComesLast() {
        const Checked checked(modelAt17("g (float[2] x) => (float[2] y) { a = Relu(x) b = Tanh(a) y = Ceil(b) }"),
                              "ort-cpu");
        Assessment assessment = checked.assessment;
        const Verdict held{{"outside-partition", "It could run.", QString("Mend the others.")}, Status::Unsupported};
        assessment.findings = {
            {"Relu", held, {{mainGraph, 0}}},
            {"Tanh", held, {{mainGraph, 1}}},
            {"Ceil", {{"operator-not-supported", "It is lacking."}, Status::Unsupported}, {{mainGraph, 2}}}};
        const std::vector<CauseGroup> causes = causesOf(checked.document, assessment);
        QCOMPARE(causes.size(), 2U);
        QCOMPARE(causes.back().heading(), "Held back by other nodes (2)");
    }

    void operatorsThatATargetLacksAreACauseEach() {
        const Checked checked(modelAt17("g (float[2] x) => (float[2] y) { a = Asin(x) b = Acos(a) y = Asin(b) }"),
                              "ort-nnapi");
        QCOMPARE(checked.headings(), QStringList({"Asin (2)", "Acos"}));
    }
};

QTEST_GUILESS_MAIN(CausesTest)
#include "causes_test.moc"
