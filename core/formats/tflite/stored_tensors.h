// The constants whose bytes in the file are not simply their elements. Private to this folder.
#pragma once

#include "formats/flat_image.h"
#include "formats/tflite/wire.h"

namespace opscope::tflite {

/// The dense form, which is computed when it is read. `stored` has the bytes of the elements that the file keeps.
/// Throws Error, now or then, if the layout does not fit the shape.
Tensor densified(const wire::SparsityParameters& layout, const Tensor& stored, ElementType type, const Dims& dims,
                 const std::shared_ptr<const DataFile>& file, const FlatImage& image);

/// In the file, strings are a count, an offset for each and one for the end, and then their bytes. Throws Error unless
/// they fill the shape.
Tensor stringsFrom(const Bytes& stored, const Dims& dims);
Bytes storedStrings(const Tensor& strings);

} // namespace opscope::tflite
