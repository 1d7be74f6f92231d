// A scene from far away, and in the minimap.
#include "render/paint_pass.h"
#include "render/theme.h"

#include <QPainter>

#include <algorithm>
#include <cmath>

namespace opscope {
namespace {

// In pixels on the screen: less than this is not worth painting.
constexpr double leastFrame = 14;
constexpr double leastStroke = 0.75;
constexpr double leastBlock = 2;
constexpr int haloWidth = 2;

/// Boxes of one kind look alike from far away.
uint32_t kindOf(Shade shade, Emphasis::Marks marks) {
    return static_cast<uint32_t>(shade.family) << 12 | shade.step << 4 | marks.isSelected << 2 | marks.isFound << 1 |
           marks.isDimmed;
}

/// Remembers what was lately painted at which pixel. From far away a hundred boxes fall on each, one after another.
class Sieve {
public:
    bool isNew(QPoint pixel, uint32_t kind) {
        const uint64_t key =
            uint64_t{kind} << 40 | uint64_t{static_cast<uint16_t>(pixel.y())} << 20 | static_cast<uint16_t>(pixel.x());
        constexpr uint64_t goldenRatio = 0x9e3779b97f4a7c15;
        return std::exchange(m_recent[key * goldenRatio >> (64 - slotBits)], key + 1) != key + 1;
    }

private:
    static constexpr int slotBits = 10;
    std::array<uint64_t, 1 << slotBits> m_recent{};
};

class OverviewPainter {
public:
    OverviewPainter(QPainter& painter, const Subject& subject, const QRectF& area, const QSizeF& size)
        : m_painter(painter), m_subject(subject), m_scene(subject.scene), m_theme(subject.theme),
          m_scaleX(size.width() / area.width()), m_scaleY(size.height() / area.height()),
          m_corner(std::round(area.x() * m_scaleX), std::round(area.y() * m_scaleY)) {
        const double roomX = metrics::beaconSize / m_scaleX;
        const double roomY = metrics::beaconSize / m_scaleY;
        m_reach = area.adjusted(-roomX, -roomY, roomX, roomY);
    }

    void paintFrames() {
        std::vector<FrameId> frames = m_scene.frameIndex.query(m_reach, leastFrame / zoom());
        std::ranges::sort(frames);
        m_painter.setPen(QPen(m_theme.frameLine, 0));
        for (const FrameId id : frames) {
            const QRect rect = blockOf(m_scene.layout.frames[id].outline.intersected(m_reach), 0);
            if (std::min(rect.width(), rect.height()) < leastBlock * 2)
                continue;
            m_painter.setBrush(m_scene.frames[id].depth % 2 == 0 ? m_theme.frameFill : m_theme.background);
            m_painter.drawRect(rect);
        }
    }

    void paintWires(const Wires& wires, const QColor& colour) {
        std::vector<QLineF> lines;
        for (const int32_t id : wires.index.query(m_reach, leastStroke / zoom())) {
            const QLineF line = clipped({wires.strokes[id].from, wires.strokes[id].to}, m_reach);
            lines.emplace_back(onScreen(line.p1()), onScreen(line.p2()));
        }
        m_painter.setPen(QPen(colour, 0));
        m_painter.drawLines(lines.data(), std::ssize(lines));
    }

    void paintBoxes() {
        // Dimmed boxes first, then by shade, so that the worst verdict ends up on top.
        std::map<std::pair<bool, Shade>, std::vector<QRect>> layers;
        std::vector<QRect> found;
        std::vector<QRect> selected;
        Sieve sieve;
        forEachBoxInReach([&](BoxId id) {
            const QRectF& rect = m_scene.layout.boxes[id];
            const Shade shade = m_subject.lookOf(id).shade;
            const Emphasis::Marks marks = m_subject.marksOf(id);
            if (rect.height() * m_scaleY < leastBlock || rect.width() * m_scaleX < leastBlock) {
                if (!sieve.isNew(roughly(rect.center()), kindOf(shade, marks)))
                    return;
            }
            const bool isBeacon = shade.isLoud() && !marks.isDimmed;
            layers[{!marks.isDimmed, shade}].push_back(blockOf(rect, isBeacon ? metrics::beaconSize : leastBlock));
            if (marks.isSelected || marks.isFound) {
                const QRect halo = blockOf(rect, metrics::beaconSize);
                (marks.isSelected ? selected : found)
                    .push_back(halo.adjusted(-haloWidth, -haloWidth, haloWidth, haloWidth));
            }
        });
        const auto paintLayers = [&](bool areLoud) {
            for (const auto& [key, layer] : layers) {
                if ((key.first && key.second.isLoud()) == areLoud)
                    fill(layer, m_subject.dimmed(colourOf(key.second), !key.first));
            }
        };
        paintLayers(false);
        fill(found, m_theme.match);
        fill(selected, m_theme.selection);
        paintLayers(true);
    }

private:
    double zoom() const { return std::min(m_scaleX, m_scaleY); }

    template <typename Visit>
    void forEachBoxInReach(Visit visit) const {
        const QRectF whole = m_scene.bounds();
        const QRectF part = m_reach.intersected(whole);
        // With much of the scene in view, a scan in memory order is twice as fast as the index.
        if (part.width() * part.height() < whole.width() * whole.height() / 4) {
            std::ranges::for_each(m_scene.boxIndex.query(m_reach), visit);
            return;
        }
        for (BoxId id = 0; id < std::ssize(m_scene.boxes); ++id) {
            const QRectF& box = m_scene.layout.boxes[id];
            if (box.bottom() >= part.top() && box.top() <= part.bottom() && box.right() >= part.left() &&
                box.left() <= part.right())
                visit(id);
        }
    }

    void fill(const std::vector<QRect>& blocks, const QColor& colour) {
        for (const QRect& block : blocks)
            m_painter.fillRect(block, colour);
    }

    /// In pixels from the scene's corner.
    QPoint roughly(QPointF point) const {
        return {static_cast<int>(point.x() * m_scaleX), static_cast<int>(point.y() * m_scaleY)};
    }

    QPointF onScreen(QPointF point) const {
        return QPointF(std::floor(point.x() * m_scaleX), std::floor(point.y() * m_scaleY)) - m_corner;
    }

    QRect blockOf(const QRectF& rect, double least) const {
        const double width = std::max(rect.width() * m_scaleX, least);
        const double height = std::max(rect.height() * m_scaleY, least);
        return {qRound(rect.center().x() * m_scaleX - width / 2 - m_corner.x()),
                qRound(rect.center().y() * m_scaleY - height / 2 - m_corner.y()), qRound(width), qRound(height)};
    }

    QColor colourOf(Shade shade) const {
        const Tint& tint = shade.in(m_theme);
        const bool isCalm = shade.family == Shade::Family::Status && !shade.isLoud();
        return isCalm || shade.family == Shade::Family::Plain ? tint.line : tint.strong;
    }

    QPainter& m_painter;
    const Subject& m_subject;
    const Scene& m_scene;
    const Theme& m_theme;
    double m_scaleX;
    double m_scaleY;
    QPointF m_corner;
    QRectF m_reach;
};

} // namespace

void paintOverview(QPainter& painter, const Subject& subject, const QRectF& area, const QSizeF& size) {
    if (area.isEmpty() || size.isEmpty())
        return;
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing, false);
    OverviewPainter overview(painter, subject, area, size);
    overview.paintFrames();
    const QColor edge = mixed(subject.theme.edge, subject.theme.background, 0.35F);
    overview.paintWires(subject.scene.wires, subject.dimmed(edge, subject.emphasis && subject.emphasis->isTracing));
    if (subject.emphasis)
        overview.paintWires(subject.emphasis->litWires, subject.theme.selection);
    overview.paintBoxes();
    painter.restore();
}

} // namespace opscope
