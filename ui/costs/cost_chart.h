// A bar for each share of a model's cost, stacked by verdict.
#pragma once

#include "targets/cost_shares.h"
#include "ui/common/node_chart.h"

namespace opscope {

class CostChart : public NodeChart {
    Q_OBJECT

public:
    using NodeChart::NodeChart;

    void setShares(std::vector<CostShare> shares, QString (*wording)(int64_t));
};

} // namespace opscope
