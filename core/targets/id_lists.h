// Many short lists of ids in one block of memory. Judging against every target builds such lists for each of them,
// and a vector for each node would cost more than the judging.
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

    std::span<const int32_t> operator[](int32_t list) const {
        return std::span(m_ids).subspan(m_starts[list], m_starts[list + 1] - m_starts[list]);
    }

private:
    std::vector<size_t> m_starts;
    std::vector<int32_t> m_ids;
};

} // namespace opscope
