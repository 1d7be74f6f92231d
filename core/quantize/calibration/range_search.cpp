#include "quantize/calibration/range_search.h"

#include <algorithm>
#include <cmath>

namespace opscope::quantize {

void RangeSearch::addClippable(float element, double cost) {
    const float extreme = element < 0 ? m_extremes.lowest : m_extremes.highest;
    if (const float share = element / extreme; extreme != 0 && share > 0)
        (element < 0 ? m_below : m_above)[static_cast<size_t>(std::ceil(std::min(share, 1.0F) * bins))] += cost;
}

/// For each bin, the cost of ending the range there.
RangeSearch::Costs RangeSearch::clippingCosts(const Costs& elements, double extreme) {
    const double width = extreme / bins;
    Costs result{};
    double beyond = 0;
    double distances = 0;
    for (int end = bins; end-- > 0;) {
        beyond += elements[end + 1];
        result[end] = result[end + 1] + (2 * distances + beyond * width) * width;
        distances += beyond * width;
    }
    return result;
}

Range RangeSearch::best(GridForm form) const {
    constexpr int shortest = bins / 20;
    constexpr int stride = 2;
    const double down = -double{m_extremes.lowest};
    const double up = m_extremes.highest;
    const Costs below = clippingCosts(m_below, down);
    const Costs above = clippingCosts(m_above, up);
    const double steps = static_cast<double>(form.highestStep()) - form.lowestStep();
    Range result = m_extremes;
    double least = HUGE_VAL;
    for (int low = bins; low >= (down > 0 ? shortest : bins); low -= stride) {
        for (int high = bins; high >= (up > 0 ? shortest : bins); high -= stride) {
            const double lowEnd = down * low / bins;
            const double highEnd = up * high / bins;
            const double step = (form.isSymmetric ? 2 * std::max(lowEnd, highEnd) : lowEnd + highEnd) / steps;
            if (const double cost = below[low] + above[high] + m_roundedCost * step * step / 12; cost < least) {
                least = cost;
                result = {static_cast<float>(-lowEnd), static_cast<float>(highEnd)};
            }
        }
    }
    return result;
}

} // namespace opscope::quantize
