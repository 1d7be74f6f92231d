#include "edit/batch/places.h"

#include "edit/batch/axis_rules.h"
#include "edit/editing.h"
#include "edit/shaping.h"
#include "ir/tensor_moves.h"
#include "ir/traversal.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace opscope::rewrite {
namespace {

/// A bit for each of a value's candidates.
using PlaceSet = uint32_t;
constexpr size_t maxCandidates = 31;

bool isDivisor(const SizeExpr& part, const SizeExpr& whole) {
    return part.number() == 1 ||
           (!part.isUnknown() && !whole.isUnknown() && part.number() != 0 && floorDiv(whole, part) * part == whole);
}

bool areAsLong(const SizeExpr& first, const SizeExpr& second) {
    return !first.isUnknown() && first == second;
}

/// Collects the candidates of each value on the way down, and then keeps those on which all nodes agree.
class PlaceFinder {
public:
    PlaceFinder(const Graph& graph, int64_t size)
        : m_graph(graph), m_size(size), m_candidates(graph.values.size()), m_linksOf(graph.values.size()),
          m_isRead(graph.values.size()) {
        for (const Node& node : graph.nodes)
            forEachRead(node, [&](ValueId value) { m_isRead[value] = true; });
        for (const ValueId output : graph.outputs)
            m_isRead[output] = true;
    }

    BatchPlaces find(const std::map<ValueId, Dims>& inputs, const Progress& progress) && {
        for (const auto& [input, axes] : inputs) {
            for (const int64_t axis : std::span(axes).first(std::min(axes.size(), maxCandidates)))
                m_candidates[input].push_back({axis});
        }
        for (const Node& node : m_graph.nodes) {
            progress.throwIfCancelled();
            follow(node);
        }
        narrowAll();
        for (const std::vector<ValueId>* ports : {&m_graph.inputs, &m_graph.outputs}) {
            for (const ValueId port : *ports)
                settle(port);
        }
        for (const Node& node : m_graph.nodes) {
            progress.throwIfCancelled();
            for (const ValueId output : node.outputs)
                settle(output);
        }
        BatchPlaces places(m_graph.values.size());
        for (size_t value = 0; value < places.size(); ++value) {
            if (m_left[value] != 0)
                places[value] = m_candidates[value][std::countr_zero(m_left[value])];
        }
        return places;
    }

private:
    /// Between an input of a node and one of its outputs.
    struct Link {
        ValueId from = noId;
        ValueId to = noId;
        std::vector<PlaceSet> leadsTo; ///< By candidate of `from`.
    };

    bool hasBatch(ValueId value) const { return value != noId && !m_candidates[value].empty(); }
    const Shape& shapeOf(ValueId value) const { return *m_graph.values[value].type.shape; }

    [[noreturn]] void refuse(const Node& node) const {
        throw Error(
            Text::tr("The batch cannot be followed through %1 `%2`: it may mix the samples, or drop their axis."),
            node.op, displayName(m_graph, node));
    }

    /// Those axes of the result in which the samples are as far apart as they were.
    std::vector<BatchPlace> afterReshaping(const Shape& before, const BatchPlace& place, const Shape& after) const {
        SizeExpr runs = place.outer;
        for (const Dim& dim : std::span(before).first(place.axis))
            runs = runs * dim;
        std::vector<BatchPlace> places;
        SizeExpr earlier = 1;
        for (int64_t axis = 0; axis < std::ssize(after) && isDivisor(earlier, runs); ++axis) {
            if (const SizeExpr outer = floorDiv(runs, earlier); isDivisor(outer * m_size, after[axis]))
                places.push_back({axis, outer});
            earlier = earlier * after[axis];
        }
        return places;
    }

    std::vector<BatchPlace> through(const Node& node, size_t input, const BatchPlace& place, size_t output) const {
        const Shape& before = shapeOf(node.inputs[input]);
        const Shape& after = shapeOf(node.outputs[output]);
        if (isOneOf(node, reshapingOperators))
            return input == 0 ? afterReshaping(before, place, after) : std::vector<BatchPlace>();
        const std::optional<int64_t> axis = axisAfter({m_graph, node}, input, place.axis, output);
        if (!axis || !areAsLong(before[place.axis], after[*axis]))
            return {};
        return {{*axis, place.outer}};
    }

    bool canSpreadOthers(const Node& node, size_t output, const BatchPlace& place) const {
        for (size_t input = 0; input < node.inputs.size(); ++input) {
            const ValueId id = node.inputs[input];
            const auto axis = hasBatch(id) ? std::nullopt : axisToSpread({m_graph, node}, input, output, place.axis);
            if (!axis)
                continue;
            const Value& value = m_graph.values[id];
            const Dim& dim = shapeOf(id)[*axis];
            const bool repeats =
                m_size == 1 ? dim.size == 1 || (value.type.dims() && place.outer.number())
                            : value.constant && sampleOfConstant(*value.constant, {*axis, place.outer}, m_size);
            if (!repeats || !areAsLong(dim, shapeOf(node.outputs[output])[place.axis]))
                return false;
        }
        return true;
    }

    void follow(const Node& node) {
        const auto carries = [&](ValueId value) { return hasBatch(value); };
        if (std::ranges::any_of(node.captures, carries))
            refuse(node);
        if (std::ranges::none_of(node.inputs, carries) || node.is("Shape") || node.is("Size"))
            return;
        for (size_t output = 0; output < node.outputs.size(); ++output) {
            const ValueId id = node.outputs[output];
            if (id == noId || !m_isRead[id] || m_graph.values[id].constant)
                continue;
            if (!m_graph.values[id].type.shape)
                throw Error(
                    Text::tr("The batch cannot be followed through %1 `%2`: the shape of its result is unknown."),
                    node.op, displayName(m_graph, node));
            followTo(node, output);
        }
    }

    void followTo(const Node& node, size_t output) {
        const ValueId to = node.outputs[output];
        std::vector<BatchPlace> found;
        PlaceSet common = ~PlaceSet();
        for (size_t input = 0; input < node.inputs.size(); ++input) {
            if (!hasBatch(node.inputs[input]))
                continue;
            Link link{node.inputs[input], to};
            PlaceSet reached = 0;
            for (const BatchPlace& place : m_candidates[link.from]) {
                PlaceSet& targets = link.leadsTo.emplace_back();
                for (const BatchPlace& next : through(node, input, place, output)) {
                    const size_t index = std::ranges::find(found, next) - found.begin();
                    if (index == found.size() && index < maxCandidates && canSpreadOthers(node, output, next))
                        found.push_back(next);
                    targets |= index < found.size() ? PlaceSet(1) << index : 0;
                }
                reached |= targets;
            }
            common &= reached;
            m_linksOf[link.from].push_back(m_links.size());
            m_linksOf[to].push_back(m_links.size());
            m_links.push_back(std::move(link));
        }
        if (common == 0)
            refuse(node);
        m_candidates[to] = std::move(found);
    }

    void narrowAll() {
        for (const std::vector<BatchPlace>& candidates : m_candidates)
            m_left.push_back((PlaceSet(1) << candidates.size()) - 1);
        for (const ValueId output : m_graph.outputs) {
            for (size_t index = 0; index < m_candidates[output].size(); ++index) {
                if (m_candidates[output][index].outer.number() != 1)
                    m_left[output] &= ~(PlaceSet(1) << index);
            }
            if (hasBatch(output) && m_left[output] == 0)
                throw Error(Text::tr("The samples would be interleaved in the output `%1`."),
                            m_graph.values[output].name);
        }
        std::vector<size_t> all(m_links.size());
        std::iota(all.begin(), all.end(), 0);
        if (!narrow(std::move(all)))
            refuse(*m_obstacle);
    }

    /// Drops the candidates that these links, and those that they affect, have no partner for. False if none is left.
    bool narrow(std::vector<size_t> due) {
        while (!due.empty()) {
            const Link& link = m_links[due.back()];
            due.pop_back();
            PlaceSet from = 0;
            PlaceSet to = 0;
            for (size_t index = 0; index < link.leadsTo.size(); ++index) {
                const PlaceSet reached =
                    (m_left[link.from] >> index & 1) != 0 ? link.leadsTo[index] & m_left[link.to] : 0;
                from |= reached != 0 ? PlaceSet(1) << index : 0;
                to |= reached;
            }
            if (to == 0) {
                m_obstacle = &m_graph.nodes[m_graph.values[link.to].producer];
                return false;
            }
            for (const auto& [value, left] : {std::pair(link.from, from), std::pair(link.to, to)}) {
                if (left == m_left[value])
                    continue;
                m_trail.emplace_back(value, std::exchange(m_left[value], left));
                due.insert(due.end(), m_linksOf[value].begin(), m_linksOf[value].end());
            }
        }
        return true;
    }

    /// Where its producer would put the batch if it were left alone.
    std::optional<int64_t> naturalAxis(ValueId value) const {
        const NodeId producer = m_graph.values[value].producer;
        const ValueId read = producer == noId ? noId : m_graph.nodes[producer].input(0);
        if (!hasBatch(read) || !std::has_single_bit(m_left[read]))
            return std::nullopt;
        return axisAfter({m_graph, m_graph.nodes[producer]}, 0, m_candidates[read][std::countr_zero(m_left[read])].axis,
                         0);
    }

    /// An axis of its own is best, and then an early one.
    void settle(ValueId value) {
        if (!hasBatch(value) || std::has_single_bit(m_left[value]))
            return;
        const std::optional<int64_t> natural = naturalAxis(value);
        std::vector<size_t> order(m_candidates[value].size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::sort(order, {}, [&](size_t index) {
            const int64_t axis = m_candidates[value][index].axis;
            return std::tuple(shapeOf(value)[axis].size != m_size, axis != natural, axis, index);
        });
        for (const size_t index : order) {
            if ((m_left[value] >> index & 1) == 0)
                continue;
            m_trail = {{value, std::exchange(m_left[value], PlaceSet(1) << index)}};
            if (narrow(m_linksOf[value]))
                return;
            for (; !m_trail.empty(); m_trail.pop_back())
                m_left[m_trail.back().first] = m_trail.back().second;
        }
        refuse(*m_obstacle);
    }

    const Graph& m_graph;
    int64_t m_size;
    std::vector<std::vector<BatchPlace>> m_candidates; ///< By value, as the next three are.
    std::vector<std::vector<size_t>> m_linksOf;
    std::vector<bool> m_isRead;
    std::vector<PlaceSet> m_left;
    std::vector<Link> m_links;
    std::vector<std::pair<ValueId, PlaceSet>> m_trail; ///< What a choice has dropped, to take it back.
    const Node* m_obstacle = nullptr;
};

} // namespace

BatchPlaces findBatchPlaces(const Graph& graph, int64_t size, const std::map<ValueId, Dims>& inputs,
                            const Progress& progress) {
    return PlaceFinder(graph, size).find(inputs, progress);
}

std::optional<int64_t> axisToSpread(const NodeView& view, size_t input, size_t output, int64_t resultAxis) {
    const std::optional<Shape>& shape = view.shape(input);
    for (int64_t axis = 0; shape && axis < std::ssize(*shape); ++axis) {
        if (axisAfter(view, input, axis, output) == resultAxis)
            return (*shape)[axis].size == 1 && stretchesInputs(view.node) ? std::nullopt : std::optional(axis);
    }
    return std::nullopt;
}

std::optional<Tensor> sampleOfConstant(const Tensor& constant, const BatchPlace& place, int64_t size) {
    const int64_t runs = sizeOf(constant.dims(), 0, place.axis) * place.outer.number().value_or(0);
    if (runs == 0 || constant.count() % (runs * size) != 0 || elementBits(constant.type()) < 8)
        return std::nullopt;
    const Tensor all = constant.loaded().reshaped({runs, size, constant.count() / (runs * size)});
    Tensor first = sliced(all, 1, 0, 1).loaded();
    for (int64_t sample = 1; sample < size; ++sample) {
        if (sliced(all, 1, sample, 1).bytes() != first.bytes())
            return std::nullopt;
    }
    return first;
}

} // namespace opscope::rewrite
