#include "targets/fix/fixer.h"

#include "edit/rule.h"
#include "edit/start.h"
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
    Fixer(Draft start, std::vector<Change> changes, const Target* target, const QStringList& skipped,
          const Progress& progress)
        : m_target(target), m_skipped(skipped), m_progress(progress), m_draft(std::move(start)),
          m_changes(std::move(changes)) {}

    const Assessment& assessment() {
        if (!m_assessment)
            m_assessment = judge(m_draft);
        return *m_assessment;
    }

    FixedModel run(int32_t opset) {
        std::vector<Change> obstacles;
        // What a target's rules leave may fold, and may be free to move to an opset that the model was not.
        for (size_t changesBefore = SIZE_MAX; std::exchange(changesBefore, m_changes.size()) != m_changes.size();) {
            simplify();
            obstacles = moveOpset(opset);
            lowerIrVersion(opset);
            if (m_target)
                helpTarget();
        }
        std::ranges::move(obstacles, std::back_inserter(m_changes));
        if (m_target)
            nameInexactRules();
        return {{m_draft.analysis(), &m_draft.document()}, std::move(m_changes), std::move(m_assessment)};
    }

private:
    using FormHelps = std::map<const Replacement*, bool>;

    bool isWanted(const RewriteRule& rule, RewriteRule::Use use) const {
        return rule.use == use && !m_skipped.contains(rule.id);
    }

    void adopt(Rewrite rewrite) {
        m_draft = Draft(std::move(rewrite.model), m_progress);
        m_assessment.reset();
        std::ranges::move(rewrite.changes, std::back_inserter(m_changes));
    }

    void simplify() {
        for (const RewriteRule& rule : allRules()) {
            while (isWanted(rule, RewriteRule::Use::Always)) {
                m_progress.report(Text::tr("Simplifying"));
                std::optional<Rewrite> rewrite = applyRule(m_draft, rule, m_progress);
                if (!rewrite)
                    break;
                adopt(std::move(*rewrite));
            }
        }
    }

    /// Returns what keeps the model from the opset that it should have.
    std::vector<Change> moveOpset(int32_t asked) {
        std::vector<int32_t> opsets;
        if (asked != 0 && asked != m_draft.opset())
            opsets = {asked};
        else if (asked == 0 && m_target && !m_skipped.contains(opsetRuleId) && !assessment().passes())
            opsets = betterOpsets(m_draft, *m_target);
        std::vector<Change> obstacles;
        for (const int32_t opset : opsets) {
            m_progress.report(fill(Text::tr("Moving to opset %1"), opset));
            VersionMove move = moveToOpset(m_draft, opset, m_progress);
            if (move.rewrite) {
                adopt(std::move(*move.rewrite));
                return {};
            }
            if (obstacles.empty())
                obstacles = std::move(move.obstacles);
        }
        return obstacles;
    }

    /// Whoever asks for an opset has a runtime of that age in mind, even if the model has the opset already.
    void lowerIrVersion(int32_t asked) {
        int64_t version = m_draft.model().formatVersion;
        if (asked != 0 && asked == m_draft.opset())
            version = std::min(version, fittingIrVersion(m_draft, asked));
        const int64_t newest = m_target && !m_skipped.contains(opsetRuleId) ? m_target->newestIr : 0;
        if (newest != 0 && version > newest && neededIrVersion(m_draft) <= newest)
            version = newest;
        if (version != m_draft.model().formatVersion)
            adopt(withIrVersion(m_draft, version));
    }

    Assessment judge(const Draft& draft) const {
        m_progress.report(Text::tr("Trying replacements"));
        return assess(draft.document(), *m_target, {}, m_progress);
    }

    std::vector<NodeRef> flaggedNodes() {
        const NodeTable<Verdict>& verdicts = assessment().verdicts;
        std::vector<NodeRef> flagged;
        std::ranges::copy_if(m_draft.nodes(), std::back_inserter(flagged),
                             [&](NodeRef at) { return verdicts[at].status != Status::Supported; });
        return flagged;
    }

    std::vector<std::pair<const RewriteRule*, const Replacement*>> targetForms() const {
        std::vector<std::pair<const RewriteRule*, const Replacement*>> forms;
        for (const RewriteRule& rule : allRules()) {
            for (const Replacement& form :
                 isWanted(rule, RewriteRule::Use::WhereHelps) ? std::span(rule.forms) : std::span<const Replacement>())
                forms.emplace_back(&rule, &form);
        }
        return forms;
    }

    void helpTarget() {
        if (m_draft.nodes().size() > maxNodesTriedWhole)
            return helpByExcerpts();
        for (const auto& [rule, form] : targetForms())
            keepWhatHelps(proposePatches(m_draft, *rule, *form, flaggedNodes(), m_progress));
    }

    /// A large model repeats a few kinds of node. Each kind's form is chosen on an excerpt, and all are then tried in
    /// the model at once. A form that disappoints there makes way for the next.
    void helpByExcerpts() {
        const auto forms = targetForms();
        for (bool isSettled = false; !std::exchange(isSettled, true);) {
            std::vector<Patch> patches;
            std::vector<bool*> expectations;
            for (const NodeRef at : flaggedNodes()) {
                FormHelps& known = m_helpsByKind[kindOf(m_draft, at)];
                for (const auto& [rule, form] : forms) {
                    auto helps = known.find(form);
                    if (helps != known.end() && !helps->second)
                        continue;
                    std::optional<Patch> patch = proposePatch(m_draft, *rule, *form, at);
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
        Excerpt excerpt = excerptOf(m_draft, patch);
        const Draft draft(std::move(excerpt.model));
        return faresBetter(excerpt.placed, assess(draft.document(), *m_target).verdicts,
                           assessment().verdicts[patch.at]);
    }

    /// Tries the patches all at once. Returns the places of those that the target was no better for.
    std::vector<size_t> keepWhatHelps(std::vector<Patch> patches) {
        if (patches.empty())
            return {};
        Patched trial = applyPatches(m_draft, patches);
        Draft draft(std::move(trial.model), m_progress);
        Assessment judged = judge(draft);
        std::vector<size_t> failed;
        std::vector<Patch> helpful;
        for (size_t i = 0; i < patches.size(); ++i) {
            if (faresBetter(trial.placed[i], judged.verdicts, assessment().verdicts[patches[i].at])) {
                m_changes.push_back(patches[i].change);
                helpful.push_back(std::move(patches[i]));
            } else if (!trial.placed[i].empty()) { // Else another patch has left it without a reader.
                failed.push_back(i);
            }
        }
        if (helpful.empty())
            return failed;
        if (failed.empty()) {
            m_draft = std::move(draft);
            m_assessment = std::move(judged);
        } else {
            adopt({applyPatches(m_draft, helpful).model});
        }
        return failed;
    }

    /// Says why a node stays red although a rule is made for it. A kind with no reason is tried only once.
    void nameInexactRules() {
        std::set<std::string> kindsWithoutReason;
        for (const NodeRef at : flaggedNodes()) {
            if (!assessment().verdicts[at].blocks())
                continue;
            const ValueId result = m_draft.model().node(at).output(0);
            const bool feedsStep = result != noId && m_draft.stepAfter({at.graph, result}).isValid();
            const std::string kind = kindOf(m_draft, at) + (feedsStep ? " step" : "");
            if (kindsWithoutReason.contains(kind))
                continue;
            std::optional<Change> reason;
            for (const RewriteRule& rule : allRules()) {
                if (!reason && isWanted(rule, RewriteRule::Use::WhereHelps))
                    reason = findInexact(m_draft, rule, at);
            }
            if (reason)
                m_changes.push_back(std::move(*reason));
            else
                kindsWithoutReason.insert(kind);
        }
    }

    const Target* m_target;
    const QStringList& m_skipped;
    const Progress& m_progress;
    Draft m_draft;
    std::optional<Assessment> m_assessment; ///< Of m_draft, once it has been needed.
    std::vector<Change> m_changes;
    std::unordered_map<std::string, FormHelps> m_helpsByKind;
};

} // namespace

FixedModel fixModel(const Document& document, const Target* target, int32_t opset, const QStringList& skipped,
                    const Progress& progress) {
    if (!startsUnchanged(document)) {
        Rewrite start = startRewrite(document);
        return Fixer(Draft(std::move(start.model), progress), std::move(start.changes), target, skipped, progress)
            .run(opset);
    }
    Fixer fixer(Draft(document.source, progress), {}, target, skipped, progress);
    std::optional<Assessment> before;
    if (target && defaultedInputs(*document.source).empty() && !hasOpenInputs(document))
        before = fixer.assessment();
    FixedModel result = fixer.run(opset);
    result.before = std::move(before);
    return result;
}

} // namespace opscope
