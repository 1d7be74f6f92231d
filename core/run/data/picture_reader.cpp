#include "base/error.h"
#include "ops/input_values.h"
#include "run/data/picture_plan.h"

#include <QFile>
#include <QImage>
#include <QImageReader>
#include <QtEndian>

#include <algorithm>
#include <cmath>

namespace opscope {
namespace {

constexpr int64_t maxResizedPixels = int64_t{1} << 27;

/// Qt would fill the rest of it with grey.
bool isCutOffJpeg(const QByteArray& bytes) {
    constexpr char startOfScan = '\xda';
    // The segments before the scan may hold a thumbnail, with an end of its own.
    qsizetype at = 2;
    while (at + 4 <= bytes.size() && bytes[at] == '\xff' && bytes[at + 1] != startOfScan)
        at += bytes[at + 1] == '\xff' ? 1 : 2 + qFromBigEndian<quint16>(bytes.constData() + at + 2);
    return bytes.indexOf("\xff\xd9", at) < 0;
}

/// Upright, and with 8 or 16 bits to a channel. Alpha is dropped unless it is fed, as Pillow and OpenCV drop it.
QImage decodedPicture(const QString& path, bool keepsAlpha) {
    QImageReader reader(path);
    reader.setDecideFormatFromContent(true);
    if (!reader.canRead()) { // TGA has no signature.
        reader.setDecideFormatFromContent(false);
        reader.setFileName(path);
    }
    if (QFile file(path); reader.format() == "jpeg" && file.open(QIODevice::ReadOnly) && isCutOffJpeg(file.readAll()))
        throw Error(Text::tr("Cannot read the picture %1: %2"), path, Text::tr("the file is cut off"));
    reader.setAutoTransform(true);
    // A drawing needs fonts, which a program without windows lacks.
    QImage image = reader.format().startsWith("svg") ? QImage() : reader.read();
    if (image.isNull())
        throw Error(Text::tr("Cannot read the picture %1: %2"), path, reader.errorString());
    const bool isDeep = image.depth() > 32 || image.format() == QImage::Format_Grayscale16;
    image.convertTo(isDeep ? QImage::Format_RGBA64 : QImage::Format_ARGB32);
    if (!keepsAlpha)
        image.convertTo(isDeep ? QImage::Format_RGBX64 : QImage::Format_RGB32);
    return image;
}

QSize resizedSize(QSize own, const Preprocessing& options) {
    using enum Preprocessing::Resize;
    const auto [width, height] = options.crop;
    const double across = static_cast<double>(width) / own.width();
    const double down = static_cast<double>(height) / own.height();
    double factor = std::max(across, down);
    if (options.resize == Stretch && options.resizeTo.isGiven())
        return {options.resizeTo.width, options.resizeTo.height};
    if (options.resize == ShorterSide)
        factor = static_cast<double>(options.resizeTo.width) / std::min(own.width(), own.height());
    else if (options.resize == None || factor == 0)
        return own;
    else if (options.resize == Stretch)
        return {width > 0 ? width : own.width(), height > 0 ? height : own.height()};
    else if (options.resize == Pad && width > 0 && height > 0)
        factor = std::min(across, down);
    // Rounded down, as torchvision does.
    const auto side = [&](int pixels) { return static_cast<int>(std::clamp(pixels * factor + 1e-6, 1.0, 1e9)); };
    return {side(own.width()), side(own.height())};
}

/// Half of what is cut off, or less than 0 for bars. A tie goes to the even number, as in torchvision.
int cropOffset(int resized, int kept) {
    return static_cast<int>(std::nearbyint((resized - kept) / 2.0));
}

QImage framedPicture(const QString& path, const PicturePlan& plan) {
    QImage image = decodedPicture(path, plan.channels == 4);
    const QSize resized = resizedSize(image.size(), plan.options);
    const auto [width, height] = plan.options.crop;
    const QSize kept(width > 0 ? width : resized.width(), height > 0 ? height : resized.height());
    const bool isTooSmall = plan.options.resize != Preprocessing::Resize::Pad && resized.expandedTo(kept) != resized;
    if (isTooSmall || int64_t{resized.width()} * resized.height() > maxResizedPixels)
        throw Error(Text::tr("The picture %1 would be %2×%3 pixels, which does not fit the %4×%5 of the input `%6`."),
                    path, resized.width(), resized.height(), kept.width(), kept.height(), plan.input.name());
    if (resized != image.size())
        image = image.scaled(resized, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
    const QPoint corner(cropOffset(resized.width(), kept.width()), cropOffset(resized.height(), kept.height()));
    image = image.copy({corner, kept}).convertToFormat(QImage::Format_RGBA64);
    if (image.isNull())
        throw std::bad_alloc();
    return image;
}

/// Each from 0 to 1, in the order in which they are fed.
std::array<double, 4> channelsOf(QRgba64 pixel, const PicturePlan& plan) {
    constexpr double white = 65535;
    if (plan.channels == 1) // The luma of ITU-R BT.601, as in Pillow and OpenCV.
        return {(299 * pixel.red() + 587 * pixel.green() + 114 * pixel.blue()) / (1000 * white)};
    std::array<double, 4> channels = {pixel.red() / white, pixel.green() / white, pixel.blue() / white,
                                      pixel.alpha() / white};
    if (plan.options.isBgr)
        std::swap(channels[0], channels[2]);
    return channels;
}

Tensor scaledPixels(const QImage& image, const PicturePlan& plan) {
    const Preprocessing& options = plan.options;
    const int64_t area = int64_t{image.width()} * image.height();
    const int64_t channelStride = plan.hasChannelsLast ? 1 : area;
    const int64_t pixelStride = plan.hasChannelsLast ? plan.channels : 1;
    const bool isRounded = isInteger(plan.input.type.element) && !plan.quantizes;
    std::vector<float> numbers(area * plan.channels);
    for (int64_t y = 0, place = 0; y < image.height(); ++y) {
        const auto* row = reinterpret_cast<const QRgba64*>(image.constScanLine(static_cast<int>(y)));
        for (const QRgba64 pixel : std::span(row, image.width())) {
            const std::array<double, 4> channels = channelsOf(pixel, plan);
            for (int c = 0; c < plan.channels; ++c) {
                const double ranged = options.range[0] + channels[c] * (options.range[1] - options.range[0]);
                const double number = (ranged - options.mean[c]) / options.deviation[c];
                numbers[place + c * channelStride] = static_cast<float>(isRounded ? std::nearbyint(number) : number);
            }
            place += pixelStride;
        }
    }
    Dims dims = {image.height(), image.width()};
    dims.insert(plan.hasChannelsLast ? dims.end() : dims.begin(), plan.channels);
    if (!plan.input.type.shape || plan.input.type.shape->size() == 4)
        dims.insert(dims.begin(), 1);
    return Tensor::fromFloats(dims, numbers);
}

} // namespace

Tensor readPicture(const QString& path, const PicturePlan& plan) {
    const Tensor numbers = scaledPixels(framedPicture(path, plan), plan);
    try {
        return plan.quantizes ? quantizedFor(plan.input, numbers)
                              : fittedValue({plan.input.name(), numbers}, {plan.input.type.element});
    } catch (const Error& error) {
        throw Error(Text::tr("%1 does not fit the model. %2"), path, error.message());
    }
}

} // namespace opscope
