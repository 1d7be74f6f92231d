// The answer to "will it run on my target?", in terms of the nodes of the user's file.
#pragma once

#include "targets/target.h"

namespace opscope {

struct Contrast;

/// Nodes of one operator that have the same verdict for the same reason.
struct Finding {
    std::string op;
    Verdict verdict;
    std::vector<NodeRef> nodes; ///< In the source model.
};

struct Assessment {
    Target target;
    /// By source node: the worst verdict of its working nodes.
    NodeTable<Verdict> verdicts;
    std::vector<Problem> problems;
    /// Every verdict other than Supported: unsupported, then unknown, then partial, and within each as they run.
    std::vector<Finding> findings;
    /// Groups of the main graph's nodes that stay on the target. One that has only nodes which the runtime made is
    /// empty.
    std::vector<std::vector<NodeId>> partitions;
    std::shared_ptr<const Flow> flow; ///< That of the judgement.
    /// The MACs of the main graph's nodes that the target runs.
    Amount macsOnTarget;
    /// If the runtime itself was asked: how its answer differs from the profile's.
    std::shared_ptr<const Contrast> contrast;
    // Those of the judgement.
    bool isOfFile = false;
    QStringList notes;
    std::map<QString, int64_t> facts;

    /// How many nodes of the main graph have this status.
    int64_t count(Status status) const;
    /// Whether there is no problem and no node is unsupported or unknown.
    bool passes() const;
    /// The worst verdict of any node; Unsupported too if the model has a problem.
    Status overallStatus() const;
};

Assessment assess(const Document& document, const Target& target, const ExportOptions& options = {},
                  const Progress& progress = {});
/// One for each target, in their order, made on all the processor's cores.
std::vector<Assessment> assessAll(const Document& document, const std::vector<Target>& targets,
                                  const ExportOptions& options = {}, const Progress& progress = {});
/// The assessment of a judgement that has been made already. The target's dialect adds its part.
Assessment assess(const Document& document, const Target& target, Judgement judgement);

/// "212 of 216 nodes supported, 99% of MACs, 3 partitions".
QString summaryText(const Document& document, const Assessment& assessment);

} // namespace opscope
