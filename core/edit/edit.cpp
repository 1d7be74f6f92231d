#include "edit/edit.h"

#include "base/data_file.h"
#include "edit/manual/manual_edits.h"
#include "edit/rule.h"
#include "edit/start.h"
#include "edit/versions.h"
#include "onnx/onnx_reader.h"

#include <QDir>

#include <algorithm>

namespace opscope::rewrite {
namespace {

Edited carryOut(const Document& document, const ChoosePorts& edit, const Progress& progress) {
    return {std::make_shared<const Document>(withOptions(document, edit.options, progress))};
}

Edited carryOut(const Document& document, const ApplyRule& edit, const Progress& progress) {
    Editor editor(document, progress);
    editor.apply(edit);
    return std::move(editor).finish();
}

Edited carryOut(const Document& document, const MoveToOpset& edit, const Progress& progress) {
    Editor editor(document, progress);
    if (const std::vector<Change> obstacles = editor.apply(edit); !obstacles.empty())
        throw Error("`%1`: %2", obstacles.front().where, obstacles.front().attention);
    return std::move(editor).finish();
}

Edited carryOut(const Document& document, const auto& edit, const Progress& progress) {
    return applyByHand(document, edit, progress);
}

} // namespace

Document withOptions(const Document& document, const ModelOptions& options, const Progress& progress) {
    Document again = document.translateAgain ? document.translateAgain(options, progress)
                                             : analyze(document.source, options, progress);
    again.path = document.path;
    again.fileWarnings = document.fileWarnings;
    again.warnings = document.fileWarnings + again.warnings;
    return again;
}

Edited applyEdit(const Document& document, const Edit& edit, const Progress& progress) {
    return std::visit([&](const auto& each) { return carryOut(document, each, progress); }, edit);
}

bool isEdited(const Document& document) {
    const Model& source = *document.source;
    return !document.path.isEmpty() && isOnnxFormat(source) && !source.files.empty() &&
           source.files.front()->path() != document.path;
}

QString editedPath(const Document& document) {
    if (document.path.isEmpty() || isEdited(document))
        return document.path;
    const QFileInfo file(QDir::cleanPath(document.path));
    return file.dir().filePath((file.isDir() ? file.fileName() : file.completeBaseName()) + "-edited.onnx");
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
