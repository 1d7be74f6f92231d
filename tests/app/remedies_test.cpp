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

    void aRuleSaysWhyItDeclines_data() {
        QTest::addColumn<QString>("target");
        QTest::addColumn<QString>("graph");
        QTest::addColumn<QString>("words");
        QTest::newRow("a computed operand")
            << "ort-nnapi"
            << "(float[1, 2, 4, 4] x, float[2, 2, 2, 2] w) => (float[1, 2, 5, 5] y) { y = ConvTranspose(x, w) }"
            << "The rule `conv-transpose` leaves it as it is. `W` is not constant.";
        QTest::newRow("an open size")
            << "ort-coreml" << "(float[1, 2, H, W] x) => (float[1, 8, ?, ?] y) { y = SpaceToDepth<blocksize = 2>(x) }"
            << "is not static. If that follows from an input of the model, give its shape, with `--input-shape`.";
        QTest::newRow("a mode without an exact form")
            << "daq" << R"((float[1, 1, 2, 2] x) => (float[1, 1, 4, 4] y) <float[4] s = {1, 1, 2, 2}> {
                y = Resize<mode = "cubic">(x, , s) })"
            << "The rule `resize-gather` leaves it as it is. It has no exact form for a cubic mode";
    }

    void aRuleSaysWhyItDeclines() {
        QFETCH(QString, target);
        QFETCH(QString, graph);
        QFETCH(QString, words);
        m_here.writeModel("model.onnx", R"(<ir_version: 8, opset_import: ["" : 17]> g )" + graph.toUtf8());
        EXPECT("opscope-cli check model.onnx --target " + target, 1, words.toUtf8());
        EXPECT("opscope-cli fix model.onnx --dry-run --target " + target, 1, words.toUtf8());
    }

    void offerFixForAnotherOpset_data() {
        QTest::addColumn<QString>("target");
        QTest::addColumn<int>("opset");
        QTest::addColumn<QString>("node");
        QTest::newRow("an old operator") << "ort-coreml" << 9 << "Slice<starts = [0], ends = [2], axes = [1]>";
        QTest::newRow("a new model") << "ascend-atc" << 19 << "Relu";
    }

    void offerFixForAnotherOpset() {
        QFETCH(QString, target);
        QFETCH(int, opset);
        QFETCH(QString, node);
        const QString text =
            R"(<ir_version: 7, opset_import: ["" : %1]> g (float[1, 4] x) => (float[1, ?] y) { y = %2(x) })";
        m_here.writeModel("model.onnx", text.arg(opset).arg(node).toUtf8());
        EXPECT("opscope-cli check model.onnx --target " + target, 1, "`opscope-cli fix` moves the model to an opset");
        m_here.run("rm -f fixed.onnx; opscope-cli fix model.onnx -o fixed.onnx --no-verify --target " + target);
        EXPECT("opscope-cli check fixed.onnx --target " + target, 0, "Yes");
    }

    void nameFlags() {
        write("y = Cos(x)");
        EXPECT("opscope-cli check model.onnx", 1, "before this node (`--output`)");
        m_here.write("chip.json", R"({"profile": 1})");
        EXPECT("opscope-cli info chip.json", 2, "Give it with `--target`.");
    }
};

QTEST_GUILESS_MAIN(RemediesTest)
#include "remedies_test.moc"
