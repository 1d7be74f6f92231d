// Gemm and MatMul in each other's terms, and in their plainest forms.
#include "edit/rule.h"
#include "edit/shaping.h"

namespace opscope::rewrite {
namespace {

ValueId operand(RewriteContext& context, const Node& gemm, size_t input, const char* flag) {
    return gemm.intOr(flag, 0) != 0 ? transpose(context, gemm.input(input), {1, 0}) : gemm.input(input);
}

/// A fully connected layer: the weights have a row for each output, and there is a bias for each.
ValueId fullyConnected(RewriteContext& context, ValueId rows, ValueId columns, ValueId bias) {
    const int64_t outputs = context.dims(columns).at(1);
    const ValueId zeros = context.store(Tensor::splat(context.constant(context.number(0, columns)), {outputs}), "bias");
    const bool isPerOutput = bias != noId && (context.rank(bias) < 2 || context.sizes(bias)[0] == 1);
    const ValueId own =
        isPerOutput ? context.add("Add", {reshape(context, bias, {sizeOf(context.sizes(bias), 0)}), zeros}) : zeros;
    const ValueId product =
        context.add("Gemm", {rows, transpose(context, columns, {1, 0}), own}, {{"transB", int64_t{1}}});
    return bias == noId || isPerOutput ? product : context.add("Add", {product, bias});
}

ValueId scaledBias(RewriteContext& context, const Node& gemm) {
    const float beta = gemm.floatOr("beta", 1);
    return gemm.input(2) == noId || beta == 0 ? noId : scale(context, gemm.input(2), beta);
}

/// Both forms apply `alpha` and `beta` at another point of the sum than Gemm does.
bool mayMoveFactors(const RewriteContext& context, const Node& gemm) {
    if (!isFloating(context.element(gemm.input(0))))
        return false;
    const float beta = gemm.floatOr("beta", 1);
    if (gemm.floatOr("alpha", 1) != 1 || (beta != 0 && beta != 1 && gemm.input(2) != noId)) {
        declineHalfPrecision(context.element(gemm.input(0)));
        context.roundOtherwise();
    }
    return true;
}

bool plainGemm(RewriteContext& context, const Node& node) {
    if (!mayMoveFactors(context, node))
        return false;
    const ValueId rows = operand(context, node, 0, "transA");
    const ValueId columns = scale(context, operand(context, node, 1, "transB"), node.floatOr("alpha", 1));
    return context.finish(node, fullyConnected(context, rows, columns, scaledBias(context, node)));
}

bool gemmByMatMul(RewriteContext& context, const Node& node) {
    if (!mayMoveFactors(context, node))
        return false;
    const ValueId product =
        context.add("MatMul", {operand(context, node, 0, "transA"), operand(context, node, 1, "transB")});
    const ValueId scaled = scale(context, product, node.floatOr("alpha", 1));
    const ValueId bias = scaledBias(context, node);
    return context.finish(node, bias == noId ? scaled : context.add("Add", {scaled, bias}));
}

/// With one matrix on the right, all the axes but the last on the left are only more rows.
template <bool asGemm>
bool productOfMatrices(RewriteContext& context, const Node& node) {
    const Dims left = context.sizes(node.input(0));
    const Dims right = context.sizes(node.input(1));
    if (left.empty() || right.empty() || right.size() > 2 || (!asGemm && left.size() == 2 && right.size() == 2))
        return false;
    const ValueId rows = reshape(context, node.input(0), {sizeOf(left, 0, std::ssize(left) - 1), left.back()});
    const ValueId columns = reshape(context, node.input(1), {right[0], right.size() == 2 ? right[1] : 1});
    const ValueId product =
        asGemm ? fullyConnected(context, rows, columns, noId) : context.add("MatMul", {rows, columns});
    return context.finish(node, reshape(context, product, context.sizes(node.output(0))));
}

} // namespace

Rules matrixRules() {
    return {
        {.id = "gemm",
         .summary = QT_TRANSLATE_NOOP("opscope::Text", "Gemm as a plain fully connected layer, or as MatMul and Add"),
         .operators = {"Gemm"},
         .forms = {plainGemm, gemmByMatMul}},
        {.id = "matmul",
         .summary = QT_TRANSLATE_NOOP("opscope::Text", "MatMul by one matrix as a 2-D MatMul or Gemm"),
         .operators = {"MatMul"},
         .forms = {productOfMatrices<false>, productOfMatrices<true>}}};
}

} // namespace opscope::rewrite
