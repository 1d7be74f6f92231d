// `info`: what is in a model.
#include "base/text.h"
#include "jobs/open.h"
#include "options.h"
#include "report/formats.h"
#include "report/model_summary.h"

namespace opscope::cli {
namespace {

QStringList formats() {
    return {"text", "json"};
}

Exit run(const Arguments& arguments, const Progress& progress) {
    const QString format = readFormat(arguments, formats());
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
            .optionGroups = {modelArgument(), outputOptions(formats()), modelOptions()},
            .run = run};
}

} // namespace opscope::cli
