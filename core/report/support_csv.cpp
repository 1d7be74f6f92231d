// The support report as one table: a row for each node on each target, and for each problem of a whole model.
#include "base/text.h"
#include "report/cost_json.h"
#include "report/csv.h"
#include "report/support_parts.h"
#include "targets/ask/contrast.h"

namespace opscope::report {
namespace {

/// For each node of the main graph, the number of its partition from 1, or nothing.
QStringList partitionNumbers(const Graph& graph, const Assessment& assessment) {
    QStringList numbers(std::ssize(graph.nodes));
    for (size_t place = 0; place < assessment.partitions.size(); ++place) {
        for (const NodeId node : assessment.partitions[place])
            numbers[node] = toText(place + 1);
    }
    return numbers;
}

struct CsvRow {
    QString model, target, graph, index, name, op, status, reason, remedy, partition, macs, targetVersion, sha256;
    QString macsExpression, evidence, profileStatus;

    QByteArray line() const {
        return csvLine({model, target, graph, index, name, op, status, reason, remedy, partition, macs, targetVersion,
                        sha256, macsExpression, evidence, profileStatus});
    }
};

QByteArray rowsOf(const CheckedModel& model, const Assessment& assessment, const QString& sha256) {
    const Model& source = *model.document->source;
    const QStringList partitions = partitionNumbers(source.main(), assessment);
    const Target& target = assessment.target;
    CsvRow row{.model = model.path,
               .target = target.id,
               .targetVersion = target.version,
               .sha256 = sha256,
               .evidence = evidenceKey(target.evidence)};
    AmountSpeller speller(*model.document);
    QByteArray rows;
    const auto addRow = [&](const QString& status, const Diagnostic& finding) {
        row.status = status;
        row.reason = finding.reason;
        row.remedy = finding.remedy();
        rows += row.line();
    };
    for (const Problem& problem : assessment.problems)
        addRow("problem", problem);
    for (GraphId graph = 0; graph < std::ssize(source.graphs); ++graph) {
        row.graph = toText(graph);
        for (NodeRef ref{graph, 0}; ref.node < std::ssize(source.graphs[graph].nodes); ++ref.node) {
            row.index = toText(ref.node);
            row.name = toText(source.node(ref).name);
            row.op = toText(source.node(ref).op);
            row.partition = graph == mainGraph ? partitions[ref.node] : QString();
            const Amount& macs = model.document->costs[ref].macs;
            row.macs = macs.isNumber() ? toText(macs.fixed) : QString();
            row.macsExpression = speller.python(macs);
            if (assessment.contrast)
                row.profileStatus = toText(statusKey(assessment.contrast->predicted.verdicts[ref].status));
            addRow(toText(statusKey(assessment.verdicts[ref].status)), assessment.verdicts[ref]);
        }
    }
    return rows;
}

} // namespace

void writeSupportCsv(const SupportOutput& output, size_t modelCount, const ModelAt& modelAt) {
    for (size_t place = 0; place < modelCount; ++place) {
        const CheckedModel model = modelAt(place);
        if (place == 0)
            output.sink("model,target,graph,index,name,op,status,reason,remedy,partition,macs,target_version,sha256,"
                        "macs_expression,evidence,profile_status\r\n");
        if (!model.document) {
            output.sink(CsvRow{.model = model.path, .status = "error", .reason = model.error}.line());
            continue;
        }
        const QString sha256 = sha256For(output, *model.document);
        for (const CheckedTarget& target : model.targets)
            output.sink(rowsOf(model, target.assessment, sha256));
    }
}

} // namespace opscope::report
