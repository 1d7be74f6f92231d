// The bytes that a value takes while the model runs.
#pragma once

#include "ir/value_type.h"
#include "ops/amount.h"

#include <deque>

namespace opscope {

/// Remembers the last open shapes, which neighbours mostly share: multiplying expressions is not cheap.
class ByteCounter {
public:
    explicit ByteCounter(int64_t assumedSize) : m_assumedSize(assumedSize) {}

    Amount of(const ValueType& type);

private:
    int64_t m_assumedSize;
    std::deque<std::pair<ValueType, Amount>> m_recent;
};

} // namespace opscope
