// Gemm and MatMul.
#include "formats/tflite/lowering/arithmetic.h"
#include "formats/tflite/lowering/operators.h"

namespace opscope::tflite::lowering {
namespace {

void lowerGemm(Context& call) {
    const auto operand = [&](size_t index, const char* flag) {
        const View matrix = call.input(index);
        if (matrix.rank() != 2)
            throw Error(Text::tr("The shapes %1 and %2 cannot be multiplied."), call.input(0).dims, call.input(1).dims);
        return call.node.intOr(flag, 0) != 0 ? transposed(matrix, {1, 0}) : matrix;
    };
    const View a = operand(0, "transA");
    const View product = matrixProduct(a, operand(1, "transB")) * call.node.floatOr("alpha", 1);
    const float beta = call.node.floatOr("beta", 1);
    call.set(call.has(2) && beta != 0 ? product + call.input(2) * beta : product);
}

void lowerMatMul(Context& call) {
    const View a = call.input(0);
    call.set(matrixProduct(a, call.input(1)));
}

} // namespace

Operators matrixOperators() {
    return {{"Gemm", lowerGemm}, {"MatMul", lowerMatMul}};
}

} // namespace opscope::tflite::lowering
