// DFT and STFT as products with the matrix of the transform, which every delegate takes, unlike complex numbers.
#include "formats/tflite/lowering/arithmetic.h"
#include "formats/tflite/lowering/movement.h"
#include "formats/tflite/lowering/operators.h"

#include <numbers>

namespace opscope::tflite::lowering {
namespace {

/// At this length, the matrix for a real signal takes 64 MB.
constexpr int64_t maxTransformLength = 4096;

int64_t checkedLength(int64_t length) {
    if (length < 1 || length > maxTransformLength)
        refuseSetting("dft_length", QString::number(length),
                      Text::tr("at most %1 is converted.").arg(maxTransformLength));
    return length;
}

struct FourierTransform {
    int64_t length = 1;
    int64_t givenCount = 1; ///< The points that come in, at most `length`.
    int64_t givenParts = 1; ///< 2 for complex numbers.
    int64_t resultCount = 1;
    int64_t resultParts = 2;
    bool isInverse = false;

    void fill(std::span<float> matrix) const {
        auto next = matrix.begin();
        for (int64_t given = 0; given < givenCount; ++given) {
            // A real result comes from half a spectrum, whose mirror image is implied.
            const bool isTwice = resultParts == 1 && given != 0 && 2 * given != length;
            const double scale = isInverse ? (isTwice ? 2.0 : 1.0) / static_cast<double>(length) : 1;
            for (int64_t part = 0; part < givenParts; ++part) {
                for (int64_t result = 0; result < resultCount; ++result) {
                    const double turns = static_cast<double>(given * result % length) / static_cast<double>(length);
                    const double angle = 2 * std::numbers::pi * (isInverse ? turns : -turns);
                    *next++ = scale * (part == 0 ? std::cos(angle) : -std::sin(angle));
                    if (resultParts == 2)
                        *next++ = scale * (part == 0 ? std::sin(angle) : std::cos(angle));
                }
            }
        }
    }

    /// Along the last axis but one.
    View of(const View& x) const {
        const Dims sides{givenCount * givenParts, resultCount * resultParts};
        const Tensor matrix = Tensor::deferredFloats(sides, [*this](std::span<float> into) { fill(into); });
        const View given = sliced(x, x.rank() - 2, 0, givenCount);
        Dims dims = x.dims;
        dims.end()[-2] = resultCount;
        dims.back() = resultParts;
        const View rows = reshaped(given, {given.count() / sides[0], sides[0]});
        return reshaped(matrixProduct(rows, constantView(*x.builder, matrix)), dims);
    }
};

void dftOperator(Context& call) {
    const View x = requireFloat(call.input(0));
    const int64_t stated = call.node.opset < 20 ? call.node.intOr("axis", 1)
                           : call.has(2)        ? call.constant(2, "axis").ints().at(0)
                                                : -2;
    const int64_t axis = checkedAxis(stated, x.rank());
    const Dims dims = call.resultDims();
    const bool givesReals = dims.back() == 1;
    const int64_t given = call.builder.fixed(x.dims[axis]);
    const int64_t length = givesReals ? dims[axis] : call.has(1) ? call.constant(1, "dft_length").ints().at(0) : given;
    const FourierTransform transform{checkedLength(length), std::min(given, givesReals ? length / 2 + 1 : length),
                                     x.dims.back(),         dims[axis],
                                     dims.back(),           call.node.intOr("inverse", 0) != 0};
    Dims order = axesFrom(0, x.rank());
    std::swap(order[axis], order.end()[-2]);
    call.set(transposed(transform.of(transposed(x, order)), order));
}

void stftOperator(Context& call) {
    const View given = requireFloat(call.input(0));
    const View signal = given.rank() == 2 ? reshaped(given, {given.dims[0], given.dims[1], 1}) : given;
    const Dims dims = call.resultDims();
    const int64_t step = call.constant(1, "frame_step").ints().at(0);
    if (step < 1)
        rejectUndefined("frame_step", std::to_string(step));
    const int64_t length = call.has(2) ? call.input(2).count() : call.constant(3, "frame_length").ints().at(0);
    const FourierTransform transform{checkedLength(length), length, signal.dims[2], dims.at(2)};

    // Each frame is the first part of a few whole steps in a row.
    const int64_t stepsInFrame = (length + step - 1) / step;
    const int64_t stepCount = dims[1] + stepsInFrame - 1;
    const int64_t missing = std::max<int64_t>(stepCount * step - signal.dims[1], 0);
    const View whole =
        sliced(padded(signal, {0, 0, 0}, {0, missing, 0}, scalarLike(signal, 0)), 1, 0, stepCount * step);
    const View steps = reshaped(whole, {dims[0], stepCount, step, signal.dims[2]});
    Views parts;
    for (int64_t index = 0; index < stepsInFrame; ++index)
        parts.push_back(sliced(steps, 1, index, dims[1]));
    View frames = sliced(concatenated(parts, 2), 2, 0, length);
    if (call.has(2))
        frames = frames * reshaped(call.input(2), {length, 1});
    call.set(transform.of(frames));
}

} // namespace

Operators spectrumOperators() {
    constexpr const char* limits = QT_TRANSLATE_NOOP("opscope::Text", "The length must be constant, and at most 4096.");
    return {{"DFT", dftOperator, limits}, {"STFT", stftOperator, limits}};
}

} // namespace opscope::tflite::lowering
