// The operator catalogue as JSON, for binding generators.
#pragma once

#include "ops/schema/catalogue.h"

#include <QByteArray>

namespace opscope {

/// An array of every version of every operator, with the names that ONNX's Python `OpSchema` has. A contrib
/// operator has `provider` too.
QByteArray schemasJson(SchemaSet set = SchemaSet::Onnx);

} // namespace opscope
