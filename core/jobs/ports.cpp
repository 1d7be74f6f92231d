#include "jobs/ports.h"

#include "base/error.h"
#include "ir/traversal.h"
#include "ops/input_values.h"
#include "ops/ports.h"

#include <algorithm>

namespace opscope {
namespace {

std::vector<PortSummary> summaries(const Document& document, const std::vector<ValueId>& working,
                                   const std::vector<ValueId>& own) {
    std::vector<PortSummary> ports;
    for (const ValueId id : working) {
        const Value& value = document.working.main().values[id];
        PortSummary port{value.name, value.type, value.type};
        if (value.source.isValid()) {
            const Value& source = document.source->value(value.source);
            port.name = source.name;
            port.declared = source.type;
            port.isCut = !own.empty() && std::ranges::find(own, value.source.value) == own.end();
        }
        ports.push_back(std::move(port));
    }
    return ports;
}

std::vector<bool> marksInMainGraph(const Document& document, const std::vector<NodeRef>& nodes) {
    std::vector<bool> marks(document.source->main().nodes.size());
    for (const NodeRef node : nodes) {
        if (node.graph == mainGraph)
            marks[node.node] = true;
    }
    return marks;
}

} // namespace

ModelPorts portsOf(const Document& document) {
    const Graph& working = document.working.main();
    const Graph& source = document.source->main();
    ModelPorts ports{summaries(document, working.inputs, source.inputs),
                     summaries(document, working.outputs, source.outputs)};
    for (const InputValue& given : document.options.inputValues) {
        if (const ValueId id = findPortValue(source, given.name); id != noId)
            ports.inputs.push_back({.name = given.name,
                                    .declared = source.values[id].type,
                                    .present = document.typeOf({mainGraph, id}),
                                    .value = valueText(given)});
    }
    return ports;
}

bool lacksSizes(const PortSummary& input) {
    return !input.present.other && input.value.isEmpty() && elementCount(input.present.dims().value_or(Dims{0})) == 0;
}

QString sizesText(const ValueType& type) {
    QStringList sizes;
    for (const Dim& dim : type.shape.value_or(std::vector<Dim>()))
        sizes << (dim.isKnown() ? toText(dim.size) : toText(dim.symbol.empty() ? "?" : dim.symbol));
    return type.shape && sizes.isEmpty() ? "[]" : sizes.join(", ");
}

ModelOptions startingAt(const Document& document, const std::vector<ValueId>& values) {
    ModelOptions options = document.costed().options;
    for (const ValueId id : values) {
        const std::string& name = document.source->main().values[id].name;
        if (std::ranges::find(options.inputShapes, name, &InputShape::name) != options.inputShapes.end())
            continue;
        const std::optional<Dims> dims = document.costed().typeOf({mainGraph, id}).dims();
        if (!dims)
            throw Error(Text::tr("The shape of `%1` is not known. Add it as an input under Input Shapes."), name);
        options.inputShapes.push_back({name, *dims});
    }
    return options;
}

ModelOptions endingAt(const Document& document, const std::vector<ValueId>& values) {
    ModelOptions options = document.costed().options;
    for (const ValueId id : values) {
        const std::string& name = document.source->main().values[id].name;
        if (std::ranges::find(options.outputs, name) == options.outputs.end())
            options.outputs.push_back(name);
    }
    return options;
}

ModelOptions uncut(const Document& document) {
    const Graph& graph = document.source->main();
    ModelOptions options = document.costed().options;
    options.outputs.clear();
    std::erase_if(options.inputShapes, [&](const InputShape& shape) {
        return std::ranges::find(graph.inputs, graph.findValue(shape.name)) == graph.inputs.end();
    });
    return options;
}

std::vector<ValueId> valuesEntering(const Document& document, const std::vector<NodeRef>& nodes) {
    const Graph& graph = document.source->main();
    const std::vector<bool> isChosen = marksInMainGraph(document, nodes);
    std::vector<bool> isListed(graph.values.size());
    std::vector<ValueId> entering;
    for (NodeId node = 0; node < std::ssize(graph.nodes); ++node) {
        if (!isChosen[node])
            continue;
        forEachRead(graph.nodes[node], [&](ValueId id) {
            const NodeId producer = graph.values[id].producer;
            if (isListed[id] || (producer != noId && isChosen[producer]) || document.constantOf({mainGraph, id}))
                return;
            isListed[id] = true;
            entering.push_back(id);
        });
    }
    return entering;
}

std::vector<ValueId> valuesLeaving(const Document& document, const std::vector<NodeRef>& nodes) {
    const Graph& graph = document.source->main();
    const std::vector<bool> isChosen = marksInMainGraph(document, nodes);
    const std::vector<std::vector<NodeId>> readers = readersOf(graph);
    const auto isInner = [&](ValueId id) {
        return id == noId || (!readers[id].empty() && std::ranges::find(graph.outputs, id) == graph.outputs.end() &&
                              std::ranges::all_of(readers[id], [&](NodeId reader) { return isChosen[reader]; }));
    };
    std::vector<ValueId> leaving;
    for (NodeId node = 0; node < std::ssize(graph.nodes); ++node) {
        if (isChosen[node])
            std::ranges::remove_copy_if(graph.nodes[node].outputs, std::back_inserter(leaving), isInner);
    }
    return leaving;
}

} // namespace opscope
