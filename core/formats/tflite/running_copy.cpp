#include "formats/tflite/running_copy.h"

#include "formats/mapped.h"
#include "ir/traversal.h"
#include "run/litert_load.h"

#include <algorithm>
#include <set>

namespace opscope::tflite {
namespace {

/// Whether the node may size its outputs, or move them, only as it runs. It errs towards yes.
bool maySizeLate(const Graph& graph, const Node& node) {
    static const std::set<std::string_view> always = {
        "DENSIFY", "NON_MAX_SUPPRESSION_V4", "NON_MAX_SUPPRESSION_V5", "RANK", "SHAPE", "UNIQUE",
        "WHERE",   "EMBEDDING_LOOKUP_SPARSE"};
    // Of the others, only the first input is data.
    static const std::set<std::string_view> readsOnlyData = {
        "ADD",        "CONCATENATION", "DIV",     "EQUAL", "GATHER",    "GATHER_ND", "GREATER", "GREATER_EQUAL", "LESS",
        "LESS_EQUAL", "MAXIMUM",       "MINIMUM", "MUL",   "NOT_EQUAL", "PACK",      "SELECT",  "SELECT_V2",     "SUB"};
    static const std::set<std::string_view> beginsWithSizes = {
        "CONV_3D_TRANSPOSE", "FILL", "RANDOM_STANDARD_NORMAL", "RANDOM_UNIFORM", "RANGE", "SPLIT", "TRANSPOSE_CONV"};
    if (isCustom(node) || !node.subgraphs().empty() || always.contains(node.op) || node.op == "READ_VARIABLE")
        return true;
    for (size_t i = beginsWithSizes.contains(node.op) ? 0 : 1; i < node.inputs.size(); ++i) {
        const Value* value = node.inputs[i] == noId ? nullptr : &graph.values[node.inputs[i]];
        const bool isWhole = value && isInteger(value->type.element) && !value->quantization;
        if (value && !value->constant && (isWhole || node.op == "RANGE") && !readsOnlyData.contains(node.op))
            return true;
    }
    return false;
}

/// Old converters gave a depthwise bias the axis of its weights. Micro does not look, and LiteRT refuses the file.
bool namesAbsentAxis(const Value& value) {
    return value.quantization && value.quantization->axis != 0 && value.constant && value.constant->dims().size() == 1;
}

bool hasValueToMend(const Model& model) {
    return std::ranges::any_of(model.graphs, [&](const Graph& graph) {
        return std::ranges::any_of(graph.values, [&](const Value& value) {
            const FileRange* range = value.constant ? value.constant->fileRange() : nullptr;
            return (range && range->file != model.files.front()) || namesAbsentAxis(value);
        });
    });
}

/// Whether the signature gives each port a name of its own, and names nothing else.
bool namesEachOnce(const EntryPoint::Ports& named, const std::vector<ValueId>& ports) {
    std::set<std::string> names;
    std::set<ValueId> values;
    for (const auto& [name, value] : named) {
        names.insert(name);
        values.insert(value);
    }
    return names.size() == named.size() && named.size() == ports.size() &&
           values == std::set(ports.begin(), ports.end());
}

/// Those that the results need and, if these read state, those that only write it and can still be computed.
std::vector<bool> nodesToRun(const Graph& graph, std::vector<ValueId> wanted, const std::vector<ValueId>& given) {
    std::vector<bool> isKept = nodesFeeding(graph, wanted, given);
    bool readsState = false;
    for (size_t id = 0; id < isKept.size(); ++id)
        readsState =
            readsState || (isKept[id] && (keepsState(graph, graph.nodes[id]) || !graph.nodes[id].subgraphs().empty()));
    if (!readsState)
        return isKept;
    std::vector<bool> isLost(graph.values.size());
    for (const ValueId input : graph.inputs)
        isLost[input] = true;
    const std::set<ValueId> isGiven(given.begin(), given.end());
    std::vector<size_t> writers;
    for (size_t id = 0; id < isKept.size(); ++id) {
        const Node& node = graph.nodes[id];
        bool readsLost = false;
        forEachRead(node, [&](ValueId read) { readsLost = readsLost || (isLost[read] && !isGiven.contains(read)); });
        for (const ValueId output : node.outputs) {
            if (output != noId)
                isLost[output] = readsLost;
        }
        if (!readsLost && (node.outputs.empty() || !node.subgraphs().empty())) {
            writers.push_back(id);
            forEachRead(node, [&](ValueId read) { wanted.push_back(read); });
        }
    }
    isKept = nodesFeeding(graph, wanted, given);
    for (const size_t id : writers)
        isKept[id] = true;
    return isKept;
}

/// Drops the other nodes. One that also gives a value at which the graph is cut writes that elsewhere.
void keepNodes(Graph& graph, const std::vector<bool>& isKept, const std::vector<ValueId>& given) {
    const std::set<ValueId> isGiven(given.begin(), given.end());
    for (Value& value : graph.values)
        value.producer = noId;
    for (NodeId id = 0; Node& node : std::exchange(graph.nodes, {})) {
        node.origin = {{mainGraph, id}};
        if (!isKept[id++])
            continue;
        for (ValueId& output : node.outputs) {
            if (isGiven.contains(output))
                output = graph.addValue(graph.values[output]);
        }
        graph.addNode(std::move(node));
    }
}

void emptyUncalledGraphs(Model& model) {
    std::vector<bool> isCalled(model.graphs.size());
    for (std::vector<GraphId> waiting{mainGraph}; !waiting.empty();) {
        const GraphId id = waiting.back();
        waiting.pop_back();
        if (isCalled[id])
            continue;
        isCalled[id] = true;
        for (const Node& node : model.graphs[id].nodes)
            std::ranges::copy(node.subgraphs(), std::back_inserter(waiting));
    }
    for (size_t id = 0; id < isCalled.size(); ++id) {
        if (!isCalled[id])
            model.graphs[id] = {};
    }
}

ValueId addBuiltin(Graph& graph, const char* op, std::vector<ValueId> inputs, Value result) {
    const ValueId id = graph.addValue(std::move(result));
    graph.addNode({.op = op, .domain = builtinDomain, .inputs = std::move(inputs), .outputs = {id}});
    return id;
}

ValueId addInt32s(Graph& graph, Dims dims, std::initializer_list<int32_t> numbers) {
    Bytes bytes(reinterpret_cast<const char*>(numbers.begin()), numbers.size() * sizeof(int32_t));
    return graph.addValue({.constant = Tensor::fromBytes(ElementType::Int32, std::move(dims), std::move(bytes))});
}

/// LiteRT infers the shape of the result.
ValueId addMove(Graph& graph, const char* op, ValueId value, ValueId setting) {
    return addBuiltin(graph, op, {value, setting},
                      {.type = {graph.values[value].type.element}, .quantization = graph.values[value].quantization});
}

/// Adds the two inputs that the collector takes for it. Each is moved once, which puts it in the arena.
void collect(Graph& graph, const WantedValue& wanted, Node& collector) {
    using enum ElementType;
    ValueId value = wanted.value;
    const bool mayBeEmpty = !graph.values[value].type.dims() || elementCount(*graph.values[value].type.dims()) == 0;
    if (wanted.form.isReal)
        value = addBuiltin(graph, "DEQUANTIZE", {value}, {.type = {Float32}});
    if (wanted.form.isPlanar)
        value = addMove(graph, "TRANSPOSE", value, addInt32s(graph, {4}, {0, 3, 1, 2}));
    const ValueId first = addInt32s(graph, {}, {0});
    ValueId elements = addMove(graph, "EXPAND_DIMS", value, first);
    const ValueId sizes =
        addMove(graph, "EXPAND_DIMS", addBuiltin(graph, "SHAPE", {elements}, {.type = {Int32}}), first);
    graph.nodes[graph.nodes.size() - 2].setAttribute("out_type", "INT32");
    constexpr ElementType padded[] = {Float32, Int8, UInt8, Int16, Int32, Int64, Bool};
    if (mayBeEmpty && std::ranges::count(padded, graph.values[value].type.element) > 0) {
        const ValueId flat = addMove(graph, "RESHAPE", value, addInt32s(graph, {1}, {-1}));
        elements = addMove(graph, "PAD", flat, addInt32s(graph, {1, 2}, {0, 1}));
    }
    collector.inputs.insert(collector.inputs.end(), {sizes, elements});
}

} // namespace

bool runsAsItIs(const Model& model, const RunPorts& ports) {
    const Graph& graph = model.main();
    const auto isComputedNumbers = [&](const WantedValue& wanted) {
        const Value& value = graph.values[wanted.value];
        return wanted.form.isExact() && value.producer != noId && elementBits(value.type.element) > 0;
    };
    if (!fileFactsOf(model) || model.files.empty() || hasValueToMend(model) ||
        mapped(ports.inputs, &InputPort::value) != graph.inputs ||
        mapped(ports.results, &WantedValue::value) != graph.outputs || graph.outputs.empty() ||
        std::ranges::any_of(ports.inputs, [](const InputPort& port) { return port.constant.has_value(); }) ||
        !std::ranges::all_of(ports.results, isComputedNumbers) ||
        std::set(graph.outputs.begin(), graph.outputs.end()).size() != graph.outputs.size())
        return false;
    if (!model.signatures.empty()) {
        const EntryPoint& first = model.signatures.front();
        if (first.graph != mainGraph || !namesEachOnce(first.inputs, graph.inputs) ||
            !namesEachOnce(first.outputs, graph.outputs))
            return false;
    }
    return std::ranges::none_of(graph.nodes, std::bind_front(maySizeLate, std::cref(graph)));
}

Model partBetween(const Model& model, const std::vector<InputPort>& inputs, const std::vector<ValueId>& outputs) {
    Model part{.format = formatFacts, .graphs = model.graphs};
    Graph& graph = part.main();
    const std::vector<ValueId> given = mapped(inputs, &InputPort::value);
    keepNodes(graph, nodesToRun(graph, outputs, given), given);
    emptyUncalledGraphs(part);
    graph.inputs.clear();
    graph.outputs = outputs;
    for (const InputPort& port : inputs) {
        graph.values[port.value].constant = port.constant;
        if (!port.constant)
            graph.inputs.push_back(port.value);
    }
    return part;
}

Model copyForRun(const Model& model, const RunPorts& ports) {
    Model copy = partBetween(model, ports.inputs, mapped(ports.results, &WantedValue::value));
    Graph& graph = copy.main();
    for (Value& value : graph.values) {
        if (namesAbsentAxis(value))
            value.quantization = std::make_shared<const Quantization>(
                Quantization{value.quantization->scales, value.quantization->zeroPoints});
    }
    graph.outputs.clear();
    for (const InputPort& port : ports.inputs) {
        Value& value = graph.values[port.value];
        if (const std::optional<Dims> dims = port.type.dims();
            dims && !port.constant && value.type.shape && value.type.shape->size() == dims->size())
            stateDims(value, *dims);
    }
    Node collector{.op = resultCollector, .domain = customDomain};
    for (const WantedValue& wanted : ports.results) {
        if (elementBits(graph.values[wanted.value].type.element) > 0)
            collect(graph, wanted, collector);
    }
    graph.addNode(std::move(collector));
    return copy;
}

} // namespace opscope::tflite
