// Carrying the verdicts of the nodes that a runtime's passes leave back to the nodes of the working graph.
#pragma once

#include "targets/profile/preparation.h"
#include "targets/target.h"

namespace opscope {

/// Adds to the verdicts that follow from a rewrite, or from an initializer that may be overridden, that they do.
void explainRewrites(const Preparation& preparation, const Graph& working, std::vector<Verdict>& verdicts);

/// By working node: the worst verdict of the nodes that stand for it, or that were made for it.
std::vector<Verdict> tracedVerdicts(const Preparation& preparation, const Graph& working,
                                    std::vector<Verdict> verdicts);

/// The verdict of an unrolled Loop is that of the source's node, and not of those in its body.
void settleLoops(const Document& document, const Preparation& preparation, GraphId graph, Judgement& judgement);

} // namespace opscope
