#include "edit/value_map.h"

#include "edit/editing.h"

#include <algorithm>

namespace opscope::rewrite {

ValueMap::ValueMap(const Model& before, Rewrite& rewrite) {
    m_values.reserve(before.graphs.size());
    for (const Graph& graph : before.graphs)
        m_values.emplace_back(graph.values.size());
    std::vector<std::vector<bool>> exists(rewrite.model.graphs.size());
    for (const GraphId id : graphsInUse(rewrite.model)) {
        Graph& graph = rewrite.model.graphs[id];
        const bool hasOldIds = rewrite.keeps != Rewrite::Keeps::Nothing && id < std::ssize(m_values);
        const auto isOld = [&](ValueId value) {
            return hasOldIds && value != noId && value < std::ssize(m_values[id]);
        };
        exists[id].resize(graph.values.size());
        for (const ValueId input : graph.inputs)
            exists[id][input] = true;
        for (ValueId value = 0; value < std::ssize(graph.values); ++value) {
            const Value& own = graph.values[value];
            exists[id][value] = exists[id][value] || own.producer != noId || own.constant || own.outer != noId;
            if (exists[id][value] && isOld(value))
                m_values[id][value] = {id, value};
        }
        for (NodeId node = 0; node < std::ssize(graph.nodes); ++node) {
            const Origin given = std::exchange(graph.nodes[node].origin, {});
            for (const NodeRef origin : given)
                m_links.push_back({{id, node}, origin});
            const std::vector<ValueId>& outputs = graph.nodes[node].outputs;
            if (const auto old = std::ranges::find_if(outputs, isOld); given.empty() && old != outputs.end())
                m_links.push_back({{id, node}, {id, before.value({id, *old}).producer}});
        }
    }
    for (const auto& [from, to] : rewrite.moved) {
        if (!exists[to.graph].empty() && exists[to.graph][to.value])
            m_values[from.graph][from.value] = to;
    }
    sortLinks();
}

void ValueMap::sortLinks() {
    if (!std::ranges::is_sorted(m_links))
        std::ranges::sort(m_links);
    m_links.erase(std::ranges::unique(m_links).begin(), m_links.end());
}

std::span<const ValueMap::Link> ValueMap::linksOf(NodeRef after) const {
    return std::ranges::equal_range(m_links, after, {}, &Link::first);
}

ValueRef ValueMap::valueAfter(ValueRef before) const {
    return isIdentity() || !before.isValid() ? before : m_values[before.graph][before.value];
}

Origin ValueMap::originOf(NodeRef after) const {
    if (isIdentity())
        return {after};
    Origin origin;
    std::ranges::transform(linksOf(after), std::back_inserter(origin), &Link::second);
    return origin;
}

ValueMap ValueMap::then(const ValueMap& next) const {
    if (isIdentity() || next.isIdentity())
        return isIdentity() ? next : *this;
    ValueMap both;
    both.m_values = m_values;
    for (std::vector<ValueRef>& values : both.m_values) {
        for (ValueRef& value : values)
            value = next.valueAfter(value);
    }
    for (const auto& [after, between] : next.m_links) {
        for (const Link& link : linksOf(between))
            both.m_links.emplace_back(after, link.second);
    }
    both.sortLinks();
    return both;
}

} // namespace opscope::rewrite
