// How a picture becomes an input: resized, cropped, and its numbers scaled, in that order.
#pragma once

#include <QString>

#include <map>
#include <optional>
#include <vector>

namespace opscope {

struct PictureSize {
    int width = 0;
    int height = 0;

    bool isGiven() const { return width > 0; }
    bool operator==(const PictureSize&) const = default;
};

struct Preprocessing {
    enum class Resize {
        Cover,       ///< Keeps the proportions, and is just large enough for the crop.
        Stretch,     ///< To `resizeTo`, or else to the size of the crop.
        Pad,         ///< Keeps the proportions and the whole picture, between black bars.
        ShorterSide, ///< Keeps the proportions; `resizeTo` is square.
        None,
    };
    enum class Layout { Automatic, ChannelsFirst, ChannelsLast };

    Resize resize = Resize::Cover;
    PictureSize resizeTo;
    /// Of the middle part that is kept. It is the input's size, so only an input with open sizes needs it.
    PictureSize crop;
    bool isBgr = false;
    Layout layout = Layout::Automatic;

    // With none of these three, a float input of three channels gets ImageNet's, and an integer input the pixels.
    std::vector<double> range; ///< What black and white become, before the mean is taken off. Empty for 0 and 1.
    /// One number, or one for each channel in the order in which they are fed.
    std::vector<double> mean;
    std::vector<double> deviation;

    bool scalesNumbers() const { return !range.empty() || !mean.empty() || !deviation.empty(); }
    bool operator==(const Preprocessing&) const = default;
};

/// The options as people type them, by the keys resize, crop, channels, layout, range, mean and std.
using PreprocessingTexts = std::map<std::string, QString>;

/// An absent or blank text leaves the default. Throws Error.
Preprocessing parsePreprocessing(const PreprocessingTexts& texts);

} // namespace opscope
