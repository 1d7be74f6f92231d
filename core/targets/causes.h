// An assessment's problems and findings as people read them: one entry for each thing that has to change.
#pragma once

#include "targets/assessment.h"

namespace opscope {

/// It points into its assessment.
struct CauseGroup {
    /// The operator, or what the findings of several have in common: "Resize", "Open sizes".
    QString subject;
    Status status = Status::Unsupported; ///< The worst of its findings'.
    /// A sentence on what they have in common, where their own reasons do not say so. Mostly empty.
    QString summary;
    /// The first problem or finding, with the remedies of all.
    Diagnostic diagnostic;
    std::vector<const Problem*> problems;
    std::vector<const Finding*> findings;
    /// Those of quantizers that are refused only as one unit with the nodes of `findings`.
    std::vector<const Finding*> followers;
    std::vector<NodeRef> nodes; ///< Those of the findings, and then those of the followers.
    size_t ownNodes = 0;        ///< How many are of the findings.

    /// Its subject, with the count if it has several nodes: "Resize (3)".
    QString heading() const;
    /// The summary, one reason of each kind, and a count of the rest.
    QStringList reasons() const;
    /// Empty without followers.
    QString followersText() const;
    /// "Conv (20), Gemm", the most frequent first. Empty unless it has nodes, and its subject is no operator.
    QString operators() const;
};

/// In the order of their first problems and findings, but that the nodes which only others hold back come last.
std::vector<CauseGroup> causesOf(const Document& document, const Assessment& assessment);

} // namespace opscope
