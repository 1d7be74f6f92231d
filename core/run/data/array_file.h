// The arrays of an .npy or .npz file, by name. Every function throws Error, naming the file.
#pragma once

#include "run/data/zip_archive.h"
#include "run/npy_file.h"

#include <map>

namespace opscope {

class ArrayFile {
public:
    /// The content decides which of the two it is.
    explicit ArrayFile(const QString& path);

    const QString& path() const { return m_path; }
    bool isArchive() const { return m_archive.has_value(); }
    /// In the file's order. The one array of an .npy file has an empty name.
    const std::vector<std::string>& names() const { return m_names; }
    bool has(const std::string& name) const { return m_entries.contains(name); }
    /// "`x` in test.npz", or the path of an .npy file.
    QString title(const std::string& name) const;
    /// It does not need this to stay.
    NpyReader open(const std::string& name) const;

private:
    QString m_path;
    std::optional<ZipArchive> m_archive;
    std::vector<std::string> m_names;
    std::map<std::string, size_t> m_entries;
};

} // namespace opscope
