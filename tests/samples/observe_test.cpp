// Looking inside a run: summaries of values, where NaNs arise, and the times of nodes.
#include "common/environment.h"
#include "jobs/observe.h"
#include "jobs/open.h"
#include "ops/tensor_statistics.h"
#include "run/npy_file.h"
#include "run/test_values.h"
#include "scratch.h"

#include <QBuffer>
#include <QTest>

#include <cfloat>
#include <numeric>

using namespace opscope;
using namespace opscope::testing;

namespace {

const char* const faultyModel = R"(g (float[1, 2] x) => (float[1, 2] y) <float one = {1}, float two = {2}> {
    three = Add(one, two)
    moved = Add(x, three)
    inverse = Div(one, x)
    root = Sqrt(moved)
    y = Add(root, inverse)
})";

QByteArray profileEvent(const char* category, const QString& name, int start, int duration) {
    return fill(R"({"cat" : "%1","pid" :7,"tid" :7,"dur" :%2,"ts" :%3,"ph" : "X","name" :"%4","args" : {"a" : "b"}},)",
                category, duration, start, name)
               .toUtf8() +
           '\n';
}

} // namespace

class ObserveTest : public QObject {
    Q_OBJECT

private slots:
    void summariesAddUpToThatOfTheWhole() {
        UnitRandom random(3);
        for (int round = 0; round < 200; ++round) {
            Floats all;
            ValueSummary sum;
            for (int part = 0; part < 3; ++part) {
                const double scale = std::pow(10, 8 * random() - 4);
                const double offset = random() < 0.5 ? 0 : 100 * scale * (random() - 0.5);
                Floats numbers(static_cast<size_t>(random() * 20));
                for (float& number : numbers)
                    number = random() < 0.1 ? std::array{NAN, -INFINITY, 0.0F}[part]
                                            : static_cast<float>(offset + scale * (random() - 0.5));
                const Bytes sent = encodeSummary(summaryOf(Tensor::fromFloats({std::ssize(numbers)}, numbers)));
                sum += decodeSummaries(sent).at(0);
                all.insert(all.end(), numbers.begin(), numbers.end());
            }
            const TensorStatistics whole = statisticsOf(Tensor::fromFloats({std::ssize(all)}, all));
            QCOMPARE((Dims{sum.finite, sum.zeros, sum.nans, sum.infinities}),
                     (Dims{whole.finite, whole.zeros, whole.nans, whole.infinities}));
            QVERIFY(sum.minimum == whole.minimum && sum.maximum == whole.maximum);
            QVERIFY(std::abs(sum.mean - whole.mean) <= 1e-9 * sum.largestMagnitude());
            QVERIFY(std::abs(sum.deviation - whole.deviation) <= 1e-9 * sum.largestMagnitude());
            QVERIFY(sum.bins.size() <= ValueSummary::maxBins);
            QCOMPARE(std::reduce(sum.bins.begin(), sum.bins.end()), sum.finite);
            for (int64_t bin = 0; bin < std::ssize(sum.bins); ++bin)
                QCOMPARE(sum.bins[bin], std::ranges::count_if(all, [&](float number) {
                             return number >= sum.edge(bin) && number < sum.edge(bin + 1);
                         }));
        }
    }

    void summarisesExtremes() {
        const ValueSummary wide = summaryOf(Tensor::fromFloats({3}, Floats{-FLT_MAX, -FLT_TRUE_MIN, FLT_MAX}));
        QCOMPARE(wide.bins[-wide.firstBin - 1], 1);
        QCOMPARE(wide.deviation, FLT_MAX * std::sqrt(2.0 / 3));
        QCOMPARE(summaryOf(Tensor::fromInts({4}, Dims{2, 4, 4, 5})).bins, (Dims{1, 0, 2, 1}));
        QCOMPARE(summaryOf(Tensor::splat(0, {9})).bins, Dims{9});
    }

    void findsTheFirstNan_data() {
        QTest::addColumn<int>("watchedBytes");
        QTest::newRow("all at once") << 1000;
        QTest::newRow("a value at a time") << 8;
    }

    void findsTheFirstNan() {
        QFETCH(int, watchedBytes);
        const Scratch here;
        writeNpy(Tensor::fromFloats({4, 2}, Floats{1, 6, 0, 1, -4, 1, 99, 99}), here.path("d.npy"));
        const auto model = here.model(faultyModel);
        const Observation run = observeModel(model, {{here.path("d.npy")}, 3, watchedBytes});
        using enum Finiteness;
        QVERIFY((run.nodes == std::vector{NotWatched, Finite, MakesInfinity, MakesNan, PassesNan}));
        QCOMPARE(run.firstFaulty, 3);
        const auto idOf = [&](const char* name) { return model->source->main().findValue(name); };
        QCOMPARE(run.values[idOf("moved")].summary.minimum, -1);
        QCOMPARE(run.values[idOf("moved")].summary.maximum, 9);
        QCOMPARE(run.values[idOf("x")].summary.zeros, 1);
        QCOMPARE(run.values[idOf("inverse")].firstFaultySample, 1U);
        QCOMPARE(run.values[idOf("y")].firstFaultySample, 2U);
        QCOMPARE(observedElements(run, idOf("root"), 0).floats(), (Floats{2, 3}));
        QCOMPARE(observedElements(run, idOf("x"), 1).floats(), (Floats{0, 1}));
        QCOMPARE(observedElements(run, idOf("y"), 0).floats().front(), 3);
    }

    void watchesTheImagesOfATensorFlowGraphInItsOwnLayout() {
        SKIP_WITHOUT_SHARED();
        const QString stem = sharedPath("data/tensorflow/keras_cnn");
        const auto model = openDocument(stem + ".pb");
        const Observation run = observeModel(model, {{stem + ".in.npy"}});
        const Graph& graph = model->source->main();
        int images = 0;
        for (const Node& node : graph.nodes) {
            if (node.op != "Conv2D" && node.op != "Relu" && node.op != "MaxPool")
                continue;
            const ValueRef value{mainGraph, node.outputs[0]};
            QVERIFY2(run.find(value), node.name.c_str());
            QCOMPARE(run.find(value)->summary.dims, model->typeOf(value).dims());
            QCOMPARE(run.find(value)->summary.minimum < 0, node.op == "Conv2D");
            QCOMPARE(observedElements(run, value.value, 0).dims(), model->typeOf(value).dims());
            ++images;
        }
        QCOMPARE(images, 5);
        QVERIFY(run.times && run.times->total > 0);
    }

    void watchesEveryTensorOfALiteRtFile() {
        SKIP_WITHOUT_SHARED();
        const auto model = openDocument(sharedPath("data/tflite/vww_mobilenet_int8.tflite"));
        const Observation run = observeModel(model, {.watchedBytes = 100'000});
        for (const Node& node : model->source->main().nodes) {
            const ValueRef value{mainGraph, node.outputs[0]};
            QVERIFY2(run.find(value), node.op.c_str());
            QCOMPARE(run.find(value)->summary.type, ElementType::Int8);
            QCOMPARE(run.find(value)->summary.dims, model->typeOf(value).dims());
        }
        QVERIFY2(run.times && run.times->ofNode.ofGraph(mainGraph).at(0) > 0, qPrintable(run.warnings.join(' ')));
    }

    void timesNodesInFunctionsAndWithoutKernels() {
        const Scratch here;
        const auto model = here.model(R"(g (float[400, 400] x) => (float[1, 1] y) <float one = {1}> {
                two = Add(one, one)
                square = local.Square(x)
                swished = HardSwish(square)
                top = ReduceMax(swished)
                y = Mul(top, two)
            }
            <domain: "local", opset_import: ["" : 17]> Square (a) => (b) { b = MatMul(a, a) })");
        const Observation run = observeModel(model, {});
        QVERIFY2(run.times, qPrintable(run.warnings.join(' ')));
        const std::vector<double>& times = run.times->ofNode.ofGraph(mainGraph);
        QCOMPARE(times[0], 0);
        QVERIFY(times[1] > 0 && times[2] > 0);
        QCOMPARE(run.times->ofNode.ofGraph(1).at(0), times[1]);
        QCOMPARE(run.times->total, std::reduce(times.begin(), times.end()));
        QVERIFY(run.find({mainGraph, model->source->main().findValue("square")}));
    }

    void takesTheMedianOfTheRunsAfterTheFirst() {
        const Scratch here;
        const auto model = here.model("g (float[2] x) => (float[2] y) { a = Neg(x) b = HardSwish(a) y = Abs(b) }");
        QByteArray text = "[\n";
        for (const int time : {900, 10, 70, 20}) {
            text += profileEvent("Node", "node:0:0_kernel_time", 0, time) +
                    profileEvent("Node", "HardSigmoid_3_kernel_time", 0, 3) +
                    profileEvent("Node", "Mul_4_kernel_time", 0, 4) +
                    profileEvent("Node", "node:0:2_kernel_time", 0, 5) +
                    profileEvent("Session", "SequentialExecutor::Execute", 0, 999) +
                    profileEvent("Session", "model_run", 0, 999);
        }
        QBuffer profile(&text);
        QVERIFY(profile.open(QIODevice::ReadOnly));
        QCOMPARE(readNodeTimes(*model, profile).ofNode.ofGraph(mainGraph), (std::vector<double>{20, 7, 5}));
    }

    void canBeCancelled() {
        const Scratch here;
        int reports = 0;
        const Progress progress([&](const QString& stage, double) {
            if (stage == "Running" && ++reports == 3)
                progress.cancel();
        });
        QVERIFY_THROWS_EXCEPTION(Cancelled,
                                 observeModel(here.model(faultyModel), {{.generatedSamples = 50}}, progress));
        QCOMPARE(reports, 3);
    }
};

QTEST_GUILESS_MAIN(ObserveTest)
#include "observe_test.moc"
