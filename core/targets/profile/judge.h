// Judging a working model against a profile.
#pragma once

#include "targets/profile/profile.h"
#include "targets/target.h"

namespace opscope {

Judgement judgeByProfile(const Profile& profile, const Document& document, const Progress& progress);

} // namespace opscope
