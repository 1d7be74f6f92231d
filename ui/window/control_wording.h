// What the window calls the means that remedies speak of.
#pragma once

#include "ir/diagnostic.h"

namespace opscope {

QString controlFor(Means means, const QString& argument);

} // namespace opscope
