// SpaceToDepth, GELU and layer normalization, put back together where the opset has an operator for them.
#include "ops/node_view.h"
#include "targets/optimizer/passes.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace opscope::optimizer {
namespace {

/// Follows values that nothing else reads, and collects the nodes on the way.
class Chain {
public:
    explicit Chain(RuntimeGraph& graph) : m_graph(graph) {}

    /// The sole reader of what `id` gives, if it is an `op`; else noId.
    NodeId after(NodeId id, std::string_view op) { return take(m_graph.soleReader(m_graph.output(id)), op); }

    NodeId take(NodeId id, std::string_view op) {
        if (!m_graph.is(id, op))
            return noId;
        m_members.push_back(id);
        return id;
    }

    /// Steps over a Cast.
    NodeId pastCast(NodeId id) {
        const NodeId cast = after(id, "Cast");
        return cast == noId ? id : cast;
    }

    /// The input of a binary node that is not `known`; noId if it does not read that.
    ValueId otherInput(NodeId id, ValueId known) const {
        if (m_graph.input(id, 0) == known)
            return m_graph.input(id, 1);
        return m_graph.input(id, 1) == known ? m_graph.input(id, 0) : noId;
    }

    /// `last` becomes the operator, and stands for all the others.
    void fuseInto(NodeId last, std::string op, std::vector<ValueId> inputs) {
        for (const NodeId member : m_members) {
            if (member != last)
                m_graph.bequeath(member, last);
        }
        m_graph.setOperator(last, std::move(op));
        m_graph.setInputs(last, std::move(inputs));
    }

private:
    RuntimeGraph& m_graph;
    std::vector<NodeId> m_members;
};

bool isScalarNear(const RuntimeGraph& graph, ValueId value, double wanted) {
    const bool isHalf = elementBits(graph.type(value).element) == 16;
    const std::optional<double> number = graph.rank(value) <= 1 ? graph.number(value) : std::nullopt;
    return number && std::abs(*number - wanted) <= (isHalf ? 5e-4 : 1e-5) * wanted;
}

bool averagesLastAxis(const RuntimeGraph& graph, NodeId id) {
    const std::optional<Dims> axes = graph.integers(id, "axes", 1);
    return axes && axes->size() == 1 &&
           (axes->front() == -1 || (axes->front() > 0 && axes->front() == graph.rank(graph.input(id, 0)) - 1));
}

/// Every second row and column of an image, from `offsets` on; -1 for an axis that is still whole.
struct Phase {
    ValueId image = noId;
    std::array<int64_t, 2> offsets = {-1, -1};
};

/// Goes back over one Slice. False if that takes something else.
bool undoSlice(const RuntimeGraph& graph, Phase& phase) {
    const NodeId id = graph.producer(phase.image);
    if (!graph.is(id, "Slice") || graph.rank(graph.input(id, 0)) != 4)
        return false;
    const std::vector<Dim>& shape = *graph.type(graph.input(id, 0)).shape;
    const Dims starts = graph.integers(id, "starts", 1).value_or(Dims());
    const Dims ends = graph.integers(id, "ends", 2).value_or(Dims());
    const Dims axes = graph.integers(id, "axes", 3).value_or(Dims());
    if (axes.empty() || starts.size() != axes.size() || ends.size() != axes.size() ||
        graph.integers(id, "steps", 4) != Dims(axes.size(), 2))
        return false;
    for (size_t place = 0; place < axes.size(); ++place) {
        const int64_t axis = checkedAxis(axes[place], 4);
        if (axis < 2 || phase.offsets[axis - 2] >= 0 || starts[place] < 0 || starts[place] > 1 ||
            ends[place] < (shape[axis].isKnown() ? shape[axis].size : INT32_MAX))
            return false;
        phase.offsets[axis - 2] = starts[place];
    }
    phase.image = graph.input(id, 0);
    return true;
}

} // namespace

/// The four phases of an image, joined along the channels. A Gather puts the channels in another order.
void fuseSpaceToDepth(RuntimeGraph& graph, NodeId id) {
    constexpr int64_t maxChannels = 1 << 16;
    if (graph.release() < 25 || !graph.is(id, "Concat") || graph.node(id).inputs.size() != 4 ||
        graph.rank(graph.output(id)) != 4 || checkedAxis(graph.node(id).intOr("axis", 1), 4) != 1)
        return;
    ValueId image = noId;
    Dims order;
    std::vector<NodeId> slices;
    for (const ValueId input : graph.node(id).inputs) {
        Phase phase{input};
        while (std::ranges::min(phase.offsets) < 0) {
            slices.push_back(graph.producer(phase.image));
            // Before release 1.32, one Slice had to take both axes.
            if (!undoSlice(graph, phase) || (graph.release() < 32 && std::ranges::min(phase.offsets) < 0))
                return;
        }
        order.push_back(2 * phase.offsets[0] + phase.offsets[1]);
        if (graph.soleReader(input) != id || (image != noId && phase.image != image) ||
            std::ranges::count(order, order.back()) > 1)
            return;
        image = phase.image;
    }
    const int64_t channels = (*graph.type(image).shape)[1].size;
    const bool isInOrder = std::ranges::is_sorted(order);
    if (!isInOrder && (channels < 0 || channels > maxChannels))
        return;
    for (const NodeId slice : slices)
        graph.bequeath(slice, id);
    graph.setOperator(id, "SpaceToDepth");
    graph.setAttribute(id, "blocksize", int64_t{2});
    graph.setInputs(id, {image});
    if (isInOrder)
        return;
    Dims picks;
    for (const int64_t phase : order)
        std::ranges::copy(axesFrom(phase * channels, (phase + 1) * channels), std::back_inserter(picks));
    const ValueId result = graph.output(id);
    const ValueId packed = graph.detachOutput(id, 0, graph.type(result));
    graph.addNode({.op = "Gather",
                   .inputs = {packed, graph.addIntegers(picks)},
                   .outputs = {result},
                   .attributes = {{"axis", int64_t{1}}}},
                  id);
}

void fuseGelu(RuntimeGraph& graph, NodeId id) {
    if (!graph.is(id, "Div") || graph.node(id).opset < 20 ||
        !isScalarNear(graph, graph.input(id, 1), std::numbers::sqrt2))
        return;
    Chain chain(graph);
    const ValueId root = graph.input(chain.take(id, "Div"), 0);
    const NodeId erf = chain.after(id, "Erf");
    const NodeId add = chain.after(erf, "Add");
    NodeId last = chain.after(add, "Mul");
    if (last == noId || !isScalarNear(graph, chain.otherInput(add, graph.output(erf)), 1))
        return;
    // The half goes either with the input or with the product.
    const ValueId factor = chain.otherInput(last, graph.output(add));
    ValueId half = noId;
    if (graph.is(graph.producer(factor), "Mul")) {
        if (graph.soleReader(factor) == last)
            half = chain.otherInput(chain.take(graph.producer(factor), "Mul"), root);
    } else if (factor == root) {
        const ValueId product = graph.output(last);
        last = chain.after(last, "Mul");
        half = chain.otherInput(last, product);
    }
    if (isScalarNear(graph, half, 0.5))
        chain.fuseInto(last, "Gelu", {root});
}

void fuseLayerNorm(RuntimeGraph& graph, NodeId id) {
    if (!graph.is(id, "ReduceMean") || graph.node(id).opset < 17 || !averagesLastAxis(graph, id))
        return;
    Chain chain(graph);
    ValueId root = graph.input(chain.take(id, "ReduceMean"), 0);
    const NodeId sub = chain.after(id, "Sub");
    if (sub == noId || chain.otherInput(sub, graph.output(id)) != root || !isFloating(graph.type(root).element))
        return;
    const ValueId centred = graph.output(chain.pastCast(sub));
    if (graph.readCount(centred) != 2 || graph.isOutput(centred))
        return;
    std::vector<NodeId> readers = graph.readers(centred);
    if (graph.is(readers[0], "Div"))
        std::swap(readers[0], readers[1]);
    const NodeId cast = chain.take(readers[0], "Cast");
    const NodeId variance =
        chain.after(cast == noId ? chain.take(readers[0], "Pow") : chain.after(cast, "Pow"), "ReduceMean");
    const NodeId guard = chain.after(variance, "Add");
    const NodeId div = chain.after(chain.after(guard, "Sqrt"), "Div");
    if (div != readers[1] || !averagesLastAxis(graph, variance))
        return;
    const NodeId normed = chain.pastCast(div);
    const NodeId mul = chain.after(normed, "Mul");
    const NodeId add = chain.after(mul, "Add");
    const ValueId scale = chain.otherInput(mul, graph.output(normed));
    const ValueId bias = chain.otherInput(add, graph.output(mul));
    if (graph.rank(scale) != 1 || graph.rank(bias) != 1 ||
        graph.type(scale).shape->front().size != graph.type(bias).shape->front().size)
        return;
    const double epsilon = graph.number(chain.otherInput(guard, graph.output(variance))).value_or(1e-5);
    if (graph.readCount(root) == 2 && !graph.isOutput(root) && chain.take(graph.producer(root), "Cast") != noId)
        root = graph.input(graph.producer(root), 0);
    chain.fuseInto(add, "LayerNormalization", {root, scale, bias});
    graph.setAttribute(add, "epsilon", static_cast<float>(epsilon));
}

} // namespace opscope::optimizer
