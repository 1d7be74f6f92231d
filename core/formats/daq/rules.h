// What DNNLibrary's runtime, and NNAPI behind it, demand of a program. docs/daq-rules.md lists the rules by id.
#pragma once

#include "formats/daq/program.h"
#include "ir/diagnostic.h"
#include "ops/slice_range.h"

namespace opscope::daq {

/// From this API level on no rule changes: it is the first that passes dilations to NNAPI.
constexpr int lastDistinctApi = 30;

struct Violation {
    std::string_view rule; ///< "L4"
    int layer = -1;        ///< In Program::layers, or -1 for the file as a whole.
    QString reason;

    Cause cause() const { return {rule.starts_with('K') ? "kernel-limit" : "file-rule-broken", rule}; }
};

/// Collects the violations of one layer after another.
struct ViolationLog {
    std::vector<Violation> violations;
    int layer = -1;

    /// Takes the reason as `fill` does.
    template <typename... Values>
    void add(std::string_view rule, const QString& pattern, const Values&... values) {
        violations.push_back({rule, layer, fill(pattern, values...)});
    }
};

/// Whether a tensor of this shape is neither empty nor too large (rule T4).
bool fitsRuntime(const Dims& shape);
/// Whether the runtime applies the scale that the file gives for a result of this layer type (rule Q3).
bool takesQuantization(LayerType type);

/// The true shape of a layer's result. Empty if an operand's shape is, or if they do not fit the layer; the log gets
/// the rules of shapes that are broken at every API level.
Dims resultShape(const Program& program, const Layer& layer, ViolationLog& log);

/// Without a shape where the operand has none.
inline ValueType operandType(const Operand& operand) {
    return operand.shape.empty() ? ValueType{operand.type} : ValueType::tensor(operand.type, operand.shape);
}

/// Whether a mask of a STRIDED_SLICE is set for the axis.
inline bool hasBit(int64_t mask, size_t axis) {
    return (mask >> axis & 1) != 0;
}

/// The positions that a STRIDED_SLICE takes along an axis, for which it has a start, an end and a stride other than 0.
SliceRange sliceRange(const Layer& layer, size_t axis, int64_t size);

/// Every rule that the program breaks at this API level. Layer results must have the shapes that resultShape gives.
std::vector<Violation> checkRules(const Program& program, int api);
/// The first API level at which no rule is broken, if there is one.
std::optional<int> minimumApi(const Program& program);

/// "Rule L4, layer 3 (CONV_2D `y`): ...".
QString violationText(const Program& program, const Violation& violation);

// The limits of NNAPI's CPU kernels, which run whatever no driver takes. A file for one API level also runs on later
// ones, so each limit is the tightest from that level on. docs/daq-rules.md has them by release.

/// K3: the most cells of 255 whose sum fits 16 bits.
constexpr int64_t maxAveragedCells = 257;
/// K5: some settings reach the kernels as 16-bit numbers.
constexpr int64_t largestKernelSetting = 32767;

/// K1: of the result of a depthwise convolution.
int64_t maxDepthwiseChannels(bool quantized, int api);
/// K3: the most cells of the image that a window covers down, and across.
Dims cellsInWindow(const Layer& pool, const Dims& image);
/// K4: whether a float FULLY_CONNECTED computes only its first row.
bool dropsRows(int64_t rows, int64_t columns, int api);

/// Rules K1 to K5, for a layer whose operands fit it.
void checkKernelLimits(const Program& program, const Layer& layer, int api, ViolationLog& log);

/// Why only a vendor's driver can run the layer; empty if the CPU kernel can too.
Diagnostic driverOnlyLimit(const Program& program, const Layer& layer);

} // namespace opscope::daq
