// The numbers 0 to n-1 sorted into numbered buckets, in two flat arrays: adjacency lists without a vector per node.
#pragma once

#include "ir/ids.h"

#include <numeric>
#include <span>
#include <vector>

namespace opscope::layered {

class Buckets {
public:
    /// `bucketOf` gives each item's bucket, or noId to leave it out. Within a bucket, items stay in rising order.
    template <typename BucketOf>
    Buckets(size_t bucketCount, size_t itemCount, BucketOf bucketOf) : m_starts(bucketCount + 2) {
        const auto end = static_cast<int32_t>(itemCount);
        for (int32_t item = 0; item < end; ++item) {
            if (const int32_t bucket = bucketOf(item); bucket != noId)
                ++m_starts[bucket + 2];
        }
        std::partial_sum(m_starts.begin(), m_starts.end(), m_starts.begin());
        m_items.resize(m_starts.back());
        for (int32_t item = 0; item < end; ++item) {
            if (const int32_t bucket = bucketOf(item); bucket != noId)
                m_items[m_starts[bucket + 1]++] = item;
        }
    }

    std::span<const int32_t> operator[](int32_t bucket) const {
        return {m_items.data() + m_starts[bucket], m_items.data() + m_starts[bucket + 1]};
    }

private:
    std::vector<int32_t> m_starts;
    std::vector<int32_t> m_items;
};

} // namespace opscope::layered
