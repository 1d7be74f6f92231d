// Runs the commands that the README and the manual show, so that none of them can go stale.
#include "workspace.h"

#include <QDir>
#include <QRegularExpression>
#include <QTest>

using namespace opscope::testing;

namespace {

/// The lines of fenced blocks that start one of the programs. A `text` block holds a synopsis or output.
QStringList commandsOf(QString page) {
    static const QRegularExpression start(
        "^(?:\\$ )?(?:\\./)?(?:build/bin/)?((?:opscope-cli|onnx2daq|getsupportednodes) .*)");
    QStringList commands;
    bool isFenced = false;
    bool isRun = false;
    for (const QString& line : page.replace("\\\n", " ").split('\n')) {
        const QString text = line.trimmed();
        if (text.startsWith("```")) {
            isFenced = !isFenced;
            isRun = isFenced && text != "```text";
        } else if (const auto match = start.match(text); isRun && match.hasMatch()) {
            commands << match.captured(1);
        }
    }
    return commands;
}

/// 0, unless the command's comment ends in "exits N".
int statusOf(const QString& command) {
    static const QRegularExpression stated("#.*exits (\\d)$");
    return stated.match(command).captured(1).toInt();
}

} // namespace

class ExamplesTest : public QObject {
    Q_OBJECT

private slots:
    void findsCommands() {
        const QString page = "opscope-cli prose\n```sh\n$ build/bin/onnx2daq a \\\nb # exits 1\nls\n```\n"
                             "```text\nopscope-cli info MODEL\n```\n";
        QCOMPARE(commandsOf(page), QStringList{"onnx2daq a  b # exits 1"});
        QCOMPARE(statusOf(commandsOf(page).front()), 1);
    }

    void commandsWork_data() {
        QTest::addColumn<QStringList>("commands");
        QStringList pages = {"README.md"};
        for (const QString& name : QDir(sourcePath("docs")).entryList({"*.md"}))
            pages << "docs/" + name;
        for (const QString& page : pages) {
            if (const QStringList commands = commandsOf(fileContent(sourcePath(page))); !commands.isEmpty())
                QTest::newRow(qPrintable(page)) << commands;
        }
    }

    void commandsWork() {
        QFETCH(QStringList, commands);
        const Workspace workspace;
        for (const QString& command : commands) {
            const ProgramRun run = workspace.run(command);
            QVERIFY2(run.exitCode == statusOf(command),
                     qPrintable(command + " exits " + QString::number(run.exitCode) + '\n' + run.err));
        }
    }
};

QTEST_GUILESS_MAIN(ExamplesTest)
#include "examples_test.moc"
