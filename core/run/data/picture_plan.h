// The picture options as they apply to one input, with nothing left open, and what they make of a picture.
#pragma once

#include "run/data/item_source.h"

namespace opscope {

struct PicturePlan {
    DataInput input;
    /// The range is set, and there is a mean and a deviation for each channel. A side of the crop that is 0 is open,
    /// and follows from each picture.
    Preprocessing options;
    int channels = 3;
    bool hasChannelsLast = false;
    bool isImageNetAssumed = false;
    bool quantizes = false;

    /// "resized to cover 224×224 and cropped; RGB, NCHW, float32; 0 to 1, less the mean ...".
    QString text() const;
};

/// Throws Error if the input takes no pictures, or the options do not fit it.
PicturePlan planPictures(const DataInput& input, const Preprocessing& options, bool prefersChannelsLast);
/// With a batch of 1. Throws Error, naming the file.
Tensor readPicture(const QString& path, const PicturePlan& plan);

} // namespace opscope
