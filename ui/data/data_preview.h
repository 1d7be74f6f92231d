// One sample as a model would get it, for the eye.
#pragma once

#include "run/data_set.h"

#include <QImage>

namespace opscope {

struct DataPreview {
    DataSet data;
    size_t sample = 0;
    QImage picture;    ///< Of the first input that is like one; null if none is.
    QStringList lines; ///< The sample's name, and each input's shape and range.
};

/// `sample` is kept within the data. Throws Error or Cancelled.
DataPreview previewOf(const Document& document, const DataSet& data, size_t sample, int side);

} // namespace opscope
