// Bringing a value of A into the layout, the units and the type that B has it in.
#pragma once

#include "ir/quant_params.h"
#include "ir/tensor.h"
#include "run/compare/sloped_part.h"

namespace opscope::compare {

struct Alignment {
    /// B's elements lie as A's do after a transposition by this. Empty if they lie in the same order.
    Dims order;
    /// The axes that `order` moves are B's, and A has the elements under another shape.
    bool movesAxesOfB = false;
    /// The two must also have the same shape.
    bool keepsShape = false;
    /// Along this axis of B, each channel is A's times its gain, as after equalisation.
    size_t gainAxis = 0;
    std::vector<float> gains;

    bool isPlain() const { return order.empty() && gains.empty(); }
    /// A recipe with B's shape; or the tensor as it is if it does not fit that.
    Tensor applied(const Tensor& ofA, const Dims& dimsOfB) const;
    bool fits(const Dims& dimsOfA, const Dims& dimsOfB) const;
    /// Where A has the elements that B has at these flat positions. The shapes fit.
    std::vector<int64_t> placesInA(const Dims& dimsOfA, const Dims& dimsOfB, std::vector<int64_t> places) const;
};

/// The ways in which one value may lie under these two shapes, the likeliest first.
std::vector<Alignment> plausibleAlignments(const Dims& dimsOfA, const Dims& dimsOfB);
/// The orders that take the second axis to the end, and back.
Dims channelsLastOrder(size_t rank);
Dims channelsFirstOrder(size_t rank);

/// Sets the gains by least squares, without the numbers of B that are clipped at the `ends` of its grid. False if the
/// channels are too short for that.
bool setGains(Alignment& alignment, const Tensor& ofA, const Tensor& ofB, std::optional<Interval> ends = {});
/// Likewise, but false, and nothing is set, unless they explain most of the difference.
bool fitGains(Alignment& alignment, const Tensor& ofA, const Tensor& ofB);

/// The real numbers of the lowest and the highest step.
Interval endsOfGrid(QuantParams grid, ElementType steps);
/// A recipe, if there is a grid.
Tensor inRealUnits(const Tensor& tensor, const std::optional<QuantParams>& grid);
/// The way back, which rounds and saturates. A type that cannot be stored leaves the tensor as it is.
Tensor storedAs(const Tensor& tensor, ElementType type, const std::optional<QuantParams>& grid);

} // namespace opscope::compare
