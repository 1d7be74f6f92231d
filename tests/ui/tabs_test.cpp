// Tabs, their return after a restart, and the command palette.
#include "common/replace_file.h"
#include "ui/window/saved_tabs.h"
#include "window_driver.h"

#include <QAction>
#include <QDir>
#include <QDockWidget>
#include <QLineEdit>
#include <QMenu>
#include <QMenuBar>
#include <QSettings>
#include <QTabBar>
#include <QTreeWidget>

using namespace opscope;
using namespace opscope::testing;

class TabsTest : public QObject {
    Q_OBJECT

    std::unique_ptr<WindowDriver> m_user;

    QStringList labels() const {
        const QTabBar& bar = m_user->named<QTabBar>("Open files");
        QStringList texts;
        for (int index = 0; index < bar.count(); ++index)
            texts << bar.tabText(index);
        return texts;
    }

    /// As `opscope` without a file does.
    bool restart() const {
        m_user->restart();
        restoreTabs(m_user->workspace());
        return m_user->waitForModel();
    }

    void runCommand(const QString& query) const {
        m_user->press(Qt::CTRL | Qt::SHIFT | Qt::Key_P);
        const QPointer field = &m_user->named<QLineEdit>("Find a command");
        QTest::keyClicks(field, query);
        QTest::keyClick(field, Qt::Key_Return);
        EVENTUALLY(field.isNull());
    }

private slots:
    void init() { m_user = std::make_unique<WindowDriver>(); }
    void cleanup() { m_user.reset(); }

    void filesOfOneNameAreToldApartByTheirFolders() {
        for (const char* folder : {"whisper/onnx", "llama/onnx", "llama/int4"}) {
            QVERIFY(QDir().mkpath(m_user->path(folder)));
            QVERIFY(m_user->open(m_user->write(QString(folder) + "/model.onnx", goodModel)));
        }
        QCOMPARE(labels(), QStringList({"model.onnx (whisper/onnx)", "model.onnx (llama/onnx)", "model.onnx (int4)"}));
        m_user->press(Qt::CTRL | Qt::Key_W);
        QCOMPARE(labels(), QStringList({"model.onnx (whisper)", "model.onnx (llama)"}));
        m_user->press(Qt::CTRL | Qt::Key_W);
        QCOMPARE(labels(), QStringList("model.onnx"));
    }

    void tabsShapesAndCutsComeBack() {
        QVERIFY(m_user->open(m_user->write("good.onnx", goodModel)));
        m_user->session().select({{{mainGraph, 0}}});
        m_user->press(Qt::CTRL | Qt::Key_BracketRight);
        QVERIFY(m_user->waitForModel());
        const char* graph = "g (float[n, 3] x, float[m] z, float k) => (float[n, 3] y, float[m] w) {"
                            " y = Mul(x, k) w = Neg(z) }";
        const ModelChoices choices{
            {.inputShapes = {{"x", {2, 3}}}, .inputValues = {parseValue("0.1", "k")}, .symbolSizes = {{"m", 7}}}};
        m_user->workspace().openModel(m_user->write("sizes.onnx", graph), choices);
        QVERIFY(m_user->open(m_user->write("refused.onnx", refusedModel)));
        m_user->press(Qt::CTRL | Qt::Key_PageUp);

        QVERIFY(restart());
        QCOMPARE(labels(), QStringList({"good.onnx", "sizes.onnx", "refused.onnx"}));
        const Document& sizes = *m_user->session().document();
        const auto value = [&](const char* name) { return ValueRef{mainGraph, sizes.source->main().findValue(name)}; };
        QCOMPARE(sizes.typeOf(value("y")).text(), "float32[2, 3]");
        QCOMPARE(sizes.typeOf(value("w")).text(), "float32[7]");
        QCOMPARE(sizes.constantOf(value("k"))->floats(), std::vector{0.1F});
        m_user->press(Qt::CTRL | Qt::Key_PageUp);
        QVERIFY(m_user->messages().contains("from `x` to `positive`"));
    }

    void aCutThatNoLongerFitsCanBeDropped() {
        m_user->workspace().openModel(m_user->write("model.onnx", goodModel), ModelChoices{{.outputs = {"positive"}}});
        QVERIFY(m_user->waitForModel());
        m_user->write("model.onnx", symbolicModel);
        QVERIFY(!restart());
        m_user->click("Open It Without Them");
        QVERIFY(m_user->waitForModel());
    }

    void aFileThatIsAwayKeepsItsTabAndItsCut() {
        m_user->workspace().openModel(m_user->write("model.onnx", goodModel), ModelChoices{{.outputs = {"positive"}}});
        QVERIFY(m_user->waitForModel());
        QVERIFY(QFile::remove(m_user->path("model.onnx")));
        QVERIFY(!restart());
        m_user->write("model.onnx", goodModel);
        QVERIFY(restart());
        QVERIFY(m_user->messages().contains("from `x` to `positive`"));
    }

    void settingsWithoutTabsOrWithDamagedOnesOpen() {
        m_user->named<QDockWidget>("inspector").close();
        m_user->restart();
        for (const char* saved : {"", "[{\"path\": 3}, 4", "[{\"path\": 3}, 4]"}) {
            QSettings().setValue("window/tabs", saved);
            restoreTabs(m_user->workspace());
            QVERIFY(labels().isEmpty());
        }
        QVERIFY(m_user->named<QDockWidget>("inspector").isHidden());
    }

    void aScriptHasNoDocksAndComesBack() {
        const auto shownDocks = [this] {
            return std::ranges::count_if(m_user->window().findChildren<QDockWidget*>(), &QWidget::isVisible);
        };
        QVERIFY(m_user->open(m_user->write("good.onnx", goodModel)));
        replaceFile(m_user->path("old.py"), "tf.neg(x)\n");
        m_user->drop(m_user->workspace(), {m_user->path("old.py")});
        EVENTUALLY(labels().size() == 2);
        QCOMPARE(shownDocks(), 0);
        restart();
        QCOMPARE(labels(), QStringList({"good.onnx", "old.py"}));
        m_user->workspace().showTab(m_user->workspace().tabs().front());
        QCOMPARE(shownDocks(), 3);
    }

    void thePaletteListsEveryEntryOfTheMenus() {
        QVERIFY(m_user->open(m_user->write("good.onnx", goodModel)));
        m_user->press(Qt::CTRL | Qt::SHIFT | Qt::Key_P);
        const QTreeWidget& list = m_user->named<QTreeWidget>("Commands");
        QList<QAction*> actions = m_user->window().menuBar()->actions();
        for (qsizetype next = 0; next < actions.size(); ++next) {
            const QString text = actions[next]->text().remove('&').remove(u'…');
            if (const QMenu* menu = actions[next]->menu())
                actions << menu->actions();
            else
                QVERIFY2(!list.findItems(text, Qt::MatchStartsWith).isEmpty(), qPrintable(text));
        }
        QVERIFY(actions.size() > 60);
    }

    void thePaletteRunsACommandATargetAndATab() {
        QVERIFY(m_user->open(m_user->write("good.onnx", goodModel)));
        QVERIFY(m_user->open(m_user->write("refused.onnx", refusedModel)));
        runCommand("next prob");
        EVENTUALLY(m_user->session().selection().nodes.size() == 1);
        runCommand("target ort-qnn");
        EVENTUALLY(m_user->workspace().target().id == "ort-qnn");
        runCommand("good");
        EVENTUALLY(m_user->session().name() == "good.onnx");
    }

    void thePaletteDoesNotRunWhatIsDisabled() {
        m_user->press(Qt::CTRL | Qt::SHIFT | Qt::Key_P);
        auto& field = m_user->named<QLineEdit>("Find a command");
        QTest::keyClicks(&field, "reload");
        QVERIFY(m_user->named<QTreeWidget>("Commands").topLevelItem(0)->isDisabled());
        QTest::keyClick(&field, Qt::Key_Return);
        QVERIFY(field.isVisible());
    }
};

QTEST_MAIN(TabsTest)
#include "tabs_test.moc"
