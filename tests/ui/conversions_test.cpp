#include "common/environment.h"
#include "common/replace_file.h"
#include "formats/formats.h"
#include "formats/known_targets.h"
#include "ui/conversions/conversion_queue.h"
#include "ui/conversions/conversions_panel.h"
#include "ui/ports/ports_dialog.h"
#include "window_driver.h"

#include <QAbstractItemModelTester>
#include <QAction>
#include <QLabel>
#include <QLineEdit>
#include <QTableView>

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
        m_user->click("Use the Whole Model");
        QVERIFY(m_user->waitForModel());
        QVERIFY(!m_user->session().assessment()->passes());
    }
};

QTEST_MAIN(ConversionsTest)
#include "conversions_test.moc"
