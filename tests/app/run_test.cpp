// `run`, whose files are read by NumPy and held against ONNX Runtime's own results.
#include "base/text.h"
#include "expect.h"

using namespace opscope;
using namespace opscope::testing;

/// Runs Python in the workspace, with NumPy as `np`.
#define PYTHON(script)                                                                                                 \
    do {                                                                                                               \
        m_here.write("script.py", "import numpy as np\n" script);                                                      \
        EXPECT(pythonPath() + " script.py", 0, "");                                                                    \
    } while (false)

class RunTest : public QObject {
    Q_OBJECT

    Workspace m_here;

    void writeGraph(const QString& name, const QByteArray& graph) {
        m_here.writeModel(name, R"(<ir_version: 8, opset_import: ["" : 17]> )" + graph);
    }

private slots:
    void init() { SKIP_WITHOUT_PYTHON(); }

    void savesWhatTheRuntimeComputesInAnyFormat() {
        PYTHON(R"(
import onnxruntime as ort
options = ort.SessionOptions()
options.optimized_model_filepath = "model.ort"
options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_ENABLE_BASIC
session = ort.InferenceSession("model.onnx", options)
x = np.random.default_rng(1).normal(size=[3] + session.get_inputs()[0].shape[1:]).astype("f4")
np.savez("in.npz", input=x)
np.save("nhwc.npy", x.transpose(0, 2, 3, 1))
np.savez("wanted.npz", **{session.get_outputs()[0].name: np.concatenate([session.run(None, {"input": e[None]})[0] for e in x])})
)");
        EXPECT("opscope-cli convert model.onnx -o model.daq --no-verify", 0, "");
        EXPECT("opscope-cli run model.onnx --data in.npz -o onnx.npz", 0, "Wrote onnx.npz. Samples: 3.");
        EXPECT("opscope-cli run model.ort --data in.npz -o ort.npz", 0, "Samples: 3.");
        EXPECT("opscope-cli run model.daq --data nhwc.npy -o /dev/stdout | cat > daq.npz", 0, "Samples: 3.");
        EXPECT("opscope-cli run model.daq --data in.npz -o moved.npz", 0, "transposed to its NHWC");
        PYTHON(R"(
(name, wanted), = np.load("wanted.npz").items()
for kind in "onnx", "ort", "daq", "moved":
    found = np.load(kind + ".npz")
    assert found.files == [name] and found[name].shape == wanted.shape, kind
    np.testing.assert_allclose(found[name], wanted, atol=1e-5)
)");
    }

    void savesWhatTensorFlowComputed() {
        SKIP_WITHOUT_SHARED();
        const QString folder = sharedPath("data/tensorflow");
        EXPECT(fill("cp %1/keras_cnn.out.npy . && opscope-cli run %1/keras_cnn.pb --data %1/keras_cnn.in.npy "
                    "--output Identity -o tf.npz",
                    folder),
               0, "Identity float32");
        PYTHON("np.testing.assert_allclose(np.load('tf.npz')['Identity'], np.load('keras_cnn.out.npy'), atol=1e-5)");
        EXPECT(fill("opscope-cli run %1/while_loop_v1.pb -o tf.npz", folder), 2, "has no translation to ONNX");
    }

    void savesInnerValuesByTheirNamesAndReadsThemBack() {
        writeGraph("m.onnx", R"(g (float[N, T] x, float k) => (float[N, T] y) {
            scaled = Mul(x, k)  top = ReduceMax<keepdims = 0>(scaled)  size = Shape(x)  y = Neg(scaled) })");
        PYTHON("np.save('x.npy', np.arange(6).reshape(3, 2))");
        EXPECT("opscope-cli run m.onnx --data x.npy --value k=2 --output scaled --output top --output size --output x "
               "--output top -o inner.npz",
               0, "  scaled float32[3, 2]\n  top float32[3]\n  size int64[3, 2]\n");
        EXPECT("opscope-cli run m.onnx --data inner.npz --value k=-1 -o again.npz", 0, "feed no input: `scaled`");
        EXPECT("opscope-cli run m.onnx --size T=5 --size N=2 -o made.npz", 0, "Generated inputs");
        PYTHON(R"(
inner = np.load("inner.npz")
assert inner["scaled"].tolist() == [[0, 2], [4, 6], [8, 10]] and inner["top"].tolist() == [2, 6, 10]
assert (np.load("again.npz")["y"] == np.load("x.npy")).all()
assert np.load("made.npz")["y"].shape == (2, 5)
)");
    }

    void keepsSamplesOfDifferentLengthsApart() {
        writeGraph("twice.onnx", "g (float[N, T] x) => (float[N, T] y) { y = Add(x, x) }");
        writeGraph("back.onnx", "g (float[N, T] y) => (float[N, 1] sum) <int64[1] a = {1}> { sum = ReduceSum(y, a) }");
        PYTHON("import os\nos.mkdir('lengths')\nfor n in 2, 3: np.save(f'lengths/{n}.npy', np.ones(n))");
        EXPECT("opscope-cli run twice.onnx --data lengths -o ragged.npz", 0, "y/0 float32[1, 2], y/1 and so on");
        EXPECT("opscope-cli run back.onnx --data ragged.npz -o sums.npz", 0, "sum float32[2, 1]");
        PYTHON("assert np.load('ragged.npz')['y/1'].shape == (1, 3) and np.load('sums.npz')['sum'].tolist() == [[4], "
               "[6]]");
    }

    void dropsTheFillingOfTheLastBatch() {
        writeGraph("four.onnx", "g (float[4, 2] x, optional(float[2]) o) => (float[4, 2] y) { y = Sqrt(x) }");
        PYTHON("np.save('ten.npy', np.arange(-1, 19).reshape(10, 2))");
        EXPECT("opscope-cli run four.onnx --data ten.npy -o ten.npz", 0, "`y` holds NaNs, first for ten.npy[0]");
        PYTHON("np.testing.assert_allclose(np.load('ten.npz')['y'], np.sqrt(np.load('ten.npy')), rtol=1e-6)");
    }

    void saysHowPicturesWerePrepared() {
        writeGraph("rgb.onnx", "g (float[1, 3, 1, 1] x) => (float[1, 3, 1, 1] y) { y = Identity(x) }");
        m_here.write("p.ppm", "P3 1 1 255 255 0 51\n");
        EXPECT("opscope-cli run rgb.onnx --data p.ppm --range -1,1 --channels BGR -o p.npz", 0,
               "BGR, NCHW, float32; range -1 to 1, mean 0, deviation 1");
        PYTHON("np.testing.assert_allclose(np.load('p.npz')['y'].ravel(), [-0.6, -1, 1], rtol=1e-6)");
    }

    void leavesAnOlderFileAfterAFailure() {
        writeGraph("pick.onnx", "g (int64[1] i) => (float[1] y) <float[2] t = {1, 2}> { y = Gather(t, i) }");
        PYTHON("np.savez('i.npz', i=[0, 1, 5])\nnp.savez('wide.npz', i=[[0, 1]])");
        m_here.write("old.npz", "older");
        EXPECT("opscope-cli run pick.onnx --data i.npz -o old.npz", 2, "Cannot run pick.onnx on i.npz[2]");
        EXPECT("opscope-cli run pick.onnx --data wide.npz -o old.npz", 2, "[1, 2], which does not fit");
        EXPECT("opscope-cli run pick.onnx --data '' -o old.npz", 2, "--data is given nothing");
        EXPECT("opscope-cli run pick.onnx --output z -o old.npz", 2, "no value named `z`");
        QCOMPARE(fileContent(m_here.path("old.npz")), "older");
        EXPECT("opscope-cli run pick.onnx --data i.npz -o i.npz", 2, "a file of the input");
        EXPECT("opscope-cli run pick.onnx -o out.npy", 2, "out.npy");
    }
};

QTEST_GUILESS_MAIN(RunTest)
#include "run_test.moc"
