#include "formats/tflite/lowering/lowering.h"

#include "base/missing_data.h"
#include "base/version.h"
#include "formats/formats.h"
#include "formats/tflite/lowering/arithmetic.h"
#include "formats/tflite/lowering/graph_lowering.h"
#include "formats/tflite/lowering/passes.h"
#include "formats/tflite/lowering/steps.h"
#include "formats/tflite/lowering/types.h"
#include "ir/traversal.h"

#include <algorithm>

namespace opscope::tflite::lowering {
namespace {

bool isPrime(int64_t number) {
    for (int64_t divisor = 2; divisor * divisor <= number; ++divisor) {
        if (number % divisor == 0)
            return false;
    }
    return true;
}

/// Larger than sizes that are worked out on the way, such as that of a padded image.
int64_t unusedPrime(const Model& model) {
    const auto dividesASize = [&](int64_t number) {
        return std::ranges::any_of(model.graphs, [&](const Graph& graph) {
            return std::ranges::any_of(graph.values, [&](const Value& value) {
                return value.type.shape && std::ranges::any_of(*value.type.shape, [&](const Dim& dim) {
                           return dim.size > 0 && dim.size % number == 0;
                       });
            });
        });
    };
    int64_t number = 1'000'000;
    while (!isPrime(number) || dividesASize(number))
        ++number;
    return number;
}

void openBatch(Conversion& conversion) {
    const Graph& graph = conversion.document.working.main();
    conversion.program.openSize = unusedPrime(conversion.document.working);
    for (const ValueId input : graph.inputs) {
        const std::optional<Shape>& shape = graph.values[input].type.shape;
        if (!shape || shape->empty())
            continue;
        if (const SizeExpr size = shape->front(); size.loneSymbol())
            conversion.batchSymbols[*size.loneSymbol()] = conversion.program.openSize;
    }
    if (conversion.batchSymbols.empty())
        throw Error(Text::tr("No input of the model has an open batch to keep. Export it with one."));
}

/// Whether most of the stored elements are.
bool hasHalfWeights(const Graph& graph) {
    int64_t balance = 0;
    for (const Value& value : graph.values) {
        if (value.constant && isFloating(value.type.element) &&
            (value.producer == noId || graph.nodes[value.producer].is("Constant")))
            balance += (value.type.element == ElementType::Float16 ? 1 : -1) *
                       std::min<int64_t>(value.constant->count(), INT32_MAX);
    }
    return balance > 0;
}

ElementType portType(ElementType type) {
    const ElementType held = heldType(type);
    return type == ElementType::Int64 ? held : type;
}

/// One run from the inputs of the main graph to the finished model.
class DocumentLowering {
public:
    DocumentLowering(const Document& document, const LoweringOptions& options, const Progress& progress)
        : m_options(options), m_working(document.working), m_graph(m_working.main()),
          m_layouts(portLayouts(document, options.channelsLast)),
          m_conversion{.document = document,
                       .progress = progress,
                       .program = {.delegate = options.delegate},
                       .dequantizes = options.dequantizes,
                       .refusals = NodeTable<Verdict>(m_working)},
          m_builder(m_conversion.program, "main"), m_nodes(m_conversion, m_builder, m_graph, mainGraph) {}

    LoweredDocument run() {
        if (m_options.keepsBatchOpen)
            openBatch(m_conversion);
        for (const NodeFault& fault : m_conversion.document.faults)
            m_conversion.refusals[fault.node] = {{fault.cause, fault.reason, cutRemedy()}, Status::Unsupported};
        if (m_graph.outputs.empty())
            m_result.judgement.problems.push_back({"no-outputs",
                                                   Text::tr("The model has no output; a .tflite needs one."),
                                                   {Text::tr("Name a value as its output (%1)."), {Means::End}}});
        findJoins(m_conversion);
        addInputs();
        for (const ValueId output : m_graph.outputs)
            m_nodes.wantInnermost(output, m_layouts[output] == PortLayout::Nhwc ? -3 : -1);
        m_nodes.lowerNodes();
        for (const ValueId output : m_graph.outputs)
            addOutput(output);
        simplify();
        if (m_options.hasPortsOfSteps && m_result.judgement.problems.empty())
            givePortsSteps();
        finish();
        return std::move(m_result);
    }

private:
    /// `pattern` takes the port's name and the reason.
    void addPortProblem(const char* side, const QString& pattern, const Value& port, const Error& error) {
        const Verdict verdict = verdictOf(error);
        m_result.judgement.problems.push_back(verdict.within("%2", side));
        m_result.judgement.problems.back().reason = fill(pattern, port.name, verdict.reason);
    }

    /// Throws Refusal for a value that cannot be a port.
    Dims portDims(const Value& value) const {
        Dims dims;
        try {
            dims = m_conversion.dimsOf(value.type);
        } catch (const Refusal&) {
            if (value.type.other)
                throw;
            throw Refusal("port-not-static",
                          fill(Text::tr("It is `%1`; a .tflite is written with fixed shapes."), value.type.text()),
                          {Text::tr("Give the inputs fixed shapes (%1)."), {Means::Shape}});
        }
        return dims;
    }

    Dims portOrder(ValueId id, const Dims& dims) const {
        if (elementCount(dims) == 0)
            throw Refusal("empty-tensor", Text::tr("It has no elements, and LiteRT has no buffer for that."),
                          {Text::tr("A size of 0 in an input usually means that it is open: give the shape (%1)."),
                           {Means::Shape}});
        return m_layouts[id] == PortLayout::Nhwc && dims.size() == 4 ? channelsLast(4) : axesFrom(0, std::ssize(dims));
    }

    ExportedPort describe(ValueId id, ValueId tensor, Dims sourceDims) {
        Value& own = m_builder.graph().values[tensor];
        own.name = m_graph.values[id].name;
        own.source = m_graph.values[id].source;
        ExportedPort port{.name = own.name,
                          .shape = m_builder.dims(tensor),
                          .type = own.type.element,
                          .quantParams = quantParamsOf(own),
                          .layout = sourceDims.size() == 4 ? m_layouts[id] : PortLayout::Flat,
                          .sourceName = own.name,
                          .sourceShape = std::move(sourceDims)};
        for (Dims* dims : {&port.shape, &port.sourceShape})
            std::ranges::replace_if(*dims, [this](int64_t size) { return m_builder.isOpen(size); }, -1);
        return port;
    }

    /// An input of steps has the grid that all its readers give it.
    std::optional<QuantParams> inputGrid(const std::vector<NodeId>& readers) const {
        std::optional<QuantParams> common;
        for (const NodeId id : readers) {
            const Node& reader = m_graph.nodes[id];
            const bool isSound = reader.is("DequantizeLinear") && !m_conversion.refusals[{mainGraph, id}].blocks();
            const std::optional<QuantParams> grid = isSound ? gridOf({m_graph, reader}) : std::nullopt;
            if (!grid || (common && common != grid))
                return std::nullopt;
            common = grid;
        }
        return m_options.dequantizes ? std::nullopt : common;
    }

    void addInputs() {
        const std::vector<std::vector<NodeId>> readers = readersOf(m_graph);
        for (const ValueId id : m_graph.inputs) {
            const Value& value = m_graph.values[id];
            try {
                if (value.type.element == ElementType::Float64)
                    throw Refusal(
                        "float64-input",
                        Text::tr(
                            "It is float64, and LiteRT computes in float32, which cannot hold all that it may be fed."),
                        Text::tr("Export the model with float32 inputs."));
                const Dims dims = portDims(value);
                const Dims order = portOrder(id, dims);
                const ElementType type = portType(value.type.element);
                const ValueId tensor = m_builder.addInput({type, permuted(dims, order)});
                const View view = cast(viewOf(m_builder, tensor, order), heldType(type));
                if (const std::optional<QuantParams> grid = inputGrid(readers[id])) {
                    m_builder.graph().values[tensor].quantization = perTensor(*grid);
                    m_builder.routine().stepOrigins[view.tensor] = {tensor, *grid, type};
                }
                m_nodes.bind(id, view);
                m_result.inputs.push_back(describe(id, tensor, dims));
            } catch (const Error& error) {
                addPortProblem("input", Text::tr("Input `%1`: %2"), value, error);
            }
        }
    }

    ValueId storeOutput(View view, const Dims& order, ElementType type) {
        const auto& origins = m_builder.routine().stepOrigins;
        const auto origin = origins.find(view.tensor);
        // QUANTIZE rounds a tie otherwise than ONNX, and so only ends a model that computes on steps anyway.
        if (origin == origins.end() || origin->second.element != type ||
            m_builder.element(origin->second.tensor) != ElementType::Float32 ||
            std::ranges::count(m_builder.graph().nodes, "DEQUANTIZE", &Node::op) == 0)
            return storedAs(cast(view, type), order);
        view.tensor = origin->second.tensor;
        const ValueId real = storedAs(view, order);
        const ValueId steps = m_builder.add("QUANTIZE", {real}, {type, m_builder.dims(real)});
        m_builder.graph().values[steps].quantization = perTensor(origin->second.params);
        return steps;
    }

    void addOutput(ValueId id) {
        const Value& value = m_graph.values[id];
        const NodeRef producer{mainGraph, value.producer};
        m_conversion.program.owners = value.producer == noId ? Origin() : Origin{producer};
        try {
            const View view = m_nodes.viewOf(id);
            const ElementType type =
                value.type.element == ElementType::Undefined ? view.element() : portType(value.type.element);
            const ValueId tensor = lowering::addOutput(m_builder, storeOutput(view, portOrder(id, view.dims), type));
            m_result.outputs.push_back(describe(id, tensor, view.dims));
        } catch (const Error& error) {
            if (m_nodes.tensorOf(id) != noId)
                m_builder.graph().outputs.push_back(m_nodes.tensorOf(id));
            // Else the node's own verdict says it all.
            if (value.producer == noId || !m_conversion.refusals[producer].blocks())
                addPortProblem("output", Text::tr("Output `%1`: %2"), value, error);
        }
    }

    void simplify() {
        Program& program = m_conversion.program;
        const bool halves =
            m_options.halvesWeights || (hasHalfWeights(m_graph) && m_options.delegate != Delegate::Micro);
        try {
            for (GraphId graph = mainGraph; graph < std::ssize(program.routines); ++graph) {
                fuse(program, graph);
                computeOnSteps(program, graph);
                if (halves)
                    halveWeights(program, graph);
            }
        } catch (const MissingData& missing) {
            m_result.judgement.problems.emplace_back("data-missing", missing.message());
        }
    }

    void givePortsSteps() {
        Graph& graph = m_builder.graph();
        const auto replace = [&](ValueId& tensor, ValueId steps, ExportedPort& port) {
            Value& own = graph.values[steps];
            own.name = graph.values[tensor].name;
            own.source = graph.values[tensor].source;
            port.type = own.type.element;
            port.quantParams = quantParamsOf(own);
            tensor = steps;
        };
        const auto isPort = [&](ValueId id) {
            return std::ranges::count(graph.inputs, id) + std::ranges::count(graph.outputs, id) > 0;
        };
        if (graph.outputs.size() != m_result.outputs.size())
            return; // One was refused.
        for (size_t place = 0; place < graph.outputs.size(); ++place) {
            const NodeId id = graph.values[graph.outputs[place]].producer;
            if (id != noId && graph.nodes[id].op == "DEQUANTIZE" && !isPort(graph.nodes[id].inputs[0]) &&
                !m_builder.constantOf(graph.nodes[id].inputs[0]))
                replace(graph.outputs[place], graph.nodes[id].inputs[0], m_result.outputs[place]);
        }
        const std::vector<std::vector<NodeId>> readers = readersOf(graph);
        for (size_t place = 0; place < graph.inputs.size(); ++place) {
            ValueId& input = graph.inputs[place];
            const Node* reader = readers[input].size() == 1 ? &graph.nodes[readers[input][0]] : nullptr;
            if (reader && reader->op == "QUANTIZE" && isFloating(m_builder.element(input)) &&
                !isPort(reader->outputs[0]) && std::ranges::count(graph.outputs, input) == 0) {
                replace(input, reader->outputs[0], m_result.inputs[place]);
                graph.values[input].producer = noId;
            }
        }
        dropUnneeded(graph);
    }

    /// A node runs if an operator is its own, and is fused if one does its work too.
    void giveVerdicts(const Model& model) {
        NodeTable<Verdict>& verdicts = m_result.judgement.verdicts;
        verdicts = NodeTable<Verdict>(m_working, {.disposition = Disposition::Folded});
        for (const Graph& graph : model.graphs) {
            for (const Node& node : graph.nodes) {
                for (const NodeRef owner : node.origin) {
                    const Disposition own = owner == node.origin.front() ? Disposition::Runs : Disposition::Fused;
                    verdicts[owner].disposition = std::min(verdicts[owner].disposition, own);
                }
                if (isCustom(node))
                    verdicts[node.origin.front()] = m_conversion.refusals[node.origin.front()];
            }
        }
        for (const auto& [owner, limit] : m_conversion.program.limits) {
            Verdict& verdict = verdicts[owner];
            if (!verdict.blocks() && !verdict.reason.contains(limit.reason)) {
                verdict.status = Status::Partial;
                verdict.add(limit);
            }
        }
        blameSubgraphs();
    }

    /// A node that holds a refused one is refused, and shows all that is wrong within it.
    void blameSubgraphs() {
        NodeTable<Verdict>& verdicts = m_result.judgement.verdicts;
        for (auto graph = static_cast<GraphId>(m_working.graphs.size()); graph-- > mainGraph + 1;) {
            const NodeRef parent = m_working.graphs[graph].parent;
            for (NodeId node = 0; parent.isValid() && node < std::ssize(m_working.graphs[graph].nodes); ++node) {
                Verdict& verdict = verdicts[{graph, node}];
                if (verdicts[parent].blocks() && m_conversion.refusals[{graph, node}].blocks())
                    verdict = m_conversion.refusals[{graph, node}];
                if (verdict.blocks() && !verdicts[parent].blocks())
                    verdicts[parent] = {verdict.within(Text::tr("Its subgraph has a `%1` that does not convert: %2"),
                                                       toText(m_working.node({graph, node}).op)),
                                        verdict.status};
            }
        }
    }

    void nameSourceNodes(Model& model) const {
        for (Graph& graph : model.graphs) {
            for (Node& node : graph.nodes) {
                Origin sources;
                for (const NodeRef owner : node.origin) {
                    for (const NodeRef source : m_working.node(owner).origin) {
                        if (std::ranges::count(sources, source) == 0)
                            sources.push_back(source);
                    }
                }
                node.origin = std::move(sources);
            }
        }
    }

    /// Under the source's names, also where two ports share one and their tensors cannot.
    static EntryPoint::Ports signaturePorts(std::vector<ExportedPort>& ports, const std::vector<ValueId>& tensors) {
        NamePool names('_', NamePool::Count::ByName);
        EntryPoint::Ports entries;
        for (size_t index = 0; index < ports.size(); ++index) {
            ports[index].name = names.make(ports[index].name);
            entries.emplace_back(ports[index].name, tensors[index]);
        }
        return entries;
    }

    void finish() {
        const auto model = std::make_shared<Model>(assemble(m_conversion.program, m_working));
        giveVerdicts(*model);
        nameSourceNodes(*model);
        setVersions(*model);
        model->doc = fill("Written by Opscope %1", opscopeVersion()).toStdString();
        const auto hasRefusal = [](const Graph& graph) { return std::ranges::any_of(graph.nodes, isCustom); };
        m_result.isComplete = m_result.judgement.problems.empty() && std::ranges::none_of(model->graphs, hasRefusal);
        if (m_result.isComplete)
            model->signatures = {{defaultSignature, mainGraph, signaturePorts(m_result.inputs, model->main().inputs),
                                  signaturePorts(m_result.outputs, model->main().outputs)}};
        m_result.judgement.lowered = model;
    }

    const LoweringOptions& m_options;
    const Model& m_working;
    const Graph& m_graph;
    std::vector<PortLayout> m_layouts; ///< By value.
    Conversion m_conversion;
    Builder m_builder;
    GraphLowering m_nodes;
    LoweredDocument m_result;
};

} // namespace
} // namespace opscope::tflite::lowering

namespace opscope::tflite {

LoweredDocument lowerDocument(const Document& document, const LoweringOptions& options, const Progress& progress) {
    return lowering::DocumentLowering(document, options, progress).run();
}

} // namespace opscope::tflite
