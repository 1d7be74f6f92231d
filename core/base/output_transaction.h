// The one way to write files: all are written aside, and take their places together or not at all.
#pragma once

#include "base/progress.h"

#include <QFileDevice>
#include <QStringList>

#include <optional>

namespace opscope {

struct OutputFile {
    QString path;
    /// "onnx", "daq", "text", "json", "py" and so on. A path whose ending names another is refused. Empty for any.
    QString format;
    /// A file that is new takes the permissions of this one. One that is replaced always keeps its own.
    QString modeFrom;
};

/// A model, which may keep its weights in a file that it names.
struct ModelContent {
    std::function<void(QFileDevice&, const QString& dataName)> writeModel;
    std::function<void(QFileDevice&)> writeData; ///< Null for a model that is one file.
    /// Sees the written model, with its data beside it, and says whether it is to be saved. May be null.
    std::function<bool(const QString& path)> accept;
};

/// Never replaces an input, a read-only file, or a file whose ending names another format. A link is followed, and a
/// pipe or device is written into. Without commit(), nothing changes. Every function may throw Error.
class OutputTransaction {
public:
    /// The paths of the data files that a file names, if it is a model; relative to the folder of `path` as given.
    using DataLister = std::function<QStringList(const QString& path)>;

    OutputTransaction();
    OutputTransaction(OutputTransaction&&) noexcept;
    OutputTransaction& operator=(OutputTransaction&&) noexcept;
    ~OutputTransaction();

    // Inputs may be added at any time before the commit.

    /// An empty path is passed over.
    void addInput(const QString& path);
    /// An input that is a model's own file, or one that it names.
    void addModelFile(const QString& path);
    /// The user has asked that this input be replaced.
    void allowReplacing(const QString& path);
    /// Also spares the data files of other models in an output's folder.
    void spareDataFiles(DataLister dataFilesOf);

    /// Refuses now what writing the file would refuse later, so that no work is done in vain.
    void expect(const OutputFile& file);

    /// If `content` throws, this file is dropped and the others stay staged.
    void write(const OutputFile& file, const std::function<void(QFileDevice&)>& content);
    void write(const OutputFile& file, const QByteArray& content);
    void copy(const QString& from, const QString& to, const Progress& progress = {});
    /// A symbolic link, which replaces a file or link at `path` and does not follow it.
    void link(const QString& target, const QString& path);
    /// Made at once with those above it, and removed again unless there is a commit.
    void makeFolder(const QString& path);

    /// At every moment of the commit, the path holds the older model with its data or the new with its own. The data
    /// goes to PATH.data, or to PATH.1.data and so on if that file is another's. Needs spareDataFiles().
    /// Returns the data's path, which is empty if there is none, or nothing if the model was not accepted.
    std::optional<QString> writeModel(const OutputFile& file, const ModelContent& content,
                                      const Progress& progress = {});

    /// `afterStep` sees each state that a kill could leave.
    void commit(const std::function<void()>& afterStep = [] {});

private:
    struct State;

    std::unique_ptr<State> m_state;
};

} // namespace opscope
