#include "formats/daq/lowering/graph_lowering.h"

#include "base/missing_data.h"
#include "formats/daq/lowering/operators.h"
#include "ir/traversal.h"
#include "ops/function_body.h"
#include "ops/schema/catalogue.h"

#include <algorithm>

namespace opscope::convert {
namespace {

constexpr int deepestFunction = 8;

bool runs(const Node& node, const std::vector<bool>& needed) {
    return std::ranges::any_of(node.outputs, [&](ValueId id) { return id != noId && needed[id]; });
}

/// By value: whether it is needed when the model runs. What only folded nodes read, such as Shape, is not, nor is
/// an empty tensor: Concat leaves it out, and other readers refuse it.
std::vector<bool> neededValues(const Graph& graph) {
    std::vector<bool> needed(graph.values.size());
    const auto need = [&](ValueId id) { needed[id] = !graph.values[id].constant && !isEmpty(graph.values[id]); };
    for (const ValueId output : graph.outputs) {
        if (output != noId)
            need(output);
    }
    for (size_t id = graph.nodes.size(); id-- > 0;) {
        if (runs(graph.nodes[id], needed))
            forEachRead(graph.nodes[id], need);
    }
    return needed;
}

/// By node: whether all that can be said of it is that shapes are unknown. Arithmetic on such shapes is among these,
/// as it folds away once they are fixed.
std::vector<bool> nodesAwaitingShapes(const Graph& graph) {
    std::vector<bool> awaiting(graph.nodes.size());
    std::vector<bool> fromShapes(graph.values.size());
    const auto isFromShapes = [&](ValueId id) { return id != noId && fromShapes[id]; };
    const auto isData = [&](ValueId id) { return id != noId && !fromShapes[id] && !graph.values[id].constant; };
    const auto lacksShape = [&](ValueId id) {
        return isData(id) && graph.values[id].type.element == ElementType::Float32 && !graph.values[id].type.dims();
    };
    for (size_t id = 0; id < graph.nodes.size(); ++id) {
        const Node& node = graph.nodes[id];
        if (!node.domain.empty() || !node.captures.empty() || isFolded(graph, node))
            continue;
        const bool readsShapes = std::ranges::any_of(node.inputs, isFromShapes);
        const bool wouldFold =
            node.is("Shape") || node.is("Size") || (readsShapes && std::ranges::none_of(node.inputs, isData));
        awaiting[id] =
            wouldFold || ((readsShapes || std::ranges::any_of(node.inputs, lacksShape)) && findOperator(node.op));
        setForOutputs(node, fromShapes, wouldFold);
    }
    return awaiting;
}

[[noreturn]] void refuseOperator(const Node& node) {
    if (!node.subgraphs().empty())
        throw Refusal("control-flow", Text::tr("It decides what to run while the model runs; daq has no control flow."),
                      cutRemedy());
    if (!newestOpsets().contains(node.domain))
        throw Refusal(
            {"unknown-domain", node.domain},
            fill(Text::tr("It belongs to the custom domain `%1`, which daq does not know."), node.domain),
            {Text::tr("Export the model with standard operators, or cut it before this node (%1)."), {Means::End}},
            Status::Unknown);
    throw Refusal("operator-not-supported", Text::tr("No combination of daq's layers computes it."), cutRemedy());
}

void lowerOperator(const Operator& known, LoweringContext& call) {
    try {
        known.lower(call);
    } catch (const ComputedInput& input) {
        throw Refusal(
            {"not-constant", input.role},
            fill(Text::tr("Its `%1` input is computed when the model runs; daq needs a constant."), input.role),
            {fill(Text::tr("Export the model with constant `%3`, or cut it here (%1, %2)."), "%1", "%2", input.role),
             {Means::Start, Means::End}});
    }
}

void lowerCall(DaqProgramBuilder& builder, const Graph& graph, const Node& node, Views& views,
               const std::vector<bool>& needed, int depth);

void lowerBody(LoweringContext& call, const Graph& body, int depth) {
    Views views(body.values.size());
    for (size_t index = 0; index < body.inputs.size(); ++index) {
        if (body.inputs[index] != noId && !call.inputValue(index).constant)
            views[body.inputs[index]] = call.inputOfAnyType(index);
    }
    const std::vector<bool> needed = neededValues(body);
    for (const Node& step : body.nodes) {
        try {
            if (runs(step, needed))
                lowerCall(call.builder, body, step, views, needed, depth + 1);
        } catch (const Refusal& refusal) {
            if (depth > 0)
                throw;
            throw Refusal(Verdict{refusal.verdict.within(Text::tr("ONNX defines it through `%1`: %2"), toText(step.op)),
                                  refusal.verdict.status});
        }
    }
    for (size_t index = 0; index < body.outputs.size(); ++index) {
        if (body.outputs[index] != noId)
            call.set(viewOf(call.builder, body, body.outputs[index], views), index);
    }
}

void lowerCall(DaqProgramBuilder& builder, const Graph& graph, const Node& node, Views& views,
               const std::vector<bool>& needed, int depth) {
    builder.spend(1);
    LoweringContext call(builder, graph, node, views);
    if (node.domain.empty() && node.opset > newestOpsets().at(""))
        throw Refusal("opset-too-new",
                      fill(Text::tr("Its opset %1 is newer than %2, the last that Opscope knows."), node.opset,
                           newestOpsets().at("")),
                      Text::tr("Export the model at an older opset."), Status::Unknown);
    if (const Operator* known = node.domain.empty() ? findOperator(node.op) : nullptr)
        lowerOperator(*known, call);
    else if (const std::optional<Graph> body = depth < deepestFunction ? expandFunctionBody(graph, node) : std::nullopt)
        lowerBody(call, *body, depth);
    else
        refuseOperator(node);

    for (size_t index = 0; index < node.outputs.size(); ++index) {
        if (const ValueId id = node.outputs[index]; id != noId && needed[id] && !views[id])
            throw Refusal({"output-not-supported", index + 1},
                          fill(Text::tr("The model reads its output %1, which daq cannot give."), index + 1),
                          {Text::tr("Export the model without that output, or leave it out (%1)."), {Means::End}});
    }
}

Verdict lackOfLayer(LayerType type) {
    const int api = daq::minimumApi(type);
    return {{{"layer-needs-later-api", daq::layerName(type)},
             fill(Text::tr("It needs a %1 layer; API level %2 would do."), daq::layerName(type), api),
             apiRemedy(api)},
            Status::Unsupported};
}

} // namespace

GraphLowering::GraphLowering(DaqProgramBuilder& builder, const Document& document, GraphId graph)
    : m_builder(builder), m_graph(document.working.graphs[graph]), m_needed(neededValues(m_graph)),
      m_hazards(findHazards(m_graph)), m_roundedAt(m_graph.values.size(), noId), m_views(m_graph.values.size()),
      m_verdicts(m_graph.nodes.size(), {.disposition = Disposition::Folded}) {
    for (const NodeFault& fault : document.faults) {
        if (fault.node.graph == graph)
            m_verdicts[fault.node.node] = {{fault.cause, fault.reason, cutRemedy()}, Status::Unsupported};
    }
}

void GraphLowering::lowerNodes(const Progress& progress) {
    const QString stage = Text::tr("Judging");
    const std::vector<bool> awaitsShapes = nodesAwaitingShapes(m_graph);
    const Verdict unknownShape = unknownShapeRefusal().verdict;
    const bool mayBePinned =
        std::ranges::any_of(m_graph.inputs, [&](ValueId id) { return !m_graph.values[id].type.dims(); });
    for (NodeId id = 0; id < std::ssize(m_graph.nodes); ++id) {
        if (id % 256 == 0)
            progress.report(stage, static_cast<double>(id) / static_cast<double>(m_graph.nodes.size()));
        progress.throwIfCancelled();
        if (m_verdicts[id].blocks() || !runs(m_graph.nodes[id], m_needed))
            continue;
        if (awaitsShapes[id])
            awaitShapes(id, unknownShape, mayBePinned);
        else
            lowerNode(id);
    }
}

void GraphLowering::awaitShapes(NodeId id, const Verdict& unknownShape, bool mayBePinned) {
    m_verdicts[id] = unknownShape;
    keepInputsOf(id);
    forEachRead(m_graph.nodes[id], [&](ValueId input) {
        const NodeId maker = m_views[input] ? m_views[input]->maker : noId;
        if (mayBePinned && maker != noId && !m_verdicts[maker].blocks())
            m_verdicts[maker] = unknownShape;
    });
}

void GraphLowering::keepInputsOf(NodeId id) {
    forEachRead(m_graph.nodes[id], [&](ValueId input) {
        if (m_views[input] && !m_views[input]->constant)
            m_looseEnds.push_back(m_views[input]->operand);
    });
}

std::optional<Verdict> GraphLowering::attempt(NodeId owner, Hazards hazards, const std::function<void()>& work) {
    m_builder.beginNode(owner, hazards);
    try {
        work();
    } catch (const MissingData& missing) {
        return Verdict{{"data-missing", missing.message()}, Status::Unknown};
    } catch (const Error& error) {
        return verdictOf(error);
    }
    if (const std::optional<LayerType> missing = m_builder.missingLayer())
        return lackOfLayer(*missing);
    return std::nullopt;
}

std::optional<Verdict> GraphLowering::attemptNode(NodeId id) {
    const Node& node = m_graph.nodes[id];
    std::optional<Verdict> refusal =
        attempt(id, m_hazards[id], [&] { lowerCall(m_builder, m_graph, node, m_views, m_needed, 0); });
    if (refusal)
        setForOutputs(node, m_views, std::nullopt);
    return refusal;
}

void GraphLowering::lowerNode(NodeId id) {
    const size_t layersBefore = m_builder.draft().layers.size();
    if (const std::optional<Verdict> refusal = attemptNode(id)) {
        keepInputsOf(id);
        if (!retryOnFreshInputs(id, *refusal)) {
            m_verdicts[id] = *refusal;
            return;
        }
    }
    traceRounding(id);
    const Diagnostic& limit = m_builder.approximation();
    const bool emitted = m_builder.draft().layers.size() > layersBefore;
    m_verdicts[id] = {limit, limit.reason.isEmpty() ? Status::Supported : Status::Partial,
                      emitted ? Disposition::Runs : Disposition::Folded};
}

void GraphLowering::traceRounding(NodeId id) {
    const Node& node = m_graph.nodes[id];
    NodeId cause = isExactOperator(node) && !m_builder.hasRounded() ? noId : id;
    forEachRead(node, [&](ValueId input) { cause = std::max(cause, m_roundedAt[input]); });
    if (roundsToWhole(node) && cause != noId)
        m_builder.approximate({{"rounding-shows", m_graph.nodes[cause].op},
                               fill(Text::tr("Its input comes from `%1`, which daq may round differently in the last "
                                             "digit; next to a whole number, the result is then off by 1."),
                                    m_graph.nodes[cause].op)});
    setForOutputs(node, m_roundedAt, roundsToWhole(node) ? noId : cause);
}

bool GraphLowering::retryOnFreshInputs(NodeId id, const Verdict& refusal) {
    std::vector<std::pair<ValueId, View>> setAside;
    forEachRead(m_graph.nodes[id], [&](ValueId input) {
        if (m_views[input] && m_views[input]->maker != noId)
            setAside.emplace_back(input, *std::exchange(m_views[input], std::nullopt));
    });
    const bool viewsAreAtFault = !setAside.empty() && !attemptNode(id);
    for (auto& [input, view] : setAside) {
        if (viewsAreAtFault)
            blameView(view.maker, refusal);
        else
            m_views[input] = std::move(view);
    }
    return viewsAreAtFault;
}

void GraphLowering::blameView(NodeId maker, const Verdict& refusal) {
    m_verdicts[maker] = {refusal, Status::Unsupported};
    m_verdicts[maker].reason = fill(Text::tr("Its result has to be reordered in memory. %1"), refusal.reason);
}

OperandId GraphLowering::storeOutput(ValueId output, const std::function<OperandId(const View&)>& store) {
    const NodeId producer = m_graph.values[output].producer;
    const View view = viewOf(m_builder, m_graph, output, m_views);
    const NodeId owner = view.maker != noId ? view.maker : producer;
    OperandId operand = noId;
    const std::optional<Verdict> refusal =
        attempt(owner, producer == noId ? Hazards() : m_hazards[producer], [&] { operand = store(view); });
    if (!refusal) {
        if (owner != noId)
            addLimit(m_verdicts[owner], m_builder.approximation());
        return operand;
    }
    if (owner == noId)
        throw Refusal(*refusal);
    blameView(owner, *refusal);
    if (!view.constant)
        m_looseEnds.push_back(view.operand);
    return noId;
}

void addLimit(Verdict& verdict, const Diagnostic& limit) {
    if (verdict.blocks() || limit.reason.isEmpty() || verdict.reason.contains(limit.reason))
        return;
    verdict.status = Status::Partial;
    verdict.add(limit);
}

Remedy apiRemedy(int api) {
    return {Text::tr("Choose the target %1."), {Means::Target}, fill("daq-api%1", api)};
}

} // namespace opscope::convert
