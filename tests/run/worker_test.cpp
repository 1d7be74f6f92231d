// The worker process and its limits, and tensors in NumPy's files.
#include "common/environment.h"
#include "common/replace_file.h"
#include "onnx/onnx_text.h"
#include "run/npy_file.h"
#include "run/worker.h"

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

Floats run(Worker& worker, const Model& model) {
    worker.load(model);
    return worker.run(model.main(), {Tensor::fromFloats({2}, Floats{-1, 2})}).at(0).floats();
}

QString failureOf(Worker& worker, const Model& model) {
    try {
        run(worker, model);
        return {};
    } catch (const RunFailure& failure) {
        return failure.message();
    }
}

const char* const endless = R"(
    n = Constant<value_int = 1000000000000>()
    y = Loop<body = b (int64 i, bool go, float[2] v) => (bool on, float[2] w) { on = Identity(go)  w = Neg(v) }>(n, , x))";

} // namespace

class WorkerTest : public QObject {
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
        Worker worker;
        QCOMPARE(run(worker, modelOf("r = Relu(x)  y = Add(r, x)", opset, irVersion)), (Floats{-1, 4}));
    }

    void countsThePadsOfAnAverageAsOnnxDoes() {
        Worker worker;
        const Model model =
            modelOf(R"(column = Constant<value_ints = [1, 1, 2, 1]>()  flat = Constant<value_ints = [2]>()
            image = Reshape(x, column)
            mean = AveragePool<kernel_shape = [2, 1], pads = [0, 0, 1, 0], count_include_pad = 1>(image)
            y = Reshape(mean, flat))",
                    19, 9);
        QCOMPARE(run(worker, model), (Floats{0.5, 1}));
    }

    void aRefusalHasTheLibrarysWords() {
        Worker worker;
        QVERIFY(failureOf(worker, modelOf("y = Nonesuch(x)")).contains("Nonesuch"));
        QVERIFY(worker.isAlive());
    }

    void aRunPastTheTimeLimitIsAMessage() {
        Worker worker({}, {.milliseconds = 500});
        QVERIFY(failureOf(worker, modelOf(endless)).contains("more than 0.5 seconds"));
        QVERIFY(!worker.isAlive());
    }

    void aRunPastTheMemoryLimitIsAMessageAndTheNextWorks() {
#ifdef __SANITIZE_ADDRESS__
        QSKIP("the worker has no memory limit under AddressSanitizer");
#endif
        Worker worker({}, {.memoryBytes = 512 << 20});
        QVERIFY(!failureOf(worker, modelOf(R"(s = Constant<value_ints = [200000000, 2]>()  big = Expand(x, s)
                                              y = ReduceMax<axes = [0], keepdims = 0>(big))"))
                     .isEmpty());
        QCOMPARE(run(worker, modelOf("y = Neg(x)")), (Floats{1, -2}));
    }

    void aDeathIsAMessage() {
#ifdef __SANITIZE_ADDRESS__
        QSKIP("the worker has no memory limit under AddressSanitizer");
#endif
        // Too little even to receive the model.
        Worker worker({}, {.memoryBytes = 1 << 20});
        Model model = modelOf("y = Neg(x)");
        model.doc.assign(16 << 20, 'a');
        QVERIFY(failureOf(worker, model).contains("crashed"));
        QVERIFY(!worker.isAlive());
    }

    void cancelEndsARun() {
        const Progress progress;
        Worker worker(progress);
        const Model model = modelOf(endless);
        worker.load(model);
        [[maybe_unused]] const auto canceller = std::async(std::launch::async, [&] {
            QTest::qSleep(100);
            progress.cancel();
        });
        QVERIFY_THROWS_EXCEPTION(Cancelled, worker.run(model.main(), {Tensor::splat(1, {2})}));
        QVERIFY(!worker.isAlive());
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

QTEST_GUILESS_MAIN(WorkerTest)
#include "worker_test.moc"
