// The ways in which a call's arguments fit the old and the new signatures of a function.
#pragma once

#include "migrate/rules.h"

namespace opscope::migrate {

struct Reading {
    bool isOld = false;
    /// For each argument, its parameter. Empty for `**keywords`, and for a keyword that no signature has.
    std::vector<std::string> parameters;

    /// The index of the argument for this parameter, or -1.
    int argumentFor(std::string_view parameter) const;
};

/// Those of 0.x first. No argument may be a `*sequence`.
std::vector<Reading> readingsOf(const Tokens& tokens, const std::vector<Argument>& arguments, const UpgradeRule& rule);

} // namespace opscope::migrate
