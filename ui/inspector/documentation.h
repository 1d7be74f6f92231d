// ONNX's own words on an operator, for reading in the window.
#pragma once

#include <QString>

class QTextDocument;

namespace opscope {

struct OperatorSchema;

/// Markdown: what the operator does, then its attributes with their defaults, its inputs, outputs and types.
QString documentationOf(const OperatorSchema& schema);
/// Appends Markdown so that it fits a narrow panel: code wraps, and links, which lead nowhere here, are plain text.
void appendDocumentation(QTextDocument& document, const QString& markdown);

} // namespace opscope
