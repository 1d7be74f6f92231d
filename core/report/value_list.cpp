#include "report/value_list.h"

#include "base/text.h"

#include <QJsonArray>

namespace opscope::report {
namespace {

/// The outputs of the main graph's nodes, but for those that the chosen outputs do not need.
std::vector<ValueRef> computedValues(const Document& document) {
    std::vector<ValueRef> values;
    for (const Node& node : document.source->main().nodes) {
        for (const ValueId output : node.outputs) {
            if (output != noId && document.workingValues[mainGraph][output].isValid())
                values.push_back({mainGraph, output});
        }
    }
    return values;
}

} // namespace

QJsonValue pythonShapeJson(const ValueType& type, const SymbolNames& names) {
    if (!type.shape)
        return {};
    QJsonArray sizes;
    for (const Dim& dim : *type.shape) {
        if (dim.isKnown())
            sizes << qint64{dim.size};
        else
            sizes << (dim.isUnknown() ? QJsonValue() : toText(names.python(dim)));
    }
    return sizes;
}

QJsonObject withValues(QJsonObject info, const Document& document) {
    const SymbolNames names(*document.source);
    QJsonArray values;
    for (const ValueRef value : computedValues(document)) {
        const ValueType& type = document.typeOf(value);
        QJsonObject entry{{"name", toText(document.source->value(value).name)},
                          {"type", type.other ? toText(type.other->text) : toText(elementName(type.element))},
                          {"shape", pythonShapeJson(type, names)}};
        if (type.isDeclared)
            entry["declared"] = true;
        values << entry;
    }
    QJsonArray symbols;
    for (const OpenSymbol& symbol : document.symbols)
        symbols << QJsonObject{{"name", toText(names.identifierOf(symbol.name))},
                               {"value", toText(document.working.value(symbol.value).name)},
                               {"axis", qint64{symbol.axis}},
                               {"input", symbol.isOfInput}};
    info["values"] = values;
    info["symbols"] = symbols;
    return info;
}

void addValueTables(Report& report, const Document& document) {
    Table symbols{
        .columns = {{Text::tr("Symbol")}, {Text::tr("First in")}, {Text::tr("Axis"), true}, {Text::tr("From")}}};
    for (const OpenSymbol& symbol : document.symbols) {
        const Value& value = document.working.value(symbol.value);
        symbols.rows.push_back({code(toText(symbol.name)), code(toText(value.name)), number(symbol.axis),
                                plain(symbol.isOfInput        ? Text::tr("input")
                                      : value.type.isDeclared ? Text::tr("declared")
                                                              : Text::tr("the data"))});
    }
    if (!symbols.rows.empty())
        report.add(std::move(symbols));

    Table values{.columns = {{Text::tr("Value")}, {Text::tr("Operator")}, {Text::tr("Type")}}};
    for (const ValueRef ref : computedValues(document)) {
        const Value& value = document.source->value(ref);
        const ValueType& type = document.typeOf(ref);
        const Phrase text = code(toText(type.text()));
        values.rows.push_back({code(toText(value.name)),
                               plain(toText(document.source->main().nodes[value.producer].op)),
                               type.isDeclared ? text + plain(" (" + Text::tr("declared") + ')') : text});
    }
    report.add(std::move(values));
}

} // namespace opscope::report
