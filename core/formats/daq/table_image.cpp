// Reading the tables of a .daq file without its weights.
#include "formats/daq/wire.h"

namespace opscope::daq {

FlatImage imageOf(const DataFile& file) {
    if (!file.exists())
        throw Error(Text::tr("There is no file %1."), file.path());
    if (file.size() >= int64_t{FLATBUFFERS_MAX_BUFFER_SIZE})
        throw Error(Text::tr("%1 has %2, but a .daq file must be under 2 GiB."), file.path(), bytesText(file.size()));
    return {file, fill(Text::tr("%1 is not a well-formed .daq file. Was it cut short?"), file.path())};
}

const wire::Model& readTables(FlatImage& image) {
    const int64_t list = image.referredBy(image.rootTable(), wire::Model::VT_INITIALIZERS);
    for (int64_t index = 0, count = image.lengthOf(list); index < count; ++index) {
        const int64_t tensor = image.tableIn(list, index);
        for (const Storage& storage : storages) {
            if (const int64_t data = image.referredBy(tensor, storage.dataSlot); data != 0)
                image.leaveOnDisk(data, byteCount(storage.element, image.lengthOf(data)));
        }
    }
    constexpr flatbuffers::uoffset_t maxDepth = 8;
    return image.verified<wire::Model>(wire::VerifyModelBuffer, maxDepth);
}

} // namespace opscope::daq
