// A scene from far away, and in the minimap.
#include "render/sheet.h"
#include "render/theme.h"

#include <QPainter>

#include <algorithm>
#include <cmath>

namespace opscope {
namespace {

// In pixels on the screen: less than this is not worth painting.
constexpr double leastFrame = 14;
constexpr double leastStroke = 1.5;
constexpr double leastBlock = 2;
constexpr double haloWidth = 2;

/// Blocks of one colour. One that starts on the pixel where an earlier one did, and is no larger, is dropped.
class BlockLayer {
public:
    void add(const QRect& block) {
        QRect& recent = m_recent[static_cast<size_t>(block.x() * 31 + block.y() * 17) % m_recent.size()];
        if (recent.topLeft() == block.topLeft() && recent.right() >= block.right() && recent.bottom() >= block.bottom())
            return;
        recent = block;
        m_blocks.push_back(block);
    }

    void paint(QPainter& painter, const QColor& colour) const {
        for (const QRect& block : m_blocks)
            painter.fillRect(block, colour);
    }

private:
    std::vector<QRect> m_blocks;
    std::array<QRect, 256> m_recent;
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
        std::map<std::pair<bool, Shade>, BlockLayer> layers;
        BlockLayer found;
        BlockLayer selected;
        for (const BoxId id : m_scene.boxIndex.query(m_reach)) {
            const Shade shade = m_subject.lookOf(id).shade;
            const Emphasis::Marks marks = m_subject.marksOf(id);
            const bool isBeacon = shade.isLoud() && !marks.isDimmed;
            const QRect block = blockOf(m_scene.layout.boxes[id], isBeacon ? metrics::beaconSize : leastBlock);
            layers[{!marks.isDimmed, shade}].add(block);
            if (marks.isSelected || marks.isFound) {
                const QRect halo = blockOf(m_scene.layout.boxes[id], metrics::beaconSize);
                (marks.isSelected ? selected : found).add(halo.adjusted(-haloWidth, -haloWidth, haloWidth, haloWidth));
            }
        }
        const auto paintLayers = [&](bool areLoud) {
            for (const auto& [key, layer] : layers) {
                if ((key.first && key.second.isLoud()) == areLoud)
                    layer.paint(m_painter, m_subject.dimmed(colourOf(key.second), !key.first));
            }
        };
        paintLayers(false);
        found.paint(m_painter, m_theme.match);
        selected.paint(m_painter, m_theme.selection);
        paintLayers(true);
    }

private:
    double zoom() const { return std::min(m_scaleX, m_scaleY); }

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
