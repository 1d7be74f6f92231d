#include "jobs/editing/requested_edits.h"

#include "edit/manual/manual_edits.h"
#include "jobs/editing/given_batch.h"

namespace opscope {
namespace {

std::shared_ptr<const Document> adoptInto(FixPlan& plan, rewrite::Edited edited) {
    plan.map = plan.map.then(edited.map);
    std::ranges::move(edited.changes, std::back_inserter(plan.changes));
    return std::move(edited.document);
}

std::shared_ptr<const Document> withRequestedBatch(FixPlan& plan, const FixRequest& request, const Progress& progress) {
    const std::optional<GivenBatch> given = givenBatchOf(*plan.original);
    if (!given && !request.openBatch)
        return plan.original;
    try {
        const std::shared_ptr<const Document> before =
            given ? std::make_shared<const Document>(rewrite::withOptions(*plan.original, given->atOldBatch, progress))
                  : plan.original;
        // A translation is a step of its own, with the check that its format has for it.
        rewrite::Edited translated{before};
        if (before->source->format.needsTranslation)
            translated = rewrite::Editor(*before, progress).finish();
        rewrite::Edited edited = rewrite::applyEdit(
            *translated.document, request.openBatch ? rewrite::SetBatch{{.symbol = *request.openBatch}} : given->edit,
            progress);
        if (!request.openBatch && !edited.batch->rewritesNodes)
            return plan.original;
        if (translated.document != before)
            plan.checks.push_back({before, translated.document});
        plan.checks.push_back({translated.document, edited.document, edited.batch});
        adoptInto(plan, std::move(translated));
        plan.reference = adoptInto(plan, std::move(edited));
        return plan.reference;
    } catch (const Error& error) {
        // A first axis that is given a size may be a length, with which the nodes do as they are.
        if (request.openBatch) {
            plan.changes.push_back({Text::tr("model"), "batch", {}, {}, error.message()});
            plan.breakage =
                fill(Text::tr("The batch cannot be opened, so the model was not saved. %1"), error.message());
        } else {
            plan.notes << fill(Text::tr("No node was changed to suit the new first axis. %1"), error.message());
        }
        return plan.original;
    }
}

} // namespace

std::shared_ptr<const Document> applyRequestedEdits(FixPlan& plan, const FixRequest& request,
                                                    const Progress& progress) {
    std::shared_ptr<const Document> document = withRequestedBatch(plan, request, progress);
    if (request.renames.empty())
        return document;
    // The names are those of the model as it is cut and translated.
    document = adoptInto(plan, rewrite::Editor(*document, progress).finish());
    return adoptInto(
        plan, rewrite::applyEdit(*document, rewrite::renameByNames(*document->source, request.renames), progress));
}

} // namespace opscope
