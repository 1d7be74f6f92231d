// Many short lists of ids in one block of memory: adjacency lists without a vector for each node, which would cost
// more than the judging or the layout that they serve.
#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace opscope {

class IdLists {
public:
    IdLists() = default;

    /// `forEach(add)` must call `add(list, id)` for each member, and the same again when it is called a second time.
    template <typename ForEach>
    IdLists(size_t lists, ForEach forEach) : m_starts(lists + 2) {
        forEach([this](int32_t list, int32_t) { ++m_starts[list + 2]; });
        std::partial_sum(m_starts.begin(), m_starts.end(), m_starts.begin());
        m_ids.resize(m_starts.back());
        // Filling a list moves its cursor to its end, which is where the next list starts.
        forEach([this](int32_t list, int32_t id) { m_ids[m_starts[list + 1]++] = id; });
    }

    /// Sorts the ids below `count` into the lists that `listOf` gives, in rising order. A negative list leaves one out.
    template <typename ListOf>
    IdLists(size_t lists, size_t count, ListOf listOf)
        : IdLists(lists, [&](auto add) {
              for (int32_t id = 0; id < static_cast<int32_t>(count); ++id) {
                  if (const int32_t list = listOf(id); list >= 0)
                      add(list, id);
              }
          }) {}

    std::span<const int32_t> operator[](int32_t list) const {
        return {m_ids.data() + m_starts[list], m_ids.data() + m_starts[list + 1]};
    }

private:
    std::vector<uint32_t> m_starts;
    std::vector<int32_t> m_ids;
};

} // namespace opscope
