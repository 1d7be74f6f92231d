#include "run/data/zip_archive.h"

#include "base/error.h"

#include <QDateTime>
#include <QFile>

#include <zip.h>

#include <algorithm>

namespace opscope {
namespace {

constexpr int64_t skippedPieceBytes = 1 << 20;

/// What libzip's callbacks need. An exception must not pass through that library, so it waits here.
struct ZipWriting {
    QFileDevice& file;
    std::exception_ptr failure;
};

struct EntryWriting {
    ZipWriting& writing;
    const ZipContent& content;
    int64_t position = 0;
};

zip_int64_t reportZipError(void* data, int code) {
    const int codes[2] = {code, 0};
    std::ranges::copy(codes, static_cast<int*>(data));
    return sizeof codes;
}

zip_int64_t serveEntry(void* state, void* data, zip_uint64_t length, zip_source_cmd_t command) {
    auto& [writing, content, position] = *static_cast<EntryWriting*>(state);
    switch (command) {
    case ZIP_SOURCE_SUPPORTS:
        return ZIP_SOURCE_SUPPORTS_READABLE;
    case ZIP_SOURCE_STAT: {
        auto* facts = static_cast<zip_stat_t*>(data);
        zip_stat_init(facts);
        facts->size = content.size;
        facts->mtime = QDate(1980, 1, 2).startOfDay().toSecsSinceEpoch();
        facts->valid = ZIP_STAT_SIZE | ZIP_STAT_MTIME;
        return sizeof *facts;
    }
    case ZIP_SOURCE_READ:
        try {
            const int64_t count = std::min(static_cast<int64_t>(length), content.size - position);
            content.read(position, {static_cast<char*>(data), static_cast<size_t>(count)});
            position += count;
            return count;
        } catch (...) {
            writing.failure = std::current_exception();
            return -1;
        }
    case ZIP_SOURCE_ERROR:
        return reportZipError(data, ZIP_ER_READ);
    default:
        return 0;
    }
}

/// To libzip, an empty file that it may replace.
zip_int64_t serveArchive(void* state, void* data, zip_uint64_t length, zip_source_cmd_t command) {
    ZipWriting& writing = *static_cast<ZipWriting*>(state);
    QFileDevice& file = writing.file;
    try {
        switch (command) {
        case ZIP_SOURCE_SUPPORTS:
            return ZIP_SOURCE_SUPPORTS_WRITABLE;
        case ZIP_SOURCE_STAT:
            zip_stat_init(static_cast<zip_stat_t*>(data));
            static_cast<zip_stat_t*>(data)->valid = ZIP_STAT_SIZE;
            return sizeof(zip_stat_t);
        case ZIP_SOURCE_WRITE:
            return file.write(static_cast<const char*>(data), static_cast<qint64>(length));
        case ZIP_SOURCE_TELL_WRITE:
            return file.pos();
        case ZIP_SOURCE_SEEK_WRITE: {
            const zip_int64_t place = zip_source_seek_compute_offset(file.pos(), file.size(), data, length, nullptr);
            return place >= 0 && file.seek(place) ? 0 : -1;
        }
        case ZIP_SOURCE_ERROR:
            return reportZipError(data, ZIP_ER_WRITE);
        default:
            return 0;
        }
    } catch (...) {
        writing.failure = std::current_exception();
        return -1;
    }
}

bool addStoredEntry(zip* archive, EntryWriting& entry) {
    zip_source_t* source = zip_source_function(archive, serveEntry, &entry);
    const zip_int64_t index = source ? zip_file_add(archive, entry.content.name.c_str(), source, ZIP_FL_ENC_GUESS) : -1;
    if (index < 0)
        zip_source_free(source);
    return index >= 0 && zip_set_file_compression(archive, index, ZIP_CM_STORE, 0) == 0;
}

} // namespace

void ZipReader::restart() {
    zip_file* file = zip_fopen_index(m_archive.get(), m_index, 0);
    if (!file)
        throw Error(Text::tr("Cannot read %1: %2"), m_path, zip_strerror(m_archive.get()));
    m_file.reset(file, zip_fclose);
    m_position = 0;
}

void ZipReader::readNext(std::span<char> into) {
    const bool isRead = zip_fread(m_file.get(), into.data(), into.size()) == std::ssize(into);
    m_position += std::ssize(into);
    // Only a read at the end has the checksum compared.
    char beyond = 0;
    if (isRead && (m_position < m_size || zip_fread(m_file.get(), &beyond, 1) == 0))
        return;
    m_file.reset();
    throw Error(Text::tr("%1 is damaged, or was cut short."), m_path);
}

void ZipReader::read(int64_t offset, std::span<char> into) {
    if (into.empty())
        return;
    if (!m_file || offset < m_position)
        restart();
    if (!m_isCompressed && offset > m_position) {
        if (zip_fseek(m_file.get(), offset, SEEK_SET) == 0)
            m_position = offset;
        else
            restart();
    }
    for (std::string skipped; m_position < offset;) {
        skipped.resize(std::min(offset - m_position, skippedPieceBytes));
        readNext(skipped);
    }
    readNext(into);
}

ZipArchive::ZipArchive(const QString& path) : m_path(path) {
    int code = 0;
    zip* archive = zip_open(QFile::encodeName(path).constData(), ZIP_RDONLY, &code);
    if (!archive && (code == ZIP_ER_OPEN || code == ZIP_ER_NOENT))
        throw Error(Text::tr("Cannot read %1: %2"), path, qt_error_string(errno));
    if (!archive)
        throw Error(Text::tr("%1 is not a zip archive, or was cut short."), path);
    m_archive.reset(archive, zip_discard);
    for (zip_int64_t index = 0; index < zip_get_num_entries(archive, 0); ++index) {
        zip_stat_t facts;
        if (zip_stat_index(archive, index, 0, &facts) != 0 || facts.size > INT64_MAX)
            throw Error(Text::tr("%1 is damaged, or was cut short."), path);
        m_entries.push_back({facts.name, static_cast<int64_t>(facts.size), facts.comp_method != ZIP_CM_STORE});
    }
}

ZipReader ZipArchive::open(size_t index) const {
    ZipReader reader;
    reader.m_path = m_path;
    reader.m_archive = m_archive;
    reader.m_index = index;
    reader.m_size = m_entries.at(index).size;
    reader.m_isCompressed = m_entries[index].isCompressed;
    return reader;
}

void writeZip(const std::vector<ZipContent>& contents, QFileDevice& file, const QString& shownName) {
    ZipWriting writing{file};
    std::vector<EntryWriting> entries;
    entries.reserve(contents.size());
    zip_source_t* source = zip_source_function_create(serveArchive, &writing, nullptr);
    zip* archive = source ? zip_open_from_source(source, ZIP_CREATE | ZIP_TRUNCATE, nullptr) : nullptr;
    if (!archive) {
        zip_source_free(source);
        throw std::bad_alloc();
    }
    const auto add = [&](const ZipContent& content) {
        entries.push_back({writing, content});
        return addStoredEntry(archive, entries.back());
    };
    if (std::ranges::all_of(contents, add) && zip_close(archive) == 0)
        return;
    const QString reason = file.error() == QFile::NoError ? zip_strerror(archive) : file.errorString();
    zip_discard(archive);
    if (writing.failure)
        std::rethrow_exception(writing.failure);
    throw Error(Text::tr("Cannot write %1: %2"), shownName, reason);
}

} // namespace opscope
