#include "targets/profile/tracing.h"

#include <algorithm>

namespace opscope {
namespace {

using optimizer::Doubt;

Verdict reworded(const Verdict& verdict, const QString& pattern, const Node& subject) {
    return {verdict.within(pattern, toText(subject.op)), verdict.status, verdict.disposition};
}

/// What keeps the node from being taken or folded, if that is something which ONNX Runtime does not know.
Doubt doubtBehind(const Preparation& preparation, const Node& node, const Verdict& verdict) {
    const auto doubtOf = [&](const std::vector<ValueId>& values) {
        Doubt doubt = Doubt::None;
        for (const ValueId value : values) {
            if (value != noId && value < std::ssize(preparation.doubts))
                doubt = std::max(doubt, preparation.doubts[value]);
        }
        return doubt;
    };
    const auto hasCode = [&](const char* code) {
        return verdict.cause().code == code || verdict.cause().values.contains(code);
    };
    if (hasCode("not-constant") || hasCode("not-static"))
        return std::max(doubtOf(node.inputs), doubtOf(node.outputs));
    return doubtOf(node.outputs) == Doubt::Overridable ? Doubt::Overridable : Doubt::None;
}

} // namespace

void explainRewrites(const Preparation& preparation, const Graph& working, std::vector<Verdict>& verdicts) {
    for (NodeId id = 0; preparation.own && id < std::ssize(verdicts); ++id) {
        Verdict& verdict = verdicts[id];
        const Node& node = preparation.graph->nodes[id];
        if (verdict.status == Status::Supported)
            continue;
        if (id < preparation.workingNodes && preparation.own->lineage(id).isAltered && node.op == working.nodes[id].op)
            verdict =
                reworded(verdict, Text::tr("ONNX Runtime first rewrites this `%1` with its neighbours: %2"), node);
        const Doubt doubt = doubtBehind(preparation, node, verdict);
        if (doubt == Doubt::Uninferred)
            verdict.setRemedies({Text::tr("ONNX Runtime does not infer a shape that it needs. Declare the shapes in "
                                          "the file, as ONNX's shape inference does.")});
        else if (doubt == Doubt::Overridable)
            verdict.setRemedies({{Text::tr("It rests on an initializer that the model also lists as an input, which "
                                           "ONNX Runtime takes for no constant. Drop that input (%1)."),
                                  {Means::Fix}}});
    }
}

std::vector<Verdict> tracedVerdicts(const Preparation& preparation, const Graph& working,
                                    std::vector<Verdict> verdicts) {
    if (!preparation.own)
        return verdicts;
    std::vector<Verdict> traced(preparation.workingNodes);
    for (NodeId id = 0; id < std::ssize(verdicts); ++id) {
        const NodeId owner = preparation.workingNodeOf(id);
        const NodeId heir = preparation.heirOf(id);
        const bool isMade = id != owner;
        if (owner == noId || (isMade && heir != id))
            continue;
        Verdict verdict = verdicts[heir];
        if (const Node& node = preparation.graph->nodes[heir];
            verdict.status != Status::Supported && node.op != working.nodes[owner].op && !node.is("Loop"))
            verdict = reworded(verdict,
                               isMade ? Text::tr("ONNX Runtime adds a `%1` for it: %2")
                                      : Text::tr("ONNX Runtime makes a `%1` of it: %2"),
                               node);
        if (heir != id && !verdict.blocks())
            verdict.disposition = std::max(verdict.disposition, Disposition::Fused);
        if (!isMade || verdict.status > traced[owner].status)
            traced[owner] = std::move(verdict);
        else if (traced[owner].disposition == Disposition::Folded)
            traced[owner].disposition = verdict.disposition;
    }
    return traced;
}

void settleLoops(const Document& document, const Preparation& preparation, GraphId graph, Judgement& judgement) {
    for (NodeRef ref{graph, 0}; preparation.own && ref.node < preparation.workingNodes; ++ref.node) {
        if (!preparation.graph->nodes[ref.node].is("Loop"))
            continue;
        if (Origin loop = optimizer::unrolledLoopOf(document, document.working.node(ref)); !loop.empty())
            judgement.ofSource.push_back(
                {std::move(loop), std::exchange(judgement.verdicts[ref], {.disposition = Disposition::Folded})});
    }
}

} // namespace opscope
