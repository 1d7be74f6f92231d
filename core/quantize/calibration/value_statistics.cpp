#include "quantize/calibration/value_statistics.h"

#include "quantize/calibration/value_limits.h"

#include <Eigen/Core>
#include <bit>
#include <cfloat>

namespace opscope::quantize {
namespace {

/// A float's exponent and the first three bits of its fraction are its key.
constexpr int keyShift = 20;
constexpr uint32_t magnitudeBits = 0x7fffffff;

int32_t keyOf(float element) {
    return static_cast<int32_t>((std::bit_cast<uint32_t>(element) & magnitudeBits) >> keyShift);
}

/// The elements with each channel's together.
std::vector<float> byChannel(std::span<const float> elements, int64_t channels, int64_t run) {
    std::vector<float> result(elements.size());
    const int64_t outer = std::ssize(elements) / channels / run;
    if (run == 1) {
        Eigen::Map<Eigen::MatrixXf>(result.data(), outer, channels) =
            Eigen::Map<const Eigen::MatrixXf>(elements.data(), channels, outer).transpose();
        return result;
    }
    for (int64_t index = 0; index < outer * channels; ++index)
        std::copy_n(&elements[index * run], run, &result[(index % channels * outer + index / channels) * run]);
    return result;
}

bool isWhole(float number) {
    return number == std::nearbyint(number);
}

} // namespace

void TailHistogram::add(std::span<const float> elements, float reach) {
    if (const int32_t rise = keyOf(reach) - (m_firstKey + bins - 1); rise > 0) {
        m_firstKey += rise;
        for (auto& side : m_counts) {
            for (int32_t bin = 0; bin < bins; ++bin)
                side[bin] = bin + rise < bins ? side[bin + rise] : 0;
        }
    }
    for (const float element : elements)
        ++m_counts[std::signbit(element) ? 1 : 0][std::max(keyOf(element) - m_firstKey, 0)];
}

void TailHistogram::forEachBin(const std::function<void(float, double)>& visit) const {
    for (int32_t bin = 1; bin < bins; ++bin) {
        const auto middle = std::bit_cast<float>((2 * static_cast<uint32_t>(m_firstKey + bin) + 1) << (keyShift - 1));
        for (size_t side = 0; side < m_counts.size(); ++side) {
            if (m_counts[side][bin] > 0)
                visit(side == 0 ? middle : -middle, static_cast<double>(m_counts[side][bin]));
        }
    }
}

ValueStatistics::ValueStatistics(Channels channels, Range limits)
    : m_layout(channels), m_limits(confined(limits, {-FLT_MAX, FLT_MAX})), m_channels(channels.count) {}

void ValueStatistics::addRun(std::span<float> run, ChannelStatistics& channel, Range& ofSample) const {
    Eigen::Map<Eigen::ArrayXf> elements(run.data(), std::ssize(run));
    if (!std::isfinite(elements.sum()))
        elements = elements.isNaN().select(0, elements);
    const Range limits = m_limits;
    elements = elements.max(limits.lowest).min(limits.highest);
    const Range extremes{elements.minCoeff(), elements.maxCoeff()};
    int64_t active = 0;
    for (const float element : run)
        active += int{element != 0} & int{element > limits.lowest} & int{element < limits.highest};

    ofSample = hull(ofSample, extremes);
    channel.extremes = hull(channel.extremes, extremes);
    channel.count += static_cast<double>(run.size());
    channel.activeCount += static_cast<double>(active);
    channel.squares += std::min(elements.square().sum(), FLT_MAX);
    channel.tails.add(run, std::max(-extremes.lowest, extremes.highest));
}

void ValueStatistics::add(std::span<float> elements, const Dims& dims) {
    if (elements.empty())
        return;
    const int64_t length = std::ssize(elements) / m_layout.count;
    std::vector<float> moved;
    // A model may declare shapes that it does not keep to. Its channels then get arbitrary shares of the elements.
    if (m_layout.count > 1 && m_layout.axis < std::ssize(dims) && dims[m_layout.axis] == m_layout.count) {
        if (const int64_t run = stridesOf(dims)[m_layout.axis]; run < length) {
            moved = byChannel(elements, m_layout.count, run);
            elements = moved;
        }
    }
    Range ofSample;
    for (int64_t channel = 0; channel < m_layout.count && length > 0; ++channel)
        addRun(elements.subspan(channel * length, length), m_channels[channel], ofSample);

    if (ofSample.lowest <= m_extremes.lowest)
        m_repeatsLowest = ofSample.lowest == m_extremes.lowest;
    if (ofSample.highest >= m_extremes.highest)
        m_repeatsHighest = ofSample.highest == m_extremes.highest;
    m_extremes = hull(m_extremes, ofSample);
}

void ValueStatistics::addSoftmaxRows(std::span<const float> elements, int64_t length) {
    // A row whose largest is this low is masked whole, and nobody uses its result.
    constexpr float maskedScore = -1000;
    // All that lie this far below the largest weigh 5e-5 together.
    const float depth = 10 + std::log(static_cast<float>(length));
    for (int64_t start = 0; length > 0 && start + length <= std::ssize(elements); start += length) {
        const float largest = Eigen::Map<const Eigen::ArrayXf>(&elements[start], length).maxCoeff();
        if (largest > maskedScore)
            m_softmaxFloor = std::min(m_softmaxFloor.value_or(HUGE_VALF), largest - depth);
    }
}

bool ValueStatistics::isLowestFirm() const {
    return m_repeatsLowest || isWhole(m_extremes.lowest);
}

bool ValueStatistics::isHighestFirm() const {
    return m_repeatsHighest || isWhole(m_extremes.highest);
}

float ValueStatistics::softmaxFloor() const {
    return m_softmaxFloor.value_or(-HUGE_VALF);
}

} // namespace opscope::quantize
