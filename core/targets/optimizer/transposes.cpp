// Moves Transposes towards the outputs, where they may meet and cancel, by ONNX Runtime's reckoning of what pays.
#include "base/error.h"
#include "ir/tensor_moves.h"
#include "ops/node_view.h"
#include "targets/optimizer/passes.h"

#include <algorithm>
#include <ranges>
#include <unordered_map>

namespace opscope::optimizer {
namespace {

/// Axis i of the result is axis `order[i]` of the source.
using AxisOrder = Dims;

/// How an operator lets a Transpose through.
enum class Passage : uint8_t {
    None,
    First,
    Broadcast,
    Axis,
    Concat,
    Softmax,
    Arg,
    Reduce,
    Squeeze,
    Unsqueeze,
    Slice,
    Pad,
    Tile,
    Gather,
    Quantizer,
    Shape,
    Transpose,
    Reshape
};

/// A value with more readers than this keeps its Transpose, since each of them would look at all the others.
constexpr int32_t maxSharing = 256;

Passage passageOf(const RuntimeGraph& graph, NodeId id) {
    static const std::unordered_map<std::string, Passage> passages = [] {
        const std::pair<Passage, const char*> rows[] = {
            {Passage::First, "Abs Acos Acosh Asin Asinh Atan Atanh Cast CastLike Ceil Celu Clip Cos Cosh Erf Exp Floor "
                             "Gelu HardSigmoid HardSwish Identity IsInf IsNaN LeakyRelu Log Neg Not Reciprocal Relu "
                             "Round Selu Shrink Sigmoid Sign Sin Sinh Softplus Softsign Sqrt Tan Tanh ThresholdedRelu"},
            {Passage::Broadcast, "Add And BitShift Div Equal Greater GreaterOrEqual Less LessOrEqual Max Mean Min Mod "
                                 "Mul Or PRelu Pow Sub Sum Where Xor"},
            {Passage::Axis, "Split"},
            {Passage::Concat, "Concat"},
            {Passage::Softmax, "Hardmax LogSoftmax Softmax"},
            {Passage::Arg, "ArgMax ArgMin"},
            {Passage::Reduce,
             "ReduceL1 ReduceL2 ReduceLogSum ReduceLogSumExp ReduceMax ReduceMean ReduceMin ReduceProd "
             "ReduceSum ReduceSumSquare"},
            {Passage::Squeeze, "Squeeze"},
            {Passage::Unsqueeze, "Unsqueeze"},
            {Passage::Slice, "Slice"},
            {Passage::Pad, "Pad"},
            {Passage::Tile, "Tile"},
            {Passage::Shape, "Shape"},
            {Passage::Transpose, "Transpose"},
            {Passage::Reshape, "Reshape"}};
        std::unordered_map<std::string, Passage> byOp;
        for (const auto& [passage, ops] : rows) {
            for (const QString& op : QString(ops).split(' '))
                byOp.emplace(op.toStdString(), passage);
        }
        return byOp;
    }();
    if (graph.quantizes(id) || graph.dequantizes(id))
        return Passage::Quantizer;
    if (graph.release() >= 28 && graph.is(id, "Gather"))
        return Passage::Gather;
    if (graph.release() >= 30 && graph.isSound(id) &&
        (graph.node(id).is("Elu") || (graph.node(id).domain == "com.microsoft" && graph.node(id).op == "Gelu")))
        return Passage::First;
    const auto found =
        graph.isSound(id) && graph.node(id).domain.empty() ? passages.find(graph.node(id).op) : passages.end();
    return found == passages.end() ? Passage::None : found->second;
}

bool transposesOutputs(Passage passage) {
    return passage != Passage::None && passage < Passage::Shape;
}

AxisOrder inverseOf(const AxisOrder& order) {
    AxisOrder inverse(order.size());
    for (int64_t axis = 0; axis < std::ssize(order); ++axis)
        inverse[order[axis]] = axis;
    return inverse;
}

template <typename Item>
std::vector<Item> reordered(const std::vector<Item>& items, const AxisOrder& order) {
    std::vector<Item> result;
    result.reserve(order.size());
    for (const int64_t axis : order)
        result.push_back(items[axis]);
    return result;
}

ValueType reordered(const ValueType& type, const AxisOrder& order) {
    if (!type.shape || type.shape->size() != order.size())
        return {type.element};
    return {type.element, reordered(*type.shape, order)};
}

AxisOrder channelsLast(int64_t rank) {
    AxisOrder order = axesFrom(0, rank);
    if (rank > 2)
        std::rotate(order.begin() + 1, order.begin() + 2, order.end());
    return order;
}

/// The order that is left when the source's axes `gone` are taken out.
AxisOrder withoutAxes(const AxisOrder& order, const Dims& gone) {
    AxisOrder left;
    for (const int64_t axis : order) {
        if (std::ranges::count(gone, axis) == 0)
            left.push_back(axis - std::ranges::count_if(gone, [axis](int64_t each) { return each < axis; }));
    }
    return left;
}

/// The order that leaves the new axes `added` where they are.
AxisOrder withAxes(const AxisOrder& order, const Dims& added) {
    AxisOrder result = axesFrom(0, std::ssize(order) + std::ssize(added));
    Dims old = result;
    std::erase_if(old, [&](int64_t axis) { return std::ranges::count(added, axis) > 0; });
    for (size_t place = 0; place < order.size(); ++place)
        result[old[place]] = old[order[place]];
    return result;
}

/// The order of a Reshape that only moves axes of size 1.
std::optional<AxisOrder> orderOfReshape(Dims from, const Dims& to) {
    AxisOrder order;
    for (const int64_t size : to) {
        const auto found =
            std::ranges::find_if(from, [size](int64_t each) { return each == size || (each > 1 && size != 1); });
        if (found == from.end() || *found != size)
            return std::nullopt;
        order.push_back(found - from.begin());
        *found = -1;
    }
    return from.size() == to.size() ? std::optional(order) : std::nullopt;
}

/// For a Reshape that only splits axes, the run of the result's axes that each becomes. Empty for any other.
std::vector<Dims> runsOfSplit(const Dims& from, const Dims& to) {
    std::vector<Dims> runs;
    int64_t next = 0;
    for (const int64_t size : from) {
        Dims& run = runs.emplace_back();
        do {
            if (next == std::ssize(to))
                return {};
            run.push_back(next++);
        } while (elementCount(reordered(to, run)) < size);
        if (elementCount(reordered(to, run)) != size)
            return {};
    }
    return next == std::ssize(to) ? runs : std::vector<Dims>();
}

class TransposeMover {
public:
    /// `isForLayout`: a Transpose between the two layouts moves on whether that pays or not.
    TransposeMover(RuntimeGraph& graph, bool isForLayout) : m_graph(graph), m_isForLayout(isForLayout) {}

    void wrap(NodeId id) {

        m_cause = id;
        const AxisOrder order = channelsLast(m_graph.rank(m_graph.input(id, 0)));
        transposeInput(id, 0, order);
        transposeOutput(id, 0, inverseOf(order));
    }

    void pushAll() {
        const std::vector<NodeId> nodes = m_graph.order();
        if (std::ranges::none_of(nodes, [this](NodeId id) { return m_graph.is(id, "Transpose"); }))
            return;
        markWaysToTransposes(nodes);
        for (const NodeId id : nodes) {
            try {
                pushThrough(id);
            } catch (const Error&) {
                continue; // An axis is out of range, which is found before anything is changed.
            }
        }
    }

private:
    std::optional<AxisOrder> orderOf(NodeId id) const {
        const auto* order =
            m_graph.is(id, "Transpose") && m_graph.node(id).opset >= 7 ? m_graph.node(id).find<Dims>("perm") : nullptr;
        if (!order)
            return std::nullopt;
        Dims sorted = *order;
        std::ranges::sort(sorted);
        return sorted == axesFrom(0, std::ssize(sorted)) ? std::optional(*order) : std::nullopt;
    }

    std::vector<size_t> placesOf(NodeId id, Passage passage) const {
        if (passage != Passage::Broadcast && passage != Passage::Concat)
            return {0};
        std::vector<size_t> places;
        for (size_t place = 0; place < m_graph.node(id).inputs.size(); ++place) {
            if (m_graph.input(id, place) != noId && m_graph.rank(m_graph.input(id, place)) != 0)
                places.push_back(place);
        }
        return places;
    }

    bool leadsToTranspose(ValueId value) const {
        return value != noId && value < std::ssize(m_leadsToTranspose) && m_leadsToTranspose[value];
    }

    bool leadsToTranspose(const Node& node) const {
        return std::ranges::any_of(node.outputs, [this](ValueId output) { return leadsToTranspose(output); });
    }

    void markWaysToTransposes(const std::vector<NodeId>& nodes) {
        m_leadsToTranspose.assign(m_graph.graph().values.size(), false);
        for (const NodeId id : nodes | std::views::reverse) {
            if (!m_graph.is(id, "Transpose") &&
                !(leadsToTranspose(m_graph.node(id)) && transposesOutputs(passageOf(m_graph, id))))
                continue;
            for (const size_t place : placesOf(id, passageOf(m_graph, id))) {
                if (m_graph.input(id, place) != noId)
                    m_leadsToTranspose[m_graph.input(id, place)] = true;
            }
        }
    }

    /// What it costs to transpose a value: the number of its axes that are not 1.
    int64_t weightOf(ValueId value) const {
        constexpr int64_t ofUnknownRank = 5;
        const auto& shape = m_graph.type(value).shape;
        return shape ? std::ssize(*shape) - std::ranges::count(*shape, 1, &Dim::size) : ofUnknownRank;
    }

    ValueId pastDequantize(ValueId value) const {
        const NodeId before = m_graph.producer(value);
        return m_graph.dequantizes(before) ? m_graph.input(before, 0) : value;
    }

    int64_t costOfUndoing(ValueId value, const AxisOrder& order) {
        const ValueId source = pastDequantize(value);
        if (m_graph.isConstant(source))
            return 0;
        const std::optional<AxisOrder> found = orderOf(m_graph.producer(source));
        if (!found)
            return weightOf(value);
        // The two of them have a passage for some providers.
        const auto mayPass = [this](NodeId id) {
            return passageOf(m_graph, id) != Passage::None || m_graph.is(id, {"MaxPool", "Resize"});
        };
        const bool canGo = *found == order && !m_graph.isOutput(source) && m_graph.readCount(source) <= maxSharing &&
                           std::ranges::all_of(m_graph.readers(source), mayPass);
        return canGo ? -weightOf(value) : 0;
    }

    bool pays(NodeId id, Passage passage, const std::vector<size_t>& places, const AxisOrder& order) {
        const AxisOrder layout = channelsLast(std::ssize(order));
        if (passage == Passage::Transpose ||
            (m_isForLayout && passage != Passage::Concat && (order == layout || order == inverseOf(layout))))
            return true;
        int64_t cost = 0;
        for (const size_t place : places)
            cost += costOfUndoing(m_graph.input(id, place), order);
        int64_t ofOutputs = 0;
        for (const ValueId output : m_graph.node(id).outputs)
            ofOutputs = std::max(ofOutputs, weightOf(output));
        return cost + (transposesOutputs(passage) && !leadsToTranspose(m_graph.node(id)) ? ofOutputs : 0) < 0;
    }

    void pushThrough(NodeId id) {
        const auto isTransposed = [this](ValueId input) { return m_graph.is(m_graph.producer(input), "Transpose"); };
        if (std::ranges::none_of(m_graph.node(id).inputs, isTransposed))
            return;
        const Passage passage = passageOf(m_graph, id);
        if (passage == Passage::None)
            return;
        const std::vector<size_t> places = placesOf(id, passage);
        std::vector<AxisOrder> tried;
        for (const size_t place : places) {
            m_cause = m_graph.producer(m_graph.input(id, place));
            const std::optional<AxisOrder> order = orderOf(m_cause);
            if (!order || std::ranges::count(tried, *order) > 0)
                continue;
            if (pays(id, passage, places, *order) && push(id, passage, places, *order))
                return;
            tried.push_back(*order);
        }
    }

    bool push(NodeId id, Passage passage, const std::vector<size_t>& places, const AxisOrder& order) {
        if (passage == Passage::Reshape && m_graph.rank(m_graph.output(id)) > std::ssize(order))
            return m_graph.release() >= 29 && splitFirst(id, order);
        if (passage == Passage::Transpose || passage == Passage::Reshape)
            return combine(id, order);
        if (passage == Passage::Broadcast && !widenInputs(id, places, std::ssize(order)))
            return false;
        const std::optional<AxisOrder> after = adapt(id, passage, order);
        if (!after)
            return false;
        for (const size_t place : places)
            transposeInput(id, place, inverseOf(order));
        for (size_t place = 0; place < m_graph.node(id).outputs.size(); ++place)
            transposeOutput(id, place, *after);
        return true;
    }

    /// A Reshape that splits axes can do so before they are transposed.
    bool splitFirst(NodeId id, const AxisOrder& order) {
        const std::optional<Dims> from = m_graph.type(m_graph.input(id, 0)).dims();
        const std::optional<Dims> to = m_graph.type(m_graph.output(id)).dims();
        const std::vector<Dims> runs = from && to ? runsOfSplit(*from, *to) : std::vector<Dims>();
        if (runs.empty() || runs.size() != order.size() || !m_graph.isConstant(m_graph.input(id, 1)))
            return false;
        AxisOrder back;
        for (const Dims& run : reordered(runs, inverseOf(order)))
            back.insert(back.end(), run.begin(), run.end());
        m_graph.setInputs(id, {m_graph.input(m_cause, 0), m_graph.addIntegers(reordered(*to, back))});
        transposeOutput(id, 0, inverseOf(back));
        return true;
    }

    bool combine(NodeId id, const AxisOrder& first) {
        std::optional<AxisOrder> second = orderOf(id);
        const std::optional<Dims> from = m_graph.type(m_graph.input(id, 0)).dims();
        const std::optional<Dims> to = m_graph.type(m_graph.output(id)).dims();
        if (m_graph.is(id, "Reshape") && from && to && m_graph.isConstant(m_graph.input(id, 1)))
            second = orderOfReshape(*from, *to);
        if (!second || second->size() != first.size())
            return false;
        const AxisOrder both = reordered(first, *second);
        const ValueId source = m_graph.input(m_cause, 0);
        const bool cancels = std::ranges::is_sorted(both);
        if (cancels && (!m_graph.isOutput(m_graph.output(id)) ||
                        (m_graph.producer(source) != noId && !m_graph.isOutput(source)))) {
            m_graph.replaceUses(m_graph.output(id), source);
            return true;
        }
        m_graph.setOperator(id, cancels ? "Identity" : "Transpose");
        if (!cancels)
            m_graph.setAttribute(id, "perm", both);
        m_graph.setInputs(id, {source});
        return true;
    }

    /// Makes the node's settings fit inputs that are not transposed by `order`. Returns the order for its outputs, or
    /// nothing if it cannot be done.
    std::optional<AxisOrder> adapt(NodeId id, Passage passage, const AxisOrder& order) {
        switch (passage) {
        case Passage::Axis:
        case Passage::Concat:
            moveAxis(id, 0, order);
            return order;
        case Passage::Softmax:
            return adaptSoftmax(id, order);
        case Passage::Arg: {
            const bool keeps = m_graph.node(id).intOr("keepdims", 1) != 0;
            const int64_t axis = moveAxis(id, 0, order);
            return keeps ? order : withoutAxes(order, {axis});
        }
        case Passage::Gather:
            if (!m_graph.isConstant(m_graph.input(id, 1)) || m_graph.rank(m_graph.input(id, 1)) != 0)
                return std::nullopt;
            return withoutAxes(order, {moveAxis(id, 0, order)});
        case Passage::Quantizer:
            if (m_graph.rank(m_graph.input(id, 1)) > 0 && !paramsOf(m_graph, id))
                moveAxis(id, 1, order);
            return order;
        case Passage::Reduce:
        case Passage::Squeeze:
        case Passage::Unsqueeze:
        case Passage::Slice:
            return adaptAxes(id, passage, order);
        case Passage::Pad:
        case Passage::Tile:
            return adaptAmounts(id, passage == Passage::Pad ? "pads" : "repeats", order);
        case Passage::Shape:
            return AxisOrder();
        default:
            return order;
        }
    }

    int64_t moveAxis(NodeId id, int64_t otherwise, const AxisOrder& order) {
        const int64_t axis = order[checkedAxis(m_graph.node(id).intOr("axis", otherwise), std::ssize(order))];
        m_graph.setAttribute(id, "axis", axis);
        return axis;
    }

    /// Before opset 13 the axis parts the tensor in two, and no other may cross it.
    std::optional<AxisOrder> adaptSoftmax(NodeId id, const AxisOrder& order) {
        if (m_graph.node(id).opset >= 13) {
            moveAxis(id, -1, order);
            return order;
        }
        const int64_t axis = checkedAxis(m_graph.node(id).intOr("axis", 1), std::ssize(order));
        const bool stays =
            std::all_of(order.begin(), order.begin() + axis, [axis](int64_t each) { return each < axis; });
        return stays ? std::optional(order) : std::nullopt;
    }

    void setIntegers(NodeId id, const char* name, size_t place, Dims numbers) {
        if (m_graph.node(id).inputs.size() == 1)
            return m_graph.setAttribute(id, name, std::move(numbers));
        m_graph.setInput(id, place, m_graph.addIntegers(numbers));
        m_graph.lineage(id).isAltered = true;
    }

    std::optional<AxisOrder> adaptAxes(NodeId id, Passage passage, const AxisOrder& order) {
        const size_t place = passage == Passage::Slice ? 3 : 1;
        const bool keeps = m_graph.node(id).intOr("keepdims", passage == Passage::Squeeze ? 0 : 1) != 0;
        std::optional<Dims> axes = m_graph.integers(id, "axes", place);
        if (axes && axes->empty() && passage == Passage::Reduce)
            return keeps || m_graph.node(id).intOr("noop_with_empty_axes", 0) != 0 ? order : AxisOrder();
        if (axes && axes->empty() && passage == Passage::Slice) {
            const auto* starts = m_graph.node(id).find<Dims>("starts");
            const int64_t count = starts ? std::ssize(*starts)
                                         : elementCount(m_graph.type(m_graph.input(id, 1)).dims().value_or(Dims{0}));
            axes = axesFrom(0, std::min<int64_t>(count, std::ssize(order)));
        }
        if (!axes || axes->empty())
            return std::nullopt;
        if (passage == Passage::Unsqueeze)
            return withAxes(order, checkedAxes(*axes, std::ssize(order) + std::ssize(*axes)));
        Dims moved = reordered(order, checkedAxes(*axes, std::ssize(order)));
        if (passage != Passage::Slice)
            std::ranges::sort(moved);
        setIntegers(id, "axes", place, moved);
        return keeps ? order : withoutAxes(order, moved);
    }

    /// They come as one or two lists with a number for each axis.
    std::optional<AxisOrder> adaptAmounts(NodeId id, const char* name, const AxisOrder& order) {
        const std::optional<Dims> amounts = m_graph.integers(id, name, 1);
        if (!amounts || order.empty() || amounts->size() % order.size() != 0 || m_graph.input(id, 3) != noId)
            return std::nullopt;
        Dims moved(amounts->size());
        for (size_t place = 0; place < moved.size(); ++place)
            moved[place - place % order.size() + order[place % order.size()]] = (*amounts)[place];
        setIntegers(id, name, 1, std::move(moved));
        return order;
    }

    /// Gives the inputs of an operator that broadcasts all the same rank.
    bool widenInputs(NodeId id, const std::vector<size_t>& places, int64_t rank) {
        const auto rankAt = [&](size_t place) { return m_graph.rank(m_graph.input(id, place)); };
        if (std::ranges::any_of(places, [&](size_t place) { return rankAt(place) < 0 || rankAt(place) > rank; }))
            return false;
        for (const size_t place : places) {
            if (rankAt(place) < rank)
                widenInput(id, place, rank - rankAt(place));
        }
        return true;
    }

    bool isOwnDequantize(NodeId id, NodeId reader) {
        return m_graph.dequantizes(id) && m_graph.soleReader(m_graph.output(id)) == reader &&
               m_graph.rank(m_graph.input(id, 1)) <= 1;
    }

    void widenInput(NodeId id, size_t place, int64_t added) {
        const ValueId value = m_graph.input(id, place);
        const NodeId before = m_graph.producer(value);
        ValueType wide = m_graph.type(value);
        if (!wide.shape)
            return;
        wide.shape->insert(wide.shape->begin(), added, Dim{.size = 1});
        if (m_graph.isConstant(value)) {
            const std::optional<Tensor> held = wide.dims() ? m_graph.elements(value) : std::nullopt;
            m_graph.setInput(id, place,
                             held ? m_graph.addConstant(held->reshaped(*wide.dims())) : m_graph.addConstant(wide));
        } else if (isOwnDequantize(before, id) && m_graph.isConstant(m_graph.input(before, 0))) {
            if (const int64_t axis = m_graph.node(before).intOr("axis", 1); axis >= 0 && !paramsOf(m_graph, before))
                m_graph.setAttribute(before, "axis", std::min<int64_t>(axis, INT32_MAX) + added);
            widenInput(before, 0, added);
            m_graph.setType(value, std::move(wide));
        } else {
            const ValueId result = m_graph.addValue(std::move(wide));
            const NodeId made = m_graph.addNode({.op = "Unsqueeze", .inputs = {value}, .outputs = {result}}, m_cause);
            if (m_graph.node(made).opset >= 13)
                m_graph.setInput(made, 1, m_graph.addIntegers(axesFrom(0, added)));
            else
                m_graph.setAttribute(made, "axes", axesFrom(0, added));
            m_graph.setInput(id, place, result);
        }
    }

    ValueId addTranspose(ValueId source, const AxisOrder& order, ValueId result) {
        m_graph.addNode({.op = "Transpose", .inputs = {source}, .outputs = {result}, .attributes = {{"perm", order}}},
                        m_cause);
        return result;
    }

    ValueId transposedValue(ValueId value, const AxisOrder& order) {
        ValueType type = reordered(m_graph.type(value), order);
        if (m_graph.isConstant(value)) {
            const std::optional<Tensor> held = m_graph.elements(value);
            const bool canMove = held && held->dims().size() == order.size() && elementBits(held->type()) >= 8;
            return canMove ? m_graph.addConstant(transposed(*held, order)) : m_graph.addConstant(std::move(type));
        }
        const NodeId before = m_graph.producer(value);
        if (const std::optional<AxisOrder> first = orderOf(before); first && first->size() == order.size()) {
            const AxisOrder both = reordered(*first, order);
            const ValueId source = m_graph.input(before, 0);
            return std::ranges::is_sorted(both) ? source
                                                : addTranspose(source, both, m_graph.addValue(std::move(type)));
        }
        for (const NodeId reader :
             m_graph.readCount(value) <= maxSharing ? m_graph.readers(value) : std::vector<NodeId>()) {
            if (orderOf(reader) == order)
                return m_graph.output(reader);
        }
        return addTranspose(value, order, m_graph.addValue(std::move(type)));
    }

    void transposeInput(NodeId id, size_t place, const AxisOrder& order) {
        const ValueId value = m_graph.input(id, place);
        const NodeId before = m_graph.producer(value);
        const ValueId stored = pastDequantize(value);
        if (!isOwnDequantize(before, id) ||
            !(m_graph.isConstant(stored) || orderOf(m_graph.producer(stored)) == inverseOf(order)))
            return m_graph.setInput(id, place, transposedValue(value, order));
        if (const int64_t axis = m_graph.node(before).intOr("axis", 1), rank = std::ssize(order);
            axis >= -rank && axis < rank)
            adapt(before, Passage::Quantizer, inverseOf(order));
        m_graph.setInput(before, 0, transposedValue(stored, order));
        m_graph.setType(value, reordered(m_graph.type(value), order));
    }

    void transposeOutput(NodeId id, size_t place, const AxisOrder& order) {
        const ValueId result = m_graph.output(id, place);
        if (std::ranges::is_sorted(order) || (m_graph.readCount(result) == 0 && !m_graph.isOutput(result)))
            return;
        addTranspose(m_graph.detachOutput(id, place, reordered(m_graph.type(result), inverseOf(order))), order, result);
    }

    RuntimeGraph& m_graph;
    bool m_isForLayout;
    NodeId m_cause = noId; ///< The Transpose that is being pushed, or the node that is being wrapped.
    std::vector<bool> m_leadsToTranspose;
};

} // namespace

void pushTransposes(RuntimeGraph& graph) {
    TransposeMover(graph, false).pushAll();
}

void putChannelsLast(RuntimeGraph& graph, const std::vector<NodeId>& taken) {
    TransposeMover mover(graph, true);
    for (const NodeId id : taken) {
        if (graph.is(id, {"AveragePool", "BatchNormalization", "Conv", "ConvInteger", "ConvTranspose", "DepthToSpace",
                          "GlobalAveragePool", "GlobalLpPool", "GlobalMaxPool", "GridSample", "InstanceNormalization",
                          "LRN", "LpPool", "MaxPool", "MaxUnpool", "Resize", "SpaceToDepth", "Upsample"}) &&
            graph.rank(graph.input(id, 0)) > 2)
            mover.wrap(id);
    }
    if (!taken.empty())
        mover.pushAll();
}

} // namespace opscope::optimizer
