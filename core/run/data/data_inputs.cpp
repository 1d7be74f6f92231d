#include "ir/traversal.h"
#include "ops/batch_axis.h"
#include "ops/evaluate/elements.h"
#include "ops/node_view.h"
#include "run/data/item_source.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace opscope {
namespace {

std::optional<QuantParams> stepsOfInput(const Graph& graph, ValueId input,
                                        const std::vector<std::vector<NodeId>>& readers) {
    // An image may be turned before it is dequantized.
    while (readers[input].size() == 1) {
        const Node& mover = graph.nodes[readers[input][0]];
        if (!(mover.is("Transpose") || mover.is("Reshape")) || mover.input(0) != input || mover.output(0) == noId)
            break;
        input = mover.output(0);
    }
    for (const NodeId reader : readers[input]) {
        const NodeView view{graph, graph.nodes[reader]};
        if (!view.node.is("DequantizeLinear") || view.node.input(0) != input || !view.isKnownOrOmitted(2))
            continue;
        const Tensor* scale = view.known(1);
        const Tensor* zero = view.known(2);
        if (scale && scale->count() == 1 && scale->floats()[0] > 0 && (!zero || zero->count() == 1))
            return QuantParams{scale->floats()[0], zero ? static_cast<int32_t>(zero->ints()[0]) : 0};
    }
    return std::nullopt;
}

/// Does what opening the model would have done without `keepSymbolicBatch`.
void takeBatchAsOne(const Graph& graph, std::vector<DataInput>& inputs) {
    Ports ports{.outputs = graph.outputs};
    for (const ValueId id : graph.inputs)
        ports.inputs.push_back({id, graph.values[id].type});
    const QStringList doubts = doubtsAboutBatch(graph, ports);
    for (qsizetype i = 0; i < doubts.size(); ++i) {
        if (doubts[i].isEmpty() && hasOpenFirstAxis(ports.inputs[i]))
            inputs[i].type.shape->front() = {1};
    }
}

int64_t firstSizeOf(const ValueType& type) {
    return type.shape && !type.shape->empty() ? type.shape->front().size : -1;
}

/// The first size on which all inputs of several axes agree, or else 1.
int64_t commonBatch(const std::vector<DataInput>& inputs) {
    std::set<int64_t> sizes;
    for (const DataInput& input : inputs) {
        if (input.type.shape && input.type.shape->size() > 1 && !input.fallback)
            sizes.insert(firstSizeOf(input.type));
    }
    return sizes.size() == 1 ? std::max<int64_t>(*sizes.begin(), 1) : 1;
}

DataInput dataInputOf(const Document& document, const Value& value) {
    DataInput input{.names = {value.name}, .type = value.type};
    if (value.source.value != noId) {
        const Value& source = document.source->value(value.source);
        input.names.insert(input.names.begin(), source.name);
        input.fallback = source.constant;
        for (const EntryPoint& signature : document.source->signatures) {
            for (const auto& [name, id] : signature.inputs) {
                if (ValueRef{signature.graph, id} == value.source)
                    input.names.push_back(name);
            }
        }
    }
    const std::string own = input.name();
    input.names.push_back(own.ends_with(":0") ? own.substr(0, own.size() - 2) : own + ":0");
    input.takesChannelsFirst =
        document.source->format.needsTranslation && value.type.shape && value.type.shape->size() == 4;
    if (value.type.other && value.type.other->text.starts_with("optional"))
        input.fallback = Tensor();
    return input;
}

} // namespace

DataInputs dataInputsOf(const Document& document) {
    const Graph& graph = document.working.main();
    const std::vector<std::vector<NodeId>> readers = readersOf(graph);
    DataInputs inputs{.prefersChannelsLast = document.source->format.needsTranslation};
    for (const ValueId id : graph.inputs) {
        inputs.list.push_back(dataInputOf(document, graph.values[id]));
        inputs.list.back().quantParams = stepsOfInput(graph, id, readers);
    }
    if (document.options.keepSymbolicBatch)
        takeBatchAsOne(graph, inputs.list);
    inputs.batch = commonBatch(inputs.list);
    for (DataInput& input : inputs.list)
        input.isBatched = firstSizeOf(input.type) == inputs.batch;
    inputs.outputsHaveBatch = std::ranges::all_of(
        graph.outputs, [&](ValueId output) { return firstSizeOf(graph.values[output].type) == inputs.batch; });
    return inputs;
}

Tensor quantizedFor(const DataInput& input, const Tensor& real) {
    const ElementType type = input.type.element;
    const bool isSigned = type == ElementType::Int8 || type == ElementType::Int16 || type == ElementType::Int32;
    const double lowest = isSigned ? -std::ldexp(1.0, elementBits(type) - 1) : 0;
    const double highest = lowest + std::ldexp(1.0, elementBits(type)) - 1;
    const auto [scale, zeroPoint] = *input.quantParams;
    Bytes bytes(byteCount(type, real.count()), '\0');
    int64_t index = 0;
    int64_t farOutside = 0;
    for (const float number : real.floats()) {
        const double step = std::nearbyint(number / scale) + static_cast<double>(zeroPoint);
        const double kept = std::fmin(std::fmax(step, lowest), highest);
        farOutside += std::abs(step - kept) <= highest - lowest ? 0 : 1;
        store(type, bytes.data(), index++, kept);
    }
    if (farOutside * 2 > real.count())
        throw Error(Text::tr("`%1` is quantized and holds %2 to %3, and most of the values lie far outside that."),
                    input.name(), (lowest - zeroPoint) * scale, (highest - zeroPoint) * scale);
    return Tensor::fromBytes(type, real.dims(), std::move(bytes));
}

} // namespace opscope
