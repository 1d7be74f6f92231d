// A full disk, a kill, a cancel or a changing model in the middle of a write leaves the older file whole.
#include "expect.h"

#include <QDir>

#include <csignal>

using namespace opscope::testing;

namespace {

/// As a shell reports it.
constexpr int deathBy(int signal) {
    return 128 + signal;
}

} // namespace

class FaultsTest : public QObject {
    Q_OBJECT

    Workspace m_here;

    QStringList outputs() const {
        return QDir(m_here.path("out")).entryList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot);
    }

private slots:
    void init() { EXPECT("rm -rf out && mkdir out", 0, ""); }

    void aWriteThatStopsHalfWay_data() {
        QTest::addColumn<QString>("arguments");
        for (const char* name : {"r.txt", "r.md", "r.html", "r.pdf", "r.json", "r.csv"})
            QTest::newRow(name) << "check model.onnx detector.onnx --target all";
        for (const char* name : {"g.svg", "g.png", "g.pdf", "g.json"})
            QTest::newRow(name) << "draw model.onnx";
        QTest::newRow("matrix.md") << "matrix";
        QTest::newRow("schemas.json") << "schemas";
        QTest::newRow("model.daq") << "convert model.onnx";
        QTest::newRow("fixed.onnx") << "fix model.onnx";
        QTest::newRow("train.py") << "migrate train.py --overwrite";
        QTest::newRow("part.onnx") << "extract model.onnx --node conv";
    }

    /// Past a limit on the size of files a write kills the process or, with that signal ignored, fails as on a full
    /// disk.
    void aWriteThatStopsHalfWay() {
        QFETCH(QString, arguments);
        const QByteArray name = QTest::currentDataTag();
        const QString command = "prlimit --core=0 --fsize=100 opscope-cli " + arguments + " -o out/" + name + "; exit";
        m_here.write("out/" + name, "older");

        EXPECT("trap '' XFSZ; " + command, 2, "Cannot write out/" + name + ": File too large");
        QCOMPARE(fileContent(m_here.path("out/" + name)), "older");
        QCOMPARE(outputs(), QStringList{name});

        EXPECT(command, deathBy(SIGXFSZ), "");
        QCOMPARE(fileContent(m_here.path("out/" + name)), "older");
    }

    void aFaultBetweenWritingAndSaving_data() {
        QTest::addColumn<QByteArray>("command");
        QTest::addColumn<QByteArray>("fault");
        QTest::addColumn<int>("status");
        QTest::addColumn<QByteArray>("words");
        const auto row = [](const char* name, const QByteArray& fault, int status, const QByteArray& words = {}) {
            for (const char* command : {"convert", "fix"})
                QTest::addRow("%s: %s", command, name) << QByteArray(command) << fault << status << words;
        };
        row("cancel", "kill -INT $PPID", deathBy(SIGINT));
        row("terminate", "kill -TERM $PPID", deathBy(SIGTERM));
        row("hang up", "kill -HUP $PPID", deathBy(SIGHUP));
        row("kill", "kill -KILL $PPID", deathBy(SIGKILL));
        row("model cut short", "truncate -s 50 open.onnx", 2, "open.onnx has changed");
        row("model exported again", "cp detector.onnx open.onnx", 2, "open.onnx has changed");
        row("model deleted", "rm open.onnx", 2, "open.onnx has changed");
    }

    /// The worker starts when the new file is written and not yet saved, so a script in its place times the fault.
    void aFaultBetweenWritingAndSaving() {
        QFETCH(QByteArray, command);
        QFETCH(QByteArray, fault);
        QFETCH(int, status);
        QFETCH(QByteArray, words);
        const QByteArray name = command == "fix" ? "model.onnx" : "model.daq";
        m_here.write("out/" + name, "older");
        m_here.write("opscope-worker", "#!/bin/sh\n" + fault + "\nexec opscope-worker \"$@\"\n");
        EXPECT("chmod +x opscope-worker && cp \"$(command -v opscope-cli)\" . && cp model.onnx open.onnx", 0, "");
        EXPECT("./opscope-cli " + command + " open.onnx -o out/" + name + "; exit", status, words);
        QCOMPARE(fileContent(m_here.path("out/" + name)), "older");
        // The fixed model is read back by its name, so a kill leaves it until the next run. A daq has no name yet.
        if (command == "convert" || status != deathBy(SIGKILL))
            QCOMPARE(outputs(), QStringList{name});
        EXPECT("opscope-cli " + command + " model.onnx --no-verify -o out/" + name, 0, "");
        QCOMPARE(outputs(), QStringList{name});
    }

    void aLongCheckSaysThatItRuns() {
        m_here.writeModel("endless.onnx", R"(<ir_version: 8, opset_import: ["" : 17]>
            g (float[1] x) => (float[1] y) <bool yes = {1}> {
                c = Identity(x)
                y = Loop("", yes, c) <body = body (int64 i, bool go, float[1] a) => (bool on, float[1] b) {
                    on = Identity(go)
                    b = Neg(a)
                }> })");
        QProcess process;
        process.setReadChannel(QProcess::StandardError);
        m_here.start(process, "exec opscope-cli fix endless.onnx -o out/o.onnx");
        QByteArray said;
        while (!said.contains("note: Checking: ") && process.waitForReadyRead(-1))
            said += process.readAll();
        QVERIFY2(said.contains("note: Checking: "), said);
        QCOMPARE(outputs().size(), 1);
        process.terminate();
        QVERIFY(process.waitForFinished(-1));
        QCOMPARE(process.exitStatus(), QProcess::CrashExit);
        QCOMPARE(process.readAllStandardOutput(), "");
        QCOMPARE(outputs(), QStringList());
    }
};

QTEST_GUILESS_MAIN(FaultsTest)
#include "faults_test.moc"
