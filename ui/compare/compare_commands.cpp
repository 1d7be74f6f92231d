#include "ui/compare/compare_commands.h"

#include "base/error.h"
#include "jobs/convert.h"
#include "jobs/convert_file.h"
#include "jobs/fix.h"
#include "jobs/open.h"
#include "ui/common/files.h"
#include "ui/compare/compare_dialog.h"
#include "ui/compare/compare_page.h"
#include "ui/window/model_page.h"
#include "ui/window/workspace.h"

#include <QTemporaryDir>

namespace opscope {
namespace {

ComparePage* comparisonInFront(const Workspace& workspace) {
    return qobject_cast<ComparePage*>(workspace.compoundPage());
}

/// Those in front come first, and then the other tabs from right to left, as the newest is the likeliest.
std::vector<ModelSource> openModels(const Workspace& workspace) {
    std::vector<ModelPage*> pages = workspace.modelTabs();
    std::ranges::reverse(pages);
    const CompoundPage* compound = workspace.compoundPage();
    const std::vector<ModelPage*> front = compound ? compound->modelPages() : std::vector{workspace.page()};
    pages.insert(pages.begin(), front.begin(), front.end());
    std::vector<ModelSource> sources;
    for (const ModelPage* page : pages) {
        if (page && (page->session().path().isEmpty() ||
                     std::ranges::find(sources, page->session().path(), &ModelSource::path) == sources.end()))
            sources.push_back(page->session().source());
    }
    return sources;
}

void askWhatToCompare(Workspace& workspace) {
    auto* dialog = new CompareDialog(openModels(workspace), &workspace);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(dialog, &QDialog::accepted, &workspace,
                     [&workspace, dialog] { openComparison(workspace, {dialog->sources()}); });
    dialog->open();
}

} // namespace

void compareFiles(Workspace& workspace, const QString& pathA, const ModelChoices& choicesA, const QString& pathB) {
    const auto full = [](const QString& path) { return QDir::cleanPath(QDir::current().absoluteFilePath(path)); };
    openComparison(workspace, {{ModelSource{full(pathA), choicesA}, ModelSource{full(pathB)}}});
}

void compareWithDiscarded(Workspace& workspace, const FileRequest& request) {
    const auto convert = [request, folder = std::make_shared<QTemporaryDir>()](const Progress& progress) {
        if (!folder->isValid())
            throw Error(Text::tr("Cannot make a temporary folder: %1"), folder->errorString());
        const QString path = folder->filePath(QFileInfo(request.outputPath).fileName());
        const auto [model, options] = openToConvert(request, progress);
        const Conversion conversion = convertDocument(
            *model, {.outputPath = path, .target = request.target, .options = options, .verify = false}, progress);
        if (conversion.outcome != Conversion::Outcome::Written)
            throw Error("%1", failureLines(*model, conversion).join('\n'));
        return openDocument(path, {}, progress);
    };
    openComparison(workspace, {{ModelSource{request.modelPath, choicesToShow(request), request.open},
                                ModelSource{.make = convert, .nominalPath = request.outputPath}}});
}

void compareWithFix(Workspace& workspace, const std::shared_ptr<const FixPlan>& plan) {
    const QString& path = plan->original->path;
    ModelSource original = sourceOf(plan->original, path);
    original.path = path;
    openComparison(workspace, {{original, sourceOf(plan->fixed, pathBeside(path, "-fixed.onnx"))}, plan->map});
}

void addCompareCommands(Features& features) {
    using Command = CommandFeature;
    features.commands.push_back({.text = Text::tr("Co&mpare…"),
                                 .needs = Command::Needs::Nothing,
                                 .shortcut = Qt::CTRL | Qt::SHIFT | Qt::Key_C,
                                 .icon = "compare",
                                 .run = askWhatToCompare});
    const auto add = [&](Command command, auto act, auto isPossible) {
        command.needs = Command::Needs::Nothing;
        command.run = [act](Workspace& workspace) { act(*comparisonInFront(workspace)); };
        command.isPossible = [isPossible](const Workspace& workspace) {
            const ComparePage* page = comparisonInFront(workspace);
            return page && isPossible(*page);
        };
        features.commands.push_back(std::move(command));
    };
    add(
        {.text = Text::tr("Show Where They Di&verge"), .shortcut = Qt::Key_F7},
        [](ComparePage& page) { page.showFirst(); },
        [](const ComparePage& page) { return page.index() && page.index()->comparison->first; });
    add(
        {.text = Text::tr("Export a Reproducer of the &Difference…"), .menu = Command::Menu::Export},
        [](ComparePage& page) { page.exportReproducer(); },
        [](const ComparePage& page) { return page.hasReproducer(); });
}

} // namespace opscope
