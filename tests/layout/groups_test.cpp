#include "ir/traversal.h"
#include "layout/groups.h"

#include <QTest>

#include <random>

using namespace opscope;

namespace {

using Names = std::vector<std::string>;
using Reads = std::vector<std::vector<ValueId>>;

/// Node i writes value i and reads the values in `reads[i]`; without `reads`, the nodes form a chain.
Graph graphOf(const Names& names, const Reads& reads = {}) {
    Graph graph;
    graph.values.resize(names.size());
    for (ValueId id = 0; id < std::ssize(names); ++id)
        graph.addNode({.name = names[id], .inputs = reads.empty() ? std::vector{id - 1} : reads[id], .outputs = {id}});
    return graph;
}

Groups groupsOf(const Graph& graph) {
    return findGroups(graph, std::vector<bool>(graph.nodes.size(), true));
}

/// For each node the groups around it, as in "a>b", or "-"; a number tells the pieces of one scope apart.
QString outline(const Groups& groups) {
    QStringList paths;
    for (const Group& group : groups.groups) {
        const QString path =
            (group.parent == noId ? "" : paths[group.parent] + '>') + QString::fromStdString(group.name);
        paths.append(paths.contains(path) ? path + "#2" : path);
    }
    QStringList nodes;
    for (const GroupId group : groups.groupOf)
        nodes.append(group == noId ? "-" : paths[group]);
    return nodes.join(' ');
}

Graph layersOf(int count) {
    Names names{"/embed/Gather", "/embed/Add"};
    for (int layer = 0; layer < count; ++layer) {
        for (const char* node : {"/attn/MatMul", "/attn/Add", "/mlp/MatMul", "/mlp/Add"})
            names.push_back("/layers." + std::to_string(layer) + node);
    }
    return graphOf(names);
}

/// What is drawn for each node: its outermost collapsed group, numbered after the nodes, or itself.
std::vector<int32_t> shownBoxes(const Groups& groups, const std::vector<bool>& expanded) {
    std::vector<int32_t> boxes;
    for (const GroupId innermost : groups.groupOf) {
        boxes.push_back(static_cast<int32_t>(boxes.size()));
        for (GroupId group = innermost; group != noId; group = groups.groups[group].parent) {
            if (!expanded[group])
                boxes.back() = static_cast<int32_t>(groups.groupOf.size()) + group;
        }
    }
    return boxes;
}

/// Acyclic, with scopes that take no account of the edges.
Graph randomGraph(std::mt19937& random, bool isBackwards) {
    const size_t count = 2 + random() % 40;
    const auto place = [&](size_t node) { return static_cast<ValueId>(isBackwards ? count - 1 - node : node); };
    Names names(count);
    Reads reads(count);
    for (size_t node = 0; node < count; ++node) {
        for (auto depth = random() % 4; depth > 0; --depth)
            names[node] += std::to_string(random() % 3) + '/';
        for (auto inputs = random() % 3; node > 0 && inputs > 0; --inputs)
            reads[place(node)].push_back(place(random() % node));
    }
    return graphOf(names, reads);
}

bool showsCycle(const Graph& graph, const Groups& groups, const std::vector<bool>& expanded) {
    const std::vector<int32_t> boxes = shownBoxes(groups, expanded);
    Reads reads(graph.nodes.size() + groups.groups.size());
    for (size_t node = 0; node < graph.nodes.size(); ++node) {
        for (const ValueId input : graph.nodes[node].inputs) {
            if (boxes[input] != boxes[node])
                reads[boxes[node]].push_back(boxes[input]);
        }
    }
    return sortNodes(graphOf(Names(reads.size()), reads)).onCycle != noId;
}

/// Whether the groups are in preorder, count their nodes rightly, and each hold two things or more.
bool isWellFormed(const Groups& groups) {
    std::vector<int32_t> nodes(groups.groups.size());
    std::vector<int32_t> members(groups.groups.size());
    for (const GroupId innermost : groups.groupOf) {
        for (GroupId group = innermost; group != noId; group = groups.groups[group].parent) {
            ++nodes[group];
            members[group] += group == innermost ? 1 : 0;
        }
    }
    std::vector<GroupId> open{noId};
    for (GroupId group = 0; group < std::ssize(groups.groups); ++group) {
        const GroupId parent = groups.groups[group].parent;
        const auto found = std::ranges::find(open, parent);
        if (found == open.end() || nodes[group] != groups.groups[group].nodeCount)
            return false;
        open.erase(found + 1, open.end());
        open.push_back(group);
        if (parent != noId)
            ++members[parent];
    }
    return std::ranges::all_of(members, [](int32_t count) { return count >= 2; });
}

} // namespace

class GroupsTest : public QObject {
    Q_OBJECT

private slots:
    void groupsAChainByItsNames_data() {
        QTest::addColumn<QString>("names");
        QTest::addColumn<QString>("expected");
        QTest::newRow("no scopes") << "Conv_0 Relu_1" << "- -";
        QTest::newRow("one node") << "/a/b/Conv" << "-";
        QTest::newRow("PyTorch") << "/stem/Conv /stem/Relu /block/conv/Conv /block/Add /Gemm"
                                 << "stem stem block block -";
        QTest::newRow("TensorFlow") << "x conv1/Conv2D conv1/bn/mul conv1/bn/add" << "- conv1 conv1>bn conv1>bn";
        QTest::newRow("fused names") << "x a/Conv2D;b/Relu a/Add" << "- a a";
        QTest::newRow("levels with one child merge") << "/x /a/b/Conv /a/b/Relu" << "- a/b a/b";
        QTest::newRow("a scope around everything") << "net/a/x net/a/y net/z" << "a a -";
        QTest::newRow("empty levels") << "/x //a//y /a/z/" << "- a a";
        QTest::newRow("Chinese") << "/x /编码器/y /编码器/z" << "- 编码器 编码器";
        QTest::newRow("a scope that is left and entered again") << "a/1 a/2 b/1 a/3 a/4" << "a a - a#2 a#2";
        QTest::newRow("a nameless node within a scope") << "/x /a/1 Cast_7 /a/2 Cast_8 /b/1" << "- a a a - -";
    }

    void groupsAChainByItsNames() {
        QFETCH(QString, names);
        Names list;
        for (const QString& name : names.split(' '))
            list.push_back(name.toStdString());
        QTEST(outline(groupsOf(graphOf(list))), "expected");
    }

    void readsPyTorchNamespacesAndPlacesFusedNodesByTheirWeights() {
        Graph graph = graphOf(Names(6, "node"));
        const std::string body = ": Net/model.body: Sequential/";
        graph.nodes[0].metadata = {{"namespace", ": Net/mul: aten.mul.Tensor"}};
        graph.nodes[2].metadata = {{"namespace", body + "model.body.0: Block/model.body.0.act: ReLU/relu: aten.relu"}};
        graph.nodes[3].metadata = {{"namespace", body + "model.body.head: Head/view: aten.view"}};
        graph.nodes[4].metadata = {{"namespace", "_empty_nn_module_stack_from_metadata_hook: x/size: aten.sym_size"}};
        graph.nodes[5].metadata = {{"namespace", body + "model.body.head: Head/sum: aten.sum"}};
        graph.nodes[1].inputs.push_back(graph.addValue({.name = "model.body.0.conv.weight"}));
        QCOMPARE(outline(groupsOf(graph)),
                 "- model.body>body.0 model.body>body.0 model.body>head model.body>head model.body>head");
    }

    void keepsScopesWholeThatTheFileInterleaves() {
        const Graph graph = graphOf({"b/1", "a/1", "b/2", "a/2", "b/3"}, {{}, {}, {0}, {1}, {2, 3}});
        QCOMPARE(outline(groupsOf(graph)), "b a b a b");
    }

    void leavesOutNodesWithoutABox() {
        const Graph graph = graphOf({"a/1", "b/1", "a/2", "a/3", "b/2"});
        QCOMPARE(outline(findGroups(graph, {true, false, true, false, true})), "a - a - -");
    }

    void groupsALoop() {
        const Graph graph = graphOf({"x", "while/Merge", "while/Add", "while/Next"}, {{}, {0, 3}, {1}, {2}});
        QCOMPARE(outline(groupsOf(graph)), "- while while while");
    }

    void boundsTheDepthOfAbsurdNames() {
        Names names{"/x"};
        for (int node = 0; node < 500; ++node)
            names.push_back(names.back() + "/x");
        QCOMPARE(groupsOf(graphOf(names)).groups.size(), 16U);
    }

    void neverShowsACycleInAnAcyclicGraph() {
        size_t groupCount = 0;
        for (unsigned seed = 0; seed < 300; ++seed) {
            std::mt19937 random(seed);
            const Graph graph = randomGraph(random, seed % 2 == 1);
            const Groups groups = groupsOf(graph);
            QVERIFY2(isWellFormed(groups), qPrintable(QString("seed %1").arg(seed)));
            std::vector<bool> expanded(groups.groups.size());
            for (int choice = 0; choice < 4; ++choice) {
                QVERIFY2(!showsCycle(graph, groups, expanded), qPrintable(QString("seed %1").arg(seed)));
                std::generate(expanded.begin(), expanded.end(), [&] { return random() % 3 != 0; });
            }
            groupCount += groups.groups.size();
        }
        QVERIFY(groupCount > 300);
    }

    void bundlesLongRunsIntoRoundRanges() {
        const Groups groups = groupsOf(layersOf(3331));
        QVERIFY(isWellFormed(groups));
        QCOMPARE(groups.groups[1].name, "layers.0 … layers.99");
        QCOMPARE(groups.groups[2].name, "layers.0 … layers.9");
        QCOMPARE(groups.groups[3].name, "layers.0");
    }

    void opensAtAReadableSize_data() {
        QTest::addColumn<int>("layers");
        QTest::addColumn<int>("boxes");
        QTest::newRow("every node") << 30 << 122;
        QTest::newRow("the layers") << 100 << 102;
        QTest::newRow("ranges of a hundred") << 3331 << 35;
    }

    void opensAtAReadableSize() {
        QFETCH(int, layers);
        const Groups groups = groupsOf(layersOf(layers));
        std::vector<int32_t> boxes = shownBoxes(groups, expandedAtFirst(groups));
        QTEST(static_cast<int>(std::unique(boxes.begin(), boxes.end()) - boxes.begin()), "boxes");
    }

    void stopsWhenCancelled() {
        Progress progress;
        progress = Progress([&](const QString&, double) { progress.cancel(); });
        QVERIFY_THROWS_EXCEPTION(Cancelled, findGroups(graphOf({"a/b"}), {true}, progress));
    }
};

QTEST_GUILESS_MAIN(GroupsTest)
#include "groups_test.moc"
