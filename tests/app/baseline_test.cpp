// Which findings a baseline takes for the ones that it has, and which for new.
#include "expect.h"

using namespace opscope::testing;

namespace {

QByteArray modelOf(const QString& graph) {
    return R"(<ir_version: 8, opset_import: ["" : 17]> )" + graph.toUtf8();
}

QString relu(const char* name, const char* shape, const char* type = "float") {
    return QString("g (%3[%2] %1) => (%3[%2] y) { y = Relu(%1) }").arg(name, shape, type);
}

QString conv3d(int side) {
    return QString("g (float[1, 1, %1, %1, %1] x) => (float[1, 1, %1, %1, %1] y) <float[1, 1, 1, 1, 1] w = {2}> "
                   "{ y = Conv(x, w) }")
        .arg(side);
}

QString resize(const char* attributes) {
    return QString("g (float[1, 1, 4, 4] x) => (float[1, 1, 8, 8] y) <float[4] s = {1, 1, 2, 2}> "
                   "{ y = Resize<%1>(x, , s) }")
        .arg(attributes);
}

/// What Opscope 0.1.0 wrote for a Relu on `input`, without the keys that a baseline does not read.
QByteArray firstReleaseReport(const QByteArray& problems, const QByteArray& notes) {
    return R"({"model":"old.onnx","opscope_version":"0.1.0","target":"ort-nnapi","language":"en","problems":[)" +
           problems + R"(],"notes":[)" + notes + R"(],"partitions":[[0]],"inner_nodes":[],
           "nodes":[{"index":0,"name":"","op":"Relu","status":"supported","reason":""}]})";
}

} // namespace

class BaselineTest : public QObject {
    Q_OBJECT

    Workspace m_here;

private slots:
    void goesByTheKindOfAFinding_data() {
        QTest::addColumn<QString>("target");
        QTest::addColumn<QString>("before");
        QTest::addColumn<QString>("after");
        QTest::addColumn<QByteArray>("regression");
        const auto row = [](const char* name, const char* target, const QString& before, const QString& after,
                            const QByteArray& regression = {}) {
            QTest::newRow(name) << target << before << after << regression;
        };
        row("another size", "daq", conv3d(8), conv3d(16));
        row("renamed input", "ort-nnapi", relu("input", "1, 3, H, W"), relu("images", "1, 3, H, W"));
        row("renamed input and sizes", "daq", relu("input", "1, 3, H, W"), relu("images", "1, 1, rows, columns"));
        row("open sizes listed otherwise", "ort-nnapi", relu("x", "1, 3, H, W"),
            "g (float[1, 3, H, W] a, float[1, 3, H, W] b) => (float[1, 3, H, W] y) { y = Add(a, b) }");
        row("the same fault of another input", "daq", relu("x", "1, H"),
            "g (float[1, H] a, float[1, H] b) => (float[1, H] y) { y = Add(a, b) }", "A new problem");
        row("another fault of the input", "daq", relu("x", "1, H"), relu("x", "1, 4", "int64"), "A new problem");
        row("another attribute", "ort-nnapi", resize(R"(mode = "cubic")"),
            resize(R"(mode = "linear", exclude_outside = 1)"), "Resize, 1 more");
        row("another type", "ort-nnapi", relu("x", "1, 4", "int64"), relu("x", "1, 4", "int32"), "Relu, 1 more");
    }

    void goesByTheKindOfAFinding() {
        QFETCH(QString, target);
        QFETCH(QString, before);
        QFETCH(QString, after);
        QFETCH(QByteArray, regression);
        m_here.writeModel("old.onnx", modelOf(before));
        m_here.writeModel("new.onnx", modelOf(after));
        EXPECT("opscope-cli check old.onnx -o old.json --target " + target, 1, "");
        EXPECT("opscope-cli check new.onnx --target " + target, 1, "");
        EXPECT("opscope-cli check new.onnx --baseline old.json --target " + target, regression.isEmpty() ? 0 : 1,
               regression);
    }

    void readsAReportOfTheFirstRelease() {
        const QString check = "opscope-cli check new.onnx --baseline old.json --target ort-nnapi";
        m_here.write("old.json",
                     firstReleaseReport("", R"("The first dimension of `input` is symbolic and was taken as 1.")"));
        m_here.writeModel("new.onnx", modelOf(relu("images", "N, 3, 8, 8")));
        EXPECT(check, 0, "No worse");
        m_here.writeModel("new.onnx", modelOf(relu("images", "N, 3, H, W")));
        EXPECT(check, 1, "A new problem");

        m_here.write("old.json", firstReleaseReport(R"("ONNX Runtime (NNAPI) needs static shapes, but `input` is )"
                                                    R"(`float32[1,3,H,W]`. Give each a shape, with `--input-shape` or )"
                                                    R"(under Input shapes, and fix the model with it.")",
                                                    ""));
        EXPECT(check, 0, "No worse");

        m_here.write("old.json", firstReleaseReport("", ""));
        m_here.writeModel("new.onnx", modelOf(relu("images", "N, 3, 8, 8")));
        EXPECT(check, 1, "A new problem");
    }
};

QTEST_GUILESS_MAIN(BaselineTest)
#include "baseline_test.moc"
