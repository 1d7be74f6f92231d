// What became of a model's values in an edit, or in a run of them, and where the nodes of the result come from.
#pragma once

#include "ir/change.h"
#include "ir/model.h"

#include <span>

namespace opscope::rewrite {

/// A model after one edit, and what the edit did to it. A node's `origin` names nodes of the model before; a node
/// without one is that which gave the same values there.
struct Rewrite {
    enum class Keeps {
        Nothing,
        Ids,   ///< Graphs and values are only added.
        Facts, ///< Also, each value that remains is what it was, with the same type and declaration.
    };

    Model model;
    std::vector<Change> changes;
    Keeps keeps = Keeps::Ids;
    /// Values of the model before that live on under another id, each with that id.
    std::vector<std::pair<ValueRef, ValueRef>> moved;
};

/// Between the source models of two documents. It leaves out the bodies of functions.
class ValueMap {
public:
    /// Between documents that have the same values and nodes.
    ValueMap() = default;
    /// Takes the origins out of the rewrite's nodes, as a source model has none.
    ValueMap(const Model& before, Rewrite& rewrite);

    /// The value that holds the same after the edit. Invalid if there is none.
    ValueRef valueAfter(ValueRef before) const;
    /// The nodes whose work this node of the result does, or does a part of, in their order.
    Origin originOf(NodeRef after) const;
    /// The map of this edit and then the next.
    ValueMap then(const ValueMap& next) const;

private:
    using Link = std::pair<NodeRef, NodeRef>; ///< A node after, and one before.

    std::span<const Link> linksOf(NodeRef after) const;
    void sortLinks();
    bool isIdentity() const { return m_values.empty(); }

    std::vector<std::vector<ValueRef>> m_values; ///< By graph and value before.
    std::vector<Link> m_links;
};

} // namespace opscope::rewrite
