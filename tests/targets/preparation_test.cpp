// What a profile can say of a runtime's passes, units, groups and partitions, each with a profile made for it.
#include "base/error.h"
#include "models.h"
#include "targets/partitions.h"

#include <QTest>

using namespace opscope;
using namespace opscope::testing;

using Partitions = std::vector<std::vector<NodeId>>;

namespace {

/// `keys` is JSON with single quotes; a backtick stands for a single quote in a rule.
Target npu(const QString& ops, const QString& keys, const QString& words = "onnxruntime") {
    QString json = fill("{'profile': 1, 'name': 'NPU', 'optimizes': '%1', 'operators': [{'ops': '%2'}]%3}", words, ops,
                        keys.isEmpty() ? keys : ", " + keys);
    return targetOf(json.replace('\'', '"').replace('`', '\'').toUtf8());
}

QString saidOf(const Assessment& assessment) {
    QString said;
    for (const Problem& problem : assessment.problems)
        said += problem.text() + '\n';
    return said + findingsOf(assessment);
}

QString inUnit(const QString& nodes, int zeroPoint = 0) {
    return fill("(uint8[1,1,4,4] x) => (z) <float s = {0.5}, uint8 p = {%1}> {"
                "a = DequantizeLinear(x, s, p) %2 z = QuantizeLinear(b, s, p)}",
                zeroPoint, nodes);
}

} // namespace

class PreparationTest : public QObject {
    Q_OBJECT

    struct Case {
        QString ops;
        QString keys;
        QString words = "onnxruntime";
        int opset = 18;
        int ir = 9;
    };

    static void row(const char* name, const Case& setting, const QString& graph, const char* letters,
                    const char* said = "") {
        QTest::newRow(name) << setting.ops << setting.keys << setting.words << setting.opset << setting.ir << graph
                            << letters << said;
    }

    static void addPassRows() {
        const QString weights = "(float[1,1,4,4] x, float[1,1,1,1] w) => (z) <float[1,1,1,1] w = {2}> {z = Conv(x, w)}";
        const QString constantWeights = "'limits': [{'ops': 'Conv', 'rules': ['W is constant']}]";
        row("an initializer that is an input", {"Conv", constantWeights}, weights, "U", "also lists as an input");
        row("which it had to be before IR 4", {.ops = "Conv", .keys = constantWeights, .opset = 8, .ir = 3}, weights,
            "S");
        row("and may be for other runtimes", {"Conv", constantWeights, "constants"}, weights, "S");
        row("a shape that may be overridden", {"Reshape Abs", "'staticShapes': true"},
            "(float[4] x, int64[2] s) => (z) <int64[2] s = {2,2}> {y = Reshape(x, s) z = Abs(y)}", "SU",
            "also lists as an input");
        const QString compared = "(float[2] x) => (z) %1 {g = GreaterOrEqual(x, x) n = Not(g) z = And(n, n)}";
        const Case logic{.ops = "GreaterOrEqual Not And", .keys = "'staticShapes': true", .opset = 15};
        row("a shape that is not inferred", logic, fill(compared, ""), "SUU", "Declare the shapes");
        row("but declared", logic, fill(compared, "<bool[2] g>"), "SSS");
        row("or inferred at a later opset", {logic.ops, logic.keys}, fill(compared, ""), "SSS");
        row("what a Loop carries", {"Loop Abs Identity", "'staticShapes': true"},
            "(float[1] x, int64 n, bool go) => (z) {l = Loop(n, go, x) <body = b (int64 i, bool k, float[1] v) => "
            "(bool m, float[1] w) {m = Identity(k) w = Abs(v)}> z = Abs(l)}",
            "SU", "Declare the shapes");
        row("a Size", {"Abs"}, "(float[2] x) => (y, z) {y = Shape(x) z = Size(x)}", "SU");
        row("which the plain word folds", {"Abs", "", "constants"}, "(float[2] x) => (z) {z = Size(x)}", "S");
        row("no CPU kernel to fold with", {"Add"},
            "(bfloat16[1] x) => (z) <bfloat16[1] c = {0}> {r = Sqrt(c) z = Add(x, r)}", "US");
        row("a constant Loop", {"Mul Add"},
            "(float[1] x) => (z) <int64 n = {2}, bool go = {1}, float[1] c = {3}> {l = Loop(n, go, c) <body = b "
            "(int64 i, bool k, float[1] v) => (bool m, float[1] w) {m = Identity(k) w = Add(v, v)}> z = Mul(x, l)}",
            "US", "NPU does not list");

        const QString linear = "(float[1,3,2] x) => (z) <float[2,2] w = {1,2,3,4}, float[2] b = {1,2}> "
                               "{m = MatMul(x, w) z = Add(m, b)}";
        row("judged as a Gemm", {"Gemm Reshape", "'limits': [{'ops': 'Gemm', 'rules': ['rank(A) == 2']}]"}, linear,
            "SS");
        row("and refused as one", {"MatMul Add Reshape"}, linear, "UU", "makes a `Gemm` of it");
        row("or for its Reshapes", {"Gemm"}, linear, "UU", "adds a `Reshape` for it");
        row("a pool with other attributes",
            {"Pad AveragePool", "'limits': [{'ops': 'AveragePool', 'rules': ['count_include_pad == 0']}]"},
            "(float[1,1,4,4] x) => (z) <int64[8] p = {0,0,1,1,0,0,1,1}> "
            "{y = Pad(x, p) z = AveragePool<kernel_shape=[3,3]>(y)}",
            "SU", "first rewrites this `AveragePool`");
        const QString normed = "(float[1,1,4,4] x) => (z) <float[1,1,1,1] w = {2}, float[1] k = {1}> "
                               "{c = Conv(x, w) z = BatchNormalization(c, k, k, k, k)}";
        row("the passes of the newest release", {.ops = "Conv", .opset = 22}, normed, "SS");
        row("those of an older one", {.ops = "Conv", .keys = "'passesOf': '1.24'", .opset = 22}, normed, "SU");
        row("a Clip from 0", {"Clip", "'limits': [{'ops': 'Clip', 'rules': ['min == 0', 'min is present']}]"},
            "(float[2] x) => (z) <float low = {-1}> {y = Relu(x) z = Clip(y, low)}", "SS");
        row("an axis that a Transpose moves", {"Softmax", "'limits': [{'ops': 'Softmax', 'rules': ['axis == 1']}]"},
            "(float[2,3,4] x) => (z) {a = Transpose<perm=[0,2,1]>(x) b = Softmax(a) z = Transpose<perm=[0,2,1]>(b)}",
            "SSS");
        row("the later of two equal nodes stays", {"Add"}, "(float[2] x) => (z) {a = Cos(x) b = Cos(x) z = Add(a, b)}",
            "SUS");
        row("a body is not folded", {"Mul Add Sub Div", "'expands': 'Softsign CastLike'"},
            "(float[2] x) => (z) {z = Softsign(x)}", "U", "`Cast");
        row("a body that the CPU provider forestalls", {"Relu Max CastLike", "'expands': 'all'"},
            "(float[2] x) => (z) {z = Softsign(x)}", "U", "NPU does not list");
        row("the model's ports stay such in a body",
            {"Softplus Tanh Mul", "'expands': 'Mish', 'limits': [{'ops': 'Softplus', 'rules': ['X is not "
                                  "model-input']}, {'ops': 'Mul', 'rules': ['C is not model-output']}]"},
            "(float[2] x) => (z) {a = Mish(x) b = Mish(a) z = Mish(b)}", "USU");
        row("quantizers of a foreign domain are left alone", {"Transpose", "", "onnxruntime qdq nhwc host-edges"},
            "(float[2] x) => (z) {a = my.DequantizeLinear() b = Transpose<perm=[0]>(a) z = my.QuantizeLinear(b)}",
            "???");
        row("a deprecated function",
            {"Reshape Shape Constant Size Sub Div Mul Add Sqrt Cast Concat ReduceMean", "'expands': 'all'", "none"},
            "(float[1,2,2] x, float[1] k) => (z) {z = GroupNormalization<num_groups=1>(x, k, k)}", "S");
    }

    static void addUnitRows() {
        const QString words = "onnxruntime qdq";
        const Case units{"Tanh Cos",
                         "'units': [{'ops': 'Tanh Sin', 'when': ['quantized(output) == `uint8`']}], 'limits': "
                         "[{'ops': 'Tanh', 'rules': ['output is quantized']}]",
                         words};
        row("a unit is judged by its operator", units, inUnit("b = Tanh(a)"), "SSS");
        row("and falls with it", units, inUnit("b = Sin(a)"), "UUU", "one unit with a `Sin`");
        row("an operator that forms none", units, inUnit("b = Cos(a)"), "USU");
        row("a unit whose condition fails", units, inUnit("b = Tanh(a)").replace("uint8", "int8"), "UUU",
            "NPU does not list");
        row("a body does not rescue one",
            {"HardSigmoid Mul", "'units': [{'ops': 'HardSwish'}], 'expands': 'all'", words}, inUnit("b = HardSwish(a)"),
            "UUU");
        row("a quantizer with nothing behind it", {"QuantizeLinear", "", words + " host-edges"},
            "(float[2] x) => (z) <float s = {0.5}> {z = QuantizeLinear(x, s)}", "U", "to the CPU");
        row("a redundant Relu", units, inUnit("t = Tanh(a) b = Relu(t)"), "SSSS");
        row("one that is not", units, inUnit("t = Tanh(a) b = Relu(t)", 128), "UUUU");
        row("members that have to pass too", {units.ops, units.keys, words + " qdq-members"}, inUnit("b = Tanh(a)"),
            "UUU", "one unit with a `DequantizeLinear`");
    }

    static void addGroupRows() {
        const QString swish = "'groups': [{'name': 'swish', 'nodes': ['h = Mul(x, 1.7)', 's = Sigmoid|Tanh(h)', "
                              "'y = Mul(x, s)']%1}]";
        const QString graph = "(float[2] x, float[2] w) => (%1) <float k = {1.7}, float l = {2}> "
                              "{h = Mul(%2) s = Sigmoid(h) z = Mul(s, %3)}";
        const QString plain = fill(graph, "z", "k, x", "x");
        row("a group", {"Abs", fill(swish, "")}, plain, "SSS");
        row("another number", {"Abs", fill(swish, "")}, fill(graph, "z", "l, x", "x"), "UUU");
        row("another value", {"Abs", fill(swish, "")}, fill(graph, "z", "k, x", "w"), "UUU");
        row("an inner value is needed", {"Abs", fill(swish, "")}, fill(graph, "z, s", "k, x", "x"), "UUU");
        row("which some groups allow", {"Abs", fill(swish, ", 'shared': true")}, fill(graph, "z, s", "k, x", "x"),
            "SSS");
        row("a condition", {"Mul", fill(swish, ", 'when': ['rank(h) == 2']")}, plain, "SUS");
        row("a limit", {"Mul", fill(swish, ", 'rules': ['size(y) == 3']")}, plain, "UUU", "part of the group `swish`");
        row("judged as another node", {"Mul Gelu", fill(swish, ", 'as': 'y = Gelu(x)'")}, plain, "SSS");
        row("which is refused", {"Mul", fill(swish, ", 'as': 'y = Gelu(x)'")}, plain, "SUS");
        const QString pair = "'groups': [{'name': 'pair', 'nodes': ['c = Cos(x)', 'y = Sin(c)'], 'quantized': '%1'}], "
                             "'units': [{'ops': 'Cos Sin'}]";
        const QString quantized =
            inUnit("c = Cos(a) q = QuantizeLinear(c, s, p) d = DequantizeLinear(q, s, p) b = Sin(d)");
        row("a group of units", {"Abs", fill(pair, "yes"), "onnxruntime qdq"}, quantized, "SSSSSS");
        row("a group of none", {"Abs", fill(pair, "no"), "onnxruntime qdq"}, quantized, "UUUUUU");
    }

    static void addHostRows() {
        row("a Transpose of the layout", {"MaxPool", "", "onnxruntime nhwc"},
            "(float[1,2,4,4] x) => (z) {z = MaxPool<kernel_shape=[2,2]>(x)}", "S",
            "adds a `Transpose` that stays on the host");
        row("a stop", {"Abs Cos Add", "'stopsAt': 'Cos'"}, "(float[2] x) => (z) {a = Abs(x) c = Cos(x) z = Add(a, c)}",
            "SUU", "nothing from a `Cos` on");
        row("a follower", {"Abs Neg", "'follows': [{'ops': 'Neg'}]"},
            "(float[2] x) => (y, z) {a = Abs(x) y = Neg(a) z = Neg(x)}", "SSU", "directly after");
        const Case drops{"Abs Flatten", "'drops': [{'ops': 'Flatten', 'nodes': 1}]"};
        row("a slight partition", drops, "(float[2] x) => (z) {a = Abs(x) c = Cos(a) z = Flatten(c)}", "SUU",
            "too slight");
        row("a larger one", drops, "(float[2] x) => (z) {a = Abs(x) z = Flatten(a)}", "SS");
        row("a partition of constants", {"DequantizeLinear", "'drops': [{'constant': true}]"},
            "(float[1] x) => (z) <int8[1] w = {3}, float s = {0.5}> {d = DequantizeLinear(w, s) z = Add(x, d)}", "UU");
        row("a local function", {"Abs", "'refuses': 'functions'", "none"},
            "(float[2] x) => (z) {y = Abs(x) z = my.F(y)} <domain: \"my\", opset_import: [\"\": 18]> F (a) => (b) "
            "{b = Abs(a)}",
            "SU", "It calls a local function");
        row("a subgraph", {"If Abs", "'refuses': 'subgraphs'"},
            "(bool c, float[2] x) => (z) {z = If(c) <then_branch = t () => (a) {a = Abs(x)}, "
            "else_branch = e () => (b) {b = Abs(x)}>}",
            "U", "no node of a subgraph");
        row("a wrong declaration", {"Abs", "'refuses': 'wrong-declared-types'", "none"},
            "(float[2] x) => (z) <float16[2] y> {y = Abs(x) z = Abs(y)}", "SS", "`y` is declared as `float16`");
    }

private slots:
    void verdicts_data() {
        for (const char* name : {"ops", "keys", "words"})
            QTest::addColumn<QString>(name);
        QTest::addColumn<int>("opset");
        QTest::addColumn<int>("ir");
        for (const char* name : {"graph", "letters", "said"})
            QTest::addColumn<QString>(name);
        addPassRows();
        addUnitRows();
        addGroupRows();
        addHostRows();
    }

    void verdicts() {
        QFETCH(QString, ops);
        QFETCH(QString, keys);
        QFETCH(QString, words);
        QFETCH(int, opset);
        QFETCH(int, ir);
        QFETCH(QString, graph);
        QFETCH(QString, letters);
        QFETCH(QString, said);
        Document document = documentOf(graph, opset, ir);
        document = analyze(document.source, {.keepSymbolicBatch = true});
        const Assessment assessment = assess(document, npu(ops, keys, words));
        QVERIFY2(lettersOf(assessment) == letters && saidOf(assessment).contains(said),
                 qPrintable(lettersOf(assessment) + ' ' + saidOf(assessment)));
    }

    void theQuantizersAtTheEdgesAreNoFaultAndInNoPartition() {
        const Document document = documentOf(
            "(float[2] x) => (z) <float s = {0.5}, uint8 p = {0}> {q = QuantizeLinear(x, s, p) "
            "a = DequantizeLinear(q, s, p) b = Tanh(a) r = QuantizeLinear(b, s, p) z = DequantizeLinear(r, s, p)}");
        const Assessment assessment =
            assess(document, npu("Tanh", "'units': [{'ops': 'Tanh'}]", "onnxruntime qdq host-edges"));
        QVERIFY(assessment.passes());
        QCOMPARE(assessment.partitions, (Partitions{{1, 2, 3}}));
    }

    void shapeArithmeticOnTheHostIsNoFault() {
        const Document read = documentOf(
            "(float[N] x) => (z) <int64[1] two = {2}> {s = Shape(x) m = Mul(s, two) c = Cos(x) z = Tile(c, m)}");
        const Document document = analyze(read.source, {.keepSymbolicBatch = true});
        const Assessment assessment = assess(document, npu("Shape Mul Cos Tile", "", "onnxruntime host-shapes"));
        QCOMPARE(lettersOf(assessment), "SSSS");
        QCOMPARE((assessment.verdicts[{mainGraph, 1}].cause().code), "host-shape");
        QCOMPARE(assessment.partitions, (Partitions{{0, 2, 3}}));
    }

    void aWeightsDequantizeGoesWithItsUnit() {
        const Document document = documentOf(
            "(float[1] x) => (z) <float s = {0.5}, uint8[1] w = {3}> {k = DequantizeLinear(w, s) a = Abs(x) c = Cos(a) "
            "q = QuantizeLinear(c, s) d = DequantizeLinear(q, s) m = Mul(d, k) z = QuantizeLinear(m, s)}");
        const Target target = npu("Abs Mul QuantizeLinear", "'units': [{'ops': 'Mul'}]", "onnxruntime qdq");
        QCOMPARE(assess(document, target).partitions, (Partitions{{1}, {0, 3, 4, 5, 6}}));
    }

    void aTransposeOfTheLayoutMayBeAPartitionByItself() {
        const Document document =
            documentOf("(float[1,2,4,4] x) => (z) {p = MaxPool<kernel_shape=[2,2]>(x) z = Cos(p)}");
        QCOMPARE(assess(document, npu("MaxPool Transpose", "")).partitions, (Partitions{{0}}));
        const Assessment assessment = assess(document, npu("MaxPool Transpose", "", "onnxruntime nhwc"));
        QCOMPARE(assessment.partitions, (Partitions{{0}, {}}));
        QCOMPARE(rankGains(document, assessment).at(0).partitionsAfter, 1);
    }

    void transposesThatUndoTheLayoutNeedNoKernel() {
        const Document document = documentOf("(float[1,4,4,2] x) => (z) {a = Transpose<perm=[0,3,1,2]>(x) "
                                             "p = MaxPool<kernel_shape=[2,2]>(a) z = Transpose<perm=[0,2,3,1]>(p)}");
        QCOMPARE(lettersOf(assess(document, npu("MaxPool", ""))), "USU");
        QCOMPARE(lettersOf(assess(document, npu("MaxPool", "", "onnxruntime nhwc"))), "SSS");
    }

    void withOpenSizesTheStaticNodesAreStillTaken() {
        const Document document = documentOf("(float[1,N] x) => (z) {s = Shape(x) a = Abs(s) z = Expand(x, a)}");
        const Assessment assessment = assess(document, npu("Shape Abs Expand", "'staticShapes': true"));
        QCOMPARE(lettersOf(assessment), "USU");
        QCOMPARE(assessment.partitions, (Partitions{{1}}));
        QVERIFY(assessment.findings.empty() && assessment.problems.size() == 1);
    }

    void aFunctionBodyIsAPartitionOfItsOwn() {
        const Document document = documentOf("(float[2] x) => (z) {a = Abs(x) m = Mish(a) z = Abs(m)}");
        const Assessment assessment = assess(document, npu("Abs Softplus Tanh Mul", "'expands': 'Mish'"));
        QVERIFY(assessment.passes());
        QCOMPARE(assessment.partitions, (Partitions{{0}, {2}, {1}}));
    }

    void mistakes_data() {
        QTest::addColumn<QString>("keys");
        QTest::addColumn<QString>("said");
        const auto group = [](const char* rest) { return fill("'groups': [{'name': 'g', %1}]", rest); };
        QTest::newRow("no node") << group("'nodes': ['Abs x']") << "groups[0].nodes[0]: `Abs x` is no node";
        QTest::newRow("no input") << group("'nodes': ['y = Abs(1x)']") << "`1x` is neither";
        QTest::newRow("no nodes") << group("'nodes': []") << "1 to 24 nodes";
        QTest::newRow("apart") << group("'nodes': ['a = Abs(x)', 'y = Abs(x)']") << "No later node";
        QTest::newRow("a name in a rule") << group("'nodes': ['y = Abs(x)'], 'when': ['rank(w) == 1']") << "value `w`";
        QTest::newRow("a name in as") << group("'nodes': ['y = Abs(x)'], 'as': 'y = Neg(w)'") << "value `w`";
        QTest::newRow("an attribute") << "'units': [{'ops': 'Abs', 'when': ['axis == 1']}]" << "`axis`";
        QTest::newRow("a lender") << "'units': 'acme'" << "`acme` is none of";
        QTest::newRow("a word") << "'refuses': 'loops'" << "`loops` is none of";
    }

    void mistakes() {
        QFETCH(QString, keys);
        QFETCH(QString, said);
        try {
            npu("Abs", keys);
            QFAIL("The profile was read.");
        } catch (const Error& error) {
            QVERIFY2(error.message().contains(said), qPrintable(error.message()));
        }
    }
};

QTEST_GUILESS_MAIN(PreparationTest)
#include "preparation_test.moc"
