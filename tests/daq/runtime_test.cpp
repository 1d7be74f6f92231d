// Our reading of the runtime, its rules and its arithmetic, beside that of the independent daq_check.py.
#include "base/data_file.h"
#include "common/environment.h"
#include "common/run_model.h"
#include "common/source_path.h"
#include "formats/daq/daq_model.h"
#include "formats/daq/daq_reader.h"
#include "ir/tensor_moves.h"
#include "run/npy_file.h"
#include "sketch.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <QTemporaryDir>
#include <QTest>

using namespace opscope;
using namespace opscope::daq;
using namespace opscope::testing;
using enum LayerType;

Q_DECLARE_METATYPE(Drawing)

namespace {

constexpr QuantParams coarse{0.02F, 128};
constexpr QuantParams fine{0.005F, 100};

/// One layer on an input of this shape, and on weights of the further shapes.
Drawing single(const Layer& layer, const std::vector<Dims>& shapes = {{1, 5, 6, 3}}) {
    return [=](Sketch& sketch) {
        Layer fed = layer;
        for (const Dims& shape : shapes)
            fed.inputs.push_back(fed.inputs.empty() ? sketch.input(shape) : sketch.weight(shape));
        sketch.add(fed);
    };
}

Drawing quantizedConv(float biasScale, QuantParams result) {
    return [=](Sketch& s) {
        s.add({Conv2d, {s.input({1, 4, 4, 2}, coarse), s.bytes({3, 2, 2, 2}, fine), s.bias(3, biasScale)}}, result);
    };
}

/// A layer on values that are all above 0.
Drawing onPositive(LayerType type) {
    return [=](Sketch& sketch) {
        Layer layer{type, {sketch.add({Logistic, {sketch.input({2, 7})}})}};
        if (type == Pow)
            layer.inputs.push_back(sketch.weight({7}));
        sketch.add(layer);
    };
}

Tensor channelsFirst(const Tensor& tensor) {
    return tensor.dims().size() == 4 ? transposed(tensor, {0, 3, 1, 2}) : tensor;
}

} // namespace

class RuntimeTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;
    Runner m_runner;

    ProgramFile savedAndRead(const Drawing& drawing) {
        Sketch sketch;
        drawing(sketch);
        sketch.save(m_folder.filePath("m.daq"));
        return readProgram(std::make_shared<const DataFile>(m_folder.filePath("m.daq")));
    }

    QJsonObject secondOpinion(const QStringList& options) {
        const QStringList start = {sourcePath("tools/daq_check.py"), m_folder.filePath("m.daq"), "--json"};
        return QJsonDocument::fromJson(runProgram(pythonPath(), start + options).out).object();
    }

private slots:
    void namesTheBrokenRule_data() {
        QTest::addColumn<QString>("rule");
        QTest::addColumn<int>("api");
        QTest::addColumn<int>("runsFrom"); // 0 for never.
        QTest::addColumn<Drawing>("drawing");
        const auto row = [](const char* name, const char* rule, const Drawing& drawing, int runsFrom = 0) {
            QTest::newRow(name) << rule << (runsFrom > 0 ? runsFrom - 1 : newestApi) << runsFrom << drawing;
        };
        const Dims image = {1, 5, 6, 3};
        row("newer layer", "L1", single({Abs}), 29);
        row("softmax of rank 3", "L2", single({Softmax}, {{2, 3, 4}}), 29);
        row("pool of rank 2", "L2", single({MaxPool2d}, {{2, 3}}));
        row("small operand first", "L3", single({Add}, {{1, 1, 1, 3}, image}));
        row("padded 1x1 kernel", "L4", single({.type = Conv2d, .y = {.padBefore = 1}}, {image, {2, 1, 1, 3}}));
        row("dilation", "L5", single({.type = Conv2d, .x = {.dilation = 2}}, {image, {2, 2, 2, 3}}), 30);
        row("depthwise without a bias", "L6", single({DepthwiseConv2d}, {image, {1, 2, 2, 3}}));
        row("matrix for each row", "L7", single({FullyConnected}, {{2, 3, 4}, {5, 4}}));
        row("negative axis", "L8", single({.type = Concatenation, .axis = -1}, {image, image}));
        row("rounded slice", "L9", single({.type = StridedSlice, .starts = {0}, .ends = {5}, .strides = {2}}, {{5}}));
        row("block beyond the batch", "L10", single({.type = BatchToSpace, .blockSizes = {2, 1}}));
        row("space to batch", "L11", single({.type = SpaceToBatch, .blockSizes = {1, 2}, .blockPads = {0, 0, 0, 0}}));
        row("no beta", "L12", single({.type = Softmax, .beta = 0}));
        row("input as output", "G5", [](Sketch& s) {
            s.add({Relu, {s.input({4})}});
            s.program.outputs = s.program.inputs;
        });
        row("mixed types", "T5", [](Sketch& s) { s.add({Add, {s.input({4}), s.bytes({4}, fine)}}); });
        row("quantized relu", "Q3", [](Sketch& s) { s.add({Relu, {s.input({4}, fine)}}, fine); });
        row("dequantize", "Q4", [](Sketch& s) { s.add({Dequantize, {s.input({4}, fine)}}); });
        row("bias scale", "Q5", quantizedConv(1, coarse));
        row("fine result", "Q5", quantizedConv(coarse.scale * fine.scale, {1e-5F, 0}), 29);
    }

    void namesTheBrokenRule() {
        QFETCH(QString, rule);
        QFETCH(int, api);
        QFETCH(int, runsFrom);
        QFETCH(Drawing, drawing);
        const ProgramFile file = savedAndRead(drawing);
        const std::vector<Violation> broken = file.violations(api);
        QCOMPARE(broken.size(), 1U);
        QCOMPARE(toText(broken[0].rule), rule);
        QCOMPARE(minimumApi(file.program).value_or(0), runsFrom);

        SKIP_WITHOUT_PYTHON();
        QCOMPARE(secondOpinion({"--api", toText(api)})["rule"].toString(), rule);
    }

    void namesTheLimitOfTheCpuKernel_data() {
        QTest::addColumn<QString>("rule");
        QTest::addColumn<int>("runsFrom"); // 0 for never.
        QTest::addColumn<Drawing>("drawing");
        const auto row = [](const char* name, const char* rule, int runsFrom, const Drawing& drawing) {
            QTest::newRow(name) << rule << runsFrom << drawing;
        };
        const auto depthwise = [](int64_t channels) {
            return single({DepthwiseConv2d}, {{1, 1, 1, channels}, {1, 1, 1, channels}, {channels}});
        };
        const auto pool = [](LayerType type, const Dims& image) -> Drawing {
            return [=](Sketch& s) {
                s.add({.type = type, .inputs = {s.input(image, fine)}, .y = {image[1]}, .x = {image[2]}}, fine);
            };
        };
        row("depthwise of 1024", "", 27, depthwise(1024));
        row("depthwise of 1025", "K1", 28, depthwise(1025));
        row("depthwise of 2049", "K1", 29, depthwise(2049));
        row("depthwise of 4833", "K1", 30, depthwise(4833));
        row("uint8 depthwise of 2049", "K1", 30, [](Sketch& s) {
            const Dims shape = {1, 1, 1, 2049};
            s.add({DepthwiseConv2d,
                   {s.input(shape, coarse), s.bytes(shape, fine), s.bias(2049, coarse.scale * fine.scale)}},
                  coarse);
        });
        row("uint8 pool of 2048", "", 27, pool(MaxPool2d, {1, 2, 2, 2048}));
        row("uint8 pool of 2049", "K2", 29, pool(MaxPool2d, {1, 2, 2, 2049}));
        row("uint8 average of 257", "", 27, pool(AveragePool2d, {1, 1, 257, 1}));
        row("uint8 average of 258", "K3", 30, pool(AveragePool2d, {1, 2, 129, 1}));
        row("square input", "K4", 28, single({FullyConnected}, {{4, 4}, {3, 4}}));
        row("far slice", "K5", 0,
            single({.type = StridedSlice, .starts = {1}, .ends = {32768}, .strides = {1}}, {{40000}}));
    }

    void namesTheLimitOfTheCpuKernel() {
        QFETCH(int, runsFrom);
        QFETCH(Drawing, drawing);
        const ProgramFile file = savedAndRead(drawing);
        QCOMPARE(file.minimumApi().value_or(0), runsFrom);
        QString rules;
        for (const Violation& violation : file.violations(runsFrom > 0 ? std::max(runsFrom - 1, oldestApi) : newestApi))
            rules += toText(violation.rule);
        QTEST(rules, "rule");
    }

    void raisedLayerComputesTheSame_data() {
        QTest::addColumn<Drawing>("drawing");
        const Dims image = {2, 5, 6, 3};
        const WindowAxis y{.kernel = 3, .stride = 2, .padBefore = 2};
        const WindowAxis x{.kernel = 2, .padAfter = 1};
        const auto row = [](const char* name, const Drawing& drawing) { QTest::newRow(name) << drawing; };
        row("conv", single({.type = Conv2d, .fuse = FuseCode::Relu1, .y = y, .x = x}, {image, {4, 3, 2, 3}, {4}}));
        row("dilated", single({.type = Conv2d, .x = {.dilation = 2}}, {image, {4, 3, 2, 3}}));
        row("depthwise",
            single({.type = DepthwiseConv2d, .y = y, .x = x, .depthMultiplier = 2}, {image, {1, 3, 2, 6}, {6}}));
        row("average", single({.type = AveragePool2d, .y = y, .x = x}));
        row("max", single({.type = MaxPool2d, .fuse = FuseCode::Relu, .y = y, .x = x}));
        row("dense", single({.type = FullyConnected, .fuse = FuseCode::Relu6}, {image, {7, 90}, {7}}));
        row("softmax", single({.type = Softmax, .beta = 2}));
        row("normalization",
            single({.type = LocalResponseNormalization, .beta = 0.75, .alpha = 2, .bias = 1, .radius = 1}));
        row("concatenation", single({.type = Concatenation, .axis = 2}, {image, {2, 5, 1, 3}}));
        row("batch to space", single({.type = BatchToSpace, .blockSizes = {2, 3}}, {{12, 2, 3, 2}}));
        row("slice", single({.type = StridedSlice,
                             .starts = {1, -1, 1, 2},
                             .ends = {2, -6, 7, 0},
                             .strides = {1, -1, 2, 1},
                             .endMask = 8,
                             .shrinkMask = 1},
                            {image}));
        for (const LayerType type : {Add, Sub, Mul, Prelu, Minimum, Maximum})
            row(std::string(layerName(type)).c_str(), single({type}, {image, {3}}));
        for (const LayerType type : {Relu, Tanh, Floor, Neg, Abs, Exp})
            row(std::string(layerName(type)).c_str(), single({type}));
        row("log", onPositive(Log));
        row("pow", onPositive(Pow));
        row("quantized", quantizedConv(coarse.scale * fine.scale, {0.0317F, 120}));
    }

    void raisedLayerComputesTheSame() {
        QFETCH(Drawing, drawing);
        const ProgramFile file = savedAndRead(drawing);
        QVERIFY(file.violations(lastDistinctApi).empty());
        const Operand& port = file.program.operands[file.program.inputs[0]];
        const Tensor input = port.quantization ? variedBytes(port.shape, 99) : variedFloats(port.shape, 99);
        const Model raised = daqToOnnx(file.program);
        const Tensor result = runModel(m_runner, raised, {input}).at(0);
        QCOMPARE(result.dims(), file.program.operands[file.program.outputs[0]].shape);

        SKIP_WITHOUT_PYTHON();
        writeNpy(channelsFirst(input), m_folder.filePath("x.npy"));
        writeNpy(channelsFirst(result), m_folder.filePath("y.npy"));
        const QJsonObject opinion =
            secondOpinion({"--api", "30", "--io", m_folder.filePath("x.npy"), m_folder.filePath("y.npy")});
        QVERIFY2(opinion["verdict"] == "PASS", qPrintable(opinion["detail"].toString()));
    }
};

QTEST_GUILESS_MAIN(RuntimeTest)
#include "runtime_test.moc"
