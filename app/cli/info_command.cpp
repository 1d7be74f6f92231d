// `info`: what is in a model.
#include "base/text.h"
#include "jobs/open.h"
#include "options.h"
#include "report/formats.h"
#include "report/model_summary.h"

namespace opscope::cli {
namespace {

QStringList infoFormats() {
    return {"text", "json"};
}

Exit runInfo(const Arguments& arguments, const Progress& progress) {
    const QString format = readFormat(arguments, infoFormats());
    // Not openModel, since the notes are part of this result.
    const auto document = openDocument(arguments.value("MODEL"), readModelOptions(arguments), progress);
    printWarnings(*document);
    writeOutput(arguments, format,
                format == "json" ? report::infoJson(*document)
                                 : report::writerOf(format).write(report::infoReport(*document)),
                beginOutput(*document));
    return Exit::Good;
}

} // namespace

Command infoCommand() {
    return {.name = "info",
            .summary = Text::tr("Show a model's inputs, outputs, operators and cost"),
            .optionGroups = {modelArgument(), outputOptions(infoFormats()), modelOptions()},
            .run = runInfo};
}

} // namespace opscope::cli
