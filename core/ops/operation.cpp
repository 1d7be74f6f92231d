#include "ops/operation.h"

#include "base/data_file.h"
#include "ir/refusal.h"

namespace opscope {

Types outputTypes(const Graph& graph) {
    Types types;
    for (const ValueId output : graph.outputs)
        types.push_back(graph.values[output].type);
    return types;
}

bool keepsLooping(const Graph& body) {
    if (body.inputs.size() < 2 || body.outputs.empty())
        return false;
    ValueId condition = body.outputs[0];
    if (const NodeId maker = body.values[condition].producer; maker != noId && body.nodes[maker].is("Identity"))
        condition = body.nodes[maker].input(0);
    return condition == body.inputs[1] || (condition != noId && isTrue(body.values[condition].constant));
}

bool isTrue(const std::optional<Tensor>& constant) {
    return constant && isSmallAndLoaded(*constant) && constant->count() == 1 && constant->ints()[0] != 0;
}

void loadIfSmall(std::optional<Tensor>& constant) {
    const FileRange* range = constant ? constant->fileRange() : nullptr;
    if (range && constant->isSmall() && range->offset <= range->file->size() - constant->byteSize())
        constant = constant->loaded();
}

std::optional<Terms> Operation::terms(size_t input) const {
    const ValueType& given = type(input);
    if (!isInteger(given.element) && given.element != ElementType::Bool)
        return std::nullopt;
    if (const auto partial = partials.find(node.inputs[input]); partial != partials.end())
        return partial->second;
    const std::optional<Dims> dims = given.dims();
    if (!dims || elementCount(*dims) > smallTensorElements)
        return std::nullopt;
    Terms all(elementCount(*dims));
    if (const Tensor* constant = known(input)) {
        const Dims numbers = constant->ints();
        for (size_t i = 0; i < all.size(); ++i)
            all[i] = {numbers[i]};
    }
    return all;
}

} // namespace opscope
