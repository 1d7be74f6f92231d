// A scratch folder with the example files, in which a test runs the programs as a user would.
#pragma once

#include "common/environment.h"
#include "common/source_path.h"

#include <QProcess>
#include <QTemporaryDir>

namespace opscope::testing {

class Workspace {
public:
    /// Copies tests/app/examples, where each NAME.onnxtxt becomes NAME.onnx.
    Workspace();

    QString path(const QString& name) const { return m_folder.filePath(name); }
    void write(const QString& name, const QByteArray& content) const;
    /// From ONNX's text syntax.
    void writeModel(const QString& name, const QByteArray& text) const;

    /// Starts a shell command here. The programs are on its PATH, and it has no other environment variable.
    void start(QProcess& process, const QString& command) const;
    ProgramRun run(const QString& command) const;

private:
    QTemporaryDir m_folder;
};

} // namespace opscope::testing
