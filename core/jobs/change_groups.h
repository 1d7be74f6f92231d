// A fix's changes as people read them: one entry for each rule, and one for each cause that is left.
#pragma once

#include "jobs/fix.h"

namespace opscope {

/// It points into its plan.
struct ChangeGroup {
    std::vector<const Change*> changes; ///< Never empty.
    /// What a person must still do, for all of them. Empty for changes that are done.
    QString attention;

    /// "conv1, conv2, conv3 and 9 more".
    QString where() const;
};

/// Those that need a person come first, in their order; then the rules, the one with most changes first.
std::vector<ChangeGroup> changeGroupsOf(const FixPlan& plan);

} // namespace opscope
