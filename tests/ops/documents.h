// Documents made from models in ONNX's text syntax.
#pragma once

#include "ops/document.h"

namespace opscope::testing {

/// `text` is a graph, and any functions after it. The domain `local` is imported too.
Model modelOf(const QString& text, int opset = 18);
Document documentOf(Model model, const ModelOptions& options = {});
Document documentOf(const QString& text, const ModelOptions& options = {}, int opset = 18);
/// The message of the Error that analysis throws, or empty.
QString errorOf(const QString& text, const ModelOptions& options = {});

/// A value of the working main graph. Throws std::out_of_range if there is none.
const Value& valueIn(const Document& document, const std::string& name);
QString typeIn(const Document& document, const std::string& name);
/// "Relu Add": the operators of a working graph.
QString operatorsIn(const Document& document, GraphId graph = mainGraph);
/// The reasons of all faults.
QString faultsIn(const Document& document);

} // namespace opscope::testing
