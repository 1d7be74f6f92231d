// Paints the part of a scene that is in view, with less detail the further it is zoomed out.
#pragma once

#include "render/colouring.h"
#include "render/emphasis.h"

class QPainter;

namespace opscope {

/// What is painted.
struct Subject {
    const Scene& scene;
    const Colouring& colouring;
    const Theme& theme;
    const Emphasis* emphasis = nullptr;

    const Look& lookOf(BoxId box) const { return colouring.of(scene.boxes[box].item); }
    Emphasis::Marks marksOf(BoxId box) const { return emphasis ? emphasis->boxes[box] : Emphasis::Marks{}; }
    /// Faded into the background, as is all that a trace does not reach.
    QColor dimmed(const QColor& colour, bool isDimmed = true) const;
};

/// Paints the part `area` of the scene with its top left corner at the painter's origin, over whatever is there.
void paintScene(QPainter& painter, const Subject& subject, const QRectF& area, double zoom);

/// Boxes as plain blocks and edges as hairlines, stretched to `size`. What has to catch the eye keeps a size that
/// can be seen. However many boxes there are, about as many are painted as there is room for.
void paintOverview(QPainter& painter, const Subject& subject, const QRectF& area, const QSizeF& size);

/// The entries in as few lines as fit `mostWidth`. Empty if there are none.
QSizeF legendSize(const Colouring& colouring, double maxWidth);
void paintLegend(QPainter& painter, const Colouring& colouring, const Theme& theme, const QRectF& rect);

} // namespace opscope
