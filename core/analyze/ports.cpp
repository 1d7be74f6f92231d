#include "analyze/ports.h"

#include "analyze/declared_types.h"
#include "analyze/limits.h"
#include "graph/error.h"
#include "graph/traversal.h"

#include <algorithm>

namespace opscope {
namespace {

QString namesOf(const Graph& graph, const std::vector<ValueId>& values) {
    constexpr int mostNames = 8;
    QStringList names;
    for (const ValueId value : values) {
        if (!graph.values[value].constant && names.size() <= mostNames)
            names << (names.size() < mostNames ? u'`' + toText(graph.values[value].name) + u'`' : QStringLiteral("…"));
    }
    return names.join(u", ");
}

ValueId valueNamed(const Model& model, const std::string& name) {
    const Graph& graph = model.main();
    ValueId value = graph.findValue(name);
    if (value == noId)
        value = name.ends_with(":0") ? graph.findValue(name.substr(0, name.size() - 2)) : graph.findValue(name + ":0");
    if (value == noId)
        throw Error(Text::tr("The model has no value named `%1`. Its inputs are %2, and its outputs are %3."), name,
                    namesOf(graph, graph.inputs), namesOf(graph, graph.outputs));
    return value;
}

/// Exporters put one name on all free axes of an input, so only a symbol that stands once says that sizes are equal.
void bindSymbol(Ports& ports, const std::vector<Dim>& shape, size_t axis, int64_t size) {
    const std::string& symbol = shape[axis].symbol;
    if (!symbol.empty() && std::ranges::count(shape, symbol, &Dim::symbol) == 1)
        ports.symbolSizes.emplace(symbol, size);
}

void giveShape(Ports& ports, const Model& model, const InputShape& given) {
    if (std::ranges::any_of(given.dims, [](int64_t size) { return size < 0; }) ||
        std::ssize(given.dims) > highestInferredRank)
        throw Error(Text::tr("The shape %1 given for `%2` has a negative size or too many dimensions."), given.dims,
                    given.name);
    const ValueId id = valueNamed(model, given.name);
    const ValueType declared = plainType(model.main().values[id].type);
    if (declared.other)
        throw Error(Text::tr("`%1` is a %2, which takes no shape."), given.name, declared.text());
    checkGivenRank(given.name, given.dims.size(), declared);
    for (size_t axis = 0; declared.shape && axis < given.dims.size(); ++axis) {
        const Dim& dim = (*declared.shape)[axis];
        ports.overridesDeclared = ports.overridesDeclared || (dim.isKnown() && dim.size != given.dims[axis]);
        bindSymbol(ports, *declared.shape, axis, given.dims[axis]);
    }
    auto port = std::ranges::find(ports.inputs, id, &InputPort::value);
    if (port == ports.inputs.end())
        port = ports.inputs.insert(port, {id});
    port->type = ValueType::tensor(declared.element, given.dims);
}

void dropNeedlessInputs(Ports& ports, const Graph& graph) {
    std::vector<ValueId> cuts;
    cuts.reserve(ports.inputs.size());
    for (const InputPort& port : ports.inputs)
        cuts.push_back(port.value);
    const std::vector<bool> needed = neededNodes(graph, ports.outputs, cuts);
    std::vector<bool> isRead(graph.values.size());
    for (const ValueId output : ports.outputs)
        isRead[output] = true;
    for (size_t node = 0; node < needed.size(); ++node) {
        if (needed[node])
            forEachRead(graph.nodes[node], [&](ValueId value) { isRead[value] = true; });
    }
    std::erase_if(ports.inputs, [&](const InputPort& port) { return !isRead[port.value]; });
}

/// Gives the inputs the sizes that their symbols have been given elsewhere.
void spreadSymbols(Ports& ports, const Graph& graph) {
    for (InputPort& port : ports.inputs) {
        if (!port.type.shape)
            continue;
        const std::vector<Dim> declared = *port.type.shape;
        for (Dim& dim : *port.type.shape) {
            const auto bound = ports.symbolSizes.find(dim.symbol);
            if (bound == ports.symbolSizes.end() || std::ranges::count(declared, dim.symbol, &Dim::symbol) > 1)
                continue;
            ports.notes << fill(Text::tr("The dimension `%1` of `%2` was taken as %3, as in another input."),
                                dim.symbol, graph.values[port.value].name, bound->second);
            dim = {bound->second};
        }
    }
}

void assumeBatch(Ports& ports, const Graph& graph) {
    for (InputPort& port : ports.inputs) {
        std::optional<std::vector<Dim>>& shape = port.type.shape;
        if (!shape || shape->empty() || shape->front().isKnown())
            continue;
        bindSymbol(ports, *shape, 0, 1);
        shape->front() = {1};
        ports.assumedBatch.push_back(graph.values[port.value].name);
        ports.notes << fill(Text::tr("The first dimension of `%1` is symbolic and was taken as 1."),
                            ports.assumedBatch.back());
    }
}

} // namespace

Ports choosePorts(const Model& model, const ModelOptions& options) {
    const Graph& graph = model.main();
    Ports ports;
    std::vector<bool> isListed(graph.values.size());
    for (const ValueId input : graph.inputs) {
        if (!graph.values[input].constant && !isListed[input])
            ports.inputs.push_back({input, plainType(graph.values[input].type)});
        isListed[input] = true;
    }
    const size_t ownInputs = ports.inputs.size();
    for (const InputShape& given : options.inputShapes)
        giveShape(ports, model, given);

    if (options.outputs.empty())
        ports.outputs = graph.outputs;
    for (const std::string& name : options.outputs) {
        if (const ValueId output = valueNamed(model, name); std::ranges::count(ports.outputs, output) == 0)
            ports.outputs.push_back(output);
    }
    if (ports.inputs.size() > ownInputs || ports.outputs != graph.outputs)
        dropNeedlessInputs(ports, graph);

    spreadSymbols(ports, graph);
    if (!options.keepSymbolicBatch) {
        assumeBatch(ports, graph);
        spreadSymbols(ports, graph);
    }
    return ports;
}

std::vector<bool> neededNodes(const Graph& graph, const std::vector<ValueId>& outputs,
                              const std::vector<ValueId>& cuts) {
    std::vector<bool> isCut(graph.values.size());
    for (const ValueId cut : cuts)
        isCut[cut] = true;
    std::vector<bool> needed(graph.nodes.size());
    std::vector<ValueId> pending = outputs;
    while (!pending.empty()) {
        const ValueId value = pending.back();
        pending.pop_back();
        const NodeId producer = value == noId || isCut[value] ? noId : graph.values[value].producer;
        if (producer == noId || needed[producer])
            continue;
        needed[producer] = true;
        forEachRead(graph.nodes[producer], [&](ValueId read) { pending.push_back(read); });
    }
    return needed;
}

void checkGivenRank(const std::string& name, size_t givenRank, const ValueType& found) {
    if (found.shape && found.shape->size() != givenRank)
        throw Error(Text::tr("`%1` is %2, so its shape takes %3 numbers, not %4."), name, found.text(),
                    found.shape->size(), givenRank);
}

} // namespace opscope
