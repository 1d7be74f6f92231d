// One form in which a target takes a model of reduced precision. docs/profiles.md has the same as keys of a profile.
#pragma once

#include "quantize/grid.h"

#include <QString>

#include <map>
#include <set>

namespace opscope::quantize {

// The names of the schemes that a person chooses among, whatever the signedness of their types.
constexpr const char* int8Precision = "int8";   ///< 8-bit weights and activations.
constexpr const char* int16Precision = "int16"; ///< 16-bit activations.
constexpr const char* float16Precision = "float16";

/// Of ONNX's own domain.
using OperatorSet = std::set<std::string, std::less<>>;

struct Scheme {
    QString precision = int8Precision;
    GridForm activations; ///< Also of the constants that are no weights. Float16 in that scheme.
    GridForm weights;     ///< Of Conv, ConvTranspose, Gemm and MatMul. Float16 if only they are halved.
    /// A bias is int32 at the product of its node's two scales. Otherwise it stays float.
    bool roundsBias = true;
    /// The Add of a constant row after a MatMul is its bias, with no grid between the two.
    bool fusesBias = false;

    /// Those that compute on grids. If there is none: each that the target then still takes. Operators that only move
    /// elements, such as Reshape and MaxPool, need no mention and always keep their input's grid.
    OperatorSet operators;
    /// Those whose weights have one scale, although `weights` is per channel.
    OperatorSet perTensor;
    /// The form of their weights, if it differs in more than that.
    std::optional<GridForm> perTensorWeights;
    /// Further ones whose float inputs and results all have one grid, such as Concat or AveragePool.
    OperatorSet sharesGrid;
    /// Those after which a Relu, or a Clip from 0, comes before the grid. If there is none: all.
    OperatorSet absorbs;
    /// By operator, the grid that its result must have.
    std::map<std::string, QuantParams, std::less<>> fixedGrids;
    /// Those whose result's scale must exceed the product of the scales of their first two inputs.
    OperatorSet coarserResult;

    /// A result gets a grid only for a reader that computes on grids: the runtime's kernels can give floats.
    bool roundsInputsOnly = false;
    /// The target has no floats beside the grids, so no node can be kept in them.
    bool isWhole = false;

    bool isFloat16() const { return weights.type == ElementType::Float16; }
    /// The oldest opset that has its types, and scales per channel.
    int32_t neededOpset() const {
        const bool isWide = elementBits(activations.type) == 16 || elementBits(weights.type) == 16;
        return isFloat16() ? 7 : isWide ? 21 : 13;
    }
};

} // namespace opscope::quantize
