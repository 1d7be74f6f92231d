// What every edit of a model needs: fresh names, and putting ids right afterwards.
#pragma once

#include "ir/model.h"
#include "ir/name_pool.h"

#include <QString>

#include <unordered_set>

namespace opscope::rewrite {

/// Gives out names that no value or node of the model has.
NamePool namesInUse(const Model& model);

/// The main graph and the subgraphs below it, each after the graph that holds it. Function bodies are left out.
std::vector<GraphId> graphsInUse(const Model& model);

/// By graph and value: how often it is read, by a node, a subgraph or as an output.
using ReadCounts = std::vector<std::vector<int>>;
ReadCounts countReads(const Model& model);

/// Ends an edit of sorted graphs. Drops the nodes and weights that it has left without a reader, and sets producers,
/// captures and parents anew. What had no reader `before` either is not this edit's to drop.
void finishEdit(Model& model, const ReadCounts& before);

/// Puts producers first; false if they were.
bool sortGraphs(Model& model);

/// Calls `visit` with a reference to the id of each graph that the node's attributes hold.
template <typename Visit>
void forEachSubgraph(Node& node, Visit visit) {
    for (Attribute& attribute : node.attributes) {
        if (auto* one = std::get_if<Subgraph>(&attribute.value)) {
            visit(one->graph);
        } else if (auto* many = std::get_if<std::vector<Subgraph>>(&attribute.value)) {
            for (Subgraph& each : *many)
                visit(each.graph);
        }
    }
}

/// Whether they differ in something that both state.
bool contradicts(const ValueType& first, const ValueType& second);

/// "MaxPool(ceil_mode=1, kernel_shape=[3, 3])".
QString nodeText(const Node& node);
/// "float32[64, 3]".
QString tensorTypeText(const Tensor& tensor);

} // namespace opscope::rewrite
