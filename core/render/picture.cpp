#include "render/picture.h"

#include "base/error.h"
#include "ops/document.h"
#include "render/painting.h"
#include "render/theme.h"

#include <QBuffer>
#include <QImageWriter>
#include <QPaintEngine>
#include <QPainter>
#include <QPdfWriter>
#include <QSvgGenerator>

#include <cmath>

namespace opscope {
namespace {

using metrics::margin;

constexpr int pixelsPerInch = 96;
constexpr double leastLegendWidth = 340;
/// QSvgGenerator writes six digits, so each part of this size has its own origin.
constexpr double svgPart = 50'000;
/// PDF readers show pages of up to 200 inches.
constexpr double pdfPage = 200 * pixelsPerInch;
/// QPainter's limit for an image is 32,767.
constexpr double pngSide = 32'000;
/// Viewers that are built on Qt refuse an image of over 128 MiB.
constexpr double pngPixels = 32e6;
/// Twice the size, for dense screens and for print, while the file stays small.
constexpr double pngDoubledPixels = 16e6;

/// Row by row.
std::vector<QRectF> partsOf(const QSizeF& whole, const QSizeF& part) {
    std::vector<QRectF> parts;
    for (int row = 0; row * part.height() < whole.height(); ++row) {
        for (int column = 0; column * part.width() < whole.width(); ++column) {
            const QPointF corner(column * part.width(), row * part.height());
            parts.push_back(QRectF(corner, part).intersected({QPointF(), whole}));
        }
    }
    return parts;
}

/// The length of each of the fewest equal parts that are no longer than `most`.
double evenPart(double length, double most) {
    return std::ceil(length / std::ceil(length / most));
}

/// A picture that would be unreadable in one strip is cut into several, which lie side by side.
double pngScale(const QSizeF& size) {
    const double area = size.width() * size.height();
    const double longSide = std::max(size.width(), size.height());
    if (area * 4 <= pngDoubledPixels && longSide * 2 <= pngSide)
        return 2;
    const double byArea = std::min(1.0, std::sqrt(pngPixels / area));
    const double bySide = pngSide / longSide;
    return bySide >= metrics::smallTextZoom ? std::min(byArea, bySide) : byArea;
}

} // namespace

Picture::Picture(const Document& document, const Assessment& assessment, const PictureOptions& options,
                 const Progress& progress)
    : m_scene(makeScene(document, makeOutline(document.source, mainGraph, progress), {},
                        {.isHorizontal = options.isHorizontal, .isFlat = options.isFlat}, progress)),
      m_colouring(makeColouring(*m_scene->outline, verdictOverlay(document, &assessment, m_scene->outline->graphId),
                                &assessment)),
      m_theme(options.isDark ? &darkTheme() : &lightTheme()) {}

Picture::Picture(std::shared_ptr<const Scene> scene, std::shared_ptr<const Colouring> colouring, const Theme& theme)
    : m_scene(std::move(scene)), m_colouring(std::move(colouring)), m_theme(&theme) {}

QSizeF Picture::legendRoom() const {
    const QSizeF legend = legendSize(*m_colouring, std::max(m_scene->layout.size.width(), leastLegendWidth));
    return legend.isEmpty() ? legend : legend + QSizeF(0, margin);
}

QSizeF Picture::size() const {
    const QSizeF graph = m_scene->layout.size.expandedTo({0, 0});
    const QSizeF legend = legendRoom();
    return {std::ceil(std::max(graph.width(), legend.width()) + 2 * margin),
            std::ceil(graph.height() + legend.height() + 2 * margin)};
}

QPointF Picture::graphCorner() const {
    return {std::round((size().width() - m_scene->layout.size.width()) / 2), margin + legendRoom().height()};
}

PicturePlace Picture::placeOf(NodeRef node) const {
    const Outline& outline = *m_scene->outline;
    while (node.isValid() && node.graph != outline.graphId)
        node = outline.model->graphs[node.graph].parent;
    const BoxId box = node.isValid() ? m_scene->boxOf({Item::Kind::Node, node.node}) : noId;
    return box == noId ? PicturePlace() : PicturePlace{box, m_scene->layout.boxes[box].translated(graphCorner())};
}

QRectF Picture::start() const {
    if (m_scene->boxes.empty())
        return {};
    return m_scene->layout.boxes[std::max(m_scene->firstComputing, 0)].translated(graphCorner());
}

void Picture::paint(QPainter& painter, const QRectF& target, const QRectF& source) const {
    const QRectF part = source.isNull() ? QRectF(QPointF(), size()) : source;
    const QSizeF legend = legendRoom();
    const double scale = target.width() / part.width();
    // A vector format keeps all its detail, since its reader can zoom in.
    const double zoom = painter.paintEngine()->type() == QPaintEngine::Raster ? scale : 1;

    painter.save();
    painter.translate(target.topLeft());
    painter.setClipRect(QRectF(QPointF(), target.size()), Qt::IntersectClip);
    painter.fillRect(QRectF(QPointF(), target.size()), m_theme->background);
    painter.scale(scale / zoom, target.height() / part.height() / zoom);
    paintScene(painter, {*m_scene, *m_colouring, *m_theme}, part.translated(-graphCorner()), zoom);
    painter.scale(zoom, zoom);
    if (const QRectF rect(margin, margin, legend.width(), legend.height() - margin); rect.intersects(part))
        paintLegend(painter, *m_colouring, *m_theme, rect.translated(-part.topLeft()));
    painter.restore();
}

void Picture::writeSvg(QIODevice& device, const Progress& progress) const {
    QSvgGenerator generator;
    generator.setOutputDevice(&device);
    generator.setResolution(pixelsPerInch);
    generator.setSize(size().toSize());
    generator.setViewBox(QRectF(QPointF(), size()));
    generator.setTitle(Text::tr("Graph"));
    generator.setDescription(Text::tr("Drawn by Opscope"));
    QPainter painter(&generator);
    for (const QRectF& part : partsOf(size(), {svgPart, svgPart})) {
        progress.throwIfCancelled();
        paint(painter, part, part);
    }
}

QString Picture::writePdf(QIODevice& device, const Progress& progress) const {
    const QSizeF page(evenPart(size().width(), pdfPage), evenPart(size().height(), pdfPage));
    const std::vector<QRectF> parts = partsOf(size(), page);
    QPdfWriter writer(&device);
    writer.setCreator(QStringLiteral("Opscope"));
    writer.setResolution(pixelsPerInch);
    writer.setPageSize(QPageSize(page / pixelsPerInch, QPageSize::Inch, {}, QPageSize::ExactMatch));
    writer.setPageMargins({});
    QPainter painter(&writer);
    for (const QRectF& part : parts) {
        progress.throwIfCancelled();
        if (&part != parts.data())
            writer.newPage();
        paint(painter, {QPointF(), part.size()}, part);
    }
    return parts.size() == 1
               ? QString()
               : fill(Text::tr("The picture is larger than a PDF page can be, so it takes %1 pages."), parts.size());
}

QString Picture::writePng(QIODevice& device, const Progress& progress) const {
    const QSizeF whole = size();
    const double scale = pngScale(whole);
    const bool isTall = whole.height() > whole.width();
    const double most = pngSide / scale + 1;
    const QSizeF strip(evenPart(whole.width(), most), evenPart(whole.height(), most));
    const std::vector<QRectF> parts = partsOf(whole, strip);
    const QSize cell = (strip * scale).toSize().expandedTo({1, 1});
    const QPoint step = isTall ? QPoint(cell.width(), 0) : QPoint(0, cell.height());
    const QPoint lastCorner = step * static_cast<int>(parts.size() - 1);

    QImage image(cell + QSize(lastCorner.x(), lastCorner.y()), QImage::Format_RGB32);
    if (image.isNull())
        throw std::bad_alloc();
    image.fill(m_theme->background);
    QPainter painter(&image);
    for (int index = 0; index < std::ssize(parts); ++index) {
        progress.throwIfCancelled();
        paint(painter, {step * index, parts[index].size() * scale}, parts[index]);
    }
    painter.end();
    if (QImageWriter writer(&device, "png"); !writer.write(image))
        throw Error(Text::tr("The picture could not be written: %1"), writer.errorString());

    QStringList notes;
    if (scale < 1)
        notes << fill(Text::tr("The picture was scaled to %1% to fit a PNG file."), qRound(scale * 100));
    if (parts.size() > 1)
        notes << fill(Text::tr("The graph is cut into %1 strips that lie side by side."), parts.size());
    if (scale < metrics::smallTextZoom)
        notes << Text::tr("Text is left out at that size; SVG and PDF keep all of it.");
    return notes.join(u' ');
}

QByteArray Picture::svg() const {
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    writeSvg(buffer, {});
    return buffer.data();
}

QString Picture::save(const QString& path, const QString& format, const Progress& progress,
                      OutputTransaction output) const {
    if (!QStringList{"svg", "png", "pdf", "json"}.contains(format))
        throw Error(Text::tr("A picture can be written as svg, png, pdf or json, not as `%1`."), format);
    QString note;
    output.write({path, format}, [&](QIODevice& device) {
        if (format == "svg")
            writeSvg(device, progress);
        else if (format == "png")
            note = writePng(device, progress);
        else if (format == "pdf")
            note = writePdf(device, progress);
        else
            writeJson(device);
    });
    output.commit();
    return note;
}

} // namespace opscope
