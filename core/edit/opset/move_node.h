// Respelling one node for another opset.
#pragma once

#include "edit/graph_builder.h"

namespace opscope::rewrite {

/// Whether the node, as it is, is valid in that opset and means the same there.
bool fitsOpset(const Node& node, int32_t opset);
/// Puts at the site what computes the same as `node` in the site's opset. Throws Error with the reason if nothing can.
void moveNode(GraphBuilder& context, Node node);

constexpr const char* coordinatesSetting = "coordinate_transformation_mode";

/// One node on its way. It keeps its old `opset` until the end.
struct Move {
    GraphBuilder& context;
    Node& node;

    int32_t to() const { return context.opset(); }
    bool risesTo(int32_t opset) const { return node.opset < opset && to() >= opset; }
    bool fallsBelow(int32_t opset) const { return node.opset >= opset && to() < opset; }
    bool crosses(int32_t opset) const { return risesTo(opset) || fallsBelow(opset); }

    /// Throws Error: the new opset has no way to say what this attribute or input says.
    [[noreturn]] void refuse(std::string_view setting) const;
};

/// Sees to what ONNX's schemas do not show: a change of meaning, or a setting that the other opset spells otherwise.
/// Returns whether it has replaced the node.
bool adaptMeaning(const Move& move);
/// Its part for Resize and Upsample.
void adaptResize(const Move& move);
/// Its part for Reshape.
void adaptReshape(const Move& move);
/// For a move below opset 11: makes negative axes and indices count from the start.
void countFromStart(const Move& move);
/// Replaces the node by the operators that define it.
void decompose(const Move& move);
/// Turns the attributes that later opsets take as inputs into these, or back.
void moveSettings(const Move& move);

} // namespace opscope::rewrite
