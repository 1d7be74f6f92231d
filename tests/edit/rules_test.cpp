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

    void mergingRows() {
        constexpr const char* open = "float[N, T, 6] x, float[N, T, 6] other";
        row("lift-constants", "not an output",
            {rows, "", "c = Constant<value_float = 2.0>() y = Mul(x, c) y2 = Constant<value_float = 3.0>()",
             "Mul Constant"});
        const auto twins = [&](const char* what, const Case& given) { row("merge-duplicates", what, given); };
        twins("equal constants, and all that follows",
              {rows, "float a = {2}, float b = {2}",
               "c = Mul(x, a) d = Mul(x, b) e = Relu(c) f = Relu(d) y = Add(e, f)", "Mul Relu Add"});
        twins("several results", {rows, "", "a, b = Split(x) c, d = Split(x) y = Sub(a, d)", "Split Sub"});
        twins("an output keeps its name", {rows, "", "a = Abs(x) y = Neg(a) y2 = Abs(x)", "Abs Neg"});
        twins("the sizes of another value",
              {open, "", "r = Relu(x) a = Shape(x) b = Shape(r) s = Add(a, b) y = ConstantOfShape(s)",
               "Shape Add ConstantOfShape"});
        twins("not sizes that only share their symbols",
              {open, "", "a = Shape(x) b = Shape(other) s = Add(a, b) y = ConstantOfShape(s)", ""});
        twins("not two outputs", {rows, "", "y = Abs(x) y2 = Abs(x)", ""});
        twins("not settings that print alike",
              {rows, "", "a = Elu<alpha = 1.0000001>(x) b = Elu<alpha = 1.0000002>(x) y = Sub(a, b)", ""});
        twins("not 0 and -0",
              {rows, "float a = {0.0}, float b = {-0.0}", "c = Div(x, a) d = Div(x, b) y = Max(c, d)", ""});
        twins("not random numbers", {rows, "", "a = RandomNormalLike(x) b = RandomNormalLike(x) y = Sub(a, b)", ""});
        twins("not the nodes of a quantized operator",
              {rows, "float s = {0.1}",
               "q = QuantizeLinear(x, s) a = DequantizeLinear(q, s) b = DequantizeLinear(q, s) y = Add(a, b)", ""});

        const auto moves = [&](const char* what, const char* body, const char* expected) {
            row("merge-moves", what,
                {rows,
                 "int64[2] flat = {-1, 2}, int64[2] same = {0, -1}, int64[1] one = {1}, int64[1] two = {2}, int64[1] "
                 "third = {-3}",
                 body, expected});
        };
        moves("transposes", "a = Transpose(x) y = Transpose<perm = [1, 0, 2]>(a)", "Transpose");
        moves("reshapes", "a = Unsqueeze(x, one) b = Flatten(a) y = Reshape(b, flat)", "Reshape");
        moves("not a Reshape that copies a size", "a = Reshape(x, flat) y = Reshape(a, same)", "");
        moves("an axis that comes and goes", "a = Unsqueeze(x, one) y = Squeeze(a, third)", "Identity");
        moves("not another axis", "a = ReduceMax<axes = [1]>(x) b = Squeeze(a, one) y = Unsqueeze(b, two)", "");
        moves("a wider type and back", "a = Cast<to = 11>(x) y = Cast<to = 1>(a)", "Identity");
        moves("not a narrower type", "a = Cast<to = 10>(x) y = Cast<to = 1>(a)", "");
        row("drop-expand", "a norm",
            {open, "", "r = ReduceMax<axes = [2]>(x) s = Shape(x) e = Expand(r, s) y = Sub(x, e)", "ReduceMax Sub"});
        row("drop-expand", "not to the sizes of another",
            {open, "", "r = ReduceMax(x) s = Shape(other) e = Expand(r, s) y = Sub(x, e)", ""});
        row("drop-expand", "not one that adds an axis",
            {"float[3] x", "int64[2] s = {1, 3}", "e = Expand(x, s) y = Mul(x, e)", ""});
    }

    void sequenceRows() {
        const auto unrolls = [&](const char* what, const char* inputs, const char* body, const char* expected) {
            row("unroll-sequences", what,
                {inputs, "int64 zero = {0}, int64 last = {-1}, int64 three = {3}, int64[2] parts = {1, 3}", body,
                 expected});
        };
        unrolls("a short last part", rows, "s = SplitToSequence<axis = -1>(x, three) y = SequenceAt(s, last)", "Split");
        unrolls("without the axis", rows, "s = SplitToSequence<axis = 1, keepdims = 0>(x) y = SequenceAt(s, zero)",
                "Split Squeeze");
        unrolls("given lengths, and edits", rows,
                "s = SplitToSequence<axis = 2>(x, parts) t = SequenceErase(s, zero) u = SequenceInsert(t, x, last) "
                "y = ConcatFromSequence<axis = 2>(u)",
                "Split Concat");
        unrolls("a stack", rows,
                "n = Neg(x) s = SequenceConstruct(x) t = SequenceInsert(s, n) y = ConcatFromSequence<axis = -1, "
                "new_axis = 1>(t)",
                "Neg Unsqueeze Unsqueeze Concat");
        unrolls("not an open length", "float[N, 3] x", "s = SplitToSequence(x) y = SequenceAt(s, last)", "");
        unrolls("not a computed position", "float[2, 3] x, int64 i", "s = SplitToSequence(x) y = SequenceAt(s, i)", "");
        unrolls("not a position beyond it", rows, "s = SplitToSequence(x) y = SequenceAt(s, three)", "");
    }

    void productRows() {
        constexpr const char* layers =
            "float[N, T, 4] x, float[4, 20] wa, float[4, 20] wb, float[4, 3] wc, float[20] wd, float[3] we";
        row("join-matmuls", "with and without a bias",
            {layers, "",
             "a = MatMul(x, wa) n = Neg(a) b = MatMul(x, wb) c = MatMul(x, wc) d = Add(wd, b) y2 = Add(c, we) y = "
             "Mul(n, d)",
             "MatMul Add Split Neg Mul"});
        row("join-matmuls", "not where that saves no node", {layers, "", "y = MatMul(x, wa) y2 = MatMul(x, wb)", ""});
        row("join-matmuls", "not a shared weight",
            {layers, "", "a = MatMul(x, wa) b = MatMul(x, wa) y2 = MatMul(x, wc) y = Mul(a, b)", ""});
        row("fold-bias", "rows",
            {"float[N, 4] x, float[4, 3] w, float[3] wb", "", "m = MatMul(x, w) y = Add(wb, m)", "Gemm"});
        row("fold-bias", "not a sum that adds rows",
            {"float[1, 4] x, float[4, 3] w, float[3, 1] wb", "", "m = MatMul(x, w) y = Add(m, wb)", ""});
        row("fold-bias", "not three axes", {layers, "", "m = MatMul(x, wc) y = Add(m, we)", ""});

        const auto einsum = [&](const char* what, const char* inputs, const char* body, const char* expected) {
            row("einsum", what, {inputs, "", body, expected});
        };
        einsum("a stack", "float[N, 3, 4] x, float[N, 4, 5] b", R"(y = Einsum<equation = "bij,bjk->bik">(x, b))",
               "MatMul");
        einsum("scores", "float[N, T, 2, 4] x", R"(y = Einsum<equation = "bqhd,bkhd->bhqk">(x, x))",
               "Transpose Transpose MatMul");
        einsum("heads", "float[N, T, 4] x, float[4, 2, 3] w", R"(y = Einsum<equation = "...d,dhk->...hk">(x, w))",
               "MatMul Reshape");
        einsum("an outer product", "float[3] x", R"(y = Einsum<equation = "j,i">(x, x))",
               "Unsqueeze Unsqueeze Mul Transpose");
        einsum("one operand", rows, R"(y = Einsum<equation = "ijk->ki">(x))", "ReduceSum Transpose");
        einsum("not a diagonal", "float[3, 3] x", R"(y = Einsum<equation = "ii->i">(x))", "");
        einsum("not a sum that broadcasts", "float[2, 1] x, float[3, 4] w", R"(y = Einsum<equation = "ij,jk">(x, w))",
               "");
    }

    void patternRows() {
        constexpr const char* numbers = "float root = {1.4142135}, float near = {1.414}, float zero = {0}, float half "
                                        "= {0.5}, float one = {1}, float two = {2}, "
                                        "float three = {3}, float six = {6}, float cubic = {0.044715}, float slope = "
                                        "{0.7978846}, float tiny = {1e-5}, "
                                        "float[1, 1, 1, 1] deep = {0.5}, int64[1] last = {-1}, int64[1] middle = {1}";
        const auto joins = [&](const char* rule, const char* what, const char* body, const char* expected, int form = 0,
                               int opset = 24) {
            row(rule, what, {"float[N, 4, 4] x, float[4] w, float[1, 1, 4] wb", numbers, body, expected, opset}, form);
        };
        const char* gelu = "d = Div(x, root) e = Erf(d) a = Add(e, one) m = Mul(x, a) y = Mul(m, half)";
        joins("join-gelu", "by Erf", gelu, "Gelu");
        joins("join-gelu", "not before opset 20", gelu, "", 0, 19);
        joins("join-gelu", "of a product, halved first",
              "v = Mul(x, two) h = Div(v, two) d = Div(v, root) e = Erf(d) a = Add(one, e) y = Mul(a, h)", "Mul Gelu");
        joins("join-gelu", "by Tanh",
              "c = Pow(x, three) k = Mul(c, cubic) s = Add(x, k) u = Mul(slope, s) t = Tanh(u) a = Add(t, one) h = "
              "Mul(x, half) y = Mul(h, a)",
              "Gelu");
        joins("join-gelu", "not a rough root",
              "d = Div(x, near) e = Erf(d) a = Add(e, one) m = Mul(x, a) y = Mul(m, half)", "");
        joins("join-gelu", "not another value's gate",
              "d = Div(x, root) e = Erf(d) a = Add(e, one) m = Mul(w, a) y = Mul(m, half)", "");
        joins("join-gelu", "not a factor that adds an axis",
              "d = Div(x, root) e = Erf(d) a = Add(e, one) m = Mul(x, a) y = Mul(m, deep)", "");
        joins("join-gelu", "not where the gate is an output",
              "d = Div(x, root) e = Erf(d) y2 = Add(e, one) m = Mul(x, y2) y = Mul(m, half)", "");
        joins("join-hard-swish", "by ReLU6", "a = Add(x, three) c = Clip(a, zero, six) m = Mul(x, c) y = Div(m, six)",
              "HardSwish");
        joins("join-hard-swish", "by HardSigmoid", "h = HardSigmoid<alpha = 0.16666667>(x) y = Mul(h, x)", "HardSwish");
        joins("join-hard-swish", "not another slope", "h = HardSigmoid(x) y = Mul(h, x)", "");
        joins("join-hard-swish", "not before Floor",
              "a = Add(x, three) c = Clip(a, zero, six) m = Mul(x, c) d = Div(m, six) y = Floor(d)", "");
        joins("join-swish", "SiLU", "s = Sigmoid(x) y = Mul(x, s)", "Swish");
        joins("join-swish", "with a factor", "m = Mul(x, root) s = Sigmoid(m) y = Mul(x, s)", "Swish");
        joins("join-swish", "not a gate", "s = Sigmoid(x) y = Mul(w, s)", "");
        joins("join-norm", "a layer norm",
              "m = ReduceMean(x, last) c = Sub(x, m) q = Pow(c, two) v = ReduceMean(q, last) e = Add(v, tiny) r = "
              "Sqrt(e) "
              "n = Div(c, r) g = Mul(n, w) y = Add(wb, g)",
              "LayerNormalization");
        joins("join-norm", "not means along two axes",
              "m = ReduceMean(x, middle) c = Sub(x, m) q = Pow(c, two) v = ReduceMean(q, last) e = Add(v, tiny) r = "
              "Sqrt(e) y = Div(c, r)",
              "");
        joins("join-norm", "a root mean square",
              "q = Mul(x, x) v = ReduceMean(q, last) e = Add(tiny, v) r = Sqrt(e) i = Div(one, r) y = Mul(i, x)",
              "RMSNormalization", 1);
        joins("join-norm", "not along a middle axis",
              "q = Mul(x, x) v = ReduceMean(q, middle) e = Add(v, tiny) r = Sqrt(e) y = Div(x, r)", "", 1);
        joins("join-norm", "not the inverse",
              "q = Mul(x, x) v = ReduceMean(q, last) e = Add(v, tiny) r = Sqrt(e) y = Div(r, x)", "", 1);
    }

    void reductionRows() {
        row("norm-by-sum", "ReduceL2", {rows, "", "y = ReduceL2<axes = [-1], keepdims = 0>(x)", "Mul ReduceSum Sqrt"});
        row("norm-by-sum", "not of integers",
            {rows, "", "i = Cast<to = 6>(x) r = ReduceL2(i) y = Cast<to = 1>(r)", ""});
        row("lp-norm", "by Where",
            {rows, "", "y = LpNormalization<p = 1, axis = 1>(x)", "Abs ReduceSum Equal Div Where"});
        row("lp-norm", "by a gate", {rows, "", "y = LpNormalization(x)", "Mul ReduceSum Sqrt Mul Min Max Div Mul"}, 1);
        row("reduction", "a minimum by a pool",
            {image, "", "y = ReduceMin<axes = [2, 3]>(x)", "Mul GlobalMaxPool Mul"});
        row("reduction", "a sum by a mean", {rows, "int64[1] a = {1}", "y = ReduceSum(x, a)", "ReduceMean Mul"}, 2);
        row("reduction", "not a sum before Floor", {rows, "int64[1] a = {1}", "s = ReduceSum(x, a) y = Floor(s)", ""},
            2);
        row("reduction", "not a sum of an open count", {"float[N, 3] x", "", "y = ReduceSum(x)", ""}, 2);
        row("reduction", "ArgMin", {rows, "", "a = ArgMin<axis = 1>(x) y = Cast<to = 1>(a)", "Neg ArgMax Cast"}, 3);
        row("reduction", "not the opposite of integers",
            {rows, "", "i = Cast<to = 6>(x) r = ReduceMin(i) y = Cast<to = 1>(r)", ""}, 3);
        row("reduction", "a short product",
            {rows, "", "y = ReduceProd<axes = [0], keepdims = 0>(x)", "Slice Slice Mul Squeeze"}, 4);
    }

    void rankRows() {
        const auto lowers = [&](const char* what, const char* inputs, const char* body, const char* expected) {
            row("four-axes", what,
                {inputs, "int64[5] five = {-1, 2, 2, 6, 7}, int64[2] flat = {-1, 7}, int64 one = {1}", body, expected});
        };
        lowers("a first axis of 1", "float[1, 2, 2, 6, 7] x, float[2, 1, 7] w", "y = Mul(x, w)", "Reshape Mul Reshape");
        lowers("one of query, key and value", "float[N, 4, 6, 7] x",
               "r = Reshape(x, five) t = Transpose<perm = [1, 0, 2, 3, 4]>(r) y = Gather(t, one)",
               "Reshape Reshape Transpose Reshape Reshape Gather Reshape");
        lowers("not where every other axis broadcasts", "float[2, 2, 2, 2, 2] x, float[2, 1, 2, 1, 2] w",
               "y = Add(x, w)", "");
        lowers("not plain Reshapes", image, "r = Reshape(x, five) y = Reshape(r, flat)", "");
    }

    void typeRows() {
        constexpr const char* grids = "float s = {0.05}, int8 z = {-3}, float[2] ws = {0.01, 0.02}, int8[4, 2] k = {1, "
                                      "-128, 3, 127, -50, 6, 70, 8}";
        const char* product = "q = QuantizeLinear(x, s, z) a = DequantizeLinear(q, s, z) b = DequantizeLinear(k, ws) y "
                              "= MatMul(a, b) y2 = DequantizeLinear(q, s)";
        row("unsigned-steps", "two readers",
            {rows, grids, product, "QuantizeLinear DequantizeLinear DequantizeLinear DequantizeLinear MatMul"});
        row("unsigned-steps", "a weight by channels",
            {rows, grids, "b = DequantizeLinear(k, ws) y = MatMul(x, b)", "DequantizeLinear MatMul"}, 2);
        row("unsigned-steps", "not that where scales must be single",
            {rows, grids, "b = DequantizeLinear(k, ws) y = MatMul(x, b)", ""}, 1);
        row("unsigned-steps", "not steps that are read as such",
            {rows, grids, "q = QuantizeLinear(x, s, z) y = DequantizeLinear(q, s, z) y2 = Cast<to = 1>(q)", ""});
        row("move-cast", "before",
            {"uint8[2, 3, 4] x", "", "t = Transpose(x) f = Flatten(t) y = Cast<to = 1>(f)", "Cast Transpose Flatten"});
        row("move-cast", "after", {"uint8[2, 3, 4] x", "", "c = Cast<to = 1>(x) y = Transpose(c)", "Transpose Cast"},
            1);
        row("move-cast", "not across indices",
            {"int32[2] x, float[200] w", "", "c = Cast<to = 7>(x) y = Gather(w, c)", ""}, 1);
        row("move-cast", "not of a table",
            {"int64[2] x", "uint8[3] k = {1, 2, 3}", "g = Gather(k, x) y = Cast<to = 1>(g)", ""});
        const auto narrows = [&](const char* what, const char* inputs, const char* body, const char* expected,
                                 int form) {
            row("integer-types", what, {inputs, "int64 two = {2}, int64 huge = {2000000000}", body, expected}, form);
        };
        narrows("indices", "int64[2] x, float[9, 3] w", "y = Gather(w, x)", "Cast Gather", 0);
        narrows("not indices of an open axis", "float[N] x, int64[2] i", "y = Gather(x, i)", "", 0);
        narrows("a count", rows,
                "n = Neg(x) b = Less(x, n) i = Cast<to = 7>(b) s = ReduceSum(i) m = Mul(s, two) y = Cast<to = 1>(m)",
                "Neg Less Cast ReduceSum Mul Cast", 1);
        narrows("not an input", "int64[2] x", "m = Add(x, two) y = Cast<to = 1>(m)", "", 1);
        narrows("not what passes 32 bits", "int32[2] x", "i = Cast<to = 7>(x) m = Add(i, huge) y = Cast<to = 1>(m)", "",
                1);
        narrows("bytes as floats", "uint8[2, 3] x", "t = Transpose(x) y = Cast<to = 1>(t)", "Cast Transpose", 2);
        narrows("not beyond what halves count", "int16[2, 3] x", "t = Transpose(x) y = Cast<to = 1>(t)", "", 2);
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
        row("constant-node", "Pad", {"float[4] x", "int64[2] a = {2, 1}", "y = Pad(x, a)", "Constant Pad"});
        row("constant-node", "not twice", {"float[4] x", "", "a = Constant<value_ints = [2, 1]>() y = Pad(x, a)", ""});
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
        row("count-include-pad", "by a Mul",
            {image, "",
             "y = AveragePool<count_include_pad = 1, ceil_mode = 1, kernel_shape = [3, 3], strides = [2, 2], pads = "
             "[1, 1, 1, 1]>(x)",
             "AveragePool Mul", 19},
            1);
        row("count-include-pad", "a Pad that would be folded",
            {image, "int64[8] a = {0, 0, 1, 2, 0, 0, 2, 0}", "b = Pad(x, a) y = AveragePool<kernel_shape = [3, 3]>(b)",
             "AveragePool Mul"},
            1);
        row("count-include-pad", "not a window of zeros alone",
            {image, "int64[8] a = {0, 0, 3, 0, 0, 0, 0, 0}", "b = Pad(x, a) y = AveragePool<kernel_shape = [3, 3]>(b)",
             ""},
            1);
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
        row("gather", "a list of one", {rows, "int64 i = {1}", "y = Gather<axis = -2>(x, i)", "Gather Squeeze"});
        row("gather", "the last position",
            {"float[2, N] x", "int64 i = {-1}", "y = Gather<axis = 1>(x, i)", "Slice Squeeze"}, 1);
        row("gather", "not a list", {rows, "int64[1] i = {1}", "y = Gather(x, i)", ""});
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
        mergingRows();
        sequenceRows();
        productRows();
        patternRows();
        reductionRows();
        rankRows();
        typeRows();
        arithmeticRows();
        imageRows();
        exactnessRows();
        // These need a whole file, and the other tests have them.
        m_covered << "free-initializers" << "correct-casts" << "correct-types" << "inline-functions" << "input-names";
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
