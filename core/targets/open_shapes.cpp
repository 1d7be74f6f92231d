#include "targets/open_shapes.h"

#include "base/text.h"
#include "ir/traversal.h"
#include "targets/size_advice.h"
#include "targets/size_origins.h"

#include <algorithm>

namespace opscope {
namespace {

Problem problemOf(const Document& document, const Target& target) {
    constexpr qsizetype maxNamed = 8;
    const Graph& graph = document.working.main();
    QStringList inputs;
    for (const ValueId input : graph.inputs) {
        const Value& value = graph.values[input];
        if (hasOpenShape(value) && inputs.size() <= maxNamed)
            inputs << (inputs.size() < maxNamed ? fill(Text::tr("`%1` is `%2`"), value.name, value.type.text())
                                                : QStringLiteral("…"));
    }
    const QString batch = Text::tr("Pin the batch: fix the model for this target. That makes it 1, unless you give "
                                   "another size with %1.");
    return {openSizesCode, fill(Text::tr("%1 needs static shapes, but %2."), target.name, inputs.join(", ")),
            hasOpenInputs(document.costed())
                ? givingSizes(document, Text::tr("Give each a shape, with %1, and fix the model with it."),
                              Text::tr("Give their sizes, with %1, and fix the model with them."))
                : givingSizes(document, batch, batch)};
}

/// The source nodes that await the sizes, and the quantizers that are taken only as one unit with such nodes.
std::vector<NodeRef> waitingNodes(const Document& document, const NodeTable<Verdict>& verdicts) {
    const NodeTable<char> awaits = nodesAwaitingSizes(document);
    std::vector<NodeRef> waiting;
    for (GraphId id = 0; id < std::ssize(document.working.graphs); ++id) {
        const Graph& graph = document.working.graphs[id];
        const std::vector<char>& own = awaits.ofGraph(id);
        const std::vector<std::vector<NodeId>> readers = readersOf(graph);
        const auto waits = [&](NodeId node) { return node != noId && own[node]; };
        const auto waitsInUnit = [&](const Node& node) {
            if (node.input(0) == noId || node.output(0) == noId || node.origin.empty() ||
                verdicts[node.origin.front()].disposition != Disposition::Fused)
                return false;
            if (node.op == "QuantizeLinear")
                return waits(graph.values[node.input(0)].producer);
            return node.op == "DequantizeLinear" && std::ranges::all_of(readers[node.output(0)], waits);
        };
        for (NodeId node = 0; node < std::ssize(graph.nodes); ++node) {
            if (waits(node) || waitsInUnit(graph.nodes[node]))
                waiting.insert(waiting.end(), graph.nodes[node].origin.begin(), graph.nodes[node].origin.end());
        }
    }
    return waiting;
}

std::vector<NodeRef> blockedNodes(const Assessment& assessment) {
    std::vector<NodeRef> blocked;
    for (const Finding& finding : assessment.findings) {
        if (finding.verdict.blocks())
            blocked.insert(blocked.end(), finding.nodes.begin(), finding.nodes.end());
    }
    return blocked;
}

} // namespace

bool hasOpenShape(const Value& value) {
    return !value.type.other && !value.type.dims();
}

bool hasOpenInputs(const Document& document) {
    const Graph& graph = document.working.main();
    return std::ranges::any_of(graph.inputs, [&](ValueId input) { return hasOpenShape(graph.values[input]); });
}

NodeTable<char> nodesAwaitingSizes(const Document& document) {
    NodeTable<char> awaits(document.working);
    if (!hasOpenInputs(document))
        return awaits;
    const SizeOrigins origins(document);
    for (GraphId graph = 0; graph < std::ssize(document.working.graphs); ++graph) {
        for (NodeRef ref{graph, 0}; ref.node < std::ssize(document.working.graphs[graph].nodes); ++ref.node)
            awaits[ref] = origins.ofAllRead(ref).kind == SizeOrigin::Kind::Inputs;
    }
    return awaits;
}

void awaitSizes(const Document& document, Assessment& assessment, const Assessment* asItIs) {
    const Problem& problem = assessment.problems.emplace_back(problemOf(document, assessment.target));
    const Verdict waits{{"awaits-input-sizes",
                         fill(Text::tr("It depends on a size that the model's inputs leave open; %1 needs "
                                       "static shapes."),
                              assessment.target.name),
                         problem.remedies().front()},
                        Status::Unsupported};
    assessment.flow = asItIs ? asItIs->flow : nullptr;
    for (const NodeRef node : asItIs ? blockedNodes(*asItIs) : waitingNodes(document, assessment.verdicts)) {
        if (!assessment.verdicts[node].blocks())
            assessment.verdicts[node] = waits;
    }
    for (GraphId graph = 0; asItIs && graph < std::ssize(document.source->graphs); ++graph) {
        for (NodeRef node{graph, 0}; node.node < std::ssize(document.source->graphs[graph].nodes); ++node.node) {
            if (!assessment.verdicts[node].blocks())
                assessment.verdicts[node].disposition = asItIs->verdicts[node].disposition;
        }
    }
    for (Finding& finding : assessment.findings)
        std::erase_if(finding.nodes,
                      [&](NodeRef node) { return assessment.verdicts[node].status != finding.verdict.status; });
    std::erase_if(assessment.findings, [](const Finding& finding) { return finding.nodes.empty(); });
}

} // namespace opscope
