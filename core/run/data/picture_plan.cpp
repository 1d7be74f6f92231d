#include "run/data/picture_plan.h"

#include "base/error.h"
#include "ops/evaluate/elements.h"

#include <algorithm>

namespace opscope {
namespace {

using Resizing = Preprocessing::Resize;

/// How much a size speaks for an axis of channels.
int channelLikeness(const Dim& dim) {
    if (!dim.isKnown())
        return 1;
    return dim.size == 3 ? 3 : dim.size == 1 || dim.size == 4 ? 2 : 0;
}

QString sidesText(PictureSize size) {
    const auto side = [](int pixels) { return pixels > 0 ? toText(pixels) : QStringLiteral("?"); };
    return side(size.width) + u'×' + side(size.height);
}

void planShape(PicturePlan& plan, bool prefersChannelsLast) {
    const DataInput& input = plan.input;
    const std::vector<Dim> shape = input.type.shape.value_or(std::vector<Dim>(4));
    const Error noPicture(Text::tr("The input `%1` is %2, which takes no pictures. Give arrays in .npy or .npz files."),
                          input.name(), input.type.text());
    if (shape.size() < 3 || shape.size() > 4 || !canStore(input.type.element) || !canMove(input.type.element) ||
        input.type.element == ElementType::Bool)
        throw Error(noPicture);
    const std::span<const Dim> axes = std::span(shape).last(3);
    const int first = channelLikeness(axes[0]);
    const int last = channelLikeness(axes[2]);
    plan.hasChannelsLast = plan.options.layout == Preprocessing::Layout::Automatic
                               ? last > first || (last == first && prefersChannelsLast)
                               : plan.options.layout == Preprocessing::Layout::ChannelsLast;
    const Dim& channels = axes[plan.hasChannelsLast ? 2 : 0];
    const int64_t height = axes[plan.hasChannelsLast ? 0 : 1].size;
    const int64_t width = axes[plan.hasChannelsLast ? 1 : 2].size;
    if (channelLikeness(channels) == 0 || height == 0 || width == 0 || std::max(height, width) > INT16_MAX)
        throw Error(noPicture);
    plan.channels = channels.isKnown() ? static_cast<int>(channels.size) : 3;

    const PictureSize fixed{static_cast<int>(std::max<int64_t>(width, 0)),
                            static_cast<int>(std::max<int64_t>(height, 0))};
    PictureSize& crop = plan.options.crop;
    if (!crop.isGiven())
        crop = fixed;
    else if ((width > 0 && crop.width != width) || (height > 0 && crop.height != height))
        throw Error(Text::tr("The crop is %1, and the input `%2` takes pictures of %3."), sidesText(crop), input.name(),
                    sidesText(fixed));
    const PictureSize resized = plan.options.resizeTo;
    if (plan.options.resize == Resizing::Stretch && resized.isGiven() &&
        (resized.width < crop.width || resized.height < crop.height))
        throw Error(Text::tr("Pictures resized to %1 are too small for a crop of %2."), sidesText(resized),
                    sidesText(crop));
}

/// Whether a quantized input was calibrated on pictures that were normalised so: they reach from -2.1 to 2.6.
bool holdsImageNetRange(const DataInput& input) {
    if (!input.quantParams || elementBits(input.type.element) != 8)
        return false;
    const double lowest = input.type.element == ElementType::Int8 ? -128 : 0;
    const double low = (lowest - input.quantParams->zeroPoint) * input.quantParams->scale;
    const double high = low + 255 * input.quantParams->scale;
    return low < -1.7 && low > -2.8 && high > 2.1 && high < 2.8;
}

void planNumbers(PicturePlan& plan) {
    Preprocessing& options = plan.options;
    const ElementType type = plan.input.type.element;
    if (!options.scalesNumbers() && plan.channels == 3 && (isFloating(type) || holdsImageNetRange(plan.input))) {
        plan.isImageNetAssumed = true;
        options.mean = {0.485, 0.456, 0.406};
        options.deviation = {0.229, 0.224, 0.225};
        if (options.isBgr) {
            std::ranges::reverse(options.mean);
            std::ranges::reverse(options.deviation);
        }
    }
    plan.quantizes = isInteger(type) && plan.input.quantParams && options.scalesNumbers();
    if (options.range.empty()) {
        // A mean such as 127.5 or a deviation such as 255 can only be meant for pixels.
        const auto isOfPixels = [](double number) { return number > 2; };
        const bool takesPixels = (isInteger(type) && !plan.quantizes) ||
                                 std::ranges::any_of(options.mean, isOfPixels) ||
                                 std::ranges::any_of(options.deviation, isOfPixels);
        options.range = {0, takesPixels ? 255.0 : 1.0};
        if (type == ElementType::Int8 && !plan.quantizes && options.mean.empty())
            options.range = {-128, 127};
        if (type == ElementType::UInt16 && !plan.quantizes)
            options.range = {0, 65535};
    }
    for (const auto& [numbers, neutral] : {std::pair{&options.mean, 0.0}, std::pair{&options.deviation, 1.0}}) {
        if (numbers->size() > 1 && std::ssize(*numbers) != plan.channels)
            throw Error(Text::tr("The mean or the deviation has %1 numbers, and the number of channels of `%2` is %3."),
                        numbers->size(), plan.input.name(), plan.channels);
        const double common = numbers->empty() ? neutral : numbers->front();
        numbers->resize(plan.channels, common);
    }
}

QString geometryText(const Preprocessing& options) {
    const bool isOpen = options.crop == PictureSize();
    const QString crop = sidesText(options.crop);
    const auto cropped = [&](const QString& text) {
        return isOpen || (options.resize == Resizing::Stretch && options.crop == options.resizeTo)
                   ? text
                   : fill(Text::tr("%1, with the middle %2 kept"), text, crop);
    };
    if (options.resize == Resizing::ShorterSide)
        return cropped(fill(Text::tr("resized to a shorter side of %1"), options.resizeTo.width));
    if (options.resize == Resizing::Stretch && options.resizeTo.isGiven())
        return cropped(fill(Text::tr("stretched to %1"), sidesText(options.resizeTo)));
    if (options.resize == Resizing::None || isOpen)
        return cropped(Text::tr("at their own size"));
    if (options.resize == Resizing::Stretch)
        return fill(Text::tr("stretched to %1"), crop);
    if (options.resize == Resizing::Pad)
        return fill(Text::tr("resized to fit into %1, between black bars"), crop);
    return cropped(Text::tr("resized to cover the crop"));
}

QString numberListText(const std::vector<double>& numbers) {
    QStringList texts;
    for (const double number : numbers)
        texts << QString::number(number);
    return texts.count(texts.front()) == texts.size() ? texts.front() : texts.join(',');
}

} // namespace

QString PicturePlan::text() const {
    const QString order = QString(options.isBgr ? "BGRA" : "RGBA").left(channels);
    QString numbers = fill(Text::tr("range %1 to %2, mean %3, deviation %4"), options.range[0], options.range[1],
                           numberListText(options.mean), numberListText(options.deviation));
    if (isImageNetAssumed)
        numbers = fill(Text::tr("%1 (ImageNet's, since none were given)"), numbers);
    if (quantizes)
        numbers = fill(Text::tr("%1, then quantized"), numbers);
    return fill("%1; %2, %3, %4; %5", geometryText(options), channels == 1 ? Text::tr("grey") : order,
                hasChannelsLast ? "NHWC" : "NCHW", elementName(input.type.element), numbers);
}

PicturePlan planPictures(const DataInput& input, const Preprocessing& options, bool prefersChannelsLast) {
    PicturePlan plan{input, options};
    planShape(plan, prefersChannelsLast);
    planNumbers(plan);
    return plan;
}

} // namespace opscope
