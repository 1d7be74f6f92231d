// A value that a person gives to an input, as a constant of that input's type.
#pragma once

#include "ops/document.h"

namespace opscope {

/// A scalar fills the shape. Throws Error, naming the input, unless the type holds every element and the shapes agree.
Tensor fittedValue(const InputValue& given, const ValueType& type);

/// "16000", "true", "[0.5, 1]", or the path of its file: as a person would type it.
QString valueText(const InputValue& given);

} // namespace opscope
