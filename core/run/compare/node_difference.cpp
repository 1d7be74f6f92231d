#include "run/compare/node_difference.h"

#include "base/text.h"
#include "ir/traversal.h"
#include "ops/schema/catalogue.h"
#include "run/compare/node_kinds.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <set>

namespace opscope::compare {
namespace {

using ChangeKind = ModelChange::Kind;

/// A converter that folds constants may leave so much of each weight, and so much of the largest.
constexpr double weightRounding = 1e-5;
constexpr double tensorRounding = 1e-6;
constexpr int64_t maxShownElements = 8;
constexpr int64_t maxComparedElements = int64_t{1} << 29;

struct WeightGap {
    int64_t count = 0; ///< Of the elements that differ by more than rounding.
    int64_t worst = 0;
    Both<double> numbers = {};
};

/// An absent bound and the largest float are the same bound.
double bounded(double number) {
    return std::clamp<double>(number, -FLT_MAX, FLT_MAX);
}

template <typename Number>
WeightGap gapBetween(const std::vector<Number>& ones, const std::vector<Number>& others, bool areFloats) {
    double peak = 0;
    for (const Number number : ones)
        peak = std::abs(number) < 1e30 ? std::max<double>(peak, std::abs(number)) : peak;
    WeightGap gap;
    double widest = 0;
    for (size_t i = 0; i < ones.size(); ++i) {
        if (ones[i] == others[i])
            continue;
        const double one = bounded(ones[i]);
        const double other = bounded(others[i]);
        const double apart = std::isnan(one) != std::isnan(other) ? DBL_MAX : std::abs(one - other);
        if (std::isnan(apart) || (areFloats && apart <= weightRounding * std::abs(one) + tensorRounding * peak))
            continue;
        if (gap.count++ == 0 || apart > widest) {
            widest = apart;
            gap.worst = static_cast<int64_t>(i);
            gap.numbers = {static_cast<double>(ones[i]), static_cast<double>(others[i])};
        }
    }
    return gap;
}

WeightGap gapBetween(const Tensor& one, const Tensor& other) {
    const bool areFloats = isFloating(one.type()) || isFloating(other.type());
    return one.isSmall() ? gapBetween(one.doubles(), other.doubles(), areFloats)
                         : gapBetween(one.floats(), other.floats(), areFloats);
}

/// Such settings may have no effect, or two spellings.
bool mayBeIdle(const Node& node, std::string_view attribute) {
    return node.is("Resize") || node.is("Upsample") || node.is("Dropout") || attribute == "momentum" ||
           (node.is("Gemm") && attribute == "beta" && node.input(2) == noId);
}

bool ignoresOrder(const Node& node) {
    static const std::set<std::string_view> operators = {"Add",   "And", "BitwiseAnd", "BitwiseOr", "BitwiseXor",
                                                         "Equal", "Max", "Mean",       "Min",       "Mul",
                                                         "Or",    "Sum", "Xor"};
    return operators.contains(node.op);
}

/// Recurses through subgraphs, whose depth the readers bound.
class Differ {
public:
    Differ(const Sides& sides, Pairing& pairing) : m_sides(sides), m_prints(pairing.prints) {}

    NodeDifference run(Both<NodeId> nodes, const Counterpart& counterpart) && {
        m_result.holders = nodes;
        m_isDirect = counterpart.isDirect;
        const Both<NodeRef> refs = {NodeRef{mainGraph, nodes[sideA]}, NodeRef{mainGraph, nodes[sideB]}};
        if (counterpart.isRewired)
            add(ChangeKind::Operands, refs, {}, {operandsText(sideA, refs), operandsText(sideB, refs)}, false);
        compareNodes(refs);
        m_result.isCertain = m_result.changes.size() == 1 && m_isCertain && counterpart.isInPlace;
        const auto typeOf = [&](size_t side) {
            const ValueId output = nodeAt(side, refs).output(0);
            return output == noId ? ValueType() : m_sides[side].graph.values[output].type;
        };
        if (const ValueType ofA = typeOf(sideA), ofB = typeOf(sideB);
            m_isDirect && ofA.dims() && ofB.dims() && ofA.dims() != ofB.dims())
            add(ChangeKind::Shape, refs, {}, {toText(ofA.text()), toText(ofB.text())}, false);
        return std::move(m_result);
    }

private:
    const Model& modelOf(size_t side) const { return m_sides[side].document.working; }
    const Node& nodeAt(size_t side, Both<NodeRef> refs) const { return modelOf(side).node(refs[side]); }

    void add(ChangeKind kind, Both<NodeRef> refs, QString subject, Both<QString> texts, bool isCertain) {
        const auto sourceOf = [&](size_t side) {
            const Origin& origin = nodeAt(side, refs).origin;
            return origin.empty() ? NodeRef() : origin.front();
        };
        m_result.changes.push_back({kind, {sourceOf(sideA), sourceOf(sideB)}, std::move(subject), std::move(texts)});
        m_isCertain = isCertain;
    }

    std::vector<Fingerprint> inputPrints(size_t side, Both<NodeRef> refs) {
        std::vector<Fingerprint> prints;
        for (const ValueId input : nodeAt(side, refs).inputs)
            prints.push_back(m_prints[side].of({refs[side].graph, input}));
        return prints;
    }

    QString operandsText(size_t side, Both<NodeRef> refs) const {
        QStringList names;
        for (const ValueId input : nodeAt(side, refs).inputs)
            names << (input == noId ? QString() : toText(modelOf(side).value({refs[side].graph, input}).name));
        return names.join(", ");
    }

    void compareNodes(Both<NodeRef> refs) {
        const Node& one = nodeAt(sideA, refs);
        const Node& other = nodeAt(sideB, refs);
        if (one.op != other.op || one.domain != other.domain) {
            add(ChangeKind::Node, refs, {}, {toText(one.op), toText(other.op)}, false);
            return;
        }
        compareAttributes(refs);
        Both<std::vector<Fingerprint>> prints = {inputPrints(sideA, refs), inputPrints(sideB, refs)};
        if (prints[sideA] != prints[sideB]) {
            std::ranges::for_each(prints, std::ranges::sort);
            if (prints[sideA] != prints[sideB])
                compareInputs(refs);
            else if (!ignoresOrder(one))
                add(ChangeKind::Operands, refs, {}, {operandsText(sideA, refs), operandsText(sideB, refs)}, true);
        }
    }

    void compareInputs(Both<NodeRef> refs) {
        const Node& one = nodeAt(sideA, refs);
        const Node& other = nodeAt(sideB, refs);
        const auto isConstant = [&](size_t side, ValueId id) {
            return id != noId && modelOf(side).value({refs[side].graph, id}).constant.has_value();
        };
        const bool isTurned = ignoresOrder(one) && one.inputs.size() == 2 && other.inputs.size() == 2 &&
                              isConstant(sideA, one.inputs[0]) != isConstant(sideB, other.inputs[0]);
        for (size_t i = 0; i < std::max(one.inputs.size(), other.inputs.size()); ++i) {
            const Both<ValueId> ids = {one.input(i), other.input(isTurned ? 1 - i : i)};
            const Both<ValueRef> values = {ValueRef{refs[sideA].graph, ids[sideA]}, {refs[sideB].graph, ids[sideB]}};
            if (isConstant(sideA, ids[sideA]) && isConstant(sideB, ids[sideB])) {
                traceConstants(refs, values);
            } else if (isConstant(sideA, ids[sideA]) || isConstant(sideB, ids[sideB])) {
                const size_t side = isConstant(sideA, ids[sideA]) ? sideA : sideB;
                const Value& value = modelOf(side).value(values[side]);
                Both<QString> texts;
                texts[side] = toText(tensorText(*value.constant, maxShownElements));
                add(ChangeKind::Weight, refs, toText(value.name), texts, false);
            }
        }
    }

    /// Goes back through folded nodes for as long as one operand alone differs.
    void traceConstants(Both<NodeRef> holders, Both<ValueRef> values) {
        bool isScaled = false;
        while (m_prints[sideA].of(values[sideA]) != m_prints[sideB].of(values[sideB])) {
            Both<NodeRef> makers;
            for (const size_t side : {sideA, sideB})
                makers[side] = {values[side].graph, modelOf(side).value(values[side]).producer};
            if (!makers[sideA].isValid() || !makers[sideB].isValid())
                return compareTensors(holders, values, isScaled);
            const Node& one = nodeAt(sideA, makers);
            const Node& other = nodeAt(sideB, makers);
            const Both<std::vector<Fingerprint>> prints = {inputPrints(sideA, makers), inputPrints(sideB, makers)};
            if (one.op != other.op || one.is("Constant") || one.inputs.size() != other.inputs.size())
                return compareTensors(holders, values, isScaled);
            std::vector<size_t> differing;
            for (size_t i = 0; i < one.inputs.size(); ++i) {
                if (prints[sideA][i] != prints[sideB][i])
                    differing.push_back(i);
            }
            const bool isSwapped = std::ranges::is_permutation(prints[sideA], prints[sideB]);
            if (isSwapped || one.op == "DequantizeLinear" || (differing.size() == 1 && !isPlumbing(one)))
                holders = makers;
            if (holders[sideA].graph == mainGraph) {
                m_result.folded.push_back({makers[sideA].node, makers[sideB].node});
                m_result.holders = {holders[sideA].node, holders[sideB].node};
            }
            if (isSwapped)
                return compareSettings(makers, values);
            const auto operandOf = [&](size_t side) {
                return ValueRef{makers[side].graph, nodeAt(side, makers).inputs[differing[0]]};
            };
            const auto isConstant = [&](size_t side) {
                return operandOf(side).isValid() && modelOf(side).value(operandOf(side)).constant;
            };
            if (differing.size() > 1 || !isConstant(sideA) || !isConstant(sideB))
                return compareTensors(holders, values, isScaled);
            isScaled = isScaled || one.op == "DequantizeLinear";
            values = {operandOf(sideA), operandOf(sideB)};
        }
    }

    /// Of two folded nodes with the same operands.
    void compareSettings(Both<NodeRef> makers, Both<ValueRef> values) {
        const size_t before = m_result.changes.size();
        compareTensors(makers, values, false);
        if (m_result.changes.size() == before)
            return;
        const bool isCertain = m_isCertain;
        const ModelChange ofValue = m_result.changes.back();
        m_result.changes.pop_back();
        compareNodes(makers);
        if (m_result.changes.size() == before)
            m_result.changes.push_back(ofValue);
        m_isCertain = isCertain;
    }

    void compareTensors(Both<NodeRef> holders, Both<ValueRef> values, bool isScaled) {
        const Tensor& one = *modelOf(sideA).value(values[sideA]).constant;
        const Tensor& other = *modelOf(sideB).value(values[sideB]).constant;
        const QString name = toText(modelOf(sideA).value(values[sideA]).name);
        const auto shown = [](const Tensor& tensor) {
            return toText(tensorText(tensor.count() <= maxShownElements ? tensor.loaded() : tensor, maxShownElements));
        };
        const bool isComparable = one.count() == other.count() && one.count() <= maxComparedElements &&
                                  elementBits(one.type()) > 0 && elementBits(other.type()) > 0 &&
                                  (one.dims() == other.dims() || one.isSmall());
        if (!isComparable)
            return add(ChangeKind::Weight, holders, name, {shown(one), shown(other)}, false);
        const WeightGap gap = gapBetween(one, other);
        if (gap.count == 0)
            return;
        Both<QString> texts = {shown(one), shown(other)};
        if (one.count() > maxShownElements) {
            texts[sideA] = fill(Text::tr("%1, with %2 at position %3"), texts[sideA], gap.numbers[sideA], gap.worst);
            texts[sideB] = fill(Text::tr("%1, with %2 there; elements that differ: %3"), texts[sideB],
                                gap.numbers[sideB], gap.count);
        }
        // Wider integers are sizes and axes, which have several spellings. A converter may put weights in another order
        // to make up for a Transpose, and that moves most of them.
        const bool isWeight = isFloating(one.type()) || elementBits(one.type()) < 32 || isScaled;
        add(ChangeKind::Weight, holders, name, texts,
            one.type() == other.type() && one.dims() == other.dims() && isWeight &&
                !mayBeIdle(nodeAt(sideA, holders), {}) && (m_isDirect || gap.count * 10 <= one.count()));
    }

    void compareAttributes(Both<NodeRef> refs) {
        std::map<std::string_view, Both<const Attribute*>> byName;
        for (const size_t side : {sideA, sideB}) {
            for (const Attribute* attribute : tellingAttributes(nodeAt(side, refs)))
                byName[attribute->name][side] = attribute;
        }
        const Node& node = nodeAt(sideA, refs);
        for (const auto& [name, attributes] : byName) {
            // The weights tell it.
            if (name != "kernel_shape" || !node.op.starts_with("Conv"))
                compareAttribute(refs, name, attributes);
        }
    }

    void compareAttribute(Both<NodeRef> refs, std::string_view name, Both<const Attribute*> attributes) {
        Both<AttributeValue> values;
        for (const size_t side : {sideA, sideB}) {
            const OperatorSchema* schema = findSchema(nodeAt(side, refs));
            const SchemaAttribute* defined = schema ? schema->attribute(name) : nullptr;
            const Attribute* given = attributes[side] ? attributes[side] : nodeAt(side, refs).attribute(name);
            values[side] = given ? given->value : defined ? defined->defaultValue : AttributeValue();
        }
        const auto* one = std::get_if<Subgraph>(&values[sideA]);
        const auto* other = std::get_if<Subgraph>(&values[sideB]);
        if (one && other) {
            if (!compareGraphs({one->graph, other->graph}))
                add(ChangeKind::Attribute, refs, toText(name),
                    {nodeCountText(sideA, one->graph), nodeCountText(sideB, other->graph)}, false);
            return;
        }
        if (m_prints[sideA].ofAttribute(values[sideA]) == m_prints[sideB].ofAttribute(values[sideB]))
            return;
        const auto* first = std::get_if<float>(&values[sideA]);
        const auto* second = std::get_if<float>(&values[sideB]);
        const bool isCertain =
            first && second && m_isDirect && !mayBeIdle(nodeAt(sideA, refs), name) &&
            std::abs(bounded(*first) - bounded(*second)) > weightRounding * std::abs(bounded(*first));
        const auto shown = [&](size_t side) {
            return values[side].index() == 0 ? QString() : toText(attributeText(values[side]));
        };
        add(ChangeKind::Attribute, refs, toText(name), {shown(sideA), shown(sideB)}, isCertain);
    }

    QString nodeCountText(size_t side, GraphId graph) const {
        return fill(Text::tr("a graph; nodes: %1"), modelOf(side).graphs[graph].nodes.size());
    }

    /// The nodes of each graph that compute something that the other graph does not.
    Both<std::vector<NodeRef>> unsharedNodes(Both<GraphId> graphs) {
        Both<std::set<Fingerprint>> prints;
        Both<std::vector<NodeRef>> unshared;
        for (const bool isListing : {false, true}) {
            for (const size_t side : {sideA, sideB}) {
                const Graph& graph = modelOf(side).graphs[graphs[side]];
                for (NodeId id = 0; id < std::ssize(graph.nodes); ++id) {
                    const Fingerprint print = m_prints[side].of({graphs[side], graph.nodes[id].output(0)});
                    if (!isListing)
                        prints[side].insert(print);
                    else if (!prints[1 - side].contains(print) && !isFolded(graph, graph.nodes[id]))
                        unshared[side].push_back({graphs[side], id});
                }
            }
        }
        return unshared;
    }

    /// True if they are the same, or have the same operators and the first node that differs has been told.
    bool compareGraphs(Both<GraphId> graphs) {
        const Both<std::vector<NodeRef>> unshared = unsharedNodes(graphs);
        Both<std::vector<Fingerprint>> outputs;
        Both<std::multiset<std::string_view>> operators;
        for (const size_t side : {sideA, sideB}) {
            for (const ValueId output : modelOf(side).graphs[graphs[side]].outputs)
                outputs[side].push_back(m_prints[side].of({graphs[side], output}));
            for (const NodeRef ref : unshared[side])
                operators[side].insert(modelOf(side).node(ref).op);
        }
        if (outputs[sideA] == outputs[sideB])
            return true;
        if (operators[sideA] != operators[sideB] || unshared[sideA].empty())
            return false;
        const auto readPrints = [&](size_t side, NodeRef ref) {
            std::multiset<Fingerprint> prints;
            for (const ValueId read : computedReads(modelOf(side).graphs[ref.graph], modelOf(side).node(ref)))
                prints.insert(m_prints[side].of({ref.graph, read}));
            return prints;
        };
        const NodeRef first = unshared[sideA].front();
        const auto other = std::ranges::find_if(unshared[sideB], [&](NodeRef ref) {
            return modelOf(sideB).node(ref).op == modelOf(sideA).node(first).op &&
                   readPrints(sideB, ref) == readPrints(sideA, first);
        });
        const size_t before = m_result.changes.size();
        if (other != unshared[sideB].end())
            compareNodes({first, *other});
        return m_result.changes.size() > before;
    }

    const Sides& m_sides;
    Both<Fingerprints>& m_prints;
    NodeDifference m_result;
    bool m_isDirect = false;
    bool m_isCertain = false; ///< Of the last change.
};

} // namespace

NodeDifferences nodeDifferences(const Sides& sides, Pairing& pairing, const Progress& progress) {
    NodeDifferences differences;
    for (NodeId id = 0; id < std::ssize(pairing.counterparts); ++id) {
        progress.throwIfCancelled();
        if (const Counterpart& counterpart = pairing.counterparts[id]; counterpart.node != noId && !counterpart.isTwin)
            differences.emplace(id, Differ(sides, pairing).run({counterpart.node, id}, counterpart));
    }
    return differences;
}

} // namespace opscope::compare
