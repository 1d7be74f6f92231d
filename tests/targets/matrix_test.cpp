// The opset matrix and its files, the schema dump, and the changes between schema versions.
#include "common/environment.h"
#include "common/replace_file.h"
#include "common/source_path.h"
#include "formats/known_targets.h"
#include "models.h"
#include "ops/schema/changes.h"
#include "ops/schema/dump.h"
#include "report/matrix_writers.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>
#include <QTemporaryDir>
#include <QTest>

using namespace opscope;
using namespace opscope::testing;

namespace {

/// Those of ONNX's own domain, which come first.
QStringList markdownRows(const QByteArray& markdown) {
    const QString first = QString::fromUtf8(markdown).section("## ai.onnx.ml", 0, 0);
    return first.split('\n').filter(QRegularExpression("^\\|(\\w+)\\|.*\\|\\1\\|$"));
}

const MatrixRow& rowOf(const Matrix& matrix, const std::string& op) {
    return matrix.rows.at(std::ranges::find(matrix.rows, op, &MatrixRow::op) - matrix.rows.begin());
}

} // namespace

class MatrixTest : public QObject {
    Q_OBJECT

private slots:
    void wordsARemedyAsTheProgramDoes() {
        useMeansWording([](Means means, const QString&) { return QString(means == Means::Float ? "that box" : ""); });
        const Matrix matrix = makeMatrix(findTarget(defaultTargetId));
        const auto row = std::ranges::find(matrix.rows, "QuantizeLinear", &MatrixRow::op);
        QVERIFY2(row->footnote.endsWith("or else that box."), qPrintable(row->footnote));
    }

    void rowsEqualThoseOfOnnxTensorflow() {
        SKIP_WITHOUT_SHARED();
        const QStringList theirs =
            markdownRows(fileContent(sharedPath("data/targets/onnx-tensorflow.support_status.md")));
        QCOMPARE(theirs.size(), 170);
        QCOMPARE(markdownRows(report::writeMatrix(makeMatrix(findTarget("onnx-tf@main"), 16), "md")), theirs);
    }

    void totalsLeaveOutTheUnheardOfAndTheDeprecated() {
        QCOMPARE(totalText(makeMatrix(findTarget("onnx-tf@main"), 16).total("")),
                 "156 of 170 operators are supported at opset 16, 12 of them in part.");
        const MatrixTotal total = makeMatrix(findTarget("onnx-tf@main")).total("");
        QCOMPARE(total.supported, 78);
        QCOMPARE(total.defined, 202);
        QCOMPARE(makeMatrix(findTarget("ort-cpu@1.26")).total("").opset, 26);
    }

    void cells_data() {
        QTest::addColumn<QString>("text");
        QTest::newRow("ort-cpu HardSwish 13") << "–";
        QTest::newRow("ort-cpu HardSwish 14") << "14";
        QTest::newRow("ort-cpu Constant 13") << "13";
        QTest::newRow("ort-cpu@1.26 FlexAttention 1") << "1×";
        QTest::newRow("ort-cpu LSTM 14") << "14~";
        QTest::newRow("ort-cpu@1.26 Relu 27") << "14×";
        QTest::newRow("ort-cpu Upsample 10") << "10*";
        QTest::newRow("ort-nnapi HardSwish 14") << "14×";
        QTest::newRow("ort-nnapi Softsign 18") << "1×";
        QTest::newRow("ort-webgpu ConvTranspose 21") << "11~";
        QTest::newRow("ort-webgpu ConvTranspose 22") << "22×";
        QTest::newRow("ascend-atc HardSwish 14") << "14";
        QTest::newRow("ascend-atc Abs 14") << "13×";
        QTest::newRow("daq Relu 14") << "14";
        QTest::newRow("daq Det 14") << "11×";
    }

    void cells() {
        const QStringList words = QString(QTest::currentDataTag()).split(' ');
        const Matrix matrix = makeMatrix(findTarget(words[0]), words[2].toInt() + 1);
        QTEST(cellText(rowOf(matrix, words[1].toStdString()).at(words[2].toInt())), "text");
    }

    void filesAgree() {
        Matrix matrix = makeMatrix(targetOf("{\"profile\": 1, \"name\": \"<script>\", \"extends\": \"ort-nnapi\"}"));
        markModel(matrix, documentOf("(float[2] x) => (z) {a = Erf(x) b = Erf(a) z = Sigmoid(b)}", 12));
        std::erase_if(matrix.rows, [](const MatrixRow& row) { return row.nodes.empty(); });

        const QJsonValue json = QJsonDocument::fromJson(report::writeMatrix(matrix, "json"))["domains"][0];
        QCOMPARE(json["total"].toObject(),
                 (QJsonObject{{"opset", 12}, {"supported", 1}, {"partial", 1}, {"defined", 2}}));
        QCOMPARE(json["operators"][0]["nodes"], 2);
        QCOMPARE(json["operators"][0]["cells"][11]["status"], "unsupported");
        QVERIFY(report::writeMatrix(matrix, "csv").contains("ai.onnx,Erf,12,9,unsupported,"));
        QVERIFY(
            report::writeMatrix(matrix, "md").contains("1. Sigmoid: Needs the rank of input 0 to be 1, 2, 3 or 4."));
        const QByteArray html = report::writeMatrix(matrix, "html");
        QVERIFY(html.contains("<th class=\"model\">12</th>"));
        QVERIFY(!html.contains("<script>"));
    }

    void dumpAgreesWithPython() {
        SKIP_WITHOUT_PYTHON();
        const QTemporaryDir folder;
        replaceFile(folder.filePath("schemas.json"), schemasJson());
        const ProgramRun run =
            runProgram(pythonPath(), {sourcePath("tests/targets/compare_schemas.py"), folder.filePath("schemas.json")});
        QVERIFY2(run.exitCode == 0, run.out + run.err);
        QCOMPARE(run.out.trimmed(), "639 schemas agree");
    }

    void changes_data() {
        QTest::addColumn<QString>("change");
        QTest::newRow("Squeeze 13") << "The attribute `axes` became an input.";
        QTest::newRow("Reshape 14") << "The attribute `allowzero` is new.";
        QTest::newRow("Relu 6") << "The attribute `consumed_inputs` is gone.";
        QTest::newRow("Relu 13") << "`X`, `Y` can now be bfloat16.";
        QTest::newRow("Softmax 13") << "The default of `axis` is now `-1`, not `1`.";
        QTest::newRow("Gemm 11") << "`C` is now optional.";
        QTest::newRow("Resize 11") << "`scales` moved from place 1 to 2.";
        QTest::newRow("Resize 11 ") << "The input `roi` is new.";
        QTest::newRow("BatchNormalization 14") << "The output `saved_mean` is gone.";
        QTest::newRow("Resize 19")
            << "The description of `coordinate_transformation_mode`, `keep_aspect_ratio_policy` changed.";
        QTest::newRow("Upsample 10") << "It is deprecated.";
    }

    void changes() {
        QFETCH(QString, change);
        const QStringList words = QString(QTest::currentDataTag()).split(' ');
        const QStringList changes = schemaChanges(*findSchema({}, words[0].toStdString(), words[1].toInt()));
        QVERIFY2(changes.contains(change), qPrintable(changes.join('\n')));
    }

    void aFirstVersionHasNoChanges() { QVERIFY(schemaChanges(*findSchema({}, "Relu", 1)).isEmpty()); }
};

QTEST_GUILESS_MAIN(MatrixTest)
#include "matrix_test.moc"
