#include "ui/graph/camera.h"

#include "render/theme.h"

#include <algorithm>

namespace opscope {
namespace {

using metrics::margin;

constexpr double maxZoom = 4;
/// Even a small scene can be zoomed out this far.
constexpr double farZoom = 0.2;
/// A scene opens whole if it fits at this zoom.
constexpr double leastOpeningZoom = 0.8;
/// Down to this, smaller text is better than scrolling sideways.
constexpr double leastAcrossZoom = 0.7;
/// In pixels on the screen: how much of the scene stays in view, and the room around what is brought there.
constexpr double keptInView = 48;
/// Added to the lower margin of a fitted scene, even before there is a legend, so that nothing moves when it comes.
constexpr double legendRoom = 24;

/// How far the span `from` to `to` has to move to lie in 0 to `length`. Its start counts most.
double shiftInto(double from, double to, double length) {
    const double room = std::clamp((length - (to - from)) / 2, 0.0, keptInView);
    return std::max(room - from, std::min(0.0, length - room - to));
}

} // namespace

bool Camera::showsAll() const {
    return area().adjusted(-1, -1, 1, 1).contains(QRectF(QPointF(), m_sceneSize));
}

void Camera::setViewSize(const QSizeF& size) {
    const QPointF top = toScene({m_viewSize.width() / 2, 0});
    m_viewSize = size.expandedTo({1, 1});
    pin(top, {m_viewSize.width() / 2, 0}, m_zoom);
}

void Camera::pin(QPointF inScene, QPointF onScreen, double zoom) {
    m_zoom = std::clamp(zoom, std::min(fittingZoom(), farZoom), maxZoom);
    const QPointF corner = inScene - onScreen / m_zoom;
    const auto limited = [this](double at, double scene, double view) {
        const double kept = std::min({keptInView / m_zoom, scene, view / m_zoom});
        return std::clamp(at, kept - view / m_zoom, scene - kept);
    };
    m_corner = {limited(corner.x(), m_sceneSize.width(), m_viewSize.width()),
                limited(corner.y(), m_sceneSize.height(), m_viewSize.height())};
}

double Camera::fittingZoom() const {
    const QSizeF room = (m_viewSize - QSizeF(2 * margin, 2 * margin + legendRoom)).expandedTo({1, 1});
    const QSizeF scene = m_sceneSize.expandedTo({1, 1});
    return std::min({room.width() / scene.width(), room.height() / scene.height(), 1.0});
}

void Camera::fit() {
    pin(QRectF(QPointF(), m_sceneSize).center(), viewCentre() - QPointF(0, legendRoom / 2), fittingZoom());
}

void Camera::open(const QRectF& start, bool isHorizontal) {
    if (fittingZoom() >= leastOpeningZoom) {
        fit();
        return;
    }
    const auto across = [](double middle, double scene, double view) {
        const double half = view / 2 - margin;
        return scene <= 2 * half ? scene / 2 : std::clamp(middle, half, scene - half);
    };
    if (isHorizontal) {
        pin({start.left(), across(start.center().y(), m_sceneSize.height(), m_viewSize.height())},
            {margin, viewCentre().y()}, 1);
    } else {
        pin({across(start.center().x(), m_sceneSize.width(), m_viewSize.width()), start.top()},
            {viewCentre().x(), margin}, 1);
    }
}

void Camera::bringIntoView(const QRectF& rect) {
    const QRectF shown(toScreen(rect.topLeft()), toScreen(rect.bottomRight()));
    const QRectF view(QPointF(), m_viewSize);
    if (!shown.intersects(view.adjusted(-keptInView, -keptInView, keptInView, keptInView)))
        pin(rect.center(), viewCentre(), m_zoom);
    const QRectF now(toScreen(rect.topLeft()), shown.size());
    panBy({shiftInto(now.left(), now.right(), view.width()), shiftInto(now.top(), now.bottom(), view.height())});
}

bool Camera::fitAcross(const QRectF& rect, bool isHorizontal) {
    constexpr double room = 8;
    const double view = isHorizontal ? m_viewSize.height() : m_viewSize.width();
    const double breadth = isHorizontal ? rect.height() : rect.width();
    const double zoom = std::min(m_zoom, (view - 2 * room) / breadth);
    if (zoom < std::min(m_zoom, leastAcrossZoom))
        return false;
    QPointF corner = toScreen(rect.topLeft());
    double& across = isHorizontal ? corner.ry() : corner.rx();
    across = std::max(room, std::min(across, view - room - breadth * zoom));
    pin(rect.topLeft(), corner, zoom);
    return true;
}

} // namespace opscope
