// Convolutions, pools, matrix products and the other operators on whole images.
#include "formats/tensorflow/translation/window_settings.h"
#include "formats/tflite/translation/operators.h"

#include <algorithm>

namespace opscope::tflite::translation {
namespace {

/// The options that `pattern` names with each of `sides` in it.
Dims sideOptions(const OperatorCall& call, const char* pattern, std::initializer_list<const char*> sides = {"h", "w"}) {
    Dims numbers;
    for (const char* side : sides) {
        const std::string name = fill(pattern, side).toStdString();
        numbers.push_back(call.option(name));
        if (numbers.back() < 1 || numbers.back() > tf::largestWindow)
            throw Refusal({"setting-out-of-range", name},
                          fill(Text::tr("Its `%1` is `%2`, which is out of range."), name, numbers.back()));
    }
    return numbers;
}

/// As TensorFlow lists strides and windows: with the batch and the channels.
Attribute windowSetting(const char* name, Dims sides) {
    sides.insert(sides.begin(), 1);
    sides.push_back(1);
    return tf::makeAttribute(name, tf::Kind::IntList, std::move(sides));
}

Values withoutOmitted(Values inputs) {
    std::erase(inputs, noId);
    return inputs;
}

/// The weights are [out, height, width, in / groups], or [1, height, width, out] if they are depthwise.
Values convolution(OperatorCall& call) {
    tf::TranslationContext& onnx = call.onnx;
    const bool isDepthwise = call.node.op == "DEPTHWISE_CONV_2D";
    const ValueId x = call.image(0);
    const ValueId filter = call.arranged(call.weights(1, 0), isDepthwise ? Dims{3, 0, 1, 2} : Dims{0, 3, 1, 2});
    const WindowGeometry window = tf::windowOf({onnx.size(filter, 2), onnx.size(filter, 3)},
                                               sideOptions(call, "stride_%1"), sideOptions(call, "dilation_%1_factor"));
    const int64_t likely = isDepthwise ? onnx.size(filter, 0) / std::max<int64_t>(call.option("depth_multiplier"), 1)
                                       : onnx.size(filter, 1);
    Settings settings = tf::windowSettings(onnx, window, x);
    settings.push_back({"group", tf::groupCount(onnx.sizeIfKnown(x, 1).value_or(likely), onnx.size(filter, 1))});
    return {tf::fromNchw(onnx, onnx.add("Conv", withoutOmitted({x, filter, call.bias(2, 0, 1)}), settings))};
}

/// The inputs are the shape of the result, the weights as [out, height, width, in], the image and the bias.
Values transposedConvolution(OperatorCall& call) {
    tf::TranslationContext& onnx = call.onnx;
    const ValueId x = call.image(2);
    const ValueId filter = call.arranged(call.weights(1, 2), {3, 0, 1, 2});
    const WindowGeometry window =
        tf::windowOf({onnx.size(filter, 2), onnx.size(filter, 3)}, sideOptions(call, "stride_%1"), {1, 1});
    const Dims sizes = onnx.numbers(onnx.slice(call.stored(0), 0, 1, 3), 2);
    return {tf::fromNchw(onnx, onnx.add("ConvTranspose", withoutOmitted({x, filter, call.bias(3, 2, 1)}),
                                        tf::undoingSettings(onnx, window, x, sizes)))};
}

Attribute paddingSetting(const OperatorCall& call) {
    return tf::makeAttribute("padding", tf::Kind::String, call.node.stringOr("padding", "SAME"));
}

Values volumeConvolution(OperatorCall& call) {
    const Values product = call.tensorFlow(
        "Conv3D", {call.real(0), call.real(1)},
        {paddingSetting(call), windowSetting("strides", sideOptions(call, "stride_%1", {"d", "h", "w"})),
         windowSetting("dilations", sideOptions(call, "dilation_%1_factor", {"d", "h", "w"}))});
    return call.has(2) ? Values{call.elementwise("Add", {product[0], call.real(2)})} : product;
}

/// Real, and as TensorFlow's operators take it, which look through the transpose.
ValueId nhwcImage(OperatorCall& call) {
    return tf::fromNchw(call.onnx, call.image(0));
}

Values pooled(OperatorCall& call, const char* op, ValueId image) {
    return call.tensorFlow(op, {image},
                           {paddingSetting(call), windowSetting("strides", sideOptions(call, "stride_%1")),
                            windowSetting("ksize", sideOptions(call, "filter_%1", {"height", "width"}))});
}

Values l2Pool(OperatorCall& call) {
    const ValueId x = nhwcImage(call);
    return {call.elementwise("Sqrt", pooled(call, "AvgPool", call.elementwise("Mul", {x, x})))};
}

/// The weights are [out, in]. Without `keep_num_dims`, an input of any shape is read as rows of that length.
Values fullyConnected(OperatorCall& call) {
    tf::TranslationContext& onnx = call.onnx;
    if (const std::string format = call.node.stringOr("weights_format", "DEFAULT"); format != "DEFAULT")
        throw Refusal({"weights-format-not-translated", format},
                      fill(Text::tr("Its `weights_format` is `%1`; only DEFAULT is translated."), format));
    const ValueId weights = call.weights(1, 0);
    const ValueId bias = call.bias(2, 0, 1);
    const ValueId x = call.stored(0);
    const bool keepsAxes = call.option("keep_num_dims") != 0 && onnx.rankIfKnown(x) != 2;
    // Weights in blocks cannot be transposed as they are stored.
    const bool isInBlocks = call.declared(1).quantization && call.declared(1).quantization->blockSize > 0;
    if (keepsAxes && !isInBlocks) {
        const ValueId product = onnx.add("MatMul", {call.real(0), call.arranged(weights, {1, 0})});
        return {bias == noId ? product : onnx.add("Add", {product, bias})};
    }
    const int64_t length = onnx.size(weights, 1);
    const bool isRows = onnx.rankIfKnown(x) == 2 && onnx.sizeIfKnown(x, 1) == length;
    const ValueId rows = isRows ? x : onnx.reshape(call.inFlatOrder(x), {-1, length});
    const ValueId product =
        onnx.add("Gemm", withoutOmitted({call.real(0, rows), weights, bias}), {{"transB", int64_t{1}}});
    if (!keepsAxes)
        return {product};
    const ValueId leading = onnx.slice(onnx.add("Shape", {x}), 0, 0, -1);
    return {onnx.add("Reshape", {product, onnx.add("Concat", {leading, onnx.integers({onnx.size(weights, 0)})},
                                                   {{"axis", int64_t{0}}})})};
}

Values batchMatMul(OperatorCall& call) {
    const auto operand = [&](ValueId value, const char* option) {
        if (call.option(option) == 0)
            return value;
        Dims order = axesFrom(0, std::max<int64_t>(call.onnx.rank(value), 2));
        std::iter_swap(order.end() - 2, order.end() - 1);
        return call.arranged(value, order);
    };
    return {call.onnx.add("MatMul", {operand(call.real(0), "adj_x"), operand(call.real(1), "adj_y")})};
}

Translate resize(const char* op) {
    return [op](OperatorCall& call) {
        return call.tensorFlow(op, {nhwcImage(call), call.stored(1)},
                               {call.flagSetting("align_corners"), call.flagSetting("half_pixel_centers")});
    };
}

Translate blockMove(const char* op) {
    return [op](OperatorCall& call) { return call.tensorFlow(op, {nhwcImage(call)}, {call.intSetting("block_size")}); };
}

Values localResponse(OperatorCall& call) {
    return call.tensorFlow("LRN", {nhwcImage(call)},
                           {call.intSetting("radius", "depth_radius"), call.floatSetting("bias"),
                            call.floatSetting("alpha"), call.floatSetting("beta")});
}

} // namespace

Operators layerOperators() {
    return {
        {"AVERAGE_POOL_2D", [](OperatorCall& call) { return pooled(call, "AvgPool", nhwcImage(call)); }},
        {"BATCH_MATMUL", batchMatMul},
        {"CONV_2D", convolution},
        {"CONV_3D", volumeConvolution},
        {"DEPTH_TO_SPACE", blockMove("DepthToSpace")},
        {"DEPTHWISE_CONV_2D", convolution},
        {"FULLY_CONNECTED", fullyConnected},
        {"L2_POOL_2D", l2Pool},
        {"LOCAL_RESPONSE_NORMALIZATION", localResponse},
        {"MAX_POOL_2D", [](OperatorCall& call) { return pooled(call, "MaxPool", nhwcImage(call)); }},
        {"RESIZE_BILINEAR", resize("ResizeBilinear")},
        {"RESIZE_NEAREST_NEIGHBOR", resize("ResizeNearestNeighbor")},
        {"SPACE_TO_DEPTH", blockMove("SpaceToDepth")},
        {"TRANSPOSE_CONV", transposedConvolution},
    };
}

} // namespace opscope::tflite::translation
