// Finds the range at which clipping and rounding together lose least.
#pragma once

#include "quantize/grid.h"

#include <array>

namespace opscope::quantize {

class RangeSearch {
public:
    /// `extremes` includes 0.
    explicit RangeSearch(Range extremes) : m_extremes(extremes) {}

    /// An element that may be clipped, with what a squared error of 1 in it costs.
    void addClippable(float element, double cost);
    /// The same cost, of elements that are rounded.
    void addRounded(double cost) { m_roundedCost += cost; }

    /// The extremes, unless less costs less.
    Range best(GridForm form) const;

private:
    static constexpr int bins = 200;
    /// By how far out they lie, from 0 to the extreme.
    using Costs = std::array<double, bins + 1>;

    static Costs clippingCosts(const Costs& elements, double extreme);

    Range m_extremes;
    Costs m_below{};
    Costs m_above{};
    double m_roundedCost = 0;
};

} // namespace opscope::quantize
