// The commands that put models into the queue of conversions.
#include "ui/conversions/convert_commands.h"

#include "base/text.h"
#include "jobs/model_folder.h"
#include "run/data_set.h"
#include "ui/common/files.h"
#include "ui/compare/compare_page.h"
#include "ui/conversions/conversion_queue.h"
#include "ui/window/workspace.h"

#include <QDir>
#include <QPointer>

#include <algorithm>

namespace opscope {
namespace {

FileRequest requestInFront(const Workspace& workspace) {
    const ModelSession& session = *workspace.session();
    FileRequest request =
        workspace.conversions().settings().requestFor(session.path(), session.target(), session.choices());
    request.open = session.checkedSource().make;
    return request;
}

/// The result takes the front only from its own model, so that it interrupts no other work.
void convertAndShow(Workspace& workspace, FileRequest request) {
    const auto show = [&workspace, source = QPointer(workspace.session())](const ConversionQueue::Item& item) {
        if (!source || workspace.session() != source)
            return;
        const QString path = item.request.outputPath;
        openBesideSource(workspace, item.request);
        workspace.offer(fill(Text::tr("Saved %1: %2"), path, item.result.message),
                        {{Text::tr("Show in Folder"), [path] { showInFolder(path); }}});
    };
    workspace.conversions().add(std::move(request), show);
}

void convertInFront(Workspace& workspace) {
    convertAndShow(workspace, requestInFront(workspace));
}

void convertAs(Workspace& workspace) {
    FileRequest request = requestInFront(workspace);
    const QString usual = request.target.exporter->format;
    QStringList filters;
    for (const QString& format : convertedFormats())
        filters.insert(format == usual ? 0 : filters.size(), fill(Text::tr("%1 model (*.%1)"), format));
    request.outputPath = askWhereToSave(&workspace, Text::tr("Convert As"), request.outputPath, filters);
    if (request.outputPath.isEmpty())
        return;
    request.mayOverwrite = true; // The dialog has asked.
    if (const QString ending = QFileInfo(request.outputPath).suffix().toLower(); convertedFormats().contains(ending))
        request.target = targetToWrite(workspace.target(), ending);
    convertAndShow(workspace, std::move(request));
}

void convertOthers(Workspace& workspace) {
    workspace.convert(askForModels(&workspace, Text::tr("Convert Files")));
}

/// One that is a model itself opens, and one that is mostly pictures or arrays is data.
bool isFolderOfModels(const QString& path) {
    if (!QFileInfo(path).isDir())
        return false;
    const QStringList models = modelsInFolder(path, 1);
    return !models.isEmpty() && !models.contains(path) &&
           models.size() >= std::ranges::count_if(QDir(path).entryList(QDir::Files), hasDataEnding);
}

void offerToConvertFolder(Workspace& workspace, const QString& dropped) {
    const QString path = QDir::cleanPath(QDir::current().absoluteFilePath(dropped));
    std::vector<MessageBar::Offer> offers;
    for (const QString& format : convertedFormats()) {
        offers.push_back({fill(Text::tr("Convert Them to .%1"), format), [&workspace, path, format] {
                              workspace.conversions().setFormat(format);
                              workspace.convert({path});
                          }});
    }
    workspace.offer(fill(Text::tr("`%1` is a folder of models."), QFileInfo(path).fileName()), offers);
}

} // namespace

void editConversionOptions(Workspace& workspace) {
    ConversionQueue& queue = workspace.conversions();
    auto* dialog = new ConversionOptionsDialog(queue.settings(), &workspace);
    QObject::connect(dialog, &QDialog::accepted, &queue, [&queue, dialog] { queue.setSettings(dialog->settings()); });
    dialog->open();
}

void openBesideSource(Workspace& workspace, const FileRequest& request) {
    const auto full = [](const QString& path) { return QDir::cleanPath(QDir::current().absoluteFilePath(path)); };
    workspace.setTarget(request.target);
    openComparison(workspace, {{ModelSource{full(request.modelPath), choicesToShow(request), request.open},
                                ModelSource{full(request.outputPath)}}});
}

void addConvertCommands(Features& features) {
    using Needs = CommandFeature::Needs;
    features.commands.push_back({.text = Text::tr("&Convert"),
                                 .needs = Needs::File,
                                 .shortcut = Qt::CTRL | Qt::Key_R,
                                 .icon = "convert",
                                 .run = convertInFront});
    for (const QString& format : convertedFormats()) {
        features.commands.push_back({.text = fill(Text::tr("Convert to .%1"), format),
                                     .needs = Needs::File,
                                     .icon = "convert",
                                     .run = [format](Workspace& workspace) {
                                         workspace.conversions().setFormat(format);
                                         convertInFront(workspace);
                                     }});
    }
    features.commands.push_back({.text = Text::tr("Convert &As…"),
                                 .needs = Needs::File,
                                 .shortcut = Qt::CTRL | Qt::SHIFT | Qt::Key_R,
                                 .icon = "convert",
                                 .run = convertAs});
    features.commands.push_back(
        {.text = Text::tr("Convert Other &Files…"), .needs = Needs::Nothing, .run = convertOthers});
    features.commands.push_back({.text = Text::tr("Conversion Options…"),
                                 .needs = Needs::Nothing,
                                 .icon = "convert",
                                 .run = editConversionOptions});
    features.files.push_back({.accepts = isFolderOfModels, .open = offerToConvertFolder});
}

} // namespace opscope
