// Upgrading TensorFlow 0.x scripts to 1.0: one file, or a folder of them.
#pragma once

#include "base/progress.h"
#include "report/change_report.h"

namespace opscope {

/// Of a script, and of the code in a notebook.
constexpr int64_t largestScript = int64_t{8} << 20;
/// With the pictures among its outputs.
constexpr int64_t largestNotebook = int64_t{256} << 20;

/// Of a Python script or a Jupyter notebook.
struct ScriptUpgrade {
    QString path;
    bool isNotebook = false;
    QByteArray original;
    QByteArray upgraded;
    std::vector<Change> changes;
    /// What to show: the script, or the code cells one below the other. The two have equally many lines.
    QByteArray codeBefore;
    QByteArray codeAfter;
    /// In a notebook, "cell 2:1" and so on for each of those lines. A change's `where` ends in one of them.
    QStringList places;
};

/// Whether its ending is that of a script or a notebook.
bool isScriptPath(const QString& path);

/// Writes nothing. Throws Cancelled, or Error if the script is unreadable, unbalanced or too large.
ScriptUpgrade upgradeScript(const QString& path, const Progress& progress = {});
/// For a user who has agreed to replace `path`. That may be the script's own, unless it has changed since. Throws
/// Error.
void saveScript(const ScriptUpgrade& upgrade, const QString& path);
report::ChangeReport scriptReport(const ScriptUpgrade& upgrade);

struct MigrateRequest {
    enum class Mode { Copy, InPlace, DryRun };

    QString input; ///< A script or a folder.
    Mode mode = Mode::Copy;
    QString output;     ///< For Mode::Copy.
    QString reportPath; ///< Empty for none.
    /// Whether files at the output may be replaced by ones that differ. They may hold edits since an earlier run.
    bool overwrites = false;
};

/// In a folder, a file that cannot be read is reported as needing a person, and the rest go on. Throws Cancelled, or
/// Error if a single script fails, a file cannot be written or would be replaced unasked; then nothing has changed.
report::ChangeReport migrateScripts(const MigrateRequest& request, const Progress& progress = {});

} // namespace opscope
