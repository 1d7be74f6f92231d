// The type and shape of each computed value: what `info --values` adds.
#pragma once

#include "ops/document.h"
#include "ops/symbol_names.h"
#include "report/report.h"

#include <QJsonObject>

namespace opscope::report {

/// Null if the rank is unknown. Each size is a number, null, or a text that is valid as Python.
QJsonValue pythonShapeJson(const ValueType& type, const SymbolNames& names);

/// With the keys "values" and "symbols".
QJsonObject withValues(QJsonObject info, const Document& document);
void addValueTables(Report& report, const Document& document);

} // namespace opscope::report
