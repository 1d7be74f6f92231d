#include "formats/tflite/lowering/graph_lowering.h"

#include "base/missing_data.h"
#include "formats/tflite/lowering/operators.h"
#include "formats/tflite/lowering/steps.h"
#include "formats/tflite/lowering/types.h"
#include "ir/traversal.h"
#include "ops/schema/catalogue.h"
#include "ops/size_marks.h"

#include <QScopedValueRollback>

#include <algorithm>

namespace opscope::tflite::lowering {
namespace {

[[noreturn]] void refuseUnknownShape() {
    throw Refusal(
        "shape-unknown", Text::tr("A shape that it needs is not known before the model runs."),
        {Text::tr("Give the inputs fixed shapes (%1), or cut the model where shapes begin to depend on data."),
         {Means::Shape}},
        Status::Unknown);
}

bool hasNoElements(const Value& value) {
    return !value.type.isDeclared && value.type.shape && std::ranges::count(*value.type.shape, 0, &Dim::size) > 0;
}

void requireKnownOperator(const Node& node) {
    if (!newestOpsets().contains(node.domain))
        throw Refusal(
            {"unknown-domain", node.domain},
            fill(Text::tr("It belongs to the custom domain `%1`, which LiteRT does not know."), node.domain),
            {Text::tr("Export the model with standard operators, or cut it before this node (%1)."), {Means::End}},
            Status::Unknown);
    if (node.domain.empty() && node.opset > newestOpsets().at(""))
        throw Refusal("opset-too-new",
                      fill(Text::tr("Its opset %1 is newer than %2, the last that Opscope knows."), node.opset,
                           newestOpsets().at("")),
                      Text::tr("Export the model at an older opset."), Status::Unknown);
}

/// What `work` throws, as a verdict.
std::optional<Verdict> refusalOf(const std::function<void()>& work) {
    try {
        work();
        return std::nullopt;
    } catch (const MissingData& missing) {
        return Verdict{{"data-missing", missing.message()}, Status::Unknown};
    } catch (const ComputedInput& input) {
        return Refusal({"not-constant", input.role},
                       fill(Text::tr("Its `%1` input is computed when the model runs; LiteRT needs a constant."),
                            input.role),
                       {fill(Text::tr("Export the model with constant `%3`, or cut it here (%1, %2)."), "%1", "%2",
                             input.role),
                        {Means::Start, Means::End}})
            .verdict;
    } catch (const Error& error) {
        return verdictOf(error);
    }
}

} // namespace

Dims Conversion::dimsOf(const ValueType& type) const {
    if (type.other)
        throw Refusal("not-a-tensor", fill(Text::tr("It works on a `%1`; LiteRT has only tensors."), type.text()),
                      cutRemedy());
    if (std::optional<Dims> dims = type.dims())
        return *std::move(dims);
    if (!type.shape || batchSymbols.empty())
        refuseUnknownShape();
    const ValueType unmarked = withoutMarks(type);
    Dims dims;
    for (const Dim& dim : *unmarked.shape) {
        const int64_t size = SizeExpr(dim).at(batchSymbols).value_or(-1);
        if (!dim.isKnown() && (size <= 0 || size % program.openSize != 0))
            refuseUnknownShape();
        dims.push_back(size);
    }
    return dims;
}

GraphLowering::GraphLowering(Conversion& conversion, Builder& builder, const Graph& graph, GraphId id)
    : m_conversion(conversion), m_builder(builder), m_graph(graph), m_id(id), m_runs(graph.nodes.size()),
      m_isRead(graph.values.size()), m_views(graph.values.size()), m_standIns(graph.values.size(), noId),
      m_innermost(graph.values.size()) {
    for (const ValueId output : graph.outputs)
        m_isRead[output] = true;
    const auto isComputed = [this](ValueId value) {
        return value != noId && m_isRead[value] && !m_graph.values[value].constant &&
               !hasNoElements(m_graph.values[value]);
    };
    for (size_t index = graph.nodes.size(); index-- > 0;) {
        m_runs[index] = std::ranges::any_of(graph.nodes[index].outputs, isComputed);
        if (m_runs[index])
            forEachRead(graph.nodes[index], [this](ValueId read) { m_isRead[read] = true; });
    }
}

/// Layers want their channels innermost, and what keeps its input's axes passes its readers' wish on.
void GraphLowering::passWishesBack(const Node& node) {
    const auto rankOf = [this](ValueId value) {
        return value == noId || !m_graph.values[value].type.shape ? 0 : std::ssize(*m_graph.values[value].type.shape);
    };
    const int64_t rank = rankOf(node.input(0));
    if (rank == 0 || node.output(0) == noId || node.is("Reshape"))
        return;
    const int64_t wish = m_innermost[node.output(0)];
    if (node.is("Conv") || node.is("ConvTranspose") || node.is("MaxPool") || node.is("AveragePool")) {
        m_innermost[node.input(0)] = 1 - rank;
    } else if (node.is("MatMul") || node.is("Gemm")) {
        m_innermost[node.input(0)] = -1;
    } else if (node.is("Transpose")) {
        const Dims* order = node.find<Dims>("perm");
        if (wish != 0 && order && std::ssize(*order) == rank && wish >= -rank)
            m_innermost[node.input(0)] = (*order)[rank + wish] - rank;
    } else {
        forEachRead(node, [&](ValueId read) {
            if (m_innermost[read] == 0 && rankOf(read) == rankOf(node.output(0)))
                m_innermost[read] = wish;
        });
    }
}

void GraphLowering::lowerNodes() {
    const auto count = static_cast<NodeId>(m_graph.nodes.size());
    for (NodeId id = count; m_id != noId && id-- > 0;)
        passWishesBack(m_graph.nodes[id]);
    for (NodeId id = 0; id < count; ++id) {
        if (m_id == mainGraph && id % 256 == 0)
            m_conversion.progress.report(Text::tr("Judging"), static_cast<double>(id) / count);
        m_conversion.progress.throwIfCancelled();
        if (m_runs[id] && m_id != noId)
            lowerWorkingNode({m_id, id});
        else if (m_runs[id])
            lowerNode(m_graph.nodes[id]);
    }
}

void GraphLowering::lowerWorkingNode(NodeRef at) {
    const Node& node = m_graph.nodes[at.node];
    Program& program = m_conversion.program;
    const QScopedValueRollback owners(program.owners, {at});
    const QScopedValueRollback wish(program.wantedInnermost, node.output(0) == noId ? 0 : m_innermost[node.output(0)]);
    const auto firstNew = static_cast<ValueId>(m_builder.graph().values.size());

    bool isJoined = false;
    if (const auto join = m_conversion.joins.find(at); join != m_conversion.joins.end()) {
        for (const NodeId covered : join->second.covered)
            program.owners.push_back({at.graph, covered});
        isJoined = !refusalOf([&] { lowerPatch(join->second, node, std::identity()); });
        program.owners = {at};
    }
    Verdict& refusal = m_conversion.refusals[at];
    if (!isJoined && !refusal.blocks())
        refusal = refusalOf([&] { lowerNode(node); }).value_or(Verdict());
    if (refusal.blocks())
        standIn(node);

    for (const ValueId output : node.outputs) {
        const ValueId tensor = output == noId ? noId : tensorOf(output);
        if (tensor < firstNew)
            continue;
        m_builder.graph().values[tensor].name = m_graph.values[output].name;
        m_builder.graph().values[tensor].source = m_graph.values[output].source;
        if (m_graph.values[output].type.element == ElementType::Float64)
            m_builder.approximate({"computed-in-float32", Text::tr("LiteRT computes it in float32, not float64.")});
    }
}

void GraphLowering::lowerNode(const Node& node) {
    requireKnownOperator(node);
    std::optional<Verdict> refusal = refusalOf([&] { lowerOperator(node); });
    // No other form is of use where a shape or a weight is unknown.
    if (refusal && (refusal->status == Status::Unknown || !lowerByRules(node, *refusal)))
        throw Refusal(*std::move(refusal));
}

void GraphLowering::lowerOperator(const Node& node) {
    const Operator* known = node.domain.empty() ? findOperator(node.op) : nullptr;
    if (!known)
        throw Refusal("operator-not-supported", Text::tr("Opscope has no form of it in LiteRT's operators."),
                      cutRemedy());
    Context call(*this, node);
    known->lower(call);
    for (size_t index = 0; index < node.outputs.size(); ++index) {
        const ValueId output = node.outputs[index];
        if (call.wants(index) && !m_views[output] && !m_graph.values[output].constant &&
            !hasNoElements(m_graph.values[output]))
            throw Refusal({"output-not-supported", index + 1},
                          fill(Text::tr("The model reads its output %1, which LiteRT cannot give."), index + 1),
                          {Text::tr("Export the model without that output, or leave it out (%1)."), {Means::End}});
    }
}

/// So that the nodes around it are judged all the same, and it is known in the end whether an output needs it.
void GraphLowering::standIn(const Node& node) {
    Node refused{.op = refusedOperator, .domain = customDomain, .origin = m_conversion.program.owners};
    forEachRead(node, [&](ValueId read) {
        if (tensorOf(read) != noId)
            refused.inputs.push_back(tensorOf(read));
    });
    for (const ValueId output : node.outputs) {
        if (output == noId)
            continue;
        m_views[output].reset();
        const ValueType& type = m_graph.values[output].type;
        if (refusalOf([&] {
                const ValueId tensor = m_builder.addTensor({heldType(type.element), m_conversion.dimsOf(type)});
                bind(output, lowering::viewOf(m_builder, tensor));
            }))
            m_standIns[output] = m_builder.addTensor({ElementType::Undefined});
        refused.outputs.push_back(tensorOf(output));
    }
    m_builder.graph().addNode(std::move(refused));
}

/// Weights that were quantized remember their steps, also through a Transpose.
View GraphLowering::constantOf(ValueId value) {
    const Value& own = m_graph.values[value];
    const Node* maker = own.producer == noId ? nullptr : &m_graph.nodes[own.producer];
    if (maker && maker->is("Transpose") && maker->attribute("perm")) {
        const NodeId before = m_graph.values[maker->inputs[0]].producer;
        if (before != noId && m_graph.nodes[before].is("DequantizeLinear"))
            return transposed(viewOf(maker->inputs[0]), maker->intsOr("perm"));
    }
    View view = constantView(m_builder, *own.constant);
    m_builder.graph().values[view.tensor].name = own.name;
    if (maker && maker->is("DequantizeLinear") && !m_conversion.dequantizes) {
        if (std::optional<SourceSteps> steps = sourceStepsOf({m_graph, *maker}))
            m_builder.routine().steps[view.tensor] = *std::move(steps);
    }
    return view;
}

View GraphLowering::viewOf(ValueId value) {
    if (value == noId)
        throw Error(Text::tr("An input or output that it needs is omitted."));
    const Value& own = m_graph.values[value];
    if (!m_views[value] && own.constant)
        bind(value, constantOf(value));
    if (m_views[value])
        return *m_views[value];
    const Dims dims = m_conversion.dimsOf(own.type);
    const ElementType element = heldType(own.type.element);
    if (elementCount(dims) == 0)
        return constantView(m_builder, Tensor::fromBytes(element, dims, {}));
    // What a refused port would have been.
    bind(value, lowering::viewOf(m_builder, m_builder.addTensor({element, dims})));
    return *m_views[value];
}

} // namespace opscope::tflite::lowering
