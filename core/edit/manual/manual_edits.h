// Carrying out the edits of edits.h, for applyEdit.
#pragma once

#include "edit/edit.h"

namespace opscope::rewrite {

Edited applyByHand(const Document& document, const Rename& edit, const Progress& progress);
Edited applyByHand(const Document& document, const SetAttribute& edit, const Progress& progress);
Edited applyByHand(const Document& document, const SetMetadata& edit, const Progress& progress);
Edited applyByHand(const Document& document, const BypassNode& edit, const Progress& progress);
Edited applyByHand(const Document& document, const DeleteNodes& edit, const Progress& progress);
Edited applyByHand(const Document& document, const ReorderPorts& edit, const Progress& progress);
Edited applyByHand(const Document& document, const DeclareShape& edit, const Progress& progress);
Edited applyByHand(const Document& document, const SetBatch& edit, const Progress& progress);

/// Throws Error if a name is empty, or is taken by what is neither renamed too nor cut off.
void checkNames(const Document& document, const Rename& edit);
/// The values of the main graph, or else its nodes, that have the first names. Throws Error if there is none.
Rename renameByNames(const Model& model, const std::vector<std::pair<std::string, std::string>>& oldAndNew);

} // namespace opscope::rewrite
