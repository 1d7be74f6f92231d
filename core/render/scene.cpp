#include "render/scene.h"

#include "base/text.h"
#include "ir/traversal.h"
#include "ops/document.h"
#include "render/cards.h"

#include <algorithm>
#include <numeric>

namespace opscope {
namespace {

/// More tensors than this between two boxes, one of them a group, are drawn as one edge.
constexpr int maxParallelEdges = 3;
/// A collapsed group with more inputs and outputs of its own than this counts them, and has none beside it.
constexpr int32_t maxPortsBeside = 8;
/// A node with less than this share of the costliest one's MACs only prepares, as for a mask or a position.
constexpr int64_t leastComputingShare = 1000;

int64_t pairKey(int32_t first, int32_t second) {
    return int64_t{first} << 32 | static_cast<uint32_t>(second);
}

/// Lists what the scene shows, and beside it the sizes that the layout needs.
class SceneBuilder {
public:
    SceneBuilder(const Document& document, Scene& scene, const Progress& progress)
        : m_scene(scene), m_outline(*scene.outline), m_graph(m_outline.graph()), m_cards(document, scene),
          m_progress(progress) {}

    Diagram build() {
        m_diagram.direction = m_scene.options.isHorizontal ? Direction::LeftToRight : Direction::TopToBottom;
        addFrames();
        findContents();
        findSoleReaders();
        addInputs();
        addNodes();
        linkNodes();
        addOutputs();
        bundleEdges();
        labelEdges();
        return std::move(m_diagram);
    }

private:
    const std::vector<Group>& groups() const { return m_outline.groups.groups; }
    FrameId frameOf(GroupId group) const { return group == noId ? noId : m_scene.frameOfGroup[group]; }

    GroupId collapsedAround(GroupId group) const { return group == noId ? noId : m_hiddenIn[group]; }

    BoxId addBox(const WrittenCard& card, FrameId frame) {
        m_scene.boxes.push_back(card.box);
        m_diagram.boxes.push_back({card.size, frame});
        return std::ssize(m_scene.boxes) - 1;
    }

    BoxId portBox(Item port) {
        BoxId& box = (port.kind == Item::Kind::Input ? m_scene.boxOfInput : m_scene.boxOfOutput)[port.id];
        if (box != noId)
            return box;
        const GroupId group = m_outline.groupAround(port);
        const GroupId collapsed = collapsedAround(group);
        if (collapsed != noId && m_contents[collapsed].hiddenPorts > 0)
            return box = m_scene.boxOfGroup[collapsed];
        BoxId owner = collapsed == noId ? noId : m_scene.boxOfGroup[collapsed];
        if (owner == noId && m_cards.standsBeside(port)) {
            const NodeId node =
                port.kind == Item::Kind::Input ? m_soleReaders[port.id] : m_graph.values[port.id].producer;
            owner = node == noId ? noId : m_scene.boxOfNode[node];
        }
        return box = addBox(m_cards.writePort(port), owner == noId ? frameOf(group) : unseenFrameAround(owner));
    }

    /// It keeps the ports of a box in rows of their own, and on one side. Else they would share a row with the boxes
    /// before and after it, twice as wide. Such frames come last, and only the layout knows of them.
    FrameId unseenFrameAround(BoxId box) {
        FrameId& frame = m_diagram.boxes[box].frame;
        if (frame < std::ssize(m_scene.frames)) {
            m_diagram.frames.push_back({frame});
            frame = static_cast<FrameId>(m_diagram.frames.size() - 1);
        }
        return frame;
    }

    void findSoleReaders() {
        m_soleReaders = m_outline.firstReader;
        for (NodeId id = 0; id < std::ssize(m_graph.nodes); ++id) {
            forEachRead(m_graph.nodes[id], [&](ValueId value) {
                if (m_soleReaders[value] != id)
                    m_soleReaders[value] = noId;
            });
        }
    }

    void findContents() {
        m_contents.resize(groups().size());
        for (NodeId id = 0; id < std::ssize(m_graph.nodes); ++id) {
            if (const GroupId group = collapsedAround(m_outline.groups.groupOf[id]); group != noId)
                m_contents[group].nodes.push_back(id);
        }
        for (const std::vector<GroupId>* groupOf : {&m_outline.groupOfInput, &m_outline.groupOfOutput}) {
            for (const GroupId own : *groupOf) {
                if (const GroupId group = collapsedAround(own); group != noId)
                    ++m_contents[group].hiddenPorts;
            }
        }
        for (GroupContents& contents : m_contents)
            contents.hiddenPorts = contents.hiddenPorts > maxPortsBeside ? contents.hiddenPorts : 0;
    }

    void addFrames() {
        m_scene.frameOfGroup.assign(groups().size(), noId);
        m_hiddenIn.assign(groups().size(), noId);
        if (m_scene.options.isFlat)
            return;
        for (GroupId id = 0; id < std::ssize(groups()); ++id) {
            const GroupId parent = groups()[id].parent;
            if (parent != noId && m_hiddenIn[parent] != noId) {
                m_hiddenIn[id] = m_hiddenIn[parent];
            } else if (!m_scene.isExpanded[id]) {
                m_hiddenIn[id] = id;
            } else {
                const FrameId outer = frameOf(parent);
                const TextId title = m_cards.frameTitle(id);
                m_scene.frameOfGroup[id] = std::ssize(m_scene.frames);
                m_scene.frames.push_back({id, title, outer == noId ? 0 : m_scene.frames[outer].depth + 1});
                m_diagram.frames.push_back({outer, frameTitleSize(m_scene.texts[title])});
            }
        }
    }

    /// Those that stand beside a node come after it, as outputs do, so that both take the same side.
    void addInputs() {
        m_scene.boxOfInput = m_scene.boxOfOutput = std::vector(m_graph.values.size(), noId);
        for (const ValueId id : m_graph.inputs) {
            if (id != noId && m_graph.values[id].producer == noId && !m_graph.values[id].constant &&
                !m_cards.standsBeside({Item::Kind::Input, id}))
                portBox({Item::Kind::Input, id});
        }
    }

    void addNodes() {
        m_scene.boxOfNode.assign(m_graph.nodes.size(), noId);
        m_scene.boxOfGroup.assign(groups().size(), noId);
        for (NodeId id = 0; id < std::ssize(m_graph.nodes); ++id) {
            m_progress.throwIfCancelled();
            if (!m_outline.hasBox[id])
                continue;
            const GroupId group = m_outline.groups.groupOf[id];
            const GroupId collapsed = collapsedAround(group);
            if (collapsed == noId) {
                m_scene.boxOfNode[id] = addBox(m_cards.writeNode(id), frameOf(group));
                continue;
            }
            BoxId& box = m_scene.boxOfGroup[collapsed];
            if (box == noId)
                box = addBox(m_cards.writeGroup(collapsed, m_contents[collapsed]), frameOf(groups()[collapsed].parent));
            m_scene.boxOfNode[id] = box;
        }
        for (size_t id = 0; id < groups().size(); ++id) {
            if (m_hiddenIn[id] != noId)
                m_scene.boxOfGroup[id] = m_scene.boxOfGroup[m_hiddenIn[id]];
        }
    }

    bool isGroup(BoxId box) const { return m_scene.boxes[box].item.kind == Item::Kind::Group; }

    BoxId sourceOf(ValueId value) {
        const NodeId producer = m_graph.values[value].producer;
        return producer == noId ? portBox({Item::Kind::Input, value}) : m_scene.boxOfNode[producer];
    }

    void link(BoxId from, BoxId to, ValueId value) {
        if (from != noId && (from != to || !isGroup(to)))
            m_scene.edges.push_back({from, to, value});
    }

    void linkNodes() {
        for (NodeId id = 0; id < std::ssize(m_graph.nodes); ++id) {
            const BoxId box = m_scene.boxOfNode[id];
            if (box == noId)
                continue;
            forEachRead(m_graph.nodes[id], [&](ValueId value) {
                if (!m_outline.isRow[value] && !m_cards.isLabel(value, id))
                    link(sourceOf(value), box, value);
            });
            for (const NodeId control : m_graph.nodes[id].controlInputs)
                link(m_scene.boxOfNode[control], box, noId);
        }
    }

    void addOutputs() {
        for (const ValueId id : m_graph.outputs) {
            if (id == noId || m_scene.boxOfOutput[id] != noId)
                continue;
            const BoxId source = sourceOf(id);
            link(source, portBox({Item::Kind::Output, id}), id);
        }
    }

    /// Draws a tensor that a box reads twice once, and a crowd of tensors to or from a group as one edge.
    void bundleEdges() {
        std::vector<SceneEdge>& edges = m_scene.edges;
        const auto pairOf = [&](EdgeId id) {
            return std::pair(pairKey(edges[id].to, edges[id].from), edges[id].isControl());
        };
        std::vector<EdgeId> order(edges.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::stable_sort(order, {}, [&](EdgeId id) { return std::pair(pairOf(id), edges[id].value); });
        for (size_t first = 0, end = 0; first < order.size(); first = end) {
            int32_t tensors = 1;
            for (end = first + 1; end < order.size() && pairOf(order[end]) == pairOf(order[first]); ++end) {
                edges[order[end]].tensorCount = edges[order[end]].value == edges[order[end - 1]].value ? 0 : 1;
                tensors += edges[order[end]].tensorCount;
            }
            const SceneEdge& head = edges[order[first]];
            if (tensors > maxParallelEdges && (isGroup(head.from) || isGroup(head.to))) {
                for (size_t index = first; index < end; ++index)
                    edges[order[index]].tensorCount = index == first ? tensors : 0;
            }
        }
        std::erase_if(edges, [](const SceneEdge& edge) { return edge.tensorCount == 0; });
    }

    void labelEdges() {
        m_diagram.edges.reserve(m_scene.edges.size());
        for (SceneEdge& edge : m_scene.edges) {
            m_progress.throwIfCancelled();
            edge.label = m_cards.label(edge);
            m_diagram.edges.push_back({edge.from, edge.to, edge.tensorCount > 1 ? noId : edge.value,
                                       edge.label == noId ? QSizeF() : labelSize(m_scene.texts[edge.label])});
        }
    }

    Scene& m_scene;
    const Outline& m_outline;
    const Graph& m_graph;
    CardWriter m_cards;
    const Progress& m_progress;
    Diagram m_diagram;
    std::vector<GroupId> m_hiddenIn;       ///< By group: the outermost collapsed group that it is or lies in.
    std::vector<GroupContents> m_contents; ///< By group, for those that have a box.
    std::vector<NodeId> m_soleReaders;     ///< By value; noId if it has several readers, or none.
};

BoxId findFirstComputing(const Document& document, const Scene& scene) {
    const std::vector<Cost>& costs = document.costs.ofGraph(scene.outline->graphId);
    int64_t most = 0;
    for (const Cost& cost : costs)
        most = std::max(most, cost.macs.assumed);
    const auto along = [&](BoxId box) {
        return scene.options.isHorizontal ? scene.layout.boxes[box].x() : scene.layout.boxes[box].y();
    };
    BoxId first = noId;
    for (size_t node = 0; node < costs.size(); ++node) {
        const BoxId box = scene.boxOfNode[node];
        if (box != noId && costs[node].macs.assumed > most / leastComputingShare &&
            (first == noId || along(box) < along(first)))
            first = box;
    }
    return first;
}

void indexScene(Scene& scene) {
    scene.incoming = {scene.boxes.size(), scene.edges.size(), [&](EdgeId id) { return scene.edges[id].to; }};
    scene.outgoing = {scene.boxes.size(), scene.edges.size(), [&](EdgeId id) { return scene.edges[id].from; }};
    scene.boxIndex = SpatialIndex(scene.layout.boxes);

    std::vector<QRectF> rects;
    rects.reserve(scene.frames.size());
    for (const Layout::Frame& frame : scene.layout.frames)
        rects.push_back(frame.outline);
    scene.frameIndex = SpatialIndex(rects);

    rects.clear();
    for (EdgeId id = 0; id < std::ssize(scene.edges); ++id) {
        if (scene.edges[id].label != noId && !scene.layout.edges[id].label.isNull()) {
            scene.labelledEdges.push_back(id);
            rects.push_back(scene.layout.edges[id].label);
        }
    }
    scene.labelIndex = SpatialIndex(rects);
    scene.wires = scene.wiresOf(std::vector(scene.edges.size(), true));
}

} // namespace

BoxId Scene::boxOf(Item item) const {
    if (item.kind == Item::Kind::Group)
        return boxOfGroup[item.id];
    if (item.kind == Item::Kind::Output)
        return boxOfOutput[item.id];
    if (const NodeId node = outline->nodeShowing(item); node != noId)
        return boxOfNode[node];
    return item.kind == Item::Kind::Input || item.kind == Item::Kind::Value ? boxOfInput[item.id] : noId;
}

QRectF Scene::rectOf(Item item) const {
    if (item.kind == Item::Kind::Group && frameOfGroup[item.id] != noId)
        return layout.frames[frameOfGroup[item.id]].outline;
    const BoxId box = boxOf(item);
    return box == noId ? QRectF() : layout.boxes[box];
}

Wires Scene::wiresOf(const std::vector<bool>& isChosen) const {
    std::vector<Route> routes;
    for (EdgeId id = 0; id < std::ssize(edges); ++id) {
        if (const SceneEdge& edge = edges[id]; isChosen[id])
            routes.push_back({layout.edges[id].points, id, pairKey(edge.from, edge.value), edge.isControl()});
    }
    return makeWires(std::move(routes));
}

std::shared_ptr<const Scene> makeScene(const Document& document, std::shared_ptr<const Outline> outline,
                                       std::vector<bool> isExpanded, const SceneOptions& options,
                                       const Progress& progress) {
    progress.report(Text::tr("Laying out the graph"));
    auto scene = std::make_shared<Scene>();
    scene->isExpanded = isExpanded.empty() ? expandedAtFirst(outline->groups) : std::move(isExpanded);
    scene->outline = std::move(outline);
    scene->options = options;
    scene->layout = layOut(SceneBuilder(document, *scene, progress).build(), progress);
    scene->layout.frames.resize(scene->frames.size());
    progress.throwIfCancelled();
    indexScene(*scene);
    scene->firstComputing = findFirstComputing(document, *scene);
    return scene;
}

} // namespace opscope
