// The types and shapes of ONNX Runtime's own operators, against what its kernels give.
#include "common/run_model.h"
#include "contrib_cases.h"
#include "edit/standard_form.h"
#include "onnx/onnx_text.h"
#include "ops/document.h"
#include "ops/schema/catalogue.h"

#include <QTest>

#include <random>
#include <set>

using namespace opscope;
using namespace opscope::testing;

namespace {

using Kind = ContribCase::Kind;
using ValueTypes = std::vector<ValueType>;

Document analyzed(Model model) {
    return analyze(std::make_shared<const Model>(std::move(model)), {.keepSymbolicBatch = true});
}

QString faultOf(const Document& document) {
    return document.faults.empty() ? QString() : document.faults[0].reason;
}

/// With numbers for the sizes that the symbols decide, and the others unknown.
ValueTypes resultsAt(const Document& document, const SymbolSizes& sizes) {
    const Graph& graph = document.working.main();
    ValueTypes types;
    for (const ValueId output : graph.outputs) {
        ValueType& type = types.emplace_back(graph.values[output].type);
        for (Dim& dim : type.shape ? std::span(*type.shape) : std::span<Dim>())
            dim = {SizeExpr(dim).at(sizes).value_or(-1)};
    }
    return types;
}

QString textOf(const ValueTypes& types) {
    QStringList texts;
    for (const ValueType& type : types)
        texts << toText(type.text());
    return texts.join(", ");
}

/// `whole`, without what `partial` leaves unknown.
ValueType knownAsFarAs(ValueType whole, const ValueType& partial) {
    if (partial.element == ElementType::Undefined)
        whole.element = partial.element;
    if (!partial.shape)
        whole.shape.reset();
    for (size_t axis = 0; whole.shape && axis < std::min(whole.shape->size(), partial.shape->size()); ++axis) {
        if (!(*partial.shape)[axis].isKnown())
            (*whole.shape)[axis] = {};
    }
    return whole;
}

void addRows(std::initializer_list<Kind> kinds) {
    QTest::addColumn<size_t>("index");
    for (size_t index = 0; index < contribCases().size(); ++index) {
        if (std::ranges::count(kinds, contribCases()[index].kind) > 0)
            QTest::newRow(qPrintable(contribCases()[index].name)) << index;
    }
}

void damage(Graph& graph, std::mt19937& random) {
    static const Dims extremes = {0, 1, -1, 2, 3, 64, INT32_MAX, int64_t(1) << 32, INT64_MAX, INT64_MIN};
    const auto extreme = [&] { return extremes[random() % extremes.size()]; };
    Node& node = graph.nodes.back();
    if (!node.attributes.empty() && random() % 3 == 0) {
        AttributeValue& value = node.attributes[random() % node.attributes.size()].value;
        if (std::holds_alternative<int64_t>(value))
            value = extreme();
        else if (std::holds_alternative<Dims>(value))
            value = Dims(random() % 6, extreme());
        return;
    }
    if (node.inputs.empty())
        return;
    ValueId& input = node.inputs[random() % node.inputs.size()];
    Dims dims(random() % 6);
    std::ranges::generate(dims, [&] { return std::max<int64_t>(extreme(), -1); });
    const unsigned choice = random() % 5;
    if (choice == 0) {
        input = noId;
    } else if (choice == 1) {
        std::ranges::generate(dims, extreme);
        input = graph.addValue({.name = "numbers" + std::to_string(graph.values.size()),
                                .constant = Tensor::fromInts({std::ssize(dims)}, dims)});
    } else {
        const ElementType element = input == noId ? ElementType::Undefined : graph.values[input].type.element;
        if (choice == 2 && input != noId && graph.values[input].type.shape)
            dims.resize(graph.values[input].type.shape->size(), 1);
        input = graph.addValue(
            {.name = "other" + std::to_string(graph.values.size()), .type = ValueType::tensor(element, dims)});
        graph.inputs.push_back(input);
    }
}

} // namespace

class ShapesTest : public QObject {
    Q_OBJECT

    Runner m_runner;

private slots:
    void equalWhatOnnxRuntimeComputes_data() { addRows({Kind::Runs}); }
    void equalWhatOnnxRuntimeComputes() {
        QFETCH(size_t, index);
        const ContribCase& each = contribCases()[index];
        QStringList marks = each.outputs;
        marks.removeAll("-");
        const PlainModel runnable(each.model());
        const Document symbolic = analyzed(each.model());
        for (int setting = 0; setting < contribSettings; ++setting) {
            Tensors computed;
            try {
                if (setting == 0)
                    m_runner.load(runnable);
                computed = m_runner.run(each.feeds(setting));
            } catch (const RunFailure& failure) {
                // Only some processors have these kernels.
                if (each.domain.ends_with("nchwc") && failure.message().contains("implementation"))
                    QSKIP("This build of ONNX Runtime has no nchwc kernels.");
                QFAIL(qPrintable(failure.message()));
            }
            const Document fixed = analyzed(each.model(setting));
            for (const Document* document : {&fixed, &symbolic}) {
                QCOMPARE(faultOf(*document), QString());
                const ValueTypes inferred = resultsAt(*document, each.sizes(setting));
                ValueTypes expected;
                for (const Tensor& tensor : computed) {
                    const size_t output = expected.size();
                    ValueType& type = expected.emplace_back(ValueType::tensor(tensor.type(), tensor.dims()));
                    if (marks[static_cast<qsizetype>(output)] == "?" && inferred[output].shape)
                        type.shape = knownAsFarAs(type, inferred[output]).shape;
                }
                QCOMPARE(textOf(inferred), textOf(expected));
            }
            for (const Graph& subgraph : std::span(symbolic.working.graphs).subspan(1)) {
                for (const Value& value : subgraph.values)
                    QVERIFY2(value.type.shape && std::ranges::none_of(*value.type.shape, &Dim::isUnknown),
                             value.name.c_str());
            }
            if (each.op.ends_with("uantizeLinear") && each.feeds(setting).empty()) {
                const Graph& graph = fixed.working.main();
                QVERIFY(graph.values[graph.outputs[0]].constant);
                QCOMPARE(graph.values[graph.outputs[0]].constant->doubles(), computed[0].doubles());
            }
        }
    }

    void areAsStatedWhereNoKernelRuns_data() { addRows({Kind::Stated}); }
    void areAsStatedWhereNoKernelRuns() {
        QFETCH(size_t, index);
        const ContribCase& each = contribCases()[index];
        for (int setting = 0; setting < contribSettings; ++setting) {
            for (const Document& document : {analyzed(each.model(setting)), analyzed(each.model())}) {
                QCOMPARE(faultOf(document), QString());
                QCOMPARE(textOf(resultsAt(document, each.sizes(setting))), textOf(each.statedTypes(setting)));
            }
        }
    }

    void malformedNodesAreRefused_data() { addRows({Kind::Refused, Kind::Malformed}); }
    void malformedNodesAreRefused() {
        QFETCH(size_t, index);
        const ContribCase& each = contribCases()[index];
        const Document document = analyzed(each.model(1));
        QCOMPARE(document.faults.size(), 1U);
        QVERIFY2(document.faults[0].cause.code != "malformed-node", qPrintable(faultOf(document)));
        if (each.kind == Kind::Refused)
            QVERIFY_THROWS_EXCEPTION(RunFailure, runModel(m_runner, each.model(1), each.feeds(1)));
    }

    void anUnknownInputTakesAwayButChangesNothing_data() { addRows({Kind::Runs, Kind::Stated}); }
    void anUnknownInputTakesAwayButChangesNothing() {
        QFETCH(size_t, index);
        const Model model = contribCases()[index].model(1);
        const ValueTypes whole = resultsAt(analyzed(model), {});
        for (size_t place = 0; place < model.main().nodes.back().inputs.size(); ++place) {
            Model changed = model;
            Graph& graph = changed.main();
            if (graph.nodes.back().inputs[place] == noId)
                continue;
            graph.inputs.push_back(graph.nodes.back().inputs[place] = graph.addValue({.name = "unknown"}));
            const Document document = analyzed(std::move(changed));
            QCOMPARE(faultOf(document), QString());
            const ValueTypes partial = resultsAt(document, {});
            ValueTypes expected(whole.size());
            std::ranges::transform(whole, partial, expected.begin(), knownAsFarAs);
            QCOMPARE(textOf(partial), textOf(expected));
        }
    }

    void theBlockOfChannelsIsThatOfEarlierNodes_data() {
        QTest::addColumn<int>("filters");
        QTest::addColumn<int>("channels");
        QTest::addColumn<QString>("expected");
        QTest::newRow("padded by a block of 8 or more") << 32 << 24 << "float32[1, 32, 4, 4]";
        QTest::newRow("no multiple of 16") << 24 << 20 << "float32[1, 24, 4, 4]";
        QTest::newRow("either") << 32 << 28 << "float32[1, ?, 4, 4]";
    }
    void theBlockOfChannelsIsThatOfEarlierNodes() {
        QFETCH(int, filters);
        QFETCH(int, channels);
        QFETCH(QString, expected);
        const QString text = fill(R"(<ir_version: 10, opset_import: ["": 21, "com.microsoft.nchwc": 1]>
            g (float[1,3,4,4] x, float[%1,3,1,1] w) => (y) <int64[1] first = {0}, int64[1] end = {20}, int64[1] axis = {1}> {
                blocks = com.microsoft.nchwc.Conv(x, w)
                plain = com.microsoft.nchwc.ReorderOutput<channels = %2>(blocks)
                twenty = Slice(plain, first, end, axis)
                y = com.microsoft.nchwc.ReorderInput(twenty)
            })",
                                  filters, channels);
        QCOMPARE(textOf(resultsAt(analyzed(parseOnnxText(text.toStdString())), {})), expected);
    }

    void aSliceAlongUnknownAxesKeepsOnlyItsRank() {
        const Model model = parseOnnxText(R"(<ir_version: 10, opset_import: ["": 21, "local": 1]>
            g (float[4,6] x) => (y) <int64[1] first = {1}, int64[1] end = {3}> {
                axes = local.Choose(x)
                y = Slice(x, first, end, axes)
            })");
        QCOMPARE(textOf(resultsAt(analyzed(model), {})), "float32[?, ?]");
    }

    void damageIsAFaultOfTheNodeAtMost() {
        std::mt19937 random(14); // NOLINT(bugprone-random-generator-seed): a failure must come again.
        int refused = 0;
        for (const ContribCase& each : contribCases()) {
            const Model model = each.model();
            for (int round = 0; round < 8; ++round) {
                Model changed = model;
                for (int count = 0; count <= round % 2; ++count)
                    damage(changed.main(), random);
                try {
                    const Document document = analyzed(std::move(changed));
                    refused += !document.faults.empty();
                    if (document.faults.empty())
                        rewrite::standardFormOf(document);
                } catch (const std::exception& failure) {
                    QFAIL(qPrintable(each.name + ": " + failure.what()));
                }
            }
        }
        QCOMPARE_GT(refused, std::ssize(contribCases()));
    }

    void everyOperatorHasACase() {
        // These two hold a graph that is compiled for a device.
        std::set<std::string> covered = {"com.microsoft.EPContext", "com.microsoft.Snpe"};
        for (const ContribCase& each : contribCases()) {
            if (each.kind == Kind::Runs || each.kind == Kind::Stated)
                covered.insert(each.domain + '.' + each.op);
        }
        QStringList missing;
        for (const OperatorSchema* schema : allSchemas(SchemaSet::WithContrib)) {
            if (schema->isContrib() && !covered.contains(schema->domain + '.' + schema->name))
                missing << toText(schema->name);
        }
        QCOMPARE(missing.join(' '), QString());
    }
};

QTEST_GUILESS_MAIN(ShapesTest)
#include "shapes_test.moc"
