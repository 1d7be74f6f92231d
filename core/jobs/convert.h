// Converting a model to a checked file of a target.
#pragma once

#include "formats/known_targets.h"
#include "targets/assessment.h"
#include "targets/exporter.h"

namespace opscope {

class OutputTransaction;

struct ConvertRequest {
    QString outputPath;
    Target target = findTarget(defaultTargetId);
    ExportOptions options;
    bool verify = true;
    std::optional<double> tolerance;
    /// May be null. Is given the written file and the exporter's own check of it, and has the last word.
    std::function<Verification(const QString& path, Verification)> checkFurther;
};

struct Conversion {
    enum class Outcome {
        Written,
        Refused,  ///< The assessment says why.
        Mismatch, ///< The file computed other values than the model, and was thrown away.
    };

    Outcome outcome = Outcome::Refused;
    Assessment assessment;
    ExportSummary summary; ///< Empty if the lowering refused the model.
    Verification verification;
    int64_t fileBytes = 0;
};

/// An older file at the output path is replaced only when the outcome is Written. Throws Error for missing weights
/// or an unwritable output, or Cancelled.
Conversion convertDocument(const Document& document, const ConvertRequest& request, const Progress& progress = {});
/// The same, but the file takes its place when `output` is committed.
Conversion stageConversion(const Document& document, const ConvertRequest& request, OutputTransaction& output,
                           const Progress& progress = {});

/// A line for each problem, and for each kind of node that the target does not take.
QStringList refusalLines(const Document& document, const Assessment& assessment);
/// Why the outcome is not Written: a sentence, then a line for each cause.
QStringList failureLines(const Document& document, const Conversion& conversion);
/// Of a written file: a line for each kind of node whose result is approximate, or that the target's delegate leaves.
QStringList approximationTexts(const Document& document, const Conversion& conversion);

} // namespace opscope
