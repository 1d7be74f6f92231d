#include "ops/costs/value_bytes.h"

#include <algorithm>

namespace opscope {

Amount ByteCounter::of(const ValueType& type) {
    constexpr size_t maxRemembered = 16;
    const int bits = elementBits(type.element);
    if (bits == 0 || !type.shape)
        return Amount::of({}, m_assumedSize);
    if (const std::optional<Dims> dims = type.dims())
        return byteCount(type.element, elementCount(*dims));
    const auto known = std::ranges::find_if(m_recent, [&](const auto& each) {
        return each.first.element == type.element && each.first.shape == type.shape;
    });
    if (known != m_recent.end())
        return known->second;
    const SizeExpr count = elementCountOf(*type.shape);
    if (m_recent.size() == maxRemembered)
        m_recent.pop_back();
    m_recent.emplace_front(type,
                           Amount::of(bits % 8 == 0 ? count * (bits / 8) : ceilDiv(count * bits, 8), m_assumedSize));
    return m_recent.front().second;
}

} // namespace opscope
