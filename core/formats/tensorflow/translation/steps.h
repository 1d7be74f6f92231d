// Which source nodes the outputs need. The ONNX graph cannot tell, since many of them leave no node in it.
#pragma once

#include "formats/tensorflow/translation/translation_context.h"
#include "formats/tensorflow/translation/translator.h"

namespace opscope::tf {

using StepId = int32_t;

/// A source node at one call, or one result of a call.
struct Step {
    /// Random numbers, which are refused only if the outputs turn out to depend on them.
    struct Noise {
        ValueId drawn = noId;
        StepId shape = noId;
    };

    Origin origin;
    std::vector<StepId> reads; ///< Earlier steps.
    std::optional<Verdict> refusal;
    std::optional<BakedInput> baked;
    std::optional<Noise> noise;
};

/// Marks the steps that `ends` need, and lists them in `translation`. The graph must have its outputs.
std::vector<bool> settleSteps(std::vector<Step> steps, const std::vector<StepId>& ends,
                              const TranslatedGraph& translated, Translation& translation);

} // namespace opscope::tf
