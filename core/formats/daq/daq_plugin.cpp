// daq as a format: its options, and a target with an exporter for each API level.
#include "formats/daq/daq_model.h"
#include "formats/daq/daq_reader.h"
#include "formats/daq/daq_target.h"
#include "formats/daq/daq_writer.h"
#include "formats/daq/lowering/operators.h"
#include "formats/daq/quantization_table.h"
#include "formats/daq/runnable_program.h"
#include "formats/export_options.h"
#include "quantize/scheme.h"

namespace opscope {
namespace {

std::vector<FormatOption> daqOptions() {
    return {{.name = "table",
             .kind = FormatOption::Kind::SideFile,
             .help = Text::tr("The scales of a model with uint8 weights, in the table format of DNNLibrary"),
             .label = Text::tr("Table of scales"),
             .amend = [](SourceModel& source, const QString& path) {
                 applyQuantizationTable(source, daq::readQuantizationTable(path));
             }}};
}

ConvertOptions convertOptions(const ExportOptions& given) {
    return {.channelsLast = channelsLastOf(given), .dequantize = given.contains(floatOption)};
}

LoweredModel loweredModel(const Document& document, int api, Lowering lowering) {
    LoweredModel lowered{daqJudgement(document, api, lowering)};
    if (!lowering.succeeded())
        return lowered;
    const auto program = std::make_shared<const daq::Program>(std::move(lowering.program));
    const int minimumApi = daq::minimumApi(*program).value_or(api);
    lowered.summary = {.layers = std::ssize(program->layers),
                       .macs = daq::countMacs(*program),
                       .inputs = std::move(lowering.inputs),
                       .outputs = std::move(lowering.outputs),
                       .requirement = fill(Text::tr("runs from API level %1"), minimumApi),
                       .facts = {{"minimum_api", minimumApi}}};
    if (program->inputs.size() > 1 || program->outputs.size() > 1)
        lowered.summary.warnings << fill(
            Text::tr("DNNLibrary's Java binding feeds one input and returns only the first output, so load this "
                     "file from C++. Inputs: %1. Outputs: %2."),
            program->inputs.size(), program->outputs.size());
    lowered.write = [program](QFileDevice& file, const Progress& progress) {
        return daq::writeProgram(*program, file, progress);
    };
    return lowered;
}

ExportedFile exportedFile(const std::shared_ptr<const DataFile>& data, int api) {
    const auto file = std::make_shared<const daq::ProgramFile>(daq::readProgram(data));
    const auto faultsAt = [&](int level) {
        QStringList texts;
        for (const daq::Violation& violation : file->violations(level))
            texts << daq::violationText(file->program, violation);
        return texts;
    };
    return {faultsAt(api), faultsAt(daq::lastDistinctApi),
            [file](const Document& model, const ExportOptions& given, const VerifyOptions& options,
                   const Progress& progress) {
                return verifyProgram(model, file->program, options, convertOptions(given).channelsLast, progress);
            }};
}

std::optional<LoweringSupport> supportAt(int api, std::string_view op) {
    const convert::Operator* lowering = convert::findOperator(op);
    if (!lowering)
        return std::nullopt;
    if (lowering->minimumApi > api)
        return LoweringSupport{Status::Unsupported};
    if (!lowering->limits)
        return LoweringSupport();
    return LoweringSupport{Status::Partial, fill(Text::tr(lowering->limits), meansText(Means::Float))};
}

/// The rules Q1 to Q5 of docs/daq-rules.md. A global average may change its grid, as a depthwise convolution.
std::shared_ptr<const quantize::Scheme> daqScheme(std::optional<int> level) {
    quantize::Scheme scheme{
        .fusesBias = true, .sharesGrid = {"AveragePool"}, .coarserResult = {"Mul"}, .isWhole = true};
    if (level.value_or(daq::oldestApi) < 29)
        scheme.coarserResult.insert({"Conv", "ConvTranspose", "Gemm", "MatMul"});
    return std::make_shared<const quantize::Scheme>(std::move(scheme));
}

/// Without a level, it judges at the newest and writes for the oldest that loses nothing.
Target daqTarget(QString name, std::optional<int> level) {
    const int api = level.value_or(daq::newestApi);
    const auto judge = [api](const Document& document, const ExportOptions& given, const Progress& progress) {
        if (document.source->format.name == daq::daqFormat)
            return judgeDaqFile(document, api);
        return daqJudgement(document, api, lowerToDaq(document, api, convertOptions(given), progress));
    };
    const auto lower = [=](const Document& document, const ExportOptions& given, const Progress& progress) {
        const ConvertOptions options = convertOptions(given);
        return loweredModel(document, api,
                            level ? lowerToDaq(document, api, options, progress)
                                  : lowerForOldestApi(document, options, progress));
    };
    const QString levelId = fill("daq-api%1", api);
    return {.id = level ? levelId : "daq",
            .name = std::move(name),
            .source = "DNNLibrary",
            .version = "0.9.0",
            .judge = judge,
            .judgeKey = levelId,
            .partitioning = Partitioning::RunsInFileOrder,
            .needsStaticShapes = true,
            .exporter = std::make_shared<const Exporter>(
                Exporter{.format = toText(daq::daqFormat),
                         .lower = lower,
                         .read = [api](const std::shared_ptr<const DataFile>& file) { return exportedFile(file, api); },
                         .supportOf = std::bind_front(supportAt, api)}),
            .schemes = {daqScheme(level)}};
}

std::vector<Target> daqTargets() {
    const auto atLevel = [](int api, const char* android) {
        return daqTarget(fill("daq (Android %1, API %2)", android, api), api);
    };
    return {daqTarget("daq (Android NNAPI)", std::nullopt), atLevel(27, "8.1"), atLevel(28, "9"), atLevel(29, "10")};
}

} // namespace

FormatPlugin daqPlugin() {
    return {daq::daqFrontend(), daqTargets, daqOptions};
}

} // namespace opscope
