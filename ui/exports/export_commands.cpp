// The commands that write what is sent on: the report and the reproducer.
#include "base/text.h"
#include "jobs/exports.h"
#include "jobs/outputs.h"
#include "report/formats.h"
#include "ui/common/files.h"
#include "ui/session/model_session.h"
#include "ui/window/compound_page.h"
#include "ui/window/workspace.h"

namespace opscope {
namespace {

// Each takes its copy of the session's state first, since that may change while the dialog is open.

void saveReport(Workspace& workspace) {
    if (CompoundPage* compound = workspace.compoundPage()) {
        compound->exportReport();
        return;
    }
    const std::shared_ptr<const Document> document = workspace.session()->document();
    const std::shared_ptr<const Assessment> assessment = workspace.session()->assessment();
    const QStringList filters = reportFilters(report::supportFormats());
    const QString path =
        askWhereToSave(&workspace, Text::tr("Export Report"), pathBeside(document->path, "-report.html"), filters);
    if (path.isEmpty())
        return;
    workspace.saveInBackground(path, [=](const Progress& progress) {
        exportReport(path, document, {*assessment}, progress);
        return QStringList();
    });
}

void saveReproducer(Workspace& workspace, Weights weights) {
    const std::shared_ptr<const Document> document = workspace.session()->document();
    const std::vector<NodeRef> nodes = workspace.session()->selection().nodes;
    if (nodes.empty()) {
        workspace.fail(Text::tr("Select the nodes that the reproducer is to have."));
        return;
    }
    const QString path =
        askWhereToSave(&workspace, Text::tr("Export Reproducer"), pathBeside(document->path, "-reproducer.onnx"),
                       {Text::tr("ONNX model (*.onnx)")});
    if (!path.isEmpty())
        workspace.saveInBackground(path, [=](const Progress& progress) {
            Reproducer written = exportReproducer(path, *document, nodes, weights, beginOutput(), progress);
            if (!written.dataPath.isEmpty())
                written.notes << fill(Text::tr("Its weights are in %1."), written.dataPath);
            if (!written.kept.isEmpty())
                written.notes << Text::tr("These constants were kept as they are:") << written.kept.join("; ");
            return written.notes;
        });
}

} // namespace

void addExportCommands(Features& features) {
    using Command = CommandFeature;
    features.commands.push_back({.text = Text::tr("&Export Report…"),
                                 .menu = Command::Menu::Export,
                                 .needs = Command::Needs::Assessment,
                                 .shortcut = Qt::CTRL | Qt::Key_E,
                                 .icon = "report",
                                 .run = saveReport,
                                 .isPossible = [](const Workspace& workspace) {
                                     return !workspace.compoundPage() || workspace.compoundPage()->hasReport();
                                 }});
    for (const auto& [text, weights] :
         {std::pair(Text::tr("Export as a Reproducer with &Random Weights…"), Weights::Random),
          std::pair(Text::tr("Export as a Reproducer with Its &Own Weights…"), Weights::Original)}) {
        features.commands.push_back(
            {.text = text,
             .menu = Command::Menu::Selection,
             .needs = Command::Needs::Selection,
             .run = [chosen = weights](Workspace& workspace) { saveReproducer(workspace, chosen); }});
    }
}

} // namespace opscope
