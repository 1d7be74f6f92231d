#include "jobs/migrate.h"

#include "base/error.h"
#include "jobs/outputs.h"
#include "migrate/notebook.h"
#include "report/formats.h"

#include <QBuffer>
#include <QFileInfo>

#include <algorithm>
#include <filesystem>

namespace opscope {
namespace {

namespace fs = std::filesystem;
using Mode = MigrateRequest::Mode;

fs::path fsPathOf(const QString& text) {
    return QFile::encodeName(text).toStdString();
}

QString fsText(const fs::path& path) {
    return QFile::decodeName(path.c_str());
}

/// Whether `path` is `outer` or lies below it, by their names alone.
bool isNamedWithin(const fs::path& path, const fs::path& outer) {
    const fs::path way = path.lexically_relative(outer);
    return !way.empty() && *way.begin() != "..";
}

/// The same once links are followed. Neither has to exist.
bool isWithin(const fs::path& path, const fs::path& outer) {
    return isNamedWithin(fs::weakly_canonical(fs::absolute(path)), fs::weakly_canonical(fs::absolute(outer)));
}

bool isNotebookPath(const QString& path) {
    return path.endsWith(".ipynb", Qt::CaseInsensitive);
}

QByteArray readScript(const QString& path) {
    if (const QFileInfo info(path); info.exists() && !info.isFile())
        throw Error(Text::tr("It is not a regular file."));
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        throw Error("%1.", file.errorString());
    if (const int64_t largest = isNotebookPath(path) ? largestNotebook : largestScript; file.size() > largest)
        throw Error(Text::tr("It is larger than %1, the limit for a script."), bytesText(largest));
    QByteArray content = file.readAll();
    if (file.error() != QFile::NoError)
        throw Error("%1.", file.errorString());
    return content;
}

/// Its errors do not name the file.
ScriptUpgrade upgradeAs(const QString& path, const QString& name, const Progress& progress) {
    ScriptUpgrade script{.path = path, .original = readScript(path)};
    const std::string_view source(script.original.constData(), script.original.size());
    // Under another ending, a notebook would pass for a script that is one dictionary.
    script.isNotebook = isNotebookPath(path) || (source.starts_with('{') && script.original.contains("\"nbformat\""));
    migrate::Upgrade upgrade;
    if (script.isNotebook) {
        migrate::NotebookUpgrade notebook = migrate::upgradeNotebook(source, name, largestScript, progress);
        upgrade = std::move(notebook.file);
        script.codeBefore = QByteArray::fromStdString(notebook.codeBefore);
        script.codeAfter = QByteArray::fromStdString(notebook.codeAfter);
        script.places = notebook.places;
    } else {
        upgrade = migrate::upgradeSource(source, name, progress);
        script.codeBefore = script.original;
        script.codeAfter = QByteArray::fromStdString(upgrade.text);
    }
    script.upgraded = QByteArray::fromStdString(upgrade.text);
    script.changes = std::move(upgrade.changes);
    return script;
}

OutputFile scriptOutput(const ScriptUpgrade& script, const QString& path) {
    return {.path = path, .format = script.isNotebook ? "ipynb" : "py", .modeFrom = script.path};
}

/// Whether the file has just what `content`, which is open, has left to read.
bool fileHolds(const QString& path, QIODevice& content, const Progress& progress) {
    constexpr qint64 pieceBytes = 1 << 20;
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly) || file.size() != content.size())
        return false;
    while (!file.atEnd()) {
        progress.throwIfCancelled();
        const QByteArray piece = file.read(pieceBytes);
        if (piece.isEmpty() || piece != content.read(piece.size()))
            return false;
    }
    return true;
}

/// Stages the results, and spares what is at their places already: it may have been edited since an earlier run.
class MigrationResults {
public:
    MigrationResults(const MigrateRequest& request, OutputTransaction& output, const Progress& progress)
        : m_request(request), m_output(output), m_progress(progress) {}

    void addScript(const ScriptUpgrade& script, const OutputFile& file) {
        QBuffer content;
        content.setData(script.upgraded);
        content.open(QIODevice::ReadOnly);
        if (m_request.mode == Mode::Copy && isToBeWritten(file.path, content)) {
            m_output.write(file, script.upgraded);
        } else if (m_request.mode == Mode::InPlace && script.upgraded != script.original) {
            m_output.allowReplacing(script.path);
            m_output.write({script.path}, script.upgraded);
        }
    }

    /// `from` is open.
    void addCopy(QFile& from, const QString& to) {
        if (isToBeWritten(to, from))
            m_output.copy(from.fileName(), to, m_progress);
    }

    void addLink(const fs::path& target, const fs::path& path) {
        if (fs::is_symlink(path) && fs::read_symlink(path) == target)
            return;
        if (fs::exists(fs::symlink_status(path)))
            requireLeave(fsText(path));
        m_output.link(fsText(target), fsText(path));
    }

private:
    bool isToBeWritten(const QString& path, QIODevice& content) const {
        const QFileInfo present(path);
        if (!present.isFile() || present.size() == 0)
            return true;
        if (fileHolds(path, content, m_progress))
            return false;
        requireLeave(path);
        return true;
    }

    void requireLeave(const QString& path) const {
        if (!m_request.overwrites)
            throw Error(Text::tr("Cannot write %1: it exists with other content, and may have been edited. Choose "
                                 "another place, or give --overwrite."),
                        path);
    }

    const MigrateRequest& m_request;
    OutputTransaction& m_output;
    const Progress& m_progress;
};

void requireApart(const fs::path& input, const fs::path& output) {
    if (isWithin(output, input) || isWithin(input, output))
        throw Error(Text::tr("Cannot write %1: it overlaps the input. Choose another place, or give --in-place."),
                    fsText(output));
}

report::ChangeReport upgradeReport(const QString& input, int scripts, int changedScripts, std::vector<Change> changes) {
    const QString summary = fill(Text::tr("Scripts read: %1. With changes: %2."), scripts, changedScripts);
    return {.title = Text::tr("Upgrade to TensorFlow 1.0"),
            .subtitle = input,
            .summary = {report::Paragraph{report::plain(summary)}},
            .facts = {{"input", input}, {"scripts", scripts}, {"changed_scripts", changedScripts}},
            .changes = std::move(changes)};
}

/// What cannot be read is left to a person. What cannot be written ends the run.
class FolderMigration {
public:
    FolderMigration(const MigrateRequest& request, OutputTransaction& transaction, const Progress& progress)
        : m_request(request), m_transaction(transaction), m_results(request, transaction, progress),
          m_progress(progress), m_input(fsPathOf(request.input)), m_output(fsPathOf(request.output)) {}

    report::ChangeReport run() {
        enter({});
        while (!m_pending.empty()) {
            const fs::path name = std::move(m_pending.back());
            m_pending.pop_back();
            m_progress.report(fsText(name));
            try {
                visit(name);
            } catch (const fs::filesystem_error& error) {
                if (!isNamedWithin(error.path1(), m_input))
                    throw;
                leaveUnread(name, toText(error.code().message()));
            }
        }
        return upgradeReport(m_request.input, m_scripts, m_changedScripts, std::move(m_changes));
    }

private:
    void leave(const fs::path& name, const QString& why) {
        m_changes.push_back({.where = fsText(name), .rule = "file", .attention = why});
    }

    void leaveUnread(const fs::path& name, const QString& cause) {
        leave(name, fill(Text::tr("It could not be read or copied: %1."), cause));
    }

    void enter(const fs::path& folder) {
        const auto known = std::ssize(m_pending);
        for (const fs::directory_entry& entry : fs::directory_iterator(m_input / folder))
            m_pending.push_back(folder / entry.path().filename());
        std::sort(m_pending.begin() + known, m_pending.end(), std::greater());
        if (m_request.mode != Mode::Copy)
            return;
        // A link that is in the output already might lead back into the input.
        requireApart(m_input, m_output / folder);
        m_transaction.makeFolder(fsText(m_output / folder));
    }

    /// Links are copied as links and never followed, so the walk stays inside the folder and ends.
    void visit(const fs::path& name) {
        const fs::file_status status = fs::symlink_status(m_input / name);
        if (fs::is_directory(status)) {
            enter(name);
        } else if (fs::is_regular_file(status)) {
            m_transaction.addInput(fsText(m_input / name));
            if (!isScriptPath(fsText(name)) || !upgrade(name))
                copy(name);
        } else if (m_request.mode == Mode::Copy && fs::is_symlink(status)) {
            m_results.addLink(fs::read_symlink(m_input / name), m_output / name);
        } else if (m_request.mode == Mode::Copy) {
            leave(name, Text::tr("It is not a regular file, and was not copied."));
        }
    }

    bool upgrade(const fs::path& name) {
        ScriptUpgrade script;
        try {
            script = upgradeAs(fsText(m_input / name), fsText(name), m_progress);
        } catch (const Error& error) {
            leave(name, fill(Text::tr("Not upgraded. %1"), error.message()));
            return false;
        }
        m_results.addScript(script, {.path = fsText(m_output / name), .modeFrom = script.path});
        ++m_scripts;
        m_changedScripts += script.upgraded != script.original ? 1 : 0;
        std::ranges::move(script.changes, std::back_inserter(m_changes));
        return true;
    }

    void copy(const fs::path& name) {
        if (m_request.mode != Mode::Copy)
            return;
        if (QFile file(fsText(m_input / name)); file.open(QIODevice::ReadOnly))
            m_results.addCopy(file, fsText(m_output / name));
        else
            leaveUnread(name, file.errorString());
    }

    const MigrateRequest& m_request;
    OutputTransaction& m_transaction;
    MigrationResults m_results;
    const Progress& m_progress;
    fs::path m_input;
    fs::path m_output;
    std::vector<fs::path> m_pending;
    int m_scripts = 0;
    int m_changedScripts = 0;
    std::vector<Change> m_changes;
};

void requireSafePaths(const MigrateRequest& request) {
    const fs::path input = fsPathOf(request.input);
    const fs::path output = fsPathOf(request.output);
    if (request.mode == Mode::Copy)
        requireApart(input, output);
    if (request.reportPath.isEmpty())
        return;
    // Under --in-place, the transaction would let the report replace a script.
    const fs::path reportPath = fsPathOf(request.reportPath);
    if (fs::exists(reportPath) && isWithin(reportPath, input))
        throw Error(Text::tr("Cannot write %1: it is a file of the input."), request.reportPath);
    if (request.mode == Mode::Copy && isWithin(output, reportPath))
        throw Error(Text::tr("Cannot write both the result and the report to %1."), request.reportPath);
}

report::ChangeReport migrateFile(const MigrateRequest& request, OutputTransaction& output, const Progress& progress) {
    output.addInput(request.input);
    const ScriptUpgrade script = upgradeScript(request.input, progress);
    // First, so that --overwrite is not suggested for a file that it would not replace either.
    if (request.mode == Mode::Copy)
        output.expect(scriptOutput(script, request.output));
    MigrationResults(request, output, progress).addScript(script, scriptOutput(script, request.output));
    return scriptReport(script);
}

} // namespace

bool isScriptPath(const QString& path) {
    return path.endsWith(".py", Qt::CaseInsensitive) || path.endsWith(".pyw", Qt::CaseInsensitive) ||
           isNotebookPath(path);
}

ScriptUpgrade upgradeScript(const QString& path, const Progress& progress) {
    try {
        return upgradeAs(path, QFileInfo(path).fileName(), progress);
    } catch (const Error& error) {
        throw Error(Text::tr("Cannot upgrade %1: %2"), path, error.message());
    }
}

void saveScript(const ScriptUpgrade& upgrade, const QString& path) {
    if (const QFileInfo own(upgrade.path);
        own.exists() && own == QFileInfo(path) && readScript(path) != upgrade.original)
        throw Error(Text::tr("Cannot write %1: it has changed since it was opened. Open it again."), path);
    OutputTransaction output = beginOutput();
    output.write(scriptOutput(upgrade, path), upgrade.upgraded);
    output.commit();
}

report::ChangeReport scriptReport(const ScriptUpgrade& upgrade) {
    return upgradeReport(upgrade.path, 1, upgrade.upgraded != upgrade.original ? 1 : 0, upgrade.changes);
}

report::ChangeReport migrateScripts(const MigrateRequest& request, const Progress& progress) {
    try {
        requireSafePaths(request);
        const bool isFolder = QFileInfo(request.input).isDir();
        // The models in a copied folder are replaced together with their data files, which need not be spared.
        OutputTransaction output = isFolder ? OutputTransaction() : beginOutput();
        OutputFile reportFile{request.reportPath};
        if (!reportFile.path.isEmpty())
            reportFile.format = report::formatOfPath(reportFile.path, report::resultFormats());
        report::ChangeReport result =
            isFolder ? FolderMigration(request, output, progress).run() : migrateFile(request, output, progress);
        if (!reportFile.path.isEmpty())
            output.write(reportFile, report::writeChangeReport(result, reportFile.format));
        output.commit();
        return result;
    } catch (const fs::filesystem_error& error) {
        throw Error(Text::tr("Cannot use %1: %2."), error.path1().empty() ? request.input : fsText(error.path1()),
                    error.code().message().c_str());
    }
}

} // namespace opscope
