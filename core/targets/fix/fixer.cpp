#include "targets/fix/fixer.h"

#include "edit/rule.h"
#include "edit/versions.h"
#include "ops/ports.h"
#include "targets/fix/excerpt.h"
#include "targets/fix/opset_choice.h"
#include "targets/open_shapes.h"

#include <algorithm>
#include <set>

namespace opscope {
namespace {

using namespace rewrite;

/// Up to this size, each form is tried in the whole model.
constexpr size_t maxNodesTriedWhole = 2000;

/// Whether the target takes all the nodes that replace one, and rates them better than that one.
bool faresBetter(const std::vector<NodeRef>& added, const NodeTable<Verdict>& verdicts, const Verdict& before) {
    return !added.empty() && std::ranges::all_of(added, [&](NodeRef node) {
        return !verdicts[node].blocks() && verdicts[node].status < before.status;
    });
}

class Fixer {
public:
    Fixer(Editor editor, const Target* target, QStringList skipped, const Progress& progress)
        : m_target(target), m_skipped(std::move(skipped)), m_progress(progress), m_editor(std::move(editor)) {
        for (const RewriteRule& rule : allRules()) {
            for (size_t form = 0; form < rule.forms.size() && rule.needsTarget && !m_skipped.contains(rule.id); ++form)
                m_forms.emplace_back(&rule, &rule.forms[form]);
        }
    }

    const Draft& draft() { return m_editor.draft(); }

    const Assessment& assessment() {
        if (!m_assessment || m_judged.lock() != draft().source())
            keepAssessment(judge(draft()));
        return *m_assessment;
    }

    FixedModel run(int32_t opset) {
        m_choosesOpset = opset == 0;
        std::vector<Change> obstacles;
        // What a target's rules leave may fold, and may be free to move to an opset that the model was not.
        for (size_t count = SIZE_MAX; std::exchange(count, m_editor.changes().size()) != m_editor.changes().size();) {
            for (const RewriteRule& rule : allRules()) {
                if (!rule.needsTarget && !m_skipped.contains(rule.id))
                    m_editor.apply(ApplyRule{rule.id});
            }
            obstacles = moveOpset(opset);
            lowerIrVersion(opset);
            if (m_target)
                helpTarget();
        }
        for (const NodeRef at : m_target ? flaggedNodes() : std::vector<NodeRef>()) {
            if (Change left = declineOf(at); left.needsPerson())
                obstacles.push_back(std::move(left));
        }
        FixedModel result{std::move(m_editor).finish(), std::move(m_assessment)};
        std::ranges::move(obstacles, std::back_inserter(result.edited.changes));
        return result;
    }

    std::vector<RuleTrial> trials(bool mayMoveOpset = false) {
        std::vector<RuleTrial> trials;
        for (const Verdict& before : assessment().verdicts.ofGraph(mainGraph))
            trials.push_back({before});
        if (mayMoveOpset)
            moveOpset(0);
        helpTarget();
        for (const NodeRef at : flaggedNodes()) {
            for (const NodeRef origin : assessment().verdicts[at].blocks() ? m_editor.map().originOf(at) : Origin())
                trials[origin.node] = {trials[origin.node].before, true, declineOf(at).attention};
        }
        return trials;
    }

private:
    using FormHelps = std::map<const Replacement*, bool>;

    void keepAssessment(Assessment assessment) {
        m_assessment = std::move(assessment);
        m_judged = draft().source();
    }

    /// Returns what keeps the model from the opset that it should have.
    std::vector<Change> moveOpset(int32_t asked) {
        std::vector<int32_t> opsets;
        if (asked != 0 && asked != draft().opset())
            opsets = {asked};
        else if (asked == 0 && m_target && !m_skipped.contains(opsetRuleId) && !assessment().passes())
            opsets = betterOpsets(draft().model(), *m_target);
        std::vector<Change> obstacles;
        for (const int32_t opset : opsets) {
            std::vector<Change> found = m_editor.apply(MoveToOpset{opset});
            if (found.empty())
                return {};
            if (obstacles.empty())
                obstacles = std::move(found);
        }
        return obstacles;
    }

    /// Whoever asks for an opset has a runtime of that age in mind, even if the model has the opset already.
    void lowerIrVersion(int32_t asked) {
        int64_t version = draft().model().formatVersion;
        if (asked != 0 && asked == draft().opset())
            version = std::min(version, fittingIrVersion(draft(), asked));
        const int64_t newest = m_target && !m_skipped.contains(opsetRuleId) ? m_target->newestIr : 0;
        if (newest != 0 && version > newest && neededIrVersion(draft()) <= newest)
            version = newest;
        if (version == draft().model().formatVersion)
            return;
        Rewrite lowered{draft().model()};
        setIrVersion(lowered, version);
        m_editor.adopt(std::move(lowered));
    }

    Assessment judge(const Draft& judged) const {
        m_progress.report(Text::tr("Trying replacements"));
        return assess(judged.document(), *m_target, {}, m_progress);
    }

    std::vector<NodeRef> flaggedNodes() {
        const NodeTable<Verdict>& verdicts = assessment().verdicts;
        std::vector<NodeRef> flagged;
        std::ranges::copy_if(draft().nodes(), std::back_inserter(flagged),
                             [&](NodeRef at) { return verdicts[at].status != Status::Supported; });
        return flagged;
    }

    void helpTarget() {
        if (draft().nodes().size() > maxNodesTriedWhole)
            return helpByExcerpts();
        for (const auto& [rule, form] : m_forms) {
            // A try takes an analysis, so none is repeated on the same model.
            if (m_tried.emplace(form, m_editor.changes().size()).second)
                keepWhatHelps(proposePatches(draft(), *rule, *form, flaggedNodes()));
        }
    }

    /// A large model repeats a few kinds of node. Each kind's form is chosen on an excerpt, and all are then tried in
    /// the model at once. A form that disappoints there makes way for the next.
    void helpByExcerpts() {
        for (bool isSettled = false; !std::exchange(isSettled, true);) {
            std::vector<Patch> patches;
            std::vector<bool*> expectations;
            for (const NodeRef at : flaggedNodes()) {
                FormHelps& known = m_helpsByKind[kindOf(draft(), at)];
                for (const auto& [rule, form] : m_forms) {
                    auto helps = known.find(form);
                    if (helps != known.end() && !helps->second)
                        continue;
                    std::optional<Patch> patch = proposePatch(draft(), *rule, *form, at);
                    if (patch && helps == known.end())
                        helps = known.emplace(form, helpsInExcerpt(*patch)).first;
                    if (patch && helps->second) {
                        patches.push_back(std::move(*patch));
                        expectations.push_back(&helps->second);
                        break;
                    }
                }
                m_progress.throwIfCancelled();
            }
            for (const size_t failed : keepWhatHelps(std::move(patches))) {
                *expectations[failed] = false;
                isSettled = false;
            }
        }
    }

    bool helpsInExcerpt(const Patch& patch) {
        Excerpt excerpt = excerptOf(draft(), patch);
        const Draft part(std::move(excerpt.model));
        return faresBetter(excerpt.placed, assess(part.document(), *m_target).verdicts,
                           assessment().verdicts[patch.at]) ||
               helpsWithOtherRules(patch);
    }

    /// Whether a patch that standardizes a refused node leaves only what the target takes, or other rules or another
    /// opset mend.
    bool helpsWithOtherRules(const Patch& patch) {
        if (!assessment().verdicts[patch.at].blocks() || !standardizingRuleFor(draft().model().node(patch.at)))
            return false;
        const std::string kind = kindOf(draft(), patch.at) + ' ' + patch.change.after.toStdString();
        const auto [helps, isNew] = m_helpsLater.try_emplace(kind, false);
        if (!isNew)
            return helps->second;
        QStringList skipped = m_skipped;
        for (const RewriteRule& rule : allRules()) {
            if (rule.standardizes)
                skipped << rule.id;
        }
        Excerpt excerpt = excerptOf(draft(), patch);
        const std::vector<RuleTrial> tried =
            Fixer(Editor(Draft(std::move(excerpt.model), m_progress)), m_target, skipped, m_progress)
                .trials(m_choosesOpset);
        helps->second = std::ranges::none_of(excerpt.placed, [&](NodeRef at) { return tried[at.node].blocksAfter; });
        return helps->second;
    }

    bool helpsInModel(const Patch& patch, const std::vector<NodeRef>& placed, const Assessment& judged) {
        return faresBetter(placed, judged.verdicts, assessment().verdicts[patch.at]) ||
               (!placed.empty() && helpsWithOtherRules(patch));
    }

    /// Tries the patches all at once. Returns the places of those that the target was no better for.
    std::vector<size_t> keepWhatHelps(std::vector<Patch> patches) {
        if (patches.empty())
            return {};
        Patched trial = applyPatches(draft(), patches);
        const ValueMap map(draft().model(), trial.rewrite);
        Draft tried(std::move(trial.rewrite.model), m_progress);
        Assessment judged = judge(tried);
        std::vector<Change> changes;
        std::vector<size_t> failed;
        std::vector<Patch> helpful;
        for (size_t i = 0; i < patches.size(); ++i) {
            if (helpsInModel(patches[i], trial.placed[i], judged)) {
                changes.push_back(std::move(trial.rewrite.changes[i]));
                helpful.push_back(std::move(patches[i]));
            } else if (!trial.placed[i].empty()) { // Else another patch has left it without a reader.
                failed.push_back(i);
            }
        }
        if (helpful.empty())
            return failed;
        if (failed.empty()) {
            m_editor.adopt(std::move(tried), map, std::move(changes));
            keepAssessment(std::move(judged));
        } else {
            m_editor.adopt(applyPatches(draft(), helpful).rewrite);
        }
        return failed;
    }

    /// Says why a node stays red although a rule is made for it. A kind with no reason is tried only once.
    Change declineOf(NodeRef at) {
        if (!assessment().verdicts[at].blocks())
            return {};
        const ValueId result = draft().model().node(at).output(0);
        const bool feedsStep = result != noId && draft().stepAfter({at.graph, result}).isValid();
        const std::string kind = kindOf(draft(), at) + (feedsStep ? " step" : "");
        if (m_kindsWithoutReason.contains(kind))
            return {};
        QString reason;
        for (const auto& [rule, form] : m_forms) {
            if (proposePatch(draft(), *rule, *form, at, &reason) || reason.isEmpty())
                continue;
            reason = fill(Text::tr("The rule `%1` leaves it as it is. %2"), rule->id, reason);
            return changeAt(draft().model(), at, {.rule = rule->id, .attention = reason});
        }
        m_kindsWithoutReason.insert(kind);
        return {};
    }

    const Target* m_target;
    QStringList m_skipped;
    const Progress& m_progress;
    Editor m_editor;
    bool m_choosesOpset = true;
    std::vector<std::pair<const RewriteRule*, const Replacement*>> m_forms; ///< Those that may help a target.
    std::optional<Assessment> m_assessment;
    std::weak_ptr<const Model> m_judged; ///< What that is of.
    std::unordered_map<std::string, FormHelps> m_helpsByKind;
    std::unordered_map<std::string, bool> m_helpsLater;      ///< By kind of node and of patch.
    std::set<std::pair<const Replacement*, size_t>> m_tried; ///< Each after so many changes.
    std::set<std::string> m_kindsWithoutReason;
};

} // namespace

FixedModel fixModel(const Document& document, const Target* target, int32_t opset, const QStringList& skipped,
                    const Progress& progress) {
    Fixer fixer(Editor(document, progress), target, skipped, progress);
    std::optional<Assessment> before;
    if (target && fixer.draft().source() == document.source && defaultedInputs(*document.source).empty() &&
        !hasOpenInputs(document))
        before = fixer.assessment();
    FixedModel result = fixer.run(opset);
    result.before = std::move(before);
    return result;
}

std::vector<RuleTrial> tryRules(Model sample, const Target& target, const Progress& progress) {
    return Fixer(Editor(Draft(std::move(sample), progress)), &target, {}, progress).trials();
}

} // namespace opscope
