// The support report for programs. It has a line for each node, so that two reports can be compared with diff.
#include "base/language.h"
#include "base/printable_json.h"
#include "base/text.h"
#include "base/version.h"
#include "report/cost_json.h"
#include "report/support_parts.h"
#include "targets/ask/contrast.h"
#include "targets/notes.h"

#include <QJsonArray>
#include <QJsonObject>

namespace opscope::report {
namespace {

/// The object's members without its braces, to be joined with others.
QByteArray members(const QJsonObject& object) {
    const QByteArray json = printableJson(QJsonDocument(object), QJsonDocument::Compact);
    return json.mid(1, json.size() - 2);
}

QByteArray memberLines(const QJsonObject& object) {
    QByteArrayList lines;
    for (auto member = object.begin(); member != object.end(); ++member)
        lines << members({{member.key(), member.value()}});
    return lines.join(",\n  ");
}

QJsonObject causeJson(const Cause& cause) {
    QJsonObject object{{"code", cause.code}};
    if (!cause.values.isEmpty())
        object["values"] = QJsonArray::fromStringList(cause.values);
    return object;
}

/// Says what a node is and what a target makes of it. Each distinct text is encoded once, for all targets.
class NodeLines {
public:
    explicit NodeLines(const Model& model) : m_model(model), m_nodes(model) {
        for (GraphId graph = 0; graph < std::ssize(model.graphs); ++graph) {
            for (NodeRef ref{graph, 0}; ref.node < std::ssize(model.graphs[graph].nodes); ++ref.node) {
                const Node& node = model.node(ref);
                QJsonObject object{{"index", ref.node}, {"name", toText(node.name)}, {"op", toText(node.op)}};
                if (graph != mainGraph)
                    object["graph"] = graph;
                if (!node.domain.empty())
                    object["domain"] = toText(node.domain);
                m_nodes[ref] = members(object);
            }
        }
    }

    /// An array of the nodes of the graphs from `first` to before `end`.
    QByteArray array(const Assessment& assessment, GraphId first, GraphId end) {
        QByteArray json = "[";
        json.reserve(m_longest);
        for (GraphId graph = first; graph < end; ++graph) {
            for (NodeRef ref{graph, 0}; ref.node < std::ssize(m_model.graphs[graph].nodes); ++ref.node) {
                json.append(json.size() == 1 ? "\n    {" : ",\n    {");
                json.append(m_nodes[ref]).append(',').append(encoded(assessment.verdicts[ref])).append('}');
            }
        }
        json.append(json.size() == 1 ? "]" : "\n  ]");
        m_longest = std::max(m_longest, json.size());
        return json;
    }

    /// An array of the nodes on which the profile differs, in the file's order.
    QByteArray differences(const Assessment& assessment) const {
        QByteArrayList lines;
        for (GraphId graph = 0; graph < std::ssize(m_model.graphs); ++graph) {
            for (NodeRef ref{graph, 0}; ref.node < std::ssize(m_model.graphs[graph].nodes); ++ref.node) {
                const Verdict& asked = assessment.verdicts[ref];
                const Verdict& predicted = assessment.contrast->predicted.verdicts[ref];
                if (differsFromProfile(asked, predicted))
                    lines << "\n    {" + m_nodes[ref] + ',' +
                                 members({{"status", toText(statusKey(asked.status))},
                                          {"profile_status", toText(statusKey(predicted.status))},
                                          {"profile_reason", predicted.reason}}) +
                                 '}';
            }
        }
        return '[' + lines.join(',') + (lines.isEmpty() ? "]" : "\n  ]");
    }

private:
    const QByteArray& encoded(const Verdict& verdict) {
        auto& [said, json] = m_verdicts[{verdict.status, verdict.reason, verdict.remedies().size()}];
        if (json.isEmpty() || !std::ranges::equal(said.remedies(), verdict.remedies())) {
            said = verdict;
            json = members({{"status", toText(statusKey(verdict.status))}}) + ',' +
                   members(causeJson(verdict.cause())) + ',' + members({{"reason", verdict.reason}});
            if (!verdict.remedies().empty())
                json += ',' + members({{"remedy", verdict.remedy()}});
        }
        return json;
    }

    const Model& m_model;
    NodeTable<QByteArray> m_nodes;
    std::map<std::tuple<Status, QString, size_t>, std::pair<Verdict, QByteArray>> m_verdicts;
    qsizetype m_longest = 0;
};

QJsonObject answerOf(const Document& document, const CheckedTarget& checked) {
    const Assessment& assessment = checked.assessment;
    QJsonObject counts;
    for (const Status status : allStatuses)
        counts[toText(statusKey(status))] = qint64{assessment.count(status)};
    QJsonArray problems;
    QJsonArray causes;
    for (const Problem& problem : assessment.problems) {
        problems << problem.text();
        causes << causeJson(problem.cause());
    }
    QJsonObject answer{{"passes", assessment.passes()},
                       {"language", languageTag()},
                       {"counts", counts},
                       {"problems", problems},
                       {"problem_codes", causes},
                       {"notes", QJsonArray::fromStringList(verdictNotes(document, assessment))},
                       {"warnings", QJsonArray::fromStringList(document.warnings)}};
    AmountSpeller speller(document);
    speller.add(answer, "macs", document.totalCost.macs);
    speller.add(answer, "macs_on_target", assessment.macsOnTarget);
    for (const auto& [key, number] : assessment.facts)
        answer[key] = qint64(number);
    if (assessment.contrast) {
        const Assessment& predicted = assessment.contrast->predicted;
        answer["runtime"] = assessment.target.source;
        answer["profile"] = QJsonObject{{"version", predicted.target.version},
                                        {"evidence", evidenceKey(predicted.target.evidence)},
                                        {"passes", predicted.passes()},
                                        {"partitions", qint64(predicted.partitions.size())}};
    }
    if (checked.regressions)
        answer["regressions"] = QJsonArray::fromStringList(*checked.regressions);
    if (const std::optional<OldestRelease>& oldest = checked.oldestRelease)
        answer["oldest_release"] = oldest->release.isEmpty() ? QJsonValue() : oldest->release;
    return answer;
}

QByteArray partitionsOf(const Assessment& assessment) {
    QByteArray json = "[";
    for (const std::vector<NodeId>& partition : assessment.partitions) {
        json.append(json.size() == 1 ? "[" : ",[");
        for (const NodeId node : partition)
            json.append(json.endsWith('[') ? "" : ",").append(QByteArray::number(node));
        json.append(']');
    }
    return json.append(']');
}

} // namespace

void writeSupportJson(const SupportOutput& output, size_t modelCount, const ModelAt& modelAt) {
    const char* before = output.isBatch ? "[{\n  " : "{\n  ";
    const auto startEntry = [&](const QJsonObject& first) {
        output.sink(std::exchange(before, ",\n{\n  ") + memberLines(first));
    };
    for (size_t place = 0; place < modelCount; ++place) {
        const CheckedModel model = modelAt(place);
        if (!model.document) {
            startEntry({{"model", model.path}, {"error", model.error}});
            output.sink("\n}");
            continue;
        }
        const Model& source = *model.document->source;
        const QString sha256 = sha256For(output, *model.document);
        NodeLines lines(source);
        for (const CheckedTarget& checked : model.targets) {
            const Assessment& assessment = checked.assessment;
            startEntry({{"model", model.path},
                        {"sha256", sha256.isEmpty() ? QJsonValue() : sha256},
                        {"target", assessment.target.id},
                        {"target_version", assessment.target.version},
                        {"evidence", evidenceKey(assessment.target.evidence)},
                        {"agreement", agreementJson(assessment.target)},
                        {"opscope_version", opscopeVersion()}});
            output.sink(",\n  " + memberLines(answerOf(*model.document, checked)));
            if (assessment.contrast)
                output.sink(",\n  \"differences\":" + lines.differences(assessment));
            output.sink(",\n  \"partitions\":" + partitionsOf(assessment) + ",\n  \"nodes\":");
            output.sink(lines.array(assessment, mainGraph, mainGraph + 1));
            output.sink(",\n  \"inner_nodes\":");
            output.sink(lines.array(assessment, mainGraph + 1, std::ssize(source.graphs)).append("\n}"));
        }
    }
    output.sink(output.isBatch ? "]\n" : "\n");
}

} // namespace opscope::report
