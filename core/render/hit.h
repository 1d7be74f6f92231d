// What lies at a point of a scene, and which box is next to another.
#pragma once

#include "render/scene.h"

namespace opscope {

struct Hit {
    Item item;
    ValueId constant = noId; ///< Of the row under the point.
    GraphId body = noId;     ///< Of the link under the point.
    bool isToggle = false;   ///< On a group's plus or minus.
    int32_t tensorCount = 1; ///< Of an edge.
};

/// Rows, links and toggles count only at a zoom that shows them.
Hit hitAt(const Scene& scene, QPointF point, double zoom);

/// noId if there are no boxes.
BoxId boxNearest(const Scene& scene, QPointF point);

/// Along the flow it follows an edge, and across the flow it takes the nearest box. noId if there is none that way.
BoxId boxBeside(const Scene& scene, BoxId box, Qt::ArrowType direction);

} // namespace opscope
