#include "base/output_transaction.h"

#include "base/error.h"
#include "base/output_state.h"

#include <QDirIterator>
#include <QScopeGuard>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace opscope {
namespace {

constexpr qint64 pieceBytes = 1 << 20;

void pourInto(const OutputPlace& stream, StagedFile& content) {
    const int descriptor = stream.descriptor >= 0
                               ? ::dup(stream.descriptor)
                               : ::open(QFile::encodeName(stream.name).constData(), O_WRONLY | O_NOCTTY | O_CLOEXEC);
    if (descriptor < 0)
        failToWrite(stream.name, errno);
    const auto closing = qScopeGuard([&] { ::close(descriptor); });
    content.seek(0);
    while (!content.atEnd()) {
        const QByteArray piece = content.read(pieceBytes);
        if (piece.isEmpty())
            throw Error(Text::tr("Cannot write %1: %2"), stream.name, content.errorString());
        for (QByteArrayView rest = piece; !rest.isEmpty();) {
            const ssize_t count = ::write(descriptor, rest.data(), rest.size());
            if (count < 0)
                failToWrite(stream.name, errno);
            rest = rest.sliced(count);
        }
    }
}

void syncFolderOf(const QString& path) {
    const int folder = ::open(QFile::encodeName(QFileInfo(path).path()).constData(), O_RDONLY | O_CLOEXEC);
    if (folder < 0)
        return;
    ::fsync(folder);
    ::close(folder);
}

/// Returns the destination of a step that awaits its model, and else null.
std::unique_ptr<StagedName> take(const OutputStep& step) {
    const auto move = [&](const char* to) {
        return std::rename(QFile::encodeName(step.source->path()).constData(), to);
    };
    std::unique_ptr<StagedName> provisional;
    if (!step.source) {
        QFile::remove(step.destination); // What stays is only in the way.
    } else if (step.awaitsModel) {
        if (const QFileInfo taken(step.destination); taken.exists() || taken.isSymLink())
            failToWrite(step.shownName, EEXIST);
        provisional = std::make_unique<StagedName>(step.destination, step.shownName, move);
    } else if (move(QFile::encodeName(step.destination).constData()) != 0) {
        failToWrite(step.shownName, errno);
    }
    if (step.isOrdered)
        syncFolderOf(step.destination);
    return provisional;
}

} // namespace

void copyContent(const QString& from, QFileDevice& to, const Progress& progress) {
    QFile source(from);
    const bool isOpen = source.open(QIODevice::ReadOnly);
    while (isOpen && source.error() == QFile::NoError && !source.atEnd()) {
        progress.throwIfCancelled();
        if (to.write(source.read(pieceBytes)) <= 0)
            break;
    }
    if (source.error() != QFile::NoError)
        throw Error(Text::tr("Cannot read %1: %2"), from, source.errorString());
}

void FileSet::add(const OutputPlace& place, const QString& note) {
    if (place.kind == OutputPlace::Kind::Stream && !place.identity)
        return;
    m_byPath.insert_or_assign(place.path, note);
    if (place.identity)
        m_byIdentity.insert_or_assign(*place.identity, note);
}

const QString* FileSet::find(const OutputPlace& place) const {
    if (const auto found = m_byPath.find(place.path); found != m_byPath.end())
        return &found->second;
    const auto found = place.identity ? m_byIdentity.find(*place.identity) : m_byIdentity.end();
    return found == m_byIdentity.end() ? nullptr : &found->second;
}

// A folder goes only once it is empty.
OutputTransaction::State::~State() {
    newest.reset();
    streams.clear();
    steps.clear();
    stagingFolders.clear();
    while (!madeFolders.empty())
        madeFolders.pop_back();
}

void OutputTransaction::State::requireNoInput(const OutputPlace& place) const {
    if (const QString* refusal = inputs.find(place); refusal && !replaceable.find(place))
        throw Error(*refusal, place.name);
}

FileSet OutputTransaction::State::dataInUse(const QString& folder, const QString& except) const {
    FileSet used;
    for (QDirIterator entries(folder, QDir::Files | QDir::Hidden); entries.hasNext();) {
        const QFileInfo model = entries.nextFileInfo();
        const QStringList files = dataFilesOf(model.filePath());
        if (files.isEmpty() || model.canonicalFilePath() == except)
            continue;
        for (const QString& file : files)
            used.add(OutputPlace(file), model.fileName());
    }
    return used;
}

OutputPlace OutputTransaction::State::expect(const OutputFile& file) {
    OutputPlace place(file.path);
    requireNoInput(place);
    place.requireEndingFor(file.format);
    place.requireWritable();
    // Reading every model of a folder is slow, and a file whose ending fits its new content holds no weights.
    const bool mayHoldWeights =
        place.kind == OutputPlace::Kind::File && (file.format.isEmpty() || !place.hasKnownEnding());
    if (dataFilesOf && mayHoldWeights && !expected.find(place)) {
        for (const QString& path : {place.path, entryPath(place.name)}) {
            const FileSet used = dataInUse(QFileInfo(path).path(), place.path);
            if (const QString* model = used.find(place))
                throw Error(Text::tr("Cannot write %1: it holds the weights of %2."), place.name, *model);
        }
    }
    expected.add(place, place.name);
    return place;
}

void OutputTransaction::State::claim(const OutputPlace& place) const {
    // Two hard links to one file part when they are replaced, so only the path counts.
    OutputPlace entry = place;
    entry.identity.reset();
    if (place.kind != OutputPlace::Kind::Stream && written.find(entry))
        throw Error(Text::tr("Cannot write two results to %1."), place.name);
}

void OutputTransaction::State::settleNewest() {
    if (newest)
        steps.back().source = newest->settle();
    newest.reset();
}

OutputTransaction::OutputTransaction() : m_state(std::make_unique<State>()) {}
OutputTransaction::OutputTransaction(OutputTransaction&&) noexcept = default;
OutputTransaction& OutputTransaction::operator=(OutputTransaction&&) noexcept = default;
OutputTransaction::~OutputTransaction() = default;

void OutputTransaction::addInput(const QString& path) {
    if (!path.isEmpty())
        m_state->addInput(path, Text::tr("Cannot write %1: it is a file of the input."));
}

void OutputTransaction::addModelFile(const QString& path) {
    m_state->addInput(path, Text::tr("Cannot write %1: it is a file of the model itself."));
}

void OutputTransaction::State::addInput(const QString& path, const QString& refusal) {
    const OutputPlace place(path);
    inputs.add(place, refusal);
    if (const QString* output = expected.find(place))
        requireNoInput(OutputPlace(*output));
}

void OutputTransaction::allowReplacing(const QString& path) {
    m_state->replaceable.add(OutputPlace(path), {});
}

void OutputTransaction::spareDataFiles(DataLister dataFilesOf) {
    m_state->dataFilesOf = std::move(dataFilesOf);
}

void OutputTransaction::expect(const OutputFile& file) {
    m_state->expect(file);
}

void OutputTransaction::write(const OutputFile& file, const std::function<void(QFileDevice&)>& content) {
    const OutputPlace place = m_state->expect(file);
    m_state->claim(place);
    // What goes into a pipe cannot be taken back, so it waits for the commit too.
    const bool isStream = place.kind == OutputPlace::Kind::Stream;
    auto staged = std::make_unique<StagedFile>(isStream ? QDir::tempPath() : QFileInfo(place.path).path(), place.name);
    staged->takeModeOf(place.kind == OutputPlace::Kind::File ? place.path : file.modeFrom,
                       place.kind == OutputPlace::Kind::File);
    staged->fill(content);
    if (isStream) {
        m_state->streams.emplace_back(place, std::move(staged));
        return;
    }
    m_state->settleNewest();
    m_state->steps.push_back({place.name, place.path});
    m_state->newest = std::move(staged);
    m_state->written.add(place, {});
}

void OutputTransaction::write(const OutputFile& file, const QByteArray& content) {
    write(file, [&](QFileDevice& device) { device.write(content); });
}

void OutputTransaction::copy(const QString& from, const QString& to, const Progress& progress) {
    write({.path = to, .modeFrom = from}, [&](QFileDevice& device) { copyContent(from, device, progress); });
}

void OutputTransaction::link(const QString& target, const QString& path) {
    const QFileInfo entry(entryPath(path));
    if (!entry.isSymLink() && m_state->expect({path}).kind == OutputPlace::Kind::Stream)
        failToWrite(path, EEXIST);
    m_state->settleNewest();
    m_state->steps.push_back(linkStep(target, entry.filePath(), path));
}

OutputStep linkStep(const QString& target, const QString& destination, const QString& shownName) {
    const auto create = [&](const char* at) { return ::symlink(QFile::encodeName(target).constData(), at); };
    return {shownName, destination,
            std::make_unique<StagedName>(StagedName::freshIn(QFileInfo(destination).path()), shownName, create)};
}

void OutputTransaction::makeFolder(const QString& path) {
    QStringList missing;
    for (QString folder = QDir::cleanPath(entryPath(path)); !QFileInfo(folder).isDir();
         folder = QFileInfo(folder).path())
        missing.prepend(folder);
    for (const QString& folder : missing)
        m_state->madeFolders.push_back(
            std::make_unique<StagedName>(folder, path, [](const char* at) { return ::mkdir(at, ACCESSPERMS); }));
}

void OutputTransaction::commit(const std::function<void()>& afterStep) {
    const std::unique_ptr<State> state = std::exchange(m_state, std::make_unique<State>());
    // First, since they are the likeliest to fail, and may wait for their readers.
    for (const auto& [stream, content] : state->streams)
        pourInto(stream, *content);
    state->settleNewest();

    const auto undisturbed = holdSignals();
    std::vector<std::unique_ptr<StagedName>> provisional;
    for (const OutputStep& step : state->steps) {
        provisional.push_back(take(step));
        if (!step.awaitsModel) {
            for (const auto& name : std::exchange(provisional, {})) {
                if (name)
                    name->keep();
            }
        }
        afterStep();
    }
    for (const auto& folder : state->madeFolders)
        folder->keep();
}

} // namespace opscope
