// Which node `compareModels` names, and what it lets pass as the same.
#include "base/text.h"
#include "edit/edit.h"
#include "onnx/onnx_text.h"
#include "run/compare/model_comparison.h"
#include "run/test_values.h"

#include <QRegularExpression>
#include <QTest>

#include <cmath>

using namespace opscope;
using Answer = ModelComparison::Outcome;

namespace {

QString numberList(int count, uint64_t seed, double factor = 1) {
    UnitRandom random(seed);
    QStringList all;
    for (int i = 0; i < count; ++i)
        all << QString::number(factor * (random() * 2 - 1), 'f', 9);
    return '{' + all.join(',') + '}';
}

QString modelText(const QString& body, const QString& ports) {
    return fill(R"(<ir_version: 8, opset_import: ["" : 17, "vendor" : 1]> g %1
        <float[8, 8] w = %2, float[8, 8] v = %3, float[8, 8] u = %4, float[8, 8] w2 = %5, float[8, 8] halfV = %6,
         float[8, 8] nearW = %7, float[8] bias = %8,
         float zero = {0}, float one = {1}, float two = {2}, float half = {0.5}, float six = {6}, float nine = {9},
         float near = {1.001}, float tiny = {0.00000000001}, float step = {0.05}, float coarse = {0.8},
         float fine = {0.002}, float odd = {0.051}, uint8 mid = {128}, uint8 low = {0}, int64[1] last = {-1},
         uint8 sixty = {60},
         int64[3] split = {-1, 2, 4}, int64[3] other = {-1, 4, 2}, int64[2] rows = {-1, 8}> { %9 })",
                ports, numberList(64, 1), numberList(64, 2), numberList(64, 3), numberList(64, 1, 2),
                numberList(64, 2, 0.5), numberList(64, 1).replace(QRegularExpression(R"(\d{6}\})"), "999999}"),
                numberList(8, 4), body);
}

constexpr const char* usualPorts = "(float[N, 8] x) => (float[?, ?] y)";

Document documentOf(const QString& body, const QString& ports = usualPorts) {
    return analyze(std::make_shared<const Model>(parseOnnxText(modelText(body, ports).toStdString())),
                   {.keepSymbolicBatch = true});
}

/// Every value is called by a number, which in another model made so means something else.
Document renamed(const Document& document, int first) {
    Model model = *document.source;
    std::map<std::string, std::string> names;
    for (Graph& graph : model.graphs) {
        for (Value& value : graph.values)
            value.name = names.try_emplace(value.name, std::to_string(first + std::ssize(names))).first->second;
    }
    return analyze(std::make_shared<const Model>(std::move(model)), {.keepSymbolicBatch = true});
}

/// The first output of each named node, in the models as they were written.
QString firstOf(const ModelComparison& comparison, const Document& a, const Document& b) {
    QStringList names;
    for (size_t side = 0; comparison.first && side < 2; ++side) {
        const Model& model = *(side == 0 ? a : b).source;
        const NodeRef ref = (*comparison.first)[side];
        names << (ref.isValid() ? toText(model.main().values[model.node(ref).outputs[0]].name) : "-");
    }
    return names.join(' ');
}

QString rounded(const QString& from, const QString& to, const QString& scale = "step", const QString& point = "mid") {
    return fill(" %2q = QuantizeLinear(%1, %3, %4) %2 = DequantizeLinear(%2q, %3, %4) ", from, to, scale, point);
}

} // namespace

class CompareTest : public QObject {
    Q_OBJECT

private slots:
    void namesTheNode_data() {
        QTest::addColumn<QString>("a");
        QTest::addColumn<QString>("b");
        QTest::addColumn<QString>("first"); // Empty if they are the same.
        const auto row = [](const char* name, const QString& a, const QString& b, const QString& first) {
            QTest::newRow(name) << a << b << first;
        };
        const auto changed = [&](const char* name, const QString& a, const char* from, const char* to,
                                 const QString& first) { row(name, a, QString(a).replace(from, to), first); };

        const QString layers = "p = MatMul(x, w) q = Add(p, bias) r = LeakyRelu(q) s = MatMul(r, v) y = Sub(s, x)";
        row("itself", layers, layers, "");
        changed("one weight a little off", layers, "x, w", "x, nearW", "p p");
        changed("a later weight", layers, "r, v", "r, u", "s s");
        changed("an attribute", layers, "Relu(", "Relu<alpha = 0.011>(", "r r");
        changed("a default spelt out", layers, "Relu(", "Relu<alpha = 0.01>(", "");
        changed("swapped operands", layers, "s, x", "x, s", "y y");
        changed("operands that commute", layers, "p, bias", "bias, p", "");
        changed("another operator", layers, "LeakyRelu", "Tanh", "r r");
        changed("another input", layers, "s, x", "s, q", "y y");
        changed("a node more", layers, "s = MatMul(r,", "m = Mul(r, near) s = MatMul(m,", "s m");
        changed("a node less", layers, "r = LeakyRelu(q) s = MatMul(r,", "s = MatMul(q,", "r s");
        changed("no last node", "p = MatMul(x, w) y = Softmax(p)", "p = MatMul(x, w) y = Softmax(p)",
                "y = MatMul(x, w)", "y y");
        row("fused", layers, "q = Gemm(x, w, bias) r = LeakyRelu(q) s = MatMul(r, v) y = Sub(s, x)", "");
        row("fused and wrong", layers, "q = Gemm(x, u, bias) r = LeakyRelu(q) s = MatMul(r, v) y = Sub(s, x)", "p q");
        row("wrong after a fusion", layers, "q = Gemm(x, w, bias) r = LeakyRelu(q) s = MatMul(r, u) y = Sub(s, x)",
            "s s");

        const QString heads = "q = MatMul(x, w) k = MatMul(x, v) t = MatMul(x, u) m = Div(q, k) y = Sub(m, t)";
        row("another order", heads, "t = MatMul(x, u) k = MatMul(x, v) q = MatMul(x, w) m = Div(q, k) y = Sub(m, t)",
            "");
        row("one of three alike", heads,
            "t = MatMul(x, u) k = MatMul(x, halfV) q = MatMul(x, w) m = Div(q, k) y = Sub(m, t)", "k k");

        changed("a signal that dies out", "p = MatMul(x, w) d = Mul(p, tiny) y = Add(d, bias)", "x, w", "x, u", "p p");
        changed("an epsilon that nothing shows", "y = LayerNormalization<epsilon = 1e-12>(x, bias)", "e-12", "e-11",
                "y y");
        changed("a bound that ordinary values do not reach", "y = Clip(x, zero, six)", "six", "nine", "y y");
        row("only large values show it", "y = Clip(x, zero, six)", "y = Relu(x)", "y y");
        row("only another batch shows it", "y = ReduceMax<axes = [0, 1]>(x)", "y = ReduceMax<axes = [1]>(x)", "y y");
        row("a factor moved to another layer", "p = MatMul(x, w) r = Relu(p) y = MatMul(r, v)",
            "p = MatMul(x, w2) r = Relu(p) y = MatMul(r, halfV)", "");
        row("a name used for something else", "p = Mul(x, two) q = Add(p, one) y = Tanh(q)",
            "p = Add(x, half) q = Mul(p, two) y = Tanh(q)", "");
        row("spelt out", "p = MatMul(x, w) y = Softmax(p)",
            "p = MatMul(x, w) m = ReduceMax<axes = [1]>(p) d = Sub(p, m) e = Exp(d) s = ReduceSum(e, last) "
            "y = Div(e, s)",
            "");
        const QString turned = "p = Reshape(x, split) t = Transpose<perm = [0, 2, 1]>(p) r = Reshape(t, rows) "
                               "y = MatMul(r, w)";
        changed("another order of axes", turned, "0, 2, 1", "1, 0, 2", "t t");
        changed("another shape on the way", turned, "x, split", "x, other", "p p");
        changed("a detour that ends the same", "p = Reshape(x, split) t = Tanh(p) y = Reshape(t, rows)", "x, split",
                "x, other", "");
        changed("a shape that breaks the run", "p = Concat<axis = 0>(x, x) y = MatMul(p, w)", "= 0", "= 1", "p p");

        row("NaN on one side", "p = Tanh(x) y = Abs(p)", "p = Tanh(x) s = Sqrt(p) y = Mul(s, s)", "y s");
        row("NaN on both sides", "p = Sqrt(x) y = Mul(p, two)", "p = Sqrt(x) y = Add(p, p)", "");
        row("wrong where it is not NaN", "m = ReduceMin(x) p = Sqrt(m) y = Mul(p, two)",
            "m = ReduceMin(x) p = Sqrt(m) y = Mul(p, p)", "y y");
        const QString noisy = "n = RandomNormalLike(x) p = Mul(n, two) y = Add(x, p)";
        row("random", noisy, "n = RandomNormalLike(x) p = Add(n, n) y = Add(x, p)", "");
        changed("random and wrong", noisy, "Add", "Sub", "y y");
        changed("whole numbers", "i = ArgMax<axis = 1>(x) y = Cast<to = 1>(i)", "Max", "Min", "i i");

        const QString branching = "m = ReduceMax<keepdims = 0>(x) s = Sigmoid(m) c = Less(s, two) p = If(c) <"
                                  "then_branch = a () => (float[?, ?] t) { t = MatMul(x, w) }, "
                                  "else_branch = b () => (float[?, ?] e) { f = Mul(x, two) e = Relu(f) }> y = Tanh(p)";
        row("a subgraph", branching, branching, "");
        changed("a fault in a subgraph", branching, "x, w", "x, nearW", "p p");
        changed("a fault in a branch not taken", branching, "Relu", "Abs", "p p");
        changed("a branch respelt", branching, "Mul(x, two)", "Add(x, x)", "");

        const QString plain = "p = MatMul(x, w) r = Relu(p) s = MatMul(r, v) y = Tanh(s)";
        const auto quantized = [](const QString& first, const QString& second) {
            return "p = MatMul(x, w)" + rounded("p", "r", first, "low") + "s = MatMul(r, v)" +
                   rounded("s", "t", second) + "y = Tanh(t)";
        };
        row("steps too coarse", plain, quantized("step", "coarse"), "s tq");
        row("steps that saturate", plain, quantized("fine", "step"), "r rq");
        // Most of `p` lies below the grid, where the hard swish is 0 anyway.
        const QString sunk = "m = MatMul(x, w2) k = Sub(m, six) p = Sub(k, two)";
        row("steps that end where their reader is flat", sunk + " r = HardSwish(p) s = MatMul(r, v) y = Add(s, x)",
            sunk + rounded("p", "q", "step", "sixty") + "r = HardSwish(q) s = MatMul(r, v) t = Add(s, x)" +
                rounded("t", "y", "near"),
            "y yq");
        row("the same steps", quantized("step", "step"), quantized("step", "step"), "");
        row("a scale a little off", quantized("step", "step"), quantized("step", "odd"), "tq tq");
        row("equalised", plain,
            "p = MatMul(x, w2) r = Relu(p) s = MatMul(r, halfV)" + rounded("s", "t") + "y = Tanh(t)", "s tq");

        const QString foreign = "p = MatMul(x, w) f = vendor.Magic(p) y = Sub(f, x)";
        row("neither runs", foreign, foreign, "");
        changed("neither runs, and a weight differs", foreign, "x, w", "x, nearW", "p p");
        changed("neither runs, and operands are swapped", foreign, "f, x", "x, f", "y y");
    }

    void namesTheNode() {
        QFETCH(QString, a);
        QFETCH(QString, b);
        QFETCH(QString, first);
        const Document one = documentOf(a);
        const Document other = documentOf(b);
        for (const bool isRenamed : {false, true}) {
            const ModelComparison comparison =
                isRenamed ? compareModels(renamed(one, 0), renamed(other, 1)) : compareModels(one, other);
            const QByteArray said = (isRenamed ? "renamed: " : "") + comparison.message.toUtf8();
            QVERIFY2(comparison.outcome == (first.isEmpty() ? Answer::Same : Answer::Different), said);
            QVERIFY2(firstOf(comparison, one, other) == first, firstOf(comparison, one, other).toUtf8() + ": " + said);
        }
    }

    void tellsOwnErrorFromInherited() {
        const ModelComparison comparison = compareModels(documentOf("p = Mul(x, one) q = Mul(p, two) y = Neg(q)"),
                                                         documentOf("p = Mul(x, near) q = Add(p, p) y = Neg(q)"));
        QCOMPARE(comparison.values.size(), 4);
        for (const ComparedValue& value : comparison.values) {
            const bool isFaulty = value.names[0] == "p";
            QCOMPARE(value.depth, &value - comparison.values.data());
            QCOMPARE(value.isAtFault, isFaulty);
            QCOMPARE(value.own.isZero(), !isFaulty);
            QCOMPARE(value.inherited.isZero(), value.depth < 2);
            if (value.depth > 0) {
                QVERIFY(std::abs(value.total.error() - 1e-3) < 1e-6);
                QVERIFY(std::abs(value.total.sqnr() - 60) < 0.01);
                QVERIFY(value.total.cosine() > 0.999999);
            }
        }
    }

    void listsWhatDiffers() {
        const ModelComparison comparison =
            compareModels(documentOf("p = MatMul(x, w) r = LeakyRelu(p) y = Sub(r, x)"),
                          documentOf("p = MatMul(x, u) r = LeakyRelu<alpha = 0.5>(p) s = Sub(x, r) z = Identity(s)",
                                     "(float[N, 8] x) => (float[N, 8] z)"));
        QStringList lines;
        for (const ModelChange& change : comparison.changes)
            lines << fill("%1 %2", static_cast<int>(change.kind), change.subject).trimmed();
        QCOMPARE(lines, QStringList({"0 y", "6 w", "4 alpha", "3", "2"}));
        QCOMPARE(comparison.changes[2].texts, (Both<QString>{"0.01", "0.5"}));
    }

    void portsMustFit_data() {
        QTest::addColumn<QString>("ports");
        QTest::addColumn<QString>("body");
        QTest::addColumn<bool>("isSame");
        const QString body = "y = Sub(a, b) z = Relu(a)";
        QTest::newRow("in another order")
            << "(float[1, 2, 3, 4] b, float[1, 2, 3, 4] a) => (float[?] z, float[?] y)" << body << true;
        QTest::newRow("renamed and in another order")
            << "(float[1, 2, 3, 4] i1, float[1, 2, 3, 4] i2) => (float[?] o1, float[?] o2)"
            << "o2 = Sub(i2, i1) o1 = Relu(i2)" << true;
        QTest::newRow("channels last") << "(float[1, 3, 4, 2] a, float[1, 3, 4, 2] b) => (float[?] y, float[?] z)"
                                       << body << true;
        QTest::newRow("flat") << "(float[24] a, float[24] b) => (float[?] y, float[?] z)" << body << true;
        QTest::newRow("used the other way") << "(float[1, 2, 3, 4] a, float[1, 2, 3, 4] b) => (float[?] y, float[?] z)"
                                            << "y = Sub(b, a) z = Relu(b)" << false;
        QTest::newRow("another size") << "(float[1, 2, 3, 5] a, float[1, 2, 3, 5] b) => (float[?] y, float[?] z)"
                                      << body << false;
        QTest::newRow("an output less") << "(float[1, 2, 3, 4] a, float[1, 2, 3, 4] b) => (float[?] y)" << body
                                        << false;
        QTest::newRow("an input less") << "(float[1, 2, 3, 4] a) => (float[?] y, float[?] z)"
                                       << "y = Neg(a) z = Relu(a)" << false;
    }

    void portsMustFit() {
        QFETCH(QString, ports);
        QFETCH(QString, body);
        QFETCH(bool, isSame);
        const ModelComparison comparison =
            compareModels(documentOf("y = Sub(a, b) z = Relu(a)",
                                     "(float[1, 2, 3, 4] a, float[1, 2, 3, 4] b) => (float[?] y, float[?] z)"),
                          documentOf(body, ports));
        QVERIFY2(comparison.outcome == (isSame ? Answer::Same : Answer::Different), qPrintable(comparison.message));
        QVERIFY(!comparison.changes.empty());
    }

    void neverGuessesThatTheyAreTheSame() {
        const auto outcomeOf = [](const char* a, const char* b) {
            return compareModels(documentOf(a), documentOf(b)).outcome;
        };
        QCOMPARE(outcomeOf("y = vendor.Magic<mode = 1>(x)", "y = vendor.Magic<mode = 2>(x)"), Answer::Undecided);
        QCOMPARE(outcomeOf("y = Relu(x)", "p = vendor.Magic(x) y = Relu(p)"), Answer::Undecided);
        QCOMPARE(outcomeOf("z = Sub(x, x) n = Div(z, z) y = Tanh(n)", "z = Sub(x, x) n = Div(z, z) y = Sin(n)"),
                 Answer::Undecided);
        // What cannot be run is as it was, and the rest is run alone.
        QCOMPARE(outcomeOf("p = Mul(x, two) y = vendor.Magic(p)", "p = Add(x, x) y = vendor.Magic(p)"), Answer::Same);
        QCOMPARE(outcomeOf("p = Mul(x, two) y = vendor.Magic(p)", "p = Mul(x, x) y = vendor.Magic(p)"),
                 Answer::Different);
    }

    void addsUpTheSamplesThatItIsGiven() {
        // The first class wins in A, and in B only if it leads by more than the bias takes away.
        const std::vector<float> leads = {9, 9, 9, 0.001F};
        const auto sample = [&](size_t index) {
            std::vector<float> row(8);
            row[0] = leads[index];
            return Tensors{Tensor::fromFloats({1, 8}, row)};
        };
        for (const bool isOutputsOnly : {false, true}) {
            const ModelComparison comparison =
                compareModels(documentOf("y = Identity(x)"), documentOf("y = Add(x, bias)"),
                              {.sampleCount = leads.size(), .sample = sample, .isOutputsOnly = isOutputsOnly});
            QCOMPARE(comparison.sampleCount, 4);
            QCOMPARE(comparison.outputs.at(0).topOneAgreement, 0.75);
            QCOMPARE(comparison.outputs[0].total.peak, 9);
            QCOMPARE(comparison.values.empty(), isOutputsOnly);
        }
    }

    void followsAValueMap() {
        const Document before = documentOf("p = MatMul(x, w) i = Identity(p) q = Add(i, bias) y = Tanh(q)");
        const rewrite::Edited edited = rewrite::applyEdit(before, rewrite::MoveToOpset{18});
        const ModelComparison comparison = compareModels(before, *edited.document, {.map = edited.map});
        QCOMPARE(comparison.outcome, Answer::Same);
        QCOMPARE(comparison.changes.at(0).kind, ModelChange::Kind::Opset);
        for (const ComparedValue& value : comparison.values)
            QCOMPARE(edited.map.valueAfter(value.values[0]), value.values[1]);
    }

    void cutsOutTheFaultyNode() {
        const ModelComparison comparison = compareModels(documentOf("p = Tanh(x) q = MatMul(p, w) y = Relu(q)"),
                                                         documentOf("t = Tanh(x) s = MatMul(t, u) y = Relu(s)"));
        QVERIFY(comparison.part);
        const auto opened = [&](size_t side) {
            return analyze(std::make_shared<const Model>((*comparison.part)[side].model));
        };
        QCOMPARE(opened(1).source->main().nodes.size(), 1);
        const ModelComparison again = compareModels(
            opened(0), opened(1), {.sampleCount = 1, .sample = [&](size_t) { return (*comparison.part)[0].inputs; }});
        QCOMPARE(again.outputs.at(0).total.gap, comparison.values.at(*comparison.firstValue).own.gap);
    }

    void measuresOnlyWhatIsFinite() {
        const auto between = [](const std::vector<float>& one, const std::vector<float>& other) {
            return deviationOf(Tensor::fromFloats({std::ssize(one)}, one),
                               Tensor::fromFloats({std::ssize(other)}, other));
        };
        const Deviation apart = between({3, 4, NAN, INFINITY}, {4, 3, NAN, INFINITY});
        QCOMPARE(apart.error(), 0.25);
        QCOMPARE(apart.cosine(), 0.96);
        QCOMPARE(apart.sqnr(), 10 * std::log10(12.5));
        QCOMPARE(between({0, 0}, {0, 0}).sqnr(), maxSqnr);
        QCOMPARE(between({1, 2}, {1, NAN}).error(), maxError);
        QCOMPARE(between({1, 2}, {1}).sqnr(), -maxSqnr);
    }
};

QTEST_GUILESS_MAIN(CompareTest)
#include "compare_test.moc"
