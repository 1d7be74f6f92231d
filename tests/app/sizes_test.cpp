// `--size` and `info --values`, through opscope-cli.
#include "expect.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

using namespace opscope::testing;

class SizesTest : public QObject {
    Q_OBJECT

    Workspace m_here;

    void writeGraph(const QString& name, const QByteArray& graph) const {
        m_here.writeModel(name, "<ir_version: 8, opset_import: [\"\" : 17, \"local\" : 1]> g " + graph);
    }

    QJsonObject info(const QString& arguments) const {
        return QJsonDocument::fromJson(m_here.run("opscope-cli info --format json " + arguments).out).object();
    }

    QJsonObject valueIn(const QString& arguments, const QString& name) const {
        for (const auto& value : info("--values " + arguments)["values"].toArray()) {
            if (value.toObject()["name"] == name)
                return value.toObject();
        }
        return {};
    }

    QByteArray shapeOf(const QString& arguments, const QString& name = "y") const {
        return QJsonDocument(valueIn(arguments, name)["shape"].toArray()).toJson(QJsonDocument::Compact);
    }

private slots:
    void initTestCase() {
        writeGraph("cache.onnx", R"((float[batch, past, 2] p, float[batch, seq, 2] k, float["past + seq"] mask)
            => (float[batch, total, 2] y, float[?] m) { y = Concat <axis=1> (p, k)  m = Neg (mask) })");
        writeGraph("names.onnx", R"((float["batch size", batch_size, ?, "min"] x) => (float[?, ?] y) {
            y = Flatten <axis=2> (x) })");
        writeGraph("data.onnx", R"((float[n1] x) => (int64[1, ?] y) { n = NonZero (x)  y = Concat <axis=1> (n, n) })");
        writeGraph("foreign.onnx", R"((float[N, 3] x) => (float[?, ?] y) <float[N, 5] f> {
            f = local.Unknown (x)  y = Concat <axis=0> (f, f) })");
    }

    void listsValuesWithTheBatchOpen() {
        QCOMPARE(shapeOf("cache.onnx"), R"(["batch","past + seq",2])");
        QCOMPARE(valueIn("cache.onnx", "y")["type"], "float32");
        QVERIFY(!info("cache.onnx").contains("values"));
        EXPECT("opscope-cli info cache.onnx --values", 0, "float32[batch, past + seq, 2]");
    }

    void givesSymbolsTheirSizes() {
        QCOMPARE(shapeOf("cache.onnx --size past=0"), R"(["batch","seq",2])");
        QCOMPARE(shapeOf("cache.onnx --size past=3", "m"), R"(["seq + 3"])");
        QCOMPARE(shapeOf("cache.onnx --size past=3 --size 'seq = 4' --size batch=2"), "[2,7,2]");
        QCOMPARE(shapeOf("cache.onnx --size past=3 --input-shape k:1,4,2", "m"), "[7]");
    }

    void doesNotTrustPastPlusOneBesideAnotherLength() {
        const QByteArray graph = R"((float[B, past] p, float[B, SEQ] x, float[B, "past + 1"] mask) => (float[?, ?] y) {
            y = Neg (mask) })";
        writeGraph("step.onnx", QByteArray(graph).replace("SEQ", "1"));
        QCOMPARE(shapeOf("step.onnx"), R"(["B","past + 1"])");
        writeGraph("prompt.onnx", graph);
        QCOMPARE(shapeOf("prompt.onnx"), R"(["B","past_1"])");
        QCOMPARE(shapeOf("prompt.onnx --size past_1=9"), R"(["B",9])");
    }

    void namesAreValidInPython() {
        QCOMPARE(shapeOf("names.onnx"), R"(["batch_size*batch_size_1","size_min*x_2"])");
        QCOMPARE(shapeOf("names.onnx --size 'batch size=2' --size batch_size=3 --size x_2=5 --size size_min=7"),
                 "[6,35]");
    }

    void aFreshSymbolClashesWithNoneOfTheFile() {
        QCOMPARE(shapeOf("data.onnx"), R"([1,"2*n2"])");
        const QJsonObject fresh{{"name", "n2"}, {"value", "n"}, {"axis", 1}, {"input", false}};
        QCOMPARE(info("data.onnx --values")["symbols"].toArray().last(), fresh);
    }

    void marksADeclaredShapeAndGoesOnFromIt() {
        QCOMPARE(valueIn("foreign.onnx", "f")["declared"], true);
        QVERIFY(!valueIn("foreign.onnx", "y").contains("declared"));
        QCOMPARE(shapeOf("foreign.onnx"), R"(["2*N",5])");
        QCOMPARE(shapeOf("foreign.onnx --size N=4"), "[8,5]");
    }

    void saysWhatIsWrongWithASize() {
        const QString command = "opscope-cli info cache.onnx --size ";
        EXPECT(command + "sq=4", 2, "The open sizes are `batch`, `past`, `seq`.");
        EXPECT(command + "seq", 2, "SYMBOL=N");
        EXPECT(command + "seq=1,past=2", 2, "one SYMBOL=N");
        EXPECT(command + "seq=-1", 2, "whole number");
        EXPECT(command + "seq=1 --size seq=2", 2, "two sizes");
        EXPECT(command + "seq=1 --size past=2 --size seq+past=4", 2, "`past + seq` is given two sizes");
        EXPECT(command + "seq=1 --size past=2 --size seq+past=3", 0, "float32[3]");
        EXPECT(command + "seq=1 --input-shape k:1,4,2", 2, "`seq` is given the size 1, but `k`");
        EXPECT("opscope-cli check cache.onnx data.onnx --target ort-cpu --size seq=4", 0, "data.onnx");
        EXPECT("opscope-cli check cache.onnx data.onnx --target ort-cpu --size sq=4", 2, "None of the models");
    }

    void fixWritesTheSizesAndNoMadeSymbol() {
        EXPECT("opscope-cli fix names.onnx -o pinned.onnx --size batch_size=3", 0, "pinned.onnx");
        QCOMPARE(info("pinned.onnx").value("inputs")[0]["declared_shape"],
                 QJsonArray({"batch size", 3, QJsonValue(), "min"}));
    }
};

QTEST_GUILESS_MAIN(SizesTest)
#include "sizes_test.moc"
