// A graph as one runtime sees it, and each of its nodes held to that runtime's profile.
#pragma once

#include "formats/tflite/delegates/delegation.h"
#include "formats/tflite/dialect.h"
#include "targets/profile/profile.h"
#include "targets/rules/node_facts.h"

namespace opscope::tflite {

/// Read on first use. That of Delegate::None has LiteRT's builtin kernels.
const std::shared_ptr<const Profile>& profileOf(Delegate delegate);
/// The same one, but it goes with its last holder. All targets are made to find one, and the others' then cost nothing.
std::shared_ptr<const Profile> borrowedProfileOf(Delegate delegate);

/// What the lowering puts in the place of a node that it cannot convert. That has its verdict already.
inline bool isUnconverted(const Node& node) {
    return isCustom(node) && node.op == "refused";
}

/// By node of one graph.
using Verdicts = std::vector<Verdict>;

struct SeenGraph {
    /// Every value has the sizes that the file states, so an open one is 1.
    SeenGraph(const Model& model, GraphId id);

    /// Call it after changing what nodes read.
    void findReaders();
    Verdicts check(Delegate delegate, const Progress& progress) const;

    Graph graph;
    rules::GraphFacts facts;
};

Verdict refusal(Cause cause, QString reason, Remedy remedy = {});

} // namespace opscope::tflite
