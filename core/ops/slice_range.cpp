#include "ops/slice_range.h"

#include "ir/refusal.h"

#include <algorithm>

namespace opscope {

SliceRange sliceRange(int64_t size, int64_t start, int64_t end, int64_t step) {
    if (step == 0)
        throw Refusal("slice-step-zero", Text::tr("A slice cannot have a step of 0."));
    if (size == 0)
        return {};
    const auto placed = [size](int64_t position, int64_t least, int64_t most) {
        return std::clamp(position < 0 ? position + size : position, least, most);
    };
    step = std::clamp(step, -size, size);
    start = placed(start, 0, step > 0 ? size : size - 1);
    // ONNX Runtime takes the largest integers to mean "as far as it goes", in either direction.
    if (step < 0 && (end == INT32_MAX || end == INT64_MAX))
        end = INT64_MIN;
    end = step > 0 ? placed(end, 0, size) : placed(end, -1, size - 1);
    const int64_t distance = step > 0 ? end - start : start - end;
    return {start, distance > 0 ? (distance - 1) / std::abs(step) + 1 : 0, step};
}

} // namespace opscope
