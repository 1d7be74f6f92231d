#include "targets/fix/fixer.h"

#include "edit/rule.h"
#include "edit/versions.h"
#include "ops/ports.h"
#include "ops/schema/catalogue.h"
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

/// Models take a few. A verdict may depend on the neighbours, so two forms could undo each other without end.
constexpr int maxRoundsForTarget = 24;

/// So many kinds of refused node have a say in the choice of an opset.
constexpr size_t maxKindsForOpset = 24;

/// What the target says of the node itself. That it gives back a slight partition is no fault of the nodes in it.
Status ownStatus(const Verdict& verdict) {
    return verdict.blocks() && verdict.cause().code == "partition-dropped" ? Status::Supported : verdict.status;
}

bool isRefused(const Verdict& verdict) {
    return ownStatus(verdict) >= Status::Unknown;
}

int64_t countRefused(const Draft& draft, const Assessment& assessment) {
    return std::ssize(assessment.problems) +
           std::ranges::count_if(draft.nodes(), [&](NodeRef at) { return isRefused(assessment.verdicts[at]); });
}

/// Whether the target takes all the nodes that replace others, and rates them better than the worst of those.
bool faresBetter(const std::vector<NodeRef>& added, const NodeTable<Verdict>& verdicts, Status before) {
    return !added.empty() && std::ranges::all_of(added, [&](NodeRef node) {
        return !isRefused(verdicts[node]) && ownStatus(verdicts[node]) < before;
    });
}

class Fixer {
public:
    Fixer(Editor editor, const Target* target, QStringList skipped, const Progress& progress)
        : m_target(target), m_skipped(std::move(skipped)), m_progress(progress), m_editor(std::move(editor)) {
        for (const RewriteRule& rule : allRules()) {
            Forms& forms = rule.isAllOrNone || !rule.parts.empty() ? m_widerForms : m_forms;
            for (size_t form = 0; form < rule.forms.size() && rule.needsTarget && !m_skipped.contains(rule.id); ++form)
                forms.emplace_back(&rule, &rule.forms[form]);
        }
    }

    const Draft& draft() { return m_editor.draft(); }

    const Assessment& assessment() {
        if (!m_assessment || m_judged.lock() != draft().source())
            keepAssessment(judge(draft()));
        return *m_assessment;
    }

    FixedModel run(int32_t opset) {
        std::vector<Change> obstacles = settle(opset);
        while (opset == 0 && mayMoveForTarget() && moveToMendingOpset())
            obstacles = moveOpset(0);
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
            for (const NodeRef origin : isRefused(assessment().verdicts[at]) ? m_editor.map().originOf(at) : Origin())
                trials[origin.node] = {trials[origin.node].before, true, declineOf(at).attention};
        }
        return trials;
    }

private:
    using Forms = std::vector<std::pair<const RewriteRule*, const Replacement*>>;
    using FormHelps = std::map<const Replacement*, bool>;

    /// Applies the rules until none has anything to do. Returns what keeps the model from the opset that it should
    /// have.
    std::vector<Change> settle(int32_t opset) {
        m_choosesOpset = opset == 0;
        int rounds = 0;
        std::vector<Change> obstacles;
        // What a target's rules leave may fold, and may be free to move to an opset that the model was not.
        for (size_t count = SIZE_MAX; std::exchange(count, m_editor.changes().size()) != m_editor.changes().size();) {
            for (const RewriteRule& rule : allRules()) {
                if (!rule.needsTarget && !(m_target && rule.excludesTarget) && !m_skipped.contains(rule.id))
                    m_editor.apply(ApplyRule{rule.id});
            }
            obstacles = moveOpset(opset);
            lowerIrVersion(opset);
            if (m_target && ++rounds <= maxRoundsForTarget)
                helpTarget();
        }
        return obstacles;
    }

    int64_t refusals() { return countRefused(draft(), assessment()); }

    bool mayMoveForTarget() { return m_target && !m_skipped.contains(opsetRuleId) && !assessment().passes(); }

    /// Whether a rule for the node is skipped. A move to another opset would do that rule's work all the same.
    bool isSpared(const Node& node) const {
        return std::ranges::any_of(
            allRules(), [&](const RewriteRule& rule) { return rule.names(node) && m_skipped.contains(rule.id); });
    }

    /// One refused node of each kind, and one of each kind of pattern that has such a node and that a later opset has
    /// an operator for.
    std::set<NodeRef> refusedSample() {
        std::set<NodeRef> sample;
        std::set<std::string> kinds;
        const auto isNew = [&](const std::string& kind) {
            return kinds.size() < maxKindsForOpset && kinds.insert(kind).second;
        };
        const auto newest = static_cast<int32_t>(newestOpsets().at(""));
        for (const auto& [rule, form] : m_widerForms) {
            for (const Patch& patch : patternPatches(*rule, *form, newest)) {
                if (!isNew(patch.change.before.toStdString()))
                    continue;
                sample.insert(patch.at);
                for (const NodeId covered : patch.covered)
                    sample.insert({patch.at.graph, covered});
            }
        }
        for (const NodeRef at : flaggedNodes()) {
            const Node& node = draft().model().node(at);
            const Verdict& verdict = assessment().verdicts[at];
            if (isRefused(verdict) && node.is(node.op) && !isSpared(node) &&
                isNew(node.op + verdict.cause().code.toStdString()))
                sample.insert(at);
        }
        return sample;
    }

    /// Another opset may have what the rules need, or a kernel for other types. Each is tried on a sample of the
    /// refused nodes, and the best ones then on the model, which moves only if it ends up with fewer refusals.
    bool moveToMendingOpset() {
        const std::set<NodeRef> nodes = refusedSample();
        if (nodes.empty())
            return false;
        const Progress silent;
        const Editor sample(Draft(excerptOf(draft(), nodes), silent));
        std::vector<int32_t> opsets = mendingOpsets(draft().model(), *m_target, [&](int32_t opset) {
            m_progress.throwIfCancelled();
            Fixer trial(sample, m_target, m_skipped, silent);
            return trial.moveOpset(opset).empty() && trial.settle(opset).empty() ? trial.refusals() : INT64_MAX;
        });
        opsets.resize(std::min<size_t>(opsets.size(), draft().nodes().size() > maxNodesTriedWhole ? 1 : 3));
        for (const int32_t opset : opsets) {
            Fixer trial(m_editor, m_target, m_skipped, m_progress);
            if (!trial.moveOpset(opset).empty())
                continue;
            trial.settle(opset);
            trial.settle(0); // As a second run would.
            if (adoptIfBetter(trial))
                return true;
        }
        return false;
    }

    void keepAssessment(Assessment assessment) {
        m_assessment = std::move(assessment);
        m_judged = draft().source();
    }

    /// Returns what keeps the model from the opset that it should have.
    std::vector<Change> moveOpset(int32_t asked) {
        std::vector<int32_t> opsets;
        if (asked != 0 && asked != draft().opset())
            opsets = {asked};
        else if (asked == 0 && mayMoveForTarget())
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
                             [&](NodeRef at) { return ownStatus(verdicts[at]) != Status::Supported; });
        return flagged;
    }

    /// The worst of the nodes whose work the patch does.
    Status statusBefore(const Patch& patch) {
        Status worst = ownStatus(assessment().verdicts[patch.at]);
        for (const NodeId covered : patch.covered)
            worst = std::max(worst, ownStatus(assessment().verdicts[{patch.at.graph, covered}]));
        return worst;
    }

    /// For a rule with `parts`: the patches for the patterns that have a flagged node.
    std::vector<Patch> patternPatches(const RewriteRule& rule, const Replacement& form, int32_t opset = 0) {
        const auto isPart = [&](NodeRef at) { return isOneOf(draft().model().node(at), rule.parts); };
        if (std::ranges::none_of(flaggedNodes(), isPart))
            return {};
        std::vector<Patch> patches = proposePatches(draft(), rule, form, draft().nodes(), opset);
        std::erase_if(patches, [&](const Patch& patch) { return statusBefore(patch) == Status::Supported; });
        return patches;
    }

    void helpByPattern(const RewriteRule& rule, const Replacement& form) {
        std::vector<Patch> patches = patternPatches(rule, form);
        const auto failsInExcerpt = [&](const Patch& patch) {
            const std::string kind = kindOf(draft(), patch.at) + patch.change.before.toStdString();
            const auto [helps, isNew] = m_helpsByKind[kind].try_emplace(&form);
            if (isNew)
                helps->second = helpsInExcerpt(patch);
            return !helps->second;
        };
        if (draft().nodes().size() > maxNodesTriedWhole)
            std::erase_if(patches, failsInExcerpt);
        keepWhatHelps(std::move(patches));
    }

    /// First the flagged nodes alone, and if these need the others to follow, all.
    void helpAllAtOnce(const RewriteRule& rule, const Replacement& form) {
        const std::vector<Patch> flagged = proposePatches(draft(), rule, form, flaggedNodes());
        if (flagged.empty() || keepIfFewerAreRefused(flagged))
            return;
        if (const std::vector<Patch> all = proposePatches(draft(), rule, form, draft().nodes());
            all.size() > flagged.size())
            keepIfFewerAreRefused(all);
    }

    bool keepIfFewerAreRefused(const std::vector<Patch>& patches) {
        Fixer trial(m_editor, m_target, m_skipped, m_progress);
        trial.m_editor.adopt(applyPatches(draft(), patches).rewrite);
        if (!m_skipped.contains(mergedMovesRuleId))
            trial.m_editor.apply(ApplyRule{mergedMovesRuleId});
        return adoptIfBetter(trial);
    }

    bool adoptIfBetter(Fixer& trial) {
        if (trial.refusals() >= refusals())
            return false;
        m_editor = std::move(trial.m_editor);
        keepAssessment(std::move(*trial.m_assessment));
        return true;
    }

    void helpByEdit(const RewriteRule& rule) {
        if (m_skipped.contains(rule.id) || assessment().passes())
            return;
        if (std::optional<Rewrite> rewrite = applyRule(draft(), rule)) {
            Fixer trial(m_editor, m_target, m_skipped, m_progress);
            trial.m_editor.adopt(std::move(*rewrite));
            adoptIfBetter(trial);
        }
    }

    void helpTarget() {
        for (const RewriteRule& rule : allRules()) {
            if (rule.editModel && rule.needsTarget && m_triedEdits.insert(&rule).second)
                helpByEdit(rule);
        }
        // These come before the rules for single nodes, which would break up what they look for.
        for (const auto& [rule, form] : m_widerForms) {
            if (m_tried.emplace(form, m_editor.changes().size()).second)
                rule->isAllOrNone ? helpAllAtOnce(*rule, *form) : helpByPattern(*rule, *form);
        }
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
        return faresBetter(excerpt.placed, assess(part.document(), *m_target).verdicts, statusBefore(patch)) ||
               helpsWithOtherRules(patch);
    }

    /// Whether a patch for a refused node, by a rule that leans on others, leaves only what the target takes or these
    /// mend. For a node that is no standard one, another opset may do that too.
    bool helpsWithOtherRules(const Patch& patch) {
        const bool standardizes = standardizingRuleFor(draft().model().node(patch.at));
        const auto leans = [&](const RewriteRule& rule) { return rule.leansOnOthers && patch.change.rule == rule.id; };
        if (!isRefused(assessment().verdicts[patch.at]) || !(standardizes || std::ranges::any_of(allRules(), leans)))
            return false;
        const std::string kind = kindOf(draft(), patch.at) + ' ' + patch.change.after.toStdString();
        const auto [helps, isNew] = m_helpsLater.try_emplace(kind, false);
        if (!isNew)
            return helps->second;
        QStringList skipped = m_skipped;
        for (const RewriteRule& rule : allRules()) {
            if (rule.standardizes || leans(rule))
                skipped << rule.id;
        }
        Excerpt excerpt = excerptOf(draft(), patch);
        const std::vector<RuleTrial> tried =
            Fixer(Editor(Draft(std::move(excerpt.model), m_progress)), m_target, skipped, m_progress)
                .trials(m_choosesOpset && standardizes);
        helps->second = std::ranges::none_of(excerpt.placed, [&](NodeRef at) { return tried[at.node].blocksAfter; });
        return helps->second;
    }

    bool helpsInModel(const Patch& patch, const std::vector<NodeRef>& placed, const Assessment& judged) {
        return faresBetter(placed, judged.verdicts, statusBefore(patch)) ||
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
        if (!isRefused(assessment().verdicts[at]))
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
    Forms m_forms;      ///< Those that may help a target with the node that they are given.
    Forms m_widerForms; ///< Those for patterns, and for all nodes at once.
    std::optional<Assessment> m_assessment;
    std::weak_ptr<const Model> m_judged; ///< What that is of.
    std::unordered_map<std::string, FormHelps> m_helpsByKind;
    std::unordered_map<std::string, bool> m_helpsLater;      ///< By kind of node and of patch.
    std::set<std::pair<const Replacement*, size_t>> m_tried; ///< Each after so many changes.
    std::set<const RewriteRule*> m_triedEdits;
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
