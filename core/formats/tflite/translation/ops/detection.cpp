// TFLite_Detection_PostProcess, the custom operator that ends an SSD and that every LiteRT has.
#include "formats/tflite/translation/operators.h"

#include <cmath>

namespace opscope::tflite::translation {
namespace {

/// Converters write a number as whichever kind of number it happens to be.
float numberOption(const Node& node, const char* name) {
    const auto* whole = node.find<int64_t>(name);
    return whole ? static_cast<float>(*whole) : node.floatOr(name, 0);
}

/// From offsets and anchors, both as centre and size, to corners: [1, anchors, 4], each with y before x.
ValueId decodedBoxes(OperatorCall& call) {
    tf::TranslationContext& onnx = call.onnx;
    const std::vector<float> scales = {numberOption(call.node, "y_scale"), numberOption(call.node, "x_scale"),
                                       numberOption(call.node, "h_scale"), numberOption(call.node, "w_scale")};
    const ValueId offsets =
        onnx.add("Div", {onnx.slice(call.real(0), 2, 0, 4), onnx.store(Tensor::fromFloats({4}, scales))});
    const ValueId anchors = call.real(2);
    const ValueId sizes = onnx.slice(anchors, 1, 2, 4);
    const ValueId centres =
        onnx.add("Add", {onnx.add("Mul", {onnx.slice(offsets, 2, 0, 2), sizes}), onnx.slice(anchors, 1, 0, 2)});
    const ValueId halves = onnx.add(
        "Mul", {onnx.add("Mul", {onnx.add("Exp", {onnx.slice(offsets, 2, 2, 4)}), onnx.float32(0.5F)}), sizes});
    return onnx.add("Concat", {onnx.add("Sub", {centres, halves}), onnx.add("Add", {centres, halves})},
                    {{"axis", int64_t{2}}});
}

} // namespace

Values detections(OperatorCall& call) {
    tf::TranslationContext& onnx = call.onnx;
    const int64_t most = call.option("max_detections");
    const int64_t classes = call.option("num_classes");
    if (call.option("use_regular_nms") != 0 || call.option("max_classes_per_detection") != 1 || most < 1 ||
        most > INT32_MAX || classes < 1 || classes > onnx.size(call.stored(1), 2))
        throw Refusal(
            "detection-not-translated",
            Text::tr("It is translated only with one class for each box, and without `use_regular_nms`."),
            {Text::tr("Start the model after it with %1, or end it before with %2."), {Means::Start, Means::End}});
    const ValueId boxes = decodedBoxes(call);
    const ValueId all = onnx.slice(call.real(1), 2, -classes, INT64_MAX); // Without the background.
    const ValueId scores = onnx.add("ReduceMax", {all}, {{"axes", Dims{2}}, {"keepdims", int64_t{0}}});
    const ValueId labels = onnx.add("ArgMax", {all}, {{"axis", int64_t{2}}, {"keepdims", int64_t{0}}});
    // LiteRT keeps a score that equals the threshold, and ONNX does not.
    const float threshold = std::nextafter(numberOption(call.node, "nms_score_threshold"), -INFINITY);
    const ValueId found = onnx.add(
        "NonMaxSuppression", {boxes, onnx.add("Unsqueeze", {scores, onnx.integers({1})}), onnx.integers({most}),
                              onnx.float32(numberOption(call.node, "nms_iou_threshold")), onnx.float32(threshold)});
    const ValueId kept = onnx.reshape(onnx.slice(found, 1, 2, 3), {-1});
    const auto rowsOf = [&](ValueId values, const Dims& dims) {
        const ValueId picked = onnx.add("Gather", {values, kept}, {{"axis", int64_t{1}}});
        const ValueId zeros = onnx.filled(onnx.integers(dims), onnx.float32(0));
        const ValueId longer =
            onnx.add("Concat", {onnx.cast(picked, ElementType::Float32), zeros}, {{"axis", int64_t{1}}});
        return onnx.reshape(onnx.slice(longer, 1, 0, most), dims);
    };
    return {rowsOf(boxes, {1, most, 4}), rowsOf(labels, {1, most}), rowsOf(scores, {1, most}),
            onnx.cast(onnx.add("Shape", {kept}), ElementType::Float32)};
}

} // namespace opscope::tflite::translation
