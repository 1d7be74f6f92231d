// `matrix`: what a target makes of each operator at each opset.
#include "base/error.h"
#include "options.h"
#include "report/matrix_writers.h"

namespace opscope::cli {
namespace {

int64_t readLastOpset(const Arguments& arguments) {
    const int opset = arguments.value("--opset").toInt();
    if (arguments.has("--opset") && opset < 1)
        throw Error(Text::tr("--opset takes a whole number above 0, not `%1`."), arguments.value("--opset"));
    return opset;
}

Exit runMatrix(const Arguments& arguments, const Progress& progress) {
    const QString format = readFormat(arguments, report::matrixFormats());
    const Target target = readTarget(arguments);
    OutputTransaction output = beginOutput();
    addInputs(output, target);
    Matrix matrix = makeMatrix(target, readLastOpset(arguments),
                               arguments.has("--contrib") ? SchemaSet::WithContrib : SchemaSet::Onnx);
    if (arguments.has("--model")) {
        const auto document = openModel(arguments.value("--model"), readModelOptions(arguments), progress);
        addInputs(output, *document);
        markModel(matrix, *document, progress);
        std::erase_if(matrix.rows, [](const MatrixRow& row) { return row.nodes.empty(); });
    }
    writeOutput(arguments, format, report::writeMatrix(matrix, format), std::move(output));
    return Exit::Good;
}

} // namespace

Command matrixCommand() {
    const Options own = {{"--model", "MODEL", Text::tr("Only this model's operators, counted at its opset")},
                         {"--opset", "N", Text::tr("The matrix as it stood at this opset")},
                         {.name = "--contrib", .help = Text::tr("Add the operators that ONNX Runtime defines")}};
    return {.name = "matrix",
            .summary = Text::tr("Write the table of operators by opsets for a target"),
            .optionGroups = {targetOption(), own, modelOptions(), outputOptions(report::matrixFormats())},
            .run = runMatrix};
}

} // namespace opscope::cli
