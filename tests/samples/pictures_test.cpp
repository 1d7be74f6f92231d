// Pictures as data: finding them, decoding them, and what the options make of them.
#include "common/environment.h"
#include "common/replace_file.h"
#include "scratch.h"

#include <QImage>
#include <QTest>

using namespace opscope;
using namespace opscope::testing;

namespace {

QImage plainImage(QColor colour, QImage::Format format = QImage::Format_RGB32, QSize size = {2, 2}) {
    QImage image(size, format);
    image.fill(colour);
    return image;
}

/// Grey, with the number of its column times ten in each pixel.
QImage ramp(int width, int height) {
    QImage image(width, height, QImage::Format_Grayscale8);
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x)
            image.scanLine(y)[x] = 10 * x + 10;
    }
    return image;
}

/// From "resize=pad|mean=0.5".
Preprocessing optionsOf(const QString& text) {
    PreprocessingTexts texts;
    for (const QString& each : text.split('|', Qt::SkipEmptyParts))
        texts[each.section('=', 0, 0).toStdString()] = each.section('=', 1);
    return parsePreprocessing(texts);
}

Tensor fed(const QImage& image, const QString& type, const QString& options = {}) {
    const Scratch here;
    image.save(here.path("p.png"));
    return DataSet(*here.identity(type), {here.path("p.png"), optionsOf(options)}).sample(0).at(0);
}

bool areNear(const Floats& found, const Floats& wanted, float tolerance = 1e-4F) {
    const bool areSo =
        std::ranges::equal(found, wanted, [&](float a, float b) { return std::abs(a - b) <= tolerance; });
    if (!areSo)
        qWarning() << found;
    return areSo;
}

} // namespace

class PicturesTest : public QObject {
    Q_OBJECT

private slots:
    void scalesTheNumbers_data() {
        QTest::addColumn<QString>("type");
        QTest::addColumn<QString>("options");
        QTest::addColumn<Floats>("wanted");
        const auto row = [](const char* type, const char* options, const Floats& wanted) {
            QTest::addRow("%s %s", type, options) << type << options << wanted;
        };
        row("float[1, 3, 1, 1]", "", {0.515F / 0.229F, -0.256F / 0.224F, -0.406F / 0.225F});
        row("float[1, 3, 1, 1]", "channels=BGR", {-0.406F / 0.225F, -0.256F / 0.224F, 0.515F / 0.229F});
        row("float[1, 3, 1, 2]", "range=0,1", {1, 1, 0.2F, 0.2F, 0, 0});
        row("float[1, 1, 2, 3]", "range=-1,1", {1, -0.6F, -1, 1, -0.6F, -1});
        row("float[3, 1, 1]", "mean=0.5|std=0.25", {2, -1.2F, -2});
        row("float[1, 3, 1, 1]", "mean=104, 117, 123|channels=bgr", {-104, -66, 132});
        row("float[1, 3, 1, 3]", "range=0..255|layout=NHWC", {255, 51, 0, 255, 51, 0, 255, 51, 0});
        row("float[1, 1, 1, 1]", "", {0.299F + 0.587F * 0.2F});
        row("float16[1, 4, 1, 1]", "range=0-255", {255, 51, 0, 255});
        row("uint8[1, 1, 1, 3]", "", {255, 51, 0});
        row("int8[1, 1, 1, 3]", "", {127, -77, -128});
    }

    void scalesTheNumbers() {
        QFETCH(QString, type);
        QFETCH(QString, options);
        QFETCH(Floats, wanted);
        QVERIFY(areNear(fed(plainImage({255, 51, 0}), type, options).floats(), wanted));
    }

    void resizesAndCrops() {
        QCOMPARE(fed(ramp(6, 2), "uint8[1, 1, 2, 2]").ints(), (Dims{30, 40, 30, 40}));
        QCOMPARE(fed(ramp(4, 2), "uint8[1, 1, 2, 2]", "resize=stretch").ints(), (Dims{15, 35, 15, 35}));
        QCOMPARE(fed(ramp(2, 4), "uint8[1, 1, 4, 4]", "resize=pad").reshaped({16}).ints(),
                 (Dims{0, 10, 20, 0, 0, 10, 20, 0, 0, 10, 20, 0, 0, 10, 20, 0}));
        QCOMPARE(fed(ramp(16, 8), "uint8[1, 1, 1, 2]", "resize=4").ints(), (Dims{75, 95}));
        QCOMPARE(fed(ramp(7, 5), "uint8[N, 1, H, W]").dims(), (Dims{1, 1, 5, 7}));
        QCOMPARE(fed(ramp(8, 4), "uint8[N, H, W, 3]", "crop=6x2").dims(), (Dims{1, 2, 6, 3}));
        QCOMPARE(fed(ramp(8, 4), "uint8[N, 3, 2, W]").dims(), (Dims{1, 3, 2, 4}));
        QVERIFY(errorOf([] {
                    fed(ramp(3, 2), "uint8[1, 1, 5, 6]", "resize=none");
                }).contains("p.png would be 3×2 pixels, which does not fit the 6×5"));
        QVERIFY(errorOf([] { fed(ramp(3, 2), "uint8[1, 1, 5, 6]", "crop=2"); }).contains("takes pictures of 6×5"));
        QVERIFY(errorOf([] { fed(ramp(3, 2), "float[1, 784]"); }).contains("takes no pictures"));
        QVERIFY(errorOf([] { fed(ramp(3, 2), "uint8[1, 1, 2, 2]", "range=-1,1"); }).contains("cannot hold"));
    }

    void keepsDepthAndDropsAlpha() {
        const QColor deep = QColor::fromRgba64(1000, 1000, 1000);
        for (const QImage::Format format : {QImage::Format_Grayscale16, QImage::Format_RGBX64}) {
            QImage image(4, 4, format);
            std::fill_n(reinterpret_cast<uint16_t*>(image.bits()), image.sizeInBytes() / 2, deep.rgba64().red());
            QVERIFY(areNear(fed(image, "float[1, 3, 1, 1]", "range=0,65535").floats(), {1000, 1000, 1000}, 1.5F));
        }
        const QImage clear = plainImage({200, 100, 50, 0}, QImage::Format_ARGB32);
        QCOMPARE(fed(clear, "uint8[1, 3, 1, 1]").ints(), (Dims{200, 100, 50}));
        QCOMPARE(fed(plainImage({200, 100, 50}).convertToFormat(QImage::Format_Indexed8), "uint8[1, 3, 1, 1]").ints(),
                 (Dims{200, 100, 50}));
    }

    void turnsAPhotographUpright() {
        const Scratch here;
        QVERIFY(ramp(16, 8).save(here.path("p.jpg"), "jpeg", 100));
        // An EXIF block whose one tag says that the top is at the left.
        const QByteArray exif =
            QByteArray::fromHex("ffe10022 457869660000 4d4d002a00000008 0001 011200030000000100060000 00000000");
        replaceFile(here.path("IMG.JPG"), fileContent(here.path("p.jpg")).insert(2, exif));
        replaceFile(here.path("cut.jpg"), fileContent(here.path("IMG.JPG")).chopped(6));
        QVERIFY(errorOf([&] {
                    DataSet(*here.identity("uint8[N, 1, H, W]"), {here.path("cut.jpg")}).sample(0);
                }).contains("cut.jpg: the file is cut off"));
        const Tensor upright = DataSet(*here.identity("uint8[N, 1, H, W]"), {here.path("IMG.JPG")}).sample(0).at(0);
        QCOMPARE(upright.dims(), (Dims{1, 1, 16, 8}));
        QVERIFY(areNear({upright.floats().front(), upright.floats().back()}, {10, 160}, 3));
    }

    void findsPicturesInANaturalOrder() {
        const Scratch here;
        const QStringList names = {"cat/2.png", "cat/10.PNG", "cat 2/1.png", "Dog/really-png.jpg", "猫.bmp"};
        for (const QString& name : names)
            QVERIFY(plainImage(Qt::red).save(here.path("d/" + name), "png"));
        for (const char* stray : {".DS_Store", "cat/._2.png", ".ipynb_checkpoints/a.png", "labels.txt", "labels.npy"})
            replaceFile(here.path("d/" + QString(stray)), "stray");
        const DataSet data(*here.identity("float[2, 3, 2, 2]"), {here.path("d/")});
        QCOMPARE(data.itemCount(), 5U);
        QCOMPARE(data.nameOf(0), "cat/2.png … cat/10.PNG");
        QCOMPARE(data.nameOf(1), "cat 2/1.png … Dog/really-png.jpg");
        QCOMPARE(data.nameOf(2), "猫.bmp");
        for (size_t index = 0; index < data.size(); ++index)
            QCOMPARE(data.sample(index).at(0).dims(), (Dims{2, 3, 2, 2}));
        QVERIFY(data.notes().front().contains("passed over: 2, such as labels.npy"));
        QVERIFY(data.description().contains("RGB, NCHW, float32; range 0 to 1, mean 0.485,0.456,0.406"));

        replaceFile(here.path("d/cat/2.png"), "no picture");
        QVERIFY(errorOf([&] { data.sample(0); }).contains("cat/2.png"));
    }

    void readsOptionsAsPeopleTypeThem() {
        const std::vector<double> mean = {0.485, 0.456, 0.406};
        for (const char* text : {"0.485,0.456,0.406", " [0.485, 0.456, 0.406] ", "(.485 .456 .406)",
                                 "0.485，0.456，0.406", "0.485; 0.456; 0.406;", "4.85e-1,0.456,0.406"})
            QCOMPARE(parsePreprocessing({{"mean", text}}).mean, mean);
        for (const char* text : {"-1,1", "−1 to 1", "[-1, 1]", "-1..1", "-1:1", "-1.0-1.0"})
            QCOMPARE(parsePreprocessing({{"range", text}}).range, (std::vector<double>{-1, 1}));
        QCOMPARE(optionsOf("crop=640 X 480").crop, (PictureSize{640, 480}));
        QCOMPARE(optionsOf("resize=(224, 224)").resize, Preprocessing::Resize::Stretch);
        QCOMPARE(optionsOf("mean=0, 0, 0").mean, std::vector<double>(3));
        for (const char* text : {"mean=0,5", "mean=0,485 0,456 0,406", "mean=nan", "std=0", "range=1", "range=1,1",
                                 "crop=0.875", "crop=480,640", "resize=0", "resize=big", "channels=gbr", "layout=x"})
            QVERIFY2(errorOf([&] { optionsOf(text); }).contains(QString(text).section('=', 1)), text);
    }
};

QTEST_GUILESS_MAIN(PicturesTest)
#include "pictures_test.moc"
