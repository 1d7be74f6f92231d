// The data in resources/schemas: operators that a runtime defines and ONNX does not, one file for each domain.
#pragma once

#include <QJsonObject>

#include <string>
#include <vector>

namespace opscope {

/// Sorted. The empty one, ONNX's own, is among them.
const std::vector<std::string>& contribDomains();
/// Reads the file anew. Empty for any other domain.
QJsonObject readContribFacts(std::string_view domain);

} // namespace opscope
