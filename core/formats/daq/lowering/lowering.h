// Lowering a working graph to a daq program. The verdicts for a daq target are the outcome of this same run.
#pragma once

#include "formats/daq/program.h"
#include "targets/exporter.h"

namespace opscope {

/// All that changes the outcome of a conversion, besides the API level and the ModelOptions.
struct ConvertOptions {
    /// Rank-4 inputs and outputs that already have their channels last.
    std::vector<std::string> channelsLast;
    /// Write a quantized model with float weights and arithmetic.
    bool dequantize = false;
};

struct Lowering {
    /// By node of the working main graph.
    std::vector<Verdict> verdicts;
    std::vector<Problem> problems;
    /// Its initializers are recipes: no large weight has been read. Empty unless `succeeded()`.
    daq::Program program;
    std::vector<ExportedPort> inputs;
    std::vector<ExportedPort> outputs;

    /// Whether there is no problem and no verdict that blocks.
    bool succeeded() const;
};

/// Throws Error only for options that do not fit the model; what daq cannot do is a verdict or a problem.
Lowering lowerToDaq(const Document& document, int api, const ConvertOptions& options = {},
                    const Progress& progress = {});

/// The verdicts that the nodes of a working subgraph would get in a model of their own.
std::vector<Verdict> lowerSubgraph(const Document& document, GraphId graph, int api);

} // namespace opscope
