// The Targets, Opset matrix and Schemas views, worked through the real window.
#include "common/environment.h"
#include "common/replace_file.h"
#include "formats/known_targets.h"
#include "window_driver.h"

#include <QAbstractItemModelTester>
#include <QAction>
#include <QComboBox>
#include <QLineEdit>
#include <QListWidget>
#include <QTabBar>
#include <QTableView>
#include <QTextBrowser>

using namespace opscope;
using namespace opscope::testing;

using Nodes = std::vector<NodeRef>;

class TargetsTest : public QObject {
    Q_OBJECT

    std::unique_ptr<WindowDriver> m_user;

    bool openView(const QString& title) const {
        if (!m_user->workspace().session() && !m_user->open(m_user->write("refused.onnx", refusedModel)))
            return false;
        const QTabBar& views = m_user->named<QTabBar>("Views");
        for (int index = 0; index < views.count(); ++index) {
            if (views.tabText(index) == title)
                m_user->workspace().page()->showView(index);
        }
        return frontView() == title;
    }

    QString frontView() const {
        const QTabBar& views = m_user->named<QTabBar>("Views");
        return views.tabText(views.currentIndex());
    }

    QTableView& checkedTable(const QString& name) const {
        auto& table = m_user->named<QTableView>(name);
        new QAbstractItemModelTester(table.model(), &table);
        return table;
    }

    static QModelIndex rowNamed(const QTableView& table, const QString& name) {
        return table.model()->match(table.model()->index(0, 0), Qt::DisplayRole, name, 1, Qt::MatchExactly).value(0);
    }

    static void follow(QTextBrowser& page, const QString& address) {
        QVERIFY2(page.toHtml().contains('"' + address + '"'), qPrintable(page.toPlainText()));
        emit page.anchorClicked(QUrl(address));
    }

private slots:
    void init() { m_user = std::make_unique<WindowDriver>(); }
    void cleanup() { m_user.reset(); }

    void everyTargetHasARowThatLeadsToItsNodes() {
        QVERIFY(openView("Targets"));
        QTableView& table = checkedTable("Targets");
        EVENTUALLY(table.model()->rowCount() == std::ssize(knownTargets()));
        QCOMPARE(rowNamed(table, "ONNX Runtime (CPU)").siblingAtColumn(1).data(), "100%");
        const QModelIndex tensorRt = rowNamed(table, "TensorRT");
        QCOMPARE(tensorRt.siblingAtColumn(1).data(), "33%");
        QCOMPARE(tensorRt.siblingAtColumn(5).data(), "Det");
        QVERIFY2(table.columnViewportPosition(5) + table.columnWidth(5) <= table.viewport()->width(),
                 qPrintable(fill("at %1, %2 wide, of %3", table.columnViewportPosition(5), table.columnWidth(5),
                                 table.viewport()->width())));

        table.setCurrentIndex(tensorRt);
        table.sortByColumn(1, Qt::DescendingOrder);
        auto& page = m_user->named<QTextBrowser>("About the target");
        QVERIFY(page.toPlainText().contains("onnx-tensorrt"));
        follow(page, "gain/0");
        QCOMPARE(m_user->workspace().target().id, "tensorrt");
        QCOMPARE(m_user->session().selection().nodes, (Nodes{{mainGraph, 1}, {mainGraph, 2}}));
        QCOMPARE(frontView(), "Graph");

        QVERIFY(openView("Targets"));
        m_user->answerFileDialog(m_user->path("all.csv"), [this] { m_user->click("Export…"); });
        EVENTUALLY(fileContent(m_user->path("all.csv")).contains("openvino"));
    }

    void aProfileIsOpenedAndOpenedAgain() {
        QVERIFY(openView("Targets"));
        QTableView& table = checkedTable("Targets");
        const auto open = [this](const QByteArray& ops) {
            replaceFile(m_user->path("chip.json"),
                        "{\"profile\": 1, \"name\": \"Chip\", \"operators\": [{\"ops\": \"" + ops + "\"}]}");
            m_user->answerFileDialog(m_user->path("chip.json"), [this] { m_user->click("Open a Profile…"); });
        };
        open("Relu");
        EVENTUALLY(rowNamed(table, "Chip").siblingAtColumn(1).data() == "33%");
        open("Relu Det");
        EVENTUALLY(rowNamed(table, "Chip").siblingAtColumn(1).data() == "100%");
        open("Rleu");
        QVERIFY2(m_user->messages().contains("operators[0].ops"), qPrintable(m_user->messages()));
    }

    void theMatrixFiltersAndLeadsToSchemaAndNodes() {
        QVERIFY(openView("Opset matrix"));
        QTableView& table = checkedTable("Opset matrix");
        const QAbstractItemModel& model = *table.model();
        EVENTUALLY(model.rowCount() == 202);
        QCOMPARE(model.headerData(16, Qt::Horizontal, Qt::ToolTipRole), "Opset 17, the model's");
        m_user->click("This model's");
        QCOMPARE(model.rowCount(), 2);
        m_user->named<QComboBox>("Verdict").setCurrentText("unsupported");
        QCOMPARE(model.rowCount(), 1);
        QCOMPARE(model.headerData(0, Qt::Vertical), "Det (2)");
        QCOMPARE(model.index(0, 16).data(), "11×");

        m_user->answerFileDialog(m_user->path("matrix.csv"), [this] { m_user->click("Export…"); });
        EVENTUALLY(fileContent(m_user->path("matrix.csv")).contains("Det,17,11,unsupported"));
        QVERIFY(!fileContent(m_user->path("matrix.csv")).contains("Relu"));

        table.setCurrentIndex(model.index(0, 16));
        auto& page = m_user->named<QTextBrowser>("Schema");
        QVERIFY(page.toPlainText().contains("determinant"));
        follow(page, "nodes");
        QCOMPARE(m_user->session().selection().nodes, (Nodes{{mainGraph, 1}, {mainGraph, 2}}));

        m_user->named<QComboBox>("Verdict").setCurrentText("supported");
        m_user->workspace().setTarget(findTarget("ort-cpu"));
        EVENTUALLY(model.rowCount() == 2);
    }

    void theMatrixOpensWithoutAModel() {
        m_user->action("Opset Matrix").trigger();
        const QAbstractItemModel& model = *checkedTable("Opset matrix").model();
        m_user->named<QComboBox>("Domain").setCurrentText("ai.onnx.ml");
        m_user->named<QLineEdit>("Filter the operators").setText("svm");
        EVENTUALLY(model.rowCount() == 2);
        QCOMPARE(model.columnCount(), 5);

        m_user->named<QLineEdit>("Filter the operators").setText("layernorm");
        m_user->named<QComboBox>("Domain").setCurrentText("com.microsoft");
        EVENTUALLY(model.rowCount() == 5);
        QCOMPARE(model.columnCount(), 1);
        m_user->named<QComboBox>("Domain").setCurrentText("ai.onnx");
        EVENTUALLY(model.rowCount() == 1);
        QCOMPARE(model.index(0, 11).data(), "–");
        m_user->click("Contrib operators");
        EVENTUALLY(model.rowCount() == 2);
        QVERIFY(model.index(0, 11).data().toString().startsWith("1"));
    }

    void theCatalogueShowsTheSelectedNodeAndItsVersions() {
        QVERIFY(openView("Graph"));
        m_user->session().select({{{mainGraph, 0}}});
        QVERIFY(openView("Schemas"));
        auto& page = m_user->named<QTextBrowser>("Schema");
        QVERIFY2(page.toPlainText().startsWith("Relu\nai.onnx, since opset 14"), qPrintable(page.toPlainText()));
        follow(page, "version/6");
        QVERIFY(page.toPlainText().contains("The attribute consumed_inputs is gone."));

        m_user->named<QLineEdit>("Filter the operators").setText("max");
        QCOMPARE(m_user->named<QListWidget>("Operators").currentItem()->text(), "Max");
        m_user->named<QLineEdit>("Filter the operators").setText("nbits");
        QVERIFY2(page.toPlainText().startsWith("MatMulNBits\ncom.microsoft"), qPrintable(page.toPlainText()));
        for (const char* words : {"ONNX Runtime 1.26 defines it", "packed at", "zero_points", "INT, default 4"})
            QVERIFY2(page.toPlainText().contains(words), words);
        m_user->answerFileDialog(m_user->path("schemas.json"),
                                 [this] { m_user->action("Export All Schemas…").trigger(); });
        EVENTUALLY(fileContent(m_user->path("schemas.json")).contains("\"type_param_str\""));
    }
};

QTEST_MAIN(TargetsTest)
#include "targets_test.moc"
