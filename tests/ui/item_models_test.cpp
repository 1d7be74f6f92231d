#include "base/error.h"
#include "formats/known_targets.h"
#include "onnx/onnx_text.h"
#include "targets/cost_shares.h"
#include "ui/inspector/tensor_values_model.h"
#include "ui/nodes/nodes_model.h"
#include "ui/problems/problems_model.h"
#include "window_driver.h"

#include <QAbstractItemModelTester>
#include <QSignalSpy>

#include <numeric>

using namespace opscope;
using namespace opscope::testing;

namespace {

struct Judged {
    std::shared_ptr<const Document> document;
    std::shared_ptr<const Assessment> assessment;

    explicit Judged(const std::string& graph)
        : document(std::make_shared<Document>(
              analyze(std::make_shared<Model>(parseOnnxText("<ir_version: 8, opset_import: [\"\" : 17]>" + graph))))),
          assessment(std::make_shared<Assessment>(assess(*document, findTarget(defaultTargetId)))) {}
};

const char* const layeredModel = R"(layered (float[batch, 2] x) => (float y)
    <float[2, 4] wide = {1, 2, 3, 4, 5, 6, 7, 8}, float[4, 1] narrow = {1, 2, 3, 4}> {
    ["layer10"] a = MatMul (x, wide)
    ["Layer2"] b = Gemm (a, narrow)
    ["layer1"] y = Det (b)
})";

QString names(const NodesModel& model) {
    QStringList texts;
    for (int row = 0; row < model.rowCount(); ++row)
        texts << model.index(row, static_cast<int>(NodesModel::Column::Name)).data().toString();
    return texts.join(' ');
}

} // namespace

class ItemModelsTest : public QObject {
    Q_OBJECT

private slots:
    void problemsGroupNodesByCause() {
        ProblemsModel model;
        const QAbstractItemModelTester tester(&model);
        const Judged refused(refusedModel);
        model.setModel(refused.document, refused.assessment);
        const QModelIndex cause = model.index(0, 0);
        QCOMPARE(cause.data(ProblemsModel::ReasonRole).toString(), refused.assessment->findings.at(0).verdict.reason);
        QCOMPARE(model.rowCount(cause), 2);
        QCOMPARE(model.indexOf({mainGraph, 2}), model.index(1, 0, cause));
        QVERIFY(!model.indexOf({mainGraph, 0}).isValid());

        model.setModel(Judged(layeredModel).document, nullptr);
        QVERIFY(model.index(model.rowCount() - 1, 0).data(ProblemsModel::ReasonRole).toString().contains("taken as 1"));
    }

    void nodesAreSortedAndFiltered_data() {
        using enum NodesModel::Column;
        QTest::addColumn<NodesModel::Column>("column");
        QTest::addColumn<Qt::SortOrder>("order");
        QTest::addColumn<QString>("filter");
        QTest::addColumn<QString>("expected");
        QTest::newRow("file's order") << Index << Qt::AscendingOrder << "" << "layer10 Layer2 layer1";
        QTest::newRow("numbers in names") << Name << Qt::AscendingOrder << "" << "layer1 Layer2 layer10";
        QTest::newRow("worst first") << Verdict << Qt::AscendingOrder << "" << "layer1 layer10 Layer2";
        QTest::newRow("cheapest first") << Macs << Qt::AscendingOrder << "" << "layer1 Layer2 layer10";
        QTest::newRow("both") << Index << Qt::DescendingOrder << "op:gemm|det" << "layer1 Layer2";
    }

    void nodesAreSortedAndFiltered() {
        QFETCH(NodesModel::Column, column);
        QFETCH(Qt::SortOrder, order);
        QFETCH(QString, filter);
        QFETCH(QString, expected);
        NodesModel model;
        const QAbstractItemModelTester tester(&model);
        const Judged layered(layeredModel);
        model.setModel(layered.document, layered.assessment);
        model.sort(static_cast<int>(column), order);
        model.setFilter(filter);
        EVENTUALLY(model.rowCount() > 0);
        QCOMPARE(names(model), expected);

        QSignalSpy failed(&model, &NodesModel::failed);
        model.setFilter("(unclosed");
        EVENTUALLY(failed.size() == 1 && model.rowCount() == 0);
    }

    void valuesArePaged() {
        TensorValuesModel model;
        const QAbstractItemModelTester tester(&model);
        std::vector<int64_t> numbers(5 * 300 * 3);
        std::iota(numbers.begin(), numbers.end(), 0);
        model.setTensor(Tensor::fromInts({5, 300, 3}, numbers));
        QCOMPARE(model.pageCount(), 2);
        model.showPage(1);
        EVENTUALLY(model.rowCount() == 500);
        QCOMPARE(model.index(1, 2).data().toString(), "3005");
        QCOMPARE(model.headerData(1, Qt::Vertical, Qt::DisplayRole).toString(), "[3, 101, :]");

        model.setTensor(Tensor::splat(0.25F, {4'000'000, 1'000'000}));
        model.showPage(model.pageCount() - 1);
        EVENTUALLY(model.rowCount() == 1000);
        QCOMPARE(model.headerData(999, Qt::Vertical, Qt::DisplayRole).toString(), "[3999999, 999999]");
        QCOMPARE(model.index(999, 0).data().toString(), "0.25");
    }

    void costsAreSharedOut() {
        const Judged layered(layeredModel);
        const auto byOperator = costByOperator(*layered.document, *layered.assessment, &Cost::macs, 5);
        QCOMPARE(byOperator.size(), 2U);
        QCOMPARE(byOperator[0].label, "MatMul");
        QCOMPARE(byOperator[0].byStatus[static_cast<size_t>(Status::Supported)], 8);
        QCOMPARE(costByOperator(*layered.document, *layered.assessment, &Cost::macs, 1).at(0).total, 12);

        const auto stretches = costAlongGraph(*layered.document, *layered.assessment, &Cost::activationBytes, 2);
        QCOMPARE(stretches.at(0).total, 20);
        QCOMPARE(stretches.at(1).byStatus[static_cast<size_t>(Status::Unsupported)], 4);
    }

    void sizesAreReadAsPeopleTypeThem() {
        for (const char* text : {"1,3,8", " 1, 3, 8, ", "1x3x8", "1 X 3 × 8", "[1, 3, 8]", "(1，3，8)", "1\t3 8"})
            QCOMPARE(parseSizes(text, "x"), Dims({1, 3, 8}));
        QCOMPARE(parseSizes("[]", "x"), Dims());
        for (const char* text : {"", "1, height", "1, 0", "-1, 3", "1.5", "1, x, 3", "99999999999999999999"})
            QVERIFY_THROWS_EXCEPTION(Error, parseSizes(text, "x"));
    }
};

QTEST_MAIN(ItemModelsTest)
#include "item_models_test.moc"
