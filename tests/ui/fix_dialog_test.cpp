// The Fix dialog in the real window.
#include "common/environment.h"
#include "formats/known_targets.h"
#include "ui/fix/changes_model.h"
#include "ui/session/model_session.h"
#include "window_driver.h"

#include <QAbstractItemModelTester>
#include <QAction>
#include <QLabel>
#include <QListWidget>
#include <QTabBar>
#include <QTableView>

using namespace opscope;
using namespace opscope::testing;

class FixDialogTest : public QObject {
    Q_OBJECT

private slots:
    void previewsExportsAndOpensTheResult() {
        const WindowDriver user;
        user.workspace().setTarget(findTarget("ort-nnapi"));
        const QString model =
            user.write("gate.onnx", "g (float[1, 8] x) => (float[1, 8] y) { [gate] y = HardSigmoid(x) }");
        const QByteArray original = fileContent(model);
        QVERIFY(user.open(model));
        user.action("Fix…").trigger();
        const QLabel& counts = user.named<QLabel>("counts");
        QAbstractItemModel* changes = user.named<QTableView>("Changes").model();
        const QAbstractItemModelTester tester(changes);
        EVENTUALLY(counts.text().contains("After: 4 of 4 nodes supported"));
        QVERIFY(counts.text().startsWith("Before: 0 of 1 nodes supported"));
        QCOMPARE(changes->index(0, ChangesModel::After).data(), "Mul, Add, Clip, Mul");

        QListWidgetItem* rule = user.named<QListWidget>("Rules").findItems("HardSigmoid", Qt::MatchStartsWith).at(0);
        rule->setCheckState(Qt::Unchecked);
        user.named<QListWidget>("Rules")
            .findItems("the body by which", Qt::MatchContains)
            .at(0)
            ->setCheckState(Qt::Unchecked);
        EVENTUALLY(counts.text().contains("After: 0 of 1 nodes supported"));
        QVERIFY(changes->index(0, ChangesModel::After).data().toString().startsWith("Needs a person"));
        rule->setCheckState(Qt::Checked);
        EVENTUALLY(counts.text().contains("After: 4 of 4 nodes supported"));

        user.answerFileDialog(user.path("changes.md"), [&] { user.click("Export Report…"); });
        EVENTUALLY(user.messages().contains("changes.md"));
        QVERIFY(fileContent(user.path("changes.md")).contains("Mul, Add, Clip, Mul"));

        user.answerFileDialog(user.path("fixed.onnx"), [&] { user.click("Save and Open…"); });
        EVENTUALLY(user.named<QTabBar>("Open files").count() == 2);
        QVERIFY(user.waitForModel());
        QVERIFY(user.session().assessment()->passes());
        EVENTUALLY(user.messages().contains("Against the original: checked"));
        QCOMPARE(fileContent(model), original);
    }

    void groupsItsChangesAndWrapsItsAdvice() {
        const WindowDriver user;
        user.workspace().setTarget(findTarget("ort-nnapi"));
        QVERIFY(user.open(user.write("gates.onnx", R"(g (float[2, 2] x) => (float[2, 2] y) {
            a = HardSigmoid(x) b = Asin(a) c = HardSigmoid(b) d = Asin(c) y = HardSigmoid(d) })")));
        user.action("Fix…").trigger();
        const QTableView& table = user.named<QTableView>("Changes");
        EVENTUALLY(table.model()->rowCount() == 2);
        const auto cell = [&](int row, int column) { return table.model()->index(row, column).data().toString(); };
        QCOMPARE(cell(0, ChangesModel::Where), "b and 1 more");
        QCOMPARE(cell(1, ChangesModel::Count), "3");
        const QString rule = user.named<QListWidget>("Rules").item(0)->text();
        QVERIFY2(rule.startsWith("HardSigmoid") && rule.endsWith("(3)"), qPrintable(rule));

        const QRect room(0, 0, table.columnWidth(ChangesModel::After), 0);
        const int needed =
            table.fontMetrics().boundingRect(room, Qt::TextWordWrap, cell(0, ChangesModel::After)).height();
        QVERIFY(needed > table.fontMetrics().height());
        EVENTUALLY(table.rowHeight(0) >= needed);
    }
};

QTEST_MAIN(FixDialogTest)
#include "fix_dialog_test.moc"
