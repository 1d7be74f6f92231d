// opscope-cli from the outside: what it prints where, the files that it writes, and its exit status.
#include "workspace.h"

#include <QCryptographicHash>
#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTest>

#include <csignal>

using namespace opscope::testing;

namespace {

QJsonValue jsonOf(const QByteArray& text) {
    return QJsonValue::fromVariant(QJsonDocument::fromJson(text).toVariant());
}

/// One operator after another. No daq target has Hardmax, nor Det.
QByteArray chainOf(const QStringList& ops, const QString& prefix = "n") {
    QString nodes;
    for (qsizetype index = 0; index < ops.size(); ++index)
        nodes += QString("[\"%1%2\"] v%3 = %4(v%2)\n").arg(prefix).arg(index).arg(index + 1).arg(ops[index]);
    return QString("<ir_version: 8, opset_import: [\"\" : 17]> g (float[1, 4] v0) => (float[1, 4] v%1) {%2}")
        .arg(ops.size())
        .arg(nodes)
        .toUtf8();
}

} // namespace

class CliTest : public QObject {
    Q_OBJECT

    Workspace m_here;

    ProgramRun cli(const QString& arguments) const { return m_here.run("opscope-cli " + arguments); }

private slots:
    void initTestCase() {
        m_here.writeModel("split.onnx", chainOf({"Relu", "Hardmax", "Tanh"}));
        m_here.write("empty.onnx", "");
        m_here.write("cut.onnx", fileContent(m_here.path("model.onnx")).left(200));
        m_here.write("other.json", "{\"nodes\": 3}");
    }

    void helpAndVersion() {
        QVERIFY(cli("--version").out.startsWith("opscope-cli 0."));
        const ProgramRun help = cli("check --help");
        QCOMPARE(help.exitCode, 0);
        QVERIFY(help.out.contains("--baseline"));
    }

    void infoDescribesTheModel() {
        const ProgramRun run = cli("info model.onnx --format json");
        QCOMPARE(run.exitCode, 0);
        const QJsonValue info = jsonOf(run.out);
        QCOMPARE(info["format"], "onnx");
        QCOMPARE(info["nodes"], 5);
        QCOMPARE(info["parameters"], 12 + 4 + 8 + 2);
        QCOMPARE(info["macs"], 32 * 32 * 12 + 8);
        QCOMPARE(info["macs_expression"], "12296");
        QCOMPARE(info["memory"]["weight_bytes"]["float32"], 4 * (12 + 4 + 8 + 2));
        QCOMPARE(info["memory"]["peak_bytes"], 2 * 4 * 4 * 32 * 32);
        QCOMPARE(info["memory"]["peak_node"]["index"], 1);
        QCOMPARE(info["inputs"][0]["name"], "input");
        QCOMPARE(info["inputs"][0]["type"], "float32");
        QCOMPARE(info["inputs"][0]["shape"], QJsonArray({1, 3, 32, 32}));
        QVERIFY(info["notes"][0].toString().contains("taken as 1"));
    }

    void optionsCutTheModel() {
        const QJsonValue info =
            jsonOf(cli("info --input-shape input:2,3,8,8 --output features model.onnx --format json").out);
        QCOMPARE(info["outputs"][0]["name"], "features");
        QCOMPARE(info["outputs"][0]["shape"], QJsonArray({2, 4, 8, 8}));
    }

    void checkGivesEachNodeAVerdict() {
        QCOMPARE(cli("check model.onnx").exitCode, 0);
        const ProgramRun run = cli("check split.onnx --format json");
        QCOMPARE(run.exitCode, 1);
        QCOMPARE(run.err, "");
        const QJsonValue report = jsonOf(run.out);
        QCOMPARE(report["target"], "daq");
        QCOMPARE(report["counts"], jsonOf("{\"supported\": 2, \"partial\": 0, \"unsupported\": 1, \"unknown\": 0}"));
        QCOMPARE(report["partitions"], jsonOf("[[0], [2]]"));
        QCOMPARE(report["problems"], QJsonArray());
        const QJsonValue node = report["nodes"][1];
        QCOMPARE(node["index"], 1);
        QCOMPARE(node["name"], "n1");
        QCOMPARE(node["op"], "Hardmax");
        QCOMPARE(node["status"], "unsupported");
        QVERIFY(!node["reason"].toString().isEmpty());
    }

    void everyFormatIsWritten_data() {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("shown");
        QTest::newRow("text") << "r.txt" << "`<script>|1`";
        QTest::newRow("md") << "r.md" << "&lt;script\\>\\|1";
        QTest::newRow("html") << "报告.HTML" << "\">&lt;script&gt;|1</a></code>";
        QTest::newRow("json") << "r.json" << "\"<script>|1\"";
        QTest::newRow("csv") << "r.csv" << ",<script>|1,Hardmax,unsupported,";
    }

    void everyFormatIsWritten() {
        QFETCH(QString, file);
        QFETCH(QString, shown);
        m_here.writeModel("odd.onnx", chainOf({"Relu", "Hardmax"}, "<script>|"));
        const ProgramRun run = cli("check odd.onnx -o " + file);
        QCOMPARE(run.exitCode, 1);
        QCOMPARE(run.out + run.err, "");
        const QString report = fileContent(m_here.path(file));
        QVERIFY2(report.contains(shown), qPrintable(report));
        const auto hash = QCryptographicHash::hash(fileContent(m_here.path("odd.onnx")), QCryptographicHash::Sha256);
        QCOMPARE(report.contains(hash.toHex()), file != "r.txt");
        QCOMPARE(report.contains("<svg"), file.endsWith("HTML"));
        QVERIFY(!report.contains("<svg") || !report.contains("<script"));
    }

    void pdfNeedsNoDisplay() {
        QCOMPARE(m_here.run("QT_QPA_PLATFORM=xcb opscope-cli check model.onnx -o r.pdf").exitCode, 0);
        QVERIFY(fileContent(m_here.path("r.pdf")).startsWith("%PDF"));
    }

    void unreadableModelDoesNotStopTheRest() {
        const ProgramRun run = cli("check split.onnx cut.onnx model.onnx --format json");
        QCOMPARE(run.exitCode, 2);
        QVERIFY(run.err.contains("cut.onnx"));
        const QJsonValue entries = jsonOf(run.out);
        QCOMPARE(entries[0]["passes"], false);
        QCOMPARE(entries[1]["model"], "cut.onnx");
        QVERIFY(entries[1]["error"].isString());
        QCOMPARE(entries[2]["passes"], true);
        QVERIFY(cli("check split.onnx cut.onnx model.onnx").out.contains("Passed: 1 of 2 checks."));
    }

    void allMeansEveryListedTarget() {
        const QJsonArray targets = jsonOf(cli("targets --format json").out).toArray();
        const QJsonArray entries = jsonOf(cli("check model.onnx --target all --format json").out).toArray();
        QVERIFY(targets.size() >= 3);
        QCOMPARE(entries.size(), targets.size());
        for (qsizetype index = 0; index < targets.size(); ++index) {
            QCOMPARE(entries[index]["target"], targets[index]["id"]);
            QCOMPARE(entries[index]["model"], "model.onnx");
        }
    }

    void baselineFailsOnlyOnWhatIsWorse_data() {
        QTest::addColumn<QString>("before");
        QTest::addColumn<QString>("after");
        QTest::addColumn<QString>("regression");
        QTest::newRow("renamed and moved") << "Relu Hardmax Tanh" << "Relu Relu Hardmax Tanh" << "";
        QTest::newRow("cured") << "Hardmax" << "Relu" << "";
        QTest::newRow("one more") << "Relu Hardmax" << "Relu Hardmax Hardmax" << "Hardmax, 1 more unsupported";
        QTest::newRow("another operator") << "Relu Hardmax" << "Relu Det" << "Det, 1 more";
        QTest::newRow("more partitions") << "Relu Tanh Hardmax" << "Relu Hardmax Tanh" << "2 partitions";
    }

    void baselineFailsOnlyOnWhatIsWorse() {
        QFETCH(QString, before);
        QFETCH(QString, after);
        QFETCH(QString, regression);
        m_here.writeModel("v1.onnx", chainOf(before.split(' '), "old"));
        m_here.writeModel("v2.onnx", chainOf(after.split(' '), "new"));
        // As an editor on Windows saves it.
        m_here.write("old.json", "\xEF\xBB\xBF" + cli("check v1.onnx --format json").out.replace("\n", "\r\n"));
        const ProgramRun run = cli("check v2.onnx --baseline old.json --format json");
        QCOMPARE(run.exitCode, regression.isEmpty() ? 0 : 1);
        QVERIFY2(jsonOf(run.out)["regressions"][0].toString().contains(regression), run.err);
    }

    void baselineDoesNotCoverAnotherModel() {
        m_here.writeModel("twin.onnx", chainOf({"Relu", "Hardmax", "Tanh"}));
        cli("check split.onnx model.onnx -o both.json");
        QCOMPARE(cli("check ./model.onnx ./split.onnx --baseline both.json").exitCode, 0);
        const ProgramRun run = cli("check split.onnx twin.onnx --baseline both.json");
        QCOMPARE(run.exitCode, 1);
        QVERIFY(run.out.contains("no entry for this model"));
    }

    void extractTakesWhatIsRefused() {
        QCOMPARE(cli("extract split.onnx -o part.onnx").exitCode, 0);
        QCOMPARE(jsonOf(cli("info part.onnx --format json").out)["operators"], jsonOf("{\"Hardmax\": 1}"));
        QCOMPARE(cli("extract model.onnx --node conv --node 1 --random-weights -o part.onnx").exitCode, 0);
        QCOMPARE(jsonOf(cli("info part.onnx --format json").out)["operators"], jsonOf("{\"Conv\": 1, \"Relu\": 1}"));
    }

    void badInputIsOneMessage_data() {
        QTest::addColumn<QString>("named");
        const auto row = [](const char* arguments, const char* named) { QTest::newRow(arguments) << named; };
        row(" ", "Name a command");
        row("chek model.onnx", "chek");
        row("info", "MODEL");
        row("info missing.onnx", "missing.onnx");
        row("info model.onnx --input-shape input:1,x", "`x`");
        row("info model.onnx --output nowhere", "nowhere");
        row("info model.onnx --format pdf", "`pdf`");
        row("check empty.onnx -o kept.json", "empty.onnx");
        row("check cut.onnx --target all -o kept.json", "cut.onnx");
        row("check model.onnx --target tpu", "tpu");
        row("check model.onnx -o r.docx", "r.docx");
        row("check model.onnx -o no/folder/r.json", "no/folder/r.json");
        row("check model.onnx --format json -o model.onnx", "the model itself");
        row("check model.onnx --baseline missing.json -o kept.json", "missing.json");
        row("check model.onnx --baseline other.json", "not a report");
        row("check model.onnx --baseline model.onnx", "not JSON");
        row("check model.onnx > /dev/full", "standard output");
        row("extract model.onnx --node 99 -o part.onnx", "`99`");
        row("extract model.onnx -o part.onnx --input-shape input:1,3,32,32", "--node");
    }

    void badInputIsOneMessage() {
        QFETCH(QString, named);
        m_here.write("kept.json", "older");
        const QString arguments = QTest::currentDataTag();
        const ProgramRun run = cli(arguments);
        QCOMPARE(run.exitCode, 2);
        QCOMPARE(run.out, "");
        QVERIFY2(run.err.count("error: ") == 1 && QString(run.err).contains(named), run.err);
        QCOMPARE(fileContent(m_here.path("kept.json")), "older");
    }

    void interruptLeavesTheOlderFile() {
        m_here.write("kept.json", "older");
        const QStringList files = QDir(m_here.path(".")).entryList();
        // The first model's error says that the run has begun, and the rest would take long.
        QProcess process;
        process.setReadChannel(QProcess::StandardError);
        m_here.start(process,
                     "exec opscope-cli check cut.onnx $(yes model.onnx | head -n 5000) --target all -o kept.json");
        QVERIFY(process.waitForReadyRead(-1));
        kill(static_cast<pid_t>(process.processId()), SIGINT);
        QVERIFY(process.waitForFinished(-1));
        QCOMPARE(process.exitStatus(), QProcess::CrashExit);
        QCOMPARE(fileContent(m_here.path("kept.json")), "older");
        QCOMPARE(QDir(m_here.path(".")).entryList(), files);
    }

    void realModelShowsItsReasons() {
        SKIP_WITHOUT_SHARED();
        const QString check = "check '" + sharedPath("data/onnx-wild/magika_v3_3.onnx") + "' --format ";
        const QString html = cli(check + "html").out;
        QVERIFY(html.contains("<svg") && html.contains("callout unsupported"));
        int refused = 0;
        for (const auto& item : jsonOf(cli(check + "json").out)["nodes"].toArray()) {
            const QJsonObject node = item.toObject();
            if (node["status"] != "unsupported")
                continue;
            ++refused;
            QVERIFY(!node["reason"].toString().isEmpty());
            QVERIFY(html.contains("<h3>" + node["op"].toString() + ": "));
        }
        QVERIFY(refused > 0);
    }
};

QTEST_GUILESS_MAIN(CliTest)
#include "cli_test.moc"
