// Edits as values. Each makes a new document from one in memory and leaves that one as it is, so undoing an edit is
// keeping the earlier document.
#pragma once

#include "edit/draft.h"
#include "edit/manual/edits.h"

#include <variant>

namespace opscope::rewrite {

/// Pins and cuts: the same source under other options.
struct ChoosePorts {
    ModelOptions options;
};

/// The rule of this id, wherever it fits.
struct ApplyRule {
    QString id;
};

struct MoveToOpset {
    int32_t opset = 0;
};

using Edit = std::variant<ChoosePorts, ApplyRule, MoveToOpset, Rename, SetAttribute, SetMetadata, BypassNode,
                          DeleteNodes, ReorderPorts, DeclareShape, SetBatch>;

struct Edited {
    std::shared_ptr<const Document> document;
    ValueMap map; ///< From the source of the document that was given to that of this one.
    std::vector<Change> changes;
    std::optional<BatchChange> batch; ///< Of a SetBatch.
};

/// Reads no model file. ApplyRule, MoveToOpset and SetBatch give a document as `Editor` does. Rename, SetAttribute and
/// SetMetadata keep the options of an ONNX model; the others build them into it. Throws Error or Cancelled.
Edited applyEdit(const Document& document, const Edit& edit, const Progress& progress = {});

/// The path of what an edit makes of the document: NAME-edited.onnx beside its file. It only names the model, whose
/// weights stay in the files of its source.
QString editedPath(const Document& document);
/// Whether the document's path is such a name, so that no file holds the model as it is.
bool isEdited(const Document& document);

/// What ChoosePorts makes.
Document withOptions(const Document& document, const ModelOptions& options, const Progress& progress = {});

/// A run of edits to a model, which is analysed only where an edit may have changed what is known of it.
class Editor {
public:
    /// Starts from the document's ONNX form, with the ports that its options choose.
    explicit Editor(const Document& document, const Progress& progress = {});
    explicit Editor(Draft draft) : m_draft(std::move(draft)) {}

    /// Throws Error if there is no such rule.
    void apply(const ApplyRule& edit);
    /// Returns what keeps the model from that opset, each for a person.
    std::vector<Change> apply(const MoveToOpset& edit);
    void adopt(Rewrite rewrite);
    /// For a rewrite that has been tried: `draft` is its model, and `map` is from the present one.
    void adopt(Draft draft, const ValueMap& map, std::vector<Change> changes);

    /// With an analysis of its own.
    const Draft& draft();
    const ValueMap& map() const { return m_map; }
    const std::vector<Change>& changes() const { return m_changes; }
    /// Its document has its open sizes left open, and its inputs with defaults left inputs.
    Edited finish() &&;

private:
    Draft start(const Document& document, const Progress& progress);

    ValueMap m_map;
    std::vector<Change> m_changes;
    Draft m_draft; ///< Last, since making it fills in the others.
};

} // namespace opscope::rewrite
