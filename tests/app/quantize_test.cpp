// `quantize`, whose files are held against ONNX's checker and measured in Python's ONNX Runtime.
#include "expect.h"

using namespace opscope;
using namespace opscope::testing;

class QuantizeTest : public QObject {
    Q_OBJECT

    Workspace m_here;

    /// Empty if the script ran through. It sees all of quantized.py, and the last report as `report`.
    QByteArray complaintOf(const QByteArray& script) {
        m_here.write("script.py",
                     "import json\nfrom quantized import *\nreport = json.load(open('r.json'))\n" + script);
        const ProgramRun run = m_here.run(pythonPath() + " script.py");
        if (run.exitCode != 0)
            qWarning("%s", run.err.right(400).constData());
        return run.exitCode == 0 ? QByteArray() : "failed";
    }

private slots:
    void initTestCase() {
        SKIP_WITHOUT_PYTHON();
        m_here.write("quantized.py", fileContent(sourcePath("tests/app/quantized.py")));
        EXPECT(pythonPath() + " quantized.py", 0, "");
    }

    void writesEachTargetsScheme_data() {
        QTest::addColumn<QByteArray>("scheme");
        const auto row = [](const char* target, const char* scheme) { QTest::newRow(target) << QByteArray(scheme); };
        // The activations' type, the weights', whether each channel has a scale, and whether a bias is int32.
        row("ort-cpu", "'uint8', 'uint8', True, True");
        row("ort-cpu@1.14", "'uint8', 'uint8', True, True");
        row("ort-qnn", "'uint8', 'int8', True, True");
        row("ort-qnn --precision int16", "'uint16', 'int8', True, True");

        row("ort-nnapi", "'uint8', 'int8', True, True");
        row("ort-webnn", "'uint8', 'uint8', True, True");
        row("openvino", "'uint8', 'int8', True, False");
        row("tensorrt", "'int8', 'int8', True, False");
        row("daq", "'uint8', 'uint8', False, True");
        row("daq-api27", "'uint8', 'uint8', False, True");
    }

    void writesEachTargetsScheme() {
        QFETCH(QByteArray, scheme);
        const QString target = QTest::currentDataTag();
        EXPECT(
            "opscope-cli quantize cnn.onnx -o q.onnx --data data.npz --test-data test.npz --report r.json --target " +
                target,
            0, "32 to calibrate, 16 others to test");
        EXPECT("opscope-cli check q.onnx --target " + target.section(' ', 0, 0), 0, "");
        QCOMPARE(complaintOf("activations, weights, per_channel, whole_bias = " + scheme + R"(
q = Written("cnn.onnx", "q.onnx")
assert not q.nodes("BatchNormalization")
for conv in q.nodes("Conv"):
    scale, zero = q.grid(conv.input[1])
    assert q.grid(conv.input[0])[1].dtype == activations and zero.dtype == weights and (scale.size > 1) == per_channel
first = q.nodes("Conv")[0]
assert (q.grid(first.input[2]) is not None) == whole_bias
if whole_bias:
    assert np.array_equal(q.grid(first.input[2])[0], q.grid(first.input[0])[0] * q.grid(first.input[1])[0])
assert q.producers[q.nodes("Relu")[0].input[0]] == first
plain = sqnr("cnn.onnx", "q.onnx")
assert plain > 30 and abs(plain - report["outputs"][0]["sqnr"]) < 0.5, (plain, report["outputs"])
assert sqnr("cnn.onnx", "q.onnx", optimised=True) > plain - 3
assert report["passes"] and report["outputs"][0]["top1_agreement"] > 0.9
own = [layer["own_sqnr"] for layer in report["layers"]]
assert len(own) >= 5 and own == sorted(own)
)"),
                 "");
    }

    void writesADaqThatIsAsGoodAsTheQdqModel() {
        EXPECT("opscope-cli quantize cnn.onnx -o q.daq --data data.npz --report r.json", 0,
               "28 to calibrate, 4 held out");
        EXPECT("opscope-cli check q.daq --target daq-api27", 0, "");
        QCOMPARE(complaintOf(R"(
(port,) = report["ports"]["inputs"]
assert port["type"] == "uint8" and port["shape"] == [1, 12, 12, 3] and port["scale"] > 0, port
)"),
                 "");
        EXPECT("opscope-cli quantize open.onnx -o soft.daq --data data.npz", 1, "`--output c`");
        QVERIFY(!QFile::exists(m_here.path("soft.daq")));
        EXPECT("opscope-cli quantize open.onnx -o soft.daq --data data.npz --output c", 0, "checked");
    }

    void writesATfliteThatItsTargetTakes_data() {
        QTest::addColumn<QByteArray>("portType");
        QTest::newRow("litert") << QByteArray("float32");
        QTest::newRow("litert-micro") << QByteArray("float32");
        QTest::newRow("ethos-u55") << QByteArray("int8");
    }

    void writesATfliteThatItsTargetTakes() {
        QFETCH(QByteArray, portType);
        const QString target = QString(" --target ") + QTest::currentDataTag();
        EXPECT("opscope-cli quantize cnn.onnx -o q.tflite --data data.npz --report r.json" + target, 0, "checked");
        EXPECT("opscope-cli check q.tflite" + target, 0, "");
        EXPECT("opscope-cli run q.tflite --data test.npz -o results.npz", 0, "Samples: 16");
        QCOMPARE(complaintOf("ports = report['ports']['inputs'] + report['ports']['outputs']\n"
                             "assert [(p['name'], p['type']) for p in ports] == [(n, '" +
                             portType + "') for n in 'xy'], ports"),
                 "");
    }

    void keepsSmallScores() {
        EXPECT("opscope-cli quantize scores.onnx -o q.onnx --data data.npz --report r.json", 0, "checked");
        QCOMPARE(complaintOf("assert run('scores.onnx', 'test.npz').max() < 1 / 600 and "
                             "sqnr('scores.onnx', 'q.onnx') > 25"),
                 "");
    }

    void equalizesThroughASwish() {
        for (const QByteArray name : {"hard", "soft"}) {
            EXPECT("opscope-cli quantize -o q.onnx --data data.npz --target ort-qnn --report r.json " + name + ".onnx",
                   0, "takes every node");
            QCOMPARE(complaintOf("assert sqnr('" + name + ".onnx', 'q.onnx') > 25"), "");
        }
    }

    void comparesAnEqualizedFileWithItsSource_data() {
        QTest::addColumn<QString>("file");
        for (const char* file : {"e.onnx", "e.daq", "e.tflite"})
            QTest::newRow(file) << file;
    }

    void comparesAnEqualizedFileWithItsSource() {
        QFETCH(QString, file);
        EXPECT("opscope-cli quantize hard.onnx --data data.npz -o " + file, 0, "checked");
        EXPECT("opscope-cli compare hard.onnx --data test.npz -o r.json " + file, 1, "Most is lost at");
        QCOMPARE(complaintOf(R"(
equalized = [value for value in report["values"] if "/equalized" in value["b"]]
assert {"c", "h", "r"} <= {value["a"] for value in equalized}, equalized
assert min(value["own_sqnr"] for value in report["values"]) > 25, report["values"]
)"),
                 "");
    }

    void namesASabotagedScaleAmongEqualizedValues() {
        EXPECT("opscope-cli quantize hard.onnx -o q.onnx --data data.npz --target ort-qnn --report r.json", 0, "");
        for (const QByteArray factor : {"64", "1 / 64"}) {
            QCOMPARE(complaintOf(R"(
q = Written("hard.onnx", "q.onnx")
(scale,) = (each for each in q.graph.initializer if each.name == q.producers["h/equalized"].input[1])
scale.CopyFrom(numpy_helper.from_array(np.float32(q.constants[scale.name] * )" +
                                 factor + R"(), scale.name))
onnx.save(q.model, "sabotaged.onnx")
)"),
                     "");
            EXPECT("opscope-cli compare hard.onnx sabotaged.onnx --data test.npz", 1, "Most is lost at HardSwish");
        }
    }

    void keepsAnOpenBatchAndAFixedScale() {
        EXPECT("opscope-cli quantize open.onnx -o q.onnx --data data.npz --target ort-qnn", 0, "needs static ones");
        EXPECT("opscope-cli quantize open.onnx -o q.onnx --data data.npz --target ort-nnapi --report r.json", 0,
               "--input-shape");
        QCOMPARE(
            complaintOf("assert [float(each) for each in Written('open.onnx', 'q.onnx').grid('y')] == [1 / 256, 0]"),
            "");
        EXPECT("opscope-cli quantize open.onnx -o q.onnx --data data.npz --target ort-qnn --input-shape x:2,3,12,12", 0,
               "checked");
        EXPECT("opscope-cli check q.onnx --target ort-qnn", 0, "");
    }

    void leavesSizesMasksAndUnlikeJoinsInFloat() {
        EXPECT("opscope-cli quantize joined.onnx -o j.onnx --data data.npz --target ort-qnn", 0, "rounding may ruin");
        EXPECT("opscope-cli quantize masked.onnx -o m.onnx --data rows.npz --target ort-qnn --report r.json", 0,
               "mask of huge numbers");
        QCOMPARE(complaintOf(R"(
assert np.abs(run("j.onnx", "test.npz") - run("joined.onnx", "test.npz"))[:, :4].mean() < 0.02
m = Written("masked.onnx", "m.onnx")
assert all(m.grid(node.input[1]) for node in m.nodes("MatMul")) and sqnr("masked.onnx", "m.onnx", "rows_test.npz") > 25
model = onnx.load("sized.onnx")
for port in *model.graph.input, *model.graph.output:
    port.type.tensor_type.shape.dim[2].dim_param = "H"
onnx.save(model, "sized.onnx")
np.savez("tall.npz", x=normal(4, 3, 48, 12))
)"),
                 "");
        EXPECT("opscope-cli quantize sized.onnx -o s.onnx --data data.npz --target ort-qnn", 0, "");
        QCOMPARE(complaintOf("assert sqnr('sized.onnx', 's.onnx', 'tall.npz') > 28"), "");
    }

    void keepsALayerInFloatUnderTheOptimiser() {
        EXPECT("opscope-cli quantize offset.onnx -o q.onnx --data rows.npz --keep b --report r.json", 0, "asked for");
        QCOMPARE(complaintOf(R"(
options = ort.SessionOptions()
options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_ENABLE_BASIC
options.optimized_model_filepath = "optimised.onnx"
ort.InferenceSession("q.onnx", options)
assert [node.input[1] for node in onnx.load("optimised.onnx").graph.node if node.name == "b"] == ["w2"]
)"),
                 "");
    }

    void doesNotRoundADivisorToZero() {
        EXPECT("opscope-cli quantize unit.onnx -o q.onnx --data rows.npz --target ort-qnn --report r.json", 0, "");
        QCOMPARE(complaintOf("assert sqnr('unit.onnx', 'q.onnx', 'quiet.npz') > 8"), "");
    }

    void measuresWhatAnOutputIsChosenFrom() {
        EXPECT("opscope-cli quantize best.onnx -o q.onnx --data data.npz --report r.json", 0, "checked");
        QCOMPARE(
            complaintOf("y, c = report['outputs']\nassert y['sqnr'] is None and c['name'] == 'c' and c['sqnr'] > 25"),
            "");
        EXPECT("opscope-cli quantize best.onnx -o q.onnx --data data.npz --min-sqnr 30", 2, "--output");
    }

    void meetsABudgetWithTheFewestNodes_data() {
        QTest::addColumn<QByteArray>("precision");
        QTest::newRow("ort-qnn") << QByteArray("int16");
        QTest::newRow("ort-cpu") << QByteArray("float32");
    }

    void meetsABudgetWithTheFewestNodes() {
        QFETCH(QByteArray, precision);
        const QString command =
            QString("opscope-cli quantize offset.onnx --data rows.npz --test-data rows_test.npz --target ") +
            QTest::currentDataTag();
        EXPECT(command + " -o plain.onnx", 0, "");
        EXPECT(command + " -o q.onnx --min-sqnr 28 --report r.json", 0, "28 dB, met");
        EXPECT(QString("opscope-cli check q.onnx --target ") + QTest::currentDataTag(), 0, "");
        QCOMPARE(complaintOf("precision = '" + precision + R"('
assert sqnr("offset.onnx", "plain.onnx", "rows_test.npz") < 20 and sqnr("offset.onnx", "q.onnx", "rows_test.npz") >= 28
assert [(each["name"], each["precision"]) for each in report["kept"]] == [("up", precision), ("down", precision)], report["kept"]
)"),
                 "");
    }

    void saysWhenABudgetCannotBeMet() {
        EXPECT("opscope-cli quantize offset.onnx -o q.daq --data rows.npz --min-sqnr 28", 1, "cannot be met");
        EXPECT("opscope-cli quantize offset.onnx -o q.onnx --data rows.npz --min-sqnr 200", 1, "cannot be met");
    }

    void doesNotSaveARuinedResult() {
        m_here.write("older.onnx", "older");
        EXPECT("opscope-cli quantize ruined.onnx -o older.onnx --data rows.npz --report r.json", 1,
               "No signal is left");
        QCOMPARE(fileContent(m_here.path("older.onnx")), "older");
        QCOMPARE(complaintOf("assert report['written'] is None and report['layers'][0]['name'] in ('up', 'down')"), "");
        EXPECT("opscope-cli quantize ruined.onnx -o older.onnx --data rows.npz --keep up --keep down", 0, "asked for");
    }

    void keepsWhatOverflowsFloat16() {
        EXPECT("opscope-cli quantize large.onnx -o q.onnx --data rows.npz --precision float16 --target ort-cuda "
               "--report r.json",
               0, "");
        QCOMPARE(complaintOf(R"(
q = Written("large.onnx", "q.onnx")
assert [each["name"] for each in report["kept"]] == ["up", "down"], report["kept"]
assert [q.constants[node.input[1]].itemsize for node in q.nodes("Gemm")] == [2, 2, 4, 4, 2, 2]
assert sqnr("large.onnx", "q.onnx", "rows_test.npz") > 55
)"),
                 "");
        EXPECT("opscope-cli quantize cnn.onnx -o half.onnx --precision float16", 0, "generated inputs only");
        EXPECT("opscope-cli quantize half.onnx -o q.onnx --data data.npz --target ort-qnn", 0, "takes every node");
        QCOMPARE(
            complaintOf("assert not Written('cnn.onnx', 'q.onnx').nodes('Cast') and sqnr('cnn.onnx', 'q.onnx') > 30"),
            "");
    }

    void requantizesAModelWhoseGridsStandForItsActivations() {
        EXPECT("opscope-cli quantize cnn.onnx -o theirs.onnx --data data.npz --target ort-qnn --report r.json", 0, "");
        QCOMPARE(complaintOf(R"(
q = Written("cnn.onnx", "theirs.onnx")
for node in q.nodes("Relu") + q.nodes("Clip"):
    q.producers[node.input[0]].output[0] = node.output[0]
    q.graph.node.remove(node)
onnx.save(q.model, "theirs.onnx")
)"),
                 "");
        EXPECT("opscope-cli check theirs.onnx --target daq", 1,
               "`opscope-cli quantize` gives the model this target's scheme");
        EXPECT("opscope-cli quantize theirs.onnx -o a.onnx --data data.npz --target daq", 0, "takes every node");
        EXPECT("opscope-cli quantize operators.onnx -o b.onnx --data data.npz --target tensorrt", 0,
               "takes every node");
        QCOMPARE(complaintOf(R"(
assert sqnr("cnn.onnx", "a.onnx") > 27 and Written("cnn.onnx", "a.onnx").nodes("Relu")
assert sqnr("operators.onnx", "b.onnx") > 27 and Written("operators.onnx", "b.onnx").nodes("Conv")
)"),
                 "");
        EXPECT("opscope-cli quantize dynamic.onnx -o c.onnx --data data.npz", 2, "quantized dynamically");
    }

    void takesASchemeFromAUsersProfile() {
        const auto writeProfile = [&](const QByteArray& schemes) {
            m_here.write("npu.json",
                         R"({"profile": 1, "name": "NPU", "extends": "ort-cpu", "schemes": [)" + schemes + "]}");
        };
        const QString command =
            "opscope-cli quantize cnn.onnx -o q.onnx --data data.npz --report r.json --target npu.json";
        writeProfile(R"({"activations": "int8", "weights": "int8 symmetric", "sharesGrid": "Concat",
                         "fixedGrids": {"HardSigmoid": {"scale": 0.00390625, "zeroPoint": -128}}})");
        EXPECT(command, 0, "int8 activations, int8 weights per tensor");
        QCOMPARE(complaintOf(R"(
q = Written("cnn.onnx", "q.onnx")
(join,) = q.nodes("Concat")
joined = q.grid(join.output[0].removesuffix("/exact"))
assert q.grid("h") == [1 / 256, -128] and q.grid(join.input[0]) == q.grid(join.input[1]) == joined != q.grid("h")
assert q.grid("s") == q.grid("p") and sqnr("cnn.onnx", "q.onnx") > 30
)"),
                 "");
        writeProfile(R"({"activations": "int8 per-channel", "weights": "int8"})");
        EXPECT(command, 2, "schemes[0].activations");
        writeProfile(R"({"activations": "int8", "weights": "int8", "operators": "Convolution"})");
        EXPECT(command, 2, "no operator `Convolution`");
        writeProfile(
            R"({"activations": "int8", "weights": "int8", "fixedGrids": {"Tanh": {"scale": 1, "zeroPoint": 128}}})");
        EXPECT(command, 2, "from -128 to 127");
        writeProfile(R"("float16", "float16")");
        EXPECT(command, 2, "schemes[1]");
    }

    void writesItsReportInEveryFormat() {
        for (const QString ending : {"txt", "md", "html", "pdf"}) {
            EXPECT("opscope-cli quantize cnn.onnx -o q.onnx --data data.npz --hold-out 0 --report r." + ending, 0,
                   "too good");
            QVERIFY(
                fileContent(m_here.path("r." + ending)).contains(ending == "pdf" ? "%PDF" : "Layers that lose most"));
        }
    }

    void refusesWhatCannotWork() {
        const QString command = "opscope-cli quantize cnn.onnx -o no.onnx --data data.npz ";
        EXPECT("opscope-cli quantize cnn.onnx -o no.onnx", 2, "Give --data");
        EXPECT(command + "--target ort-coreml", 2, "it takes are: `float16`");
        EXPECT(command + "--target onnx-tf", 2, "It takes float32");
        EXPECT(command + "--target acme.json", 2, "no `schemes`");
        EXPECT(command + "--target daq --precision int16", 2, "it takes are: `int8`");
        EXPECT(command + "--precision int4", 2, "--precision takes");
        EXPECT(command + "--min-sqnr loud", 2, "--min-sqnr takes");
        EXPECT(command + "--hold-out 32", 2, "leaves none");
        EXPECT(command + "--keep nobody", 2, "no node `nobody`");
        EXPECT(command + "--keep first --target daq", 2, "without floats");
        EXPECT("opscope-cli quantize cnn.onnx -o no.daq --data data.npz --target ort-qnn", 2, "takes .onnx");
        EXPECT("opscope-cli quantize cnn.onnx -o cnn.onnx --data data.npz", 2, "cnn.onnx");
        EXPECT("opscope-cli quantize cnn.onnx -o no.onnx --data rows.npz", 2, "rows.npz");
        QVERIFY(!QFile::exists(m_here.path("no.onnx")));
    }
};

QTEST_GUILESS_MAIN(QuantizeTest)
#include "quantize_test.moc"
