// The sorted table of LevelDB, which is the form of a checkpoint's index.
#pragma once

#include "base/data_file.h"
#include "base/error.h"

namespace opscope::tf {

/// The checkpoint no longer holds what was saved, so nothing may be made of it.
class DamagedCheckpoint : public Error {
public:
    using Error::Error;
};

/// CRC-32C, rotated and shifted as LevelDB stores it. It guards each block of the index, and each tensor.
uint32_t checksumOf(std::string_view bytes);

using IndexEntries = std::vector<std::pair<std::string, std::string>>;

/// Keys and values; the first is the header, whose key is empty. Throws DamagedCheckpoint, or Error past a limit.
IndexEntries readIndexTable(const DataFile& index);

} // namespace opscope::tf
