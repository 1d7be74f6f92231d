#include "ui/graph/minimap.h"

#include "render/theme.h"
#include "ui/graph/graph_canvas.h"

#include <QMouseEvent>
#include <QPainter>

namespace opscope {
namespace {

constexpr int inset = 8;
constexpr int padding = 6;
constexpr int leastSide = 44;
constexpr double leastWindow = 5;

} // namespace

Minimap::Minimap(GraphCanvas& canvas) : QWidget(&canvas), m_canvas(canvas) {
    setAccessibleName(tr("Minimap"));
    setToolTip(tr("The whole graph. Click or drag to move the view."));
    setCursor(Qt::PointingHandCursor);
    hide();
    connect(&canvas, &GraphCanvas::cameraChanged, this, &Minimap::follow);
    connect(&canvas, &GraphCanvas::pictureChanged, this, [this] {
        m_map = {};
        follow();
    });
}

void Minimap::follow() {
    const Scene* scene = m_canvas.scene().get();
    const bool isNeeded = scene && !scene->layout.size.isEmpty() && !m_canvas.camera().showsAll();
    if (isNeeded) {
        const QSize most = scene->options.isHorizontal ? maxSize.transposed() : maxSize;
        const QSize map = scene->layout.size.scaled(most.boundedTo(m_canvas.size() / 2), Qt::KeepAspectRatio).toSize();
        resize(map.expandedTo({leastSide, leastSide}) + QSize(2 * padding, 2 * padding));
        move(m_canvas.width() - width() - inset, m_canvas.height() - height() - inset);
        update();
    }
    setVisible(isNeeded);
}

QTransform Minimap::toMap() const {
    const QSizeF whole = m_canvas.scene()->layout.size;
    return {(width() - 2 * padding) / whole.width(), 0, 0, (height() - 2 * padding) / whole.height(), padding, padding};
}

void Minimap::paintMap() {
    const Theme& theme = m_canvas.theme();
    m_map = QPixmap(size() * devicePixelRatioF());
    m_map.setDevicePixelRatio(devicePixelRatioF());
    m_map.fill(Qt::transparent);
    QPainter painter(&m_map);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(theme.frameLine);
    painter.setBrush(theme.card);
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), metrics::cornerRadius,
                            metrics::cornerRadius);
    const QRectF bounds = m_canvas.scene()->bounds();
    painter.translate(padding, padding);
    paintOverview(painter, m_canvas.subject(), bounds, toMap().mapRect(bounds).size());
}

void Minimap::paintEvent(QPaintEvent*) {
    if (m_map.size() != size() * devicePixelRatioF())
        paintMap();
    QPainter painter(this);
    painter.drawPixmap(0, 0, m_map);

    QRectF window = toMap().mapRect(m_canvas.camera().area());
    const QSizeF lack = (QSizeF(leastWindow, leastWindow) - window.size()).expandedTo({0, 0}) / 2;
    window.adjust(-lack.width(), -lack.height(), lack.width(), lack.height());
    QColor wash = m_canvas.theme().selection;
    painter.setPen(wash);
    wash.setAlphaF(0.12F);
    painter.setBrush(wash);
    painter.drawRect(window.toRect().intersected(rect().adjusted(2, 2, -3, -3)));
}

void Minimap::mousePressEvent(QMouseEvent* event) {
    mouseMoveEvent(event);
}

void Minimap::mouseDoubleClickEvent(QMouseEvent* event) {
    mouseMoveEvent(event);
}

void Minimap::mouseMoveEvent(QMouseEvent* event) {
    if (!event->buttons().testFlag(Qt::LeftButton))
        return;
    Camera camera = m_canvas.camera();
    const QTransform map = toMap();
    const QPointF target((event->position().x() - map.dx()) / map.m11(),
                         (event->position().y() - map.dy()) / map.m22());
    camera.pin(target, camera.viewCentre(), camera.zoom());
    m_canvas.setCamera(camera);
}

} // namespace opscope
