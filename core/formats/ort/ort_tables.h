// The verified tables of an .ort file, without its weights. Private to this folder.
#pragma once

#include "base/progress.h"
#include "formats/flat_image.h"
#include "ort_generated.h"

namespace opscope::ort {

/// The bytes of a larger tensor are not in the image.
constexpr int64_t maxBytesInImage = 16 * 1024;
/// Tables may refer to the same bytes, as they do for names. All that is referred to may be this many times the file.
constexpr int64_t maxSharing = 32;

/// Throws Error for a file that is damaged or past a limit; the message does not name the file.
const wire::Session& readSession(FlatImage& image, int64_t fileBytes, const Progress& progress);

} // namespace opscope::ort
