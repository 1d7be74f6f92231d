// The runtimes that can be asked, and where they are installed. Finding them loads no library.
#pragma once

#include "run/inquiry.h"
#include "targets/target.h"

namespace opscope {

/// A runtime that answers for a target.
struct AskableRuntime {
    QString targetId;     ///< Without a release.
    QString package;      ///< Its name on PyPI.
    QString pipArguments; ///< What installs it.
    RuntimeSetup::Api api = RuntimeSetup::Api::OnnxRuntime;
    QString plugin;              ///< The file name of its provider, if it has one.
    QString backEnd;             ///< That of the library beside it which the provider is to use.
    QString socModel;            ///< The chip that this back end compiles for.
    bool compilesGroups = false; ///< Its groups are partitions; the others take one node at a time.
    QString bundledVersion;      ///< If it is set, only the release that Opscope bundles is ever asked.
};

const std::vector<AskableRuntime>& askableRuntimes();

struct Installation {
    enum class FoundBy { Environment, Added, Own };

    const AskableRuntime* runtime = nullptr;
    QString folder;  ///< As it was added. Empty for Opscope's own.
    QString version; ///< Empty if no file's name tells it.
    FoundBy foundBy = FoundBy::Added;
    RuntimeSetup setup;
};

/// Those of the active Python environment, then those of the added folders, then Opscope's own.
std::vector<Installation> findInstallations();
/// In a Python environment, or in a folder of libraries.
std::vector<Installation> installationsIn(const QString& folder);
/// Those that none of the installations answers for, at any release.
std::vector<const AskableRuntime*> missingRuntimes(const std::vector<Installation>& installations);
/// The target's id; for Opscope's own ONNX Runtime, with its release.
QString answeredTarget(const Installation& installation);
/// The name in JSON: "environment", "added", "own".
QString foundByKey(Installation::FoundBy foundBy);
/// The folder and how it was found, for people.
QString placeText(const Installation& installation);

/// The latest first. One may be gone, or hold no runtime any longer.
QStringList addedRuntimeFolders();
/// Remembers the folder. Throws Error if it holds no runtime, or the list cannot be saved.
void addRuntimeFolder(const QString& folder);
/// Forgets it, and touches none of its files. Throws Error if it was not added.
void removeRuntimeFolder(const QString& folder);

/// The message has the command that installs it. Each program adds how the folder is then made known.
class MissingRuntime : public Error {
public:
    using Error::Error;
};

/// A target that names a release needs that one. Throws MissingRuntime, or Error for a target that cannot be asked.
Installation installationFor(const Target& target);
/// For a shell. It makes a Python environment of its own.
QString installCommand(const AskableRuntime& runtime, const QString& release = {});

} // namespace opscope
