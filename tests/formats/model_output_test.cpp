// Replacing a model and its data file leaves a whole model at every step.
#include "common/environment.h"
#include "formats/onnx_files.h"
#include "onnx/data_files.h"

#include <QDir>
#include <QTest>

using namespace opscope;
using namespace opscope::testing;

namespace {

/// Applies `op` to its input and a weight that is large enough for a data file.
Model modelOf(const std::string& op, float weight) {
    Model model = textModel("g (float[2000] x, float[2000] w) => (float[2000] y) { y = " + op + "(x, w) }");
    Graph& graph = model.main();
    graph.values[graph.inputs.back()].constant = Tensor::splat(weight, {2000});
    graph.inputs.pop_back();
    return model;
}

} // namespace

class ModelOutputTest : public QObject {
    Q_OBJECT

    const Model m_older = modelOf("Add", 1);
    const Model m_newer = modelOf("Mul", 2);
    std::optional<QTemporaryDir> m_folder;

    QString path() const { return m_folder->filePath("模型.onnx"); }
    QStringList entries() const {
        return QDir(m_folder->path()).entryList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot);
    }

    /// The operator and the weight that a reader finds.
    QString state() const {
        if (!QFile::exists(path()))
            return "none";
        const Model model = readModel(path()).model;
        const Node& node = model.main().nodes.front();
        return toText(node.op) + ' ' + QString::number(model.main().values[node.inputs[1]].constant->floats().back());
    }

    OutputTransaction staged() const {
        OutputTransaction output;
        output.spareDataFiles(dataFilesOf);
        output.writeModel({path(), "onnx"}, onnxContent(m_newer, {.externalData = true}));
        return output;
    }

    /// Also throws if a state needs a file of the staging folder, which the next run would remove.
    QStringList statesOfACommit() const {
        OutputTransaction output = staged();
        QStringList states = {state()};
        output.commit([&] {
            states << state();
            for (const QString& data : dataFilesOf(path())) {
                if (QFileInfo(data).path() != m_folder->path())
                    throw Error("%1", data);
            }
        });
        return states;
    }

private slots:
    void init() { m_folder.emplace(); }

    void aNewModelAppearsAfterItsData() {
        QCOMPARE(statesOfACommit(), (QStringList{"none", "none", "Mul 2"}));
        QCOMPARE(entries(), (QStringList{"模型.onnx", "模型.onnx.data"}));
    }

    void anOlderModelNeverGetsTheNewWeights() {
        writeOnnx(m_older, path(), {.externalData = true});
        QCOMPARE(statesOfACommit(), (QStringList{"Add 1", "Add 1"} + QStringList(5, "Mul 2")));
        QCOMPARE(entries(), (QStringList{"模型.onnx", "模型.onnx.data"}));
    }

    void withoutACommitNothingChanges() {
        writeOnnx(m_older, path(), {.externalData = true});
        staged();
        QCOMPARE(state(), "Add 1");
        QCOMPARE(entries(), (QStringList{"模型.onnx", "模型.onnx.data"}));
    }

    void theDataIsTakenBackIfItsModelCannotFollow() {
        OutputTransaction output = staged();
        QVERIFY(QDir().mkdir(path()));
        QVERIFY_THROWS_EXCEPTION(Error, output.commit());
        QCOMPARE(entries(), QStringList{"模型.onnx"});
    }

    void aNameThatAnotherModelWaitsForIsNotTaken() {
        writeOnnx(m_older, path(), {.externalData = true});
        QVERIFY(QFile::rename(path(), m_folder->filePath("old.onnx")) && QFile::remove(path() + ".data"));
        staged().commit();
        QCOMPARE(entries(), (QStringList{"old.onnx", "模型.onnx", "模型.onnx.1.data"}));
    }
};

QTEST_GUILESS_MAIN(ModelOutputTest)
#include "model_output_test.moc"
