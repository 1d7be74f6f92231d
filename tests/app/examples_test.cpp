// Runs the commands that the README and the manual show, so that none of them can go stale.
#include "manual.h"
#include "workspace.h"

#include <QDir>
#include <QRegularExpression>
#include <QTest>

using namespace opscope::testing;

namespace {

/// The first group of each match of `pattern` in the whole manual.
QStringList mentions(const char* pattern) {
    QStringList found;
    for (const QString& page : manualPages()) {
        for (const QRegularExpressionMatch& match : QRegularExpression(pattern).globalMatch(manualText(page)))
            found << match.captured(1);
    }
    found.removeDuplicates();
    return found;
}

/// What a link may name after `#`: the page's headings, as GitHub spells them.
QStringList anchorsOf(const QString& page) {
    static const QRegularExpression heading("^#+ (.+)$", QRegularExpression::MultilineOption);
    static const QRegularExpression punctuation("[^-\\w ]");
    QStringList anchors;
    for (const QRegularExpressionMatch& match : heading.globalMatch(manualText(page)))
        anchors << match.captured(1).toLower().remove(punctuation).replace(' ', '-');
    return anchors;
}

} // namespace

class ExamplesTest : public QObject {
    Q_OBJECT

private slots:
    void findsCommands() {
        const QString page = "opscope-cli prose\n```sh\nonnx2daq a \\\nb # exits 1\nls\n```\nmore prose\n"
                             "```text\nopscope-cli info MODEL\n```\n";
        QCOMPARE(commandsOf(page), QStringList({"onnx2daq a  b # exits 1", "ls"}));
        QCOMPARE(statusOf(commandsOf(page).front()), 1);
    }

    void commandsWork_data() {
        QTest::addColumn<QStringList>("commands");
        for (const QString& page : manualPages()) {
            // The commands that install are those of packages_test.cpp.
            if (const QStringList commands = commandsOf(manualText(page));
                !commands.isEmpty() && page != "docs/install.md")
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

    void linksLeadSomewhere() {
        const QRegularExpression link(R"(\]\((?!https?:)([^)#]*)#?([^)]*)\))");
        const QRegularExpression code("```.*?```", QRegularExpression::DotMatchesEverythingOption);
        QStringList unreached = manualPages();
        for (const QString& page : manualPages()) {
            for (const QRegularExpressionMatch& match : link.globalMatch(manualText(page).remove(code))) {
                const QString file = match.captured(1);
                const QString anchor = match.captured(2);
                const QString end = file.isEmpty() ? page : QDir::cleanPath(page + "/../" + file);
                QVERIFY2(QFile::exists(sourcePath(end)) && (anchor.isEmpty() || anchorsOf(end).contains(anchor)),
                         qPrintable(page + ": " + match.captured()));
                if (end != page)
                    unreached.removeOne(end);
            }
        }
        unreached.removeOne("README.md");
        QCOMPARE(unreached, QStringList());
    }

    void theProgramsTakeTheOptionsThatTheProseNames() {
        const Workspace workspace;
        QString help = workspace.run("opscope --help; opscope-cli --help").out;
        for (const QString& command : mentions(R"(opscope-cli ([a-z]+)\b)")) {
            const ProgramRun run = workspace.run("opscope-cli " + command + " --help");
            QVERIFY2(run.out.contains("opscope-cli " + command.toUtf8()), qPrintable(command));
            help += run.out;
        }
        const QStringList options = mentions(R"([`[](?:[a-z]+ |opscope-cli [^`]* )?(--[a-z][-a-z]*))");
        QVERIFY(options.contains("--input-shape"));
        for (const QString& option : options)
            QVERIFY2(help.contains(QRegularExpression(option + "(?![-a-z])")), qPrintable(option));
    }

    /// Generating the zoo, measuring and fuzzing take too long to be run here.
    void devHasTheCommandsThatAreNamed() {
        const QByteArray usage = runProgram(sourcePath("dev"), {"--help"}).out;
        const QStringList commands = mentions(R"(\./dev ([a-z]+))");
        const QStringList benchmarks = mentions(R"(\./dev bench ([a-z_]+))");
        QVERIFY(!commands.isEmpty() && !benchmarks.isEmpty());
        for (const QString& command : commands)
            QVERIFY2(usage.contains("\n  " + command.toUtf8() + ' '), qPrintable(command));
        for (const QString& name : benchmarks)
            QVERIFY2(QFile::exists(sourcePath("tests/bench/" + name + ".py")), qPrintable(name));
    }
};

QTEST_GUILESS_MAIN(ExamplesTest)
#include "examples_test.moc"
