#include "targets/profile/releases.h"

#include "base/text.h"
#include "targets/profile/profile.h"

#include <QRegularExpression>
#include <QVersionNumber>

#include <algorithm>

namespace opscope {
namespace {

bool isNumbered(const QString& release) {
    return !QVersionNumber::fromString(release).isNull();
}

} // namespace

QString bareId(const QString& id) {
    return id.section('@', 0, 0);
}

QString releaseIn(const QString& id) {
    return id.section('@', 1);
}

QString minorRelease(const QString& version) {
    static const QRegularExpression number(R"(^v?(\d+\.\d+)(?:\.\d+)?$)");
    const QRegularExpressionMatch match = number.match(version.toLower());
    return match.hasMatch() ? match.captured(1) : version.toLower();
}

QString newestRelease(const QString& bare) {
    const std::shared_ptr<const Profile> profile = builtInProfile(bare);
    const QString release = profile ? minorRelease(profile->version) : QString();
    return isNumbered(release) && !release.contains(' ') ? release : QString();
}

QStringList releasesOf(const QString& bare) {
    QStringList releases;
    for (const QString& id : builtInProfileIds()) {
        if (bareId(id) == bare && id != bare)
            releases << releaseIn(id);
    }
    if (const QString newest = releases.isEmpty() ? QString() : newestRelease(bare); !newest.isEmpty())
        releases << newest;
    std::ranges::stable_sort(releases, {}, [](const QString& release) {
        return std::pair(!isNumbered(release), QVersionNumber::fromString(release).segments());
    });
    return releases;
}

QString releasesText(const QStringList& releases) {
    const auto follows = [&releases](qsizetype place) {
        const QVersionNumber before = QVersionNumber::fromString(releases.value(place - 1));
        return !before.isNull() &&
               releases.value(place) == fill("%1.%2", before.majorVersion(), before.minorVersion() + 1);
    };
    QStringList runs;
    for (qsizetype first = 0; first < releases.size();) {
        qsizetype end = first + 1;
        while (follows(end))
            ++end;
        runs << (end - first == 1 ? releases[first] : fill(Text::tr("%1 to %2"), releases[first], releases[end - 1]));
        first = end;
    }
    return runs.join(", ");
}

QString oldestReleaseText(const std::optional<OldestRelease>& oldest) {
    if (!oldest || oldest->release.isEmpty())
        return {};
    return fill(oldest->isOldestKnown ? Text::tr("Release %1 runs it, which is the oldest that Opscope knows.")
                                      : Text::tr("The oldest release that runs it is %1."),
                oldest->release);
}

} // namespace opscope
