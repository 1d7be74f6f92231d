// Most edits change no type. The document after one is then made from that before it, without inferring all again.
#pragma once

#include "ops/document.h"

namespace opscope::rewrite {

/// All that differs between two source models but names and metadata. Nodes are of the earlier one's main graph.
struct LocalChange {
    NodeId retuned = noId;  ///< It has other attributes.
    NodeId bypassed = noId; ///< It is gone, and its readers read its input.
};

/// What `analyze` would give for `edited` under options that mean what those of `before` mean. Nothing unless that is
/// certain.
std::optional<Document> carriedAnalysis(const Document& before, std::shared_ptr<const Model> edited,
                                        const LocalChange& change);

} // namespace opscope::rewrite
