// The memory that a model needs. docs/costs.md says how each figure is counted.
#pragma once

#include "ops/document.h"

namespace opscope {

struct MemoryUse {
    /// The inputs and computed values that are alive together, at the node where they take most with each symbol at
    /// Document::assumedSize. At other sizes another node may take more.
    Amount peakBytes;
    NodeId peakNode = noId; ///< In the source's main graph; noId if nothing is computed.
    /// Of every stored tensor that the model reads, the largest first.
    std::vector<std::pair<ElementType, int64_t>> weightBytes;
    std::vector<ValueId> cacheInputs; ///< In the working main graph.
    Amount cacheBytesPerToken;
};

/// For the document's costed shapes. It takes time in proportion to the graph, and reads no tensor.
MemoryUse measureMemory(const Document& document);

} // namespace opscope
