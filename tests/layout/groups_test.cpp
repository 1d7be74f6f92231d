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

/// A chain without names. "Add" also reads what the fourth node before it gave, and "Where" the first node's value.
Graph namelessChain(const QString& ops) {
    const QStringList list = ops.split(' ', Qt::SkipEmptyParts);
    Graph graph = graphOf(Names(list.size()));
    for (NodeId id = 0; id < list.size(); ++id) {
        graph.nodes[id].op = list[id].toStdString();
        if (list[id] == "Add" || list[id] == "Where")
            graph.nodes[id].inputs.push_back(list[id] == "Add" ? id - 4 : 0);
    }
    return graph;
}

/// "block 1:5×12" for each group: its name, its nodes, and its twins if it has any.
QString summary(const Groups& groups) {
    QStringList texts;
    for (const Group& group : groups.groups) {
        texts << QString::fromStdString(group.name) + ':' + QString::number(group.nodeCount) +
                     (group.repeats > 1 ? "×" + QString::number(group.repeats) : "");
    }
    return texts.join(' ');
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

    void findsBlocksWithoutNames_data() {
        QTest::addColumn<QString>("ops");
        QTest::addColumn<QString>("expected");
        const QString block = " Conv Relu Conv Add Relu";
        QTest::newRow("residual") << "Stem" + block.repeated(3) + " Head" << "block 1:5×3 block 2:5×3 block 3:5×3";
        QTest::newRow("two are no stack") << "Stem" + block.repeated(2) << "";
        QTest::newRow("too small") << QString(" Conv Norm Relu").repeated(12) << "";
        QTest::newRow("too little of the graph") << QString(" Pad").repeated(200) + block.repeated(3) << "";
        QTest::newRow("one operator") << QString(" Relu").repeated(50) << "";
        QTest::newRow("another block between, and one of the kind beyond")
            << "Stem" + block.repeated(3) + " Pool Pad Conv Norm" + block
            << "block 1:5×4 block 2:5×4 block 3:5×4 block 4:4 block 5:5×4";
        QTest::newRow("a mask for all") << "Mask Stem" + QString(" Norm Where Softmax Add").repeated(4)
                                        << "block 1:4×4 block 2:4×4 block 3:4×4 block 4:4×4";
    }

    void findsBlocksWithoutNames() {
        QFETCH(QString, ops);
        QTEST(summary(groupsOf(namelessChain(ops))), "expected");
    }

    void aBlockStartsAtItsFork() {
        const Groups groups = groupsOf(namelessChain("Stem Relu" + QString(" Conv Relu Conv Add Relu").repeated(3)));
        QCOMPARE(groups.groupOf, (std::vector{noId, noId, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2}));
    }

    void findsBlocksWhateverTheFilesOrder() {
        // As quantizers write it: what prepares each weight stands at the end of the file, or at its start.
        Graph graph = namelessChain("Stem Pool" + QString(" Conv Relu Conv Add Relu").repeated(3));
        for (NodeId id = 0; id < 17; ++id) {
            if (graph.nodes[id].op != "Conv")
                continue;
            const ValueId weight = graph.addValue({});
            graph.addNode({.op = "DequantizeLinear", .outputs = {weight}});
            graph.nodes[id].inputs.insert(graph.nodes[id].inputs.begin(), weight);
        }
        QCOMPARE(summary(groupsOf(graph)), "block 1:7×3 block 2:7×3 block 3:7×3");
    }

    void twinsAgreeInAttributesWeightsAndEdges() {
        Graph graph = layersOf(5);
        graph.nodes[6].setAttribute("transB", int64_t{1});
        graph.nodes[11].inputs.push_back(graph.addValue({.constant = Tensor::splat(1.0F, {2})}));
        graph.nodes[17].inputs = {14};
        QCOMPARE(summary(groupsOf(graph)), "embed:2 layers.0:4×2 attn:2 mlp:2 layers.1:4 attn:2 mlp:2×4 layers.2:4 "
                                           "attn:2 mlp:2×4 layers.3:4 attn:2×3 mlp:2 layers.4:4×2 attn:2 mlp:2");
        const Groups many = groupsOf(layersOf(50));
        QCOMPARE(many.groups[1].repeats, 10);
        QCOMPARE(many.groups[2].repeats, 50);
    }

    void aChosenGroupTakesItsNodesOutOfTheirScopes() {
        const Graph graph = graphOf({"x", "a/1", "a/2", "a/3", "b/1", "b/2", "y"});
        const Groups groups = findGroups(graph, std::vector(7, true), {}, {{"mine", {3, 4, 5}}});
        QCOMPARE(outline(groups), "- a a mine mine>b mine>b -");
        QCOMPARE(expandedAtFirst(groups), (std::vector{true, false, true}));
    }

    void stopsWhenCancelled() {
        Progress progress;
        progress = Progress([&](const QString&, double) { progress.cancel(); });
        QVERIFY_THROWS_EXCEPTION(Cancelled, findGroups(graphOf({"a/b"}), {true}, progress));
    }
};

QTEST_GUILESS_MAIN(GroupsTest)
#include "groups_test.moc"
