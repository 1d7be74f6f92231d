// The painted picture, and the files that it is written to.
#include "base/error.h"
#include "common/environment.h"
#include "drawn_models.h"
#include "render/cards.h"
#include "render/painting.h"
#include "render/picture.h"
#include "render/theme.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QPainter>
#include <QSvgRenderer>
#include <QTemporaryDir>
#include <QTest>
#include <QXmlStreamReader>

using namespace opscope;
using namespace opscope::testing;

namespace {

int pixelsOf(const QImage& image, const QColor& colour) {
    int count = 0;
    for (int y = 0; y < image.height(); ++y) {
        const auto* line = reinterpret_cast<const QRgb*>(image.constScanLine(y));
        count += std::count(line, line + image.width(), colour.rgb());
    }
    return count;
}

QStringList svgTexts(const QByteArray& svg) {
    QStringList texts;
    QXmlStreamReader reader(svg);
    while (!reader.atEnd()) {
        if (reader.readNext() == QXmlStreamReader::StartElement && reader.name() == u"text")
            texts << reader.readElementText();
    }
    return reader.hasError() ? QStringList() : texts;
}

QRectF rectOf(const QJsonValue& box) {
    return {box["x"].toDouble(), box["y"].toDouble(), box["width"].toDouble(), box["height"].toDouble()};
}

} // namespace

class PictureTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;
    std::shared_ptr<const Document> m_small = documentOf(blocks(2));
    /// Over 100,000 pixels long.
    std::shared_ptr<const Document> m_long = documentOf(blocks(900));
    std::shared_ptr<const Scene> m_longScene =
        makeScene(*m_long, makeOutline(m_long->source, mainGraph), {}, {.isFlat = true});

private slots:
    void oneRefusedNodeShowsAtAnyZoom_data() {
        QTest::addColumn<double>("zoom");
        QTest::addColumn<bool>("isDark");
        for (const double zoom : {2.0, 1.0, 0.4, 0.1, 0.002}) {
            QTest::addRow("%g light", zoom) << zoom << false;
            QTest::addRow("%g dark", zoom) << zoom << true;
        }
    }

    void oneRefusedNodeShowsAtAnyZoom() {
        QFETCH(double, zoom);
        QFETCH(bool, isDark);
        const Theme& theme = isDark ? darkTheme() : lightTheme();
        const auto scene = m_longScene;
        const QPointF middle =
            scene->rectOf({Item::Kind::Node, nodeNamed(*m_long->source, "block800/tanh").node}).center();
        const auto redPixels = [&](const Assessment& assessment) {
            QImage image(300, 300, QImage::Format_RGB32);
            image.fill(theme.background);
            QPainter painter(&image);
            paintScene(painter,
                       {*scene,
                        *makeColouring(*scene->outline, verdictOverlay(*m_long, &assessment, mainGraph), &assessment),
                        theme},
                       {middle - QPointF(150, 150) / zoom, QSizeF(300, 300) / zoom}, zoom);
            painter.end();
            return pixelsOf(image, theme.of(Status::Unsupported).strong);
        };
        QVERIFY(redPixels(*verdictsOf(*m_long, {{"block800/tanh", refused()}})) >= 40);
        QCOMPARE(redPixels(*verdictsOf(*m_long)), 0);
    }

    void linesFillWholePixels_data() {
        QTest::addColumn<double>("ratio");
        for (const double ratio : {1.0, 1.5, 2.0})
            QTest::addRow("%g", ratio) << ratio;
    }

    void linesFillWholePixels() {
        QFETCH(double, ratio);
        const Theme& theme = lightTheme();
        const auto scene = makeScene(*m_small, makeOutline(m_small->source, mainGraph), {}, {.isFlat = true});
        QImage image(QSize(200, 200) * ratio, QImage::Format_RGB32);
        image.setDevicePixelRatio(ratio);
        image.fill(theme.background);
        QPainter painter(&image);
        const QRectF card = scene->rectOf({Item::Kind::Node, 0});
        const QPointF corner = card.topLeft() - QPointF(20.3, 20.7);
        paintScene(painter, {*scene, *makeColouring(*scene->outline, {}, nullptr), theme}, {corner, QSizeF(200, 200)},
                   1);
        painter.end();
        // Across the card's left side there is the background, the outline and the fill, and no blend of them.
        const QImage cut = image.copy(QRect(QPoint(17, 31) * ratio, QSize(7 * ratio, 1)));
        QVERIFY(pixelsOf(cut, theme.plain.line) > 0);
        QCOMPARE(pixelsOf(cut, theme.background) + pixelsOf(cut, theme.plain.line) + pixelsOf(cut, theme.plain.fill),
                 cut.width());
    }

    void svgHoldsAModelsWordsAsText() {
        Model model = modelOf(blocks(1));
        model.main().values[model.main().inputs[0]].name = "<script>&\"\x01]]>";
        const auto document = documentOf(model);
        const QByteArray svg = Picture(*document, *verdictsOf(*document)).svg();
        const QStringList texts = svgTexts(svg);
        for (const char* text : {"<script>&\"\\x01]]>", "Relu", "1×8"})
            QVERIFY2(texts.contains(text), text);
        QVERIFY(texts.contains(statusText(Status::Unsupported)));
        QVERIFY(!svg.contains("<script"));
    }

    void aLongSvgIsWholeAndExactToItsEnd() {
        const Picture picture(*m_long, *verdictsOf(*m_long, {{"block899/add", refused()}}), {.isFlat = true});
        QVERIFY(picture.size().height() > 100'000);
        const QByteArray svg = picture.svg();
        QVERIFY(svgTexts(svg).count("Tanh") >= 900);

        const QRectF end(0, picture.size().height() - 200, picture.size().width(), 200);
        QImage image(end.size().toSize(), QImage::Format_RGB32);
        QPainter painter(&image);
        picture.paint(painter, image.rect(), end);
        const int painted = pixelsOf(image, lightTheme().of(Status::Unsupported).fill);
        image.fill(Qt::white);
        QSvgRenderer renderer(svg);
        renderer.setViewBox(end);
        renderer.render(&painter);
        QVERIFY(painted > 300);
        QVERIFY(std::abs(pixelsOf(image, lightTheme().of(Status::Unsupported).fill) - painted) < painted / 4);
    }

    void aSmallPngIsDoubled() {
        const Picture picture(*m_small, *verdictsOf(*m_small), {.isDark = true});
        QCOMPARE(picture.save(m_folder.filePath("图.png"), "png"), "");
        const QImage image(m_folder.filePath("图.png"));
        QCOMPARE(image.size(), (picture.size() * 2).toSize());
        QCOMPARE(image.pixel(0, 0), darkTheme().background.rgb());
    }

    void aLongPictureIsCutIntoStripsOrPages() {
        const auto document = documentOf(blocks(520));
        const Picture picture(*document, *verdictsOf(*document, {{"block519/add", refused()}}), {.isFlat = true});
        QVERIFY(picture.save(m_folder.filePath("long.png"), "png").contains("strips"));
        const QImage image(m_folder.filePath("long.png"));
        QVERIFY(image.height() < 32'768);
        const QImage lastCorner =
            image.copy(image.width() - picture.size().width(), image.height() - 200, picture.size().width(), 200);
        QVERIFY(pixelsOf(lastCorner, lightTheme().of(Status::Unsupported).fill) > 300);

        const int pages = std::ceil(picture.size().height() / (200 * 96));
        QVERIFY(picture.save(m_folder.filePath("long.pdf"), "pdf").contains(QString("%1 pages").arg(pages)));
        QCOMPARE(fileContent(m_folder.filePath("long.pdf")).count("/Type /Page\n"), pages);
    }

    void jsonJoinsBoxesByEdgesThatTouchThem() {
        const QString path = m_folder.filePath("graph.json");
        Picture(*m_small, *verdictsOf(*m_small, {{"block0/tanh", refused()}}), {.isHorizontal = true})
            .save(path, "json");
        const QJsonDocument json = QJsonDocument::fromJson(fileContent(path));
        const QJsonArray nodes = json["nodes"].toArray();
        const QJsonArray edges = json["edges"].toArray();
        QCOMPARE(nodes.size(), 8);
        QCOMPARE(edges.size(), 9);
        QCOMPARE(json["frames"].toArray().size(), 2);
        QCOMPARE(nodes[2]["name"].toString(), "block0/tanh");
        QCOMPARE(nodes[2]["status"].toString(), "unsupported");
        for (const QJsonValue edge : edges) {
            const QJsonArray points = edge["points"].toArray();
            const QRectF from = rectOf(nodes[edge["from"].toInt()]);
            const QRectF to = rectOf(nodes[edge["to"].toInt()]);
            QVERIFY(from.right() < to.left());
            QVERIFY(from.contains(points.first()[0].toDouble(), points.first()[1].toDouble()));
            QVERIFY(to.contains(points.last()[0].toDouble(), points.last()[1].toDouble()));
        }
    }

    void anEmptyGraphIsWrittenToo() {
        const auto document = documentOf(Model{.opsets = {{"", 18}}});
        for (const char* format : {"svg", "png", "pdf", "json"}) {
            Picture(*document, *verdictsOf(*document)).save(m_folder.filePath(format), format);
            QVERIFY(!fileContent(m_folder.filePath(format)).isEmpty());
        }
    }

    void aFailedSaveKeepsTheOlderFile() {
        const Picture picture(*m_small, *verdictsOf(*m_small));
        const QString path = m_folder.filePath("kept.svg");
        picture.save(path, "svg");
        QVERIFY_THROWS_EXCEPTION(Error, picture.save(path, "gif"));
        const Progress cancelled;
        cancelled.cancel();
        QVERIFY_THROWS_EXCEPTION(Cancelled, picture.save(path, "svg", cancelled));
        QCOMPARE(fileContent(path), picture.svg());
        QVERIFY_THROWS_EXCEPTION(Error, picture.save(m_folder.filePath("no/such/folder.png"), "png"));
    }
};

QTEST_MAIN(PictureTest)
#include "picture_test.moc"
