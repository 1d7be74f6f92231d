// The profiles against what their runtimes answered, and against the verdicts that are known from their source.
#include "common/environment.h"
#include "common/source_path.h"

#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTemporaryDir>
#include <QTest>

using namespace opscope::testing;

namespace {

ProgramRun holdToRecording(const QStringList& arguments) {
    qputenv("OPSCOPE_BIN", programPath({}).toLocal8Bit());
    return runProgram(pythonPath(), QStringList{"-B", sourcePath("tools/recorded_answers.py")} + arguments);
}

/// The status of the node of that name, or of the whole if the name is "model".
QString statusIn(const QJsonObject& report, const QString& name) {
    if (name == "model")
        return report["passes"].toBool() ? "supported" : "unsupported";
    for (const QJsonValue node : report["nodes"].toArray()) {
        if (node["name"] == name)
            return node["status"].toString();
    }
    return {};
}

} // namespace

class MeasuredTest : public QObject {
    Q_OBJECT

private slots:
    void noProfileHasDrifted() {
        SKIP_WITHOUT_PYTHON();
        const ProgramRun run = holdToRecording({});
        QVERIFY2(run.exitCode == 0 && run.out.endsWith(" 0 faults\n"), run.out + run.err);
    }

    void aDriftIsSeen() {
        SKIP_WITHOUT_PYTHON();
        const QTemporaryDir folder;
        QFile profile(folder.filePath("drifted.json"));
        QVERIFY(profile.open(QIODevice::WriteOnly));
        profile.write(R"({"profile": 1, "name": "Drifted", "extends": "ort-webgpu",
                          "operators": [{"ops": "Sign"}], "unsupported": [{"ops": "Sigmoid"}]})");
        profile.close();
        const ProgramRun run = holdToRecording({"ort-webgpu", "--profile", profile.fileName()});
        QCOMPARE(run.exitCode, 1);
        QVERIFY2(run.out.contains("Sign.0 is falsely green"), run.out + run.err);
        QVERIFY2(run.out.contains("Sigmoid.0 is falsely red"), run.out + run.err);
    }

    void knownVerdicts_data() {
        SKIP_WITHOUT_SHARED();
        QTest::addColumn<QStringList>("cells");
        const QString table = QString::fromUtf8(fileContent(sharedPath("data/verdicts/cases.tsv")));
        const QStringList lines = table.split('\n', Qt::SkipEmptyParts).mid(1);
        QVERIFY(!lines.isEmpty());
        for (const QString& line : lines) {
            const QStringList cells = line.split('\t');
            QTest::newRow(qPrintable(cells.first(3).join(' '))) << cells;
        }
    }

    /// The cells are the file, the target, the node and its status.
    void knownVerdicts() {
        QFETCH(QStringList, cells);
        const ProgramRun run = runProgram(programPath("opscope-cli"), {"check", sharedPath("data/verdicts/" + cells[0]),
                                                                       "--target", cells[1], "--format", "json"});
        const QJsonObject report = QJsonDocument::fromJson(run.out).object();
        QVERIFY2(report.contains("passes"), run.err);
        QVERIFY2(statusIn(report, cells[2]) == cells[3], run.out);
    }
};

QTEST_GUILESS_MAIN(MeasuredTest)
#include "measured_test.moc"
