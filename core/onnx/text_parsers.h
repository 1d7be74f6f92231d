// The libraries' parsers for the three text forms of an ONNX model, with a limit on depth and one wording of errors.
#pragma once

#include <onnx/onnx_pb.h>

#include <string>

namespace opscope {

// Each throws an Error that gives the line, and does not name the file.

void parseSyntax(const std::string& text, onnx::ModelProto& model);
void parseTextproto(const std::string& text, onnx::ModelProto& model);
void parseJson(const std::string& text, onnx::ModelProto& model);

} // namespace opscope
