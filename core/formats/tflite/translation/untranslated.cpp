#include "formats/tflite/translation/untranslated.h"

#include "base/text.h"

#include <algorithm>

namespace opscope::tflite::translation {
namespace {

/// Boxes, classes, scores and their number.
std::vector<ValueType> detectionTypes(const Node& node) {
    const auto count = [&](const char* name) {
        const auto* given = node.find<int64_t>(name);
        return given ? std::clamp<int64_t>(*given, 0, INT32_MAX) : 0;
    };
    const int64_t boxes = count("max_detections") * count("max_classes_per_detection");
    const auto floats = [](const Dims& dims) { return ValueType::tensor(ElementType::Float32, dims); };
    return {floats({1, boxes, 4}), floats({1, boxes}), floats({1, boxes}), floats({1})};
}

bool contradicts(const ValueType& inferred, const ValueType& declared) {
    const auto agrees = [](const Dim& found, const Dim& stated) {
        return !stated.isKnown() || found.size == stated.size;
    };
    return inferred.shape && declared.shape && !std::ranges::equal(*inferred.shape, *declared.shape, agrees);
}

} // namespace

Verdict untranslatedVerdict(const Graph& graph, const Node& node) {
    const Remedy cut{Text::tr("Start the model after it with %1, or end it before with %2."),
                     {Means::Start, Means::End}};
    if (keepsState(graph, node))
        return {{"state-not-translated", Text::tr("It keeps state from run to run, which an ONNX model cannot."),
                 Text::tr("Export the model for inference, with any state as inputs and outputs.")},
                Status::Unsupported};
    if (isCustom(node))
        return {{"custom-operator-not-translated",
                 Text::tr("It is a custom operator, which has no translation to ONNX."), cut},
                Status::Unsupported};
    return {{"operator-not-translated", Text::tr("This LiteRT operator has no translation to ONNX."), cut},
            Status::Unsupported};
}

std::vector<ValueType> untranslatedTypes(const Graph& graph, const Node& node, const std::vector<ValueType>& inputs) {
    if (isCustom(node) && node.op == detectionPostProcess && node.outputs.size() == 4)
        return detectionTypes(node);
    bool isStale = false;
    for (size_t i = 0; i < inputs.size(); ++i)
        isStale = isStale || (node.inputs[i] != noId && contradicts(inputs[i], graph.values[node.inputs[i]].type));
    std::vector<ValueType> types;
    for (const ValueId output : node.outputs) {
        types.push_back(output == noId ? ValueType() : graph.values[output].type);
        if (std::optional<std::vector<Dim>>& shape = types.back().shape; shape && isStale)
            shape.emplace(shape->size());
    }
    return types;
}

} // namespace opscope::tflite::translation
