#include "ui/edit/saving.h"

#include "base/data_file.h"
#include "jobs/editing/revision.h"
#include "ui/common/files.h"
#include "ui/window/model_page.h"
#include "ui/window/workspace.h"

#include <QAbstractButton>
#include <QMessageBox>
#include <QPointer>

#include <algorithm>

namespace opscope {
namespace {

/// Null if the model is to be read from its new file: it was of another format, or its weights have been replaced.
std::shared_ptr<const Revision> underNewName(const Revision& revision, const QString& path) {
    const Model& source = *revision.document->source;
    if (source.format.name != FormatFacts().name || std::ranges::any_of(source.files, &DataFile::hasChanged))
        return nullptr;
    auto document = std::make_shared<Document>(*revision.document);
    document->path = path;
    Revision named = revision;
    if (!named.checks.empty() && named.checks.back().after == revision.document)
        named.checks.back().after = document;
    named.document = std::move(document);
    return freedInBackground(std::make_shared<const Revision>(std::move(named)));
}

void writeRevision(Workspace& workspace, ModelSession& session, const QString& path,
                   const std::function<void()>& then) {
    const auto named = std::make_shared<std::shared_ptr<const Revision>>();
    const auto write = [revision = session.revision(), path, named](const Progress& progress) {
        const SavedFix saved = saveRevision(*revision, path, progress);
        if (!saved.failure.isEmpty())
            throw Error("%1", saved.failure);
        *named = underNewName(*revision, path);
        QStringList notes(fill(revision->hasNewMeaning
                                   ? Text::tr("Some edits change what it computes. The others, and the file: %1.")
                                   : Text::tr("Against the original: %1."),
                               saved.verification.message));
        if (!saved.dataPath.isEmpty())
            notes << fill(Text::tr("Its weights are in %1."), saved.dataPath);
        return notes + saved.warnings;
    };
    const auto done = [session = QPointer(&session), revision = session.revision(), path, named, then] {
        if (session)
            session->noteSaved(path, revision, *named);
        if (then)
            then();
    };
    workspace.saveInBackground(path, write, {.saved = done});
}

QMessageBox::StandardButton askAboutEdits(QWidget* parent, const QString& question,
                                          QMessageBox::StandardButtons buttons) {
    QMessageBox box(QMessageBox::Warning, Text::tr("Unsaved Edits"), question, buttons, parent);
    box.setTextFormat(Qt::PlainText);
    box.setDefaultButton(buttons.testFlag(QMessageBox::Save) ? QMessageBox::Save : QMessageBox::Cancel);
    box.button(QMessageBox::Discard)->setText(Text::tr("&Discard"));
    return static_cast<QMessageBox::StandardButton>(box.exec());
}

} // namespace

void saveModel(Workspace& workspace, ModelSession& session, const std::function<void()>& then) {
    if (session.hasBeenSaved())
        writeRevision(workspace, session, session.path(), then);
    else
        saveModelAs(workspace, session, then);
}

void saveModelAs(Workspace& workspace, ModelSession& session, const std::function<void()>& then) {
    const QString suggested = session.hasBeenSaved() ? session.path() : rewrite::editedPath(*session.document());
    const QString path = askWhereToSave(&workspace, Text::tr("Save As"), suggested, {Text::tr("ONNX model (*.onnx)")});
    if (!path.isEmpty())
        writeRevision(workspace, session, path, then);
}

bool mayDiscard(Workspace& workspace, ModelSession& session, const std::function<void()>& again) {
    if (!session.isModified())
        return true;
    const auto answer = askAboutEdits(&workspace, fill(Text::tr("Save your edits to %1?"), session.name()),
                                      QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel);
    if (answer == QMessageBox::Save)
        saveModel(workspace, session, again);
    return answer == QMessageBox::Discard;
}

bool mayQuit(Workspace& workspace) {
    return std::ranges::all_of(workspace.modelTabs(), [&](const ModelPage* page) {
        return !page->session().hasUnsavedEdits() ||
               mayDiscard(workspace, page->session(), [&workspace] { workspace.window()->close(); });
    });
}

void reloadModel(ModelSession& session, QWidget* parent) {
    const QString question = fill(Text::tr("Reloading %1 discards your edits to it."), session.name());
    if (!session.hasUnsavedEdits() ||
        askAboutEdits(parent, question, QMessageBox::Discard | QMessageBox::Cancel) == QMessageBox::Discard)
        session.reload();
}

} // namespace opscope
