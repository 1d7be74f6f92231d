// Finding nodes by name, operator, tensor, attribute or verdict, in every graph of a model.
#pragma once

#include "base/progress.h"
#include "ir/ids.h"

#include <vector>

namespace opscope {

struct Assessment;
struct Model;

/// A node, or else an input of a graph.
struct Match {
    NodeRef node;
    ValueRef input;

    bool operator==(const Match&) const = default;
};

/// A query is words that must all match, in any letter case, each as plain text or as a regular expression.
/// `name:`, `op:`, `tensor:`, `attr:` or `verdict:` before a word says where to look. A bare word matches part of a
/// name, an operator or a tensor's name, or the whole of a verdict or of an attribute's name, value or `name=value`.
///
/// The matches come graph by graph, in the file's order. `assessment` may be null. Throws Error if nothing matches
/// and a word is not a valid regular expression.
std::vector<Match> search(const Model& model, const Assessment* assessment, const QString& query,
                          const Progress& progress = {});

/// The nodes that are not fully supported, graph by graph, in the file's order.
std::vector<Match> problemsOf(const Model& model, const Assessment& assessment);

} // namespace opscope
