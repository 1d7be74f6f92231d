// ONNX Runtime's operators, as the command line treats them.
#include "common/environment.h"
#include "common/source_path.h"
#include "expect.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTest>

#include <algorithm>

using namespace opscope::testing;

namespace {

constexpr const char* geluProfile =
    R"({"profile": 1, "name": "Chip", "operators": [{"ops": "QuickGelu", "domain": "com.microsoft"}], )"
    R"("limits": [{"ops": "QuickGelu", "domain": "com.microsoft", "rules": ["RULE"]}]})";

} // namespace

class ContribTest : public QObject {
    Q_OBJECT

    Workspace m_here;

    void writeAt(int opset, const QByteArray& graph) const {
        m_here.writeModel("m.onnx", R"(<ir_version: 8, opset_import: ["com.microsoft" : 1, "local" : 1, "" : )" +
                                        QByteArray::number(opset) + "]> g " + graph);
    }

private slots:
    void cpuVerdictsAreWhatTheRuntimeLoads() {
        SKIP_WITHOUT_PYTHON();
        qputenv("ORT_DISABLE_TELEMETRY", "1");
        const ProgramRun run =
            runProgram(pythonPath(), {sourcePath("tests/targets/compare_contrib.py"), programPath("opscope-cli")});
        QVERIFY2(run.exitCode == 0, run.out + run.err);
    }

    void theCheckerTakesThoseInOnnxsDomain_data() {
        QTest::addColumn<int>("opset");
        QTest::addColumn<QByteArray>("body");
        QTest::newRow("before ONNX had it") << 12 << QByteArray("{ y = LayerNormalization(x, g) }");
        QTest::newRow("never in ONNX") << 17 << QByteArray("{ y = SimplifiedLayerNormalization(x, g) }");
        QTest::newRow("withdrawn") << 8 << QByteArray("{ y = ImageScaler <bias = [1.0]> (x) }");
    }

    void theCheckerTakesThoseInOnnxsDomain() {
        QFETCH(int, opset);
        QFETCH(QByteArray, body);
        writeAt(opset, "(float[1, 1, 2, 2] x) => (float[1, 1, 2, 2] y) <float[2] g = {2, 3}> " + body);
        const ProgramRun run = m_here.run("opscope-cli fix m.onnx -o fixed.onnx --overwrite");
        QVERIFY2(run.exitCode == 0 && !(run.out + run.err).contains("checker"), run.out + run.err);
    }

    void theCheckerStillSeesTheRest() {
        writeAt(17, "(float[2] x) => (float[2] y) { n = SimplifiedLayerNormalization(x, x) y = Relu <slope = 1> (n) }");
        EXPECT("opscope-cli info m.onnx", 0, "Unrecognized attribute: slope");
        writeAt(17, "(float[2] x) => (float[2] y) { y = local.F(x) } <domain: \"local\", opset_import: [\"\" : 17]> "
                    "F (a) => (b) { b = SimplifiedLayerNormalization(a, a) }");
        EXPECT("opscope-cli info m.onnx", 0, "No Op registered for SimplifiedLayerNormalization");
    }

    void schemasAddsThemOnRequest() {
        const auto contribIn = [&](const QString& options) {
            const QJsonArray all = QJsonDocument::fromJson(m_here.run("opscope-cli schemas" + options).out).array();
            const auto isContrib = [](const QJsonValue& schema) { return schema["provider"].isString(); };
            return std::pair<qsizetype, qsizetype>(all.size(), std::ranges::count_if(all, isContrib));
        };
        QCOMPARE(contribIn(""), (std::pair<qsizetype, qsizetype>(639, 0)));
        QCOMPARE(contribIn(" --contrib"), (std::pair<qsizetype, qsizetype>(831, 192)));
    }

    void theMatrixAddsThemOnRequest() {
        const QByteArray standard = m_here.run("opscope-cli matrix --target ort-cpu --format csv").out;
        QVERIFY(standard.contains("\nai.onnx,LayerNormalization,17,17,supported"));
        QVERIFY(!standard.contains("microsoft") && !standard.contains("LayerNormalization,16,"));
        const QByteArray all = m_here.run("opscope-cli matrix --target ort-cpu --contrib --format csv").out;
        for (const char* line :
             {"ai.onnx,LayerNormalization,16,1,supported", "ai.onnx,Scale,9,1,supported",
              "ai.onnx,Scale,10,10,deprecated", "com.microsoft,MatMulNBits,1,1,supported",
              "com.microsoft,GroupNorm,1,1,unsupported", "com.ms.internal.nhwc,Conv,11,11,unsupported"})
            QVERIFY2(all.contains(line), line);
    }

    void aModelsOwnAlwaysHaveRows() {
        writeAt(12,
                "(float[2] x) => (float[2] y) { a = com.microsoft.Gelu(x) b = LayerNormalization(a, x) y = Relu(b) }");
        const QByteArray json = m_here.run("opscope-cli matrix --target ort-cpu --model m.onnx --format json").out;
        const QJsonValue domains = QJsonDocument::fromJson(json)["domains"];
        QCOMPARE(domains[0]["total"]["supported"], 2);
        QCOMPARE(domains[1]["domain"], "com.microsoft");
        QCOMPARE(domains[1]["operators"].toArray().size(), 1);
        QCOMPARE(domains[1]["operators"][0]["nodes"], 1);
    }

    void aProfileNamesTheirParts() {
        writeAt(17, "(float[2] x) => (float[2] y) { y = com.microsoft.QuickGelu(x) }");
        const auto writeProfile = [&](const QByteArray& rule) {
            m_here.write("chip.json", QByteArray(geluProfile).replace("RULE", rule));
        };
        writeProfile("alpha == 1");
        EXPECT("opscope-cli check m.onnx --target chip.json", 1, "1.702");
        writeProfile("rank(X) == 2");
        EXPECT("opscope-cli check m.onnx --target chip.json", 1, "rank of `X` is 1");
        writeProfile("alfa == 1");
        EXPECT("opscope-cli check m.onnx --target chip.json", 2, "`alfa`");
    }
};

QTEST_GUILESS_MAIN(ContribTest)
#include "contrib_test.moc"
