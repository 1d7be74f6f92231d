// What the reader makes of each way in which a .tflite can say something, and of a damaged one.
#include "base/error.h"
#include "common/environment.h"
#include "common/source_path.h"
#include "formats/formats.h"
#include "formats/tflite/dialect.h"
#include "jobs/open.h"

#include <QFile>
#include <QTemporaryDir>
#include <QTest>

using namespace opscope;
using namespace opscope::testing;
using namespace opscope::tflite;

namespace {

/// `y = ADD(x, w)`. Each member is a part of the JSON that flatc turns into the file.
struct LiteJson {
    QString code = "builtin_code: 0";
    QString x = R"(name: "x", shape: [4])";
    QString w = R"(name: "w", shape: [4], type: INT8, buffer: 1)";
    QString op = "inputs: [0, 1], outputs: [2]";
    QString buffer = "data: [1, 2, 3, 4]";
    QString moreGraphs;
    QString more;
    QByteArray behind; ///< From byte 4096 on.
};

void writeBytes(const QString& path, const QByteArray& bytes) {
    QFile file(path);
    QVERIFY(file.open(QIODevice::WriteOnly));
    QCOMPARE(file.write(bytes), bytes.size());
}

/// Empty if the file opens.
QString refusalOf(const QString& path) {
    try {
        openDocument(path);
        return {};
    } catch (const Error& error) {
        return error.message();
    }
}

} // namespace

class LiteRtReaderTest : public QObject {
    Q_OBJECT

    QString fileOf(const LiteJson& parts) {
        const QString stem = m_folder.filePath(QString::number(++m_files));
        writeBytes(stem + ".json",
                   QString(R"({version: 3, operator_codes: [{%1}], buffers: [{}, {%5}], subgraphs: [
                       {tensors: [{%2}, {%3}, {name: "y", shape: [4]}], inputs: [0], outputs: [2], operators: [{%4}]},
                       %6], %7})")
                       .arg(parts.code, parts.x, parts.w, parts.op, parts.buffer, parts.moreGraphs, parts.more)
                       .toUtf8());
        const ProgramRun run = runProgram(
            OPSCOPE_FLATC, {"-b", "-o", m_folder.path(), sourcePath("core/formats/tflite/tflite.fbs"), stem + ".json"});
        if (run.exitCode != 0)
            qFatal("%s", (run.out + run.err).constData());

        const QByteArray tables = fileContent(stem + ".bin");
        writeBytes(stem + ".model", parts.behind.isEmpty() ? tables : tables.leftJustified(4096, '\0') + parts.behind);
        return stem + ".model";
    }

    Model modelOf(const LiteJson& parts) { return readModel(fileOf(parts)).model; }
    Tensor weightsOf(const LiteJson& parts) { return modelOf(parts).main().values[1].constant.value(); }

    QTemporaryDir m_folder;
    int m_files = 0;

private slots:
    void theOperatorIsTheLargerOfTwoCodes() {
        QCOMPARE(modelOf({.code = "deprecated_builtin_code: 18"}).main().nodes[0].op, "MUL");
        QCOMPARE(modelOf({.code = "deprecated_builtin_code: 127, builtin_code: 150"}).main().nodes[0].op, "GELU");
        const Node future = modelOf({.code = "builtin_code: 999, version: 7"}).main().nodes[0];
        QCOMPARE(future.op, "BUILTIN_999");
        QCOMPARE(future.opset, 7);
    }

    void optionsHaveTheirNamesAndDefaults() {
        const Node node = modelOf({.code = "builtin_code: 3", .op = R"(inputs: [0, 1, -1], outputs: [2],
            builtin_options_type: Conv2DOptions, builtin_options: {stride_w: 2, fused_activation_function: RELU6})"})
                              .main()
                              .nodes[0];
        QCOMPARE(node.intOr("stride_w", -1), 2);
        QCOMPARE(node.intOr("stride_h", -1), 0);
        QCOMPARE(node.intOr("dilation_h_factor", -1), 1);
        QCOMPARE(node.stringOr("padding", ""), "SAME");
        QCOMPARE(node.stringOr("fused_activation_function", ""), "RELU6");
        QCOMPARE(node.inputs, (std::vector<ValueId>{0, 1, noId}));
    }

    void aCustomOperatorShowsItsMap() {
        // The FlexBuffer {"a": 7}.
        const Node node =
            modelOf({.code = R"(builtin_code: 32, custom_code: "Mine")",
                     .op = "inputs: [0], outputs: [2], custom_options: [97, 0, 1, 3, 1, 1, 1, 7, 4, 2, 36, 1]"})
                .main()
                .nodes[0];
        QVERIFY(isCustom(node));
        QCOMPARE(node.op, "Mine");
        QCOMPARE(node.intOr("a", 0), 7);
    }

    void aPortKeepsANameThatIsRepeated() {
        const Graph graph = modelOf({.x = "shape: [4]", .w = R"(name: "y", shape: [1], buffer: 1)"}).main();
        QCOMPARE(graph.values[0].name, "tensor_0");
        QVERIFY(graph.values[1].name.starts_with("y_"));
        QCOMPARE(graph.values[2].name, "y");
    }

    void aSizeIsOpenIfItsSignatureSaysSo() {
        const Value x = modelOf({.x = "shape: [1, 4], shape_signature: [-1, 4]"}).main().values[0];
        QVERIFY(!x.type.shape->front().isKnown());
        QCOMPARE(statedDims(x), (Dims{1, 4}));
    }

    void anEmptyBufferMakesNoConstant() { QVERIFY(!modelOf({.buffer = "data: []"}).main().values[1].constant); }

    void scalesLieAlongTheirAxis() {
        const auto along = [this](int axis) {
            return readModel(fileOf({.w = QString(R"(shape: [1, 4], type: INT8, buffer: 1, quantization:
                {scale: [1, 2, 3, 4], zero_point: [0, 0, 0, 5], quantized_dimension: %1})")
                                              .arg(axis)}));
        };
        const SourceModel source = along(1);
        QVERIFY(*source.model.main().values[1].quantization == (Quantization{{1, 2, 3, 4}, {0, 0, 0, 5}, 1}));
        QVERIFY(source.warnings.isEmpty());
        QVERIFY(along(3).warnings.join(' ').contains("axis 3"));
    }

    void weightsMayBePackedOrSparse() {
        QCOMPARE(weightsOf({.w = "shape: [3], type: INT4, buffer: 1", .buffer = "data: [241, 7]"}).ints(),
                 (Dims{1, -1, 7}));
        QCOMPARE(weightsOf({.w = R"(shape: [2, 3], type: INT8, buffer: 1, sparsity: {traversal_order: [0, 1],
            dim_metadata: [{format: DENSE, dense_size: 2}, {format: SPARSE_CSR,
                array_segments_type: Int32Vector, array_segments: {values: [0, 1, 3]},
                array_indices_type: Uint8Vector, array_indices: {values: [2, 0, 1]}}]})",
                            .buffer = "data: [5, 6, 7]"})
                     .ints(),
                 (Dims{0, 0, 5, 6, 7, 0}));
    }

    void stringsAreSplitAtTheirOffsets() {
        QCOMPARE(weightsOf({.w = "shape: [2], type: STRING, buffer: 1",
                            .buffer = "data: [2, 0, 0, 0, 16, 0, 0, 0, 17, 0, 0, 0, 19, 0, 0, 0, 97, 98, 99]"})
                     .strings(),
                 (std::vector<std::string>{"a", "bc"}));
    }

    void weightsBehindTheTablesStayOnDisk() {
        const Tensor weights = weightsOf({.w = "shape: [5000], type: INT8, buffer: 1",
                                          .buffer = "offset: 4097, size: 5000",
                                          .behind = '\1' + QByteArray(5000, '\2')});
        QCOMPARE(weights.fileRange()->offset, 4097);
        QCOMPARE(weights.ints(), Dims(5000, 2));
    }

    void weightsMayBeInAnotherFile() {
        const LiteJson parts{.w = "shape: [2], type: INT8, external_buffer: 9",
                             .more = R"(external_buffer_groups: [{name: "weights"}],
                                        external_buffers: [{id: 9, group: 0, offset: 1, length: 2}])"};
        QVERIFY(readModel(fileOf(parts)).warnings.join(' ').contains("`weights`, which is missing"));
        writeBytes(m_folder.filePath("weights"), "\1\2\3");
        QCOMPARE(weightsOf(parts).ints(), (Dims{2, 3}));
    }

    void aSignatureMayBeTakenAsTheModel() {
        const QString path = fileOf({.moreGraphs = R"({tensors: [{name: "a", shape: [1, 2], shape_signature: [1, -1]},
                                         {name: "b"}], inputs: [0], outputs: [1],
                                         operators: [{inputs: [0, 0], outputs: [1]}]})",
                                     .more = R"(signature_defs: [{signature_key: "twice", subgraph_index: 1,
                                         inputs: [{name: "given", tensor_index: 0}]}])"});
        const auto document =
            openDocument(path, {.inputShapes = {{"given", {1, 7}}}, .sideFiles = {{"signature", "twice"}}});
        QCOMPARE(document->source->main().values[1].name, "b");
        QCOMPARE(document->typeOf({mainGraph, 1}).dims(), (Dims{1, 7}));
        QVERIFY_THROWS_EXCEPTION(Error, openDocument(path, {.sideFiles = {{"signature", "thrice"}}}));
    }

    void aFaultIsNamed_data() {
        QTest::addColumn<QString>("path");
        QTest::addColumn<QString>("words");
        const auto row = [this](const char* words, const LiteJson& parts) {
            QTest::newRow(words) << fileOf(parts) << words;
        };
        const auto calling = [](int graph) {
            return LiteJson{.code = "builtin_code: 129",
                            .op = QString("builtin_options_type: CallOnceOptions, builtin_options: "
                                          "{init_subgraph_index: %1}")
                                      .arg(graph)};
        };
        row("names tensor 3", {.op = "inputs: [0, 3], outputs: [2]"});
        row("operator code 1", {.op = "opcode_index: 1"});
        row("names buffer 2", {.w = "shape: [4], buffer: 2"});
        row("needs 16 bytes", {.w = "shape: [4], buffer: 1"});
        row("cut short", {.buffer = "offset: 4096, size: 4"});
        row("calls subgraph 4", calling(4));
        row("in a circle", calling(0));
        row("names subgraph 2", {.more = "signature_defs: [{subgraph_index: 2}]"});
    }

    void aFaultIsNamed() {
        QFETCH(QString, path);
        QFETCH(QString, words);
        const QString message = refusalOf(path);
        QVERIFY2(message.contains(path) && message.contains(words), qPrintable(message));
    }

    void aFileThatIsCutShortIsRefused() {
        const QByteArray whole = fileContent(fileOf({}));
        const QString path = m_folder.filePath("short.tflite");
        // The last few bytes may be padding.
        for (qsizetype size = 8; size < whole.size() - 8; ++size) {
            writeBytes(path, whole.first(size));
            QVERIFY2(refusalOf(path).contains("damaged or cut short"), qPrintable(QString::number(size)));
        }
    }
};

QTEST_GUILESS_MAIN(LiteRtReaderTest)
#include "reader_test.moc"
