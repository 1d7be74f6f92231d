// The releases of a built-in profile. The file ID@X.json is release X, and the bare ID is the newest.
#pragma once

#include <QStringList>

#include <optional>

namespace opscope {

/// "ort-cpu" of "ort-cpu@1.17".
QString bareId(const QString& id);
/// "1.17" of "ort-cpu@1.17"; empty for a bare id.
QString releaseIn(const QString& id);
/// "1.17" of "v1.17.3". A name such as "main" is only put in lower case.
QString minorRelease(const QString& version);
/// The release that the bare profile is, or empty if its version is no number.
QString newestRelease(const QString& bare);
/// Those that can follow `ID@`: the numbers from the oldest, then the names. Empty if there is only the bare id.
QStringList releasesOf(const QString& bare);
/// "1.14 to 1.32", "1.10, main".
QString releasesText(const QStringList& releases);

struct OldestRelease {
    QString release;            ///< "1.17"; empty if none passes the model.
    bool isOldestKnown = false; ///< So earlier ones may run it too.
};

/// A sentence; empty if there is no such release.
QString oldestReleaseText(const std::optional<OldestRelease>& oldest);

} // namespace opscope
