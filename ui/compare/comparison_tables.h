// The rows and columns of a comparison's tables. A record's number is its place in the comparison's own list.
#pragma once

#include "ui/common/record_table.h"
#include "ui/compare/comparison_index.h"

namespace opscope {

constexpr int ownSqnrColumn = 2;

Records valueRecords(const std::shared_ptr<const ComparisonIndex>& index);
Records outputRecords(const std::shared_ptr<const ComparisonIndex>& index);
Records changeRecords(const std::shared_ptr<const ComparisonIndex>& index);

/// "31.4 dB"; words for the two ends of the scale.
QString decibelText(double sqnr);
/// The figures of the output that lies furthest off, on one line. Empty if nothing was run. Top-1 agreement says
/// nothing on generated inputs, and is left out for them.
QString worstOutputText(const ModelComparison& comparison, bool isOnRealData);
/// The same line from the figures themselves.
QString outputText(const std::string& name, size_t outputCount, double sqnr, double cosine,
                   std::optional<double> topOne);

} // namespace opscope
