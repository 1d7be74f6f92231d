// `opscope-cli migrate` on files and folders, as a user runs it.
#include "expect.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTest>

using namespace opscope::testing;

class MigrateTest : public QObject {
    Q_OBJECT

private slots:
    void writesACopyAndAReport();
    void overwritesOnlyWhenAsked();
    void refusesAndLosesNothing_data();
    void refusesAndLosesNothing();
    void upgradesAFolderPastBadFiles();
    void upgradesANotebook();
    void sparesWhatWasEdited();
    void aFullDiskKeepsTheOlderFiles();

private:
    Workspace m_here;
};

void MigrateTest::writesACopyAndAReport() {
    const Workspace workspace;
    workspace.write("旧.PY", "tf.neg(x) # \xE9\r\ntf.concat(a, b)");
    const ProgramRun run = workspace.run("opscope-cli migrate 旧.PY -o new.py --report r.json");
    QCOMPARE(run.exitCode, 1);
    QVERIFY2(run.out.contains("旧.PY:2"), run.out);
    QCOMPARE(fileContent(workspace.path("new.py")), "tf.negative(x) # \xE9\r\ntf.concat(a, b)");
    const QJsonArray changes = QJsonDocument::fromJson(fileContent(workspace.path("r.json")))["changes"].toArray();
    QCOMPARE(changes.size(), 2);
    QCOMPARE(changes[0]["after"].toString(), "tf.negative(x)");
    QVERIFY(changes[1]["needs_person"].toBool());
}

void MigrateTest::overwritesOnlyWhenAsked() {
    const Workspace workspace;
    workspace.write("a.py", "tf.neg(x)");
    QVERIFY(workspace.run("opscope-cli migrate a.py --in-place --dry-run").out.contains("tf.negative(x)"));
    QCOMPARE(fileContent(workspace.path("a.py")), "tf.neg(x)");
    QCOMPARE(workspace.run("opscope-cli migrate a.py --in-place").exitCode, 0);
    QCOMPARE(fileContent(workspace.path("a.py")), "tf.negative(x)");
    QCOMPARE(workspace.run("opscope-cli migrate project --in-place").exitCode, 1);
    QVERIFY(fileContent(workspace.path("project/layers.py")).contains("tf.negative("));
}

void MigrateTest::refusesAndLosesNothing_data() {
    QTest::addColumn<QString>("arguments");
    QTest::addColumn<QString>("message");
    const auto row = [](const char* arguments, const char* message) {
        QTest::newRow(arguments) << arguments << message;
    };
    row("train.py", "-o");
    row("train.py -o ./train.py", "overlaps the input");
    row("train.py -o link.py", "overlaps the input");
    row("project -o project/", "overlaps the input");
    row("project/ -o project/new", "overlaps the input");
    row("project -o .", "overlaps the input");
    row("project -o out --report project/notes.txt", "a file of the input");
    row("train.py -o out --report r.doc", "r.doc");
    row("train.py -o r.txt --report r.txt", "both");
    row("missing.py -o out", "missing.py");
    row("open.py -o out", "line 2");
    row("huge.py -o out", "8.0 MiB");
}

void MigrateTest::refusesAndLosesNothing() {
    QFETCH(QString, arguments);
    QFETCH(QString, message);
    const Workspace workspace;
    workspace.write("open.py", "\ntf.neg(");
    workspace.write("huge.py", "");
    workspace.write("project/notes.txt", "notes");
    QVERIFY(QFile::resize(workspace.path("huge.py"), 9 << 20));
    QVERIFY(QFile::link("train.py", workspace.path("link.py")));
    const QByteArray script = fileContent(workspace.path("train.py"));
    const ProgramRun run = workspace.run("opscope-cli migrate " + arguments);
    QCOMPARE(run.exitCode, 2);
    QVERIFY2(run.err.contains(message.toUtf8()), run.err);
    QCOMPARE(fileContent(workspace.path("train.py")), script);
    QCOMPARE(fileContent(workspace.path("project/notes.txt")), "notes");
    QVERIFY(!QFileInfo::exists(workspace.path("out")));
}

void MigrateTest::upgradesAFolderPastBadFiles() {
    const Workspace workspace;
    QVERIFY(QDir(workspace.path("project")).mkpath("deep/empty"));
    workspace.write("project/.hidden", "tf.neg(x)");
    workspace.write("project/bad.py", "tf.neg(x");
    workspace.write("project/deep/run.py", "tf.neg(x)");
    QVERIFY(QFile::setPermissions(workspace.path("project/deep/run.py"), QFile::ReadOwner | QFile::ExeOwner));
    QVERIFY(QFile::link("..", workspace.path("project/deep/up")));
    for (int round = 0; round < 2; ++round) { // The second finds the output there.
        const ProgramRun run = workspace.run("opscope-cli migrate project -o out");
        QCOMPARE(run.exitCode, 1);
        QVERIFY2(run.out.contains("bad.py") && run.out.contains("Changes made: 2. Left for a person: 2."), run.out);
        QCOMPARE(fileContent(workspace.path("out/.hidden")), "tf.neg(x)");
        QCOMPARE(fileContent(workspace.path("out/bad.py")), "tf.neg(x");
        QCOMPARE(fileContent(workspace.path("out/deep/run.py")), "tf.negative(x)");
        QCOMPARE(fileContent(workspace.path("project/deep/run.py")), "tf.neg(x)");
        QVERIFY(QFileInfo(workspace.path("out/deep/run.py")).isExecutable());
        QVERIFY(QFileInfo(workspace.path("out/deep/empty")).isDir());
        QVERIFY(QFileInfo(workspace.path("out/deep/up")).isSymLink());
    }
}

void MigrateTest::upgradesANotebook() {
    const QByteArray notebook = R"json({"cells": [{"cell_type": "code", "source": ["tf.neg(x)"]}], "nbformat": 4})json";
    const QByteArray upgraded = QByteArray(notebook).replace("neg", "negative");
    QVERIFY(QDir(m_here.path("")).mkdir("books"));
    m_here.write("books/a.ipynb", notebook);
    EXPECT("opscope-cli migrate books/a.ipynb -o b.ipynb", 0, "a.ipynb:cell 1:1");
    QCOMPARE(fileContent(m_here.path("b.ipynb")), upgraded);
    EXPECT("opscope-cli migrate books/a.ipynb -o b.py", 2, "another format");
    EXPECT("opscope-cli migrate books --in-place", 0, "Changes made: 1.");
    QCOMPARE(fileContent(m_here.path("books/a.ipynb")), upgraded);
}

void MigrateTest::sparesWhatWasEdited() {
    EXPECT("opscope-cli migrate project -o edited", 1, "Wrote");
    const QByteArray upgraded = fileContent(m_here.path("edited/layers.py"));
    m_here.write("edited/layers.py", "# mine");
    m_here.write("project/added.py", "tf.neg(x)");
    EXPECT("opscope-cli migrate project -o edited", 2, "edited/layers.py: it exists with other content");
    EXPECT("opscope-cli migrate project/layers.py -o edited/layers.py", 2, "--overwrite");
    QCOMPARE(fileContent(m_here.path("edited/layers.py")), "# mine");
    QVERIFY(!QFileInfo::exists(m_here.path("edited/added.py")));
    EXPECT("opscope-cli migrate project -o edited --overwrite", 1, "Wrote");
    QCOMPARE(fileContent(m_here.path("edited/layers.py")), upgraded);
}

void MigrateTest::aFullDiskKeepsTheOlderFiles() {
    EXPECT("mkdir full && echo old > full/layers.py && echo old > full/weights.ckpt", 0, "");
    m_here.write("project/weights.ckpt", QByteArray(40'000, 'w'));
    EXPECT("trap '' XFSZ; ulimit -f 32; opscope-cli migrate project -o full --overwrite", 2,
           "Cannot write full/weights.ckpt");
    QCOMPARE(m_here.run("ls -A full; cat full/*").out, "layers.py\nweights.ckpt\nold\nold\n");
}

QTEST_GUILESS_MAIN(MigrateTest)
#include "migrate_test.moc"
