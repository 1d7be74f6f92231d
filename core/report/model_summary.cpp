#include "report/model_summary.h"

#include "base/data_file.h"
#include "base/printable_json.h"
#include "ops/costs.h"
#include "ops/ports.h"
#include "report/cost_json.h"
#include "report/value_list.h"
#include "targets/cost_text.h"
#include "targets/profile/profile.h"

#include <QFileInfo>
#include <QJsonArray>
#include <QJsonObject>

#include <algorithm>

namespace opscope::report {
namespace {

constexpr size_t maxPorts = 200;

QString producerText(const Model& model) {
    return toText(model.producer + ' ' + model.producerVersion).trimmed();
}

int64_t innerNodeCount(const Model& model) {
    int64_t count = 0;
    for (size_t graph = mainGraph + 1; graph < model.graphs.size(); ++graph)
        count += std::ssize(model.graphs[graph].nodes);
    return count;
}

/// "25,557,032 (25.6 M)".
Phrase largeNumber(int64_t value) {
    return value < 100'000 ? number(value) : number(value) + plain(" (" + countText(value) + ')');
}

QJsonObject portJson(const Value& value) {
    return {{"name", toText(value.name)},
            {"type", value.type.other ? toText(value.type.other->text) : toText(elementName(value.type.element))},
            {"shape", shapeJson(value.type)}};
}

/// Of a value of the working graph.
const Quantization* gridOf(const Document& document, const Value& value) {
    return value.source.isValid() ? document.source->value(value.source).quantization.get() : nullptr;
}

QJsonArray portsJson(const Document& document, const std::vector<ValueId>& ports) {
    const SymbolNames names(*document.source);
    QJsonArray array;
    for (const ValueId port : ports) {
        const Value& value = document.working.main().values[port];
        QJsonObject json = portJson(value);
        json["shape"] = pythonShapeJson(value.type, names);
        json["declared_shape"] =
            shapeJson(value.source.isValid() ? document.source->value(value.source).type : ValueType());
        if (const Quantization* grid = gridOf(document, value); grid && grid->scales.size() == 1)
            json["quantization"] = QJsonObject{{"scale", grid->scales[0]}, {"zero_point", qint64{grid->zeroPoints[0]}}};
        array << json;
    }
    return array;
}

QJsonArray signaturesJson(const Model& model) {
    QJsonArray array;
    for (const EntryPoint& signature : model.signatures) {
        const auto tensors = [&](const EntryPoint::Ports& ports) {
            QJsonObject json;
            for (const auto& [name, value] : ports)
                json[toText(name)] = toText(model.value({signature.graph, value}).name);
            return json;
        };
        array << QJsonObject{{"name", toText(signature.name)},
                             {"nodes", qint64{std::ssize(model.graphs[signature.graph].nodes)}},
                             {"inputs", tensors(signature.inputs)},
                             {"outputs", tensors(signature.outputs)}};
    }
    return array;
}

Table signatureTable(const Model& model) {
    const auto names = [](const EntryPoint::Ports& ports) {
        constexpr size_t maxNames = 8;
        QStringList all;
        for (size_t i = 0; i < std::min(ports.size(), maxNames + 1); ++i)
            all << (i < maxNames ? toText(ports[i].first) : QString("…"));
        return code(all.join(", "));
    };
    Table table{
        .columns = {{Text::tr("Signature")}, {Text::tr("Nodes"), true}, {Text::tr("Inputs")}, {Text::tr("Outputs")}}};
    for (const EntryPoint& signature : model.signatures)
        table.rows.push_back({code(toText(signature.name)), number(std::ssize(model.graphs[signature.graph].nodes)),
                              names(signature.inputs), names(signature.outputs)});
    return table;
}

} // namespace

QString modelName(const Document& document) {
    return document.path.isEmpty() ? toText(document.source->main().name) : QFileInfo(document.path).fileName();
}

int64_t fileBytes(const Model& model) {
    int64_t bytes = 0;
    for (const auto& file : model.files)
        bytes += std::max<int64_t>(file->size(), 0);
    return bytes;
}

QJsonValue shapeJson(const ValueType& type) {
    if (!type.shape)
        return {};
    QJsonArray sizes;
    for (const Dim& dim : *type.shape) {
        if (dim.isKnown())
            sizes << qint64{dim.size};
        else
            sizes << (dim.symbol.empty() ? QJsonValue() : toText(dim.symbol));
    }
    return sizes;
}

Phrase amountPhrase(const Amount& macs) {
    return macs.isNumber() ? number(macs.fixed) : plain(amountText(macs, countText, 2));
}

Facts modelFacts(const Document& document, const QString& sha256) {
    const Model& model = *document.source;
    QStringList opsets;
    for (const auto& [domain, version] : model.opsets)
        opsets << fill("%1 %2", domainText(domain), version);
    const int64_t inner = innerNodeCount(model);
    const Amount& macs = document.totalCost.macs;
    Facts facts{{{Text::tr("Model"), code(modelName(document))},
                 {Text::tr("SHA-256"), code(sha256)},
                 {Text::tr("Size"), model.files.empty() ? Phrase() : plain(bytesText(fileBytes(model)))},
                 {Text::tr("Format"), plain(fill(Text::tr(model.format.title), model.formatVersion))},
                 {Text::tr("Opsets"), plain(opsets.join(", "))},
                 {Text::tr("Producer"), plain(producerText(model))},
                 {Text::tr("Nodes"), number(std::ssize(model.main().nodes))},
                 {Text::tr("Nodes in subgraphs and functions"), inner == 0 ? Phrase() : number(inner)},
                 {Text::tr("Parameters"), largeNumber(document.totalCost.parameters)},
                 {Text::tr("MACs"), macs.isNumber() ? largeNumber(macs.fixed) : prose(totalMacsText(document))}}};
    for (const auto& [title, text] : memoryLines(document, measureMemory(document)))
        facts.rows.emplace_back(title, prose(text));
    facts.dropBlanks();
    return facts;
}

Table portTable(const Document& document) {
    const Graph& working = document.working.main();
    Table table{.columns = {{Text::tr("Port")}, {Text::tr("Name")}, {Text::tr("Type")}}};
    const auto addPorts = [&](const QString& kind, const Graph& graph, const std::vector<ValueId>& ports) {
        for (size_t index = 0; index < std::min(ports.size(), maxPorts); ++index) {
            const Value& value = graph.values[ports[index]];
            Phrase type = code(toText(value.type.text()));
            if (const Quantization* grid = gridOf(document, value); grid && grid->scales.size() == 1)
                type = code(toText(value.type.text()) + ", " +
                            fill(Text::tr("scale %1, zero point %2"), grid->scales[0], grid->zeroPoints[0]));
            table.rows.push_back({plain(kind), code(toText(value.name)), type});
        }
        if (ports.size() > maxPorts)
            table.rows.push_back({plain(kind), plain(fill(Text::tr("and %1 more"), ports.size() - maxPorts)), {}});
    };
    addPorts(Text::tr("input"), working, working.inputs);
    addPorts(Text::tr("input with a default"), document.source->main(), defaultedInputs(*document.source));
    addPorts(Text::tr("output"), working, working.outputs);
    return table;
}

std::vector<OperatorUse> operatorUses(const Document& document) {
    const Model& model = *document.source;
    std::map<std::string, std::vector<NodeRef>> nodesByName;
    for (NodeId id = 0; id < std::ssize(model.main().nodes); ++id) {
        const Node& node = model.main().nodes[id];
        const bool isOwn = node.domain.empty() || model.format.needsTranslation;
        nodesByName[isOwn ? node.op : node.domain + '.' + node.op].push_back({mainGraph, id});
    }
    std::vector<OperatorUse> uses;
    uses.reserve(nodesByName.size());
    for (const auto& [name, nodes] : nodesByName)
        uses.push_back({toText(name), nodes, costOf(document, nodes)});
    std::ranges::stable_sort(uses, std::greater(), [](const OperatorUse& use) { return use.nodes.size(); });
    return uses;
}

Report infoReport(const Document& document) {
    Table operators{.columns = {{Text::tr("Operator")},
                                {Text::tr("Nodes"), true},
                                {Text::tr("Parameters"), true},
                                {Text::tr("MACs"), true}}};
    for (const OperatorUse& use : operatorUses(document))
        operators.rows.push_back(
            {plain(use.name), number(std::ssize(use.nodes)), number(use.cost.parameters), amountPhrase(use.cost.macs)});
    Report report{.blocks = {modelFacts(document), portTable(document)}};
    if (!document.source->signatures.empty())
        report.add(signatureTable(*document.source));
    for (const QString& note : document.notes)
        report.add(Paragraph{prose(note)});
    report.add(operators);
    return report;
}

QByteArray infoJson(const Document& document, bool listsValues) {
    const Model& model = *document.source;
    QJsonObject opsets;
    for (const auto& [domain, version] : model.opsets)
        opsets[domainText(domain)] = qint64{version};
    QJsonObject operators;
    for (const OperatorUse& use : operatorUses(document))
        operators[use.name] = qint64{std::ssize(use.nodes)};
    QJsonArray defaulted;
    for (const ValueId input : defaultedInputs(model))
        defaulted << portJson(model.main().values[input]);
    QJsonObject info{{"format", toText(model.format.name)},
                     {"format_version", qint64{model.formatVersion}},
                     {"producer", producerText(model)},
                     {"opsets", opsets},
                     {"nodes", qint64{std::ssize(model.main().nodes)}},
                     {"inner_nodes", qint64{innerNodeCount(model)}},
                     {"operators", operators},
                     {"inputs", portsJson(document, document.working.main().inputs)},
                     {"defaulted_inputs", defaulted},
                     {"outputs", portsJson(document, document.working.main().outputs)},
                     {"parameters", qint64{document.totalCost.parameters}},
                     {"memory", memoryJson(document)},
                     {"notes", QJsonArray::fromStringList(document.notes)},
                     {"warnings", QJsonArray::fromStringList(document.warnings)}};
    if (!model.signatures.empty())
        info["signatures"] = signaturesJson(model);
    QJsonObject metadata;
    for (const auto& [key, text] : model.metadata)
        metadata[toText(key)] = toText(text);
    if (!metadata.isEmpty())
        info["metadata"] = metadata;
    AmountSpeller(document).add(info, "macs", document.totalCost.macs);
    return printableJson(QJsonDocument(listsValues ? withValues(info, document) : info));
}

} // namespace opscope::report
