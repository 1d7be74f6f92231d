// Small files that ask for much: each gets a clear answer from a program that has little memory and time.
#include "common/environment.h"
#include "formats/onnx_files.h"
#include "onnx/read_limits.h"
#include "tensorflow/tensorflow_text.h"

#include <QTest>

using namespace opscope;
using namespace opscope::testing;

namespace {

/// Of address space and of CPU time, which does not depend on what else the machine does.
constexpr const char* caps = "ulimit -v 2000000; ulimit -t 60; ";

Bytes fileOf(const QString& text) {
    return serializeOnnx(textModel(text.toStdString()));
}

Bytes graphOf(const QString& inputs, const QString& constants, const QString& body, const QString& functions = {}) {
    return fileOf(fill("g (%1) => (float[] y) <%2> { %3 } %4", inputs, constants, body, functions));
}

/// `line` for each number below `count`, with %1 as the number and %2 as the next.
QString numbered(const QString& line, int count) {
    QString text;
    for (int index = 0; index < count; ++index)
        text += fill(line, index, index + 1) + '\n';
    return text;
}

/// The function `f0`, which runs `body` from `a` to `b` two to the power of `levels` times.
QString doubling(int levels, const QString& body) {
    const QString head = R"(<domain: "local", opset_import: ["" : 18, "local" : 1]> )";
    return numbered(head + "f%1 (a) => (b) { t = local.f%2(a) b = local.f%2(t) }", levels) + head +
           fill("f%1 (a) => (b) { %2 }", levels, body);
}

Bytes nestedGraphs(int depth) {
    Bytes graph;
    for (int level = 0; level < depth; ++level)
        graph = field(1, field(4, "If") + field(5, field(1, "then_branch") + field(6, graph)));
    return reluFile() + inGraph(graph);
}

Bytes repeated(const Bytes& bytes, int64_t times) {
    return QByteArray::fromStdString(bytes).repeated(times).toStdString();
}

void row(const char* name, const Bytes& file, int exitCode, const char* answer) {
    QTest::newRow(name) << QByteArray::fromStdString(file) << exitCode << QString(answer);
}

void addReadingRows() {
    row("nodes", reluFile() + inGraph(repeated(field(1, ""), maxNodes + 1)), 2, "more than 2000000 nodes");
    row("TensorFlow nodes", repeated(field(1, field(2, "A")), maxNodes + 1), 2, "more than 2000000 nodes");
    row("nesting", nestedGraphs(2000), 2, "nested more than 64 deep");
    row("rank", reluFile() + initializer(tensorHead("w", ElementType::Float32, Dims(100'000, 1))), 2,
        "the limit is 64");
    row("TensorFlow rank", placeholder("x", Dims(1000, 1)).toStdString(), 2, "the limit is 64");
    row("TensorFlow splat", floats("w", {1 << 20, 1 << 20}, "1").toStdString(), 2, "which is the limit");
    row("TensorFlow splat within the limit",
        (placeholder("x", {1}) + floats("w", {1 << 30, 8}, "1") + node("y", "Add", "x,w")).toStdString(), 1, "2^29");
}

void addAnalysisRows() {
    row("function expansion", graphOf("float[1] x", "", "y = local.f0(x)", doubling(40, "b = Relu(a)")), 2,
        "more than 1000000 nodes");
    row("recursion", graphOf("float[1] x", "", "y = local.f0(x)", doubling(0, "b = local.f0(a)")), 2, "calls itself");
    row("inferred rank", graphOf("float[1] x, int64[1000000000] s", "", "y = Reshape(x, s)"), 1, "the limit is 64");
    row("splat", graphOf("float[1] x", "int64[2] s = {1000000, 1000000}", "w = ConstantOfShape(s) y = Add(x, w)"), 1,
        "2^29");
    row("folded range",
        graphOf("float[1] x", "float a = {0}, float b = {1e12}, float c = {1}", "w = Range(a, b, c) y = Add(x, w)"), 1,
        "2^29");
}

void addConversionRows() {
    const QString image = "float[1, 1, 8, 8] x";
    row("dilation", graphOf(image, "int64[4] s = {1, 1, 16384, 16384}", R"(w = ConstantOfShape(s)
            y = Conv<dilations = [16777216, 16777216], auto_pad = "SAME_UPPER">(x, w))"),
        1, "slices");
    row("pool", graphOf("float[1, 4194304, 1, 1] x", "", R"(y = LpPool<kernel_shape = [16777216, 16777216],
            auto_pad = "SAME_UPPER">(x))"),
        1, "2^29");
    row("tile", graphOf(image, "int64[4] r = {1, 1, 1, 2000000}", "y = Tile(x, r)"), 1, "slices");
    row("resize",
        graphOf("float[1, 1, 1, 999983] x", "int64[4] s = {1, 1, 1, 14414400}",
                R"(y = Resize<mode = "linear">(x, , , s))"),
        1, "slices");
    row("long setting",
        graphOf(image, "int64[1] n = {200000000}, int64[1] s = {0}",
                "e = ConstantOfShape<value = int64[1] {1}>(n) y = Slice(x, s, e)"),
        1, "the limit is 65536");
    row("many long axes",
        graphOf("float[16000000] x", "", "y = local.f0(x)",
                doubling(12, "p = Constant<value_ints = [1, -1]>() b = Pad(a, p)")),
        1, "too much work");
    row("many pools along a long axis",
        graphOf("float[1, 1, 2, 16000000] x", "", "y = local.f0(x)",
                doubling(10, "m = MaxPool<kernel_shape = [1, 2]>(a) b = AveragePool<kernel_shape = [1, 2]>(m)")),
        0, "");
    row("many averages that count padding",
        graphOf("float[1, 1, 1, 16000000] x", "", "y = local.f0(x)",
                doubling(10, "b = AveragePool<kernel_shape = [1, 2], pads = [0, 1, 0, 0], count_include_pad = 1>(a)")),
        1, "too much work");
    row("many wide joins",
        graphOf("float[1, 1] x", "", "y = local.f0(x)",
                doubling(14, "r = Constant<value_ints = [1, 16000]>() t = Tile(a, r) b = ReduceMean(t)")),
        1, "too much work");
    row("many phases and groups",
        graphOf("float[1, 8192, 1, 1] x", "int64[4] s = {8192, 1, 64, 64}",
                "w = ConstantOfShape(s) y = ConvTranspose<group = 4096, strides = [64, 64]>(x, w)"),
        1, "too much work");
    row("long sum of constants",
        graphOf("float[2] x", "float[2] w = {1, 2}", "y = Sum(" + QString("w, ").repeated(50'000) + "x)"), 0, "");
    row("long chain of constants",
        graphOf("float[2048] x", "float a = {0}, float b = {2048}, float c = {1}",
                "v0 = Range(a, b, c)" + numbered("v%2 = Add(v%1, c)", 30'000) + "y = Add(x, v30000)"),
        0, "");
    row("constant that is used twice at each link",
        graphOf("float[2048] x", "float a = {0}, float b = {2048}, float c = {1}",
                "v0 = Range(a, b, c)" + numbered("v%2 = Add(v%1, v%1)", 400) + "y = Add(x, v400)"),
        0, "");
}

} // namespace

class LimitsTest : public QObject {
    Q_OBJECT

private slots:
    void answersUnderCaps_data() {
        QTest::addColumn<QByteArray>("file");
        QTest::addColumn<int>("exitCode");
        QTest::addColumn<QString>("answer");
        addReadingRows();
        addAnalysisRows();
        addConversionRows();
    }

    void answersUnderCaps() {
        QFETCH(QByteArray, file);
        QFETCH(int, exitCode);
        QFETCH(QString, answer);
        const Folder folder;
        const ProgramRun run =
            runProgram("/bin/sh", {"-c", caps + QString(R"(exec "$0" convert "$1" -o "$2" --no-verify)"),
                                   programPath("opscope-cli"), folder.put("model", file.toStdString()),
                                   folder.filePath("out.daq")});
        const QString said = run.out + run.err;
        QVERIFY2(run.exitCode == exitCode && said.contains(answer),
                 qPrintable(fill("exit code %1: %2", run.exitCode, said.left(1000))));
        QCOMPARE(QFile::exists(folder.filePath("out.daq")), exitCode == 0);
    }
};

QTEST_GUILESS_MAIN(LimitsTest)
#include "limits_test.moc"
