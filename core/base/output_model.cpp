// Writing a model and its data file so that they change together.
//
// Two files cannot be replaced at once, so the data goes to a name that nothing has, and the model's own rename is
// the one moment of change. If the usual name was the older model's, a second such round then moves the data there.
// That takes a copy: ONNX's loader refuses a data file that is a link, hard or symbolic.
#include "base/error.h"
#include "base/output_state.h"

#include <QDir>
#include <QRegularExpression>

#include <algorithm>

namespace opscope {
namespace {

using Kind = OutputPlace::Kind;

/// The folders in which a reader looks for a model's data: that of its file, and that of a link to it.
QStringList dataFolders(const OutputPlace& model) {
    QStringList folders = {QFileInfo(model.path).path(), QFileInfo(entryPath(model.name)).path()};
    folders.removeDuplicates();
    return folders;
}

/// The file itself, and then the link to it, if one is needed.
QStringList dataPaths(const OutputPlace& model, const QString& name) {
    QStringList paths;
    for (const QString& folder : dataFolders(model))
        paths << QDir(folder).filePath(name);
    return paths;
}

bool isThere(const QString& path) {
    const QFileInfo entry(path);
    return entry.exists() || entry.isSymLink();
}

/// Whose the names NAME.data, NAME.1.data and so on are.
class DataNames {
public:
    DataNames(const OutputPlace& model, const OutputTransaction::DataLister& dataFilesOf,
              std::function<bool(const OutputPlace&)> isAnothers)
        : m_model(model), m_modelName(QFileInfo(model.path).fileName()), m_isAnothers(std::move(isAnothers)) {
        const QRegularExpression ours(
            QRegularExpression::anchoredPattern(QRegularExpression::escape(m_modelName) + R"((\.\d+)?\.data)"));
        for (const QString& path : model.kind == Kind::File ? dataFilesOf(model.path) : QStringList()) {
            const QFileInfo file(QDir::cleanPath(path));
            if (file.path() == QFileInfo(model.path).path() && ours.match(file.fileName()).hasMatch())
                m_older << file.fileName();
        }
        m_older.removeDuplicates();
    }

    QString usual() const { return m_modelName + ".data"; }

    /// The file whose permissions the new data takes.
    QString modeSource() const {
        const QString older = dataPaths(m_model, usual()).front();
        return m_older.contains(usual()) && isThere(older) ? older : dataPaths(m_model, m_modelName).front();
    }

    QString firstFree() const {
        QString name = usual();
        for (int number = 1; !isFree(name); ++number)
            name = fill("%1.%2.data", m_modelName, number);
        return name;
    }

    /// Those that go with the older model. A data file of any other name is not known to be Opscope's, and stays.
    QStringList released() const {
        QStringList names = m_older;
        names.removeIf([&](const QString& name) {
            const QStringList paths = dataPaths(m_model, name);
            return std::ranges::any_of(paths, [&](const QString& path) {
                const OutputPlace place(path);
                const bool isOwnFile =
                    place.path == paths.front() && place.kind == Kind::File && QFileInfo(path).isWritable();
                return m_isAnothers(place) || (isThere(path) && !isOwnFile);
            });
        });
        return names;
    }

private:
    /// A name whose file is missing is not free while a model names it: that model would get the new weights.
    bool isFree(const QString& name) const {
        return !m_older.contains(name) && std::ranges::none_of(dataPaths(m_model, name), [&](const QString& path) {
            return isThere(path) || m_isAnothers(OutputPlace(path));
        });
    }

    const OutputPlace& m_model;
    QString m_modelName;
    std::function<bool(const OutputPlace&)> m_isAnothers;
    QStringList m_older;
};

/// The steps that put a model in its place, each staged as it is added.
class ModelSteps {
public:
    ModelSteps(const OutputPlace& model, const StagingFolder& folder) : m_model(model), m_folder(folder) {}

    /// As the user would name it.
    QString shownPath(const QString& dataName) const {
        return m_model.name.left(m_model.name.lastIndexOf('/') + 1) + dataName;
    }

    /// Returns where it is staged, as does the next.
    QString addData(const QString& name, const QString& modeFrom, const std::function<void(QFileDevice&)>& content) {
        const QStringList paths = dataPaths(m_model, name);
        add(name, paths.front(), shownPath(name), modeFrom, content);
        m_steps.back().awaitsModel = true;
        for (const QString& link : paths.mid(1)) {
            m_steps.push_back(linkStep(QFileInfo(link).dir().relativeFilePath(paths.front()), link, shownPath(name)));
            m_steps.back().awaitsModel = m_steps.back().isOrdered = true;
        }
        return m_folder.filePath(name);
    }

    QString addModel(const QString& stagedName, const ModelContent& content, const QString& dataName) {
        add(stagedName, m_model.path, m_model.name, m_model.path,
            [&](QFileDevice& file) { content.writeModel(file, dataName); });
        return m_folder.filePath(stagedName);
    }

    void addRemoval(const QString& dataName) {
        for (const QString& path : dataPaths(m_model, dataName))
            m_steps.push_back({.shownName = shownPath(dataName), .destination = path});
    }

    std::vector<OutputStep> take() { return std::move(m_steps); }

private:
    void add(const QString& stagedName, const QString& destination, const QString& shownName, const QString& modeFrom,
             const std::function<void(QFileDevice&)>& content) {
        StagedFile file(m_folder, stagedName, shownName);
        file.takeModeOf(modeFrom, true);
        file.fill(content);
        m_steps.push_back(
            {.shownName = shownName, .destination = destination, .source = file.settle(), .isOrdered = true});
    }

    const OutputPlace& m_model;
    const StagingFolder& m_folder;
    std::vector<OutputStep> m_steps;
};

} // namespace

std::optional<QString> OutputTransaction::writeModel(const OutputFile& file, const ModelContent& content,
                                                     const Progress& progress) {
    State& state = *m_state;
    const OutputPlace place = state.expect(file);
    state.claim(place);
    const bool isStream = place.kind == Kind::Stream;
    if (isStream && content.writeData)
        throw Error(Text::tr("Cannot write %1: a model with a data file does not go into a pipe or device."),
                    place.name);

    // The older model's data files are inputs that go with it.
    const bool replacesInput = state.replaceable.find(place) != nullptr;
    std::optional<std::vector<FileSet>> used; // Read only if a name is asked about.
    const DataNames names(place, state.dataFilesOf, [&](const OutputPlace& data) {
        if (!used) {
            used.emplace();
            for (const QString& folder : dataFolders(place))
                used->push_back(state.dataInUse(folder, place.path));
        }
        return state.expected.find(data) || (!replacesInput && state.inputs.find(data)) ||
               std::ranges::any_of(*used, [&](const FileSet& files) { return files.find(data) != nullptr; });
    });

    const StagingFolder& folder =
        state.stagingFolders.emplace_back(isStream ? QDir::tempPath() : QFileInfo(place.path).path(), place.name);
    ModelSteps steps(place, folder);
    QString dataName;
    QString stagedData;
    if (content.writeData) {
        if (!replacesInput)
            state.requireNoInput(OutputPlace(steps.shownPath(names.usual())));
        dataName = names.firstFree();
        stagedData = steps.addData(dataName, names.modeSource(), content.writeData);
    }
    const QString stagedModel = steps.addModel(QFileInfo(place.path).fileName(), content, dataName);
    if (content.accept && !content.accept(stagedModel))
        return std::nullopt;
    if (isStream) {
        write(file, [&](QFileDevice& stream) { copyContent(stagedModel, stream, progress); });
        return QString();
    }

    used.reset(); // Checking may have taken minutes.
    const QStringList released = names.released();
    for (const QString& name : released)
        steps.addRemoval(name);
    if (content.writeData && released.contains(names.usual())) {
        steps.addData(names.usual(), names.modeSource(),
                      [&](QFileDevice& copy) { copyContent(stagedData, copy, progress); });
        steps.addModel(QFileInfo(place.path).fileName() + ".2", content, names.usual());
        steps.addRemoval(std::exchange(dataName, names.usual()));
    }
    state.settleNewest();
    std::ranges::move(steps.take(), std::back_inserter(state.steps));
    state.written.add(place, {});
    return content.writeData ? steps.shownPath(dataName) : QString();
}

} // namespace opscope
