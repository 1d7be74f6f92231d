#include "targets/assessment.h"

#include "base/text.h"
#include "targets/cost_text.h"
#include "targets/dialect.h"
#include "targets/notes.h"
#include "targets/open_shapes.h"
#include "targets/partitions.h"
#include "targets/profile/judge.h"
#include "targets/size_advice.h"

#include <QThread>

#include <algorithm>
#include <future>

namespace opscope {
namespace {

/// A working node's verdict, said of a source node that it stands for or lies inside.
Verdict seenFrom(const Node& source, const Node& working, const Verdict& verdict) {
    Diagnostic seen = verdict;
    if (verdict.status == Status::Supported) {
        if (source.function != noId)
            seen = {}; // A note on one node says nothing of a whole call.
    } else if (&source != &working &&
               (source.function != noId || (source.op != working.op && !source.subgraphs().empty()))) {
        seen = verdict.within(Text::tr("Its body has a `%1`: %2"), toText(working.op));
    } else if (source.op != working.op) {
        seen = verdict.within(Text::tr("As the ONNX operator `%1`: %2"), toText(working.op));
    }
    return {std::move(seen), verdict.status, verdict.disposition};
}

/// Gives each source node the worst verdict and the most laborious fate of its working nodes. Returns the source
/// nodes that are not plainly supported, in the order in which they run.
std::vector<NodeRef> takeVerdicts(const Document& document, const Judgement& judgement, NodeTable<Verdict>& verdicts) {
    std::vector<NodeRef> flagged;
    const auto take = [&](const Origin& origins, const Node& judged, const Verdict& verdict) {
        for (const NodeRef origin : origins) {
            Verdict& own = verdicts[origin];
            const Disposition disposition = std::min(own.disposition, verdict.disposition);
            if (own.status == Status::Supported && verdict.status != Status::Supported)
                flagged.push_back(origin);
            if (verdict.status > own.status || (verdict.status == own.status && verdict.disposition < own.disposition))
                own = seenFrom(document.source->node(origin), judged, verdict);
            own.disposition = disposition;
        }
    };
    const auto takeSettled = [&](const std::vector<SettledNode>& list) {
        for (const SettledNode& settled : list)
            take(settled.origin, document.source->node(settled.origin.front()), settled.verdict);
    };
    if (!judgement.isOfFile)
        takeSettled(document.settled);
    takeSettled(judgement.ofSource);
    if (judgement.isOfFile)
        return flagged;
    for (GraphId graph = 0; graph < std::ssize(document.working.graphs); ++graph) {
        const std::vector<Node>& nodes = document.working.graphs[graph].nodes;
        for (NodeId id = 0; id < std::ssize(nodes); ++id) {
            // No target has more to say of a node that only stands in for one without a translation.
            if (document.settled.empty() || nodes[id].domain.empty())
                take(nodes[id].origin, nodes[id], judgement.verdicts[{graph, id}]);
        }
    }
    return flagged;
}

std::vector<Finding> findingsOf(const Model& source, const NodeTable<Verdict>& verdicts,
                                const std::vector<NodeRef>& flagged) {
    std::vector<Finding> findings;
    std::map<std::tuple<std::string_view, Status, QStringView, QStringView>, size_t> places;
    for (const NodeRef ref : flagged) {
        const Verdict& verdict = verdicts[ref];
        const std::string& op = source.node(ref).op;
        // Nodes that lack a shape for the same reason may have different nodes to blame.
        QStringView advice;
        for (const Remedy& remedy : verdict.remedies())
            advice = remedy.means.empty() ? QStringView(remedy.sentence) : advice;
        const auto [place, isNew] = places.try_emplace({op, verdict.status, verdict.reason, advice}, findings.size());
        if (isNew)
            findings.push_back({op, verdict, {}});
        findings[place->second].nodes.push_back(ref);
    }
    std::ranges::stable_sort(findings, std::greater(), [](const Finding& each) { return each.verdict.status; });
    return findings;
}

/// Without the partitions and their cost.
Assessment verdictsOf(const Document& document, const Target& target, Judgement judgement) {
    adviseOnSizes(document, target, judgement);
    Assessment assessment{.target = target,
                          .verdicts = NodeTable<Verdict>(*document.source, {.disposition = Disposition::Unused}),
                          .problems = std::move(judgement.problems),
                          .flow = judgement.flow,
                          .isOfFile = judgement.isOfFile,
                          .notes = std::move(judgement.notes),
                          .facts = std::move(judgement.facts)};
    const std::vector<NodeRef> flagged = takeVerdicts(document, judgement, assessment.verdicts);
    assessment.findings = findingsOf(*document.source, assessment.verdicts, flagged);
    return assessment;
}

Assessment partitioned(const Document& document, Assessment assessment,
                       std::optional<std::vector<std::vector<NodeId>>> known = {}) {
    assessment.partitions =
        known ? std::move(*known)
              : findPartitions(document, assessment.target, assessment.verdicts, assessment.flow.get());
    for (NodeId id = 0; id < std::ssize(document.source->main().nodes); ++id) {
        if (!assessment.verdicts[{mainGraph, id}].blocks())
            assessment.macsOnTarget += document.costs[{mainGraph, id}].macs;
    }
    return assessment;
}

Assessment completed(const Document& document, const Target& target, Judgement judgement, const Progress& progress) {
    if (target.dialect && target.evidence != Evidence::Asked)
        target.dialect->judge(document, judgement, progress);
    auto partitions = std::move(judgement.partitions);
    return partitioned(document, verdictsOf(document, target, std::move(judgement)), std::move(partitions));
}

} // namespace

int64_t Assessment::count(Status status) const {
    return std::ranges::count(verdicts.ofGraph(mainGraph), status, &Verdict::status);
}

Status Assessment::overallStatus() const {
    if (!problems.empty())
        return Status::Unsupported;
    return findings.empty() ? Status::Supported : findings.front().verdict.status;
}

bool Assessment::passes() const {
    return problems.empty() && (findings.empty() || !findings.front().verdict.blocks());
}

Assessment assess(const Document& document, const Target& target, const ExportOptions& options,
                  const Progress& progress) {
    const Document& judged = judgedBy(document, target);
    if (!target.profile || !target.needsStaticShapes || !hasOpenInputs(judged))
        return completed(judged, target, target.judge(judged, options, progress), progress);
    const Document& pinned = judged.costed();
    Assessment assessment = verdictsOf(pinned, target, target.judge(pinned, options, progress));
    // ONNX Runtime's passes leave some nodes of such a model that need no open size, and its providers take those.
    std::optional<Assessment> asItIs;
    if (target.profile->optimizations.runsBasicPasses)
        asItIs = verdictsOf(judged, target, judgeByProfile(*target.profile, judged, progress, OpenSizes::AsTheyAre));
    awaitSizes(judged, assessment, asItIs ? &*asItIs : nullptr);
    return partitioned(judged, std::move(assessment));
}

std::vector<Assessment> assessAll(const Document& document, const std::vector<Target>& targets,
                                  const ExportOptions& options, const Progress& progress) {
    std::vector<Assessment> assessments(targets.size());
    const auto firstLike = [&](size_t place) -> size_t {
        const QString& key = targets[place].judgeKey;
        return key.isEmpty() ? place : std::ranges::find(targets, key, &Target::judgeKey) - targets.begin();
    };
    const auto assessAlike = [&](size_t first) {
        const Document& judged = judgedBy(document, targets[first]);
        const Judgement shared = targets[first].dialect ? targets[first].judge(judged, options, {}) : Judgement();
        for (size_t place = first; place < targets.size(); ++place) {
            if (firstLike(place) != first)
                continue;
            progress.throwIfCancelled();
            assessments[place] = targets[place].dialect ? assess(judged, targets[place], shared)
                                 : place == first       ? assess(document, targets[place], options)
                                                        : assessments[first];
            assessments[place].target = targets[place];
        }
    };
    std::atomic<size_t> next = 0;
    const auto work = [&](bool reports) {
        for (size_t place = next++; place < targets.size(); place = next++) {
            // A listener expects one thread, so the targets get a Progress without it.
            if (reports)
                progress.report(Text::tr("Judging"), static_cast<double>(place) / static_cast<double>(targets.size()));
            progress.throwIfCancelled();
            if (firstLike(place) == place)
                assessAlike(place);
        }
    };
    std::vector<std::future<void>> helpers;
    for (int64_t count = 1; count < std::min<int64_t>(QThread::idealThreadCount(), std::ssize(targets)); ++count)
        helpers.push_back(std::async(std::launch::async, work, false));
    work(true);
    for (std::future<void>& helper : helpers)
        helper.get();
    return assessments;
}

Assessment assess(const Document& document, const Target& target, Judgement judgement) {
    return completed(document, target, std::move(judgement), {});
}

QString summaryText(const Document& document, const Assessment& assessment) {
    const auto counted = [](size_t count, const QString& one, const QString& many) {
        return count == 1 ? one : fill(many, count);
    };
    QStringList parts{fill(Text::tr("%1 of %2 nodes supported"), assessment.count(Status::Supported),
                           document.source->main().nodes.size())};
    if (const int64_t partial = assessment.count(Status::Partial); partial > 0)
        parts << fill(Text::tr("%1 partly"), partial);
    if (!document.totalCost.macs.isZero())
        parts << macsShareText(assessment.macsOnTarget, document.totalCost.macs);
    parts << counted(assessment.partitions.size(), Text::tr("1 partition"), Text::tr("%1 partitions"));
    if (!assessment.problems.empty())
        parts << counted(assessment.problems.size(), Text::tr("1 problem"), Text::tr("%1 problems"));
    return parts.join(Text::tr(", ", "Between the parts of a summary"));
}

} // namespace opscope
