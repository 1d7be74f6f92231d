// What a runtime refuses in a file as such, although the working graph has left it behind.
#pragma once

#include "targets/profile/profile.h"
#include "targets/target.h"

namespace opscope {

/// Adds what follows from the profile's `refuses`, but for subgraphs.
void addRefusals(const Profile& profile, const Document& document, Judgement& judgement);

} // namespace opscope
