#include "run/data/array_file.h"

#include "base/error.h"

#include <QFile>

namespace opscope {

ArrayFile::ArrayFile(const QString& path) : m_path(path) {
    constexpr std::string_view ending = ".npy";
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        throw Error(Text::tr("Cannot read %1: %2"), path, file.errorString());
    if (file.read(2) != "PK") {
        m_names = {""};
        m_entries = {{"", 0}};
        return;
    }
    const std::vector<ZipArchive::Entry>& entries = m_archive.emplace(path).entries();
    for (size_t index = 0; index < entries.size(); ++index) {
        if (const std::string& name = entries[index].name; name.ends_with(ending) && !name.starts_with("__MACOSX/")) {
            m_names.push_back(name.substr(0, name.size() - ending.size()));
            m_entries[m_names.back()] = index;
        }
    }
    if (m_names.empty())
        throw Error(Text::tr("%1 holds no arrays."), path);
}

QString ArrayFile::title(const std::string& name) const {
    return m_archive ? fill(Text::tr("`%1` in %2"), name, m_path) : m_path;
}

NpyReader ArrayFile::open(const std::string& name) const {
    if (!m_archive)
        return NpyReader::ofFile(m_path);
    const auto entry = m_entries.find(name);
    if (entry == m_entries.end())
        throw Error(Text::tr("%1 has changed since it was opened."), m_path);
    const auto reader = std::make_shared<ZipReader>(m_archive->open(entry->second));
    return {title(name), m_archive->entries()[entry->second].size,
            [reader](int64_t offset, std::span<char> into) { reader->read(offset, into); }};
}

} // namespace opscope
