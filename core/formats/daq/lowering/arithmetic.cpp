#include "formats/daq/lowering/arithmetic.h"

#include "formats/daq/lowering/arrange.h"
#include "formats/daq/lowering/movement.h"
#include "ir/tensor_moves.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace opscope::convert {
namespace {

using FloatOperation = float (*)(float, float);

/// Null for the layers that no operator applies to two constants on purpose.
FloatOperation operationOf(LayerType type) {
    switch (type) {
    case LayerType::Add:
        return [](float a, float b) { return a + b; };
    case LayerType::Sub:
        return [](float a, float b) { return a - b; };
    case LayerType::Mul:
        return [](float a, float b) { return a * b; };
    case LayerType::Pow:
        return [](float a, float b) { return std::pow(a, b); };
    default:
        return nullptr;
    }
}

View fold(FloatOperation operation, const View& first, const View& second, const Dims& dims) {
    const Tensor a = broadcastTo(*first.constant, dims);
    const Tensor b = broadcastTo(*second.constant, dims);
    if (a.splatValue() && b.splatValue())
        return constantView(*first.builder,
                            Tensor::splat(operation(a.splatValue()->floats()[0], b.splatValue()->floats()[0]), dims));
    View result = constantView(*first.builder, Tensor::deferredFloats(dims, [=](std::span<float> into) {
        std::ranges::transform(a.floats(), b.floats(), into.begin(), operation);
    }));
    result.recipeSteps = first.recipeSteps + second.recipeSteps + 1;
    return result;
}

bool leads(const View& candidate, const View& other) {
    if (candidate.constant || other.constant)
        return !candidate.constant;
    if (candidate.dims != other.dims)
        return elementCount(candidate.dims) >= elementCount(other.dims);
    return candidate.maker == noId || other.maker != noId;
}

/// The smaller operand in the larger one's layout. A stored axis stretches whole or not at all, so the operand is
/// first expanded along each axis that shares a stored axis with one that it has.
OperandId storeAlong(const View& x, const Dims& resultDims, Layout layout) {
    Dims dims = x.dims;
    for (Dims before; before != dims;) {
        before = dims;
        for (const Pieces& pile : layout) {
            if (std::ranges::any_of(pile, [&](const Piece& piece) { return dims[piece.axis] > 1; })) {
                for (const Piece& piece : pile)
                    dims[piece.axis] = resultDims[piece.axis];
            }
        }
    }
    for (Pieces& pile : layout)
        std::erase_if(pile, [&](const Piece& piece) { return dims[piece.axis] == 1; });
    return store(expand(x, dims, &layout), layout);
}

/// x / (bias + x^2)^beta, which is a power of x where there is no POW layer.
View normalizeAlone(View x, float bias, float beta) {
    layoutOf(x);
    return withOperand(x, x.builder->normalize(x.operand, 0, bias, 1, beta));
}

/// exp(x), while sigmoid(-x) is not so small that its square is lost.
View ratioOfSigmoids(const View& x) {
    // Apart, since compilers evaluate the operands of a product in different orders, and the layers would follow them.
    const View reciprocal = normalizeAlone(sigmoid(-x), 0, 1);
    return sigmoid(x) * reciprocal;
}

} // namespace

View scalar(const View& like, float value) {
    return constantView(*like.builder, Tensor::splat(value, {}));
}

View finiteScalar(const View& like, float value) {
    if (!std::isfinite(value))
        throw Refusal("setting-not-finite",
                      fill(Text::tr("Its settings lead to the number %1; daq's form of it needs finite ones."), value),
                      cutRemedy());
    return scalar(like, value);
}

std::optional<float> scalarValue(const View& x) {
    if (x.constant && x.constant->count() == 1 && x.constant->isInMemory())
        return x.constant->floats()[0];
    return std::nullopt;
}

View applyLayer(LayerType type, View x) {
    if (x.constant)
        layoutOf(x);
    return withOperand(x, x.builder->unary(type, x.operand));
}

View combine(LayerType type, View first, View second) {
    const std::optional<Dims> dims = broadcastDims(first.dims, second.dims);
    if (!dims)
        throw Refusal("shapes-do-not-broadcast",
                      fill(Text::tr("Its inputs of shapes %1 and %2 do not broadcast."), first.dims, second.dims));
    first = withLeadingOnes(std::move(first), std::ssize(*dims));
    second = withLeadingOnes(std::move(second), std::ssize(*dims));
    const bool canFold = first.constant && second.constant && first.recipeSteps + second.recipeSteps < maxRecipeSteps;
    if (const FloatOperation operation = operationOf(type); operation && canFold)
        return fold(operation, first, second, *dims);

    const bool firstLeads = leads(first, second);
    View lead = expand(firstLeads ? first : second, *dims);
    const View& other = firstLeads ? second : first;
    const std::optional<float> number = scalarValue(other);
    if ((type == LayerType::Add && number == 0.0F) || (type == LayerType::Mul && number == 1.0F))
        return lead;

    DaqProgramBuilder& builder = *lead.builder;
    OperandId small = noId;
    if (other.constant && other.constant->count() == 1 && !lead.constant) {
        // One number suits any arrangement, even one in which the axes lie nowhere in particular.
        small = builder.constant(other.constant->reshaped({1}), other.quantization);
    } else {
        const Layout layout = layoutOf(lead);
        builder.fixShape(lead.operand);
        small = storeAlong(other, *dims, layout);
    }
    return withOperand(lead, firstLeads ? builder.binary(type, lead.operand, small)
                                        : builder.binary(type, small, lead.operand));
}

View operator+(const View& first, const View& second) {
    return combine(LayerType::Add, first, second);
}

View operator-(const View& first, const View& second) {
    // A constant that is added can be folded into a bias.
    return second.constant ? first + -second : combine(LayerType::Sub, first, second);
}

View operator*(const View& first, const View& second) {
    return combine(LayerType::Mul, first, second);
}

View operator+(const View& x, float value) {
    return x + finiteScalar(x, value);
}

View operator-(const View& x, float value) {
    return x + -value;
}

View operator*(const View& x, float value) {
    return x * finiteScalar(x, value);
}

View operator-(const View& x) {
    return x * -1;
}

View clamp(View x, FuseCode code) {
    if (x.constant)
        layoutOf(x);
    return withOperand(x, x.builder->clamp(x.operand, code));
}

View relu(const View& x) {
    return clamp(x, FuseCode::Relu);
}

View clip(const View& x, float low, float high) {
    constexpr float largest = std::numeric_limits<float>::max();
    // Exporters write the largest float for "no bound". It matters only to an infinite element.
    const bool keepsLargest =
        x.builder->hazards().infinity != InfinitySource::None && x.builder->hasLayer(LayerType::Minimum);
    const bool hasLow = low > -largest || (keepsLargest && low == -largest);
    const bool hasHigh = high < largest || (keepsLargest && high == largest);
    // Scaling to the range of a fuse code rounds, so it is done only where it must be, and at moderate scales.
    const bool mayScale = !x.builder->hasLayer(LayerType::Minimum) && high >= 1e-6F && high <= 1e6F;
    const auto clampScaled = [&](FuseCode code, float top) {
        if (high != top)
            x.builder->noteRounding();
        // No result may pass the bound, or a root of what is left up to it would be NaN.
        const float back = high / top;
        return clamp(x * (top / high), code) * (back * top > high ? std::nextafter(back, 0.0F) : back);
    };
    if (low == 0 && (high == 6 || mayScale))
        return clampScaled(FuseCode::Relu6, 6);
    if (low == -high && (high == 1 || mayScale))
        return clampScaled(FuseCode::Relu1, 1);
    if (high == 0 && !hasLow)
        return -relu(-x);
    View result = x;
    if (hasLow)
        result = low == 0 ? relu(x) : combine(LayerType::Maximum, x, scalar(x, low));
    return hasHigh ? combine(LayerType::Minimum, result, scalar(x, high)) : result;
}

View absolute(const View& x) {
    return x.builder->hasLayer(LayerType::Abs) ? applyLayer(LayerType::Abs, x)
                                               : combine(LayerType::Prelu, x, scalar(x, -1));
}

View sigmoid(const View& x) {
    return applyLayer(LayerType::Logistic, x);
}

View hyperbolicTangent(const View& x) {
    return applyLayer(LayerType::Tanh, x);
}

View decay(const View& x) {
    return x.builder->hasLayer(LayerType::Exp) ? applyLayer(LayerType::Exp, x) : ratioOfSigmoids(x);
}

View exponential(const View& x) {
    if (x.builder->hasLayer(LayerType::Exp))
        return applyLayer(LayerType::Exp, x);
    x.builder->approximate(
        {"exp-approximated",
         Text::tr("Below API level 29 the exponential is a power of a ratio of two sigmoids, within 5e-5.")});
    // The 32nd root keeps the sigmoids away from 0. Beyond 128 the result is 0 or infinite in float32 anyway.
    View result = ratioOfSigmoids(clamp(x * (1.0F / 128), FuseCode::Relu1) * 4);
    for (int squarings = 0; squarings < 5; ++squarings)
        result = result * result;
    return result;
}

View logarithm(const View& x) {
    return applyLayer(LayerType::Log, x);
}

View power(const View& x, float exponent) {
    if (exponent == 1)
        return x;
    if (exponent == 2)
        return x * x;
    if (exponent == 3)
        return x * x * x;
    if (exponent == 4)
        return power(x * x, 2);
    const bool isRoot = std::abs(exponent) == 0.5F;
    if (x.constant || x.builder->hasLayer(LayerType::Pow) || (!isRoot && exponent != -1))
        return combine(LayerType::Pow, x, scalar(x, exponent));
    x.builder->approximate(
        {"root-approximated", Text::tr("Below API level 29 a root or a quotient is taken by normalization, which holds "
                                       "for magnitudes from 1e-16 to 1e19.")});
    // The smallest bias makes the root of zero come out as zero.
    return normalizeAlone(x, exponent > 0 ? std::numeric_limits<float>::min() : 0, (1 - exponent) / 2);
}

View powerOfMagnitude(const View& x, float exponent) {
    return power(exponent == 2 ? x : absolute(x), exponent);
}

} // namespace opscope::convert
