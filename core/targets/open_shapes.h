// What inputs of open size mean for a runtime that needs static shapes: one problem, and nodes that wait for it.
#pragma once

#include "targets/assessment.h"

namespace opscope {

/// Of the problem that open sizes are for a target whose profile needs static shapes.
constexpr const char* openSizesCode = "input-sizes-open";

bool hasOpenShape(const Value& value);
bool hasOpenInputs(const Document& document);

/// By working node: whether it reads an open shape, or a size from one, and giving the inputs their sizes settles all
/// that it reads. A size that depends on the data stays open, so a node that reads one has nothing to wait for.
NodeTable<char> nodesAwaitingSizes(const Document& document);

/// Takes the assessment of the nodes as they will be once the sizes are given. Adds the problem, and makes each node
/// that awaits them unsupported, with no finding, since the problem stands for them all.
/// `asItIs`, the assessment with the sizes open, tells which nodes those are and what the partitions are. Without it,
/// they are all that depend on an open size.
void awaitSizes(const Document& document, Assessment& assessment, const Assessment* asItIs);

} // namespace opscope
