// The widget that paints a scene and turns the pointer and the keys into panning, zooming and hits.
#pragma once

#include "render/hit.h"
#include "render/painting.h"
#include "ui/graph/camera.h"
#include "ui/graph/view_state.h"

#include <QWidget>

#include <functional>

class QRubberBand;

namespace opscope {

class GraphCanvas : public QWidget {
    Q_OBJECT

public:
    explicit GraphCanvas(QWidget* parent = nullptr);

    const std::shared_ptr<const Scene>& scene() const { return m_scene; }
    const std::shared_ptr<const Colouring>& colouring() const { return m_colouring; }
    const std::shared_ptr<const Emphasis>& emphasis() const { return m_emphasis; }
    const Theme& theme() const;
    /// There must be a scene.
    Subject subject() const { return {*m_scene, *m_colouring, theme(), m_emphasis.get()}; }

    /// Drops the emphasis. Without an item that the scene shows, `spot` stands for the way that a graph first opens.
    void setScene(std::shared_ptr<const Scene> scene, std::shared_ptr<const Colouring> colouring, const Spot& spot);
    void setColouring(std::shared_ptr<const Colouring> colouring);
    void setEmphasis(std::shared_ptr<const Emphasis> emphasis);
    /// Shown over the picture; empty for none.
    void setMessage(const QString& message);
    /// The function gives rich text, or nothing.
    void setTooltips(std::function<QString(const Hit&)> tooltips) { m_tooltips = std::move(tooltips); }

    const Camera& camera() const { return m_camera; }
    void setCamera(const Camera& camera);
    /// At the middle of the view.
    void setZoom(double zoom);
    void fit();
    /// Also zooms in, if `toRead` and the text is too small.
    void bringIntoView(Item item, bool toRead);
    /// Has the item in view from side to side, if it can still be read then.
    void fitAcross(Item item);
    Spot spotOf(Item item) const;
    /// That of `preferred` if it is in view, and otherwise that of the box in the middle.
    Spot presentSpot(Item preferred) const;

    /// Whether what was last set has been painted.
    bool isPainted() const { return m_isPainted; }

signals:
    void clicked(const opscope::Hit& hit, Qt::KeyboardModifiers modifiers);
    void doubleClicked(const opscope::Hit& hit);
    /// `hit` is empty when the keyboard asked.
    void menuRequested(const opscope::Hit& hit, const QPoint& globalPosition);
    /// The user drew a rectangle over this part of the scene.
    void swept(const QRectF& area);
    void walked(Qt::ArrowType direction);
    void cameraChanged();
    /// Comes after `cameraChanged`.
    void fitted();
    /// The scene, its colours or its emphasis.
    void pictureChanged();
    void painted();

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    enum class Gesture { None, Press, Pan, Sweep };

    Hit hitUnder(QPointF onScreen) const;
    void openAtStart();
    void panBy(QPointF onScreen);
    void zoomBy(double factor, QPointF onScreen);
    void changePicture();
    void paintMessage(QPainter& painter) const;

    std::shared_ptr<const Scene> m_scene;
    std::shared_ptr<const Colouring> m_colouring;
    std::shared_ptr<const Emphasis> m_emphasis;
    QString m_message;
    std::function<QString(const Hit&)> m_tooltips;

    Camera m_camera;
    bool m_isAtStart = true; ///< Until the view is moved, a new size opens the graph anew.
    bool m_isPainted = false;

    Gesture m_gesture = Gesture::None;
    QPointF m_pressedAt;
    QPointF m_draggedTo;
    bool m_clickActed = false; ///< The last click was on a toggle or a link, so a double click adds nothing.
    QRubberBand* m_band;
};

} // namespace opscope
