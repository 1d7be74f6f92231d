// Reading and writing .daq files and quantization tables, whole and damaged.
#include "base/data_file.h"
#include "base/error.h"
#include "common/environment.h"
#include "common/replace_file.h"
#include "formats/daq/daq_model.h"
#include "formats/daq/daq_reader.h"
#include "formats/daq/quantization_table.h"
#include "formats/formats.h"
#include "sketch.h"

#include <QDir>
#include <QRandomGenerator>
#include <QTemporaryDir>
#include <QTest>

using namespace opscope;
using namespace opscope::daq;
using namespace opscope::testing;
using enum LayerType;

class FileTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;
    QString m_path = m_folder.filePath("模型 1.DAQ");

    ProgramFile read() const { return readProgram(std::make_shared<const DataFile>(m_path)); }

    /// Not replaceFile, which waits for the disk.
    void put(const QByteArray& content) const {
        QFile file(m_path);
        QVERIFY(file.open(QIODevice::WriteOnly) && file.write(content) == content.size());
    }

    static Sketch smallNetwork() {
        Sketch s;
        const OperandId conv = s.add({Conv2d, {s.input({2, 4, 4, 2}), s.weight({3, 2, 2, 2}), s.weight({3})}});
        const OperandId both = s.add({.type = Concatenation, .inputs = {conv, conv}, .axis = 3});
        const OperandId wide = s.add({.type = BatchToSpace, .inputs = {both}, .blockSizes = {1, 2}});
        s.add({.type = StridedSlice,
               .inputs = {wide},
               .starts = {0, 0, 0, 0},
               .ends = {1, 3, 6, 6},
               .strides = {1, 1, 2, 1}});
        return s;
    }

private slots:
    void keepsEveryWeightAndLeavesItOnDisk() {
        Sketch sketch;
        sketch.bytes({7}, {0.5, 3}); // Leaves the next one to be aligned.
        OperandId last = sketch.input({1, 600});
        for (int i = 0; i < 5; ++i) // Enough for both threads.
            last = sketch.add({FullyConnected, {last, sketch.weight({600, 600}), sketch.weight({600})}});
        sketch.save(m_path);

        const ProgramFile file = read();
        QVERIFY(file.violations(oldestApi).empty());
        QCOMPARE(countMacs(file.program), 5 * 600 * 600);
        for (const Operand& written : sketch.program.operands) {
            const auto found = std::ranges::find(file.program.operands, written.name, &Operand::name);
            QVERIFY(found != file.program.operands.end());
            QCOMPARE(found->shape, written.shape);
            QVERIFY(found->quantization == written.quantization);
            QVERIFY(!written.data || (found->data->fileRange() && found->data->bytes() == written.data->bytes()));
        }
    }

    void aWeightThatFailsLeavesTheOldFile() {
        put("old");
        Sketch sketch = smallNetwork();
        sketch.program.operands[1].data =
            Tensor::deferredFloats({3, 2, 2, 2}, [](std::span<float>) { throw Error("gone"); });
        QVERIFY_THROWS_EXCEPTION(Error, sketch.save(m_path));
        QCOMPARE(fileContent(m_path), "old");
        QCOMPARE(QDir(m_folder.path()).entryList(QDir::Files | QDir::Hidden).size(), 1);
    }

    void refusesTwoGibibytesBeforeEvaluatingThem() {
        Sketch sketch = smallNetwork();
        const Dims shape = {1 << 28};
        const Tensor never = Tensor::deferredFloats(shape, [](std::span<float>) { qFatal("evaluated"); });
        sketch.program.operands.push_back({.name = "a", .shape = shape, .data = never});
        sketch.program.operands.push_back({.name = "b", .shape = shape, .data = never});
        QVERIFY_THROWS_EXCEPTION(Error, sketch.save(m_path));
    }

    void opensAsAModel() {
        smallNetwork().save(m_path);
        const SourceModel source = readModel(m_path);
        QCOMPARE(source.model.format.name, "daq");
        QCOMPARE(source.warnings, QStringList());
        QCOMPARE(source.model.metadata, (Metadata{{"minimum API level", "28"}}));
        const Graph& graph = source.model.main();
        QCOMPARE(graph.nodes.at(0).op, "CONV_2D");
        QCOMPARE(*graph.values[graph.outputs.at(0)].type.dims(), (Dims{1, 3, 3, 6}));
    }

    void refusesEveryTruncation() {
        smallNetwork().save(m_path);
        const QByteArray whole = fileContent(m_path);
        for (qsizetype size = 0; size < whole.size(); ++size) {
            put(whole.left(size));
            QVERIFY_THROWS_EXCEPTION(Error, read());
        }
    }

    void damageIsAnErrorOrABrokenRuleButNoCrash() {
        smallNetwork().save(m_path);
        const QByteArray whole = fileContent(m_path);
        QRandomGenerator random(1);
        int refused = 0;
        int broken = 0;
        for (int round = 0; round < 1000; ++round) {
            QByteArray damaged = whole;
            damaged[random.bounded(whole.size())] = static_cast<char>(random.generate());
            put(damaged);
            try {
                const ProgramFile file = read();
                broken += !file.violations(newestApi).empty();
                QVERIFY(daqToOnnx(file.program).main().nodes.size() >= file.program.layers.size());
            } catch (const Error&) {
                ++refused;
            }
        }
        QVERIFY(refused > 0 && broken > 0);
    }

    void readsATableHoweverItWasSaved_data() {
        QTest::addColumn<QByteArray>("text");
        const QByteArray clean = "x 1 0.5 1 128 quant8_asymm\nw 1 0.25 1 3 quant8_asymm\nb -2 x w 0 int32\n";
        QTest::newRow("clean") << clean;
        QTest::newRow("byte-order mark") << "\xEF\xBB\xBF" + clean;
        QTest::newRow("CRLF") << QByteArray(clean).replace("\n", "\r\n");
        QTest::newRow("tabs") << QByteArray(clean).replace(" ", "\t ");
        QTest::newRow("blank lines") << "\n" + QByteArray(clean).replace("\n", " \n\n");
        QTest::newRow("no last newline") << clean.trimmed();
    }

    void readsATableHoweverItWasSaved() {
        QFETCH(QByteArray, text);
        put(text);
        const QuantizationTable table = readQuantizationTable(m_path);
        QCOMPARE(table.size(), 3U);
        QCOMPARE(table.at("x").quantization, (QuantParams{0.5, 128}));
        QCOMPARE(table.at("b").quantization, (QuantParams{0.125, 0}));
        QCOMPARE(table.at("b").type, ElementType::Int32);
    }

    void namesWhatIsWrongWithATable_data() {
        QTest::addColumn<QByteArray>("line");
        QTest::addColumn<QString>("words");
        const auto row = [](const char* line, const char* words) { QTest::newRow(line) << QByteArray(line) << words; };
        row("y 1 0,5 1 0 quant8_asymm", "`0,5`");
        row("y 1 0.5 1 256 quant8_asymm", "`256`");
        row("y 2 0.5 0.5 0 int32", "`2`");
        row("y -2 x nothing 0 int32", "`nothing`");
        row("y 1 0.5 1 0 int8", "`int8`");
        row("y 1 0.5 1", "the end of the line");
        row("x 1 0.5 0 int32", "already");
        row("dequantize after: x", "DEQUANTIZE");
    }

    void namesWhatIsWrongWithATable() {
        QFETCH(QByteArray, line);
        QFETCH(QString, words);
        put("x 1 0.5 1 128 quant8_asymm\n" + line);
        try {
            readQuantizationTable(m_path);
            QFAIL("the table was read");
        } catch (const Error& error) {
            QVERIFY2(error.message().contains("line 2") && error.message().contains(words), error.what());
        }
    }
};

QTEST_GUILESS_MAIN(FileTest)
#include "file_test.moc"
