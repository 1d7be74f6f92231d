// The tree that the packages hold works wherever it is put, with nothing from the build.
#include "base/version.h"
#include "expect.h"

#include <QRegularExpression>

using namespace opscope;
using namespace opscope::testing;

class InstallTest : public QObject {
    Q_OBJECT

    Workspace m_here;

private slots:
    void initTestCase() {
        EXPECT("cmake --install '" + programPath("..") + "' --strip --prefix \"$PWD/first\" && mv first moved", 0, "");
    }

    void librariesComeFromTheTreeOrTheSystem() {
        const ProgramRun run = m_here.run("ldd moved/bin/* moved/lib/opscope/opscope-worker | grep '=>'");
        QVERIFY2(run.out.contains("/moved/lib/opscope/libonnxruntime"), run.out + run.err);
        const QRegularExpression allowed("=> (/usr/lib|/lib|.*/moved/(bin/\\.\\./)?lib/opscope/)");
        for (const QByteArray& line : run.out.trimmed().split('\n'))
            QVERIFY2(allowed.match(line).hasMatch(), line);
    }

    void aModelConvertsAndIsChecked() {
        EXPECT("moved/bin/opscope-cli convert model.onnx -o model.daq", 0, "checked, error");
        EXPECT("ln -s moved/bin/opscope-cli link && ./link verify model.onnx model.daq", 0, "checked, error");
    }

    void theWindowOpens() {
        EXPECT("HOME=$PWD moved/bin/opscope --sample --screenshot shot.png && head -c 4 shot.png", 0, "PNG");
    }

    void eachProgramHasAVersionAndAPage_data() {
        QTest::addColumn<QByteArray>("words");
        QTest::newRow("opscope") << QByteArray("screenshot");
        QTest::newRow("opscope-cli") << QByteArray("convert");
        QTest::newRow("onnx2daq") << QByteArray("table_file");
        QTest::newRow("getsupportednodes") << QByteArray("onnx_model");
    }

    void eachProgramHasAVersionAndAPage() {
        QFETCH(QByteArray, words);
        const QByteArray program = QTest::currentDataTag();
        EXPECT("moved/bin/" + program + " --version", 0, program + ' ' + opscopeVersion() + '\n');
        EXPECT("zcat moved/share/man/man1/" + program + ".1.gz", 0, words);
    }

    void aCommandHasAPage() { EXPECT("zcat moved/share/man/man1/opscope-cli-check.1.gz", 0, "baseline"); }

    void theLibrariesHaveTheirLicences() {
        const QString folder = "cd moved/share/doc/opscope/licenses && ";
        EXPECT(folder + "cat libonnx/LICENSE libabseil/LICENSE libprotobuf/LICENSE litert/LICENSE", 0,
               "Apache License");
        EXPECT(folder + "cat onnxruntime-cpp/LICENSE", 0, "MIT License");
        EXPECT(folder + "cat libstdcxx/* libgcc/*", 0, "GCC RUNTIME LIBRARY EXCEPTION");
    }

    void theDesktopEntryOpensEveryTypeThatIsDeclared() {
        const QString entry = fileContent(m_here.path("moved/share/applications/opscope.desktop"));
        const QString types = fileContent(m_here.path("moved/share/mime/packages/opscope.xml"));
        QString declared;
        for (const QRegularExpressionMatch& type : QRegularExpression("<mime-type type=\"(.*)\"").globalMatch(types))
            declared += type.captured(1) + ';';
        QVERIFY2(entry.contains("\nMimeType=" + declared + '\n'), qPrintable(declared));
        QVERIFY(QFile::exists(m_here.path("moved/share/icons/hicolor/scalable/apps/opscope.svg")));
    }
};

QTEST_GUILESS_MAIN(InstallTest)
#include "install_test.moc"
