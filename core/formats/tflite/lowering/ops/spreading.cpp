// Operators that repeat, regroup or mask elements at places that the shapes decide.
#include "formats/tflite/lowering/arithmetic.h"
#include "formats/tflite/lowering/choosing.h"
#include "formats/tflite/lowering/movement.h"
#include "formats/tflite/lowering/operators.h"
#include "formats/tflite/lowering/types.h"

namespace opscope::tflite::lowering {
namespace {

void expandOperator(Context& call) {
    call.set(broadcast(call.input(0), call.resultDims()));
}

void constantOfShapeOperator(Context& call) {
    const auto* value = call.node.find<Tensor>("value");
    const Tensor scalar = value ? value->reshaped({}) : Tensor::splat(0.0F, {});
    call.set(broadcast(constantView(call.builder, scalar), call.resultDims()));
}

/// Only an open batch leaves one to convert.
void shapeOperator(Context& call) {
    const View x = call.input(0);
    const View sizes = viewOf(
        call.builder, call.builder.add("SHAPE", {plain(x)}, {ElementType::Int32, {x.rank()}}, {{"out_type", "INT32"}}));
    if (call.node.is("Size"))
        return call.set(reduced("REDUCE_PROD", sizes, {0}, false));
    const int64_t start = call.node.intOr("start", 0);
    call.set(sliced(sizes, 0, std::max<int64_t>(start < 0 ? start + x.rank() : start, 0), call.resultDims().at(0)));
}

void tileOperator(Context& call) {
    View x = call.input(0);
    const Dims dims = call.resultDims();
    for (int64_t axis = 0; axis < x.rank(); ++axis) {
        if (dims[axis] == x.dims[axis])
            continue;
        const int64_t outer = elementCount({x.dims.begin(), x.dims.begin() + axis});
        const int64_t inner = x.count() / outer;
        Dims tiled = x.dims;
        tiled[axis] = dims[axis];
        x = x.dims[axis] == 1
                ? broadcast(x, tiled)
                : reshaped(broadcast(reshaped(x, {outer, 1, inner}), {outer, dims[axis] / x.dims[axis], inner}), tiled);
    }
    call.set(x);
}

/// For the last two axes of a value, whether each element's column minus its row lies from `first` to `last`.
View bandOf(Builder& builder, const Dims& dims, int64_t first, int64_t last) {
    const int64_t rows = builder.fixed(dims.end()[-2]);
    const int64_t columns = builder.fixed(dims.back());
    return constantView(builder, Tensor::deferred(ElementType::Bool, {rows, columns}, [=](std::span<char> into) {
                            for (int64_t index = 0; index < rows * columns; ++index) {
                                const int64_t diagonal = index % columns - index / columns;
                                into[index] = static_cast<char>(diagonal >= first && diagonal <= last);
                            }
                        }));
}

void triluOperator(Context& call) {
    const View x = call.input(0);
    const bool isUpper = call.node.intOr("upper", 1) != 0;
    if (call.isKnownOrOmitted(1)) {
        const int64_t k = call.has(1) ? call.known(1)->ints().at(0) : 0;
        const View isKept = bandOf(call.builder, x.dims, isUpper ? k : INT64_MIN, isUpper ? INT64_MAX : k);
        return call.set(chosen(isKept, x, scalarLike(x, 0)));
    }
    const Dims matrix(x.dims.end() - 2, x.dims.end());
    const View edge = positionsAlong(call.builder, matrix, 0) + reshaped(call.input(1), {});
    const View column = positionsAlong(call.builder, matrix, 1);
    call.set(chosen(isUpper ? isBelow(column, edge) : isBelow(edge, column), scalarLike(x, 0), x));
}

void eyeLikeOperator(Context& call) {
    const int64_t k = call.node.intOr("k", 0);
    call.set(cast(bandOf(call.builder, call.resultDims(), k, k), heldType(call.resultElement())));
}

void oneHotOperator(Context& call) {
    const Dims dims = call.resultDims();
    const int64_t axis = checkedAxis(call.node.intOr("axis", -1), std::ssize(dims));
    Dims spread = dims;
    spread[axis] = 1;
    const View indices = fromFront(reshaped(cast(call.input(0), ElementType::Int32), spread), dims[axis]);
    const View values = reshaped(call.input(2), {2});
    const View isSet = isSame(indices, positionsAlong(call.builder, dims, axis));
    call.set(chosen(isSet, sliced(values, 0, 1, 1), sliced(values, 0, 0, 1)));
}

View inBlocks(const char* op, const View& x, int64_t block, const Dims& dims) {
    Builder& builder = *x.builder;
    const Dims order = channelsLast(4);
    const ValueId result =
        builder.add(op, {storedAs(x, order)}, {x.element(), permuted(dims, order)}, {{"block_size", block}});
    return viewOf(builder, result, order);
}

void depthToSpaceOperator(Context& call) {
    View x = requireFloat(call.input(0));
    const int64_t block = call.intAttribute("blocksize");
    const Dims dims = call.resultDims();
    if (call.node.stringOr("mode", "DCR") == "CRD") {
        const View split = reshaped(x, {x.dims[0], dims[1], block * block, x.dims[2] * x.dims[3]});
        x = reshaped(transposed(split, {0, 2, 1, 3}), x.dims);
    }
    call.set(inBlocks("DEPTH_TO_SPACE", x, block, dims));
}

void spaceToDepthOperator(Context& call) {
    call.set(
        inBlocks("SPACE_TO_DEPTH", requireFloat(call.input(0)), call.intAttribute("blocksize"), call.resultDims()));
}

} // namespace

Operators spreadingOperators() {
    return {
        {"ConstantOfShape", constantOfShapeOperator},
        {"DepthToSpace", depthToSpaceOperator},
        {"Expand", expandOperator},
        {"EyeLike", eyeLikeOperator},
        {"OneHot", oneHotOperator},
        {"Shape", shapeOperator},
        {"Size", shapeOperator},
        {"SpaceToDepth", spaceToDepthOperator},
        {"Tile", tileOperator},
        {"Trilu", triluOperator},
    };
}

} // namespace opscope::tflite::lowering
