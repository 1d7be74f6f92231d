// Upgrading the code cells of a Jupyter notebook, which share their names as the lines of one script do.
#pragma once

#include "migrate/upgrade.h"

#include <QStringList>

namespace opscope::migrate {

struct NotebookUpgrade {
    Upgrade file; ///< Each change is at "NAME:cell 2:LINE".
    /// The code cells one below the other, to be shown.
    std::string codeBefore;
    std::string codeAfter;
    QStringList places; ///< For each of their lines: "cell 2:LINE".
};

/// A cell that is unbalanced is reported, and the rest go on. Throws Cancelled, or Error if the file is no notebook in
/// Python or has more than `mostCodeBytes` of code.
NotebookUpgrade upgradeNotebook(std::string_view file, const QString& name, int64_t maxCodeBytes,
                                const Progress& progress = {});

} // namespace opscope::migrate
