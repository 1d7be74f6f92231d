// The commands that quantize and save, and what a drop of data on the window leads to.
#include "base/text.h"
#include "jobs/open.h"
#include "ui/quantize/quantized_page.h"
#include "ui/run/run_commands.h"
#include "ui/window/workspace.h"

#include <QDir>

namespace opscope {
namespace {

QuantizedPage* quantizedInFront(const Workspace& workspace) {
    return qobject_cast<QuantizedPage*>(workspace.compoundPage());
}

void quantizeModelInFront(Workspace& workspace, const QString& dataPath) {
    if (QuantizedPage* page = quantizedInFront(workspace)) {
        page->quantizeAgain(dataPath);
        return;
    }
    const ModelSession& session = *workspace.session();
    askToQuantize(workspace, session.source(), withBatchOne(session.document()),
                  {.target = workspace.target(), .data = {.path = dataPath}, .options = session.choices().convert},
                  selectedNames(session));
}

void takeData(Workspace& workspace, const QString& dropped) {
    const QString path = QDir::cleanPath(QDir::current().absoluteFilePath(dropped));
    const QString name = QFileInfo(path).fileName();
    if (auto* page = qobject_cast<ComparePage*>(workspace.compoundPage())) {
        page->chooseData(path);
        return;
    }
    // The model may still be opening, and another may be in front by the time of the answer.
    const auto onModel = [&workspace, path, name](void (*use)(Workspace&, const QString&)) {
        return [&workspace, path, name, use] {
            if (workspace.session() && workspace.session()->document())
                use(workspace, path);
            else
                workspace.fail(fill(Text::tr("`%1` is data. Open a model first, and then drop it again."), name));
        };
    };
    if (!workspace.session()) {
        onModel(quantizeModelInFront)();
        return;
    }
    workspace.offer(
        fill(Text::tr("What is the model to do with the data in `%1`?"), name),
        {{Text::tr("Quantize on It…"), onModel(quantizeModelInFront)}, {Text::tr("Run on It…"), onModel(runOnData)}});
}

} // namespace

void addQuantizeCommands(Features& features) {
    features.commands.push_back({.text = Text::tr("&Quantize…"),
                                 .shortcut = Qt::CTRL | Qt::Key_B,
                                 .icon = "quantize",
                                 .run = [](Workspace& workspace) { quantizeModelInFront(workspace, {}); }});
    features.commands.push_back({.text = Text::tr("Sa&ve the Quantized Model…"),
                                 .menu = CommandFeature::Menu::Export,
                                 .needs = CommandFeature::Needs::Nothing,
                                 .shortcut = QKeySequence::Save,
                                 .run = [](Workspace& workspace) { quantizedInFront(workspace)->save(); },
                                 .isPossible =
                                     [](const Workspace& workspace) {
                                         const QuantizedPage* page = quantizedInFront(workspace);
                                         return page && page->canSave();
                                     }});
    features.files.push_back({.accepts = looksLikeData, .open = takeData});
}

} // namespace opscope
