#include "run/compare/pairing.h"

#include "ir/traversal.h"
#include "run/compare/counterpart_search.h"
#include "run/compare/equalized.h"
#include "run/compare/node_kinds.h"
#include "run/compare/partner_choice.h"

#include <queue>

#include <algorithm>
#include <bit>

namespace opscope::compare {
namespace {

using Basis = ValuePair::Basis;
using NodeQueue = std::priority_queue<NodeId, std::vector<NodeId>, std::greater<>>;

constexpr size_t maxAnchors = 4;
/// Of the values of A that are the same as each other, so many are looked at.
constexpr size_t maxEqualsTried = 8;

ValueId firstOutputOf(const Node& node) {
    const auto first = std::ranges::find_if(node.outputs, [](ValueId id) { return id != noId; });
    return first == node.outputs.end() ? noId : *first;
}

class Pairer {
public:
    Pairer(const Sides& sides, const Stores* stores, Pairing& pairing)
        : m_sides(sides), m_a(sides[sideA]), m_b(sides[sideB]), m_stores(stores), m_pairing(pairing),
          m_around{Surroundings(m_a), Surroundings(m_b)}, m_images(m_b.graph.values.size(), noId),
          m_anchors(m_images.size()), m_mapped(m_images.size(), noId), m_distances(m_a.graph.values.size(), -1),
          m_lastPairs(m_distances.size(), noId), m_search(sides, m_around, pairing, m_images) {
        if (stores)
            m_choice.emplace(sides, m_around, *stores, m_distances);
    }

    void learnA(const Progress& progress) {
        for (const ValueId input : m_a.graph.inputs) {
            m_pairing.prints[sideA].set(input, mixed(sideA, input));
            m_equals[printOf(sideA, input)].values.push_back(input);
        }
        for (const Node& node : m_a.graph.nodes) {
            progress.throwIfCancelled();
            compute(sideA, node);
            for (const ValueId output : node.outputs) {
                if (output == noId)
                    continue;
                m_equals[printOf(sideA, output)].values.push_back(output);
                if (!m_a.graph.values[output].constant && m_a.sourceValueOf(output).isValid())
                    m_byName.emplace(m_a.nameOf(output), output);
            }
        }
    }

    /// The numbers of equalized values mislead, but `quantize` leaves the names of all.
    void learnWhetherEqualized() {
        int64_t balance = 0;
        for (ValueId b = 0; b < std::ssize(m_b.graph.values); ++b) {
            const std::string& name = m_b.nameOf(b);
            if (isSeen(sideB, b) && name.find(equalizedMark) != std::string::npos)
                balance += m_byName.contains(nameBeforeQuantizing(name)) && !m_byName.contains(name) ? 1 : -1;
        }
        m_isEqualized = balance > 0;
    }

    void learnMap(const rewrite::ValueMap& map) {
        for (ValueId a = 0; a < std::ssize(m_a.graph.values); ++a) {
            const ValueRef source = m_a.graph.values[a].source;
            const ValueRef after = source.graph == mainGraph ? map.valueAfter(source) : ValueRef();
            const auto& working = m_b.document.workingValues[mainGraph];
            if (after.isValid() && after.graph == mainGraph && after.value < std::ssize(working) &&
                working[after.value].isValid() && working[after.value].graph == mainGraph)
                m_mapped[m_b.carrierOf(working[after.value].value)] = m_a.carrierOf(a);
        }
    }

    void pairInputs(const PortPairs& inputs) {
        for (const ValueId input : m_b.graph.inputs)
            m_pairing.prints[sideB].set(input, mixed(sideB, input));
        for (const PortPair& port : inputs.pairs) {
            auto [a, b] = port.values;
            // What B takes as steps, A rounds first of all.
            if (const Node* reader = m_b.gridOf(b) ? m_a.soleReaderOf(a) : nullptr;
                reader && reader->op == "QuantizeLinear" && isSeen(sideA, reader->output(0)))
                a = reader->outputs[0];
            const Alignment alignment = port.alignment.value_or(Alignment());
            const auto& ofA = m_a.graph.values[a].type;
            const auto& ofB = m_b.graph.values[b].type;
            const bool isReshaped =
                port.alignment && ofA.shape && ofB.shape &&
                (ofA.shape->size() != ofB.shape->size() || (ofA.dims() && ofB.dims() && ofA.dims() != ofB.dims()));
            if (alignment.isPlain() && !isReshaped)
                unite(a, b);
            follow(a, b);
            if (isSeen(sideA, a) && isSeen(sideB, b))
                add({a, b, Basis::Input, alignment}, 0);
        }
    }

    /// Every twin that can be reached is taken before anything is guessed, so that no guess takes its node.
    void walk(const Progress& progress) {
        const std::vector<Node>& nodes = m_b.graph.nodes;
        std::vector<int> waitsFor(nodes.size());
        NodeQueue ready;
        NodeQueue changed;
        for (NodeId id = 0; id < std::ssize(nodes); ++id) {
            forEachRead(nodes[id], [&](ValueId read) { waitsFor[id] += m_b.producerOf(read) ? 1 : 0; });
            if (waitsFor[id] == 0)
                ready.push(id);
        }
        while (!ready.empty() || !changed.empty()) {
            progress.throwIfCancelled();
            const bool isGuess = ready.empty();
            NodeQueue& queue = isGuess ? changed : ready;
            const NodeId id = queue.top();
            queue.pop();
            if (isGuess) {
                guess(id);
            } else if (!takeTwin(id) && !isFolded(m_b.graph, nodes[id])) {
                changed.push(id);
                continue;
            }
            for (const ValueId output : nodes[id].outputs) {
                for (size_t i = 0; output != noId && i < m_b.readers[output].size(); ++i) {
                    if (const NodeId reader = m_b.readers[output][i]; --waitsFor[reader] == 0)
                        ready.push(reader);
                }
            }
        }
    }

private:
    struct Equals {
        std::vector<ValueId> values;
        size_t taken = 0; ///< The producers of so many at the start have their counterparts.
    };

    Fingerprint printOf(size_t side, ValueId id) { return m_pairing.prints[side].of(id); }

    bool isSeen(size_t side, ValueId id) const {
        return id != noId && m_sides[side].isTapped(id) && (!m_stores || (*m_stores)[side].has(id));
    }

    /// Of the numbers that a value stands for.
    Fingerprint realPrintOf(size_t side, ValueId id) {
        const std::optional<QuantParams>& grid = m_sides[side].gridOf(id);
        if (const auto given = m_realPrints.find(id); side == sideB && given != m_realPrints.end())
            return given->second;
        return grid ? mixed(mixed(printOf(side, id), std::bit_cast<uint32_t>(grid->scale)), grid->zeroPoint)
                    : printOf(side, id);
    }

    void compute(size_t side, const Node& node) {
        m_pairing.prints[side].compute(node);
        if (m_sides[side].isAlias(node))
            m_pairing.prints[side].set(node.outputs[0], realPrintOf(side, node.inputs[0]));
    }

    /// From here on, what B computes from `b` is the twin of what A computes from `a`.
    void unite(ValueId a, ValueId b) {
        const ElementType ofA = m_a.graph.values[a].type.element;
        const ElementType ofB = m_b.graph.values[b].type.element;
        if (ofA == ofB || ofA == ElementType::Undefined || ofB == ElementType::Undefined)
            m_pairing.prints[sideB].set(b, printOf(sideA, a));
        else if (m_a.gridOf(a) && ofB == ElementType::Float32)
            m_pairing.prints[sideB].set(b, realPrintOf(sideA, a));
        if (m_b.gridOf(b) && (m_a.gridOf(a) || isFloating(ofA)))
            m_realPrints[b] = realPrintOf(sideA, a);
    }

    void follow(ValueId a, ValueId b) {
        m_images[b] = a;
        m_anchors[b] = {a};
    }

    /// With it go the pairs that were made only because their nodes read it, and those nodes' counterparts are free.
    void withdraw(PairId first) {
        for (std::vector pending = {first}; !pending.empty();) {
            ValuePair& pair = m_pairing.pairs[pending.back()];
            pending.pop_back();
            pair.isDropped = true;
            for (const NodeId reader : m_b.readers[pair.b]) {
                const ValueId result = firstOutputOf(m_b.graph.nodes[reader]);
                const ValuePair* next = result == noId ? nullptr : m_pairing.livePair(result);
                if (!next || (next->basis != Basis::Place && next->basis != Basis::Twin))
                    continue;
                if (const NodeId other = std::exchange(m_pairing.counterparts[reader], {}).node; other != noId)
                    m_pairing.isMatchedInA[other] = false;
                m_distances[next->a] = -1;
                pending.push_back(m_pairing.pairOf[result]);
            }
        }
    }

    void add(ValuePair pair, double distance) {
        const PairId earlier = m_lastPairs[pair.a];
        // That was a step on the way, which only resembled the result.
        if (earlier != noId && m_pairing.pairs[earlier].basis == Basis::Guess && distance < closeDistance &&
            m_distances[pair.a] > 2 * distance + exactDistance)
            withdraw(earlier);
        m_distances[pair.a] = distance;
        m_pairing.pairOf[pair.b] = m_lastPairs[pair.a] = static_cast<PairId>(m_pairing.pairs.size());
        m_pairing.pairs.push_back(std::move(pair));
    }

    ValueId namesakeOf(ValueId b) const {
        if (!m_b.sourceValueOf(b).isValid())
            return noId;
        const std::string_view name = m_b.nameOf(m_b.shownAs(b));
        const auto found = m_byName.find(m_isEqualized ? nameBeforeQuantizing(name) : name);
        return found == m_byName.end() ? noId : m_a.carrierOf(found->second);
    }

    /// Exporters count their values, so a file may use all the names of another for other things.
    void noteName(ValueId a, ValueId b) {
        if (const ValueId named = namesakeOf(b); named != noId)
            m_trustInNames += realPrintOf(sideA, named) == realPrintOf(sideA, a) ? 1 : -1;
    }

    /// The one of equal values whose producer is best taken as the node's counterpart.
    ValueId chooseAmong(Equals& equals, const Node& node, ValueId b) {
        const auto isFree = [&](ValueId a) {
            const NodeId producer = m_a.graph.values[a].producer;
            return producer != noId && !m_pairing.isMatchedInA[producer];
        };
        const auto fits = [&](ValueId a) { return isFree(a) && m_a.producerOf(a)->op == node.op; };
        if (const auto named = m_byName.find(m_b.nameOf(b));
            named != m_byName.end() && printOf(sideA, named->second) == printOf(sideB, b) && fits(named->second))
            return named->second;
        while (equals.taken < equals.values.size() && !isFree(equals.values[equals.taken]))
            ++equals.taken;
        ValueId chosen = noId;
        for (size_t i = equals.taken; i < std::min(equals.values.size(), equals.taken + maxEqualsTried); ++i) {
            const ValueId a = equals.values[i];
            if (fits(a) && m_around[sideA].outlookOf(a) == m_around[sideB].outlookOf(b))
                return a;
            chosen = chosen == noId && fits(a) ? a : chosen;
        }
        return chosen == noId ? equals.values.front() : chosen;
    }

    bool takeTwin(NodeId id) {
        const Node& node = m_b.graph.nodes[id];
        compute(sideB, node);
        const ValueId first = firstOutputOf(node);
        const auto equals = first == noId ? m_equals.end() : m_equals.find(printOf(sideB, first));
        if (equals == m_equals.end())
            return first == noId;
        const ValueId chosen = chooseAmong(equals->second, node, first);
        const Node* other = m_a.producerOf(chosen);
        const NodeId twin = other && other->op == node.op ? m_a.graph.values[chosen].producer : noId;
        const bool isFirst = twin != noId && !m_pairing.isMatchedInA[twin];
        m_pairing.counterparts[id] = {.node = isFirst ? twin : noId, .isTwin = true};
        if (isFirst)
            m_pairing.isMatchedInA[twin] = true;
        for (size_t i = 0; i < node.outputs.size(); ++i) {
            const ValueId b = node.outputs[i];
            const ValueId a = b == first ? chosen : twin == noId ? noId : other->output(i);
            if (a == noId || b == noId || m_b.graph.values[b].constant)
                continue;
            follow(a, b);
            if (isSeen(sideA, m_a.carrierOf(a)) && isSeen(sideB, b)) {
                noteName(m_a.carrierOf(a), b);
                add({m_a.carrierOf(a), b, Basis::Twin}, 0);
            }
        }
        return true;
    }

    /// The latest of these values of A.
    std::vector<ValueId> latestOf(std::vector<ValueId> anchors) const {
        const auto place = [&](ValueId id) { return std::pair(m_a.graph.values[id].producer, id); };
        std::ranges::sort(anchors, std::greater(), place);
        anchors.erase(std::ranges::unique(anchors).begin(), anchors.end());
        anchors.resize(std::min(anchors.size(), maxAnchors));
        return anchors;
    }

    Evidence evidenceFor(const Node& node) {
        Evidence evidence;
        forEachRead(node, [&](ValueId read) {
            evidence.anchors.insert(evidence.anchors.end(), m_anchors[read].begin(), m_anchors[read].end());
        });
        evidence.anchors = latestOf(std::move(evidence.anchors));
        std::vector<ValueId> starts = evidence.anchors;
        for (const ValueId anchor : evidence.anchors) {
            const std::vector<ValueId>& equals = m_equals[printOf(sideA, anchor)].values;
            std::copy_n(equals.begin(), std::min(equals.size(), maxEqualsTried), std::back_inserter(starts));
        }
        evidence.nearby = m_around[sideA].nodesAfter(starts, m_pairing.isMatchedInA);
        return evidence;
    }

    /// As the layer does that takes the factors out before a gate.
    bool onlyScalesChannels(const Node& node) const {
        const ValueId weight = familyOf(node) == "Conv" ? weightOf(m_b.graph, node) : noId;
        return weight != noId && node.intOr("group", 1) > 1 &&
               m_b.graph.values[weight].constant->count() == node.intOr("group", 1);
    }

    /// A converter may name a layer after its first node, and fuse a bias and a clamp into it.
    ValueId pastFusedNodes(ValueId a, ValueId b) const {
        const Node* next = m_b.soleReaderOf(b);
        next = next && m_b.isAlias(*next) ? m_b.soleReaderOf(next->outputs[0]) : next;
        for (const Node* fused = m_a.soleReaderOf(a); fused; fused = m_a.soleReaderOf(a)) {
            const bool isBias = fused->is("Add") && isFoldable(m_a.graph, *fused) && m_a.producerOf(a) &&
                                m_a.producerOf(a)->is("MatMul");
            if (isBias ? next && next->is("Add") : !isClamp(*fused) || (next && isClamp(*next)))
                break;
            a = fused->outputs[0];
        }
        return a;
    }

    Partner partnerOf(const Evidence& evidence) {
        if (!m_choice || !isSeen(sideB, evidence.b))
            return {};
        if (!m_isEqualized || m_b.isOutput(evidence.b))
            return m_choice->choose(evidence);
        const ValueId a = evidence.named != noId && m_b.document.source->format.needsTranslation
                              ? pastFusedNodes(evidence.named, evidence.b)
                              : evidence.named;
        return {isSeen(sideA, a) ? Likeness(*m_stores, evidence.b).fit(a) : Fit()};
    }

    void guess(NodeId id) {
        const Node& node = m_b.graph.nodes[id];
        Evidence evidence = evidenceFor(node);
        const auto namedBy = [&](ValueId b) {
            return m_mapped[b] != noId ? m_mapped[b] : m_isEqualized || m_trustInNames >= 0 ? namesakeOf(b) : noId;
        };
        const ValueId named = namedBy(firstOutputOf(node));
        Counterpart& counterpart = m_pairing.counterparts[id];
        if (!m_isEqualized || named != noId || !onlyScalesChannels(node))
            counterpart = m_search.find(node, evidence.nearby, named == noId ? noId : m_a.graph.values[named].producer);
        evidence.isDirect = counterpart.isDirect;
        evidence.isEcho = counterpart.node == noId && isPlumbing(node);
        for (size_t i = 0; i < node.outputs.size(); ++i) {
            const ValueId b = evidence.b = node.outputs[i];
            if (b == noId)
                continue;
            evidence.expected = counterpart.node != noId    ? m_a.graph.nodes[counterpart.node].output(i)
                                : evidence.isEcho && i == 0 ? m_images[node.inputs[0]]
                                                            : noId;
            evidence.mapped = m_mapped[b];
            evidence.named = namedBy(b);
            guessValue(evidence, counterpart);
        }
        if (counterpart.node != noId)
            m_pairing.isMatchedInA[counterpart.node] = true;
    }

    void guessValue(const Evidence& evidence, Counterpart& counterpart) {
        const ValueId b = evidence.b;
        m_images[b] = evidence.expected;
        m_anchors[b] = evidence.anchors;
        if (evidence.expected != noId && !evidence.isEcho) {
            m_anchors[b].push_back(evidence.expected);
            m_anchors[b] = latestOf(std::move(m_anchors[b]));
        }
        Partner partner = partnerOf(evidence);
        if (!partner.fit) {
            guessUnseen(evidence);
            return;
        }
        const ValueId a = partner.fit.a;
        const double distance = partner.fit.distance;
        // It does the work of the nodes after its counterpart too.
        if (evidence.expected != noId && m_around[sideA].rootOf(a) != m_around[sideA].rootOf(evidence.expected))
            counterpart.isDirect = counterpart.isInPlace = false;
        if (partner.isByNumbersAlone && evidence.expected != noId &&
            std::ranges::count(m_around[sideA].chainFrom(evidence.expected), a) == 0)
            counterpart = {};
        if (distance < closeDistance)
            noteName(a, b);
        const bool hasSameShape = (*m_stores)[sideA].dimsOf(a) == (*m_stores)[sideB].dimsOf(b);
        if (partner.isByPlace || (partner.fit.alignment.isPlain() && hasSameShape))
            unite(a, b);
        follow(a, b);
        // A mere resemblance must not hide what lies between.
        if (partner.isByNumbersAlone && distance > exactDistance)
            m_anchors[b].insert(m_anchors[b].end(), evidence.anchors.begin(), evidence.anchors.end());
        partner.fit.alignment.keepsShape = partner.isByPlace && m_a.isCoarse() == m_b.isCoarse();
        add({a, b, partner.isByPlace ? Basis::Place : Basis::Guess, std::move(partner.fit.alignment)}, distance);
    }

    /// With no numbers to go by.
    void guessUnseen(const Evidence& evidence) {
        const ValueId b = evidence.b;
        if (evidence.isDirect && evidence.expected != noId) {
            unite(evidence.expected, b);
            follow(evidence.expected, b);
        } else if (const ValueId a = evidence.named; !m_stores && a != noId) {
            if (m_a.graph.values[a].type.text() == m_b.graph.values[b].type.text())
                unite(a, b);
            follow(a, b);
        } else if (!m_stores && evidence.expected != noId && !evidence.isEcho) {
            // What follows is a twin again where the two have fused the same nodes.
            for (const ValueId later : m_around[sideA].chainFrom(evidence.expected)) {
                if (m_around[sideA].outlookOf(later) == m_around[sideB].outlookOf(b)) {
                    follow(later, b);
                    break;
                }
            }
        }
    }

    const Sides& m_sides;
    const ComparedSide& m_a;
    const ComparedSide& m_b;
    const Stores* m_stores;
    Pairing& m_pairing;
    Both<Surroundings> m_around;

    // By value of B, each holding values of A.
    std::vector<ValueId> m_images;
    std::vector<std::vector<ValueId>> m_anchors;
    std::vector<ValueId> m_mapped;
    std::unordered_map<ValueId, Fingerprint> m_realPrints;

    // By value of A.
    std::vector<double> m_distances;
    std::vector<PairId> m_lastPairs;

    std::unordered_map<Fingerprint, Equals> m_equals;
    std::unordered_map<std::string_view, ValueId> m_byName;
    int64_t m_trustInNames = 0;
    bool m_isEqualized = false;
    CounterpartSearch m_search;
    std::optional<PartnerChoice> m_choice;
};

} // namespace

Pairing::Pairing(const Sides& sides)
    : pairOf(sides[sideB].graph.values.size(), noId), counterparts(sides[sideB].graph.nodes.size()),
      isMatchedInA(sides[sideA].graph.nodes.size()),
      prints{Fingerprints(sides[sideA].document.working), Fingerprints(sides[sideB].document.working)} {}

const ValuePair* Pairing::livePair(ValueId b) const {
    return pairOf[b] == noId || pairs[pairOf[b]].isDropped ? nullptr : &pairs[pairOf[b]];
}

ValueId Pairing::imageOf(const Sides& sides, ValueId b) const {
    if (const ValuePair* pair = livePair(sides[sideB].carrierOf(b)))
        return pair->a;
    const Node* producer = sides[sideB].producerOf(b);
    const NodeId other = producer ? counterparts[sides[sideB].graph.values[b].producer].node : noId;
    return other == noId ? noId
                         : sides[sideA].graph.nodes[other].output(std::ranges::find(producer->outputs, b) -
                                                                  producer->outputs.begin());
}

Pairing pairValues(const Sides& sides, const PortPairs& inputs, const Stores* stores, const CompareOptions& options,
                   const Progress& progress) {
    Pairing pairing(sides);
    Pairer pairer(sides, stores, pairing);
    pairer.learnA(progress);
    pairer.learnWhetherEqualized();
    if (options.map)
        pairer.learnMap(*options.map);
    pairer.pairInputs(inputs);
    pairer.walk(progress);
    return pairing;
}

PairId addOutputPair(Pairing& pairing, const Sides& sides, Both<ValueId> outputs, const Alignment& alignment) {
    const ValueId a = sides[sideA].carrierOf(outputs[sideA]);
    const ValueId b = sides[sideB].carrierOf(outputs[sideB]);
    if (const ValuePair* known = pairing.livePair(b);
        known && known->a == a && known->alignment.order == alignment.order && !known->alignment.movesAxesOfB) {
        pairing.pairs[pairing.pairOf[b]].isOutput = true;
        return pairing.pairOf[b];
    }
    const bool isSame =
        alignment.isPlain() && pairing.prints[sideA].of(outputs[sideA]) == pairing.prints[sideB].of(outputs[sideB]);
    pairing.pairs.push_back({a, b, Basis::Output, alignment, true, isSame});
    return static_cast<PairId>(pairing.pairs.size() - 1);
}

} // namespace opscope::compare
