// Upgrading TensorFlow 0.x scripts to 1.0: one file, or a folder of them.
#pragma once

#include "graph/progress.h"
#include "report/change_report.h"

namespace opscope {

constexpr int64_t largestScript = int64_t{8} << 20;

struct ScriptUpgrade {
    QString path;
    QByteArray original;
    QByteArray upgraded; ///< It has as many lines as the original.
    std::vector<Change> changes;
};

/// By its ending.
bool isScriptPath(const QString& path);

/// Writes nothing. Throws Cancelled, or Error if the script is unreadable, unbalanced or too large.
ScriptUpgrade upgradeScript(const QString& path, const Progress& progress = {});
/// Replaces `path`, which may be the script's own, and gives it the script's permissions. Throws Error.
void saveScript(const ScriptUpgrade& upgrade, const QString& path);
report::ChangeReport scriptReport(const ScriptUpgrade& upgrade);

struct MigrateRequest {
    enum class Mode { Copy, InPlace, DryRun };

    QString input; ///< A script or a folder.
    Mode mode = Mode::Copy;
    QString output;     ///< For Mode::Copy.
    QString reportPath; ///< Empty for none.
};

/// In a folder, a file that fails is reported as needing a person, and the rest go on. Throws Cancelled, or Error if a
/// single script fails or the request would overwrite the input unasked.
report::ChangeReport migrateScripts(const MigrateRequest& request, const Progress& progress = {});

} // namespace opscope
