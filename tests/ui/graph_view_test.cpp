// Drives the graph view as a user does, with the pointer and the keys.
#include "base/text.h"
#include "common/environment.h"
#include "render/cards.h"
#include "render/drawn_models.h"
#include "render/theme.h"
#include "ui/graph/breadcrumb.h"
#include "ui/graph/graph_canvas.h"
#include "ui/graph/minimap.h"

#include <QApplication>
#include <QClipboard>
#include <QMenu>
#include <QSignalSpy>
#include <QTemporaryDir>
#include <QTest>
#include <QTextDocumentFragment>
#include <QToolTip>

using namespace opscope;
using namespace opscope::testing;

class GraphViewTest : public QObject {
    Q_OBJECT

    std::unique_ptr<GraphView> m_view;
    GraphCanvas* m_canvas = nullptr;
    std::shared_ptr<const Document> m_document;

    void settle() {
        QVERIFY(QTest::qWaitFor([this] { return m_view->isSettled(); }, 60'000));
        QCoreApplication::processEvents();
    }

    void show(const std::string& model, const std::map<std::string, Verdict>& verdicts = {}) {
        m_document = documentOf(model);
        m_view->setDocument(m_document);
        m_view->setAssessment(verdictsOf(*m_document, verdicts));
        settle();
    }

    const Scene& scene() const { return *m_canvas->scene(); }
    NodeRef node(const char* name) const { return nodeNamed(*m_document->source, name); }
    Item item(const char* name) const { return {Item::Kind::Node, node(name).node}; }
    bool hasOwnBox(const char* name) const { return scene().boxes[scene().boxOf(item(name))].item == item(name); }
    bool isInView(const char* name) const { return m_canvas->camera().area().contains(scene().rectOf(item(name))); }
    QPoint onScreen(QPointF inScene) const { return m_canvas->camera().toScreen(inScene).toPoint(); }
    /// The middle of the header of the box that shows the node.
    QPoint at(const char* name) const { return onScreen(headerOf(scene().rectOf(item(name))).center()); }

    QString selected() const {
        QStringList names;
        for (const NodeRef& ref : m_view->selection().nodes)
            names << toText(m_document->source->node(ref).name);
        if (m_view->selection().value.isValid())
            names << toText(m_document->source->value(m_view->selection().value).name);
        return names.join(' ');
    }

    QStringList crumbs() const {
        QStringList texts;
        for (const QAction* action : m_view->findChild<Breadcrumb*>()->actions())
            texts << action->text();
        texts.removeAll(QString());
        return texts;
    }

    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {}) {
        QTest::keyClick(m_canvas, key, modifiers);
        settle();
    }

    void click(QPoint point, Qt::KeyboardModifiers modifiers = {}) {
        QTest::mouseClick(m_canvas, Qt::LeftButton, modifiers, point);
        settle();
    }

    void doubleClick(QPoint point) {
        QTest::mouseClick(m_canvas, Qt::LeftButton, {}, point);
        QTest::mouseDClick(m_canvas, Qt::LeftButton, {}, point);
        settle();
    }

    void drag(QPoint from, QPoint to, Qt::KeyboardModifiers modifiers = {}) {
        QTest::mousePress(m_canvas, Qt::LeftButton, modifiers, from);
        QMouseEvent move(QEvent::MouseMove, to, m_canvas->mapToGlobal(to), Qt::NoButton, Qt::LeftButton, modifiers);
        QApplication::sendEvent(m_canvas, &move);
        QTest::mouseRelease(m_canvas, Qt::LeftButton, modifiers, to);
        settle();
    }

    void turnWheel(QPoint point, int notches, Qt::KeyboardModifiers modifiers = {}) {
        QWheelEvent wheel(point, point, {}, {0, notches * 120}, {}, modifiers, Qt::NoScrollPhase, false);
        QApplication::sendEvent(m_canvas, &wheel);
    }

    static bool isNear(QPoint first, QPoint second) { return (first - second).manhattanLength() <= 2; }

private slots:
    void init() {
        m_view = std::make_unique<GraphView>();
        m_canvas = m_view->findChild<GraphCanvas*>();
        m_view->resize(700, 600);
        m_view->show();
        m_view->activateWindow();
        m_view->setFocus();
        QVERIFY(QTest::qWaitForWindowActive(m_view.get()));
    }

    void cleanup() { m_view.reset(); }

    void theMenuChoosesTheOverlay() {
        show(R"(g (float[2, 8] x, float[8, 4] w) => (float[2, 4] y) { [mul] m = MatMul(x, w) [relu] y = Relu(m) })");
        const auto legendBy = [this](const char* name) {
            m_view->findChild<QAction*>(name)->trigger();
            QStringList texts;
            for (const LegendEntry& entry : m_canvas->colouring()->legend)
                texts << entry.text;
            return texts;
        };
        QVERIFY(m_view->findChild<QAction*>("colourByVerdict")->isChecked());
        QCOMPARE(legendBy("colourByMacs"), QStringList({"over 16 MACs", "no MACs"}));
        QVERIFY(!m_view->findChild<QAction*>("colourByVerdict")->isChecked());
        QCOMPARE(legendBy("colourByPartition"), QStringList{"in no partition"});
        QCOMPARE(legendBy("colourByVerdict").size(), std::ssize(allStatuses));
    }

    void opensReadableAtTheInputAndSaysWhenItIsPainted() {
        const QSignalSpy painted(m_view.get(), &GraphView::painted);
        m_document = documentOf(blocks(20));
        m_view->setDocument(m_document);
        settle();
        QCOMPARE(m_canvas->camera().zoom(), 1);
        QVERIFY(isInView("block0/relu"));
        QCOMPARE(painted.size(), 0);

        const auto laidOut = m_canvas->scene();
        m_view->setAssessment(verdictsOf(*m_document, {{"block0/relu", refused()}}));
        QTRY_COMPARE(painted.size(), 1);
        QCOMPARE(m_canvas->scene(), laidOut);
        const QPoint besideTitle = onScreen(scene().rectOf(item("block0/relu")).topLeft() + QPointF(4, 11));
        QCOMPARE(m_canvas->grab().toImage().pixelColor(besideTitle), lightTheme().of(Status::Unsupported).fill);

        m_view->setPalette(QPalette(Qt::darkGray, Qt::black));
        QCOMPARE(m_canvas->grab().toImage().pixelColor(1, 1), darkTheme().background);
    }

    void opensAtTheFirstNodeIfTheInputsLieFarFromIt() {
        QStringList inputs;
        for (int input = 0; input < 40; ++input)
            inputs << fill("input_number_%1", input);
        show(fill("g (float[2] %1) => (float[2] y) { [first] y = Sum(%2) }", inputs.join(", float[2] "),
                  inputs.join(", "))
                 .toStdString());
        QVERIFY(!m_canvas->camera().showsAll());
        QVERIFY(isInView("first"));
    }

    void pansAndZooms() {
        show(blocks(20));
        const QPoint start = at("block1/relu");
        drag({20, 300}, {60, 250});
        QVERIFY(isNear(at("block1/relu"), start + QPoint(40, -50)));
        QCOMPARE(selected(), "");

        const QPoint pointer = at("block1/relu");
        turnWheel(pointer, 2, Qt::ControlModifier);
        QVERIFY(m_canvas->camera().zoom() > 1.5);
        QVERIFY(isNear(at("block1/relu"), pointer));
        turnWheel(pointer, -1);
        QVERIFY(at("block1/relu").y() < pointer.y() - 20);

        press(Qt::Key_Backspace, Qt::ShiftModifier);
        QCOMPARE(m_canvas->camera().zoom(), 1);
        press(Qt::Key_Down, Qt::ShiftModifier);
        QVERIFY(m_canvas->camera().zoom() < 1);
        press(Qt::Key_Space);
        QVERIFY(isInView("block0/relu") && isInView("block19/add"));
        turnWheel(pointer, 1000);
        QVERIFY(m_canvas->camera().area().intersects(scene().bounds()));
    }

    void theLegendCoversNothingOfAFittedGraph() {
        show(blocks(20));
        press(Qt::Key_Space);
        const double legendHeight = legendSize(*m_canvas->colouring(), m_canvas->width()).height();
        QVERIFY(legendHeight > 0);
        QVERIFY(onScreen(scene().bounds().bottomLeft()).y() + 8 < m_canvas->height() - legendHeight);
    }

    void theMinimapMovesTheView() {
        show(blocks(20));
        auto* minimap = m_view->findChild<Minimap*>();
        QVERIFY(minimap->isVisible());
        QTest::mouseClick(minimap, Qt::LeftButton, {}, {minimap->width() / 2, minimap->height() - 10});
        QVERIFY(isInView("block19/add"));
        QCOMPARE(selected(), "");
        press(Qt::Key_Space);
        QVERIFY(!minimap->isVisible());
    }

    void selectsOneOrSeveral() {
        show(blocks(2));
        const QSignalSpy changes(m_view.get(), &GraphView::selectionChanged);
        click(at("block0/tanh"));
        click(at("block1/add"), Qt::ControlModifier);
        QCOMPARE(selected(), "block0/tanh block1/add");
        QVERIFY(m_canvas->emphasis()->boxes[scene().boxOf(item("block1/add"))].isSelected);
        press(Qt::Key_C, Qt::ControlModifier);
        QCOMPARE(QApplication::clipboard()->text(), "block0/tanh\nblock1/add");
        click(at("block0/tanh"), Qt::ControlModifier);
        QCOMPARE(selected(), "block1/add");
        drag({5, at("block0/relu").y()}, {690, at("block0/tanh").y()}, Qt::ShiftModifier);
        QCOMPARE(selected(), "block0/relu block0/tanh");
        press(Qt::Key_A, Qt::ControlModifier);
        QCOMPARE(m_view->selection().nodes.size(), 6);
        press(Qt::Key_Escape);
        QCOMPARE(selected(), "");
        QCOMPARE(changes.size(), 6);

        m_view->select({.nodes = {node("block0/add")}});
        QCOMPARE(changes.size(), 6);
    }

    void arrowsWalkAndAreReadAloud() {
        show(R"(g (float[1] x) => (float[1] y) { [a] a = Relu(x) [b] b = Neg(x) [join] y = Add(a, b) })",
             {{"join", refused()}});
        const bool isALeft = at("a").x() < at("b").x();
        press(Qt::Key_Down);
        QCOMPARE(selected(), "x");
        click(at("a"));
        press(isALeft ? Qt::Key_Right : Qt::Key_Left);
        QCOMPARE(selected(), "b");
        press(Qt::Key_Down);
        QCOMPARE(selected(), "join");
        QVERIFY(m_canvas->accessibleDescription().contains("It is refused."));

        press(Qt::Key_K, Qt::ControlModifier);
        QVERIFY(at("a").x() < at("join").x());
        press(Qt::Key_Right);
        QCOMPARE(selected(), "y");
    }

    void keysToggleTheRows() {
        show("g (float[1,2] x) => (float[1,2] y) <float[2,2] w = {1,2,3,4}> { [gemm] y = Gemm<transB = 1>(x, w) }");
        const auto rows = [this] { return scene().boxes[scene().boxOf(item("gemm"))].rowCount; };
        QCOMPARE(rows(), 1);
        press(Qt::Key_D, Qt::ControlModifier);
        press(Qt::Key_U, Qt::ControlModifier);
        QCOMPARE(rows(), 3);
        click(onScreen(rowOf(scene().rectOf(item("gemm")), 1).center()));
        QCOMPARE(selected(), "w");
        press(Qt::Key_I, Qt::ControlModifier);
        QCOMPARE(rows(), 2);
    }

    void groupsOpenAndCloseInPlace() {
        show(blocks(12));
        press(Qt::Key_Up, Qt::ControlModifier | Qt::ShiftModifier);
        QVERIFY(!hasOwnBox("block3/relu"));
        const QPoint header = at("block3/relu");
        click(header);
        QCOMPARE(selected(), "block3/relu block3/tanh block3/add");

        const auto top = [this] {
            const QRectF rect = scene().rectOf({Item::Kind::Group, 3});
            return onScreen({rect.center().x(), rect.top()});
        };
        const QPoint before = top();
        doubleClick(header);
        QVERIFY(hasOwnBox("block3/relu") && !hasOwnBox("block4/relu"));
        QVERIFY(isNear(top(), before));

        press(Qt::Key_Backspace);
        QVERIFY(!hasOwnBox("block3/relu"));
        QVERIFY(isNear(at("block3/relu"), header));
        press(Qt::Key_Return);
        QVERIFY(hasOwnBox("block3/relu"));
        click(onScreen(toggleOf(scene().layout.frames[0].title).center()));
        QVERIFY(!hasOwnBox("block3/relu"));
    }

    void findLightsCountsAndOpensGroups() {
        show(blocks(1000));
        QVERIFY(scene().boxes.size() < 300);
        const QSignalSpy status(m_view.get(), &GraphView::findStatusChanged);
        const auto statusAfter = [&](const QString& query) {
            m_view->find(query);
            settle();
            return status.last().first().toString();
        };
        QCOMPARE(statusAfter("block(7|907)/ op:tanh"), "2 matches");
        QVERIFY(m_canvas->emphasis()->boxes[scene().boxOf(item("block907/tanh"))].isFound);
        m_view->findPrevious();
        settle();
        QCOMPARE(status.last().first(), "2 of 2");
        QCOMPARE(selected(), "block907/tanh");
        QVERIFY(hasOwnBox("block907/tanh") && isInView("block907/tanh"));
        m_view->findNext();
        QCOMPARE(selected(), "block7/tanh");

        m_view->find("block500/add");
        m_view->findNext(); // Enter may come before the matches do.
        settle();
        QCOMPARE(selected(), "block500/add");
        QCOMPARE(statusAfter("nothing"), "No matches");
        QVERIFY(statusAfter("(").contains("regular expression"));
        QCOMPARE(statusAfter(""), "");
    }

    void subgraphsAndFunctionsAreEnteredAndLeft() {
        show(nestedModel);
        click(onScreen(rowOf(scene().rectOf(item("choice")), 1).center()));
        QCOMPARE(crumbs(), QStringList({"Main graph", "If: else_branch"}));
        press(Qt::Key_Backspace);
        QCOMPARE(selected(), "choice");
        QVERIFY(!m_view->findChild<Breadcrumb*>()->isVisible());

        doubleClick(at("choice"));
        doubleClick(at("call"));
        QCOMPARE(crumbs(), QStringList({"Main graph", "If: then_branch", "Twice"}));
        QCOMPARE(scene().outline->graphId, node("sum").graph);
        m_view->findChild<Breadcrumb*>()->actions().first()->trigger();
        settle();
        QCOMPARE(scene().outline->graphId, mainGraph);
    }

    void nextProblemGoesIntoBodiesAndRoundTheEnd() {
        show(nestedModel, {{"first", {.status = Status::Partial}}, {"sum", refused()}});
        const QSignalSpy notices(m_view.get(), &GraphView::notice);
        press(Qt::Key_F8);
        QCOMPARE(selected(), "first");
        press(Qt::Key_F8);
        QCOMPARE(selected(), "sum");
        QCOMPARE(crumbs().size(), 3);
        QCOMPARE(notices.last().first(), "Problem 2 of 2, Add: It is refused.");
        press(Qt::Key_F8);
        QCOMPARE(selected(), "first");
        press(Qt::Key_F8, Qt::ShiftModifier);
        QCOMPARE(selected(), "sum");
    }

    void lightsUpWhatFeedsANode() {
        show(blocks(2));
        const auto isDimmed = [this](const char* name) {
            return m_canvas->emphasis()->boxes[scene().boxOf(item(name))].isDimmed;
        };
        click(at("block0/add"));
        press(Qt::Key_Up, Qt::AltModifier);
        QVERIFY(!isDimmed("block0/relu") && isDimmed("block1/add"));
        press(Qt::Key_Down, Qt::AltModifier);
        QVERIFY(isDimmed("block0/relu") && !isDimmed("block1/add"));
        press(Qt::Key_Down, Qt::AltModifier);
        QVERIFY(!isDimmed("block0/relu"));
    }

    void aReloadKeepsThePlaceTheGroupsAndTheSelection() {
        show(blocks(20, 5));
        m_view->reveal({.nodes = {node("block16/relu")}});
        press(Qt::Key_Backspace);
        click(at("block15/add"));
        press(Qt::Key_Up, Qt::ShiftModifier);
        const QPoint before = at("block15/add");

        show(blocks(25));
        QCOMPARE(selected(), "block15/add");
        QVERIFY(isNear(at("block15/add"), before));
        QVERIFY(!hasOwnBox("block16/relu"));

        const auto state = m_view->saveState();
        init();
        m_view->setDocument(m_document);
        m_view->restoreState(state);
        settle();
        QVERIFY(isNear(at("block15/add"), before));
        QCOMPARE(selected(), "block15/add");
    }

    void aReloadStaysInASubgraphWhileThereIsOne() {
        show(nestedModel);
        m_view->reveal({.nodes = {node("sum")}});
        show(nestedModel);
        QCOMPARE(crumbs().size(), 3);
        QCOMPARE(selected(), "sum");
        show(blocks(2));
        QCOMPARE(scene().outline->graphId, mainGraph);
        QCOMPARE(selected(), "");
    }

    void aTooltipShowsAModelsMarkupAsText() {
        show("g (float[1] x) => (float[1] y) { [\"<img src=a>&amp;\"] y = Relu(x) }");
        const QPoint point = at("<img src=a>&amp;");
        QHelpEvent help(QEvent::ToolTip, point, m_canvas->mapToGlobal(point));
        QApplication::sendEvent(m_canvas, &help);
        QVERIFY(QTextDocumentFragment::fromHtml(QToolTip::text()).toPlainText().contains("<img src=a>&amp;"));
        QToolTip::hideText();
    }

    void aRightClickSelectsAndOffersTheWindowsActions() {
        show(blocks(2));
        QAction extra("Extra");
        m_view->addContextAction(&extra);
        QContextMenuEvent event(QContextMenuEvent::Mouse, at("block1/tanh"), {});
        QApplication::sendEvent(m_canvas, &event);
        QCOMPARE(selected(), "block1/tanh");
        QVERIFY(QApplication::activePopupWidget()->actions().contains(&extra));
    }

    void exportsWhatIsShownOrSaysWhyNot() {
        show(nestedModel);
        m_view->reveal({.nodes = {node("negate")}});
        settle();
        const QTemporaryDir folder;
        const QSignalSpy failures(m_view.get(), &GraphView::failed);
        m_view->exportPicture(folder.filePath("branch.SVG"));
        m_view->exportPicture(folder.filePath("branch.gif"));
        QTRY_VERIFY_WITH_TIMEOUT(fileContent(folder.filePath("branch.SVG")).contains(">Neg<"), 60'000);
        QTRY_COMPARE_WITH_TIMEOUT(failures.size(), 1, 60'000);
    }
};

QTEST_MAIN(GraphViewTest)
#include "graph_view_test.moc"
