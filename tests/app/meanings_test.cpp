// What `fix` saves gives the right values for the inputs on which an operator's spellings or opsets differ.
#include "common/run_model.h"
#include "expect.h"
#include "formats/formats.h"

#include <cmath>

using namespace opscope;
using namespace opscope::testing;

class MeaningsTest : public QObject {
    Q_OBJECT

    Workspace m_here;

    void writeSource(int opset, const QByteArray& graph) const {
        m_here.writeModel("in.onnx", fill(R"(<ir_version: 10, opset_import: ["" : %1]> g )", opset).toUtf8() + graph);
    }

    static QString fix(const QString& options) { return "opscope-cli fix in.onnx -o out.onnx " + options; }
    Model saved() const { return readModel(m_here.path("out.onnx")).model; }

    Tensor resultFor(const Dims& dims, const std::vector<float>& input) const {
        Runner runner;
        return runFile(runner, m_here.path("out.onnx"), saved(), {Tensor::fromFloats(dims, input)}).at(0);
    }

private slots:
    void anAverageKeepsItsEdgeCells_data() {
        QTest::addColumn<int>("opset");
        QTest::addColumn<QString>("options");
        QTest::addColumn<float>("edge");
        QTest::newRow("avgpool_ceil_20") << 20 << "--target onnx-tf" << 1.0F;
        QTest::newRow("avgpool_ceil_17") << 17 << "--opset 19" << 0.5F;
    }

    void anAverageKeepsItsEdgeCells() {
        QFETCH(int, opset);
        QFETCH(QString, options);
        QFETCH(float, edge);
        writeSource(opset, R"((float[1, 1, H, W] x) => (float[1, 1, h, w] y) {
            y = AveragePool <ceil_mode = 1, count_include_pad = 1, kernel_shape = [2, 2], strides = [2, 2]> (x) })");
        EXPECT(fix(options), 0, "checked");
        QVERIFY((saved().opsets.at("") < 19) != (opset < 19));
        QCOMPARE(resultFor({1, 1, 5, 5}, std::vector(25, 1.0F)).floats(),
                 (std::vector<float>{1, 1, edge, 1, 1, edge, edge, edge, edge * edge}));
        QCOMPARE(resultFor({1, 1, 4, 2}, std::vector(8, 1.0F)).floats(), (std::vector<float>{1, 1}));
    }

    void softplusNeitherOverflowsNorVanishes() {
        writeSource(17, "(float[4] x) => (float[4] y) { y = Softplus (x) }");
        m_here.write("plain.json", R"({"profile": 1, "name": "Plain", "extends": "ort-webgpu",
                                       "unsupported": [{"ops": "Softplus"}]})");
        for (const QString target : {"ort-nnapi", "plain.json"}) {
            EXPECT(fix("--target " + target), 0, "checked");
            QVERIFY(saved().main().nodes.size() > 1);
            const std::vector<float> result = resultFor({4}, {89, 200, 0, -30}).floats();
            QCOMPARE(result[0], 89.0F);
            QCOMPARE(result[1], 200.0F);
            QCOMPARE(result[2], 0.693147F);
            QCOMPARE(std::log(result[3]), -30.0F);
        }
    }

    void resize10WithComputedScalesKeepsItsOpset() {
        writeSource(10, R"((float[1, 1, W] x) => (float[1, 1, w] y) <float[3] size = {1, 1, 128}> {
            s = Shape (x)  f = Cast <to = 1> (s)  scales = Div (size, f)
            [shrink] y = Resize <mode = "nearest"> (x, scales) })");
        EXPECT(fix("--opset 13"), 1, "`shrink`: It keeps the model from opset 13. Its scales are computed");
        QCOMPARE(saved().opsets.at(""), 10);
    }

    void allowzeroStillTakesAnEmptyBatch() {
        writeSource(17,
                    R"((float[N, 4] x) => (float[2, N, 2] y) <int64[1] t = {2}, int64[1] z = {0}, int64[1] o = {1}> {
            s = Shape (x)  n = Slice (s, z, o)  c = Concat <axis = 0> (t, n, t)  y = Reshape <allowzero = 1> (x, c) })");
        EXPECT(fix("--opset 13"), 0, "checked");
        QCOMPARE(resultFor({0, 4}, {}).dims(), (Dims{2, 0, 2}));

        writeSource(17, R"((float[N, T] x) => (float[2, T, N] y) <int64[1] t = {2}, int64[2] swap = {1, 0}> {
            s = Shape (x)  n = Gather (s, swap)  c = Concat <axis = 0> (t, n)  d = Concat <axis = 0> (x, x)
            y = Reshape <allowzero = 1> (d, c) })");
        EXPECT(fix("--opset 13"), 0, "checked");
        QCOMPARE(resultFor({0, 3}, {}).dims(), (Dims{2, 3, 0}));
        QCOMPARE(resultFor({3, 0}, {}).dims(), (Dims{2, 0, 3}));
        QCOMPARE(resultFor({1, 2}, {5, 6}).floats(), (std::vector<float>{5, 6, 5, 6}));
        EXPECT(fix("--opset 9"), 1, "allowzero");
    }

    void anEmptyAutoPadIsNotSet() {
        writeSource(17, R"((float[1, 1, 4, 4] x) => (float[1, 1, 2, 2] y) {
            y = MaxPool <auto_pad = "", kernel_shape = [3, 3], strides = [2, 2], pads = [1, 1, 0, 0], ceil_mode = 1> (x) })");
        EXPECT(fix("--target ort-nnapi"), 0, "checked");
        QCOMPARE(resultFor({1, 1, 4, 4}, {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}).floats(),
                 (std::vector<float>{5, 7, 13, 15}));
    }

    /// The older opsets would count a fourth window, against the declared shape.
    void aPoolKeepsItsCountOfWindowsBelowOpset22() {
        writeSource(22, R"((float[1, 1, 5] x) => (float[1, 1, 3] y) {
            y = MaxPool <ceil_mode = 1, kernel_shape = [2], pads = [1, 1], strides = [2]> (x) })");
        EXPECT(fix("--opset 17"), 0, "checked");
        QCOMPARE(saved().main().nodes.at(0).intOr("ceil_mode", 0), 0);
        QCOMPARE(resultFor({1, 1, 5}, {1, 2, 3, 4, 5}).floats(), (std::vector<float>{1, 3, 5}));
    }

    void sliceCountsItsAxesFromTheStartInOpset10() {
        writeSource(13, R"((float[1, 2, 6, 6] x) => (float[1, 2, 6, 3] y)
            <int64[1] a = {1}, int64[1] b = {4}, int64[1] c = {-1}> { y = Slice (x, a, b, c) })");
        EXPECT(fix("--opset 10"), 0, "checked");
        const Model model = saved();
        QCOMPARE(model.main().values.at(model.main().nodes.at(0).input(3)).constant.value().ints(), Dims{3});
    }

    void aNodeWithoutAnExactFormIsNamed() {
        writeSource(17, R"((float[1, 4] x, float[1, 4] u) => (float[1, 4] y) {
            [mean] m = Mean (x, u, x)  [whole] y = Floor (m) })");
        EXPECT(fix("--target ort-nnapi"), 1, "`mean`: The rule `pairwise` leaves it as it is");
        QCOMPARE(saved().main().nodes.at(0).op, "Mean");
    }
};

QTEST_GUILESS_MAIN(MeaningsTest)
#include "meanings_test.moc"
