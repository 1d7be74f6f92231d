#include "jobs/editing/edit_checks.h"

#include "formats/formats.h"
#include "jobs/open.h"
#include "run/batch/batch_check.h"

namespace opscope {

Verification verifyEdits(const std::vector<EditCheck>& checks, std::optional<double> tolerance,
                         const Progress& progress) {
    Verification all{Verification::Outcome::Checked};
    for (const EditCheck& check : checks) {
        if (all.outcome == Verification::Outcome::Mismatch)
            break;
        const std::shared_ptr<const Document> before = withOpenBatch(check.before, progress);
        const std::shared_ptr<const Document> after = withOpenBatch(check.after, progress);
        const VerifyOptions options{.tolerance = tolerance,
                                    .verifyTranslation = frontendOf(*before->source).verifyTranslation};
        all = bothOf(std::move(all), check.batch ? verifyBatch(*before, *after, *check.batch, options, progress)
                                                 : verifyRewrite(*before, *after, options, progress));
    }
    return all;
}

Verification bothOf(Verification first, const Verification& second) {
    if (second.message.isEmpty() || first.outcome > second.outcome)
        return first;
    if (first.message.isEmpty() || first.outcome < second.outcome)
        return second;
    if (!first.message.contains(second.message))
        first.message = fill(Text::tr("%1; %2"), first.message, second.message);
    first.isAgainstTranslation = first.isAgainstTranslation || second.isAgainstTranslation;
    return first;
}

} // namespace opscope
