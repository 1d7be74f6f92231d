// `runtimes`: the installations that `check --ask` can put a model to.
#include "base/printable_json.h"
#include "console.h"
#include "options.h"
#include "report/formats.h"
#include "targets/ask/installations.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <algorithm>

namespace opscope::cli {
namespace {

QStringList runtimesFormats() {
    return {"text", "json"};
}

QByteArray runtimesJson(const std::vector<Installation>& installations) {
    const auto orNull = [](const QString& text) { return text.isEmpty() ? QJsonValue() : text; };
    QJsonArray array;
    for (const Installation& installation : installations) {
        array.append(QJsonObject{{"target", installation.runtime->targetId},
                                 {"package", installation.runtime->package},
                                 {"version", orNull(installation.version)},
                                 {"folder", orNull(installation.folder)},
                                 {"found_by", foundByKey(installation.foundBy)}});
    }
    return printableJson(QJsonDocument(array));
}

QByteArray runtimesText(const std::vector<Installation>& installations) {
    using namespace report;
    Table table{.columns = {{Text::tr("Target")}, {Text::tr("Runtime")}, {Text::tr("Version")}, {Text::tr("Folder")}}};
    for (const Installation& installation : installations)
        table.rows.push_back({code(answeredTarget(installation)), plain(installation.runtime->package),
                              plain(installation.version), plain(placeText(installation))});
    Report report{.blocks = {table}};
    // As facts they would be wrapped, and a command has to stay on one line.
    QByteArray commands;
    for (const AskableRuntime* runtime : missingRuntimes(installations))
        commands += "  " + installCommand(*runtime).toUtf8() + '\n';
    if (!commands.isEmpty())
        report.add(Paragraph{
            prose(Text::tr("To ask another, install it, and then give its folder to `opscope-cli runtimes --add`:"))});
    return writerOf("text").write(report) + commands;
}

Exit runRuntimes(const Arguments& arguments, const Progress&) {
    const QString format = readFormat(arguments, runtimesFormats());
    std::ranges::for_each(arguments.values("--remove"), removeRuntimeFolder);
    std::ranges::for_each(arguments.values("--add"), addRuntimeFolder);
    for (const QString& folder : addedRuntimeFolders()) {
        if (installationsIn(folder).empty())
            printWarning(fill(Text::tr("%1 holds no runtime any more. `--remove` forgets it."), folder));
    }
    const std::vector<Installation> installations = findInstallations();
    writeOutput(arguments, format, format == "json" ? runtimesJson(installations) : runtimesText(installations),
                beginOutput());
    return Exit::Good;
}

} // namespace

Command runtimesCommand() {
    const Options own = {{.name = "--add",
                          .valueName = "FOLDER",
                          .help = Text::tr("Remember a Python environment or a folder of libraries; repeatable"),
                          .isRepeatable = true},
                         {.name = "--remove",
                          .valueName = "FOLDER",
                          .help = Text::tr("Forget a folder that was added; repeatable"),
                          .isRepeatable = true}};
    return {.name = "runtimes",
            .summary = Text::tr("List and add the installed runtimes that can be asked about a model"),
            .optionGroups = {own, outputOptions(runtimesFormats())},
            .run = runRuntimes};
}

} // namespace opscope::cli
