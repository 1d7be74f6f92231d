// Upgrading the text of one Python script from TensorFlow 0.x to 1.0.
#pragma once

#include "base/progress.h"
#include "ir/change.h"

#include <string>
#include <string_view>
#include <vector>

namespace opscope::migrate {

class Tokens;

struct Upgrade {
    std::string text;            ///< It has as many lines as the script.
    std::vector<Change> changes; ///< In the order of the script, each at "NAME:LINE".
};

/// Throws Cancelled, or an Error that names the line if the script is unbalanced or too deeply nested.
Upgrade upgradeSource(std::string_view source, const QString& name, const Progress& progress = {});

/// Gives the `where` of a change on a line.
using PlaceOfLine = std::function<QString(int line)>;
/// The same for code that is not a file of its own.
Upgrade upgradeTokens(const Tokens& tokens, const PlaceOfLine& placeOfLine, const Progress& progress);

} // namespace opscope::migrate
