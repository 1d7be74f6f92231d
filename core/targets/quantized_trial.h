// What a target would make of a float model once it is quantized, found before any data has been run.
#pragma once

#include "quantize/plan.h"
#include "targets/assessment.h"

namespace opscope {

/// Null if the target has no scheme of that precision.
const quantize::Scheme* schemeOf(const Target& target, const QString& precision);

/// Judges trial models that are made from one prepared model.
struct QuantizedTrial {
    const Model& prepared;
    const Model& source; ///< What `prepared` was made from.
    const Target& target;
    ExportOptions options;
    std::vector<InputShape> inputShapes; ///< For a target that needs them; otherwise an open batch is 1 for it.
    Progress progress;

    struct Outcome {
        std::vector<Verdict> verdicts; ///< By node of `prepared`: the worst of it and its quantizers.
        Assessment assessment;         ///< Of the trial model.
    };
    Outcome judge(const quantize::Choices& choices) const;

    /// Keeps in float what the target refuses on grids, if need be with its readers, and puts on grids what it refuses
    /// in float, wherever that helps. Nodes that are marked in `isSettled` stay as they were chosen.
    quantize::Choices adapt(quantize::Choices choices, const quantize::Scheme& scheme,
                            const std::vector<bool>& isSettled) const;
};

/// A target for the fixer, which judges each node of a float model as it will be in this scheme. `target` must outlive
/// it.
Target quantizingTarget(const Target& target, const quantize::Scheme& scheme, const ExportOptions& options);

/// By node of the source's main graph, for a model that is quantized already: whether the target takes it once the
/// model is quantized again in its own 8-bit scheme. Empty for any other model. Throws Error or Cancelled.
std::vector<bool> nodesTakenIfRequantized(const Document& document, const Target& target, const Progress& progress);

} // namespace opscope
