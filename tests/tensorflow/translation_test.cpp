#include "base/data_file.h"
#include "common/environment.h"
#include "common/run_model.h"
#include "formats/daq/daq_target.h"
#include "formats/daq/runnable_program.h"
#include "formats/known_targets.h"
#include "formats/onnx_files.h"
#include "formats/tensorflow/tensorflow_frontend.h"
#include "render/picture.h"
#include "run/npy_file.h"
#include "run/verifier.h"
#include "targets/assessment.h"
#include "tensorflow/tensorflow_text.h"

#include <QTemporaryFile>
#include <QTest>

#include <cmath>

using namespace opscope;
using namespace opscope::testing;

namespace {

constexpr double tolerance = 1e-4;
constexpr int api = 29;

QString blockers(const Assessment& assessment) {
    QStringList lines;
    for (const Finding& finding : assessment.findings) {
        if (finding.verdict.blocks())
            lines << toText(finding.op) + ": " + finding.verdict.reason;
    }
    for (const Problem& problem : assessment.problems)
        lines << problem.reason;
    return lines.join('\n');
}

Verdict verdictOf(const Document& document, const std::string& name, const char* target = "daq") {
    const std::vector<Node>& nodes = document.source->main().nodes;
    const auto id = static_cast<NodeId>(std::ranges::find(nodes, name, &Node::name) - nodes.begin());
    return assess(document, findTarget(target)).verdicts.ofGraph(mainGraph).at(id);
}

int64_t countOf(const Document& document, const char* op) {
    return std::ranges::count(document.working.main().nodes, op, &Node::op);
}

QString window(const QString& padding, const QString& strides = "1,1,1,1") {
    return attr("padding", "s: '" + padding + "'") + intsAttr("strides", strides);
}

QString flag(const QString& name) {
    return attr(name, "b: true");
}

QString integer(const QString& name, int number) {
    return attr(name, "i: " + QString::number(number));
}

} // namespace

class TensorFlowTest : public QObject {
    Q_OBJECT

    Folder m_folder;
    Runner m_runner;

    Document open(const QString& text, const ModelOptions& options = {}) const {
        return tf::analyzeTensorFlow(readModel(m_folder.put("graph.pbtxt", text.toStdString())).model, options);
    }

    /// The saved translation passes ONNX's checker, and ONNX Runtime computes the trial with it.
    void compareAsOnnx(const Document& document, const Trial& trial) {
        const QString path = m_folder.filePath("translation.onnx");
        writeOnnx(document.working, path);
        QCOMPARE(readModel(path).warnings.join('\n') + document.warnings.join('\n'), "");
        Tensor result;
        QCOMPARE(errorOf([&] { result = runFile(m_runner, path, document.working, trial.inputs).at(0); }), "no error");
        QCOMPARE(toText(result.dims()), toText(trial.outputs[0].dims()));
        const std::vector<float> got = result.floats();
        const std::vector<float> expected = trial.outputs[0].floats();
        const float largest = std::abs(std::ranges::max(expected, {}, [](float each) { return std::abs(each); }));
        for (size_t i = 0; i < got.size(); ++i)
            QVERIFY2(std::abs(got[i] - expected[i]) <= tolerance * largest,
                     qPrintable(fill("element %1 is %2, not %3", i, double(got[i]), double(expected[i]))));
    }

    void compareAsOnnxAndDaq(const Document& document, const Trial& trial) {
        const Lowering lowering = lowerToDaq(document, api);
        compareAsOnnx(document, trial);
        QCOMPARE(blockers(assess(document, findTarget("daq"), daqJudgement(document, api, lowering))), "");
        const Verification checked =
            verifyProgram(document, lowering.program, {.tolerance = tolerance, .recorded = {trial}});
        QVERIFY2(checked.outcome == Verification::Outcome::Checked, qPrintable(checked.message));
    }

    static void compareAsTflite(const Document& document, const Trial& trial) {
        const Target target = findTarget("litert");
        const LoweredModel lowered = target.exporter->lower(document, {}, {});
        QTemporaryFile file;
        QVERIFY(lowered.write && file.open());
        lowered.write(file, {});
        const Verification checked = target.exporter->read(std::make_shared<const DataFile>(file.fileName()))
                                         .verify(document, {}, {.tolerance = tolerance, .recorded = {trial}}, {});
        QVERIFY2(checked.outcome == Verification::Outcome::Checked, qPrintable(checked.message));
    }

private slots:
    void reproducesRecordings_data() {
        SKIP_WITHOUT_SHARED();
        QTest::addColumn<QStringList>("columns");
        const QStringList lines =
            QString(fileContent(sharedPath("data/tensorflow/cases.tsv"))).split('\n', Qt::SkipEmptyParts);
        for (const QString& line : lines.mid(1)) {
            const QStringList columns = line.split('\t');
            QTest::newRow(qPrintable(columns[0] + ".pb")) << columns;
            if (columns[0] == "keras_cnn") {
                QTest::newRow("keras_cnn.pbtxt") << columns;
                QTest::newRow("keras_cnn.savedmodel") << columns;
            }
        }
    }

    void reproducesRecordings() {
        QFETCH(QStringList, columns);
        const QString file = QTest::currentDataTag();
        const QString folder = sharedPath("data/tensorflow/");
        const Trial trial{{readNpy(folder + '/' + columns[0] + ".in.npy")},
                          {readNpy(folder + '/' + columns[0] + ".out.npy")}};
        const SourceModel source = readModel(folder + '/' + file);
        QCOMPARE(source.warnings, QStringList());
        ModelOptions options{{{columns[1].toStdString(), trial.inputs[0].dims()}}, {columns[4].toStdString()}};
        if (file.endsWith("savedmodel"))
            options = {};
        const Document document = tf::analyzeTensorFlow(source.model, options);
        const Assessment assessment = assess(document, findTarget("daq"));
        QVERIFY(Picture(document, assessment).svg().contains(">Placeholder<"));

        if (QStringList{"while_loop_v1", "function_library", "trained_kws_crnn"}.contains(columns[0])) {
            QVERIFY(assessment.count(Status::Unsupported) > 0);
            VERIFY_MENTIONS(blockers(assessment), "belongs to a loop");
            return;
        }
        compareAsOnnxAndDaq(document, trial);
        compareAsTflite(document, trial);
        if (columns[1] != "input:0")
            return;
        // With the inputs and outputs as guessed, and the batch size left open, as `fix` leaves it.
        compareAsOnnx(tf::analyzeTensorFlow(source.model, {.keepSymbolicBatch = true}), trial);
    }

    /// The input `x` counts from 0. Each result was worked out from TensorFlow's definition of the operator.
    void translatesOperators_data() {
        QTest::addColumn<Dims>("inputDims");
        QTest::addColumn<QString>("nodes");
        QTest::addColumn<Dims>("dims");
        QTest::addColumn<std::vector<float>>("expected");
        const auto row = [](const char* name, const Dims& inputDims, const QString& nodes, const Dims& dims,
                            const std::vector<float>& expected) {
            QTest::newRow(name) << inputDims << nodes << dims << expected;
        };
        const Dims line = {1, 1, 4, 1};
        const QString pair = floats("w", {1, 2, 1, 1}, "1, 10");
        const QString nchw = attr("data_format", "s: 'NCHW'");
        row("SAME pads after", line, pair + node("y", "Conv2D", "x,w", window("SAME")), line, {10, 21, 32, 3});
        row("dilated SAME", line, pair + node("y", "Conv2D", "x,w", window("SAME") + intsAttr("dilations", "1,1,2,1")),
            line, {10, 20, 31, 2});
        row("explicit NCHW", {1, 1, 1, 4},
            pair + node("y", "Conv2D", "x,w",
                        window("EXPLICIT", "1,1,1,2") + nchw + intsAttr("explicit_paddings", "0,0,0,0,0,0,1,0")),
            {1, 1, 1, 2}, {0, 21});
        row("groups", {1, 1, 1, 4}, floats("w", {1, 1, 2, 2}, "1,2,3,4") + node("y", "Conv2D", "x,w", window("VALID")),
            {1, 1, 1, 2}, {3, 16});
        row("depthwise", {1, 1, 2, 2},
            floats("w", {1, 1, 2, 2}, "1,2,3,4") + node("y", "DepthwiseConv2dNative", "x,w", window("VALID")),
            {1, 1, 2, 4}, {0, 0, 3, 4, 2, 4, 9, 12});
        row("transposed", {1, 1, 2, 1},
            pair + ints("s", {4}, "1,1,5,1") + node("y", "Conv2DBackpropInput", "s,w,x", window("VALID", "1,1,2,1")),
            {1, 1, 5, 1}, {0, 0, 1, 10, 0});
        row("transposed and dilated", {1, 1, 2, 1},
            pair + ints("s", {4}, "1,1,4,1") +
                node("y", "Conv2DBackpropInput", "s,w,x", window("VALID") + intsAttr("dilations", "1,1,2,1")),
            line, {0, 1, 0, 10});
        row("transposed in groups", {1, 1, 1, 2},
            floats("w", {1, 1, 2, 2}, "1,2,3,4") + ints("s", {4}, "1,1,1,4") +
                node("y", "Conv2DBackpropInput", "s,w,x", window("SAME")),
            {1, 1, 1, 4}, {0, 0, 2, 4});
        row("atrous", line,
            pair + ints("b", {2}, "1,2") + ints("p", {2, 2}, "0,0,1,1") + ints("c", {2, 2}, "") +
                node("s", "SpaceToBatchND", "x,b,p") + node("t", "Conv2D", "s,w", window("VALID")) +
                node("y", "BatchToSpaceND", "t,b,c"),
            line, {10, 20, 31, 2});
        row("average", line, node("y", "AvgPool", "x", window("SAME") + intsAttr("ksize", "1,1,2,1")), line,
            {0.5, 1.5, 2.5, 3});
        row("training is the default", {1, 1, 2, 1},
            floats("g", {1}, "2") + node("y", "FusedBatchNormV3", "x,g,g,g,g", attr("epsilon", "f: 0.75")),
            {1, 1, 2, 1}, {1, 3});
        row("LRN", {1, 1, 1, 3}, node("y", "LRN", "x", integer("depth_radius", 1) + attr("beta", "f: 1")), {1, 1, 1, 3},
            {0, 1.0F / 6, 1.0F / 3});
        row("no axes", {2}, ints("a", {0}, "") + node("s", "Sum", "x,a") + node("y", "Neg", "s"), {2}, {0, -1});
        row("all masks", {2, 2, 3},
            ints("b", {4}, "0,0,-1,0") + ints("e", {4}, "0") + ints("s", {4}, "1,1,1,-2") +
                node("y", "StridedSlice", "x,b,e,s",
                     integer("new_axis_mask", 1) + integer("ellipsis_mask", 2) + integer("shrink_axis_mask", 4) +
                         integer("begin_mask", 8) + integer("end_mask", 8)),
            {1, 2, 2}, {5, 3, 11, 9});
        row("rest of a split", {1, 4},
            ints("s", {2}, "1,-1") + ints("a", {}, "-1") + node("p", "SplitV", "x,s,a", integer("num_split", 2)) +
                node("y", "Concat", "a,p:1,p"),
            {1, 4}, {1, 2, 3, 0});
        row("unpack and pack", {2, 2},
            node("u", "Unpack", "x", integer("num", 2)) + node("y", "Pack", "u:1,u", integer("axis", -1)), {2, 2},
            {2, 0, 3, 1});
        row("symmetric", {3}, ints("p", {1, 2}, "2,1") + node("y", "MirrorPad", "x,p", attr("mode", "s: 'SYMMETRIC'")),
            {6}, {1, 0, 0, 1, 2, 2});
        const auto resize = [](const char* op, const QString& flags) {
            return ints("s", {2}, "1,4") + node("y", op, "x,s", flags);
        };
        const Dims three = {1, 1, 3, 1};
        row("bilinear", three, resize("ResizeBilinear", {}), line, {0, 0.75, 1.5, 2});
        row("bilinear corners", three, resize("ResizeBilinear", flag("align_corners")), line,
            {0, 2.0F / 3, 4.0F / 3, 2});
        row("bilinear centres", three, resize("ResizeBilinear", flag("half_pixel_centers")), line,
            {0, 0.625, 1.375, 2});
        row("nearest", three, resize("ResizeNearestNeighbor", {}), line, {0, 0, 1, 2});
        row("nearest centres", three, resize("ResizeNearestNeighbor", flag("half_pixel_centers")), line, {0, 1, 1, 2});
        row("depth to space", {1, 1, 2, 4}, node("y", "DepthToSpace", "x", integer("block_size", 2)), {1, 2, 4, 1},
            {0, 1, 4, 5, 2, 3, 6, 7});
        row("half constant", {2},
            constant("h", "HALF", {2}, "half_val: 15872") +
                node("c", "Cast", "h", attr("SrcT", "type: DT_HALF") + attr("DstT", "type: DT_FLOAT")) +
                node("y", "SquaredDifference", "x,c"),
            {2}, {2.25, 0.25});
        row("shape and fill", {2},
            node("s", "Shape", "x") + floats("v", {}, "3") + node("f", "Fill", "s,v") + node("y", "AddN", "x,f,x"), {2},
            {3, 5});
        row("call", {2},
            node("y", "PartitionedCall", "x", attr("f", "func { name: 'twice' }")) +
                library("twice", node("add", "AddV2", "a,a"), "add:z:0"),
            {2}, {0, 2});
        row("constants on branches", {2},
            constant("p", "BOOL", {}, "bool_val: true") + node("s", "Switch", "p,p") + node("f", "Identity", "s") +
                node("t", "Identity", "s:1") + floats("no", {}, "2").replace("op:", "input: '^f' op:") +
                floats("yes", {}, "3").replace("op:", "input: '^t' op:") + node("m", "Merge", "no,yes") +
                node("y", "Mul", "x,m"),
            {2}, {0, 3});
    }

    void translatesOperators() {
        QFETCH(Dims, inputDims);
        QFETCH(QString, nodes);
        QFETCH(Dims, dims);
        QFETCH(std::vector<float>, expected);
        compareAsOnnxAndDaq(
            open(placeholder("x", inputDims) + nodes),
            {{ramp(elementCount(inputDims)).reshaped(inputDims)}, {Tensor::fromFloats(dims, expected)}});
    }

    void leavesNoTransposesBetweenLayers() {
        const Document document =
            open(placeholder("x", {-1, 8, 8, 4}) + floats("w", {3, 3, 4, 4}, "1,2") + floats("b", {4}, "1,2") +
                 node("c", "Conv2D", "x,w", window("SAME")) + node("d", "BiasAdd", "c,b") + node("r", "Relu6", "d") +
                 node("y", "Conv2D", "r,w", window("SAME")));
        QCOMPARE(countOf(document, "Transpose"), 2);
        QCOMPARE(lowerToDaq(document, api).program.layers.size(), 2);
        QCOMPARE(document.typeOf({mainGraph, document.source->main().findValue("d:0")}).text(), "float32[1, 8, 8, 4]");
        QCOMPARE(document.assumedBatch, std::vector<std::string>{"x:0"});
    }

    void blamesOnlyTheNodeWithoutATranslation() {
        const Document document =
            open(placeholder("x", {1, 4}) + node("odd", "Cholesky", "x") + node("r", "Relu", "odd") +
                 node("y", "MirrorPad", "r,r", attr("mode", "s: 'SYMMETRIC'")));
        for (const char* target : {"daq", "ort-cpu"}) {
            QCOMPARE(verdictOf(document, "odd", target).status, Status::Unsupported);
            VERIFY_MENTIONS(verdictOf(document, "odd", target).reason, "no translation");
            QCOMPARE(assess(document, findTarget(target)).count(Status::Unsupported), 1);
        }
    }

    void cutsAndLeavesTheRestUnused() {
        const QString text = placeholder("x", {1, 4}) + node("odd", "Cholesky", "x") + floats("w", {4}, "1") +
                             node("y", "Mul", "odd,w") + node("after", "Cholesky", "y");
        const Document document = open(text, {{{"odd", {1, 4}}}, {"y"}});
        QVERIFY(assess(document, findTarget("daq")).passes());
        for (const char* name : {"x", "odd", "after"})
            QCOMPARE(verdictOf(document, name).disposition, Disposition::Unused);
        QCOMPARE(verdictOf(document, "w").disposition, Disposition::Folded);
        VERIFY_MENTIONS(errorOf([&] { open(text, {.outputs = {"z"}}); }), "no value named `z`");
    }

    void makesACastImageAFloatInput() {
        const QString cast = placeholder("x", {1, 4}, "UINT8") +
                             node("c", "Cast", "x", attr("SrcT", "type: DT_UINT8") + attr("DstT", "type: DT_FLOAT")) +
                             node("y", "Tanh", "c");
        const Document document = open(cast);
        QVERIFY(assess(document, findTarget("daq")).passes());
        VERIFY_MENTIONS(document.notes.join('\n'), "`x:0` is uint8 and is only cast to float32");
        const Document mixed = open(cast + node("z", "AddV2", "x,x"));
        QCOMPARE(valueNamed(mixed.working.main(), "x:0").type.element, ElementType::UInt8);
    }

    void settlesOddInputs() {
        const Document old = open(placeholder("x", {}) + node("y", "LRN", "x"));
        QCOMPARE(valueNamed(old.working.main(), "x:0").type.shape.value().size(), 4);
        const Document defaulted =
            open(floats("zeros", {1, 4}, "") + node("x", "PlaceholderWithDefault", "zeros", typeAndShape({1, 4})) +
                 node("y", "Tanh", "x"));
        QCOMPARE(defaulted.working.main().inputs.size(), 1);
        QCOMPARE(verdictOf(defaulted, "zeros").disposition, Disposition::Unused);
    }

    void saysHowToFreeze() {
        const Document document = open(placeholder("x", {1, 4}) + node("w", "VariableV2", {}, typeAndShape({4, 2})) +
                                       node("read", "Identity", "w") + node("y", "MatMul", "x,read"));
        VERIFY_MENTIONS(verdictOf(document, "w").remedy(), "convert_variables_to_constants");
        QCOMPARE(verdictOf(document, "y").status, Status::Supported);
        VERIFY_MENTIONS(errorOf([&] { serializeOnnx(document.working); }), "Freeze the graph");
    }

    void refusesWithTheCause_data() {
        QTest::addColumn<QString>("nodes");
        const auto row = [](const char* words, const QString& nodes) { QTest::newRow(words) << nodes; };
        row("`alpha` of the node `y` should be of kind `float`, but is of kind `int`",
            node("y", "LeakyRelu", "x", integer("alpha", 1)));
        row("not a multiple of the filter's `3`",
            floats("w", {1, 1, 3, 1}, "1") + node("y", "Conv2D", "x,w", window("SAME")));
        row("needs at least 2", node("y", "Mul", "x"));
        row("only if `a:0` is a constant", placeholder("a", {1}, "INT32") + node("y", "Mean", "x,a"));
        row("decided while the model runs", placeholder("p", {1}, "BOOL") + node("y", "Switch", "x,p"));
        row("`set`, which changes a variable", node("v", "VariableV2", {}, typeAndShape({1})) +
                                                   node("set", "Assign", "v,x") + node("y", "Relu", "x,^set"));
        row("`gone`, which is not in the file", node("y", "PartitionedCall", "x", attr("f", "func { name: 'gone' }")));
    }

    void refusesWithTheCause() {
        QFETCH(QString, nodes);
        const Verdict verdict = verdictOf(open(placeholder("x", {1, 2, 2, 4}) + nodes, {.outputs = {"y"}}), "y");
        QCOMPARE(verdict.status, Status::Unsupported);
        VERIFY_MENTIONS(verdict.reason, QTest::currentDataTag());
    }

    void refusesEndlessGraphs() {
        const QString call = node("y", "f", "a");
        VERIFY_MENTIONS(errorOf([&] { open(placeholder("a", {1}) + call + library("f", call, "y:r:0")); }), "64");
        VERIFY_MENTIONS(errorOf([&] { open(node("a", "Neg", "b") + node("b", "Neg", "a") + node("y", "Neg", "b")); }),
                        "cycle");
    }
};

QTEST_MAIN(TensorFlowTest)
#include "translation_test.moc"
