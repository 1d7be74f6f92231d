// What is drawn of one graph, whichever groups are open: the nodes that get a box, and their groups.
#pragma once

#include "layout/groups.h"
#include "render/far_reads.h"

namespace opscope {

/// Something in a graph's picture that can be pointed at.
struct Item {
    /// An Input may also be a value that a subgraph reads from the graph around it. A Value is an edge or a row.
    enum class Kind : uint8_t { None, Node, Group, Input, Output, Value };

    Kind kind = Kind::None;
    int32_t id = noId; ///< A NodeId, a GroupId, or else a ValueId.

    bool isValid() const { return kind != Kind::None; }
    bool operator==(const Item&) const = default;
};

struct Outline {
    std::shared_ptr<const Model> model;
    GraphId graphId = mainGraph;
    /// By node. One that only hands a constant to other nodes has none.
    std::vector<bool> hasBox;
    /// By value: whether it is a row in the cards of its readers instead of an edge.
    std::vector<bool> isRow;
    /// By value: the first node with a box that reads it, itself or through nodes without one; noId if none does.
    std::vector<NodeId> firstReader;
    std::vector<ChosenGroup> chosen;
    Groups groups;
    /// By value: the group that an input or an output stands in, beside the nodes that it belongs to. noId for most.
    std::vector<GroupId> groupOfInput;
    std::vector<GroupId> groupOfOutput;
    FarReads farReads;

    const Graph& graph() const { return model->graphs[graphId]; }
    /// The node with a box that shows the item; noId for a group, and for a value that no such node makes or reads.
    NodeId nodeShowing(Item item) const;
    /// The innermost group around the item.
    GroupId groupAround(Item item) const;
    /// One past the last group that lies inside `group`.
    GroupId endOf(GroupId group) const;
    /// Those with a box, at any depth, in the file's order.
    std::vector<NodeId> nodesIn(GroupId group) const;
    /// The names from the top level down, joined by "/".
    std::string pathOf(GroupId group) const;
};

std::shared_ptr<const Outline> makeOutline(std::shared_ptr<const Model> model, GraphId graph,
                                           const Progress& progress = {}, std::vector<ChosenGroup> chosen = {});

/// A graph that can be entered from a node.
struct Body {
    std::string name; ///< The attribute that holds it; empty for the function that the node calls.
    GraphId graph = noId;
};

std::vector<Body> bodiesOf(const Node& node);

} // namespace opscope
