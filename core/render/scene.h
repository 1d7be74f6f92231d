// One graph, worded, measured and laid out: all that is needed to paint it, except the colours.
#pragma once

#include "base/id_lists.h"
#include "layout/layout.h"
#include "render/outline.h"
#include "render/text_table.h"
#include "render/wires.h"

namespace opscope {

struct Document;

struct SceneOptions {
    bool showsAttributes = false;
    bool showsWeights = true;
    bool showsNames = false;
    bool showsShapes = true;
    bool isHorizontal = false;
    bool isFlat = false; ///< No groups or frames, and a wire for every read.

    bool operator==(const SceneOptions&) const = default;
};

/// A line of a card, below its header.
struct SceneRow {
    TextId key = noId;
    TextId value = noId;
    ValueId constant = noId; ///< What it shows: a constant, or a value that comes without a wire.
    GraphId body = noId;     ///< Where it leads, if it is a link.
};

struct SceneBox {
    Item item; ///< A node, a collapsed group, an input or an output.
    TextId title = noId;
    int32_t firstRow = 0;
    int32_t rowCount = 0;
    TextId badge = noId; ///< "× 30", for a group that has twins.
};

struct SceneEdge {
    BoxId from = noId;
    BoxId to = noId;
    ValueId value = noId; ///< noId for a control edge; the first, where one edge stands for many between groups.
    TextId label = noId;
    int32_t tensorCount = 1;

    bool isControl() const { return value == noId; }
};

/// An expanded group.
struct SceneFrame {
    GroupId group = noId;
    TextId title = noId;
    int32_t depth = 0;
};

/// Immutable once made, so threads share it freely.
struct Scene {
    std::shared_ptr<const Outline> outline;
    SceneOptions options;
    std::vector<bool> isExpanded; ///< By group. One inside a collapsed group is hidden either way.

    TextTable texts;
    std::vector<SceneRow> rows;
    std::vector<SceneBox> boxes;
    std::vector<SceneEdge> edges;
    std::vector<SceneFrame> frames; ///< Outer ones first.
    Layout layout;                  ///< Indexed as the three lists above.

    std::vector<BoxId> boxOfNode;      ///< Its own, its collapsed group's, or noId if it is folded into a row.
    std::vector<BoxId> boxOfGroup;     ///< Its own, that of a collapsed group around it, or noId.
    std::vector<FrameId> frameOfGroup; ///< noId unless it is open and in view.
    std::vector<BoxId> boxOfInput;     ///< By value, and noId for most. It may be a collapsed group's.
    std::vector<BoxId> boxOfOutput;
    IdLists incoming; ///< Edges, by box.
    IdLists outgoing;
    BoxId firstComputing = noId; ///< The first along the flow with arithmetic to speak of, if any has.

    Wires wires;
    SpatialIndex boxIndex;
    SpatialIndex frameIndex;
    SpatialIndex labelIndex;
    std::vector<EdgeId> labelledEdges; ///< What `labelIndex` counts in.

    QRectF bounds() const { return {QPointF(), layout.size}; }
    std::span<const SceneRow> rowsOf(const SceneBox& box) const {
        return std::span(rows).subspan(box.firstRow, box.rowCount);
    }
    /// The box that shows the item or hides it in a group; noId for an open group, and for what is not drawn.
    BoxId boxOf(Item item) const;
    /// That box, or the frame of an open group. Null for what is not drawn.
    QRectF rectOf(Item item) const;
    /// `isChosen` is by edge.
    Wires wiresOf(const std::vector<bool>& isChosen) const;
};

/// `isExpanded` is by group; if it is empty, the graph is shown as it first opens.
std::shared_ptr<const Scene> makeScene(const Document& document, std::shared_ptr<const Outline> outline,
                                       std::vector<bool> isExpanded, const SceneOptions& options,
                                       const Progress& progress = {});

} // namespace opscope
