// What a node must satisfy before its outputs are inferred. ONNX's inference functions take much of it for granted,
// and crash without it.
#pragma once

#include "ops/operation.h"

namespace opscope {

enum class InputTypes { MustAgree, MayDiffer };

/// Throws Error for wrong counts of inputs or outputs, missing or absurd attributes, and inputs of a wrong rank or of
/// unequal types. Passes an operator without a schema.
void checkNode(const Operation& operation, InputTypes types = InputTypes::MustAgree);

} // namespace opscope
