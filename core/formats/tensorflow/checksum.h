// The checksum that guards each block of a checkpoint's index, and each of its tensors.
#pragma once

#include "base/error.h"

namespace opscope::tf {

/// The checkpoint no longer holds what was saved, so nothing may be made of it.
class DamagedCheckpoint : public Error {
public:
    using Error::Error;
};

/// CRC-32C, rotated and shifted as LevelDB stores it.
uint32_t checksumOf(std::string_view bytes);

} // namespace opscope::tf
