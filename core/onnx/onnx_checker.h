// ONNX's checker, kept from what would crash it or what it would wrongly reject.
#pragma once

#include <QString>

namespace onnx {
class ModelProto;
} // namespace onnx

namespace opscope {

/// Empty for a valid model. A contrib operator is valid even in ONNX's own domain.
QString checkerWarning(const onnx::ModelProto& model);

} // namespace opscope
