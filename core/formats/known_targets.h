// The targets that there are: those of the formats, the built-in profiles, and the user's own.
#pragma once

#include "targets/target.h"

namespace opscope {

constexpr const char* defaultTargetId = "daq";

/// The user's own profiles come last. Of a target with releases, only the bare id is here.
const std::vector<Target>& knownTargets();
/// One message for each profile in userProfileFolder() that was left out of knownTargets() for a mistake.
const QStringList& targetWarnings();
/// Takes an id, perhaps with `@` and a release, or the path of a profile. Throws Error, with the ids that there are or
/// the place of the mistake.
Target findTarget(const QString& id);
/// The first that writes files with this path's ending, or else the default one.
Target targetForFile(const QString& path);
/// The first of the model's own format, or else the default one.
Target defaultTargetOf(const Model& source);
/// Where the user's own profiles lie. It need not exist.
QString userProfileFolder();

} // namespace opscope
