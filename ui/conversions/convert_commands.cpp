// The commands that put models into the queue of conversions.
#include "base/text.h"
#include "targets/exporter.h"
#include "ui/common/files.h"
#include "ui/conversions/conversion_queue.h"
#include "ui/session/model_session.h"
#include "ui/window/workspace.h"

namespace opscope {
namespace {

FileRequest requestFor(const ModelSession& session) {
    return {session.path(), session.target(), session.choices(), outputPathBeside(session.path(), session.target())};
}

void convertAs(Workspace& workspace) {
    FileRequest request = requestFor(*workspace.session());
    const QString filter = fill(Text::tr("%1 model (*.%1)"), targetToWrite(request.target).exporter->format);
    request.outputPath = askWhereToSave(&workspace, Text::tr("Convert As"), request.outputPath, {filter});
    request.mayOverwrite = true; // The dialog has asked.
    if (!request.outputPath.isEmpty())
        workspace.conversions().add(request);
}

void convertOthers(Workspace& workspace) {
    workspace.convert(askForModels(&workspace, Text::tr("Convert Files")));
}

} // namespace

void addConvertCommands(Features& features) {
    features.commands.push_back(
        {.text = Text::tr("&Convert"),
         .needs = CommandFeature::Needs::File,
         .shortcut = Qt::CTRL | Qt::Key_R,
         .icon = "convert",
         .run = [](Workspace& workspace) { workspace.conversions().add(requestFor(*workspace.session())); }});
    features.commands.push_back({.text = Text::tr("Convert &As…"),
                                 .needs = CommandFeature::Needs::File,
                                 .shortcut = Qt::CTRL | Qt::SHIFT | Qt::Key_R,
                                 .run = convertAs});
    features.commands.push_back(
        {.text = Text::tr("Convert Other &Files…"), .needs = CommandFeature::Needs::Nothing, .run = convertOthers});
}

} // namespace opscope
