#include "common/environment.h"
#include "common/replace_file.h"
#include "formats/formats.h"
#include "formats/known_targets.h"
#include "render/theme.h"
#include "run/npy_file.h"
#include "ui/costs/cost_chart.h"
#include "window_driver.h"

#include <QAbstractButton>
#include <QAccessible>
#include <QAction>
#include <QComboBox>
#include <QDialog>
#include <QDockWidget>
#include <QLabel>
#include <QLineEdit>
#include <QSignalSpy>
#include <QStyledItemDelegate>
#include <QTabBar>
#include <QTableView>
#include <QTextBrowser>
#include <QTreeView>

using namespace opscope;
using namespace opscope::testing;

using Nodes = std::vector<NodeRef>;

class WindowTest : public QObject {
    Q_OBJECT

    std::unique_ptr<WindowDriver> m_user;

    GraphView& graph() const { return m_user->workspace().page()->graph(); }
    int tabCount() const { return m_user->named<QTabBar>("Open files").count(); }
    QString summary() const { return m_user->named<QLabel>("summary").text(); }

    bool aLabelSays(const QString& words) const {
        return std::ranges::any_of(m_user->window().findChildren<QLabel*>(), [&](const QLabel* label) {
            return label->isVisible() && label->text().contains(words);
        });
    }

    ValueRef value(const char* name) const {
        return {mainGraph, m_user->session().document()->source->main().findValue(name)};
    }

private slots:
    void init() { m_user = std::make_unique<WindowDriver>(); }
    void cleanup() { m_user.reset(); }

    void aDozenTabsKeepTheirNames() {
        for (int tab = 0; tab < 12; ++tab)
            m_user->workspace().open({m_user->write(QString("a_model_with_number_%1.onnx").arg(tab), goodModel)});
        QVERIFY(m_user->waitForModel());
        const QTabBar& tabs = m_user->named<QTabBar>("Open files");
        QVERIFY(tabs.tabRect(3).width() > tabs.fontMetrics().horizontalAdvance("a_model_with_number_3.onnx"));
        auto& list = m_user->named<QAbstractButton>("List the tabs");
        QTest::mouseClick(&list, Qt::LeftButton);
        m_user->action("a_model_with_number_3.onnx").trigger();
        QCOMPARE(tabs.currentIndex(), 3);
    }

    void aNarrowWindowShowsEveryCommand() {
        QVERIFY(m_user->open(m_user->write("good.onnx", goodModel)));
        m_user->window().resize(1000, 700);
        EVENTUALLY(m_user->window().width() == 1000 && m_user->findButton("Export Report"));
    }

    void droppedFilesOpenInTabs() {
        const QString good = m_user->write("good.onnx", goodModel);
        m_user->drop(m_user->workspace(), {good, m_user->write("refused.onnx", refusedModel)});
        QVERIFY(m_user->waitForModel());
        QCOMPARE(tabCount(), 2);
        QVERIFY2(summary().startsWith("1 of 3 nodes supported"), qPrintable(summary()));

        m_user->drop(m_user->named<QTextBrowser>("Inspector"), {good});
        QCOMPARE(tabCount(), 2);
        QVERIFY2(summary().startsWith("2 of 2 nodes supported"), qPrintable(summary()));
        m_user->press(Qt::CTRL | Qt::Key_W);
        QCOMPARE(m_user->session().name(), "refused.onnx");
        m_user->press(Qt::CTRL | Qt::Key_W);
        QVERIFY(aLabelSays("Drop a model here"));
        QVERIFY(!m_user->action("Convert").isEnabled());

        m_user->click("good.onnx");
        QVERIFY(m_user->waitForModel());
    }

    void theDialogOpensAFile() {
        m_user->answerFileDialog(m_user->write("good.onnx", goodModel), [this] { m_user->press(QKeySequence::Open); });
        QVERIFY(m_user->waitForModel());
    }

    void aBadFileGetsAMessageAndAnotherTry() {
        replaceFile(m_user->path("model.onnx"), "version https:\x2f/git-lfs.github.com/spec/v1\n");
        QVERIFY(!m_user->open(m_user->path("model.onnx")));
        QVERIFY(aLabelSays("Git LFS pointer"));
        m_user->write("model.onnx", goodModel);
        m_user->click("Try Again");
        QVERIFY(m_user->waitForModel());
    }

    void openingCanBeCancelled() {
        ModelSession& session = m_user->workspace().openModel(m_user->write("good.onnx", goodModel));
        QSignalSpy opened(&session, &ModelSession::documentChanged);
        m_user->action("Stop Opening").trigger();
        QVERIFY(!session.isBusy());
        QVERIFY(!opened.wait(200));
        QVERIFY(aLabelSays("cancelled"));
    }

    void problemsAndTheGraphShareTheSelection() {
        QVERIFY(m_user->open(m_user->write("refused.onnx", refusedModel)));
        auto& tree = m_user->named<QTreeView>("Problems");
        const QModelIndex cause = tree.model()->index(0, 0);
        QCOMPARE(cause.data().toString(), "Det (2)");
        QTest::mouseClick(tree.viewport(), Qt::LeftButton, {}, tree.visualRect(cause).center());
        QCOMPARE(graph().selection().nodes, Nodes({{mainGraph, 1}, {mainGraph, 2}}));

        tree.expand(cause);
        m_user->session().select({});
        m_user->press(Qt::Key_F8);
        EVENTUALLY(tree.currentIndex().data().toString() == "first");
        EVENTUALLY(m_user->inspectorText().contains("unsupported", Qt::CaseInsensitive));
        QVERIFY(m_user->inspectorText().contains("before this node (“End the Model Here”)"));
    }

    void findWalksTheMatches() {
        QVERIFY(m_user->open(m_user->write("refused.onnx", refusedModel)));
        m_user->press(QKeySequence::Find);
        QTest::keyClicks(QApplication::focusWidget(), "op:det");
        EVENTUALLY(aLabelSays("2 matches"));
        m_user->press(Qt::Key_Return);
        m_user->press(Qt::Key_Return);
        EVENTUALLY(m_user->session().selection().nodes == Nodes({{mainGraph, 2}}));
        m_user->press(Qt::SHIFT | Qt::Key_Return);
        EVENTUALLY(m_user->session().selection().nodes == Nodes({{mainGraph, 1}}));
    }

    void theInspectorLeadsFromANodeToItsWeight() {
        QVERIFY(m_user->open(m_user->write("good.onnx", goodModel)));
        m_user->session().reveal({{{mainGraph, 1}}});
        EVENTUALLY(m_user->inspectorText().startsWith("Gemm"));
        for (const char* words : {"transB", "0 (default)", "float32[1, 4]", "since opset 13", "Scalar multiplier"})
            QVERIFY2(m_user->inspectorText().contains(words), words);

        m_user->press(Qt::ALT | Qt::Key_2);
        for (const Qt::Key key : {Qt::Key_Tab, Qt::Key_Tab, Qt::Key_Return})
            m_user->press(key);
        QCOMPARE(m_user->session().selection().value, value("weight"));
        EVENTUALLY(aLabelSays("-4 to 4") && aLabelSays("3 (25.0%)"));
        const QAbstractItemModel& values = *m_user->named<QTableView>("Values").model();
        EVENTUALLY(values.index(1, 1).data().toString() == "0.5");

        m_user->answerFileDialog(m_user->path("weight"), [this] { m_user->click("Export .npy…"); });
        EVENTUALLY(m_user->messages().startsWith("Saved"));
        QCOMPARE(readNpy(m_user->path("weight.npy")).floats(),
                 m_user->session().document()->constantOf(value("weight"))->floats());
    }

    void theInspectorSaysWhereASizeComesFrom() {
        QVERIFY(m_user->open(m_user->write("sizes.onnx", R"(sizes (float[1, S] x) => (int64[2, ?] y) {
            n = NonZero (x)  y = Concat <axis=1> (n, n) })")));
        m_user->session().reveal({.value = value("y")});
        EVENTUALLY(m_user->inspectorText().contains("axis 1 of n, which depends on the data"));
        QVERIFY(m_user->inspectorText().contains("int64[2, 2*n1]"));
    }

    void textFromAModelStaysText() {
        QVERIFY(m_user->open(m_user->write("a&b.onnx", R"(odd (float[2] x) => (float[2] y) {
            ["<h1>big</h1>%1"] y = Relu (x) })")));
        m_user->session().select({{{mainGraph, 0}}});
        EVENTUALLY(m_user->inspectorText().contains("<h1>big</h1>%1"));
        QCOMPARE(m_user->named<QTabBar>("Open files").tabText(0), "a&&b.onnx");
    }

    void oddCharactersInANameAreSpeltOut() {
        QVERIFY(
            m_user->open(m_user->write("odd.onnx", "g (float[2] x) => (float[2] y) { [\"a\n\x1b\"] y = Relu (x) }")));
        m_user->session().select({{{mainGraph, 0}}});
        EVENTUALLY(m_user->inspectorText().contains("a\\x0a\\x1b"));
        m_user->press(Qt::CTRL | Qt::Key_2);
        const auto* cells = qobject_cast<QStyledItemDelegate*>(m_user->named<QTableView>("Nodes").itemDelegate());
        QCOMPARE(cells->displayText(QString(QChar(0x202E)), {}), "\\u202e");
    }

    void theNodesTableIsInStepWithTheGraph() {
        QVERIFY(m_user->open(m_user->write("refused.onnx", refusedModel)));
        m_user->session().select({{{mainGraph, 2}}});
        m_user->press(Qt::CTRL | Qt::Key_2);
        auto& table = m_user->named<QTableView>("Nodes");
        EVENTUALLY(table.selectionModel()->isRowSelected(2));

        m_user->named<QLineEdit>("Filter the nodes").setText("verdict:unsupported");
        EVENTUALLY(table.model()->rowCount() == 2 && table.selectionModel()->isRowSelected(1));
        m_user->press(Qt::Key_Up);
        QCOMPARE(graph().selection().nodes, Nodes({{mainGraph, 1}}));
        m_user->press(Qt::Key_Return);
        QVERIFY(graph().isVisible());
    }

    void aBarOfTheCostsSelectsItsNodes() {
        QVERIFY(m_user->open(m_user->write("good.onnx", goodModel)));
        m_user->press(Qt::CTRL | Qt::Key_5);
        QVERIFY(aLabelSays("12 in all"));
        auto& chart = m_user->named<CostChart>("By operator");
        const auto clickTopBar = [&] {
            QTest::mouseClick(&chart, Qt::LeftButton, {}, {chart.width() / 2, 20});
            return graph().selection().nodes;
        };
        EVENTUALLY(clickTopBar() == Nodes({{mainGraph, 1}}));
        QTest::keyClick(&m_user->named<CostChart>("Along the graph, from the inputs to the outputs"), Qt::Key_Left);
        QCOMPARE(graph().selection().nodes, Nodes({{mainGraph, 0}}));
    }

    void theCostsOfOpenSizesAreExpressions() {
        QVERIFY(m_user->open(m_user->write("open.onnx", symbolicModel)));
        m_user->press(Qt::CTRL | Qt::Key_5);
        m_user->named<QComboBox>("What to measure").setCurrentText("Activations");
        EVENTUALLY(aLabelSays("The bars take each open size as 256."));
        EVENTUALLY(aLabelSays("Peak activations"));
    }

    void shapesAndVerdictsFollowTheInputShapes() {
        QVERIFY(m_user->open(m_user->write("open.onnx", symbolicModel)));
        QVERIFY(!m_user->session().assessment()->passes());
        m_user->action("Input Shapes…").trigger();
        m_user->named<QLineEdit>("Shape of x").setText("2x3x8x6");
        m_user->click("OK");
        QVERIFY(m_user->waitForModel());
        QCOMPARE(m_user->session().document()->typeOf(value("y")).text(), "float32[2, 3, 8, 6]");
        QVERIFY(m_user->session().assessment()->passes());
    }

    void aCutThatDoesNotFitLeavesTheModelAsItWas() {
        QVERIFY(m_user->open(m_user->write("good.onnx", goodModel)));
        m_user->session().select({{{mainGraph, 1}}});
        m_user->action("Start the Model Here").trigger();
        QVERIFY(m_user->waitForModel());
        QVERIFY(m_user->messages().contains("from `positive` to `y`"));

        const auto before = m_user->session().document();
        m_user->click("Change…");
        m_user->click("Add an Output");
        m_user->window().findChild<QDialog*>()->focusWidget()->setProperty("text", "nowhere");
        m_user->click("OK");
        EVENTUALLY(m_user->messages().contains("nowhere"));
        QCOMPARE(m_user->session().document(), before);
    }

    void aChangedFileIsReloadedOnRequestAndKeepsTheSelection() {
        QVERIFY(m_user->open(m_user->write("model.onnx", goodModel)));
        m_user->session().reveal({{{mainGraph, 0}}});
        m_user->write("model.onnx", R"(longer (float[1, 4] x) => (float[1, 4] y) {
            ["tanh"] t = Tanh (x)  ["relu"] positive = Relu (t)  ["sigmoid"] y = Sigmoid (positive) })");
        EVENTUALLY(m_user->messages().contains("changed on disk"));
        QVERIFY(summary().startsWith("2 of 2"));
        m_user->click("Reload");
        QVERIFY(m_user->waitForModel());
        QVERIFY(summary().startsWith("3 of 3"));
        QCOMPARE(m_user->session().selection().nodes, Nodes({{mainGraph, 1}}));
    }

    void aWeightOfATruncatedFileGetsAMessage() {
        std::string graph = "big (float[2000] x) => (float[2000] y) <float[2000] w = {0";
        for (int i = 1; i < 2000; ++i)
            graph += ", 1";
        QVERIFY(m_user->open(m_user->write("big.onnx", (graph + "}> { y = Add (x, w) }").c_str())));
        QVERIFY(QFile::resize(m_user->path("big.onnx"), 100));
        m_user->session().select({.value = value("w")});
        EVENTUALLY(aLabelSays("big.onnx") && m_user->window().findChild<QLabel*>("statistics"));
        EVENTUALLY(m_user->named<QLabel>("statistics").text().contains("changed"));
    }

    void theReportAndTheReproducerAreExported() {
        QVERIFY(m_user->open(m_user->write("refused.onnx", refusedModel)));
        m_user->answerFileDialog(m_user->path("report"), [this] { m_user->action("Export Report…").trigger(); });
        EVENTUALLY(m_user->messages().startsWith("Saved"));
        QVERIFY(fileContent(m_user->path("report.html")).contains("Det"));

        m_user->session().select({{{mainGraph, 1}}});
        m_user->answerFileDialog(m_user->path("part.onnx"),
                                 [this] { m_user->action("Export as a Reproducer with Random Weights…").trigger(); });
        EVENTUALLY(m_user->messages().startsWith("Saved"));
        const Graph part = readModel(m_user->path("part.onnx")).model.main();
        QCOMPARE(part.nodes.size(), 1U);
        QCOMPARE(part.nodes[0].op, "Det");
    }

    void aReleaseIsChosenBesideItsTarget() {
        QVERIFY(m_user->open(m_user->write("good.onnx", goodModel)));
        m_user->workspace().setTarget(findTarget("ort-cpu@1.17"));
        QCOMPARE(m_user->named<QComboBox>("Target").currentData(), "ort-cpu");
        QTest::keyClick(&m_user->named<QComboBox>("Release"), Qt::Key_Down);
        QVERIFY(m_user->waitForModel());
        QCOMPARE(m_user->session().assessment()->target.id, "ort-cpu@1.16");
        m_user->restart();
        QComboBox& releases = m_user->named<QComboBox>("Release");
        QCOMPARE(releases.currentText(), "1.16");
        m_user->workspace().setTarget(findTarget(defaultTargetId));
        QTRY_VERIFY(!releases.isVisible());
    }

    void settingsAreKept() {
        QVERIFY(m_user->open(m_user->write("good.onnx", goodModel)));
        QTest::keyClick(&m_user->named<QComboBox>("Target"), Qt::Key_Down);
        QVERIFY(m_user->waitForModel());
        QCOMPARE(m_user->session().assessment()->target.id, knownTargets()[1].id);
        m_user->action("Dark").trigger();
        m_user->named<QDockWidget>("inspector").close();
        m_user->restart();
        QCOMPARE(m_user->named<QComboBox>("Target").currentText(), knownTargets()[1].name);
        QVERIFY(themeFor(m_user->window().palette()).isDark);
        QVERIFY(m_user->named<QDockWidget>("inspector").isHidden());
    }

    void allThatTakesTheFocusHasAName() {
        QVERIFY(m_user->open(m_user->write("good.onnx", goodModel)));
        for (int view = 1; view <= 5; ++view)
            m_user->workspace().page()->showView(view);
        m_user->session().select({.value = value("weight")});
        EVENTUALLY(aLabelSays("-4 to 4"));
        m_user->action("Input Shapes…").trigger();
        for (QWidget* widget : m_user->window().findChildren<QWidget*>()) {
            const bool isPart = widget->focusProxy() || widget->window()->windowType() == Qt::Popup;
            if ((widget->focusPolicy() & Qt::TabFocus) && !isPart)
                QVERIFY2(!widget->accessibleName().isEmpty() ||
                             !QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name).isEmpty(),
                         widget->metaObject()->className());
        }
    }

    void theScreenshotShowsRedNodes() {
        const QString picture = m_user->path("window.png");
        const auto redPixels = [&](const char* graph) {
            const ProgramRun run =
                runProgram(programPath("opscope"), {m_user->write("m.onnx", graph), "--screenshot", picture});
            const QImage middle = QImage(picture).convertToFormat(QImage::Format_RGB32).copy(400, 150, 500, 500);
            const auto* pixels = reinterpret_cast<const QRgb*>(middle.constBits());
            const QRgb red = lightTheme().of(Status::Unsupported).fill.rgb();
            return run.exitCode == 0 ? std::count(pixels, pixels + middle.sizeInBytes() / 4, red) : -1;
        };
        QVERIFY(redPixels(refusedModel) > 500);
        QCOMPARE(redPixels(goodModel), 0);
    }

    void badArgumentsExitWith2_data() {
        QTest::addColumn<QStringList>("arguments");
        QTest::addColumn<QString>("words");
        QTest::newRow("missing model") << QStringList{"missing.onnx"} << "no such file";
        QTest::newRow("unknown target") << QStringList{"--target", "abacus"} << "abacus";
        QTest::newRow("unknown option") << QStringList{"--colour"} << "--help";
        QTest::newRow("no PNG") << QStringList{"--screenshot", "model.onnx"} << ".png";
        QTest::newRow("unwritable") << QStringList{"--screenshot", "/missing/a.png"} << "Cannot write";
    }

    void badArgumentsExitWith2() {
        QFETCH(QStringList, arguments);
        QFETCH(QString, words);
        const ProgramRun run =
            runProgram(programPath("opscope"), QStringList{"--screenshot", m_user->path("a.png")} + arguments);
        QCOMPARE(run.exitCode, 2);
        QVERIFY2(run.err.contains(words.toUtf8()), run.err);
        QVERIFY(!QFile::exists(m_user->path("a.png")));
    }

    void magikaShowsReasons() {
        SKIP_WITHOUT_SHARED();
        QVERIFY(m_user->open(sharedPath("data/onnx-wild/magika_v3_3.onnx")));
        const Finding& first = m_user->session().assessment()->findings.at(0);
        QCOMPARE(first.verdict.status, Status::Unsupported);
        m_user->session().reveal({{first.nodes.front()}});
        EVENTUALLY(m_user->inspectorText().contains(QString(first.verdict.reason).remove('`')));
    }
};

QTEST_MAIN(WindowTest)
#include "window_test.moc"
