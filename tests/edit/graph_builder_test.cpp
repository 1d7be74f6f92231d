// GraphBuilder on its own, with no model around the graph.
#include "edit/graph_builder.h"

#include <QTest>

using namespace opscope;

namespace {

struct Sheet {
    int32_t opset = GraphBuilder::commonSpelling;
    int32_t spelling = GraphBuilder::commonSpelling;
    Graph graph;
    Inferrer inferrer;
    NamePool names;
    GraphBuilder builder{graph, {.opset = opset, .spelling = spelling, .inferrer = &inferrer, .names = &names}};
    ValueId x = graph.addValue({"x", ValueType::tensor(ElementType::Float32, {2, 3, 4})});

    std::string operators() const {
        std::string text;
        for (const Node& node : graph.nodes)
            text += node.op + std::to_string(node.opset) + ' ';
        return text;
    }
};

} // namespace

class GraphBuilderTest : public QObject {
    Q_OBJECT

private slots:
    void infersAndComputesConstantsAway() {
        Sheet sheet;
        GraphBuilder& builder = sheet.builder;
        const ValueId shape = builder.add("Mul", {builder.integers({2, 3}), builder.integers({3, 0})});
        QCOMPARE(builder.constant(shape).ints(), Dims({6, 0}));
        QCOMPARE(sheet.graph.values[shape].producer, noId);
        QCOMPARE(builder.dims(builder.transpose(builder.reshape(sheet.x, {6, -1}), {1, 0})), Dims({4, 6}));
        QCOMPARE(sheet.operators(), "Reshape13 Transpose13 ");
    }

    void addsNoNodeThatDoesNotFit() {
        Sheet sheet;
        QVERIFY_THROWS_EXCEPTION(Error, sheet.builder.reshape(sheet.x, {5, 5}));
        QCOMPARE(sheet.operators(), "");
    }

    void keepsEveryNodeWithoutAnInferrer() {
        Sheet sheet;
        GraphBuilder builder(sheet.graph, {});
        const ValueId output = builder.newValue("y");
        sheet.graph.values[output].type = builder.type(sheet.x);
        builder.bind(output, builder.reshape(builder.add("Neg", {builder.float32(1)}), {5, 5}));
        QCOMPARE(sheet.operators(), "Neg13 Reshape13 ");
        QCOMPARE(sheet.graph.values[output].producer, 1);
        QCOMPARE(builder.dims(output), Dims({2, 3, 4}));
    }

    void respellsForTheOpset() {
        Sheet sheet{.opset = 11};
        const ValueId wider = sheet.builder.add("Unsqueeze", {sheet.x, sheet.builder.integers({1})});
        QCOMPARE(sheet.builder.dims(wider), Dims({2, 1, 3, 4}));
        QCOMPARE(sheet.operators(), "Unsqueeze11 ");
        QCOMPARE(sheet.graph.nodes[0].intsOr("axes"), Dims{1});
    }

    void respellsWhateverItsCallersSpelling() {
        // Softmax took the trailing axes as one in opset 11, so the steps that respell it must not be read in that.
        Sheet sheet{.opset = 13, .spelling = 11};
        sheet.builder.workFor("layer", {{mainGraph, 7}});
        const ValueId result = sheet.builder.add("Softmax", {sheet.x});
        QCOMPARE(sheet.operators(), "Flatten13 Softmax13 Reshape13 ");
        QVERIFY(!sheet.graph.nodes[1].attribute("axis"));
        QCOMPARE(sheet.graph.values[result].producer, 2);
        for (const Node& node : sheet.graph.nodes)
            QVERIFY(node.origin == Origin({{mainGraph, 7}}));
    }

    void makesFreshNames() {
        Sheet sheet;
        sheet.builder.workFor("layer");
        const ValueId first = sheet.builder.add("Relu", {sheet.x});
        const ValueId second = sheet.builder.add("Relu", {first});
        QCOMPARE(sheet.graph.values[first].name, "layer/Relu");
        QCOMPARE(sheet.graph.values[second].name, "layer/Relu_1");
    }
};

QTEST_GUILESS_MAIN(GraphBuilderTest)
#include "graph_builder_test.moc"
