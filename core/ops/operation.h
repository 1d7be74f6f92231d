// One node with what is known of its inputs: what shape rules and evaluators read.
#pragma once

#include "ops/node_view.h"

#include <unordered_map>

namespace opscope {

/// One element of an integer tensor that is only partly known, such as the shape of a value with symbolic sizes.
struct Term {
    std::optional<int64_t> number;
    std::string symbol;
    bool isSize = false; ///< Known not to be negative, even without a number.
};

using Terms = std::vector<Term>;
using PartialValues = std::unordered_map<ValueId, Terms>;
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

/// A negative number gives an unknown size.
Dim dimOf(const Term& term);

} // namespace opscope
