#include "base/data_file.h"

#include "base/missing_data.h"
#include "base/platform.h"

#include <QFile>

namespace opscope {

DataFile::DataFile(QString path) : m_path(std::move(path)), m_stamp(presentStamp()) {}

DataFile::Stamp DataFile::presentStamp() const {
    const FileStatus status = fileStatus(m_path);
    return {status.size, status.inode, status.seconds, status.nanoseconds};
}

bool DataFile::hasChanged() const {
    return presentStamp() != m_stamp;
}

void DataFile::requireRange(int64_t offset, int64_t length) const {
    if (!exists())
        throw MissingData(Text::tr("The model's weights are in %1, which is missing. Put that file beside the model."),
                          m_path);
    if (offset < 0 || length < 0 || length > size() || offset > size() - length)
        throw MissingData(Text::tr("%1 has %2 bytes, but the model expects %3 bytes at offset %4. Was it cut short?"),
                          m_path, size(), length, offset);
}

void DataFile::read(int64_t offset, std::span<char> into) const {
    requireRange(offset, std::ssize(into));
    QFile file(m_path);
    const bool whole = file.open(QIODevice::ReadOnly | QIODevice::Unbuffered) && file.seek(offset) &&
                       (into.empty() || file.read(into.data(), std::ssize(into)) == std::ssize(into));
    // Checked after reading, so that a write during the read is noticed too.
    if (hasChanged())
        throw Error(Text::tr("%1 has changed since it was opened. Reload the model."), m_path);
    if (!whole)
        throw Error(Text::tr("Cannot read %1: %2"), m_path, file.errorString());
}

} // namespace opscope
