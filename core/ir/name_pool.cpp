#include "ir/name_pool.h"

namespace opscope {

bool NamePool::take(std::string_view name, NodeId owner) {
    if (name.empty())
        return false;
    auto* kept = static_cast<char*>(m_memory->allocate(name.size(), 1));
    return m_owners.try_emplace({kept, name.copy(kept, name.size())}, owner).second;
}

void NamePool::takeValueNames(const Model& model) {
    for (const Graph& graph : model.graphs) {
        for (const Value& value : graph.values)
            take(value.name);
    }
}

std::optional<NodeId> NamePool::ownerOf(std::string_view name) const {
    const auto found = m_owners.find(name);
    return found == m_owners.end() ? std::nullopt : std::optional(found->second);
}

std::string NamePool::make(const std::string& wanted, const std::function<bool(const std::string&)>& accepts) {
    for (bool isFirst = true;; isFirst = false) {
        const int64_t number = m_count == Count::ByName ? m_tries[wanted]++ : isFirst ? 0 : ++m_clashes;
        std::string name = number == 0 ? wanted : wanted + m_separator + std::to_string(number);
        if ((!accepts || accepts(name)) && take(name))
            return name;
    }
}

} // namespace opscope
