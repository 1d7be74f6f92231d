// Each rule on small models: what it makes of them, where it keeps off, and that the result computes the same.
#include "daq/small_models.h"
#include "edit/checks.h"
#include "edit/start.h"
#include "edit/versions.h"

#include <QTest>

using namespace opscope;
using namespace opscope::rewrite;
using namespace opscope::testing;

namespace {

constexpr const char* image = "float[1, 4, 6, 7] x";
constexpr const char* imageAndKernel = "float[1, 4, 6, 7] x, float[4, 4, 3, 3] w";
constexpr const char* withStatistics = "float[1, 4, 6, 7] x, float[4, 4, 3, 3] w, float[4] wb, float[4] p";
constexpr const char* rows = "float[2, 3, 4] x";

/// With its outputs declared, as the checker wants them.
Draft draftOf(const Document& document) {
    Model model = startRewrite(document).model;
    for (const ValueId output : model.main().outputs)
        model.main().values[output].type = document.typeOf({mainGraph, output});
    return Draft(std::move(model));
}

struct Case {
    const char* inputs;
    const char* constants;
    const char* body;
    const char* expected; ///< The operators afterwards; empty if the rule must keep off.
    int opset = 17;
};

} // namespace

Q_DECLARE_METATYPE(Case)

class RulesTest : public QObject {
    Q_OBJECT

    QSet<QString> m_covered;

    void row(const char* rule, const char* what, const Case& given, int form = 0) {
        m_covered << rule;
        QTest::addRow("%s: %s", rule, what) << QString(rule) << form << given;
    }

    void openSizeRows() {
        constexpr const char* open = "float[N, T, 6] x, float[M, 1, 1] other";
        constexpr const char* numbers = "int64[1] rest = {-1}, int64[1] six = {6}, int64[2] heads = {2, 3}, int64[1] "
                                        "zero = {0}, int64[1] one = {1}";
        const auto sizes = [&](const char* what, const char* body, const char* expected) {
            row("constant-sizes", what, {open, numbers, body, expected});
        };
        sizes("copied sizes", "n = Shape<end = 2>(x) s = Concat<axis = 0>(n, heads) y = Reshape(x, s)", "Reshape");
        sizes("a product", "n = Shape<end = 2>(x) p = ReduceProd(n) s = Concat<axis = 0>(p, six) y = Reshape(x, s)",
              "Reshape");
        sizes("the rest is known",
              "n = Shape<end = 1>(x) t = Shape<start = 1, end = 2>(x) p = Mul(n, t) s = Concat<axis = 0>(p, rest) "
              "y = Reshape<allowzero = 1>(x, s)",
              "Reshape");
        sizes("not where 0 would copy",
              "n = Shape<end = 1>(x) t = Shape<start = 1, end = 2>(x) p = Mul(n, t) s = Concat<axis = 0>(p, rest) "
              "y = Reshape(x, s)",
              "");
        sizes(
            "no new -1 beside a size that may be 0",
            "n = Shape<end = 1>(x) t = Shape<start = 1, end = 2>(x) s = Concat<axis = 0>(n, six, t) y = Reshape(x, s)",
            "");
        sizes("not the size of another input",
              "m = Shape<end = 1>(other) s = Concat<axis = 0>(m, rest) y = Reshape(x, s)", "");
        sizes("Expand", "n = Shape(x) s = Concat<axis = 0>(six, n) y = Expand(x, s)", "Expand");
        sizes("not Expand to another's sizes", "s = Shape(x) y = Expand(other, s)", "");
        sizes("Slice to the end", "t = Shape<start = 1, end = 2>(x) y = Slice(x, one, t, one)", "Slice");
        sizes("not Slice to the size of another axis", "n = Shape<end = 1>(x) y = Slice(x, zero, n, one)", "");
        sizes("not by way of a float", "n = Shape(x) f = Cast<to = 1>(n) s = Cast<to = 7>(f) y = Expand(x, s)", "");
        sizes("not after a scale, which rounds",
              "k = Constant<value_floats = [1.0, 1.0, 2.0]>() r = Resize(x, , k) n = Shape<end = 2>(x) "
              "s = Concat<axis = 0>(n, one) y = Expand(r, s)",
              "");
        sizes(
            "not after a Reshape whose 0 would copy",
            "n = Shape<end = 1>(x) t = Shape<start = 1, end = 2>(x) a = Concat<axis = 0>(t, n, rest) r = Reshape(x, a) "
            "s = Concat<axis = 0>(t, n, one) y = Expand(r, s)",
            "");
        sizes("not past the end of a table",
              "n = Shape<end = 1>(x) m = Shape<end = 1>(other) e = Add(m, n) k = Constant<value_floats = [1.0, 2.0]>() "
              "c = Slice(k, m, e) o = ConstantOfShape(n) a = Add(o, c) s = Shape(a) y = Expand(o, s)",
              "");
    }

    void quantizedRows() {
        constexpr const char* grids = "float s = {0.05}, uint8 z = {120}, float[2] ws = {0.01, 0.02}, uint8[2] wz = "
                                      "{5, 9}, uint8[4, 2] k = {1, 20, 3, 40, 50, 6, 70, 8}";
        row("qlinear", "QLinearMatMul",
            {rows, grids,
             "q = QuantizeLinear(x, s, z) m = QLinearMatMul(q, s, z, k, ws, wz, s, z) "
             "y = DequantizeLinear(m, s, z)",
             "QuantizeLinear DequantizeLinear DequantizeLinear MatMul QuantizeLinear DequantizeLinear"});
        row("quantized-moves", "Transpose",
            {rows, grids, "q = QuantizeLinear(x, s, z) m = Transpose(q) y = DequantizeLinear(m, s, z)",
             "QuantizeLinear DequantizeLinear Transpose QuantizeLinear DequantizeLinear"});
        row("quantized-moves", "not with a scale for each channel",
            {rows, grids, "q = QuantizeLinear<axis = 0>(x, ws, wz) m = Transpose(q) y = Cast<to = 1>(m)", ""});
    }

    void simplifyingRows() {
        row("drop-unused", "a dead branch", {imageAndKernel, "", "a = Conv(x, w) b = Abs(a) y = Relu(x)", "Relu"});
        row("fold-constants", "shape arithmetic",
            {rows, "int64[1] rest = {-1}", "s = Shape<end = 1>(x) t = Concat<axis = 0>(s, rest) y = Reshape(x, t)",
             "Reshape"});
        row("fold-constants", "not a symbolic size",
            {"float[N, 3, 4] x", "int64[1] rest = {-1}",
             "s = Shape<end = 1>(x) t = Concat<axis = 0>(s, rest) y = Reshape(x, t)", ""});
        row("fold-constants", "not quantized weights",
            {"float[2] x", "int8[2] q = {1, 2}, float s = {0.5}", "d = DequantizeLinear(q, s) n = Neg(d) y = Add(x, n)",
             ""});
        row("fold-constants", "not what grows",
            {"float[64] x", "int64[2] s = {64, 64}, float c = {2}", "e = Expand(c, s) y = Mul(x, e)", ""});
        row("drop-no-ops", "a chain up to the output",
            {rows, "float one = {1}, int64[3] s = {2, 3, 4}",
             "a = Identity(x) b = Relu(a) c = Mul(b, one) d = Reshape(c, s) e = Cast<to = 1>(d) y = Dropout(e)",
             "Relu"});
        row("drop-no-ops", "one node for each output",
            {rows, "", "a = Relu(x) y = Identity(a) y2 = Identity(a)", "Relu Identity"});
        row("drop-no-ops", "not a reversal or a broadcast",
            {"float[4] x", "int64[1] s = {-1}, int64[1] e = {-9}, int64[1] a = {0}, float[2, 1] ones = {1, 1}",
             "r = Slice(x, s, e, a, s) y = Mul(r, ones)", ""});
        row("inline-branches", "a constant condition",
            {rows, "bool c = {0}",
             "y = If<then_branch = t () => (float[2, 3, 4] a) { a = Abs(x) }, else_branch = e () => (float[2, 3, 4] b) "
             "{ n = Neg(x) b = Exp(n) }>(c)",
             "Neg Exp"});
        row("fold-batch-norm", "after Conv",
            {withStatistics, "", "c = Conv(x, w, wb) y = BatchNormalization(c, p, wb, wb, p)", "Conv"});
        row("fold-batch-norm", "after ConvTranspose",
            {withStatistics, "", "c = ConvTranspose(x, w) y = BatchNormalization<epsilon = 0.3>(c, p, wb, wb, p)",
             "ConvTranspose"});
        row("fold-batch-norm", "not after a shared Conv",
            {withStatistics, "", "y2 = Conv(x, w) y = BatchNormalization(y2, p, wb, wb, p)", ""});
        row("fold-pad", "uneven",
            {imageAndKernel, "int64[8] a = {0, 0, 1, 2, 0, 0, 3, 0}",
             "b = Pad(x, a) y = Conv<pads = [1, 0, 0, 1]>(b, w)", "Conv"});
        row("fold-pad", "not of ones",
            {imageAndKernel, "int64[8] a = {0, 0, 1, 2, 0, 0, 3, 0}, float one = {1}",
             "b = Pad(x, a, one) y = Conv(b, w)", ""});
    }

    void arithmeticRows() {
        row("hard-sigmoid", "around ReLU6",
            {rows, "", "y = HardSigmoid<alpha = 0.9, beta = 0.4>(x)", "Mul Add Clip Mul"});
        row("hard-sigmoid", "at opset 9", {rows, "", "y = HardSigmoid(x)", "Mul Add Clip Mul", 9});
        row("hard-sigmoid", "around Min and Max", {rows, "", "y = HardSigmoid<alpha = 0.9>(x)", "Mul Add Max Min"}, 1);
        row("hard-swish", "around ReLU6", {rows, "", "y = HardSwish(x)", "Add Clip Mul Mul"}, 1);
        row("gelu", "exact", {rows, "", "y = Gelu(x)", "Div Erf Add Mul Mul", 20});
        row("gelu", "tanh",
            {rows, "", "y = Gelu<approximate = \"tanh\">(x)", "Mul Mul Mul Add Mul Tanh Add Mul Mul", 20});
        row("clip", "one bound", {rows, "float top = {0.3}", "y = Clip(x, , top)", "Max Min"});
        row("pairwise", "Mean", {"float[2, 3] x, float[3] w", "", "y = Mean(x, w, x)", "Add Add Div"});
        row("arithmetic", "a square", {rows, "float two = {2}", "y = Pow(x, two)", "Mul"});
        row("arithmetic", "not a cube", {rows, "float three = {3}", "y = Pow(x, three)", ""});
        row("layer-norm", "two axes",
            {"float[2, 3, 4] x, float[3, 4] w", "", "y = LayerNormalization<axis = 1>(x, w, w)",
             "ReduceMean Sub Mul ReduceMean Add Sqrt Div Mul Add", 18});
        row("instance-norm", "an image",
            {withStatistics, "", "y = InstanceNormalization(x, p, wb)",
             "ReduceMean Sub Mul ReduceMean Add Sqrt Div Mul Add"});
        row("batch-norm", "an image", {withStatistics, "", "y = BatchNormalization(x, p, wb, wb, p)", "Mul Add"});
        row("gemm", "every setting",
            {"float[3, 2] x, float[3, 5] w, float[1] wc", "", "y = Gemm<transA = 1, alpha = 0.5, beta = 2.0>(x, w, wc)",
             "Transpose Gemm"});
        row("gemm", "as MatMul",
            {"float[2, 3] x, float[5, 3] w, float[2, 5] wc", "", "y = Gemm<transB = 1>(x, w, wc)", "MatMul Add"}, 1);
        row("matmul", "a symbolic batch",
            {"float[N, 3, 4] x, float[4, 5] w", "", "y = MatMul(x, w)", "Reshape MatMul Reshape"});
        row("store-constant", "Expand",
            {"float[64] x", "int64[2] s = {64, 64}, float c = {2}", "e = Expand(c, s) y = Mul(x, e)", "Identity Mul"});
        row("function-body", "Mish", {rows, "", "y = Mish(x)", "Softplus Tanh Mul", 18});
    }

    void imageRows() {
        row("auto-pad", "SAME_LOWER",
            {imageAndKernel, "", "y = Conv<auto_pad = \"SAME_LOWER\", strides = [2, 2]>(x, w)", "Conv"});
        row("ceil-mode", "MaxPool",
            {image, "", "y = MaxPool<ceil_mode = 1, kernel_shape = [3, 2], strides = [2, 2]>(x)", "MaxPool"});
        row("count-include-pad", "with ceil_mode",
            {image, "",
             "y = AveragePool<count_include_pad = 1, ceil_mode = 1, kernel_shape = [3, 3], strides = [2, 2], pads = "
             "[1, 1, 1, 1]>(x)",
             "Pad AveragePool", 19});
        row("reduction", "an image's plane",
            {image, "", "y = ReduceMean<axes = [-1, 2], keepdims = 0>(x)", "GlobalAveragePool Reshape"});
        row("global-pool", "one window", {image, "", "y = GlobalMaxPool(x)", "MaxPool"}, 1);
        row("window-1d", "Conv",
            {"float[1, 2, 9] x, float[3, 2, 3] w", "", "y = Conv<pads = [2, 1], strides = [2]>(x, w)",
             "Unsqueeze Conv Squeeze"});
        row("grouped-conv", "two groups",
            {"float[1, 4, 6, 7] x, float[6, 2, 3, 3] w, float[6] wb", "", "y = Conv<group = 2>(x, w, wb)",
             "Slice Conv Slice Conv Concat"});
        row("dilated-conv", "uneven", {imageAndKernel, "", "y = Conv<dilations = [2, 3]>(x, w)", "Conv"});
        row("conv-transpose", "groups and cut edges",
            {"float[2, 4, 3, 4] x, float[4, 3, 3, 2] w, float[6] wb", "",
             "y = ConvTranspose<group = 2, strides = [2, 1], pads = [1, 0, 1, 0], output_padding = [1, 0]>(x, w, wb)",
             "Reshape Pad Reshape Conv"});
        row("flatten", "a symbolic batch", {"float[N, 3, 4] x", "", "y = Flatten(x)", "Reshape"});
        row("fewer-axes", "a channel shuffle",
            {image, "int64[5] a = {1, 2, 2, 6, 7}, int64[4] b = {1, 4, 6, 7}",
             "r = Reshape(x, a) t = Transpose<perm = [0, 2, 1, 3, 4]>(r) y = Reshape(t, b)",
             "Reshape Transpose Reshape"});
        row("depth-to-space", "the other mode",
            {"float[1, 8, 2, 3] x", "", "y = DepthToSpace<blocksize = 2, mode = \"CRD\">(x)",
             "Reshape Transpose Reshape DepthToSpace"});
        row("split", "uneven", {"float[2, 7] x", "", "y, y2 = Split<axis = 1, num_outputs = 2>(x)", "Slice Slice", 18});
        row("resize-mode", "pytorch_half_pixel",
            {image, "int64[4] s = {1, 4, 9, 5}",
             "y = Resize<mode = \"linear\", coordinate_transformation_mode = \"pytorch_half_pixel\">(x, , , s)",
             "Resize"});
        row("resize-mode", "not to a size of 1",
            {image, "int64[4] s = {1, 4, 1, 5}",
             "y = Resize<mode = \"linear\", coordinate_transformation_mode = \"pytorch_half_pixel\">(x, , , s)", ""});
        row("resize-mode", "a doubling", {image, "float[4] s = {1, 1, 2, 2}", "y = Resize(x, , s)", "Resize"}, 3);
        row("resize-gather", "nearest", {image, "int64[4] s = {1, 4, 9, 5}", "y = Resize(x, , , s)", "Gather Gather"});
    }

    /// Where the obvious form would overflow, round otherwise, or follow a setting that runtimes read differently.
    void exactnessRows() {
        const char* halves = "float[2, 3] x";
        row("function-body", "Softplus without overflow",
            {rows, "", "y = Softplus(x)", "Abs Neg Exp Add Sub Sub Log Div Add Relu Add"});
        row("function-body", "ReduceLogSumExp without overflow",
            {rows, "int64[1] a = {1}", "y = ReduceLogSumExp(x, a)", "ReduceMax Max Min Sub Exp ReduceSum Log Add", 18});
        row("function-body", "sums of halves in float32",
            {halves, "", "h = Cast<to = 10>(x) l = ReduceL2(h) y = Cast<to = 1>(l)",
             "Cast Cast Mul ReduceSum Sqrt Cast Cast", 18});
        row("function-body", "not doubles in float32",
            {halves, "", "d = Cast<to = 11>(x) l = ReduceL2(d) y = Cast<to = 1>(l)", "", 18});
        row("function-body", "not a body that divides by 0", {rows, "", "q, y, z = DynamicQuantizeLinear(x)", ""});
        row("pairwise", "not a mean of halves",
            {halves, "", "h = Cast<to = 10>(x) m = Mean(h, h) y = Cast<to = 1>(m)", ""});
        row("gemm", "not the factor of halves",
            {halves, "", "h = Cast<to = 10>(x) m = Gemm<transB = 1, alpha = 0.01>(h, h) y = Cast<to = 1>(m)", ""}, 1);
        row("hard-sigmoid", "not around ReLU6 before Floor",
            {rows, "float c = {10}", "h = HardSigmoid(x) m = Mul(h, c) y = Floor(m)", ""});
        row("hard-sigmoid", "not around ReLU6 before a Floor in a loop",
            {rows, "int64 n = {2}, bool go = {1}",
             "h = HardSigmoid(x) y = Loop<body = b (int64 i, bool c, float[2, 3, 4] v) => (bool d, float[2, 3, 4] u) "
             "{ d = Identity(c) m = Add(v, h) u = Floor(m) }>(n, go, x)",
             ""});
        row("hard-sigmoid", "around ReLU6 before what hides its rounding",
            {rows, "", "h = HardSigmoid(x) e = Exp(h) s = Sign(e) y = Mul(s, x)", "Mul Add Clip Mul Exp Sign Mul"});
        row("fold-batch-norm", "not before Sign",
            {withStatistics, "", "c = Conv(x, w) b = BatchNormalization(c, p, wb, wb, p) y = Sign(b)", ""});
        row("arithmetic", "not a square that adds axes",
            {"float[3] x", "float[1, 1] two = {2}", "y = Pow(x, two)", ""});
        row("reduction", "a mean by division", {rows, "", "y = ReduceMean<axes = [1]>(x)", "ReduceSum Div"}, 1);
        row("auto-pad", "not a dilated pool",
            {image, "", "y = MaxPool<auto_pad = \"SAME_UPPER\", kernel_shape = [2, 2], dilations = [2, 2]>(x)", ""});
        row("fold-pad", "an empty auto_pad",
            {imageAndKernel, "int64[8] a = {0, 0, 1, 2, 0, 0, 3, 0}",
             "b = Pad(x, a) y = Conv<auto_pad = \"\", pads = [1, 0, 0, 1]>(b, w)", "Conv"});
        const char* overshooting = "y = MaxPool<ceil_mode = 1, kernel_shape = [2, 2], strides = [3, 2]>(x)";
        row("last-window", "one that starts beyond the input", {image, "", overshooting, "MaxPool"});
        row("last-window", "not from opset 22 on", {image, "", overshooting, "", 22});
        row("dilated-conv", "not where output_padding needs the dilation",
            {imageAndKernel, "", "y = ConvTranspose<dilations = [2, 2], output_padding = [1, 0]>(x, w)", ""});
        row("ceil-mode", "open sizes",
            {"float[N, 2, H, W] x", "", "y = MaxPool<ceil_mode = 1, kernel_shape = [3, 2], strides = [2, 3]>(x)",
             "MaxPool"});
    }

    static void moveRow(const char* what, int to, const Case& given) { QTest::addRow("%s", what) << to << given; }

private slots:
    void aRule_data() {
        QTest::addColumn<QString>("id");
        QTest::addColumn<int>("form");
        QTest::addColumn<Case>("given");
        simplifyingRows();
        openSizeRows();
        quantizedRows();
        arithmeticRows();
        imageRows();
        exactnessRows();
        // These need a whole file, and the other tests have them.
        m_covered << "free-initializers" << "correct-casts" << "correct-types" << "inline-functions";
        for (const RewriteRule& rule : allRules())
            QVERIFY2(m_covered.contains(rule.id) || rule.standardizes, rule.id); // The tests of contrib have these.
    }

    void aRule() {
        QFETCH(QString, id);
        QFETCH(int, form);
        QFETCH(Case, given);
        RewriteRule rule = ruleNamed(id);
        if (!rule.forms.empty())
            rule.forms = {rule.forms.at(form)};
        const Document document = smallModel(given.inputs, given.constants, given.body, given.opset);
        Draft draft = draftOf(analyze(document.source, {.keepSymbolicBatch = true}));
        const std::optional<Rewrite> result = applyRule(draft, rule);
        QCOMPARE(result ? operatorsOf(result->model) : QString(), given.expected);
        if (result) {
            QCOMPARE(result->changes.front().rule, id);
            QCOMPARE(faultOf(document, result->model), "");
        }
    }

    void anotherOpset_data() {
        QTest::addColumn<int>("to");
        QTest::addColumn<Case>("given");
        moveRow("ReduceMean down", 13,
                {rows, "int64[1] a = {-1}", "y = ReduceMean<noop_with_empty_axes = 0>(x, a)", "ReduceMean", 18});
        moveRow("ReduceMean up", 18, {rows, "", "y = ReduceMean<axes = [1]>(x)", "ReduceMean", 11});
        moveRow("ReduceSum of no axes", 11, {rows, "", "y = ReduceSum<noop_with_empty_axes = 1>(x)", "Identity", 13});
        moveRow("Split down", 11, {"float[2, 7] x", "", "y, y2 = Split<axis = -1, num_outputs = 2>(x)", "Split", 18});
        moveRow("Split up", 18, {"float[2, 8] x", "", "y, y2 = Split<axis = 1>(x)", "Split", 11});
        moveRow("Resize down", 11,
                {image, "int64[2] s = {9, 5}", "y = Resize<mode = \"linear\", axes = [2, 3]>(x, , , s)", "Resize", 19});
        moveRow("Resize to Upsample", 7,
                {image, "int64[4] s = {1, 4, 12, 14}",
                 "y = Resize<coordinate_transformation_mode = \"asymmetric\", nearest_mode = \"floor\">(x, , , s)",
                 "Upsample", 19});
        moveRow("Upsample to Resize", 13,
                {image, "", "y = Upsample<mode = \"linear\", scales = [1.0, 1.0, 2.0, 3.0]>(x)", "Resize", 7});
        moveRow("LayerNormalization", 9,
                {"float[2, 3, 4] x, float[4] w", "", "y = LayerNormalization(x, w)",
                 "ReduceMean Sub Mul ReduceMean Add Sqrt Div Mul"});
        moveRow("Softmax up", 13, {rows, "", "y = Softmax(x)", "Flatten Softmax Reshape", 11});
        moveRow("Softmax down", 9, {rows, "", "y = Softmax<axis = 1>(x)", "Transpose Softmax Transpose"});
        moveRow("Shape of some axes", 13,
                {"float[N, 3, 4] x", "", "s = Shape<end = 1>(x) e = ConstantOfShape(s) y = Add(x, e)",
                 "Shape Slice ConstantOfShape Add"});
        moveRow("Pad and Clip down", 10,
                {rows, "int64[2] a = {1, 2}, float v = {0.5}, int64[1] axes = {-1}",
                 "b = Pad(x, a, v, axes) y = Clip(b, , v)", "Pad Clip", 18});
        moveRow("Pad and Clip up", 21,
                {rows, "", "b = Pad<pads = [0, 1, 0, 0, 0, 2], value = 0.5>(x) y = Clip<min = 0.1>(b)", "Pad Clip", 9});
        moveRow("inside a Loop", 11,
                {rows, "int64 n = {3}, bool go = {1}, int64[1] a = {2}",
                 "y = Loop<body = b (int64 i, bool c, float[2, 3, 4] v) => (bool d, float[2, 3, 4] u) { d = "
                 "Identity(c) m = ReduceMax(v, a) u = Add(v, m) }>(n, go, x)",
                 "Loop", 18});
        moveRow("the default axes of a norm up", 18,
                {image, "", "y = MeanVarianceNormalization(x)", "MeanVarianceNormalization"});
        moveRow("not a softcap beside a mask", 21,
                {"float[1, 2, 3, 4] x, float[3, 3] w", "", "y = Attention<softcap = 2.0>(x, x, x, w)", "", 23});
        moveRow("ceil_mode down", 9,
                {image, "", "y = MaxPool<ceil_mode = 1, kernel_shape = [3, 2], strides = [2, 2]>(x)", "MaxPool"});
        moveRow(
            "computed indices down", 10,
            {rows, "", "i = ArgMax<axis = 2>(x) y = Gather<axis = 2>(x, i)", "ArgMax Cast Less Cast Mul Add Gather"});
        moveRow("a Loop without a condition", 13,
                {rows, "int64 n = {3}",
                 "y = Loop<body = b (int64 i, bool c) => (bool d, float[2, 3, 4] u) { d = Identity(c) u = Abs(x) }>(n, "
                 "\"\")",
                 "Loop"});
        moveRow("not computed axes of Slice", 10,
                {"float[2, 3] x, int64[1] a", "int64[1] b = {0}, int64[1] e = {1}", "y = Slice(x, b, e, a)", ""});
        moveRow("not OneHot's computed indices", 10,
                {"int64[2] x", "int64 d = {3}, float[2] v = {0, 1}", "y = OneHot(x, d, v)", ""});
        moveRow("not branches of two shapes", 10,
                {"float[2] x, bool c", "",
                 "y = If<then_branch = t () => (float[2] a) { a = Abs(x) }, else_branch = e () => (float[4] b) "
                 "{ b = Concat<axis = 0>(x, x) }>(c)",
                 ""});
        moveRow("not a double that an attribute rounds", 10,
                {rows, "int64[6] a = {0, 0, 1, 0, 0, 1}, double v = {0.1}",
                 "d = Cast<to = 11>(x) b = Pad(d, a, v) y = Cast<to = 1>(b)", ""});
        moveRow("not a cast that saturates otherwise", 24,
                {rows, "", "f = Cast<to = 18>(x) y = Cast<to = 1>(f)", "", 21});
        moveRow("not antialiasing", 13,
                {image, "int64[4] s = {1, 4, 3, 3}", "y = Resize<mode = \"linear\", antialias = 1>(x, , , s)", "", 18});
        moveRow("not computed axes", 11, {"float[2, 1] x, int64[1] a", "", "y = Squeeze(x, a)", ""});
        moveRow("not Dropout's mask", 11, {rows, "", "d, m = Dropout(x) y = Where(m, d, x)", ""});
        moveRow("not a sequence", 13,
                {rows, "int64 i = {0}", "s = SequenceConstruct(x) t = Identity(s) y = SequenceAt(t, i)", ""});
        moveRow("not a newer type", 13, {rows, "", "i = Cast<to = 6>(x) r = Relu(i) y = Cast<to = 1>(r)", ""});
    }

    void anotherOpset() {
        QFETCH(int, to);
        QFETCH(Case, given);
        const Document document = smallModel(given.inputs, given.constants, given.body, given.opset);
        const VersionMove move = moveToOpset(draftOf(analyze(document.source, {.keepSymbolicBatch = true})), to);
        QCOMPARE(move.rewrite ? operatorsOf(move.rewrite->model) : QString(), given.expected);
        QCOMPARE(move.obstacles.size(), move.rewrite ? 0U : 1U);
        if (move.rewrite) {
            QCOMPARE(move.rewrite->model.opsets.at(""), to);
            QCOMPARE(faultOf(document, move.rewrite->model), "");
        }
    }

    /// ONNX Runtime does not run the original, so the reference is what a later opset would say.
    void broadcastingAtAnAxisMovesUp() {
        const Document old =
            smallModel("float[2, 3, 3] x, float[3] w", "", "y = Add<broadcast = 1, axis = 1>(x, w)", 6);
        const Document reference = smallModel("float[2, 3, 3] x, float[3, 1] w", "", "y = Add(x, w)");
        QCOMPARE(faultOf(reference, moveToOpset(draftOf(old), 13).rewrite.value().model), "");
    }
};

QTEST_GUILESS_MAIN(RulesTest)
#include "rules_test.moc"
