#include "edit/edit.h"

#include "edit/rule.h"
#include "edit/start.h"
#include "edit/versions.h"

#include <algorithm>

namespace opscope::rewrite {

Document withOptions(const Document& document, const ModelOptions& options, const Progress& progress) {
    Document again = document.translateAgain ? document.translateAgain(options, progress)
                                             : analyze(document.source, options, progress);
    again.path = document.path;
    again.fileWarnings = document.fileWarnings;
    again.warnings = document.fileWarnings + again.warnings;
    return again;
}

Edited applyEdit(const Document& document, const Edit& edit, const Progress& progress) {
    if (const auto* ports = std::get_if<ChoosePorts>(&edit))
        return {std::make_shared<const Document>(withOptions(document, ports->options, progress))};
    Editor editor(document, progress);
    if (const auto* rule = std::get_if<ApplyRule>(&edit))
        editor.apply(*rule);
    else if (const std::vector<Change> obstacles = editor.apply(std::get<MoveToOpset>(edit)); !obstacles.empty())
        throw Error("`%1`: %2", obstacles.front().where, obstacles.front().attention);
    return std::move(editor).finish();
}

Editor::Editor(const Document& document, const Progress& progress) : m_draft(start(document, progress)) {}

Draft Editor::start(const Document& document, const Progress& progress) {
    if (startsUnchanged(document))
        return Draft(document.source, progress);
    Rewrite rewrite = startRewrite(document);
    m_map = ValueMap(*document.source, rewrite);
    m_changes = std::move(rewrite.changes);
    return Draft(std::move(rewrite.model), progress);
}

void Editor::apply(const ApplyRule& edit) {
    const auto rule = std::ranges::find_if(allRules(), [&](const RewriteRule& each) { return edit.id == each.id; });
    if (rule == allRules().end())
        throw Error(Text::tr("There is no rule `%1`."), edit.id);
    // A rule that trades operators may give the one that it takes, so it has one turn.
    for (bool mayFit = true; mayFit;) {
        m_draft.progress().report(Text::tr("Simplifying"));
        std::optional<Rewrite> rewrite = applyRule(m_draft, *rule);
        mayFit = rewrite && !rule->needsTarget;
        if (rewrite)
            adopt(std::move(*rewrite));
    }
}

std::vector<Change> Editor::apply(const MoveToOpset& edit) {
    m_draft.progress().report(fill(Text::tr("Moving to opset %1"), edit.opset));
    VersionMove move = moveToOpset(draft(), edit.opset);
    if (move.rewrite)
        adopt(std::move(*move.rewrite));
    return std::move(move.obstacles);
}

void Editor::adopt(Rewrite rewrite) {
    const ValueMap map(m_draft.model(), rewrite);
    adopt(rewrite.keeps == Rewrite::Keeps::Facts ? Draft(std::move(rewrite.model), m_draft, map)
                                                 : Draft(std::move(rewrite.model), m_draft.progress()),
          map, std::move(rewrite.changes));
}

void Editor::adopt(Draft draft, const ValueMap& map, std::vector<Change> changes) {
    m_draft = std::move(draft);
    m_map = m_map.then(map);
    std::ranges::move(changes, std::back_inserter(m_changes));
}

const Draft& Editor::draft() {
    if (m_draft.inherits())
        m_draft = Draft(m_draft.source(), m_draft.progress());
    return m_draft;
}

Edited Editor::finish() && {
    const Draft& last = draft();
    return {{last.analysis(), &last.document()}, std::move(m_map), std::move(m_changes)};
}

} // namespace opscope::rewrite
