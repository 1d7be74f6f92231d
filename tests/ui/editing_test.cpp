// Editing in the real window: the edits, their history, saving, and the remedies.
#include "common/environment.h"
#include "formats/formats.h"
#include "formats/known_targets.h"
#include "jobs/editing/revision.h"
#include "ui/common/record_table.h"
#include "ui/conversions/conversion_queue.h"
#include "ui/quantize/quantize_dialog.h"
#include "ui/quantize/quantized_page.h"
#include "window_driver.h"

#include <QAbstractButton>
#include <QAction>
#include <QComboBox>
#include <QDir>
#include <QImage>
#include <QLabel>
#include <QLineEdit>
#include <QMessageBox>
#include <QTabBar>
#include <QTimer>
#include <QUndoStack>
#include <QUndoView>

using namespace opscope;
using namespace opscope::testing;

namespace {

/// Qualcomm's NPU needs its batch pinned.
constexpr const char* residualModel = R"(residual (float[batch, 3, 8, 8] image) => (float[batch, 2] classes)
    <float[2, 3, 1, 1] stem = {0.5, -0.25, 0.1, -0.3, 0.8, 0.2}, float[2, 2, 1, 1] inner = {0.7, -0.4, 0.3, 0.9},
     float[2, 2] dense = {1, -2, 0.5, 3}> {
    ["stem"] a = Conv(image, stem)
    ["relu"] b = Relu(a)
    ["inner"] c = Conv(b, inner)
    ["skip"] d = Add(b, c)
    ["pool"] e = GlobalAveragePool(d)
    ["flat"] f = Flatten(e)
    ["dense"] classes = Gemm(f, dense)
})";

/// The boxes grow as they are decoded, so the least that can cross is what the heads give.
constexpr const char* detectorModel = R"(detector (float[1, 3, 4, 4] image) => (int64[?, 3] chosen)
    <float[2, 3, 1, 1] forBoxes = {0.5, -0.25, 0.1, -0.3, 0.8, 0.2}, float[1, 3, 1, 1] forScores = {0.7, -0.4, 0.3},
     int64[3] perBox = {1, 16, 2}, int64[3] perClass = {1, 1, 16}, float size = {2}, int64 most = {5}> {
    boxHead = Conv(image, forBoxes)
    scoreHead = Conv(image, forScores)
    last = Transpose<perm = [0, 2, 3, 1]>(boxHead)
    centres = Reshape(last, perBox)
    ends = Add(centres, size)
    corners = Concat<axis = 2>(centres, ends)
    logits = Reshape(scoreHead, perClass)
    chances = Sigmoid(logits)
    chosen = NonMaxSuppression(corners, chances, most)
})";

QString portNames(const Model& model, std::vector<ValueId> Graph::* ports) {
    QStringList names;
    for (const ValueId port : model.main().*ports)
        names << toText(model.main().values[port].name);
    return names.join(' ');
}

} // namespace

class EditingTest : public QObject {
    Q_OBJECT

    std::unique_ptr<WindowDriver> m_user;

    ModelSession& session() const { return m_user->session(); }
    const Model& model() const { return *session().document()->source; }
    QString outputs() const { return portNames(session().document()->working, &Graph::outputs); }
    QString tabText() const { return m_user->named<QTabBar>("Open files").tabText(0); }
    QString operators() const {
        QStringList ops;
        for (const Node& node : model().main().nodes)
            ops << toText(node.op);
        return ops.join(' ');
    }

    QDialog* dialog() const {
        QDialog* found = nullptr;
        const auto isThere = [&] { return (found = qobject_cast<QDialog*>(QApplication::activeModalWidget())); };
        return QTest::qWaitFor([&] { return isThere() != nullptr; }) && QTest::qWaitForWindowActive(found) ? found
                                                                                                           : nullptr;
    }

    /// Whether the history came to this step, and the window has caught up.
    bool reaches(int step) const {
        m_user->window().activateWindow();
        return QTest::qWaitFor([&] { return session().history().index() == step; }, 60'000) && m_user->waitForModel() &&
               QTest::qWaitForWindowActive(&m_user->window());
    }

    void typeAndAccept(const QString& text, const QString& field = {}) const {
        QVERIFY(dialog());
        QWidget* place = field.isEmpty() ? QApplication::focusWidget() : &m_user->named<QLineEdit>(field);
        QTest::keyClick(place, Qt::Key_A, Qt::ControlModifier);
        QTest::keyClicks(place, text);
        QTest::keyClick(place, Qt::Key_Return);
    }

    void chooseTarget(const QString& id) const {
        auto& chooser = m_user->named<QComboBox>("Target");
        const auto row = static_cast<int>(std::ranges::find(knownTargets(), id, &Target::id) - knownTargets().begin());
        chooser.setCurrentIndex(row);
        emit chooser.activated(row);
        QVERIFY(m_user->waitForModel());
        QCOMPARE(m_user->workspace().target().id, id);
    }

    void pressWhenThere(const QString& button) const {
        EVENTUALLY(m_user->findButton(button));
        m_user->click(button);
    }

    void answerQuestion(QMessageBox::StandardButton answer, const std::function<void()>& act) const {
        QTimer timer;
        timer.callOnTimeout([&] {
            if (auto* box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget())) {
                timer.stop();
                box->button(answer)->click();
            }
        });
        timer.start(10);
        act();
        QVERIFY2(!timer.isActive(), "Nothing was asked.");
        m_user->window().activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(&m_user->window()));
    }

    void renameFirstNode(const QString& name) const {
        const int step = session().history().index();
        session().select({{{mainGraph, 0}}});
        m_user->press(Qt::Key_F2);
        typeAndAccept(name);
        QVERIFY(reaches(step + 1));
    }

    void saveAs(const QString& name) const {
        m_user->answerFileDialog(m_user->path(name), [&] { m_user->press(Qt::CTRL | Qt::SHIFT | Qt::Key_S); });
        EVENTUALLY(m_user->messages().contains("Saved") || m_user->messages().contains("not saved"));
        QVERIFY(m_user->waitForModel());
    }

    void writePictures() {
        QDir().mkpath(m_user->path("pictures"));
        for (int number = 0; number < 24; ++number) {
            QImage picture(8, 8, QImage::Format_RGB32);
            for (int pixel = 0; pixel < 64; ++pixel)
                picture.setPixel(pixel % 8, pixel / 8, qRgb(number * 10, pixel * 4, (number * 37 + pixel * 11) % 256));
            QVERIFY(picture.save(m_user->path(fill("pictures/%1.png", number))));
        }
    }

private slots:
    void init() { m_user = std::make_unique<WindowDriver>(); }
    void cleanup() { m_user.reset(); }

    void aRenamingIsUndoneRedoneAndSaved() {
        const QString path = m_user->write("good.onnx", goodModel);
        const QByteArray original = fileContent(path);
        QVERIFY(m_user->open(path));
        renameFirstNode("clamp");
        QCOMPARE(model().main().nodes[0].name, "clamp");
        QCOMPARE(session().selection().nodes, (std::vector<NodeRef>{{mainGraph, 0}}));
        QCOMPARE(tabText(), "good.onnx*");

        m_user->press(Qt::CTRL | Qt::Key_Z);
        QVERIFY(reaches(0));
        QCOMPARE(model().main().nodes[0].name, "relu");
        QCOMPARE(tabText(), "good.onnx");
        m_user->press(Qt::CTRL | Qt::SHIFT | Qt::Key_Z);
        QVERIFY(reaches(1));

        m_user->answerFileDialog(m_user->path("new.onnx"), [&] { m_user->press(QKeySequence::Save); });
        EVENTUALLY(tabText() == "new.onnx");
        QVERIFY2(m_user->messages().contains("Against the original: checked"), qPrintable(m_user->messages()));
        QVERIFY(reaches(1));
        renameFirstNode("again");
        m_user->press(QKeySequence::Save);
        EVENTUALLY(tabText() == "new.onnx");
        QCOMPARE(readModel(m_user->path("new.onnx")).model.main().nodes[0].name, "again");
        QCOMPARE(fileContent(path), original);
    }

    void savingOverTheFileGoesOnFromIt() {
        const QString path = m_user->write("good.onnx", goodModel);
        QVERIFY(m_user->open(path));
        renameFirstNode("clamp");
        const std::shared_ptr<const Revision> edited = session().revision();
        const SavedFix saved = saveRevision(*edited, path);
        QCOMPARE(saved.failure, "");
        session().noteSaved(path, edited, nullptr);
        QVERIFY(reaches(0));
        QCOMPARE(model().main().nodes[0].name, "clamp");
        QVERIFY(!session().isModified());
    }

    void aTakenNameIsRefusedWhereItIsTyped() {
        QVERIFY(m_user->open(m_user->write("good.onnx", goodModel)));
        session().select({.value = {mainGraph, model().main().outputs[0]}});
        m_user->press(Qt::Key_F2);
        typeAndAccept("weight");
        QVERIFY(m_user->named<QLabel>("error").text().contains("already"));
        QCOMPARE(session().history().count(), 0);
    }

    void portsAreReorderedAndMetadataIsSet() {
        QVERIFY(m_user->open(m_user->write("refused.onnx", refusedModel)));
        pressWhenThere("Ports…");
        QVERIFY(dialog());
        QTest::mouseClick(&m_user->named<QAbstractButton>("Move up: Outputs 2"), Qt::LeftButton);
        typeAndAccept("first", "Outputs 1");
        QVERIFY(reaches(1));
        QCOMPARE(outputs(), "first a");
        pressWhenThere("Metadata…");
        typeAndAccept("trainer", "Producer");
        QVERIFY(reaches(2));
        saveAs("saved.onnx");
        const Model saved = readModel(m_user->path("saved.onnx")).model;
        QCOMPARE(saved.producer, "trainer");
        QCOMPARE(portNames(saved, &Graph::outputs), "first a");
    }

    void theHistoryLeadsToAnyStep() {
        QVERIFY(m_user->open(m_user->write("good.onnx", goodModel)));
        renameFirstNode("one");
        renameFirstNode("two");
        m_user->press(Qt::CTRL | Qt::Key_H);
        auto& steps = m_user->named<QUndoView>("Steps");
        QCOMPARE(steps.model()->index(2, 0).data(), "Rename “one” to “two”");
        QTest::keyClick(&steps, Qt::Key_Up);
        QVERIFY(reaches(1));
        QCOMPARE(model().main().nodes[0].name, "one");
    }

    void nothingIsLostWithoutAQuestion() {
        QVERIFY(m_user->open(m_user->write("good.onnx", goodModel)));
        renameFirstNode("clamp");
        answerQuestion(QMessageBox::Cancel, [&] { m_user->press(Qt::Key_F5); });
        answerQuestion(QMessageBox::Cancel, [&] { m_user->press(Qt::CTRL | Qt::Key_Q); });
        answerQuestion(QMessageBox::Cancel, [&] { m_user->press(Qt::CTRL | Qt::Key_W); });
        QVERIFY(m_user->window().isVisible() && reaches(1));
        m_user->answerFileDialog(m_user->path("kept.onnx"), [&] {
            answerQuestion(QMessageBox::Save, [&] { m_user->press(Qt::CTRL | Qt::Key_W); });
        });
        EVENTUALLY(!m_user->workspace().session());
        QCOMPARE(readModel(m_user->path("kept.onnx")).model.main().nodes[0].name, "clamp");
    }

    void coloursFollowADeletionAndABypass() {
        QVERIFY(m_user->open(m_user->write("refused.onnx", refusedModel)));
        session().select({{{mainGraph, 1}, {mainGraph, 2}}});
        m_user->press(Qt::Key_Delete);
        QVERIFY(reaches(1));
        QCOMPARE(outputs(), "positive");
        QVERIFY(session().assessment()->passes());
        m_user->press(Qt::CTRL | Qt::Key_Z);
        QVERIFY(reaches(0));
        QVERIFY(!session().assessment()->passes());
        session().select({{{mainGraph, 0}}});
        m_user->press(Qt::CTRL | Qt::Key_Delete);
        QVERIFY(reaches(1));
        QCOMPARE(operators(), "Det Det");
    }

    void anAttributeThatBreaksTheModelIsNotSaved() {
        QVERIFY(m_user->open(m_user->write("good.onnx", goodModel)));
        session().select({{{mainGraph, 1}}});
        m_user->press(Qt::Key_F4);
        typeAndAccept("0.5", "alpha");
        QVERIFY(reaches(1));
        QCOMPARE(model().main().nodes[1].floatOr("alpha", 1), 0.5F);
        saveAs("half.onnx");
        QVERIFY2(m_user->messages().contains("Some edits change what it computes"), qPrintable(m_user->messages()));

        session().select({{{mainGraph, 1}}});
        m_user->press(Qt::Key_F4);
        typeAndAccept("1", "transB");
        QVERIFY(reaches(2));
        m_user->press(QKeySequence::Save);
        EVENTUALLY(m_user->messages().contains("The edits break Gemm `dense`"));
        QVERIFY(session().isModified());
    }

    void theBatchIsOpenedAndCheckedAboveOne() {
        QVERIFY(m_user->open(m_user->write(
            "flat.onnx", "flat (float[1, 2, 3] x) => (float[1, 6] y) <int64[2] to = {1, -1}> { y = Reshape(x, to) }")));
        pressWhenThere("Batch…");
        typeAndAccept("N", "Size");
        QVERIFY(reaches(1));
        QCOMPARE(model().main().values[model().main().outputs[0]].type.text(), "float32[N, 6]");
        saveAs("open.onnx");
        QVERIFY2(m_user->messages().contains("a batch of 3 against runs of 1"), qPrintable(m_user->messages()));
    }

    void anEditThatChangesTheResultIsCaughtOnSaving() {
        QVERIFY(m_user->open(m_user->write("good.onnx", goodModel)));
        const Revision& base = *session().revision();
        Revision wrong = revised(base, rewrite::Edit(rewrite::BypassNode{{mainGraph, 0}}));
        wrong.checks.push_back({base.document, wrong.document});
        wrong = revised(wrong, rewrite::Edit(rewrite::ReorderPorts{{0}, {0}}));
        QVERIFY(saveRevision(wrong, m_user->path("wrong.onnx")).failure.contains("does not compute"));
        QVERIFY(!QFile::exists(m_user->path("wrong.onnx")));
    }

    void aRuleIsAppliedToItsOwnNodes() {
        QVERIFY(m_user->open(m_user->write("soft.onnx", R"(soft (float[1, 4] x) => (float[1, 4] y) {
            same = Identity(x)  y = Softsign(same) })")));
        chooseTarget("ort-nnapi");
        pressWhenThere("Apply the Rule");
        QVERIFY(reaches(1));
        QVERIFY2(operators().startsWith("Identity") && !operators().contains("Softsign"), qPrintable(operators()));
        QVERIFY(session().assessment()->passes());
    }

    void quantizingIsAStepThatCanBeUndone() {
        QVERIFY(m_user->open(m_user->write("resnet.onnx", residualModel)));
        chooseTarget("ethos-u55");
        ModelSession& model = session();
        writePictures();
        pressWhenThere("Quantize…");
        EVENTUALLY(m_user->window().findChild<QuantizeDialog*>());
        auto* asking = m_user->window().findChild<QuantizeDialog*>();
        m_user->drop(*asking, {m_user->path("pictures")});
        EVENTUALLY(m_user->findButton("Quantize", asking));
        m_user->click("Quantize", asking);
        EVENTUALLY(model.history().index() == 1 && model.assessment() && m_user->workspace().isSettled());
        QVERIFY(model.assessment()->passes());
        const QString path = m_user->path("int8.onnx");
        QCOMPARE(saveRevision(*model.revision(), path).failure, "");
        QVERIFY(std::ranges::count(readModel(path).model.main().nodes, "QuantizeLinear", &Node::op) > 0);
        model.history().undo();
        EVENTUALLY(model.assessment() && !model.assessment()->passes());
    }

    void aRefusedNodeCanBeCutOff() {
        QVERIFY(m_user->open(m_user->write("refused.onnx", refusedModel)));
        chooseTarget("ort-nnapi");
        pressWhenThere("Cut Before It");
        QVERIFY(reaches(1));
        QCOMPARE(outputs(), "positive");
        QVERIFY(session().assessment()->passes());
    }

    void makeItRunShowsWhatIsLeft() {
        QVERIFY(m_user->open(m_user->write("two.onnx", R"(two (float[N, 2, 2] x) => (float[N] y) {
            soft = Softsign(x)  y = Det(soft) })")));
        chooseTarget("ort-nnapi");
        pressWhenThere("Make It Run");
        QVERIFY(reaches(1));
        QVERIFY(session().assessment()->problems.empty());
        QCOMPARE(session().assessment()->findings.size(), 1);
        QCOMPARE(session().assessment()->findings[0].op, "Det");
        QVERIFY(m_user->messages().contains("left under “Problems”"));
        pressWhenThere("Make It Run");
        EVENTUALLY(m_user->messages().contains("No change that keeps the meaning"));
        QCOMPARE(session().history().count(), 1);
    }

    void aResNetGoesFromAnOpenBatchToAQuantizedFile() {
        QVERIFY(m_user->open(m_user->write("resnet.onnx", residualModel)));
        chooseTarget("ort-qnn");
        QVERIFY(!session().assessment()->passes());
        pressWhenThere("Pin the Batch to 1");
        QVERIFY(reaches(1));
        QVERIFY(session().assessment()->passes());
        renameFirstNode("first");

        writePictures();
        m_user->drop(m_user->workspace(), {m_user->path("pictures")});
        pressWhenThere("Quantize on It…");
        const auto* asking = m_user->window().findChild<QuantizeDialog*>();
        EVENTUALLY(m_user->findButton("Quantize", asking));
        m_user->click("Quantize", asking);
        const auto page = [this] { return qobject_cast<QuantizedPage*>(m_user->workspace().compoundPage()); };
        EVENTUALLY(page() && page()->index() && m_user->workspace().isSettled());
        m_user->window().activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(&m_user->window()));
        QVERIFY(page()->findChild<AnswerBar*>()->accessibleName().contains("loses most"));

        m_user->answerFileDialog(m_user->path("small.onnx"), [&] { m_user->press(QKeySequence::Save); });
        EVENTUALLY(m_user->messages().contains("Saved"));
        const Model saved = readModel(m_user->path("small.onnx")).model;
        QCOMPARE(saved.main().values[saved.main().inputs[0]].type.text(), "float32[1, 3, 8, 8]");
        QCOMPARE(std::ranges::count(saved.main().nodes, "first", &Node::name), 1);
        QVERIFY(std::ranges::count(saved.main().nodes, "QuantizeLinear", &Node::op) > 0);
        m_user->answerFileDialog(m_user->path("report.md"), [&] { m_user->press(Qt::CTRL | Qt::Key_E); });
        EVENTUALLY(fileContent(m_user->path("report.md")).contains("small.onnx"));
    }

    void aDetectorIsCutRenamedAndConverted() {
        QVERIFY(m_user->open(m_user->write("detector.onnx", detectorModel)));
        chooseTarget("litert-gpu");
        pressWhenThere("Cut Off the Post-Processing");
        QVERIFY(reaches(1));
        QCOMPARE(outputs(), "centres chances");
        QVERIFY(session().assessment()->passes());

        m_user->press(Qt::SHIFT | Qt::Key_F2);
        QVERIFY(dialog());
        m_user->named<QLineEdit>("Outputs 1").selectAll();
        QTest::keyClicks(&m_user->named<QLineEdit>("Outputs 1"), "boxes");
        typeAndAccept("scores", "Outputs 2");
        QVERIFY(reaches(2));
        QCOMPARE(outputs(), "boxes scores");
        m_user->press(Qt::CTRL | Qt::Key_Z);
        m_user->press(Qt::CTRL | Qt::Key_Z);
        QVERIFY(reaches(0));
        QCOMPARE(outputs(), "chosen");
        m_user->press(Qt::CTRL | Qt::SHIFT | Qt::Key_Z);
        m_user->press(Qt::CTRL | Qt::SHIFT | Qt::Key_Z);
        QVERIFY(reaches(2));

        m_user->press(Qt::CTRL | Qt::Key_R);
        const ConversionQueue& queue = m_user->workspace().conversions();
        EVENTUALLY(queue.rowCount() == 1 && !queue.item(0).isPending());
        QVERIFY2(queue.item(0).endedWith(FileResult::Outcome::Checked), qPrintable(queue.item(0).result.message));
        const EntryPoint signature = readModel(m_user->path("detector.tflite")).model.signatures.at(0);
        QCOMPARE(signature.outputs.at(0).first, "boxes");
        QCOMPARE(signature.outputs.at(1).first, "scores");
    }
};

QTEST_MAIN(EditingTest)
#include "editing_test.moc"
