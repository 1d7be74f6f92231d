// Puts a graph in the place of the node that runs it: a call, an If that is decided, or a Loop over constants.

#include "ir/traversal.h"
#include "ops/limits.h"
#include "ops/working/builder.h"

#include <algorithm>

namespace opscope::working {
namespace {

constexpr size_t longestScope = 200;

} // namespace

bool Builder::inlineCall(Frame& frame, NodeId id) {
    const Node& call = sourceOf(frame).nodes[id];
    const Graph& body = m_model.graphs[call.function];
    if (call.inputs.size() > body.inputs.size() || call.outputs.size() > body.outputs.size()) {
        m_result.faults.push_back(
            {{frame.target, static_cast<NodeId>(graphOf(frame).nodes.size())},
             fill(Text::tr("The call has more inputs or outputs than the function `%1`."), call.op),
             "call-arguments-differ"});
        return false;
    }
    Frame inner = enterInPlace(frame, id, call.function, frame);
    inner.outer = nullptr;
    inner.caller = &frame;
    inner.call = &call;
    for (size_t i = 0; i < body.inputs.size(); ++i)
        link(inner, body.inputs[i], read(frame, call.input(i)));
    inlineGraph(frame, id, inner);
    return true;
}

bool Builder::inlineBranch(Frame& frame, NodeId id) {
    const Node& node = sourceOf(frame).nodes[id];
    const std::optional<int64_t> condition = numberIn(frame, node.input(0));
    if (!condition)
        return false;
    const Attribute* attribute = node.attribute(*condition != 0 ? "then_branch" : "else_branch");
    const BoundAttribute bound = attribute ? bind(frame, *attribute) : BoundAttribute();
    const auto* branch = std::get_if<Subgraph>(bound.value);
    if (!branch || m_model.graphs[branch->graph].outputs.size() != node.outputs.size())
        return false;
    Frame inner = enterInPlace(frame, id, branch->graph, *bound.frame);
    inlineGraph(frame, id, inner);
    return true;
}

bool Builder::unrollLoop(Frame& frame, NodeId id) {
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
        Frame inner = enterInPlace(frame, id, attribute->graph, frame);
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

bool Builder::readsOnlyConstants(Frame& frame, const Node& node) {
    bool all = true;
    forEachRead(node, [&](ValueId source) {
        const ValueId value = read(frame, source);
        const Target& target = m_targets[frame.target];
        all = all && (value == noId || target.graph.values[value].constant || target.inferrer.knowsSequence(value));
    });
    return all;
}

std::optional<int64_t> Builder::numberIn(Frame& frame, ValueId source) {
    const ValueId value = read(frame, source);
    if (value == noId)
        return std::nullopt;
    std::optional<Tensor>& constant = graphOf(frame).values[value].constant;
    loadIfSmall(constant);
    return constant && isSmallAndLoaded(*constant) && constant->count() == 1 ? std::optional(constant->ints()[0])
                                                                             : std::nullopt;
}

Frame Builder::enterInPlace(const Frame& frame, NodeId site, GraphId source, Frame& seen) {
    Frame inner = enter(frame, source, seen);
    inner.callSites = originOf(frame, site);
    inner.scope = frame.scope + displayName(sourceOf(frame), sourceOf(frame).nodes[site]) + '/';
    inner.scope.erase(0, inner.scope.size() - std::min(inner.scope.size(), longestScope));
    return inner;
}

void Builder::inlineGraph(Frame& frame, NodeId id, Frame& inner) {
    const Node& site = sourceOf(frame).nodes[id];
    std::vector<ValueId> wanted(site.outputs.size());
    for (size_t i = 0; i < wanted.size(); ++i)
        wanted[i] = site.outputs[i] == noId ? noId : sourceOf(inner).outputs[i];
    const auto firstNode = static_cast<NodeId>(graphOf(frame).nodes.size());
    adoptResults(frame, id, copyGraph(inner, wanted), firstNode);
}

void Builder::adoptResults(Frame& frame, NodeId id, const std::vector<ValueId>& results, NodeId firstNode) {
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

} // namespace opscope::working
