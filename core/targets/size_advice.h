// What to do about a shape that is not static, according to why it is not.
#pragma once

#include "targets/target.h"

namespace opscope {

/// Giving the inputs their sizes: by symbol where that saves naming several inputs, and else by shape. The sentences
/// have %1 for the means.
Remedy givingSizes(const Document& document, const QString& byShape, const QString& bySymbol);

/// Gives each verdict and problem that is about such a shape its remedy. It asks for the inputs' sizes only where they
/// would help, and otherwise names the node from which on a size is not known. Where the data decides it, a
/// target that needs static shapes refuses the node: there is nothing left to find out.
void adviseOnSizes(const Document& document, const Target& target, Judgement& judgement);

} // namespace opscope
