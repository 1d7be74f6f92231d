// Choosing data, running a model on it, and looking at its values, NaNs and times.
#include "jobs/observe.h"
#include "run/npy_file.h"
#include "ui/costs/cost_chart.h"
#include "ui/data/data_dialog.h"
#include "ui/data/feature_maps.h"
#include "ui/run/run_commands.h"
#include "ui/run/run_overlays.h"
#include "window_driver.h"

#include <QAbstractItemModelTester>
#include <QComboBox>
#include <QDir>
#include <QLabel>
#include <QLineEdit>
#include <QListView>
#include <QPushButton>
#include <QSpinBox>
#include <QTableView>

using namespace opscope;
using namespace opscope::testing;

namespace {

using Floats = std::vector<float>;

const char* const rootModel = R"(g (float[N, 3, 4, 4] x) => (float[N, 3, 4, 4] y) <float k = {100}> {
    [scale] scaled = Mul(x, k)
    [root] rooted = Sqrt(scaled)
    [negate] y = Neg(rooted)
})";

/// A white picture and a red one. Returns their folder.
QString writePictures(const WindowDriver& user) {
    QDir().mkpath(user.path("photos"));
    QImage image(8, 6, QImage::Format_RGB32);
    image.fill(Qt::white);
    image.save(user.path("photos/1.png"));
    image.fill(Qt::red);
    image.save(user.path("photos/2.png"));
    return user.path("photos");
}

bool canRun(const WindowDriver& user) {
    const auto buttons = user.window().findChild<DataDialog*>()->findChildren<QPushButton*>();
    return std::ranges::any_of(buttons,
                               [](const QPushButton* each) { return each->text() == "&Run" && each->isEnabled(); });
}

void selectValue(const WindowDriver& user, const char* name) {
    user.session().select({.value = {mainGraph, user.session().document()->source->main().findValue(name)}});
}

QStringList classesIn(const WindowDriver& user, const QString& id) {
    QStringList texts;
    for (const OverlaySource& source : user.session().overlays()) {
        const NodeOverlay overlay = source.make(*user.session().document(), nullptr, mainGraph);
        for (size_t node = 0; source.id == id && node < overlay.classOf.size(); ++node)
            texts << overlay.classes[overlay.classOf[node]].text;
    }
    return texts;
}

} // namespace

class RunTest : public QObject {
    Q_OBJECT

private slots:
    void previewsAndRemembersTheData() {
        WindowDriver user;
        const QString model = user.write("root.onnx", rootModel);
        QVERIFY(user.open(model));
        user.action("Run…").trigger();
        QVERIFY(canRun(user));
        const QLabel& message = user.named<QLabel>("dataMessage");
        user.drop(message, {writePictures(user)});
        EVENTUALLY(message.text().contains("ImageNet"));
        user.named<QComboBox>("range").setEditText("0, one");
        QVERIFY(!canRun(user));
        EVENTUALLY(message.text().contains("is no range"));
        QVERIFY(!canRun(user));
        user.named<QComboBox>("range").setEditText("0, 4");
        EVENTUALLY(canRun(user));
        user.named<QSpinBox>("Sample to preview").setValue(2);
        EVENTUALLY(user.named<QLabel>("dataFacts").text() == "2.png\nx: float32[1, 3, 4, 4], from 0 to 4");
        QCOMPARE(user.named<QLabel>("dataPicture").pixmap().toImage().pixelColor(9, 9), Qt::red);
        QTest::keyClick(&user.named<QLineEdit>("Data"), Qt::Key_Return);
        EVENTUALLY(user.messages().contains("Samples that were run: 2 of 2"));
        QCOMPARE(user.workspace().page()->graph().overlayId(), rangeOverlayId);
        QCOMPARE(classesIn(user, rangeOverlayId), (QStringList{"over ±200", "up to ±25", "up to ±25"}));

        user.restart();
        QVERIFY(user.open(model));
        QCOMPARE(rememberedData(*user.session().document()), (DataOptions{user.path("photos"), {.range = {0, 4}}}));
        user.action("Run…").trigger();
        EVENTUALLY(user.named<QLabel>("dataMessage").text().contains("range 0 to 4"));
    }

    void namesAFileThatDoesNotFit() {
        const WindowDriver user;
        QVERIFY(user.open(user.write("root.onnx", rootModel)));
        writeNpy(Tensor::splat(1, {2, 5}), user.path("<b>.npy"));
        QVERIFY(looksLikeData(user.path("<b>.npy")) && !looksLikeData(user.path("root.onnx")));
        runOnData(user.workspace(), user.path("<b>.npy"));
        EVENTUALLY(user.named<QLabel>("dataMessage").text().contains("&lt;b&gt;.npy has the shape [2, 5]"));
        QVERIFY(!canRun(user));
    }

    void leadsToTheFirstNanAndShowsItsValues() {
        const WindowDriver user;
        QVERIFY(user.open(user.write("root.onnx", rootModel)));
        user.session().run({{writePictures(user), {.range = {-1, 1}}}});
        EVENTUALLY(user.messages().contains("The first NaN comes from the Sqrt"));
        QVERIFY(user.messages().contains("for 2.png"));
        QCOMPARE(user.workspace().page()->graph().overlayId(), nanOverlayId);
        QCOMPARE(classesIn(user, nanOverlayId), (QStringList{"finite", "makes NaNs", "passes NaNs on"}));
        user.click("Show the Node");
        QVERIFY((user.session().selection().nodes == std::vector<NodeRef>{{mainGraph, 1}}));

        EVENTUALLY(user.window().findChild<QLabel*>("sampleName"));
        EVENTUALLY(user.named<QLabel>("sampleName").text() == "2.png");
        QVERIFY(user.named<QLabel>("statistics").text().contains("<b>32</b>"));
        QAbstractItemModel* maps = user.named<QListView>("Feature maps").model();
        const QAbstractItemModelTester tester(maps);
        QCOMPARE(maps->rowCount(), 3);
        QCOMPARE(maps->index(1, 0).data(Qt::DecorationRole).value<QImage>().pixelColor(0, 0), Qt::magenta);

        selectValue(user, "scaled");
        EVENTUALLY(user.named<QLabel>("statistics").text().contains("-100 to 100"));
        user.named<QSpinBox>("Sample").setValue(1);
        EVENTUALLY(user.named<QLabel>("sampleName").text() == "1.png");
        QVERIFY(maps->index(1, 0).data(Qt::ToolTipRole).toString().contains("from 100 to 100"));

        user.session().reload();
        EVENTUALLY(!user.named<QLabel>("sampleName").isVisible());
        QVERIFY(!user.session().observation() && user.session().overlays().empty());
    }

    void chartsTheTimesBesideTheMacsForAnyTarget() {
        const WindowDriver user;
        QVERIFY(user.open(
            user.write("square.onnx", "g (float[N, 300, 300] x) => (float[N, 300, 300] y) { y = MatMul(x, x) }")));
        user.action("Costs").trigger();
        const CostChart& times = user.named<CostChart>("Measured time by operator");
        QVERIFY(!times.isVisible());
        user.session().run({});
        EVENTUALLY(times.chart().bars.size() == 1);
        QVERIFY(times.isVisible() && user.named<CostChart>("By operator").isVisible());
        QVERIFY(times.chart().bars[0].text.contains(QRegularExpression("^MatMul: [\\d.]+ [mµ]?s")));
        user.workspace().setTarget(findTarget("ort-cpu"));
        QVERIFY(user.waitForModel());
        user.action("Measured Time").trigger();
        QCOMPARE(user.workspace().page()->graph().overlayId(), timeOverlayId);
    }

    void aRunCanBeCancelledOrFail() {
        const WindowDriver user;
        QVERIFY(user.open(user.write("endless.onnx", R"(g (float[2] x) => (float[2] y) <bool go = {1}> {
            y = Loop(, go, x) <body = b (int64 i, bool on, float[2] s) => (bool more, float[2] next) {
                more = Identity(on)  next = Neg(s) }> })")));
        user.session().run({});
        EVENTUALLY(user.named<QLabel>("summary").text() == "Running");
        user.click("Cancel");
        QVERIFY(!user.session().isBusy() && !user.session().observation());

        QVERIFY(user.open(user.write("unknown.onnx", "g (float[2] x) => (float[2] y) { y = Nonesuch(x) }")));
        user.session().run({});
        EVENTUALLY(user.messages().contains("Cannot run unknown.onnx"));
    }

    void mapsKeepTheirLayoutAndALoneNan() {
        Floats numbers(2 * 64 * 64, 1);
        numbers[2 * (64 * 9 + 63) + 1] = NAN;
        const Tensor tensor = Tensor::fromFloats({1, 64, 64, 2}, numbers);
        const FeatureMaps maps(tensor, true);
        QCOMPARE(maps.count(), 2);
        QCOMPARE(maps.summaryOfMap(0).nans, 0);
        QCOMPARE(maps.picture(1, 8).pixelColor(7, 1), Qt::magenta);
        QCOMPARE(FeatureMaps(tensor, false).count(), 64);
        QCOMPARE(FeatureMaps(Tensor::splat(1, {1, 1000}), false).count(), 0);
    }
};

QTEST_MAIN(RunTest)
#include "run_test.moc"
