#include "formats/tensorflow/translation/operators.h"

namespace opscope::tf {

const Translate* findOperator(std::string_view name) {
    static const auto byName = [] {
        Operators all;
        for (const auto family :
             {blockOperators, divisionOperators, elementwiseOperators, joiningOperators, normalizationOperators,
              paddingOperators, productOperators, reductionOperators, resizeOperators, selectionOperators,
              shapeOperators, slicingOperators, windowOperators})
            all.merge(family());
        return all;
    }();
    const auto found = byName.find(name);
    return found == byName.end() ? nullptr : &found->second;
}

} // namespace opscope::tf
