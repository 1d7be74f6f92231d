// Asking a runtime from the window, with a stand-in for OpenVINO.
#include "base/platform.h"
#include "window_driver.h"

#include <QDir>
#include <QLabel>
#include <QTableView>
#include <QTreeView>

using namespace opscope;
using namespace opscope::testing;

class AskTest : public QObject {
    Q_OBJECT

    /// Returns the folder.
    static QString install(const WindowDriver& user) {
        qputenv("XDG_CONFIG_HOME", user.path("config").toUtf8());
        qunsetenv("VIRTUAL_ENV");
        qunsetenv("CONDA_PREFIX");
        QDir().mkpath(user.path("ov"));
        QFile::copy(programFolder() + "/fakes/libfake_openvino.so", user.path("ov/libopenvino_c.so"));
        user.workspace().setTarget(findTarget("openvino"));
        return user.path("ov");
    }

private slots:
    void offersToAddTheRuntimeAndThenShowsItsAnswer() {
        const WindowDriver user;
        const QString folder = install(user);
        QVERIFY(
            user.open(user.write("m.onnx", "g (float[2] x) => (float[2] y) { a = Relu(x) [soft] y = Softsign(a) }")));
        QVERIFY(user.session().assessment()->passes());
        const QLabel& evidence = user.named<QLabel>("evidence");
        const QString predicted = evidence.text();

        user.action("Ask the Runtime").trigger();
        EVENTUALLY(user.messages().contains("pip install --no-deps openvino"));
        user.answerFileDialog(folder, [&] { user.click("Add a Folder…"); });
        EVENTUALLY(evidence.text() == "Evidence: asked");
        QCOMPARE(user.session().assessment()->count(Status::Unsupported), 1);
        const QAbstractItemModel& problems = *user.named<QTreeView>("Problems").model();
        QCOMPARE(problems.index(2, 0).data(), "Unlike the profile: Softsign (1)");
        user.session().select({{{mainGraph, 1}}});
        EVENTUALLY(user.inspectorText().contains("though the profile says that it does"));
        QVERIFY(user.inspectorText().contains("<b>no</b> primitive"));

        user.action("Targets").trigger();
        const QAbstractItemModel& targets = *user.named<QTableView>("Targets").model();
        EVENTUALLY(targets.rowCount() > 0);
        QCOMPARE(targets.match(targets.index(0, 6), Qt::DisplayRole, "asked", -1).size(), 1);

        user.session().reload();
        EVENTUALLY(evidence.text() == predicted);
    }

    void keepsThePredictionAfterACancelOrACrash() {
        const WindowDriver user;
        qputenv("VIRTUAL_ENV", install(user).toUtf8());
        QVERIFY(user.open(user.write("hangs.onnx", "g (float[2] x) => (float[2] y) { y = Cosh(x) }")));
        const auto predicted = user.session().assessment();
        user.action("Ask the Runtime").trigger();
        EVENTUALLY(user.named<QLabel>("summary").text().startsWith("Asking"));
        user.click("Cancel");
        QVERIFY(!user.session().isBusy());
        QCOMPARE(user.session().assessment(), predicted);

        QVERIFY(user.open(user.write("crashes.onnx", "g (float[2] x) => (float[2] y) { y = Sinh(x) }")));
        user.action("Ask the Runtime").trigger();
        EVENTUALLY(user.messages().contains("the worker process crashed"));
        QVERIFY(user.session().assessment()->target.evidence != Evidence::Asked);
    }

    void saysThatATargetCannotBeAsked() {
        const WindowDriver user;
        QVERIFY(user.open(user.write("good.onnx", goodModel)));
        QCOMPARE(user.named<QLabel>("evidence").text(), "Evidence: converter");
        user.action("Ask the Runtime").trigger();
        QVERIFY(user.messages().contains("has no runtime to ask"));
    }
};

QTEST_MAIN(AskTest)
#include "ask_test.moc"
