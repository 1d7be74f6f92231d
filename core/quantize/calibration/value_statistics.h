// What is kept of a value's elements on all the samples. Its size does not depend on their number.
#pragma once

#include "quantize/calibration/channel_flow.h"

#include <array>
#include <span>

namespace opscope::quantize {

/// Counts the elements that a grid might clip: those within four octaves of the largest, in eight bins to an octave.
class TailHistogram {
public:
    /// `reach` is the largest magnitude among the elements, which are finite.
    void add(std::span<const float> elements, float reach);
    /// With the middle of each bin that is not empty, and its count.
    void forEachBin(const std::function<void(float middle, double count)>& visit) const;

private:
    static constexpr int32_t bins = 32;

    int32_t m_firstKey = 0; ///< The first bin also takes all that are smaller.
    std::array<std::array<int64_t, bins>, 2> m_counts{};
};

struct ChannelStatistics {
    Range extremes; ///< They include 0.
    double count = 0;
    /// Of the elements that are neither 0 nor at a limit. Only those are moved by rounding, or pass on an error.
    double activeCount = 0;
    double squares = 0;
    TailHistogram tails;

    double activeShare() const { return count > 0 ? activeCount / count : 0; }
};

class ValueStatistics {
public:
    /// Elements beyond the limits count as being at them. NaNs count as 0.
    ValueStatistics(Channels channels, Range limits);

    /// May change the elements.
    void add(std::span<float> elements, const Dims& dims);
    /// For the input of a Softmax over runs of this length.
    void addSoftmaxRows(std::span<const float> elements, int64_t length);

    const std::vector<ChannelStatistics>& channels() const { return m_channels; }
    Range extremes() const { return m_extremes; }
    /// Whether other data is unlikely to pass that end: it is a whole number, or two samples had the very same.
    bool isLowestFirm() const;
    bool isHighestFirm() const;
    /// An element below this got no weight to speak of in any row of the Softmax. Minus infinity without one.
    float softmaxFloor() const;

private:
    void addRun(std::span<float> run, ChannelStatistics& channel, Range& ofSample) const;

    Channels m_layout;
    Range m_limits;
    std::vector<ChannelStatistics> m_channels;
    Range m_extremes;
    bool m_repeatsLowest = false;
    bool m_repeatsHighest = false;
    std::optional<float> m_softmaxFloor;
};

} // namespace opscope::quantize
