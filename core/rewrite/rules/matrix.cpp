// Gemm and MatMul in each other's terms, and in their plainest forms.
#include "rewrite/rule.h"
#include "rewrite/shaping.h"

namespace opscope::rewrite {
namespace {

ValueId operand(Site& site, const Node& gemm, size_t input, const char* flag) {
    return gemm.intOr(flag, 0) != 0 ? transpose(site, gemm.input(input), {1, 0}) : gemm.input(input);
}

/// A fully connected layer: the weights have a row for each output, and there is a bias for each.
ValueId fullyConnected(Site& site, ValueId rows, ValueId columns, ValueId bias) {
    const int64_t outputs = site.dims(columns).at(1);
    const ValueId zeros = site.store(Tensor::splat(site.constant(site.number(0, columns)), {outputs}), "bias");
    const bool isPerOutput = bias != noId && (site.rank(bias) < 2 || site.sizes(bias)[0] == 1);
    const ValueId own =
        isPerOutput ? site.add("Add", {reshape(site, bias, {sizeOf(site.sizes(bias), 0, site.rank(bias))}), zeros})
                    : zeros;
    const ValueId product = site.add("Gemm", {rows, transpose(site, columns, {1, 0}), own}, {{"transB", int64_t{1}}});
    return bias == noId || isPerOutput ? product : site.add("Add", {product, bias});
}

ValueId scaledBias(Site& site, const Node& gemm) {
    const float beta = gemm.floatOr("beta", 1);
    return gemm.input(2) == noId || beta == 0 ? noId : scale(site, gemm.input(2), beta);
}

/// Both forms apply `alpha` and `beta` at another point of the sum than Gemm does.
void moveFactors(const Site& site, const Node& gemm) {
    const float beta = gemm.floatOr("beta", 1);
    if (gemm.floatOr("alpha", 1) == 1 && (beta == 0 || beta == 1 || gemm.input(2) == noId))
        return;
    if (isHalf(site.element(gemm.input(0))))
        throw Inexact(Text::tr("In half precision, its replacement could overflow where it does not."));
    site.roundOtherwise();
}

bool plainGemm(Site& site, const Node& node) {
    if (!isFloating(site.element(node.input(0))))
        return false;
    moveFactors(site, node);
    const ValueId rows = operand(site, node, 0, "transA");
    const ValueId columns = scale(site, operand(site, node, 1, "transB"), node.floatOr("alpha", 1));
    return site.finish(node, fullyConnected(site, rows, columns, scaledBias(site, node)));
}

bool gemmByMatMul(Site& site, const Node& node) {
    if (!isFloating(site.element(node.input(0))))
        return false;
    moveFactors(site, node);
    const ValueId product = site.add("MatMul", {operand(site, node, 0, "transA"), operand(site, node, 1, "transB")});
    const ValueId scaled = scale(site, product, node.floatOr("alpha", 1));
    const ValueId bias = scaledBias(site, node);
    return site.finish(node, bias == noId ? scaled : site.add("Add", {scaled, bias}));
}

/// With one matrix on the right, all the axes but the last on the left are only more rows.
template <bool asGemm>
bool productOfMatrices(Site& site, const Node& node) {
    const Dims left = site.sizes(node.input(0));
    const Dims right = site.sizes(node.input(1));
    if (left.empty() || right.empty() || right.size() > 2 || (!asGemm && left.size() == 2 && right.size() == 2))
        return false;
    const ValueId rows = reshape(site, node.input(0), {sizeOf(left, 0, std::ssize(left) - 1), left.back()});
    const ValueId columns = reshape(site, node.input(1), {right[0], right.size() == 2 ? right[1] : 1});
    const ValueId product = asGemm ? fullyConnected(site, rows, columns, noId) : site.add("MatMul", {rows, columns});
    return site.finish(node, reshape(site, product, site.sizes(node.output(0))));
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
