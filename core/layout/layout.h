// The layered layout: boxes in, coordinates out. It knows nothing of models.
#pragma once

#include "base/progress.h"
#include "ir/ids.h"

#include <QRectF>

#include <vector>

namespace opscope {

using BoxId = int32_t;   ///< In Diagram::boxes.
using FrameId = int32_t; ///< In Diagram::frames.

enum class Direction { TopToBottom, LeftToRight };

/// What is to be laid out. It may have cycles, self loops, parallel edges and unconnected parts. Where nothing else
/// decides, boxes and edges keep their order, so list them as the file does.
struct Diagram {
    struct Box {
        QSizeF size;
        FrameId frame = noId; ///< The innermost frame around it.
    };

    struct Edge {
        BoxId from = noId;
        BoxId to = noId;
        /// Edges that leave one box with the same tensor share a trunk and a label, and coincide if they reach one box
        /// too. In a dense block the tensor may have a trunk on each side. noId shares with nothing.
        int32_t tensor = noId;
        QSizeF label; ///< Empty for none.
    };

    struct Frame {
        FrameId parent = noId; ///< Comes before its children in the list.
        QSizeF title;
    };

    std::vector<Box> boxes;
    std::vector<Edge> edges;
    std::vector<Frame> frames;
    Direction direction = Direction::TopToBottom;
};

/// Where everything goes, indexed as in the Diagram.
struct Layout {
    struct Edge {
        /// The whole polyline, trunk included, from the outline of `from` to that of `to`. Corners may be rounded.
        std::vector<QPointF> points;
        /// No edge or box touches it. Null without a label, and on all but one edge of a trunk.
        QRectF label;
    };

    struct Frame {
        QRectF outline; ///< Null if the frame holds no box.
        QRectF title;   ///< In the outline's top left corner. No edge or box touches it.
    };

    std::vector<QRectF> boxes;
    std::vector<Edge> edges;
    std::vector<Frame> frames;
    QSizeF size; ///< Everything lies between the origin and this; there is no margin.
};

/// Deterministic, and near-linear in the size of the diagram. No box overlaps another, no edge runs through a box,
/// and a frame overlaps only what it holds and the frames around it.
Layout layOut(const Diagram& diagram, const Progress& progress = {});

} // namespace opscope
