// Which part of a scene a widget shows, and how large.
#pragma once

#include <QRectF>

namespace opscope {

/// Keeps some of the scene in view whatever is asked of it.
class Camera {
public:
    double zoom() const { return m_zoom; }
    /// The part of the scene that is in view.
    QRectF area() const { return {m_corner, m_viewSize / m_zoom}; }
    QPointF toScene(QPointF onScreen) const { return m_corner + onScreen / m_zoom; }
    QPointF toScreen(QPointF inScene) const { return (inScene - m_corner) * m_zoom; }
    QPointF viewCentre() const { return QRectF(QPointF(), m_viewSize).center(); }
    bool showsAll() const;

    void setSceneSize(const QSizeF& size) { m_sceneSize = size; }
    /// Keeps the middle of the upper side where it is.
    void setViewSize(const QSizeF& size);

    /// Puts a point of the scene at a point of the screen.
    void pin(QPointF inScene, QPointF onScreen, double zoom);
    void panBy(QPointF onScreen) { pin(m_corner, onScreen, m_zoom); }
    void zoomAt(QPointF onScreen, double zoom) { pin(toScene(onScreen), onScreen, zoom); }
    void fit();
    /// All of a small scene; of a large one, the part around `start` at full size.
    void open(const QRectF& start, bool isHorizontal);
    /// Moves as little as it can if `rect` is near, and otherwise centres it.
    void bringIntoView(const QRectF& rect);
    /// Moves across the flow, and zooms out a little if it must, until `rect` is in view from side to side. Returns
    /// false, and stays as it is, if the text would become too small.
    bool fitAcross(const QRectF& rect, bool isHorizontal);

private:
    double fittingZoom() const;

    QSizeF m_sceneSize{0, 0};
    QSizeF m_viewSize{1, 1};
    QPointF m_corner;
    double m_zoom = 1;
};

} // namespace opscope
