// The schemas that resources/schemas holds. The catalogue joins them with ONNX's.
#pragma once

#include "ops/schema/catalogue.h"

namespace opscope {

/// Sorted by name and version. A domain is read when it is first asked for.
const std::vector<OperatorSchema>& contribSchemas(std::string_view domain);

} // namespace opscope
