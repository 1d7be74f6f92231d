// GridSample, as weighted GATHERs of the cells around each point.
#include "formats/tflite/lowering/arithmetic.h"
#include "formats/tflite/lowering/choosing.h"
#include "formats/tflite/lowering/movement.h"
#include "formats/tflite/lowering/operators.h"

namespace opscope::tflite::lowering {
namespace {

/// For each point, one cell along an axis, and its share.
struct SampledCell {
    View position;
    View weight;
};

struct SampledAxis {
    double size = 1;
    bool alignsCorners = false;
    std::string padding;

    /// Brings places within the picture, if the padding is made of its own cells.
    View foldedIn(const View& place) const {
        if (padding != "reflection" || size == 1)
            return padding == "zeros" ? place : clamped(place, 0, size - 1);
        const double edge = alignsCorners ? 0 : -0.5;
        const double span = alignsCorners ? size - 1 : size;
        const View phase = elementwise("FLOOR_MOD", {place + -edge, scalarLike(place, 2 * span)});
        return scalarLike(place, edge + span) - unary("ABS", phase + -span);
    }

    SampledCell cellAt(const View& place, View weight) const {
        const View inside = clamped(foldedIn(place), 0, size - 1);
        if (padding == "zeros")
            weight = weight * cast(isSame(inside, place), ElementType::Float32);
        return {cast(inside, ElementType::Int32), weight};
    }
};

/// Keys's cubic with -3/4, at a distance up to 1 or from 1 to 2.
View cubicWeight(const View& distance, bool isNear) {
    constexpr double a = -0.75;
    if (isNear)
        return (distance * (a + 2) + -(a + 3)) * distance * distance + 1;
    return ((distance * a + -5 * a) * distance + 8 * a) * distance + -4 * a;
}

std::vector<SampledCell> cellsAround(const View& coordinate, const SampledAxis& axis, const std::string& mode) {
    const View place =
        axis.alignsCorners ? (coordinate + 1) * ((axis.size - 1) / 2) : ((coordinate + 1) * axis.size + -1) * 0.5;
    if (mode == "nearest")
        return {axis.cellAt(unary("ROUND", place), scalarLike(place, 1))};
    const View first = unary("FLOOR", place);
    const View past = place - first;
    const View rest = scalarLike(place, 1) - past;
    if (mode.ends_with("linear"))
        return {axis.cellAt(first, rest), axis.cellAt(first + 1, past)};
    if (!mode.ends_with("cubic"))
        rejectUndefined("mode", mode);
    return {axis.cellAt(first + -1, cubicWeight(past + 1, false)), axis.cellAt(first, cubicWeight(past, true)),
            axis.cellAt(first + 1, cubicWeight(rest, true)), axis.cellAt(first + 2, cubicWeight(rest + 1, false))};
}

/// More axes would take thousands of operators.
constexpr int64_t maxSampledAxes = 3;

void gridSampleOperator(Context& call) {
    const View x = requireFloat(call.input(0));
    const int64_t axes = x.rank() - 2;
    if (axes < 1 || axes > maxSampledAxes)
        refuseSetting("grid", QString::number(axes), Text::tr("at most %1 is converted.").arg(maxSampledAxes));
    const int64_t batch = x.dims[0];
    const int64_t channels = x.dims[1];
    const int64_t area = x.count() / batch / channels;
    const View grid = reshaped(call.input(1), {batch, call.input(1).count() / batch / axes, axes});
    const std::string padding = call.stringAttribute("padding_mode");
    if (padding != "zeros" && padding != "border" && padding != "reflection")
        rejectUndefined("padding_mode", padding);

    std::vector<SampledCell> cells{{positionsAlong(call.builder, grid.dims, 0, area), scalarLike(x, 1)}};
    const Dims strides = stridesOf(x.dims);
    for (int64_t axis = 0; axis < axes; ++axis) {
        const SampledAxis sampled{static_cast<double>(x.dims[2 + axis]), call.intAttribute("align_corners") != 0,
                                  padding};
        std::vector<SampledCell> further;
        for (const SampledCell& next :
             cellsAround(sliced(grid, 2, axes - 1 - axis, 1), sampled, call.stringAttribute("mode"))) {
            const View offset = next.position * static_cast<double>(strides[2 + axis]);
            for (const SampledCell& cell : cells)
                further.push_back({offset + cell.position, next.weight * cell.weight});
        }
        cells = std::move(further);
    }

    const View pixels = reshaped(transposed(x, channelsLast(x.rank())), {batch * area, channels});
    std::optional<View> sum;
    for (const SampledCell& cell : cells) {
        const View share = gathered(pixels, 0, reshaped(cell.position, {batch, grid.dims[1]})) * cell.weight;
        sum = sum ? *sum + share : share;
    }
    call.set(reshaped(transposed(*sum, {0, 2, 1}), call.resultDims()));
}

} // namespace

Operators samplingOperators() {
    return {{"GridSample", gridSampleOperator}};
}

} // namespace opscope::tflite::lowering
