// Most edits change no type. The document after one is then made from that before it, without inferring all again.
#pragma once

#include "ops/document.h"

#include <future>

namespace opscope::rewrite {

/// All that differs between two source models but names and metadata. Nodes are of the earlier one's main graph.
struct LocalChange {
    NodeId retuned = noId;  ///< It has other attributes.
    NodeId bypassed = noId; ///< It is gone, and its readers read its input.
};

/// Copies the document on another thread, while the edit copies its source. `before` must outlive it.
class CarriedAnalysis {
public:
    explicit CarriedAnalysis(const Document& before);

    /// What `analyze` would give for `edited` under options that mean what those of `before` mean. Nothing unless that
    /// is certain.
    std::optional<Document> to(std::shared_ptr<const Model> edited, const LocalChange& change) &&;

private:
    const Document& m_before;
    std::future<Document> m_copy; ///< Not valid if no edit of the document could use it.
};

} // namespace opscope::rewrite
