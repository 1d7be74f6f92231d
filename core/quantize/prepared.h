// Between a document and the prepared model that plans are made for.
#pragma once

#include "edit/value_map.h"
#include "ops/document.h"

namespace opscope::quantize {

/// For a document whose source is sorted ONNX. Values keep their ids, and each node has its source node as its origin.
Model preparedModel(const Document& document);

/// An edit of the prepared model of `source` as a source model, with the types that `source` declares and no others.
/// Nodes keep their origins.
Model declaredAs(Model edited, const Model& source);

} // namespace opscope::quantize
