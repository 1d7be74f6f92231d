// Translating the part of a TensorFlow model that its chosen outputs need.
#pragma once

#include "ops/ports.h"

namespace opscope::tf {

/// A PlaceholderWithDefault of the main graph that has taken its default.
struct BakedInput {
    ValueId source = noId;
    std::optional<Tensor> value; ///< Unless it is computed while the model runs.
};

struct Translation {
    Ports ports; ///< Of the source.

    /// Of ONNX operators, with a node of TensorFlow's domain standing in for each that has no translation. Calls and
    /// the branches that are taken are inlined. It also holds nodes that nothing reads.
    Graph graph;
    /// By source graph and value: the value that stands for it (in a function, at the first call), or noId.
    std::vector<std::vector<ValueId>> values;
    /// Every source node that the outputs need, as it runs. Unless refused, it is taken as folded.
    std::vector<SettledNode> settled;
    std::vector<BakedInput> baked;
    QStringList notes;
};

/// Throws Error for a cycle that is not a loop, an output that is never computed, or calls past a limit.
Translation translate(const Model& source, const Ports& ports, const Progress& progress);

/// Also settles what the inputs are: which take a batch of 1, take their default, change type or lack a rank.
/// The options name tensors in full, as `NODE:0`. Throws Error as `choosePorts` and `translate` do.
Translation translateFed(const Model& source, const ModelOptions& options, const Progress& progress);

} // namespace opscope::tf
