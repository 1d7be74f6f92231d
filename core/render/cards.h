// What each box and edge says, how large that makes it, and where its parts lie.
#pragma once

#include "render/scene.h"

namespace opscope {

struct WrittenCard {
    SceneBox box;
    QSizeF size;
};

/// What lies in a collapsed group.
struct GroupContents {
    std::vector<NodeId> nodes; ///< Rising.
    int32_t hiddenPorts = 0;   ///< The inputs and outputs that get no box beside it.
};

/// Adds the words of boxes and edges to a scene's texts and rows.
class CardWriter {
public:
    CardWriter(const Document& document, Scene& scene);

    /// Whether the input or output stands in a group. It then has its shape in its box, which takes less room.
    bool standsBeside(Item port) const;
    /// Whether the reader gets a row for the value, in place of a wire.
    bool isLabel(ValueId value, NodeId reader) const;

    WrittenCard writeNode(NodeId id);
    WrittenCard writeGroup(GroupId id, const GroupContents& contents);
    WrittenCard writePort(Item port);
    TextId frameTitle(GroupId id);
    /// noId if there is nothing to say.
    TextId label(const SceneEdge& edge);

private:
    void addRow(const std::string& key, const std::string& value, ValueId constant = noId, GraphId body = noId);
    SceneBox begin(Item item, const std::string& title);
    WrittenCard finish(SceneBox box, double titleExtra, double leastWidth = 0) const;
    void limitRows(size_t first);
    void addNodeRows(NodeId id);
    void addConstantRows(const Node& node);
    void addLabelRows(NodeId id);
    void addLabelRows(const GroupContents& contents);
    void addFarReaderRow(ValueId value);
    const Tensor* constantOf(ValueId value) const;

    const Document& m_document;
    Scene& m_scene;
    const Graph& m_graph;
    std::vector<TextId> m_labels; ///< By value, once it has been worded.
};

QSizeF labelSize(const TextLine& label);
QSizeF frameTitleSize(const TextLine& title);
/// The room for one verdict's glyph and count on a collapsed group.
double countWidth(int64_t count);

QRectF headerOf(const QRectF& card);
QRectF rowOf(const QRectF& card, int row);
/// The square at the right of the header.
QRectF glyphOf(const QRectF& card);
/// The square with the plus or the minus, in a collapsed group's header or in a frame's title.
QRectF toggleOf(const QRectF& title);

} // namespace opscope
