// Replacing a model and its data file leaves a whole model at every step.
#include "common/environment.h"
#include "formats/onnx_files.h"
#include "jobs/staged_model.h"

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

class StagedModelTest : public QObject {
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

    QStringList statesOfACommit() const {
        StagedModel staged(m_newer, path(), {.externalData = true});
        QStringList states = {state()};
        staged.commit([&] { states << state(); });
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
        QCOMPARE(statesOfACommit(), (QStringList{"Add 1", "Mul 2", "Mul 2", "Mul 2"}));
        QCOMPARE(entries(), (QStringList{"模型.onnx", "模型.onnx.data"}));
        QCOMPARE(state(), "Mul 2");
    }

    void theOlderModelReturnsIfItsDataCannotBeReplaced() {
        writeOnnx(m_older, path());
        const QByteArray older = fileContent(path());
        QVERIFY(QDir().mkdir(path() + ".data"));
        QVERIFY_THROWS_EXCEPTION(Error, statesOfACommit());
        QCOMPARE(fileContent(path()), older);
        QCOMPARE(entries(), (QStringList{"模型.onnx", "模型.onnx.data"}));
    }
};

QTEST_GUILESS_MAIN(StagedModelTest)
#include "staged_model_test.moc"
