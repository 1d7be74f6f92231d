// A daq program in the making: it may hold dead layers and rounding marks, and its operands are not yet named.
#pragma once

#include "formats/daq/program.h"
#include "ir/ids.h"

namespace opscope::convert {

using daq::FuseCode;
using daq::LayerType;
using daq::OperandId;

/// Stands for "round to the output's quantization" until quantizeDraft removes it. No file may hold this type (Q4).
constexpr LayerType roundingMark = LayerType::Dequantize;

struct UnfinishedProgram : daq::Program {
    /// By layer: the working node that it was made for.
    std::vector<NodeId> owners;

    OperandId addOperand(daq::Operand operand);
    OperandId addConstant(Tensor data, std::optional<QuantParams> quantization = {});
    /// One zero: a float, or a uint8 on the grid if there is one.
    OperandId addZero(std::optional<QuantParams> quantParams);
    void addLayer(daq::Layer layer, NodeId owner);

    /// Whether the operand is an initializer that is known, without reading it, to be all zero.
    bool isZero(OperandId id) const;
    /// By operand: how often layers read it, plus how often it is an output.
    std::vector<int> readerCounts() const;
    /// Drops the layers that no output needs.
    void dropDeadLayers();
};

bool hasWeights(LayerType type);

} // namespace opscope::convert
