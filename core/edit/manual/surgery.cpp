// The edits that may change what a model computes.
#include "edit/graph_builder.h"
#include "edit/manual/manual_edits.h"
#include "edit/manual/workpiece.h"
#include "ir/traversal.h"
#include "ops/declared_types.h"

#include <algorithm>

namespace opscope::rewrite {
namespace {

/// Finishing an edit sets producers anew only in the graphs below the main one.
NodeRef findOutsideFunctions(Workpiece& piece, NodeRef source) {
    const NodeRef at = piece.find(source);
    if (std::ranges::count(graphsInUse(piece.model()), at.graph) == 0)
        throw Error(Text::tr("A node in the body of a function cannot be taken out. Inline the functions first, "
                             "with %1."),
                    meansText(Means::Fix));
    return at;
}

void readInstead(Model& model, GraphId id, ValueId gone, ValueId kept) {
    for (Node& node : model.graphs[id].nodes) {
        std::ranges::replace(node.inputs, gone, kept);
        for (const GraphId subgraph : node.subgraphs()) {
            for (Value& value : model.graphs[subgraph].values)
                value.outer = value.outer == gone ? kept : value.outer;
        }
    }
}

/// A Reshape to constant sizes takes inputs of one size only, whatever is declared.
void noteHeldSizes(const Document& document, std::vector<Change>& changes) {
    const Graph& graph = document.working.main();
    const auto holder = std::ranges::find_if(graph.nodes, [&](const Node& node) {
        if (!node.is("Reshape") || node.input(0) == noId || node.output(0) == noId)
            return false;
        const ValueType& read = graph.values[node.input(0)].type;
        return read.shape && !read.dims() && graph.values[node.output(0)].type.dims();
    });
    if (holder != graph.nodes.end())
        changes.push_back({toText(displayName(graph, *holder)),
                           "open-size",
                           {},
                           {},
                           fill(Text::tr("Reshape `%1` holds the old sizes, so the model will not run at others."),
                                displayName(graph, *holder))});
}

} // namespace

Edited applyByHand(const Document& document, const SetAttribute& edit, const Progress& progress) {
    CarriedAnalysis carried(document);
    Workpiece piece(document, Workpiece::Options::Keep, progress);
    const NodeRef at = piece.find(edit.node);
    Change change = changeAt(piece.model(), at, {.rule = "attribute"});
    Node& node = piece.model().graphs[at.graph].nodes[at.node];
    const std::vector<GraphId> subgraphs = node.subgraphs();
    if (std::holds_alternative<std::monostate>(edit.value))
        removeAttribute(node, edit.name);
    else
        node.setAttribute(edit.name, edit.value);
    if (node.subgraphs() != subgraphs)
        throw Error(Text::tr("`%1` holds a graph, which cannot be replaced."), edit.name);
    change.after = nodeText(node);
    piece.note(std::move(change));
    piece.doubtResultsOf(at);
    return std::move(piece).finish(&carried, {.retuned = at.node});
}

Edited applyByHand(const Document& document, const BypassNode& edit, const Progress& progress) {
    CarriedAnalysis carried(document);
    Workpiece piece(document, Workpiece::Options::BuildIn, progress);
    Model& model = piece.model();
    const NodeRef at = findOutsideFunctions(piece, edit.node);
    Graph& graph = model.graphs[at.graph];
    const Node node = graph.nodes[at.node];
    const std::string name = displayName(graph, node);
    const ReadCounts reads = countReads(model);
    const auto computed = std::ranges::find_if(
        node.inputs, [&](ValueId input) { return input != noId && !document.constantOf({at.graph, input}); });
    const ValueId kept = computed != node.inputs.end() ? *computed : node.input(0);
    const ValueId gone = node.output(0);
    if (kept == noId || gone == noId)
        throw Error(Text::tr("%1 `%2` has no input that could take the place of its result."), node.op, name);
    for (const ValueId output : std::span(node.outputs).subspan(1)) {
        if (output != noId && reads[at.graph][output] > 0)
            throw Error(Text::tr("%1 `%2` also gives `%3`, for which nothing could stand in."), node.op, name,
                        graph.values[output].name);
    }
    piece.note(changeAt(model, at, {.rule = "bypass"}));
    piece.doubtResultsOf(at);
    const auto isOutput = [&](ValueId value) { return std::ranges::count(graph.outputs, value) > 0; };
    if (isOutput(gone) && (isOutput(kept) || graph.values[kept].producer == noId)) {
        // Both names are those of ports.
        graph.nodes[at.node] = {
            .name = node.name, .op = "Identity", .opset = opsetOf(model), .inputs = {kept}, .outputs = {gone}};
    } else {
        if (isOutput(gone)) {
            std::ranges::replace(graph.outputs, gone, kept);
            graph.values[kept].name = graph.values[gone].name;
            graph.values[kept].type = std::exchange(graph.values[gone].type, {});
            piece.doubtResultsOf({at.graph, graph.values[kept].producer});
        }
        readInstead(model, at.graph, gone, kept);
        piece.noteMove({at.graph, gone}, {at.graph, kept});
        graph.nodes.erase(graph.nodes.begin() + at.node);
    }
    finishEdit(model, reads);
    return std::move(piece).finish(&carried, {.bypassed = at.node});
}

Edited applyByHand(const Document& document, const DeleteNodes& edit, const Progress& progress) {
    Workpiece piece(document, Workpiece::Options::BuildIn, progress);
    Model& model = piece.model();
    Graph& graph = model.main();
    const ReadCounts reads = countReads(model);
    std::vector<bool> goes(graph.nodes.size());
    for (const NodeRef source : edit.nodes) {
        if (source.graph != mainGraph)
            throw Error(Text::tr("Only nodes of the main graph can be deleted."));
        goes[piece.find(source).node] = true;
    }
    const auto isGone = [&](ValueId id) {
        return graph.values[id].producer != noId && goes[graph.values[id].producer];
    };
    std::vector<int> left = reads.front();
    std::vector<ValueId> loose;
    for (NodeId id = 0; id < std::ssize(graph.nodes); ++id) {
        forEachRead(graph.nodes[id], [&](ValueId value) { goes[id] = goes[id] || isGone(value); });
        if (!goes[id])
            continue;
        piece.note(changeAt(model, {mainGraph, id}, {.rule = "delete"}));
        forEachRead(graph.nodes[id], [&](ValueId value) {
            if (--left[value] == 0 && graph.values[value].producer != noId && !isGone(value) &&
                !document.constantOf({mainGraph, value}))
                loose.push_back(value);
        });
    }
    std::erase_if(graph.outputs, isGone);
    graph.outputs.insert(graph.outputs.end(), loose.begin(), loose.end());
    if (graph.outputs.empty())
        throw Error(Text::tr("Everything is computed from that, so nothing would be left of the model."));
    const Node* first = graph.nodes.data();
    std::erase_if(graph.nodes, [&](const Node& node) { return goes[&node - first]; });
    finishEdit(model, reads);
    const std::vector<int> after = countReads(model).front();
    std::erase_if(graph.inputs, [&](ValueId input) {
        if (after[input] > 0 || reads.front()[input] == 0)
            return false;
        graph.values[input].constant.reset();
        return true;
    });
    piece.doubt(loose);
    return std::move(piece).finish();
}

Edited applyByHand(const Document& document, const DeclareShape& edit, const Progress& progress) {
    Workpiece piece(document, Workpiece::Options::BuildIn, progress);
    const ValueId id = piece.fedInputs().at(edit.input);
    Value& input = piece.model().main().values[id];
    if (input.type.other)
        throw Error(Text::tr("`%1` is a %2, which takes no shape."), input.name, input.type.text());
    checkGivenRank(input.name, edit.shape.size(), input.type);
    const QString before = toText(input.type.text());
    input.type.shape = edit.shape;
    piece.note({toText(input.name), "input-shape", before, toText(input.type.text())});
    piece.doubt({id});
    Edited edited = std::move(piece).finish();
    noteHeldSizes(*edited.document, edited.changes);
    return edited;
}

} // namespace opscope::rewrite
