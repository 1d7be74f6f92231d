#include "workspace.h"

#include "common/replace_file.h"
#include "onnx/onnx_text.h"
#include "onnx/onnx_writer.h"

#include <QDirIterator>

namespace opscope::testing {

Workspace::Workspace() {
    const QDir examples(sourcePath("tests/app/examples"));
    for (QDirIterator files(examples.path(), QDir::Files, QDirIterator::Subdirectories); files.hasNext();) {
        const QString name = examples.relativeFilePath(files.next());
        QDir().mkpath(QFileInfo(path(name)).path());
        if (name.endsWith(".onnxtxt"))
            writeModel(name.chopped(3), fileContent(files.filePath()));
        else
            write(name, fileContent(files.filePath()));
    }
}

void Workspace::write(const QString& name, const QByteArray& content) const {
    replaceFile(path(name), content);
}

void Workspace::writeModel(const QString& name, const QByteArray& text) const {
    writeOnnx(parseOnnxText(text.toStdString()), path(name));
}

void Workspace::start(QProcess& process, const QString& command) const {
    QProcessEnvironment environment;
    environment.insert("PATH", programPath("") + ":/usr/bin:/bin");
    process.setProcessEnvironment(environment);
    process.setWorkingDirectory(m_folder.path());
    process.start("/bin/sh", {"-c", command});
}

ProgramRun Workspace::run(const QString& command) const {
    QProcess process;
    start(process, command);
    const bool ended = process.waitForFinished(-1) && process.exitStatus() == QProcess::NormalExit;
    return {ended ? process.exitCode() : -1, process.readAllStandardOutput(), process.readAllStandardError()};
}

} // namespace opscope::testing
