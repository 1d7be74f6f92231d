// How long each node takes in ONNX Runtime, on one thread of this machine's CPU and with no nodes fused.
#pragma once

#include "ops/document.h"
#include "run/runnable.h"

class QIODevice;

namespace opscope {

/// In microseconds.
struct NodeTimes {
    /// By source node. A call or a loop includes its body; a node that is folded takes none.
    NodeTable<double> ofNode;
    double total = 0;
};

/// The medians of a few runs of the working model, after one to warm up. Throws as Runner does.
NodeTimes measureNodeTimes(const Document& document, const Tensors& feeds, const Progress& progress = {});
/// From ONNX Runtime's profile of the working model, in which node N of graph G is named `node:G:N`.
NodeTimes readNodeTimes(const Document& document, QIODevice& profile);

} // namespace opscope
