#include "ui/graph/view_state.h"

#include "ir/traversal.h"

#include <algorithm>

namespace opscope {
namespace {

/// Finds in one graph the namesakes of another graph's nodes and values.
class Namesakes {
public:
    Namesakes(const Graph& earlier, const Graph& graph) : m_earlier(earlier), m_graph(graph) {}

    NodeId node(NodeId id) {
        const std::string& name = displayName(m_earlier, m_earlier.nodes[id]);
        if (id < std::ssize(m_graph.nodes) && displayName(m_graph, m_graph.nodes[id]) == name)
            return id;
        if (m_nodes.empty()) {
            m_nodes.reserve(m_graph.nodes.size());
            for (NodeId each = 0; each < std::ssize(m_graph.nodes); ++each)
                m_nodes.emplace(displayName(m_graph, m_graph.nodes[each]), each);
        }
        if (const auto found = m_nodes.find(name); found != m_nodes.end())
            return found->second;
        const Node& old = m_earlier.nodes[id];
        return mayBeRenamed() && m_graph.nodes[id].op == old.op && m_graph.nodes[id].inputs == old.inputs ? id : noId;
    }

    ValueId value(ValueId id) const {
        const ValueId named = m_graph.findValue(m_earlier.values[id].name);
        const bool isRenamed = mayBeRenamed() && m_graph.values[id].producer == m_earlier.values[id].producer;
        return named == noId && isRenamed ? id : named;
    }

    /// The item's namesake or else, so that the view stays near a node that is gone, that of a node before it.
    Item nearest(Item earlier) {
        constexpr NodeId maxDistance = 64;
        Item found = item(earlier);
        if (earlier.kind == Item::Kind::Value || earlier.kind == Item::Kind::Output)
            earlier = {Item::Kind::Node, m_earlier.values[earlier.id].producer};
        const NodeId from = earlier.kind == Item::Kind::Node ? earlier.id : noId;
        for (NodeId id = from; !found.isValid() && id >= 0 && id > from - maxDistance; --id)
            found = m_earlier.nodes[id].inputs.empty() ? Item{} : item({Item::Kind::Node, id});
        return found;
    }

    Item item(Item earlier) {
        if (!earlier.isValid() || earlier.kind == Item::Kind::Group)
            return {};
        const int32_t id = earlier.kind == Item::Kind::Node ? node(earlier.id) : value(earlier.id);
        return id == noId ? Item{} : Item{earlier.kind, id};
    }

    GraphId body(NodeId earlierCaller, GraphId earlierBody, NodeId caller) const {
        const std::vector<Body> earlier = bodiesOf(m_earlier.nodes[earlierCaller]);
        const std::vector<Body> bodies = bodiesOf(m_graph.nodes[caller]);
        const auto same =
            std::ranges::find(bodies, std::ranges::find(earlier, earlierBody, &Body::graph)->name, &Body::name);
        return same == bodies.end() ? noId : same->graph;
    }

private:
    /// Whether the ids may be as they were.
    bool mayBeRenamed() const {
        return m_graph.nodes.size() == m_earlier.nodes.size() && m_graph.values.size() == m_earlier.values.size() &&
               m_graph.inputs == m_earlier.inputs && m_graph.outputs == m_earlier.outputs;
    }

    const Graph& m_earlier;
    const Graph& m_graph;
    std::unordered_map<std::string_view, NodeId> m_nodes;
};

void carrySelection(const GraphSelection& earlier, GraphId earlierGraph, GraphId graph, Namesakes& namesakes,
                    GraphSelection& selection) {
    for (const NodeRef& ref : earlier.nodes) {
        if (const NodeId node = ref.graph == earlierGraph ? namesakes.node(ref.node) : noId; node != noId)
            selection.nodes.push_back({graph, node});
    }
    if (earlier.value.isValid() && earlier.value.graph == earlierGraph) {
        if (const ValueId value = namesakes.value(earlier.value.value); value != noId)
            selection.value = {graph, value};
    }
}

} // namespace

GraphViewState carriedOver(const GraphViewState& state, const std::shared_ptr<const Model>& model) {
    GraphViewState carried = state;
    carried.model = model;
    for (Level& level : carried.trail)
        level.scene = nullptr;
    if (state.model == model)
        return carried;
    carried.selection = {};
    if (!state.model || !model) {
        carried.trail = std::vector<Level>(1);
        return carried;
    }
    for (size_t depth = 0; depth < carried.trail.size(); ++depth) {
        const GraphId earlierGraph = state.trail[depth].graph;
        Level& level = carried.trail[depth];
        Namesakes namesakes(state.model->graphs[earlierGraph], model->graphs[level.graph]);
        level.spot.item = namesakes.nearest(level.spot.item);
        for (ChosenGroup& group : level.chosen) {
            for (NodeId& node : group.nodes)
                node = namesakes.node(node);
            std::erase(group.nodes, noId);
        }
        carrySelection(state.selection, earlierGraph, level.graph, namesakes, carried.selection);
        if (depth + 1 == carried.trail.size())
            break;
        Level& next = carried.trail[depth + 1];
        const NodeId caller = next.caller == noId ? noId : namesakes.node(next.caller);
        next.graph = caller == noId ? noId : namesakes.body(next.caller, next.graph, caller);
        next.caller = caller;
        if (next.graph == noId)
            carried.trail.resize(depth + 1);
    }
    return carried;
}

std::vector<bool> carriedOver(const std::vector<bool>& isExpanded, const Outline& earlier, const Outline& outline) {
    // A scope may have been split into several groups of one name, which are then matched in order.
    std::unordered_map<std::string, std::vector<bool>> byPath;
    for (GroupId group = std::ssize(isExpanded) - 1; group >= 0; --group)
        byPath[earlier.pathOf(group)].push_back(isExpanded[group]);
    std::vector<bool> carried = expandedAtFirst(outline.groups);
    for (GroupId group = 0; group < std::ssize(carried); ++group) {
        if (std::vector<bool>& states = byPath[outline.pathOf(group)]; !states.empty()) {
            carried[group] = states.back();
            states.pop_back();
        }
    }
    return carried;
}

std::vector<Level> trailTo(const Model& model, GraphId graph) {
    std::vector<NodeRef> callers(model.graphs.size());
    std::vector<GraphId> reached = {mainGraph};
    for (size_t next = 0; next < reached.size() && graph != mainGraph && !callers[graph].isValid(); ++next) {
        const std::vector<Node>& nodes = model.graphs[reached[next]].nodes;
        for (NodeId node = 0; node < std::ssize(nodes); ++node) {
            for (const Body& body : bodiesOf(nodes[node])) {
                if (body.graph != mainGraph && !callers[body.graph].isValid()) {
                    callers[body.graph] = {reached[next], node};
                    reached.push_back(body.graph);
                }
            }
        }
    }
    std::vector<Level> trail;
    for (; graph != mainGraph; graph = callers[graph].graph)
        trail.push_back({.graph = graph, .caller = callers[graph].node});
    trail.emplace_back();
    std::ranges::reverse(trail);
    return trail;
}

} // namespace opscope
