// Where a model would show a change in a value's last bit: before Floor, a comparison and the like, 2.9999998 is not 3.
#pragma once

#include "ir/model.h"

#include <functional>

namespace opscope::rewrite {

/// By graph and value: a node whose result may jump when the value is rounded otherwise. Invalid if there is none.
using Steps = std::vector<std::vector<NodeRef>>;
Steps findSteps(const Model& model, const std::function<const ValueType&(ValueRef)>& typeOf);

} // namespace opscope::rewrite
