#include "targets/fix/offers.h"

#include "edit/cut.h"
#include "edit/rule.h"
#include "ops/schema/catalogue.h"
#include "targets/fix/excerpt.h"
#include "targets/fix/fixer.h"
#include "targets/fix/opset_choice.h"
#include "targets/profile/profile.h"
#include "targets/quantized_trial.h"

#include <algorithm>
#include <unordered_map>

namespace opscope {
namespace {

using namespace rewrite;

/// A model with more kinds than this is told of the first ones, so that judging it stays quick.
constexpr size_t maxKinds = 64;

bool hasRule(const Node& node) {
    const auto namesIt = [&](const RewriteRule& rule) { return rule.names(node); };
    const OperatorSchema* schema = findSchema(node);
    return schema && node.subgraphs().empty() &&
           (schema->hasFunction || schema->hasContextDependentFunction || std::ranges::any_of(allRules(), namesIt));
}

using Offers = std::map<NodeRef, Remedy>; ///< By source node.

/// What `fix` can do comes first, and why it cannot comes last.
void addOffer(Diagnostic& diagnostic, const Remedy& offer) {
    std::vector<Remedy> remedies(diagnostic.remedies().begin(), diagnostic.remedies().end());
    remedies.insert(offer.means.empty() ? remedies.end() : remedies.begin(), offer);
    diagnostic.setRemedies(std::move(remedies));
}

/// Parts each finding's nodes by what they are offered.
void addOffers(Assessment& assessment, const Offers& offers) {
    for (const Finding& finding : std::exchange(assessment.findings, {})) {
        std::map<std::pair<bool, QString>, Finding> parts;
        for (const NodeRef at : finding.nodes) {
            const Remedy offer = offers.contains(at) ? offers.at(at) : Remedy();
            Finding& part =
                parts.try_emplace({offer.means.empty(), offer.sentence}, finding.op, finding.verdict).first->second;
            if (offers.contains(at) && part.nodes.empty())
                addOffer(part.verdict, offer);
            if (offers.contains(at))
                assessment.verdicts[at] = part.verdict;
            part.nodes.push_back(at);
        }
        for (auto& [offer, part] : parts)
            assessment.findings.push_back(std::move(part));
    }
}

/// Whether every node can move is not tried, since that would take as long as judging.
void offerOpset(const Document& document, Assessment& assessment, Offers& offers) {
    const Remedy offer{Text::tr("%1 moves the model to an opset that suits this target, if all its nodes can move."),
                       {Means::Fix}};
    for (Problem& problem : assessment.problems) {
        if (problem.cause() == Cause("opset-too-new", "") && !betterOpsets(document.working, assessment.target).empty())
            addOffer(problem, offer);
    }
    for (const Finding& finding : assessment.findings) {
        if (finding.verdict.cause().code != "version-not-supported")
            continue;
        const std::vector<int32_t> opsets = betterOpsets(document.working, assessment.target);
        for (const NodeRef at : finding.nodes) {
            if (!opsets.empty() && assessment.target.profile->kernelAt("", finding.op, opsets.front()))
                offers[at] = offer;
        }
    }
}

/// One node of each kind that is refused, and that a rule may fit.
struct KindSample {
    Model model;
    std::vector<NodeId> examples; ///< By working node: the one here of its kind, or noId.
};

KindSample sampleOf(const Model& working, const Assessment& assessment) {
    const Graph& graph = working.main();
    KindSample sample{{.formatVersion = working.formatVersion, .opsets = working.opsets, .files = working.files},
                      std::vector(graph.nodes.size(), noId)};
    Extraction extraction(working, sample.model, [&](ValueRef ref) {
        const Value& value = working.value(ref);
        return Value{.name = 'v' + std::to_string(ref.value), .type = value.type, .constant = value.constant};
    });
    std::unordered_map<std::string_view, bool> hasRules;
    std::unordered_map<std::string, NodeId> places;
    for (NodeId id = 0; id < std::ssize(graph.nodes) && places.size() < maxKinds; ++id) {
        const Node& node = graph.nodes[id];
        // Arithmetic on sizes and indices is plentiful, and what becomes of it depends on folding the whole model.
        if (node.origin.empty() || !assessment.verdicts[node.origin.front()].blocks() || node.output(0) == noId)
            continue;
        const bool isPlain = assessment.verdicts[node.origin.front()].status == Status::Unsupported &&
                             node.domain.empty() && isFloating(graph.values[node.output(0)].type.element);
        if (isPlain && !hasRules.contains(node.op))
            hasRules[node.op] = hasRule(node);
        if ((isPlain && hasRules[node.op]) || standardizingRuleFor(node))
            sample.examples[id] = places.try_emplace(kindOf(graph, node), places.size()).first->second;
        if (places.size() > sample.model.main().nodes.size())
            extraction.addNode({mainGraph, id});
    }
    extraction.addPorts([](ValueRef, int) { return true; });
    return sample;
}

void offerRules(const Document& document, const Assessment& assessment, Offers& offers, const Progress& progress) {
    const Model& working = (assessment.target.needsStaticShapes ? document.costed() : document).working;
    const Graph& graph = working.main();
    KindSample sample = sampleOf(working, assessment);
    if (sample.model.main().nodes.empty())
        return;
    const std::vector<RuleTrial> trials = tryRules(std::move(sample.model), assessment.target, progress);
    if (std::ranges::all_of(trials, [](const RuleTrial& each) { return each.blocksAfter && each.whyLeft.isEmpty(); }))
        return;

    // Rules hold back where a later node would show their rounding, or they would copy a shared weight.
    const auto steps = findSteps(working, [&](ValueRef ref) -> auto& { return working.value(ref).type; }).front();
    const std::vector<int> reads = countReads(working).front();
    const auto isTied = [&](ValueId id) {
        return id != noId && reads[id] > 1 && graph.values[id].constant && graph.values[id].constant->dims().size() > 1;
    };
    // A source node is mended if the sample shows its own refusal, and none of its working nodes is left refused.
    std::vector<NodeRef> shown;
    NodeTable<char> isLeft(*document.source);
    for (NodeId id = 0; id < std::ssize(graph.nodes); ++id) {
        const Node& node = graph.nodes[id];
        const bool isTried = sample.examples[id] != noId &&
                             (standardizingRuleFor(node) ||
                              (!steps[node.output(0)].isValid() && std::ranges::none_of(node.inputs, isTied)));
        const RuleTrial* trial = isTried ? &trials[sample.examples[id]] : nullptr;
        for (const NodeRef at : node.origin) {
            isLeft[at] = isLeft[at] || !trial || trial->blocksAfter;
            if (trial && trial->before.blocks() && trial->before.cause().code == assessment.verdicts[at].cause().code)
                shown.push_back(at);
            if (trial && !trial->whyLeft.isEmpty())
                offers.try_emplace(at, trial->whyLeft);
        }
    }
    const Remedy mends{Text::tr("%1 mends it for this target."), {Means::Fix}};
    for (const NodeRef at : shown) {
        if (!isLeft[at])
            offers[at] = mends;
    }
}

void offerRequantizing(const Document& document, const Assessment& assessment, Offers& offers,
                       const Progress& progress) {
    const std::vector<bool> isTaken = nodesTakenIfRequantized(document, assessment.target, progress);
    const Remedy offer{Text::tr("%1 gives the model this target's scheme."), {Means::Quantize}};
    for (const Finding& finding : assessment.findings) {
        for (const NodeRef at : finding.verdict.blocks() && !isTaken.empty() ? finding.nodes : Origin()) {
            if (at.graph == mainGraph && isTaken[at.node] && (!offers.contains(at) || offers[at].means.empty()))
                offers[at] = offer;
        }
    }
}

} // namespace

void offerFixes(const Document& document, Assessment& assessment, const Progress& progress) {
    // A model with a node that has no translation cannot be saved.
    if (assessment.passes() || assessment.isOfFile ||
        std::ranges::any_of(document.settled, &Verdict::blocks, &SettledNode::verdict))
        return;
    Offers offers;
    offerOpset(document, assessment, offers);
    try {
        offerRules(document, assessment, offers, progress);
        offerRequantizing(document, assessment, offers, progress);
    } catch (const Error&) {
        return; // Nor would `fix` get through.
    }
    if (!offers.empty())
        addOffers(assessment, offers);
}

} // namespace opscope
