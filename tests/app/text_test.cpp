// Text from the outside: a model that is saved as text, and names that would command a terminal.
#include "expect.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

using namespace opscope::testing;

namespace {

/// A line break, a terminal's escapes in both widths, and the mark that turns text round.
constexpr const char* oddName = "a\nerror: \x1b[2J\u009b\u202etxet";

QByteArray withOddName(const char* graph) {
    return R"(<ir_version: 8, opset_import: ["" : 17]>)" + QByteArray(graph).replace("$", oddName);
}

} // namespace

class TextTest : public QObject {
    Q_OBJECT

    Workspace m_here;

private slots:
    void initTestCase() {
        m_here.writeModel("odd.onnx", withOddName(R"(g (float[N, 4] "x$") => (float[N, 4] "y$") {
            ["$"] "v$" = Det("x$")
            "y$" = Relu("v$") })"));
        m_here.writeModel("spare.onnx", withOddName(R"(g (float[1, 4] "x$") => (float[1, 4] "y$") {
            ["$"] "v$" = Identity("x$")
            "y$" = Relu("v$") })"));
    }

    void aModelInTextServesEveryCommand() {
        m_here.write("text.onnxtxt", fileContent(sourcePath("tests/app/examples/model.onnxtxt")));
        EXPECT("opscope-cli check text.onnxtxt", 0, "supported");
        EXPECT("opscope-cli convert text.onnxtxt -o text.daq && opscope-cli convert model.onnx -o model.daq", 0, "");
        QCOMPARE(fileContent(m_here.path("text.daq")), fileContent(m_here.path("model.daq")));
        EXPECT("opscope-cli verify text.onnxtxt model.daq", 0, "");
        EXPECT("opscope-cli fix text.onnxtxt --opset 18 -o fixed.onnx", 0, "hecked");
        EXPECT("opscope-cli fix text.onnxtxt --overwrite -o text.onnxtxt", 2, "text.onnxtxt");
        QCOMPARE(fileContent(m_here.path("text.onnxtxt")), fileContent(sourcePath("tests/app/examples/model.onnxtxt")));
    }

    void theSharedFormsGiveOneFile() {
        SKIP_WITHOUT_SHARED();
        for (const char* ending : {"onnx", "onnxtxt", "textproto", "json"}) {
            const QString model = sharedPath("data/faults/image.") + ending;
            EXPECT("opscope-cli convert " + model + " --input-shape x:1,3,8,8 -o " + ending + ".daq", 0, "");
            EXPECT(QString("cmp onnx.daq %1.daq").arg(ending), 0, "");
        }
    }

    void oddCharactersAreSpeltOut_data() {
        QTest::addColumn<QString>("command");
        for (const char* command :
             {"opscope-cli info odd.onnx", "opscope-cli info odd.onnx --format json", "opscope-cli check odd.onnx",
              "opscope-cli check odd.onnx --format md", "opscope-cli check odd.onnx --format html",
              "opscope-cli check odd.onnx --format csv", "opscope-cli check odd.onnx --format json",
              "opscope-cli info odd.onnx --output none", "opscope-cli convert odd.onnx -o odd.daq",
              "opscope-cli convert spare.onnx -o spare.daq --report r.json; cat r.json",
              "opscope-cli fix spare.onnx -o lean.onnx --report r.json; cat r.json",
              "opscope-cli draw odd.onnx -o odd.svg; cat odd.svg",
              "opscope-cli draw odd.onnx -o odd.json; cat odd.json", "onnx2daq odd.onnx odd.daq"})
            QTest::newRow(command) << command;
    }

    void oddCharactersAreSpeltOut() {
        QFETCH(QString, command);
        const ProgramRun run = m_here.run(command);
        const QString said = QString::fromUtf8(run.out + run.err);
        QVERIFY2(said.contains("\\u202etxet"), qPrintable(said));
        for (const char16_t* raw : {u"a\nerror", u"a\n  error", u"\x1b", u"\u009b", u"\u202e"})
            QVERIFY2(!said.contains(QStringView(raw)), qPrintable(said));
    }

    void eachCauseHasOneLine() {
        for (const char* command : {"opscope-cli convert odd.onnx -o odd.daq", "onnx2daq odd.onnx odd.daq"}) {
            const QByteArray said = m_here.run(command).err;
            QVERIFY2(said.contains("cannot be converted") && said.contains("a\\x0aerror"), said);
            QVERIFY2(!said.contains(".\\x0a"), said);
        }
    }

    void jsonGivesTheNameBack() {
        const QByteArray report = m_here.run("opscope-cli check odd.onnx --format json").out;
        QCOMPARE(QJsonDocument::fromJson(report)["nodes"][0]["name"].toString(), oddName);
    }
};

QTEST_GUILESS_MAIN(TextTest)
#include "text_test.moc"
