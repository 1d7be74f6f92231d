#include "jobs/editing/revision.h"

#include "edit/manual/workpiece.h"
#include "ir/traversal.h"
#include "jobs/editing/given_batch.h"
#include "jobs/open.h"
#include "ops/ports.h"

#include <algorithm>

namespace opscope {
namespace {

template <typename... Kinds>
bool isAnyOf(const rewrite::Edit& edit) {
    return (std::holds_alternative<Kinds>(edit) || ...);
}

/// What opening the result of an `Editor` would give.
std::shared_ptr<const Document> asOpened(const Document& edited, const Document& before, const Progress& progress) {
    Document document = analyze(edited.source, {.keepSymbolicBatch = before.options.keepSymbolicBatch}, progress);
    document.path = rewrite::editedPath(before);
    return std::make_shared<const Document>(std::move(document));
}

/// The ports that an option of the conversion names may have other names now, or be gone.
ExportOptions withNamesCarried(ExportOptions options, const Model& before, const Model& after,
                               const rewrite::ValueMap& map) {
    for (auto& [option, names] : options) {
        for (std::string& name : names) {
            const ValueRef now = map.valueAfter({mainGraph, findPortValue(before.main(), name)});
            name = now.isValid() ? after.value(now).name : std::string();
        }
        std::erase(names, std::string());
    }
    return options;
}

Revision following(const Revision& base, std::shared_ptr<const Document> document, const rewrite::ValueMap& map,
                   std::vector<Change> changes) {
    Revision next = base;
    next.choices = {document->options,
                    withNamesCarried(base.choices.convert, *base.document->source, *document->source, map)};
    next.document = std::move(document);
    next.isEdited = true;
    next.changes = std::move(changes);
    return next;
}

bool endsAt(const std::vector<EditCheck>& checks, const std::shared_ptr<const Document>& document) {
    return !checks.empty() && !checks.back().batch && checks.back().after == document;
}

/// A run of edits that keep the meaning takes one check.
void claimSameMeaning(Revision& revision, const std::shared_ptr<const Document>& before) {
    if (endsAt(revision.checks, before))
        revision.checks.back().after = revision.document;
    else
        revision.checks.push_back({before, revision.document});
}

QString breakageOf(const Document& document) {
    const NodeFault& fault = document.faults.back();
    const Node& node = document.working.node(fault.node);
    return fill(Text::tr("The edits break %1 `%2`, so the model was not saved. %3"), node.op,
                displayName(document.working.graphs[fault.node.graph], node), fault.reason);
}

} // namespace

Revision firstRevision(std::shared_ptr<const Document> document, ModelChoices choices) {
    const size_t faults = document->faults.size();
    document = withBatchOne(document);
    return {.document = std::move(document), .choices = std::move(choices), .faultsOfFile = faults};
}

Revision revised(const Revision& base, const rewrite::Edit& edit, const Progress& progress) {
    using namespace rewrite;
    if (const auto* ports = std::get_if<ChoosePorts>(&edit))
        return revised(base, ModelChoices{ports->options, base.choices.convert}, progress);
    // The translation is then a step of its own, which is checked.
    if (base.document->source->format.needsTranslation && isAnyOf<ReorderPorts, DeclareShape, SetBatch>(edit))
        return revised(revised(base, Edit(Rename()), progress), edit, progress);

    const bool takesEditor = isAnyOf<ApplyRule, MoveToOpset, SetBatch>(edit);
    Edited edited = applyEdit(takesEditor ? *editableForm(*base.document, progress) : *base.document, edit, progress);
    Revision next =
        following(base, takesEditor ? asOpened(*edited.document, *base.document, progress) : edited.document,
                  edited.map, std::move(edited.changes));
    if (edited.batch)
        next.checks.push_back({base.document, next.document, edited.batch});
    else if (isAnyOf<Rename, SetMetadata, ApplyRule, MoveToOpset>(edit))
        claimSameMeaning(next, base.document);
    else if (!isAnyOf<ReorderPorts>(edit))
        next.hasNewMeaning = true;
    return next;
}

Revision revised(const Revision& base, const ModelChoices& choices, const Progress& progress) {
    Revision next = base;
    next.document = reopenDocument(*base.document, choices.model, progress);
    next.choices = choices;
    next.changes.clear();
    const std::optional<GivenBatch> given = givenBatchOf(*next.document);
    if (!given || base.document->source->format.needsTranslation)
        return next;
    try {
        Revision before = next;
        before.document = reopenDocument(*next.document, given->atOldBatch, progress);
        Revision rewritten = revised(before, rewrite::Edit(given->edit), progress);
        return rewritten.checks.back().batch->rewritesNodes ? rewritten : next;
    } catch (const Error&) {
        return next; // The axis is no batch then, and the nodes that its size breaks say so.
    }
}

Revision revised(const Revision& base, const FixPlan& plan, const Progress& progress) {
    if (!plan.fixed)
        throw Error(Text::tr("Some nodes have no translation to ONNX, so the model cannot be edited. Cut them off."));
    if (!plan.breakage.isEmpty())
        throw Error("%1", plan.breakage);
    Revision next = following(base, asOpened(*plan.fixed, *base.document, progress), plan.map, plan.changes);
    next.checks.insert(next.checks.end(), plan.checks.begin(), plan.checks.end());
    claimSameMeaning(next, plan.reference ? plan.reference : base.document);
    return next;
}

Revision withQuantized(const Revision& base, const Document& quantized, const Progress& progress) {
    Revision next = base;
    next.document = asOpened(quantized, *base.document, progress);
    next.choices.model = next.document->options;
    next.isEdited = true;
    next.hasNewMeaning = true;
    next.changes.clear();
    return next;
}

SavedFix saveRevision(const Revision& revision, const QString& path, const Progress& progress) {
    FixPlan plan{.original = withOpenBatch(revision.document, progress), .checks = revision.checks};
    if (endsAt(plan.checks, revision.document)) {
        plan.reference = withOpenBatch(plan.checks.back().before, progress);
        plan.checks.pop_back();
    }
    plan.fixed = rewrite::Editor(*rewrite::editableForm(*plan.original, progress), progress).finish().document;
    if (plan.original->faults.size() > revision.faultsOfFile)
        plan.breakage = breakageOf(*plan.original);
    return saveFix(plan, path, {.mayReplaceOriginal = true}, progress);
}

} // namespace opscope
