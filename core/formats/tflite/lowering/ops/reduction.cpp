// Sums, products and extremes along axes: whole, running, ranked, or over a window.
#include "formats/tflite/lowering/arithmetic.h"
#include "formats/tflite/lowering/choosing.h"
#include "formats/tflite/lowering/frame.h"
#include "formats/tflite/lowering/movement.h"
#include "formats/tflite/lowering/operators.h"
#include "ops/readers/reduce.h"
#include "ops/readers/window.h"

namespace opscope::tflite::lowering {
namespace {

/// What a reduction gives for no elements.
double neutralOf(const Node& node, ElementType type) {
    if (node.is("ReduceSum") || node.is("ReduceProd"))
        return node.is("ReduceProd") ? 1 : 0;
    if (!isFloating(type))
        refuseType(type);
    return node.is("ReduceMax") ? -qInf() : qInf();
}

void reduceOperator(Context& call) {
    static const std::map<std::string, std::string> builtins{
        {"ReduceMax", "REDUCE_MAX"}, {"ReduceMin", "REDUCE_MIN"}, {"ReduceProd", "REDUCE_PROD"}, {"ReduceSum", "SUM"}};
    const View x = call.input(0);
    const ReducedAxes settings = readReduce(call);
    if (settings.axes.empty())
        return call.set(x);
    if (x.count() == 0)
        return call.set(broadcast(scalarLike(x, neutralOf(call.node, call.resultElement())), call.resultDims()));
    const char* onBools = call.node.is("ReduceMax") ? "REDUCE_ANY" : "REDUCE_ALL";
    const std::string op = x.element() == ElementType::Bool ? onBools : builtins.at(call.node.op);
    call.set(reduced(op, x, settings.axes, settings.keepsDims));
}

View reversedAlong(const View& x, int64_t axis) {
    return sliced(x, axis, x.dims[axis] - 1, x.dims[axis], -1);
}

/// Keeps the axis, and gives the first of equal elements.
View placeOfExtreme(const std::string& op, const View& x, int64_t axis) {
    Builder& builder = *x.builder;
    const Frame frame = Frame::along(x, axis);
    Dims dims = x.dims;
    dims[axis] = 1;
    const Dims kept = frame.shapeFor(dims);
    Dims dropped = kept;
    dropped.erase(dropped.begin() + frame.axisOf(axis));
    const ValueId places = builder.add(op, {frame.store(x), builder.integer(frame.axisOf(axis))},
                                       {ElementType::Int32, dropped}, {{"output_type", "INT32"}});
    return frame.view(builder.reshape(places, kept), dims);
}

void argExtremeOperator(Context& call) {
    const View x = call.input(0);
    const int64_t axis = checkedAxis(call.node.intOr("axis", 0), x.rank());
    const std::string op = call.node.is("ArgMax") ? "ARG_MAX" : "ARG_MIN";
    if (call.node.intOr("select_last_index", 0) == 0)
        return call.set(reshaped(placeOfExtreme(op, x, axis), call.resultDims()));
    const View fromEnd = placeOfExtreme(op, reversedAlong(x, axis), axis);
    call.set(reshaped(scalarLike(fromEnd, call.builder.fixed(x.dims[axis]) - 1) - fromEnd, call.resultDims()));
}

void hardmaxOperator(Context& call) {
    View x = requireFloat(call.input(0));
    int64_t axis = checkedAxis(call.intAttribute("axis"), x.rank());
    if (call.node.opset < 13) {
        const int64_t rows = elementCount({x.dims.begin(), x.dims.begin() + axis});
        x = reshaped(x, {rows, x.count() / rows});
        axis = 1;
    }
    const View isFirst = isSame(placeOfExtreme("ARG_MAX", x, axis), positionsAlong(call.builder, x.dims, axis));
    call.set(reshaped(cast(isFirst, ElementType::Float32), call.resultDims()));
}

void topKOperator(Context& call) {
    const bool wantsLargest = call.node.intOr("largest", 1) != 0;
    const auto ranked = [&](const View& view) {
        if (wantsLargest)
            return view;
        return view.element() == ElementType::Int32 ? scalarLike(view, -1) - view : unary("NEG", view);
    };
    const View x = ranked(call.input(0));
    const int64_t axis = checkedAxis(call.node.intOr("axis", -1), x.rank());
    Dims dims = x.dims;
    dims[axis] = call.integers("k", 1).at(0);
    const Frame frame = Frame::along(x, axis, Last);
    const Dims shape = frame.shapeFor(dims);
    const auto results = call.builder.addMany("TOPK_V2", {frame.store(x), call.builder.integer(dims[axis])},
                                              {{x.element(), shape}, {ElementType::Int32, shape}});
    call.set(ranked(frame.view(results[0], dims)));
    call.set(frame.view(results[1], dims), 1);
}

int64_t runningAxis(const Context& call) {
    return checkedAxis(call.constant(1, "axis").ints().at(0), call.rankOf(0));
}

void cumSumOperator(Context& call) {
    const View x = call.input(0);
    const int64_t axis = runningAxis(call);
    const Frame frame = Frame::along(x, axis);
    const ValueId stored = frame.store(x);
    const Attributes options{{"exclusive", call.node.intOr("exclusive", 0)},
                             {"reverse", call.node.intOr("reverse", 0)}};
    const ValueId sums = call.builder.add("CUMSUM", {stored, call.builder.integer(frame.axisOf(axis))},
                                          call.builder.type(stored), options);
    call.set(frame.view(sums, x.dims));
}

View paddedAlong(const View& x, int64_t axis, int64_t before, int64_t after, double filler) {
    Dims front(x.rank());
    Dims back(x.rank());
    front[axis] = before;
    back[axis] = after;
    return padded(x, front, back, scalarLike(x, filler));
}

/// Each step doubles the number of factors that every element has.
void cumProdOperator(Context& call) {
    View x = call.input(0);
    const int64_t axis = runningAxis(call);
    const int64_t length = call.builder.fixed(x.dims[axis]);
    const bool isBackward = call.node.intOr("reverse", 0) != 0;
    const auto shifted = [&](int64_t places) {
        const View longer = paddedAlong(x, axis, isBackward ? 0 : places, isBackward ? places : 0, 1);
        return sliced(longer, axis, isBackward ? places : 0, length);
    };
    if (call.node.intOr("exclusive", 0) != 0)
        x = shifted(1);
    for (int64_t places = 1; places < length; places *= 2)
        x = x * shifted(places);
    call.set(x);
}

/// A window of more cells than this along one axis would take as many operators.
constexpr int64_t maxSummedTaps = 256;

View windowSums(const View& x, int64_t axis, const SweptAxis& sweep) {
    if (sweep.kernel > maxSummedTaps)
        refuseSetting("kernel_shape", QString::number(sweep.kernel),
                      Text::tr("at most %1 is converted.").arg(maxSummedTaps));
    const int64_t before = std::max<int64_t>(sweep.padBefore, 0);
    const View whole = paddedAlong(x, axis, before, std::max<int64_t>(sweep.overhang(), 0), 0);
    const auto tap = [&](int64_t index) {
        return sliced(whole, axis, before + sweep.position(0, index), sweep.count, sweep.stride);
    };
    View sum = tap(0);
    for (int64_t index = 1; index < sweep.kernel; ++index)
        sum = sum + tap(index);
    return sum;
}

View powerOf(const View& x, double exponent) {
    if (exponent == 1)
        return x;
    if (exponent == 2)
        return x * x;
    if (exponent == 0.5)
        return unary("SQRT", x);
    // XNNPACK and Micro have no POW.
    return exponent == 0 ? broadcast(scalarLike(x, 1), x.dims) : unary("EXP", unary("LOG", x) * exponent);
}

void lpPoolOperator(Context& call) {
    const double p = call.node.opset < 2 ? call.node.floatOr("p", 2) : call.node.intOr("p", 2);
    View sums = powerOf(unary("ABS", requireFloat(call.input(0))), p);
    if (call.node.is("GlobalLpPool")) {
        sums = reduced("SUM", sums, axesFrom(2, sums.rank()));
    } else {
        int64_t axis = 2;
        const WindowGeometry window = readWindow(call);
        for (const SweptAxis& sweep : window.axes)
            sums = windowSums(sums, axis++, sweep);
    }
    call.set(powerOf(sums, 1 / p));
}

/// LiteRT has an operator for it, which no delegate takes.
void lrnOperator(Context& call) {
    const View x = requireFloat(call.input(0));
    const int64_t size = call.intAttribute("size");
    const int64_t channels = x.dims.at(1);
    const View sums =
        windowSums(x * x, 1, {.size = channels, .count = channels, .kernel = size, .padBefore = (size - 1) / 2});
    const View base = sums * (call.floatAttribute("alpha") / static_cast<double>(size)) + call.floatAttribute("bias");
    call.set(x * powerOf(base, -call.floatAttribute("beta")));
}

} // namespace

Operators reductionOperators() {
    constexpr const char* constantAxes = QT_TRANSLATE_NOOP("opscope::Text", "The axes must be constant.");
    return {
        {"ArgMax", argExtremeOperator},
        {"ArgMin", argExtremeOperator},
        {"CumProd", cumProdOperator, constantAxes},
        {"CumSum", cumSumOperator, constantAxes},
        {"GlobalLpPool", lpPoolOperator},
        {"Hardmax", hardmaxOperator},
        {"LpPool", lpPoolOperator},
        {"LRN", lrnOperator},
        {"ReduceMax", reduceOperator, constantAxes},
        {"ReduceMin", reduceOperator, constantAxes},
        {"ReduceProd", reduceOperator, constantAxes},
        {"ReduceSum", reduceOperator, constantAxes},
        {"TopK", topKOperator, QT_TRANSLATE_NOOP("opscope::Text", "`K` must be constant.")},
    };
}

} // namespace opscope::tflite::lowering
