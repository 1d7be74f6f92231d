// The shared .tflite files against what LiteRT's Interpreter said of them.
#include "common/environment.h"
#include "formats/formats.h"
#include "formats/mapped.h"
#include "formats/tflite/dialect.h"
#include "formats/tflite/translation_check.h"
#include "jobs/open.h"
#include "run/runner.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTest>

#include <numeric>

using namespace opscope;
using namespace opscope::testing;
using namespace opscope::tflite;

namespace {

void addFiles() {
    QTest::addColumn<QString>("path");
    QTest::addColumn<QJsonObject>("expected");
    const QJsonObject files =
        QJsonDocument::fromJson(fileContent(sharedPath("data/tflite/expected.json"))).object()["files"].toObject();
    QVERIFY(!files.isEmpty());
    for (const QString& name : files.keys())
        QTest::newRow(qPrintable(name)) << sharedPath("data/tflite/" + name) << files[name].toObject();
}

Dims dimsIn(const QJsonValue& list) {
    Dims dims;
    for (const QJsonValue size : list.toArray())
        dims.push_back(size.toInteger());
    return dims;
}

QJsonArray operatorsOf(const Graph& graph, const char* beforeCustom) {
    QJsonArray ops;
    for (const Node& node : graph.nodes)
        ops << (isCustom(node) ? beforeCustom : "") + toText(node.op);
    return ops;
}

QJsonObject namedPorts(const EntryPoint::Ports& ports) {
    QJsonObject named;
    for (const auto& [name, value] : ports)
        named[toText(name)] = value;
    return named;
}

void comparePorts(const Graph& graph, const std::vector<ValueId>& ports, const QJsonArray& expected) {
    QCOMPARE(std::ssize(ports), expected.size());
    for (qsizetype i = 0; i < expected.size(); ++i) {
        const QJsonObject port = expected[i].toObject();
        const Value& value = graph.values[ports[i]];
        QCOMPARE(ports[i], port["tensor"].toInt());
        QCOMPARE(toText(value.name), port["name"] == "" ? fill("tensor_%1", ports[i]) : port["name"].toString());
        QCOMPARE(toText(elementName(value.type.element)), port["type"].toString());
        QCOMPARE(statedDims(value), dimsIn(port["shape"]));
        QCOMPARE(mapped(value.type.shape.value_or(std::vector<Dim>()), &Dim::size), dimsIn(port["shapeSignature"]));
        const QuantParams grid = quantParamsOf(value).value_or(QuantParams{0, 0});
        QCOMPARE(grid.scale, static_cast<float>(port["scale"].toDouble()));
        QCOMPARE(grid.zeroPoint, port["zeroPoint"].toInt());
    }
}

/// By the `inputRule` of expected.json.
Tensor ruledInput(const Value& input, int64_t place) {
    const ElementType type = input.type.element;
    const Dims dims = statedDims(input);
    Bytes bytes;
    for (int64_t i = 0; i < elementCount(dims); ++i) {
        const int64_t n = (37 * i + 11 * place + 5) % 101;
        const auto real = static_cast<float>(static_cast<double>(n) / 101);
        const int64_t whole = type == ElementType::UInt8   ? 2 * n
                              : type == ElementType::Int8  ? 2 * n - 100
                              : type == ElementType::Int16 ? 200 * n - 10000
                                                           : n % 2;
        bytes.append(isFloating(type) ? reinterpret_cast<const char*>(&real) : reinterpret_cast<const char*>(&whole),
                     elementBits(type) / 8);
    }
    return Tensor::fromBytes(type, dims, std::move(bytes));
}

} // namespace

class LiteRtSharedFilesTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { SKIP_WITHOUT_SHARED(); }

    void hasTheInterpretersOperatorsAndPorts_data() { addFiles(); }

    void hasTheInterpretersOperatorsAndPorts() {
        QFETCH(QString, path);
        QFETCH(QJsonObject, expected);
        const auto document = openDocument(path);
        const Model& model = *document->source;
        const QJsonObject file = expected["file"].toObject();
        QJsonArray operators;
        for (const Graph& graph : model.graphs)
            operators << operatorsOf(graph, "CUSTOM:");
        QCOMPARE(operators, file["operators"].toArray());
        const auto shows = [&](const QString& key) {
            return std::ranges::count(model.metadata, key.toStdString(), &Metadata::value_type::first) > 0;
        };
        for (const QJsonValue name : file["metadata"].toArray())
            QVERIFY2(shows(name.toString()), qPrintable(name.toString()));
        for (const QJsonValue name : file["zip"].toArray())
            QVERIFY2(shows("attached: " + name.toString()), qPrintable(name.toString()));

        const QJsonObject seen = expected["interpreter"].toObject();
        if (seen.contains("error")) {
            QVERIFY(document->warnings.join(' ').contains("LiteRT refuses"));
            return;
        }
        QCOMPARE(operatorsOf(model.main(), ""), seen["operators"].toArray());
        comparePorts(model.main(), model.main().inputs, seen["inputs"].toArray());
        comparePorts(model.main(), model.main().outputs, seen["outputs"].toArray());
        QJsonObject signatures;
        for (const EntryPoint& each : model.signatures)
            signatures[toText(each.name)] =
                QJsonObject{{"inputs", namedPorts(each.inputs)}, {"outputs", namedPorts(each.outputs)}};
        QCOMPARE(signatures, seen["signatures"].toObject());
    }

    void givesTheInterpretersResults_data() { addFiles(); }

    void givesTheInterpretersResults() {
        QFETCH(QString, path);
        QFETCH(QJsonObject, expected);
        const auto document = openDocument(path);
        const Graph& graph = document->source->main();
        const std::unique_ptr<Runnable> runnable = runnableOf(*document);
        Runner runner;
        const auto run = [&] {
            Tensors feeds;
            for (const ValueId input : graph.inputs) {
                const Value& value = graph.values[input];
                feeds.push_back(value.type.element == ElementType::String ? Tensor()
                                                                          : ruledInput(value, std::ssize(feeds)));
            }
            runner.load(*runnable);
            return runner.run(feeds);
        };
        const QJsonArray outputs = expected["run"].toObject()["outputs"].toArray();
        if (expected["interpreter"].toObject().contains("error")) {
            QCOMPARE(run().size(), graph.outputs.size()); // With the axis of its biases mended.
            return;
        }
        if (outputs.isEmpty() || path.endsWith("strings.tflite")) {
            QVERIFY_THROWS_EXCEPTION(Error, run());
            return;
        }
        const Tensors results = run();
        QCOMPARE(std::ssize(results), outputs.size());
        for (qsizetype i = 0; i < outputs.size(); ++i) {
            const QJsonObject output = outputs[i].toObject();
            QCOMPARE(results[i].dims(), dimsIn(output["shape"]));
            const std::vector<double> numbers = results[i].doubles();
            const auto magnitude = [](double total, double each) { return total + std::abs(each); };
            const double error = std::reduce(numbers.begin(), numbers.end()) - output["sum"].toDouble();
            QVERIFY2(!output.contains("sum") ||
                         std::abs(error) <= 1e-4 * std::accumulate(numbers.begin(), numbers.end(), 0.0, magnitude),
                     qPrintable(QString::number(error)));
        }
    }

    void isTranslatedRightOrRefused_data() { addFiles(); }

    void isTranslatedRightOrRefused() {
        QFETCH(QString, path);
        const QStringList untranslated = {"audio_preprocessor", "flex_tokenizer",     "lstm_int8", "npu_precompiled",
                                          "person_detect_vela", "resource_variables", "svdf_int8", "yamnet_mixed"};
        const QString name = QString(QTest::currentDataTag()).section('.', 0, 0);
        const auto document = openDocument(path);
        const auto isRefused = [](const SettledNode& each) { return each.verdict.blocks(); };
        QCOMPARE(std::ranges::any_of(document->settled, isRefused), untranslated.contains(name));
        if (untranslated.contains(name))
            return;
        const Verification check = verifyTranslation(*document, {}, {});
        using enum Verification::Outcome;
        QVERIFY2(check.outcome == (name == "strings" ? NotChecked : Checked), qPrintable(check.message));
    }
};

QTEST_GUILESS_MAIN(LiteRtSharedFilesTest)
#include "shared_files_test.moc"
