// Reductions, the global pools among them.

#include "formats/daq/lowering/arithmetic.h"
#include "formats/daq/lowering/operators.h"
#include "ops/readers/reduce.h"

#include <algorithm>
#include <limits>

namespace opscope::convert {
namespace {

using Axes = std::vector<int64_t>;
using Reducer = View (*)(const View&, const Axes&);

template <Reduction kind>
View plain(const View& x, const Axes& axes) {
    return reduce(kind, x, axes);
}

View minimum(const View& x, const Axes& axes) {
    return -reduce(Reduction::Max, -x, axes);
}

View norm(const View& x, const Axes& axes, float order) {
    return power(reduce(Reduction::Sum, powerOfMagnitude(x, order), axes), 1 / order);
}

template <int order>
View normOfOrder(const View& x, const Axes& axes) {
    return norm(x, axes, order);
}

View sumOfSquares(const View& x, const Axes& axes) {
    return reduce(Reduction::Sum, x * x, axes);
}

View logOfSum(const View& x, const Axes& axes) {
    return logarithm(reduce(Reduction::Sum, x, axes));
}

View logOfSumOfExponentials(const View& x, const Axes& axes) {
    // An infinite maximum, as in a row that is wholly masked, would give NaN when it is taken from itself.
    const View bound = scalar(x, std::numeric_limits<float>::max());
    const View largest =
        combine(LayerType::Minimum, combine(LayerType::Maximum, reduce(Reduction::Max, x, axes), -bound), bound);
    return logOfSum(exponential(x - largest), axes) + largest;
}

template <Reducer reducer>
void lowerReduce(LoweringContext& call) {
    const View x = call.input(0);
    const auto [axes, keepsDims] = readReduce(call);
    const View result = reducer(x, axes);
    Dims dims;
    for (int64_t axis = 0; axis < x.rank(); ++axis) {
        if (keepsDims || std::ranges::find(axes, axis) == axes.end())
            dims.push_back(result.dims[axis]);
    }
    call.set(reshape(result, std::move(dims)));
}

template <Reduction kind>
void lowerGlobalPool(LoweringContext& call) {
    const View x = call.input(0);
    call.set(reduce(kind, x, axesFrom(2, x.rank())));
}

void lowerGlobalLpPool(LoweringContext& call) {
    const View x = call.input(0);
    call.set(norm(x, axesFrom(2, x.rank()), call.normOrder()));
}

} // namespace

Operators reductionOperators() {
    const char* spatial = QT_TRANSLATE_NOOP("opscope::Text", "Below API level 29 only over the height and width.");
    return {
        {"GlobalAveragePool", lowerGlobalPool<Reduction::Mean>},
        {"GlobalLpPool", lowerGlobalLpPool},
        {"GlobalMaxPool", lowerGlobalPool<Reduction::Max>},
        {"ReduceL1", lowerReduce<normOfOrder<1>>},
        {"ReduceL2", lowerReduce<normOfOrder<2>>},
        {"ReduceLogSum", lowerReduce<logOfSum>, nullptr, 29},
        {"ReduceLogSumExp", lowerReduce<logOfSumOfExponentials>, nullptr, 29},
        {"ReduceMax", lowerReduce<plain<Reduction::Max>>, spatial},
        {"ReduceMean", lowerReduce<plain<Reduction::Mean>>},
        {"ReduceMin", lowerReduce<minimum>, spatial},
        {"ReduceProd", lowerReduce<plain<Reduction::Product>>, nullptr, 28},
        {"ReduceSum", lowerReduce<plain<Reduction::Sum>>},
        {"ReduceSumSquare", lowerReduce<sumOfSquares>},
    };
}

} // namespace opscope::convert
