#include "ir/traversal.h"

#include <QTest>

using namespace opscope;

class TraversalTest : public QObject {
    Q_OBJECT

    /// Node i writes value i and reads the values in `reads[i]`.
    static Graph graphOf(const std::vector<std::vector<ValueId>>& reads) {
        Graph graph;
        graph.values.resize(reads.size());
        for (ValueId id = 0; id < std::ssize(reads); ++id)
            graph.addNode({.inputs = reads[id], .outputs = {id}});
        return graph;
    }

private slots:
    void sortsProducersFirstAndOtherwiseKeepsTheOrder() {
        const NodeOrder order = sortNodes(graphOf({{2}, {}, {1, noId}, {}}));
        QCOMPARE(order.nodes, (std::vector<NodeId>{1, 2, 0, 3}));
        QCOMPARE(order.onCycle, noId);
    }

    void blamesANodeOnTheCycleAndNotOneAfterIt() {
        const NodeId blamed = sortNodes(graphOf({{1}, {2, 3}, {1}, {}})).onCycle;
        QVERIFY(blamed == 1 || blamed == 2);
    }

    void walksAChainTooDeepForRecursion() {
        std::vector<std::vector<ValueId>> reads(1);
        for (ValueId id = 0; id < 200000; ++id)
            reads.push_back({id});
        const Graph graph = graphOf(reads);
        QCOMPARE(std::ranges::count(nodesFeeding(graph, {150000}), true), 150001);
        QCOMPARE(std::ranges::count(nodesFedBy(graph, {150000}), true), 50000);
    }
};

QTEST_GUILESS_MAIN(TraversalTest)
#include "traversal_test.moc"
