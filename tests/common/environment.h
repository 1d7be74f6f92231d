// What tests use outside themselves: the built programs, the shared data and tools, and Python.
#pragma once

#include <QByteArray>
#include <QStringList>

/// Skips the test, visibly, where the shared folder is absent, as on a bare clone.
#define SKIP_WITHOUT_SHARED()                                                                                          \
    if (opscope::testing::sharedPath().isEmpty())                                                                      \
    QSKIP("the shared folder is not there; set OPSCOPE_SHARED")

/// Likewise for the Python environment that `./dev test` installs.
#define SKIP_WITHOUT_PYTHON()                                                                                          \
    if (opscope::testing::pythonPath().isEmpty())                                                                      \
    QSKIP("there is no Python with onnx and onnxruntime; set OPSCOPE_PYTHON")

namespace opscope::testing {

/// A path below the shared folder, or empty if there is no such folder.
QString sharedPath(const QString& below = {});
/// Empty if there is none.
QString pythonPath();
/// The path of a built program, such as "opscope-cli".
QString programPath(const QString& name);

struct ProgramRun {
    int exitCode = -1; ///< -1 if it did not start or was killed.
    QByteArray out;
    QByteArray err;
};

ProgramRun runProgram(const QString& path, const QStringList& arguments);

/// Empty if the file cannot be read.
QByteArray fileContent(const QString& path);

} // namespace opscope::testing
