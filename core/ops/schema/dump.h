// The operator catalogue as JSON, for binding generators.
#pragma once

#include <QByteArray>

namespace opscope {

/// An array of every version of every operator, with the names that ONNX's Python `OpSchema` has.
QByteArray schemasJson();

} // namespace opscope
