// From an opened model of any format to the ONNX model that rules work on.
#pragma once

#include "edit/draft.h"

namespace opscope::rewrite {

/// An ONNX model as in its file, but sorted, with the inputs, shapes and outputs that the document's options choose.
/// For another format, its translation; all its nodes must have one.
Rewrite startRewrite(const Document& document);
/// Whether that would be the document's source as it is.
bool startsUnchanged(const Document& document);
/// The working model with the same ids, in the form of a source model.
Model workingAsSource(const Document& document);

} // namespace opscope::rewrite
