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

constexpr auto vectorLayout = R"(
    node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } }
           attr { key: "shape" value { shape { dim { size: 1 } dim { size: 4 } dim { size: 4 } dim { size: 4 } } } } }
    node { name: "y" op: "MaxPool" input: "x" attr { key: "T" value { type: DT_FLOAT } }
           attr { key: "data_format" value { s: "NCHW_VECT_C" } } attr { key: "padding" value { s: "VALID" } }
           attr { key: "ksize" value { list { i: [1, 1, 1, 1] } } }
           attr { key: "strides" value { list { i: [1, 1, 1, 1] } } } })";

/// What Opscope 0.1.0 wrote for a model with one refused node.
QByteArray firstReleaseRefusal(const char* language, const char* op, const char* reason) {
    return QString(R"({"model":"old","opscope_version":"0.1.0","target":"daq","language":"%1","problems":[],
                       "partitions":[],"nodes":[{"index":0,"op":"%2","status":"unsupported","reason":"%3"}]})")
        .arg(language, op, reason)
        .toUtf8();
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

    void goesByCodesAndNotByWords() {
        m_here.writeModel("model.onnx", modelOf(relu("x", "1, 4", "int64")));
        EXPECT("opscope-cli check model.onnx -o old.json; cat old.json", 0,
               R"("code":"type-not-supported","values":["int64"])");
        const QString check = " old.json > edited.json; opscope-cli check model.onnx --baseline edited.json";
        EXPECT("sed 's/It works on/It takes/; s/It is/We have/'" + check, 0, "No worse");
        EXPECT("sed s/type-not-supported/rank-too-high/" + check, 1, "Relu, 1 more");
        EXPECT("sed s/port-not-float32/port-not-static/" + check, 1, "A new problem");
    }

    void codesAreTheSameInChinese() {
        m_here.writeModel("model.onnx", modelOf(resize(R"(mode = "cubic")")));
        for (const QString language : {"en", "zh_CN"})
            EXPECT("LANGUAGE=" + language + " opscope-cli check model.onnx --target ort-nnapi --format json", 1,
                   R"("code":"value-not-supported","values":["mode","cubic")");
    }

    void knowsTheSentencesOfTheFirstRelease_data() {
        QTest::addColumn<QString>("model");
        QTest::addColumn<QByteArray>("report");
        QTest::addColumn<int>("status");
        const auto row = [](const char* model, const char* language, const char* op, const char* reason, int status) {
            QTest::addRow("%s %s", op, reason) << model << firstReleaseRefusal(language, op, reason) << status;
        };
        row("cubic.onnx", "en", "Resize", "`mode` is `cubic`; only `nearest` and `linear` convert.", 0);
        row("cubic.onnx", "en", "Resize", "`antialias` is `1`; only plain linear interpolation converts.", 1);
        row("pool.pbtxt", "en", "MaxPool", "Its `data_format` is `NCHW_VECT_C`; only NHWC and NCHW are translated.", 0);
        row("pool.pbtxt", "zh-CN", "MaxPool", "其 `data_format` 为 `NCHW_VECT_C`；只能转译 NHWC 和 NCHW。", 0);
        row("pool.pbtxt", "en", "MaxPool", "Its `data_format` is `HWNC`; only NHWC and NCHW are translated.", 1);
        row("pool.pbtxt", "en", "AvgPool", "Its `data_format` is `NCHW_VECT_C`; only NHWC and NCHW are translated.", 1);
        row("pool.pbtxt", "zh-CN", "MaxPool", "只能针对四维图像转译，但 `x` 有 5 维。", 1);
    }

    void knowsTheSentencesOfTheFirstRelease() {
        QFETCH(QString, model);
        QFETCH(QByteArray, report);
        QFETCH(int, status);
        m_here.writeModel("cubic.onnx", modelOf(resize(R"(mode = "cubic")")));
        m_here.write("pool.pbtxt", vectorLayout);
        m_here.write("old.json", report);
        EXPECT("opscope-cli check --baseline old.json " + model, status, "");
    }

    void aFirstReleaseBaselineWithOpenInputsCoversSizesFromTheData() {
        m_here.writeModel("new.onnx", modelOf("g (float[1, S] x, bool[4] c, float[4] w) => (y, z) "
                                              "{ y = Relu(x) a = Compress(w, c) z = Relu(a) }"));
        m_here.write("old.json", R"({"model":"old","target":"ort-nnapi","language":"en","partitions":[],"problems":[
            "ONNX Runtime (NNAPI) needs static shapes, but `x` is `float32[1,S]`."],"nodes":[
            {"op":"Compress","status":"unsupported","reason":"ONNX Runtime (NNAPI) does not list this operator."}]})");
        EXPECT("opscope-cli check new.onnx --target ort-nnapi", 1, "From the Compress `a` on");
        EXPECT("opscope-cli check new.onnx --target ort-nnapi --baseline old.json", 0, "No worse");
    }

    void aNodeThatWasUnknownMayGetAVerdict_data() {
        QTest::addColumn<QByteArray>("node");
        QTest::addColumn<int>("status");
        const auto row = [](const char* name, const QByteArray& fields, int status) {
            QTest::newRow(name) << '{' + fields + '}' << status;
        };
        const QByteArray gelu = R"("op":"Gelu",)";
        row("by code", gelu + R"("status":"unknown","code":"unknown-domain","values":["com.microsoft"])", 0);
        row("without codes", gelu + R"("status":"unknown","reason":"The shape of input 0 is unknown.")", 0);
        row("another operator", R"("op":"Erf","status":"unknown","code":"unknown-domain")", 1);
        row("refused for another cause", gelu + R"("status":"unsupported","code":"rank-too-high")", 1);
    }

    /// The two Relu are two partitions, where the baseline has one.
    void aNodeThatWasUnknownMayGetAVerdict() {
        QFETCH(QByteArray, node);
        QFETCH(int, status);
        const auto write = [&](const QByteArray& gelus) {
            m_here.writeModel("new.onnx", R"(<ir_version: 8, opset_import: ["" : 17, "com.microsoft" : 1]> )"
                                          "g (float[2] x) => (float[2] y) { a = Relu(x) " +
                                              gelus + " y = Relu(b) }");
        };
        m_here.write("old.json", R"({"model":"old","target":"ort-nnapi","partitions":[[0]],"nodes":[)" + node + "]}");
        const QString check = "opscope-cli check new.onnx --target ort-nnapi --baseline old.json";
        write("b = com.microsoft.Gelu(a)");
        EXPECT(check, status, status == 0 ? "No worse" : "Gelu, 1 more");
        write("c = com.microsoft.Gelu(a) b = com.microsoft.Gelu(c)");
        EXPECT(check, 1, status == 0 ? "Gelu, 1 more" : "Gelu, 2 more");
    }

    void knowsTheFirstReleasesWordsForAContribOperator() {
        m_here.writeModel("new.onnx", R"(<ir_version: 8, opset_import: ["" : 17, "com.microsoft" : 1]> )"
                                      "g (double[2] x) => (double[2] y) { y = com.microsoft.Gelu(x) }");
        m_here.write("old.json",
                     firstReleaseRefusal("en", "Gelu", "Input 0 is `float64`; ONNX Runtime (CPU) takes `float32`.")
                         .replace("daq", "ort-cpu"));
        EXPECT("opscope-cli check new.onnx --target ort-cpu --baseline old.json", 0, "No worse");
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
