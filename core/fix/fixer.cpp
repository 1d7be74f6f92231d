#include "fix/fixer.h"

#include "fix/opset_choice.h"
#include "rewrite/rule.h"
#include "rewrite/start.h"
#include "rewrite/versions.h"
#include "support/assessment.h"

#include <algorithm>

namespace opscope {
namespace {

using namespace rewrite;

class Fixer {
public:
    Fixer(Rewrite start, const Target* target, const QStringList& skipped, const Progress& progress)
        : m_target(target), m_skipped(skipped), m_progress(progress), m_draft(std::move(start.model), progress),
          m_changes(std::move(start.changes)) {}

    Rewrite run(int32_t opset) {
        std::vector<Change> obstacles;
        // What a target's rules leave may fold, and may be free to move to an opset that the model was not.
        for (size_t changesBefore = SIZE_MAX; std::exchange(changesBefore, m_changes.size()) != m_changes.size();) {
            simplify();
            obstacles = moveOpset(opset);
            if (m_target) {
                lowerIrVersion();
                helpTarget();
            }
        }
        std::ranges::move(obstacles, std::back_inserter(m_changes));
        return {m_draft.model(), std::move(m_changes)};
    }

private:
    bool isWanted(const Rule& rule, Rule::Use use) const { return rule.use == use && !m_skipped.contains(rule.id); }

    void adopt(Rewrite rewrite) {
        m_draft = Draft(std::move(rewrite.model), m_progress);
        m_assessment.reset();
        std::ranges::move(rewrite.changes, std::back_inserter(m_changes));
    }

    void simplify() {
        for (const Rule& rule : allRules()) {
            while (isWanted(rule, Rule::Use::Always)) {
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

    void lowerIrVersion() {
        const int64_t newest = m_target->newestIr;
        if (newest != 0 && m_draft.model().formatVersion > newest && neededIrVersion(m_draft) <= newest &&
            !m_skipped.contains(opsetRuleId))
            adopt(withIrVersion(m_draft, newest));
    }

    Assessment judge(const Draft& draft) const {
        m_progress.report(Text::tr("Trying replacements"));
        return assess(draft.document(), *m_target, {}, m_progress);
    }

    const Assessment& assessment() {
        if (!m_assessment)
            m_assessment = judge(m_draft);
        return *m_assessment;
    }

    void helpTarget() {
        for (const Rule& rule : allRules()) {
            for (const Form& form :
                 isWanted(rule, Rule::Use::WhereHelps) ? std::span(rule.forms) : std::span<const Form>())
                tryForm(rule, form);
        }
    }

    /// Tries the form on all the flagged nodes at once, and keeps it where all its nodes fare better than the old one.
    void tryForm(const Rule& rule, const Form& form) {
        const NodeTable<Verdict>& before = assessment().verdicts;
        std::vector<NodeRef> flagged;
        std::ranges::copy_if(m_draft.nodes(), std::back_inserter(flagged),
                             [&](NodeRef at) { return before[at].status != Status::Supported; });
        std::vector<Patch> patches = proposePatches(m_draft, rule, form, flagged, m_progress);
        if (patches.empty())
            return;

        Patched trial = applyPatches(m_draft, patches);
        const NodeTable<Verdict> verdicts = judge(Draft(std::move(trial.model), m_progress)).verdicts;
        std::vector<Patch> helpful;
        Rewrite rewrite;
        for (size_t i = 0; i < patches.size(); ++i) {
            const auto faresBetter = [&](NodeRef added) {
                return !verdicts[added].blocks() && verdicts[added].status < before[patches[i].at].status;
            };
            if (!trial.placed[i].empty() && std::ranges::all_of(trial.placed[i], faresBetter)) {
                rewrite.changes.push_back(patches[i].change);
                helpful.push_back(std::move(patches[i]));
            }
        }
        if (helpful.empty())
            return;
        rewrite.model = applyPatches(m_draft, helpful).model;
        adopt(std::move(rewrite));
    }

    const Target* m_target;
    const QStringList& m_skipped;
    const Progress& m_progress;
    Draft m_draft;
    std::optional<Assessment> m_assessment; ///< Of m_draft, once it has been needed.
    std::vector<Change> m_changes;
};

} // namespace

Rewrite fixModel(const Document& document, const Target* target, int32_t opset, const QStringList& skipped,
                 const Progress& progress) {
    return Fixer(startRewrite(document), target, skipped, progress).run(opset);
}

} // namespace opscope
