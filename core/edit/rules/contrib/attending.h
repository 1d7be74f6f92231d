// The steps that all kinds of attention share. A tensor "by head" is [batch, heads, length, head size].
#pragma once

#include "edit/rules/contrib/form_table.h"

namespace opscope::rewrite {

/// From [batch, length, width].
ValueId splitHeads(GraphBuilder& context, ValueId x, int64_t heads, int64_t headSize);
ValueId joinHeads(GraphBuilder& context, ValueId x, int64_t width);
/// The products of each query and each key, times the node's `scale` or its default.
ValueId attentionScores(GraphBuilder& context, const Node& node, ValueId queries, ValueId keys, int64_t headSize);

/// The angles of a rotary embedding, ready for a tensor by head.
class Rotation {
public:
    /// `positions` is [batch or 1, length], and each table has a column for each pair that is turned.
    Rotation(GraphBuilder& context, ValueId positions, ValueId cosines, ValueId sines, bool isInterleaved);

    /// Elements of a head beyond the pairs stay as they are.
    ValueId turned(ValueId x) const;

private:
    GraphBuilder& m_context;
    int64_t m_width;
    ValueId m_cosines = noId;
    ValueId m_signedSines = noId;
    ValueId m_partners = noId;
};

/// GroupQueryAttention.
bool expandGroupedAttention(GraphBuilder& context, const Node& node);

} // namespace opscope::rewrite
