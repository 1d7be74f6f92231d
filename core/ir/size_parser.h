// Reads the expressions that exporters write in place of a symbol, such as "past + seq".
#pragma once

#include "ir/size_expr.h"

namespace opscope {

/// Takes identifiers, whole numbers, brackets, + - * //, and min and max with either initial. Unknown for other text.
SizeExpr parseSizeExpr(std::string_view text);

} // namespace opscope
