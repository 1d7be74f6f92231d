#include "targets/fix/standard_export.h"

#include "base/text.h"
#include "edit/editing.h"
#include "edit/standard_form.h"
#include "targets/exporter.h"

#include <set>

namespace opscope {
namespace {

/// The origins of a model that was lowered from the standard form name the nodes of that form's source.
std::shared_ptr<const Model> withOwnOrigins(Model lowered, const rewrite::StandardForm& form, const Model& original) {
    NodeTable<std::set<NodeRef>> sources(*form.document->source);
    for (const NodeRef at : rewrite::nodesInUse(form.document->working)) {
        for (const NodeRef own : form.document->working.node(at).origin) {
            for (const NodeRef working : form.origins[at])
                sources[own].insert(original.node(working).origin.begin(), original.node(working).origin.end());
        }
    }
    for (Graph& graph : lowered.graphs) {
        for (Node& node : graph.nodes) {
            for (const NodeRef own : std::exchange(node.origin, {}))
                node.origin.insert(node.origin.end(), sources[own].begin(), sources[own].end());
        }
    }
    return std::make_shared<const Model>(std::move(lowered));
}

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
    if (judgement.lowered)
        judgement.lowered = withOwnOrigins(*judgement.lowered, form, original);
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
