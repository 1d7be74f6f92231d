// What the worker needs to know to run a .tflite file.
#pragma once

#include "run/worker_message.h"

namespace opscope {

/// The name of a custom operator that the worker supplies, since LiteRT fills an output only if its size is known
/// beforehand and nothing else has its memory. It has no output, and two inputs for each result of a run: as int32, a 1
/// and then the result's sizes; and a tensor that begins with its elements. LiteRT hands such an operator only tensors
/// of its arena, and none that is empty.
inline constexpr const char* resultCollector = "OpscopeResults";

/// Runs feed the inputs of the file's first signature in the order of its subgraph, and give all the results.
struct LiteRtLoad {
    QString path;
    /// An undefined one is no tensor of numbers, and is not in the file.
    std::vector<ElementType> resultTypes;
    bool hasCollector = false; ///< Otherwise the results are the subgraph's outputs.
    Dims hiddenBytes;          ///< The positions of what LiteRT's loader refuses and its interpreter runs.

    WorkerMessage message() const;
    static LiteRtLoad of(const WorkerMessage& message);
};

/// What LiteRT gives to XNNPACK in one subgraph, by the numbers of its nodes.
struct LiteRtPlan {
    Dims left; ///< Sorted.
    std::vector<Dims> partitions;
};

/// LiteRT's answer to being given a file.
struct LiteRtPlans {
    QString refusal; ///< In its words; empty if the file loads.
    std::vector<LiteRtPlan> plans;

    WorkerMessage message() const;
    static LiteRtPlans of(const WorkerMessage& message);
};

} // namespace opscope
