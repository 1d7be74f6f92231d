#include "run/compare/port_pairs.h"

#include "ops/node_view.h"
#include "run/compare/node_kinds.h"
#include "run/fingerprints.h"
#include "run/input_specs.h"

#include <algorithm>
#include <deque>

namespace opscope::compare {
namespace {

using PortList = std::vector<ValueId> Graph::*;
/// Ports with the same mark are likely partners; 0 says nothing.
using PortMark = std::function<Fingerprint(size_t side, ValueId)>;

/// A port that nothing else pairs is tried against so many of the other model's.
constexpr size_t maxPortsTried = 256;

/// How many known sizes agree with A's axes in this order; negative if two disagree.
int agreeingSizes(const Shape& ofA, const Shape& ofB, const Dims& order) {
    int count = 0;
    for (size_t axis = 0; axis < ofB.size(); ++axis) {
        const Dim& own = ofA[order.empty() ? axis : order[axis]];
        if (own.isKnown() && ofB[axis].isKnown() && own.size != ofB[axis].size)
            return -1;
        count += own.isKnown() && ofB[axis].isKnown() ? 1 : 0;
    }
    return count;
}

int64_t knownElements(const Shape& shape) {
    Dims known;
    for (const Dim& dim : shape)
        known.push_back(dim.isKnown() ? dim.size : 1);
    return elementCount(known);
}

bool isFixed(const Shape& shape) {
    return std::ranges::all_of(shape, &Dim::isKnown);
}

bool mayHoldAsMany(const Shape& one, const Shape& other) {
    const int64_t own = knownElements(one);
    const int64_t theirs = knownElements(other);
    if (own == theirs)
        return true;
    return one.size() != other.size() && own > 0 && theirs > 0 &&
           ((!isFixed(one) && theirs % own == 0) || (!isFixed(other) && own % theirs == 0));
}

/// The shape with its first open size chosen so that it holds `count` elements.
Dims holding(const Shape& shape, int64_t count) {
    int64_t rest = count / std::max<int64_t>(knownElements(shape), 1);
    Dims dims;
    for (const Dim& dim : shape)
        dims.push_back(dim.isKnown() ? dim.size : std::exchange(rest, 1));
    return dims;
}

/// Exporters count their values, so such a name may stand for something else in another file.
bool looksCounted(const std::string& name) {
    return name.empty() || (name.back() >= '0' && name.back() <= '9');
}

/// By value: what the next few nodes do with it.
std::vector<Fingerprint> usesOf(const ComparedSide& side) {
    constexpr int steps = 4;
    const Graph& graph = side.graph;
    std::vector<Fingerprint> uses(graph.values.size(), 1);
    for (int step = 0; step < steps; ++step) {
        std::vector<Fingerprint> longer(uses.size(), 1);
        for (const Node& node : graph.nodes) {
            const ValueId weight = weightOf(graph, node);
            Fingerprint print = fingerprintOf(familyOf(node));
            if (const Tensor* held = weight == noId ? nullptr : &*graph.values[weight].constant)
                print = mixed(print, held->isSmall() ? fingerprintOf(*held) : held->count());
            print = mixed(print, node.output(0) == noId ? 0 : uses[node.outputs[0]]);
            for (const ValueId read : computedReads(graph, node))
                longer[read] += print;
        }
        uses = std::move(longer);
    }
    return uses;
}

class PortPairer {
public:
    PortPairer(const Sides& sides, const CompareOptions& options, PortList list)
        : m_sides(sides), m_options(options), m_ports{sides[sideA].graph.*list, sides[sideB].graph.*list},
          m_partners(m_ports[sideA].size()), m_isTaken(m_ports[sideB].size()) {}

    PortPairs run(const PortMark& likeness) && {
        const bool hasSameNames = sortedNames(sideA) == sortedNames(sideB);
        pairMarked(
            [&](size_t side, ValueId id) {
                const std::string& name = m_sides[side].nameOf(id);
                return hasSameNames || !looksCounted(name) ? fingerprintOf(name) : 0;
            },
            false);
        if (std::ranges::count(m_isTaken, false) > 1)
            pairMarked(likeness, true);
        pairMarked([&](size_t side, ValueId id) { return fingerprintOf(typeOf(side, id).text()); }, true);
        pairMarked([](size_t, ValueId) { return 1; }, true);
        if (m_ports[sideA].size() == m_ports[sideB].size())
            pairMarked([](size_t, ValueId) { return 1; }, false);

        PortPairs result;
        for (size_t place = 0; place < m_partners.size(); ++place) {
            if (m_partners[place])
                result.pairs.push_back(pairAt(place, *m_partners[place]));
            else
                result.unpaired[sideA].push_back(m_ports[sideA][place]);
        }
        for (size_t place = 0; place < m_isTaken.size(); ++place) {
            if (!m_isTaken[place])
                result.unpaired[sideB].push_back(m_ports[sideB][place]);
        }
        return result;
    }

private:
    const ValueType& typeOf(size_t side, ValueId id) const { return m_sides[side].graph.values[id].type; }

    std::vector<std::string> sortedNames(size_t side) const {
        std::vector<std::string> names;
        for (const ValueId id : m_ports[side])
            names.push_back(m_sides[side].nameOf(id));
        std::ranges::sort(names);
        return names;
    }

    PortPair pairAt(size_t own, size_t other) const {
        const Both<ValueId> values = {m_ports[sideA][own], m_ports[sideB][other]};
        return {
            {own, other},
            values,
            portAlignment(m_sides, m_options, values, {typeOf(sideA, values[sideA]), typeOf(sideB, values[sideB])})};
    }

    void pairMarked(const PortMark& mark, bool mustFit) {
        std::unordered_map<Fingerprint, std::deque<size_t>> waiting;
        for (size_t place = 0; place < m_isTaken.size(); ++place) {
            if (!m_isTaken[place])
                waiting[mark(sideB, m_ports[sideB][place])].push_back(place);
        }
        waiting.erase(0);
        for (size_t own = 0; own < m_partners.size() && !waiting.empty(); ++own) {
            const auto found = m_partners[own] ? waiting.end() : waiting.find(mark(sideA, m_ports[sideA][own]));
            if (found == waiting.end())
                continue;
            std::deque<size_t>& others = found->second;
            const auto end = others.begin() + static_cast<ptrdiff_t>(std::min(others.size(), maxPortsTried));
            const auto other = std::find_if(others.begin(), end, [&](size_t place) {
                return !mustFit || pairAt(own, place).alignment.has_value();
            });
            if (other != end) {
                m_partners[own] = *other;
                m_isTaken[*other] = true;
                others.erase(other);
            }
        }
    }

    const Sides& m_sides;
    const CompareOptions& m_options;
    Both<std::vector<ValueId>> m_ports;
    std::vector<std::optional<size_t>> m_partners; ///< By place in A.
    std::vector<bool> m_isTaken;                   ///< By place in B.
};

} // namespace

bool PortPairs::areComplete() const {
    return unpaired[sideA].empty() && unpaired[sideB].empty() &&
           std::ranges::all_of(pairs, [](const PortPair& pair) { return pair.alignment.has_value(); });
}

std::optional<Alignment> portAlignment(const Sides& sides, const CompareOptions& options, Both<ValueId> values,
                                       const Both<ValueType>& types) {
    if (!types[sideA].shape || !types[sideB].shape)
        return Alignment();
    const Shape& ofA = *types[sideA].shape;
    const Shape& ofB = *types[sideB].shape;
    const size_t rank = ofA.size();
    std::vector<Dims> orders = {{}};
    if (rank > 2 && rank == ofB.size()) {
        const auto isChannelsFirst = [&](size_t side) {
            const std::vector<bool>& marks = options.isChannelsFirst[side];
            return values[side] < std::ssize(marks) && marks[values[side]];
        };
        // Within one format, the same shape is the same layout.
        const bool isOneFormat = sides[sideA].document.source->format.name == sides[sideB].document.source->format.name;
        orders = {{}, channelsLastOrder(rank), channelsFirstOrder(rank)};
        if (rank == 4 && isChannelsFirst(sideA) != isChannelsFirst(sideB) && !(isOneFormat && ofA == ofB))
            std::swap(orders[0], orders[isChannelsFirst(sideA) ? 1 : 2]);
    }
    if (rank == ofB.size()) {
        const auto agreeing = [&](const Dims& order) { return agreeingSizes(ofA, ofB, order); };
        if (const Dims& best = *std::ranges::max_element(orders, {}, agreeing); agreeing(best) >= 0)
            return Alignment{best};
    }
    return mayHoldAsMany(ofA, ofB) ? std::optional(Alignment()) : std::nullopt;
}

PortPairs pairInputs(const Sides& sides, const CompareOptions& options) {
    Both<std::vector<Fingerprint>> uses;
    return PortPairer(sides, options, &Graph::inputs).run([&](size_t side, ValueId id) {
        if (uses[side].empty())
            uses[side] = usesOf(sides[side]);
        return uses[side][id];
    });
}

PortPairs pairOutputs(const Sides& sides, const CompareOptions& options,
                      const std::function<ValueId(ValueId)>& imageOf) {
    return PortPairer(sides, options, &Graph::outputs).run([&](size_t side, ValueId id) -> Fingerprint {
        const ValueId own = side == sideA ? id : imageOf(id);
        return own == noId ? 0 : sides[sideA].carrierOf(own) + 1;
    });
}

std::vector<InputSpec> sharedInputSpecs(const Sides& sides, const PortPairs& inputs) {
    std::vector<InputSpec> specs = inputSpecs(sides[sideA].graph);
    markSettings(sides[sideA].graph, specs);
    for (const PortPair& pair : inputs.pairs) {
        InputSpec& spec = specs[pair.places[sideA]];
        const ValueType& other = sides[sideB].graph.values[pair.values[sideB]].type;
        if (const auto& grid = sides[sideB].gridOf(pair.values[sideB]); grid && elementBits(other.element) == 8)
            spec.quantParams = {grid->scale, grid->zeroPoint + (other.element == ElementType::Int8 ? 128 : 0)};
        if (!spec.type.shape)
            spec.type.shape = other.shape;
        if (!other.shape)
            continue;
        Shape& shape = *spec.type.shape;
        const Dims& order = pair.alignment->order;
        if (shape.size() == other.shape->size()) {
            for (size_t axis = 0; axis < shape.size(); ++axis) {
                if (Dim& own = shape[order.empty() ? axis : order[axis]];
                    !own.isKnown() && (*other.shape)[axis].isKnown())
                    own = (*other.shape)[axis];
            }
        } else if (isFixed(*other.shape)) {
            spec.type = ValueType::tensor(spec.type.element, holding(shape, knownElements(*other.shape)));
        }
    }
    return specs;
}

Tensors inputsOfB(const Sides& sides, const PortPairs& inputs, const Tensors& inputsOfA) {
    Tensors fed(inputs.pairs.size());
    for (const PortPair& pair : inputs.pairs) {
        const Tensor& given = inputsOfA[pair.places[sideA]];
        const ValueType& type = sides[sideB].graph.values[pair.values[sideB]].type;
        if (given.type() == ElementType::Undefined)
            continue;
        Dims dims = given.dims();
        const Dims& order = pair.alignment->order;
        for (size_t axis = 0; order.size() == dims.size() && axis < dims.size(); ++axis)
            dims[axis] = given.dims()[order[axis]];
        if (type.shape && (type.shape->size() != dims.size() || isFixed(*type.shape)))
            dims = holding(*type.shape, given.count());
        const Tensor real = inRealUnits(given, sides[sideA].gridOf(pair.values[sideA]));
        fed[pair.places[sideB]] =
            storedAs(pair.alignment->applied(real, dims), type.element, sides[sideB].gridOf(pair.values[sideB]))
                .loaded();
    }
    return fed;
}

} // namespace opscope::compare
