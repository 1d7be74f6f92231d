// Where the cost of a model's main graph lies, split by verdict.
#pragma once

#include "targets/assessment.h"

namespace opscope {

/// The member of Cost that is summed.
using Measure = std::function<Amount(const Cost&)>;

/// For what is no part of Cost, such as a measured time.
using NodeMeasure = std::function<Amount(NodeRef)>;

struct CostShare {
    QString label;
    std::vector<NodeRef> nodes;
    std::array<Amount, allStatuses.size()> byStatus; ///< Indexed by Status.
    Amount total;
};

/// The operators that may cost anything, dearest first. Past `maxShares`, the last share holds all the rest.
std::vector<CostShare> costByOperator(const Document& document, const Assessment& assessment, const Measure& measure,
                                      int maxShares);
/// The nodes in the order in which they run, in at most `maxShares` stretches of equal length.
std::vector<CostShare> costAlongGraph(const Document& document, const Assessment& assessment, const Measure& measure,
                                      int maxShares);

std::vector<CostShare> costByOperator(const Document& document, const Assessment& assessment,
                                      const NodeMeasure& measure, int maxShares);
std::vector<CostShare> costAlongGraph(const Document& document, const Assessment& assessment,
                                      const NodeMeasure& measure, int maxShares);

} // namespace opscope
