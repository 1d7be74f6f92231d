// A report as A4 pages. Qt's rich text sets the words; a long figure is cut into columns.
#include "base/version.h"
#include "render/picture.h"
#include "render/theme.h"
#include "report/formats.h"
#include "report/markup.h"

#include <QAbstractTextDocumentLayout>
#include <QBuffer>
#include <QPainter>
#include <QPdfWriter>
#include <QTextBlock>
#include <QTextDocument>
#include <QTextTable>

#include <cmath>

namespace opscope::report {
namespace {

// Lengths are in the pixels of CSS and of the picture.
constexpr int pixelsPerInch = 96;
constexpr double footerHeight = 28;
constexpr double figureTitleHeight = 32;
constexpr double columnGap = 10;
constexpr double bestScale = 0.6;
constexpr double readableScale = 0.4;
constexpr int maxFigurePages = 6;

constexpr const char* printStyle = R"(
h1 { font-size: 20px; margin: 0; }
h2 { font-size: 15px; margin: 20px 0 6px 0; }
h3 { font-size: 12px; margin: 0; }
p { margin: 3px 0; }
code { font-family: monospace; font-size: 10px; }
.subtitle { margin-bottom: 10px; }
.callout { margin: 6px 0 0 0; }
.data, .facts { margin: 0 0 14px 0; }
.data th, .data td { padding: 3px 5px; font-size: 10px; }
.facts td { padding: 2px 14px 2px 0; }
.name { white-space: nowrap; }
)";

QString printColourRules() {
    const Theme& theme = lightTheme();
    QString rules = fill(".subtitle, .name, th { color: %1; }\n"
                         ".data th { border-bottom: 1px solid %1; }\n"
                         ".data td { border-bottom: 1px solid %2; }\n",
                         theme.faintText.name(), theme.frameFill.name());
    for (const Status status : allStatuses)
        rules += fill(".%1 { background-color: %2; color: %3; }\n", classOf(status), theme.of(status).fill.name(),
                      theme.of(status).text.name());
    return rules;
}

QString richTextBox(Status status, const QString& content) {
    return fill(R"(<table class="callout" width="100%" cellspacing="0"><tr><td width="4" bgcolor="%1"></td>)"
                R"(<td bgcolor="%2" style="padding: 6px 9px">%3</td></tr></table>)",
                lightTheme().of(status).strong.name(), lightTheme().background.name(), content);
}

QFont fontOf(int pixels, QFont::Weight weight = QFont::Normal) {
    QFont font("sans-serif");
    font.setPixelSize(pixels);
    font.setWeight(weight);
    return font;
}

/// Moves a callout that a page's end would cut, and a heading that it would strand, to the next page.
void keepTogether(QTextDocument& document) {
    const double pageHeight = document.pageSize().height();
    const QAbstractTextDocumentLayout& layout = *document.documentLayout();
    const auto pageAt = [&](double y) { return static_cast<int>(y / pageHeight); };
    for (auto part = document.rootFrame()->begin(); !part.atEnd(); ++part) {
        if (auto* table = qobject_cast<QTextTable*>(part.currentFrame()); table && table->rows() == 1) {
            const QRectF box = layout.frameBoundingRect(table);
            if (pageAt(box.top()) == pageAt(box.bottom()) || box.height() > pageHeight / 2)
                continue;
            QTextTableFormat format = table->format();
            format.setPageBreakPolicy(QTextFormat::PageBreak_AlwaysBefore);
            table->setFormat(format);
        } else if (const QTextBlock block = part.currentBlock(); block.blockFormat().headingLevel() == 2) {
            const double top = layout.blockBoundingRect(block).top();
            if (pageAt(top) == pageAt(top + pageHeight / 10))
                continue;
            QTextBlockFormat format;
            format.setPageBreakPolicy(QTextFormat::PageBreak_AlwaysBefore);
            QTextCursor(block).mergeBlockFormat(format);
        }
    }
}

class Pages {
public:
    Pages(QPdfWriter& writer, QString title)
        : m_writer(writer), m_painter(&writer), m_title(std::move(title)),
          m_body(writer.width(), writer.height() - footerHeight) {}

    void addText(const QString& html) {
        QTextDocument document;
        document.documentLayout()->setPaintDevice(&m_writer);
        document.setDefaultFont(fontOf(11));
        document.setDefaultStyleSheet(printStyle + printColourRules());
        document.setDocumentMargin(0);
        document.setHtml(html);
        document.setPageSize(m_body);
        keepTogether(document);
        for (int page = 0; page < document.pageCount(); ++page) {
            startPage();
            QAbstractTextDocumentLayout::PaintContext context;
            context.clip = QRectF(QPointF(0, page * m_body.height()), m_body);
            context.palette.setColor(QPalette::Text, lightTheme().text); // Whatever the desktop's theme.
            m_painter.save();
            m_painter.translate(-context.clip.topLeft());
            m_painter.setClipRect(context.clip);
            document.documentLayout()->draw(&m_painter, context);
            m_painter.restore();
        }
    }

    void addFigure(const Figure& figure) {
        const QSizeF size = figure.picture->size();
        const double height = m_body.height() - figureTitleHeight;
        const auto columnsAt = [&](double scale) {
            return std::max(1, static_cast<int>((m_body.width() + columnGap) / (size.width() * scale + columnGap)));
        };
        const auto pagesAt = [&](double scale) { return std::ceil(size.height() * scale / height / columnsAt(scale)); };
        // The largest scale that takes no more pages than the smallest readable one.
        const double pages = std::min<double>(pagesAt(readableScale), maxFigurePages);
        double scale = std::min(bestScale, m_body.width() / size.width());
        while (pagesAt(scale) > pages)
            scale *= 0.99;

        const int columns = columnsAt(scale);
        for (int slice = 0; slice * height < size.height() * scale; ++slice) {
            if (slice % columns == 0)
                startFigurePage(figure.heading);
            const QRectF source = QRectF(0, slice * height / scale, size.width(), height / scale) & QRectF({}, size);
            const QPointF corner((slice % columns) * (size.width() * scale + columnGap), figureTitleHeight);
            figure.picture->paint(m_painter, QRectF(corner, source.size() * scale), source);
        }
    }

private:
    void startPage() {
        if (m_count++ > 0)
            m_writer.newPage();
        const QRectF footer(0, m_body.height(), m_body.width(), footerHeight);
        m_painter.setFont(fontOf(9));
        m_painter.setPen(lightTheme().faintText);
        m_painter.drawText(footer, Qt::AlignLeft | Qt::AlignBottom,
                           m_painter.fontMetrics().elidedText(m_title, Qt::ElideMiddle, qRound(footer.width() * 0.9)));
        m_painter.drawText(footer, Qt::AlignRight | Qt::AlignBottom, QString::number(m_count));
    }

    void startFigurePage(const QString& heading) {
        startPage();
        m_painter.setFont(fontOf(15, QFont::Bold));
        m_painter.setPen(lightTheme().text);
        m_painter.drawText(QRectF(0, 0, m_body.width(), figureTitleHeight), Qt::AlignTop, heading);
    }

    QPdfWriter& m_writer;
    QPainter m_painter;
    QString m_title;
    QSizeF m_body;
    int m_count = 0;
};

void paintReport(const Report& report, QPdfWriter& writer) {
    Pages pages(writer, printable(report.title));
    QString html = titleHtml(report);
    for (const Block& block : report.blocks) {
        const auto* callout = std::get_if<Callout>(&block);
        html += callout ? richTextBox(callout->status, htmlOf(block)) : htmlOf(block);
        if (const auto* figure = std::get_if<Figure>(&block)) {
            pages.addText(std::exchange(html, {}));
            pages.addFigure(*figure);
        }
    }
    if (!html.isEmpty())
        pages.addText(html);
}

} // namespace

QByteArray writePdf(const Report& report) {
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    QPdfWriter writer(&buffer);
    writer.setTitle(printable(report.title));
    writer.setCreator(fill("Opscope %1", opscopeVersion()));
    writer.setResolution(pixelsPerInch);
    writer.setPageLayout({QPageSize(QPageSize::A4), QPageLayout::Portrait, {18, 16, 18, 12}, QPageLayout::Millimeter});
    paintReport(report, writer);
    return buffer.data();
}

} // namespace opscope::report
