// The Runner with its options and taps, its worker's limits, and tensors in NumPy's files.
#include "common/environment.h"
#include "common/replace_file.h"
#include "common/run_model.h"
#include "formats/formats.h"
#include "onnx/onnx_text.h"
#include "onnx/onnx_writer.h"
#include "run/npy_file.h"
#include "run/runnable_document.h"

#include <QTemporaryDir>
#include <QTest>

#include <future>

using namespace opscope;
using namespace opscope::testing;

namespace {

using Floats = std::vector<float>;

Model modelOf(const char* body, int opset = 17, int irVersion = 8) {
    return parseOnnxText(fill(R"(<ir_version: %1, opset_import: ["" : %2]> g (float[2] x) => (float[2] y) { %3 })",
                              irVersion, opset, body)
                             .toStdString());
}

Tensors feeds() {
    return {Tensor::fromFloats({2}, Floats{-1, 2})};
}

std::vector<Floats> floatsOf(const Tensors& tensors) {
    std::vector<Floats> all(tensors.size());
    std::ranges::transform(tensors, all.begin(), &Tensor::floats);
    return all;
}

Floats run(Runner& runner, const Model& model) {
    return runModel(runner, model, feeds()).at(0).floats();
}

QString failureOf(Runner& runner, const Model& model) {
    try {
        run(runner, model);
        return {};
    } catch (const RunFailure& failure) {
        return failure.message();
    }
}

const char* const endless = R"(
    n = Constant<value_int = 1000000000000>()
    y = Loop<body = b (int64 i, bool go, float[2] v) => (bool on, float[2] w) { on = Identity(go)  w = Neg(v) }>(n, , x))";

} // namespace

class RunnerTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;

private slots:
    void runsVersionsThatOnnxRuntimeDoesNot_data() {
        QTest::addColumn<int>("opset");
        QTest::addColumn<int>("irVersion");
        QTest::newRow("its own") << 17 << 8;
        QTest::newRow("newer") << 27 << 13;
        QTest::newRow("older") << 6 << 3;
    }

    void runsVersionsThatOnnxRuntimeDoesNot() {
        QFETCH(int, opset);
        QFETCH(int, irVersion);
        Runner runner;
        QCOMPARE(run(runner, modelOf("r = Relu(x)  y = Add(r, x)", opset, irVersion)), (Floats{-1, 4}));
    }

    void tapsFollowTheOutputs_data() { runsVersionsThatOnnxRuntimeDoesNot_data(); }

    void tapsFollowTheOutputs() {
        QFETCH(int, opset);
        QFETCH(int, irVersion);
        const PlainModel model(modelOf("r = Relu(x)  n = Neg(r)  y = Add(n, x)", opset, irVersion));
        for (const bool isOptimised : {false, true}) {
            Runner runner;
            runner.load(model, {.isOptimised = isOptimised});
            QCOMPARE(floatsOf(runner.run(feeds(), {"n", "r"})), (std::vector<Floats>{{-1, 0}, {0, -2}, {0, 2}}));
            QCOMPARE(floatsOf(runner.run(feeds(), {"y", "x", "r", "r"})),
                     (std::vector<Floats>{{-1, 0}, {-1, 0}, {-1, 2}, {0, 2}, {0, 2}}));
            QCOMPARE(floatsOf(runner.run(feeds())), (std::vector<Floats>{{-1, 0}}));
        }
    }

    void aFileIsTappedWithItsWeightsBesideIt() {
        const QString path = m_folder.filePath("tapped.onnx");
        Model model = modelOf("s = Add(x, w)  y = ReduceMax<axes = [0], keepdims = 0>(s)");
        model.main().values[model.main().findValue("w")].constant = Tensor::splat(10, {5000, 2});
        QVERIFY(!writeOnnx(model, path, {.externalData = true}).isEmpty());
        const PlainModel file(model, path);
        Runner runner;
        runner.load(file);
        const Tensors results = runner.run(feeds(), {"s"});
        QCOMPARE(results.at(0).floats(), (Floats{9, 12}));
        QCOMPARE(results.at(1).dims(), (Dims{5000, 2}));
        QCOMPARE(results.at(1).floats().back(), 12);
    }

    void aWrongTapIsNamedAndHarmsNothing() {
        const QString path = m_folder.filePath("plain.onnx");
        writeOnnx(modelOf("y = Neg(x)"), path);
        Document document = analyze(std::make_shared<const Model>(readModel(path).model));
        document.path = path;
        const RunnableDocument source(document);
        Runner runner;
        runner.load(source);
        QString message;
        try {
            runner.run(feeds(), {"nonesuch"});
        } catch (const RunFailure& failure) {
            message = failure.message();
        }
        QVERIFY2(message.contains("nonesuch"), qPrintable(message));
        QVERIFY(!source.wasFileRefused());
        QCOMPARE(runner.run(feeds()).at(0).floats(), (Floats{1, -2}));
    }

    /// The optimiser makes (1 / x) * k into k / x, which does not overflow on the way.
    void theOptimiserIsOffUnlessAskedFor() {
        const PlainModel model(modelOf(R"(one = Constant<value = float {1}>()  inverse = Div(one, x)
                                          k = Abs(x)  y = Mul(inverse, k))"));
        const Tensors tiny = {Tensor::fromFloats({2}, Floats{1e-39F, 2})};
        const float infinity = std::numeric_limits<float>::infinity();
        Runner runner;
        QCOMPARE(runOnce(runner, model, tiny).at(0).floats(), (Floats{infinity, 1}));
        runner.load(model, {.isOptimised = true});
        QCOMPARE(runner.run(tiny).at(0).floats(), (Floats{1, 1}));
        // A tapped value cannot be fused away.
        QCOMPARE(runner.run(tiny, {"inverse"}).at(1).floats(), (Floats{infinity, 0.5}));
    }

    void countsThePadsOfAnAverageAsOnnxDoes() {
        Runner runner;
        const Model model =
            modelOf(R"(column = Constant<value_ints = [1, 1, 2, 1]>()  flat = Constant<value_ints = [2]>()
            image = Reshape(x, column)
            mean = AveragePool<kernel_shape = [2, 1], pads = [0, 0, 1, 0], count_include_pad = 1>(image)
            y = Reshape(mean, flat))",
                    19, 9);
        QCOMPARE(run(runner, model), (Floats{0.5, 1}));
    }

    void aRefusalHasTheLibrarysWords() {
        Runner runner;
        QVERIFY(failureOf(runner, modelOf("y = Nonesuch(x)")).contains("Nonesuch"));
        QVERIFY(runner.isAlive());
    }

    void aRunPastTheTimeLimitIsAMessage() {
        Runner runner({}, {.milliseconds = 500});
        QVERIFY(failureOf(runner, modelOf(endless)).contains("more than 0.5 seconds"));
        QVERIFY(!runner.isAlive());
    }

    void aRunPastTheMemoryLimitIsAMessageAndTheNextWorks() {
#ifdef __SANITIZE_ADDRESS__
        QSKIP("the worker has no memory limit under AddressSanitizer");
#endif
        Runner runner({}, {.memoryBytes = 512 << 20});
        QVERIFY(!failureOf(runner, modelOf(R"(s = Constant<value_ints = [200000000, 2]>()  big = Expand(x, s)
                                              y = ReduceMax<axes = [0], keepdims = 0>(big))"))
                     .isEmpty());
        QCOMPARE(run(runner, modelOf("y = Neg(x)")), (Floats{1, -2}));
    }

    void aDeathIsAMessage() {
#ifdef __SANITIZE_ADDRESS__
        QSKIP("the worker has no memory limit under AddressSanitizer");
#endif
        // Too little even to receive the model.
        Runner runner({}, {.memoryBytes = 1 << 20});
        Model model = modelOf("y = Neg(x)");
        model.doc.assign(16 << 20, 'a');
        QVERIFY(failureOf(runner, model).contains("crashed"));
        QVERIFY(!runner.isAlive());
    }

    void cancelEndsARun() {
        const Progress progress;
        Runner runner(progress);
        const PlainModel model(modelOf(endless));
        runner.load(model);
        [[maybe_unused]] const auto canceller = std::async(std::launch::async, [&] {
            QTest::qSleep(100);
            progress.cancel();
        });
        QVERIFY_THROWS_EXCEPTION(Cancelled, runner.run({Tensor::splat(1, {2})}));
        QVERIFY(!runner.isAlive());
    }

    void npyKeepsValuesAndWidensWhatNumPyLacks() {
        const QString path = m_folder.filePath("t.npy");
        writeNpy(Tensor::fromInts({}, std::array{int64_t{-7}}), path);
        QCOMPARE(readNpy(path).dims(), Dims());
        QCOMPARE(readNpy(path).ints(), Dims{-7});
        writeNpy(Tensor::fromBytes(ElementType::Int4, {2}, "\x3f"), path);
        QCOMPARE(readNpy(path).type(), ElementType::Float32);
        QCOMPARE(readNpy(path).floats(), (Floats{-1, 3}));

        replaceFile(path, fileContent(path).chopped(1));
        QVERIFY_THROWS_EXCEPTION(Error, readNpy(path));
        QVERIFY_THROWS_EXCEPTION(Error, writeNpy(Tensor::fromStrings({1}, {"a"}), path));
    }

    void numPyAndWeReadEachOther() {
        SKIP_WITHOUT_PYTHON();
        const QString path = m_folder.filePath("t.npy");
        writeNpy(Tensor::fromFloats({2, 3}, Floats{1, 2, 3, 4, 5, 6}), path);
        // NumPy saves a transposed array in Fortran's order.
        const char* const script = "import sys, numpy; numpy.save(sys.argv[1], numpy.load(sys.argv[1]).T)";
        QCOMPARE(runProgram(pythonPath(), {"-c", script, path}).exitCode, 0);
        QCOMPARE(readNpy(path).dims(), (Dims{3, 2}));
        QCOMPARE(readNpy(path).floats(), (Floats{1, 4, 2, 5, 3, 6}));
    }
};

QTEST_GUILESS_MAIN(RunnerTest)
#include "runner_test.moc"
