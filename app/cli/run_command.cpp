// `run`: a model's outputs, or any of its values, as an .npz file.
#include "console.h"
#include "data_options.h"
#include "jobs/run.h"
#include "options.h"

namespace opscope::cli {
namespace {

Exit runRun(const Arguments& arguments, const Progress& progress) {
    const DataOptions data = readDataOptions(arguments);
    const QString path = arguments.value("-o");
    const SavedRun saved = runToFile(openModel(arguments, progress), data, path, progress);
    printDataNotes(saved.data);
    for (const QString& warning : saved.warnings)
        printWarning(warning);
    printLine(fill(Text::tr("Wrote %1. Samples: %2."), path, saved.data.itemCount()));
    for (const SavedArray& array : saved.arrays) {
        const QString type = ValueType::tensor(array.type, array.dims).text().c_str();
        printLine("  " + (array.isRagged
                              ? fill(Text::tr("%1/0 %2, %1/1 and so on: the samples differ in shape"), array.name, type)
                              : fill("%1 %2", array.name, type)));
    }
    return Exit::Good;
}

} // namespace

Command runCommand() {
    const Options own = {
        {.name = "-o", .valueName = "OUT.npz", .help = Text::tr("The file to write"), .isRequired = true}};
    return {.name = "run",
            .summary = Text::tr("Run a model on data, and save its outputs or any other values"),
            .optionGroups = {modelArgument(), own, dataOptions(), modelOptions()},
            .run = runRun,
            .showsProgress = true};
}

} // namespace opscope::cli
