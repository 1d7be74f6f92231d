// What the painters of frames, edges and cards share at a zoom where text can be read.
#pragma once

#include "render/painting.h"

#include <QColor>

#include <map>

namespace opscope {

/// Gathers text by style and colour, since a change of either costs more than a line, above all in an SVG file.
class TextBatch {
public:
    /// `start` is the middle of the line's left end.
    void add(QPointF start, const QString& text, TextStyle style, const QColor& colour);
    void paint(QPainter& painter) const;

private:
    std::map<std::pair<TextStyle, QRgb>, std::vector<std::pair<QPointF, QString>>> m_lines;
};

/// The painter is scaled by the zoom, but positions are taken from the area's corner here: they run into millions,
/// where neither the rasteriser nor an SVG file's six digits keep a fraction of a pixel.
struct PaintPass {
    QPainter& painter;
    const Subject& subject;
    QRectF area;
    double zoom = 1;
    /// Device pixels for each of the scene's, or 0 for a vector format.
    double grid = 0;
    TextBatch texts;

    bool showsSmallText() const;
    /// What may be seen, with room for outlines and halos.
    QRectF reach() const;
    /// One pixel at 100%, but a whole number of the device's, so that straight lines are sharp.
    double lineWidth() const;
    /// Relative to the area, and moved to where a line of that width fills whole pixels.
    QPointF place(QPointF point) const;
    QRectF place(const QRectF& rect) const { return {place(rect.topLeft()), place(rect.bottomRight())}; }
};

void paintFrames(PaintPass& pass);
void paintEdges(PaintPass& pass, const std::vector<BoxId>& boxes);
void paintCards(PaintPass& pass, std::vector<BoxId> boxes);

/// The part of a line that may lie in `area`. A slanted line is left whole.
QLineF clipped(const QLineF& line, const QRectF& area);
/// A plus, or else a minus.
void paintToggle(PaintPass& pass, const QRectF& square, bool isPlus, const QColor& colour);

} // namespace opscope
