// The key `schemes` of a profile.
#pragma once

#include "quantize/scheme.h"
#include "targets/profile/json_field.h"

namespace opscope {

/// `requireDefined` is given each operator's name with its field. Throws Error with the place of a mistake.
std::vector<std::shared_ptr<const quantize::Scheme>>
readSchemes(const JsonField& field, const std::function<void(const JsonField&, const QString&)>& requireDefined);

} // namespace opscope
