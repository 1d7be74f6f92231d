// Expressions for the sizes that ONNX's inference leaves open, since it can only pass a symbol on.
#pragma once

#include "ops/operation.h"

namespace opscope {

/// Takes the types that ONNX found without a complaint. Throws Error if a setting is malformed.
void addOpenSizes(const Operation& operation, Types& types);

using OpenSizeRule = void (*)(const Operation&, Types&);
using OpenSizeRules = std::unordered_map<std::string_view, OpenSizeRule>;

// One for each file of this folder.
OpenSizeRules broadcastingSizeRules();
OpenSizeRules layoutSizeRules();
OpenSizeRules lengthSizeRules();

/// The first output's sizes if it has that rank, and else null.
Shape* resultOfRank(Types& types, size_t rank);
/// The one element of an integer input; unknown if there is no such thing.
SizeExpr scalarIn(const Operation& operation, size_t input);

} // namespace opscope
