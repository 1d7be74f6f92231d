#include "ui/edit/remedy_actions.h"

#include "formats/export_options.h"
#include "jobs/editing/remedies.h"
#include "jobs/open.h"
#include "targets/cuts/cut_choice.h"
#include "ui/ports/ports_dialog.h"
#include "ui/quantize/quantize_dialog.h"
#include "ui/quantize/quantized_page.h"
#include "ui/session/model_session.h"
#include "ui/window/workspace.h"

#include <QUndoStack>

#include <algorithm>

namespace opscope {
namespace {

class TargetStep : public QUndoCommand {
public:
    TargetStep(Workspace& workspace, const Target& target)
        : QUndoCommand(fill(Text::tr("Try %1"), target.name)), m_workspace(workspace), m_before(workspace.target()),
          m_after(target) {}

    void undo() override { m_workspace.setTarget(m_before); }
    void redo() override { m_workspace.setTarget(m_after); }

private:
    Workspace& m_workspace;
    Target m_before;
    Target m_after;
};

/// "Changes made: auto-pad (3), gelu (1)."
QString changesMadeText(const Revision& revision) {
    std::vector<std::pair<QString, int>> counts;
    for (const Change& change : revision.changes) {
        if (change.needsPerson())
            continue;
        const auto known = std::ranges::find(counts, change.rule, &std::pair<QString, int>::first);
        ++(known == counts.end() ? counts.emplace_back(change.rule, 0) : *known).second;
    }
    QStringList parts;
    for (const auto& [rule, count] : counts)
        parts << fill("`%1` (%2)", rule, count);
    return parts.isEmpty() ? QString() : fill(Text::tr("Changes made: %1."), parts.join(", "));
}

/// The result gets its comparison, and also becomes the model's next step unless that has taken another meanwhile.
void quantizeInPlace(Workspace& workspace, ModelSession& session) {
    const QuantizeDialog* dialog =
        askToQuantize(workspace, session.source(), withBatchOne(session.document()),
                      {.target = session.target(), .options = session.choices().convert}, {});
    const auto adopt = [&session, start = session.revision()](const std::shared_ptr<const QuantizedModel>& result) {
        if (!result->failure.isEmpty() || !session.canRevise() || session.revision() != start)
            return;
        session.revise(fill(Text::tr("Quantize for %1"), result->request.target.name),
                       [quantized = result->quantized](const Revision& base, const Progress& progress) {
                           return withQuantized(base, *quantized, progress);
                       });
    };
    QObject::connect(dialog, &QuantizeDialog::quantized, &session, adopt);
}

class ActionFinder {
public:
    ActionFinder(Workspace& workspace, ModelSession& session, const Diagnostic& finding, std::span<const NodeRef> nodes)
        : m_workspace(workspace), m_session(session), m_cause(finding.cause()), m_nodes(nodes.begin(), nodes.end()) {}

    /// One without a text if there is nothing that the means can do here.
    RemedyAction actionFor(Means means, const QString& argument) const {
        switch (means) {
        case Means::Target:
            return tryTarget(argument);
        case Means::Shape:
        case Means::Size:
            return giveSizes();
        case Means::Value:
            return openPorts(Text::tr("Give a Value…"));
        case Means::Start:
            return startAfter();
        case Means::End:
            return endBefore();
        case Means::Float:
            return takeAsFloat();
        case Means::Fix:
            return applyRules();
        case Means::Quantize:
            return quantize();
        }
        return {};
    }

    /// A target of integers refuses the float layers, and its profile can only say so in words.
    bool callsForQuantizing() const {
        const Document& document = *m_session.document();
        const auto isFloatLayer = [&](NodeRef at) {
            const ValueId result = document.source->node(at).output(0);
            return !document.costs[at].macs.isZero() && result != noId &&
                   document.typeOf({at.graph, result}).element == ElementType::Float32;
        };
        return m_cause.code == "type-not-supported" && !m_session.target().schemes.empty() &&
               std::ranges::any_of(m_nodes, isFloatLayer);
    }

private:
    RemedyAction choosing(const QString& text, const ModelChoices& choices) const {
        return {text, [&session = m_session, choices, text] { session.open(choices, text); }};
    }

    RemedyAction openPorts(const QString& text) const {
        return {text, [&session = m_session, &workspace = m_workspace] { editPorts(session, &workspace); }};
    }

    RemedyAction tryTarget(const QString& id) const {
        if (id.isEmpty())
            return {};
        const Target target = findTarget(id);
        return {fill(Text::tr("Try %1"), target.name), [&session = m_session, &workspace = m_workspace, target] {
                    session.history().push(new TargetStep(workspace, target));
                }};
    }

    RemedyAction giveSizes() const {
        const std::optional<ModelChoices> pinned = withBatchPinned(*m_session.revision());
        // A target that takes the batch as 1 already has another size in mind.
        return pinned && m_session.document()->atBatchOne ? choosing(Text::tr("Pin the Batch to 1"), *pinned)
                                                          : openPorts(Text::tr("Give Sizes…"));
    }

    /// Where to cut is found in the step, since it takes a walk over the graph.
    RemedyAction endBefore() const {
        if (m_nodes.empty())
            return openPorts(Text::tr("Choose the Outputs…"));
        const Document& document = *m_session.document();
        const NodeRef first = m_nodes.front();
        const auto isComputed = [&](ValueId id) {
            return id != noId && document.source->value({first.graph, id}).producer != noId &&
                   !document.constantOf({first.graph, id});
        };
        if (std::ranges::none_of(document.source->node(first).inputs, isComputed))
            return {};
        const auto step = [nodes = m_nodes](const Revision& base, const Progress& progress) {
            const std::vector<ValueId> outputs = outputsBefore(*base.document, nodes);
            if (outputs.empty())
                throw Error(Text::tr("Everything is computed from that, so nothing would be left of the model."));
            return revised(base, withOutputs(base, outputs), progress);
        };
        const QString text = Text::tr("Cut Before It");
        return {text, [&session = m_session, text, step] { session.revise(text, step); }};
    }

    RemedyAction startAfter() const {
        if (m_nodes.size() != 1 || m_nodes.front().graph != mainGraph)
            return {};
        const Document& document = m_session.document()->costed();
        std::vector<ValueId> values = document.source->node(m_nodes.front()).outputs;
        std::erase(values, noId);
        const auto canStart = [&](ValueId id) {
            const ValueRef working = document.workingValues[mainGraph][id];
            return working.isValid() && document.working.value(working).type.dims() &&
                   std::ranges::count(document.working.main().outputs, working.value) == 0;
        };
        if (values.empty() || !std::ranges::all_of(values, canStart))
            return {};
        return choosing(Text::tr("Start After It"), {startingAt(document, values), m_session.choices().convert});
    }

    RemedyAction takeAsFloat() const {
        ModelChoices choices = m_session.choices();
        return choices.convert.try_emplace(floatOption).second ? choosing(Text::tr("Convert as Float"), choices)
                                                               : RemedyAction();
    }

    RemedyAction applyRules() const {
        const QString text = isOfOpset(m_cause) ? Text::tr("Change the Opset") : Text::tr("Apply the Rule");
        const QString title =
            isOfOpset(m_cause) || m_nodes.empty()
                ? text
                : fill(Text::tr("Apply the Rule for %1"), m_session.document()->source->node(m_nodes.front()).op);
        const auto step = [target = m_session.target(), cause = m_cause, nodes = m_nodes](const Revision& base,
                                                                                          const Progress& progress) {
            return mendedFor(base, target, cause, nodes, progress);
        };
        return {text, [&session = m_session, title, step] { session.revise(title, step, changesMadeText); }};
    }

    RemedyAction quantize() const {
        return {Text::tr("Quantize…"),
                [&session = m_session, &workspace = m_workspace] { quantizeInPlace(workspace, session); }};
    }

    Workspace& m_workspace;
    ModelSession& m_session;
    Cause m_cause;
    std::vector<NodeRef> m_nodes;
};

} // namespace

bool canEditInFront(const Workspace& workspace) {
    return !workspace.compoundPage() && workspace.session() && workspace.session()->canRevise();
}

std::vector<RemedyAction> remedyActions(Workspace& workspace, ModelSession& session, const Diagnostic& finding,
                                        std::span<const NodeRef> nodes) {
    const ActionFinder finder(workspace, session, finding, nodes);
    std::vector<RemedyAction> actions;
    const auto offer = [&](Means means, const QString& argument) {
        RemedyAction action = finder.actionFor(means, argument);
        if (!action.text.isEmpty() && std::ranges::count(actions, action.text, &RemedyAction::text) == 0)
            actions.push_back(std::move(action));
    };
    for (const Remedy& remedy : finding.remedies()) {
        for (const Means means : remedy.means)
            offer(means, remedy.argument);
    }
    if (finder.callsForQuantizing())
        offer(Means::Quantize, {});
    // A refused node can always be left to the application.
    if (actions.empty() && !nodes.empty() && session.assessment()->verdicts[nodes.front()].blocks())
        offer(Means::End, {});
    return actions;
}

bool mayBeMadeToRun(const ModelSession& session) {
    const std::shared_ptr<const Assessment>& assessment = session.assessment();
    return assessment && !assessment->passes() && !assessment->isOfFile &&
           std::ranges::none_of(session.document()->settled, &Verdict::blocks, &SettledNode::verdict);
}

void makeItRun(ModelSession& session) {
    session.revise(
        fill(Text::tr("Make It Run on %1"), session.target().name),
        [target = session.target()](const Revision& base, const Progress& progress) {
            return madeToRun(base, target, progress);
        },
        [](const Revision& next) {
            return changesMadeText(next) + ' ' +
                   (std::ranges::any_of(next.changes, &Change::needsPerson)
                        ? Text::tr("What no such change mends is left under “Problems”.")
                        : Text::tr("Nothing is left to mend."));
        });
}

void takeProposedCut(ModelSession& session) {
    if (!session.proposedCut())
        return;
    const std::vector<ValueId> outputs = session.proposedCut()->outputs;
    session.reveal({.value = {mainGraph, outputs.front()}});
    session.open(withOutputs(*session.revision(), outputs), Text::tr("Cut Off the Post-Processing"));
}

QString proposedCutText(const ModelSession& session) {
    constexpr size_t maxNames = 4;
    const ProposedCut& cut = *session.proposedCut();
    QStringList names;
    for (const ValueId output : std::span(cut.outputs).first(std::min(cut.outputs.size(), maxNames)))
        names << fill("`%1`", session.document()->source->main().values[output].name);
    return fill(Text::tr("A cut at %1 leaves %2% of the MACs on the target, with %3 of outputs. Nodes that your "
                         "application then does: %4."),
                names.join(", ") + (cut.outputs.size() > maxNames ? ", …" : ""), static_cast<int>(cut.macShare * 100),
                bytesText(cut.bytes), cut.nodesLeft);
}

} // namespace opscope
