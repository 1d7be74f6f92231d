#include "report/comparison_report.h"

#include "base/printable_json.h"
#include "report/formats.h"
#include "run/comparison.h"

#include <QFileInfo>
#include <QJsonArray>
#include <QJsonObject>

#include <algorithm>

namespace opscope::report {
namespace {

constexpr size_t maxComparedValueRows = 15;
constexpr size_t maxModelChangeRows = 50;

/// By ModelChange::Kind: its name in JSON, and to be translated.
constexpr std::array changeKinds = {
    QT_TRANSLATE_NOOP("opscope::Text", "port"),      QT_TRANSLATE_NOOP("opscope::Text", "opset"),
    QT_TRANSLATE_NOOP("opscope::Text", "node"),      QT_TRANSLATE_NOOP("opscope::Text", "operands"),
    QT_TRANSLATE_NOOP("opscope::Text", "attribute"), QT_TRANSLATE_NOOP("opscope::Text", "shape"),
    QT_TRANSLATE_NOOP("opscope::Text", "weight")};

class ComparisonWriter {
public:
    ComparisonWriter(const Document& a, const Document& b, const ModelComparison& comparison)
        : m_documents{&a, &b}, m_comparison(comparison) {}

    QJsonObject json() const {
        using enum ModelComparison::Outcome;
        QJsonArray outputs;
        for (const ComparedOutput& output : m_comparison.outputs) {
            QJsonObject object = measuresJson(output.total);
            object["name"] = toText(output.names[0]);
            if (output.topOneAgreement)
                object["top1"] = *output.topOneAgreement;
            outputs.append(object);
        }
        QJsonArray values;
        for (const ComparedValue& value : m_comparison.values)
            values.append(valueJson(value));
        QJsonArray changes;
        for (const ModelChange& change : m_comparison.changes)
            changes.append(changeJson(change));
        return {{"same", m_comparison.outcome == Same},
                {"first", m_comparison.first ? QJsonValue(nodesJson(*m_comparison.first)) : QJsonValue()},
                {"outputs", outputs},
                {"values", values},
                {"changes", changes},
                {"decided", m_comparison.outcome != Undecided},
                {"message", m_comparison.message},
                {"notes", QJsonArray::fromStringList(m_comparison.notes)},
                {"samples", static_cast<qint64>(m_comparison.sampleCount)}};
    }

    Report blocks() const {
        using enum ModelComparison::Outcome;
        Report report{.title = Text::tr("Comparison"),
                      .subtitle = fill(Text::tr("A: %1. B: %2."), nameOf(0), nameOf(1))};
        const ModelComparison::Outcome outcome = m_comparison.outcome;
        Callout answer{outcome == Same        ? Status::Supported
                       : outcome == Different ? Status::Unsupported
                                              : Status::Unknown,
                       prose(m_comparison.message)};
        for (const QString& note : m_comparison.notes)
            answer.lines.push_back(prose(note));
        report.add(std::move(answer));
        report.addSection(Text::tr("Outputs"), outputTable());
        report.addSection(Text::tr("Values with the largest error of their own"), valueTable());
        report.addSection(Text::tr("What differs as written"), changeTable());
        report.add(
            Paragraph{plain(fill(Text::tr("Samples: %1. Values compared: %2. Changes: %3. The JSON lists them all."),
                                 m_comparison.sampleCount, m_comparison.values.size(), m_comparison.changes.size()))});
        return report;
    }

private:
    QString nameOf(size_t side) const {
        const QString& path = m_documents[side]->path;
        return path.isEmpty() ? Text::tr("not saved") : QFileInfo(path).fileName();
    }

    static QJsonObject measuresJson(const Deviation& deviation) {
        return {{"error", deviation.error()}, {"sqnr", deviation.sqnr()}, {"cosine", deviation.cosine()}};
    }

    QJsonValue nodeJson(size_t side, NodeRef ref) const {
        if (!ref.isValid())
            return {};
        const Node& node = m_documents[side]->source->node(ref);
        QJsonObject object{{"index", ref.node}, {"name", toText(node.name)}, {"op", toText(node.op)}};
        if (ref.graph != mainGraph)
            object["graph"] = ref.graph;
        return object;
    }

    QJsonObject nodesJson(Both<NodeRef> nodes) const {
        return {{"a", nodeJson(0, nodes[0])}, {"b", nodeJson(1, nodes[1])}};
    }

    static QJsonObject valueJson(const ComparedValue& value) {
        QJsonObject object = measuresJson(value.total);
        object["a"] = toText(value.names[0]);
        object["b"] = toText(value.names[1]);
        object["own_error"] = value.own.error();
        object["own_sqnr"] = value.own.sqnr();
        object["depth"] = value.depth;
        object["at_fault"] = value.isAtFault;
        return object;
    }

    QJsonObject changeJson(const ModelChange& change) const {
        QJsonObject object = nodesJson(change.nodes);
        object["kind"] = changeKinds.at(static_cast<size_t>(change.kind));
        object["subject"] = change.subject;
        object["before"] = change.texts[0];
        object["after"] = change.texts[1];
        return object;
    }

    Phrase nodePhrase(Both<NodeRef> nodes) const {
        const size_t side = nodes[0].isValid() ? 0 : 1;
        return nodes[side].isValid() ? prose(nodeText(*m_documents[side], nodes[side])) : Phrase();
    }

    Table outputTable() const {
        Table table{.columns = {{Text::tr("Output")},
                                {Text::tr("Error"), true},
                                {Text::tr("SQNR"), true},
                                {Text::tr("Cosine"), true},
                                {Text::tr("Same top class"), true}}};
        for (const ComparedOutput& output : m_comparison.outputs)
            table.rows.push_back(
                {code(toText(output.names[0])), plain(deviationText(output.total)), plain(sqnrText(output.total)),
                 plain(QString::number(output.total.cosine(), 'f', 6)),
                 plain(output.topOneAgreement ? QString::number(*output.topOneAgreement * 100, 'f', 1) + '%' : "")});
        if (std::ranges::none_of(m_comparison.outputs,
                                 [](const ComparedOutput& output) { return output.topOneAgreement.has_value(); }))
            table.dropColumn(table.columns.size() - 1);
        return table;
    }

    Table valueTable() const {
        std::vector<const ComparedValue*> worst;
        for (const ComparedValue& value : m_comparison.values) {
            if (value.isAtFault || !value.own.isZero())
                worst.push_back(&value);
        }
        std::ranges::stable_sort(worst, std::greater(), [](const ComparedValue* value) {
            return std::pair(value->isAtFault, value->own.relativeNoise());
        });
        worst.resize(std::min(worst.size(), maxComparedValueRows));
        Table table{.columns = {{Text::tr("Node")},
                                {Text::tr("Value in B")},
                                {Text::tr("Depth"), true},
                                {Text::tr("Own error"), true},
                                {Text::tr("Own SQNR"), true},
                                {Text::tr("Error"), true},
                                {Text::tr("SQNR"), true}}};
        for (const ComparedValue* value : worst)
            table.rows.push_back({nodePhrase(value->nodes), code(toText(value->names[1])), number(value->depth),
                                  plain(deviationText(value->own)), plain(sqnrText(value->own)),
                                  plain(deviationText(value->total)), plain(sqnrText(value->total))});
        return table;
    }

    Table changeTable() const {
        Table table{.columns = {{Text::tr("Kind")}, {Text::tr("Where")}, {Text::tr("In A")}, {Text::tr("In B")}}};
        for (size_t i = 0; i < std::min(m_comparison.changes.size(), maxModelChangeRows); ++i) {
            const ModelChange& change = m_comparison.changes[i];
            Phrase where = nodePhrase(change.nodes);
            if (!change.subject.isEmpty())
                where = (where.spans.empty() ? where : where + plain(", ")) + code(change.subject);
            const auto cell = [](const QString& text) { return plain(text.isEmpty() ? Text::tr("none") : text); };
            table.rows.push_back(
                {plain(changeKindText(change.kind)), where, cell(change.texts[0]), cell(change.texts[1])});
        }
        return table;
    }

    Both<const Document*> m_documents;
    const ModelComparison& m_comparison;
};

} // namespace

QByteArray writeComparisonReport(const Document& a, const Document& b, const ModelComparison& comparison,
                                 const QString& format) {
    const ComparisonWriter writer(a, b, comparison);
    return format == "json" ? printableJson(QJsonDocument(writer.json())) : writerOf(format).write(writer.blocks());
}

QString changeKindText(ModelChange::Kind kind) {
    return Text::tr(changeKinds.at(static_cast<size_t>(kind)));
}

QString deviationText(const Deviation& deviation) {
    return deviation.isBroken ? "∞" : errorText(deviation.error());
}

QString sqnrText(const Deviation& deviation) {
    if (deviation.isZero() || deviation.isBroken)
        return deviation.isBroken ? "-∞" : "∞";
    return QString::number(deviation.sqnr(), 'f', 1) + " dB";
}

} // namespace opscope::report
