// Judging a working model against a profile.
#pragma once

#include "targets/profile/profile.h"
#include "targets/target.h"

namespace opscope {

/// How a profile that needs static shapes takes the sizes that a model's inputs leave open.
enum class OpenSizes : uint8_t { AsIfGiven, AsTheyAre };

Judgement judgeByProfile(const Profile& profile, const Document& document, const Progress& progress,
                         OpenSizes sizes = OpenSizes::AsIfGiven);

} // namespace opscope
