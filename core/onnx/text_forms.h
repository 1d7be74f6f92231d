// ONNX models that are saved as text: in ONNX's own syntax, as a textproto, or as JSON.
#pragma once

#include "base/data_file.h"

#include <string>
#include <string_view>

namespace opscope {

/// Whether a file that begins with `head` is in one of the three forms.
bool looksLikeOnnxText(std::string_view head);
bool isOnnxText(const DataFile& file);

/// The model as a serialized ModelProto. Throws Error, which gives the line and does not name the file.
std::string messageOfText(const DataFile& file);

} // namespace opscope
