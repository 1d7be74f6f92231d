#include "targets/quantized_trial.h"

#include "edit/edit.h"
#include "ir/traversal.h"
#include "quantize/choices.h"
#include "quantize/dequantize.h"
#include "quantize/prepared.h"

#include <algorithm>

namespace opscope {
namespace {

using quantize::Choices;
using quantize::Scheme;

/// A node that goes to float may turn its neighbour red, and so on, but seldom far.
constexpr int maxAdaptingRounds = 5;

/// That the runtime gives back a slight partition is no fault of the nodes in it.
bool isRefusedItself(const Verdict& verdict) {
    return verdict.blocks() && verdict.cause().code != "partition-dropped";
}

int64_t refusalsIn(const QuantizedTrial::Outcome& outcome) {
    return std::ranges::count_if(outcome.verdicts, isRefusedItself) + std::ssize(outcome.assessment.problems);
}

/// By node: whether it is a quantizer beside a refused operator, whose verdict it then only shares.
std::vector<bool> quantizersBesideRefused(const Graph& graph, const std::vector<Verdict>& verdicts) {
    const auto isQuantizer = [&](NodeId id) {
        return id != noId && rewrite::isOneOf(graph.nodes[id], {"DequantizeLinear", "QuantizeLinear"});
    };
    std::vector<bool> isBeside(graph.nodes.size());
    for (NodeId id = 0; id < std::ssize(graph.nodes); ++id) {
        forEachRead(graph.nodes[id], [&](ValueId input) {
            const NodeId producer = graph.values[input].producer;
            if (isQuantizer(id) && producer != noId)
                isBeside[id] =
                    isBeside[id] || (isQuantizer(producer) ? isBeside[producer] : verdicts[producer].blocks());
            for (NodeId before = producer; !isQuantizer(id) && verdicts[id].blocks() && isQuantizer(before);
                 before = graph.values[graph.nodes[before].input(0)].producer)
                isBeside[before] = true;
        });
    }
    return isBeside;
}

Judgement judgeAsQuantized(const Document& document, const Target& target, const Scheme& scheme,
                           const ExportOptions& options, const Progress& progress) {
    if (rewrite::opsetOf(*document.source) < scheme.neededOpset())
        return {NodeTable<Verdict>(document.working, {.status = Status::Unsupported})};
    const Model prepared = quantize::preparedModel(document);
    QuantizedTrial::Outcome outcome = QuantizedTrial{prepared, *document.source, target, options, {}, progress}.judge(
        quantize::defaultChoices(prepared, scheme));
    std::vector<Verdict> bySource(document.source->main().nodes.size());
    for (size_t id = 0; id < outcome.verdicts.size(); ++id)
        bySource[prepared.main().nodes[id].origin.front().node] = std::move(outcome.verdicts[id]);
    Judgement judgement{NodeTable<Verdict>(document.working), std::move(outcome.assessment.problems)};
    for (const NodeRef at : rewrite::nodesInUse(document.working)) {
        for (const NodeRef origin : document.working.node(at).origin) {
            const Verdict& verdict =
                origin.graph == mainGraph ? bySource[origin.node] : outcome.assessment.verdicts[origin];
            if (verdict.status > judgement.verdicts[at].status)
                judgement.verdicts[at] = verdict;
        }
    }
    return judgement;
}

} // namespace

const Scheme* schemeOf(const Target& target, const QString& precision) {
    const auto found = std::ranges::find(target.schemes, precision, &Scheme::precision);
    return found == target.schemes.end() ? nullptr : found->get();
}

QuantizedTrial::Outcome QuantizedTrial::judge(const Choices& choices) const {
    Model trial = quantize::declaredAs(quantize::trialModel(prepared, choices), source);
    std::vector<Origin> origins;
    for (Node& node : trial.main().nodes)
        origins.push_back(std::exchange(node.origin, {}));
    // Then the nodes are judged as they will be once the sizes are given.
    Target lenient = target;
    lenient.needsStaticShapes = false;
    const ModelOptions sizes{.inputShapes = inputShapes, .keepSymbolicBatch = !target.needsStaticShapes};
    const Document document = analyze(std::make_shared<const Model>(std::move(trial)), sizes, progress);
    Outcome outcome{std::vector<Verdict>(prepared.main().nodes.size()), assess(document, lenient, options, progress)};
    const std::vector<bool> isPassedOver =
        quantizersBesideRefused(document.source->main(), outcome.assessment.verdicts.ofGraph(mainGraph));
    for (NodeId id = 0; id < std::ssize(origins); ++id) {
        const Verdict& verdict = outcome.assessment.verdicts[{mainGraph, id}];
        for (const NodeRef origin : origins[id]) {
            if (!isPassedOver[id] && verdict.status > outcome.verdicts[origin.node].status)
                outcome.verdicts[origin.node] = verdict;
        }
    }
    return outcome;
}

Choices QuantizedTrial::adapt(Choices choices, const Scheme& scheme, const std::vector<bool>& isSettled) const {
    if (scheme.isWhole)
        return choices;
    const Graph& graph = prepared.main();
    const std::vector<std::vector<NodeId>> readers = readersOf(graph);
    std::vector<int> tries(choices.size());
    Outcome outcome = judge(choices);
    Choices best = choices;
    int64_t fewest = refusalsIn(outcome);
    for (int round = 0; round < maxAdaptingRounds && fewest > 0; ++round) {
        const Choices before = choices;
        std::vector<std::pair<NodeId, NodeId>> turned; // Each with the refused node for whose sake it was.
        for (NodeId id = 0; id < std::ssize(choices); ++id) {
            const int attempt = isRefusedItself(outcome.verdicts[id]) ? ++tries[id] : 0;
            if (attempt == 1 || (attempt == 2 && before[id]))
                turned.emplace_back(id, id);
            // Between a DequantizeLinear and a QuantizeLinear, a float node is taken for a quantized one.
            for (const ValueId output : attempt == 2 ? graph.nodes[id].outputs : std::vector<ValueId>()) {
                for (const NodeId reader : output == noId ? std::vector<NodeId>() : readers[output]) {
                    if (before[reader])
                        turned.emplace_back(reader, id);
                }
            }
        }
        std::erase_if(turned, [&](const auto& turn) { return isSettled[turn.first]; });
        if (turned.empty())
            break;
        for (const auto& [id, refused] : turned)
            choices[id] = before[id] ? nullptr : &scheme;
        outcome = judge(choices);
        std::erase_if(turned, [&](const auto& turn) { return !isRefusedItself(outcome.verdicts[turn.second]); });
        for (const auto& [id, refused] : turned)
            choices[id] = before[id];
        if (!turned.empty())
            outcome = judge(choices);
        if (refusalsIn(outcome) < fewest) {
            best = choices;
            fewest = refusalsIn(outcome);
        }
    }
    return best;
}

Target quantizingTarget(const Target& target, const Scheme& scheme, const ExportOptions& options) {
    Target quantizing = target;
    quantizing.needsStaticShapes = false;
    quantizing.judgeKey.clear();
    quantizing.judge = [&target, &scheme, options](const Document& document, const ExportOptions&,
                                                   const Progress& progress) {
        return judgeAsQuantized(document, target, scheme, options, progress);
    };
    return quantizing;
}

std::vector<bool> nodesTakenIfRequantized(const Document& document, const Target& target, const Progress& progress) {
    const Scheme* own = schemeOf(target, quantize::int8Precision);
    if (!own || !quantize::hasGrids(document.working.main()))
        return {};
    rewrite::Editor editor(document, progress);
    if (editor.draft().opset() < own->neededOpset() && !editor.apply(rewrite::MoveToOpset{own->neededOpset()}).empty())
        return {};
    rewrite::Rewrite plain{
        quantize::withoutGrids(quantize::preparedModel(editor.draft().document()), quantize::Clamps::Activations)};
    plain.model = quantize::declaredAs(std::move(plain.model), editor.draft().model());
    editor.adopt(std::move(plain));
    editor.apply(rewrite::ApplyRule{"drop-no-ops"});
    const Model prepared = quantize::preparedModel(editor.draft().document());
    const QuantizedTrial trial{prepared, editor.draft().model(), target, {}, {}, progress};
    const std::vector<Verdict> verdicts = trial
                                              .judge(trial.adapt(quantize::defaultChoices(prepared, *own), *own,
                                                                 std::vector<bool>(prepared.main().nodes.size())))
                                              .verdicts;
    std::vector<bool> isTaken(document.source->main().nodes.size(), true);
    for (size_t id = 0; id < verdicts.size(); ++id) {
        for (const NodeRef at :
             verdicts[id].blocks() ? editor.map().originOf(prepared.main().nodes[id].origin.front()) : Origin()) {
            if (at.graph == mainGraph)
                isTaken[at.node] = false;
        }
    }
    return isTaken;
}

} // namespace opscope
