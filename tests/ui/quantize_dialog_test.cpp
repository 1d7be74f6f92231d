// Quantizing in the real window: from a dropped folder to the saved file.
#include "base/text.h"
#include "common/environment.h"
#include "formats/known_targets.h"
#include "run/npy_file.h"
#include "ui/common/record_table.h"
#include "ui/quantize/quantize_dialog.h"
#include "ui/quantize/quantized_page.h"
#include "window_driver.h"

#include <QAbstractButton>
#include <QAction>
#include <QComboBox>
#include <QDir>
#include <QDoubleSpinBox>
#include <QLabel>
#include <QTabBar>

#include <cmath>

using namespace opscope;
using namespace opscope::testing;

class QuantizeDialogTest : public QObject {
    Q_OBJECT

    std::unique_ptr<WindowDriver> m_user;

    QuantizeDialog* dialog() const { return m_user->window().findChild<QuantizeDialog*>(); }
    QuantizedPage* page() const { return qobject_cast<QuantizedPage*>(m_user->workspace().compoundPage()); }
    QString answer() const { return page()->findChild<AnswerBar*>()->accessibleName(); }
    QString scheme() const { return m_user->named<QLabel>("scheme").text(); }

    QString writeSamples(const QString& name, int64_t width = 4) const {
        QDir().mkpath(m_user->path(name));
        for (int sample = 0; sample < 24; ++sample) {
            std::vector<float> values(width);
            for (int64_t place = 0; place < width; ++place)
                values[place] = std::sin(static_cast<float>(sample * 7 + place * 3));
            writeNpy(Tensor::fromFloats({1, width}, values), m_user->path(fill("%1/%2.npy", name, sample)));
        }
        return m_user->path(name);
    }

    void chooseTarget(const QString& id) const {
        auto& chooser = m_user->named<QComboBox>("Target to quantize for");
        chooser.setCurrentIndex(chooser.findData(id));
    }

    bool quantize() const {
        if (!QTest::qWaitFor([this] { return m_user->findButton("Quantize", dialog()); }, 60'000))
            return false;
        m_user->click("Quantize", dialog());
        const auto hasLanded = [this] {
            return !dialog() && page() && page()->index() && m_user->workspace().isSettled();
        };
        const bool isThere = QTest::qWaitFor(hasLanded, 60'000);
        m_user->window().activateWindow();
        return isThere && QTest::qWaitForWindowActive(&m_user->window());
    }

    void dropSamples() const {
        m_user->drop(m_user->workspace(), {writeSamples("samples")});
        EVENTUALLY(m_user->findButton("Quantize on It…"));
        m_user->click("Quantize on It…");
    }

private slots:
    void init() {
        m_user = std::make_unique<WindowDriver>();
        QVERIFY(m_user->open(m_user->write("good.onnx", goodModel)));
    }
    void cleanup() { m_user.reset(); }

    void aDroppedFolderLeadsToASavedFile() {
        dropSamples();
        QVERIFY2(scheme().contains("uint8 activations"), qPrintable(scheme()));
        QVERIFY(!m_user->findButton("16-bit activations"));
        chooseTarget("ort-qnn");
        QVERIFY(m_user->findButton("16-bit activations"));
        QVERIFY(quantize());

        QCOMPARE(m_user->workspace().target().id, "ort-qnn");
        QVERIFY2(answer().contains("SQNR") && answer().contains("loses most"), qPrintable(answer()));
        QVERIFY(m_user->session().assessment()->passes());
        const QTabBar& tabs = m_user->named<QTabBar>("Open files");
        QCOMPARE(tabs.tabText(1), "good-int8 (not saved)");
        const QAbstractItemModel& values = *m_user->named<RecordTable>("Values").model();
        const auto ownSqnr = [&](int row) {
            return values.index(row, 2).data().toString().section(' ', 0, 0).toDouble();
        };
        QVERIFY(ownSqnr(0) > 20 && ownSqnr(0) <= ownSqnr(1));

        m_user->answerFileDialog(m_user->path("small.onnx"), [&] { m_user->press(QKeySequence::Save); });
        EVENTUALLY(m_user->messages().contains("Saved"));
        QCOMPARE(tabs.tabText(1), "small.onnx");
        m_user->answerFileDialog(m_user->path("report.md"), [&] { m_user->action("Export Report…").trigger(); });
        EVENTUALLY(fileContent(m_user->path("report.md")).contains("small.onnx"));
        QVERIFY(m_user->open(m_user->path("small.onnx")));
        const std::vector<Node>& nodes = m_user->session().document()->source->main().nodes;
        QVERIFY(std::ranges::count(nodes, "QuantizeLinear", &Node::op) > 0);
    }

    void savesInTheTargetsFormat() {
        dropSamples();
        QVERIFY(quantize());
        m_user->answerFileDialog(m_user->path("small"), [&] { m_user->click("Save…"); });
        EVENTUALLY(m_user->findButton("Open", &m_user->workspace()));
        m_user->click("Open", &m_user->workspace());
        QVERIFY(m_user->waitForModel());
        QCOMPARE(m_user->session().name(), "small.daq");
    }

    void aSelectedNodeIsKeptInFloat() {
        m_user->session().select({{{mainGraph, 0}}});
        dropSamples();
        chooseTarget("ort-cpu");
        m_user->click("Keep relu in float");
        QVERIFY(quantize());
        auto& kept = m_user->named<RecordTable>("Kept");
        QCOMPARE(kept.model()->index(0, 1).data(), "relu");
        QTest::keyClick(&kept, Qt::Key_Down);
        const ModelSession& floats = page()->modelPages()[0]->session();
        QCOMPARE(selectedNames(floats), QStringList("relu"));
    }

    void quantizesAgainWithABudget() {
        dropSamples();
        chooseTarget("ort-qnn");
        QVERIFY(quantize());
        QVERIFY(!answer().contains("reaches"));
        m_user->click("Quantize Again…");
        QCOMPARE(m_user->named<QComboBox>("Target to quantize for").currentData(), "ort-qnn");
        m_user->click("Reach an SQNR of");
        m_user->named<QDoubleSpinBox>("Error budget").setValue(120);
        QVERIFY(quantize());
        QCOMPARE(m_user->named<QTabBar>("Open files").count(), 3);
        QVERIFY2(answer().contains("reaches 120.0 dB"), qPrintable(answer()));
    }

    void float16NeedsNoData() {
        m_user->workspace().setTarget(findTarget("ort-cuda"));
        m_user->press(Qt::CTRL | Qt::Key_B);
        m_user->click("float16");
        QVERIFY(quantize());
        QCOMPARE(m_user->named<QTabBar>("Open files").tabText(1), "good-float16 (not saved)");
    }

    void dataThatDoesNotFitIsNamed() {
        m_user->press(Qt::CTRL | Qt::Key_B);
        QVERIFY(!m_user->findButton("Quantize", dialog()));
        m_user->drop(*dialog(), {writeSamples("wide", 5)});
        EVENTUALLY(std::ranges::any_of(dialog()->findChildren<QLabel*>(), [](const QLabel* label) {
            return label->isVisible() && label->text().contains("[1, 5]");
        }));
        QVERIFY(!m_user->findButton("Quantize", dialog()));
        m_user->drop(*dialog(), {writeSamples("samples")});
        QVERIFY(quantize());
    }

    void stopsAndOutlivesItsTab() {
        dropSamples();
        EVENTUALLY(m_user->findButton("Quantize", dialog()));
        m_user->click("Quantize", dialog());
        m_user->click("Stop");
        QVERIFY(m_user->findButton("Quantize", dialog()));
        m_user->workspace().closeCurrent();
        QVERIFY(quantize());

        m_user->click("Quantize Again…");
        EVENTUALLY(m_user->findButton("Quantize", dialog()));
        m_user->click("Quantize", dialog());
        m_user->click("Cancel", dialog());
        EVENTUALLY(!dialog());
        QCOMPARE(m_user->named<QTabBar>("Open files").count(), 1);
    }

    void dataWithoutAModelIsExplained() {
        m_user->workspace().closeCurrent();
        m_user->drop(m_user->workspace(), {writeSamples("samples")});
        QVERIFY(m_user->messages().contains("Open a model first"));
    }
};

QTEST_MAIN(QuantizeDialogTest)
#include "quantize_dialog_test.moc"
