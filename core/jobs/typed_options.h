// Shapes and values as people type them, in the window and on the command line. All throw Error, naming the value.
#pragma once

#include "ops/document.h"

namespace opscope {

/// Sizes with commas, spaces or an x between them, in brackets or not.
Dims parseSizes(const QString& text, const std::string& valueName);
/// NAME:SIZES, NAME=SIZES, NAME[SIZES], or the sizes alone, which leaves the name empty. "NAME:" is a scalar.
InputShape parseInputShape(const QString& text);

/// A number, true or false, a list of them in brackets, or the path of an .npy file, which `openDocument` reads.
InputValue parseValue(const QString& text, const std::string& inputName);

} // namespace opscope
