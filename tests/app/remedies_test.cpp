// What remedies say on the command line, and that `fix` keeps what they promise.
#include "expect.h"

using namespace opscope::testing;

class RemediesTest : public QObject {
    Q_OBJECT

    Workspace m_here;

    void write(const QString& nodes) {
        m_here.writeModel("model.onnx", R"(<ir_version: 8, opset_import: ["" : 17]>
            g (float[1, 2, 4, 4] x) => (float[?, ?, ?, ?] y) { )" +
                                            nodes.toUtf8() + " }");
    }

private slots:
    void offerFixWhereItMends_data() {
        QTest::addColumn<QString>("target");
        QTest::addColumn<QString>("nodes");
        QTest::addColumn<int>("offers");
        QTest::addColumn<int>("left");
        const auto row = [](const char* target, const char* nodes, int offers, int left) {
            QTest::addRow("%s %s", target, nodes) << target << nodes << offers << left;
        };
        row("ort-nnapi", "y = HardSwish(x)", 1, 0);
        row("ort-nnapi", "a = HardSwish(x) b = HardSwish(a) y = Cos(b)", 2, 1);
        row("ort-nnapi", "y = Softsign(x)", 1, 0);
        row("ort-nnapi", "a = Softsign(x) y = Floor(a)", 0, 1);
        row("ort-nnapi", "y = Cos(x)", 0, 1);
        row("daq", R"(y = Resize<mode = "cubic">(x, , scales))", 0, 1);
    }

    void offerFixWhereItMends() {
        QFETCH(QString, target);
        QFETCH(QString, nodes);
        QFETCH(int, offers);
        QFETCH(int, left);
        write("scales = Constant<value_floats = [1.0, 1.0, 2.0, 2.0]>() " + nodes);
        const auto check = [&](const QString& model) {
            return m_here.run("opscope-cli check --format json " + model + " --target " + target).out;
        };
        const QByteArray before = check("model.onnx");
        QCOMPARE(before.count(R"("status":"unsupported")"), offers + left);
        QCOMPARE(before.count("`opscope-cli fix` mends it"), offers);
        m_here.run("rm -f fixed.onnx; opscope-cli fix model.onnx -o fixed.onnx --no-verify --target " + target);
        const QByteArray after = check("fixed.onnx");
        QVERIFY(after.contains(R"("nodes")"));
        QCOMPARE(after.count(R"("status":"unsupported")"), left);
    }

    void nameFlags() {
        write("y = Cos(x)");
        EXPECT("opscope-cli check model.onnx", 1, "before this node (`--output`)");
    }
};

QTEST_GUILESS_MAIN(RemediesTest)
#include "remedies_test.moc"
