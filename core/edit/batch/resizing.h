// Rewriting the nodes of a main graph that hold the size of its batch.
#pragma once

#include "edit/batch/places.h"
#include "edit/value_map.h"

namespace opscope::rewrite {

/// `facts` is the model's main graph with its types and constants at a batch of `oldSize`. `newSize` is a number, or
/// else open. No declaration is changed. Throws Error for a node that cannot be rewritten.
void resizeBatch(Rewrite& rewrite, const Graph& facts, const BatchPlaces& places, int64_t oldSize, const Dim& newSize);

} // namespace opscope::rewrite
