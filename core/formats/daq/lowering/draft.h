// A daq program in the making: it may hold dead layers and rounding marks, and its operands are not yet named.
#pragma once

#include "formats/daq/lowering/hazards.h"
#include "formats/daq/program.h"
#include "ir/verdict.h"

namespace opscope::convert {

using daq::FuseCode;
using daq::LayerType;
using daq::OperandId;

/// Stands for "round to the output's quantization" until quantizeDraft removes it. No file may hold this type (Q4).
constexpr LayerType roundingMark = LayerType::Dequantize;

struct UnfinishedProgram : daq::Program {
    OperandId addConstant(Tensor data, std::optional<QuantParams> quantization = {});
    /// One zero: a float, or a uint8 on the grid if there is one.
    OperandId addZero(std::optional<QuantParams> quantParams);

    /// Whether the operand is an initializer that is known, without reading it, to be all zero.
    bool isZero(OperandId id) const;
    /// Drops the layers that no output needs.
    void dropDeadLayers();
};

// The passes from a draft to a program that can be written, in the order in which they run.

/// Zero padding goes into the convolution that reads it. A factor or a term per channel goes into the weights and bias
/// before it, and a clamp into a fuse code, unless the raw result has another reader. Dead layers are dropped.
/// `hazards` go by node: arithmetic stays as it is if its rounding shows, or if its factor is extreme.
void fuseLayers(UnfinishedProgram& draft, const std::vector<Hazards>& hazards);

/// Each mark gives its grid to the layer before it. Returns the nodes whose layers rules Q1 to Q5 cannot hold, or
/// hold only approximately, with the reason; noId stands for the model as a whole.
std::vector<std::pair<NodeId, Verdict>> quantizeDraft(UnfinishedProgram& draft, int api);

/// G5: an output that is an input, an initializer or a repeat becomes a copy.
void copySharedOutputs(UnfinishedProgram& draft);

/// Renumbers the operands without those that folding has replaced, which would otherwise be written too.
void dropUnusedOperands(UnfinishedProgram& draft);

/// Inputs and outputs take the graph's names, by position, and the rest are named after their nodes (G2, G3).
void nameOperands(UnfinishedProgram& draft, const Graph& graph);

/// An upper bound on the size of the file.
int64_t maxFileBytes(const UnfinishedProgram& draft);

} // namespace opscope::convert
