#include "ui/data/feature_maps.h"

#include <algorithm>
#include <cmath>

namespace opscope {
namespace {

int brightness(double share) {
    return std::isnan(share) ? 0 : static_cast<int>(std::lround(255 * std::clamp(share, 0.0, 1.0)));
}

QRgb mapColour(float number, double largest) {
    if (!std::isfinite(number))
        return std::isnan(number) ? qRgb(255, 0, 255) : qRgb(0, 255, 0);
    const double share = largest > 0 ? std::abs(number) / largest : 0;
    const int strong = brightness(1.8 * share);
    return number < 0 ? qRgb(brightness(share - 0.5), brightness(0.8 * share), strong)
                      : qRgb(strong, brightness(share), brightness(2 * share - 1.2));
}

/// Which of the numbers that share a pixel is shown.
bool outshines(float number, float shown) {
    return !std::isnan(shown) && (std::isnan(number) || std::abs(number) > std::abs(shown));
}

} // namespace

FeatureMaps::FeatureMaps(const Tensor& tensor, bool hasChannelsLast)
    : m_hasChannelsLast(hasChannelsLast && tensor.dims().size() > 2) {
    Dims dims = tensor.dims();
    if (dims.size() < 2 || elementBits(tensor.type()) == 0 || tensor.count() == 0)
        return;
    if (dims.size() == 2)
        dims.insert(dims.begin(), 1);
    const std::span<const int64_t> last = std::span(dims).last(3);
    m_channels = last[m_hasChannelsLast ? 2 : 0];
    m_height = last[m_hasChannelsLast ? 0 : 1];
    m_width = last[m_hasChannelsLast ? 1 : 2];
    if (m_height == 1 || m_width == 1)
        return;
    m_count = tensor.count() / (m_height * m_width);
    m_numbers = tensor.floats();
}

float FeatureMaps::at(int64_t map, int64_t y, int64_t x) const {
    return m_numbers[m_hasChannelsLast
                         ? ((map / m_channels * m_height + y) * m_width + x) * m_channels + map % m_channels
                         : (map * m_height + y) * m_width + x];
}

QSize FeatureMaps::sizeWithin(int side) const {
    const double factor = static_cast<double>(side) / static_cast<double>(std::max(m_width, m_height));
    return QSize(qRound(m_width * factor), qRound(m_height * factor)).expandedTo({side / 8 + 1, side / 8 + 1});
}

ValueSummary FeatureMaps::summaryOfMap(int64_t map) const {
    std::vector<float> numbers(m_height * m_width);
    for (int64_t i = 0; i < std::ssize(numbers); ++i)
        numbers[i] = at(map, i / m_width, i % m_width);
    return summaryOf(Tensor::fromFloats({m_height, m_width}, numbers));
}

QImage FeatureMaps::picture(int64_t map, int side) const {
    const double largest = summaryOfMap(map).largestMagnitude();
    QImage image(sizeWithin(side), QImage::Format_RGB32);
    for (int row = 0; row < image.height(); ++row) {
        const int64_t top = row * m_height / image.height();
        const int64_t bottom = std::max(top + 1, (row + 1) * m_height / image.height());
        for (int column = 0; column < image.width(); ++column) {
            const int64_t left = column * m_width / image.width();
            const int64_t right = std::max(left + 1, (column + 1) * m_width / image.width());
            float shown = 0;
            for (int64_t y = top; y < bottom; ++y) {
                for (int64_t x = left; x < right; ++x)
                    shown = outshines(at(map, y, x), shown) ? at(map, y, x) : shown;
            }
            image.setPixel(column, row, mapColour(shown, largest));
        }
    }
    return image;
}

QImage FeatureMaps::colourPicture(int side) const {
    const int64_t used = m_channels >= 3 ? 3 : 1;
    ValueSummary all;
    for (int64_t map = 0; map < used; ++map)
        all += summaryOfMap(map);
    QImage image(sizeWithin(side), QImage::Format_RGB32);
    for (int row = 0; row < image.height(); ++row) {
        for (int column = 0; column < image.width(); ++column) {
            const auto level = [&](int64_t map) {
                const float number = at(map % used, row * m_height / image.height(), column * m_width / image.width());
                return brightness((number - all.minimum) / (all.maximum - all.minimum));
            };
            image.setPixel(column, row, qRgb(level(0), level(1), level(2)));
        }
    }
    return image;
}

} // namespace opscope
