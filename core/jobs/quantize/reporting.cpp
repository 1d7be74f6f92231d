// What quantizing did and what it cost, for people and as JSON.
#include "jobs/quantize.h"
#include "report/change_report.h"
#include "report/conversion_report.h"
#include "report/formats.h"
#include "report/model_summary.h"

#include <QFileInfo>
#include <QJsonArray>

namespace opscope {
namespace {

using report::code;
using report::plain;
using report::prose;

constexpr size_t lossesInSummary = 5;
constexpr size_t lossesInReport = 20;
constexpr size_t keptInSummary = 10;

report::Phrase figure(std::optional<double> number, int digits, double factor = 1, const QString& unit = {}) {
    return plain(number ? QString::number(*number * factor, 'f', digits) + unit : QStringLiteral("–"));
}

report::Table outputTable(const QuantizedModel& quantization) {
    report::Table table{.columns = {{Text::tr("Output")},
                                    {Text::tr("SQNR (dB)"), true},
                                    {Text::tr("Cosine"), true},
                                    {Text::tr("Top-1 agreement"), true}}};
    for (const QuantizedOutput& output : quantization.measured())
        table.rows.push_back({code(toText(output.name)), figure(output.sqnr, 1), figure(output.cosine, 5),
                              figure(output.top1, 1, 100, "%")});
    if (std::ranges::none_of(quantization.outputs,
                             [](const QuantizedOutput& output) { return output.top1.has_value(); }))
        table.dropColumn(3);
    return table;
}

report::Table lossTable(const QuantizedModel& quantization, size_t maxRows) {
    report::Table table{.columns = {{Text::tr("Node")},
                                    {Text::tr("Operator")},
                                    {Text::tr("Own SQNR (dB)"), true},
                                    {Text::tr("SQNR (dB)"), true}}};
    for (const LayerLoss& loss : std::span(quantization.losses).first(std::min(maxRows, quantization.losses.size())))
        table.rows.push_back(
            {code(toText(loss.name)), plain(toText(loss.op)), figure(loss.ownSqnr, 1), figure(loss.sqnr, 1)});
    return table;
}

report::Table keptTable(std::span<const KeptNode> kept) {
    report::Table table{
        .columns = {{Text::tr("Node")}, {Text::tr("Operator")}, {Text::tr("Precision")}, {Text::tr("Why")}}};
    for (const KeptNode& node : kept)
        table.rows.push_back({code(toText(node.name)), plain(toText(node.op)), plain(node.precision),
                              plain(keptReasonText(node.reason))});
    return table;
}

/// Each method's key in JSON, and its name for people.
std::vector<std::pair<QString, QString>> methodsUsed(const QuantizedModel& quantization) {
    const quantize::Methods methods = quantization.methods.value_or(quantize::Methods{false, false, false, false});
    std::vector<std::pair<QString, QString>> used;
    if (methods.clipsRanges)
        used.emplace_back("ranges", Text::tr("ranges of least error"));
    if (methods.equalizes)
        used.emplace_back("equalization", Text::tr("equalisation"));
    if (methods.compensatesRounding)
        used.emplace_back("rounding", Text::tr("compensated rounding"));
    if (methods.correctsBiases)
        used.emplace_back("bias", Text::tr("bias correction"));
    return used;
}

QString samplesText(const QuantizedModel& quantization) {
    return fill(!quantization.isTestApart                 ? Text::tr("%1 to calibrate, and the same to test")
                : quantization.request.testPath.isEmpty() ? Text::tr("%1 to calibrate, %2 held out to test")
                                                          : Text::tr("%1 to calibrate, %2 others to test"),
                quantization.calibrationSamples, quantization.test.count);
}

QString budgetText(const QuantizedModel& quantization) {
    const std::optional<double> budget = quantization.request.minSqnr;
    return !budget
               ? QString()
               : fill(quantization.meetsBudget ? Text::tr("%1 dB, met") : Text::tr("%1 dB, cannot be met"), *budget);
}

report::Facts mainFacts(const QuantizedModel& quantization) {
    const QuantizeRequest& request = quantization.request;
    const QString verdict = !quantization.quantized            ? QString()
                            : quantization.assessment.passes() ? Text::tr("takes every node")
                                                               : Text::tr("does not take every node");
    report::Facts facts{{{Text::tr("Target"), plain(request.target.name)},
                         {Text::tr("Scheme"), plain(schemeText(*schemeOf(request.target, request.precision)))},
                         {Text::tr("Verdict"), plain(verdict)},
                         {Text::tr("Samples"), plain(samplesText(quantization))},
                         {Text::tr("Error budget"), plain(budgetText(quantization))}}};
    facts.dropBlanks();
    return facts;
}

report::Table portTable(const ExportSummary& summary) {
    report::Table table{
        .columns = {{Text::tr("Name")}, {Text::tr("Type")}, {Text::tr("Scale"), true}, {Text::tr("Zero point"), true}}};
    for (const std::vector<ExportedPort>* ports : {&summary.inputs, &summary.outputs}) {
        for (const ExportedPort& port : *ports)
            table.rows.push_back(
                {code(toText(port.name)), plain(toText(ValueType::tensor(port.type, port.shape).text())),
                 plain(port.quantParams ? QString::number(port.quantParams->scale, 'g', 9) : QString()),
                 plain(port.quantParams ? toText(port.quantParams->zeroPoint) : QString())});
    }
    return table;
}

QJsonValue numberOrNull(std::optional<double> number) {
    return number ? QJsonValue(*number) : QJsonValue();
}

QJsonArray portsJson(const std::vector<ExportedPort>& ports) {
    QJsonArray list;
    for (const ExportedPort& port : ports) {
        QJsonArray shape;
        for (const int64_t size : port.shape)
            shape.append(static_cast<qint64>(size));
        list.append(
            QJsonObject{{"name", toText(port.name)},
                        {"type", toText(elementName(port.type))},
                        {"shape", shape},
                        {"scale", port.quantParams ? QJsonValue(port.quantParams->scale) : QJsonValue()},
                        {"zero_point", port.quantParams ? QJsonValue(port.quantParams->zeroPoint) : QJsonValue()}});
    }
    return list;
}

QJsonObject figuresJson(const QuantizedModel& quantization) {
    constexpr std::array reasons = {"asked", "target", "delicate", "unbounded", "overflow", "budget"};
    QJsonArray outputs;
    for (const QuantizedOutput& output : quantization.measured())
        outputs.append(QJsonObject{{"name", toText(output.name)},
                                   {"sqnr", numberOrNull(output.sqnr)},
                                   {"cosine", output.cosine},
                                   {"top1_agreement", numberOrNull(output.top1)}});
    QJsonArray layers;
    for (const LayerLoss& loss : quantization.losses)
        layers.append(QJsonObject{
            {"name", toText(loss.name)}, {"op", toText(loss.op)}, {"own_sqnr", loss.ownSqnr}, {"sqnr", loss.sqnr}});
    QJsonArray kept;
    for (const KeptNode& node : quantization.kept)
        kept.append(QJsonObject{{"name", toText(node.name)},
                                {"op", toText(node.op)},
                                {"precision", node.precision},
                                {"reason", reasons.at(static_cast<size_t>(node.reason))}});
    QJsonArray methods;
    for (const auto& [key, name] : methodsUsed(quantization))
        methods.append(key);
    return {{"outputs", outputs}, {"layers", layers}, {"kept", kept}, {"methods", methods}};
}

QJsonObject quantizationJson(const QuantizedModel& quantization, const SavedQuantization* saved) {
    const QuantizeRequest& request = quantization.request;
    const bool isWritten = saved && saved->failure.isEmpty();
    QJsonObject json = figuresJson(quantization);
    json["model"] = quantization.original->path;
    json["target"] = request.target.id;
    json["precision"] = request.precision;
    json["calibration_samples"] = static_cast<qint64>(quantization.calibrationSamples);
    json["test_samples"] = static_cast<qint64>(quantization.test.count);
    json["test_is_apart"] = quantization.isTestApart;
    json["budget"] = request.minSqnr
                         ? QJsonValue(QJsonObject{{"min_sqnr", *request.minSqnr}, {"met", quantization.meetsBudget}})
                         : QJsonValue();
    json["passes"] = quantization.quantized && quantization.assessment.passes();
    json["refusals"] = QJsonArray::fromStringList(redLines(quantization));
    json["warnings"] = QJsonArray::fromStringList(quantization.warnings + (saved ? saved->warnings : QStringList()));
    const QString failure = saved ? saved->failure.join('\n') : quantization.failure;
    json["failure"] = failure.isEmpty() ? QJsonValue() : failure;
    json["written"] = isWritten ? QJsonValue(saved->path) : QJsonValue();
    if (!isWritten)
        return json;
    json["bytes"] = static_cast<qint64>(saved->fileBytes);
    json["verification"] = report::verificationJson(saved->verification);
    if (!saved->summary.inputs.empty())
        json["ports"] =
            QJsonObject{{"inputs", portsJson(saved->summary.inputs)}, {"outputs", portsJson(saved->summary.outputs)}};
    return json;
}

void addCallout(report::Report& report, Status status, const QString& title, const QStringList& lines) {
    report::Callout callout{status, plain(title)};
    for (const QString& line : lines)
        callout.lines.push_back(prose(line));
    if (!lines.isEmpty())
        report.add(std::move(callout));
}

} // namespace

QString schemeText(const quantize::Scheme& scheme) {
    if (scheme.isFloat16())
        return scheme.activations.type == ElementType::Float16 ? Text::tr("float16 weights and activations")
                                                               : Text::tr("float16 weights");
    return fill(scheme.weights.isPerChannel ? Text::tr("%1 activations, %2 weights per channel")
                                            : Text::tr("%1 activations, %2 weights per tensor"),
                elementName(scheme.activations.type), elementName(scheme.weights.type));
}

QString keptReasonText(KeptNode::Reason reason) {
    switch (reason) {
    case KeptNode::Reason::Asked:
        return Text::tr("asked for");
    case KeptNode::Reason::Target:
        return Text::tr("the target takes it only so");
    case KeptNode::Reason::Delicate:
        return Text::tr("rounding may ruin its result");
    case KeptNode::Reason::Unbounded:
        return Text::tr("it reads a mask of huge numbers");
    case KeptNode::Reason::Overflow:
        return Text::tr("beyond the range of float16");
    case KeptNode::Reason::Budget:
        return Text::tr("for the error budget");
    }
    return {};
}

QStringList redLines(const QuantizedModel& quantization) {
    return quantization.quantized ? refusalLines(*quantization.quantized, quantization.assessment) : QStringList();
}

report::Report quantizationSummary(const QuantizedModel& quantization, const SavedQuantization* saved) {
    report::Report summary{.blocks = {mainFacts(quantization)}};
    if (!quantization.outputs.empty())
        summary.add(outputTable(quantization));
    summary.addSection(Text::tr("Layers that lose most"), lossTable(quantization, lossesInSummary));
    std::vector<KeptNode> kept = quantization.kept;
    std::ranges::stable_sort(kept, std::greater(), &KeptNode::reason);
    summary.addSection(fill(Text::tr("Kept in a higher precision: %1"), kept.size()),
                       keptTable(std::span(kept).first(std::min(kept.size(), keptInSummary))));
    if (saved && saved->failure.isEmpty())
        summary.addSection(Text::tr("Inputs and outputs of the file"), portTable(saved->summary));
    return summary;
}

report::Report quantizationReport(const QuantizedModel& quantization, const SavedQuantization* saved) {
    report::Report report{.title = Text::tr("Quantization"),
                          .subtitle = QFileInfo(quantization.original->path).fileName()};
    const QStringList failure = saved                            ? saved->failure
                                : quantization.failure.isEmpty() ? QStringList()
                                                                 : QStringList{quantization.failure};
    addCallout(report, Status::Unsupported, Text::tr("Not saved"), failure);
    addCallout(report, Status::Unsupported, Text::tr("What the target does not take"), redLines(quantization));
    addCallout(report, Status::Partial, Text::tr("Warnings"),
               quantization.warnings + (saved ? saved->warnings : QStringList()));

    report::Facts facts = mainFacts(quantization);
    QStringList methods;
    for (const auto& [key, name] : methodsUsed(quantization))
        methods << name;
    facts.rows.emplace_back(Text::tr("Data"),
                            prose((QStringList{quantization.dataText} + quantization.notes).join(' ')));
    facts.rows.emplace_back(Text::tr("Methods"), plain(methods.join(", ")));
    if (saved && saved->failure.isEmpty())
        facts.rows.emplace_back(
            Text::tr("File"),
            code(saved->path) +
                plain(fill(": %1 → %2, %3", bytesText(report::fileBytes(*quantization.original->source)),
                           bytesText(saved->fileBytes), saved->verification.message)));
    facts.dropBlanks();
    report.add(std::move(facts));
    report.addSection(Text::tr("Outputs against the model as it was"), outputTable(quantization));
    report.addSection(Text::tr("Layers that lose most"), lossTable(quantization, lossesInReport));
    report.addSection(fill(Text::tr("Kept in a higher precision: %1"), quantization.kept.size()),
                      keptTable(quantization.kept));
    if (saved && saved->failure.isEmpty())
        report.addSection(Text::tr("Inputs and outputs of the file"), portTable(saved->summary));
    report.addSection(Text::tr("Changes to the float model"), report::ruleCountTable(quantization.changes));
    return report;
}

QByteArray writeQuantizationReport(const QuantizedModel& quantization, const SavedQuantization* saved,
                                   const QString& format) {
    if (format != "json")
        return report::writerOf(format).write(quantizationReport(quantization, saved));
    return report::writeChangeReport({.facts = quantizationJson(quantization, saved), .changes = quantization.changes},
                                     format);
}

} // namespace opscope
