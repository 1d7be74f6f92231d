// What a delegate makes of a model in LiteRT's dialect.
#pragma once

#include "formats/tflite/delegates/delegate.h"
#include "ops/document.h"

namespace opscope::tflite {

struct Delegation {
    NodeTable<Verdict> verdicts;
    std::vector<Problem> problems;
    std::vector<std::vector<NodeId>> partitions; ///< Of the main graph.
    QStringList notes;
    std::optional<int64_t> arenaBytes; ///< For Micro, if it runs the model.
};

/// The shape that inference gives a value, where that is known and static.
using InferredDims = std::function<std::optional<Dims>(ValueRef)>;

/// Throws Cancelled.
Delegation delegate(const Model& model, Delegate delegate, const Progress& progress = {},
                    const InferredDims& inferred = {});

} // namespace opscope::tflite
