// From a checkout to an open window, in each of the ways that docs/install.md gives.
#include "expect.h"
#include "manual.h"

#include <QRegularExpression>

using namespace opscope::testing;

namespace {

/// A test must not change the system. So apt only says whether it could install, and the files go below the workspace.
constexpr const char* asUser = R"(export HOME=$PWD PATH=$PWD/root/usr/bin:/usr/bin:/bin
sudo() { "$@" --simulate --no-install-recommends && dpkg-deb --extract "$3" root; }
)";

} // namespace

class PackagesTest : public QObject {
    Q_OBJECT

    Workspace m_here;
    QString m_dev = qEnvironmentVariable("OPSCOPE_DEV");

private slots:
    void initTestCase() {
        if (m_dev.isEmpty())
            QSKIP("this runs only under ./dev test");
        const ProgramRun run = runProgram(m_dev, {"package"});
        QVERIFY2(run.exitCode == 0, run.out + run.err);
        QVERIFY(QFile::link(programPath(".."), m_here.path("build")));
    }

    void devRunOpensTheWindow() {
        const ProgramRun run =
            runProgram(m_dev, {"run", m_here.path("model.onnx"), "--screenshot", m_here.path("run.png")});
        QVERIFY2(run.exitCode == 0, run.out + run.err);
        QVERIFY(fileContent(m_here.path("run.png")).startsWith("\x89PNG"));
    }

    void theCommandsOfThePageWork() {
        for (QString command : commandsOf(manualText("docs/install.md"))) {
            if (command.endsWith("--sample"))
                command += " --screenshot shot.png && test -s shot.png && rm shot.png";
            EXPECT(asUser + command, 0, "");
        }
        for (const QByteArray tree : {"venv", "root/usr", "opscope-*", ".local"})
            EXPECT(tree + "/bin/opscope-cli convert model.onnx -o model.daq", 0, "checked, error");
        EXPECT("cat .local/share/mime/globs2", 0, "application/x-onnx:*.onnx");
        EXPECT("cat .local/share/applications/mimeinfo.cache", 0, "application/x-daq=opscope.desktop");
        EXPECT("desktop-file-validate root/usr/share/applications/opscope.desktop", 0, "");
    }

    void theWheelNeedsOnlyTheCLibrary() {
        const ProgramRun run =
            m_here.run("cd venv/lib/*/site-packages/opscope/tree && ldd bin/opscope* lib/opscope/opscope-worker "
                       "lib/opscope/plugins/*/* | grep '=>'");
        QVERIFY2(run.out.contains("libQt6Widgets") && run.out.contains("libxcb"), run.out + run.err);
        const QRegularExpression allowed("/opscope/tree/|^\\s*lib(c|m|dl|rt|pthread|resolv)\\.so");
        for (const QByteArray& line : run.out.trimmed().split('\n'))
            QVERIFY2(allowed.match(line).hasMatch(), line);
        EXPECT("cat venv/lib/*/site-packages/opscope/tree/share/doc/opscope/licenses/libqt6core6/copyright", 0, "LGPL");
    }

    void theModuleWorks() {
        EXPECT("venv/bin/python -B '" + sourcePath("tests/python/module_test.py") + "' '" +
                   sourcePath("docs/python.md") + "'",
               0, "OK");
    }

    void thePageListsWhatTheTarballNeeds() {
        const QString page = manualText("docs/install.md");
        const QString depends = m_here.run("dpkg-deb --field build/opscope_*.deb Depends").out;
        for (const char* library :
             {"libqt6widgets6", "libqt6svg6", "libqcustomplot2.1-qt6", "libmimalloc2.0", "libsnappy1v5"})
            QVERIFY2(depends.contains(library) && page.contains(library), library);
    }
};

QTEST_GUILESS_MAIN(PackagesTest)
#include "packages_test.moc"
