// The sizes of an attention, whichever way its operator packs the query, the keys, the values and the cache.
#pragma once

#include "ops/node_view.h"

namespace opscope::contrib {

struct AttentionSizes {
    int64_t heads = 1;    ///< Of the query.
    int64_t keyHeads = 1; ///< Of the keys and the values.
    /// 1 for the operators that take all sequences' tokens in one row, without padding.
    Dim batch;
    Dim queries;
    Dim newKeys; ///< Those that this run adds.
    /// The length of the cache that comes in, or 0 without one. Less of it may be in use.
    Dim pastKeys = {0};
    Dim headSize;
    Dim valueHeadSize;
    Dim inputWidth = {0};    ///< 0 unless the operator makes the query, the keys and the values from one input.
    bool keepsCache = false; ///< The cache is written in place, so that its length stays.

    Dim resultWidth() const { return Dim::of(valueHeadSize * heads); }
};

/// For a node that has passed checkNode. Nothing unless it is a contrib operator that attends from each query to a list
/// of keys. Throws Error if it is malformed.
std::optional<AttentionSizes> readAttention(const NodeView& view);

} // namespace opscope::contrib
