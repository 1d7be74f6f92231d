// Models written in ONNX's text syntax.
#pragma once

#include "ir/model.h"

namespace opscope {

/// Throws Error with the parser's words.
Model parseOnnxText(std::string_view text);

} // namespace opscope
