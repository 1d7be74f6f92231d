// Asking the chosen target's runtime about the model in front.
#include "ui/ask/runtimes_dialog.h"
#include "ui/session/model_session.h"
#include "ui/window/workspace.h"

namespace opscope {
namespace {

/// Returns why not, if the runtime is not installed.
QString startAsking(Workspace& workspace) {
    try {
        if (ModelSession* session = workspace.session())
            session->ask(installationFor(session->target()));
    } catch (const MissingRuntime& missing) {
        return missing.message();
    } catch (const Error& error) {
        workspace.fail(error.message());
    }
    return {};
}

void askOrOfferRuntimes(Workspace& workspace) {
    const QString missing = startAsking(workspace);
    if (missing.isEmpty())
        return;
    auto* dialog = new RuntimesDialog(&workspace, missing + ' ' + Text::tr("Then add its folder here."));
    QObject::connect(dialog, &RuntimesDialog::folderAdded, &workspace, [&workspace, dialog] {
        if (startAsking(workspace).isEmpty())
            dialog->accept();
    });
    dialog->open();
}

} // namespace

void addAskCommands(Features& features) {
    features.commands.push_back({.text = Text::tr("Ask the R&untime"),
                                 .needs = CommandFeature::Needs::Assessment,
                                 .shortcut = Qt::CTRL | Qt::SHIFT | Qt::Key_T,
                                 .icon = "ask",
                                 .run = askOrOfferRuntimes});
    features.commands.push_back({.text = Text::tr("&Runtimes…"),
                                 .menu = CommandFeature::Menu::Tools,
                                 .needs = CommandFeature::Needs::Nothing,
                                 .run = [](Workspace& workspace) { (new RuntimesDialog(&workspace))->open(); }});
}

} // namespace opscope
