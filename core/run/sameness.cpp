#include "run/sameness.h"

#include "ops/schema/catalogue.h"

#include <algorithm>
#include <bit>
#include <set>

namespace opscope {
namespace {

/// Recurses through subgraphs and calls, whose depth the readers bound.
class Sameness {
public:
    Sameness(const Model& first, const Model& second) : m_first(first), m_second(second) {}

    bool same(const Node& first, const Node& second) {
        const auto isGiven = [](ValueId one, ValueId other) { return (one == noId) == (other == noId); };
        if (first.op != second.op || first.domain != second.domain ||
            !std::ranges::equal(first.inputs, second.inputs, isGiven) ||
            !std::ranges::equal(first.outputs, second.outputs, isGiven) ||
            first.captures.size() != second.captures.size() || !sameAttributes(first.attributes, second.attributes))
            return false;
        if (first.function != noId || second.function != noId)
            return sameFunction(first.function, second.function);
        return first.opset == second.opset || (findSchema(first) && findSchema(first) == findSchema(second));
    }

private:
    bool sameAttributes(const std::vector<Attribute>& first, const std::vector<Attribute>& second) {
        return first.size() == second.size() && std::ranges::all_of(first, [&](const Attribute& one) {
                   const auto other = std::ranges::find(second, one.name, &Attribute::name);
                   return other != second.end() && one.value.index() == other->value.index() &&
                          std::visit([&]<typename Kind>(
                                         const Kind& value) { return same(value, std::get<Kind>(other->value)); },
                                     one.value);
               });
    }

    bool sameFunction(GraphId first, GraphId second) {
        const auto one = std::ranges::find(m_first.functions, first, &Function::body);
        const auto other = std::ranges::find(m_second.functions, second, &Function::body);
        if (one == m_first.functions.end() || other == m_second.functions.end())
            return false;
        // A pair that has been met either was the same or ends the comparison.
        return !m_metFunctions.emplace(first, second).second ||
               (sameAttributes(one->attributes, other->attributes) && same(Subgraph{first}, Subgraph{second}));
    }

    /// With the same names, since some operators find the inputs of their subgraphs by name.
    bool same(Subgraph first, Subgraph second) {
        const Graph& one = m_first.graphs[first.graph];
        const Graph& other = m_second.graphs[second.graph];
        const auto sameValue = [&](ValueId a, ValueId b) {
            if (a == noId || b == noId)
                return a == b;
            const Value& own = one.values[a];
            const Value& theirs = other.values[b];
            if (own.name != theirs.name || (own.outer == noId) != (theirs.outer == noId))
                return false;
            const bool isStored = own.outer == noId && own.producer == noId && own.constant;
            return isStored == (theirs.outer == noId && theirs.producer == noId && theirs.constant) &&
                   (!isStored || isSame(*own.constant, *theirs.constant));
        };
        const auto sameValues = [&](const std::vector<ValueId>& a, const std::vector<ValueId>& b) {
            return std::ranges::equal(a, b, sameValue);
        };
        return sameValues(one.inputs, other.inputs) && sameValues(one.outputs, other.outputs) &&
               std::ranges::equal(one.nodes, other.nodes, [&](const Node& a, const Node& b) {
                   return sameValues(a.inputs, b.inputs) && sameValues(a.outputs, b.outputs) &&
                          sameValues(a.captures, b.captures) && same(a, b);
               });
    }

    static bool same(std::monostate, std::monostate) { return true; }
    static bool same(int64_t first, int64_t second) { return first == second; }
    static bool same(float first, float second) {
        return std::bit_cast<uint32_t>(first) == std::bit_cast<uint32_t>(second);
    }
    static bool same(const std::string& first, const std::string& second) { return first == second; }
    static bool same(const Tensor& first, const Tensor& second) { return isSame(first, second); }
    static bool same(const ValueType& first, const ValueType& second) { return first.text() == second.text(); }
    static bool same(const AttributeReference& first, const AttributeReference& second) {
        return first.name == second.name;
    }

    template <typename Item>
    bool same(const std::vector<Item>& first, const std::vector<Item>& second) {
        return std::ranges::equal(first, second,
                                  [this](const Item& one, const Item& other) { return this->same(one, other); });
    }

    const Model& m_first;
    const Model& m_second;
    std::set<std::pair<GraphId, GraphId>> m_metFunctions;
};

} // namespace

bool isSame(const Tensor& first, const Tensor& second) {
    if (first.type() != second.type() || first.dims() != second.dims())
        return false;
    if (first.type() == ElementType::String)
        return first.strings() == second.strings();
    return first.identity() == second.identity() || first.bytes() == second.bytes();
}

bool isSameOperation(const Model& firstModel, const Node& first, const Model& secondModel, const Node& second) {
    return Sameness(firstModel, secondModel).same(first, second);
}

} // namespace opscope
