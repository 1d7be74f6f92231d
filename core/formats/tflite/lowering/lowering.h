// From a document's working graph to a model in LiteRT's dialect.
#pragma once

#include "formats/tflite/delegates/delegate.h"
#include "targets/exporter.h"

namespace opscope::tflite {

/// The key of the oldest release that runs a file, in its metadata.
inline constexpr const char* minRuntimeVersion = "min_runtime_version";

struct LoweringOptions {
    /// None, Gpu or Micro.
    Delegate delegate = Delegate::None;
    std::vector<std::string> channelsLast; ///< Ports of rank 4 that are NHWC already.
    bool dequantizes = false;
    /// A model whose own weights are float16 keeps them so in any case.
    bool halvesWeights = false;
    /// The first sizes that the document leaves open stay open.
    bool keepsBatchOpen = false;
    /// A port that is only quantized, or was only dequantized, holds the steps.
    bool hasPortsOfSteps = false;
};

struct LoweredDocument {
    /// Its `lowered` is always set. A node that is refused is a custom operator there.
    Judgement judgement;
    bool isComplete = false;
    std::vector<ExportedPort> inputs; ///< An open size is -1.
    std::vector<ExportedPort> outputs;
};

/// Throws Error for options that do not fit the model, or Cancelled.
LoweredDocument lowerDocument(const Document& document, const LoweringOptions& options, const Progress& progress = {});

} // namespace opscope::tflite
