#include "report/conversion_report.h"

#include "base/printable_json.h"
#include "ir/traversal.h"
#include "report/cost_json.h"
#include "report/formats.h"
#include "report/model_summary.h"
#include "report/support_report.h"
#include "run/comparison.h"

#include <QFileInfo>
#include <QJsonArray>
#include <QJsonObject>

namespace opscope::report {
namespace {

struct Size {
    qint64 layers = 0;
    Amount macs;
    qint64 bytes = 0;
};

Size sizeBefore(const Document& document) {
    return {std::ssize(document.source->main().nodes), document.totalCost.macs, fileBytes(*document.source)};
}

Size sizeAfter(const ConvertedModel& converted) {
    return {converted.summary.layers, converted.summary.macs, converted.fileBytes};
}

template <typename Choose>
std::vector<NodeId> nodesWhere(const ConvertedModel& converted, Choose choose) {
    const std::vector<Verdict>& verdicts = converted.assessment.verdicts.ofGraph(mainGraph);
    std::vector<NodeId> nodes;
    for (NodeId id = 0; id < std::ssize(verdicts); ++id) {
        if (choose(verdicts[id]))
            nodes.push_back(id);
    }
    return nodes;
}

std::vector<NodeId> nodesOfDisposition(const ConvertedModel& converted, Disposition disposition) {
    return nodesWhere(converted, [disposition](const Verdict& verdict) {
        return !verdict.blocks() && verdict.disposition == disposition;
    });
}

Callout outcomeCallout(const ConvertedModel& converted) {
    const Verification& verification = converted.verification;
    if (verification.outcome == Verification::Outcome::Mismatch)
        return {Status::Unsupported,
                strong(Text::tr("Not converted: the result did not match the model")),
                {prose(verification.message)}};
    if (converted.fileBytes == 0)
        return {Status::Unsupported,
                strong(Text::tr("Not converted")),
                {plain(summaryText(converted.document, converted.assessment))}};
    return {verification.outcome == Verification::Outcome::Checked ? Status::Supported : Status::Partial,
            strong(fill(Text::tr("Converted to %1"), QFileInfo(converted.outputPath).fileName())),
            {prose(verification.message), plain(fill(Text::tr("The file %1."), converted.summary.requirement))}};
}

Table sizeTable(const ConvertedModel& converted) {
    const Size before = sizeBefore(converted.document);
    const Size after = sizeAfter(converted);
    return {.columns = {{}, {Text::tr("Model"), true}, {converted.assessment.target.exporter->format, true}},
            .rows = {{plain(Text::tr("Layers")), number(before.layers), number(after.layers)},
                     {plain(Text::tr("MACs")), amountPhrase(before.macs), amountPhrase(after.macs)},
                     {plain(Text::tr("Bytes")), number(before.bytes), number(after.bytes)}}};
}

QString typeText(const ExportedPort& port) {
    if (!port.quantParams)
        return toText(elementName(port.type));
    // Every digit, since an app quantizes its input with this scale.
    return fill(Text::tr("%1, scale %2, zero point %3"), elementName(port.type),
                QString::number(port.quantParams->scale, 'g', 9), port.quantParams->zeroPoint);
}

Table exportedPortTable(const ConvertedModel& converted) {
    const QString& format = converted.assessment.target.exporter->format;
    Table table{.columns = {{},
                            {fill(Text::tr("Name in the %1"), format)},
                            {fill(Text::tr("Shape in the %1"), format)},
                            {Text::tr("Layout")},
                            {Text::tr("Type")},
                            {Text::tr("In the model")}}};
    const auto addPorts = [&](const QString& role, const std::vector<ExportedPort>& ports) {
        for (const ExportedPort& port : ports) {
            table.rows.push_back({plain(role), code(toText(port.name)), plain(toText(port.shape)),
                                  plain(port.layout == PortLayout::Nhwc ? "NHWC" : Text::tr("the model's order")),
                                  plain(typeText(port)),
                                  code(toText(port.sourceName)) + plain(' ' + toText(port.sourceShape))});
        }
    };
    addPorts(Text::tr("Input"), converted.summary.inputs);
    addPorts(Text::tr("Output"), converted.summary.outputs);
    return table;
}

Table changeTable(const ConvertedModel& converted) {
    constexpr qsizetype maxNames = 4;
    const Graph& graph = converted.document.source->main();
    Table table{
        .columns = {{Text::tr("Change")}, {Text::tr("Operator")}, {Text::tr("Count"), true}, {Text::tr("Nodes")}}};
    const auto addRows = [&](Disposition disposition, const QString& change) {
        std::map<std::string, QStringList> namesByOperator;
        for (const NodeId id : nodesOfDisposition(converted, disposition))
            namesByOperator[graph.nodes[id].op] << toText(displayName(graph, graph.nodes[id]));
        for (const auto& [op, names] : namesByOperator)
            table.rows.push_back({plain(change), code(toText(op)), number(names.size()),
                                  plain(names.mid(0, maxNames).join(", ") + (names.size() > maxNames ? ", …" : ""))});
    };
    addRows(Disposition::Fused, Text::tr("Fused"));
    addRows(Disposition::Folded, Text::tr("Folded"));
    addRows(Disposition::Unused, Text::tr("Unused"));
    return table;
}

QStringList notesOf(const ConvertedModel& converted) {
    return converted.summary.warnings + converted.document.notes + converted.document.warnings;
}

Report conversionReport(const ConvertedModel& converted) {
    Report report{.title = fill(Text::tr("Conversion of %1"), QFileInfo(converted.document.path).fileName()),
                  .subtitle = converted.assessment.target.name,
                  .blocks = {outcomeCallout(converted)}};
    for (const QString& note : notesOf(converted))
        report.add(Paragraph{prose(note)});
    if (converted.fileBytes > 0) {
        report.addSection(Text::tr("Size"), sizeTable(converted));
        report.addSection(Text::tr("Inputs and outputs"), exportedPortTable(converted));
        report.addSection(Text::tr("Nodes without a layer of their own"), changeTable(converted));
    }
    report.addSection(Text::tr("Errors, as fractions of the largest value"), errorTable(converted.verification));
    addFindings(report, converted.document, converted.assessment);
    return report;
}

QJsonObject sizeJson(const Size& size) {
    return {{"layers", size.layers}, {"macs", amountJson(size.macs)}, {"bytes", size.bytes}};
}

QJsonArray exportedPortsJson(const std::vector<ExportedPort>& ports) {
    QJsonArray all;
    for (const ExportedPort& port : ports) {
        QJsonObject json{{"name", toText(port.name)},
                         {"shape", shapeJson(ValueType::tensor(port.type, port.shape))},
                         {"layout", port.layout == PortLayout::Nhwc ? "nhwc" : "flat"},
                         {"type", toText(elementName(port.type))},
                         {"source_name", toText(port.sourceName)},
                         {"source_shape", shapeJson(ValueType::tensor(port.type, port.sourceShape))}};
        if (port.quantParams) {
            json["scale"] = port.quantParams->scale;
            json["zero_point"] = port.quantParams->zeroPoint;
        }
        all.append(json);
    }
    return all;
}

QJsonArray nodesJson(const ConvertedModel& converted, const std::vector<NodeId>& nodes) {
    const Graph& graph = converted.document.source->main();
    QJsonArray all;
    for (const NodeId id : nodes)
        all.append(QJsonObject{{"index", id},
                               {"name", toText(displayName(graph, graph.nodes[id]))},
                               {"op", toText(graph.nodes[id].op)},
                               {"reason", converted.assessment.verdicts[{mainGraph, id}].reason}});
    return all;
}

QJsonObject conversionJson(const ConvertedModel& converted) {
    QJsonArray problems;
    for (const Problem& problem : converted.assessment.problems)
        problems.append(problem.text());
    const auto isApproximate = [](const Verdict& verdict) { return verdict.status == Status::Partial; };
    const QJsonArray blocked = nodesJson(converted, nodesWhere(converted, std::mem_fn(&Verdict::blocks)));
    QJsonObject json{{"model", converted.document.path},
                     {"target", converted.assessment.target.id},
                     {"evidence", evidenceKey(converted.assessment.target.evidence)},
                     {"written", converted.fileBytes > 0},
                     {"before", sizeJson(sizeBefore(converted.document))},
                     {"verification", verificationJson(converted.verification)},
                     {"problems", problems},
                     {"refused", converted.fileBytes > 0 ? QJsonArray() : blocked},
                     {"approximated", nodesJson(converted, nodesWhere(converted, isApproximate))},
                     {"notes", QJsonArray::fromStringList(notesOf(converted))}};
    if (converted.fileBytes > 0) {
        json["after"] = sizeJson(sizeAfter(converted));
        for (const auto& [key, value] : converted.summary.facts)
            json[key] = qint64{value};
        json["left_to_cpu"] = blocked;
        json["inputs"] = exportedPortsJson(converted.summary.inputs);
        json["outputs"] = exportedPortsJson(converted.summary.outputs);
        json["fused"] = nodesJson(converted, nodesOfDisposition(converted, Disposition::Fused));
        json["folded"] = nodesJson(converted, nodesOfDisposition(converted, Disposition::Folded));
    }
    return json;
}

} // namespace

QByteArray writeConversionReport(const ConvertedModel& converted, const QString& format) {
    return format == "json" ? printableJson(QJsonDocument(conversionJson(converted)))
                            : writerOf(format).write(conversionReport(converted));
}

QJsonObject verificationJson(const Verification& verification) {
    constexpr std::array outcomes = {"checked", "not checked", "mismatch", "not checked"};
    QJsonArray outputs;
    for (const OutputError& output : verification.outputs)
        outputs.append(QJsonObject{{"name", toText(output.name)},
                                   {"error", output.error},
                                   {"noise", output.noise},
                                   {"worst_channel", qint64{output.worstChannel}},
                                   {"worst_channel_error", output.channelError}});
    return {{"outcome", outcomes.at(static_cast<size_t>(verification.outcome))},
            {"against_translation", verification.isAgainstTranslation},
            {"message", verification.message},
            {"outputs", outputs}};
}

Table errorTable(const Verification& verification) {
    Table table{.columns = {{Text::tr("Output")},
                            {Text::tr("Error"), true},
                            {Text::tr("Worst channel"), true},
                            {Text::tr("Its error"), true}}};
    for (const OutputError& output : verification.outputs)
        table.rows.push_back({code(toText(output.name)), plain(errorText(output.error)), number(output.worstChannel),
                              plain(errorText(output.channelError))});
    return table;
}

} // namespace opscope::report
