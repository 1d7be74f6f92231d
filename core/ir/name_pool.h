// Hands out names that nothing else has.
#pragma once

#include "ir/model.h"

#include <functional>
#include <memory>
#include <memory_resource>
#include <unordered_map>

namespace opscope {

class NamePool {
public:
    /// Whether one count runs through all names that clash ("a_1", "b_2"), or each has its own ("a_1", "b_1").
    enum class Count { Shared, ByName };

    NamePool() = default;
    NamePool(char separator, Count count) : m_separator(separator), m_count(count) {}
    NamePool(NamePool&&) = default;

    void reserve(size_t names) { m_owners.reserve(names); }
    /// False if the name is empty or taken.
    bool take(std::string_view name, NodeId owner = noId);
    void takeValueNames(const Model& model);
    /// Nothing if the name is free.
    std::optional<NodeId> ownerOf(std::string_view name) const;
    bool has(std::string_view name) const { return m_owners.contains(name); }

    /// Takes `wanted` or else, with a number after it, the next name that is free and that `accepts` does not refuse.
    std::string make(const std::string& wanted, const std::function<bool(const std::string&)>& accepts = {});

private:
    char m_separator = '_';
    Count m_count = Count::Shared;
    /// A pool is filled with all the names of a model for each edit, so they do not get an allocation each.
    std::unique_ptr<std::pmr::memory_resource> m_memory = std::make_unique<std::pmr::monotonic_buffer_resource>();
    std::pmr::unordered_map<std::string_view, NodeId> m_owners{m_memory.get()};
    std::unordered_map<std::string, int64_t> m_tries;
    int64_t m_clashes = 0;
};

} // namespace opscope
