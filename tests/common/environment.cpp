#include "common/environment.h"

#include "base/platform.h"

#include <QDir>
#include <QFileInfo>
#include <QProcess>

namespace opscope::testing {
namespace {

QString existingPathIn(const char* variable) {
    const QString path = qEnvironmentVariable(variable);
    return QFileInfo::exists(path) ? path : QString();
}

} // namespace

QString sharedPath(const QString& below) {
    const QString root = existingPathIn("OPSCOPE_SHARED");
    return root.isEmpty() ? root : QDir(root).filePath(below);
}

QString pythonPath() {
    return existingPathIn("OPSCOPE_PYTHON");
}

QString programPath(const QString& name) {
    return QDir::cleanPath(programFolder() + "/../bin/" + name);
}

ProgramRun runProgram(const QString& path, const QStringList& arguments) {
    QProcess process;
    process.start(path, arguments);
    const bool ended = process.waitForFinished(-1) && process.exitStatus() == QProcess::NormalExit;
    return {ended ? process.exitCode() : -1, process.readAllStandardOutput(), process.readAllStandardError()};
}

QByteArray fileContent(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

} // namespace opscope::testing
