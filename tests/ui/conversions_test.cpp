#include "common/environment.h"
#include "common/replace_file.h"
#include "formats/formats.h"
#include "formats/known_targets.h"
#include "ui/conversions/conversion_queue.h"
#include "ui/conversions/conversions_panel.h"
#include "ui/ports/ports_dialog.h"
#include "ui/window/compound_page.h"
#include "window_driver.h"

#include <QAbstractItemModelTester>
#include <QAction>
#include <QComboBox>
#include <QJsonDocument>
#include <QJsonObject>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QTableView>
#include <QToolButton>

using namespace opscope;
using namespace opscope::testing;

using Outcome = FileResult::Outcome;
using State = ConversionQueue::State;

class ConversionsTest : public QObject {
    Q_OBJECT

    std::unique_ptr<WindowDriver> m_user;

    ConversionQueue& queue() const { return m_user->workspace().conversions(); }
    QString message(int row) const { return queue().item(row).result.message; }
    void drop(const QStringList& paths) const { m_user->drop(*m_user->window().findChild<ConversionsPanel*>(), paths); }

    bool endsWith(int row, Outcome outcome) const {
        const bool hasEnded = QTest::qWaitFor([this] { return !queue().isBusy(); }, 120'000);
        if (!queue().item(row).endedWith(outcome))
            qWarning() << "the row says:" << message(row);
        return hasEnded && queue().item(row).endedWith(outcome);
    }

    void clickAction(int row, const QString& text) const {
        auto& table = m_user->named<QTableView>("Conversions");
        const QModelIndex cell = queue().index(row, static_cast<int>(ConversionQueue::Column::Action));
        QCOMPARE(cell.data().toString(), text);
        QCoreApplication::processEvents();
        table.scrollTo(cell);
        QTest::mouseClick(table.viewport(), Qt::LeftButton, {}, table.visualRect(cell).center());
    }

    void choose(const QString& name, const QString& text) const {
        auto& box = m_user->named<QComboBox>(name);
        QTest::keyClick(&box, Qt::Key_Home);
        for (int steps = box.count(); steps > 0 && !box.currentText().contains(text); --steps)
            QTest::keyClick(&box, Qt::Key_Down);
        QVERIFY(box.currentText().contains(text));
    }

    QStringList namesSideBySide() const {
        QStringList names;
        if (const CompoundPage* page = m_user->workspace().compoundPage()) {
            for (const ModelPage* side : page->modelPages())
                names << side->session().name();
        }
        return names;
    }

    QString firstInputOf(const QString& name) const {
        const Graph graph = readModel(m_user->path(name)).model.main();
        return sizesText(graph.values[graph.inputs[0]].type);
    }

private slots:
    void init() {
        m_user = std::make_unique<WindowDriver>();
        new QAbstractItemModelTester(&queue(), &queue());
    }

    void cleanup() { m_user.reset(); }

    void aDropLeavesAVerifiedFileBesideTheModel() {
        drop({m_user->write("我的 model.v2.ONNX", goodModel)});
        QCOMPARE(queue().rowCount(), 1);
        QVERIFY(endsWith(0, Outcome::Checked));
        QVERIFY2(message(0).startsWith("checked, error"), qPrintable(message(0)));
        QCOMPARE(readModel(m_user->path("我的 model.v2.daq")).model.format.name, "daq");
        QVERIFY(!m_user->workspace().session());
    }

    void theDockOffersEitherFormatAndRemembersIt() {
        choose("Format to convert to", ".tflite");
        m_user->restart();
        drop({m_user->write("a.onnx", goodModel)});
        QVERIFY(endsWith(0, Outcome::Checked));
        QCOMPARE(readModel(m_user->path("a.tflite")).model.format.name, "tflite");
        m_user->click("Compare", m_user->window().findChild<ConversionsPanel*>());
        QCOMPARE(namesSideBySide(), QStringList({"a.onnx", "a.tflite"}));
    }

    void theFormatFollowsATargetThatHasOne() {
        m_user->workspace().setTarget(findTarget("litert-gpu"));
        drop({m_user->write("a.onnx", goodModel)});
        m_user->workspace().setTarget(findTarget("ort-cpu"));
        drop({m_user->write("b.onnx", goodModel)});
        QCOMPARE(queue().item(0).request.target.id, "litert-gpu");
        QCOMPARE(queue().item(1).request.target.id, "litert");
    }

    void convertOffersEitherFormatAndOpensTheResultBesideItsSource() {
        QVERIFY(m_user->open(m_user->write("a.onnx", goodModel)));
        const auto* button = qobject_cast<QToolButton*>(m_user->findButton("Convert"));
        QVERIFY(button->menu()->actions().contains(&m_user->action("Convert to .daq")));
        button->menu()->popup({});
        QTest::mouseClick(button->menu(), Qt::LeftButton, {},
                          button->menu()->actionGeometry(&m_user->action("Convert to .tflite")).center());
        QVERIFY(endsWith(0, Outcome::Checked));
        QCOMPARE(namesSideBySide(), QStringList({"a.onnx", "a.tflite"}));
        QVERIFY(m_user->messages().contains("checked, error"));
    }

    void aResultDoesNotInterruptOtherWork() {
        QVERIFY(m_user->open(m_user->write("a.onnx", goodModel)));
        m_user->press(Qt::CTRL | Qt::Key_R);
        m_user->workspace().open({m_user->write("b.onnx", goodModel)});
        QVERIFY(endsWith(0, Outcome::Checked));
        QCOMPARE(m_user->session().name(), "b.onnx");
    }

    void convertAsGoesByTheEnding() {
        QVERIFY(m_user->open(m_user->write("a.onnx", goodModel)));
        m_user->answerFileDialog(m_user->path("b.tflite"), [this] { m_user->action("Convert As…").trigger(); });
        QVERIFY(endsWith(0, Outcome::Checked));
        QCOMPARE(readModel(m_user->path("b.tflite")).model.format.name, "tflite");
    }

    void aDroppedFolderConvertsItsModels() {
        QVERIFY(QDir().mkpath(m_user->path("zoo/inner")) && QDir().mkpath(m_user->path("zoo/.git")));
        for (const char* name : {"zoo/a.onnx", "zoo/inner/b.ONNX", "zoo/.git/c.onnx"})
            m_user->write(name, goodModel);
        replaceFile(m_user->path("zoo/config.json"), R"({"layers": 3})");
        replaceFile(m_user->path("zoo/old.daq"), "a result");
        replaceFile(m_user->path("zoo/broken.onnx"), "version https://git-lfs");
        drop({m_user->path("zoo")});
        EVENTUALLY(queue().rowCount() == 3);
        QVERIFY(endsWith(2, Outcome::Checked));
        QVERIFY(message(1).contains("Git LFS"));
        QVERIFY(QFile::exists(m_user->path("zoo/a.daq")) && QFile::exists(m_user->path("zoo/inner/b.daq")));

        // The rest of the window writes nothing unasked.
        m_user->drop(m_user->workspace(), {m_user->path("zoo/inner")});
        QCOMPARE(queue().rowCount(), 3);
        m_user->click("Convert Them to .tflite");
        QVERIFY(endsWith(3, Outcome::Checked));
        QVERIFY(QFile::exists(m_user->path("zoo/inner/b.tflite")));

        QVERIFY(QDir().mkpath(m_user->path("empty")));
        drop({m_user->path("empty")});
        EVENTUALLY(message(4).contains("holds no model"));
    }

    void theOptionsOfTheCommandLineAreThere() {
        choose("Format to convert to", ".tflite");
        m_user->click("Options…");
        m_user->click("Store a .tflite's weights as float16");
        m_user->named<QLineEdit>("Error to allow").setText("small");
        m_user->click("OK");
        QVERIFY(m_user->named<QLabel>("error").text().contains("above 0"));
        m_user->named<QLineEdit>("Error to allow").setText("1e-9");
        choose("Report beside each file", "json");
        m_user->click("OK");
        const QString model = m_user->write("a.onnx", QByteArray(goodModel).replace("0.5", "0.3337"));
        drop({model});
        QVERIFY(endsWith(0, Outcome::Mismatch));
        QVERIFY(!QFile::exists(m_user->path("a.tflite")));
        QVERIFY(QJsonDocument::fromJson(fileContent(m_user->path("a.tflite.json"))).object().contains("verification"));

        m_user->click("Options (3)…");
        m_user->click("Check each file against its model");
        m_user->click("OK");
        drop({model});
        QVERIFY(endsWith(1, Outcome::NeedsConsent));
        clickAction(1, "Overwrite");
        QVERIFY(endsWith(1, Outcome::NotChecked));
        QCOMPARE(readModel(m_user->path("a.tflite")).model.main().nodes[0].op, "RELU");
        QCOMPARE(readModel(m_user->path("a.tflite")).model.main().nodes[1].op, "DEQUANTIZE");
    }

    void aBatchStaysOpenWhereThereIsOne() {
        choose("Format to convert to", ".tflite");
        m_user->click("Options…");
        m_user->click("Keep an open batch open in a .tflite");
        m_user->click("OK");
        drop({m_user->write("fixed.onnx", goodModel), m_user->write("open.onnx", symbolicModel)});
        QVERIFY(endsWith(0, Outcome::Checked));
        QVERIFY(endsWith(1, Outcome::NeedsShapes));
        clickAction(1, "Give Sizes…");
        m_user->named<QLineEdit>("Size of height").setText("5");
        m_user->named<QLineEdit>("Size of width").setText("7");
        m_user->click("OK");
        QVERIFY(endsWith(1, Outcome::Checked));
        QCOMPARE(firstInputOf("open.tflite"), "?, 5, 7, 3");

        m_user->click("Compare", m_user->window().findChild<ConversionsPanel*>());
        EVENTUALLY(m_user->workspace().compoundPage()->modelPages()[0]->session().assessment());
        m_user->workspace().closeCurrent();
        QCoreApplication::processEvents();
        drop({m_user->write("last.onnx", "g (float[n, 2] x) => (float[2] y) <int64 i = {-1}> { y = Gather (x, i) }")});
        QCOMPARE(queue().rowCount(), 3);
        QVERIFY(endsWith(2, Outcome::Refused));
        clickAction(2, "Show Problems");
        QVERIFY(m_user->waitForModel());
        QCOMPARE(m_user->session().assessment()->findings.at(0).verdict.cause().code, "needs-fixed-batch");
    }

    void aTableOfScalesIsChosenWithTheShapes() {
        QVERIFY(m_user->open(m_user->write("a.onnx", goodModel)));
        m_user->action("Input Shapes…").trigger();
        m_user->named<QLineEdit>("Table of scales").setText(m_user->path("missing.table"));
        m_user->click("OK");
        EVENTUALLY(m_user->messages().contains("missing.table"));
    }

    void itAsksBeforeOverwriting() {
        replaceFile(m_user->path("a.daq"), "older");
        replaceFile(m_user->path("b.daq"), "older");
        replaceFile(m_user->path("c.daq"), "older");
        drop({m_user->write("a.onnx", goodModel), m_user->write("b.onnx", goodModel),
              m_user->write("c.onnx", goodModel)});
        QVERIFY(endsWith(0, Outcome::NeedsConsent));
        QCOMPARE(fileContent(m_user->path("a.daq")), "older");

        clickAction(0, "Overwrite");
        QVERIFY(endsWith(0, Outcome::Checked));
        QCOMPARE(fileContent(m_user->path("b.daq")), "older");
        m_user->click("Overwrite All");
        QVERIFY(endsWith(2, Outcome::Checked));
        QCOMPARE(readModel(m_user->path("b.daq")).model.format.name, "daq");
    }

    void itAsksForMissingSizes() {
        drop({m_user->write("open.onnx", symbolicModel)});
        QVERIFY(endsWith(0, Outcome::NeedsShapes));
        clickAction(0, "Give Sizes…");
        m_user->named<QLineEdit>("Size of height").setText("5");
        m_user->click("OK");
        QVERIFY(m_user->named<QLabel>("error").text().contains("width"));

        m_user->named<QLineEdit>("Size of width").setText("7");
        m_user->click("OK");
        QVERIFY(endsWith(0, Outcome::Checked));
        const Graph graph = readModel(m_user->path("open.daq")).model.main();
        QCOMPARE(*graph.values[graph.inputs[0]].type.dims(), Dims({1, 5, 7, 3}));
    }

    void itAsksForAFolderThatItCanWriteTo() {
        // A folder that is gone, since permissions do not stop the superuser.
        queue().add({m_user->write("a.onnx", goodModel), findTarget(defaultTargetId), {}, m_user->path("gone/a.daq")});
        QVERIFY(endsWith(0, Outcome::NeedsFolder));
        QVERIFY(QDir().mkpath(m_user->path("other")));
        m_user->answerFileDialog(m_user->path("other"), [this] { clickAction(0, "Choose Folder…"); });
        QVERIFY(endsWith(0, Outcome::Checked));
        QVERIFY(QFile::exists(m_user->path("other/a.daq")));
    }

    void aRefusalLeadsToTheRedNodes() {
        drop({m_user->write("refused.onnx", refusedModel)});
        QVERIFY(endsWith(0, Outcome::Refused));
        QVERIFY(message(0).contains("Det"));
        QVERIFY(!QFile::exists(m_user->path("refused.daq")));
        clickAction(0, "Show Problems");
        QVERIFY(m_user->waitForModel());
        QCOMPARE(m_user->workspace().page()->graph().selection().nodes,
                 std::vector<NodeRef>({{mainGraph, 1}, {mainGraph, 2}}));
    }

    void aBadFileCostsOnlyItself() {
        replaceFile(m_user->path("empty.onnx"), "");
        drop({m_user->path("empty.onnx"), m_user->path("missing.onnx"), m_user->write("open.onnx", symbolicModel),
              m_user->write("good.onnx", goodModel), m_user->path("good.daq")});
        QVERIFY(endsWith(3, Outcome::Checked));
        for (const auto& [row, words] :
             {std::pair(0, "empty"), std::pair(1, "no such file"), std::pair(4, "already")}) {
            QCOMPARE(queue().item(row).state, State::Failed);
            QVERIFY2(message(row).contains(words), qPrintable(message(row)));
        }
        m_user->click("Clear Finished");
        QCOMPARE(queue().rowCount(), 1);
        QVERIFY(queue().item(0).asks());
    }

    void aCancelledFileIsSkippedAndCanBeTriedAgain() {
        drop({m_user->write("a.onnx", goodModel), m_user->write("b.onnx", goodModel),
              m_user->write("c.onnx", goodModel)});
        queue().cancel(1);
        QVERIFY(endsWith(2, Outcome::Checked));
        QCOMPARE(queue().item(1).state, State::Cancelled);
        QVERIFY(!QFile::exists(m_user->path("b.daq")));
        clickAction(1, "Try Again");
        QVERIFY(endsWith(1, Outcome::Checked));
    }

    void cancellingAllStopsTheQueue() {
        drop({m_user->write("a.onnx", goodModel), m_user->write("b.onnx", goodModel)});
        m_user->click("Cancel All");
        QVERIFY(!queue().isBusy());
        QCOMPARE(queue().item(0).state, State::Cancelled);
        QCOMPARE(queue().item(1).state, State::Cancelled);
    }

    void theSampleConvertsOnceItIsCut() {
        m_user->click("Open the Sample");
        QVERIFY(m_user->waitForModel());
        QCOMPARE(m_user->session().assessment()->findings.at(0).op, "TopK");
        m_user->session().reveal({{{mainGraph, 8}}});
        m_user->action("End the Model Here").trigger();
        QVERIFY(m_user->waitForModel());
        QVERIFY(m_user->messages().contains("from `image` to `probabilities`"));

        m_user->press(Qt::CTRL | Qt::Key_R);
        QCOMPARE(queue().rowCount(), 1);
        QVERIFY(endsWith(0, Outcome::Checked));
        m_user->press(Qt::CTRL | Qt::Key_W); // The result beside it.
        m_user->click("Use the Whole Model");
        QVERIFY(m_user->waitForModel());
        QVERIFY(!m_user->session().assessment()->passes());
    }
};

QTEST_MAIN(ConversionsTest)
#include "conversions_test.moc"
