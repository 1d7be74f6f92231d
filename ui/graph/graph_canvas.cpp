#include "ui/graph/graph_canvas.h"

#include "render/theme.h"
#include "ui/graph/minimap.h"

#include <QApplication>
#include <QKeyEvent>
#include <QPainter>
#include <QRubberBand>
#include <QToolTip>

#include <cmath>

namespace opscope {
namespace {

constexpr double overlayInset = 8;
/// For one notch of a wheel, which Qt counts as 120.
constexpr double notchPixels = 90;
constexpr double notchZoom = 1.25;
constexpr double notch = 120;
constexpr double pageShare = 0.85;
/// Of the view: how much of what leads to the first computing node is shown before it.
constexpr double leadShare = 0.3;

/// Where the flow enters: that side stays put when a group opens or closes.
QPointF anchorOf(const QRectF& rect, const Scene& scene) {
    return scene.options.isHorizontal ? QPointF(rect.left(), rect.center().y())
                                      : QPointF(rect.center().x(), rect.top());
}

/// Where reading starts: the input that comes first in the flow, or else any box that does. If the view could not
/// show that input with any of its readers, it is the first of those.
QRectF startOf(const Scene& scene, const QSizeF& view) {
    if (scene.boxes.empty())
        return {};
    const auto rank = [&](BoxId box) {
        const QRectF& rect = scene.layout.boxes[box];
        return std::pair(scene.boxes[box].item.kind != Item::Kind::Input,
                         scene.options.isHorizontal ? rect.x() : rect.y());
    };
    BoxId first = 0;
    for (BoxId box = 1; box < std::ssize(scene.boxes); ++box) {
        if (rank(box) < rank(first))
            first = box;
    }
    BoxId reader = noId;
    for (const EdgeId edge : scene.outgoing[first]) {
        const BoxId box = scene.edges[edge].to;
        const QPointF away = scene.layout.boxes[box].center() - scene.layout.boxes[first].center();
        if (std::abs(away.x()) < view.width() / 2 && std::abs(away.y()) < view.height() / 2)
            return scene.layout.boxes[first];
        if (reader == noId || rank(box) < rank(reader))
            reader = box;
    }
    return scene.layout.boxes[reader == noId ? first : reader];
}

/// As broad as `whole`, where `part` begins along the flow.
QRectF stripAcross(const QRectF& whole, const QRectF& part, bool isHorizontal) {
    return isHorizontal ? QRectF(part.x(), whole.y(), 1, whole.height())
                        : QRectF(whole.x(), part.y(), whole.width(), 1);
}

/// The boxes and the labels that lie as far along the flow as `area` does.
QRectF contentsAlong(const Scene& scene, QRectF area) {
    if (scene.options.isHorizontal)
        area = {area.x(), 0, area.width(), scene.layout.size.height()};
    else
        area = {0, area.y(), scene.layout.size.width(), area.height()};
    QRectF contents;
    for (const BoxId box : scene.boxIndex.query(area))
        contents |= scene.layout.boxes[box];
    for (const int32_t label : scene.labelIndex.query(area))
        contents |= scene.layout.edges[scene.labelledEdges[label]].label;
    return contents;
}

} // namespace

GraphCanvas::GraphCanvas(QWidget* parent) : QWidget(parent), m_band(new QRubberBand(QRubberBand::Rectangle, this)) {
    setAccessibleName(tr("Graph"));
    setAttribute(Qt::WA_OpaquePaintEvent);
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setMinimumSize(160, 120);
    m_band->hide();
    new Minimap(*this);
}

const Theme& GraphCanvas::theme() const {
    return themeFor(palette());
}

void GraphCanvas::setScene(std::shared_ptr<const Scene> scene, std::shared_ptr<const Colouring> colouring,
                           const Spot& spot) {
    m_scene = std::move(scene);
    m_colouring = std::move(colouring);
    m_emphasis = nullptr;
    if (m_scene) {
        m_camera.setSceneSize(m_scene->layout.size);
        m_camera.setViewSize(size());
        const QRectF rect = m_scene->rectOf(spot.item);
        m_isAtStart = rect.isNull();
        if (m_isAtStart)
            openAtStart();
        else
            m_camera.pin(anchorOf(rect, *m_scene), spot.onScreen + QPointF(width() / 2.0, 0), spot.zoom);
    }
    changePicture();
}

void GraphCanvas::setColouring(std::shared_ptr<const Colouring> colouring) {
    m_colouring = std::move(colouring);
    changePicture();
}

void GraphCanvas::setEmphasis(std::shared_ptr<const Emphasis> emphasis) {
    m_emphasis = std::move(emphasis);
    changePicture();
}

void GraphCanvas::setMessage(const QString& message) {
    if (std::exchange(m_message, message) != message)
        update();
}

void GraphCanvas::changePicture() {
    m_isPainted = false;
    update();
    emit pictureChanged();
}

void GraphCanvas::openAtStart() {
    const bool isHorizontal = m_scene->options.isHorizontal;
    const auto openAt = [&](const QRectF& start) {
        m_camera.open(start, isHorizontal);
        if (m_camera.showsAll())
            return;
        for (const QRectF& whole : {m_scene->bounds(), contentsAlong(*m_scene, m_camera.area())}) {
            if (m_camera.fitAcross(stripAcross(whole, start, isHorizontal), isHorizontal))
                break;
        }
    };
    openAt(startOf(*m_scene, size()));
    if (m_scene->firstComputing == noId)
        return;
    // Exporters put screenfuls of arithmetic on sizes and masks before the first layer.
    if (const QRectF& first = m_scene->layout.boxes[m_scene->firstComputing]; !m_camera.area().contains(first))
        openAt(isHorizontal ? first.translated(-std::min(width() * leadShare, first.x()), 0)
                            : first.translated(0, -std::min(height() * leadShare, first.y())));
}

void GraphCanvas::setCamera(const Camera& camera) {
    m_camera = camera;
    m_isAtStart = false;
    m_isPainted = false;
    update();
    emit cameraChanged();
}

void GraphCanvas::panBy(QPointF onScreen) {
    Camera moved = m_camera;
    moved.panBy(onScreen);
    setCamera(moved);
}

void GraphCanvas::zoomBy(double factor, QPointF onScreen) {
    Camera moved = m_camera;
    moved.zoomAt(onScreen, m_camera.zoom() * factor);
    setCamera(moved);
}

void GraphCanvas::setZoom(double zoom) {
    Camera moved = m_camera;
    moved.zoomAt(m_camera.viewCentre(), zoom);
    setCamera(moved);
}

void GraphCanvas::fit() {
    Camera moved = m_camera;
    moved.fit();
    setCamera(moved);
    emit fitted();
}

void GraphCanvas::bringIntoView(Item item, bool toRead) {
    const QRectF rect = m_scene->rectOf(item);
    if (rect.isNull())
        return;
    Camera moved = m_camera;
    if (toRead && moved.zoom() < metrics::smallTextZoom)
        moved.pin(rect.center(), moved.viewCentre(), 1);
    moved.bringIntoView(rect);
    setCamera(moved);
}

void GraphCanvas::fitAcross(Item item) {
    const QRectF rect = m_scene->rectOf(item);
    Camera moved = m_camera;
    if (rect.isNull() || !moved.fitAcross(rect, m_scene->options.isHorizontal))
        return;
    // The frame around it too, if that costs next to nothing.
    if (const GroupId around = m_scene->outline->groupAround(item); around != noId) {
        const QRectF frame = m_scene->rectOf({Item::Kind::Group, around});
        const bool isHorizontal = m_scene->options.isHorizontal;
        if (Camera wider = moved;
            wider.fitAcross(stripAcross(frame, rect, isHorizontal), isHorizontal) && wider.zoom() >= 0.9 * moved.zoom())
            moved = wider;
    }
    setCamera(moved);
}

Spot GraphCanvas::spotOf(Item item) const {
    const QPointF onScreen = m_camera.toScreen(anchorOf(m_scene->rectOf(item), *m_scene));
    return {item, onScreen - QPointF(m_camera.viewCentre().x(), 0), m_camera.zoom()};
}

Spot GraphCanvas::presentSpot(Item preferred) const {
    if (m_isAtStart || m_scene->boxes.empty())
        return {};
    BoxId box = m_scene->boxOf(preferred);
    if (box == noId || !m_scene->layout.boxes[box].intersects(m_camera.area()))
        box = boxNearest(*m_scene, m_camera.area().center());
    Item item = m_scene->boxes[box].item;
    // A node has a name to be found by in another export of the model, and it shows where its group does.
    if (item.kind == Item::Kind::Group)
        item = {Item::Kind::Node, m_scene->outline->nodesIn(item.id).front()};
    return spotOf(item);
}

Hit GraphCanvas::hitUnder(QPointF onScreen) const {
    return m_scene ? hitAt(*m_scene, m_camera.toScene(onScreen), m_camera.zoom()) : Hit{};
}

bool GraphCanvas::event(QEvent* event) {
    if (event->type() == QEvent::ToolTip && m_tooltips) {
        const auto* help = static_cast<QHelpEvent*>(event);
        QToolTip::showText(help->globalPos(), m_tooltips(hitUnder(help->pos())), this);
        return true;
    }
    if (event->type() == QEvent::NativeGesture) {
        const auto* gesture = static_cast<QNativeGestureEvent*>(event);
        if (gesture->gestureType() == Qt::ZoomNativeGesture) {
            zoomBy(1 + gesture->value(), gesture->position());
            return true;
        }
    }
    if (event->type() == QEvent::PaletteChange)
        changePicture();
    return QWidget::event(event);
}

void GraphCanvas::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.fillRect(rect(), theme().background);
    if (m_scene) {
        paintScene(painter, subject(), m_camera.area(), m_camera.zoom());
        const auto* minimap = findChild<Minimap*>();
        const int right = minimap->isVisible() ? minimap->x() : width();
        const QSizeF legend = legendSize(*m_colouring, right - 2 * overlayInset);
        paintLegend(painter, *m_colouring, theme(),
                    {QPointF(overlayInset, height() - legend.height() - overlayInset), legend});
    }
    paintMessage(painter);
    if (!std::exchange(m_isPainted, true))
        emit painted();
}

void GraphCanvas::paintMessage(QPainter& painter) const {
    if (m_message.isEmpty())
        return;
    constexpr int flags = Qt::AlignCenter | Qt::TextWordWrap;
    const QMarginsF padding(12, 6, 12, 6);
    QRectF box = painter.boundingRect(QRectF(rect()) - padding * 2, flags, m_message);
    if (m_scene)
        box.moveTop(2 * overlayInset);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(theme().frameLine);
    painter.setBrush(theme().card);
    painter.drawRoundedRect(box + padding, metrics::cornerRadius, metrics::cornerRadius);
    painter.setPen(theme().text);
    painter.drawText(box, flags, m_message);
}

void GraphCanvas::resizeEvent(QResizeEvent*) {
    m_camera.setViewSize(size());
    if (m_scene && m_isAtStart)
        openAtStart();
    emit cameraChanged();
}

void GraphCanvas::mousePressEvent(QMouseEvent* event) {
    if (event->button() != Qt::LeftButton && event->button() != Qt::MiddleButton)
        return;
    m_gesture = Gesture::Press;
    m_pressedAt = m_draggedTo = event->position();
}

void GraphCanvas::mouseMoveEvent(QMouseEvent* event) {
    const QPointF at = event->position();
    if (m_gesture == Gesture::Press && (at - m_pressedAt).manhattanLength() >= QApplication::startDragDistance())
        m_gesture = event->modifiers().testFlag(Qt::ShiftModifier) ? Gesture::Sweep : Gesture::Pan;
    if (m_gesture == Gesture::Pan) {
        setCursor(Qt::ClosedHandCursor);
        panBy(at - std::exchange(m_draggedTo, at));
    } else if (m_gesture == Gesture::Sweep) {
        m_band->setGeometry(QRectF(m_pressedAt, at).normalized().toRect());
        m_band->show();
    } else {
        const Hit hit = hitUnder(at);
        setCursor(hit.isToggle || hit.body != noId ? Qt::PointingHandCursor : Qt::ArrowCursor);
    }
}

void GraphCanvas::mouseReleaseEvent(QMouseEvent* event) {
    const Gesture gesture = std::exchange(m_gesture, Gesture::None);
    unsetCursor();
    m_band->hide();
    if (gesture == Gesture::Sweep) {
        emit swept(QRectF(m_camera.toScene(m_pressedAt), m_camera.toScene(event->position())).normalized());
    } else if (gesture == Gesture::Press && event->button() == Qt::LeftButton) {
        const Hit hit = hitUnder(m_pressedAt);
        m_clickActed = hit.isToggle || hit.body != noId;
        emit clicked(hit, event->modifiers());
    }
}

void GraphCanvas::mouseDoubleClickEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton && !std::exchange(m_clickActed, false))
        emit doubleClicked(hitUnder(event->position()));
}

void GraphCanvas::wheelEvent(QWheelEvent* event) {
    const QPointF notches = QPointF(event->angleDelta()) / notch;
    if (event->modifiers().testFlag(Qt::ControlModifier)) {
        zoomBy(std::pow(notchZoom, notches.y()), event->position());
        return;
    }
    const bool isTouchpad = event->phase() != Qt::NoScrollPhase && !event->pixelDelta().isNull();
    const QPointF step = isTouchpad ? QPointF(event->pixelDelta()) : notches * notchPixels;
    panBy(event->modifiers().testFlag(Qt::ShiftModifier) && step.x() == 0 ? step.transposed() : step);
}

void GraphCanvas::keyPressEvent(QKeyEvent* event) {
    static const std::map<int, std::pair<Qt::ArrowType, QPointF>> arrows = {{Qt::Key_Up, {Qt::UpArrow, {0, 1}}},
                                                                            {Qt::Key_Down, {Qt::DownArrow, {0, -1}}},
                                                                            {Qt::Key_Left, {Qt::LeftArrow, {1, 0}}},
                                                                            {Qt::Key_Right, {Qt::RightArrow, {-1, 0}}}};
    const auto arrow = arrows.find(event->key());
    const bool isPage = event->key() == Qt::Key_PageUp || event->key() == Qt::Key_PageDown;
    if (!m_scene) {
        QWidget::keyPressEvent(event);
    } else if (arrow != arrows.end() && event->modifiers().testFlag(Qt::ControlModifier)) {
        panBy(arrow->second.second * notchPixels);
    } else if (arrow != arrows.end()) {
        emit walked(arrow->second.first);
    } else if (isPage) {
        const QPointF page = m_scene->options.isHorizontal ? QPointF(width(), 0) : QPointF(0, height());
        panBy(page * (event->key() == Qt::Key_PageUp ? pageShare : -pageShare));
    } else {
        event->ignore();
    }
}

void GraphCanvas::contextMenuEvent(QContextMenuEvent* event) {
    emit menuRequested(event->reason() == QContextMenuEvent::Mouse ? hitUnder(event->pos()) : Hit{},
                       event->globalPos());
}

} // namespace opscope
