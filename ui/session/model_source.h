// Where the model of a session comes from: a file, or work that makes it.
#pragma once

#include "jobs/ports.h"

namespace opscope {

struct ModelSource {
    QString path; ///< Empty for a model that is not saved.
    ModelChoices choices;
    /// Gives the first document in place of reading the file. It runs off the GUI thread.
    std::function<std::shared_ptr<const Document>(const Progress&)> make;
    QString nominalPath; ///< Of a model that is not saved: the file that it is named after.

    const QString& place() const { return path.isEmpty() ? nominalPath : path; }
    /// The name of that file or folder.
    QString title() const;
};

/// For a document that is in memory only.
ModelSource sourceOf(std::shared_ptr<const Document> document, const QString& nominalPath);

} // namespace opscope
