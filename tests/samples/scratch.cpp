#include "scratch.h"

#include "common/environment.h"
#include "common/replace_file.h"
#include "jobs/open.h"
#include "onnx/onnx_text.h"
#include "onnx/onnx_writer.h"

#include <QDir>

namespace opscope::testing {

QString Scratch::path(const QString& name) const {
    QDir().mkpath(QFileInfo(m_folder.filePath(name)).path());
    return m_folder.filePath(name);
}

std::shared_ptr<const Document> Scratch::model(const QString& graph, const ModelOptions& options) const {
    const QString file = path(fill("model%1.onnx", m_models++));
    const QString text = R"(<ir_version: 8, opset_import: ["" : 17, "local" : 1]> )" + graph;
    replaceFile(file, QByteArray::fromStdString(serializeOnnx(parseOnnxText(text.toStdString()))));
    return openDocument(file, options);
}

std::shared_ptr<const Document> Scratch::identity(const QString& type) const {
    return model(fill("g (%1 x) => (%1 y) { y = Identity(x) }", type));
}

void Scratch::python(const QString& script) const {
    const ProgramRun run = runProgram(
        pythonPath(), {"-c", "import os, sys, numpy as np\nos.chdir(sys.argv[1])\n" + script, m_folder.path()});
    if (run.exitCode != 0)
        throw std::runtime_error(run.err.toStdString());
}

} // namespace opscope::testing
