// Error against depth. A bar is as high as its SQNR is low, and its foot is what its nodes add themselves.
#pragma once

#include "ui/common/node_chart.h"
#include "ui/compare/comparison_index.h"

namespace opscope {

/// The bars hold nodes of B, and the one that loses most comes first.
Chart errorChart(const ComparisonIndex& index);
/// By series of that chart.
QStringList errorSeriesTexts(const ModelComparison& comparison);

} // namespace opscope
