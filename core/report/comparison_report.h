// The report on two compared models.
#pragma once

#include "run/compare/model_comparison.h"

namespace opscope::report {

/// In one of resultFormats(). Only JSON lists every value and every change.
QByteArray writeComparisonReport(const Document& a, const Document& b, const ModelComparison& comparison,
                                 const QString& format);

/// "weight", "attribute", for people.
QString changeKindText(ModelChange::Kind kind);
/// "0.012"; or "∞" for values that cannot be compared.
QString deviationText(const Deviation& deviation);
/// "41.3 dB"; or "∞" for equal values.
QString sqnrText(const Deviation& deviation);

} // namespace opscope::report
