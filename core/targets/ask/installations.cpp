#include "targets/ask/installations.h"

#include "targets/dialect.h"

#include <QDir>
#include <QSettings>
#include <QStandardPaths>
#include <QVersionNumber>

#include <algorithm>

namespace opscope {
namespace {

using Api = RuntimeSetup::Api;
using FoundBy = Installation::FoundBy;

constexpr const char* cpuTargetId = "ort-cpu";
constexpr const char* foldersKey = "folders";

QSettings rememberedFolders() {
    return {QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) + "/opscope/runtimes.ini",
            QSettings::IniFormat};
}

void rememberFolders(const QStringList& folders) {
    QSettings settings = rememberedFolders();
    settings.setValue(foldersKey, folders);
    settings.sync();
    if (settings.status() != QSettings::NoError)
        throw Error(Text::tr("The list of runtimes cannot be saved in %1."), settings.fileName());
}

QString absoluteFolder(const QString& folder) {
    return QDir::cleanPath(QDir(folder).absolutePath());
}

/// Where pip, conda and the vendors' archives put libraries.
QStringList libraryFolders(const QString& folder) {
    QStringList sites{folder};
    for (const QFileInfo& python : QDir(folder + "/lib").entryInfoList({"python3*"}, QDir::Dirs))
        sites << python.filePath() + "/site-packages" << python.filePath() + "/dist-packages";
    QStringList folders{folder};
    for (const QString& site : sites) {
        for (const char* below : {"/onnxruntime/capi", "/onnxruntime_qnn", "/onnxruntime_ep_webgpu", "/openvino/libs"})
            folders << site + below;
    }
    for (const char* below : {"/lib", "/lib64", "/runtime/lib/intel64", "/runtime/lib/aarch64"})
        folders << folder + below;
    return folders;
}

/// A wheel has a library only under its name with a version.
QString findLibrary(const QStringList& folders, const QString& name) {
    for (const QString& folder : folders) {
        if (const QFileInfoList found = QDir(folder).entryInfoList({name, name + ".*"}, QDir::Files); !found.isEmpty())
            return found.back().absoluteFilePath();
    }
    return {};
}

/// From the record that pip keeps beside a package, or else from the library's name.
QString installedVersion(const QString& library, QString package) {
    const QString prefix = package.replace('-', '_') + '-';
    for (const char* up : {"/..", "/../.."}) {
        const QStringList records =
            QDir(QFileInfo(library).path() + up).entryList({prefix + "*.dist-info"}, QDir::Dirs);
        if (records.size() == 1)
            return QFileInfo(records.front().mid(prefix.size())).completeBaseName();
    }
    const QString ending = QFileInfo(QFileInfo(library).canonicalFilePath()).fileName().section(".so.", 1);
    return ending.contains('.') ? ending : QString();
}

std::optional<Installation> findInstallation(const AskableRuntime& runtime, const QString& folder) {
    const QStringList folders = libraryFolders(folder);
    RuntimeSetup setup{runtime.api,
                       findLibrary(folders, runtime.api == Api::OpenVino ? "libopenvino_c.so" : "libonnxruntime.so")};
    if (!runtime.plugin.isEmpty())
        setup.plugin = findLibrary(folders, runtime.plugin);
    const QString& own = runtime.plugin.isEmpty() ? setup.library : setup.plugin;
    if (own.isEmpty())
        return std::nullopt;
    if (!runtime.backEnd.isEmpty()) {
        const QString backEnd = findLibrary(QStringList{QFileInfo(own).path()} + folders, runtime.backEnd);
        if (backEnd.isEmpty())
            return std::nullopt;
        setup.options["backend_path"] = backEnd;
    }
    if (!runtime.socModel.isEmpty())
        setup.options["soc_model"] = runtime.socModel;
    return Installation{&runtime, folder, installedVersion(own, runtime.package), FoundBy::Added, setup};
}

const AskableRuntime* runtimeOfTarget(const QString& bareId) {
    const auto found = std::ranges::find(askableRuntimes(), bareId, &AskableRuntime::targetId);
    return found == askableRuntimes().end() ? nullptr : &*found;
}

/// "1.26" of "1.26.0".
QString releaseOf(const QString& version) {
    return QVersionNumber(QVersionNumber::fromString(version).segments().mid(0, 2)).toString();
}

[[noreturn]] void refuseMissing(const Target& target, const AskableRuntime& runtime, const QString& release) {
    QString message = fill(Text::tr("`%1` cannot be asked: no installation of `%2` is known."), target.id,
                           (runtime.package + ' ' + release).trimmed());
    if (runtime.targetId == cpuTargetId)
        message += ' ' + fill(Text::tr("Opscope's own answers for `%1` only."),
                              runtime.targetId + '@' + releaseOf(OPSCOPE_ONNXRUNTIME_VERSION));
    if (runtime.targetId == cpuTargetId && !release.isEmpty() &&
        QVersionNumber::fromString(release) < QVersionNumber(1, 19))
        throw MissingRuntime("%1 %2", message,
                             fill(Text::tr("Before 1.19 its Python package has no library to ask, so unpack `%1` from "
                                           "ONNX Runtime's releases."),
                                  "onnxruntime-linux-x64-" + release + ".*.tgz"));
    throw MissingRuntime("%1 %2", message, fill(Text::tr("Install it with `%1`."), installCommand(runtime, release)));
}

} // namespace

const std::vector<AskableRuntime>& askableRuntimes() {
    static const std::vector<AskableRuntime> all = {
        {.targetId = cpuTargetId, .package = "onnxruntime", .pipArguments = "onnxruntime"},
        {.targetId = "ort-qnn",
         .package = "onnxruntime-qnn",
         .pipArguments = "onnxruntime-qnn",
         .plugin = "libonnxruntime_providers_qnn.so",
         .backEnd = "libQnnHtp.so",
         .socModel = "69", // Snapdragon 8 Elite
         .compilesGroups = true},
        {.targetId = "ort-qnn-cpu",
         .package = "onnxruntime-qnn",
         .pipArguments = "onnxruntime-qnn==2.3.0 onnxruntime==1.26.0", // Later releases lack this back end.
         .plugin = "libonnxruntime_providers_qnn.so",
         .backEnd = "libQnnCpu.so",
         .compilesGroups = true},
        {.targetId = "ort-webgpu",
         .package = "onnxruntime-ep-webgpu",
         .pipArguments = "onnxruntime-ep-webgpu onnxruntime",
         .plugin = "libonnxruntime_providers_webgpu.so"},
        // What it depends on is for Python only, and includes its telemetry.
        {.targetId = "openvino", .package = "openvino", .pipArguments = "--no-deps openvino", .api = Api::OpenVino},
        {.targetId = "litert", .package = "ai-edge-litert", .bundledVersion = OPSCOPE_LITERT_VERSION},
        {.targetId = "litert-xnnpack", .package = "ai-edge-litert", .bundledVersion = OPSCOPE_LITERT_VERSION}};
    return all;
}

std::vector<Installation> installationsIn(const QString& folder) {
    std::vector<Installation> found;
    for (const AskableRuntime& runtime : askableRuntimes()) {
        if (!runtime.bundledVersion.isEmpty())
            continue;
        if (std::optional<Installation> installation = findInstallation(runtime, absoluteFolder(folder)))
            found.push_back(std::move(*installation));
    }
    return found;
}

std::vector<Installation> findInstallations() {
    std::vector<Installation> all;
    QStringList seen;
    const auto look = [&](const QString& folder, FoundBy foundBy) {
        if (folder.isEmpty() || seen.contains(absoluteFolder(folder)))
            return;
        seen << absoluteFolder(folder);
        for (Installation& installation : installationsIn(folder)) {
            installation.foundBy = foundBy;
            all.push_back(std::move(installation));
        }
    };
    // The wheel's commands name their own environment in the last, since it need not be the active one.
    for (const char* variable : {"VIRTUAL_ENV", "CONDA_PREFIX", "OPSCOPE_ENVIRONMENT"})
        look(qEnvironmentVariable(variable), FoundBy::Environment);
    for (const QString& folder : addedRuntimeFolders())
        look(folder, FoundBy::Added);
    all.push_back({runtimeOfTarget(cpuTargetId), {}, OPSCOPE_ONNXRUNTIME_VERSION, FoundBy::Own});
    for (const AskableRuntime& runtime : askableRuntimes()) {
        if (!runtime.bundledVersion.isEmpty())
            all.push_back({&runtime, {}, runtime.bundledVersion, FoundBy::Own});
    }
    return all;
}

std::vector<const AskableRuntime*> missingRuntimes(const std::vector<Installation>& installations) {
    std::vector<const AskableRuntime*> missing;
    for (const AskableRuntime& runtime : askableRuntimes()) {
        const auto answers = [&](const Installation& each) { return answeredTarget(each) == runtime.targetId; };
        if (std::ranges::none_of(installations, answers))
            missing.push_back(&runtime);
    }
    return missing;
}

QString answeredTarget(const Installation& installation) {
    const QString& id = installation.runtime->targetId;
    return installation.foundBy == FoundBy::Own && id == cpuTargetId ? id + '@' + releaseOf(installation.version) : id;
}

QString foundByKey(FoundBy foundBy) {
    return foundBy == FoundBy::Environment ? "environment" : foundBy == FoundBy::Added ? "added" : "own";
}

QString placeText(const Installation& installation) {
    if (installation.foundBy == FoundBy::Own)
        return Text::tr("Opscope's own");
    return installation.foundBy == FoundBy::Added ? installation.folder
                                                  : fill(Text::tr("%1 (the active environment)"), installation.folder);
}

QStringList addedRuntimeFolders() {
    return rememberedFolders().value(foldersKey).toStringList();
}

void addRuntimeFolder(const QString& folder) {
    if (!QFileInfo(folder).isDir())
        throw Error(Text::tr("%1 is not a folder."), folder);
    if (installationsIn(folder).empty())
        throw Error(
            Text::tr("%1 holds no runtime that can be asked. Choose a Python environment or a folder of libraries "
                     "that has ONNX Runtime, its QNN or WebGPU provider, or OpenVINO."),
            folder);
    QStringList folders = QStringList{absoluteFolder(folder)} + addedRuntimeFolders();
    folders.removeDuplicates();
    rememberFolders(folders);
}

void removeRuntimeFolder(const QString& folder) {
    QStringList folders = addedRuntimeFolders();
    if (!folders.removeOne(absoluteFolder(folder)))
        throw Error(Text::tr("%1 is not among the added folders."), folder);
    rememberFolders(folders);
}

Installation installationFor(const Target& target) {
    const AskableRuntime* runtime = runtimeOfTarget(target.id.section('@', 0, 0));
    if (!runtime) {
        QStringList ids;
        for (const AskableRuntime& each : askableRuntimes())
            ids << fill("`%1`", each.targetId);
        if (target.dialect)
            throw Error(Text::tr("`%1` cannot be asked. %2 These can be asked: %3."), target.id,
                        target.dialect->whyNotAsked, ids.join(", "));
        throw Error(target.exporter
                        ? Text::tr("`%1` has no runtime to ask: its verdict is the outcome of the conversion "
                                   "itself. These can be asked: %2.")
                        : Text::tr("Opscope cannot ask the runtime of `%1`. These can be asked: %2."),
                    target.id, ids.join(", "));
    }
    const QString release = target.id.section('@', 1);
    const auto fits = [&](const Installation& each) { return releaseOf(each.version) == releaseOf(target.version); };
    std::vector<Installation> all = findInstallations();
    // An installation of the user's is what they want to hear from, whatever its release. Opscope's own is not.
    std::erase_if(all, [&](const Installation& each) {
        return each.runtime != runtime || (!fits(each) && (!release.isEmpty() || each.foundBy == FoundBy::Own));
    });
    if (all.empty())
        refuseMissing(target, *runtime, release);
    const auto fitting = std::ranges::find_if(all, fits);
    return all.front().foundBy == FoundBy::Environment || fitting == all.end() ? all.front() : *fitting;
}

QString installCommand(const AskableRuntime& runtime, const QString& release) {
    const QString folder = "~/runtimes/" + runtime.targetId + (release.isEmpty() ? QString() : '-' + release);
    return fill("python3 -m venv %1 && %1/bin/pip install %2", folder,
                release.isEmpty() ? runtime.pipArguments : fill("'%1==%2.*'", runtime.package, release));
}

} // namespace opscope
