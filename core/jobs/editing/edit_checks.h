// What is still to be shown of edits that should keep a model's meaning.
#pragma once

#include "edit/manual/edits.h"
#include "ops/document.h"
#include "run/verification.h"

namespace opscope {

/// Two models that are to compute the same, port by port, or sample by sample if the batch was changed.
struct EditCheck {
    std::shared_ptr<const Document> before;
    std::shared_ptr<const Document> after;
    std::optional<rewrite::BatchChange> batch;
};

/// The worst outcome, with the words of the checks that had it. Checked, with no words, if there is no check. Throws
/// Cancelled, or Error for weights that cannot be read.
Verification verifyEdits(const std::vector<EditCheck>& checks, std::optional<double> tolerance = {},
                         const Progress& progress = {});
/// Of two checks that must both hold.
Verification bothOf(Verification first, const Verification& second);

} // namespace opscope
