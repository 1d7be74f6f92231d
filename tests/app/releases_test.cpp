// Releases of a target, through opscope-cli. What each one loads here was seen in that release of ONNX Runtime.
#include "expect.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

using namespace opscope::testing;

class ReleasesTest : public QObject {
    Q_OBJECT

    Workspace m_here;

    void writeAt(const QString& name, int ir, int opset, const QByteArray& graph) const {
        m_here.writeModel(name, "<ir_version: " + QByteArray::number(ir) + ", opset_import: [\"\" : " +
                                    QByteArray::number(opset) + ", \"com.microsoft\" : 1]> g " + graph);
    }

    QJsonValue json(const QString& arguments) const {
        const QByteArray text = m_here.run("opscope-cli " + arguments + " --format json").out;
        return QJsonValue::fromVariant(QJsonDocument::fromJson(text).toVariant());
    }

private slots:
    void initTestCase() { writeAt("gelu.onnx", 10, 20, "(float[2, 3] x) => (float[2, 3] y) { y = Gelu(x) }"); }

    void takesAReleaseAsPeopleTypeIt() {
        for (const QString id : {"ort-cpu@1.17", "ort-cpu@1.17.3", "ORT-CPU@v1.17", "ort-cpu@V1.17.0"}) {
            const QJsonValue report = json("check gelu.onnx --target " + id);
            QCOMPARE(report["target"], "ort-cpu@1.17");
            QCOMPARE(report["problem_codes"][0]["code"], "ir-version-too-new");
        }
        const QString newest = json("check gelu.onnx --target ort-cpu")["target_version"].toString();
        QCOMPARE(json("check gelu.onnx --target ort-cpu@" + newest)["target_version"], newest);
    }

    void anUnknownReleaseNamesTheKnownOnes() {
        EXPECT("opscope-cli check gelu.onnx --target ort-cpu@1.9", 2,
               "no release `1.9` of `ort-cpu`. It knows 1.14 to 1.");
        EXPECT("opscope-cli check gelu.onnx --target ort-cpu@", 2, "It knows 1.14 to");
        EXPECT("opscope-cli check gelu.onnx --target daq@2", 2, "only one release of `daq`");
        EXPECT("opscope-cli check gelu.onnx --target nothing@1.17", 2, "There is no target");
    }

    void listsHoldOnlyBareIds() {
        EXPECT("opscope-cli targets", 0, "ort-cpu@RELEASE");
        QJsonArray releases;
        const QJsonArray targets = json("targets").toArray();
        for (const auto& listed : targets) {
            const QJsonObject target = listed.toObject();
            QVERIFY(!target["id"].toString().contains('@'));
            if (target["id"] == "ort-cpu")
                releases = target["releases"].toArray();
        }
        QCOMPARE(releases.first(), "1.14");
        QVERIFY(releases.contains("1.26"));
        QCOMPARE(json("check gelu.onnx --target all").toArray().size(), json("targets").toArray().size());
    }

    void namesTheOldestRelease_data() {
        QTest::addColumn<int>("ir");
        QTest::addColumn<int>("opset");
        QTest::addColumn<QByteArray>("graph");
        QTest::addColumn<QJsonValue>("release");
        const QByteArray relu = "(float[2] x) => (y) { y = Relu(x) }";
        QTest::newRow("any") << 8 << 17 << relu << QJsonValue("1.14");
        QTest::newRow("the IR version") << 10 << 17 << relu << QJsonValue("1.18");
        QTest::newRow("the opset") << 8 << 20 << relu << QJsonValue("1.17");
        QTest::newRow("a type") << 8 << 17 << QByteArray("(int8[2] x) => (y) { y = Add(x, x) }") << QJsonValue("1.21");
        QTest::newRow("none") << 8 << 17 << QByteArray("(bfloat16[2] x) => (y) { y = Sqrt(x) }") << QJsonValue();
    }

    void namesTheOldestRelease() {
        QFETCH(int, ir);
        QFETCH(int, opset);
        QFETCH(QByteArray, graph);
        QFETCH(QJsonValue, release);
        writeAt("m.onnx", ir, opset, graph);
        for (const QString target : {"ort-cpu", "ort-cpu@1.14"})
            QCOMPARE(json("check m.onnx --target " + target)["oldest_release"], release);
        QVERIFY(json("check m.onnx --target daq")["oldest_release"].isUndefined());
    }

    void everyReleaseTakesMaps() {
        m_here.writeModel("map.onnx", R"(<ir_version: 8, opset_import: ["" : 17, "ai.onnx.ml" : 1]>
            g (float[1, 2] x) => (y) { y = ai.onnx.ml.ZipMap<classlabels_int64s = [0, 1]>(x) })");
        const QJsonValue report = json("check map.onnx --target ort-cpu");
        QCOMPARE(report["passes"], true);
        QCOMPARE(report["oldest_release"], "1.14");
    }

    void saysItInWords() {
        EXPECT("opscope-cli check gelu.onnx --target ort-cpu@1.14", 1, "The oldest release that runs it is 1.18.");
        EXPECT("opscope-cli check gelu.onnx --target ort-cpu --target daq", 0, "runs it is 1.18. (ort-cpu)");
    }

    void fixBringsAModelDown() {
        EXPECT("opscope-cli fix gelu.onnx --target ort-cpu@1.14 -o old.onnx", 0, "");
        EXPECT("opscope-cli check old.onnx --target ort-cpu@1.14", 0, "Release 1.14 runs it");
    }
};

QTEST_GUILESS_MAIN(ReleasesTest)
#include "releases_test.moc"
