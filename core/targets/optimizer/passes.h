// ONNX Runtime's basic optimizations, as far as they change what a provider is asked. The conditions are those of its
// onnxruntime/core/optimizer. A pass that takes a node does nothing unless its pattern starts or ends there.
#pragma once

#include "ir/quant_params.h"
#include "targets/optimizer/runtime_graph.h"

#include <functional>

namespace opscope::optimizer {

/// Whether the CPU provider has a kernel for a node, without which ONNX Runtime cannot fold it.
using HasKernel = std::function<bool(const Graph&, const Node&)>;

/// Runs them all until nothing changes.
void runBasicPasses(RuntimeGraph& graph, const HasKernel& hasKernel);

// folding.cpp
void foldConstant(RuntimeGraph& graph, NodeId id, const HasKernel& hasKernel);
void mergeDuplicates(RuntimeGraph& graph);

// eliminations.cpp
void eliminateNoOp(RuntimeGraph& graph, NodeId id);

// reshapes.cpp
void fuseReshapes(RuntimeGraph& graph);

// neighbour_fusions.cpp
void fuseNeighbours(RuntimeGraph& graph, NodeId id);
void fuseMatMulAdd(RuntimeGraph& graph, NodeId id);

// spelt_out_fusions.cpp
void fuseSpaceToDepth(RuntimeGraph& graph, NodeId id);
void fuseGelu(RuntimeGraph& graph, NodeId id);
void fuseLayerNorm(RuntimeGraph& graph, NodeId id);

// quantizers.cpp
/// Those of a QuantizeLinear or DequantizeLinear, if they are constant and the same for all elements.
std::optional<QuantParams> paramsOf(const RuntimeGraph& graph, NodeId id);
/// The lowest and highest value of an integer type of up to 16 bits.
std::optional<std::pair<int32_t, int32_t>> quantizedRange(ElementType type);
/// Quantizes `value` as the quantizer `like` does, and dequantizes it into `result`, or else a new value.
ValueId addQuantizerPair(RuntimeGraph& graph, ValueId value, NodeId like, ValueId result = noId);
void copySharedDequantize(RuntimeGraph& graph, NodeId id);
void removeDoublePair(RuntimeGraph& graph, NodeId id);
void propagateQuantize(RuntimeGraph& graph, NodeId id);
void propagateDequantize(RuntimeGraph& graph, NodeId id);
void quantizeOperands(RuntimeGraph& graph, NodeId id);
/// Gives a Transpose beside a quantizer the rest of its unit, and removes a unit that a Transpose has left.
void mendTransposeUnit(RuntimeGraph& graph, NodeId id);

// transposes.cpp
void pushTransposes(RuntimeGraph& graph);
/// Puts Transposes around those of `taken` that depend on the layout, and pushes them as far as they go.
void putChannelsLast(RuntimeGraph& graph, const std::vector<NodeId>& taken);

} // namespace opscope::optimizer
