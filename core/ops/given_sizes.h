// Sizes that the user gives to symbols.
#pragma once

#include "ops/ports.h"
#include "ops/symbol_names.h"

namespace opscope {

/// The symbol of an input that a typed name means; empty if there is none.
std::string findInputSymbol(const SymbolNames& names, const std::string& typed);

/// Sets the size wherever an input has its symbol. Throws Error for a symbol that no input has.
void giveSizes(Ports& ports, const SymbolNames& names, const SymbolSizes& given);
/// Throws Error if a shape that was given since has changed one of them.
void checkGivenSizes(const Ports& ports, const Graph& graph, const SymbolNames& names, const SymbolSizes& given);
/// Sets each size of an input that is declared as an expression, if all the symbols in that have their sizes.
void evaluateInputExpressions(Ports& ports, const Graph& graph, const SymbolNames& names);

} // namespace opscope
