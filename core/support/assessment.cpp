#include "support/assessment.h"

#include "graph/text.h"
#include "support/daq_target.h"

#include <algorithm>
#include <map>

namespace opscope {
namespace {

/// A source node takes the worst verdict of its working nodes, and the fate that means the most work.
NodeTable<Verdict> sourceVerdicts(const Document& document, const NodeTable<Verdict>& working) {
    NodeTable<Verdict> verdicts(*document.source, {.fate = Fate::Unused});
    for (GraphId graph = mainGraph; graph < std::ssize(document.working.graphs); ++graph) {
        for (NodeId id = 0; id < std::ssize(document.working.graphs[graph].nodes); ++id) {
            const Node& node = document.working.node({graph, id});
            const Verdict& verdict = working[{graph, id}];
            for (const NodeRef origin : node.origin) {
                Verdict& worst = verdicts[origin];
                const Fate fate = std::min(worst.fate, verdict.fate);
                if (verdict.status > worst.status) {
                    worst = verdict;
                    if (document.source->node(origin).op != node.op)
                        worst.reason = fill(Text::tr("Its `%1` step: %2"), node.op, verdict.reason);
                }
                worst.fate = fate;
            }
        }
    }
    return verdicts;
}

std::vector<Finding> findingsOf(const Model& source, const NodeTable<Verdict>& verdicts) {
    std::vector<Finding> findings;
    std::map<std::tuple<std::string_view, Status, QString>, size_t> places;
    for (GraphId graph = mainGraph; graph < std::ssize(source.graphs); ++graph) {
        for (NodeId id = 0; id < std::ssize(source.graphs[graph].nodes); ++id) {
            const Verdict& verdict = verdicts[{graph, id}];
            if (verdict.status == Status::Supported)
                continue;
            const std::string& op = source.node({graph, id}).op;
            const auto [place, isNew] = places.try_emplace({op, verdict.status, verdict.reason}, findings.size());
            if (isNew)
                findings.push_back({op, verdict});
            findings[place->second].nodes.push_back({graph, id});
        }
    }
    std::ranges::stable_sort(findings, std::greater(), [](const Finding& finding) { return finding.verdict.status; });
    return findings;
}

/// Maximal runs of nodes that do not block, in the file's order, as DNNLibrary's GetSupportedNodes gives them.
std::vector<std::vector<NodeId>> supportedRuns(const std::vector<Verdict>& verdicts) {
    std::vector<std::vector<NodeId>> runs;
    for (NodeId node = 0; node < std::ssize(verdicts); ++node) {
        if (verdicts[node].blocks())
            continue;
        if (node == 0 || verdicts[node - 1].blocks())
            runs.emplace_back();
        runs.back().push_back(node);
    }
    return runs;
}

Assessment assessJudgement(const Document& document, const Target& target, Judgement judgement) {
    Assessment assessment{target, sourceVerdicts(document, judgement.verdicts), std::move(judgement.problems)};
    assessment.findings = findingsOf(*document.source, assessment.verdicts);
    assessment.partitions = supportedRuns(assessment.verdicts.ofGraph(mainGraph));
    for (const std::vector<NodeId>& partition : assessment.partitions) {
        for (const NodeId node : partition)
            assessment.macsOnTarget += document.costs[{mainGraph, node}].macs;
    }
    return assessment;
}

} // namespace

int64_t Assessment::count(Status status) const {
    return std::ranges::count(verdicts.ofGraph(mainGraph), status, &Verdict::status);
}

bool Assessment::passes() const {
    return problems.empty() && std::ranges::none_of(findings, &Verdict::blocks, &Finding::verdict);
}

Assessment assess(const Document& document, const Target& target, const ConvertOptions& options,
                  const Progress& progress) {
    return assessJudgement(document, target, target.judge(document, options, progress));
}

Assessment assess(const Document& document, const Target& target, const Lowering& lowering) {
    return assessJudgement(document, target, daqJudgement(document, target.daqApi, lowering));
}

QString summaryText(const Document& document, const Assessment& assessment) {
    const int64_t running = assessment.count(Status::Supported) + assessment.count(Status::Partial);
    QStringList parts = {fill(Text::tr("%1 of %2 nodes supported"), running, document.source->main().nodes.size())};
    if (const int64_t macs = document.totalCost.macs; macs > 0) {
        // Rounded down, so that 100% means all.
        const auto percent = static_cast<int>(100.0L * assessment.macsOnTarget / macs);
        parts.push_back(fill(Text::tr("%1% of MACs"), percent));
    }
    const size_t partitions = assessment.partitions.size();
    parts.push_back(partitions == 1 ? Text::tr("1 partition") : fill(Text::tr("%1 partitions"), partitions));
    return parts.join(", ");
}

} // namespace opscope
