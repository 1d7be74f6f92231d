// The sentences in which a comparison gives its answer.
#pragma once

#include "run/compare/compared_side.h"

namespace opscope::compare {

/// For a comparison that has its `first`, and its `firstValue` if that was found by running. `inputs` names the sample.
QString differenceText(const Sides& sides, const ModelComparison& comparison, const QString& inputs);
/// "A" or "B".
QString sideName(size_t side);

} // namespace opscope::compare
