// The support report as one table: a row for each node on each target, and for each problem of a whole model.
#include "base/text.h"
#include "report/csv.h"
#include "report/support_writers.h"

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

struct Row {
    QString model, target, graph, index, name, op, status, reason, remedy, partition, macs, targetVersion, sha256;

    QByteArray line() const {
        return csvLine(
            {model, target, graph, index, name, op, status, reason, remedy, partition, macs, targetVersion, sha256});
    }
};

QByteArray rowsOf(const CheckedModel& model, const Assessment& assessment, const QString& sha256) {
    const Model& source = *model.document->source;
    const QStringList partitions = partitionNumbers(source.main(), assessment);
    QByteArray rows;
    for (const Problem& problem : assessment.problems) {
        const Row row{.model = model.path,
                      .target = assessment.target.id,
                      .status = "problem",
                      .reason = problem.reason,
                      .remedy = problem.remedy(),
                      .targetVersion = assessment.target.version,
                      .sha256 = sha256};
        rows += row.line();
    }
    for (GraphId graph = 0; graph < std::ssize(source.graphs); ++graph) {
        for (NodeRef ref{graph, 0}; ref.node < std::ssize(source.graphs[graph].nodes); ++ref.node) {
            const Verdict& verdict = assessment.verdicts[ref];
            const Row row{.model = model.path,
                          .target = assessment.target.id,
                          .graph = toText(graph),
                          .index = toText(ref.node),
                          .name = toText(source.node(ref).name),
                          .op = toText(source.node(ref).op),
                          .status = toText(statusKey(verdict.status)),
                          .reason = verdict.reason,
                          .remedy = verdict.remedy(),
                          .partition = graph == mainGraph ? partitions[ref.node] : QString(),
                          .macs = toText(model.document->costs[ref].macs),
                          .targetVersion = assessment.target.version,
                          .sha256 = sha256};
            rows += row.line();
        }
    }
    return rows;
}

class SupportCsv : public SupportWriter {
public:
    explicit SupportCsv(SupportOutput output) : m_output(std::move(output)) {}

    void add(const CheckedModel& model) override {
        if (std::exchange(m_isFirst, false))
            m_output.sink(
                "model,target,graph,index,name,op,status,reason,remedy,partition,macs,target_version,sha256\r\n");
        if (!model.document) {
            m_output.sink(Row{.model = model.path, .status = "error", .reason = model.error}.line());
            return;
        }
        const QString sha256 = sha256For(m_output, *model.document);
        for (const CheckedTarget& target : model.targets)
            m_output.sink(rowsOf(model, target.assessment, sha256));
    }

    void finish() override {}

private:
    SupportOutput m_output;
    bool m_isFirst = true;
};

} // namespace

std::unique_ptr<SupportWriter> makeSupportCsv(const SupportOutput& output) {
    return std::make_unique<SupportCsv>(output);
}

} // namespace opscope::report
