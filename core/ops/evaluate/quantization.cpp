// QuantizeLinear and DequantizeLinear, with a scale per tensor, per axis or per block.

#include "ir/refusal.h"
#include "ops/evaluate/elements.h"
#include "ops/evaluate/evaluator.h"

#include <algorithm>
#include <cmath>

namespace opscope {
namespace {

/// Finds the scale and zero point of each element.
class Granularity {
public:
    explicit Granularity(const Evaluation& call) {
        const Dims& dims = call[0].dims();
        const Tensor& scale = call[1];
        Dims expected = scale.dims();
        if (scale.count() != 1) {
            const int64_t axis = checkedAxis(call.node.intOr("axis", 1), call.rank());
            m_size = dims[axis];
            m_stride = stridesOf(dims)[axis];
            m_block = std::max<int64_t>(call.node.intOr("block_size", 0), 0);
            expected = {m_size};
            if (m_block > 0) {
                m_blocks = m_size / m_block + (m_size % m_block != 0);
                expected = dims;
                expected[axis] = m_blocks;
            }
        }
        if (scale.dims() != expected || (call.has(2) && call[2].count() != scale.count()))
            throw Refusal("scale-does-not-fit",
                          fill(Text::tr("The scale of shape %1, or its zero point, does not fit the data %2."),
                               scale.dims(), dims));
    }

    int64_t placeOf(int64_t index) const {
        const int64_t position = index / m_stride % m_size;
        if (m_block == 0)
            return position;
        return (index / m_stride / m_size * m_blocks + position / m_block) * m_stride + index % m_stride;
    }

private:
    int64_t m_size = 1;
    int64_t m_stride = 1;
    int64_t m_block = 0;
    int64_t m_blocks = 0;
};

/// A recipe that stores `convert(element, scale, zeroPoint)`.
template <typename Convert>
Tensor converted(const Evaluation& call, Convert convert) {
    const ElementType type = call.resultType();
    const Tensor zeros = call.has(2) ? call[2] : Tensor::splat(0.0F, call[1].dims());
    auto recipe = [=, granularity = Granularity(call), data = call[0], scales = call[1]](std::span<char> into) {
        const Elements elements(data);
        const std::vector<double> scale = scales.doubles();
        const std::vector<double> zero = zeros.doubles();
        for (int64_t i = 0, count = data.count(); i < count; ++i) {
            const int64_t place = granularity.placeOf(i);
            store(type, into.data(), i, convert(elements.number(i), scale[place], zero[place]));
        }
    };
    return Tensor::deferred(type, call[0].dims(), std::move(recipe));
}

Results dequantize(const Evaluation& call) {
    if (!canStore(call.resultType()))
        return {};
    return {converted(call, [](double number, double scale, double zero) {
        return static_cast<double>(static_cast<float>(number - zero)) * scale;
    })};
}

Results quantize(const Evaluation& call) {
    const ElementType type = call.resultType();
    const ElementType precision = call[1].type();
    if (!isInteger(type) || !isFloating(precision) || !canStore(precision) || call.node.intOr("precision", 0) != 0 ||
        hasNaN(call[0]))
        return {};
    const double levels = std::ldexp(1.0, elementBits(type));
    const double lowest = roundedTo(type, -1) < 0 ? -levels / 2 : 0;
    return {converted(call, [=](double number, double scale, double zero) {
        return std::clamp(std::nearbyint(roundedTo(precision, number / scale)) + zero, lowest, lowest + levels - 1);
    })};
}

} // namespace

Evaluators quantizationEvaluators() {
    return {{"DequantizeLinear", {dequantize}}, {"QuantizeLinear", {quantize}}};
}

} // namespace opscope
