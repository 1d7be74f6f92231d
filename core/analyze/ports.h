// Where the working graph begins and ends, as the options choose.
#pragma once

#include "analyze/document.h"

namespace opscope {

struct InputPort {
    ValueId value = noId;
    ValueType type; ///< At a cut, the element type is undefined unless the file declares it.
    std::optional<Tensor> constant;
};

/// Sizes by the symbols that stand for them.
using SymbolSizes = std::map<std::string, int64_t, std::less<>>;

/// Values of a model's main graph.
struct Ports {
    std::vector<InputPort> inputs; ///< The model's own that are kept, then the cuts.
    std::vector<ValueId> outputs;

    SymbolSizes symbolSizes;
    /// Whether a given size differs from a declared one, so that the sizes declared further on are out of date.
    bool overridesDeclared = false;
    std::vector<std::string> assumedBatch;
    QStringList notes;
};

/// Throws Error for a name that the model does not have, or a shape of the wrong rank.
Ports choosePorts(const Model& model, const ModelOptions& options);

/// Marks the nodes that `outputs` are computed from when the values in `cuts` are given.
std::vector<bool> neededNodes(const Graph& graph, const std::vector<ValueId>& outputs,
                              const std::vector<ValueId>& cuts = {});

/// Throws Error unless a shape given for the named value has the rank of `found`, or that is unknown.
void checkGivenRank(const std::string& name, size_t givenRank, const ValueType& found);

} // namespace opscope
