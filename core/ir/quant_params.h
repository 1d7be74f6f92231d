// How whole numbers stand for real ones.
#pragma once

#include <cstdint>

namespace opscope {

/// A stored value q stands for scale * (q - zeroPoint).
struct QuantParams {
    float scale = 0;
    int32_t zeroPoint = 0;

    bool operator==(const QuantParams&) const = default;
};

} // namespace opscope
