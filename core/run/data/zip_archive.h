// Zip archives, which NumPy's .npz files are. Every function throws Error, naming the file.
#pragma once

#include <QString>

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

class QFileDevice;
struct zip;
struct zip_file;

namespace opscope {

/// One entry's bytes. It keeps its archive open. Readers of one archive belong to one thread at a time.
class ZipReader {
public:
    /// Cheapest at rising offsets: a step back in a compressed entry inflates it again from its start.
    void read(int64_t offset, std::span<char> into);

private:
    friend class ZipArchive;

    void restart();
    void readNext(std::span<char> into);

    QString m_path;
    std::shared_ptr<zip> m_archive;
    std::shared_ptr<zip_file> m_file;
    size_t m_index = 0;
    int64_t m_size = 0;
    int64_t m_position = 0;
    bool m_isCompressed = false;
};

class ZipArchive {
public:
    struct Entry {
        std::string name;
        int64_t size = 0;
        bool isCompressed = false;
    };

    explicit ZipArchive(const QString& path);

    const std::vector<Entry>& entries() const { return m_entries; }
    ZipReader open(size_t index) const;

private:
    QString m_path;
    std::shared_ptr<zip> m_archive;
    std::vector<Entry> m_entries;
};

struct ZipContent {
    std::string name;
    int64_t size = 0;
    /// Fills the span with the bytes from an offset on. It may throw.
    std::function<void(int64_t offset, std::span<char> into)> read;
};

/// Uncompressed, and the same bytes whenever it is written. The file must be empty and able to seek.
void writeZip(const std::vector<ZipContent>& contents, QFileDevice& file, const QString& shownName);

} // namespace opscope
