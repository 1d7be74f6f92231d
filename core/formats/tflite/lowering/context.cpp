#include "formats/tflite/lowering/context.h"

#include "formats/tflite/lowering/graph_lowering.h"
#include "formats/tflite/lowering/types.h"

#include <algorithm>
#include <set>

namespace opscope::tflite::lowering {

Context::Context(GraphLowering& owner, const Node& lowered)
    : NodeView{owner.graph(), lowered}, builder(owner.builder()), m_owner(owner) {}

View Context::input(size_t index) const {
    return m_owner.viewOf(node.input(index));
}

Views Context::inputs() const {
    Views views;
    for (const ValueId id : node.inputs) {
        if (id != noId)
            views.push_back(m_owner.viewOf(id));
    }
    return views;
}

Dims Context::dimsOf(const ValueType& valueType) const {
    return m_owner.conversion().dimsOf(valueType);
}

Dims Context::resultDims(size_t output) const {
    if (node.output(output) == noId)
        throw Error(Text::tr("An input or output that it needs is omitted."));
    return dimsOf(graph.values[node.output(output)].type);
}

bool Context::wants(size_t output) const {
    return node.output(output) != noId && m_owner.isRead(node.output(output));
}

bool Context::dequantizes() const {
    return m_owner.conversion().dequantizes;
}

void Context::set(View view, size_t output) {
    if (!wants(output))
        return;
    const ValueType& inferred = graph.values[node.output(output)].type;
    const auto fits = [](const Dim& dim, int64_t size) { return !dim.isKnown() || dim.size == size; };
    if ((inferred.element != ElementType::Undefined && heldType(inferred.element) != view.element()) ||
        (inferred.shape && !std::ranges::equal(*inferred.shape, view.dims, fits)))
        throw Refusal("result-differs",
                      fill(Text::tr("In LiteRT's operators it would give %1, and not %2."),
                           ValueType::tensor(view.element(), view.dims).text(), inferred.text()),
                      cutRemedy());
    m_owner.bind(node.output(output), std::move(view));
}

const Graph& Context::subgraph(GraphId id) const {
    return m_owner.conversion().document.working.graphs[id];
}

Views Context::captures() const {
    Views views;
    for (const ValueId id : node.captures) {
        if (!graph.values[id].constant)
            views.push_back(m_owner.viewOf(id));
    }
    return views;
}

Views Context::lowerSubgraph(Builder& into, GraphId id, const Views& inputs, const Views& captured) const {
    const Graph& body = subgraph(id);
    if (inputs.size() != body.inputs.size())
        throw Error(Text::tr("Its subgraph has %1 inputs, and is given %2."), body.inputs.size(), inputs.size());
    GraphLowering inner(m_owner.conversion(), into, body, id);
    for (size_t index = 0; index < inputs.size(); ++index)
        inner.bind(body.inputs[index], inputs[index]);
    std::unordered_map<ValueId, const View*> byOuter;
    for (const ValueId outer : node.captures) {
        if (!graph.values[outer].constant)
            byOuter.emplace(outer, &captured.at(byOuter.size()));
    }
    for (ValueId value = 0; value < std::ssize(body.values); ++value) {
        const ValueId outer = body.values[value].outer;
        if (const auto found = byOuter.find(outer); found != byOuter.end())
            inner.bind(value, *found->second);
        else if (outer != noId && !body.values[value].constant && graph.values[outer].constant)
            inner.bind(value, constantView(into, *graph.values[outer].constant));
    }
    inner.lowerNodes();
    Views outputs;
    for (const ValueId output : body.outputs)
        outputs.push_back(inner.viewOf(output));
    return outputs;
}

ValueId addOutput(Builder& builder, ValueId tensor) {
    Graph& graph = builder.graph();
    // CompiledModel gives garbage for an output that is also an input or another output.
    const bool isShared = graph.values[tensor].producer == noId || std::ranges::count(graph.outputs, tensor) > 0;
    const ValueId own = isShared ? builder.copy(tensor) : tensor;
    graph.values[own].quantization = graph.values[tensor].quantization;
    return graph.outputs.emplace_back(own);
}

Subgraph finishGraph(Builder& builder, const Views& outputs) {
    for (const View& output : outputs)
        addOutput(builder, plain(output));
    return {builder.id()};
}

Remedy cutRemedy() {
    return {Text::tr("Cut the model before or after this node (%1, %2), and run that part elsewhere."),
            {Means::End, Means::Start}};
}

void refuseSetting(const char* name, const QString& value, const QString& why) {
    throw Refusal({"setting-not-supported", name}, fill(Text::tr("`%1` is `%2`; %3"), name, value, why), cutRemedy());
}

void refuseType(ElementType type) {
    throw Refusal({"type-not-supported", elementName(type)},
                  fill(Text::tr("It works on `%1`, for which Opscope has no form of it in LiteRT."), elementName(type)),
                  cutRemedy());
}

View requireFloat(View view) {
    if (view.element() != ElementType::Float32)
        refuseType(view.element());
    return view;
}

} // namespace opscope::tflite::lowering
