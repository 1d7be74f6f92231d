// Runs the small models of cases.txt in ONNX Runtime at many sizes, 0 and 1 among them, and compares each value's shape
// with the expression that was inferred while the sizes were open. OPSCOPE_SEEDS sets how many variants a case has.
#include "base/error.h"
#include "common/run_model.h"
#include "common/source_path.h"
#include "onnx/onnx_text.h"
#include "ops/proved_document.h"

#include <QFile>
#include <QRegularExpression>
#include <QTest>

#include <random>

using namespace opscope;
using namespace opscope::testing;

namespace {

template <typename Replace>
QString rewritten(QString text, const QString& pattern, Replace replace) {
    const QRegularExpression form(pattern);
    for (auto match = form.match(text); match.hasMatch(); match = form.match(text))
        text.replace(match.capturedStart(), match.capturedLength(), replace(match));
    return text;
}

/// In ONNX's text syntax, with the choices made and the shorthands written out.
QString modelText(const QString& line, std::mt19937& random) {
    using Match = const QRegularExpressionMatch&;
    const QString chosen = rewritten(line, R"(\{([^{}]*\|[^{}]*)\})", [&](Match match) {
        const QStringList choices = match.captured(1).split('|');
        return choices[static_cast<qsizetype>(random() % choices.size())];
    });
    const QStringList parts = chosen.split(" : ");
    QString sizes;
    QString nodes = rewritten(parts[2], R"((@+)([a-z]+)(\d))", [&](Match match) {
        const QString name = fill("size%1", sizes.size());
        const QString place = match.captured(1) == "@" ? '[' + match.captured(3) + ']' : match.captured(3);
        sizes += fill("%1s = Shape (%2) %1 = Gather (%1s, #%3) ", name, match.captured(2), place);
        return name;
    });
    QStringList constants;
    nodes = rewritten(sizes + nodes, R"(#(\[[^\]]*\]|-?[\d.]+))", [&](Match match) {
        const QString numbers = match.captured(1).remove('[').remove(']');
        const QString dims = match.captured(1).startsWith('[') ? fill("[%1]", numbers.count(',') + 1) : QString();
        const QString name = fill("k%1", constants.size());
        constants << fill("%1%2 %3 = {%4}", numbers.contains('.') ? "float" : "int64", dims, name, numbers);
        return name;
    });
    return fill(R"(<ir_version: 10, opset_import: ["": %1]> g (%2) => (y) <%3> { %4 })", parts[0], parts[1],
                constants.join(", "), nodes);
}

Tensor feedOf(const ValueType& type, const SymbolSizes& sizes, std::mt19937& random) {
    Dims dims;
    for (const Dim& dim : *type.shape)
        dims.push_back(*SizeExpr(dim).at(sizes));
    if (type.element != ElementType::Float32)
        return Tensor::fromBytes(type.element, dims, Bytes(byteCount(type.element, elementCount(dims)), '\0'));
    std::vector<float> numbers(elementCount(dims));
    std::ranges::generate(numbers, [&] { return static_cast<float>(random() % 3); });
    return Tensor::fromFloats(dims, numbers);
}

/// Empty if the shape is as stated. A symbol without a size takes the one that it first stands for.
QString mismatch(const ValueType& type, const Tensor& real, SymbolSizes& sizes) {
    bool isRight = !type.shape || type.shape->size() == real.dims().size();
    for (size_t axis = 0; isRight && type.shape && axis < real.dims().size(); ++axis) {
        const SizeExpr size = (*type.shape)[axis];
        if (size.loneSymbol())
            sizes.emplace(*size.loneSymbol(), real.dims()[axis]);
        isRight = size.isUnknown() || size.at(sizes) == real.dims()[axis];
    }
    return isRight ? QString() : fill("%1 is really %2", type.text(), real.dims());
}

/// Likewise, for all that analysis says of the values of one run. `read` is what people are shown, and may be null.
QString mismatch(const ProvedDocument& analysis, const Document* read, const Tensors& feeds, const Taps& taps,
                 std::span<const Tensor> results) {
    const Graph& graph = analysis.document.source->main();
    SymbolSizes shown;
    SymbolSizes marked;
    for (size_t i = 0; i < feeds.size() + taps.size(); ++i) {
        const bool isFeed = i < feeds.size();
        const ValueRef value{mainGraph, isFeed ? graph.inputs[i] : graph.findValue(taps[i - feeds.size()])};
        const Tensor& real = isFeed ? feeds[i] : results[i - feeds.size()];
        if (real.type() == ElementType::Undefined)
            continue;
        QString fault = (read ? mismatch(read->typeOf(value), real, shown) : QString()) +
                        mismatch(*analysis.provedTypeOf(value), real, marked);
        if (const Tensor* constant = analysis.document.constantOf(value);
            constant && constant->doubles() != real.doubles())
            fault += "it is folded to other numbers";
        const Terms* terms = isInteger(real.type()) ? analysis.provedTermsOf(value) : nullptr;
        for (size_t place = 0; terms && place < terms->size(); ++place) {
            if ((*terms)[place].value.at(marked).value_or(real.ints()[place]) != real.ints()[place])
                fault += fill("%1 is really %2", (*terms)[place].value.text(), real.ints()[place]);
        }
        if (!fault.isEmpty())
            return fill("`%1`: %2", graph.values[value.value].name, fault);
    }
    return {};
}

} // namespace

class SweepTest : public QObject {
    Q_OBJECT

    Runner m_runner;

    /// Returns how many runs ONNX Runtime did not refuse.
    int sweep(const QString& text, std::mt19937& random) {
        const QByteArray name = QTest::currentDataTag();
        const bool dependsOnData = name.endsWith("by data");
        const bool isForRewrites = name.endsWith("for rewrites");
        const auto model = std::make_shared<const Model>(parseOnnxText(text.toStdString()));
        const ProvedDocument analysis = analyzeWithProofs(model, {.keepSymbolicBatch = true});
        const Document document = analyze(model, {.keepSymbolicBatch = true});
        const Graph& graph = model->main();
        Taps taps;
        bool isOpen = !std::ranges::all_of(document.symbols, &OpenSymbol::isOfInput);
        for (const Node& node : document.working.main().nodes) {
            for (const ValueId output : node.outputs) {
                const Value& value = document.working.main().values[output];
                if (graph.findValue(value.name) == noId || value.type.other)
                    continue;
                taps.push_back(value.name);
                isOpen = isOpen || !value.type.shape || std::ranges::any_of(*value.type.shape, &Dim::isUnknown);
            }
        }

        const PlainModel plain(*model);
        bool isLoaded = false;
        int runs = 0;
        for (int setting = 0; setting < 14; ++setting) {
            constexpr int64_t choices[] = {0, 1, 1, 2, 2, 3, 4, 5, 6, 7, 8, 9, 12, 13, 20, 31};
            const size_t choiceCount = isForRewrites ? 4 : std::size(choices);
            SymbolSizes sizes;
            const int64_t common = choices[random() % std::size(choices)];
            for (const OpenSymbol& symbol : document.symbols)
                sizes[symbol.name] = setting == 0 ? 12 : setting < 4 ? common : choices[random() % choiceCount];
            Tensors feeds;
            for (const ValueId input : graph.inputs)
                feeds.push_back(feedOf(graph.values[input].type, sizes, random));
            Tensors results;
            try {
                if (!std::exchange(isLoaded, true))
                    m_runner.load(plain);
                results = m_runner.run(feeds, taps);
            } catch (const Error& error) {
                m_lastRefusal = error.message();
                continue;
            }
            ++runs;
            QString fault = mismatch(analysis, isForRewrites ? nullptr : &document, feeds, taps,
                                     std::span(results).last(taps.size()));
            if (!document.faults.empty())
                fault = document.faults[0].reason;
            else if (fault.isEmpty() && isOpen != dependsOnData)
                fault = fill("y is %1", document.typeOf({mainGraph, graph.outputs[0]}).text());
            if (fault.isEmpty())
                continue;
            for (const auto& [symbol, size] : sizes)
                fault += fill(", %1=%2", symbol, size);
            QTest::qFail(qPrintable(fault + '\n' + text), __FILE__, __LINE__);
            break;
        }
        return runs;
    }

    QString m_lastRefusal;

private slots:
    void statesTheRealShapes_data() {
        QTest::addColumn<QString>("line");
        QFile file(sourcePath("tests/sizes/cases.txt"));
        QVERIFY(file.open(QIODevice::ReadOnly));
        for (const QString& line : QString::fromUtf8(file.readAll()).replace("\n ", " ").split('\n')) {
            if (!line.isEmpty() && !line.startsWith("//"))
                QTest::newRow(qPrintable(line.section(" : ", 0, 0))) << line.section(" : ", 1);
        }
    }

    void statesTheRealShapes() {
        QFETCH(QString, line);
        const int seeds = line.contains('|') ? std::max(qEnvironmentVariableIntValue("OPSCOPE_SEEDS"), 5) : 1;
        int runs = 0;
        for (int seed = 0; seed < seeds && !QTest::currentTestFailed(); ++seed) {
            std::mt19937 random(seed);
            runs += sweep(modelText(line, random), random);
        }
        QVERIFY2(runs > 0, qPrintable(m_lastRefusal));
    }
};

QTEST_GUILESS_MAIN(SweepTest)
#include "sweep_test.moc"
