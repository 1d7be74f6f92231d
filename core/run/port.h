// How an input or output of a model appears in its daq.
#pragma once

#include "ops/document.h"

namespace opscope {

enum class PortLayout {
    Flat, ///< The same elements in the same order.
    Nhwc, ///< The source's NCHW image, with its channels last.
};

/// For an input or output of the working main graph. An ONNX tensor of rank 4 is taken as NCHW, unless it is named in
/// `channelsLast` or the graph shows it to be NHWC already: it is transposed from or to NCHW, directly or through
/// operators that leave the axes in place. A value whose rank is not known gets the answer for rank 4.
PortLayout portLayout(const Document& document, ValueId workingPort, const std::vector<std::string>& channelsLast);
/// The same for every value, in one pass over the graph.
std::vector<PortLayout> portLayouts(const Document& document, const std::vector<std::string>& channelsLast);

} // namespace opscope
