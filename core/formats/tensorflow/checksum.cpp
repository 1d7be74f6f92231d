#include "formats/tensorflow/checksum.h"

#include <absl/crc/crc32c.h>

#include <bit>

namespace opscope::tf {

uint32_t checksumOf(std::string_view bytes) {
    constexpr uint32_t shift = 0xa282ead8;
    return std::rotr(static_cast<uint32_t>(absl::ComputeCrc32c(bytes)), 15) + shift;
}

} // namespace opscope::tf
