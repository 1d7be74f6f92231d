// The samples that a model is calibrated on, those that it is tested on, and the test itself.
#pragma once

#include "jobs/quantize.h"

namespace opscope {

struct SampleSets {
    quantize::Samples calibration;
    quantize::Samples test;
    bool isTestApart = true;
    QString description;
    QStringList notes;
    QStringList files;
};

/// Held-out samples are spread evenly over the data, which is often sorted by class. Throws Error or Cancelled.
SampleSets splitSamples(const Document& document, const QuantizeRequest& request, const Progress& progress);
quantize::Samples firstOf(quantize::Samples samples, size_t count);

CompareOptions comparingOn(const Document& expected, const Document& actual, const quantize::Samples& samples);
/// Each output of `actual` against that of `expected`. One that has NaN where the other has none gets the lowest SQNR.
/// Throws Error if either cannot be run.
std::vector<QuantizedOutput> measureOutputs(const Document& expected, const Document& actual,
                                            const quantize::Samples& samples, const Progress& progress);
/// The compared values among which a node such as ArgMax or NonMaxSuppression chooses. `graph` is the prepared one of
/// the comparison's first model.
std::vector<QuantizedOutput> valuesBeforeSelection(const Graph& graph, const ModelComparison& comparison);
std::optional<double> worstSqnrOf(const std::vector<QuantizedOutput>& outputs);

} // namespace opscope
