// `info`: what is in a model.
#include "base/text.h"
#include "jobs/open.h"
#include "options.h"
#include "report/formats.h"
#include "report/model_summary.h"
#include "report/value_list.h"

namespace opscope::cli {
namespace {

QStringList infoFormats() {
    return {"text", "json"};
}

Exit runInfo(const Arguments& arguments, const Progress& progress) {
    const QString format = readFormat(arguments, infoFormats());
    // Not openModel, since the notes are part of this result.
    auto document = openDocument(arguments.value("MODEL"), readModelOptions(arguments), progress);
    const bool listsValues = arguments.has("--values");
    if (listsValues)
        document = withOpenBatch(document, progress);
    printWarnings(*document);
    const auto text = [&] {
        report::Report info = report::infoReport(*document);
        if (listsValues)
            report::addValueTables(info, *document);
        return report::writerOf(format).write(info);
    };
    writeOutput(arguments, format, format == "json" ? report::infoJson(*document, listsValues) : text(),
                beginOutput(*document));
    return Exit::Good;
}

} // namespace

Command infoCommand() {
    const Options own = {
        {.name = "--values",
         .help = Text::tr("List the type and shape of each computed value, with the batch left open")}};
    return {.name = "info",
            .summary = Text::tr("Show a model's inputs, outputs, operators and cost"),
            .optionGroups = {modelArgument(), own, outputOptions(infoFormats()), modelOptions()},
            .run = runInfo};
}

} // namespace opscope::cli
