#include "run/difference.h"

#include <algorithm>
#include <cmath>

namespace opscope {
namespace {

constexpr int64_t maxChannels = 2048;

/// Whether `gap` is a few of the steps in which `value` can move.
bool isCoarse(double value, double gap) {
    int exponent = 0;
    std::frexp(gap, &exponent);
    const double steps = std::ldexp(value, 3 - exponent);
    return steps == std::trunc(steps);
}

/// Gives a tensor's elements one by one, and holds a part of them at a time.
class Reader {
public:
    explicit Reader(const Tensor& tensor) : m_tensor(tensor.loaded()) {}

    double next() {
        if (m_at == m_numbers.size())
            refill();
        return m_numbers[m_at++];
    }

private:
    void refill() {
        constexpr int64_t partElements = 1 << 14;
        const ElementType type = m_tensor.type();
        const int64_t count = std::min(partElements, m_tensor.count() - m_done);
        m_part.resize((byteCount(type, count) + 3) / 4);
        char* bytes = reinterpret_cast<char*>(m_part.data());
        m_tensor.read(byteCount(type, m_done), {bytes, static_cast<size_t>(byteCount(type, count))});
        m_numbers.resize(count);
        if (type == ElementType::Float32) {
            std::ranges::copy(m_part, m_numbers.begin());
        } else {
            for (int64_t i = 0; i < count; ++i)
                m_numbers[i] = numberAt(type, bytes, i);
        }
        m_done += count;
        m_at = 0;
    }

    Tensor m_tensor;
    std::vector<float> m_part;
    std::vector<double> m_numbers;
    size_t m_at = 0;
    int64_t m_done = 0;
};

Spread spreadAt(Difference& difference, double expected, double actual) {
    const double gap = std::abs(actual - expected);
    if (std::isfinite(gap)) {
        const bool isRounding = gap > 0 && gap <= roundingFloor && (isCoarse(expected, gap) || isCoarse(actual, gap)) &&
                                std::abs(expected) < 1e4 * roundingFloor;
        return {std::abs(expected), gap, isRounding ? 0 : gap};
    }
    difference.isExpectedFinite = difference.isExpectedFinite && std::isfinite(expected);
    if (expected != actual && !(std::isnan(expected) && std::isnan(actual)) && !difference.oneSided)
        difference.oneSided = {expected, actual};
    return {};
}

/// How many positions make one channel.
int64_t runLength(int64_t size) {
    return (size + maxChannels - 1) / maxChannels;
}

} // namespace

void Spread::add(const Spread& other) {
    peak = std::max(peak, other.peak);
    gap = std::max(gap, other.gap);
    firmGap = std::max(firmGap, other.firmGap);
}

int64_t Difference::positionOf(size_t axis, size_t channel) const {
    return dims.empty() ? 0 : static_cast<int64_t>(channel) * runLength(dims[axis]);
}

Difference differenceOf(const Tensor& expected, const Tensor& actual) {
    Difference difference{expected.dims()};
    if (actual.dims() != expected.dims())
        difference.otherDims = actual.dims();
    if (difference.otherDims || expected.count() == 0)
        return difference;
    const Dims dims = expected.dims().empty() ? Dims{1} : expected.dims();
    for (const int64_t size : dims)
        difference.channels.emplace_back((size - 1) / runLength(size) + 1);

    Reader first(expected);
    Reader second(actual);
    const int64_t width = dims.back();
    const int64_t run = runLength(width);
    for (int64_t row = 0, rows = expected.count() / width; row < rows; ++row) {
        Spread ofRow;
        Spread* channel = difference.channels.back().data();
        for (int64_t i = 0, left = run; i < width; ++i) {
            const Spread spread = spreadAt(difference, first.next(), second.next());
            ofRow.add(spread);
            channel->add(spread);
            if (--left == 0) {
                ++channel;
                left = run;
            }
        }
        difference.whole.add(ofRow);
        int64_t rest = row;
        for (size_t axis = dims.size() - 1; axis-- > 0; rest /= dims[axis])
            difference.channels[axis][rest % dims[axis] / runLength(dims[axis])].add(ofRow);
    }
    return difference;
}

} // namespace opscope
