// How an input or output of a model appears in its daq.
#pragma once

#include "graph/value_type.h"

namespace opscope {

enum class PortLayout {
    Flat, ///< The same elements in the same order.
    Nhwc, ///< The source's NCHW image, with its channels last.
};

/// Rank 4 is NHWC in the daq, unless the name is among those that already have their channels last.
PortLayout portLayout(const std::string& name, size_t rank, const std::vector<std::string>& channelsLast);

} // namespace opscope
