// Puts a graph in the place of the node that runs it: a call, an If that is decided, or a Loop over constants.

#include "ir/traversal.h"
#include "ops/limits.h"
#include "ops/working/forward_pass.h"

#include <algorithm>
#include <unordered_set>

namespace opscope::working {
namespace {

constexpr size_t longestScope = 200;

/// Returns each node's new id.
std::vector<NodeId> keepNeeded(Graph& graph) {
    const std::vector<bool> needed = nodesFeeding(graph, graph.outputs);
    std::vector<NodeId> newIds(needed.size(), noId);
    NodeId kept = 0;
    for (NodeId id = 0; id < std::ssize(needed); ++id) {
        if (!needed[id])
            continue;
        if (kept != id)
            graph.nodes[kept] = std::move(graph.nodes[id]);
        newIds[id] = kept++;
    }
    graph.nodes.resize(kept);
    for (Value& value : graph.values) {
        if (value.producer != noId)
            value.producer = newIds[value.producer];
    }
    return newIds;
}

} // namespace

bool ForwardPass::inlineNode(Frame& frame, NodeId id) {
    const Node& site = sourceOf(frame).nodes[id];
    const std::optional<int64_t> number = site.is("If") ? numberIn(frame, site.input(0)) : std::nullopt;
    const InlineBody body = m_inliner.bodyOf(frame, site, number ? std::optional(*number != 0) : std::nullopt);
    const auto firstNode = static_cast<NodeId>(graphOf(frame).nodes.size());
    if (body.graph == noId || !m_inliner.fits(site, body.graph)) {
        if (site.function != noId)
            m_result.faults.push_back(
                {{frame.target, firstNode},
                 fill(Text::tr("The call has more inputs or outputs than the function `%1`."), site.op),
                 "call-arguments-differ"});
        return false;
    }
    Frame inner = enterInPlace(frame, id, body);
    for (size_t i = 0; site.function != noId && i < sourceOf(inner).inputs.size(); ++i)
        link(inner, sourceOf(inner).inputs[i], read(frame, site.input(i)));
    std::vector<ValueId> wanted(site.outputs.size());
    for (size_t i = 0; i < wanted.size(); ++i)
        wanted[i] = site.outputs[i] == noId ? noId : sourceOf(inner).outputs[i];
    adoptResults(frame, id, copyGraph(inner, wanted), firstNode);
    return true;
}

bool ForwardPass::unrollLoop(Frame& frame, NodeId id) {
    const Node& node = sourceOf(frame).nodes[id];
    const auto* attribute = node.find<Subgraph>("body");
    if (!attribute || !readsOnlyConstants(frame, node))
        return false;
    const Graph& body = m_model.graphs[attribute->graph];
    const std::optional<int64_t> trips = numberIn(frame, node.input(0));
    const bool onlyCarries = node.inputs.size() == node.outputs.size() + 2 &&
                             body.inputs.size() == node.inputs.size() && body.outputs.size() == node.outputs.size() + 1;
    if (!onlyCarries || !trips || *trips > maxUnrolledTrips || !keepsLooping(body) ||
        (node.input(1) != noId && numberIn(frame, node.input(1)).value_or(0) == 0))
        return false;

    const auto firstNode = static_cast<NodeId>(graphOf(frame).nodes.size());
    std::vector<ValueId> carried;
    for (const ValueId input : std::span(node.inputs).subspan(2))
        carried.push_back(read(frame, input));
    if (std::ranges::count(carried, noId) > 0)
        return false;
    for (int64_t trip = 0; trip < *trips; ++trip) {
        Frame inner = enterInPlace(frame, id, {attribute->graph, &frame});
        addConstant(inner, body.inputs[0], Tensor::fromInts(loopControlDims(body.values[body.inputs[0]]), {&trip, 1}));
        addConstant(inner, body.inputs[1],
                    Tensor::fromBytes(ElementType::Bool, loopControlDims(body.values[body.inputs[1]]), "\1"));
        for (size_t i = 0; i < carried.size(); ++i)
            link(inner, body.inputs[i + 2], carried[i]);
        carried = copyGraph(inner, {body.outputs.begin() + 1, body.outputs.end()});
    }
    adoptResults(frame, id, carried, firstNode);
    return true;
}

bool ForwardPass::readsOnlyConstants(Frame& frame, const Node& node) {
    bool all = true;
    forEachRead(node, [&](ValueId source) {
        const ValueId value = read(frame, source);
        const Target& target = m_targets[frame.target];
        all = all && (value == noId || target.graph.values[value].constant || target.inferrer.knowsSequence(value));
    });
    return all;
}

std::optional<int64_t> ForwardPass::numberIn(Frame& frame, ValueId source) {
    const ValueId value = read(frame, source);
    if (value == noId)
        return std::nullopt;
    std::optional<Tensor>& constant = graphOf(frame).values[value].constant;
    loadIfSmall(constant);
    return constant && isSmallAndLoaded(*constant) && constant->count() == 1 ? std::optional(constant->ints()[0])
                                                                             : std::nullopt;
}

Frame ForwardPass::enterInPlace(const Frame& frame, NodeId site, InlineBody body) {
    Frame inner = m_inliner.enterInPlace(frame, sourceOf(frame).nodes[site], originOf(frame, site), body);
    inner.scope = frame.scope + displayName(sourceOf(frame), sourceOf(frame).nodes[site]) + '/';
    inner.scope.erase(0, inner.scope.size() - std::min(inner.scope.size(), longestScope));
    return inner;
}

void ForwardPass::adoptResults(Frame& frame, NodeId id, const std::vector<ValueId>& results, NodeId firstNode) {
    const Node& site = sourceOf(frame).nodes[id];
    Graph& graph = graphOf(frame);
    m_hasInlined = true;
    std::unordered_set<ValueId> renamed;
    for (size_t i = 0; i < results.size(); ++i) {
        const ValueId output = site.outputs[i];
        if (output == noId || frame.values[output])
            continue;
        if (graph.values[results[i]].producer >= firstNode && renamed.insert(results[i]).second) {
            standFor(frame, output, results[i]);
            declare(m_targets[frame.target], results[i], sourceOf(frame).values[output].type, false);
        } else {
            addNode(
                frame, site, {output},
                {.op = "Identity", .opset = m_identityOpset, .inputs = {results[i]}, .origin = originOf(frame, id)});
        }
    }
}

void ForwardPass::dropUnreadNodes(Model& working, std::vector<NodeFault>& faults) {
    std::vector<std::vector<NodeId>> newIds;
    for (Graph& graph : working.graphs) {
        if (graph.parent.isValid()) {
            graph.parent.node = newIds[graph.parent.graph][graph.parent.node];
            if (!graph.parent.isValid())
                graph.outputs.clear();
        }
        newIds.push_back(keepNeeded(graph));
    }
    for (NodeFault& fault : faults)
        fault.node.node = newIds[fault.node.graph][fault.node.node];
    std::erase_if(faults, [](const NodeFault& fault) { return !fault.node.isValid(); });
}

} // namespace opscope::working
