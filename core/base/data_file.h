// A file that holds weights, read on demand and only while it is still the file that was opened.
#pragma once

#include <QString>

#include <cstdint>
#include <span>

namespace opscope {

/// Holds no descriptor and no mapping, so a model may have any number of data files and none can raise SIGBUS.
class DataFile {
public:
    /// Notes the file's identity, size and time. The file may be missing.
    explicit DataFile(QString path);

    const QString& path() const { return m_path; }
    /// Whether it was a regular file when it was noted.
    bool exists() const { return m_stamp.size >= 0; }
    int64_t size() const { return m_stamp.size; }
    /// Whether the path now leads to something other than what was noted.
    bool hasChanged() const;

    /// Throws Error unless the file was there and held `length` bytes at `offset`. Does not touch the disk.
    void requireRange(int64_t offset, int64_t length) const;
    /// Throws Error as requireRange does, and when the file has changed. Safe from any thread.
    void read(int64_t offset, std::span<char> into) const;

private:
    struct Stamp {
        int64_t size = -1;
        uint64_t inode = 0;
        int64_t seconds = 0;
        int64_t nanoseconds = 0;

        bool operator==(const Stamp&) const = default;
    };

    Stamp presentStamp() const;

    QString m_path;
    Stamp m_stamp;
};

} // namespace opscope
