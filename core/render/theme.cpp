#include "render/theme.h"

#include <QPainter>
#include <QPainterPath>
#include <QPalette>

namespace opscope {
namespace {

/// A wash of the hue, with ordinary text.
Tint calm(const Theme& theme, const QColor& hue, float share) {
    return {mixed(theme.card, hue, share), theme.text, mixed(theme.card, hue, 0.4F + share * 0.6F), hue};
}

Tint loud(const QColor& hue, const QColor& text) {
    return {hue, text, hue.darker(120), hue};
}

// The hues follow Okabe and Ito's palette for colour-blind readers; the verdicts differ in lightness and glyph too.
Theme withTints(Theme theme) {
    const QColor ink(0x1b1f24);
    theme.plain = calm(theme, theme.edge, 0.2F);
    theme.quiet = {theme.card, theme.faintText, theme.frameLine, theme.frameLine};
    theme.terminal = {mixed(theme.background, theme.text, 0.1F), theme.text, theme.edge, theme.faintText};
    theme.statuses = {calm(theme, theme.isDark ? 0x2fae8b : 0x1a9c78, theme.isDark ? 0.24F : 0.15F),
                      loud(0xf2bc3c, ink), loud(0x8f5bb5, Qt::white), loud(0xd23c14, Qt::white)};
    const std::array<QRgb, 8> hues = {0x2b7fc0, 0xe69f00, 0x009e73, 0xcc79a7, 0x56b4e9, 0xd55e00, 0xb8ad1c, 0x8467d7};
    for (size_t index = 0; index < hues.size(); ++index)
        theme.series[index] = calm(theme, hues[index], 0.4F);
    theme.heat = {loud(0xfdf0c2, ink), loud(0xfbd07a, ink), loud(0xf59b4c, ink), loud(0xcf4a35, Qt::white),
                  loud(0x99204f, Qt::white)};
    return theme;
}

/// In a unit square.
QPainterPath glyphPath(Status status) {
    QPainterPath path;
    switch (status) {
    case Status::Supported:
        path.moveTo(0.1, 0.55);
        path.lineTo(0.38, 0.82);
        path.lineTo(0.9, 0.2);
        break;
    case Status::Partial:
        path.moveTo(0.05, 0.6);
        path.cubicTo(0.4, -0.05, 0.6, 1.05, 0.95, 0.4);
        break;
    case Status::Unknown:
        path.moveTo(0.25, 0.24);
        path.cubicTo(0.3, -0.06, 0.8, -0.02, 0.76, 0.28);
        path.cubicTo(0.73, 0.46, 0.5, 0.44, 0.5, 0.64);
        path.moveTo(0.5, 0.94);
        path.lineTo(0.5, 0.96);
        break;
    case Status::Unsupported:
        path.moveTo(0.15, 0.15);
        path.lineTo(0.85, 0.85);
        path.moveTo(0.85, 0.15);
        path.lineTo(0.15, 0.85);
        break;
    }
    return path;
}

} // namespace

QColor mixed(const QColor& from, const QColor& to, float share) {
    const auto part = [share](float first, float second) { return first + (second - first) * share; };
    return QColor::fromRgbF(part(from.redF(), to.redF()), part(from.greenF(), to.greenF()),
                            part(from.blueF(), to.blueF()));
}

const Theme& lightTheme() {
    static const Theme theme = withTints({.background = 0xf7f8fa,
                                          .card = 0xffffff,
                                          .text = 0x1b1f24,
                                          .faintText = 0x656d78,
                                          .edge = 0x7d8590,
                                          .frameFill = 0xeef0f4,
                                          .frameLine = 0xc5cbd3,
                                          .selection = 0x0b6bea,
                                          .match = 0xffd91a});
    return theme;
}

const Theme& darkTheme() {
    static const Theme theme = withTints({.isDark = true,
                                          .background = 0x1a1d21,
                                          .card = 0x272b31,
                                          .text = 0xe7eaee,
                                          .faintText = 0x9ba4af,
                                          .edge = 0x858e9a,
                                          .frameFill = 0x202429,
                                          .frameLine = 0x464d57,
                                          .selection = 0x58a6ff,
                                          .match = 0xe3c41c});
    return theme;
}

const Theme& themeFor(const QPalette& palette) {
    return palette.color(QPalette::Window).lightnessF() < 0.5 ? darkTheme() : lightTheme();
}

void paintGlyph(QPainter& painter, Status status, const QRectF& square, const QColor& colour) {
    const QTransform toSquare(square.width(), 0, 0, square.height(), square.x(), square.y());
    painter.strokePath(toSquare.map(glyphPath(status)),
                       QPen(colour, square.width() * 0.19, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
}

void paintBadge(QPainter& painter, Status status, const QRectF& square, const Theme& theme) {
    const Tint& tint = theme.of(status);
    QPainterPath disc;
    disc.addEllipse(square);
    painter.fillPath(disc, tint.strong);
    const double inset = square.width() * 0.22;
    paintGlyph(painter, status, square.adjusted(inset, inset, -inset, -inset),
               status == Status::Supported ? QColor(Qt::white) : tint.text);
}

} // namespace opscope
