// A reproducer is a model of its own that holds the chosen nodes and, if asked, none of the user's weights.
#include "base/error.h"
#include "formats/formats.h"
#include "onnx/onnx_text.h"
#include "onnx/onnx_writer.h"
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

    void randomWeightsReplaceOrListEachConstant_data() {
        QTest::addColumn<QByteArray>("constants");
        QTest::addColumn<QByteArray>("nodes");
        QTest::addColumn<QByteArray>("secret");
        QTest::addColumn<QString>("kept");
        const auto many = [](const QByteArray& item) { return item + QByteArray(", " + item).repeated(19); };
        const auto row = [](const char* name, const QByteArray& constants, const QByteArray& nodes,
                            const QByteArray& secret,
                            const QString& kept = {}) { QTest::newRow(name) << constants << nodes << secret << kept; };
        const QByteArray number = "1381258067";
        const QByteArray bytes = "SSTR";
        const QByteArray seven("\0\0\xe0\x40", 4);
        for (const QByteArray& type : QByteArrayList{"int32", "uint32", "int64", "uint64"})
            row(type.constData(), type + "[4, 5] w = {" + many(number) + "}", "y = acme.Packed(x, w)", bytes);
        row("a few packed words", "int32[2] w = {" + number + ", 5}", "y = acme.Packed(x, w)", bytes);
        row("one learned number", "float[1] w = {7}", "y = PRelu(x, w)", seven);
        row("a mask", "bool[20] w = {" + many("1") + "}", "y = acme.Masked(x, w)", QByteArray(20, 1));
        row("a vocabulary", R"(string[2] w = {"secret", "words"})", "y = acme.Lookup(x, w)", "secret");
        row("a compiled model", "", "y = acme.Context<blob = \"" + QByteArray("secret").repeated(20) + "\">(x)",
            "secret");
        row("a list of floats", "", "y = acme.Dense<w = [" + many("7.0") + "]>(x)", seven);
        row("a list of integers", "", "y = acme.Dense<w = [" + many("127") + "]>(x)",
            QByteArray("\x40\x7f").repeated(20));
        row("scales of blocks", "int8[2, 2] q = {1, 2, 3, 4}, float[2, 1] s = {7, 7}",
            "w = DequantizeLinear<axis = 1, block_size = 2>(q, s) y = Add(x, w)", seven);
        row("settings", "float[2] w = {7, 7}, float low = {0.5}, int64[2] flat = {1, 4}",
            "a = Mul(x, w) b = Clip(a, low) y = Reshape(b, flat)", seven,
            "`low`: float32[] = 0.5|`flat`: int64[2] = 1, 4");
        row("a custom setting", "float[2] w = {7, 7}", "y = acme.Boxes<anchors = [3, 4]>(x, w)", seven,
            "`y.anchors`: int64[2] = 3, 4");
    }

    void randomWeightsReplaceOrListEachConstant() {
        QFETCH(QByteArray, constants);
        QFETCH(QByteArray, nodes);
        QFETCH(QByteArray, secret);
        const QByteArray text =
            R"(<ir_version: 10, opset_import: ["" : 21, "acme" : 1]> g (float[2, 2] x) => (float[A, B] y))" +
            (constants.isEmpty() ? QByteArray() : QByteArray('<' + constants + '>')) + '{' + nodes + '}';
        Model model = parseOnnxText(text.toStdString());
        QVERIFY(QByteArray::fromStdString(serializeOnnx(model)).contains(secret));
        QTEST(report::randomizeWeights(model).join('|'), "kept");
        QVERIFY(!QByteArray::fromStdString(serializeOnnx(model)).contains(secret));
    }

    void randomIndicesOfAPaletteStayInIt() {
        Model model = parseOnnxText(R"(<ir_version: 8, opset_import: ["" : 17]>
            g (float[3] palette) => (float[20] y) <int32[20] codes = {2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2}> {
                y = Gather(palette, codes) })");
        QCOMPARE(report::randomizeWeights(model), QStringList());
        const Dims codes = constantOf(model, "codes").ints();
        QCOMPARE(std::ranges::min(codes), 0);
        QCOMPARE(std::ranges::max(codes), 2);
    }

    void aSparseConstantLeavesNothingBehind() {
        Model model = extracted(branches, {"If"});
        for (Graph& graph : model.graphs) {
            for (Node& node : graph.nodes) {
                // An AttributeProto whose sparse_tensor has values with four bytes of raw_data.
                if (node.is("Constant"))
                    node.attributes = {{"sparse_value", Tensor::splat(1, {2}), "\xb2\x01\x08\x0a\x06\x4a\x04SSTR"}};
            }
        }
        QVERIFY(serializeOnnx(model).find("SSTR") != Bytes::npos);
        report::randomizeWeights(model);
        QCOMPARE(serializeOnnx(model).find("SSTR"), Bytes::npos);
    }

    void refusesAnEmptySelection() { QVERIFY_THROWS_EXCEPTION(Error, extracted(chain, {})); }
};

QTEST_GUILESS_MAIN(ReproducerTest)
#include "reproducer_test.moc"
