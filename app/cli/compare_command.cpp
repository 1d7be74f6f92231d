// `compare`: what differs between two models, and the node at which their numbers part.
#include "base/error.h"
#include "checked_output.h"
#include "console.h"
#include "data_options.h"
#include "jobs/compare.h"
#include "jobs/open.h"
#include "options.h"
#include "report/comparison_report.h"
#include "report/formats.h"

#include <algorithm>

namespace opscope::cli {
namespace {

bool comparisonPaints(const Arguments& arguments) {
    return readFormat(arguments, report::resultFormats()) == "pdf" || paintsReport(arguments);
}

/// B may have other names, another layout, or have been made with the options already. It takes those that it can.
std::shared_ptr<const Document> openSecond(const QString& path, ModelOptions options, const Progress& progress) {
    options.dropsAbsentNames = true;
    options.sideFiles.clear();
    // A converted file has its sizes, and may have them in another order.
    ModelOptions withoutSizes = options;
    withoutSizes.inputShapes.clear();
    std::shared_ptr<const Document> document = openModel(path, withoutSizes, progress);
    const Graph& graph = document->working.main();
    std::erase_if(options.inputShapes, [&](const InputShape& shape) {
        return shape.name.empty() ||
               std::ranges::any_of(graph.inputs, [&](ValueId input) { return graph.values[input].name == shape.name; });
    });
    return options.inputShapes.empty() ? document : reopenDocument(*document, options, progress);
}

Exit runCompare(const Arguments& arguments, const Progress& progress) {
    const QString format = readFormat(arguments, report::resultFormats());
    const CompareRequest request{.data = readDataOptions(arguments),
                                 .channelsLast = mismatchContext(readExportOptions(arguments)).channelsLast};
    const Reports reports(arguments);
    const ModelOptions options = readModelOptions(arguments);
    auto a = openModel(arguments.value("A"), options, progress);
    auto b = openSecond(arguments.value("B"), options, progress);
    OutputTransaction output = beginOutput(*a);
    addInputs(output, *b);
    std::optional<DataSet> data;
    if (!request.data.path.isEmpty()) {
        a = withInputsOfData(a, request.data, progress);
        b = withInputsOfData(b, request.data, progress);
        for (const QString& file : data.emplace(*a, request.data, progress).files())
            output.addInput(file);
    }
    if (arguments.has("-o"))
        output.expect({arguments.value("-o"), format});
    if (arguments.has("--reproducer"))
        output.expect({arguments.value("--reproducer"), "onnx"});
    reports.expect(output);

    const ModelComparison comparison = compareOn(data ? &*data : nullptr, a, b, request, progress);
    QStringList parts;
    if (arguments.has("--reproducer") && comparison.part)
        parts = stageFaultyPart(arguments.value("--reproducer"), comparison, output, progress);
    const auto contentIn = [&](const QString& each) { return report::writeComparisonReport(*a, *b, comparison, each); };
    reports.write(output, contentIn);
    const QByteArray content = contentIn(format);
    if (arguments.has("-o"))
        output.write({arguments.value("-o"), format}, content);
    output.commit();
    if (arguments.has("-o"))
        printLine(comparison.message);
    else
        printResult(content);
    if (arguments.has("--reproducer"))
        printNote(parts.isEmpty()
                      ? Text::tr("No node was found at fault by running the models, so there is no reproducer.")
                      : fill(Text::tr("The reproducer is in %1."), parts.join(", ")));
    using enum ModelComparison::Outcome;
    return comparison.outcome == Same ? Exit::Good : comparison.outcome == Different ? Exit::Finding : Exit::NotChecked;
}

} // namespace

Command compareCommand() {
    const Options own = {
        {.name = "A", .help = Text::tr("The reference; the data and the model options are for it"), .isRequired = true},
        {.name = "B", .help = Text::tr("The model to compare with it, of any format"), .isRequired = true},
        {.name = "--reproducer",
         .valueName = "OUT.onnx",
         .help = Text::tr("Also write the node at fault as a small model, with its real inputs")}};
    Options layouts = conversionOptions();
    std::erase_if(layouts, [](const Option& option) { return option.valueName.empty(); });
    return {.name = "compare",
            .summary = Text::tr("Compare two models, and name the node at which they part"),
            .optionGroups = {own, dataOptions(), modelOptions(), layouts, outputOptions(report::resultFormats()),
                             reportOption()},
            .run = runCompare,
            .paints = comparisonPaints,
            .showsProgress = true};
}

} // namespace opscope::cli
