// Reading a large model in the real window, by clicks and keys.
#include "onnx/onnx_writer.h"
#include "render/cards.h"
#include "render/decoder_model.h"
#include "render/drawn_models.h"
#include "ui/graph/graph_canvas.h"
#include "window_driver.h"

#include <QAction>
#include <QTreeView>

using namespace opscope;
using namespace opscope::testing;

class LargeModelTest : public QObject {
    Q_OBJECT

    std::unique_ptr<WindowDriver> m_user;

    GraphCanvas& canvas() const { return *m_user->workspace().page()->findChild<GraphCanvas*>(); }
    const Scene& scene() const { return *canvas().scene(); }
    const Model& model() const { return *m_user->session().document()->source; }
    Item node(const char* name) const { return {Item::Kind::Node, nodeNamed(model(), name).node}; }
    Item port(Item::Kind kind, const char* name) const { return {kind, model().main().findValue(name)}; }
    bool isInView(Item item) const { return canvas().camera().area().contains(scene().rectOf(item)); }

    QString cardOf(Item item) const {
        const SceneBox& box = scene().boxes[scene().boxOf(item)];
        QString card = scene().texts[box.title].text + (box.badge == noId ? "" : ' ' + scene().texts[box.badge].text);
        for (const SceneRow& row : scene().rowsOf(box))
            card +=
                " | " + scene().texts[row.key].text + (row.value == noId ? "" : ' ' + scene().texts[row.value].text);
        return card;
    }

    bool click(Item item, Qt::KeyboardModifiers modifiers = {}) const {
        const QPointF middle = canvas().camera().toScreen(headerOf(scene().rectOf(item)).center());
        QTest::mouseClick(&canvas(), Qt::LeftButton, modifiers, middle.toPoint());
        return isInView(item) && m_user->waitForModel();
    }

    bool press(const QKeySequence& keys) const {
        m_user->press(keys);
        return m_user->waitForModel();
    }

    /// Down only.
    bool scrollTo(Item item) const {
        for (int step = 0; step < 40 && !isInView(item); ++step)
            m_user->press(Qt::CTRL | Qt::Key_Down);
        return isInView(item);
    }

    bool openDecoder() const {
        writeOnnx(decoderModel(30), m_user->path("decoder.onnx"));
        m_user->drop(m_user->workspace(), {m_user->path("decoder.onnx")});
        return m_user->waitForModel();
    }

private slots:
    void init() { m_user = std::make_unique<WindowDriver>(); }
    void cleanup() { m_user.reset(); }

    void aLayerOfADecoderIsReadWithoutScrollingSideways() {
        QVERIFY(openDecoder());
        const Item attention = node("/model/layers.0/attn/GroupQueryAttention");
        const std::array caches = {
            port(Item::Kind::Input, "past_key_values.0.key"), port(Item::Kind::Input, "past_key_values.0.value"),
            port(Item::Kind::Output, "present.0.key"), port(Item::Kind::Output, "present.0.value")};
        QVERIFY(isInView(attention));
        QVERIFY2(cardOf(attention).startsWith("layers.0 × 30 | 11 nodes | MACs "), qPrintable(cardOf(attention)));
        QVERIFY(click(attention));
        EVENTUALLY(m_user->inspectorText().contains("11 nodes") && m_user->inspectorText().contains("MACs"));

        QVERIFY(press(Qt::Key_Return));
        QVERIFY(cardOf(attention).startsWith("GroupQueryAttention"));
        QVERIFY(canvas().camera().zoom() >= 0.7);
        const double left = canvas().camera().area().left();
        for (const Item cache : caches) {
            QVERIFY(scrollTo(cache));
            QVERIFY2(cardOf(cache).contains(" | 1×2×"), qPrintable(cardOf(cache)));
            QVERIFY(std::abs(scene().rectOf(cache).center().y() - scene().rectOf(attention).center().y()) < 150);
        }
        QVERIFY(click(caches.back()));
        EVENTUALLY(m_user->inspectorText().startsWith("present.0.value"));
        QVERIFY(scrollTo(node("/model/layers.0/Add_1")));
        QCOMPARE(canvas().camera().area().left(), left);
    }

    void whatEveryLayerReadsIsALabelAndNoWire() {
        QVERIFY(openDecoder());
        const Item lengths = port(Item::Kind::Input, "lengths");
        QCOMPARE(scene().outgoing[scene().boxOf(lengths)].size(), 1U);
        QVERIFY(cardOf(lengths).endsWith("→ 29 more readers"));
        const QString card = cardOf(node("/model/layers.7/Add"));
        QVERIFY2(card.startsWith("layers.7 8 of 30") && card.endsWith("← lengths | ← total"), qPrintable(card));

        QVERIFY(press(Qt::CTRL | Qt::Key_G));
        QCOMPARE(scene().outgoing[scene().boxOf(lengths)].size(), 30U);
    }

    void aCollapsedModelHoldsItsCachesUntilOneIsSought() {
        QVERIFY(openDecoder());
        QVERIFY(press(Qt::CTRL | Qt::SHIFT | Qt::Key_Up));
        QCOMPARE(scene().boxes.size(), 4U);
        QVERIFY(cardOf(node("/model/layers.7/Add")).endsWith("122 inputs and outputs"));

        const Item cache = port(Item::Kind::Input, "past_key_values.12.key");
        m_user->session().reveal({.value = {mainGraph, cache.id}});
        QVERIFY(m_user->waitForModel());
        QVERIFY(cardOf(cache).startsWith("past_key_values.12.key") && isInView(cache));
    }

    void theCachesOfADecoderAreOneProblem() {
        QVERIFY(openDecoder());
        QVERIFY(m_user->session().assessment()->problems.size() > 60);
        const QAbstractItemModel& cards = *m_user->named<QTreeView>("Problems").model();
        QCOMPARE(cards.match(cards.index(0, 0), Qt::DisplayRole, "Open sizes", -1).size(), 1);
        QVERIFY2(cards.rowCount() < 12, qPrintable(QString::number(cards.rowCount())));
    }

    void opensPastTheArithmeticBeforeTheFirstLayer() {
        QString graph = "g (float[1, 2] v0) => (float[1, 2] y) <float[2, 2] w = {1, 2, 3, 4}> {";
        for (int step = 0; step < 60; ++step)
            graph += QString(" v%2 = Neg(v%1)").arg(step).arg(step + 1);
        QVERIFY(m_user->open(m_user->write("late.onnx", qPrintable(graph + " [layer] y = MatMul(v60, w) }"))));
        QVERIFY(isInView(node("layer")));
        QCOMPARE(canvas().camera().zoom(), 1);
    }

    void aSelectionBecomesAGroupThatOutlastsAReload() {
        const char* graph = R"(g (float[2] x) => (float[2] y) {
            [a] a = Relu(x) [b] b = Neg(a) [c] c = Abs(b) [d] y = Add(c, x) })";
        QVERIFY(m_user->open(m_user->write("chain.onnx", graph)));
        QVERIFY(click(node("a")));
        QVERIFY(!m_user->action("Group the Selection").isEnabled());
        QVERIFY(click(node("c"), Qt::ControlModifier));
        QVERIFY(press(Qt::CTRL | Qt::SHIFT | Qt::Key_G));
        QCOMPARE(cardOf(node("b")), "group 1 | 3 nodes | Relu, Neg, Abs");
        QCOMPARE(cardOf(node("d")), "Add");

        m_user->write("chain.onnx",
                      qPrintable(QString(graph).replace("[a] a = Relu(x)", "n = Exp(x) [a] a = Relu(n)")));
        QVERIFY(press(Qt::Key_F5));
        QCOMPARE(model().main().nodes.size(), 5U);
        QCOMPARE(cardOf(node("c")), "group 1 | 3 nodes | Relu, Neg, Abs");
        QVERIFY(press(Qt::CTRL | Qt::ALT | Qt::Key_G));
        QCOMPARE(cardOf(node("b")), "Neg");
        QVERIFY(scene().frames.empty());
    }
};

QTEST_MAIN(LargeModelTest)
#include "large_model_test.moc"
