// Taking nodes out of a model, where other values hold what they give.
#pragma once

#include "edit/draft.h"

#include <set>

namespace opscope::rewrite {

/// Ends an edit that takes out the marked nodes.
void dropMarked(const Draft& draft, const NodeTable<char>& isMarked, Rewrite& rewrite);

/// Must be given the nodes of each graph in their order.
class Bypass {
public:
    explicit Bypass(const Draft& draft);

    /// The value that is read in place of this one from now on.
    ValueId standInFor(ValueRef value) const;
    /// Drops the node, whose first results these earlier values equal, unless a port would lose its name.
    void drop(NodeRef at, const std::vector<ValueId>& equals, const QString& after = {});
    /// Nothing if no node was dropped.
    std::optional<Rewrite> finish() &&;

private:
    void substitute(Rewrite& rewrite, GraphId id) const;

    const Draft& m_draft;
    std::map<GraphId, std::set<std::string_view>> m_reserved;
    std::vector<std::vector<ValueId>> m_standIns; ///< By graph; empty for one that has lost no node.
    NodeTable<char> m_isDropped;
    std::vector<Change> m_changes;
};

} // namespace opscope::rewrite
