// Every size and colour of the picture, light and dark, and the verdict glyphs that lists and reports share.
#pragma once

#include "ir/verdict.h"

#include <QColor>

#include <array>

class QPainter;
class QPalette;
class QRectF;

namespace opscope {

/// The colours of one kind of box.
struct Tint {
    QColor fill;   ///< Behind a header or a table cell.
    QColor text;   ///< Readable on `fill`.
    QColor line;   ///< The outline.
    QColor strong; ///< On the bare background: glyphs, chart bars, and boxes too small for text.
};

struct Theme {
    bool isDark = false;
    QColor background;
    QColor card;
    QColor text;
    QColor faintText;
    QColor edge;
    QColor frameFill;
    QColor frameLine;
    QColor selection;
    QColor match; ///< Around what a search found.

    Tint plain;    ///< A node that the colouring says nothing about.
    Tint quiet;    ///< A folded, fused or unused node.
    Tint terminal; ///< An input or output.
    std::array<Tint, allStatuses.size()> statuses;
    /// Colours that differ in kind, for categories and partitions.
    std::array<Tint, 8> series;
    /// Colours that differ in degree, from least to most.
    std::array<Tint, 5> heat;

    const Tint& of(Status status) const { return statuses[static_cast<size_t>(status)]; }
};

const Theme& lightTheme();
const Theme& darkTheme();
/// The one that suits the palette's window colour.
const Theme& themeFor(const QPalette& palette);

/// `from`, moved this share of the way to `to`.
QColor mixed(const QColor& from, const QColor& to, float share);

/// A tick, a wave, a question mark or a cross, drawn with lines so that it needs no font.
void paintGlyph(QPainter& painter, Status status, const QRectF& square, const QColor& colour);
/// The glyph on a disc of the status's strong colour.
void paintBadge(QPainter& painter, Status status, const QRectF& square, const Theme& theme);

/// Sizes in pixels at 100%.
namespace metrics {

constexpr int titleFont = 12;
constexpr int rowFont = 10;
constexpr int edgeFont = 9;

constexpr double headerHeight = 22;
constexpr double rowHeight = 13;
constexpr double rowsPadding = 3; ///< Above the first row and below the last.
constexpr double textPadding = 7; ///< Left and right of a box's text.
constexpr double wordGap = 5;
constexpr double glyphSize = 9;
constexpr double countGap = 2; ///< Between a glyph and its count.
constexpr double labelHeight = 11;
constexpr double frameTitleHeight = 18;
constexpr double stackOffset = 3; ///< Of the card that peeps out from behind a collapsed group.
constexpr double cornerRadius = 4;
constexpr double bendRadius = 7;
constexpr double arrowLength = 5;
constexpr double arrowHalfWidth = 2.5;
constexpr double margin = 24; ///< Around the whole picture.

constexpr int maxRows = 8;        ///< In a card; one more line counts the rest.
constexpr int maxCharacters = 34; ///< In a line; the tooltip has the whole text.
constexpr int maxValuesInRow = 6; ///< A longer constant shows its shape instead.

// The zoom factors below which detail is dropped.
constexpr double smallTextZoom = 0.55; ///< Rows, shapes and arrowheads.
constexpr double titleZoom = 0.36;     ///< All text, round corners and smoothing.

/// In pixels on the screen, at any zoom: the least size of a box that must catch the eye.
constexpr double beaconSize = 7;

} // namespace metrics

} // namespace opscope
