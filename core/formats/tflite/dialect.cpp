#include "formats/tflite/dialect.h"

#include <algorithm>
#include <cstring>

namespace opscope::tflite {

bool keepsState(const Graph& graph, const Node& node) {
    const auto isState = [&](ValueId id) {
        if (id == noId)
            return false;
        const Value& value = graph.values[id];
        return value.isVariable || (value.type.other && value.type.other->text == "resource");
    };
    return isBuiltin(node, "CALL_ONCE") || std::ranges::any_of(node.inputs, isState) ||
           std::ranges::any_of(node.outputs, isState);
}

std::optional<QuantParams> quantParamsOf(const Value& value) {
    const Quantization* given = value.quantization.get();
    if (!given || given->scales.size() != 1)
        return std::nullopt;
    return QuantParams{given->scales[0], given->zeroPoints.empty() ? 0 : static_cast<int32_t>(given->zeroPoints[0])};
}

std::shared_ptr<const Quantization> perTensor(QuantParams params) {
    return std::make_shared<const Quantization>(Quantization{{params.scale}, {params.zeroPoint}});
}

Dims statedDims(const Value& value) {
    if (!value.type.shape)
        return value.constant ? value.constant->dims() : Dims();
    Dims dims(value.type.shape->size(), 1);
    if (!dims.empty() && value.opaque.size() == dims.size() * sizeof(int64_t))
        std::memcpy(dims.data(), value.opaque.data(), value.opaque.size());
    for (size_t axis = 0; axis < dims.size(); ++axis) {
        if (const Dim& dim = (*value.type.shape)[axis]; dim.isKnown())
            dims[axis] = dim.size;
    }
    return dims;
}

void stateDims(Value& value, const Dims& dims) {
    value.opaque = Tensor::fromInts({std::ssize(dims)}, dims).bytes();
}

} // namespace opscope::tflite
