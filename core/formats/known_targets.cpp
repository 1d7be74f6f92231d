#include "formats/known_targets.h"

#include "base/error.h"
#include "formats/formats.h"
#include "quantize/scheme.h"
#include "targets/fix/standard_export.h"
#include "targets/profile/judge.h"
#include "targets/profile/releases.h"

#include <QDir>
#include <QStandardPaths>

#include <algorithm>

namespace opscope {
namespace {

std::vector<Target> formatTargets() {
    std::vector<Target> all;
    for (const FormatPlugin& plugin : formatPlugins()) {
        if (plugin.targets)
            std::ranges::transform(plugin.targets(), std::back_inserter(all), takingStandardForms);
    }
    for (Target& target : all) {
        if (target.exporter && !target.dialect)
            target.evidence = Evidence::Converter;
    }
    return all;
}

Target profileTarget(const QString& id, const std::shared_ptr<const Profile>& profile) {
    // A release may not read the opset that has a scheme's types.
    auto schemes = profile->schemes;
    std::erase_if(schemes, [&](const auto& scheme) { return scheme->neededOpset() > profile->readsUpTo(""); });
    return {.id = id,
            .name = profile->name,
            .source = profile->source,
            .version = profile->version,
            .judge = [profile](const Document& document, const ExportOptions&,
                               const Progress& progress) { return judgeByProfile(*profile, document, progress); },
            .date = profile->date,
            .credit = profile->credit,
            .newestOpset = profile->newestOpset(),
            .newestIr = profile->newestIr,
            .needsStaticShapes = profile->needsStaticShapes,
            .profile = profile,
            .evidence = profile->evidence,
            .agreement = profile->agreement,
            .schemes = std::move(schemes)};
}

/// The name filter ignores case.
QFileInfoList userProfiles() {
    return QDir(userProfileFolder()).entryInfoList({"*.json"}, QDir::Files, QDir::Name);
}

Target fileTarget(const QFileInfo& file) {
    Target target = profileTarget(file.completeBaseName(), readProfile(file.filePath()));
    if (target.source.isEmpty())
        target.source = file.fileName();
    return target;
}

Target releaseTarget(const QString& bare, const QString& typed) {
    const QString id = bare + '@' + minorRelease(typed);
    if (const std::shared_ptr<const Profile> profile = builtInProfile(id))
        return profileTarget(id, profile);
    if (const QStringList known = releasesOf(bare); !known.isEmpty())
        throw Error(Text::tr("Opscope knows no release `%1` of `%2`. It knows %3."), typed, bare, releasesText(known));
    throw Error(Text::tr("Opscope knows only one release of `%1`. Give that id alone."), bare);
}

struct Registry {
    std::vector<Target> targets = formatTargets();
    QStringList warnings;

    Registry() {
        for (const QString& id : builtInProfileIds()) {
            if (id == bareId(id))
                targets.push_back(profileTarget(id, builtInProfile(id)));
        }
        for (const QFileInfo& file : userProfiles()) {
            try {
                const QString id = file.completeBaseName();
                if (id.toLower() == "all" || builtInProfile(id) ||
                    std::ranges::find(targets, id, &Target::id) != targets.end())
                    throw Error(Text::tr("%1: The id `%2` is taken; rename the file."), file.filePath(), id);
                targets.push_back(fileTarget(file));
            } catch (const Error& error) {
                warnings << error.message();
            }
        }
    }
};

const Registry& registry() {
    static const Registry all;
    return all;
}

} // namespace

const std::vector<Target>& knownTargets() {
    return registry().targets;
}

const QStringList& targetWarnings() {
    return registry().warnings;
}

// Reads no more profiles than it must, so that a run for one target starts quickly.
Target findTarget(const QString& id) {
    for (const Target& target : formatTargets()) {
        if (target.id == id)
            return target;
    }
    if (const std::shared_ptr<const Profile> profile = builtInProfile(id))
        return profileTarget(id, profile);
    for (const QFileInfo& file : userProfiles()) {
        if (file.completeBaseName() == id)
            return fileTarget(file);
    }
    if (id.endsWith(".json", Qt::CaseInsensitive))
        return fileTarget(QFileInfo(id));
    QStringList ids;
    for (const Target& target : knownTargets()) {
        if (target.id.compare(id, Qt::CaseInsensitive) == 0)
            return target;
        ids << target.id;
    }
    if (const QString bare = bareId(id).toLower(); id.contains('@') && ids.contains(bare))
        return releaseTarget(bare, releaseIn(id));
    throw Error(Text::tr("There is no target `%1`. Give the path of a .json profile, or one of: %2."), id,
                ids.join(", "));
}

Target targetForFile(const QString& path) {
    for (const Target& target : formatTargets()) {
        if (target.exporter && path.endsWith('.' + target.exporter->format, Qt::CaseInsensitive))
            return target;
    }
    return findTarget(defaultTargetId);
}

Target defaultTargetOf(const Model& source) {
    for (const FormatPlugin& plugin : formatPlugins()) {
        if (plugin.targets && plugin.frontend.format == source.format.name)
            return findTarget(plugin.targets().front().id);
    }
    return findTarget(defaultTargetId);
}

QString userProfileFolder() {
    return QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) + "/opscope/targets";
}

} // namespace opscope
