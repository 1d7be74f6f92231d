// A Python script in the window: the preview of its upgrade, and saving it.
#include "common/environment.h"
#include "common/replace_file.h"
#include "ui/migrate/script_diff.h"
#include "window_driver.h"

#include <QAbstractItemModelTester>
#include <QTableView>

using namespace opscope;
using namespace opscope::testing;

class ScriptTest : public QObject {
    Q_OBJECT

private slots:
    void previewsAndThenSaves();
    void showsTheCellsOfANotebook();
    void saysWhyAScriptCannotBeRead();
};

void ScriptTest::previewsAndThenSaves() {
    const WindowDriver user;
    const QByteArray original = "import tensorflow as tf\r\ntf.neg(x)\r\ntf.concat(a, b)\r\n";
    replaceFile(user.path("old.py"), original);
    user.drop(user.workspace(), {user.path("old.py")});
    EVENTUALLY(user.workspace().isSettled());

    auto& diff = user.named<QTableView>("Script before and after");
    auto& changes = user.named<QTableView>("Changes to the script");
    const QAbstractItemModelTester diffTester(diff.model());
    const QAbstractItemModelTester changesTester(changes.model());
    QCOMPARE(diff.model()->rowCount(), 3);
    QCOMPARE(diff.model()->index(1, ScriptDiffModel::Before).data().toString(), "tf.neg(x)");
    QCOMPARE(diff.model()->index(1, ScriptDiffModel::After).data().toString(), "tf.negative(x)");
    changes.selectRow(0);
    QCOMPARE(diff.currentIndex().row(), 2); // What needs a person is listed first.

    user.answerFileDialog(user.path("new.py"), [&] { user.click("Save Upgraded Script…"); });
    EVENTUALLY(fileContent(user.path("new.py")) == QByteArray(original).replace("neg", "negative"));
    user.answerFileDialog(user.path("changes.md"), [&] { user.click("Export Changes…"); });
    EVENTUALLY(fileContent(user.path("changes.md")).contains("old.py:3"));
    QCOMPARE(fileContent(user.path("old.py")), original);
}

void ScriptTest::showsTheCellsOfANotebook() {
    const WindowDriver user;
    const QByteArray original = R"({"cells": [{"cell_type": "code", "source": ["a\n", "b"]},
                                              {"cell_type": "code", "source": ["tf.neg"]}]})";
    replaceFile(user.path("old.ipynb"), original);
    user.workspace().open({user.path("old.ipynb")});
    EVENTUALLY(user.workspace().isSettled());

    auto& diff = user.named<QTableView>("Script before and after");
    user.named<QTableView>("Changes to the script").selectRow(0);
    QCOMPARE(diff.currentIndex().siblingAtColumn(ScriptDiffModel::Line).data().toString(), "cell 2:1");
    QCOMPARE(diff.currentIndex().siblingAtColumn(ScriptDiffModel::After).data().toString(), "tf.negative");
    user.answerFileDialog(user.path("new.ipynb"), [&] { user.click("Save Upgraded Script…"); });
    EVENTUALLY(fileContent(user.path("new.ipynb")) == QByteArray(original).replace("neg", "negative"));
}

void ScriptTest::saysWhyAScriptCannotBeRead() {
    const WindowDriver user;
    replaceFile(user.path("open.py"), "\nf(");
    user.workspace().open({user.path("open.py")});
    EVENTUALLY(user.messages().contains("on line 2 is never closed"));
}

QTEST_MAIN(ScriptTest)
#include "script_test.moc"
