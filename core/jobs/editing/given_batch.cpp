#include "jobs/editing/given_batch.h"

#include "ops/ports.h"

#include <algorithm>

namespace opscope {

std::optional<GivenBatch> givenBatchOf(const Document& document) {
    const Graph& source = document.source->main();
    const Graph& working = document.working.main();
    GivenBatch given{document.options};
    Dim old;
    for (const ValueId port : working.inputs) {
        const Value& input = working.values[port];
        const bool isOwn = input.source.isValid() && std::ranges::count(source.inputs, input.source.value) > 0;
        const auto& declared = isOwn ? document.source->value(input.source).type.shape : std::nullopt;
        if (!declared || !input.type.shape || declared->size() != input.type.shape->size())
            continue;
        for (size_t axis = 0; axis < declared->size(); ++axis) {
            const Dim& was = (*declared)[axis];
            const Dim& now = (*input.type.shape)[axis];
            const bool isOther =
                was.isKnown() ? was.size > 0 && now.size != was.size : now.size > 1 && !document.faults.empty();
            if (axis == 0 && given.edit.axes.empty() && now.size > 0 && isOther) {
                old = was;
                given.edit.size = now;
            }
            if (!given.edit.size.isKnown() || now != given.edit.size || was.size != old.size ||
                (axis > 0 && was.symbol != old.symbol))
                continue;
            given.edit.axes.emplace(input.name, axis);
            for (InputShape& shape : given.atOldBatch.inputShapes) {
                if (findPortValue(source, shape.name) == input.source.value)
                    shape.dims[axis] = old.isKnown() ? old.size : 1;
            }
            if (const auto size = given.atOldBatch.symbolSizes.find(was.symbol);
                size != given.atOldBatch.symbolSizes.end())
                size->second = 1;
            break;
        }
    }
    return given.edit.axes.empty() ? std::nullopt : std::optional(std::move(given));
}

} // namespace opscope
