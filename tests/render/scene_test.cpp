// What a scene shows and says, how it is coloured and lit, and what a search finds.
#include "base/error.h"
#include "drawn_models.h"
#include "render/cards.h"
#include "render/colouring.h"
#include "render/emphasis.h"
#include "render/hit.h"
#include "render/search.h"
#include "render/theme.h"

#include <QTest>

#include <random>

using namespace opscope;
using namespace opscope::testing;

namespace {

constexpr const char* convModel = R"(
    g (float[1,1,4,4] x) => (float[1,2] y) <float[2,1,2,2] w = {1,2,3,4,5,6,7,8}> {
        [alias] w2 = Identity(w)
        [conv] c = Conv<strides = [2, 2]>(x, w2)
        [literal] axes = Constant<value = int64[2] {2, 3}>()
        [square] s = Mul(c, c)
        [mean] y = ReduceMean<keepdims = 0>(s, axes)
    })";

std::shared_ptr<const Scene> sceneOf(const Document& document, const SceneOptions& options = {},
                                     GraphId graph = mainGraph) {
    return makeScene(document, makeOutline(document.source, graph), {}, options);
}

std::shared_ptr<const Scene> collapsedSceneOf(const Document& document) {
    const auto outline = makeOutline(document.source, mainGraph);
    return makeScene(document, outline, std::vector<bool>(outline->groups.groups.size()), {});
}

Item itemNamed(const Document& document, std::string_view name) {
    return {Item::Kind::Node, nodeNamed(*document.source, name).node};
}

/// "Conv | W 2×1×2×2" for each box.
QStringList cardsOf(const Scene& scene) {
    QStringList cards;
    for (const SceneBox& box : scene.boxes) {
        QString card = scene.texts[box.title].text;
        for (const SceneRow& row : scene.rowsOf(box))
            card += " | " + scene.texts[row.key].text + (row.value == noId ? "" : ' ' + scene.texts[row.value].text);
        cards << card;
    }
    return cards;
}

QStringList labelsOf(const Scene& scene) {
    QStringList labels;
    for (const SceneEdge& edge : scene.edges)
        labels << (edge.label == noId ? "" : scene.texts[edge.label].text);
    return labels;
}

QStringList legendOf(const Colouring& colouring) {
    QStringList texts;
    for (const LegendEntry& entry : colouring.legend)
        texts << entry.text;
    return texts;
}

} // namespace

class SceneTest : public QObject {
    Q_OBJECT

private slots:
    void constantsAreRowsOfTheirReaders() {
        const auto document = documentOf(convModel);
        const auto scene = sceneOf(*document);
        QCOMPARE(cardsOf(*scene), QStringList({"x", "Conv | W 2×1×2×2", "Mul", "ReduceMean | axes = 2, 3", "y"}));
        QCOMPARE(labelsOf(*scene), QStringList({"1×1×4×4", "1×2×2×2", "1×2×2×2", "1×2"}));
        QCOMPARE(scene->boxOf(itemNamed(*document, "alias")), scene->boxOf(itemNamed(*document, "conv")));
        QCOMPARE(scene->boxOf({Item::Kind::Value, document->source->main().findValue("w")}), 1);
    }

    void optionsChooseTheRows() {
        const auto scene =
            sceneOf(*documentOf(convModel),
                    {.showsAttributes = true, .showsWeights = false, .showsNames = true, .showsShapes = false});
        QCOMPARE(cardsOf(*scene).at(1), "Conv | conv | strides = 2, 2");
        QCOMPARE(labelsOf(*scene).join(""), "");
    }

    void aConstantThatIsAnOutputOrUnreadKeepsItsBox() {
        const auto scene = sceneOf(*documentOf(
            "g () => (int64[1] y) { y = Constant<value = int64[1] {7}>() z = Constant<value = int64[1] {8}>() }"));
        QCOMPARE(cardsOf(*scene), QStringList({"Constant | value = 7", "Constant | value = 8", "y"}));
        QCOMPARE(scene->edges.size(), 1);
    }

    void aForeignOperatorsRowsAreNamedAfterItsWeights() {
        Model model = *documentOf(R"(g () => (float[1] y) <float[1] "bn/gamma:0" = {2}> {
            [image] x = local.Feed() "bn/gamma/read:0" = Identity("bn/gamma:0")
            y = local.Scale(x, "bn/gamma/read:0") })")
                           ->source;
        model.format.roleOf = [](const Node& node) { return node.op == "Feed" ? NodeRole::Input : onnxRoleOf(node); };
        const Document document = analyze(std::make_shared<const Model>(std::move(model)));
        QCOMPARE(cardsOf(*sceneOf(document)), QStringList({"Feed | image", "Scale | gamma = 2", "y"}));
    }

    void aSubgraphShowsWhatItReadsFromOutside() {
        const auto document = documentOf(nestedModel);
        QVERIFY(cardsOf(*sceneOf(*document)).contains("If | then_branch | else_branch"));
        const auto branch = sceneOf(*document, {}, nodeNamed(*document->source, "call").graph);
        QCOMPARE(cardsOf(*branch), QStringList({"Twice | function body", "Mul | B = 1, 2", "a", "p"}));
    }

    void controlEdgesAndCyclesAreDrawn() {
        Document document = *documentOf("g (float[1] x) => (float[1] y) { a = Relu(x) b = Neg(a) y = Abs(b) }");
        Model looped = *document.source;
        looped.main().nodes[0].inputs.push_back(looped.main().findValue("b"));
        looped.main().nodes[2].controlInputs = {0};
        document.source = std::make_shared<Model>(looped);
        const auto scene = sceneOf(document);
        QCOMPARE(scene->incoming[scene->boxOfNode[0]].size(), 2);
        QCOMPARE(std::ranges::count_if(scene->edges, &SceneEdge::isControl), 1);
        QVERIFY(std::ranges::any_of(scene->wires.strokes, &Stroke::isDashed));
        for (const Stroke& stroke : scene->wires.strokes)
            QCOMPARE(stroke.isDashed, scene->edges[stroke.edge].isControl());
    }

    void aCollapsedGroupCountsItsVerdictsAndShowsTheWorst() {
        const auto document = documentOf(blocks(3));
        const auto scene = collapsedSceneOf(*document);
        QCOMPARE(cardsOf(*scene),
                 QStringList({"v0", "block0 | 3 nodes", "block1 | 3 nodes", "block2 | 3 nodes", "v3"}));
        QCOMPARE(scene->edges.size(), 4);

        const auto verdicts =
            verdictsOf(*document, {{"block1/tanh", refused()}, {"block1/add", {.status = Status::Partial}}});
        const auto colouring =
            makeColouring(*scene->outline, verdictOverlay(*document, verdicts.get(), mainGraph), verdicts.get());
        QCOMPARE(colouring->groups[1].counts, (std::array{1, 1, 0, 1}));
        QCOMPARE(colouring->groups[1].look.status, Status::Unsupported);
        QVERIFY(colouring->groups[1].look.shade.isLoud());
        QVERIFY(!colouring->groups[2].look.shade.isLoud());
    }

    void aStackOfLayersWithCachesDoesNotDrift() {
        // As in a decoder with SkipLayerNormalization, two tensors pass from each layer to the next.
        const auto widthOf = [](int layers) {
            QString inputs = "float[2] a0, float[2] b0";
            QString outputs = QString("float[2] a%1").arg(layers);
            QString nodes;
            for (int layer = 0; layer < layers; ++layer) {
                inputs += QString(", float[2] past%1").arg(layer);
                outputs += QString(", float[2] present%1").arg(layer);
                nodes += QString(R"( ["l%1/sum"] b%2 = Add(a%1, b%1) ["l%1/cache"] present%1 = Mul(b%2, past%1)
                                     ["l%1/out"] a%2 = Relu(present%1))")
                             .arg(layer)
                             .arg(layer + 1);
            }
            const QString graph = QString("g (%1) => (%2) {%3}").arg(inputs, outputs, nodes);
            return collapsedSceneOf(*documentOf(graph.toStdString()))->layout.size.width();
        };
        QCOMPARE_LE(widthOf(30), widthOf(4) + 40);
    }

    void aFlatSceneHasNoFrames() {
        const auto document = documentOf(blocks(3));
        QCOMPARE(sceneOf(*document)->frames.size(), 3);
        QCOMPARE(sceneOf(*document, {.isFlat = true})->frames.size(), 0);
    }

    void everyColouringKeepsTheGlyphAndExplainsItsShades() {
        const auto document = documentOf(convModel);
        const auto outline = makeOutline(document->source, mainGraph);
        Assessment assessment =
            *verdictsOf(*document, {{"square", refused()}, {"mean", {.disposition = Disposition::Unused}}});
        assessment.partitions = {{itemNamed(*document, "conv").id}};
        for (const OverlaySource& source : standardOverlays()) {
            const auto colouring = makeColouring(*outline, source.make(*document, &assessment, mainGraph), &assessment);
            const auto lookOf = [&](const char* name) { return colouring->of(itemNamed(*document, name)); };
            QCOMPARE(lookOf("square").status, Status::Unsupported);
            QVERIFY(lookOf("mean").isDashed && !lookOf("conv").isDashed);
            QVERIFY(lookOf("conv").shade != lookOf("square").shade);
            for (const char* name : {"conv", "square", "mean"}) {
                QVERIFY(std::ranges::any_of(colouring->legend, [&](const LegendEntry& entry) {
                    return entry.look.shade == lookOf(name).shade;
                }));
            }
        }
    }

    void aFormatSaysWhichCategoryItsOperatorsHave() {
        const auto categoryOf = [](std::string_view format, const char* op) {
            Model model{.format = {.name = format}};
            model.main().nodes.push_back({.op = op});
            const NodeOverlay overlay = categoryOverlay({.source = std::make_shared<Model>(model)}, nullptr, mainGraph);
            return overlay.classes.at(overlay.classOf.at(0)).text;
        };
        QCOMPARE(categoryOf("daq", "CONV_2D"), "layer");
        QCOMPARE(categoryOf("onnx", "CONV_2D"), "other");
        QCOMPARE(categoryOf("tensorflow", "Switch"), "control flow");
        QCOMPARE(categoryOf("tensorflow", "Relu"), "activation");
        // One name with two meanings: over axes, and over inputs.
        QCOMPARE(categoryOf("tensorflow", "Mean"), "pooling");
        QCOMPARE(categoryOf("onnx", "Mean"), "arithmetic");
    }

    void eachVerdictHasItsOwnShade() {
        const auto document = documentOf(convModel);
        for (const Status status : allStatuses) {
            const NodeOverlay overlay =
                verdictOverlay(*document, verdictsOf(*document, {{"conv", {.status = status}}}).get(), mainGraph);
            const NodeClass& own = overlay.classes[overlay.classOf[itemNamed(*document, "conv").id]];
            QCOMPARE(own.text, statusText(status));
            QCOMPARE(own.shade.in(lightTheme()).fill, lightTheme().of(status).fill);
        }
    }

    void anyNumbersColourNodesAndGroups() {
        const auto outline = makeOutline(documentOf(blocks(3))->source, mainGraph);
        const std::vector<double> errors = {0, 0, 0, 0.001, 0.25, 0.1, -1, std::nan(""), HUGE_VAL};
        const NodeOverlay overlay = numberOverlay(errors, [](double error) { return toText(error); }, "exact");
        const auto colouring = makeColouring(*outline, overlay, nullptr);
        QCOMPARE(overlay.classOf, (std::vector<size_t>{5, 5, 5, 4, 1, 1, 0, 0, 0}));
        QCOMPARE(legendOf(*colouring), QStringList({"over 0.25", "over 0.0625", "up to 0.00390625", "exact"}));
        QVERIFY(colouring->groups[0].look.shade == Shade{Shade::Family::Quiet});
        QVERIFY(colouring->groups[1].look.shade == colouring->nodes[4].shade);
        QVERIFY(colouring->groups[2].look.shade.isLoud() && !colouring->groups[2].look.status);
    }

    void aGroupHasAClassOnlyIfAllItsNodesDo() {
        const auto outline = makeOutline(documentOf(blocks(2))->source, mainGraph);
        const Shade first{Shade::Family::Series, 0};
        const Shade second{Shade::Family::Series, 1};
        const NodeOverlay overlay{{{first, "int8"}, {{}, "absent"}, {second, "float"}}, {0, 0, 0, 0, 2, 0}};
        const auto colouring = makeColouring(*outline, overlay, nullptr);
        QCOMPARE(legendOf(*colouring), QStringList({"int8", "float"}));
        QVERIFY(colouring->nodes[4].shade == second);
        QVERIFY(colouring->groups[0].look.shade == first);
        QVERIFY(colouring->groups[1].look.shade == Shade{Shade::Family::Plain});
    }

    void aTraceFollowsTheGraph() {
        const auto document = documentOf(R"(g (float[1] x, float[1] z) => (float[1] y) {
            [a] a = Relu(x) [b] b = Neg(a) [side] s = Abs(z) [join] y = Add(b, s) })");
        const auto scene = sceneOf(*document);
        const auto litBy = [&](Trace trace) {
            const auto emphasis = makeEmphasis(*scene, {.selected = {itemNamed(*document, "b")}, .trace = trace});
            QStringList lit;
            for (size_t box = 0; box < scene->boxes.size(); ++box) {
                if (!emphasis->boxes[box].isDimmed)
                    lit << cardsOf(*scene).at(box);
            }
            return lit << QString("%1 edges").arg(std::ranges::count(emphasis->isLit, true));
        };
        QCOMPARE(litBy(Trace::Upstream), QStringList({"x", "Relu", "Neg", "2 edges"}));
        QCOMPARE(litBy(Trace::Downstream), QStringList({"Neg", "Add", "y", "2 edges"}));
    }

    void aPointHitsTheHeaderARowOrAnEdge() {
        const auto document = documentOf(convModel);
        const auto scene = sceneOf(*document);
        const Graph& graph = document->source->main();
        const Item conv = itemNamed(*document, "conv");
        const QRectF card = scene->rectOf(conv);
        QCOMPARE(hitAt(*scene, headerOf(card).center(), 1).item, conv);
        QCOMPARE(hitAt(*scene, headerOf(card).center(), 1).constant, noId);
        QCOMPARE(hitAt(*scene, rowOf(card, 0).center(), 1).constant, graph.findValue("w2"));
        QCOMPARE(hitAt(*scene, rowOf(card, 0).center(), 0.2).constant, noId);
        QCOMPARE(hitAt(*scene, {card.center().x(), card.bottom() + 8}, 1).item,
                 (Item{Item::Kind::Value, graph.findValue("c")}));
        QVERIFY(!hitAt(*scene, {-50, -50}, 1).item.isValid());
    }

    void aTrunkIsKeptOnce() {
        std::vector<std::vector<QPointF>> lines;
        for (int reader = 1; reader <= 100; ++reader)
            lines.push_back({{0, 0}, {0, reader * 50.0}, {40, reader * 50.0}});
        std::vector<Route> routes;
        routes.reserve(lines.size());
        for (const std::vector<QPointF>& line : lines)
            routes.push_back({.points = line, .edge = 0});
        const Wires wires = makeWires(routes);
        QCOMPARE(wires.strokes.size(), 1 + 2 * lines.size());
        QCOMPARE(wires.index.query({-5, 110, 100, 10}).size(), 1);
    }

    void theIndexAgreesWithLookingAtEveryRectangle() {
        std::mt19937 random(7); // NOLINT(bugprone-random-generator-seed): a failure has to come again.
        const auto rectangle = [&](unsigned most) {
            return QRectF(random() % 5000, random() % 50000, random() % most, random() % most);
        };
        std::vector<QRectF> items;
        items.reserve(3000);
        for (int count = 0; count < 3000; ++count)
            items.push_back(rectangle(count % 50 == 0 ? 20000 : 100));
        const SpatialIndex index(items);
        for (int round = 0; round < 100; ++round) {
            const QRectF area = rectangle(3000);
            std::vector<int32_t> expected;
            for (int32_t id = 0; id < std::ssize(items); ++id) {
                const QRectF& item = items[id];
                if (item.left() <= area.right() && area.left() <= item.right() && item.top() <= area.bottom() &&
                    area.top() <= item.bottom() && std::max(item.width(), item.height()) >= round)
                    expected.push_back(id);
            }
            std::vector<int32_t> found = index.query(area, round);
            std::ranges::sort(found);
            QCOMPARE(found, expected);
        }
    }

    void aLongOrOddNameBecomesOneShortLine() {
        TextTable texts;
        QCOMPARE(texts[texts.add("a\nb\x01卷积", TextStyle::Row)].text, "a\\x0ab\\x01卷积");
        const QString shortened = texts[texts.add("start" + std::string(5000, 'x') + "end", TextStyle::Row)].text;
        QVERIFY(shortened.size() < 40 && shortened.startsWith("start") && shortened.endsWith("end"));
    }

    void searchFinds_data() {
        QTest::addColumn<QString>("query");
        QTest::addColumn<QString>("names");
        QTest::newRow("name, in any case") << "SQUA" << "square";
        QTest::newRow("operator") << "op:reduce" << "mean";
        QTest::newRow("weight") << "tensor:^w$" << "alias";
        QTest::newRow("input") << "name:^x$" << "x";
        QTest::newRow("attribute") << "strides=2,2" << "conv";
        QTest::newRow("verdict") << "unsupported" << "square";
        QTest::newRow("supported is not part of unsupported") << "verdict:supported op:^m" << "";
        QTest::newRow("regular expression") << "op:^(conv|mul)$" << "conv square";
        QTest::newRow("all words") << "op:con name:lit" << "literal";
        QTest::newRow("blank") << "  " << "";
    }

    void searchFinds() {
        QFETCH(QString, query);
        QFETCH(QString, names);
        const auto document = documentOf(convModel);
        const Model& model = *document->source;
        QStringList found;
        for (const Match& match : search(model, verdictsOf(*document, {{"square", refused()}}).get(), query))
            found << toText(match.node.isValid() ? model.node(match.node).name : model.value(match.input).name);
        QCOMPARE(found.join(' '), names);
    }

    void aBrokenPatternIsPlainTextOrAnError() {
        const auto document = documentOf("g (float[1] x) => (float[1] y) { [\"f(x\"] y = Relu(x) }");
        QCOMPARE(search(*document->source, nullptr, "f(x").size(), 1);
        QVERIFY_THROWS_EXCEPTION(Error, search(*document->source, nullptr, "g(x"));
    }
};

QTEST_MAIN(SceneTest)
#include "scene_test.moc"
