// An open batch and given values, worked through the real window.
#include "formats/known_targets.h"
#include "jobs/fix.h"
#include "ui/ports/ports_dialog.h"
#include "window_driver.h"

#include <QAction>
#include <QCheckBox>
#include <QDialog>
#include <QLabel>
#include <QLineEdit>

using namespace opscope;
using namespace opscope::testing;

class PortsTest : public QObject {
    Q_OBJECT

    std::unique_ptr<WindowDriver> m_user;

    bool openBatched() const {
        return m_user->open(m_user->write("batched.onnx", "g (float[N, 4] x) => (float[N, 4] y) { y = Relu (x) }"));
    }

    static std::string firstInput(const Document& document) {
        const Graph& graph = document.working.main();
        return graph.values[graph.inputs.at(0)].type.text();
    }

private slots:
    void init() { m_user = std::make_unique<WindowDriver>(); }
    void cleanup() { m_user.reset(); }

    void theBatchFollowsTheTarget() {
        QVERIFY(openBatched());
        QVERIFY(m_user->session().assessment()->passes());
        m_user->workspace().setTarget(findTarget("ort-nnapi"));
        QVERIFY(m_user->waitForModel());
        QCOMPARE(firstInput(*m_user->session().document()), "float32[N, 4]");
        QCOMPARE(m_user->session().assessment()->problems.size(), 1);
        QCOMPARE(m_user->session().assessment()->count(Status::Supported), 0);
        m_user->workspace().setTarget(findTarget("daq"));
        QVERIFY(m_user->waitForModel());
        QCOMPARE(firstInput(*m_user->session().document()), "float32[1, 4]");
        QVERIFY(m_user->session().assessment()->passes());
    }

    void newPortsNeedNoReadingUnlessTheFileHasChanged() {
        QVERIFY(openBatched());
        ModelSession& session = m_user->session();
        const std::shared_ptr<const Model> source = session.document()->source;
        session.open({{.inputShapes = {{"x", {3, 4}}}}});
        QVERIFY(m_user->waitForModel());
        QCOMPARE(firstInput(*session.document()), "float32[3, 4]");
        QCOMPARE(session.document()->source, source);

        m_user->write("batched.onnx", "g (double[N, 4] x) => (double[N, 4] y) { y = Softsign (x) }");
        session.open({{.inputShapes = {{"x", {2, 4}}}}});
        QVERIFY(m_user->waitForModel());
        QCOMPARE(firstInput(*session.document()), "float64[2, 4]");
    }

    void aBatchIsSavedAsOneOnlyOnceItIsTyped() {
        const auto saved = [&] { return planFix(m_user->session().document(), {}).fixed; };
        QVERIFY(openBatched());
        m_user->action("Input Shapes…").trigger();
        m_user->click("OK");
        QVERIFY(m_user->waitForModel());
        QCOMPARE(firstInput(*saved()), "float32[N, 4]");

        EVENTUALLY(!m_user->window().findChild<QDialog*>());
        m_user->action("Input Shapes…").trigger();
        m_user->named<QLineEdit>("Size of N").setText("1");
        m_user->click("OK");
        QVERIFY(m_user->waitForModel());
        QCOMPARE(firstInput(*saved()), "float32[1, 4]");
    }

    void anInputIsGivenAValueAndFreedAgain() {
        QVERIFY(m_user->open(m_user->write("scaled.onnx", R"(g (float[1, 4] x, int64 k) => (float[1, 4] y) {
            f = Cast <to = 1> (k)  y = Mul (x, f) })")));
        QVERIFY(!m_user->session().assessment()->passes());
        m_user->action("Input Shapes…").trigger();
        m_user->named<QLineEdit>("Value of k").setText("2.5");
        m_user->click("OK");
        QVERIFY(m_user->named<QLabel>("error").text().contains("int64"));
        m_user->named<QLineEdit>("Value of k").setText("2");
        m_user->click("OK");
        QVERIFY(m_user->waitForModel());
        QVERIFY(m_user->session().assessment()->passes());

        EVENTUALLY(!m_user->window().findChild<QDialog*>());
        m_user->action("Input Shapes…").trigger();
        QCOMPARE(m_user->named<QLineEdit>("Value of k").text(), "2");
        m_user->named<QLineEdit>("Value of k").clear();
        m_user->click("OK");
        QVERIFY(m_user->waitForModel());
        QCOMPARE(m_user->session().document()->working.main().inputs.size(), 2);
    }

    void theFormatsOptionsAreCheckBoxes() {
        const ValueType image = ValueType::tensor(ElementType::Float32, Dims{1, 4, 4, 3});
        const ModelPorts ports{{{"x", image, image}}, {{"y", image, image}}};
        PortsDialog dialog("model", ports, {.convert = {{"channels-last", {"x"}}}}, false, nullptr);
        dialog.setAttribute(Qt::WA_DeleteOnClose, false);
        for (QCheckBox* box : dialog.findChildren<QCheckBox*>())
            box->toggle();
        dialog.accept();
        QVERIFY(dialog.choices().convert ==
                ExportOptions({{"channels-last", {"y"}}, {"dynamic-batch", {}}, {"float", {}}, {"float16", {}}}));
        QVERIFY(dialog.choices().model.keepSymbolicBatch);
    }
};

QTEST_MAIN(PortsTest)
#include "ports_test.moc"
