// Runs the fuzzer's entries on what it once found, and on a few seeded mutations of its seeds.
#include "common/environment.h"
#include "formats/onnx_files.h"
#include "fuzz/entries.h"

#include <QDir>
#include <QGuiApplication>
#include <QTest>

using namespace opscope;
using namespace opscope::testing;

namespace {

int mutationsPerEntry() {
    const int wanted = qEnvironmentVariableIntValue("OPSCOPE_MUTATIONS");
    return wanted > 0 ? wanted : 200;
}

struct Finding {
    const char* name;
    int opset;
    const char* inputs;
    const char* constants;
    const char* body;
};

/// Each opens. It once crashed, overflowed, or gave a daq that broke a rule of the runtime.
const auto findings = std::to_array<Finding>({
    {"the area of a dilated window", 19, "float[1,1,8,8] x", "int64[4] s = {1, 1, 512, 512}",
     R"(w = ConstantOfShape(s) y = Conv<dilations = [16777216, 16777216], auto_pad = "SAME_UPPER">(x, w))"},
    {"the last cell of a long axis", 19, "float[16777220] x", "int64[1] s = {2}",
     R"(y = Resize<coordinate_transformation_mode = "align_corners">(x, , , s))"},
});

} // namespace

class ReplayTest : public QObject {
    Q_OBJECT

private slots:
    void survivesFindings_data() {
        QTest::addColumn<QString>("text");
        for (const Finding& each : findings)
            QTest::newRow(each.name) << fill(
                R"(<ir_version: 10, opset_import: ["" : %1]> g (%2) => (float[] y) <%3> { %4 })", each.opset,
                each.inputs, each.constants, each.body);
    }

    void survivesFindings() {
        QFETCH(QString, text);
        const Bytes file = serializeOnnx(parseOnnxText(text.toStdString()));
        QVERIFY(fuzz::isAccepted(*fuzz::findEntry("onnx"), QByteArray::fromStdString(file)));
    }

    void survivesDamagedFindings_data() {
        QTest::addColumn<Bytes>("file");
        QTest::newRow("strings that are too few")
            << serializeOnnx(textModel("g (string[2] x) => (bool[2] y) { y = Equal(x, w) }")) +
                   initializer(tensorHead("w", ElementType::String, {2}) + field(6, "one"));
    }

    void survivesDamagedFindings() {
        QFETCH(Bytes, file);
        for (const char* entry : {"onnx", "outputs"})
            QVERIFY(fuzz::isAccepted(*fuzz::findEntry(entry), QByteArray::fromStdString(file)));
    }

    void survivesMutations_data() {
        SKIP_WITHOUT_PYTHON();
        qputenv("OPSCOPE_BIN", programPath("").toUtf8());
        const ProgramRun run = runProgram(pythonPath(), {OPSCOPE_FUZZ_DIR "/seeds.py", m_seeds.path()});
        QVERIFY2(run.exitCode == 0, run.err);
        QTest::addColumn<QString>("name");
        for (const fuzz::Entry& entry : fuzz::entries())
            QTest::newRow(qPrintable(toText(entry.name))) << toText(entry.name);
    }

    /// Both outcomes must occur, or the mutations would not be testing what lies behind the reader, or the reader.
    void survivesMutations() {
        QFETCH(QString, name);
        const fuzz::Entry& entry = *fuzz::findEntry(name.toStdString());
        const QFileInfoList seeds = QDir(m_seeds.filePath(name)).entryInfoList(QDir::Files, QDir::Name);
        QVERIFY(!seeds.isEmpty());
        std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): every run must try the same files.
        int accepted = 0;
        for (int round = 0; round < mutationsPerEntry(); ++round) {
            const QByteArray seed = fileContent(seeds[random() % seeds.size()].filePath());
            accepted += fuzz::isAccepted(entry, fuzz::mutated(seed, entry.encoding, random));
        }
        QVERIFY2(accepted > 0 && accepted < mutationsPerEntry(), qPrintable(toText(accepted)));
    }

private:
    QTemporaryDir m_seeds;
};

QTEST_MAIN(ReplayTest)
#include "replay_test.moc"
