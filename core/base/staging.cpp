#include "base/staging.h"

#include "base/error.h"
#include "base/output_place.h"
#include "base/platform.h"

#include <QDir>
#include <QRandomGenerator>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <map>

namespace opscope {
namespace {

constexpr const char* stagedPrefix = ".opscope-staged-";
/// Less the umask.
constexpr mode_t newFileMode = 0666;

struct Registry {
    std::recursive_mutex mutex;
    /// The newest first, so that a folder's files go before it does.
    std::map<uint64_t, QByteArray, std::greater<>> paths;
    uint64_t lastNumber = 0;
};

/// Never destroyed: a signal may come while the program exits.
Registry& registry() {
    static auto* const all = new Registry;
    return *all;
}

[[noreturn]] void cleanUpAndDie() {
    registry().mutex.lock();
    for (const auto& [number, path] : registry().paths)
        std::remove(path.constData());
    dieOfCaughtSignal();
}

int openFolder(const QString& path) {
    return ::open(QFile::encodeName(path).constData(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

/// A folder is locked before anything is put into it, and the lock goes with its program.
void removeAbandonedFolders(const QString& parent) {
    const QDir::Filters folders = QDir::Dirs | QDir::Hidden | QDir::NoSymLinks;
    for (const QFileInfo& entry : QDir(parent).entryInfoList({stagedPrefix + QString('*')}, folders)) {
        QDir folder(entry.filePath());
        if (folder.isEmpty(QDir::Files | QDir::Hidden))
            continue;
        if (const int lock = openFolder(folder.path()); lock >= 0) {
            if (::flock(lock, LOCK_EX | LOCK_NB) == 0)
                folder.removeRecursively();
            ::close(lock);
        }
    }
}

} // namespace

void removeStagedFilesOnSignals() {
    catchEndingSignals(cleanUpAndDie);
}

std::unique_lock<std::recursive_mutex> holdSignals() {
    std::unique_lock lock(registry().mutex);
    if (hasCaughtSignal())
        cleanUpAndDie();
    return lock;
}

StagedName::StagedName(QString path, const QString& shownName, const std::function<int(const char*)>& create)
    : m_path(std::move(path)) {
    const QByteArray native = QFile::encodeName(m_path);
    const std::scoped_lock lock(registry().mutex);
    if (create(native.constData()) < 0)
        failToWrite(shownName, errno);
    m_number = ++registry().lastNumber;
    registry().paths[m_number] = native;
}

StagedName::~StagedName() {
    const std::scoped_lock lock(registry().mutex);
    if (const auto entry = registry().paths.extract(m_number))
        std::remove(entry.mapped().constData());
}

QString StagedName::freshIn(const QString& folder) {
    return folder + '/' + stagedPrefix + QString::number(QRandomGenerator::system()->generate64(), 36);
}

void StagedName::keep() {
    const std::scoped_lock lock(registry().mutex);
    registry().paths.erase(m_number);
}

StagingFolder::StagingFolder(const QString& parent, const QString& shownName)
    : m_name(StagedName::freshIn(parent), shownName, [](const char* path) { return ::mkdir(path, S_IRWXU); }),
      m_lock(openFolder(m_name.path())) {
    ::flock(m_lock, LOCK_EX);
    removeAbandonedFolders(parent);
}

StagingFolder::~StagingFolder() {
    ::close(m_lock);
}

StagedFile::StagedFile(const QString& folder, QString shownName) : m_folder(folder), m_shownName(std::move(shownName)) {
    const int nameless = openNamelessFile(folder, newFileMode);
    if (nameless < 0)
        createAt(StagedName::freshIn(folder));
    else if (!open(nameless, ReadWrite, AutoCloseHandle))
        throw Error(Text::tr("Cannot write %1: %2"), m_shownName, errorString());
}

StagedFile::StagedFile(const StagingFolder& folder, const QString& name, QString shownName)
    : m_shownName(std::move(shownName)) {
    createAt(folder.filePath(name));
}

void StagedFile::createAt(const QString& path) {
    int created = -1;
    m_name = std::make_unique<StagedName>(path, m_shownName, [&](const char* native) {
        return created = ::open(native, O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, newFileMode);
    });
    if (!open(created, ReadWrite, AutoCloseHandle))
        throw Error(Text::tr("Cannot write %1: %2"), m_shownName, errorString());
}

void StagedFile::takeModeOf(const QString& path, bool withOwner) {
    struct stat status = {};
    if (::stat(encodeName(path).constData(), &status) != 0 || !S_ISREG(status.st_mode))
        return;
    // Only root may give a file away, and some file systems have neither owners nor modes.
    if (withOwner && ::fchown(handle(), status.st_uid, status.st_gid) != 0)
        std::ignore = ::fchown(handle(), -1, status.st_gid);
    ::fchmod(handle(), (status.st_mode & ACCESSPERMS) | (withOwner ? 0 : S_IWUSR));
}

void StagedFile::noteFailure() {
    if (!m_failure.isEmpty())
        return;
    m_failure = errorString();
    // A disk that fills takes a part of a write, and the system names the cause only when the rest is tried.
    if (!flush())
        m_failure = errorString();
}

qint64 StagedFile::writeData(const char* data, qint64 length) {
    for (qint64 done = 0; done < length;) {
        const qint64 count = m_failure.isEmpty() ? QFile::writeData(data + done, length - done) : -1;
        if (count <= 0) {
            noteFailure();
            return -1;
        }
        done += count;
    }
    return length;
}

void StagedFile::fill(const std::function<void(QFileDevice&)>& write) {
    try {
        write(*this);
    } catch (const Error&) {
        if (m_failure.isEmpty() && error() == NoError)
            throw;
    }
    if (error() != NoError || !flush())
        noteFailure();
    if (!m_failure.isEmpty())
        throw Error(Text::tr("Cannot write %1: %2"), m_shownName, m_failure);
}

std::unique_ptr<StagedName> StagedFile::settle() {
    if (::fsync(handle()) != 0 && errno != EINVAL)
        failToWrite(m_shownName, errno);
    if (!m_name)
        m_name = std::make_unique<StagedName>(StagedName::freshIn(m_folder), m_shownName,
                                              [&](const char* path) { return nameFile(handle(), path); });
    close();
    return std::move(m_name);
}

} // namespace opscope
