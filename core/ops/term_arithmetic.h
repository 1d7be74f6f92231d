// ONNX's arithmetic on single terms. Exporters compute sizes in floats too; those are followed as fractions, as far as
// float32 gives the exact result for sizes that it can count.
#pragma once

#include "ops/operation.h"

#include <span>

namespace opscope {

/// As Operation::terms, and for float32 and float64 too.
std::optional<Terms> numericTerms(const Operation& operation, size_t input);
/// A float as a fraction: exactly, or as the small one whose nearest float32 it is. Unknown if it is neither.
Term termOfFloat(double number);

/// Whether `computedTerm` knows the operator.
bool computesTerms(const Node& node);
/// One element of an elementwise node's result, from one of each input. Throws Error for a division by zero.
Term computedTerm(const NodeView& view, std::span<const Term> operands, ElementType result);
/// `op` is Add, Mul, Min or Max, of integers.
Term combinedTerm(std::string_view op, const Term& first, const Term& second);

/// A size times a float32, rounded down.
SizeExpr scaledSize(const SizeExpr& size, const Term& scale);
/// 1 where the number is above 0, and else 0.
SizeExpr oneIfPositive(const SizeExpr& number);

} // namespace opscope
