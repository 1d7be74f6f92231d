// Reading and writing elements at positions that the model computes.
#include "formats/tflite/lowering/arithmetic.h"
#include "formats/tflite/lowering/choosing.h"
#include "formats/tflite/lowering/movement.h"
#include "formats/tflite/lowering/operators.h"

namespace opscope::tflite::lowering {
namespace {

void gatherElementsOperator(Context& call) {
    const View x = call.input(0);
    const int64_t axis = checkedAxis(call.node.intOr("axis", 0), x.rank());
    call.set(elementsAt(x, axis, fromFront(call.input(1), x.dims[axis])));
}

/// A value as a matrix, and the rows of it that the tuples of GatherND or ScatterND name.
struct NamedRows {
    View matrix;
    View rows;
};

NamedRows namedRows(const View& x, const View& tuples, int64_t batchAxes) {
    const int64_t length = tuples.dims.back();
    if (batchAxes < 0 || batchAxes >= tuples.rank() || batchAxes + length > x.rank())
        throw Error(Text::tr("The indices name more axes than the data has."));
    const Dims named(x.dims.begin(), x.dims.begin() + batchAxes + length);
    const int64_t rowCount = x.builder->fixed(elementCount(named));
    const int64_t batch = elementCount({named.begin(), named.begin() + batchAxes});
    const Dims strides = stridesOf(named);
    const View lists = reshaped(tuples, {batch, tuples.count() / batch / length, length});
    View rows = positionsAlong(*x.builder, lists.dims, 0, rowCount / batch);
    for (int64_t place = 0; place < length; ++place) {
        const View index = fromFront(sliced(lists, 2, place, 1), named[batchAxes + place]);
        rows = index * static_cast<double>(strides[batchAxes + place]) + rows;
    }
    return {reshaped(x, {rowCount, x.count() / rowCount}), reshaped(rows, {rows.count()})};
}

void gatherNdOperator(Context& call) {
    const NamedRows named = namedRows(call.input(0), call.input(1), call.node.intOr("batch_dims", 0));
    call.set(reshaped(gathered(named.matrix, 0, named.rows), call.resultDims()));
}

/// The matrix with `updates` put into these rows, or combined with them. Each old row is first among its updates, so
/// that no segment is empty.
View scatteredRows(const View& matrix, const View& rows, const View& updates, const std::string& reduction) {
    static const std::map<std::string, std::string> builtins{{"add", "UNSORTED_SEGMENT_SUM"},
                                                             {"max", "UNSORTED_SEGMENT_MAX"},
                                                             {"min", "UNSORTED_SEGMENT_MIN"},
                                                             {"mul", "UNSORTED_SEGMENT_PROD"}};
    Builder& builder = *matrix.builder;
    const int64_t count = matrix.dims[0];
    const View all = concatenated({matrix, reshaped(updates, {rows.count(), matrix.dims[1]})}, 0);
    const View homes = concatenated({positionsAlong(builder, {count}, 0), rows}, 0);
    const auto bySegment = [&](const std::string& op, const View& x, const Dims& dims) {
        return viewOf(builder, builder.add(op, {plain(x), plain(homes), builder.integer(count)}, {x.element(), dims}));
    };
    // Of several updates for one place, the last one stays.
    if (reduction == "none")
        return gathered(all, 0, bySegment("UNSORTED_SEGMENT_MAX", positionsAlong(builder, homes.dims, 0), {count}));
    if (!builtins.contains(reduction))
        rejectUndefined("reduction", reduction);
    if (matrix.element() == ElementType::Bool)
        refuseType(ElementType::Bool);
    return bySegment(builtins.at(reduction), all, matrix.dims);
}

void setScattered(Context& call, const NamedRows& named) {
    const View updates = call.input(2);
    const View rows = scatteredRows(named.matrix, named.rows, updates, call.node.stringOr("reduction", "none"));
    const bool mayOverflow = call.node.stringOr("reduction", "none") != "none";
    call.set(reshaped(mayOverflow ? wrapped(rows, call.resultElement()) : rows, call.resultDims()));
}

void scatterNdOperator(Context& call) {
    const View x = call.input(0);
    if (call.input(1).count() == 0)
        return call.set(x);
    setScattered(call, namedRows(x, call.input(1), 0));
}

void scatterElementsOperator(Context& call) {
    const View x = call.input(0);
    if (call.input(1).count() == 0)
        return call.set(x);
    const int64_t axis = checkedAxis(call.node.intOr("axis", 0), x.rank());
    const View places = flatPositions(x.dims, axis, fromFront(call.input(1), x.dims[axis]));
    setScattered(call, {reshaped(x, {x.count(), 1}), reshaped(places, {places.count()})});
}

/// One number for each position of an axis, with size 1 on the value's other axes.
View laidAlong(const View& list, int64_t rank, int64_t axis) {
    Dims dims(rank, 1);
    dims[axis] = list.count();
    return reshaped(list, dims);
}

void tensorScatterOperator(Context& call) {
    const View cache = call.input(0);
    const View update = call.input(1);
    const int64_t axis = checkedAxis(call.node.intOr("axis", -2), cache.rank());
    View offsets = positionsAlong(call.builder, cache.dims, axis);
    if (call.has(2))
        offsets = offsets - laidAlong(call.input(2), cache.rank(), 0);
    if (call.node.stringOr("mode", "linear") == "circular")
        offsets = elementwise("FLOOR_MOD", {offsets, scalarLike(offsets, cache.dims[axis])});
    const int64_t length = update.dims[axis];
    const View written = elementsAt(update, axis, broadcast(clamped(offsets, 0, length - 1), cache.dims));
    call.set(chosen(bothHold(isAbove(offsets, -1), isBelow(offsets, length)), written, cache));
}

void reverseSequenceOperator(Context& call) {
    const View x = call.input(0);
    const int64_t time = checkedAxis(call.node.intOr("time_axis", 0), x.rank());
    const View lengths = laidAlong(call.input(1), x.rank(), checkedAxis(call.node.intOr("batch_axis", 1), x.rank()));
    const View steps = positionsAlong(call.builder, x.dims, time);
    call.set(elementsAt(x, time, broadcast(chosen(isBelow(steps, lengths), lengths + -1 - steps, steps), x.dims)));
}

} // namespace

Operators scatteringOperators() {
    return {
        {"GatherElements", gatherElementsOperator},   {"GatherND", gatherNdOperator},
        {"ReverseSequence", reverseSequenceOperator}, {"Scatter", scatterElementsOperator},
        {"ScatterElements", scatterElementsOperator}, {"ScatterND", scatterNdOperator},
        {"TensorScatter", tensorScatterOperator},
    };
}

} // namespace opscope::tflite::lowering
