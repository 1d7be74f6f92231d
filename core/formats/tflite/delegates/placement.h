// Which nodes of one graph each delegate takes, where that depends on more than the node itself.
#pragma once

#include "formats/tflite/delegates/seen_graph.h"

namespace opscope::tflite {

using Partitions = std::vector<std::vector<NodeId>>;

/// Also if it then fails on the node, or miscomputes it.
bool isClaimed(const Verdict& verdict);
/// As LiteRT makes them: the CPU and the delegate take turns, and nodes with effects keep their order.
Partitions partitionsOf(const Graph& graph, const Verdicts& verdicts);

Verdicts placeOnXnnpack(SeenGraph seen, const Progress& progress);
Verdicts placeOnGpu(SeenGraph seen, const Progress& progress);
/// `stated` is the graph of the model, of which `seen` is a view.
Verdicts placeOnEthos(SeenGraph seen, const Graph& stated, Delegate npu, const Progress& progress);

} // namespace opscope::tflite
