// Reshapes whose shape becomes a constant, and Reshapes in a row.
#include "targets/optimizer/passes.h"

#include <algorithm>

namespace opscope::optimizer {
namespace {

class ReshapeFuser {
public:
    explicit ReshapeFuser(RuntimeGraph& graph) : m_graph(graph), m_isVague(graph.graph().values.size()) {}

    void visit(NodeId id) {
        if (isPlainReshape(id) && m_graph.isKnown(id, 18) && !makeShapeConstant(id))
            takeInFollowers(id);
        const std::vector<ValueId>& inputs = m_graph.node(id).inputs;
        const auto isComputed = [this](ValueId input) { return input != noId && !m_graph.isConstant(input); };
        const bool isVague = std::ranges::any_of(inputs, [this](ValueId input) { return hasVagueSizes(input); }) ||
                             m_graph.is(id, {"ConstantOfShape", "Range"}) ||
                             (m_graph.is(id, {"Expand", "Pad", "Reshape", "Resize", "Slice", "Tile"}) &&
                              !inputs.empty() && std::any_of(inputs.begin() + 1, inputs.end(), isComputed));
        for (const ValueId output : m_graph.node(id).outputs) {
            if (output != noId)
                m_isVague[output] = isVague;
        }
    }

private:
    bool hasVagueSizes(ValueId value) const {
        return value != noId && value < std::ssize(m_isVague) && m_isVague[value];
    }

    bool isPlainReshape(NodeId id) const {
        if (!m_graph.is(id, "Reshape") || m_graph.node(id).opset < 5)
            return false;
        const auto* allowsZero = m_graph.node(id).find<int64_t>("allowzero");
        return !allowsZero || *allowsZero == 0;
    }

    bool hasOneElement(ValueId value) const {
        const std::optional<Dims> dims = m_graph.type(value).dims();
        return dims && elementCount(*dims) == 1;
    }

    /// Up to release 1.28, two values had to have all the same numbers as their sizes.
    bool haveSameSize(ValueId first, ValueId second, int64_t axis) const {
        if (m_graph.release() < 29)
            return m_graph.type(first).dims() && m_graph.type(first).dims() == m_graph.type(second).dims();
        if (axis >= std::min(m_graph.rank(first), m_graph.rank(second)) || hasVagueSizes(first) ||
            hasVagueSizes(second))
            return false;
        const Dim& size = (*m_graph.type(first).shape)[axis];
        return (size.isKnown() || !size.symbol.empty()) && size == (*m_graph.type(second).shape)[axis];
    }

    /// Whether `size` is that of `data` at `axis`, which a 0 in a Reshape's shape stands for.
    bool copiesSize(ValueId size, ValueId data, int64_t axis) const {
        const NodeId unsqueeze = m_graph.producer(size);
        const NodeId gather = m_graph.producer(m_graph.input(unsqueeze, 0));
        const NodeId shape = m_graph.producer(m_graph.input(gather, 0));
        if (!m_graph.is(unsqueeze, "Unsqueeze") || !m_graph.is(gather, "Gather") || !m_graph.is(shape, "Shape") ||
            (m_graph.release() < 28 && m_graph.node(shape).opset > 20) || m_graph.node(shape).attribute("end") ||
            m_graph.number(m_graph.input(gather, 1)) != static_cast<double>(axis))
            return false;
        const auto* start = m_graph.node(shape).find<int64_t>("start");
        const ValueId measured = m_graph.input(shape, 0);
        return (!start || *start == 0) && (measured == data || haveSameSize(measured, data, axis));
    }

    /// A shape that is put together from numbers, the input's own sizes and one other size becomes a constant.
    bool makeShapeConstant(NodeId id) {
        const NodeId concat = m_graph.producer(m_graph.input(id, 1));
        if (!m_graph.is(concat, "Concat") || m_graph.soleReader(m_graph.output(concat)) != id)
            return false;
        Dims shape;
        for (const ValueId part : m_graph.node(concat).inputs) {
            if (const std::optional<Tensor> held = m_graph.elements(part))
                std::ranges::copy(held->ints(), std::back_inserter(shape));
            else if (copiesSize(part, m_graph.input(id, 0), std::ssize(shape)))
                shape.push_back(0);
            else if (hasOneElement(part) && !m_graph.isConstant(part))
                shape.push_back(-1);
            else
                return false;
        }
        if (std::ranges::count(shape, -1) > 1)
            return false;
        m_graph.setInput(id, 1, m_graph.addIntegers(shape));
        return true;
    }

    void takeInFollowers(NodeId id) {
        for (;;) {
            const NodeId next = m_graph.soleReader(m_graph.output(id));
            const std::optional<Dims> dims = m_graph.type(m_graph.output(next)).dims();
            const bool reshapes = m_graph.release() < 27 ? m_graph.is(next, "Reshape") : isPlainReshape(next);
            if (!dims || !(reshapes || m_graph.is(next, {"Squeeze", "Unsqueeze"})) ||
                m_graph.input(next, 0) != m_graph.output(id))
                return;
            m_graph.setInput(id, 1, m_graph.addIntegers(*dims));
            m_graph.fuse(id, next, RuntimeGraph::Fate::Merged);
        }
    }

    RuntimeGraph& m_graph;
    /// By value: its sizes follow from a computed setting, past which ONNX Runtime has no names for them.
    std::vector<bool> m_isVague;
};

} // namespace

void fuseReshapes(RuntimeGraph& graph) {
    const std::vector<NodeId> nodes = graph.order();
    if (std::ranges::none_of(nodes, [&](NodeId id) { return graph.is(id, "Reshape"); }))
        return;
    ReshapeFuser fuser(graph);
    for (const NodeId id : nodes) {
        if (graph.stays(id))
            fuser.visit(id);
    }
}

} // namespace opscope::optimizer
