// Resolving the names in a TensorFlow graph into edges.
#pragma once

#include "formats/tensorflow/messages.h"

namespace opscope::tf {

/// Gives the nodes their outputs, named "node:0", their inputs and their declared types, and the functions their
/// results. The main graph gets no inputs or outputs. Throws Error for a dangling input or a name that is used twice.
Model linkGraphs(std::vector<UnlinkedGraph> graphs, int64_t producer, const Progress& progress);

/// Whether the node's one output is its first input.
bool isIdentity(const Node& node);
bool isPlaceholder(const Node& node);
bool isVariable(const Node& node);

/// Gives the readers of each constant or loaded variable, through any chain of identities, its `constant`.
void spreadConstants(Graph& graph);

} // namespace opscope::tf
