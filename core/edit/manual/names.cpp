// The edits that change no number: names, metadata and the order of the ports.
#include "edit/manual/manual_edits.h"
#include "edit/manual/workpiece.h"
#include "ir/traversal.h"
#include "ops/ports.h"

#include <algorithm>
#include <set>

namespace opscope::rewrite {
namespace {

ValueRef definedAt(const Model& model, ValueRef value) {
    while (model.value(value).outer != noId)
        value = {model.graphs[value.graph].parent.graph, model.value(value).outer};
    return value;
}

/// The main graph, or the body of a function. Each has names of its own.
GraphId outermost(const Model& model, GraphId id) {
    while (model.graphs[id].parent.isValid())
        id = model.graphs[id].parent.graph;
    return id;
}

void checkValueNames(const Model& model, const std::map<ValueRef, std::string>& renamed) {
    std::set<std::pair<GraphId, std::string_view>> wanted;
    for (const auto& [value, name] : renamed) {
        if (name.empty())
            throw Error(Text::tr("Give `%1` a name that is not empty."), model.value(value).name);
        if (!wanted.emplace(outermost(model, value.graph), name).second)
            throw Error(Text::tr("Two values would be named `%1`."), name);
    }
    for (GraphId id = 0; !wanted.empty() && id < std::ssize(model.graphs); ++id) {
        const Graph& graph = model.graphs[id];
        const GraphId scope = outermost(model, id);
        const std::vector<bool> isInUse = valuesInUse(graph);
        for (ValueId value = 0; value < std::ssize(graph.values); ++value) {
            const Value& other = graph.values[value];
            if (isInUse[value] && other.outer == noId && wanted.contains({scope, other.name}) &&
                !renamed.contains({id, value}))
                throw Error(Text::tr("Another value is named `%1` already."), other.name);
        }
    }
}

void checkNodeNames(const Model& model, const std::map<NodeRef, std::string>& renamed) {
    std::map<GraphId, std::set<std::string_view>> wanted;
    for (const auto& [node, name] : renamed) {
        if (!name.empty() && !wanted[node.graph].insert(name).second)
            throw Error(Text::tr("Two nodes would be named `%1`."), name);
    }
    for (const auto& [id, names] : wanted) {
        for (NodeRef other{id, 0}; other.node < std::ssize(model.graphs[id].nodes); ++other.node) {
            if (names.contains(model.node(other).name) && !renamed.contains(other))
                throw Error(Text::tr("Another node is named `%1` already."), model.node(other).name);
        }
    }
}

QString namesText(const Graph& graph, const std::vector<ValueId>& values) {
    QStringList names;
    for (const ValueId value : values)
        names << toText(graph.values[value].name);
    return names.join(", ");
}

std::vector<ValueId> reordered(const std::vector<ValueId>& ports, const std::vector<size_t>& order) {
    const std::set<size_t> places(order.begin(), order.end());
    if (order.size() != ports.size() || places.size() != ports.size() ||
        (!places.empty() && *places.rbegin() >= ports.size()))
        throw Error(Text::tr("The new order must name each port once."));
    std::vector<ValueId> result;
    result.reserve(order.size());
    for (const size_t place : order)
        result.push_back(ports[place]);
    return result;
}

void checkAllNames(const Model& model, const Rename& edit) {
    std::map<ValueRef, std::string> values;
    std::map<NodeRef, std::string> nodes;
    for (const auto& [subject, name] : edit.items) {
        const auto* value = std::get_if<ValueRef>(&subject);
        const std::string& given = value ? values.try_emplace(definedAt(model, *value), name).first->second
                                         : nodes.try_emplace(std::get<NodeRef>(subject), name).first->second;
        if (given != name)
            throw Error(Text::tr("`%1` is given two names."),
                        value ? model.value(*value).name : model.node(std::get<NodeRef>(subject)).name);
    }
    checkValueNames(model, values);
    checkNodeNames(model, nodes);
}

Rename locatedIn(const Workpiece& piece, Rename edit) {
    for (Rename::Item& item : edit.items)
        std::visit([&](auto& subject) { subject = piece.find(subject); }, item.subject);
    return edit;
}

/// A name may be free only once the part that has it is gone, as when new outputs take the names of the old.
Workpiece::Options optionsFor(const Document& document, const Rename& edit) {
    try {
        checkAllNames(*document.source, edit);
        return Workpiece::Options::Keep;
    } catch (const Error&) {
        if (document.options.outputs.empty() && document.options.inputShapes.empty())
            throw;
        return Workpiece::Options::BuildIn;
    }
}

} // namespace

void checkNames(const Document& document, const Rename& edit) {
    if (optionsFor(document, edit) == Workpiece::Options::Keep)
        return;
    const Progress silent;
    Workpiece piece(document, Workpiece::Options::BuildIn, silent);
    checkAllNames(piece.model(), locatedIn(piece, edit));
}

Rename renameByNames(const Model& model, const std::vector<std::pair<std::string, std::string>>& oldAndNew) {
    const Graph& graph = model.main();
    const std::vector<bool> isInUse = valuesInUse(graph);
    Rename edit;
    for (const auto& [old, name] : oldAndNew) {
        const ValueId value = findPortValue(graph, old);
        const auto node = std::ranges::find(graph.nodes, old, &Node::name);
        if (value != noId && isInUse[value]) {
            edit.items.push_back({ValueRef{mainGraph, value}, name});
        } else if (node != graph.nodes.end()) {
            edit.items.push_back({NodeRef{mainGraph, static_cast<NodeId>(node - graph.nodes.begin())}, name});
        } else {
            constexpr size_t maxNamed = 8;
            std::vector<ValueId> ports = graph.inputs;
            std::erase_if(ports, [&](ValueId id) { return graph.values[id].constant.has_value(); });
            ports.insert(ports.end(), graph.outputs.begin(), graph.outputs.end());
            const QString more = ports.size() > maxNamed ? ", …" : "";
            ports.resize(std::min(ports.size(), maxNamed));
            throw Error(Text::tr("The model has no value and no node named `%1`. Its ports are: %2."), old,
                        namesText(graph, ports) + more);
        }
    }
    return edit;
}

Edited applyByHand(const Document& document, const Rename& edit, const Progress& progress) {
    CarriedAnalysis carried(document);
    Workpiece piece(document, optionsFor(document, edit), progress);
    Model& model = piece.model();
    const Rename own = locatedIn(piece, edit);
    checkAllNames(model, own);
    for (const auto& [subject, name] : own.items) {
        std::string* place = nullptr;
        if (const auto* node = std::get_if<NodeRef>(&subject)) {
            place = &model.graphs[node->graph].nodes[node->node].name;
        } else {
            const ValueRef value = definedAt(model, std::get<ValueRef>(subject));
            place = &model.graphs[value.graph].values[value.value].name;
        }
        if (*place != name)
            piece.note({toText(*place), "rename", toText(*place), toText(name)});
        *place = name;
    }
    return std::move(piece).finish(&carried);
}

Edited applyByHand(const Document& document, const SetMetadata& edit, const Progress& progress) {
    std::set<std::string_view> keys;
    for (const auto& [key, value] : edit.entries) {
        if (!keys.insert(key).second)
            throw Error(Text::tr("The key `%1` stands twice in the metadata."), key);
    }
    CarriedAnalysis carried(document);
    Workpiece piece(document, Workpiece::Options::Keep, progress);
    Model& model = piece.model();
    model.main().name = edit.graphName;
    model.producer = edit.producer;
    model.producerVersion = edit.producerVersion;
    model.doc = edit.doc;
    model.metadata = edit.entries;
    piece.note({Text::tr("model"), "metadata"});
    return std::move(piece).finish(&carried);
}

Edited applyByHand(const Document& document, const ReorderPorts& edit, const Progress& progress) {
    Workpiece piece(document, Workpiece::Options::BuildIn, progress);
    Graph& graph = piece.model().main();
    const auto noteOrder = [&](const std::vector<ValueId>& before, const std::vector<ValueId>& after) {
        if (before != after)
            piece.note({Text::tr("model"), "reorder", namesText(graph, before), namesText(graph, after)});
    };
    const std::vector<ValueId> fed = piece.fedInputs();
    std::vector<ValueId> inputs = reordered(fed, edit.inputs);
    const std::vector<ValueId> outputs = reordered(graph.outputs, edit.outputs);
    noteOrder(fed, inputs);
    noteOrder(graph.outputs, outputs);
    std::ranges::copy_if(graph.inputs, std::back_inserter(inputs),
                         [&](ValueId id) { return graph.values[id].constant.has_value(); });
    graph.inputs = inputs;
    graph.outputs = outputs;
    return std::move(piece).finish();
}

} // namespace opscope::rewrite
