// Fixing a model: planning the changes, which touches no file, and then saving a checked result.
#pragma once

#include "edit/value_map.h"
#include "jobs/editing/edit_checks.h"
#include "report/change_report.h"
#include "targets/assessment.h"

namespace opscope {

class OutputTransaction;

struct FixRule {
    QString id;
    QString summary;
    bool needsTarget = false;
};

/// The rules that can be left out, in the order in which they are tried.
std::vector<FixRule> fixRules();
/// The oldest and the newest opset that a model can be moved to.
std::pair<int, int> reachableOpsets();

struct FixRequest {
    std::optional<Target> target; ///< Without one, only the rules that simplify any model are applied.
    int opset = 0;                ///< 0 to keep the model's, unless the target does better with another.
    QStringList skippedRules;
    /// Opens the batch, under this symbol or, if it is empty, under the one that it has.
    std::optional<std::string> openBatch;
    std::vector<std::pair<std::string, std::string>> renames; ///< Old and new names, of values or nodes.
};

struct FixPlan {
    std::shared_ptr<const Document> original;
    /// In memory, with its weights still in the original's files. Null if the model has no ONNX form.
    std::shared_ptr<const Document> fixed;
    rewrite::ValueMap map; ///< From the source of `original` to that of `fixed`.
    /// What was changed, and then what is left for a person.
    std::vector<Change> changes;
    std::optional<Assessment> before; ///< These two are there if there is a target.
    std::optional<Assessment> after;
    /// Why the fixed model may not be saved: the shapes or the batch that were given do not fit it. Empty if they do.
    QString breakage;
    QStringList notes;
    /// What the fixed model is to compute the same as, if that is not the original, and the checks that lead there.
    std::shared_ptr<const Document> reference;
    std::vector<EditCheck> checks;

    bool leavesWork() const;
};

/// The document's options say where to cut and which shapes to pin. Throws Error or Cancelled.
FixPlan planFix(const std::shared_ptr<const Document>& document, const FixRequest& request,
                const Progress& progress = {});

struct SaveFixOptions {
    bool verify = true;
    std::optional<double> tolerance;
    bool mayReplaceOriginal = false;
};

struct SavedFix {
    QString path;
    QString dataPath; ///< Of its external weights, if it has any.
    QString failure;  ///< Why nothing was saved; empty if the file was.
    Verification verification;
    /// What ONNX's checker and the reader say of the saved file, which they said of the original too.
    QStringList warnings;
};

/// Writes beside `path`, reads that back through ONNX's checker, runs it against the original, and only then replaces
/// `path` and its data file. Throws Error for missing weights or an unusable path, or Cancelled.
SavedFix saveFix(const FixPlan& plan, const QString& path, const SaveFixOptions& options = {},
                 const Progress& progress = {});
/// The same, but the files take their places when `output` is committed.
SavedFix stageFix(const FixPlan& plan, const QString& path, const SaveFixOptions& options, OutputTransaction& output,
                  const Progress& progress = {});

/// `saved` is null for a preview.
report::ChangeReport fixReport(const FixPlan& plan, const SavedFix* saved = nullptr);
/// The counts of nodes before and after, by status if there is a target.
report::Table fixCountTable(const FixPlan& plan);

} // namespace opscope
