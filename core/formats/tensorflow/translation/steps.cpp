#include "formats/tensorflow/translation/steps.h"

#include "formats/tensorflow/translation/stand_ins.h"
#include "ir/traversal.h"

namespace opscope::tf {
namespace {

void settleNoise(std::vector<Step>& steps, const TranslatedGraph& translated) {
    const std::vector<bool> isFeeding = nodesFeeding(translated.graph, translated.graph.outputs);
    for (Step& step : steps) {
        if (!step.noise)
            continue;
        const NodeId drawing = translated.graph.values[step.noise->drawn].producer;
        if (!isFeeding[drawing]) {
            step.reads = {step.noise->shape}; // Nor are its seeds needed.
            continue;
        }
        step.refusal = untranslatedVerdict(translated.graph.nodes[drawing]);
        if (const auto known = translated.noiseRemedies.find(step.noise->drawn);
            known != translated.noiseRemedies.end())
            step.refusal->setRemedies({known->second});
    }
}

} // namespace

std::vector<bool> settleSteps(std::vector<Step> steps, const std::vector<StepId>& ends,
                              const TranslatedGraph& translated, Translation& translation) {
    settleNoise(steps, translated);
    std::vector<bool> isNeeded(steps.size());
    for (const StepId end : ends)
        isNeeded[end] = true;
    for (StepId id = static_cast<StepId>(steps.size()) - 1; id >= 0; --id) {
        for (const StepId read : steps[id].reads)
            isNeeded[read] = isNeeded[read] || isNeeded[id];
    }
    for (StepId id = 0; id < std::ssize(steps); ++id) {
        Step& step = steps[id];
        if (isNeeded[id] && !step.origin.empty())
            translation.settled.push_back(
                {std::move(step.origin), step.refusal.value_or(Verdict{.disposition = Disposition::Folded})});
        if (isNeeded[id] && step.baked)
            translation.baked.push_back(std::move(*step.baked));
    }
    return isNeeded;
}

} // namespace opscope::tf
