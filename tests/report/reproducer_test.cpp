// A reproducer is a model of its own that holds the chosen nodes and, if asked, none of the user's weights.
#include "formats/onnx/onnx_text.h"
#include "formats/onnx/onnx_writer.h"
#include "formats/read_model.h"
#include "graph/error.h"
#include "report/reproducer.h"

#include <QTemporaryDir>
#include <QTest>

#include <algorithm>

using namespace opscope;

namespace {

const char* const chain = R"(<ir_version: 8, opset_import: ["" : 17]>
    g (float[1, 2, 2, 2] x) => (float[1, 32] y)
    <float[2, 2, 1, 1] w = {7, 7, 7, 7}, float[2] p = {7, 7}, float[4] factors = {1, 1, 2, 2}, int64[2] flat = {1, 32}> {
        a = Relu(x)
        b = Conv(a, w)
        c = BatchNormalization(b, p, p, p, p)
        d = Add(c, b)
        e = Resize(d, , factors)
        y = Reshape(e, flat)
    })";

const char* const branches = R"(<ir_version: 8, opset_import: ["" : 17]>
    g (float[2] x, bool flag) => (float[2] y) <float[2] w = {7, 7}> {
        a = Relu(x)
        y = If(flag) <then_branch = one () => (float[2] t) { t = Mul(a, w) },
                      else_branch = other () => (float[2] e) {
                          k = Constant <value = float[2] {7, 7}> ()
                          e = Add(a, k)
                      }>
    })";

Model extracted(const char* text, const QStringList& ops) {
    const Document document = analyze(std::make_shared<const Model>(parseOnnxText(text)));
    std::vector<NodeRef> nodes;
    for (GraphId graph = 0; graph < std::ssize(document.source->graphs); ++graph) {
        for (NodeRef ref{graph, 0}; ref.node < std::ssize(document.source->graphs[graph].nodes); ++ref.node) {
            if (ops.contains(toText(document.source->node(ref).op)))
                nodes.push_back(ref);
        }
    }
    return report::extractNodes(document, nodes);
}

QString portsOf(const Graph& graph, const std::vector<ValueId>& ports) {
    QStringList names;
    for (const ValueId port : ports)
        names << toText(graph.values[port].name);
    names.sort();
    return names.join(' ');
}

const Tensor& constantOf(const Model& model, const char* name) {
    return *model.main().values[model.main().findValue(name)].constant;
}

bool holdsASeven(const Model& model) {
    const float seven = 7;
    return serializeOnnx(model).find(Tensor::fromFloats({}, {&seven, 1}).bytes()) != Bytes::npos;
}

} // namespace

class ReproducerTest : public QObject {
    Q_OBJECT

private slots:
    void isAValidModel_data() {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QStringList>("ops");
        QTest::addColumn<QString>("inputs");
        QTest::addColumn<QString>("outputs");
        QTest::newRow("one node") << QByteArray(chain) << QStringList{"Conv"} << "a" << "b";
        QTest::newRow("a run") << QByteArray(chain) << QStringList{"Resize", "Reshape"} << "d" << "y";
        QTest::newRow("a value that others need")
            << QByteArray(chain) << QStringList{"Conv", "BatchNormalization"} << "a" << "b c";
        QTest::newRow("apart") << QByteArray(chain) << QStringList{"Relu", "Resize"} << "d x" << "a e";
        QTest::newRow("with subgraphs") << QByteArray(branches) << QStringList{"If", "Mul"} << "a flag" << "y";
        QTest::newRow("out of a subgraph") << QByteArray(branches) << QStringList{"Relu", "Mul"} << "x" << "a t";
    }

    void isAValidModel() {
        QFETCH(QByteArray, text);
        QFETCH(QStringList, ops);
        const QTemporaryDir folder;
        writeOnnx(extracted(text, ops), folder.filePath("part.onnx"));
        const SourceModel read = readModel(folder.filePath("part.onnx"));
        QCOMPARE(read.warnings, QStringList()); // They would hold the words of ONNX's checker.
        const Graph& graph = read.model.main();
        QTEST(portsOf(graph, graph.inputs), "inputs");
        QTEST(portsOf(graph, graph.outputs), "outputs");
    }

    void randomWeightsLeaveNoneOfTheOld_data() {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QStringList>("ops");
        QTest::newRow("initializers") << QByteArray(chain) << QStringList{"Conv", "BatchNormalization"};
        QTest::newRow("captured, and in a Constant") << QByteArray(branches) << QStringList{"If"};
    }

    void randomWeightsLeaveNoneOfTheOld() {
        QFETCH(QByteArray, text);
        QFETCH(QStringList, ops);
        Model model = extracted(text, ops);
        QVERIFY(holdsASeven(model));
        report::randomizeWeights(model);
        QVERIFY(!holdsASeven(model));
    }

    void randomWeightsKeepTheModelRunnable() {
        Model model = extracted(chain, {"BatchNormalization", "Resize", "Reshape"});
        report::randomizeWeights(model);
        QCOMPARE(constantOf(model, "factors").floats(), (std::vector<float>{1, 1, 2, 2}));
        QCOMPARE(constantOf(model, "flat").ints(), (Dims{1, 32}));
        QVERIFY(std::ranges::min(constantOf(model, "p").floats()) > 0);
    }

    void refusesAnEmptySelection() { QVERIFY_THROWS_EXCEPTION(Error, extracted(chain, {})); }
};

QTEST_GUILESS_MAIN(ReproducerTest)
#include "reproducer_test.moc"
