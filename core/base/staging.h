// Files that are being written and are not yet in their place, and how they go away if the program is stopped.
#pragma once

#include <QFile>

#include <functional>
#include <memory>
#include <mutex>

namespace opscope {

/// From now on SIGINT, SIGTERM, SIGHUP and SIGPIPE remove every StagedName before they end the program.
void removeStagedFilesOnSignals();

/// While the lock is held, those signals wait. Does not return if one has come already.
[[nodiscard]] std::unique_lock<std::recursive_mutex> holdSignals();

/// A file, link or empty folder that is removed with this object, unless it was kept.
class StagedName {
public:
    /// `create` makes it at the path that it is given, and returns a negative number, with `errno`, if it cannot.
    /// Throws Error, which names `shownName`.
    StagedName(QString path, const QString& shownName, const std::function<int(const char*)>& create);
    ~StagedName();
    Q_DISABLE_COPY_MOVE(StagedName)

    /// A hidden name in the folder that nothing has.
    static QString freshIn(const QString& folder);

    const QString& path() const { return m_path; }
    void keep();

private:
    QString m_path;
    uint64_t m_number = 0;
};

/// A private folder for files that must be read under their final names.
class StagingFolder {
public:
    /// Also removes those that killed programs have left in `parent`. Throws Error.
    StagingFolder(const QString& parent, const QString& shownName);
    ~StagingFolder();
    Q_DISABLE_COPY_MOVE(StagingFolder)

    QString filePath(const QString& name) const { return m_name.path() + '/' + name; }

private:
    StagedName m_name;
    int m_lock;
};

/// Open for reading and writing. All but the QFile's own functions throw Error.
class StagedFile final : public QFile {
public:
    /// Where the file system allows, the file has no name, so that even a kill leaves nothing of it.
    StagedFile(const QString& folder, QString shownName);
    StagedFile(const StagingFolder& folder, const QString& name, QString shownName);

    /// The name for messages.
    QString fileName() const override { return m_shownName; }

    /// Takes the permissions of that file, if it exists, and its owner as far as that is allowed.
    void takeModeOf(const QString& path, bool withOwner);
    /// Calls `write`, and makes sure that all it wrote was taken.
    void fill(const std::function<void(QFileDevice&)>& write);
    /// Waits for the disk, closes the file, and gives it a name if it has none.
    std::unique_ptr<StagedName> settle();

protected:
    qint64 writeData(const char* data, qint64 length) override;

private:
    void createAt(const QString& path);
    void noteFailure();

    QString m_folder;
    QString m_shownName;
    QString m_failure;
    std::unique_ptr<StagedName> m_name;
};

} // namespace opscope
