// Upgrading the arguments of one call.
#pragma once

#include "migrate/plan.h"
#include "migrate/rules.h"

namespace opscope::migrate {

/// For the call whose bracket opens at `open`. The plan is empty if the call is in the new form already.
Plan planArguments(const EditedText& text, int open, const UpgradeRule& rule);

} // namespace opscope::migrate
