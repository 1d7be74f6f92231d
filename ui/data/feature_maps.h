// A tensor as pictures: a map for each channel, or one in colour.
#pragma once

#include "run/value_summary.h"

#include <QImage>

namespace opscope {

class FeatureMaps {
public:
    FeatureMaps() = default;
    /// The maps are the last two axes, or with `hasChannelsLast` the two before the last. Reads the whole tensor.
    FeatureMaps(const Tensor& tensor, bool hasChannelsLast);

    /// 0 for a tensor that has no two such axes of more than one element.
    int64_t count() const { return m_count; }
    /// Of each item of the batch.
    int64_t channels() const { return m_channels; }
    ValueSummary summaryOfMap(int64_t map) const;

    /// Black is 0. Positive numbers run through orange to white, and negative ones to blue, up to the map's own largest
    /// magnitude. A NaN is magenta and an infinity green, and neither is lost when the map is shrunk to `side`.
    QImage picture(int64_t map, int side) const;
    /// The first three maps as red, green and blue, or the only one in grey, from the least number to the greatest.
    QImage colourPicture(int side) const;

private:
    float at(int64_t map, int64_t y, int64_t x) const;
    QSize sizeWithin(int side) const;

    std::vector<float> m_numbers;
    int64_t m_count = 0;
    int64_t m_channels = 0;
    int64_t m_height = 0;
    int64_t m_width = 0;
    bool m_hasChannelsLast = false;
};

} // namespace opscope
