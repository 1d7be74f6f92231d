#include "targets/fix/offers.h"

#include "base/error.h"
#include "edit/cut.h"
#include "edit/editing.h"
#include "edit/rule.h"
#include "edit/versions.h"
#include "ops/schema/catalogue.h"
#include "targets/fix/excerpt.h"
#include "targets/fix/fixer.h"

#include <algorithm>
#include <unordered_map>

namespace opscope {
namespace {

using namespace rewrite;

/// A model with more kinds than this is told of the first ones, so that judging it stays quick.
constexpr size_t maxKinds = 64;

bool hasRule(const Node& node) {
    const auto namesIt = [&](const RewriteRule& rule) {
        return std::ranges::find(rule.operators, node.op) != rule.operators.end();
    };
    const OperatorSchema* schema = findSchema(node);
    return schema && node.subgraphs().empty() &&
           (schema->hasFunction || schema->hasContextDependentFunction || std::ranges::any_of(allRules(), namesIt));
}

/// What becomes of a node of the sample.
struct Trial {
    Verdict before;
    bool blocksAfter = false;
};

void tryFixing(const Model& working, const Target& target, std::map<NodeId, Trial>& trials, const Progress& progress) {
    Model sample{.formatVersion = working.formatVersion, .opsets = working.opsets, .files = working.files};
    Extraction extraction(working, sample, [&](ValueRef ref) {
        const Value& value = working.value(ref);
        return Value{.name = 'v' + std::to_string(ref.value), .type = value.type, .constant = value.constant};
    });
    std::vector<Trial*> inOrder;
    for (auto& [id, trial] : trials) {
        extraction.addNode({mainGraph, id});
        sample.main().nodes.back().origin.clear();
        inOrder.push_back(&trial);
    }
    extraction.addPorts([](ValueRef, int) { return true; });

    // Whether the opset can move, and what is simplified away, depends on the whole model.
    QStringList skipped{opsetRuleId};
    for (const RewriteRule& rule : allRules()) {
        if (rule.use == RewriteRule::Use::Always)
            skipped << rule.id;
    }
    const Document document = analyze(std::make_shared<const Model>(std::move(sample)), {.keepSymbolicBatch = true});
    FixedModel fixed = fixModel(document, &target, 0, skipped, progress);
    const Assessment before = fixed.before ? std::move(*fixed.before) : assess(document, target);
    for (NodeId id = 0; id < std::ssize(inOrder); ++id)
        inOrder[id]->before = before.verdicts[{mainGraph, id}];
    for (NodeRef at{mainGraph, 0}; at.node < std::ssize(fixed.edited.document->source->main().nodes); ++at.node) {
        for (const NodeRef origin : fixed.assessment->verdicts[at].blocks() ? fixed.edited.map.originOf(at) : Origin())
            inOrder[origin.node]->blocksAfter = true;
    }
}

/// Parts each finding's mended nodes from the others.
void offerFor(Assessment& assessment, const std::function<bool(NodeRef)>& isMended) {
    std::vector<Finding> findings;
    for (Finding& finding : assessment.findings) {
        Finding mended{finding.op, finding.verdict};
        std::vector<Remedy> remedies{{Text::tr("%1 mends it for this target."), {Means::Fix}}};
        std::ranges::copy(finding.verdict.remedies(), std::back_inserter(remedies));
        mended.verdict.setRemedies(std::move(remedies));
        std::ranges::copy_if(finding.nodes, std::back_inserter(mended.nodes), isMended);
        std::erase_if(finding.nodes, isMended);
        for (const NodeRef node : mended.nodes)
            assessment.verdicts[node] = mended.verdict;
        for (Finding* part : {&mended, &finding}) {
            if (!part->nodes.empty())
                findings.push_back(std::move(*part));
        }
    }
    assessment.findings = std::move(findings);
}

/// By node: the first of its kind if it is refused and a rule may fit it, or else noId.
std::vector<NodeId> examplesFor(const Graph& graph, const Assessment& assessment) {
    std::vector<NodeId> examples(graph.nodes.size(), noId);
    std::unordered_map<std::string_view, bool> hasRules;
    std::unordered_map<std::string, NodeId> firstOfKind;
    for (NodeId id = 0; id < std::ssize(graph.nodes) && firstOfKind.size() < maxKinds; ++id) {
        const Node& node = graph.nodes[id];
        // Arithmetic on sizes and indices is plentiful, and what becomes of it depends on folding the whole model.
        if (node.origin.empty() || assessment.verdicts[node.origin.front()].status != Status::Unsupported ||
            !node.domain.empty() || node.output(0) == noId || !isFloating(graph.values[node.output(0)].type.element))
            continue;
        if (!hasRules.contains(node.op))
            hasRules[node.op] = hasRule(node);
        if (hasRules[node.op])
            examples[id] = firstOfKind.try_emplace(kindOf(graph, node), id).first->second;
    }
    return examples;
}

/// Rules hold back where a later node would show their rounding, or they would copy a shared weight.
void dropWhereRulesHoldBack(const Model& working, std::vector<NodeId>& examples) {
    const Graph& graph = working.main();
    const std::vector<NodeRef> steps = findSteps(working).front();
    const std::vector<int> reads = countReads(working).front();
    const auto isTied = [&](ValueId id) {
        return id != noId && reads[id] > 1 && graph.values[id].constant && graph.values[id].constant->dims().size() > 1;
    };
    for (NodeId id = 0; id < std::ssize(examples); ++id) {
        const Node& node = graph.nodes[id];
        if (examples[id] != noId && (steps[node.output(0)].isValid() || std::ranges::any_of(node.inputs, isTied)))
            examples[id] = noId;
    }
}

} // namespace

void offerFixes(const Document& document, Assessment& assessment, const Progress& progress) {
    // A model with a node that has no translation cannot be saved.
    if (assessment.passes() || std::ranges::any_of(document.settled, &Verdict::blocks, &SettledNode::verdict))
        return;
    const Model& working = (assessment.target.needsStaticShapes ? document.costed() : document).working;
    std::vector<NodeId> examples = examplesFor(working.main(), assessment);
    std::map<NodeId, Trial> trials;
    for (const NodeId example : examples) {
        if (example != noId)
            trials.try_emplace(example);
    }
    if (trials.empty())
        return;
    try {
        tryFixing(working, assessment.target, trials, progress);
    } catch (const Error&) {
        return; // Nor would `fix` get through.
    }

    const auto isMended = [](const auto& trial) { return trial.second.before.blocks() && !trial.second.blocksAfter; };
    if (std::ranges::none_of(trials, isMended))
        return;
    dropWhereRulesHoldBack(working, examples);

    // A source node is mended if the sample shows its own refusal, and none of its working nodes is left refused.
    NodeTable<char> isShown(*document.source);
    NodeTable<char> isLeft(*document.source);
    for (NodeId id = 0; id < std::ssize(examples); ++id) {
        const auto trial = trials.find(examples[id]);
        for (const NodeRef at : working.main().nodes[id].origin) {
            if (trial == trials.end() || trial->second.blocksAfter)
                isLeft[at] = true;
            else if (const Verdict& before = trial->second.before; before.blocks())
                isShown[at] = isShown[at] || before.cause().code == assessment.verdicts[at].cause().code;
        }
    }
    offerFor(assessment, [&](NodeRef at) { return isShown[at] && !isLeft[at]; });
}

} // namespace opscope
