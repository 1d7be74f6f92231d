// GELU and layer normalization, put back together at the opsets that have an operator for them.
#include "targets/optimizer/passes.h"

#include <algorithm>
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

} // namespace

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
