// What the LiteRT exporter makes of a model, and whether that computes the same in the real LiteRT.
#pragma once

#include "daq/small_models.h"
#include "formats/tflite/exporter.h"

namespace opscope::testing {

struct Converted {
    Converted(Document source, tflite::Delegate delegate = tflite::Delegate::None, ExportOptions given = {});

    Document document;
    ExportOptions options;
    LoweredModel lowered;

    const Model& model() const { return *lowered.judgement.lowered; }
    /// The main graph's, in order: "PAD CONV_2D+RELU".
    QString operators() const;
    /// Every reason and problem, a line each.
    QString reasons() const;
    size_t highestRank() const;

    /// Writes the file, and checks it as `convert` does.
    Verification check() const;
    /// On one set of inputs, in workers that are kept: the largest difference over the largest value of any output.
    double errorOnce(Runner& source, Runner& file) const;
};

} // namespace opscope::testing
