#include "run/compare/alignment.h"

#include "ir/tensor_moves.h"
#include "ops/evaluate/elements.h"
#include "ops/node_view.h"
#include "run/compare/deviation.h"

#include <algorithm>
#include <cmath>

namespace opscope::compare {
namespace {

/// Of a value whose every order of axes is tried.
constexpr size_t maxPermutedRank = 5;

bool applies(const Alignment& alignment, const Dims& dimsOfA, const Dims& dimsOfB) {
    return !alignment.order.empty() && alignment.order.size() == (alignment.movesAxesOfB ? dimsOfB : dimsOfA).size();
}

/// The shape under which A's elements are transposed.
Dims viewOf(const Alignment& alignment, const Dims& dimsOfA, const Dims& dimsOfB) {
    if (!alignment.movesAxesOfB)
        return dimsOfA;
    Dims view(dimsOfB.size());
    for (size_t axis = 0; axis < view.size(); ++axis)
        view[alignment.order[axis]] = dimsOfB[axis];
    return view;
}

Dims permuted(const Dims& dims, const Dims& order) {
    Dims result;
    for (const int64_t axis : order)
        result.push_back(dims[axis]);
    return result;
}

Tensor withGains(const Tensor& tensor, size_t axis, const std::vector<float>& gains) {
    return Tensor::deferredFloats(tensor.dims(), [tensor, axis, gains](std::span<float> into) {
        asFloat32(tensor).read(0, {reinterpret_cast<char*>(into.data()), into.size_bytes()});
        const auto run = static_cast<size_t>(stridesOf(tensor.dims())[axis]);
        for (size_t at = 0, channel = 0; at < into.size(); channel = channel + 1 == gains.size() ? 0 : channel + 1) {
            for (const size_t end = at + run; at < end; ++at)
                into[at] *= gains[channel];
        }
    });
}

struct FittedGains {
    std::vector<float> gains;
    double noise = 0; ///< What they leave, less the energy of what they are fitted to.
};

FittedGains gainsAlong(const std::vector<float>& from, const std::vector<float>& to, const Dims& dims, size_t axis) {
    std::vector<double> products(dims[axis]);
    std::vector<double> squares(dims[axis]);
    FittedGains fitted;
    const auto run = static_cast<size_t>(stridesOf(dims)[axis]);
    for (size_t at = 0, channel = 0; at < from.size(); channel = channel + 1 == squares.size() ? 0 : channel + 1) {
        double product = 0;
        double square = 0;
        for (const size_t end = at + run; at < end; ++at) {
            product += double{from[at]} * to[at];
            square += double{from[at]} * from[at];
        }
        products[channel] += product;
        squares[channel] += square;
    }
    for (size_t channel = 0; channel < products.size(); ++channel) {
        const auto gain = static_cast<float>(products[channel] / squares[channel]);
        const double taken = fitted.gains.emplace_back(std::isfinite(gain) && gain > 0 ? gain : 1);
        fitted.noise += taken * (taken * squares[channel] - 2 * products[channel]);
    }
    return fitted;
}

} // namespace

bool Alignment::fits(const Dims& dimsOfA, const Dims& dimsOfB) const {
    return keepsShape ? dimsOfA == dimsOfB : elementCount(dimsOfA) == elementCount(dimsOfB);
}

Tensor Alignment::applied(const Tensor& ofA, const Dims& dimsOfB) const {
    if (ofA.count() != elementCount(dimsOfB))
        return ofA;
    Tensor result = ofA;
    if (applies(*this, ofA.dims(), dimsOfB) && canMove(ofA.type()) && ofA.count() > 0)
        result = transposed(ofA.loaded().reshaped(viewOf(*this, ofA.dims(), dimsOfB)), order);
    result = result.reshaped(dimsOfB);
    const bool hasGains = !gains.empty() && gainAxis < dimsOfB.size() && dimsOfB[gainAxis] == std::ssize(gains);
    return hasGains ? withGains(result, gainAxis, gains) : result;
}

std::vector<int64_t> Alignment::placesInA(const Dims& dimsOfA, const Dims& dimsOfB, std::vector<int64_t> places) const {
    if (!applies(*this, dimsOfA, dimsOfB))
        return places;
    const Dims view = viewOf(*this, dimsOfA, dimsOfB);
    const Dims sizes = permuted(view, order);
    const Dims strides = permuted(stridesOf(view), order);
    for (int64_t& place : places) {
        int64_t rest = std::exchange(place, 0);
        for (size_t axis = sizes.size(); axis-- > 0; rest /= sizes[axis])
            place += rest % sizes[axis] * strides[axis];
    }
    return places;
}

Dims channelsLastOrder(size_t rank) {
    Dims order = axesFrom(0, static_cast<int64_t>(rank));
    std::rotate(order.begin() + 1, order.begin() + 2, order.end());
    return order;
}

Dims channelsFirstOrder(size_t rank) {
    Dims order = axesFrom(0, static_cast<int64_t>(rank));
    std::rotate(order.begin() + 1, order.end() - 1, order.end());
    return order;
}

std::vector<Alignment> plausibleAlignments(const Dims& dimsOfA, const Dims& dimsOfB) {
    std::vector<Alignment> found;
    const auto add = [&](Dims order, bool movesAxesOfB) {
        if (std::ranges::none_of(found, [&](const Alignment& one) { return one.order == order && !movesAxesOfB; }))
            found.push_back({std::move(order), movesAxesOfB});
    };
    const size_t rank = dimsOfA.size();
    if (dimsOfA == dimsOfB)
        add({}, false);
    if (rank == dimsOfB.size() && rank <= maxPermutedRank) {
        if (rank > 2 && permuted(dimsOfA, channelsLastOrder(rank)) == dimsOfB)
            add(channelsLastOrder(rank), false);
        if (rank > 2 && permuted(dimsOfA, channelsFirstOrder(rank)) == dimsOfB)
            add(channelsFirstOrder(rank), false);
        for (Dims order = axesFrom(0, std::ssize(dimsOfA)); std::ranges::next_permutation(order).found;) {
            if (permuted(dimsOfA, order) == dimsOfB)
                add(order, false);
        }
    }
    add({}, false);
    for (const bool ofB : {false, true}) {
        if (const size_t moved = ofB ? dimsOfB.size() : rank; moved > 2 && rank != dimsOfB.size()) {
            add(channelsLastOrder(moved), ofB);
            add(channelsFirstOrder(moved), ofB);
        }
    }
    return found;
}

bool setGains(Alignment& alignment, const Tensor& ofA, const Tensor& ofB, std::optional<Interval> ends) {
    constexpr int64_t minChannelValues = 8;
    const Dims& dims = ofB.dims();
    alignment.gains.clear();
    if (dims.size() < 2 || ofA.count() != ofB.count() || ofB.count() == 0)
        return false;
    std::vector<float> from = alignment.applied(ofA, dims).floats();
    const std::vector<float> to = ofB.floats();
    for (size_t at = 0; ends && at < to.size(); ++at) {
        if (to[at] != 0 && (to[at] <= ends->first || to[at] >= ends->second))
            from[at] = 0;
    }
    double least = HUGE_VAL;
    for (const size_t axis : {size_t{1}, dims.size() - 1}) {
        if (ofB.count() < dims[axis] * minChannelValues || (dims[axis] == 1 && ofB.count() == std::ranges::max(dims)))
            continue;
        if (FittedGains fitted = gainsAlong(from, to, dims, axis); fitted.noise < least) {
            least = fitted.noise;
            alignment.gainAxis = axis;
            alignment.gains = std::move(fitted.gains);
        }
    }
    return !alignment.gains.empty();
}

bool fitGains(Alignment& alignment, const Tensor& ofA, const Tensor& ofB) {
    constexpr double clearFactor = 1.5;
    const auto noiseWith = [&](const Alignment& each) {
        return deviationOf(each.applied(ofA, ofB.dims()), ofB).relativeNoise();
    };
    Alignment fitted = alignment;
    if (!setGains(fitted, ofA, ofB) || !(clearFactor * noiseWith(fitted) < noiseWith(alignment)))
        return false;
    alignment = std::move(fitted);
    return true;
}

Interval endsOfGrid(QuantParams grid, ElementType steps) {
    const int64_t count = int64_t{1} << std::min(elementBits(steps), 32);
    const int64_t first = steps == ElementType::Int8 || steps == ElementType::Int16 ? -count / 2 : 0;
    const auto realOf = [&](int64_t step) { return static_cast<float>(step - grid.zeroPoint) * grid.scale; };
    return {realOf(first), realOf(first + count - 1)};
}

Tensor inRealUnits(const Tensor& tensor, const std::optional<QuantParams>& grid) {
    if (!grid || !isInteger(tensor.type()))
        return tensor;
    return Tensor::deferredFloats(tensor.dims(), [tensor, grid = *grid](std::span<float> into) {
        const Bytes bytes = tensor.bytes();
        const auto convert = [&]<typename Step>(Step) {
            const auto* steps = reinterpret_cast<const Step*>(bytes.data());
            float* reals = into.data();
            for (size_t i = 0, count = into.size(); i < count; ++i)
                reals[i] = static_cast<float>(steps[i] - grid.zeroPoint) * grid.scale;
        };
        switch (tensor.type()) {
        case ElementType::UInt8:
            return convert(uint8_t());
        case ElementType::Int8:
            return convert(int8_t());
        default:
            for (int64_t i = 0; i < std::ssize(into); ++i)
                into[i] = static_cast<float>(integerAt(tensor.type(), bytes.data(), i) - grid.zeroPoint) * grid.scale;
        }
    });
}

Tensor storedAs(const Tensor& tensor, ElementType type, const std::optional<QuantParams>& grid) {
    if ((tensor.type() == type && !grid) || !canStore(type) || !canMove(type) || elementBits(tensor.type()) == 0)
        return tensor;
    return Tensor::deferred(type, tensor.dims(), [tensor, type, grid](std::span<char> into) {
        const bool isSigned = type == ElementType::Int8 || type == ElementType::Int16;
        const double span = std::ldexp(1.0, elementBits(type));
        const double lowest = isSigned ? -span / 2 : 0;
        for (int64_t i = 0; double number : tensor.doubles()) {
            if (grid) {
                const double steps = std::nearbyint(static_cast<float>(number) / grid->scale);
                number = std::fmin(std::fmax(steps + grid->zeroPoint, lowest), lowest + span - 1);
            }
            store(type, into.data(), i++, number);
        }
    });
}

} // namespace opscope::compare
