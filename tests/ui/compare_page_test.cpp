// Comparing two models in the real window.
#include "base/text.h"
#include "common/environment.h"
#include "common/replace_file.h"
#include "formats/known_targets.h"
#include "jobs/convert_file.h"
#include "report/formats.h"
#include "run/npy_file.h"
#include "ui/common/node_chart.h"
#include "ui/common/record_table.h"
#include "ui/compare/compare_commands.h"
#include "ui/compare/compare_page.h"
#include "ui/graph/graph_canvas.h"
#include "window_driver.h"

#include <QAbstractItemModelTester>
#include <QAction>
#include <QComboBox>
#include <QDialog>
#include <QDockWidget>
#include <QLabel>
#include <QPushButton>
#include <QTabBar>

using namespace opscope;
using namespace opscope::testing;

namespace {

constexpr int layerCount = 40;
constexpr int faultyLayer = 25;

/// Layers of a Mul and a Sin. `isPadded` puts an Identity after each, so that the layout is another.
QByteArray layers(const QString& prefix, int faulty = -1, bool isPadded = false) {
    QString weights;
    QString nodes;
    QString last = "x";
    for (int layer = 0; layer < layerCount; ++layer) {
        const QString name = prefix + toText(layer);
        weights += fill("%1float[4] w%2 = {1.1, -1.2, %3, 1.3}", layer == 0 ? "" : ", ", name,
                        layer == faulty ? 3.0 : 1 + layer / 100.0);
        nodes += fill("[mul_%1] m%1 = Mul(%2, w%1)\n[sin_%1] s%1 = Sin(m%1)\n", name, last);
        last = 's' + name;
        if (isPadded) {
            nodes += fill("[copy_%1] c%1 = Identity(%2)\n", name, last);
            last = 'c' + name;
        }
    }
    return fill("g (float[1, 4] x) => (float[1, 4] y) <%1> {\n%2 [last] y = Neg(%3) }", weights, nodes, last).toUtf8();
}

} // namespace

class ComparePageTest : public QObject {
    Q_OBJECT

    std::unique_ptr<WindowDriver> m_user;

    ComparePage* page() const { return qobject_cast<ComparePage*>(m_user->workspace().compoundPage()); }
    ModelSession& session(int side) const { return page()->modelPages()[side]->session(); }
    GraphCanvas& canvas(int side) const { return *page()->modelPages()[side]->findChild<GraphCanvas*>(); }
    QString answer() const { return page()->findChild<AnswerBar*>()->accessibleName(); }
    QString figures() const { return page()->findChild<AnswerBar*>()->accessibleDescription(); }

    bool waitForComparison() const {
        return QTest::qWaitFor([this] { return page() && page()->index() && m_user->workspace().isSettled(); }, 60'000);
    }

    void startOnFault() const {
        compareFiles(m_user->workspace(), m_user->write("a.onnx", layers("a")), {},
                     m_user->write("b.onnx", layers("b", faultyLayer, true)));
    }

    bool openFault() const {
        startOnFault();
        return waitForComparison();
    }

    Item item(int side, const QString& name) const {
        const std::vector<Node>& nodes = session(side).document()->source->main().nodes;
        return {Item::Kind::Node,
                static_cast<NodeId>(std::ranges::find(nodes, name.toStdString(), &Node::name) - nodes.begin())};
    }

    QPoint onScreen(int side, const QString& name) const {
        const QRectF box = canvas(side).scene()->rectOf(item(side, name));
        return canvas(side).camera().toScreen({box.center().x(), box.top() + 8}).toPoint();
    }

    bool isInView(int side, const QString& name) const { return canvas(side).rect().contains(onScreen(side, name)); }

    QString selected() const {
        QStringList names;
        for (const int side : {0, 1}) {
            for (const NodeRef node : session(side).selection().nodes)
                names << toText(session(side).document()->source->node(node).name);
        }
        return names.join(' ');
    }

    Shade shade(int side, const QString& name) const { return canvas(side).colouring()->of(item(side, name)).shade; }

    void turnWheel(int side, int notches, Qt::KeyboardModifiers modifiers = {}) const {
        const QPoint point = canvas(side).rect().center();
        QWheelEvent wheel(point, point, {}, {0, notches * 120}, {}, modifiers, Qt::NoScrollPhase, false);
        QApplication::sendEvent(&canvas(side), &wheel);
    }

private slots:
    void init() { m_user = std::make_unique<WindowDriver>(); }
    void cleanup() { m_user.reset(); }

    void theTablesDoNotCoverAFaultNearTheStart() {
        for (const int faulty : {4, 5, 6}) {
            compareFiles(m_user->workspace(), m_user->write("a.onnx", layers("a")), {},
                         m_user->write(fill("b%1.onnx", faulty), layers("b", faulty)));
            QVERIFY(waitForComparison());
            QCoreApplication::processEvents();
            QVERIFY2(isInView(1, fill("mul_b%1", faulty)), qPrintable(toText(faulty)));
        }
    }

    void twoTabsAreComparedAndOpenOnTheFault() {
        QVERIFY(m_user->open(m_user->write("b.onnx", layers("b", faultyLayer, true))));
        QVERIFY(m_user->open(m_user->write("a.onnx", layers("a"))));
        m_user->press(Qt::CTRL | Qt::SHIFT | Qt::Key_C);
        auto* dialog = m_user->window().findChild<QDialog*>();
        QVERIFY(dialog && QTest::qWaitForWindowActive(dialog));
        QVERIFY(m_user->named<QComboBox>("A, the reference").currentText().startsWith("a.onnx"));
        QTest::keyClick(dialog, Qt::Key_Return);
        QVERIFY(waitForComparison());

        QVERIFY2(answer().contains("mul_b25"), qPrintable(answer()));
        QCOMPARE(selected(), "mul_a25 mul_b25");
        QVERIFY(isInView(0, "mul_a25") && isInView(1, "mul_b25"));
        QVERIFY(std::abs(onScreen(0, "mul_a25").y() - onScreen(1, "mul_b25").y()) <= 2);
        QVERIFY(shade(0, "mul_a25").isLoud() && shade(1, "mul_b25").isLoud());
        QVERIFY(!shade(1, "mul_b26").isLoud());
        QVERIFY(shade(1, "mul_b24") < shade(1, "sin_b25"));
        EVENTUALLY(m_user->inspectorText().contains("mul_b25"));
    }

    void theGraphsMoveTogether() {
        QVERIFY(openFault());
        turnWheel(0, 20);
        const BoxId middle = boxNearest(*canvas(0).scene(), canvas(0).camera().area().center());
        const QString name =
            toText(session(0).document()->source->main().nodes[canvas(0).scene()->boxes[middle].item.id].name);
        QVERIFY(!isInView(0, "mul_a25"));
        QVERIFY2(isInView(1, QString(name).replace("_a", "_b")), qPrintable(name));

        turnWheel(1, -2, Qt::ControlModifier);
        QVERIFY(canvas(1).camera().zoom() < 1);
        QCOMPARE(canvas(0).camera().zoom(), canvas(1).camera().zoom());

        canvas(1).setFocus();
        m_user->press(Qt::CTRL | Qt::Key_K); // Both graphs have this key.
        EVENTUALLY(canvas(0).scene()->options.isHorizontal && canvas(1).scene()->options.isHorizontal);
        m_user->press(Qt::Key_Space);
        QVERIFY(canvas(0).camera().showsAll() && canvas(1).camera().showsAll());

        m_user->click("Move together");
        const QRectF still = canvas(0).camera().area();
        turnWheel(1, 3, Qt::ControlModifier);
        QCOMPARE(canvas(0).camera().area(), still);
    }

    void theSelectionFollowsGraphChartAndTables() {
        QVERIFY(openFault());
        auto& values = m_user->named<RecordTable>("Values");
        const QAbstractItemModelTester tester(values.model());
        QTest::mouseClick(&canvas(0), Qt::LeftButton, {}, onScreen(0, "mul_a26"));
        QCOMPARE(selected(), "mul_a26 mul_b26");
        QVERIFY(values.currentIndex().siblingAtColumn(1).data() == "mul_a26");
        EVENTUALLY(m_user->inspectorText().contains("mul_a26"));

        auto& chart = m_user->named<NodeChart>("Error against depth");
        QTest::mouseClick(&chart, Qt::LeftButton, {}, {chart.width() / 3, chart.height() / 2});
        const QString clicked = selected();
        QVERIFY(!clicked.isEmpty() && !clicked.contains("26"));
        QVERIFY(isInView(0, clicked.section(' ', 0, 0)));
        QTest::keyClick(&chart, Qt::Key_Right);
        QVERIFY(selected() != clicked);

        values.sortByColumn(2, Qt::AscendingOrder);
        QTest::mouseClick(values.viewport(), Qt::LeftButton, {},
                          values.visualRect(values.model()->index(1, 1)).center());
        QTest::keyClick(&values, Qt::Key_Up);
        QCOMPARE(selected(), "mul_a25 mul_b25");

        session(1).select({});
        QCOMPARE(selected(), "");
        m_user->press(Qt::Key_F7);
        QCOMPARE(selected(), "mul_a25 mul_b25");
        QVERIFY(m_user->named<RecordTable>("Differences").currentIndex().data() == "mul_a25");
        QVERIFY(m_user->named<QLabel>("change").text().contains("1.25"));
    }

    void bothSidesTakeAColouring() {
        QVERIFY(openFault());
        QTest::keyClick(&m_user->named<QComboBox>("Colour by"), Qt::Key_Down);
        QCOMPARE(page()->modelPages()[0]->graph().overlayId(), "TotalError");
        QCOMPARE(shade(0, "sin_a25").family, Shade::Family::Heat);
        QCOMPARE(shade(1, "sin_b24").family, Shade::Family::Plain);
        canvas(1).findChild<QAction*>("colourByVerdict")->trigger();
        QCOMPARE(page()->modelPages()[0]->graph().overlayId(), "Verdict");
        QCOMPARE(m_user->named<QComboBox>("Colour by").currentText(), "Verdict");
    }

    void exportsTheReportAndTheReproducer() {
        QVERIFY(openFault());
        for (const QString& format : report::resultFormats()) {
            const QString path = m_user->path("report." + (format == "text" ? "txt" : format));
            m_user->answerFileDialog(path, [&] { m_user->action("Export Report…").trigger(); });
            EVENTUALLY(m_user->messages().contains("Saved " + path));
            QVERIFY2(fileContent(path).contains(format == "pdf" ? "%PDF" : "b25"), qPrintable(format));
        }
        m_user->answerFileDialog(m_user->path("part.onnx"), [&] { m_user->click("Export Reproducer…"); });
        EVENTUALLY(m_user->messages().contains("part.npz"));
        QVERIFY(m_user->open(m_user->path("part.onnx")));
        QCOMPARE(m_user->session().document()->source->main().nodes.at(0).op, "Mul");
    }

    void comparesAgainOnDroppedDataAndAfterAReload() {
        QVERIFY(openFault());
        writeNpy(Tensor::fromFloats({3, 4}, std::vector(12, 0.5F)), m_user->path("three.npy"));
        m_user->drop(canvas(0), {m_user->path("three.npy")});
        EVENTUALLY(m_user->findButton("Compare", m_user->window().findChild<QDialog*>()));
        m_user->click("Compare", m_user->window().findChild<QDialog*>());
        EVENTUALLY(figures().contains("Samples: 3, from `three.npy`"));

        m_user->write("b.onnx", layers("b"));
        session(1).reload();
        EVENTUALLY(page()->index() && page()->index()->comparison->outcome == ModelComparison::Outcome::Same);
        QVERIFY(!m_user->findButton("Export Reproducer…"));
        QVERIFY(!shade(1, "mul_b25").isLoud());
    }

    void anotherTargetKeepsTheComparison() {
        const char* const model = "g (float[n, 4] x) => (float[n, 4] y) { y = Relu(x) }";
        compareFiles(m_user->workspace(), m_user->write("a.onnx", model), {}, m_user->write("b.onnx", model));
        QVERIFY(waitForComparison());
        const auto index = page()->index();
        m_user->workspace().setTarget(findTarget("ort-cpu"));
        QVERIFY(waitForComparison());
        QCOMPARE(session(0).assessment()->target.id, "ort-cpu");
        QCOMPARE(page()->index(), index);
        QCOMPARE(page()->modelPages()[0]->graph().overlayId(), "OwnError");
    }

    void followsAFixAndAConversion() {
        QVERIFY(m_user->open(m_user->write("good.onnx", goodModel)));
        m_user->press(Qt::CTRL | Qt::Key_R);
        QWidget* dock = m_user->window().findChild<QDockWidget*>("conversions");
        EVENTUALLY(page());
        QVERIFY(waitForComparison());
        QCOMPARE(session(1).name(), "good.daq");
        QCOMPARE(page()->index()->comparison->outcome, ModelComparison::Outcome::Same);
        QVERIFY(dock->isHidden());
        m_user->press(Qt::CTRL | Qt::Key_W);
        QVERIFY(dock->isVisible());

        m_user->action("Fix…").trigger();
        EVENTUALLY(m_user->findButton("Save and Open…"));
        m_user->answerFileDialog(m_user->path("fixed.onnx"), [&] { m_user->click("Save and Open…"); });
        EVENTUALLY(m_user->findButton("Compare", &m_user->workspace()));
        m_user->click("Compare", &m_user->workspace());
        QVERIFY(waitForComparison());
        QCOMPARE(page()->index()->comparison->outcome, ModelComparison::Outcome::Same);
    }

    void aDiscardedConversionIsComparedAndLeavesNoFile() {
        const QString output = m_user->path("good.daq");
        compareWithDiscarded(m_user->workspace(),
                             {m_user->write("good.onnx", goodModel), findTarget("daq"), {}, output});
        QVERIFY(waitForComparison());
        const QString made = session(1).document()->path;
        QVERIFY(QFile::exists(made) && !QFile::exists(output));
        QVERIFY(!m_user->action("Convert").isEnabled());
        m_user->press(Qt::CTRL | Qt::Key_W);
        EVENTUALLY(!QFile::exists(made));
    }

    void aModelThatDoesNotOpenIsNotCompared() {
        replaceFile(m_user->path("bad.onnx"), "nothing of the kind");
        compareFiles(m_user->workspace(), m_user->write("good.onnx", goodModel), {}, m_user->path("bad.onnx"));
        EVENTUALLY(answer().contains("were not compared"));
        QVERIFY(!m_user->action("Export Report…").isEnabled());
        m_user->write("bad.onnx", goodModel);
        m_user->click("Try Again");
        QVERIFY(waitForComparison());
    }

    void namesStayText() {
        const auto model = [](const char* op) {
            return fill("g (float[4] x) => (float[4] y) { [\"<b>bold</b>\"] y = %1(x) }", op).toUtf8();
        };
        compareFiles(m_user->workspace(), m_user->write("a.onnx", model("Sin")), {},
                     m_user->write("b.onnx", model("Cos")));
        QVERIFY(waitForComparison());
        QVERIFY(page()->findChild<AnswerBar*>()->findChild<QLabel*>()->text().contains("&lt;b&gt;bold"));
    }

    void stopsAndClosesInMidRun() {
        const auto whileComparing = [this](const std::function<void()>& act) {
            startOnFault();
            connect(page(), &CompoundPage::stateChanged, this, [&] {
                if (!page()->isBusy())
                    return;
                page()->disconnect(this);
                QMetaObject::invokeMethod(this, act, Qt::QueuedConnection);
            });
            return QTest::qWaitFor([&] { return !page() || m_user->messages().contains("stopped"); }, 60'000);
        };
        QVERIFY(whileComparing([this] { m_user->workspace().closeCurrent(); }));
        QVERIFY(whileComparing([this] { m_user->click("Stop"); }));
        QVERIFY(!page()->index());
        EVENTUALLY(m_user->findButton("Try Again"));
        m_user->click("Try Again");
        QVERIFY(waitForComparison());
        QCOMPARE(selected(), "mul_a25 mul_b25");

        m_user->restart();
        QVERIFY(m_user->window().findChild<QDockWidget*>("problems")->isVisible());
    }
};

QTEST_MAIN(ComparePageTest)
#include "compare_page_test.moc"
