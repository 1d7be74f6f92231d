// Judging a working model against a profile.
#pragma once

#include "support/profile/profile.h"
#include "support/target.h"

namespace opscope {

Judgement judgeByProfile(const Profile& profile, const Document& document, const Progress& progress);

} // namespace opscope
