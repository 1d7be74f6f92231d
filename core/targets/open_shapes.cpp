#include "targets/open_shapes.h"

#include "base/text.h"
#include "ir/traversal.h"

#include <algorithm>

namespace opscope {
namespace {

bool isOpen(const Value& value) {
    return !value.type.other && !value.type.dims();
}

Problem problemOf(const Document& document, const Target& target) {
    constexpr qsizetype maxNamed = 8;
    const Graph& graph = document.working.main();
    QStringList inputs;
    for (const ValueId input : graph.inputs) {
        const Value& value = graph.values[input];
        if (isOpen(value) && inputs.size() <= maxNamed)
            inputs << (inputs.size() < maxNamed ? fill(Text::tr("`%1` is `%2`"), value.name, value.type.text())
                                                : QStringLiteral("…"));
    }
    return {openSizesCode,
            fill(Text::tr("%1 needs static shapes, but %2."), target.name, inputs.join(", ")),
            {hasOpenInputs(document.costed()) ? Text::tr("Give each a shape, with %1, and fix the model with it.")
                                              : Text::tr("Pin the batch: fix the model for this target. That makes it "
                                                         "1, unless you give another size with %1."),
             {Means::Shape}}};
}

/// The source nodes that read an open shape, or a size that was taken from one and so cannot be folded.
std::vector<NodeRef> waitingNodes(const Model& working) {
    std::vector<NodeRef> waiting;
    for (const Graph& graph : working.graphs) {
        std::vector<bool> isSize(graph.values.size());
        for (const Node& node : graph.nodes) {
            bool readsOpen = false;
            bool readsSize = false;
            bool readsData = false;
            forEachRead(node, [&](ValueId id) {
                readsOpen = readsOpen || isOpen(graph.values[id]);
                readsSize = readsSize || isSize[id];
                readsData = readsData || !(isSize[id] || graph.values[id].constant);
            });
            if (!readsOpen && !readsSize)
                continue;
            waiting.insert(waiting.end(), node.origin.begin(), node.origin.end());
            for (const ValueId output : node.outputs) {
                if (output != noId)
                    isSize[output] = !readsData || node.is("Shape") || node.is("Size");
            }
        }
    }
    return waiting;
}

} // namespace

bool hasOpenInputs(const Document& document) {
    const Graph& graph = document.working.main();
    return std::ranges::any_of(graph.inputs, [&](ValueId input) { return isOpen(graph.values[input]); });
}

void awaitSizes(const Document& document, Assessment& assessment) {
    const Problem& problem = assessment.problems.emplace_back(problemOf(document, assessment.target));
    const Verdict waits{{"awaits-input-sizes",
                         fill(Text::tr("It depends on a size that the model's inputs leave open; %1 needs "
                                       "static shapes."),
                              assessment.target.name),
                         problem.remedies().front()},
                        Status::Unsupported};
    for (const NodeRef node : waitingNodes(document.working)) {
        if (!assessment.verdicts[node].blocks())
            assessment.verdicts[node] = waits;
    }
    for (Finding& finding : assessment.findings)
        std::erase_if(finding.nodes,
                      [&](NodeRef node) { return assessment.verdicts[node].status != finding.verdict.status; });
    std::erase_if(assessment.findings, [](const Finding& finding) { return finding.nodes.empty(); });
}

} // namespace opscope
