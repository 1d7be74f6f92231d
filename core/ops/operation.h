// One node with what is known of its inputs: what shape rules and evaluators read.
#pragma once

#include "ops/node_view.h"
#include "ops/terms.h"

namespace opscope {

using Types = std::vector<ValueType>;

/// Analyses the subgraph in the named attribute for these input types. Asking again replaces the earlier result.
using SubgraphAnalyzer = std::function<const Graph&(const std::string& attribute, const Types& inputs)>;

Types outputTypes(const Graph& graph);
/// Whether a Loop's body always says to go on, as long as it was told to.
bool keepsLooping(const Graph& body);
/// Whether there is a constant at hand, and it is one element other than zero.
bool isTrue(const std::optional<Tensor>& constant);
/// Even a shape or an axis may lie in an external file. Does nothing if that file is missing or too short: the model
/// is still browsed and judged.
void loadIfSmall(std::optional<Tensor>& constant);

struct Operation : NodeView {
    const PartialValues& partials;
    const SubgraphAnalyzer& analyzeSubgraph;

    /// What is known of the elements of a small integer or boolean input; nothing if not even their count is.
    std::optional<Terms> terms(size_t input) const;
};

} // namespace opscope
