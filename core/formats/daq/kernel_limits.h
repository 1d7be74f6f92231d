// The limits of NNAPI's CPU kernels, which run whatever no driver takes. A file for one API level also runs on later
// ones, so each limit is the tightest from that level on. docs/daq-rules.md has them by release.
#pragma once

#include "formats/daq/rules.h"

namespace opscope::daq {

/// K3: the most cells of 255 whose sum fits 16 bits.
constexpr int64_t maxAveragedCells = 257;
/// K5: some settings reach the kernels as 16-bit numbers.
constexpr int64_t largestKernelSetting = 32767;

/// K1: of the result of a depthwise convolution.
int64_t maxDepthwiseChannels(bool quantized, int api);
/// K3: the most cells of the image that a window covers along one axis.
int64_t cellsInWindow(const WindowAxis& window, int64_t size);
/// K4: whether a float FULLY_CONNECTED computes only its first row.
bool dropsRows(int64_t rows, int64_t columns, int api);

/// Rules K1 to K5, for a layer whose operands fit it.
void checkKernelLimits(const Program& program, const Layer& layer, int api, ViolationLog& log);

/// Why only a vendor's driver can run the layer; empty if the CPU kernel can too.
Diagnostic driverOnlyLimit(const Program& program, const Layer& layer);

} // namespace opscope::daq
