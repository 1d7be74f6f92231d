#include "workspace.h"

#include "common/replace_file.h"
#include "onnx/onnx_text.h"
#include "onnx/onnx_writer.h"

#include <QDirIterator>

namespace opscope::testing {
namespace {

/// The folder `photos`, with gradients of different colours.
void writePhotos(const Workspace& workspace) {
    constexpr int side = 40;
    QDir().mkpath(workspace.path("photos"));
    for (int photo = 0; photo < 16; ++photo) {
        QByteArray pixels;
        for (int at = 0; at < side * side * 3; ++at)
            pixels += static_cast<char>(at / 3 % side + at / 3 / side + (photo + 1) * (at % 3 + 2) * 23 % 170);
        workspace.write(QString("photos/%1.ppm").arg(photo), "P6 40 40 255\n" + pixels);
    }
}

} // namespace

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
    writePhotos(*this);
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
