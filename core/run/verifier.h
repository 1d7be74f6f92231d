// Checking that a converted file, or a rewritten ONNX model, computes what a model computes.
#pragma once

#include "ops/document.h"
#include "run/side_by_side.h"

namespace opscope {

struct VerifyOptions {
    /// As a fraction of each output's largest value, in place of the default for its type.
    std::optional<double> tolerance;
    /// If there are any, these are the reference and the model is not run.
    std::vector<Trial> recorded;
    WorkerLimits limits;
    /// For a source that runs as its translation: checks that translation against the format's own runtime.
    Verification (*verifyTranslation)(const Document&, const VerifyOptions&, const Progress&) = nullptr;
};

/// A converted file behind the ports of its source.
class RunnableExport : public Runnable {
public:
    /// Gives an input the sizes and the steps that the file takes. Throws Misfit.
    virtual void fitInput(size_t input, InputSpec& spec) const = 0;
    /// Says how the file lays out and rounds an output.
    virtual void fitOutput(size_t output, OutputRule& rule) const = 0;
};

TrialOptions trialOptions(const Document& model);
/// The worker opens a model by its path, so no outcome counts once another file may have been there. Throws Error then.
void requireUnchangedFiles(const Document& model);

/// Without the shapes and values that were given for its inputs. Nothing if it opens only with those.
std::optional<Document> withOwnInputs(const Document& model, const Progress& progress);

/// Throws Misfit unless the model has so many.
void requireSamePortCounts(const Graph& model, size_t inputs, size_t outputs);

// All match inputs and outputs by position. They throw Cancelled, or Error for weights that cannot be read.

/// Dimensions that the model leaves open are taken from the file. A Misfit from `makeRunnable` is a mismatch.
Verification verifyExport(const Document& model, const std::function<std::unique_ptr<RunnableExport>()>& makeRunnable,
                          const VerifyOptions& options = {}, const Progress& progress = {});

/// For VerifyOptions::verifyTranslation: `own` is the model in its format's runtime.
Verification verifyBesideTranslation(const Document& model, const RunnableExport& own, const VerifyOptions& options,
                                     const Progress& progress);

/// Dimensions that `model` leaves open are taken from `rewritten`, or else chosen. It is a mismatch if the first loads
/// or runs and the second does not. Where the whole shows nothing, what has changed is compared alone.
Verification verifyRewrite(const Document& model, const Document& rewritten, const VerifyOptions& options = {},
                           const Progress& progress = {});
/// That last step alone, for two models with as many inputs and outputs.
Verification verifyChanges(const Document& model, const Document& rewritten, const VerifyOptions& options = {},
                           const Progress& progress = {});

} // namespace opscope
