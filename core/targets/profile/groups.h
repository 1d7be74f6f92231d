// Finding a profile's groups in a graph.
#pragma once

#include "targets/profile/preparation.h"

namespace opscope {

/// Gives the members of each group that is found the group's verdict, in place of their own.
void judgeGroups(const Profile& profile, Preparation& preparation, std::vector<Verdict>& verdicts);

} // namespace opscope
