#include "execute/document_runner.h"

#include "execute/randomness.h"
#include "execute/runtime_faults.h"
#include "graph/data_file.h"
#include "graph/traversal.h"

#include <algorithm>

namespace opscope {
namespace {

/// From this version on, an initializer need not be listed as an input.
constexpr int64_t firstIrWithPlainInitializers = 4;

bool isOwnFile(const Document& document) {
    const Model& source = *document.source;
    return source.format == Format::Onnx && document.options.quantizationTable.isEmpty() && !source.files.empty() &&
           source.files.front()->path() == document.path &&
           std::ranges::none_of(source.files, [](const auto& file) { return !file->exists() || file->hasChanged(); });
}

std::vector<ValueId> sourceValues(const Document& document, const std::vector<ValueId>& ports) {
    std::vector<ValueId> values;
    for (const ValueId port : ports) {
        const std::string& name = document.working.main().values[port].name;
        values.push_back(document.source->main().findValue(name));
        if (values.back() == noId)
            throw RunFailure(Text::tr("`%1` is not a value of the model's main graph"), name);
    }
    return values;
}

/// Declared shapes may contradict those of the inputs. One number stays one, as a Loop's body must declare its count.
void forgetShapes(Model& model) {
    for (Graph& graph : model.graphs) {
        for (Value& value : graph.values) {
            const bool isCounter = graph.parent.isValid() && !isFloating(value.type.element) &&
                                   value.producer == noId && value.outer == noId &&
                                   elementCount(value.type.dims().value_or(Dims{0})) == 1;
            if (!value.constant && !isCounter)
                value.type.shape.reset();
        }
    }
}

void makeInput(Graph& graph, ValueId id, const Tensor& data) {
    if (const NodeId producer = graph.values[id].producer; producer != noId) {
        // The producer may still be needed for another of its outputs.
        const ValueId spare = graph.addValue({graph.values[id].name + "/cut off"});
        std::ranges::replace(graph.nodes[producer].outputs, id, spare);
    }
    graph.values[id] = {graph.values[id].name, ValueType::tensor(data.type(), data.dims())};
}

void keepWhatOutputsNeed(Graph& graph) {
    const std::vector<bool> needed = nodesFeeding(graph, graph.outputs);
    const std::vector<NodeId> order = sortNodes(graph).nodes;
    std::vector<Node> all = std::exchange(graph.nodes, {});
    std::vector<bool> used(graph.values.size());
    for (Value& value : graph.values)
        value.producer = noId;
    for (const NodeId id : order) {
        if (!needed[id])
            continue;
        forEachRead(all[id], [&](ValueId value) { used[value] = true; });
        graph.addNode(std::move(all[id]));
    }
    for (const std::vector<ValueId>* ports : {&graph.inputs, &graph.outputs}) {
        for (const ValueId port : *ports)
            used[port] = true;
    }
    for (size_t id = 0; id < used.size(); ++id) {
        if (!used[id])
            graph.values[id] = {.name = graph.values[id].name, .producer = graph.values[id].producer};
    }
}

Model cutCopy(const Document& document, const std::vector<Tensor>& inputs) {
    const Graph& working = document.working.main();
    Model copy = *document.source;
    copy.formatVersion = std::max(copy.formatVersion, firstIrWithPlainInitializers);
    forgetShapes(copy);
    Graph& graph = copy.main();
    graph.inputs = sourceValues(document, working.inputs);
    graph.outputs = sourceValues(document, working.outputs);
    for (size_t i = 0; i < graph.outputs.size(); ++i) {
        ValueType& type = graph.values[graph.outputs[i]].type;
        if (type.element == ElementType::Undefined)
            type.element = working.values[working.outputs[i]].type.element;
    }
    for (size_t i = 0; i < inputs.size(); ++i)
        makeInput(graph, graph.inputs[i], inputs[i]);
    keepWhatOutputsNeed(graph);
    return copy;
}

} // namespace

std::vector<Tensor> DocumentRunner::run(const std::vector<Tensor>& inputs) {
    const Graph& ports = m_document.working.main();
    // Only a new load starts the random numbers from their seeds again.
    const bool isRandom = drawsRandomNumbers(*m_document.source);
    if (std::exchange(m_isLoaded, true) && !isRandom)
        return m_worker.run(ports, inputs);
    if (isOwnFile(m_document) && !isRandom && !meetsRuntimeFault(*m_document.source)) {
        try {
            m_worker.loadFile(m_document.path);
            return m_worker.run(ports, inputs);
        } catch (const RunFailure&) {
            // A cut or another input shape is refused politely. A copy would only pass the same limit again.
            if (!m_worker.isAlive())
                throw;
        }
    }
    m_worker.load(
        withSeeds(m_document.source->format == Format::Onnx ? cutCopy(m_document, inputs) : m_document.working));
    return m_worker.run(ports, inputs);
}

} // namespace opscope
