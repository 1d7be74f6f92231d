// The whole scene in a corner of the canvas, with the part in view. Clicking or dragging on it moves the view.
#pragma once

#include <QPixmap>
#include <QWidget>

namespace opscope {

class GraphCanvas;

class Minimap : public QWidget {
    Q_OBJECT

public:
    static constexpr QSize maxSize{150, 240};

    /// It becomes a child of the canvas, and hides while that shows all of its scene.
    explicit Minimap(GraphCanvas& canvas);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;

private:
    void follow();
    /// From the scene to this widget. A long thin graph is widened, as it would otherwise be a hairline.
    QTransform toMap() const;
    void paintMap();

    GraphCanvas& m_canvas;
    QPixmap m_map; ///< Null when it is out of date.
};

} // namespace opscope
