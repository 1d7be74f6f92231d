#include "formats/daq/lowering/operators.h"

#include <algorithm>

namespace opscope::convert {

const Operators& allOperators() {
    static const Operators all = [] {
        Operators list;
        for (const auto family : {activationOperators, arithmeticOperators, convolutionOperators, indexingOperators,
                                  matrixOperators, normalizationOperators, poolingOperators, quantizationOperators,
                                  reductionOperators, resizeOperators, shapeOperators})
            std::ranges::copy(family(), std::back_inserter(list));
        std::ranges::sort(list, {}, &Operator::op);
        return list;
    }();
    return all;
}

const Operator* findOperator(std::string_view op) {
    const auto found = std::ranges::lower_bound(allOperators(), op, {}, &Operator::op);
    return found != allOperators().end() && found->op == op ? &*found : nullptr;
}

} // namespace opscope::convert
