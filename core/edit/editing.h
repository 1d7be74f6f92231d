// What every edit of a model needs: fresh names, and putting ids right afterwards.
#pragma once

#include "ir/change.h"
#include "ir/model.h"
#include "ir/name_pool.h"

#include <algorithm>

namespace opscope::rewrite {

/// Gives out names that no value or node of the model has.
NamePool namesInUse(const Model& model);

/// The main graph and the subgraphs below it, each after the graph that holds it. Function bodies are left out.
std::vector<GraphId> graphsInUse(const Model& model);
/// Their nodes, in order.
std::vector<NodeRef> nodesInUse(const Model& model);
/// Of ONNX's own domain; 0 if the model imports none.
int32_t opsetOf(const Model& model);

/// By graph and value: how often it is read, by a node, a subgraph or as an output.
using ReadCounts = std::vector<std::vector<int>>;
ReadCounts countReads(const Model& model);

/// Ends an edit of sorted graphs. Drops the nodes and weights that it has left without a reader, and sets producers,
/// captures and parents anew. What had no reader `before` either is not this edit's to drop.
void finishEdit(Model& model, const ReadCounts& before);

/// Puts producers first; false if they were.
bool sortGraphs(Model& model);

template <typename Operators = std::initializer_list<std::string_view>>
bool isOneOf(const Node& node, const Operators& operators) {
    return node.is(node.op) && std::ranges::find(operators, node.op) != operators.end();
}

/// Gives each input and output that is not omitted the id that `newId` has for it.
template <typename NewId>
void renumber(Node& node, NewId newId) {
    for (std::vector<ValueId>* list : {&node.inputs, &node.outputs}) {
        for (ValueId& value : *list)
            value = value == noId ? noId : newId(value);
    }
}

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

/// `change` with the name and the text of this node filled in.
Change changeAt(const Model& model, NodeRef at, Change change = {});
/// "MaxPool(ceil_mode=1, kernel_shape=[3, 3])".
QString nodeText(const Node& node);
/// "constant float32[64, 3]".
QString constantText(const Tensor& tensor);

} // namespace opscope::rewrite
