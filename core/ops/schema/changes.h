// What changed from one version of an operator to the next.
#pragma once

#include "ops/schema/catalogue.h"

#include <QStringList>

namespace opscope {

/// Sentences with `backticks` around names. Empty for the first version that its provider defines.
QStringList schemaChanges(const OperatorSchema& schema);

/// "float" for "tensor(float)"; other types stay as they are.
QString shortTypeName(const std::string& type);

} // namespace opscope
