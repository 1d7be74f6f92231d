// What each box and edge says, how large that makes it, and where its parts lie.
#pragma once

#include "render/scene.h"

namespace opscope {

/// Adds the words of boxes and edges to a scene's texts and rows.
class CardWriter {
public:
    CardWriter(const Document& document, Scene& scene);

    std::pair<SceneBox, QSizeF> write(Item item);
    /// noId if there is nothing to say.
    TextId label(const SceneEdge& edge);

private:
    void addRow(const std::string& key, const std::string& value, ValueId constant = noId, GraphId body = noId);
    void addNodeRows(const Node& node);
    void addConstantRows(const Node& node);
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
