// The opset matrix in files.
#pragma once

#include "targets/matrix.h"

#include <QStringList>

namespace opscope::report {

/// "md", "html", "csv", "json".
QStringList matrixFormats();
/// In one of matrixFormats(). Markdown has the cell syntax of onnx-tensorflow's support_status.md.
QByteArray writeMatrix(const Matrix& matrix, const QString& format);

} // namespace opscope::report
