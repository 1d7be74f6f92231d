// ONNX Runtime's layout in blocks of channels fills a convolution's last block up with zeros, which are no weights.
#pragma once

#include "ops/document.h"

namespace opscope {

/// Of a convolution's weights, and so of its MACs.
struct UsedPart {
    int64_t used = 1;
    int64_t stored = 1;

    SizeExpr of(const SizeExpr& count) const { return floorDiv(count * used, stored); }
};

/// For the working nodes that are padded. The zeros at the end of a bias tell by how much.
std::map<NodeRef, UsedPart> findChannelPadding(const Model& working);

} // namespace opscope
