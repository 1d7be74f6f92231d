// What a format can rely on: a made-up exporter goes through converting, reports and the matrix like any other.
#include "base/data_file.h"
#include "base/text.h"
#include "formats/formats.h"
#include "jobs/convert.h"
#include "jobs/convert_file.h"
#include "models.h"
#include "report/conversion_report.h"
#include "targets/matrix.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <QTemporaryDir>
#include <QTest>

#include <set>

using namespace opscope;
using namespace opscope::testing;

namespace {

/// Its file is the name of the model's first operator, which must be Relu to run and Relu or Abs to load.
Target toyTarget() {
    const auto lower = [](const Document& document, const ExportOptions& options, const Progress&) {
        LoweredModel lowered{{NodeTable<Verdict>(document.working)},
                             {.layers = 1, .requirement = "needs a toy", .facts = {{"wheels", 4}}}};
        if (!options.contains("refuse"))
            lowered.write = [op = document.working.main().nodes[0].op](QFileDevice& file, const Progress&) {
                const int64_t bytes = file.write(op.c_str());
                file.flush();
                return bytes;
            };
        return lowered;
    };
    const auto read = [](const std::shared_ptr<const DataFile>& file) {
        std::string op(file->size(), ' ');
        file->read(0, op);
        using enum Verification::Outcome;
        return ExportedFile{.faults = op == "Relu" || op == "Abs" ? QStringList() : QStringList("It is no toy."),
                            .verify = [op](const auto&...) { return Verification{op == "Relu" ? Checked : Mismatch}; }};
    };
    const auto supportOf = [](std::string_view op) {
        return op == "Relu" ? std::optional(LoweringSupport()) : std::nullopt;
    };
    return {.id = "toy", .exporter = std::make_shared<const Exporter>(Exporter{"toy", lower, read, supportOf})};
}

Document modelOf(const char* op) {
    return documentOf(fill("(float[2] x) => (float[2] y) { y = %1(x) }", op));
}

} // namespace

class FormatsTest : public QObject {
    Q_OBJECT

private slots:
    void onlyACheckedFileIsKept() {
        const QTemporaryDir folder;
        const QString path = outputPathBeside(folder.filePath("model.onnx"), toyTarget());
        QCOMPARE(path, folder.filePath("model.toy"));
        using enum Conversion::Outcome;
        QCOMPARE(convertDocument(modelOf("Relu"), {path, toyTarget(), {{"refuse", {}}}}).outcome, Refused);
        QCOMPARE(convertDocument(modelOf("Abs"), {path, toyTarget()}).outcome, Mismatch);
        const Document unloadable = modelOf("Neg");
        const Conversion refused = convertDocument(unloadable, {path, toyTarget()});
        QCOMPARE(refused.outcome, Refused);
        QVERIFY(failureLines(unloadable, refused).last().contains("It is no toy."));
        QVERIFY(!QFile::exists(path));

        const Document document = modelOf("Relu");
        const Conversion done = convertDocument(document, {path, toyTarget()});
        QCOMPARE(done.outcome, Written);
        QCOMPARE(QFile(path).size(), 4);
        const report::ConvertedModel converted{document, done.assessment, done.summary, done.verification, path, 4};
        QCOMPARE(QJsonDocument::fromJson(report::writeConversionReport(converted, "json"))["wheels"].toInt(), 4);
        const QByteArray text = report::writeConversionReport(converted, "text");
        QVERIFY2(text.contains("The file needs a toy.") && !text.contains("daq"), text);
    }

    void theMatrixAsksTheExporter() {
        const Matrix matrix = makeMatrix(toyTarget(), 6);
        const auto stateOf = [&](const char* op) {
            return std::ranges::find(matrix.rows, op, &MatrixRow::op)->at(6).state;
        };
        QCOMPARE(stateOf("Relu"), MatrixCell::State::Supported);
        QCOMPARE(stateOf("Conv"), MatrixCell::State::Unsupported);
    }

    void formatsShareNoName() {
        std::set<std::string> names;
        for (const FormatPlugin& plugin : formatPlugins())
            QVERIFY(names.emplace(plugin.frontend.format).second);
        for (const FormatOption& option : formatOptions()) {
            QVERIFY(names.insert("--" + option.name).second);
            QCOMPARE(option.amend != nullptr,
                     option.kind == FormatOption::Kind::SideFile || option.kind == FormatOption::Kind::Part);
        }
    }
};

QTEST_GUILESS_MAIN(FormatsTest)
#include "formats_test.moc"
