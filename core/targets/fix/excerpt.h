// A patch with its neighbours as a model of its own, so that judging it costs nothing of the rest.
#pragma once

#include "edit/patch.h"

#include <set>

namespace opscope {

struct Excerpt {
    Model model;
    std::vector<NodeRef> placed; ///< The patch's nodes in `model`.
};

Excerpt excerptOf(const rewrite::Draft& draft, const rewrite::Patch& patch);
/// These nodes with their neighbours, but for any that holds a graph or calls a function.
Model excerptOf(const rewrite::Draft& draft, const std::set<NodeRef>& nodes);

/// The same for nodes that a target cannot tell apart, by themselves or by their neighbours in an excerpt.
std::string kindOf(const rewrite::Draft& draft, NodeRef at);
/// For a node of a working graph, by itself.
std::string kindOf(const Graph& working, const Node& node);

} // namespace opscope
