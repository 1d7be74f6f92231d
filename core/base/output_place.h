// What a path that is to be written leads to, and whether its name fits what goes into it.
#pragma once

#include <QString>

#include <cstdint>
#include <optional>

namespace opscope {

/// The device and the inode.
using FileIdentity = std::pair<uint64_t, uint64_t>;

struct OutputPlace {
    enum class Kind {
        Absent,
        File,
        Folder,
        Stream, ///< A pipe, a device, or a descriptor of this process such as /dev/stdout.
    };

    /// Follows links, also one to a file that is not there yet.
    explicit OutputPlace(const QString& given);

    /// Throws Error for a folder, a read-only file, or a folder in which no file can be made.
    void requireWritable() const;
    /// Throws Error if the name, or that of a link's end, is one for another format, such as .onnx for "daq".
    void requireEndingFor(const QString& format) const;
    /// Whether it is the pipe or file that standard output goes to.
    bool isStandardOutput() const;
    /// Whether the ending says that the file is in some format that Opscope reads or writes.
    bool hasKnownEnding() const;

    QString name; ///< As it was given.
    QString path; ///< Absolute, and without links.
    Kind kind = Kind::Absent;
    int descriptor = -1;                  ///< If the name stands for one.
    std::optional<FileIdentity> identity; ///< Of a regular file, also behind a descriptor.
};

/// The absolute path of the folder's entry itself, which may be a link: only the links above it are followed.
QString entryPath(const QString& path);

/// Throws Error, with the system's words for an `errno`.
[[noreturn]] void failToWrite(const QString& name, int error);

} // namespace opscope
