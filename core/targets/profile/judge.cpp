#include "targets/profile/judge.h"

#include "base/text.h"
#include "ops/function_body.h"
#include "targets/open_shapes.h"
#include "targets/profile/groups.h"
#include "targets/profile/host_rules.h"
#include "targets/profile/kernel_check.h"
#include "targets/profile/placement.h"
#include "targets/profile/refusals.h"
#include "targets/profile/tracing.h"
#include "targets/profile/units.h"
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
    Judge(const Profile& profile, const Document& document, const Progress& progress)
        : m_profile(profile), m_document(document), m_progress(progress), m_constant(profile.find({}, "Constant")),
          m_expandsLate(profile.optimizations.runsBasicPasses && document.source->functions.empty()) {}

    Judgement judgeModel(OpenSizes sizes) {
        const Model& model = m_document.working;
        const Optimizations& optimizations = m_profile.optimizations;
        const NodeTable<char> awaitsShapes = m_profile.needsStaticShapes && sizes == OpenSizes::AsIfGiven
                                                 ? nodesAwaitingSizes(m_document)
                                                 : NodeTable<char>(model);
        std::vector<Preparation> preparations;
        preparations.reserve(model.graphs.size());
        for (GraphId id = 0; id < std::ssize(model.graphs); ++id) {
            const NodeRef holder = model.graphs[id].parent;
            preparations.push_back(prepare(m_document, id, optimizations, awaitsShapes.ofGraph(id),
                                           holder.isValid() ? &preparations[holder.graph] : nullptr));
        }
        std::vector<std::vector<const NodeFault*>> faults(model.graphs.size());
        for (const NodeFault& fault : m_document.faults)
            faults[fault.node.graph].push_back(&fault);

        Judgement judgement{NodeTable<Verdict>(model)};
        std::vector<bool> blocks(model.graphs.size());
        // Backwards, since a subgraph comes after the graph that holds it.
        for (GraphId id = std::ssize(model.graphs) - 1; id >= mainGraph; --id) {
            Preparation& preparation = preparations[id];
            std::vector<Verdict> verdicts = judgeGraph(preparation);
            for (const NodeFault* fault : faults[id])
                verdicts[fault->node.node] = {{fault->cause, fault->reason}, Status::Unsupported};
            leaveToHost(m_profile, preparation, verdicts);
            explainRewrites(preparation, model.graphs[id], verdicts);
            if (id == mainGraph && (optimizations.runsBasicPasses || !optimizations.drops.empty()))
                place(preparation, verdicts, blocks, judgement);
            verdicts = tracedVerdicts(preparation, model.graphs[id], std::move(verdicts));
            blocks[id] = blocks[id] || std::ranges::any_of(verdicts, &Verdict::blocks);
            if (const NodeRef holder = model.graphs[id].parent; holder.isValid() && blocks[id])
                blocks[holder.graph] = true;
            for (NodeId node = 0; node < std::ssize(verdicts); ++node)
                judgement.verdicts[{id, node}] = std::move(verdicts[node]);
            settleLoops(m_document, preparation, id, judgement);
        }
        return judgement;
    }

private:
    /// By node of the prepared graph.
    std::vector<Verdict> judgeGraph(Preparation& preparation) {
        const Graph& graph = *preparation.graph;
        std::vector<Verdict> verdicts(graph.nodes.size());
        for (NodeId id = 0; id < std::ssize(graph.nodes); ++id) {
            m_progress.throwIfCancelled();
            if (graph.nodes[id].is("Constant"))
                verdicts[id] = judgeConstant(preparation, id);
            else if (!preparation.isRemoved[id])
                verdicts[id] = judgeOnce(preparation, id);
            if (!verdicts[id].blocks())
                verdicts[id].disposition = preparation.dispositions[id];
        }
        judgeGroups(m_profile, preparation, verdicts);
        joinUnits(preparation, m_profile.optimizations, verdicts);
        return verdicts;
    }

    /// `blocks` is by subgraph. The node that holds such a one goes to the host, whatever it is by itself.
    void place(Preparation& preparation, std::vector<Verdict>& verdicts, const std::vector<bool>& blocks,
               Judgement& judgement) {
        std::map<NodeId, Verdict> holders;
        for (GraphId id = mainGraph + 1; id < std::ssize(blocks); ++id) {
            const NodeRef holder = m_document.working.graphs[id].parent;
            if (blocks[id] && holder.isValid() && holder.graph == mainGraph)
                holders.try_emplace(holder.node, std::exchange(verdicts[holder.node], {.status = Status::Unsupported}));
        }
        Placement placement =
            placeNodes(m_profile, preparation, verdicts, std::bind_front(&Judge::judgeOnce, this), m_expandsLate);
        for (auto& [holder, own] : holders)
            verdicts[holder] = std::move(own);
        judgement.flow = std::make_shared<const Flow>(std::move(placement.flow));
        if (placement.problem)
            judgement.problems.push_back(std::move(*placement.problem));
    }

    /// It needs no kernel, but a runtime may refuse some of its forms.
    Verdict judgeConstant(const Preparation& preparation, NodeId id) const {
        Verdict verdict;
        if (m_constant) {
            for (const rules::Constraint& rule : m_constant->limits)
                rules::addVerdict(verdict, rules::checkRule(rule, {*preparation.graph, preparation.facts, id, nullptr},
                                                            m_profile.name));
        }
        return verdict;
    }

    /// Large models repeat a few kinds of node, and expanding a function body is slow.
    Verdict judgeOnce(const Preparation& preparation, NodeId id) {
        const Graph& graph = *preparation.graph;
        std::string signature = rules::signatureOf({graph, preparation.facts, id, nullptr});
        if (const auto known = m_known.find(signature); known != m_known.end())
            return known->second;
        const rules::NodeFacts facts(graph, preparation.facts, id, findSchema(graph.nodes[id]));
        // By the time that a body takes the place of a refused unit, its quantizers have gone to the host.
        const bool mayExpand = !(m_profile.optimizations.runsBasicPasses && preparation.facts.isQuantized[id]);
        Verdict verdict = mayExpand ? judgeNode(facts) : checkKernel(m_profile, facts);
        if (!signature.empty() && !facts.hasLookedAround())
            m_known.emplace(std::move(signature), verdict);
        return verdict;
    }

    Verdict judgeNode(const rules::NodeFacts& facts) {
        Verdict own = checkKernel(m_profile, facts);
        const OperatorSchema* schema = facts.schema();
        if (own.status != Status::Unsupported || rules::failsLoad(own) || !schema ||
            !m_profile.expands(schema->domain, schema->name) ||
            !(schema->hasFunction || schema->hasContextDependentFunction))
            return own;
        if (m_profile.expandsAll && m_profile.optimizations.runsBasicPasses && hasCpuKernel(facts.graph, facts.node))
            return own;
        const bool isListed = m_profile.find(schema->domain, schema->name);
        if (const std::optional<Verdict> stale = checkBodyVersion(m_profile, facts.node))
            return isListed ? own : *stale;
        std::optional<Graph> body = expandFunctionBody(facts.graph, facts.node);
        const bool takesLoops =
            !m_profile.optimizations.runsBasicPasses || m_profile.find({}, "Loop") || m_profile.find({}, "Scan");
        if (!body && !isListed && takesLoops) {
            return {{"body-not-judged",
                     fill(Text::tr("%1 expands its function body, which could not be judged."), m_profile.name)},
                    Status::Partial};
        }
        if (!body)
            return own;
        // Inlined, they are at the model's opset, which decides whether they have bodies in turn.
        for (Node& node : body->nodes) {
            if (node.domain == facts.node.domain &&
                findSchema(node) == findSchema(node.domain, node.op, facts.node.opset))
                node.opset = facts.node.opset;
        }
        Verdict expanded = judgeBody(*body, facts);
        return isListed && expanded.blocks() ? own : expanded;
    }

    Verdict judgeBody(const Graph& body, const rules::NodeFacts& call) {
        Preparation preparation = prepareBody(body, call, m_profile.optimizations, m_expandsLate);
        const std::vector<Verdict> verdicts = judgeGraph(preparation);
        const NodeId worst = worstOf(verdicts);
        if (worst == noId || verdicts[worst].status == Status::Supported)
            return {{expandedCode, fill(Text::tr("%1 expands its function body."), m_profile.name)}};
        return inherited(Text::tr("Its function body has a `%1`: %2"), preparation.graph->nodes[worst],
                         verdicts[worst]);
    }

    const Profile& m_profile;
    const Document& m_document;
    const Progress& m_progress;
    const OperatorSupport* m_constant;
    /// ONNX Runtime turns to function bodies when its passes are over, unless the model has functions of its own.
    bool m_expandsLate;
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
    if (!source.format.needsTranslation && source.formatVersion < profile.oldestIr) {
        problems.push_back({"ir-version-too-old",
                            fill(Text::tr("The model has IR version %1; %2 needs at least %3."), source.formatVersion,
                                 profile.name, profile.oldestIr),
                            Text::tr("Export the model again with a newer exporter.")});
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

Judgement judgeByProfile(const Profile& profile, const Document& document, const Progress& progress, OpenSizes sizes) {
    const Model& model = document.working;
    Judgement judgement = Judge(profile, document, progress).judgeModel(sizes);
    const std::vector<Problem> ofVersions = versionProblems(profile, document);
    judgement.problems.insert(judgement.problems.begin(), ofVersions.begin(), ofVersions.end());
    addRefusals(profile, document, judgement);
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
