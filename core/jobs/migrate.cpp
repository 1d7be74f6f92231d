#include "jobs/migrate.h"

#include "graph/error.h"
#include "graph/output_file.h"
#include "migrate/upgrade.h"
#include "report/formats.h"

#include <QFileInfo>

#include <algorithm>
#include <filesystem>

namespace opscope {
namespace {

namespace fs = std::filesystem;
using Mode = MigrateRequest::Mode;

fs::path pathOf(const QString& text) {
    return QFile::encodeName(text).toStdString();
}

QString textOf(const fs::path& path) {
    return QFile::decodeName(path.c_str());
}

/// Whether `path` is `outer` or lies below it, once links are followed. Neither has to exist.
bool isWithin(const fs::path& path, const fs::path& outer) {
    const fs::path way =
        fs::weakly_canonical(fs::absolute(path)).lexically_relative(fs::weakly_canonical(fs::absolute(outer)));
    return !way.empty() && *way.begin() != "..";
}

QByteArray readScript(const QString& path) {
    if (const QFileInfo info(path); info.exists() && !info.isFile())
        throw Error(Text::tr("It is not a regular file."));
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        throw Error("%1.", file.errorString());
    if (file.size() > largestScript)
        throw Error(Text::tr("It is larger than %1, the limit for a script."), bytesText(largestScript));
    QByteArray content = file.readAll();
    if (file.error() != QFile::NoError)
        throw Error("%1.", file.errorString());
    return content;
}

/// Its errors do not name the file.
ScriptUpgrade upgradeAs(const QString& path, const QString& name, const Progress& progress) {
    const QByteArray original = readScript(path);
    migrate::Upgrade upgrade = migrate::upgradeSource({original.begin(), original.end()}, name, progress);
    return {path, original, QByteArray::fromStdString(upgrade.text), std::move(upgrade.changes)};
}

report::ChangeReport reportOf(const QString& input, int scripts, int changedScripts, std::vector<Change> changes) {
    const QString summary = fill(Text::tr("Scripts read: %1. With changes: %2."), scripts, changedScripts);
    return {.title = Text::tr("Upgrade to TensorFlow 1.0"),
            .subtitle = input,
            .summary = {report::Paragraph{report::plain(summary)}},
            .facts = {{"input", input}, {"scripts", scripts}, {"changed_scripts", changedScripts}},
            .changes = std::move(changes)};
}

class FolderMigration {
public:
    FolderMigration(const MigrateRequest& request, const Progress& progress)
        : m_request(request), m_progress(progress), m_input(pathOf(request.input)), m_output(pathOf(request.output)) {}

    report::ChangeReport run() {
        std::vector<fs::path> pending;
        enter({}, pending);
        while (!pending.empty()) {
            const fs::path name = std::move(pending.back());
            pending.pop_back();
            m_progress.report(textOf(name));
            try {
                visit(name, pending);
            } catch (const Error& error) {
                leave(name, error.message());
            } catch (const fs::filesystem_error& error) {
                leave(name, fill(Text::tr("It could not be read or copied: %1."), error.code().message().c_str()));
            }
        }
        return reportOf(m_request.input, m_scripts, m_changedScripts, std::move(m_changes));
    }

private:
    void leave(const fs::path& name, const QString& why) {
        m_changes.push_back({.where = textOf(name), .rule = "file", .attention = why});
    }

    void enter(const fs::path& folder, std::vector<fs::path>& pending) const {
        const auto known = std::ssize(pending);
        for (const fs::directory_entry& entry : fs::directory_iterator(m_input / folder))
            pending.push_back(folder / entry.path().filename());
        std::sort(pending.begin() + known, pending.end(), std::greater());
        if (m_request.mode == Mode::Copy)
            fs::create_directories(m_output / folder);
    }

    /// Links are copied as links and never followed, so the walk stays inside the folder and ends.
    void visit(const fs::path& name, std::vector<fs::path>& pending) {
        const fs::file_status status = fs::symlink_status(m_input / name);
        // A link that is in the output already might lead back into the input.
        if (m_request.mode == Mode::Copy && fs::is_symlink(m_output / name))
            fs::remove(m_output / name);
        if (fs::is_directory(status))
            enter(name, pending);
        else if (fs::is_regular_file(status) && isScriptPath(textOf(name)))
            upgrade(name);
        else if (fs::is_regular_file(status) || fs::is_symlink(status))
            copy(name);
        else if (m_request.mode == Mode::Copy)
            throw Error(Text::tr("It is not a regular file, and was not copied."));
    }

    void upgrade(const fs::path& name) {
        ScriptUpgrade script;
        try {
            script = upgradeAs(textOf(m_input / name), textOf(name), m_progress);
        } catch (const Error& error) {
            leave(name, fill(Text::tr("Not upgraded. %1"), error.message()));
            copy(name);
            return;
        }
        const bool isChanged = script.upgraded != script.original;
        if (!isChanged)
            copy(name);
        else if (m_request.mode != Mode::DryRun)
            saveScript(script, textOf((m_request.mode == Mode::Copy ? m_output : m_input) / name));
        ++m_scripts;
        m_changedScripts += isChanged ? 1 : 0;
        std::ranges::move(script.changes, std::back_inserter(m_changes));
    }

    void copy(const fs::path& name) const {
        if (m_request.mode != Mode::Copy)
            return;
        fs::remove(m_output / name);
        fs::copy(m_input / name, m_output / name, fs::copy_options::copy_symlinks);
    }

    const MigrateRequest& m_request;
    const Progress& m_progress;
    fs::path m_input;
    fs::path m_output;
    int m_scripts = 0;
    int m_changedScripts = 0;
    std::vector<Change> m_changes;
};

void requireSafePaths(const MigrateRequest& request) {
    const fs::path input = pathOf(request.input);
    const fs::path output = pathOf(request.output);
    if (request.mode == Mode::Copy && (isWithin(output, input) || isWithin(input, output)))
        throw Error(Text::tr("Cannot write %1: it overlaps the input. Choose another place, or give --in-place."),
                    request.output);
    if (request.reportPath.isEmpty())
        return;
    report::formatOfPath(request.reportPath, report::changeFormats());
    const fs::path reportPath = pathOf(request.reportPath);
    if (fs::exists(reportPath) && isWithin(reportPath, input))
        throw Error(Text::tr("Cannot write %1: it is a file of the input."), request.reportPath);
    if (request.mode == Mode::Copy && isWithin(output, reportPath))
        throw Error(Text::tr("Cannot write both the result and the report to %1."), request.reportPath);
}

report::ChangeReport migrateFile(const MigrateRequest& request, const Progress& progress) {
    const ScriptUpgrade script = upgradeScript(request.input, progress);
    if (request.mode == Mode::Copy)
        saveScript(script, request.output);
    else if (request.mode == Mode::InPlace && script.upgraded != script.original)
        saveScript(script, request.input);
    return scriptReport(script);
}

} // namespace

bool isScriptPath(const QString& path) {
    return path.endsWith(".py", Qt::CaseInsensitive) || path.endsWith(".pyw", Qt::CaseInsensitive);
}

ScriptUpgrade upgradeScript(const QString& path, const Progress& progress) {
    try {
        return upgradeAs(path, QFileInfo(path).fileName(), progress);
    } catch (const Error& error) {
        throw Error(Text::tr("Cannot upgrade %1: %2"), path, error.message());
    }
}

void saveScript(const ScriptUpgrade& upgrade, const QString& path) {
    replaceFile(path, upgrade.upgraded);
    if (QFileInfo::exists(upgrade.path))
        QFile::setPermissions(path, QFile::permissions(upgrade.path) | QFile::WriteOwner);
}

report::ChangeReport scriptReport(const ScriptUpgrade& upgrade) {
    return reportOf(upgrade.path, 1, upgrade.upgraded != upgrade.original ? 1 : 0, upgrade.changes);
}

report::ChangeReport migrateScripts(const MigrateRequest& request, const Progress& progress) {
    try {
        requireSafePaths(request);
        report::ChangeReport result = QFileInfo(request.input).isDir() ? FolderMigration(request, progress).run()
                                                                       : migrateFile(request, progress);
        if (!request.reportPath.isEmpty())
            report::saveChangeReport(result, request.reportPath, {});
        return result;
    } catch (const fs::filesystem_error& error) {
        throw Error(Text::tr("Cannot use %1: %2."), error.path1().empty() ? request.input : textOf(error.path1()),
                    error.code().message().c_str());
    }
}

} // namespace opscope
