// What the command line says of TensorFlow models, and what the files that it saves compute.
#include "common/run_model.h"
#include "expect.h"
#include "tensorflow/checkpoint_files.h"
#include "tensorflow/tensorflow_text.h"

using namespace opscope;
using namespace opscope::testing;

class TensorFlowCommandTest : public QObject {
    Q_OBJECT

    using Floats = std::vector<float>;

    Workspace m_here;
    Runner m_runner;

    Floats resultOfSaved(const std::vector<Tensor>& inputs) {
        const QString path = m_here.path("o.onnx");
        return runFile(m_runner, path, readModel(path).model, inputs).at(0).floats();
    }

    /// net.meta, whose `nodes` read the variable `w`, and its checkpoint.
    void writeCheckpoint(const QString& nodes, const Tensor& weights, bool isCompressed = false) {
        const QString graph = node("w", "VarHandleOp", {}, typeAndShape(weights.dims())) + nodes +
                              constant("save/names", "STRING", {1}, "string_val: 'key'") +
                              node("save/restore", "RestoreV2", "save/names,save/names") +
                              node("save/assign", "AssignVariableOp", "w,save/restore");
        m_here.write("net.meta", "graph_def { " + graph.toUtf8() + "}");
        m_here.write("net.index", QByteArray::fromStdString(checkpointIndex(weights, isCompressed)));
        m_here.write("net.data-00000-of-00001", QByteArray::fromStdString(weights.bytes()));
    }

    static QString scaling(int64_t count) {
        return placeholder("x", {1, count}) + node("read", "ReadVariableOp", "w") + node("y", "Mul", "x,read");
    }

private slots:
    void init() { EXPECT("rm -f o.onnx o.daq", 0, ""); }

    void refusesAFlippedByte_data() {
        QTest::addColumn<int>("count");
        QTest::newRow("read at once") << 2;
        QTest::newRow("left on disk") << 5000;
    }

    void refusesAFlippedByte() {
        QFETCH(int, count);
        writeCheckpoint(scaling(count), ramp(count));
        EXPECT("opscope-cli convert net.meta -o sound.daq", 0, "");
        QByteArray data = fileContent(m_here.path("net.data-00000-of-00001"));
        data[4] = 1;
        m_here.write("net.data-00000-of-00001", data);
        for (const char* command : {"convert net.meta -o o.daq", "fix net.meta -o o.onnx"}) {
            for (const char* option : {"", " --no-verify"})
                EXPECT(QString("opscope-cli ") + command + option, 2, "`key` are damaged");
        }
        EXPECT("test -e o.daq || test -e o.onnx", 1, "");
    }

    void readsACompressedIndex() {
        writeCheckpoint(scaling(2), Tensor::fromFloats({2}, Floats{0.5, 2}), true);
        EXPECT("opscope-cli fix net.meta -o o.onnx", 0, "");
        QCOMPARE(resultOfSaved({Tensor::splat(3, {1, 2})}), Floats({1.5, 6}));
    }

    void gathersFromAVariable() {
        writeCheckpoint(placeholder("x", {-1}, "INT64") + node("y", "ResourceGather", "w,x"), ramp(6).reshaped({3, 2}));
        EXPECT("opscope-cli fix net.meta -o o.onnx", 0, "");
        QCOMPARE(resultOfSaved({Tensor::fromInts({2}, Dims{2, 0})}), Floats({4, 5, 0, 1}));
    }

    void refusesAShapeThatFailsOnlyWhenItRuns() {
        m_here.write("pick.pbtxt", (placeholder("x", {1, -1}) + constant("at", "INT32", {1}, "int_val: 5") +
                                    constant("axis", "INT32", {}, "int_val: 1") + node("y", "GatherV2", "x,at,axis"))
                                       .toUtf8());
        EXPECT("opscope-cli fix pick.pbtxt -o o.onnx --input-shape x:1,4", 1, "but not with the shapes and values");
        EXPECT("test -e o.onnx", 1, "");
        EXPECT("opscope-cli fix pick.pbtxt -o o.onnx --input-shape x:1,6", 0, "");
    }

    void turnsDropoutOff() {
        m_here.write("dropout.pbtxt",
                     (placeholder("x", {-1, 4}) + placeholder("keep_prob", {}) + node("shape", "Shape", "x") +
                      node("noise", "RandomUniform", "shape", attr("dtype", "type: DT_FLOAT")) +
                      node("sum", "Add", "keep_prob,noise") + node("mask", "Floor", "sum") +
                      node("scaled", "RealDiv", "x,keep_prob") + node("y", "Mul", "scaled,mask"))
                         .toUtf8());
        EXPECT("opscope-cli fix dropout.pbtxt -o o.onnx", 1, "--value keep_prob=1");
        EXPECT("opscope-cli fix dropout.pbtxt -o o.onnx --value keep_prob=0.999", 1, "random numbers");
        EXPECT("opscope-cli fix dropout.pbtxt -o o.onnx --value keep_prob=1", 0, "");
        QCOMPARE(resultOfSaved({ramp(8).reshaped({2, 4})}), ramp(8).floats());
    }

    void asksForAnUnknownRank() {
        m_here.write("open.pbtxt",
                     (node("x", "Placeholder", {},
                           attr("dtype", "type: DT_FLOAT") + attr("shape", "shape { unknown_rank: true }")) +
                      node("y", "Neg", "x"))
                         .toUtf8());
        EXPECT("opscope-cli fix open.pbtxt -o o.onnx", 1, "--input-shape x:");
        EXPECT("opscope-cli convert open.pbtxt -o o.daq", 1, "--input-shape x:");
        EXPECT("opscope-cli check open.pbtxt --target ort-cpu", 1, "--input-shape x:");
        EXPECT("opscope-cli fix open.pbtxt -o o.onnx --input-shape x:1,2", 0, "");
        QCOMPARE(resultOfSaved({ramp(2).reshaped({1, 2})}), Floats({0, -1}));
    }

    void asksForTheRankOfASignaturesInnerTensor() {
        const QString graph =
            placeholder("text", {1}, "STRING") + node("parse", "ParseExample", "text") + node("y", "Neg", "parse:1");
        m_here.write("inner.meta", "graph_def { " + graph.toUtf8() + R"(}
            signature_def { key: 'serving_default' value {
                inputs { key: 'x' value { name: 'parse:1' dtype: DT_FLOAT tensor_shape { unknown_rank: true } } }
                outputs { key: 'y' value { name: 'y:0' dtype: DT_FLOAT tensor_shape { unknown_rank: true } } } } })");
        EXPECT("opscope-cli fix inner.meta -o o.onnx", 1, "--input-shape parse:1:");
        EXPECT("opscope-cli check inner.meta --target ort-cpu", 1, "--input-shape parse:1:");
        EXPECT("opscope-cli fix inner.meta -o o.onnx --input-shape parse:1:1,2", 0, "");
    }

    void asksForSizesThatDecideAnOutputsRank() {
        m_here.write("squeeze.pbtxt", (placeholder("x", {2, -1}) + node("y", "Squeeze", "x")).toUtf8());
        EXPECT("opscope-cli fix squeeze.pbtxt -o o.onnx", 1, "--input-shape");
        EXPECT("opscope-cli fix squeeze.pbtxt -o o.onnx --input-shape x:2,1", 0, "");
    }

    void saysThatItBakesADefaultIn() {
        m_here.write("gain.pbtxt",
                     (placeholder("x", {1, 2}) + floats("two", {}, "2") +
                      node("gain", "PlaceholderWithDefault", "two", typeAndShape({})) + node("y", "Mul", "x,gain"))
                         .toUtf8());
        EXPECT("opscope-cli info gain.pbtxt", 0, "input with a default");
        EXPECT("opscope-cli convert gain.pbtxt -o o.daq", 0, "baked in");
        EXPECT("opscope-cli fix gain.pbtxt -o o.onnx", 0, "baked in");
        QCOMPARE(resultOfSaved({ramp(2).reshaped({1, 2})}), Floats({0, 2}));
        EXPECT("opscope-cli fix gain.pbtxt -o o.onnx --value gain=3", 0, "");
        QCOMPARE(resultOfSaved({ramp(2).reshaped({1, 2})}), Floats({0, 3}));
    }

    void answersTheSharedCases_data() {
        SKIP_WITHOUT_SHARED();
        QTest::addColumn<QString>("options");
        QTest::addColumn<int>("status");
        QTest::addColumn<QByteArray>("words");
        const auto row = [](const char* file, const QString& options, int status, const QByteArray& words = {}) {
            QTest::newRow(file) << options << status << words;
        };
        row("faults/tf_flipped_byte", {}, 2, "checksum");
        row("faults/tf_floormod.pb", {}, 0);
        row("faults/tf_embedding", {}, 0);
        row("reports/tf_snappy_index", {}, 0);
        row("reports/tf_keep_prob.pbtxt", "--value keep_prob=1", 0);
        row("reports/tf_unknown_rank.pbtxt", {}, 1, "--input-shape");
        row("reports/tf_einsum.pbtxt", {}, 0);
        row("reports/tf_select.pbtxt", {}, 0);
    }

    void answersTheSharedCases() {
        QFETCH(QString, options);
        QFETCH(int, status);
        QFETCH(QByteArray, words);
        const QString model = sharedPath(QString("data/") + QTest::currentDataTag());
        EXPECT("opscope-cli fix '" + model + "' -o o.onnx " + options, status, words);
        QCOMPARE(QFile::exists(m_here.path("o.onnx")), status == 0);
    }
};

QTEST_GUILESS_MAIN(TensorFlowCommandTest)
#include "tensorflow_test.moc"
