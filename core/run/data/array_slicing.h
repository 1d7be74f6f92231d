// How an array falls into the items for an input.
#pragma once

#include "run/data/item_source.h"

namespace opscope {

/// The array is `count` slices of `dims`, one after another.
struct ArraySlicing {
    int64_t count = 1;
    Dims dims;
    /// Whether the array is just what the input takes, with no axis that counts samples.
    bool isWhole = false;
    /// Whether a slice is NCHW, for an input that is NHWC.
    bool isChannelsFirst = false;
};

/// For a batched input a slice is one item, and for any other what a whole sample takes. `isOneSample` is for an array
/// that is said to be one. Throws Error, with `title` and both shapes.
ArraySlicing slicingOf(const Dims& array, const DataInput& input, bool isOneSample, const QString& title);

} // namespace opscope
