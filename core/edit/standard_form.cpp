#include "edit/standard_form.h"

#include "edit/edit.h"
#include "edit/rule.h"
#include "edit/start.h"

#include <algorithm>

namespace opscope::rewrite {
namespace {

/// It states every type of step, and blocks. The nodes of a working model need not share an opset.
constexpr int32_t opsetOfStandardForms = 21;

/// False if no rule fits any node.
bool standardizeOnce(Editor& editor, const RewriteRule& moves) {
    std::vector<Patch> patches;
    const Draft& draft = editor.draft();
    for (const NodeRef at : draft.nodes()) {
        draft.progress().throwIfCancelled();
        const RewriteRule* own = standardizingRuleFor(draft.model().node(at));
        const RewriteRule& rule = own ? *own : moves;
        for (const Replacement& form : rule.forms) {
            if (std::optional<Patch> patch = proposePatch(draft, rule, form, at, nullptr, opsetOfStandardForms)) {
                patches.push_back(std::move(*patch));
                break;
            }
        }
    }
    if (patches.empty())
        return false;
    editor.adopt(applyPatches(draft, patches).rewrite);
    return true;
}

} // namespace

std::optional<StandardForm> standardFormOf(const Document& document, const Progress& progress) {
    const auto callsForRule = [](const Graph& graph) {
        return std::ranges::any_of(graph.nodes, [](const Node& node) { return standardizingRuleFor(node) != nullptr; });
    };
    if (std::ranges::none_of(document.working.graphs, callsForRule))
        return std::nullopt;
    const RewriteRule& moves = *std::ranges::find(allRules(), std::string_view(movedStepsRuleId), &RewriteRule::id);
    Editor editor(Draft(workingAsSource(document), progress));
    // Each turn reaches one node further along a run of those that move steps.
    constexpr int maxTurns = 16;
    for (int turn = 0; turn < maxTurns && standardizeOnce(editor, moves);)
        ++turn;
    const Edited edited = std::move(editor).finish();
    const Model& working = edited.document->working;
    StandardForm form{edited.document, NodeTable<Origin>(working)};
    for (const NodeRef at : nodesInUse(working)) {
        for (const NodeRef source : working.node(at).origin)
            std::ranges::copy(edited.map.originOf(source), std::back_inserter(form.origins[at]));
    }
    return form;
}

} // namespace opscope::rewrite
