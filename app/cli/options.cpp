#include "options.h"

#include "base/error.h"
#include "console.h"
#include "formats/known_targets.h"
#include "jobs/open.h"
#include "report/formats.h"

#include <QFileInfo>

namespace opscope::cli {

Options modelArgument() {
    return {{.name = "MODEL", .help = Text::tr("The model's file"), .isRequired = true}};
}

void printWarnings(const Document& document) {
    for (const QString& warning : document.warnings)
        printWarning(QFileInfo(document.path).fileName() + ": " + warning);
}

std::shared_ptr<const Document> openModel(const QString& path, const ModelOptions& options, const Progress& progress) {
    std::shared_ptr<const Document> document = openDocument(path, options, progress);
    printWarnings(*document);
    for (const QString& note : document->notes)
        printNote(QFileInfo(path).fileName() + ": " + note);
    return document;
}

std::shared_ptr<const Document> openModel(const Arguments& arguments, const Progress& progress) {
    return openModel(arguments.value("MODEL"), readModelOptions(arguments), progress);
}

Options targetOption() {
    return {{.name = "--target",
             .valueName = "ID",
             .help = fill(Text::tr("One of those that `targets` lists; %1 unless given"), defaultTargetId)}};
}

Target readTarget(const Arguments& arguments) {
    return findTarget(arguments.value("--target", defaultTargetId));
}

Options outputOptions(const QStringList& formats) {
    return {{.name = "--format",
             .valueName = formats.join('|').toStdString(),
             .help = fill(Text::tr("Unless given, the ending of -o decides, or else it is %1"), formats.front())},
            {.name = "-o", .valueName = "FILE", .help = Text::tr("Write to this file instead of standard output")}};
}

QString readFormat(const Arguments& arguments, const QStringList& formats) {
    if (arguments.has("--format")) {
        const QString given = arguments.value("--format");
        QString format = given.trimmed().toLower();
        if (!formats.contains(format))
            throw Error(Text::tr("There is no format `%1` here. Choose from: %2."), given, formats.join(", "));
        return format;
    }
    return arguments.has("-o") ? report::formatOfPath(arguments.value("-o"), formats) : formats.front();
}

void writeOutput(const Arguments& arguments, const QString& format, const QByteArray& content,
                 OutputTransaction output) {
    if (!arguments.has("-o")) {
        printResult(content);
        return;
    }
    output.write({arguments.value("-o"), format}, content);
    output.commit();
}

} // namespace opscope::cli
