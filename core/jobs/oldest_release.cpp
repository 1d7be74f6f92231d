#include "jobs/oldest_release.h"

#include "formats/known_targets.h"
#include "targets/profile/profile.h"

#include <QVersionNumber>

#include <algorithm>

namespace opscope {
namespace {

bool readsVersionsOf(const Document& document, const Profile& profile) {
    const Model& source = *document.source;
    return (source.format.needsTranslation || profile.newestIr == 0 || source.formatVersion <= profile.newestIr) &&
           std::ranges::all_of(document.working.opsets,
                               [&](const auto& each) { return each.second <= profile.readsUpTo(each.first); });
}

} // namespace

std::optional<OldestRelease> findOldestRelease(const Document& document, const Assessment& assessment,
                                               const Progress& progress) {
    const Target& target = assessment.target;
    if (!target.profile || !target.profile->path.isEmpty() || target.profile->evidence != Evidence::Measured ||
        target.evidence == Evidence::Asked)
        return std::nullopt;
    const QString bare = bareId(target.id);
    QStringList releases = releasesOf(bare);
    releases.removeIf([](const QString& release) { return QVersionNumber::fromString(release).isNull(); });
    if (releases.size() < 2)
        return std::nullopt;

    const auto profileOf = [&bare](const QString& release) { return builtInProfile(bare + '@' + release); };
    const auto fails = [&](const QString& release) {
        if (profileOf(release) == target.profile)
            return !assessment.passes();
        return !assess(document, findTarget(bare + '@' + release), {}, progress).passes();
    };
    // The versions decide most models, which then cost one more judgement.
    auto oldest = std::ranges::find_if(
        releases, [&](const QString& release) { return readsVersionsOf(document, *profileOf(release)); });
    if (oldest != releases.end() && fails(*oldest)) {
        oldest = oldest + 1 == releases.end() || fails(releases.back())
                     ? releases.end()
                     : std::partition_point(oldest + 1, releases.end() - 1, fails);
    }
    return oldest == releases.end() ? OldestRelease() : OldestRelease{*oldest, oldest == releases.begin()};
}

} // namespace opscope
