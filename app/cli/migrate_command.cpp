// `migrate`: upgrades TensorFlow 0.x scripts to 1.0.
#include "base/error.h"
#include "command.h"
#include "console.h"
#include "jobs/migrate.h"

#include <algorithm>

namespace opscope::cli {
namespace {

MigrateRequest::Mode readMode(const Arguments& arguments) {
    using Mode = MigrateRequest::Mode;
    const bool hasOutput = !arguments.value("-o").isEmpty();
    if (hasOutput && arguments.has("--in-place"))
        throw Error(Text::tr("Give either -o or --in-place, not both."));
    if (arguments.has("--dry-run"))
        return Mode::DryRun;
    if (!hasOutput && !arguments.has("--in-place"))
        throw Error(Text::tr("Say where the result goes with -o, or give --in-place or --dry-run."));
    return hasOutput ? Mode::Copy : Mode::InPlace;
}

Exit runMigrate(const Arguments& arguments, const Progress& progress) {
    const MigrateRequest request{.input = arguments.value("INPUT"),
                                 .mode = readMode(arguments),
                                 .output = arguments.value("-o"),
                                 .reportPath = arguments.value("--report"),
                                 .overwrites = arguments.has("--overwrite")};
    const report::ChangeReport result = migrateScripts(request, progress);
    printResult(report::writeChangeReport(result, "text"));
    if (request.mode == MigrateRequest::Mode::Copy)
        printLine(fill(Text::tr("Wrote %1."), request.output));
    return std::ranges::any_of(result.changes, &Change::needsPerson) ? Exit::Finding : Exit::Good;
}

bool migratePaints(const Arguments& arguments) {
    return arguments.value("--report").endsWith(".pdf", Qt::CaseInsensitive);
}

} // namespace

Command migrateCommand() {
    const Options own = {
        {.name = "INPUT", .help = Text::tr("A Python script or notebook, or a folder of them"), .isRequired = true},
        {.name = "-o", .valueName = "OUT", .help = Text::tr("The file or folder to write")},
        {.name = "--overwrite", .help = Text::tr("Replace the files in OUT that differ, edited ones too")},
        {.name = "--in-place", .help = Text::tr("Overwrite the scripts instead")},
        {.name = "--dry-run", .help = Text::tr("Show the changes, and write no script")},
        {.name = "--report",
         .valueName = "FILE",
         .help = Text::tr("Save the changes too, as .txt, .md, .html, .pdf or .json")}};
    return {.name = "migrate",
            .summary = Text::tr("Upgrade Python scripts from TensorFlow 0.x to 1.0"),
            .optionGroups = {own},
            .run = runMigrate,
            .paints = migratePaints};
}

} // namespace opscope::cli
