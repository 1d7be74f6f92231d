// The graph that Opscope takes ONNX Runtime to show its providers, against the one that ONNX Runtime writes out.
// OPSCOPE_OPTIMIZED names a folder of further models, which optimize_models.py has been run on.
#include "common/environment.h"
#include "common/replace_file.h"
#include "common/source_path.h"
#include "onnx/onnx_reader.h"
#include "onnx/onnx_text.h"
#include "onnx/onnx_writer.h"
#include "targets/profile/preparation.h"

#include <QDir>
#include <QTemporaryDir>
#include <QTest>

#include <algorithm>

using namespace opscope;
using namespace opscope::testing;

namespace {

using Census = std::map<std::string, int>;

Document documentAt(const QString& path) {
    return analyze(std::make_shared<Model>(readOnnx(path).model), {.keepSymbolicBatch = true});
}

/// The operator, with the settings that the passes change and the number of inputs where they add one.
std::string kindOf(const Node& node) {
    std::string kind = node.op;
    for (const char* name : {"perm", "pads", "count_include_pad", "transA", "transB"}) {
        const Attribute* attribute = node.attribute(name);
        if (const std::string text = attribute ? attributeText(attribute->value) : "";
            text.find_first_of("123456789") != std::string::npos)
            kind += std::string(" ") + name + '=' + text;
    }
    if (node.is("Conv") || node.is("Gemm") || node.is("Clip"))
        kind += '/' + std::to_string(std::ssize(node.inputs) - std::ranges::count(node.inputs, noId));
    return kind;
}

/// How many more nodes of each kind Opscope expects than ONNX Runtime left.
QString differencesOf(const QFileInfo& file, int release) {
    const Document document = documentAt(file.filePath());
    const Graph& working = document.working.main();
    const Preparation preparation = prepare(document, mainGraph, {.runsBasicPasses = true, .release = release},
                                            std::vector<char>(working.nodes.size()), nullptr);
    Census census;
    for (const NodeId id : preparation.own->order())
        ++census[kindOf(preparation.graph->nodes[id])];
    const Model optimized = readOnnx(file.dir().filePath(file.completeBaseName() + ".basic")).model;
    for (const Node& node : optimized.main().nodes)
        --census[kindOf(node)];
    QString text;
    for (const auto& [kind, count] : census)
        text += count == 0 ? QString() : fill(" [%1: %2]", toText(kind), count);
    return text.isEmpty() ? text : file.fileName() + text + '\n';
}

QString differencesIn(const QDir& folder, int release) {
    QString text;
    for (const QFileInfo& file : folder.entryInfoList({"*.onnx"}))
        text += differencesOf(file, release);
    return text;
}

} // namespace

class OptimizerTest : public QObject {
    Q_OBJECT

private slots:
    void thePassesLeaveWhatOnnxRuntimeLeaves() {
        SKIP_WITHOUT_PYTHON();
        const QTemporaryDir folder;
        const QStringList paragraphs =
            QString(fileContent(sourcePath("tests/targets/optimizer_patterns.txt"))).split("\n\n").mid(1);
        for (const QString& paragraph : paragraphs) {
            const QStringList head = paragraph.section('\n', 0, 0).split(' ');
            for (const QString& opset : head.mid(1)) {
                const QString text =
                    fill("<ir_version: 10, opset_import: [\"\": %1]> model %2", opset, paragraph.section('\n', 1));
                replaceFile(folder.filePath(fill("%1-%2.onnx", head[0], opset)),
                            QByteArray::fromStdString(serializeOnnx(parseOnnxText(text.toStdString()))));
            }
        }
        const ProgramRun run =
            runProgram(pythonPath(), {sourcePath("tests/targets/optimize_models.py"), folder.path()});
        QVERIFY2(run.exitCode == 0 && run.out.count('\n') == 1, run.out + run.err);
        const int release = run.out.split('.').at(1).toInt();
        QVERIFY(QDir(folder.path()).entryList({"*.basic"}).size() > 2 * paragraphs.size());
        QString differences = differencesIn(folder.path(), release);
        if (qEnvironmentVariableIsSet("OPSCOPE_OPTIMIZED"))
            differences += differencesIn(qEnvironmentVariable("OPSCOPE_OPTIMIZED"), release);
        for (const QString& line : differences.split('\n', Qt::SkipEmptyParts))
            qWarning("%s", qPrintable(line));
        QVERIFY(differences.isEmpty());
    }
};

QTEST_GUILESS_MAIN(OptimizerTest)
#include "optimizer_test.moc"
