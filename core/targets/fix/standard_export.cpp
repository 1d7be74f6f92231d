#include "targets/fix/standard_export.h"

#include "base/text.h"
#include "edit/editing.h"
#include "edit/standard_form.h"
#include "targets/exporter.h"

namespace opscope {
namespace {

/// Gives each node the worst verdict and the most laborious fate of those that do its work.
Judgement tracedBack(Judgement judgement, const rewrite::StandardForm& form, const Model& original) {
    const NodeTable<Verdict> found =
        std::exchange(judgement.verdicts, NodeTable<Verdict>(original, {.disposition = Disposition::Folded}));
    for (const NodeRef at : rewrite::nodesInUse(form.document->working)) {
        const std::string& op = form.document->working.node(at).op;
        const Verdict& verdict = found[at];
        for (const NodeRef origin : form.origins[at]) {
            Verdict& own = judgement.verdicts[origin];
            const Disposition disposition = std::min(own.disposition, verdict.disposition);
            if (verdict.status > own.status && op == original.node(origin).op)
                own = verdict;
            else if (verdict.status > own.status)
                own = {verdict.within(Text::tr("As the ONNX operator `%1`: %2"), toText(op)), verdict.status};
            own.disposition = disposition;
        }
    }
    return judgement;
}

} // namespace

Target takingStandardForms(Target target) {
    if (!target.exporter)
        return target;
    target.judge = [judge = target.judge](const Document& document, const ExportOptions& options,
                                          const Progress& progress) {
        const std::optional<rewrite::StandardForm> form = rewrite::standardFormOf(document, progress);
        return form ? tracedBack(judge(*form->document, options, progress), *form, document.working)
                    : judge(document, options, progress);
    };
    Exporter exporter = *target.exporter;
    exporter.lower = [lower = exporter.lower](const Document& document, const ExportOptions& options,
                                              const Progress& progress) {
        const std::optional<rewrite::StandardForm> form = rewrite::standardFormOf(document, progress);
        LoweredModel lowered = lower(form ? *form->document : document, options, progress);
        if (form)
            lowered.judgement = tracedBack(std::move(lowered.judgement), *form, document.working);
        return lowered;
    };
    target.exporter = std::make_shared<const Exporter>(std::move(exporter));
    return target;
}

} // namespace opscope
