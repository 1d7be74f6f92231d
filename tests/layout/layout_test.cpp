#include "layout_faults.h"

#include <QTest>

#include <random>
#include <set>

using namespace opscope;

namespace {

using Pairs = std::vector<std::pair<BoxId, BoxId>>;

/// Each box has one output, and they differ in width.
Diagram diagramOf(const Pairs& edges) {
    Diagram diagram;
    for (const auto& [from, to] : edges) {
        while (std::ssize(diagram.boxes) <= std::max(from, to))
            diagram.boxes.push_back({QSizeF(50 + 17 * static_cast<int>(diagram.boxes.size() % 4), 24)});
        diagram.edges.push_back({from, to, 0, {40, 12}});
    }
    return diagram;
}

/// Blocks of three boxes with a skip edge around each; with `hasMask`, box 0 feeds every block as well.
Pairs residualBlocks(int count, bool hasMask) {
    Pairs edges{{0, 1}};
    for (BoxId in = 1; in < 3 * count; in += 3) {
        edges.insert(edges.end(), {{in, in + 1}, {in + 1, in + 2}, {in + 2, in + 3}, {in, in + 3}});
        if (hasMask)
            edges.emplace_back(0, in + 2);
    }
    return edges;
}

class Dice {
public:
    explicit Dice(unsigned seed) : m_engine(seed) {}
    int below(int count) { return static_cast<int>(m_engine() % static_cast<unsigned>(count)); }
    QSizeF size(int width, int height) { return {8 + below(3 * width) / 3.0, 8 + below(3 * height) / 3.0}; }

private:
    std::mt19937 m_engine;
};

Diagram randomDiagram(unsigned seed, bool hasCycles, bool hasFrames) {
    Dice dice(seed);
    Diagram diagram;
    diagram.direction = seed % 2 == 0 ? Direction::TopToBottom : Direction::LeftToRight;
    const int frames = hasFrames ? 1 + dice.below(8) : 0;
    for (FrameId frame = 0; frame < frames; ++frame)
        diagram.frames.push_back({dice.below(frame + 1) - 1, dice.size(200, 12)});
    const int boxes = 2 + dice.below(24);
    for (BoxId box = 0; box < boxes; ++box)
        diagram.boxes.push_back({dice.size(120, 60), dice.below(frames + 1) - 1});
    for (int count = dice.below(2 * boxes); count > 0; --count) {
        const BoxId from = dice.below(boxes - 1);
        const BoxId to = hasCycles ? dice.below(boxes) : from + 1 + dice.below(boxes - from - 1);
        const int32_t tensor = dice.below(3) == 0 ? dice.below(3) - 1 : 0;
        diagram.edges.push_back({from, to, tensor, dice.below(3) == 0 ? QSizeF() : dice.size(70, 8)});
    }
    return diagram;
}

/// Grown from one edge by putting a box into an edge, or a new branch beside one; numbered and listed at random.
Pairs randomSeriesParallel(unsigned seed) {
    Dice dice(seed);
    Pairs edges{{0, 1}};
    for (BoxId box = 2; box < 24; ++box) {
        const int index = dice.below(static_cast<int>(edges.size()));
        const auto [from, to] = edges[index];
        if (dice.below(3) != 0)
            edges.erase(edges.begin() + index);
        edges.insert(edges.end(), {{from, box}, {box, to}});
    }
    return edges;
}

} // namespace

class LayoutTest : public QObject {
    Q_OBJECT

private slots:
    void keepsItsPromisesOnRandomDiagrams_data() {
        QTest::addColumn<bool>("hasCycles");
        QTest::addColumn<bool>("hasFrames");
        QTest::newRow("acyclic") << false << false;
        QTest::newRow("cycles") << true << false;
        QTest::newRow("frames") << false << true;
        QTest::newRow("cycles and frames") << true << true;
    }

    void keepsItsPromisesOnRandomDiagrams() {
        QFETCH(bool, hasCycles);
        QFETCH(bool, hasFrames);
        for (unsigned seed = 0; seed < 300; ++seed) {
            const Diagram diagram = randomDiagram(seed, hasCycles, hasFrames);
            const QString fault = findFault(diagram, layOut(diagram));
            QVERIFY2(fault.isEmpty(), qPrintable(QString("seed %1: %2").arg(seed).arg(fault)));
        }
    }

    void theChecksNoticeFaults() {
        const Diagram diagram = diagramOf({{0, 1}, {1, 2}, {0, 2}});
        const Layout good = layOut(diagram);
        QCOMPARE(findFault(diagram, good), "");
        Layout bad = good;
        bad.edges[2].points = {good.edges[0].points.front(), good.edges[1].points.back()};
        QCOMPARE(findFault(diagram, bad), "edge 2 runs through solid 1");
        bad = good;
        bad.edges[1].label.moveTopLeft(good.boxes[1].topLeft());
        QCOMPARE(findFault(diagram, bad), "solids 1 and 4 overlap");
        const Diagram tangle = diagramOf({{0, 2}, {0, 3}, {1, 2}, {1, 3}});
        QCOMPARE(countEdgeCrossings(tangle, layOut(tangle)), 1);
    }

    void laysOutNothing() {
        const Diagram diagram{.frames = {{}}};
        QCOMPARE(findFault(diagram, layOut(diagram)), "");
    }

    void givesTheSameResultEachTime() {
        const Diagram diagram = randomDiagram(7, true, true);
        const Layout first = layOut(diagram);
        const Layout second = layOut(diagram);
        QCOMPARE(first.boxes, second.boxes);
        QVERIFY(std::ranges::equal(first.edges, second.edges, {}, &Layout::Edge::points, &Layout::Edge::points));
    }

    void edgesOfAnAcyclicDiagramFollowTheFlow() {
        for (unsigned seed = 0; seed < 100; ++seed) {
            const Diagram diagram = randomDiagram(seed, false, false);
            const auto along = diagram.direction == Direction::TopToBottom ? &QPointF::y : &QPointF::x;
            for (const Layout::Edge& edge : layOut(diagram).edges)
                QVERIFY(std::ranges::is_sorted(edge.points, {}, along));
        }
    }

    void chainsAreStraightAndSkipEdgesBendOutOnce() {
        const Diagram diagram = diagramOf(residualBlocks(5, false));
        const Layout layout = layOut(diagram);
        for (size_t index = 0; index < diagram.edges.size(); ++index) {
            const Diagram::Edge& edge = diagram.edges[index];
            QCOMPARE(layout.boxes[edge.to].center().x(), layout.boxes[0].center().x());
            QCOMPARE(layout.edges[index].points.size(), edge.to == edge.from + 1 ? 2U : 6U);
        }
    }

    void aChainIsStraightThroughFrames() {
        Diagram diagram = diagramOf({{0, 1}, {1, 2}, {2, 3}, {3, 4}});
        diagram.frames = {{noId, {90, 14}}, {0, {150, 14}}, {noId, {30, 14}}};
        for (FrameId frame = 0; frame < 3; ++frame)
            diagram.boxes[frame + 1].frame = frame;
        for (const Layout::Edge& edge : layOut(diagram).edges)
            QCOMPARE(edge.points.size(), 2U);
    }

    void seriesParallelGraphsHaveNoCrossings() {
        for (unsigned seed = 0; seed < 200; ++seed) {
            const Diagram diagram = diagramOf(randomSeriesParallel(seed));
            QVERIFY2(countEdgeCrossings(diagram, layOut(diagram)) == 0, qPrintable(QString("seed %1").arg(seed)));
        }
    }

    /// Sixteen boxes in a row, each read by all later ones, are the complete graph. Its best known drawing has 588.
    void aDenseBlockHasCloseToTheFewestCrossings() {
        Pairs edges;
        for (BoxId to = 1; to < 16; ++to) {
            for (BoxId from = 0; from < to; ++from)
                edges.emplace_back(from, to);
        }
        const Diagram diagram = diagramOf(edges);
        const Layout layout = layOut(diagram);
        QCOMPARE(findFault(diagram, layout), "");
        QVERIFY(countEdgeCrossings(diagram, layout) <= 600);
    }

    void aFrameTakesItsEdgesInTheOrderInWhichTheyCome() {
        for (const Pairs& inputs : {Pairs{{0, 3}, {1, 4}, {2, 5}}, Pairs{{0, 4}, {1, 5}, {2, 3}}}) {
            Pairs edges{{6, 0}, {6, 1}, {7, 1}, {7, 2}};
            edges.insert(edges.end(), inputs.begin(), inputs.end());
            Diagram diagram = diagramOf(edges);
            diagram.frames = {{noId, {40, 14}}};
            diagram.boxes[3].frame = diagram.boxes[4].frame = diagram.boxes[5].frame = 0;
            QCOMPARE(countEdgeCrossings(diagram, layOut(diagram)), 0);
        }
    }

    void onlyEdgesOfOneTensorCoincide() {
        Diagram diagram = diagramOf({{0, 1}, {0, 1}, {0, 1}});
        diagram.edges[2].tensor = 1;
        const Layout layout = layOut(diagram);
        QCOMPARE(layout.edges[1].points, layout.edges[0].points);
        QVERIFY(layout.edges[2].points.front() != layout.edges[0].points.front());
        QVERIFY(layout.edges[2].points.back() != layout.edges[0].points.back());
    }

    void aSideInputSitsJustAboveItsReader() {
        const Layout layout = layOut(diagramOf({{0, 1}, {1, 2}, {2, 3}, {3, 4}, {5, 6}, {6, 4}}));
        QCOMPARE(layout.boxes[6].top(), layout.boxes[3].top());
        QCOMPARE(layout.boxes[5].top(), layout.boxes[2].top());
    }

    void aLoopIsCutWhereItReturns() {
        const Layout layout = layOut(diagramOf({{3, 2}, {2, 0}, {0, 1}, {1, 2}, {1, 4}}));
        const std::vector<BoxId> downwards{3, 2, 0, 1, 4};
        QVERIFY(std::ranges::is_sorted(downwards, {}, [&](BoxId box) { return layout.boxes[box].top(); }));
    }

    void aTensorWithManyReadersIsOneTrunk() {
        const Diagram diagram = diagramOf(residualBlocks(30000, true));
        const Layout layout = layOut(diagram);
        std::set<double> trunks;
        for (size_t index = 1; index < diagram.edges.size(); ++index) {
            if (diagram.edges[index].from != 0)
                continue;
            QCOMPARE(layout.edges[index].points.size(), 6U);
            trunks.insert(layout.edges[index].points[2].x());
        }
        QCOMPARE(trunks.size(), 1U);
    }

    /// A dummy node for each layer of each edge would make 400 million of them here.
    void nestedLongEdgesCostNothingPerLayer() {
        constexpr BoxId count = 40000;
        Pairs edges;
        for (BoxId box = 0; box + 1 < count; ++box) {
            edges.emplace_back(box, box + 1);
            if (box + 1 < count / 2)
                edges.emplace_back(box, count - 1 - box);
        }
        for (const Layout::Edge& edge : layOut(diagramOf(edges)).edges)
            QVERIFY(edge.points.size() <= 6);
    }

    void stopsWhenCancelledOnTheWay() {
        Progress progress;
        progress = Progress([&](const QString&, double) { progress.cancel(); });
        QVERIFY_THROWS_EXCEPTION(Cancelled, layOut(diagramOf({{0, 1}}), progress));
    }
};

QTEST_GUILESS_MAIN(LayoutTest)
#include "layout_test.moc"
