// A model at one point of its editing, and saving it. No step changes a revision, so undoing one is keeping the
// earlier.
#pragma once

#include "base/error.h"
#include "edit/edit.h"
#include "jobs/fix.h"
#include "jobs/ports.h"

namespace opscope {

struct Revision {
    std::shared_ptr<const Document> document; ///< As openDocument gives it, with an open batch taken as 1.
    ModelChoices choices;
    /// Of the edits so far that should keep the meaning, the earliest first.
    std::vector<EditCheck> checks;
    bool isEdited = false;       ///< Whether more than the choices have changed since it was opened.
    bool hasNewMeaning = false;  ///< Whether another edit may have changed what the model computes.
    size_t faultsOfFile = 0;     ///< How many nodes were broken when it was opened.
    std::vector<Change> changes; ///< Those of the last step.
};

Revision firstRevision(std::shared_ptr<const Document> document, ModelChoices choices);

// All throw Error or Cancelled.

Revision revised(const Revision& base, const rewrite::Edit& edit, const Progress& progress = {});
/// Shapes that ask for another batch rewrite the nodes that hold the old one, if there are any and that can be done.
Revision revised(const Revision& base, const ModelChoices& choices, const Progress& progress = {});
/// The plan must be for the document of `base`.
Revision revised(const Revision& base, const FixPlan& plan, const Progress& progress = {});
/// `quantized` was made of the document of `base`, and has its ports.
Revision withQuantized(const Revision& base, const Document& quantized, const Progress& progress = {});

/// As saveFix, with the shapes and cuts built in and all of `checks` made. `path` may be the model's own file.
SavedFix saveRevision(const Revision& revision, const QString& path, const Progress& progress = {});

} // namespace opscope
