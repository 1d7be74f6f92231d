// Running a model to see inside it: what each value held, where NaNs arise, and how long each node took.
#pragma once

#include "run/data_set.h"
#include "run/node_times.h"
#include "run/value_summary.h"

namespace opscope {

struct ObserveRequest {
    DataOptions data;
    size_t maxSamples = SIZE_MAX; ///< The first ones are taken.
    /// The values that the worker holds at once take about this much. A model with more is run several times.
    int64_t watchedBytes = 256 << 20;
};

struct ObservedValue {
    ValueSummary summary; ///< Over all samples. Its type is undefined for a value that was not watched.
    /// The first sample in which it held a NaN, or else an infinity.
    std::optional<size_t> firstFaultySample;
};

/// What a node's outputs hold, from the least to the most telling.
enum class Finiteness { NotWatched, Finite, PassesInfinity, MakesInfinity, PassesNan, MakesNan };

struct Observation {
    /// What was run. Its source has the nodes and values of the opened one's; its working graph may have more.
    std::shared_ptr<const Document> document;
    DataSet data;
    size_t sampleCount = 0;
    // By value and by node of the source's main graph. Constants are not watched.
    std::vector<ObservedValue> values;
    std::vector<Finiteness> nodes;
    /// The first that makes a NaN, or else an infinity, from inputs without one. noId if none does.
    NodeId firstFaulty = noId;
    std::optional<NodeTimes> times; ///< On the first sample.
    QStringList warnings;

    /// Null unless it was watched.
    const ObservedValue* find(ValueRef value) const;
};

// These throw Error or Cancelled.

Observation observeModel(const std::shared_ptr<const Document>& document, const ObserveRequest& request,
                         const Progress& progress = {});
/// Runs the model again, for all the elements of one watched value.
Tensor observedElements(const Observation& observation, ValueId value, size_t sample, const Progress& progress = {});

} // namespace opscope
