// The sorted table of LevelDB, which is the form of a checkpoint's index.
#pragma once

#include <string>
#include <vector>

namespace opscope {
class DataFile;
}

namespace opscope::tf {

using IndexEntries = std::vector<std::pair<std::string, std::string>>;

/// Keys and values; the first is the header, whose key is empty. Throws DamagedCheckpoint, or Error past a limit.
IndexEntries readIndexTable(const DataFile& index);

} // namespace opscope::tf
