// Finds the numbers for a plan from samples of real data. docs/calibration.md explains the methods.
#pragma once

#include "base/progress.h"
#include "quantize/table.h"
#include "run/runnable.h"

namespace opscope::quantize {

struct Samples {
    size_t count = 0;
    /// In the order of the prepared model's inputs. Indices rise within a pass.
    std::function<Tensors(size_t)> at;
    /// For errors. Without it a sample goes by its number.
    std::function<QString(size_t)> nameOf;
};

/// With none of them, each grid covers the extremes and each weight goes to its nearest step.
struct Methods {
    bool equalizes = true;
    bool clipsRanges = true;
    bool compensatesRounding = true;
    bool correctsBiases = true;

    bool operator==(const Methods&) const = default;
};

/// A value whose channels were multiplied by these factors.
struct ScaledValue {
    ValueId value = noId;
    std::string formerName;
    int64_t axis = 0;
    std::vector<float> factors;
};

struct Calibration {
    /// The float model that the table is for. It has the nodes and the computed values of the prepared one under the
    /// same ids, and gives the same outputs. Each of `scaled` has a new name.
    Model model;
    Table table;
    std::vector<ScaledValue> scaled;
    /// Those that were wanted, less any that made the outputs worse.
    Methods methods;
};

/// Throws Error for a sample with NaN in it, RunFailure or Cancelled.
Calibration calibrate(const Model& prepared, const Plan& plan, const Samples& samples, const Progress& progress = {},
                      Methods wanted = {});

} // namespace opscope::quantize
