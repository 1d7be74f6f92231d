// `draw`: the coloured graph as a picture, or its coordinates.
#include "base/text.h"
#include "console.h"
#include "options.h"
#include "render/picture.h"
#include "targets/assessment.h"

namespace opscope::cli {
namespace {

QStringList drawFormats() {
    return {"svg", "png", "pdf", "json"};
}

Options pictureOptions() {
    Options options = outputOptions(drawFormats());
    for (Option& option : options) {
        if (option.name == "-o") {
            option.help = Text::tr("The file to write");
            option.isRequired = true;
        }
    }
    options.push_back({.name = "--flat", .help = Text::tr("Draw every node, with no groups or frames")});
    options.push_back({.name = "--horizontal", .help = Text::tr("Lay the graph out from left to right")});
    options.push_back({.name = "--dark", .help = Text::tr("Use the dark colours")});
    return options;
}

Exit runDraw(const Arguments& arguments, const Progress& progress) {
    const QString format = readFormat(arguments, drawFormats());
    const Target target = readTarget(arguments);
    const auto document = openModel(arguments, progress);
    const QString path = arguments.value("-o");
    OutputTransaction output = beginOutput(*document);
    addInputs(output, target);
    output.expect({path, format});

    const Picture picture(*document, assess(*document, target, readExportOptions(arguments), progress),
                          {.isFlat = arguments.has("--flat"),
                           .isHorizontal = arguments.has("--horizontal"),
                           .isDark = arguments.has("--dark")},
                          progress);
    if (const QString note = picture.save(path, format, progress, std::move(output)); !note.isEmpty())
        printNote(note);
    return Exit::Good;
}

} // namespace

Command drawCommand() {
    return {.name = "draw",
            .summary = Text::tr("Draw the graph, coloured by what a target makes of each node"),
            .optionGroups = {modelArgument(), pictureOptions(), targetOption(), modelOptions(), conversionOptions()},
            .run = runDraw,
            .paints = [](const Arguments&) { return true; }};
}

} // namespace opscope::cli
