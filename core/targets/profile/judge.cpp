#include "targets/profile/judge.h"

#include "base/text.h"
#include "ops/function_body.h"
#include "targets/open_shapes.h"
#include "targets/profile/kernel_check.h"
#include "targets/profile/preparation.h"
#include "targets/rules/check.h"
#include "targets/rules/signature.h"

#include <algorithm>
#include <unordered_map>

namespace opscope {
namespace {

/// The verdict of a node that stands or falls with `cause`. `pattern` takes the cause's operator and reason.
Verdict inherited(const QString& pattern, const Node& cause, const Verdict& verdict) {
    return {verdict.within(pattern, toText(cause.op)), verdict.status};
}

/// The first of the worst; noId if there is none.
NodeId worstOf(const std::vector<Verdict>& verdicts) {
    return verdicts.empty() ? noId : std::ranges::max_element(verdicts, {}, &Verdict::status) - verdicts.begin();
}

class Judge {
public:
    Judge(const Profile& profile, const Progress& progress)
        : m_profile(profile), m_progress(progress), m_constant(profile.find({}, "Constant")) {}

    std::vector<Verdict> judgeGraph(const Graph& graph, const Preparation& preparation) {
        std::vector<Verdict> verdicts(graph.nodes.size());
        for (NodeId id = 0; id < std::ssize(graph.nodes); ++id) {
            m_progress.throwIfCancelled();
            if (graph.nodes[id].is("Constant"))
                verdicts[id] = judgeConstant(graph, preparation, id);
            else if (!preparation.isRemoved[id])
                verdicts[id] = judgeOnce(graph, preparation, id);
            if (!verdicts[id].blocks())
                verdicts[id].disposition = preparation.dispositions[id];
        }
        joinUnits(graph, preparation.facts, verdicts);
        return verdicts;
    }

private:
    /// It needs no kernel, but a runtime may refuse some of its forms.
    Verdict judgeConstant(const Graph& graph, const Preparation& preparation, NodeId id) const {
        Verdict verdict;
        if (m_constant) {
            for (const rules::Constraint& rule : m_constant->limits)
                rules::addVerdict(verdict,
                                  rules::checkRule(rule, {graph, preparation.facts, id, nullptr}, m_profile.name));
        }
        return verdict;
    }

    /// Large models repeat a few kinds of node, and expanding a function body is slow.
    Verdict judgeOnce(const Graph& graph, const Preparation& preparation, NodeId id) {
        const Node& node = graph.nodes[id];
        std::string signature = rules::signatureOf({graph, preparation.facts, id, nullptr});
        if (const auto known = m_known.find(signature); known != m_known.end())
            return known->second;
        const rules::NodeFacts facts(graph, preparation.facts, id, findSchema(node));
        Verdict verdict = judgeNode(facts);
        if (!signature.empty() && !facts.hasLookedAround())
            m_known.emplace(std::move(signature), verdict);
        return verdict;
    }

    Verdict judgeNode(const rules::NodeFacts& facts) {
        Verdict own = checkKernel(m_profile, facts);
        const OperatorSchema* schema = facts.schema();
        if (own.status != Status::Unsupported || !schema || schema->deprecated ||
            !m_profile.expands(schema->domain, schema->name) ||
            !(schema->hasFunction || schema->hasContextDependentFunction))
            return own;
        const bool isListed = m_profile.find(schema->domain, schema->name);
        const std::optional<Graph> body = expandFunctionBody(facts.graph, facts.node);
        if (!body && !isListed) {
            return {{"body-not-judged",
                     fill(Text::tr("%1 expands its function body, which could not be judged."), m_profile.name)},
                    Status::Partial};
        }
        if (!body)
            return own;
        Verdict expanded = judgeBody(*body, facts.awaitsShapes());
        return isListed && expanded.blocks() ? own : expanded;
    }

    Verdict judgeBody(const Graph& body, bool awaitsShapes) {
        const std::vector<Verdict> verdicts = judgeGraph(
            body, prepare(body, m_profile.optimizations, std::vector<char>(body.nodes.size(), awaitsShapes)));
        const NodeId worst = worstOf(verdicts);
        if (worst == noId || verdicts[worst].status == Status::Supported)
            return {{"body-expanded", fill(Text::tr("%1 expands its function body."), m_profile.name)}};
        return inherited(Text::tr("Its function body has a `%1`: %2"), body.nodes[worst], verdicts[worst]);
    }

    /// A unit takes the worst verdict of its members. ONNX Runtime copies a DequantizeLinear that several units
    /// share, so that one takes the best of theirs.
    static void joinUnits(const Graph& graph, const rules::GraphFacts& facts, std::vector<Verdict>& verdicts) {
        std::unordered_map<NodeId, Verdict> joined;
        for (NodeId id = 0; id < std::ssize(graph.nodes); ++id) {
            if (!facts.isQuantized[id])
                continue;
            const std::vector<NodeId> quantizers = quantizersOf(graph, facts, id);
            NodeId cause = id;
            for (const NodeId member : quantizers)
                cause = verdicts[member].status > verdicts[cause].status ? member : cause;
            const Verdict shared = verdicts[cause].blocks() ? inherited(Text::tr("It is one unit with a `%1`: %2"),
                                                                        graph.nodes[cause], verdicts[cause])
                                                            : Verdict();
            if (cause != id && shared.blocks())
                verdicts[id] = shared;
            for (const NodeId member : quantizers) {
                Verdict verdict = shared.status > verdicts[member].status ? shared : verdicts[member];
                verdict.disposition = verdict.blocks() ? Disposition::Runs : Disposition::Fused;
                if (!joined.contains(member) || verdict.status < joined[member].status)
                    joined[member] = std::move(verdict);
            }
        }
        for (auto& [member, verdict] : joined)
            verdicts[member] = std::move(verdict);
    }

    const Profile& m_profile;
    const Progress& m_progress;
    const OperatorSupport* m_constant;
    std::unordered_map<std::string, Verdict> m_known;
};

std::vector<Problem> versionProblems(const Profile& profile, const Document& document) {
    std::vector<Problem> problems;
    const Model& source = *document.source;
    if (!source.format.needsTranslation && profile.newestIr != 0 && source.formatVersion > profile.newestIr) {
        problems.push_back({"ir-version-too-new",
                            fill(Text::tr("The model has IR version %1; %2 reads up to %3."), source.formatVersion,
                                 profile.name, profile.newestIr),
                            fill(Text::tr("Save it with IR version %1 or lower."), profile.newestIr)});
    }
    for (const auto& [domain, opset] : document.working.opsets) {
        if (const int64_t newest = profile.readsUpTo(domain); opset > newest) {
            problems.push_back({{"opset-too-new", domain},
                                fill(Text::tr("The model imports opset %1 of `%2`; %3 reads up to %4."), opset,
                                     domainText(domain), profile.name, newest),
                                fill(Text::tr("Export or convert the model at opset %1."), newest)});
        }
    }
    return problems;
}

} // namespace

Judgement judgeByProfile(const Profile& profile, const Document& document, const Progress& progress) {
    const Model& model = document.working;
    Judgement judgement{NodeTable<Verdict>(model), versionProblems(profile, document)};
    const NodeTable<char> awaitsShapes =
        profile.needsStaticShapes ? nodesAwaitingSizes(document) : NodeTable<char>(model);
    Judge judge(profile, progress);
    std::vector<Preparation> preparations;
    preparations.reserve(model.graphs.size());
    for (GraphId id = 0; id < std::ssize(model.graphs); ++id) {
        const Graph& graph = model.graphs[id];
        const Preparation* outer = graph.parent.isValid() ? &preparations[graph.parent.graph] : nullptr;
        preparations.push_back(prepare(graph, profile.optimizations, awaitsShapes.ofGraph(id), outer));
        preparations.back().facts.model = &model;
        std::vector<Verdict> verdicts = judge.judgeGraph(graph, preparations.back());
        for (NodeId node = 0; node < std::ssize(verdicts); ++node)
            judgement.verdicts[{id, node}] = std::move(verdicts[node]);
    }
    for (const NodeFault& fault : document.faults)
        judgement.verdicts[fault.node] = {{fault.cause, fault.reason}, Status::Unsupported};

    std::ranges::move(loadProblems(profile, model, judgement.verdicts), std::back_inserter(judgement.problems));

    // Backwards, since a subgraph comes after the graph that holds it.
    for (GraphId id = std::ssize(model.graphs) - 1; id > mainGraph; --id) {
        const NodeRef holder = model.graphs[id].parent;
        const NodeRef worst{id, worstOf(judgement.verdicts.ofGraph(id))};
        if (holder.isValid() && worst.isValid() &&
            judgement.verdicts[worst].status > judgement.verdicts[holder].status) {
            judgement.verdicts[holder] =
                inherited(Text::tr("Its subgraph has a `%1`: %2"), model.node(worst), judgement.verdicts[worst]);
        }
    }
    return judgement;
}

} // namespace opscope
